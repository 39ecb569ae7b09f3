/* A seed moves each value that has to be assumed away from the typical one, within what is likely.
 * Seed 0 moves none. docs/data-sets.md lists the spreads. */
#ifndef WK_WEATHER_GUESS_H
#define WK_WEATHER_GUESS_H

#include "base/random.h"

#include <math.h>

typedef enum wk_guess {
    WK_GUESS_COVER,
    WK_GUESS_BASE,
    WK_GUESS_DEPTH,
    WK_GUESS_EXTINCTION,
    WK_GUESS_RADIUS,
    WK_GUESS_VISIBILITY,
    WK_GUESS_HAZE_DEPTH,
    WK_GUESS_RATE,
    WK_GUESS_COUNT,
} wk_guess;

/* Even from -1 to 1. `which` tells apart things of one kind, such as the genera. */
static inline double wk_guess_lean(uint64_t seed, wk_guess what, int which)
{
    if (seed == 0)
        return 0.0;
    uint64_t state = wk_random_bits(&seed) + (uint64_t)which * WK_GUESS_COUNT + what;
    return 2.0 * wk_random(&state) - 1.0;
}

/* A typical value is multiplied by this. Rates stay within their class of light, moderate or heavy.
 */
static inline double wk_guess_factor(uint64_t seed, wk_guess what, int which)
{
    static const double most[WK_GUESS_COUNT] = {
        [WK_GUESS_COVER] = 1.25,      [WK_GUESS_BASE] = 1.2,   [WK_GUESS_DEPTH] = 1.2,
        [WK_GUESS_EXTINCTION] = 1.35, [WK_GUESS_RADIUS] = 1.2, [WK_GUESS_VISIBILITY] = 1.5,
        [WK_GUESS_HAZE_DEPTH] = 1.25, [WK_GUESS_RATE] = 1.25};
    return pow(most[what], wk_guess_lean(seed, what, which));
}

#endif
