/* The times of an outlook: those that its files are for, and the middles of their intervals. */
#include "base/error.h"
#include "base/numbers.h"
#include "base/timestamp.h"
#include "io/grids/series.h"

#define LONG_GAP_S (12 * 3600.0)

/* Lower is better; 0 for what says nothing of the sky. */
static int rank_of(const wk_grid_series *series)
{
    const wk_grid_quantity quantity = series->quantity;
    if (series->level >= 0)
        return quantity <= WK_GRID_DEWPOINT ? (int)quantity : 0;
    if (quantity == WK_GRID_COVER ||
        (quantity >= WK_GRID_LOW_COVER && quantity <= WK_GRID_HIGH_COVER))
        return WK_GRID_LOW_COVER;
    const bool tells = (quantity >= WK_GRID_FALL && quantity <= WK_GRID_CONVECTIVE_FALL) ||
                       (quantity >= WK_GRID_MODEL_ECHO && quantity <= WK_GRID_BRIGHTNESS);
    /* A picture of cloud comes before a radar's rain. */
    return !tells ? 0
                  : (int)quantity + (quantity == WK_GRID_BRIGHTNESS ? 0
                                     : quantity >= WK_GRID_ECHO     ? 3
                                                                    : 0);
}

/* The first and last times that some files are for. */
typedef struct span {
    double first_s, last_s;
} span;

static span span_of(const wk_grid_timeline *timeline, bool is_observed)
{
    span own = {NAN, NAN};
    for (int i = 0; i < timeline->series_count; i++) {
        const wk_grid_series *series = &timeline->series[i];
        if (!rank_of(series) || (series->quantity >= WK_GRID_ECHO) != is_observed)
            continue;
        for (int k = 0; k < series->count; k++) {
            own.first_s = fmin(own.first_s, series->samples[k].end_s);
            own.last_s = fmax(own.last_s, series->samples[k].end_s);
        }
    }
    return own;
}

static void add_time(wk_grid_timeline *timeline, double time_s, span within)
{
    if (time_s >= within.first_s && time_s <= within.last_s)
        timeline->times_s[timeline->time_count++] = time_s;
}

/* A model of one time has no others, so its means stand for that time. Pictures fade into the
 * model around them. */
static void gather_times(wk_grid_timeline *timeline, span model, span seen)
{
    const bool has_course = model.last_s > model.first_s;
    span range = model;
    if (has_course)
        range.first_s = fmin(range.first_s, timeline->lead->samples->start_s);
    /* The first total has its middle before any file's time. */
    const span middles = {fmin(range.first_s, model.first_s - WK_GRID_HOLD_S), model.last_s};
    for (int i = 0; i < timeline->series_count; i++) {
        const wk_grid_series *series = &timeline->series[i];
        const bool is_observed = series->quantity >= WK_GRID_ECHO;
        for (const wk_grid_sample *sample = series->samples;
             sample < series->samples + series->count; sample++) {
            if (is_observed)
                add_time(timeline, sample->end_s, seen);
            else if (has_course || isnan(seen.first_s))
                add_time(timeline, sample->end_s, range);
            if (has_course && rank_of(series) && !is_observed)
                add_time(timeline, wk_grid_middle_s(sample), middles);
        }
    }
    if (has_course) {
        add_time(timeline, range.first_s, range);
        add_time(timeline, seen.first_s - 2 * WK_GRID_PICTURE_HOLD_S, range);
        add_time(timeline, seen.last_s + 2 * WK_GRID_PICTURE_HOLD_S, range);
    }
}

wk_status wk_grid_find_times(wk_grid_index *index, wk_grid_timeline *timeline, wk_error *err)
{
    for (wk_grid_series *series = timeline->series;
         series < timeline->series + timeline->series_count; series++)
        if (rank_of(series) && (!timeline->lead || rank_of(series) < rank_of(timeline->lead)))
            timeline->lead = series;
    const span model = span_of(timeline, false), seen = span_of(timeline, true);
    if (!timeline->lead || isnan(timeline->lead->samples->end_s))
        return wk_grid_index_refuse(index, "cloud or precipitation with a date and time", err);
    if (seen.first_s < model.first_s - WK_GRID_HOLD_S ||
        seen.last_s > model.last_s + WK_GRID_HOLD_S)
        return WK_FAIL(err, WK_ERR_INPUT,
                       "weather has a radar or satellite picture of %s; expected %s to %s, within "
                       "3 h of its model",
                       wk_format_timestamp(
                           seen.last_s > model.last_s + WK_GRID_HOLD_S ? seen.last_s : seen.first_s)
                           .text,
                       wk_format_timestamp(model.first_s - WK_GRID_HOLD_S).text,
                       wk_format_timestamp(model.last_s + WK_GRID_HOLD_S).text);

    double *times_s = timeline->times_s =
        malloc(sizeof *times_s * (2 * (size_t)index->field_count + 3));
    if (!times_s)
        return WK_FAIL_MEMORY(err);
    gather_times(timeline, model, seen);
    qsort(times_s, (size_t)timeline->time_count, sizeof *times_s, wk_compare_doubles);
    int count = 1;
    for (int i = 1; i < timeline->time_count; i++) {
        if (times_s[i] - times_s[count - 1] > LONG_GAP_S)
            wk_grid_note(&index->notes->warnings, "the files have nothing between %s and %s",
                         wk_format_timestamp(times_s[count - 1]).text,
                         wk_format_timestamp(times_s[i]).text);
        if (times_s[i] > times_s[count - 1])
            times_s[count++] = times_s[i];
        if (times_s[i] <= wk_given_or(seen.first_s, model.first_s))
            timeline->usual_time = count - 1;
    }
    timeline->time_count = count;
    return WK_OK;
}
