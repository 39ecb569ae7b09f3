/* A splat as the kernels read it, and the pixels that it may touch. */
#ifndef WK_SPLATS_RECORD_H
#define WK_SPLATS_RECORD_H

#include "splats/splats.h"

#include <stdint.h>

/* In a band's columns and rows. The first pixel's centre is 0, 0. */
typedef struct wk_splat_record {
    float distance_m, per_m;
    float centre[2], axes[4], halves[2];
    float colour[3], opacity;
    int32_t shape, unused;
} wk_splat_record;

/* A box, and a slanting strip through it: in each row, the columns within half_run of
 * column + slope * row. */
typedef struct wk_splat_outline {
    int16_t left, right, top, bottom; /* inclusive */
    float column, slope, half_run;
} wk_splat_outline;

/* For columns and rows between two corners. False if the band has none. */
bool wk_outline_box(const float low[2], const float high[2], const wk_view_params *view,
                    wk_splat_outline *outline);

/* False if the splat leaves the band as it is. */
bool wk_splat_prepare(const wk_splat *splat, const wk_view_params *view, wk_splat_record *record,
                      wk_splat_outline *outline);

#endif
