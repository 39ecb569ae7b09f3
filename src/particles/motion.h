/* What the forces do to a particle, in closed form. */
#ifndef WK_PARTICLES_MOTION_H
#define WK_PARTICLES_MOTION_H

#include <welkin/particles.h>

/* Downward, in air at sea level. */
double wk_terminal_speed_m_s(const wk_particle_forces *forces, double diameter_m);

/* What particles of one size do in one wind. */
typedef struct wk_drift {
    double velocity_m_s[3]; /* once they have settled */
    double settling_s;
    double gust_m; /* how far eddies carry them to and fro */
} wk_drift;

wk_drift wk_drift_of(const wk_weather *weather, double altitude_m, double fall_m_s);

/* From a point at a velocity, through age_s under gravity and drag. */
void wk_particle_fly(wk_particle *particle, const wk_drift *drift, double age_s);

/* Adds flutter, gusts and tumbling. It moves the particle by less than wk_sway_reach_m. */
void wk_particle_sway(wk_particle *particle, const wk_particle_forces *forces,
                      const wk_drift *drift, double time_s);
double wk_sway_reach_m(const wk_particle_forces *forces, const wk_drift *drift);

/* Grows and fades it. */
void wk_particle_age(wk_particle *particle, const wk_particle_kind *kind, double age_s);

#endif
