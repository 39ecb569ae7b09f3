/* A column of air from the series of a timeline, at the time that they have been sought to. */
#ifndef WK_IO_GRIDS_COLUMN_H
#define WK_IO_GRIDS_COLUMN_H

#include "io/grids/series.h"

/* Each quantity at the surface, and then at each level. NaN is unknown. */
typedef struct wk_grid_values {
    float surface[WK_GRID_QUANTITIES];
    float levels[WK_MAX_LEVELS][WK_GRID_PRESSURE + 1];
} wk_grid_values;

/* False if a field is not loaded there. Winds come out toward east and north. notes may be NULL. */
bool wk_grid_sample_all(const wk_grid_index *index, const wk_grid_timeline *timeline,
                        wk_place place, wk_grid_values *values, wk_notes *notes);

/* False if the values say nothing of the sky. */
bool wk_grid_make_column(const wk_grid_timeline *timeline, const wk_grid_values *values,
                         wk_column *column, wk_notes *notes);

#endif
