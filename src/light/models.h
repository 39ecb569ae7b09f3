/* The lighting models. Each fills the same light field, with its own scaling and phase function. */
#ifndef WK_LIGHT_MODELS_H
#define WK_LIGHT_MODELS_H

#include "device/device.h"

/* Sets the shares in *light for one kind of phase function, and fills its table. */
void wk_lighting_scatter(wk_lighting lighting, int kind, wk_light_params *light, float *table);

/* Whether the model's diffuse light is only an ambient term, the same across each altitude. */
bool wk_lighting_is_ambient(wk_lighting lighting);

#endif
