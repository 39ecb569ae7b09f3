/* The land that is invented past the edge of the data. */
#ifndef WK_TERRAIN_SURROUND_H
#define WK_TERRAIN_SURROUND_H

#include "base/footprint.h"
#include "device/device.h"

typedef struct wk_surround {
    wk_grid grid;         /* covers the data and the margin over which it fades, or is a window */
    bool is_window;       /* onto large data; it follows the eye in steps */
    double low_m, high_m; /* of the data, roughly; or of a window about the anchor */
    double peak_m;        /* of what may be in sight */
    bool has_land, has_sea;
    bool is_mostly_level;                           /* then being level does not mark a lake */
    float planes[2][SURROUND_SIDE * SURROUND_SIDE]; /* as in wk_surround_params */
} wk_surround;

/* Depends on the world's terrain and anchor, and on the eye only if it is a window. */
wk_grid wk_surround_grid(const wk_world *world, const wk_footprint *view);

/* Depends on that grid alone, and on the camera's ground if there is no land. */
wk_status wk_surround_survey(wk_device *device, const wk_world *world, const wk_footprint *view,
                             wk_surround *out, wk_error *err);

/* The points of a grid on which the data may lie; of large data, those that a view of that range
 * needs. It has no columns or rows if there are none. */
wk_grid wk_surround_crop(const wk_surround *surround, const wk_footprint *view, double sight_m,
                         wk_grid grid);

#endif
