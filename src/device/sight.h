/* Asks kernels about a list of points, for lightning and for labels. */
#ifndef WK_DEVICE_SIGHT_H
#define WK_DEVICE_SIGHT_H

#include "device/device.h"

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

#endif
