/* Where a flash stands: in a storm's cell, found by sampling the medium. */
#ifndef WK_LIGHTNING_SITE_H
#define WK_LIGHTNING_SITE_H

#include "base/footprint.h"
#include "device/sight.h"
#include "lightning/flash.h"

typedef struct wk_site {
    bool is_found;   /* false if no cell is within reach */
    double x_m, y_m; /* from the eye */
    double ground_m, base_m, top_m;
} wk_site;

wk_status wk_site_find(wk_device *device, const wk_world *world, const wk_footprint *view,
                       wk_params *params, const wk_flash *flash, wk_site *site, wk_error *err);

#endif
