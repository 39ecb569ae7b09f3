/* The lighting models. Each fills the same light field, with its own scaling and phase function. */
#ifndef WK_LIGHT_MODELS_H
#define WK_LIGHT_MODELS_H

#include "device/device.h"

/* Fills the buffer phase_tables, and the shares in params->light, given the medium. */
wk_status wk_lighting_build_phases(wk_device *device, const wk_world *world, wk_params *params,
                                   wk_error *err);

/* Whether the model's diffuse light is only an ambient term, the same across each altitude. */
bool wk_lighting_is_ambient(wk_lighting lighting);

#endif
