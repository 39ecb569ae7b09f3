/* How bright a picture is made. */
#ifndef WK_RENDER_EXPOSURE_H
#define WK_RENDER_EXPOSURE_H

#include "device/device.h"

/* Meters a small picture, given as its luminances under a sun of irradiance 1; zeros are left out.
 * Gives stops from sunny daylight. Sorts the luminances. */
double wk_exposure_meter_ev(float *luminances, int count);

/* Sets view->gain and view->unit. */
void wk_exposure_apply(wk_view_params *view, double exposure_ev, const wk_world *world);

#endif
