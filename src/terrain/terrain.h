/* The ground around the eye, on the device. */
#ifndef WK_TERRAIN_TERRAIN_H
#define WK_TERRAIN_TERRAIN_H

#include "base/footprint.h"
#include "device/device.h"

/* Fills params->terrain and the terrain's buffers, given params->view and params->sun. Raises
 * params->view.eye_altitude_m if the ground as drawn would bury the eye. */
wk_status wk_terrain_build(wk_device *device, const wk_world *world, const wk_footprint *view,
                           wk_params *params, wk_error *err);

#endif
