/* What falls or blows along a stretch of a ray, gathered into one curtain that is lit once. */
#ifndef WK_KERNELS_PRECIPITATION_CURTAIN_H
#define WK_KERNELS_PRECIPITATION_CURTAIN_H

#include "kernels/light/field.h"
#include "kernels/precipitation/low.h"

/* A ray ends when it sees less than this of what is behind a curtain. */
#define CURTAIN_FAINTEST 0.004f

/* All but the first two are sums, weighted by what the eye sees of each step. */
STRUCT(curtain)
{
    vf depth;
    vf weight;
    vf t_m;
    vf per_m; /* extinction */
    vf low;   /* the low layer's part */
    vf lit;   /* the part that the sun's beam reaches */
    vf lit_drops;
};

FN curtain no_curtain(void)
{
    curtain c;
    c.depth = splat(0.0f);
    c.weight = splat(0.0f);
    c.t_m = splat(0.0f);
    c.per_m = splat(0.0f);
    c.low = splat(0.0f);
    c.lit = splat(0.0f);
    c.lit_drops = splat(0.0f);
    return c;
}

FN curtain thickened(curtain c, vf per_m, vf from_m, vf length_m)
{
    vf depth = per_m * length_m;
    vf taken = (1.0f - c.weight) * opacity_of(depth);
    c.depth += depth;
    c.weight += taken;
    c.t_m += taken * (from_m + stopping_point(depth) * length_m);
    c.per_m += taken * per_m;
    return c;
}

/* How to gather a curtain. */
STRUCT(curtain_pace)
{
    float fineness; /* steps are divided by this */
    bool is_lit;    /* else only its depth is wanted, however large */
    vf jitter;
};

FN vm sees_on(curtain c, curtain_pace how)
{
    if (how.is_lit)
        return c.weight < 1.0f - CURTAIN_FAINTEST;
    return c.depth < 80.0f;
}

FN curtain gather_low(curtain c, ray r, vf t_m, vf end_m, curtain_pace how, vm live)
{
    float top_m = LOW_TALLEST * LOW.depth_m;
    stretch below = stretch_below(r, splat(P.terrain.highest_m + top_m));
    t_m = vmax(t_m, below.from_m);
    end_m = vmin(vmin(end_m, below.to_m), LOW.reach_m);
    live = both(live, t_m < end_m);
    if (!some(live))
        return c;
    t_m = pick(live, t_m, 0.0f);
    vf height_m = above_ground_m(along(r, t_m));
    vf closing = vmax(-r.direction.z, 0.0f) + (TERRAIN_IS_FLAT ? 0.001f : 0.4f);
    for (int i = 0; i < 200 && some(live); i++) {
        vf step_m = (0.2f * LOW.size_m + 0.05f * t_m) / how.fineness;
        step_m = pick(live, vmin(vmax(step_m, (height_m - top_m) / closing), end_m - t_m), 0.0f);
        vf next_m = above_ground_m(along(r, t_m + step_m));
        vm within = both(live, vmin(height_m, next_m) < top_m);
        if (some(within)) {
            v3 p = along(r, t_m + 0.5f * step_m);
            low_column column = low_column_at(p, p.z - 0.5f * (height_m + next_m), 0.02f * t_m);
            vf before = c.weight;
            c = thickened(c, pick(within, low_mean_per_m(column, height_m, next_m), 0.0f), t_m,
                          step_m);
            c.low += c.weight - before;
        }
        height_m = next_m;
        t_m += step_m;
        live = both(both(live, t_m < 0.9999f * end_m), sees_on(c, how));
    }
    return c;
}

FN curtain gather_fall(curtain c, ray r, vf t_m, vf end_m, curtain_pace how, vm live)
{
    stretch below = stretch_below(r, splat(P.fall.ceiling_m));
    t_m = vmax(t_m, below.from_m);
    end_m = vmin(end_m, below.to_m);
    live = both(live, t_m < end_m);
    t_m = pick(live, t_m, 0.0f);
    float share = 1.0f;
    if (how.is_lit)
        share = P.fall.seen_share;
    vf wanted_m = splat(P.fall.sources[0].step_m);
    /* A steep ray has to see the melting layer, and the fall fade into its cloud. */
    vf most_m = 250.0f / (vabs(r.direction.z) + 0.01f);
    for (int i = 0; i < 400 && some(live); i++) {
        vf step_m = vmin(wanted_m + P.fall.step_growth * t_m, most_m) / how.fineness;
        step_m = pick(live, vmin(step_m, end_m - t_m), 0.0f);
        v3 p = along(r, t_m + how.jitter * step_m);
        fall f = fall_at(p, live);
        vm met = both(live, f.extinction_per_m > 0.0f);
        if (some(met)) {
            vf before = c.weight;
            c = thickened(c, pick(met, share * f.extinction_per_m, 0.0f), t_m, step_m);
            if (how.is_lit) {
                vf lit = (c.weight - before) * beam_at(p, how.jitter, met).transmittance;
                c.lit += lit;
                c.lit_drops += lit * f.drops_per_m / vmax(f.extinction_per_m, 1.0e-12f);
            }
        }
        t_m += vmax(step_m, how.jitter * step_m + f.clear_m);
        wanted_m = f.step_m - vmin(f.clear_m, f.step_m - P.fall.least_step_m);
        live = both(both(live, t_m < 0.9999f * end_m), sees_on(c, how));
    }
    return c;
}

FN curtain gather_curtain(ray r, vf from_m, vf to_m, curtain_pace how, vm live)
{
    curtain c = no_curtain();
    if (uses(FEATURE_LOW_LAYER))
        c = gather_low(c, r, from_m, to_m, how, live);
    if (uses(FEATURE_FALL))
        c = gather_fall(c, r, from_m, to_m, how, live);
    return c;
}

/* For the passes. */
FN vf curtain_depth_along(ray r, vf end_m, vm live)
{
    curtain_pace how;
    how.fineness = 2.0f;
    how.is_lit = false;
    how.jitter = splat(0.5f);
    return gather_curtain(r, splat(0.0f), end_m, how, live).depth;
}

#endif
