/* What clouds are made of, and how that scatters. */
#ifndef WK_LIGHT_PARTICLES_H
#define WK_LIGHT_PARTICLES_H

#include "light/phase.h"

/* Stored functions are logarithms, each as its step from the last. Those of droplets have four
 * radii to an octave. */
#define STORED_STEPS_PER_FOLD 512.0
#define STORED_RADII 17
#define MOST_SMOOTH_SHARE 0.5

double wk_stored_radius_um(int index);

typedef struct wk_particles {
    bool is_ice;
    double radius_um;    /* effective; droplets are held to the stored range */
    double smooth_share; /* of ice: the crystals that make halos */
} wk_particles;

wk_particles wk_particles_of(const wk_layer *layer);

void wk_phase_of_particles(wk_particles particles, wk_phase *phase);

/* What drops reflect and refract, or for any frozen kind rough ice. They diffract too near to
 * straight ahead for that to show. */
void wk_phase_of_precipitation(wk_precipitation kind, wk_phase *phase);

#endif
