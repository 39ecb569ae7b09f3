/* The clouds of a scene as one volume. */
#ifndef WK_CLOUDS_EXPORT_H
#define WK_CLOUDS_EXPORT_H

#include "base/footprint.h"
#include "device/device.h"

#define WK_EXPORT_USUAL_EXTENT_M 40e3

/* Whether the clouds are one volume that can keep its own grid, and a copy of it as it is placed.
 */
bool wk_export_is_copy(const wk_world *world, const wk_grid_desc *asked);
wk_status wk_export_copy(const wk_world *world, wk_volume **out, wk_error *err);

/* Chooses what was left out, and checks the limits. Fog reaches down to floor_m. The grid has no
 * extinction yet. */
wk_status wk_export_lay_out(const wk_world *world, const wk_grid_desc *asked, double floor_m,
                            wk_volume_desc *grid, wk_error *err);

/* For a medium that has been built. */
wk_status wk_export_sample(wk_device *device, const wk_footprint *view, wk_params *params,
                           const wk_volume_desc *grid, wk_volume **out, wk_error *err);

#endif
