/* The fields of an index in order: which are used, their levels, and how each changes in time. */
#ifndef WK_IO_GRIDS_SERIES_H
#define WK_IO_GRIDS_SERIES_H

#include "forecast/column.h"
#include "io/grids/field.h"

#define WK_GRID_HOLD_S (3 * 3600.0)
#define WK_GRID_PICTURE_HOLD_S 1800.0

/* A value at an instant, or the mean over an interval: one field, less the one that runs up to the
 * interval's start if there is such. What falls is in mm/s. */
typedef struct wk_grid_sample {
    double start_s, end_s;
    wk_grid_field *field, *earlier;
} wk_grid_sample;

/* One quantity at one level. */
typedef struct wk_grid_series {
    wk_grid_quantity quantity;
    int level; /* -1 at the surface */
    int count;
    wk_grid_sample *samples; /* by the middles of their intervals */

    /* At the chosen time: the samples on either side, either of which may be NULL. */
    const wk_grid_sample *before, *after;
    double share; /* of the later */
} wk_grid_series;

typedef struct wk_grid_level {
    double level;
    float hybrid_pa, hybrid_share;
} wk_grid_level;

typedef struct wk_grid_timeline {
    wk_grid_vertical vertical;
    int level_count;
    wk_grid_level levels[WK_MAX_LEVELS]; /* by rising number, whichever way that runs */
    int series_count;
    wk_grid_series *series;
    wk_grid_sample *samples;
    wk_grid_series *lead; /* the one that tells most of the sky; its grid is the outlook's */

    int time_count, usual_time;
    double *times_s;
} wk_grid_timeline;

/* Reorders the index. Free the timeline even after a failure. */
wk_status wk_grid_timeline_make(wk_grid_index *index, wk_grid_timeline *timeline, wk_error *err);
void wk_grid_timeline_free(wk_grid_timeline *timeline);

/* Its first two steps. The first leaves the index with the fields that are used, by level, quantity
 * and time. */
wk_status wk_grid_select(wk_grid_index *index, wk_grid_timeline *timeline, wk_error *err);
wk_status wk_grid_find_times(wk_grid_index *index, wk_grid_timeline *timeline, wk_error *err);

void wk_grid_series_seek(wk_grid_series *series, double time_s);

static inline bool wk_grid_is_baseline(const wk_grid_field *field)
{
    return field->statistic == WK_GRID_SUM && field->end_s == field->start_s;
}

/* NaN for a field that never changes. */
static inline double wk_grid_middle_s(const wk_grid_sample *sample)
{
    return (sample->start_s + sample->end_s) / 2;
}

#endif
