/* From a particle to splats, as a camera would catch it. */
#ifndef WK_PARTICLES_PAINT_H
#define WK_PARTICLES_PAINT_H

#include "particles/light.h"
#include "splats/splats.h"

/* The light on a point's or a box's particles is known at this many ages, from birth to death. */
#define WK_LIT_AGES 8

typedef struct wk_painter {
    const wk_params *params;
    wk_splats *splats;
    double eye_m[3], eye_m_s[3];
    float shutter_s, aperture_m;

    const wk_particle_kind *kind;
    float own_light[3];
    double reach_m; /* of the particles in hand, if they fill the air; else 0 */
    double gain;    /* on their opacity */
    /* In the air, the first glow alone counts. */
    wk_glow_params glows[WK_LIT_AGES];
    wk_haze_between hazes[WK_LIT_AGES];
} wk_painter;

/* A wk_particle_visitor for a painter. False if memory runs out. */
bool wk_paint_particle(void *painter, const wk_particle *particle);

#endif
