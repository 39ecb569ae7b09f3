/* Model grids, satellite pictures and radar, in GRIB, NetCDF or GINI, as one outlook. */
#ifndef WK_IO_GRIDS_OUTLOOK_H
#define WK_IO_GRIDS_OUTLOOK_H

#include "forecast/column.h"
#include "io/weather_file.h"

bool wk_is_grid(const wk_weather_file *file);

wk_status wk_grids_open(const wk_weather_files *files, wk_outlook *outlook, wk_error *err);

/* The column that such an outlook makes its weather from. notes may be NULL. */
wk_status wk_grids_column(const wk_outlook *outlook, int time, wk_place place, wk_column *column,
                          wk_notes *notes, wk_error *err);

#endif
