/* Free flight by null collisions (Woodcock et al. 1965): a ray meets points at a rate that bounds
 * the extinction, and only there is the medium read. */
#ifndef WK_KERNELS_PATH_FLIGHT_H
#define WK_KERNELS_PATH_FLIGHT_H

#include "kernels/clouds/medium.h"
#include "kernels/path/state.h"
#include "kernels/precipitation/path.h"
#include "kernels/sky/air.h"
#include "kernels/terrain/trace.h"
#include "kernels/view/camera.h"

/* A ray that has come this far has left the Earth. */
#define ESCAPE_M 2.0e7f

/* Bounds hold this far outside a slab too, so that no ray enters one unawares. */
#define SLAB_MARGIN_M 1.0f

/* The eye's own rays meet the air this many times too often, which smooths the sky. */
#define FIRST_AIR_RATE 6.0f

STRUCT(cloud_reading)
{
    vf extinction_per_m;
    vi layer; /* drawn in proportion to its extinction */
    vf clear_m;
};

FN vm near_slab(int index, vf altitude_m)
{
    return both(altitude_m >= LAYER.bottom_m - SLAB_MARGIN_M,
                altitude_m <= LAYER.top_m + SLAB_MARGIN_M);
}

FN cloud_reading read_clouds(v3 p, vf u, vm live)
{
    cloud_reading found;
    found.extinction_per_m = splat(0.0f);
    found.layer = splat_i(0);
    found.clear_m = splat(ESCAPE_M);
    if (uses(FEATURE_FALL | FEATURE_LOW_LAYER)) {
        matter_reading matter = read_matter(p, vfract(1024.0f * u), live);
        found.extinction_per_m = pick(live, matter.extinction_per_m, 0.0f);
        found.layer = matter.matter;
        found.clear_m = vmin(matter.clear_m, ESCAPE_M);
    }
    for (int index = 0; index < P.medium.layer_count; index++) {
        vm near = both(live, near_slab(index, p.z));
        if (!some(near))
            continue;
        v3 inside = v3_of(p.x, p.y, vclamp(p.z, LAYER.bottom_m, LAYER.top_m));
        cloud c = layer_at(index, inside, cloud_detail_m(distance_from_eye_m(p)), near);
        vf clear_m = pick(c.extinction_per_m > 0.0f, 0.0f, vmax(c.clear_m - SLAB_MARGIN_M, 0.0f));
        if (!is_volume(index))
            found.clear_m = vmin(found.clear_m, pick(near, clear_m, ESCAPE_M));

        vf here_per_m = pick(both(near, in_slab(index, p.z)), c.extinction_per_m, 0.0f);
        vf before_per_m = found.extinction_per_m;
        found.extinction_per_m += here_per_m;
        if (index > 0 || uses(FEATURE_FALL | FEATURE_LOW_LAYER)) {
            /* One random number serves all layers: what a choice leaves of it is even again. */
            vf place_per_m = u * found.extinction_per_m;
            vm taken = place_per_m < here_per_m;
            found.layer = pick_i(taken, index, found.layer);
            u = pick(here_per_m > 0.0f,
                     pick(taken, place_per_m, place_per_m - here_per_m) /
                         vmax(pick(taken, here_per_m, before_per_m), 1.0e-20f),
                     u);
        }
    }
    return found;
}

/* What bounds the cloud ahead of a ray. */
STRUCT(cloud_bound)
{
    vf clear_m;    /* there is none nearer than this */
    vf most_per_m; /* and none denser than this */
    vf reach_m;    /* up to this distance */
};

/* A brick's own bound is tighter than its layer's, but a ray has to stop at the brick's side. That
 * pays only where it saves a good part of a null collision. */
FN volume_bound cheaper_bound(int index, ray r, vf t_m)
{
    v3 direction = v3_of(r.direction.x, r.direction.y, climb_along(r, t_m));
    volume_bound bound = volume_bound_along(index, along(r, t_m), direction);
    vm loose = (LAYER.most_per_m - bound.most_per_m) * bound.holds_m < 0.3f;
    bound.most_per_m = pick(loose, LAYER.most_per_m, bound.most_per_m);
    bound.holds_m = pick(loose, ESCAPE_M, bound.holds_m);
    return bound;
}

FN cloud_bound bound_ahead(ray r, vf t_m, vf clear_m, vm live)
{
    vf altitude_m = altitude_along(r, t_m);
    cloud_bound bound;
    bound.clear_m = clear_m;
    bound.most_per_m = splat(P.fall.most_per_m);
    bound.reach_m = splat(ESCAPE_M);
    for (int index = 0; index < P.medium.layer_count; index++) {
        vm near = both(live, near_slab(index, altitude_m));
        vf most_per_m = splat(LAYER.most_per_m);
        vf reach_m = splat(ESCAPE_M);
        if (is_volume(index) && some(near)) {
            volume_bound local = cheaper_bound(index, r, t_m);
            most_per_m = local.most_per_m;
            reach_m = local.holds_m;
            bound.clear_m = pick(near, 0.0f, bound.clear_m);
        }
        if (some(unless(live, near))) {
            vf nearer_m = pick(altitude_m < LAYER.bottom_m, 0.6f, -0.6f) * SLAB_MARGIN_M;
            reach_m = pick(near, reach_m,
                           distance_to_slab_m(index, altitude_m + nearer_m, climb_along(r, t_m),
                                              r.bend_per_m));
        }
        bound.most_per_m += pick(near, most_per_m, 0.0f);
        /* A step that rounding could lose would be taken for ever. */
        bound.reach_m = vmin(bound.reach_m, reach_m + 3.0e-7f * t_m);
    }
    return bound;
}

/* Where a ray must stop for the ground: at it, or where it has first to be traced. */
FN vf ground_stop_m(walker w, ray r, vf to_m, vm live)
{
    float top_m = P.terrain.highest_m + (TERRAIN_IS_FLAT ? 0.0f : 1.0f);
    vm dips = both(climb_along(r, w.t_m) < 0.0f, climb_along(r, to_m) > 0.0f);
    vm low = either(dips, vmin(altitude_along(r, w.t_m), altitude_along(r, to_m)) <= top_m);
    vm untraced = both(both(live, low), w.ground_m < 0.0f);
    vf stop_m = pick(both(live, w.ground_m >= 0.0f), w.ground_m, FAR_M);
    if (some(untraced)) {
        stretch below = stretch_below(r, splat(top_m));
        stop_m = pick(both(untraced, below.to_m > w.t_m), vmax(below.from_m, w.t_m), stop_m);
    }
    return stop_m;
}

STRUCT(flight)
{
    vf t_m;
    vf cloud_rate_per_m; /* the rates at which it was meeting points; 0 if it stopped at none */
    vf air_rate_per_m;
    vm grounded;
    vm escaped;
};

/* A beam meets cloud alone: what air and terrain take from it is known beforehand. */
FN flight fly(walker w, vm is_beam, vf u, vm live)
{
    ray r = ray_from(w.origin, w.direction);
    cloud_bound bound = bound_ahead(r, w.t_m, w.clear_m, live);
    vf span_m = bound.reach_m;
    vf air_per_m = splat(0.0f);
    if (P.air.is_vacuum == 0) {
        vf altitude_m = altitude_along(r, w.t_m);
        vf sink = -climb_along(r, w.t_m);
        vm sinks = unless(sink > 1.0e-6f, is_beam);
        vf drop_m = pick(sinks, 500.0f + 0.5f * vmax(altitude_m - P.air.surface_m, 0.0f), 0.0f);
        span_m = vmin(span_m, pick(sinks, drop_m / vmax(sink, 1.0e-6f), ESCAPE_M));
        air_per_m = most_air_per_m(altitude_m - drop_m) *
                    pick(is_beam, 0.0f, pick(w.order == 0, FIRST_AIR_RATE, 1.0f));
    }
    vf depth = -vlog(u);
    vm past_clear = depth > air_per_m * bound.clear_m;
    vf cloud_per_m = pick(past_clear, bound.most_per_m, 0.0f);
    vf free_m = (depth + cloud_per_m * bound.clear_m) / vmax(air_per_m + cloud_per_m, 1.0e-20f);

    flight f;
    f.t_m = w.t_m + vmin(free_m, span_m);
    vf stop_m = ground_stop_m(w, r, f.t_m, unless(live, is_beam));
    f.grounded = stop_m <= f.t_m;
    f.t_m = pick(live, vmin(f.t_m, stop_m), w.t_m);
    vm above_air = both(altitude_along(r, f.t_m) > AIR_TOP_M, climb_along(r, f.t_m) > 0.0f);
    f.escaped = both(live, either(above_air, f.t_m >= ESCAPE_M));
    vm meets = unless(both(live, free_m < span_m), either(f.grounded, f.escaped));
    f.cloud_rate_per_m = pick(meets, cloud_per_m, 0.0f);
    f.air_rate_per_m = pick(meets, air_per_m, 0.0f);
    return f;
}

#endif
