/* The lattice's random numbers: its first disturbance, its eddies and its sources. */
#ifndef WK_MODELS_LATTICE_NOISE_H
#define WK_MODELS_LATTICE_NOISE_H

#include <stdint.h>

/* From -1 to 1. */
float wk_lattice_random(uint64_t seed, int x, int y, int z);

/* A plane through Perlin's gradient noise, which repeats after a whole number of its features. */
typedef struct wk_noise_plane {
    uint64_t seed;
    int features[3];
    double z;        /* in features */
    float amplitude; /* about the standard deviation */
} wk_noise_plane;

/* Adds it to a map that spans one period along x and y. */
void wk_add_noise(const wk_noise_plane *plane, int width, int height, float *map);

/* Eddies are one box of noise, as long as the lattice. Each component of the force reads it with a
 * shift of its own, which changes every few steps. */
#define WK_EDDY_ROWS 32
#define WK_EDDY_LEVELS 16

typedef struct wk_eddy_shift {
    int y, z;
    float sign; /* so that no place is pushed one way on average */
} wk_eddy_shift;

wk_eddy_shift wk_eddy_shift_at(uint64_t seed, int64_t step, int axis);

static inline int wk_eddy_row(wk_eddy_shift shift, int y, int z)
{
    return (y + shift.y) % WK_EDDY_ROWS * WK_EDDY_LEVELS + (z + shift.z) % WK_EDDY_LEVELS;
}

void wk_eddies_along(uint64_t seed, int row, int width, float *values);

#endif
