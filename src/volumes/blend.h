/* The cloud between two times. Each volume is carried along the flow to that moment before the two
 * are mixed, so that cloud moves instead of fading out in one place and in at another. */
#ifndef WK_VOLUMES_BLEND_H
#define WK_VOLUMES_BLEND_H

#include "volumes/volume.h"

/* The cloud at one time. Velocities and offsets are along the grid's x and y. */
typedef struct wk_still {
    wk_volume *volume;
    double offset_m[2]; /* of the whole grid, from where its desc puts it */
} wk_still;

typedef struct wk_blend {
    const wk_still *before, *after; /* on one grid */
    double gap_s;
    double share;           /* of the gap that has passed */
    const double *flow_m_s; /* over the ground, x and y for each level; NULL to guess it */
    bool wraps;
} wk_blend;

/* On failure the volume is NULL. */
wk_status wk_blend_stills(const wk_blend *blend, wk_still *out, wk_error *err);

/* The velocity that best carries the columns of one volume onto those of another, or 0 if none
 * does so clearly. */
void wk_guess_flow(const wk_volume *before, const wk_volume *after, double gap_s, bool wraps,
                   double flow_m_s[2]);

#endif
