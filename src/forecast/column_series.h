/* Columns at some times above some places, gathered into an outlook. */
#ifndef WK_FORECAST_COLUMN_SERIES_H
#define WK_FORECAST_COLUMN_SERIES_H

#include "forecast/column.h"

typedef struct wk_column_series wk_column_series;

/* cell_m is the width that each column is a mean over. NULL without memory. */
wk_column_series *wk_column_series_create(double cell_m);

/* Accepts NULL. */
void wk_column_series_destroy(wk_column_series *series);

/* In any order; of two for one time and place, the later holds. A time or a place may be NaN, and
 * the column then holds at any. */
wk_status wk_column_series_add(wk_column_series *series, wk_place place, double time_s,
                               const wk_column *column, wk_error *err);

/* For a series with columns. On success the outlook owns it, and has all but its name and credit.
 */
wk_status wk_column_series_outlook(wk_column_series *series, wk_outlook *outlook, wk_error *err);

#endif
