/* What a flash adds to cloud, to air and rain, and to the ground. */
#ifndef WK_KERNELS_LIGHTNING_LIGHT_H
#define WK_KERNELS_LIGHTNING_LIGHT_H

#include "kernels/lightning/lamps.h"
#include "kernels/sky/air.h"

/* The last of the way to a point of cloud is marched, since the shells are too coarse for lobes. */
#define NEAR_FLASH_M 700.0f
#define NEAR_FLASH_STEPS 7

FN v3 flash_colour(vf amount)
{
    return scaled(xyz_of(P.flash.colour), amount);
}

FN vf near_flash_depth(v3 p, v3 toward, vf width_m, vf jitter, vm live)
{
    float unit_m = NEAR_FLASH_M / scalar_float(NEAR_FLASH_STEPS * NEAR_FLASH_STEPS);
    vf depth = splat(0.0f);
    for (int i = 0; i < NEAR_FLASH_STEPS; i++) {
        vf t_m = unit_m * square(scalar_float(i) + 0.4f + 0.2f * jitter);
        mixture c = medium_at(add_scaled(p, toward, t_m), width_m + 0.1f * t_m, live);
        depth += c.extinction_per_m * (unit_m * scalar_float(2 * i + 1));
    }
    return depth;
}

/* From -1 to 1: how much more cloud than air lies about a point. It is 0 on a flat surface. */
FN vf enclosure_at(v3 p, float radius_m, vf width_m, vm live)
{
    vf sum = splat(0.0f);
    for (int i = 0; i < 6; i++) {
        float reach_m = scalar_float(1 - 2 * (i & 1)) * radius_m;
        v3 q = v3_of(p.x + pick(splat_i(i >> 1) == 0, reach_m, 0.0f),
                     p.y + pick(splat_i(i >> 1) == 1, reach_m, 0.0f),
                     p.z + pick(splat_i(i >> 1) == 2, reach_m, 0.0f));
        vf inside_m = medium_at(q, width_m + 0.08f * radius_m, live).inside_m;
        sum += vclamp(inside_m * (1.5f / radius_m), -1.0f, 1.0f);
    }
    return sum * (1.0f / 6.0f);
}

/* Light that diffuses out of a cloud leaves by its clefts, and little is left for its bulges. */
FN vf cleft_gain(v3 p, vf width_m, vm live)
{
    vf enclosure = splat(0.0f);
    for (int k = 0; k < 2; k++)
        enclosure +=
            enclosure_at(p, P.flash.cleft_m * (1.0f - 0.7f * scalar_float(k)), width_m, live);
    return vexp(vclamp(P.flash.cleft_gain * enclosure, -1.6f, 1.0f));
}

/* The radiance of the cloud that a ray meets. */
FN v3 flash_on_cloud(ray r, vf t_m, vf jitter, vm live)
{
    v3 p = along(r, t_m);
    vf width_m = cloud_detail_m(t_m);
    vf radiance = splat(0.0f);
    for (int is_within = 0; is_within < 2; is_within++) {
        int first = is_within * P.flash.open_count;
        int end = P.flash.open_count + is_within * (P.flash.lamp_count - P.flash.open_count);
        if (first == end)
            continue;
        lamplight light = lamplight_at(first, end, p, splat(NEAR_FLASH_M));
        v3 toward = unit(add(scaled(light.toward, 1.0f / light.lux), xyz(0.0f, 0.0f, 1.0e-4f)));
        vf depth = near_flash_depth(p, toward, width_m, jitter, live);
        vf share = light.share / light.lux;
        vf per_sr = let_through(1.0f / (1.0f + SLAB_PER_DEPTH * share * depth)) * (0.8f / PI);
        vm buried = both(live, depth > 2.0f);
        if (is_within != 0 && some(buried))
            per_sr *= pick(
                buried, lerp(1.0f, cleft_gain(p, width_m, buried), smooth_step(2.0f, 12.0f, depth)),
                1.0f);
        /* A wisp in front of the light shines. */
        per_sr += vexp(-0.3f * depth) * hg_phase_per_sr(dot3(r.direction, toward), splat(0.55f));
        radiance += light.lux * per_sr;
    }
    return flash_colour(radiance);
}

/* The arctangent, to a sixth of a degree. */
FN vf rough_atan(vf x)
{
    vf part = 0.596227f * vabs(x);
    return pick(x < 0.0f, -0.5f * PI, 0.5f * PI) * (part + x * x) / (1.0f + 2.0f * part + x * x);
}

/* The radiance that air or rain would have, were it endless: its mean over a stretch of a ray. The
 * inverse square is integrated in closed form, so a long stretch keeps the glow about a lamp. */
FN v3 flash_in_air(ray r, vf from_m, vf length_m)
{
    length_m = vmax(length_m, 10.0f);
    v3 start = along(r, from_m);
    vf radiance = splat(0.0f);
    for (int number = 0; number < P.flash.lamp_count; number++) {
        lamp l = lamp_of(number);
        v3 to_m = subtract(l.position, start);
        vf abreast_m = dot3(to_m, r.direction);
        vf miss_m = vsqrt(vmax(dot3(to_m, to_m) - square(abreast_m), 0.0f) + square(l.radius_m));
        vf swept = rough_atan((length_m - abreast_m) / miss_m) + rough_atan(abreast_m / miss_m);
        v3 away_m = add_scaled(scaled(to_m, -1.0f), r.direction,
                               lerp(vclamp(abreast_m, 0.0f, length_m), 0.5f * length_m, 0.3f));
        vf distance_m = vsqrt(dot3(away_m, away_m) + square(l.radius_m));
        vf cos_angle = -dot3(away_m, r.direction) / distance_m;
        radiance += l.intensity * let_through(slab_share(number, away_m, distance_m)) *
                    hg_phase_per_sr(cos_angle, splat(0.35f)) * vmax(swept, 0.0f) /
                    (miss_m * length_m);
    }
    return flash_colour(radiance);
}

/* The irradiance on a surface. Part of it comes from all of the lit cloud, and casts no shadow. */
FN v3 flash_on_ground(v3 p, v3 normal)
{
    lamplight light = lamplight_at(0, P.flash.lamp_count, p, splat(0.0f));
    return flash_colour(vmax(dot3(light.toward, normal), 0.0f) + 0.12f * light.lux);
}

#endif
