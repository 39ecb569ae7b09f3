/* Cloud along a ray. Finding cloud is cheap and lighting it is dear, so a ray's cloud is gathered
 * into a few pieces, and each is lit once, at the middle of what the eye sees of it. */
#ifndef WK_KERNELS_VIEW_CLOUD_H
#define WK_KERNELS_VIEW_CLOUD_H

#include "kernels/light/beam.h"
#include "kernels/sky/tables.h"
#include "kernels/terrain/trace.h"
#include "kernels/view/camera.h"

STRUCT(cloud_view)
{
    cloud_walk walk;
    vm open;    /* there may be more cloud ahead, and the eye could see it */
    vf depth;   /* unscaled */
    vf seen;    /* the scaled transmittance */
    vf start_m; /* where it first met cloud */
    /* The last piece: */
    vf weight; /* its share of the pixel */
    vf t_m;
    vf middle_depth; /* unscaled, from the eye */
    vi layer;
};

FN cloud_view view_from(vf from_m, vm live)
{
    cloud_view view;
    view.walk = walk_from(from_m);
    view.open = live;
    view.start_m = splat(FAR_M);
    if (P.medium.layer_count == 0)
        view.open = NO_LANES;
    view.depth = splat(0.0f);
    view.seen = splat(1.0f);
    view.weight = splat(0.0f);
    view.t_m = splat(0.0f);
    view.middle_depth = splat(0.0f);
    view.layer = splat_i(0);
    return view;
}

FN pace view_pace(vf t_m, vf seen, vf jitter)
{
    pace how;
    how.width_m = pixel_width_m(t_m);
    /* What little shows through cloud may be walked coarsely. */
    vf haste = P.view.coarseness * (3.2f - 2.2f * seen);
    how.least_m = haste * (5.0f + 2.0f * how.width_m);
    how.most_depth = 1.8f * haste;
    how.stride = 0.7f + 0.6f * jitter;
    return how;
}

/* Gathers the next piece. A ray closes once the eye sees less than `faintest` of what is behind. */
FN cloud_view next_piece(cloud_view view, ray r, vf end_m, vf faintest, vf jitter)
{
    vf until = view.seen - P.view.coarseness * (0.17f + 0.12f * view.seen + 0.1f * jitter);
    vf last_m = splat(FAR_M);
    vf weight = splat(0.0f);
    vf t_sum_m = splat(0.0f);
    vf depth_sum = splat(0.0f);
    vm live = view.open;
    for (int i = 0; i < 1000 && some(live); i++) {
        view.walk = walk_on(view.walk, r, end_m, view_pace(view.walk.t_m, view.seen, jitter), live);
        vm met = view.walk.depth > 0.0f;
        if (some(met)) {
            vf depth = view.walk.depth * share_of(P.light.view_share, view.walk.layer);
            vf taken = view.seen * opacity_of(depth);
            /* Close to the mean share of the step that light crosses before it is stopped. */
            vf centre = 1.0f / (2.0f + depth * (0.35f + depth / (depth + 4.0f) * 0.65f));
            view.start_m =
                pick(met, vmin(view.start_m, view.walk.t_m - view.walk.length_m), view.start_m);
            weight += taken;
            t_sum_m += taken * (view.walk.t_m - (1.0f - centre) * view.walk.length_m);
            depth_sum += taken * (view.depth + centre * view.walk.depth);
            view.depth += view.walk.depth;
            view.seen -= taken;
            view.layer = pick_i(met, view.walk.layer, view.layer);
            /* A piece ends where the light can no longer be taken for the same. */
            vf span_m =
                200.0f + 0.06f * view.walk.t_m + 4.0f / (view.walk.extinction_per_m + 1.0e-3f);
            last_m = pick(met, vmin(last_m, view.walk.t_m + span_m), last_m);
        }
        vm more = both(walk_goes_on(view.walk, end_m), view.seen > faintest);
        view.open = unless(view.open, unless(live, more));
        vm whole = both(either(view.seen < until, last_m < view.walk.next_m), weight > 0.004f);
        live = unless(both(live, more), whole);
    }
    view.weight = weight;
    view.t_m = t_sum_m / vmax(weight, 1.0e-20f);
    view.middle_depth = depth_sum / vmax(weight, 1.0e-20f);
    return view;
}

STRUCT(cloud_light)
{
    v3 scattered; /* toward the eye */
    v3 passing;   /* the diffuse radiance along the ray */
};

FN cloud_light light_piece(cloud_view view, ray r, vf jitter, vm live)
{
    v3 p = along(r, view.t_m);
    vf width_m = pixel_width_m(view.t_m);

    /* Lobes shade each other over distances that the field's cells are too coarse for. */
    ray to_sun = ray_from(p, sun_direction_at(p));
    vf near_m = vmin(40.0f + 1.3f * nest_blur_m(P.light.beam_nest, p.x, p.y), 1500.0f);
    pace how = beam_pace(width_m, P.view.coarseness * (8.0f + 1.5f * width_m), jitter);
    vf near_depth = beam_depth_along(to_sun, near_m, how, 1.0f, live);
    beam far = beam_at(along(to_sun, near_m), jitter, live);
    vf lit = terrain_shadow_at(p);
    vf far_depth = 0.5f * (far.depth - vlog(vmax(far.transmittance, 1.0e-6f)));
    vf depth = near_depth + far_depth;

    vf view_share = share_of(P.light.view_share, view.layer);
    vf scatterings = (1.0f - view_share) * (depth / view_share + view.middle_depth);
    v3 direct = scaled(
        cloud_phase_per_sr(view.layer, dot3(r.direction, xyz_of(P.sun.direction)), scatterings),
        lit * vexp(-depth));

    diffuse d = diffuse_at(p, 0.0f, jitter);
    vf sun_toward = -3.0f * dot3(d.sun_drift, r.direction);
    vf sky_toward = -3.0f * d.sky_drift * r.direction.z;
    daylight day = daylight_at(p);
    v3 sky = scaled(day.fluence, d.sky * (0.5f / PI));
    cloud_light light;
    light.scattered = add_scaled(
        multiply(day.sun,
                 add(direct, grey(d.sun * vmax(1.0f + P.light.scaled_g * sun_toward, 0.1f)))),
        sky, vmax(1.0f + P.light.scaled_g * sky_toward, 0.1f));
    light.passing = add_scaled(scaled(day.sun, d.sun * vmax(1.0f + sun_toward, 0.1f)), sky,
                               vmax(1.0f + sky_toward, 0.1f));
    return light;
}

#endif
