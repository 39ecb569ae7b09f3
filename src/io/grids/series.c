/* From fields to samples in time. Totals and means become the means over the shortest intervals
 * that they allow. */
#include "io/grids/series.h"

#include "base/error.h"
#include "base/numbers.h"

/* The shortest interval that ends with the field: its own, or what it adds to an earlier one that
 * has the same start. */
static wk_grid_sample shortest_with(wk_grid_field *first, wk_grid_field *field)
{
    for (wk_grid_field *earlier = field; earlier > first;) {
        earlier--;
        if (!(earlier->end_s >= field->start_s))
            break;
        if (earlier->start_s == field->start_s && earlier->end_s < field->end_s &&
            earlier->statistic != WK_GRID_INSTANT)
            return (wk_grid_sample){earlier->end_s, field->end_s, field, earlier};
    }
    return (wk_grid_sample){field->start_s, field->end_s, field, NULL};
}

static int compare_samples(const void *a, const void *b)
{
    const wk_grid_sample *x = a, *y = b;
    const double later_s = wk_grid_middle_s(x) - wk_grid_middle_s(y);
    return later_s > 0 ? 1 : later_s < 0 ? -1 : (x->field > y->field) - (x->field < y->field);
}

/* One sample for each end; an instant is the shortest interval of all. */
static void add_samples(wk_grid_series *series, wk_grid_field *first, wk_grid_field *end)
{
    for (wk_grid_field *field = first; field < end; field++) {
        if (wk_grid_is_baseline(field))
            continue;
        const wk_grid_sample sample = shortest_with(first, field);
        wk_grid_sample *last = series->count ? &series->samples[series->count - 1] : NULL;
        /* A field with no time stands alone, and gives way to those that have one. */
        if (last && (isnan(last->end_s) || last->end_s == sample.end_s)) {
            if (!(sample.start_s <= last->start_s))
                *last = sample;
        } else {
            series->samples[series->count++] = sample;
        }
    }
    qsort(series->samples, (size_t)series->count, sizeof *series->samples, compare_samples);
}

static int level_of(const wk_grid_timeline *timeline, const wk_grid_field *field)
{
    for (int i = 0; i < timeline->level_count && field->vertical != WK_GRID_SURFACE; i++)
        if (timeline->levels[i].level == field->level)
            return i;
    return -1;
}

wk_status wk_grid_timeline_make(wk_grid_index *index, wk_grid_timeline *timeline, wk_error *err)
{
    *timeline = (wk_grid_timeline){0};
    WK_TRY(wk_grid_select(index, timeline, err));
    timeline->series =
        calloc((size_t)(timeline->level_count + 1) * WK_GRID_QUANTITIES, sizeof *timeline->series);
    timeline->samples = calloc((size_t)index->field_count + 1, sizeof *timeline->samples);
    if (!timeline->series || !timeline->samples)
        return WK_FAIL_MEMORY(err);
    wk_grid_field *fields = wk_grid_fields(index), *last = fields + index->field_count;
    for (wk_grid_field *first = fields, *end = first; first < last; first = end) {
        while (end < last && end->vertical == first->vertical && end->quantity == first->quantity &&
               end->level == first->level)
            end++;
        wk_grid_series *series = &timeline->series[timeline->series_count++];
        *series = (wk_grid_series){.quantity = first->quantity,
                                   .level = level_of(timeline, first),
                                   .samples = timeline->samples + (first - fields)};
        add_samples(series, first, end);
        timeline->series_count -= series->count == 0;
    }
    return wk_grid_find_times(index, timeline, err);
}

void wk_grid_timeline_free(wk_grid_timeline *timeline)
{
    free(timeline->series);
    free(timeline->samples);
    free(timeline->times_s);
}

void wk_grid_series_seek(wk_grid_series *series, double time_s)
{
    int next = 0;
    for (int end = series->count; next < end;) {
        const int middle = (next + end) / 2;
        if (wk_grid_middle_s(&series->samples[middle]) > time_s)
            end = middle;
        else
            next = middle + 1;
    }
    const wk_grid_sample *before = next > 0 ? &series->samples[next - 1] : NULL;
    const wk_grid_sample *after = next < series->count ? &series->samples[next] : NULL;
    const bool is_picture = series->quantity >= WK_GRID_ECHO;
    const bool is_ground = series->quantity == WK_GRID_FACE ||
                           (series->quantity == WK_GRID_ALTITUDE && series->level < 0);
    const double hold_s = is_ground    ? INFINITY
                          : is_picture ? WK_GRID_PICTURE_HOLD_S
                                       : WK_GRID_HOLD_S;
    if (before && !(wk_grid_middle_s(before) < time_s))
        after = NULL;
    if (!before || !after || (is_picture && after->start_s - before->end_s > WK_GRID_HOLD_S)) {
        before = before && !(time_s - before->end_s > hold_s) ? before : NULL;
        after = after && !(after->start_s - time_s > hold_s) ? after : NULL;
    }
    series->before = before;
    series->after = after;
    series->share = before && after ? (time_s - wk_grid_middle_s(before)) /
                                          (wk_grid_middle_s(after) - wk_grid_middle_s(before))
                                    : 0;
}
