/* How far from the eye the particles in the air are drawn one by one. */
#ifndef WK_PARTICLES_REACH_H
#define WK_PARTICLES_REACH_H

#include "device/device.h"
#include "particles/sizes.h"

/* They fade out from this share of their reach. */
#define WK_REACH_FADE 0.75

/* None is drawn within this distance of the lens, which a hood keeps clear. */
#define WK_HOOD_M 0.2

typedef struct wk_air_plan {
    const wk_emitter *emitter;
    double contrast;

    wk_size_classes sizes;
    double gain[WK_MOST_SIZE_CLASSES];     /* the contrast, short of making them more than opaque */
    double travel_m[WK_MOST_SIZE_CLASSES]; /* past the camera, while the shutter is open */
    double sway_m[WK_MOST_SIZE_CLASSES];
    double reach_m[WK_MOST_SIZE_CLASSES];
} wk_air_plan;

/* Given emitters and contrasts, fills in the rest. A particle is drawn as far as it covers a share
 * of a pixel that would show, or less far if there would be too many for the picture's size and
 * quality. */
void wk_plan_reaches(const wk_world *world, const wk_view_params *view, wk_air_plan *plans,
                     int count);

/* Its glow is left as zeros. */
wk_veil_params wk_veil_of(const wk_air_plan *plan);

#endif
