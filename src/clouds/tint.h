/* The colours of a layer's particles, as kernels/clouds/tint.h reads them. */
#ifndef WK_CLOUDS_TINT_H
#define WK_CLOUDS_TINT_H

#include "device/device.h"

#include <welkin/volume.h>

bool wk_volume_is_tinted(const wk_volume_use *use);

size_t wk_tint_words(const wk_volume_use *use);

/* Gives each cell the mean colour of the particles there, weighted by their extinction. */
wk_status wk_tint_fill(const wk_volume_use *use, uint32_t *words, wk_error *err);

#endif
