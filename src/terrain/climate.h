/* The tree line, the snow line and the season. */
#ifndef WK_TERRAIN_CLIMATE_H
#define WK_TERRAIN_CLIMATE_H

#include "device/device.h"

wk_climate_params wk_climate_of(const wk_world *world);

#endif
