/* Gives a generated layer the cover and the optical depth that were asked for, by measuring it. */
#ifndef WK_CLOUDS_COVER_H
#define WK_CLOUDS_COVER_H

#include "clouds/drift.h"

/* The words of `scratch` that these need. */
#define WK_COVER_WORDS (PROBES_FIRST + 352 * 352)

/* Ground counts as covered beneath this optical depth. */
#define WK_COVERED_DEPTH 0.1f

/* Returns what a kernel finds at each probe, as a loan (device/loans.h); NULL without memory. */
float *wk_probe(wk_device *device, wk_kernel kernel, wk_params *params, wk_plot plot);

/* The value that a share of the others lie below. Reorders them. */
float wk_quantile(float *values, int count, double share);

static inline float wk_closed_least_m(const wk_cloud_layer *layer)
{
    return 1.6f * layer->thickening_m + 0.5f * layer->top_relief_m;
}

/* The share of a pattern that lies below a value, and how far below that its threshold is. */
typedef struct wk_cover_level {
    double rank;
    float fringe_m;
} wk_cover_level;

/* Each works on the layer params->job.layer, as params->medium.pattern lays it out. */

/* Sets the threshold for the layer at large, and scales the extinction if there is an optical depth
 * to reach. */
wk_status wk_cover_calibrate(wk_device *device, wk_params *params, double spacing_m,
                             double optical_depth, wk_cover_level *level, wk_error *err);

/* Sets the thresholds near the eye, so that each part of the sky has that level. */
wk_status wk_cover_even_out(wk_device *device, wk_params *params, wk_moment eye, double cell_m,
                            wk_cover_level level, wk_error *err);

/* Finds a large cloud near the eye, with none at `clear_m` from it unless that is zero. */
wk_status wk_cover_find_cloud(wk_device *device, wk_params *params, double spacing_m,
                              const double clear_m[2], double found_m[2], wk_error *err);

#endif
