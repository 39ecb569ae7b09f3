/* The stars that the eye can see. */
#ifndef WK_SKY_STARS_H
#define WK_SKY_STARS_H

#include "device/device.h"

/* Fills the buffer `stars` and params->sky.star_cells, given the rest of params->sky. The axes'
 * bearings are turn_deg more than true ones. */
wk_status wk_stars_build(wk_device *device, const wk_world *world, double turn_deg,
                         wk_params *params, wk_error *err);

#endif
