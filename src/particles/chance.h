/* The chances of one particle. They come from its id alone. */
#ifndef WK_PARTICLES_CHANCE_H
#define WK_PARTICLES_CHANCE_H

#include "base/numbers.h"
#include "base/random.h"

/* Each use of an id has its own salt. */
enum {
    WK_SALT_BIRTH,
    WK_SALT_PLACE,
    WK_SALT_SWAY,
    WK_SALT_GUST,
    WK_SALT_LOOK,
    WK_SALT_LAUNCH, /* and the next two */
    WK_SALT_LOBES = WK_SALT_LAUNCH + 3,
};

static inline uint64_t wk_chance(uint64_t key, int64_t salt)
{
    uint64_t state = key + (uint64_t)salt * 0x9e3779b97f4a7c15u;
    return wk_random_bits(&state);
}

/* Part 0 to 3 of a chance, between 0 and 1. */
static inline double wk_chance_part(uint64_t chance, int part)
{
    return ((double)(int)(chance >> 16 * part & 0xffff) + 0.5) * (1.0 / 65536.0);
}

/* Nearly normal, with a mean of 0 and a variance of 1. */
static inline double wk_chance_normal(uint64_t chance)
{
    double sum = -2.0;
    for (int part = 0; part < 4; part++)
        sum += wk_chance_part(chance, part);
    return sum * 1.7320508075688772;
}

/* The sine of a number of full turns, under 2^62, to 2e-4: several times as fast as libm's. */
static inline double wk_sin_turns(double turns)
{
    const double rest = turns - 0.25 - (double)(int64_t)(turns - 0.25);
    const double x = (fabs(fabs(rest) - 0.5) - 0.25) * (2.0 * WK_PI), x2 = x * x;
    return x * (1.0 + x2 * (-1.0 / 6.0 + x2 * (1.0 / 120.0 - x2 * (1.0 / 5040.0))));
}

static inline double wk_cos_turns(double turns)
{
    return wk_sin_turns(turns + 0.25);
}

#endif
