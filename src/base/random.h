/* Seeded random numbers for host code: SplitMix64 (Steele, Lea and Flood 2014). Any state will do.
 */
#ifndef WK_BASE_RANDOM_H
#define WK_BASE_RANDOM_H

#include <stdint.h>

static inline uint64_t wk_random_bits(uint64_t *state)
{
    uint64_t bits = *state += 0x9e3779b97f4a7c15u;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9u;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111ebu;
    return bits ^ bits >> 31;
}

/* From 0 up to 1. */
static inline double wk_random(uint64_t *state)
{
    return (double)(wk_random_bits(state) >> 11) * 0x1p-53;
}

#endif
