/* How the cover and the optical depth of a model layer answer to its threshold. */
#ifndef WK_CLOUDS_RESPONSE_H
#define WK_CLOUDS_RESPONSE_H

#include "clouds/drift.h"

#define WK_RESPONSE_STEPS 17
#define WK_RESPONSE_BINS 96

/* Its steps go from a clear sky to a closed one. */
typedef struct wk_response {
    uint64_t key; /* of what was measured; 0 for nothing */
    float thresholds_m[WK_RESPONSE_STEPS];
    float closing_m, closed_least_m; /* as in wk_pattern */
    float means[WK_RESPONSE_STEPS];  /* of the columns' optical depths */
    float log_means[WK_RESPONSE_STEPS];
    float deeper[WK_RESPONSE_STEPS][WK_RESPONSE_BINS]; /* the share of columns, by depth */
} wk_response;

/* For the layer params->job.layer, as params->medium.pattern lays it out. */
wk_status wk_response_measure(wk_device *device, wk_params *params, double spacing_m,
                              wk_response *response, wk_error *err);

typedef struct wk_setting {
    float threshold_m;
    float gain; /* of the model's optical depth */
} wk_setting;

/* What gives a cover, with a mean optical depth over that cover. It follows both without a jump. */
wk_setting wk_response_solve(const wk_response *response, float cover, float optical_depth);

/* The optical depth beneath which ground counts as covered, by cloud of a mean optical depth. */
float wk_covering_depth(float optical_depth);

#endif
