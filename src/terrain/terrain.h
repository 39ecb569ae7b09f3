/* The ground around the eye, on the device. */
#ifndef WK_TERRAIN_TERRAIN_H
#define WK_TERRAIN_TERRAIN_H

#include "base/footprint.h"
#include "device/device.h"

/* Fills params->terrain and the terrain's buffers, given params->view and params->sun. Moves
 * params->view.eye_altitude_m with the ground as drawn, if the eye is near it. */
wk_status wk_terrain_build(wk_device *device, const wk_world *world, const wk_footprint *view,
                           wk_params *params, wk_error *err);

/* Part of that, for a world with terrain: corrects the eye's altitude for the ground as drawn. */
void wk_terrain_stand_eye(wk_device *device, const wk_camera *camera, wk_params *params);

#endif
