/* What the host must know to place, light and draw a flash. */
#ifndef WK_KERNELS_LIGHTNING_SURVEY_H
#define WK_KERNELS_LIGHTNING_SURVEY_H

#include "kernels/light/beam.h"
#include "kernels/lightning/lamps.h"
#include "kernels/map/buildings.h"
#include "kernels/precipitation/curtain.h"
#include "kernels/sky/air.h"
#include "kernels/terrain/trace.h"

#define COLUMN_SAMPLES 16

FN v3 sight_position(vi first)
{
    return v3_of(load_f(scratch, first + SIGHT_POSITION) + P.view.eye_m[0],
                 load_f(scratch, first + SIGHT_POSITION + 1) + P.view.eye_m[1],
                 load_f(scratch, first + SIGHT_POSITION + 2));
}

FN void sound_storm(vi point, vi row)
{
    vi first = (point + row) * SIGHT_WORDS;
    v3 p = sight_position(first);
    store_f(scratch, first + SIGHT_GROUND, p.z - above_ground_m(p));
    float step_m = P.flash.depth_m / scalar_float(COLUMN_SAMPLES);
    vf depth = splat(0.0f);
    for (int i = 0; i < COLUMN_SAMPLES; i++) {
        p.z = splat(P.flash.base_m + (scalar_float(i) + 0.5f) * step_m);
        depth += step_m * medium_at(p, splat(100.0f), ALL_LANES).extinction_per_m;
    }
    store_f(scratch, first + SIGHT_COLUMN, depth);
}

/* Scaled as the beam's is: the forward peak is left out. */
FN vf cloud_depth_along(ray r, vf end_m)
{
    cloud_walk walk = walk_from(splat(0.0f));
    vf depth = splat(0.0f);
    vm live = ALL_LANES;
    for (int i = 0; i < 1000 && some(live); i++) {
        vf width_m = cloud_detail_m(walk.t_m);
        walk =
            walk_on(walk, r, end_m, beam_pace(width_m, 10.0f + 2.0f * width_m, splat(0.5f)), live);
        depth += walk.depth * share_of(P.light.beam_share, walk.layer);
        live = both(both(live, depth < 2.0f * DARK_DEPTH), walk_goes_on(walk, end_m));
    }
    return depth;
}

FN void sight_points(vi point, vi row)
{
    vi first = (point + row) * SIGHT_WORDS;
    v3 p = sight_position(first);
    v3 eye = eye_point();
    if (P.view.projection == VIEW_MAP)
        eye = v3_of(p.x, p.y, eye.z);
    v3 way_m = subtract(p, eye);
    way_m.z -= P.view.half_curvature_per_m * (square(way_m.x) + square(way_m.y)) + 1.0e-3f;
    ray r = ray_from(eye, unit(way_m));
    vf end_m = vsqrt(dot3(way_m, way_m));

    /* The forward peak of cloud blurs. That of rain, which is half of it, is too narrow to. */
    vf cloud_depth = cloud_depth_along(r, end_m);
    vf fall_depth = 0.5f * curtain_depth_along(r, end_m, ALL_LANES);
    v3 air_depths = air_depth_along(r, end_m).extinction;
    v3 sharp = scaled(transmittance3(air_depths), vexp(-2.5f * cloud_depth - fall_depth));
    store_f(scratch, first + SIGHT_SHARP, sharp.x);
    store_f(scratch, first + SIGHT_SHARP + 1, sharp.y);
    store_f(scratch, first + SIGHT_SHARP + 2, sharp.z);
    store_f(scratch, first + SIGHT_BLURRED,
            vmax(vexp(-cloud_depth - 0.8f * (fall_depth + air_depths.y)) - sharp.y, 0.0f));
    vf ground_m = with_buildings_m(r, terrain_trace(r, splat(0.0f), ALL_LANES), ALL_LANES);
    store_f(scratch, first + SIGHT_IS_CLEAR, pick(ground_m > end_m, 1.0f, 0.0f));
}

/* Fills the shells of lamp P.job.step. */
FN void shade_lamp(vi column, vi row)
{
    vf x = to_float(column) * (2.0f / scalar_float(SHELL_SIDE - 1)) - 1.0f;
    vf y = to_float(row) * (2.0f / scalar_float(SHELL_SIDE - 1)) - 1.0f;
    vf z = vabs(x) + vabs(y) - 1.0f;
    v3 fold = folded(x, y, z);
    v3 direction = unit(v3_of(2.0f * x - fold.x, 2.0f * y - fold.y, z));
    v3 centre = lamp_of(P.job.step).position;
    vi first = SHELLS_FIRST + P.job.step * SHELLS * SHELL_WORDS + row * SHELL_SIDE + column;
    vf depth = splat(0.0f);
    vf from_m = splat(0.0f);
    for (int i = 0; i < 4 * SHELLS; i++) {
        if (i % 4 == 0)
            store_f(flash, first + i / 4 * SHELL_WORDS, 1.0f / (1.0f + SLAB_PER_DEPTH * depth));
        vf to_m = SHELL_UNIT_M * (vexp2(splat(scalar_float(i + 1) / 12.0f)) - 1.0f);
        v3 p = add_scaled(centre, direction, 0.5f * (from_m + to_m));
        depth += (to_m - from_m) * medium_at(p, 0.05f * to_m, ALL_LANES).extinction_per_m;
        from_m = to_m;
    }
}

#endif
