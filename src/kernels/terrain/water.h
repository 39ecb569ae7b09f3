/* The light that leaves water. */
#ifndef WK_KERNELS_TERRAIN_WATER_H
#define WK_KERNELS_TERRAIN_WATER_H

#include "kernels/light/ground.h"
#include "kernels/terrain/grids.h"
#include "kernels/terrain/rings.h"
#include "kernels/view/mirror.h"

#define LONGEST_WAVE_OCTAVE 4
#define WAVE_OCTAVES 8
#define WAVE_FACETS 4

/* The slope of the waves that a pixel resolves. Its value is the mean square slope of the rest. */
FN slope waves_at(v3 p, vf footprint_m, vm live)
{
    /* Gusts and slicks. */
    vf gust = 1.0f + 0.7f * land_noise(p, 11, SALT_WAVES) * resolved(splat_i(11), footprint_m) +
              0.5f * land_noise(p, 8, SALT_WAVES) * resolved(splat_i(8), footprint_m);
    vf variance = P.terrain.wave_variance * vmax(gust, 0.2f);
    /* Each octave adds about as much slope (Phillips 1958), but long waves need a strong wind. */
    vf each = vsqrt(variance * (0.8f / WAVE_OCTAVES));
    slope waves = level_ground(variance);
    for (int i = 0; i < WAVE_OCTAVES; i++) {
        vi octave = splat_i(LONGEST_WAVE_OCTAVE - i);
        vf size = each * resolved(octave, 1.5f * footprint_m) *
                  vmin(splat(P.terrain.wave_variance * 8.0f + 0.2f * scalar_float(i)), 1.0f);
        if (!some(both(live, size > 0.0f)))
            break;
        slope wave = land_slope(p, octave, SALT_WAVES);
        vf downwind = 0.6f * (wave.dx * P.terrain.wind[0] + wave.dy * P.terrain.wind[1]);
        waves.dx += size * (0.6f * wave.dx + downwind * P.terrain.wind[0]);
        waves.dy += size * (0.6f * wave.dy + downwind * P.terrain.wind[1]);
        waves.value -= square(size);
    }
    if (uses(FEATURE_WET_GROUND)) {
        slope rings = rain_rings(p, footprint_m);
        waves.value += rings.value;
        waves.dx += rings.dx;
        waves.dy += rings.dy;
    }
    return waves;
}

/* Schlick's (1994) form, for an index of 1.33. */
FN vf water_reflectance(vf cosine)
{
    vf grazing = saturate(1.0f - cosine);
    return 0.02f + 0.98f * grazing * square(square(grazing));
}

/* The slope up to the land that lies ahead of a point. */
FN vf skyline_ahead(v3 p, v3 view)
{
    v3 ahead = unit(xyz(view.x, view.y + 1.0e-6f, 0.0f));
    vf rise = splat(0.0f);
    float away_m = 40.0f;
    for (int i = 0; i < 9 && !TERRAIN_IS_FLAT; i++) {
        rise = vmax(rise, (terrain_height_m(add_scaled(p, ahead, away_m)) - p.z) * (1.0f / away_m));
        away_m *= 1.9f;
    }
    return rise;
}

/* `view` is the ray's direction at the water, and light.sun has the terrain's shadow in it. */
FN v3 water_radiance(v3 p, v3 view, v3 sun, ground_light light, vf shallow, vf footprint_m, vm live)
{
    slope waves = waves_at(p, footprint_m, live);
    /* Of the waves within a pixel, a low eye sees mostly the sides that face it. */
    vf spread = vsqrt(waves.value);
    vf lean = 1.2f * waves.value / (spread + 1.5f * vabs(view.z));
    v3 daylight_on_level = add_scaled(light.sky, light.sun, vmax(sun.z, 0.0f));
    v3 land = multiply(xyz(0.035f / PI, 0.05f / PI, 0.05f / PI), daylight_on_level);
    vf skyline = skyline_ahead(p, view);
    v3 sky = grey(splat(0.0f));
    vf reflectance = splat(0.0f);
    for (int i = 0; i < WAVE_FACETS; i++) {
        /* Facets on a spiral stand for the slopes that the pixel does not resolve. */
        vf turns = splat(0.618f * scalar_float(i));
        vf size = spread * vsqrt(splat(1.4f * (scalar_float(i) + 0.5f) / WAVE_FACETS));
        vf back = vmax(lean + size * cos_turns(turns), 0.3f * lean - vabs(view.z) * 0.3f);
        vf aside = size * sin_turns(turns);
        v3 normal = unit(xyz(-waves.dx - back * view.x + aside * view.y,
                             -waves.dy - back * view.y - aside * view.x, 1.0f));
        vf cosine = vmax(-dot3(view, normal), 0.02f);
        vf share = water_reflectance(cosine) * (1.0f / WAVE_FACETS);
        v3 onward = add_scaled(view, normal, 2.0f * cosine);
        vf hidden =
            saturate((skyline - vabs(onward.z)) / (0.005f + spread) + vmin(8.0f * skyline, 0.5f));
        sky = add_scaled(sky, lerp3(mirrored_sky(onward), land, hidden), share);
        reflectance += share;
    }

    /* Glitter comes from facets whose slopes are Gaussian (Cox and Munk 1954). */
    v3 facet = unit(subtract(sun, view));
    vf upright = vmax(facet.z, 0.05f);
    vf tilt = square(facet.x / upright + waves.dx) + square(facet.y / upright + waves.dy);
    vf glitter =
        water_reflectance(dot3(facet, sun)) * vexp(-tilt / waves.value) /
        (4.0f * PI * waves.value * square(square(upright)) * vmax(vabs(view.z), 0.5f * spread));

    v3 body = lerp3(xyz(0.003f, 0.012f, 0.028f), xyz(0.02f, 0.07f, 0.07f), shallow);
    v3 upwelling = multiply(body, daylight_on_level);
    return add_scaled(add_scaled(sky, upwelling, (1.0f - reflectance) / PI), light.sun, glitter);
}

#endif
