/* The layout of the light field, and the depth of cloud toward the sun. */
#ifndef WK_LIGHT_FIELD_H
#define WK_LIGHT_FIELD_H

#include "base/footprint.h"
#include "device/device.h"

/* Fills the layout in params->light, given the view, terrain and medium. */
wk_status wk_light_lay_out(wk_device *device, const wk_world *world, const wk_footprint *view,
                           wk_params *params, wk_error *err);

void wk_light_bake_beam(wk_device *device, wk_params *params);

#endif
