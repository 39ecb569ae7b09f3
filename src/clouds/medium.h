/* The clouds of a scene, on the device. */
#ifndef WK_CLOUDS_MEDIUM_H
#define WK_CLOUDS_MEDIUM_H

#include "base/footprint.h"
#include "clouds/varied.h"

/* Fills params->medium and the clouds' buffers, given params->view and params->terrain. Only a
 * forecast needs responses. */
wk_status wk_medium_build(wk_device *device, const wk_world *world, const wk_footprint *view,
                          wk_responses *responses, wk_params *params, wk_error *err);

/* How far off the highest layer sinks below the horizon. */
double wk_medium_reach_m(const wk_params *params);

/* From the eye to the nearest layer's slab; 0 inside one. */
double wk_medium_clearance_m(const wk_params *params);

#endif
