/* The light that walls and roofs send to the eye. Windows and the slopes of roofs are painted on.
 */
#ifndef WK_KERNELS_MAP_FACADES_H
#define WK_KERNELS_MAP_FACADES_H

#include "kernels/map/buildings.h"
#include "kernels/terrain/snow.h"
#include "kernels/terrain/wet.h"

#define STOREY_M 3.1f
#define ROOF_RUN_M 7.0f /* from the eaves to where a pitched roof turns level */
#define ROOF_SLOPE 0.45f

STRUCT(facade)
{
    v3 albedo;
    v3 normal;
    vf glass;    /* its share of the pixel */
    vf openness; /* to the sky that it faces */
};

/* The integral from 0 to x of a pattern that is 1 in the middle `duty` of each unit. */
FN vf stripes_up_to(vf x, vf duty)
{
    return vfloor(x) * duty + vclamp(vfract(x) - 0.5f + 0.5f * duty, 0.0f, duty);
}

/* Its mean over a stretch. */
FN vf stripes(vf x, vf duty, vf span)
{
    x = vfract(x);
    span = vmax(span, 1.0e-3f);
    return (stripes_up_to(x + 0.5f * span, duty) - stripes_up_to(x - 0.5f * span, duty)) / span;
}

/* The same for a building wherever it lies in the buffer. */
FN vu building_hash(vi shape)
{
    pair corner = load_pair(map, shape + BOX_WEST);
    return hash_point(corner.first, corner.second, splat_i(0));
}

FN facade wall_facade(building_hit hit, surface s, v3 view, vf width_m)
{
    facade f;
    f.normal = building_normal(hit);
    vu hash = building_hash(hit.shape);
    vf height_m = load_f(map, hit.shape + SHAPE_SIZE);
    vf length_m = vsqrt(dot3(hit.wall, hit.wall) + 1.0e-6f);
    vf bays = vfloor(length_m / (2.6f + 1.2f * random_part(hash, 0)));
    vf bay = hit.along * bays;
    vf storey = (load_f(map, hit.shape + BOX_TOP) - s.position.z - 0.5f) * (1.0f / STOREY_M);
    vf wide = width_m * bays / (length_m * vmax(vabs(dot3(view, f.normal)), 0.1f));
    vf tall = width_m / (STOREY_M * vsqrt(vmax(1.0f - square(view.z), 0.01f)));

    /* Tall blocks are likelier to have balconies, in bands. */
    vm banded = random_part(hash, 1) * height_m > 11.0f;
    vf above_m = s.position.z - s.ground.value;
    vu pane = hash_point(to_int(bay), to_int(vmax(storey, 0.0f)), to_signed(hash));
    f.glass = stripes(bay, pick(banded, 0.88f, 0.38f), wide) * stripes(storey, splat(0.5f), tall) *
              pick(both(bays > 0.0f, storey > 0.0f), saturate(2.0f * above_m - 1.0f), 0.0f);
    /* Some have their blinds down. */
    f.glass *= lerp(0.5f + 0.5f * vsqrt(random_part(pane, 0)), 0.83f, saturate(wide));
    f.albedo = scaled(colour_of(load_i(map, hit.shape + SHAPE_COLOUR)),
                      0.95f + 0.15f * land_noise(sheared(s.position, splat_i(3)), 3, SALT_MOTTLE));
    f.openness = 0.55f + 0.45f * saturate(above_m * (1.0f / 15.0f));
    return f;
}

/* The outline of each lane's own building. */
FN outline roof_outline(vi shape, v3 p, vm live)
{
    outline o;
    o.distance_m = splat(ROOF_RUN_M);
    o.toward = xyz(1.0f, 0.0f, 0.0f);
    o.inside = live;
    for (int box = P.map.buildings_first; box < P.map.buildings_end;) {
        int past = PAST_BOX(box);
        vm within = both(live, both(shape >= box, shape < past));
        if (some(within) && load_one(map, box + BOX_COUNT) == 0) {
            box += GROUP_WORDS;
            continue;
        }
        if (some(within)) {
            outline own = outline_at(box, p, splat(ROOF_RUN_M), within);
            o.distance_m = pick(within, own.distance_m, o.distance_m);
            o.toward = pick3(within, own.toward, o.toward);
        }
        box = past;
    }
    return o;
}

FN facade roof_facade(building_hit hit, surface s, vf width_m, vm live)
{
    outline o = roof_outline(hit.shape, s.position, live);
    vm pitched = (load_i(map, hit.shape + SHAPE_STYLE) & STYLE_PITCHED) != 0;
    vm sloping = both(pitched, o.distance_m < ROOF_RUN_M - 0.01f);
    mottle m = mottle_at(s.position, width_m, live);
    facade f;
    f.normal = unit(add_scaled(xyz(0.0f, 0.0f, 1.0f), o.toward, pick(sloping, ROOF_SLOPE, 0.0f)));
    f.albedo = scaled(colour_of(load_i(map, hit.shape + SHAPE_ROOF)),
                      1.0f + 0.25f * m.clumps + 0.15f * m.grain.value);
    /* A level roof lies behind a parapet. */
    vf parapet = pick(pitched, 0.0f, line_share(o.distance_m, splat(0.45f), width_m + 0.02f));
    f.albedo = lerp3(f.albedo, colour_of(load_i(map, hit.shape + SHAPE_COLOUR)), parapet);
    f.openness = pick(pitched, 1.0f, vmin(0.6f + 0.25f * o.distance_m + 0.4f * parapet, 1.0f));
    f.albedo = lerp3(soaked(f.albedo, splat(P.terrain.climate.wetness)), FRESH_SNOW_ALBEDO,
                     smooth_step(0.0f, 0.5f, fresh_snow_burial(s.position.z, m)));
    f.glass = splat(0.0f);
    return f;
}

FN v3 facade_radiance(facade f, surface s, v3 view, v3 sun, ground_light light)
{
    v3 on_level = add_scaled(light.sky, light.sun, 0.7f * vmax(sun.z, 0.0f));
    v3 ambient = lerp3(multiply(on_level, xyz(0.24f, 0.22f, 0.18f)), light.sky,
                       (0.5f + 0.5f * f.normal.z) * (1.0f - s.kind.enclosure));
    v3 irradiance = add_scaled(scaled(ambient, f.openness), light.sun,
                               vmax(dot3(f.normal, sun), 0.0f) * s.sun_visibility);
    v3 albedo = lerp3(f.albedo, grey(splat(0.03f)), f.glass);
    v3 onward = add_scaled(view, f.normal, -2.0f * dot3(view, f.normal));
    onward.z = vabs(onward.z);
    return add_scaled(scaled(multiply(albedo, irradiance), 1.0f / PI), mirrored_sky(onward),
                      0.07f * f.glass * f.openness);
}

FN v3 building_radiance(building_hit hit, surface s, v3 view, v3 sun, ground_light light,
                        vf width_m)
{
    v3 radiance = facade_radiance(wall_facade(hit, s, view, width_m), s, view, sun, light);
    vm roof = both(hit.is_met, dot3(hit.wall, hit.wall) == 0.0f);
    if (!some(roof))
        return radiance;
    return pick3(roof, facade_radiance(roof_facade(hit, s, width_m, roof), s, view, sun, light),
                 radiance);
}

#endif
