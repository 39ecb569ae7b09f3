/* The light that the ground sends to the eye. */
#ifndef WK_KERNELS_VIEW_GROUND_H
#define WK_KERNELS_VIEW_GROUND_H

#include "kernels/light/ground.h"
#include "kernels/lightning/light.h"
#include "kernels/map/facades.h"
#include "kernels/terrain/cover.h"

/* What the slopes that hide part of the sky send instead, as irradiance from a whole hemisphere. */
FN v3 bounced_light(surface s, ground_light light, v3 sun, vf burial)
{
    vf snowy =
        vmax(smooth_step(-300.0f, 600.0f, s.ground.value - P.terrain.climate.snow_line_m), burial);
    v3 albedo = lerp3(xyz(0.1f, 0.1f, 0.07f), xyz(0.02f, 0.03f, 0.015f), s.kind.woods);
    albedo = lerp3(albedo, SNOW_ALBEDO, 0.65f * snowy);
    /* Under a low sun, the slopes around a shaded place are mostly shaded too. */
    vf sunny = lerp(saturate(2.0f * sun.z), 1.0f, s.sun_visibility);
    return multiply(albedo, add_scaled(light.sky, light.sun, 0.8f * sunny * vmax(sun.z, 0.0f)));
}

/* Lays the film and the puddles of a cover over its matt radiance. */
FN v3 with_sheen(v3 matt, cover c, v3 p, v3 view, v3 sun, ground_light light, vf footprint_m,
                 vm live)
{
    vf share = c.gloss + c.puddle;
    vm shines = both(live, share > 0.0f);
    if (!some(shines))
        return matt;
    vf still = c.puddle / vmax(share, 1.0e-6f);
    slope rings = rain_rings(p, pick(still > 0.0f, footprint_m, FAR_M));
    c.normal = unit(lerp3(c.normal, normal_of(rings), still));
    vf roughness = lerp(0.3f - 0.12f * P.terrain.climate.glaze, 0.01f + vsqrt(rings.value), still);
    sheen mirrored = sheen_of(p, c.normal, roughness, view, sun, light);
    return pick3(
        shines,
        add_scaled(scaled(matt, 1.0f - share * mirrored.reflectance), mirrored.radiance, share),
        matt);
}

FN v3 land_radiance(surface s, v3 view, v3 sun, ground_light light, vf width_m, vf footprint_m,
                    vm live)
{
    v3 p = s.position;
    mottle m = mottle_at(p, footprint_m, live);
    vf shown = trees_shown(width_m);
    vf tint = woods_tint(s, m, footprint_m);
    cover c = land_cover(s, m, view, width_m, footprint_m, live);
    c = under_canopy(c, foliage_albedo(broadleaf_share(p), tint), m, shown);
    /* A canopy shades itself under a slanting sun, and hides that when the sun is behind the eye.
     */
    vf behind = 0.5f - 0.5f * dot3(view, sun);
    vf facing = vmax(dot3(c.normal, sun), 0.0f);
    facing *= lerp(1.0f, (0.3f + 0.6f * behind) * (0.45f + 0.8f * facing), c.canopy);

    vm in_tree =
        both(live, both(shown * (s.kind.woods + 0.5f - 0.5f * steepness_of(s.ground)) > 0.0f,
                        p.z - s.ground.value > 0.6f + 0.05f * s.cell_m));
    in_tree = both(in_tree, s.map.cleared < 0.5f);
    if (some(in_tree)) {
        cover crown = crown_cover(c, p, tint, width_m, shown);
        c.albedo = pick3(in_tree, crown.albedo, c.albedo);
        c.openness = pick(in_tree, crown.openness, c.openness);
        c.gloss = pick(in_tree, 0.0f, c.gloss);
        c.puddle = pick(in_tree, 0.0f, c.puddle);
        vf slope_light = 0.45f + 0.75f * vmax(dot3(normal_of(s.ground), sun), 1.0f - s.kind.woods);
        /* Foliage lets some light through to its far side. */
        facing =
            pick(in_tree, vmax(0.2f + 0.8f * dot3(crown.normal, sun), 0.06f) * slope_light, facing);
    }
    facing *= s.sun_visibility;
    vm near_trees = both(both(live, facing > 0.0f), both(shown > 0.0f, outside_glade(p) > 0.0f));
    if (some(near_trees))
        facing *= pick(near_trees,
                       lerp(1.0f, tree_sunlight(p, sun, width_m, near_trees), 0.93f * shown), 1.0f);

    v3 ambient = lerp3(light.sky, bounced_light(s, light, sun, c.burial), s.kind.enclosure);
    v3 irradiance = add_scaled(scaled(ambient, c.openness), light.sun, facing);
    v3 matt = scaled(multiply(c.albedo, irradiance), 1.0f / PI);
    if (!uses(FEATURE_WET_GROUND))
        return matt;
    light.sun = scaled(light.sun, s.sun_visibility);
    return with_sheen(matt, c, p, view, sun, light, footprint_m, live);
}

FN drape drape_on(surface s, v3 view, vf width_m, vm live)
{
    glance g = pinpoint(s.position, 0.0f);
    g.view = view;
    g.normal = normal_of(s.ground);
    g.slant = vmax(-dot3(view, g.normal), 0.06f);
    g.width_m = 0.8f * width_m + 1.0e-3f;
    return drape_at(g, s.map.water, live);
}

/* Of land and water. */
FN v3 open_radiance(surface s, v3 view, v3 sun, ground_light light, vf width_m, vm live)
{
    /* A pixel covers a strip of slanting ground: take the side of a square as large. */
    vf footprint_m =
        vmax(width_m, 1.0e-4f) / vsqrt(vmax(vabs(dot3(view, normal_of(s.ground))), 0.02f));
    if (uses(FEATURE_MAP))
        s.map = drape_on(s, view, width_m, live);
    v3 radiance = grey(splat(0.0f));
    vm land = both(live, s.map.water < 1.0f);
    if (some(land))
        radiance =
            pick3(land, land_radiance(s, view, sun, light, width_m, footprint_m, land), radiance);
    vm water = both(live, s.map.water > 0.0f);
    if (some(water)) {
        light.sun = scaled(light.sun, s.sun_visibility);
        vf shallow = saturate(2.0f - 2.0f * s.kind.wet) * saturate(1.0f - 0.01f * s.cell_m);
        v3 wet = water_radiance(s.position, view, sun, light, pick(s.water, shallow, 0.4f),
                                footprint_m, water);
        radiance = pick3(water, lerp3(radiance, wet, s.map.water), radiance);
    }
    return radiance;
}

FN v3 ground_radiance(ray r, vf t_m, vf width_m, vf jitter, vm live)
{
    surface s = surface_at(r, t_m, width_m, live);
    ground_light light = ground_light_at(s.position, jitter, live);
    if (uses(FEATURE_LIGHTNING))
        light.sky = add(light.sky, flash_on_ground(s.position, normal_of(s.ground)));
    v3 sun = sun_direction_at(s.position);
    v3 view = unit(v3_of(r.direction.x, r.direction.y, climb_along(r, t_m)));
    v3 normal = normal_of(s.ground);
    v3 radiance = grey(splat(0.0f));
    if (uses(FEATURE_MAP)) {
        building_hit hit = building_at(r, t_m, live);
        s.sun_visibility *= building_sunlight(hit, s.position, both(live, s.sun_visibility > 0.0f));
        if (some(hit.is_met))
            radiance = building_radiance(hit, s, view, sun, light, width_m);
        normal = pick3(hit.is_met, building_normal(hit), normal);
        live = unless(live, hit.is_met);
    }
    if (P.light.is_ground_grey != 0) {
        vf facing = vmax(dot3(normal, sun), 0.0f) * s.sun_visibility;
        return scaled(add_scaled(light.sky, light.sun, facing), P.light.ground_albedo / PI);
    }
    if (!some(live))
        return radiance;
    return pick3(live, open_radiance(s, view, sun, light, width_m, live), radiance);
}

#endif
