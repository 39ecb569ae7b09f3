/* Lays out what falls and what blows along the ground, for the kernels. */
#ifndef WK_PRECIPITATION_MEDIUM_H
#define WK_PRECIPITATION_MEDIUM_H

#include "base/footprint.h"
#include "device/device.h"

#include <welkin/world.h>

/* Needs the terrain's and the clouds' parameters. */
void wk_fall_lay_out(const wk_world *world, const wk_footprint *view, wk_params *params);

#endif
