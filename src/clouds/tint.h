/* The colours of a layer's particles, as kernels/clouds/tint.h reads them. */
#ifndef WK_CLOUDS_TINT_H
#define WK_CLOUDS_TINT_H

#include "device/device.h"

#include <welkin/volume.h>

bool wk_volume_is_tinted(const wk_volume_use *use);

/* Sets the grid's tint_size and tints_per_cell. */
void wk_tint_lay_out(const wk_volume_use *use, wk_volume_grid *grid);

/* Gives each cell the mean colour of the particles there, weighted by their extinction. */
wk_status wk_tint_fill(const wk_volume_use *use, const wk_volume_grid *grid, uint32_t *words,
                       wk_error *err);

#endif
