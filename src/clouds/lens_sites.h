/* Where lenticular clouds stand: just behind the ridges that the wind crosses. */
#ifndef WK_CLOUDS_LENS_SITES_H
#define WK_CLOUDS_LENS_SITES_H

#include "device/device.h"

/* Writes a site for each square of a plot about the anchor, and returns that plot. */
wk_status wk_lens_sites_place(wk_device *device, const wk_world *world, const wk_cloud_layer *layer,
                              wk_plot *plot, wk_error *err);

#endif
