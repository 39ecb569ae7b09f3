/* Imagery and features around the eye, on the device. */
#ifndef WK_MAP_MAP_H
#define WK_MAP_MAP_H

#include "map/imagery.h"
#include "map/labels.h"
#include "map/shapes.h"

/* Features farther from the eye are left out. */
#define WK_FEATURE_REACH_M 150e3

/* All zeros is empty. It is kept between frames while the device keeps its work. */
typedef struct wk_map {
    wk_imagery_tiles tiles;
    wk_shapes drapes, buildings;
    wk_labels labels;
    uint64_t region_key; /* of those three */
} wk_map;

/* Fills params->map and the buffer `map`, given the terrain. Lifts the eye of a map above every
 * roof. */
wk_status wk_map_build(wk_map *map, wk_device *device, const wk_world *world,
                       const wk_footprint *view, wk_params *params, wk_error *err);

void wk_map_release(wk_map *map);

#endif
