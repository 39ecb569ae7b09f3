/* The air along a ray: what it adds and what it lets through, in the light and shade of clouds and
 * terrain. */
#ifndef WK_KERNELS_VIEW_AIR_H
#define WK_KERNELS_VIEW_AIR_H

#include "kernels/light/field.h"
#include "kernels/lightning/light.h"
#include "kernels/precipitation/light.h"
#include "kernels/sky/beyond.h"
#include "kernels/terrain/trace.h"

#define MOST_AIR_STEPS 240

STRUCT(air_walk)
{
    vf t_m;
    v3 glow;    /* what the eye has got from the air so far */
    v3 through; /* the air's own transmittance */
    v3 extinction;
    v3 radiance; /* that the air would have, were it endless */
    /* Only where the sky is a host's: */
    v3 bare_glow; /* the glow, were nothing but air in front of it */
    vf unveiled;  /* the transmittance of the curtains */
};

FN air_walk air_from(vf t_m)
{
    air_walk walk;
    walk.t_m = t_m;
    walk.glow = grey(splat(0.0f));
    walk.through = grey(splat(1.0f));
    walk.extinction = walk.glow;
    walk.radiance = walk.glow;
    walk.bare_glow = walk.glow;
    walk.unveiled = splat(1.0f);
    return walk;
}

/* How much of the sun's beam reaches a stretch of air. This draws the shafts of light. */
FN vf sunlit_share(ray r, vf from_m, vf length_m, vf jitter, vm shaded, vm live)
{
    /* Shafts show in haze, and so would the noise of few probes. */
    vf wanted = vmin(splat(3.2f + 5.0e4f * P.air.haze_per_m), 7.2f) / P.view.coarseness;
    vf probes = pick(both(shaded, length_m > 0.2f * from_m), vfloor(wanted), 1.0f);
    vf sum = splat(0.0f);
    for (int i = 0; i < 16 && some(live); i++) {
        v3 p = along(r, from_m + (scalar_float(i) + jitter) / probes * length_m);
        sum += pick(live, beam_at(p, jitter, live).transmittance * terrain_shadow_at(p), 0.0f);
        live = both(live, probes > scalar_float(i + 1));
    }
    return sum / probes;
}

FN air_walk cross_air(air_walk walk, vf length_m, vf seen)
{
    v3 depth = scaled(walk.extinction, length_m);
    v3 taken = multiply(walk.through,
                        v3_of(opacity_of(depth.x), opacity_of(depth.y), opacity_of(depth.z)));
    walk.glow = add_scaled(walk.glow, multiply(walk.radiance, taken), seen);
    if (is_hosted(HOST_SKY))
        walk.bare_glow = add_scaled(walk.bare_glow, multiply(walk.radiance, taken),
                                    1.0f / vmax(walk.unveiled, 1.0e-6f));
    walk.through = subtract(walk.through, taken);
    return walk;
}

/* The air in front of what falls or blows within a step, then that, then the air behind it. */
FN air_walk cross_curtain(air_walk walk, ray r, vf step_m, vf seen, vf jitter, vm live)
{
    curtain_pace how;
    how.fineness = 1.0f / P.view.coarseness;
    how.is_lit = true;
    how.jitter = jitter;
    curtain c = gather_curtain(r, walk.t_m, walk.t_m + step_m, how, live);
    vm met = c.weight > 0.0f;
    vf front_m =
        pick(met, vclamp(c.t_m / vmax(c.weight, 1.0e-12f) - walk.t_m, 0.0f, step_m), step_m);
    walk = cross_air(walk, front_m, seen);
    if (!some(met))
        return walk;
    vf weight = pick(walk.through.x * (1.0f - c.weight) < CURTAIN_FAINTEST, 1.0f, c.weight);
    v3 taken = scaled(walk.through, pick(met, weight, 0.0f));
    v3 radiance = pick3(met, curtain_radiance(c, r, jitter, met), walk.radiance);
    if (uses(FEATURE_LIGHTNING)) {
        vf half_m = vmin(front_m, step_m - front_m);
        radiance = add(radiance, flash_in_air(r, walk.t_m + front_m - half_m, 2.0f * half_m));
    }
    walk.glow = add_scaled(walk.glow, multiply(radiance, taken), seen);
    walk.through = subtract(walk.through, taken);
    if (is_hosted(HOST_SKY))
        walk.unveiled *= 1.0f - pick(met, weight, 0.0f);
    return cross_air(walk, step_m - front_m, seen);
}

/* What the air scatters of the sun's light toward the eye; the same all along a ray. */
STRUCT(air_phases)
{
    vf rayleigh_per_sr;
    vf aerosol_per_sr;
    vf aureole_per_sr;
};

FN air_phases air_phases_of(ray r)
{
    vf cos_angle = dot3(r.direction, xyz_of(P.sun.direction));
    air_phases phases;
    phases.rayleigh_per_sr = rayleigh_phase_per_sr(cos_angle);
    phases.aerosol_per_sr = aerosol_phase_per_sr(cos_angle);
    phases.aureole_per_sr = aureole_phase_per_sr(cos_angle);
    return phases;
}

/* The next step of a walk through the air. */
STRUCT(air_stride)
{
    vf length_m;
    vm shaded;  /* sharp shadows may fall on it */
    vm is_long; /* the air thins several times over along it */
};

FN air_stride air_stride_at(ray r, vf t_m)
{
    vf altitude_m = altitude_along(r, t_m);
    /* From high up, rays graze the layers of the limb. */
    float coarseness =
        P.view.coarseness *
        (0.3f + 0.7f / (1.0f + 1.0e-8f * P.view.eye_altitude_m * P.view.eye_altitude_m));
    air_stride next;
    next.shaded = altitude_m < P.light.shadows_top_m;
    /* Under a sun that is well up, the light hardly changes on the way out of the air. */
    vf steady = smooth_step(0.06f, 0.25f, splat(P.sky.sun_direction[2]));
    vf gain = steady * (1.5f + vmax(altitude_m - P.view.eye_altitude_m, 0.0f) * (1.0f / 25.0e3f));
    next.is_long = unless(both(climb_along(r, t_m) > 0.0f, gain > 0.0f), next.shaded);
    if (uses(FEATURE_FALL | FEATURE_LOW_LAYER | FEATURE_LIGHTNING))
        next.is_long = both(next.is_long, altitude_m > light_top_m());
    next.length_m = air_step_m(r, t_m, coarseness * pick(next.is_long, 1.0f + gain, 1.0f)) *
                    twilight_pace(altitude_m);
    /* Where there may be shadows, steps grow in proportion to the distance. */
    next.length_m =
        pick(next.shaded, vmin(next.length_m, P.view.coarseness * (1500.0f + 0.7f * t_m)),
             next.length_m);
    return next;
}

/* The mean air of a step, and where to light it. */
STRUCT(air_sample)
{
    air mean;
    vf t_m;
};

/* A long step takes Gauss's two points, and is lit at its centre of mass. */
FN air_sample air_within(ray r, vf from_m, vf length_m, vm is_long)
{
    air_sample s;
    s.t_m = from_m + 0.5f * length_m;
    vf aside_m = pick(is_long, 0.288675f * length_m, 0.0f);
    s.mean = air_at(altitude_along(r, s.t_m - aside_m));
    if (!some(is_long))
        return s;
    air far = air_at(altitude_along(r, s.t_m + aside_m));
    s.t_m += aside_m * (far.rayleigh.y - s.mean.rayleigh.y) /
             (far.rayleigh.y + s.mean.rayleigh.y + 1.0e-30f);
    s.mean.rayleigh = lerp3(s.mean.rayleigh, far.rayleigh, 0.5f);
    s.mean.aerosol = lerp3(s.mean.aerosol, far.aerosol, 0.5f);
    s.mean.extinction = lerp3(s.mean.extinction, far.extinction, 0.5f);
    return s;
}

/* What a metre of air at p sends toward the eye, where `lit` of the sun's beam reaches it. */
FN v3 air_source(air a, v3 p, v3 direction, air_phases phases, vf lit, vf jitter, vm live)
{
    diffuse d = diffuse_in_air(p, jitter, live);
    v3 coloured = lerp3(where_coloured(p, d), p, lit);
    daylight light = daylight_at(coloured);
    v3 beam_source = add_scaled(scaled(a.rayleigh, phases.rayleigh_per_sr * lit), a.aerosol,
                                phases.aerosol_per_sr * lit);
    v3 scattering = add(a.rayleigh, a.aerosol);
    v3 source = multiply(light.sun, add_scaled(beam_source, scattering, d.sun));
    vf open = open_air_share(d, lit);
    v3 shaped =
        add(a.rayleigh, aerosol_in_skylight(a.aerosol, p, direction, phases.aureole_per_sr, lit));
    source = add_scaled(source, multiply(shaped, light.fluence), open * (0.25f / PI));
    /* Above the clouds the field adds little to that, and a guess at the sky will do. */
    v3 skylight = scaled(light.fluence, 0.15f);
    vm under = both(live, p.z < light_top_m());
    if (P.medium.layer_count > 0 && some(under))
        skylight = pick3(under, skylight_under(p, coloured), skylight);
    source = add_scaled(source, multiply(scattering, skylight),
                        (d.sky - open * P.light.open_sky_mean) * (1.0f / PI));
    if (uses(FEATURE_TWILIGHT))
        source = add(source, twilight_source(a, light.twilight, direction));
    return source;
}

/* Step number `count` toward end_m, behind cloud that lets `seen` of the air's light reach the eye.
 */
FN air_walk air_step(air_walk walk, ray r, air_phases phases, vf end_m, vf seen, vf jitter,
                     int count, vm live)
{
    air_stride next = air_stride_at(r, walk.t_m);
    vf to_m = pick(live, vmin(walk.t_m + next.length_m, end_m), walk.t_m);
    vf step_m = to_m - walk.t_m;

    /* A short hop within a cloud keeps the air of the last step. */
    vm changed = both(live, step_m > 0.02f * walk.t_m);
    if (P.sky.model == SKY_DOME || P.air.is_vacuum != 0) {
        /* The caller has set walk.radiance. */
        walk.extinction = air_at(altitude_along(r, walk.t_m + 0.5f * step_m)).extinction;
    } else if (some(changed)) {
        air_sample s = air_within(r, walk.t_m, step_m, both(changed, next.is_long));
        vf lit = sunlit_share(r, walk.t_m, step_m, vfract(jitter + 0.618034f * scalar_float(count)),
                              both(changed, next.shaded), changed);
        v3 source = air_source(s.mean, along(r, s.t_m), r.direction, phases, lit, jitter, changed);
        if (uses(FEATURE_LIGHTNING))
            source = add(source, multiply(add(s.mean.rayleigh, s.mean.aerosol),
                                          flash_in_air(r, walk.t_m, step_m)));
        walk.extinction = pick3(changed, s.mean.extinction, walk.extinction);
        walk.radiance = pick3(changed, divide(source, s.mean.extinction), walk.radiance);
    }
    if (uses(FEATURE_FALL | FEATURE_LOW_LAYER))
        walk = cross_curtain(walk, r, step_m, seen, jitter, live);
    else
        walk = cross_air(walk, step_m, seen);
    walk.t_m = to_m;
    return walk;
}

FN vm air_goes_on(air_walk walk, vf end_m)
{
    return both(walk.t_m<end_m, walk.through.x> 1.0e-7f);
}

/* Walks on to end_m. */
FN air_walk air_on(air_walk walk, ray r, vf end_m, vf seen, vf jitter, vm live)
{
    air_phases phases = air_phases_of(r);
    live = both(live, air_goes_on(walk, end_m));
    for (int i = 0; i < MOST_AIR_STEPS && some(live); i++) {
        walk = air_step(walk, r, phases, end_m, seen, jitter, i, live);
        live = both(live, air_goes_on(walk, end_m));
    }
    return walk;
}

#endif
