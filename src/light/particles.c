#include "light/particles.h"

#include "base/numbers.h"
#include "weather/genera.h"

static const int16_t stored[STORED_RADII + 4][3 * PHASE_COLUMNS] = {
#include "light/particles.inc"
};

double wk_stored_radius_um(int index)
{
    return WK_LEAST_RADIUS_UM * exp2(index / 4.0);
}

wk_particles wk_particles_of(const wk_layer *layer)
{
    /* Halos mark cirrostratus, are faint in cirrus, and all but absent from other ice. */
    static const double smooth_shares[WK_GENUS_COUNT] = {
        [WK_CIRRUS] = 0.1, [WK_CIRROSTRATUS] = 0.3};
    const double typical_um = wk_genus_traits_of(layer->genus)->radius_um;
    return (wk_particles){wk_genus_is_ice(layer->genus),
                          layer->radius_um > 0.0 ? layer->radius_um : typical_um,
                          smooth_shares[layer->genus]};
}

/* A stored function, or one that lies a share of the way to the next in logarithm. */
static void unpack(int index, double share, wk_phase *phase)
{
    const int16_t *steps = stored[index], *next_steps = stored[index + (share > 0.0)];
    for (int c = 0; c < 3; c++) {
        double code = 0.0;
        for (int i = 0; i < PHASE_COLUMNS; i++) {
            code += (1.0 - share) * *steps++ + share * *next_steps++;
            phase->per_sr[c][i] = exp(code / STORED_STEPS_PER_FOLD);
        }
    }
    wk_phase_normalise(phase);
}

/* A large crystal diffracts as much as strikes it. Over a broad range of sizes the rings of Airy's
 * pattern merge into a tail of 2 / (pi^2 x angle^3), for the size parameter x. Henyey and
 * Greenstein's function has that tail, and nearly that peak, when 1 - g is 4 / (pi x). The sun's
 * own width sets the least that is seen. */
static void diffract(double radius_um, wk_phase *phase)
{
    static const double wavelengths_um[3] = {0.61, 0.55, 0.465};
    double g[3];
    for (int c = 0; c < 3; c++)
        g[c] = exp(-hypot(2.0 * wavelengths_um[c] / (WK_PI * WK_PI * radius_um), 0.003));
    wk_phase_of_hg(g, phase);
}

void wk_phase_of_particles(wk_particles particles, wk_phase *phase)
{
    if (particles.is_ice) {
        wk_phase part;
        unpack(STORED_RADII, 0.0, phase);
        unpack(STORED_RADII + 1, 0.0, &part);
        wk_phase_blend(phase, &part, particles.smooth_share / MOST_SMOOTH_SHARE);
        diffract(particles.radius_um, &part);
        wk_phase_blend(phase, &part, 0.5);
        return;
    }
    const double place =
        wk_clamp(4.0 * log2(particles.radius_um / WK_LEAST_RADIUS_UM), 0.0, STORED_RADII - 1);
    unpack((int)place, place - floor(place), phase);
}

void wk_phase_of_precipitation(wk_precipitation kind, wk_phase *phase)
{
    unpack(STORED_RADII + (kind == WK_RAIN ? 2 : kind == WK_DRIZZLE ? 3 : 0), 0.0, phase);
}
