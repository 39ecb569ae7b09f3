/* The radiance beyond the air: a smooth backdrop, and the sun, moon and stars in front of it. */
#ifndef WK_KERNELS_SKY_BEYOND_H
#define WK_KERNELS_SKY_BEYOND_H

#include "kernels/common/noise.h"
#include "kernels/sky/air.h"
#include "kernels/sky/tables.h"

/* Gai 2005. */
FN v3 dome_radiance(v3 direction)
{
    vf near = vmax(dot3(direction, xyz_of(P.sky.dome.sun)), 0.0f);
    v3 colour =
        lerp3(xyz_of(P.sky.dome.horizon), xyz_of(P.sky.dome.zenith), vpow(direction.z, 0.2f));
    return scaled(colour, DOME_WHITE * lerp(P.sky.dome.sun_min, P.sky.dome.sun_max, square(near)));
}

/* Far things fade into the dome, and far land into its horizon, so that no line crosses it. */
FN v3 dome_haze(v3 direction, vm grounded)
{
    return dome_radiance(
        v3_of(direction.x, direction.y, pick(grounded, vmin(direction.z, 0.0f), direction.z)));
}

/* The dome, or the night's glow. Half of that is airglow from a shell 90 km up, which a low ray
 * crosses at a slant (van Rhijn 1921). */
FN v3 backdrop_radiance(v3 direction)
{
    if (P.sky.model == SKY_DOME)
        return dome_radiance(direction);
    if (P.sky.glow <= 0.0f)
        return grey(splat(0.0f));
    return grey(P.sky.glow * (0.5f + 0.5f / vsqrt(0.028f + 0.972f * square(direction.z))));
}

/* After sunset the edge of the Earth's shadow crosses the high air, which then needs shorter steps
 * or shows as bands of colour. This scales them. */
FN vf twilight_pace(vf altitude_m)
{
    if (P.sky.glow <= 0.0f)
        return splat(1.0f);
    vf sun_height = splat(P.sky.sun_direction[2]);
    return 1.0f - 0.75f * smooth_step(-0.02f, -0.07f, sun_height) *
                      smooth_step(-0.33f, -0.28f, sun_height) *
                      smooth_step(4.0e3f, 12.0e3f, altitude_m);
}

/* What a metre of air scatters of daylight.twilight, to an eye that looks in a direction. */
FN v3 twilight_source(air a, v3 twilight, v3 direction)
{
    vf cos_angle = dot3(direction, xyz_of(P.sky.sun_direction));
    return multiply(twilight, add_scaled(scaled(a.rayleigh, rayleigh_phase_per_sr(cos_angle)),
                                         a.aerosol, aerosol_phase_per_sr(cos_angle)));
}

/* For an irradiance of 1. The rim is blurred over a pixel, so that a small picture neither misses
 * the sun nor changes its energy. */
FN vf sun_disc(v3 direction)
{
    v3 apart = subtract(direction, xyz_of(P.sky.sun_direction));
    float blur_rad = 0.8f * P.view.pixel_rad + 1.0e-5f;
    vf radius_rad = vmax(splat(SUN_RADIUS_RAD), blur_rad);
    vf angle_rad = vsqrt(dot3(apart, apart));
    return saturate(0.5f + (radius_rad - angle_rad) * (0.5f / blur_rad)) /
           (PI * (square(radius_rad) + blur_rad * blur_rad * (1.0f / 3.0f)));
}

/* A point of irradiance 1, spread over a spot. */
FN vf spot_radiance(v3 apart, vf per_square_rad)
{
    vf inside = vmax(1.0f - dot3(apart, apart) * per_square_rad, 0.0f);
    return inside * square(inside) * per_square_rad * (4.0f / PI);
}

/* The way out of the moon's surface at a point of its disc, whose radius is 1. */
FN v3 moon_normal(vf east, vf north)
{
    return v3_of(east, north, vsqrt(vmax(1.0f - square(east) - square(north), 0.0f)));
}

/* Over the disc's mean. The plains are a little over half as bright as the highlands. */
FN vf moon_albedo(v3 normal)
{
    vf rough = noise_at(5.0f * normal.x, 5.0f * normal.y, 1) +
               0.6f * noise_at(13.0f * normal.x, 13.0f * normal.y, 2) +
               0.4f * noise_at(31.0f * normal.x, 31.0f * normal.y, 3);
    vf plain = splat(0.0f);
    for (int i = 0; i < MOON_MARIA; i++) {
        v3 apart = subtract(normal, xyz_of(P.sky.moon.maria[i].middle));
        plain += vexp2(-1.3f * dot3(apart, apart) * square(splat(P.sky.moon.maria[i].per_rad)));
    }
    return (1.235f + 0.14f * rough) *
           (1.0f - 0.48f * smooth_step(0.3f, 0.7f, plain + 0.3f * rough));
}

/* By the law of Lommel and Seeliger, as a mean over a pixel: a crescent may be thinner than one. */
FN vf moon_shading(vf east, vf north, float pixel)
{
    vf sum = splat(0.0f);
    for (int i = 0; i < 55; i++) {
        /* A Fibonacci lattice. */
        v3 normal =
            moon_normal(east + pixel * ((scalar_float(i) + 0.5f) / 55.0f - 0.5f),
                        north + pixel * (vfract(splat(0.618034f * scalar_float(i))) - 0.5f));
        vf lit = vmax(dot3(normal, xyz_of(P.sky.moon.light)), 0.0f);
        sum += pick(normal.z > 0.0f, lit / (lit + normal.z + 1.0e-6f), 0.0f);
    }
    return sum * (1.0f / 55.0f);
}

/* For an irradiance of 1. A moon that is smaller than a pixel is a spot, like a star. */
FN vf moon_disc(v3 apart)
{
    float radius_rad = P.sky.moon.radius_rad;
    float spot = P.sky.spot_rad / radius_rad;
    vf east = dot3(apart, xyz_of(P.sky.moon.east)) / radius_rad;
    vf north = dot3(apart, xyz_of(P.sky.moon.north)) / radius_rad;
    vf disc = moon_shading(east, north, spot / 1.7f) * moon_albedo(moon_normal(east, north));
    return lerp(disc * P.sky.moon.per_sr,
                spot_radiance(apart, 1.0f / square(splat(P.sky.spot_rad))),
                smooth_step(1.0f, 2.0f, splat(spot)));
}

FN v3 three_of_stars(vi index)
{
    return v3_of(load_f(stars, index), load_f(stars, index + 1), load_f(stars, index + 2));
}

FN v3 star_radiance(v3 direction, vm live)
{
    int cells = P.sky.star_cells;
    float middle = 0.5f * scalar_float(cells);
    vf spread = middle / (STAR_CHART_RADIUS * vmax(1.0f + direction.z, 0.1f));
    pair list =
        load_pair(stars, clamp_index(to_int(middle + spread * direction.y), cells - 1) * cells +
                             clamp_index(to_int(middle + spread * direction.x), cells - 1));
    v3 sum = grey(splat(0.0f));
    vi next = list.first;
    for (live = both(live, next < list.second); some(live); live = both(live, next < list.second)) {
        vi star = cells * cells + 1 + next * STAR_WORDS;
        vf spot = spot_radiance(subtract(direction, three_of_stars(star)), load_f(stars, star + 3));
        if (some(spot > 0.0f))
            sum = add_scaled(sum, three_of_stars(star + 4), pick(live, spot, 0.0f));
        next = pick_i(live, next + 1, next);
    }
    return sum;
}

/* The sun, the moon and the stars, for rays that come straight from the eye. Scattered light has
 * them already: in the beam P.sun, and in the backdrop. */
FN v3 celestial_radiance(v3 direction, vm live)
{
    if (P.sky.model != SKY_PHYSICAL || P.view.projection == VIEW_MIRROR ||
        is_hosted(HOST_SKY | HOST_DISCS))
        return grey(splat(0.0f));
    v3 radiance = grey(pick(live, sun_disc(direction), 0.0f));
    v3 apart = subtract(direction, xyz_of(P.sky.moon.direction));
    vf beside_moon_rad = vsqrt(dot3(apart, apart)) - P.sky.moon.radius_rad;
    vm on_moon = both(live, beside_moon_rad < P.sky.spot_rad);
    if (some(on_moon))
        radiance = add_scaled(radiance, xyz_of(P.sky.moon.irradiance),
                              pick(on_moon, moon_disc(apart), 0.0f));
    if (P.sky.star_cells > 0)
        radiance = add(radiance, star_radiance(direction, both(live, beside_moon_rad > 0.0f)));
    return radiance;
}

#endif
