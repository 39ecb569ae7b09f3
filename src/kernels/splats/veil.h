/* Fits particle clouds in among the ground and the marched cloud of a band.
 *
 * What lies in front of all marched cloud is simply laid over the picture. The rest stands in for
 * the ground, at its mean distance, while the band is sampled again: part_veil, then add_sky and
 * add_veiled for each sample, then join_veil. */
#ifndef WK_KERNELS_SPLATS_VEIL_H
#define WK_KERNELS_SPLATS_VEIL_H

#include "kernels/splats/composite.h"
#include "kernels/splats/points.h"
#include "kernels/view/picture.h"

/* Less cover than this is not worth a march. */
#define LEAST_VEILED 0.002f

/* Follows each sample, once the blocks are planned. */
FN void note_ground(vi column, vi row)
{
    if (block_at(column, row) != BLOCK_EDGE)
        return;
    vf weight = shot_at(column, row).weight;
    if (!some(weight > 0.0f))
        return;
    vf depth_m = vmax(load_plane(PLANE_DEPTH, column, row), 0.01f);
    v3 noted = xyz(FAR_M, 0.0f, 0.0f);
    if (P.job.step > 0)
        noted = load_colour(PLANE_GROUND_NEAR, column, row);
    store_colour(PLANE_GROUND_NEAR, column, row,
                 v3_of(vmin(noted.x, depth_m), vmax(noted.y, depth_m), noted.z + weight / depth_m));
}

/* Leaves the veiled part in the whole coat's planes, all else of the pixel in the front's, and the
 * ground's depth in the moment's. */
FN void part_veil(vi column, vi row)
{
    coat whole = load_coat(PLANE_WHOLE_COAT, column, row);
    coat front = load_coat(PLANE_FRONT_COAT, column, row);
    coat rest = add_coat(whole, front, splat(-1.0f));
    vm veiled = rest.cover > LEAST_VEILED;
    dim_host(column, row, 1.0f - whole.cover);
    store_colour(PLANE_FRONT_COAT, column, row,
                 add_scaled(pick3(veiled, front.radiance, whole.radiance),
                            load_colour(PLANE_RADIANCE, column, row),
                            (1.0f - whole.cover) / load_plane(PLANE_WEIGHT, column, row)));
    vf per_cover = pick(veiled, 1.0f / vmax(rest.cover, LEAST_VEILED), 0.0f);
    store_coat(PLANE_WHOLE_COAT, column, row,
               coat_of(scaled(rest.radiance, per_cover), pick(veiled, rest.cover, 0.0f)));
    vf ground_m = load_plane(PLANE_DEPTH, column, row);
    store_plane(PLANE_DEPTH, column, row, load_plane(PLANE_COAT_MOMENT, column, row) * per_cover);
    store_plane(PLANE_COAT_MOMENT, column, row, ground_m);
}

/* The coat has the air's light in it, which add_sky has added too. */
FN void add_veiled(vi column, vi row)
{
    shot s = shot_at(column, row);
    if (!some(s.live))
        return;
    vf at_m = load_plane(PLANE_DEPTH, column, row);
    vf share = load_plane(PLANE_OF_GROUND, column, row);
    vm shows = both(s.live, both(at_m > 0.0f, share > 0.0f));
    if (!some(shows))
        return;
    air_walk haze = air_before(s.r, at_m, pixel_jitter(column, row, P.job.step), shows);
    v3 own = subtract(load_colour(PLANE_WHOLE_COAT, column, row), haze.glow);
    vf seen = pick(shows, vmin(share / vmax(haze.through.x, 1.0e-9f), 1.0f), 0.0f);
    store_colour(PLANE_RADIANCE, column, row,
                 add_scaled(load_colour(PLANE_RADIANCE, column, row), own, seen * s.weight));
}

FN void join_veil(vi column, vi row)
{
    v3 veiled = scaled(load_colour(PLANE_RADIANCE, column, row),
                       load_plane(PLANE_WHOLE_COAT + 3, column, row));
    store_colour(PLANE_RADIANCE, column, row,
                 add_scaled(veiled, load_colour(PLANE_FRONT_COAT, column, row),
                            load_plane(PLANE_WEIGHT, column, row)));
    store_plane(PLANE_DEPTH, column, row, load_plane(PLANE_COAT_MOMENT, column, row));
}

#endif
