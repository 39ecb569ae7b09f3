/* The pixels of a panorama about the sun, as true means. A panorama lights other scenes, so its sun
 * must keep its energy; but the disc and its aureole are far smaller than a pixel may be. */
#ifndef WK_RENDER_SUN_PATCH_H
#define WK_RENDER_SUN_PATCH_H

#include "device/device.h"

typedef struct wk_sun_patch {
    int left, top; /* columns past the picture's last wrap around */
    int columns, rows;
    float *planes; /* red, green and blue; the owner frees it */
} wk_sun_patch;

/* It has no rows unless the view is a panorama that needs it. False if memory runs out. */
bool wk_sun_patch_draw(wk_device *device, const wk_params *params, wk_sun_patch *out);

/* Lays it over a band that has all its samples, through room for two rows. */
void wk_sun_patch_lay(const wk_sun_patch *patch, wk_device *device, const wk_view_params *view,
                      float *room);

#endif
