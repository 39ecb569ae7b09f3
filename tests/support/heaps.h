/* Seeded heap clouds of particles, and the likeness of two pictures. */
#ifndef WK_TESTS_HEAPS_H
#define WK_TESTS_HEAPS_H

#include <math.h>
#include <stdlib.h>
#include <welkin/welkin.h>

#define HEAP_TURRETS 7

typedef struct heap {
    double east_m, north_m, base_m, radius_m;
    int count, number;
} heap;

/* Round turrets on a level base, the tallest in the middle, with an extinction of about 0.05/m. */
static inline void fill_heap(heap h, unsigned short seed[3], wk_cloud_particle *particles)
{
    double turrets[HEAP_TURRETS][4];
    for (int t = 0; t < HEAP_TURRETS; t++) {
        const double angle = 6.283 * erand48(seed), out = 0.65 * sqrt(t / (HEAP_TURRETS - 1.0));
        turrets[t][0] = h.east_m + h.radius_m * out * cos(angle);
        turrets[t][1] = h.north_m + h.radius_m * out * sin(angle);
        turrets[t][2] = h.base_m + h.radius_m * (0.15 + (0.7 - out) * (0.3 + 0.7 * erand48(seed)));
        turrets[t][3] = h.radius_m * (0.3 + 0.15 * erand48(seed));
    }
    for (int i = 0; i < h.count; i++) {
        const double *turret = turrets[i % HEAP_TURRETS];
        const double up = 2.0 * erand48(seed) - 1.0, angle = 6.283 * erand48(seed);
        const double out_m = turret[3] * cbrt(erand48(seed)), level_m = out_m * sqrt(1.0 - up * up);
        particles[i] = (wk_cloud_particle){
            .centre_m = {(float)(turret[0] + level_m * cos(angle)),
                         (float)(turret[1] + level_m * sin(angle)),
                         (float)fmax(turret[2] + out_m * up, h.base_m + 0.1 * out_m)},
            .radius_m = (float)(h.radius_m * (0.7 + 0.6 * erand48(seed)) / cbrt(h.count)),
            .density_per_m = 0.03f,
            .colour = {1.0f, 1.0f, 1.0f},
            .cloud = h.number};
    }
}

/* The mean square difference of two colour passes. */
static inline double mean_square_error(wk_image a, wk_image b)
{
    const unsigned char *x = a.pixels, *y = b.pixels;
    const int count = 3 * a.width * a.height;
    double sum = 0.0;
    for (int i = 0; i < count; i++)
        sum += (x[i] - y[i]) * (x[i] - y[i]);
    return sum / count;
}

/* Peak signal to noise. */
static inline double decibels_of(double mean_square)
{
    return 10.0 * log10(255.0 * 255.0 / fmax(mean_square, 1e-9));
}

#endif
