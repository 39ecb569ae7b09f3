/* The light that arrives along one ray, all but that of the ground. */
#ifndef WK_KERNELS_VIEW_RADIANCE_H
#define WK_KERNELS_VIEW_RADIANCE_H

#include "kernels/clouds/tint.h"
#include "kernels/view/air.h"
#include "kernels/view/cloud.h"

STRUCT(sighting)
{
    v3 radiance;
    v3 of_ground; /* the share of the ground's radiance, or a host's, that is to be added */
    vf cloud_m;   /* where the first cloud began, or else where the ray ended */
    vf cover;     /* the share of the pixel that cloud takes */
    vf bulk_m;    /* where its heaviest piece is */
    vi layer;     /* and what that is of */
};

/* The air along a whole ray, and what it lets through from each piece of cloud. */
STRUCT(air_view)
{
    air_walk walk;
    v3 through[MOST_PIECES];
};

/* One walk stops at every piece in turn, so that lanes with different clouds share their steps. */
FN air_view air_among(cloud_view view, ray r, vf end_m, vm grounded, vf jitter, vm live)
{
    air_view haze;
    haze.walk = air_from(splat(0.0f));
    if (P.sky.model == SKY_DOME)
        haze.walk.radiance = dome_haze(r.direction, grounded);
    vf last_m = splat(0.0f);
    for (int k = 0; k < view.count; k++) {
        haze.through[k] = haze.walk.through;
        last_m = vmax(last_m, view.pieces[k].t_m);
    }
    if (P.air.is_vacuum != 0 && !uses(FEATURE_FALL | FEATURE_LOW_LAYER))
        return haze;
    end_m = pick(view.seen > 0.0f, end_m, last_m);
    air_phases phases = air_phases_of(r);
    live = both(live, end_m > 0.0f);
    for (int i = 0; i < MOST_AIR_STEPS && some(live); i++) {
        vf from_m = haze.walk.t_m;
        vf stop_m = end_m;
        vf seen = splat(1.0f);
        for (int k = 0; k < view.count; k++) {
            vm ahead = view.pieces[k].t_m > from_m;
            stop_m = vmin(stop_m, pick(ahead, view.pieces[k].t_m, FAR_M));
            seen -= pick(ahead, 0.0f, view.pieces[k].weight);
        }
        haze.walk = air_step(haze.walk, r, phases, stop_m, seen, jitter, i, live);
        for (int k = 0; k < view.count; k++)
            haze.through[k] =
                pick3(view.pieces[k].t_m > from_m, haze.walk.through, haze.through[k]);
        live = both(live, air_goes_on(haze.walk, end_m));
    }
    return haze;
}

/* No cloud is nearer than clear_m. */
FN sighting radiance_along(ray r, vf clear_m, vf ground_m, vf jitter, vm live)
{
    vm grounded = both(live, ground_m < FAR_M);
    vf end_m = pick(grounded, ground_m, air_end_m(r));
    v3 discs = celestial_radiance(r.direction, unless(live, grounded));
    cloud_view view = gather_pieces(r, vmin(clear_m, end_m), end_m, discs.y > 1.0e-4f, jitter,
                                    both(live, clear_m < end_m));
    air_view among = air_among(view, r, end_m, grounded, jitter, live);
    air_walk haze = among.walk;
    v3 clouds = grey(splat(0.0f));
    v3 passing = clouds;
    for (int k = 0; k < view.count; k++) {
        piece part = view.pieces[k];
        vm met = both(part.weight > 0.0f, among.through[k].x > 0.0f);
        if (!some(met))
            break;
        cloud_light light = light_piece(part, r, jitter, met);
        light.scattered = tinted(light.scattered, part.layer, along(r, part.t_m), met);
        passing = pick3(met, light.passing, passing);
        clouds =
            pick3(met, add_scaled(clouds, multiply(light.scattered, among.through[k]), part.weight),
                  clouds);
    }

    /* Light that went through the forward peak has lost its picture: of the sun's disc, which the
     * phase function counts, and of the ground, which blurs into the diffuse light. */
    vf sharp = vmin(vexp(-view.depth), view.seen);
    v3 behind = add_scaled(scaled(discs, sharp), backdrop_radiance(r.direction), view.seen);
    vf blurred = (view.seen - sharp) * opacity_of(0.5f * view.depth);
    behind = pick3(grounded, scaled(passing, blurred), behind);
    sighting sight;
    sight.radiance = add(add(clouds, haze.glow), multiply(behind, haze.through));
    sight.of_ground = scaled(haze.through, pick(grounded, view.seen - blurred, 0.0f));
    if (is_hosted(HOST_SKY)) {
        /* The host's sky stands for the glow of all the air, wherever nothing hides that. */
        vf open = view.seen * haze.unveiled;
        sight.radiance = pick3(grounded, sight.radiance,
                               add_scaled(add(clouds, haze.glow), haze.bare_glow, -open));
        sight.of_ground = pick3(grounded, sight.of_ground, grey(open));
    }
    sight.cloud_m = vmin(view.start_m, end_m);
    sight.cover = 1.0f - view.seen;
    piece bulk = no_piece();
    for (int k = 0; k < view.count; k++) {
        /* A cloud's first piece is its skin, and those behind it count toward that. */
        vm heavier = both(view.pieces[k].weight > 2.0f * bulk.weight, bulk.weight < 0.15f);
        bulk.weight = pick(heavier, view.pieces[k].weight, bulk.weight);
        bulk.t_m = pick(heavier, view.pieces[k].t_m, bulk.t_m);
        bulk.layer = pick_i(heavier, view.pieces[k].layer, bulk.layer);
    }
    sight.bulk_m = bulk.t_m;
    sight.layer = bulk.layer;
    return sight;
}

#endif
