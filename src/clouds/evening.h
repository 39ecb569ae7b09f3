/* A pattern is by chance too cloudy here and too clear there. This measures a varied layer about
 * the eye, and corrects it so that each part of the sky has its own cover and water. */
#ifndef WK_CLOUDS_EVENING_H
#define WK_CLOUDS_EVENING_H

#include "clouds/generate.h"
#include "clouds/response.h"
#include "forecast/cloudscape.h"

/* Of the squares, or the model's cells, about the eye. */
#define WK_PARISHES_SIDE 72

/* A cell of scattered storms may have no tower in it just now. The strata that follow make up for
 * it: this is the mean optical depth that each cell is still owed. */
typedef struct wk_debts {
    float by_cell[WK_PARISHES_SIDE * WK_PARISHES_SIDE];
} wk_debts;

/* Fills in a threshold and a gain for each node of the layer params->job.layer, whose pattern is
 * laid out about the eye. Bakes its map from those thresholds. Strata must come in their order. */
wk_status wk_even_out_stratum(wk_device *device, wk_params *params, const wk_footprint *view,
                              const wk_generated *layer, const wk_cloudscape *scape,
                              const wk_stratum *stratum, const wk_response *response,
                              wk_debts *debts, float *thresholds_m, float *gains, wk_error *err);

#endif
