/* Corrections to the strata of a cloudscape that depend on all of them together. High cloud is
 * treated apart from the rest. They overwrite its spare planes. */
#ifndef WK_FORECAST_TOUCH_UP_H
#define WK_FORECAST_TOUCH_UP_H

#include "forecast/cloudscape.h"

/* Interpolation shares a cell's cloud with its neighbours. This gives it back, so that the mean
 * over a cell is the cell's own again, and yet no edge shows. */
void wk_restore_cell_means(wk_cloudscape *scape, double cell_m, bool of_high);

/* Where one closed layer gives way to another, both would break up and leave a seam of open sky.
 * So each stays closed one node farther, and only thins. */
void wk_close_seams(wk_cloudscape *scape, bool of_high);

#endif
