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
};

/* No cloud is nearer than clear_m. */
FN sighting radiance_along(ray r, vf clear_m, vf ground_m, vf jitter, vm live)
{
    vm grounded = both(live, ground_m < FAR_M);
    vf end_m = pick(grounded, ground_m, air_end_m(r));
    v3 discs = celestial_radiance(r.direction, unless(live, grounded));
    cloud_view view = gather_pieces(r, vmin(clear_m, end_m), end_m, discs.y > 1.0e-4f, jitter,
                                    both(live, clear_m < end_m));
    air_walk haze = air_from(splat(0.0f));
    if (P.sky.model == SKY_DOME)
        haze.radiance = dome_haze(r.direction, grounded);
    v3 clouds = grey(splat(0.0f));
    cloud_light last;
    last.scattered = clouds;
    last.passing = clouds;
    vf seen = splat(1.0f);
    for (int k = 0; k <= MOST_PIECES && some(live); k++) {
        piece part = view.pieces[k];
        vm met = both(live, part.weight > 0.0f);
        live = both(live, either(met, view.seen > 0.0f));
        haze = air_on(haze, r, pick(met, part.t_m, end_m), seen, jitter, live);
        met = both(met, haze.through.x > 0.0f);
        if (some(met)) {
            cloud_light light = light_piece(part, r, jitter, met);
            light.scattered = tinted(light.scattered, part.layer, along(r, part.t_m), met);
            last.scattered = pick3(met, light.scattered, last.scattered);
            last.passing = pick3(met, light.passing, last.passing);
            clouds = add_scaled(clouds, multiply(last.scattered, haze.through), part.weight);
        }
        seen -= part.weight;
        live = met;
    }

    /* Light that went through the forward peak has lost its picture: of the sun's disc, which the
     * phase function counts, and of the ground, which blurs into the diffuse light. */
    vf sharp = vmin(vexp(-view.depth), view.seen);
    v3 behind = add_scaled(scaled(discs, sharp), backdrop_radiance(r.direction), view.seen);
    vf blurred = (view.seen - sharp) * opacity_of(0.5f * view.depth);
    behind = pick3(grounded, scaled(last.passing, blurred), behind);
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
    return sight;
}

#endif
