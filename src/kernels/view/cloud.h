/* The light that a piece of cloud sends to the eye. */
#ifndef WK_KERNELS_VIEW_CLOUD_H
#define WK_KERNELS_VIEW_CLOUD_H

#include "kernels/light/beam.h"
#include "kernels/sky/tables.h"
#include "kernels/terrain/trace.h"
#include "kernels/view/pieces.h"

STRUCT(cloud_light)
{
    v3 scattered; /* toward the eye */
    v3 passing;   /* the diffuse radiance along the ray */
};

FN cloud_light light_piece(piece part, ray r, vf jitter, vm live)
{
    v3 p = along(r, part.t_m);
    vf width_m = cloud_detail_m(part.t_m);

    /* Lobes shade each other over distances that the field's cells are too coarse for. */
    ray to_sun = ray_from(p, sun_direction_at(p));
    vf near_m = vmin(
        1.6f * nest_blur_m(P.light.beam_nest, p.x - P.light.focus_m[0], p.y - P.light.focus_m[1]),
        1500.0f);
    pace how = beam_pace(width_m, P.view.coarseness * (8.0f + 1.5f * width_m), jitter);
    vf near_depth = beam_depth_along(to_sun, near_m, how, 1.0f, live);
    beam far = beam_at(along(to_sun, near_m), jitter, live);
    vf lit = terrain_shadow_at(p);
    vf far_depth = 0.5f * (far.depth - vlog(vmax(far.transmittance, 1.0e-6f)));
    vf depth = near_depth + far_depth;

    vf view_share = share_of(P.light.view_share, part.layer);
    vf scatterings = (1.0f - view_share) * (depth / view_share + part.depth);
    v3 direct = scaled(
        cloud_phase_per_sr(part.layer, dot3(r.direction, xyz_of(P.sun.direction)), scatterings),
        lit * vexp(-depth));

    diffuse d = diffuse_at(p, 0.0f, jitter);
    vf sun_toward = -3.0f * dot3(d.sun_drift, r.direction);
    vf sky_toward = -3.0f * d.sky_drift * r.direction.z;
    /* Light that drifts strongly is more beamed than its first moment says. */
    vf bulge =
        0.2f * P.light.scaled_g * (square(sun_toward) - 3.0f * dot3(d.sun_drift, d.sun_drift));
    v3 of_sun =
        add(direct, grey(d.sun * vmax(1.0f + 1.1f * P.light.scaled_g * sun_toward + bulge, 0.1f)));
    of_sun = v3_of(vmax(of_sun.x, 0.0f), vmax(of_sun.y, 0.0f), vmax(of_sun.z, 0.0f));
    daylight day = daylight_at(p);
    v3 sky = scaled(day.fluence, d.sky * (0.5f / PI));
    cloud_light light;
    light.scattered = add_scaled(multiply(day.sun, of_sun), sky,
                                 vmax(1.0f + P.light.scaled_g * sky_toward, 0.1f));
    light.passing = add_scaled(scaled(day.sun, d.sun * vmax(1.0f + sun_toward, 0.1f)), sky,
                               vmax(1.0f + sky_toward, 0.1f));
    return light;
}

#endif
