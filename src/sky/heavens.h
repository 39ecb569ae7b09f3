/* What lights a scene from beyond the air: the sun, the moon, the night's own glow, or the dome. */
#ifndef WK_SKY_HEAVENS_H
#define WK_SKY_HEAVENS_H

#include "device/device.h"

/* Fills params->sun and params->sky, given params->view. The axes' bearings are turn_deg more than
 * true ones. */
void wk_heavens_place(const wk_world *world, double turn_deg, wk_params *params);

/* The eye's, for wk_apparent_direction; infinite where no ray is to bend. */
double wk_refracting_altitude_m(const wk_world *world, const wk_view_params *view);

#endif
