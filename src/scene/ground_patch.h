/* The ground about a moving camera, kept so that few frames read the terrain. */
#ifndef WK_SCENE_GROUND_PATCH_H
#define WK_SCENE_GROUND_PATCH_H

#include "base/geodesy.h"

#include <welkin/terrain.h>

#define WK_PATCH_SIDE 33

/* All zeros is empty. */
typedef struct wk_ground_patch {
    wk_grid grid;
    float heights_m[WK_PATCH_SIDE * WK_PATCH_SIDE];
} wk_ground_patch;

/* As wk_ground_at, but interpolated. Always with the same terrain. */
wk_status wk_ground_patch_at(wk_ground_patch *patch, const wk_terrain_source *terrain,
                             wk_place place, double *ground_m, wk_error *err);

#endif
