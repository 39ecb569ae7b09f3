#include "models/boxes/fill.h"

#include "base/error.h"
#include "base/numbers.h"
#include "base/random.h"
#include "volumes/volume.h"

#define SMALLEST 0.45     /* radius, over the largest */
#define USUAL_RADIUS 0.24 /* over the side of a cube as large as the box */
#define MOST_USUAL_COUNT 100000.0

/* The count, times the cube of the largest radius, over the box's volume. */
#define CROWDING 1.0

static double largest_radius_m(const wk_shape *box, const wk_box_filling *filling, double box_m3)
{
    const double thinnest_m = 2.0 * fmin(fmin(box->half_m[0], box->half_m[1]), box->half_m[2]);
    const double usual_m = fmin(USUAL_RADIUS * cbrt(box_m3), 0.5 * thinnest_m);
    const double counted_m = cbrt(CROWDING * box_m3 / filling->count);
    return wk_given_or(filling->radius_m, fmax(wk_given_or(counted_m, usual_m), filling->least_m));
}

/* Radii are spread evenly in their logarithm. */
static wk_cloud_particle draw_particle(const wk_shape *box, double axes[3][3], double largest_m,
                                       const wk_box_filling *filling, uint64_t *random)
{
    double at_m[3] = {box->centre_m[0], box->centre_m[1], box->centre_m[2]};
    for (int own = 0; own < 3; own++) {
        const double along_m = box->half_m[own] * (2.0 * wk_random(random) - 1.0);
        for (int a = 0; a < 3; a++)
            at_m[a] += along_m * axes[own][a];
    }
    const double radius_m = fmin(largest_m * exp(log(SMALLEST) * wk_random(random)),
                                 fmax(at_m[2] - filling->floor_m, SMALLEST * largest_m));
    return (wk_cloud_particle){
        .centre_m = {(float)at_m[0], (float)at_m[1], (float)at_m[2]},
        .radius_m = (float)wk_clamp(radius_m, WK_PARTICLE_MIN_RADIUS_M, WK_PARTICLE_MAX_RADIUS_M),
        .density_per_m = (float)(0.5 + wk_random(random)),
        .colour = {filling->colour[0], filling->colour[1], filling->colour[2]},
        .cloud = box->cloud};
}

wk_status wk_box_fill(const wk_shape *box, const wk_box_filling *filling, uint64_t *random,
                      wk_particle_list *list, wk_error *err)
{
    const double box_m3 = 8.0 * box->half_m[0] * box->half_m[1] * box->half_m[2];
    const double largest_m = largest_radius_m(box, filling, box_m3);
    const double count = wk_given_or(
        filling->count, fmin(ceil(CROWDING * box_m3 / pow(largest_m, 3.0)), MOST_USUAL_COUNT));
    WK_TRY(wk_particle_list_reserve(list, count, err));
    double axes[3][3], sum_m2 = 0.0;
    wk_shape_axes(box, axes);
    wk_cloud_particle *particles = list->particles + list->count;
    for (int i = 0; i < count; i++) {
        particles[i] = draw_particle(box, axes, largest_m, filling, random);
        sum_m2 += wk_particle_cross_section_m2(&particles[i]);
    }
    for (int i = 0; i < count; i++)
        particles[i].density_per_m =
            (float)fmin(particles[i].density_per_m * filling->extinction_per_m * box_m3 / sum_m2,
                        WK_VOLUME_MAX_PER_M);
    list->count += (int)count;
    return WK_OK;
}
