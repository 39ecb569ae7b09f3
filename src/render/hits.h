/* Where the samples of a picture met the ground. A still camera's next frame meets it there too. */
#ifndef WK_RENDER_HITS_H
#define WK_RENDER_HITS_H

#include "device/device.h"

/* Before a picture's first sample. Sets params->view.keeps_hits, which the caller clears after the
 * last. */
void wk_hits_prepare(wk_device *device, wk_params *params);

/* Runs meet_ground on the band. */
void wk_hits_find(wk_device *device, const wk_params *params);

#endif
