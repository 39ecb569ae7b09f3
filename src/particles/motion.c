#include "particles/motion.h"

#include "particles/chance.h"
#include "weather/wind.h"

#define GRAVITY_M_S2 9.80665
#define AIR_KG_M3 1.2
#define AIR_VISCOSITY_PA_S 1.8e-5
#define BALL_DRAG 0.292

/* Near the ground, eddies stir the air by about a fifth of the wind's speed. One pace stands for
 * all of them. */
#define GUSTINESS 0.2
#define GUST_HZ 0.7

/* Abraham's (1970) drag, C = drag (1 + sqrt(24 / (drag Re)))^2, is Stokes's for small particles,
 * and can be solved for the Reynolds number. */
double wk_terminal_speed_m_s(const wk_particle_forces *forces, double diameter_m)
{
    if (forces->fall_speed_m_s)
        return forces->fall_speed_m_s(diameter_m);
    const double drag = forces->drag > 0.0 ? forces->drag : BALL_DRAG;
    const double excess_kg_m3 = forces->density_kg_m3 - AIR_KG_M3;
    const double drag_times_reynolds_squared = 4.0 / 3.0 * fabs(excess_kg_m3) * AIR_KG_M3 *
                                               GRAVITY_M_S2 * pow(diameter_m, 3.0) /
                                               (AIR_VISCOSITY_PA_S * AIR_VISCOSITY_PA_S);
    const double root = sqrt(1.0 + sqrt(drag * drag_times_reynolds_squared) / 6.0) - 1.0;
    const double reynolds = 6.0 / drag * root * root;
    return copysign(reynolds * AIR_VISCOSITY_PA_S / (AIR_KG_M3 * diameter_m), excess_kg_m3);
}

wk_drift wk_drift_of(const wk_weather *weather, double altitude_m, double fall_m_s)
{
    const wk_wind wind = wk_wind_at(weather, altitude_m);
    const double settling_s = fmax(fabs(fall_m_s) / GRAVITY_M_S2, 1e-3);
    const double rad_per_s = 2.0 * WK_PI * GUST_HZ;
    /* A heavy particle is too slow to follow an eddy. */
    const double followed = 1.0 / hypot(1.0, rad_per_s * settling_s);
    return (wk_drift){{wind.speed_m_s * wind.toward[0], wind.speed_m_s * wind.toward[1], -fall_m_s},
                      settling_s,
                      followed * GUSTINESS * fmin(wind.speed_m_s, 20.0) / rad_per_s};
}

/* Drag is taken to be in proportion to the speed through the air. */
void wk_particle_fly(wk_particle *particle, const wk_drift *drift, double age_s)
{
    const double settled = -expm1(-age_s / drift->settling_s);
    for (int i = 0; i < 3; i++) {
        const double excess_m_s = particle->velocity_m_s[i] - drift->velocity_m_s[i];
        particle->position_m[i] +=
            drift->velocity_m_s[i] * age_s + excess_m_s * drift->settling_s * settled;
        particle->velocity_m_s[i] -= excess_m_s * settled;
    }
}

/* Round an ellipse that tilts its own way, at a pace of its own. */
static void swing(wk_particle *particle, uint64_t chance, double reach_m, double hz, double time_s)
{
    hz *= 0.6 + 0.8 * wk_chance_part(chance, 0);
    const double turns = hz * time_s + wk_chance_part(chance, 1);
    const double sine = wk_sin_turns(turns), cosine = wk_cos_turns(turns);
    const double lag = 2.0 * wk_chance_part(chance, 2) - 1.0,
                 tilt = wk_chance_part(chance, 3) - 0.5;
    const double by_sine[3] = {0.9, lag, 0.0};
    const double by_cosine[3] = {0.0, copysign(1.0 - lag * lag, tilt), tilt};
    for (int i = 0; i < 3; i++) {
        particle->position_m[i] += reach_m * (by_sine[i] * sine + by_cosine[i] * cosine);
        particle->velocity_m_s[i] +=
            2.0 * WK_PI * hz * reach_m * (by_sine[i] * cosine - by_cosine[i] * sine);
    }
}

void wk_particle_sway(wk_particle *particle, const wk_particle_forces *forces,
                      const wk_drift *drift, double time_s)
{
    const uint64_t chance = wk_chance(particle->id, WK_SALT_SWAY);
    if (forces->flutter_m > 0.0)
        swing(particle, chance, forces->flutter_m, forces->flutter_hz, time_s);
    swing(particle, wk_chance(particle->id, WK_SALT_GUST), drift->gust_m, GUST_HZ, time_s);
    particle->turns = forces->tumble_hz * (0.5 + wk_chance_part(chance, 0)) * time_s +
                      wk_chance_part(particle->id, 0);
}

double wk_sway_reach_m(const wk_particle_forces *forces, const wk_drift *drift)
{
    return 1.4 * (forces->flutter_m + drift->gust_m);
}

void wk_particle_age(wk_particle *particle, const wk_particle_kind *kind, double age_s)
{
    particle->age_s = age_s;
    const double born_m = particle->diameter_m;
    particle->diameter_m += kind->growth_m_s * age_s;
    const double thinning = born_m / particle->diameter_m;
    particle->strength = thinning * thinning * wk_smooth_step(1.0, 0.7, age_s / kind->lifetime_s);
}
