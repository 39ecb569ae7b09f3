/* A model whose cells are small enough to hold its clouds, as a run of volumes. */
#ifndef WK_IO_GRIDS_RESOLVED_H
#define WK_IO_GRIDS_RESOLVED_H

#include "io/grids/series.h"
#include "volumes/series.h"

/* Sets the outlook's volumes, if the grid is such. They keep the index and the timeline. A large
 * grid is cut down to the part about the place. */
wk_status wk_grid_resolve(wk_grid_index *index, const wk_grid_timeline *timeline, wk_place place,
                          wk_outlook *outlook, wk_notes *notes, wk_error *err);

#endif
