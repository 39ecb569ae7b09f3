/* Follows the sun's beam back through the clouds themselves. */
#ifndef WK_KERNELS_LIGHT_BEAM_H
#define WK_KERNELS_LIGHT_BEAM_H

#include "kernels/clouds/medium.h"
#include "kernels/light/field.h"
#include "kernels/light/phase.h"

/* Past this scaled depth the beam is too weak to matter beside diffuse light. */
#define DARK_DEPTH 12.0f

/* The scaled depth over the first end_m of a ray. Steps start at how.least_m and grow by `growth`
 * times the way that has been walked in cloud. */
FN vf beam_depth_beyond(vf depth, ray r, vf end_m, pace how, float growth, vm live)
{
    cloud_walk walk = walk_from(splat(0.0f));
    live = both(live, depth < DARK_DEPTH);
    for (int i = 0; i < 96 && some(live); i++) {
        walk = walk_on(walk, r, end_m, how, live);
        depth += walk.depth * share_of(P.light.beam_share, walk.layer);
        how.least_m += growth * vmin(walk.next_m - walk.t_m, how.least_m);
        live = both(both(live, depth < DARK_DEPTH), walk_goes_on(walk, end_m));
    }
    return depth;
}

FN vf beam_depth_along(ray r, vf end_m, pace how, float growth, vm live)
{
    return beam_depth_beyond(splat(0.0f), r, end_m, how, growth, live);
}

FN pace beam_pace(vf width_m, vf least_m, vf jitter)
{
    pace how;
    how.width_m = width_m;
    how.least_m = least_m;
    how.most_depth = splat(FAR_M);
    how.stride = 0.75f + 0.5f * jitter;
    return how;
}

/* One node, P.job.step, of one level. The beam is followed up to the node P.job.layer, which is
 * already baked. */
FN void bake_beam(vi column, vi row)
{
    wk_nest nest = P.light.beam_nest;
    vi level = splat_i(P.job.level);
    v3 p = field_point(nest, column, row, P.light.node_m[P.job.step]);
    ray r = ray_from(p, sun_direction_at(p));
    float relay_m = P.light.node_m[P.job.layer] + 0.01f;
    vf end_m = stretch_below(r, splat(relay_m)).to_m;
    vf cell_m = nest_cell_m(nest, level);
    pace how = beam_pace(cloud_detail_m(distance_from_eye_m(p)),
                         vclamp(0.7f * cell_m, 20.0f, 250.0f), splat(0.5f));
    vf depth = beam_depth_along(r, end_m, how, 0.15f, ALL_LANES);
    p = along(r, end_m);
    p.z = splat(relay_m);
    beam beyond = beam_at(p, splat(0.0f), ALL_LANES);
    store_i(sun_depths,
            ((level * P.light.node_count + P.job.step) * nest.size + row) * nest.size + column,
            pack_two(vmin(depth + beyond.depth, DARK_DEPTH), vexp(-depth) * beyond.transmittance));
}

#endif
