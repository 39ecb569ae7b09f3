/* Where one closed layer gives way to another, both would break up and leave a seam of open sky. */
#ifndef WK_FORECAST_SEAMS_H
#define WK_FORECAST_SEAMS_H

#include "forecast/cloudscape.h"

/* Each stays closed one node farther, and only thins. High cloud is treated apart from the rest.
 * Overwrites the spare planes. */
void wk_close_seams(wk_cloudscape *scape, bool of_high);

#endif
