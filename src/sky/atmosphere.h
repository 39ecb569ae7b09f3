/* The air of a scene, and its light. */
#ifndef WK_SKY_ATMOSPHERE_H
#define WK_SKY_ATMOSPHERE_H

#include "device/device.h"

/* Fills params->air and the air's tables. floor_m is the altitude of the low ground. */
void wk_atmosphere_build(wk_device *device, const wk_world *world, double floor_m,
                         wk_params *params);

#endif
