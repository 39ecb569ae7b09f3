/* A pattern is by chance too cloudy here and too clear there. This measures a varied layer about
 * the eye, and corrects it so that each part of the sky has its own cover and water. */
#ifndef WK_CLOUDS_EVENING_H
#define WK_CLOUDS_EVENING_H

#include "clouds/generate.h"
#include "clouds/response.h"
#include "forecast/cloudscape.h"

/* Fills in a threshold and a gain for each node of the layer params->job.layer, whose pattern is
 * laid out about the eye. Bakes its map from those thresholds. */
wk_status wk_even_out_stratum(wk_device *device, wk_params *params, const wk_footprint *view,
                              const wk_generated *layer, const wk_cloudscape *scape,
                              const wk_stratum *stratum, const wk_response *response,
                              float *thresholds_m, float *gains, wk_error *err);

#endif
