/* The light that a piece of cloud sends to the eye. */
#ifndef WK_KERNELS_VIEW_CLOUD_H
#define WK_KERNELS_VIEW_CLOUD_H

#include "kernels/light/beam.h"
#include "kernels/lightning/light.h"
#include "kernels/sky/tables.h"
#include "kernels/terrain/trace.h"
#include "kernels/view/pieces.h"

STRUCT(cloud_light)
{
    v3 scattered; /* toward the eye */
    v3 passing;   /* the diffuse radiance along the ray */
};

/* A beam that the forward peak has spread gives more light ahead than the theory of small angles
 * says, and less back. Fitted to the path tracer. */
FN vf wandering(vf scatterings, vf cos_angle)
{
    return 1.0f + (0.21f * cos_angle - 0.11f) * scatterings / (scatterings + 2.0f);
}

/* Light that is scattered again so near to where it left the beam that the field's cells smear it
 * out: in the skin of any cloud, and in dense lumps smaller than a cell. Fitted likewise. */
FN vf unresolved_per_sr(vi layer, vf cell_m, vf cos_angle)
{
    vf skin = (1.0f - share_of(P.light.view_share, layer)) * (0.09f + 0.2f * cos_angle);
    vf depth = vmin(cell_m, share_of(P.light.lump_m, layer)) * share_of(P.light.lump_per_m, layer);
    return (skin + depth / (depth + 14.0f) * (0.72f + 0.2f * cos_angle)) * (0.25f / PI);
}

/* What a cell that holds a whole lobe hides: its sunny side is brighter than its mean, and its
 * shady side and its thin rim are darker. Fitted likewise, on heaps of every size. */
FN vf relief_per_sr(piece part, vf cell_m, vf mean_per_sr, vf sun_depth)
{
    vf depth = cell_m * share_of(P.light.heap_per_m, part.layer);
    if (!some(depth > 0.0f))
        return splat(0.0f);
    vf sunny = vexp(-0.3f * sun_depth);
    vf gain = vmax(1.06f * sunny - 1.89f * vexp(-0.3f * part.depth), -0.85f);
    return depth / (depth + 14.0f) *
           (gain * mean_per_sr + 0.102f * sunny - 0.117f * vexp(-sun_depth));
}

/* The scaled depth of cloud between a piece and the sun. */
FN vf shade_of(piece part, ray r, vf jitter, vm live)
{
    v3 p = along(r, part.t_m);
    vf width_m = cloud_detail_m(part.t_m);

    /* Lobes shade each other over distances that the field's cells are too coarse for. */
    ray to_sun = ray_from(p, sun_direction_at(p));
    vf near_m = vmin(
        1.6f * nest_blur_m(P.light.beam_nest, p.x - P.light.focus_m[0], p.y - P.light.focus_m[1]),
        share_of(P.light.near_m, part.layer));
    pace how = beam_pace(width_m, P.view.coarseness * (8.0f + 1.5f * width_m), jitter);
    beam far = beam_at(along(to_sun, near_m), jitter, live);
    vf far_depth = 0.5f * (far.depth - vlog(vmax(far.transmittance, 1.0e-6f)));
    live = both(live, near_m > 0.0f);
    if (is_lone_volume())
        return far_depth +
               P.light.beam_share[0] * lone_depth_along(to_sun, near_m, how.least_m, live);
    return beam_depth_beyond(far_depth, to_sun, near_m, how, 1.0f, live);
}

FN cloud_light light_in_shade(piece part, ray r, vf depth, vf jitter, vm live)
{
    v3 p = along(r, part.t_m);
    vf lit = terrain_shadow_at(p);
    vf view_share = share_of(P.light.view_share, part.layer);
    vf scatterings = (1.0f - view_share) * (depth / view_share + part.depth);
    vf cos_angle = dot3(r.direction, xyz_of(P.sun.direction));
    vf sunlit = lit * vexp(-depth);
    v3 direct = scaled(cloud_phase_per_sr(part.layer, cos_angle, scatterings),
                       sunlit * wandering(scatterings, cos_angle));

    /* Cells that are optically very thick blur a wall into the dark behind it. The air just in
     * front knows its mean light, and the beam how that varies from lobe to lobe. */
    vf cell_m =
        nest_blur_m(P.light.diffuse_nest, p.x - P.light.focus_m[0], p.y - P.light.focus_m[1]);
    vf wall = square(cell_m * share_of(P.light.wall_per_m, part.layer));
    wall = wall / (wall + 400.0f);
    v3 front = along(r, vmax(part.t_m - 0.6f * wall * cell_m, 0.0f));
    diffuse d = blended_diffuse_at(front, live);
    vf mean_per_sr = diffuse_sun_toward(d, r.direction, P.light.scaled_g);
    vf diffuse_sun = mean_per_sr + sunlit * (1.0f - 0.7f * wall) *
                                       unresolved_per_sr(part.layer, d.cell_m, cos_angle);
    if (some(both(live, wall > 0.0f)))
        diffuse_sun += wall * lit *
                       ((0.072f - 0.046f * cos_angle) * vexp(-0.5f * depth) -
                        0.3f * diffuse_sun * beam_at(front, jitter, live).transmittance);
    diffuse_sun += lit * relief_per_sr(part, d.cell_m, mean_per_sr, depth);
    v3 of_sun = add(direct, grey(diffuse_sun));
    of_sun = v3_of(vmax(of_sun.x, 0.0f), vmax(of_sun.y, 0.0f), vmax(of_sun.z, 0.0f));
    v3 coloured = lerp3(where_coloured(p, d), p, sunlit);
    daylight day = daylight_at(coloured);
    v3 skylight = scaled(skylight_under(p, coloured), 1.0f / PI);
    v3 glow = add_scaled(scaled(day.fluence, 0.25f / PI), skylight, -P.light.open_sky_mean);
    glow = scaled(glow, open_air_share(d, vexp(-depth)));
    cloud_light light;
    light.scattered = add_scaled(add(multiply(day.sun, of_sun), glow), skylight,
                                 diffuse_sky_toward(d, r.direction, P.light.scaled_g));
    light.passing = add_scaled(add_scaled(glow, day.sun, diffuse_sun_toward(d, r.direction, 0.8f)),
                               skylight, diffuse_sky_toward(d, r.direction, 0.8f));
    if (uses(FEATURE_LIGHTNING))
        light.scattered = add(light.scattered, flash_on_cloud(r, part.t_m, jitter, live));
    return light;
}

FN cloud_light light_piece(piece part, ray r, vf jitter, vm live)
{
    return light_in_shade(part, r, shade_of(part, r, jitter, live), jitter, live);
}

#endif
