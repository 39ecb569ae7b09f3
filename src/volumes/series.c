#include "volumes/series.h"

#include "base/error.h"
#include "base/numbers.h"

#include <stdlib.h>

/* A time within this share of the gap between stills counts as the nearer one's. */
#define SAME_TIME 1e-9

/* A cumulus changes its outline by about a cell in this time. */
#define LONGEST_HOLD_S 10.0

struct wk_series {
    wk_series_desc desc;
    wk_still first;
    wk_still held[2]; /* one of even index and one of odd */
    int held_index[2];
    wk_still blend;
    double blend_s;
    double mean_flow_m_s[2]; /* NaN until it is needed */
};

wk_status wk_series_create(const wk_series_desc *desc, wk_still first, wk_series **out,
                           wk_error *err)
{
    *out = malloc(sizeof **out);
    if (*out) {
        **out = (wk_series){.desc = *desc, .first = first, .mean_flow_m_s = {NAN, NAN}};
        return WK_OK;
    }
    wk_volume_destroy(first.volume);
    if (desc->release)
        desc->release(desc->user);
    return WK_FAIL_MEMORY(err);
}

void wk_series_destroy(wk_series *series)
{
    if (!series)
        return;
    wk_volume_destroy(series->first.volume);
    wk_volume_destroy(series->held[0].volume);
    wk_volume_destroy(series->held[1].volume);
    wk_volume_destroy(series->blend.volume);
    if (series->desc.release)
        series->desc.release(series->desc.user);
    free(series);
}

const wk_volume *wk_series_first(const wk_series *series)
{
    return series->first.volume;
}

static double time_of(const wk_series_desc *desc, int index)
{
    return desc->times_s ? desc->times_s[index] - desc->times_s[0] : index * desc->step_s;
}

double wk_series_span_s(const wk_series *series)
{
    return time_of(&series->desc, series->desc.count - 1);
}

/* The last still that is not after a time, or the first. */
static int index_before(const wk_series_desc *desc, double time_s)
{
    int low = 0;
    for (int high = desc->count - 1; low < high;) {
        const int middle = high - (high - low) / 2;
        const double middle_s = time_of(desc, middle);
        if (middle_s - SAME_TIME * (middle_s - time_of(desc, middle - 1)) <= time_s)
            low = middle;
        else
            high = middle - 1;
    }
    return low;
}

static wk_status fetch(wk_series *series, int index, const wk_still **out, wk_error *err)
{
    wk_still *slot = &series->held[index % 2];
    *out = index == 0 ? &series->first : slot;
    if (index == 0 || series->held_index[index % 2] == index)
        return WK_OK;
    wk_volume_destroy(slot->volume);
    *slot = (wk_still){0};
    series->held_index[index % 2] = 0;
    WK_TRY(series->desc.read(series->desc.user, index, slot, err));
    series->held_index[index % 2] = index;
    return WK_OK;
}

/* That of the first still's cloud. */
static wk_status find_mean_flow(wk_series *series, wk_error *err)
{
    const wk_series_desc *desc = &series->desc;
    const wk_volume *first = series->first.volume;
    if (desc->flow_m_s) {
        const int middle = (first->first[2] + first->last[2]) / 2;
        for (int a = 0; a < 2; a++)
            series->mean_flow_m_s[a] = desc->flow_m_s[2 * middle + a];
        return WK_OK;
    }
    const wk_still *second;
    WK_TRY(fetch(series, 1, &second, err));
    wk_guess_flow(first, second->volume, time_of(desc, 1), desc->wraps, series->mean_flow_m_s);
    return WK_OK;
}

static wk_status blend(wk_series *series, int index, double time_s, wk_error *err)
{
    if (series->blend.volume && series->blend_s == time_s)
        return WK_OK;
    const wk_series_desc *desc = &series->desc;
    const double gap_s = time_of(desc, index + 1) - time_of(desc, index);
    wk_blend pair = {.gap_s = gap_s,
                     .share = (time_s - time_of(desc, index)) / gap_s,
                     .flow_m_s = desc->flow_m_s,
                     .wraps = desc->wraps};
    WK_TRY(fetch(series, index, &pair.before, err));
    WK_TRY(fetch(series, index + 1, &pair.after, err));
    wk_volume_destroy(series->blend.volume);
    series->blend_s = time_s;
    return wk_blend_stills(&pair, &series->blend, err);
}

wk_status wk_series_at(wk_series *series, double time_s, wk_series_moment *moment, wk_error *err)
{
    const wk_series_desc *desc = &series->desc;
    const double within_s = wk_clamp(time_s, 0.0, wk_series_span_s(series));
    if (within_s > 0.0 && isnan(series->mean_flow_m_s[0]))
        WK_TRY(find_mean_flow(series, err));

    const int index = index_before(desc, within_s);
    const double past_s = within_s - time_of(desc, index);
    const wk_still *still = &series->blend;
    if (past_s > 0.0 && past_s > SAME_TIME * (time_of(desc, index + 1) - time_of(desc, index)))
        WK_TRY(blend(series, index, within_s, err));
    else
        WK_TRY(fetch(series, index, &still, err));
    moment->volume = still->volume;
    for (int a = 0; a < 2; a++) {
        const double beyond_m = desc->drift_m_s[a] * (time_s - within_s);
        moment->offset_m[a] = still->offset_m[a] + beyond_m;
        moment->travelled_m[a] =
            beyond_m + (within_s > 0.0 ? series->mean_flow_m_s[a] * within_s : 0.0);
    }
    return WK_OK;
}

wk_status wk_series_near(wk_series *series, double time_s, bool repeats, wk_series_moment *moment,
                         wk_error *err)
{
    const wk_series_desc *desc = &series->desc;
    const int index = index_before(desc, time_s);
    if (time_s <= 0.0 || index == desc->count - 1)
        return wk_series_at(series, time_s, moment, err);
    if (isnan(series->mean_flow_m_s[0]))
        WK_TRY(find_mean_flow(series, err));
    const double from_s = time_of(desc, index), gap_s = time_of(desc, index + 1) - from_s;
    const double hold_s = gap_s / ceil(gap_s / LONGEST_HOLD_S);
    const double held_s = from_s + hold_s * round((time_s - from_s) / hold_s);
    WK_TRY(wk_series_at(series, held_s, moment, err));
    for (int a = 0; a < 2; a++) {
        const double flowed_m = series->mean_flow_m_s[a] * (time_s - held_s);
        moment->offset_m[a] += repeats ? flowed_m : desc->drift_m_s[a] * (time_s - held_s);
        moment->travelled_m[a] += flowed_m;
    }
    return WK_OK;
}
