/* How bright a picture is made. */
#ifndef WK_LIGHT_EXPOSURE_H
#define WK_LIGHT_EXPOSURE_H

#include "device/device.h"

/* Meters a small picture of params->view, given as planes of red, green and blue; black is left
 * out. Gives stops from sunny daylight. Overwrites the planes. */
double wk_exposure_meter_ev(float *planes, int count, const wk_params *params);

/* Sets view->gain and view->unit. */
void wk_exposure_apply(wk_view_params *view, double exposure_ev, const wk_world *world);

#endif
