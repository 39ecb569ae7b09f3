/* Lays out nested grids around the eye. */
#ifndef WK_DEVICE_NEST_H
#define WK_DEVICE_NEST_H

#include "base/footprint.h"
#include "device/device.h"

/* Shadows come from out of view, so no side reaches less than this share of a side in view. */
#define WK_LEAST_REACH 0.2

/* Each level has this many cells beyond its usable rim, for filters. */
#define WK_NEST_MARGIN 4

/* Grids of `size` points a side that lean toward the view and reach at least reach_m into it, or
 * cover a map. Level 0 has the largest power of two up to cell_m for its cells. */
wk_nest wk_nest_fit(const wk_footprint *view, int size, double cell_m, double reach_m);

/* The points of a level on the anchor's plane; the caller fills in the anchor. */
wk_grid wk_nest_grid(const wk_nest *nest, int level);

#endif
