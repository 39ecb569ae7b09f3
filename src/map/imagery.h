/* Imagery, as the tiles that a view needs: each as coarse as its distance allows. */
#ifndef WK_MAP_IMAGERY_H
#define WK_MAP_IMAGERY_H

#include "base/footprint.h"
#include "base/room.h"
#include "device/device.h"

#define WK_MOST_TILES 1000

typedef struct wk_imagery_tile {
    double cell_m;      /* 0 for none */
    double column, row; /* in tiles from the anchor */
} wk_imagery_tile;

/* All zeros is empty. Free table.items at the end. */
typedef struct wk_imagery_tiles {
    wk_imagery_tile held[WK_MOST_TILES]; /* what the device has, from earlier frames */
    wk_room table;
} wk_imagery_tiles;

/* Fills the imagery's part of params->map, and gives the number of words that it may take. */
size_t wk_imagery_lay_out(const wk_world *world, const wk_footprint *view, wk_params *params);

/* Reads those that the device lacks. */
wk_status wk_imagery_load(wk_imagery_tiles *tiles, wk_device *device, const wk_world *world,
                          const wk_footprint *view, const wk_params *params, wk_error *err);

#endif
