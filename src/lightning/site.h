/* Where a flash stands: in a storm's cell, found by sampling the medium. */
#ifndef WK_LIGHTNING_SITE_H
#define WK_LIGHTNING_SITE_H

#include "base/footprint.h"
#include "device/device.h"
#include "lightning/flash.h"

/* As kernels/lightning/params.h lays it out. The position is east and north of the eye, and
 * altitude.
 */
typedef struct wk_sight_point {
    float position_m[3];
    float sharp[3], blurred, is_clear;
    float ground_m, column_depth;
} wk_sight_point;

/* Runs sound_storm or sight_points, and brings back what it found. */
void wk_ask_about_points(wk_device *device, wk_kernel kernel, const wk_params *params,
                         wk_sight_point *points, int count);

typedef struct wk_site {
    bool is_found;   /* false if no cell is within reach */
    double x_m, y_m; /* from the eye */
    double ground_m, base_m, top_m;
} wk_site;

wk_status wk_site_find(wk_device *device, const wk_world *world, const wk_footprint *view,
                       wk_params *params, const wk_flash *flash, wk_site *site, wk_error *err);

#endif
