/* The light in a cloudless atmosphere over black ground, for a sun of irradiance 1. The light field
 * adds what clouds and the ground do to it. */
#ifndef WK_KERNELS_SKY_TABLES_H
#define WK_KERNELS_SKY_TABLES_H

#include "kernels/common/packing.h"
#include "kernels/common/ray.h"

/* Each table holds two colours. Tables 0 and 1 are steps of the solution. */
#define AIR_TABLE_DAYLIGHT 2   /* the sun's transmittance, and the diffuse fluence */
#define AIR_TABLE_IRRADIANCE 3 /* diffuse irradiance from above, and from below */

/* After them comes one plane of bytes: the aureole's share of the fluence, in red and in blue; and
 * the irradiance of the rest, from above and from below, over its own fluence. */
#define AIR_SHAPE_FIRST (12 * AIR_COLUMNS * AIR_ROWS)

#define SUN_RADIUS_RAD 0.00465f

/* Columns crowd around the horizon, where light changes fastest. */
#define AIR_COLUMN_OF_HORIZON 36.0f
#define AIR_COLUMNS_PER_ROOT 54.5f

/* A word holds two logarithms, each over 28 e-folds down from e^2. */
#define AIR_LOG_TOP 2.0f
#define AIR_DARKEST 5.1e-12f
#define AIR_LOG_STEP (28.0f / 65535.0f)

FN vi encode_air(vf first, vf second)
{
    vf a = (AIR_LOG_TOP - vlog(vmax(first, 1.0e-20f))) * (1.0f / AIR_LOG_STEP);
    vf b = (AIR_LOG_TOP - vlog(vmax(second, 1.0e-20f))) * (1.0f / AIR_LOG_STEP);
    return to_int(vclamp(a + 0.5f, 0.0f, 65535.0f)) |
           to_signed(to_unsigned(to_int(vclamp(b + 0.5f, 0.0f, 65535.0f))) << 16);
}

FN vf first_code(vi word)
{
    return to_float(word & 0xffff);
}

FN vf second_code(vi word)
{
    return to_float(to_signed(to_unsigned(word) >> 16));
}

/* The sine of the horizon's elevation. */
FN vf horizon_height(vf altitude_m)
{
    return -vsqrt(vmax(altitude_m - P.air.floor_m, 0.0f) * (4.0f * P.view.half_curvature_per_m));
}

STRUCT(two_colours)
{
    v3 first;
    v3 second;
};

FN between air_table_place(int first, vf altitude_m, vf sun_height)
{
    vf above = sun_height - horizon_height(altitude_m);
    vf root = vsqrt(vabs(above));
    vf column = AIR_COLUMN_OF_HORIZON + AIR_COLUMNS_PER_ROOT * pick(above < 0.0f, -root, root);
    vf row = vsqrt(vmax(altitude_m - P.air.floor_m, 0.0f) * (1.0f / AIR_TOP_M)) *
             scalar_float(AIR_ROWS - 1);
    return grid_between(splat_i(first), AIR_COLUMNS, AIR_ROWS, column, row);
}

FN two_colours air_table_at(int table, vf altitude_m, vf sun_height)
{
    two_colours colours;
    if (P.air.is_vacuum != 0) {
        colours.second = grey(splat(AIR_DARKEST));
        colours.first = grey(splat(table == AIR_TABLE_IRRADIANCE ? AIR_DARKEST : 1.0f));
        return colours;
    }
    between at = air_table_place(3 * table * AIR_COLUMNS * AIR_ROWS, altitude_m, sun_height);
    huddle cells = huddle_at(at.index);
    vf first[3];
    vf second[3];
    UNROLLED
    for (int c = 0; c < 3; c++) {
        pair near = load_huddle(air_tables, c * AIR_COLUMNS * AIR_ROWS, cells);
        pair far = load_huddle(air_tables, (c * AIR_ROWS + 1) * AIR_COLUMNS, cells);
        first[c] = vexp(AIR_LOG_TOP - AIR_LOG_STEP * bilinear(first_code, near, far, at));
        second[c] = vexp(AIR_LOG_TOP - AIR_LOG_STEP * bilinear(second_code, near, far, at));
    }
    colours.first = xyz_of(first);
    colours.second = xyz_of(second);
    return colours;
}

/* The share of the sun's disc above the horizon. */
FN vf sun_above_horizon(vf altitude_m, vf sun_height)
{
    return smooth_step(-SUN_RADIUS_RAD, SUN_RADIUS_RAD, sun_height - horizon_height(altitude_m));
}

STRUCT(daylight)
{
    v3 sun;      /* irradiance across the beam */
    v3 fluence;  /* of the light that the air has scattered */
    v3 twilight; /* the sun's irradiance on high air, once P.sun is no longer the sun */
};

FN daylight daylight_from(int table, vf altitude_m, vf sun_height)
{
    two_colours colours = air_table_at(table, altitude_m, sun_height);
    daylight light;
    light.sun = scaled(colours.first, sun_above_horizon(altitude_m, sun_height));
    light.fluence = colours.second;
    light.twilight = grey(splat(0.0f));
    return light;
}

/* The beam and the sky, by day or night. */
FN daylight daylight_at(v3 p)
{
    daylight light = daylight_from(AIR_TABLE_DAYLIGHT, p.z, sun_height_at(p));
    if (P.sky.model == SKY_DOME) {
        light.fluence = xyz_of(P.sky.backdrop_fluence);
    } else if (P.sky.glow > 0.0f) {
        v3 strength = xyz_of(P.sun.irradiance);
        light.sun = multiply(light.sun, strength);
        light.fluence = add(multiply(light.fluence, strength), xyz_of(P.sky.backdrop_fluence));
    }
    if (uses(FEATURE_TWILIGHT)) {
        daylight dusk =
            daylight_from(AIR_TABLE_DAYLIGHT, p.z, height_at(p, xyz_of(P.sky.sun_direction)));
        light.twilight = scaled(dusk.sun, P.sky.twilight);
        light.fluence = add_scaled(light.fluence, dusk.fluence, P.sky.twilight);
    }
    return light;
}

/* Aerosol scatters forward, so it hands on the shape of the diffuse light: bright around the sun,
 * and uneven from zenith to nadir. This weights its scattering by that shape, where it
 * is in sunshine and dense enough to matter. */
FN v3 aerosol_in_skylight(v3 aerosol_per_m, v3 p, v3 direction, vf aureole_per_sr, vf lit)
{
    vf weight = lit * (1.0f - P.sky.twilight) * saturate(aerosol_per_m.y * 1.0e6f - 0.5f);
    if (!some(weight > 0.0f))
        return aerosol_per_m;
    between at = air_table_place(AIR_SHAPE_FIRST, p.z, sun_height_at(p));
    pair near = load_pair(air_tables, at.index);
    pair far = load_pair(air_tables, at.index + AIR_COLUMNS);
    vf red = bilinear(first_byte, near, far, at);
    vf blue = bilinear(second_byte, near, far, at);
    v3 aureole = v3_of(red, 0.5f * (red + blue), blue);
    vf above = bilinear(third_byte, near, far, at) * (1.0f / 255.0f);
    vf below = bilinear(fourth_byte, near, far, at) * (1.0f / 255.0f);
    /* The field with those irradiances that is linear on each side of the horizon. */
    float g = P.air.aerosol_g;
    vf uneven = 3.0f * (above - below) * direction.z +
                12.0f * g * (above + below - 0.5f) * (vabs(direction.z) - 0.5f);
    vf rest = 1.0f + g * vmax(uneven, -1.0f);
    v3 gain =
        add_scaled(grey(rest), aureole, (4.0f * PI * aureole_per_sr - rest) * (1.0f / 255.0f));
    return multiply(aerosol_per_m, lerp3(grey(splat(1.0f)), gain, weight));
}

/* The clear sky's irradiance on level ground. */
FN v3 skylight_at(v3 p)
{
    v3 irradiance = xyz_of(P.sky.backdrop_irradiance);
    if (P.sky.model == SKY_DOME)
        return irradiance;
    if (uses(FEATURE_TWILIGHT)) {
        vf height = height_at(p, xyz_of(P.sky.sun_direction));
        irradiance = add_scaled(irradiance, air_table_at(AIR_TABLE_IRRADIANCE, p.z, height).first,
                                P.sky.twilight);
    }
    return add(irradiance, multiply(air_table_at(AIR_TABLE_IRRADIANCE, p.z, sun_height_at(p)).first,
                                    xyz_of(P.sun.irradiance)));
}

#endif
