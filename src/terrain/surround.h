/* The land that is invented past the edge of the data. */
#ifndef WK_TERRAIN_SURROUND_H
#define WK_TERRAIN_SURROUND_H

#include "device/device.h"

typedef struct wk_surround {
    wk_grid grid; /* covers the data, and the margin over which it fades */
    double margin_m;
    double low_m, high_m; /* of the data, roughly */
    bool has_sea;
    bool is_mostly_level;                           /* then being level does not mark a lake */
    float planes[2][SURROUND_SIDE * SURROUND_SIDE]; /* as in wk_surround_params */
} wk_surround;

/* Depends on the world's terrain and anchor alone. */
wk_status wk_surround_survey(const wk_world *world, wk_surround *out, wk_error *err);

/* The points of a grid on which the data may lie. It has no columns or rows if there are none. */
wk_grid wk_surround_crop(const wk_surround *surround, wk_grid grid);

#endif
