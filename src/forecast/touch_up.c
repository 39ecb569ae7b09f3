#include "forecast/touch_up.h"

#include "base/numbers.h"
#include "forecast/planes.h"

#include <string.h>

#define MOST_PASSES 64.0

static bool belongs(const wk_stratum *stratum, bool of_high)
{
    return wk_track_is_high(stratum->layer.track) == of_high;
}

static void sum_covers(const wk_cloudscape *scape, bool of_high, float *covers)
{
    const int count = scape->side * scape->side;
    memset(covers, 0, sizeof(float) * count);
    for (const wk_stratum *s = scape->strata; s < scape->strata + scape->count; s++)
        for (int n = 0; n < count && belongs(s, of_high); n++)
            covers[n] += (1.0f - covers[n]) * s->cover[n];
}

/* Undoes a blur by adding what one more would take away. Leaves the factors in the second plane. */
static const float *sharpening(const wk_cloudscape *scape, int passes)
{
    const int count = scape->side * scape->side;
    float *values = scape->planes, *factors = values + count;
    memcpy(factors, values, sizeof(float) * count);
    wk_plane_blur(factors, scape->side, passes, factors + count);
    for (int n = 0; n < count; n++)
        factors[n] = fmaxf(2.0f - factors[n] / (values[n] + 1e-9f), 0.4f);
    return factors;
}

/* The mean over a cell of a line through the cells' middles is a blur with a variance of a quarter
 * of the cell's square. One pass has half of the square of the nodes' spacing. */
void wk_restore_cell_means(wk_cloudscape *scape, double cell_m, bool of_high)
{
    const int count = scape->side * scape->side;
    const int passes = (int)fmin(0.5 * pow(cell_m / scape->spacing_m, 2.0) + 0.6, MOST_PASSES);
    if (passes == 0)
        return;
    float *sums = scape->planes;
    memset(sums, 0, sizeof(float) * count);
    wk_stratum *const end = scape->strata + scape->count;
    for (const wk_stratum *s = scape->strata; s < end; s++)
        for (int n = 0; n < count && belongs(s, of_high); n++)
            sums[n] += s->cover[n] * s->optical_depth[n];
    const float *factors = sharpening(scape, passes);
    for (wk_stratum *s = scape->strata; s < end; s++)
        for (int n = 0; n < count && belongs(s, of_high); n++)
            s->optical_depth[n] *= factors[n];

    sum_covers(scape, of_high, sums);
    factors = sharpening(scape, passes);
    for (wk_stratum *s = scape->strata; s < end; s++) {
        for (int n = 0; n < count && belongs(s, of_high); n++) {
            const float factor = fminf(factors[n], 1.0f / (sums[n] + 1e-9f));
            s->cover[n] = fminf(s->cover[n] * factor, 1.0f);
            s->optical_depth[n] /= factor;
        }
    }
}

static float closedness(float cover)
{
    return cover <= 0.8f ? 0.0f : (float)wk_smooth_step(0.8, 1.0, cover);
}

void wk_close_seams(wk_cloudscape *scape, bool of_high)
{
    const int count = scape->side * scape->side;
    float *covers = scape->planes, *widened = covers + count;
    sum_covers(scape, of_high, covers);
    for (wk_stratum *s = scape->strata; s < scape->strata + scape->count; s++) {
        if (!belongs(s, of_high) || s->layer.genus == WK_CUMULUS ||
            s->layer.genus == WK_CUMULONIMBUS)
            continue;
        memcpy(widened, s->cover, sizeof(float) * count);
        wk_plane_widen(widened, scape->side, widened + count);
        for (int n = 0; n < count; n++) {
            const float more =
                (widened[n] - s->cover[n]) * closedness(widened[n]) * closedness(covers[n]);
            if (more <= 0.0f)
                continue;
            s->optical_depth[n] *= s->cover[n] / (s->cover[n] + more);
            s->fall_per_m[n] *= s->cover[n] / (s->cover[n] + more);
            s->cover[n] = fminf(s->cover[n] + more, 1.0f);
        }
    }
}
