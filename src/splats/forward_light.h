/* Multiple forward scattering (Harris and Lastra 2001). Particles are taken in order along the
 * light. Each reads the light that has come as far as its centre, and hands on
 *
 *     I' = T I + kept (1 - T) I,      T = exp(-depth)
 *
 * wherever it lies in the way: what it lets through, and what it scatters straight on. */
#ifndef WK_SPLATS_FORWARD_LIGHT_H
#define WK_SPLATS_FORWARD_LIGHT_H

#include "volumes/particle_cloud.h"

/* All that the light depends on, beside the particles. */
typedef struct wk_forward_light {
    float toward[3];   /* the source, in the particles' axes */
    float kept;        /* the albedo times the share of scattering that goes forward */
    float density;     /* multiplies the particles' own */
    float scale[3];    /* multiplies their lengths; alike along x and y */
    float period_m[2]; /* after which they repeat, once scaled; zeros if they do not */
} wk_forward_light;

/* Gives each particle's share of the source's light. */
wk_status wk_forward_light_solve(const wk_particle_cloud *cloud, const wk_forward_light *light,
                                 float *shares, wk_error *err);

#endif
