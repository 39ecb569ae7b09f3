/* Water on the land: a film that darkens it and mirrors the sky, and puddles. */
#ifndef WK_KERNELS_TERRAIN_WET_H
#define WK_KERNELS_TERRAIN_WET_H

#include "kernels/terrain/mottle.h"
#include "kernels/terrain/water.h"

/* Light that a film traps by total reflection meets the ground again, so dark ground loses nearly
 * half of its albedo and bright ground little (Angstrom 1925). */
FN v3 soaked(v3 albedo, vf wet)
{
    vf trapped = 0.46f * wet;
    return divide(scaled(albedo, 1.0f - trapped), add_scaled(grey(splat(1.0f)), albedo, -trapped));
}

/* Positive in the hollows of level ground that rain has filled. */
FN vf puddle_depth(v3 p, vf steep, mottle m, vf footprint_m)
{
    vf low = 0.8f * land_noise(p, 4, SALT_PUDDLES) * resolved(splat_i(4), footprint_m) +
             land_noise(p, 2, SALT_PUDDLES) * resolved(splat_i(2), footprint_m) +
             0.45f * land_noise(p, 0, SALT_PUDDLES) * resolved(splat_i(0), footprint_m);
    return low + 0.12f * m.grain.value - 1.0f + 0.72f * P.terrain.climate.puddles - 5.0f * steep;
}

STRUCT(sheen)
{
    v3 radiance;
    vf reflectance;
};

/* What a wet surface mirrors. Its slopes scatter by `roughness` about the normal, and those that
 * face the eye hide the rest. */
FN sheen sheen_of(v3 p, v3 normal, vf roughness, v3 view, v3 sun, ground_light light)
{
    normal = unit(add_scaled(normal, view, -vmax(roughness + 0.5f * dot3(view, normal), 0.0f)));
    vf cosine = vmax(-dot3(view, normal), 0.02f);
    v3 onward = add_scaled(view, normal, 2.0f * cosine);
    vf skyline = skyline_ahead(p, view);
    vf hidden = saturate(0.5f + (skyline - onward.z) / (0.01f + roughness));
    v3 land = multiply(add_scaled(light.sky, light.sun, vmax(sun.z, 0.0f)),
                       xyz(0.07f / PI, 0.095f / PI, 0.075f / PI));

    v3 facet = unit(subtract(sun, view));
    vf variance = square(roughness) + 1.0e-4f;
    vf glitter = water_reflectance(dot3(facet, sun)) *
                 vexp(2.0f * (dot3(facet, normal) - 1.0f) / variance) /
                 (4.0f * PI * variance * cosine);
    /* Under a low sun, its bumps shade each other. */
    glitter *= square(saturate(sun.z / (2.5f * roughness)));
    sheen s;
    s.reflectance = water_reflectance(cosine);
    s.radiance = add_scaled(scaled(lerp3(mirrored_sky(onward), land, hidden), s.reflectance),
                            light.sun, glitter);
    return s;
}

#endif
