/* The light that a curtain sends to the eye. Where it is sunlit drops, that holds the rainbow. */
#ifndef WK_KERNELS_PRECIPITATION_LIGHT_H
#define WK_KERNELS_PRECIPITATION_LIGHT_H

#include "kernels/light/phase.h"
#include "kernels/precipitation/curtain.h"
#include "kernels/sky/tables.h"
#include "kernels/terrain/trace.h"

/* The field's moments stand for a phase function of about this asymmetry. */
#define CURTAIN_G 0.62f

/* The beam crosses about this much of a shaft to reach what the eye sees. */
#define SHAFT_CROSSING_M 350.0f

/* Of light that has been scattered more than once on its way through. */
FN vf rescattered_per_sr(vf cos_angle)
{
    return hg_phase_per_sr(cos_angle, splat(0.3f));
}

FN v3 sunlit_per_sr(curtain c, ray r, v3 p, vf jitter, vm live)
{
    vf cos_angle = dot3(r.direction, xyz_of(P.sun.direction));
    v3 sum = grey(splat(0.0f));
    vf lit = c.lit;
    if (some(both(live, c.lit_drops > 0.0f)))
        sum = scaled(exact_phase_per_sr(splat_i(MATTER_DROPS), cos_angle), c.lit_drops);
    if (some(both(live, c.lit > c.lit_drops)))
        sum = add_scaled(sum, exact_phase_per_sr(splat_i(MATTER_FLAKES), cos_angle),
                         vmax(c.lit - c.lit_drops, 0.0f));
    vf crossing_m = splat(SHAFT_CROSSING_M);
    if (uses(FEATURE_LOW_LAYER)) {
        vf lit_low = c.low * beam_at(p, jitter, live).transmittance;
        sum = add_scaled(sum, exact_phase_per_sr(splat_i(MATTER_LOW), cos_angle), lit_low);
        lit += lit_low;
        crossing_m = lerp(crossing_m, LOW.depth_m / vmax(sun_height_at(p), 0.1f), c.low / c.weight);
    }
    /* A thick sheet on the ground sends back more of it. Fitted to the path tracer. */
    lit *= 1.0f + 0.4f * c.low / c.weight;
    vf again = opacity_of(crossing_m * c.per_m / c.weight);
    sum = lerp3(sum, grey(lit * rescattered_per_sr(cos_angle)), again);
    return scaled(sum, terrain_shadow_at(p) / c.weight);
}

/* Its radiance, were it opaque. */
FN v3 curtain_radiance(curtain c, ray r, vf jitter, vm live)
{
    c.weight = vmax(c.weight, 1.0e-12f);
    v3 p = along(r, c.t_m / c.weight);
    v3 of_sun = grey(splat(0.0f));
    if (some(both(live, c.lit + c.low > 0.0f)))
        of_sun = sunlit_per_sr(c, r, p, jitter, live);
    diffuse d = diffuse_at(p, OPEN_AIR_CELL_M, jitter);
    of_sun = add(of_sun, grey(diffuse_sun_toward(d, r.direction, CURTAIN_G)));

    vf lit = c.lit / c.weight;
    v3 coloured = lerp3(where_coloured(p, d), p, lit);
    daylight day = daylight_at(coloured);
    v3 skylight = scaled(skylight_under(p, coloured), 1.0f / PI);
    v3 glow = add_scaled(scaled(day.fluence, 0.25f / PI), skylight, -P.light.open_sky_mean);
    v3 radiance = add_scaled(multiply(day.sun, of_sun), glow, open_air_share(d, lit));
    radiance = add_scaled(radiance, skylight, diffuse_sky_toward(d, r.direction, CURTAIN_G));
    if (uses(FEATURE_LOW_LAYER))
        radiance =
            multiply(radiance, lerp3(grey(splat(1.0f)), xyz_of(LOW.albedo), c.low / c.weight));
    return radiance;
}

#endif
