/* Clouds given as particles. At a distance d from its centre, a particle adds the extinction
 *
 *     density_per_m * exp(-2 d^2 / radius_m^2)        per metre, at 550 nm
 *
 * so its radius is two standard deviations. A ray that passes it at a distance b gains an optical
 * depth of sqrt(pi / 2) * radius_m * density_per_m * exp(-2 b^2 / radius_m^2), and its extinction
 * over all space, its cross section, is (pi / 2)^(3/2) * radius_m^3 * density_per_m. */
#ifndef WELKIN_PARTICLE_CLOUD_H
#define WELKIN_PARTICLE_CLOUD_H

#include <welkin/status.h>

#define WK_PARTICLE_CLOUD_MAX_COUNT 8000000

/* In radii. Beyond it lies under 1% of a particle's cross section. */
#define WK_PARTICLE_CLOUD_REACH 1.75

typedef struct wk_cloud_particle {
    float centre_m[3];   /* east, north, and above sea level */
    float radius_m;      /* from 0.1 m to 20 km */
    float density_per_m; /* the extinction at its centre, from 0 to 100 */
    float colour[3];     /* linear, from 0 to 1; multiplies the light that it sends to the eye */
    int cloud;           /* 0 or more; particles with the same number make one cloud */
} wk_cloud_particle;

typedef struct wk_particle_cloud wk_particle_cloud;
struct wk_volume;

typedef struct wk_particle_cloud_desc {
    int count;
    const wk_cloud_particle *particles;
    double radius_um; /* the effective radius of the droplets; 0 if unknown */
} wk_particle_cloud_desc;

/* The particles of one cloud. */
typedef struct wk_particle_group {
    int first, count;
    float low_m[3], high_m[3]; /* a box around them, out to WK_PARTICLE_CLOUD_REACH */
} wk_particle_group;

/* Copies the particles, and sorts them by cloud, keeping their order within each. On failure *out
 * is NULL. */
WK_API wk_status wk_particle_cloud_create(const wk_particle_cloud_desc *desc,
                                          wk_particle_cloud **out, wk_error *err);

/* One white particle for each block of cells that holds cloud, with that block's cross section.
 * Blocks are as small as most_count allows; 0 stands for 500,000. Those that touch, seen from
 * above, make one cloud of at most 6 km across. They lie in the volume's own axes. On failure *out
 * is NULL. */
WK_API wk_status wk_particle_cloud_from_volume(const struct wk_volume *volume, int most_count,
                                               wk_particle_cloud **out, wk_error *err);

/* Accepts NULL. */
WK_API void wk_particle_cloud_destroy(wk_particle_cloud *cloud);

/* Both are valid as long as the particle cloud. */
WK_API const wk_particle_cloud_desc *wk_particle_cloud_contents(const wk_particle_cloud *cloud);
WK_API const wk_particle_group *wk_particle_cloud_groups(const wk_particle_cloud *cloud,
                                                         int *count);

#endif
