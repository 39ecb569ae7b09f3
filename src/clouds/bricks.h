/* Packs volumes for the kernels, as kernels/clouds/volume_params.h lays out. */
#ifndef WK_CLOUDS_BRICKS_H
#define WK_CLOUDS_BRICKS_H

#include "base/footprint.h"
#include "device/device.h"

/* Turns each layer of the medium that the world gives as a volume into one of FORM_VOLUME. */
wk_status wk_bricks_build(wk_device *device, const wk_world *world, const wk_footprint *view,
                          wk_medium_params *medium, wk_error *err);

/* Gives bricks the place, and their detail the drift, of another use of their volume. */
void wk_bricks_move(wk_volume_grid *grid, const wk_volume_use *use, const wk_world *world,
                    const wk_footprint *view);

#endif
