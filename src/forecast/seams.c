#include "forecast/seams.h"

#include "base/numbers.h"
#include "forecast/planes.h"

#include <string.h>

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
