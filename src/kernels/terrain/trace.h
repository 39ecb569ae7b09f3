/* Rays against the bare ground. */
#ifndef WK_KERNELS_TERRAIN_TRACE_H
#define WK_KERNELS_TERRAIN_TRACE_H

#include "kernels/common/ray.h"
#include "kernels/terrain/grids.h"

#define SUN_RADIUS_RAD 0.00465f

/* A step over the heights is safe on slopes up to this; steeper ground is found by overshooting. */
#define SAFE_SLOPE 2.0f

/* Nor is it longer than this many cells, or it could leap a knife-edge ridge. */
#define LONGEST_STEP 3.5f

/* So many steps are taken over the heights before the blocks are tried again. */
#define FINE_STEPS 4

/* What counts as meeting the ground. */
STRUCT(feeler)
{
    vf grace_m; /* near the origin the ground counts as this much lower, for rays that start on it
                 */
    vf onset_per_m; /* from 1 over this distance on, */
    float lift_m;   /* it counts as this much higher; nearer, by less */
    float spread;   /* the ray is a cone of this half angle, and ends when all of it is hidden */
};

STRUCT(approach)
{
    vf clear_m; /* the last distance at which the ray was above the ground */
    vf hit_m;   /* the first at which it was below; FAR_M for none */
    vf margin;  /* the least angle by which it cleared the ground, if that is within the cone */
};

FN feeler thin_feeler(float lift_m, vf onset_per_m)
{
    feeler shape;
    shape.lift_m = lift_m;
    shape.onset_per_m = onset_per_m;
    shape.grace_m = splat(0.0f);
    shape.spread = 0.0f;
    return shape;
}

/* Walks a pyramid of maxima (Tevs, Ihrke and Seidel 2008). `rise` is how many levels coarser than
 * the ground beneath it a lane reads blocks; while it is negative the lane reads heights. */
FN approach terrain_march(ray r, vf from_m, feeler shape, vm live)
{
    wk_nest nest = P.terrain.nest;
    vf sideways = vmax(vmax(vabs(r.direction.x), vabs(r.direction.y)), 1.0e-6f);
    vf block_cells = TERRAIN_BLOCK / sideways;
    vf m_per_reach = 1.0f / vmax(nest_reach(nest, r.direction.x, r.direction.y), 1.0e-12f);
    vf outermost = power_of_two(splat_i(nest.levels - 1));
    stretch low = stretch_below(r, splat(P.terrain.highest_m + 1.0f + shape.lift_m));
    vf t_m = vmax(from_m, low.from_m);
    vi rise = splat_i(0);
    approach found;
    found.clear_m = t_m;
    found.hit_m = splat(FAR_M);
    found.margin = splat(1.0f);
    live = both(live, t_m < low.to_m);
    for (int i = 0; i < 2000 && some(live); i++) {
        v3 p = along(r, t_m);
        vf reach = nest_reach(nest, p.x, p.y);
        vi base = nest_level(nest, reach);
        vf sink = shape.spread - climb_along(r, t_m);
        vf edge_m = shape.spread * t_m;
        vm fine = both(live, rise < 0);
        vm coarse = unless(live, fine);
        vf step_m = splat(0.0f);
        if (some(coarse)) {
            vi level = clamp_index(base + rise, nest.levels - 1);
            vf cell_m = nest_cell_m(nest, level);
            vf peak_m = load_f(terrain_extra, block_between(BLOCKS_PEAK, p, level).index);
            vf drop_m = (p.z - peak_m - shape.lift_m - edge_m) / vmax(sink, 1.0e-6f);
            vf span_m = vmin(block_cells * cell_m,
                             vmax(power_of_two(level) - reach, 0.0f) * m_per_reach + cell_m);
            step_m = pick(coarse, vclamp(drop_m, 0.0f, span_m), 0.0f);
            vi lower = pick_i(level > base, level - base - 1, -FINE_STEPS);
            vi higher = level - base + pick_i(drop_m > 2.0f * span_m, 1, 0);
            rise = pick_i(coarse, pick_i(drop_m < span_m, lower, higher), rise);
        }
        if (some(fine)) {
            between at = terrain_between(p, base);
            at.index = pick_i(fine, at.index, 0);
            vf gap_m =
                p.z - height_between(at) - shape.lift_m * vmin(t_m * shape.onset_per_m, 1.0f);
            if (shape.spread > 0.0f) {
                gap_m += square(shape.grace_m) / (shape.grace_m + 0.05f * t_m);
                found.margin = pick(fine, vmin(found.margin, gap_m / t_m), found.margin);
            }
            vm hit = both(fine, gap_m <= -edge_m);
            found.hit_m = pick(hit, t_m, found.hit_m);
            live = unless(live, hit);
            vf most_m = LONGEST_STEP * nest_cell_m(nest, base) / sideways;
            vf least_m = vmax(0.6f * nest_cell_m(nest, base), 2.0f * edge_m);
            step_m = pick(
                fine,
                vmax(vmin(gap_m / (SAFE_SLOPE * sideways + vmax(sink, 0.0f)), most_m), least_m),
                step_m);
            rise = pick_i(fine, rise + 1, rise);
        }
        found.clear_m = pick(both(live, step_m > 0.0f), t_m, found.clear_m);
        t_m += step_m;
        live = both(live, both(t_m < low.to_m, reach < outermost));
    }
    return found;
}

FN vf gap_along(ray r, vf t_m)
{
    v3 p = along(r, t_m);
    return p.z - terrain_height_m(p);
}

/* Where the ray crosses the ground between two distances, by false position. */
FN vf refine_hit(ray r, vf above_m, vf below_m)
{
    vf over_m = vmax(gap_along(r, above_m), 0.0f);
    vf under_m = vmin(gap_along(r, below_m), 0.0f);
    vf t_m = lerp(above_m, below_m, over_m / vmax(over_m - under_m, 1.0e-9f));
    for (int i = 0; i < 2; i++) {
        vf gap_m = gap_along(r, t_m);
        vm above = gap_m > 0.0f;
        above_m = pick(above, t_m, above_m);
        over_m = pick(above, gap_m, over_m);
        below_m = pick(above, below_m, t_m);
        under_m = pick(above, under_m, gap_m);
        t_m = lerp(above_m, below_m, over_m / vmax(over_m - under_m, 1.0e-9f));
    }
    return t_m;
}

/* The distance to the ground, which is known not to be nearer than from_m; FAR_M for none. */
FN vf terrain_trace(ray r, vf from_m, vm live)
{
    /* No ray passes under the lowest ground, in the grids or beyond them. */
    stretch below = stretch_below(r, splat(P.terrain.lowest_m));
    vf t_m = pick(both(live, below.from_m >= 0.0f), below.from_m, FAR_M);
    if (TERRAIN_IS_FLAT)
        return t_m;
    approach found = terrain_march(r, from_m, thin_feeler(0.0f, splat(0.0f)), live);
    vm hit = found.hit_m < FAR_M;
    if (some(hit))
        t_m = pick(hit, refine_hit(r, pick(hit, found.clear_m, 0.0f), pick(hit, found.hit_m, 0.0f)),
                   t_m);
    return t_m;
}

/* The share of the sun's disc that the terrain leaves to a point on it or just above it. */
FN vf terrain_sunlight(v3 p, vf cell_m, vm live)
{
    feeler shape = thin_feeler(0.0f, splat(0.0f));
    shape.grace_m = 0.15f * cell_m;
    shape.spread = SUN_RADIUS_RAD;
    approach found = terrain_march(ray_from(p, sun_direction_at(p)), 0.5f * cell_m, shape, live);
    return smooth_step(-SUN_RADIUS_RAD, SUN_RADIUS_RAD, found.margin);
}

/* The share of the sun's disc that the terrain leaves to a point in the air. Quick and coarse. */
FN vf terrain_shadow_at(v3 p)
{
    /* A host's valleys may lie below our plain. */
    if (is_hosted(HOST_GROUND) && TERRAIN_IS_FLAT)
        return splat(1.0f);
    vm low = p.z < P.terrain.highest_m;
    if (TERRAIN_IS_FLAT || !some(low))
        return pick(p.z < P.terrain.lowest_m - 1.0f, 0.0f, 1.0f);
    between at = block_between(BLOCKS_SHADOW, p, terrain_level(p));
    pair near = load_pair(terrain_extra, at.index);
    pair far = load_pair(terrain_extra, at.index + P.terrain.blocks);
    vf blur_m = 4.0f + 0.5f * nest_blur_m(P.terrain.nest, p.x, p.y);
    vf above_m = p.z - bilinear(as_float, near, far, at);
    return pick(low, ease(saturate(1.0f + 0.5f * above_m / blur_m)), 1.0f);
}

#endif
