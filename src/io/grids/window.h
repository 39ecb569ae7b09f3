/* The part of a field that lies about the camera, and its value at a place. */
#ifndef WK_IO_GRIDS_WINDOW_H
#define WK_IO_GRIDS_WINDOW_H

#include "io/grids/field.h"

/* Of the view; 0 if it is unknown. A change drops what is loaded. */
void wk_grid_set_reach(wk_grid_index *index, double reach_m);

/* How many points a side of the field are merged into one. */
int wk_grid_block(const wk_grid_index *index, const wk_grid_field *field);

/* Bilinear; NaN outside the grid, and where values are missing. False if it is not loaded there. */
bool wk_grid_value(const wk_grid_field *field, wk_place place, double *value);

/* Loads those that lack the place. */
wk_status wk_grid_load(wk_grid_index *index, wk_grid_field *const *fields, int count,
                       wk_place place, wk_error *err);

/* Decodes every point of a part, in the quantity's unit. */
wk_status wk_grid_decode(wk_grid_index *index, const wk_grid_field *field, wk_grid_part part,
                         float *values, wk_error *err);

#endif
