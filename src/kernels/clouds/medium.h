/* The extinction of all layers, at a point and along a ray. */
#ifndef WK_KERNELS_CLOUDS_MEDIUM_H
#define WK_KERNELS_CLOUDS_MEDIUM_H

#include "kernels/clouds/forms.h"
#include "kernels/clouds/spread.h"
#include "kernels/clouds/volume_walk.h"
#include "kernels/common/nest.h"
#include "kernels/common/ray.h"

/* The finest detail of cloud that is drawn at a distance from the eye: about a pixel, but no
 * coarser in a small picture, whose clouds would otherwise wear away. */
FN vf cloud_detail_m(vf distance_m)
{
    return vmin(splat(P.view.pixel_m), 30.0f) + vmin(splat(P.view.pixel_rad), 0.002f) * distance_m;
}

#define is_volume(index) (uses(FEATURE_VOLUMES) && P.medium.layers[index].form == FORM_VOLUME)

FN vm in_slab(int index, vf altitude_m)
{
    return both(altitude_m >= LAYER.bottom_m, altitude_m <= LAYER.top_m);
}

/* Its stride is for a ray that climbs by this much for each metre. */
FN cloud mapped_layer_at(int index, v3 p, vf climb, vf width_m, vm live)
{
    locale here = no_locale();
    if (is_varied(index)) {
        here = locale_at(index, SPREAD_CLOUD, p);
        p.z = model_altitude_m(index, here, p.z);
        live = both(live, both(beyond_model_m(index, p.z) <= 0.0f, here.clear_m <= 0.0f));
        if (!some(live))
            return open_air(index, here, p.z, climb);
    }
    v3 place = place_on_map(index, p);
    cloud c = cloud_from_map(index, map_at(index, place.x, place.y, live), p, width_m, live);
    if (is_form(FEATURE_ICE, FORM_VEIL))
        c.stride_m = veil_stride_m(index, c, p.z, climb);
    if (is_form(FEATURE_ICE, FORM_STREAKS))
        c.stride_m = streak_stride_m(index, c.stride_m, p.z, climb, width_m);
    if (is_varied(index))
        c = as_placed(c, here, climb, live, open_air(index, here, p.z, climb));
    if (is_varied(index) && LAYER.form != FORM_VEIL)
        c = hastened_if_faint(index, c, here, both(live, width_m > 0.0f));
    return c;
}

/* For a point in the layer's slab. */
FN cloud layer_at(int index, v3 p, vf width_m, vm live)
{
    if (is_volume(index))
        return volume_at(index, find_site(index, p), p, width_m, live);
    return mapped_layer_at(index, p, splat(1.0f), width_m, live);
}

/* How far a ray has to go from outside a slab to be just inside it; FAR_M if it never is. */
FN vf distance_to_slab_m(int index, vf altitude_m, vf climb, vf bend_per_m)
{
    vm below = altitude_m < LAYER.bottom_m;
    vf rise_m = pick(below, LAYER.bottom_m + 0.1f, LAYER.top_m - 0.1f) - altitude_m;
    vf discriminant = square(climb) + 4.0f * bend_per_m * rise_m;
    vf root = vsqrt(vmax(discriminant, 0.0f));
    vf speed = pick(below, climb + root, root - climb);
    vm arrives = both(speed > 1.0e-6f, either(below, both(discriminant > 0.0f, climb < 0.0f)));
    return pick(arrives, 2.0f * vabs(rise_m) / vmax(speed, 1.0e-6f), FAR_M);
}

/* A walk along a ray. Each step crosses empty air at a leap, or a little cloud. */
STRUCT(cloud_walk)
{
    vf t_m;    /* how far it has come */
    vf next_m; /* where the next step will end */
    vf extinction_per_m;
    /* Of the last step: */
    vf depth;    /* its optical depth */
    vf length_m; /* the length over which it met that, up to t_m */
    vi layer;    /* the densest one at its last meeting with cloud */
    int is_view; /* then it leaves out what is drawn as particles */
};

FN cloud_walk walk_from(vf t_m)
{
    cloud_walk walk;
    walk.t_m = t_m;
    walk.next_m = t_m;
    walk.extinction_per_m = splat(0.0f);
    walk.depth = splat(0.0f);
    walk.length_m = splat(0.0f);
    walk.layer = splat_i(0);
    walk.is_view = 0;
    return walk;
}

/* How finely to walk. */
STRUCT(pace)
{
    vf width_m;    /* detail smaller than this is blurred */
    vf least_m;    /* the shortest step, unless that would miss a thin layer */
    vf most_depth; /* the largest optical depth of a step, unless that is shorter than least_m */
    vf stride;     /* scales all steps; varying it from ray to ray turns bands into fine noise */
};

/* A layer's cloud where a ray is in its slab, with the next step as stride_m. */
FN cloud step_in_layer(int index, ray r, vf t_m, pace how, vm live)
{
    v3 p = along(r, t_m);
    step_wish wish;
    wish.least_m = vmin(how.least_m, LAYER.least_rise_m / (vabs(climb_along(r, t_m)) + 1.0e-4f));
    cloud c;
    if (is_volume(index)) {
        site s = find_site(index, p);
        c = cloud_at_site(index, s, p, how.width_m, live);
        wish.most_m = vmin(c.stride_m, how.most_depth / (c.extinction_per_m + 1.0e-9f));
        wish.scale = how.stride;
        wish.exact = how.width_m == 0.0f;
        c.stride_m = volume_step_m(index, s, r, t_m, wish, live);
        return c;
    }
    c = mapped_layer_at(index, p, climb_along(r, t_m), how.width_m, live);
    vf wanted_m = vmin(c.stride_m, how.most_depth / (c.extinction_per_m + 1.0e-9f));
    c.stride_m = vmax(wanted_m, wish.least_m) * how.stride;
    return c;
}

FN cloud_walk walk_on(cloud_walk walk, ray r, vf end_m, pace how, vm live)
{
    vf t_m = pick(live, vmin(walk.next_m, end_m), walk.t_m);
    v3 p = along(r, t_m);
    vf climb = climb_along(r, t_m);
    vf extinction_per_m = splat(0.0f);
    vf densest_per_m = splat(0.0f);
    vf inside_m = splat(FAR_M);
    vf step_m = splat(FAR_M);
    for (int index = 0; index < P.medium.layer_count; index++) {
        vm within = both(live, in_slab(index, p.z));
        vf stride_m = splat(FAR_M);
        /* A slab that is farther up or down than the step is long cannot shorten it. */
        vf gap_m = vmax(LAYER.bottom_m - p.z, p.z - LAYER.top_m);
        if (some(both(unless(live, within), 0.9f * gap_m < step_m)))
            stride_m = distance_to_slab_m(index, p.z, climb, r.bend_per_m) + 1.0e-5f * t_m;
        if (uses(FEATURE_SPLATTED) && walk.is_view != 0) {
            vf splatted_m = P.splats.reach_m[index] - t_m;
            within = unless(within, splatted_m > 0.0f);
            /* A last short step, so that no leap counts as spent in cloud. */
            stride_m = pick(splatted_m > 0.0f, vmax(splatted_m - 1.0f, 2.0f), stride_m);
        }
        if (some(within)) {
            cloud c = step_in_layer(index, r, t_m, how, within);
            vf here_per_m = pick(within, c.extinction_per_m, 0.0f);
            vm densest = here_per_m > densest_per_m;
            densest_per_m = vmax(densest_per_m, here_per_m);
            walk.layer = pick_i(densest, index, walk.layer);
            inside_m = pick(densest, c.inside_m, inside_m);
            extinction_per_m += here_per_m;
            stride_m = pick(within, c.stride_m, stride_m);
        }
        step_m = vmin(step_m, stride_m);
    }
    /* The trapezoid rule, over no more of a leap into cloud than can have been inside it. */
    vf length_m = t_m - walk.t_m;
    length_m = pick(walk.extinction_per_m > 0.0f, length_m, vmin(length_m, 1.5f * inside_m));
    walk.length_m = pick(live, length_m, 0.0f);
    walk.depth = 0.5f * (walk.extinction_per_m + extinction_per_m) * walk.length_m;
    walk.extinction_per_m = pick(live, extinction_per_m, walk.extinction_per_m);
    walk.next_m = pick(live, t_m + step_m, walk.next_m);
    walk.t_m = t_m;
    return walk;
}

/* False once a walk has reached end_m, or has no more cloud ahead. */
FN vm walk_goes_on(cloud_walk walk, vf end_m)
{
    return both(walk.t_m < end_m, either(walk.next_m<end_m, walk.extinction_per_m> 0.0f));
}

#endif
