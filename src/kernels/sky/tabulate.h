/* Solves the light of the cloudless atmosphere.
 *
 * Aerosol is scaled by similarity: the share g of its scattering counts as going straight on, and
 * the rest as isotropic (van de Hulst 1980), so few directions are needed even in thick haze. Pass
 * 0 finds the scaled beam. Pass 1 gathers its first scattering, and sums the later orders as a
 * geometric series (Hillaire 2020). Pass 2 gathers once more, from that estimate. What went
 * straight on after scattering is the aureole. */
#ifndef WK_KERNELS_SKY_TABULATE_H
#define WK_KERNELS_SKY_TABULATE_H

#include "kernels/sky/air.h"
#include "kernels/sky/tables.h"

#define AIR_GATHER_HEIGHTS 8
#define AIR_GATHER_BEARINGS 3

STRUCT(gathered_air)
{
    v3 radiance;
    v3 scattered; /* the share of light from this direction that the air has scattered */
};

FN gathered_air gather_air(ray r, v3 sun, int table)
{
    stretch ground = stretch_below(r, splat(P.air.floor_m - 1.0f));
    vf end_m = pick(ground.from_m > 0.0f, vmin(ground.from_m, air_end_m(r)), air_end_m(r));
    vf cos_angle = dot3(r.direction, sun);
    v3 through = grey(splat(1.0f));
    gathered_air sum;
    sum.radiance = grey(splat(0.0f));
    sum.scattered = sum.radiance;
    vf t_m = splat(0.0f);
    for (int i = 0; i < 100 && some(t_m < end_m); i++) {
        vf step_m = vclamp(end_m - t_m, 0.0f, air_step_m(r, t_m, splat(1.6f)));
        v3 p = along(r, t_m + 0.5f * step_m);
        air a = air_at(p.z);
        daylight light = daylight_from(table, p.z, sun.z + sun.x * p.x * (1.0f / EARTH_RADIUS_M));
        v3 aerosol = scaled(a.aerosol, 1.0f - P.air.aerosol_g);
        v3 extinction = add_scaled(a.extinction, a.aerosol, -P.air.aerosol_g);
        v3 depth = scaled(extinction, step_m);
        v3 taken =
            multiply(through, xyz(opacity_of(depth.x), opacity_of(depth.y), opacity_of(depth.z)));
        v3 length_m = divide(taken, extinction);
        v3 scattering = add(a.rayleigh, aerosol);
        v3 beam =
            add_scaled(scaled(aerosol, 0.25f / PI), a.rayleigh, rayleigh_phase_per_sr(cos_angle));
        v3 source =
            add_scaled(multiply(beam, light.sun), multiply(scattering, light.fluence), 0.25f / PI);
        sum.radiance = add(sum.radiance, multiply(source, length_m));
        sum.scattered = add(sum.scattered, multiply(scattering, length_m));
        through = subtract(through, taken);
        t_m += step_m;
    }
    return sum;
}

FN void store_air(int table, vi column, vi row, v3 first, v3 second)
{
    vi index = (3 * table * AIR_ROWS + row) * AIR_COLUMNS + column;
    store_i(air_tables, index, encode_air(first.x, second.x));
    store_i(air_tables, index + AIR_ROWS * AIR_COLUMNS, encode_air(first.y, second.y));
    store_i(air_tables, index + 2 * AIR_ROWS * AIR_COLUMNS, encode_air(first.z, second.z));
}

FN void tabulate_air(vi column, vi row)
{
    int pass = P.job.step;
    vf altitude_m = P.air.floor_m + AIR_TOP_M * square(to_float(row) / scalar_float(AIR_ROWS - 1));
    vf root = (to_float(column) - AIR_COLUMN_OF_HORIZON) * (1.0f / AIR_COLUMNS_PER_ROOT);
    vf horizon = horizon_height(altitude_m);
    vf sun_height = vmin(horizon + root * vabs(root), 1.0f);
    v3 sun = xyz(vsqrt(1.0f - square(sun_height)), 0.0f, sun_height);
    v3 here = xyz(0.0f, 0.0f, altitude_m);

    /* Below the horizon the table repeats the grazing ray, and the reader hides the disc. */
    vf lit_height = vmax(sun_height, horizon);
    ray beam = ray_from(here, xyz(vsqrt(1.0f - square(lit_height)), 0.0f, lit_height));
    air_depth depth = air_depth_along(beam, air_end_m(beam));
    v3 direct = transmittance3(depth.extinction);
    v3 forward = transmittance3(add_scaled(depth.extinction, depth.aerosol, -P.air.aerosol_g));

    v3 fluence = grey(splat(0.0f));
    v3 kept = fluence;
    v3 from_above = fluence;
    v3 from_below = fluence;
    for (int i = 0; pass > 0 && i < AIR_GATHER_HEIGHTS * AIR_GATHER_BEARINGS; i++) {
        /* Four-point Gauss quadrature on each side of the horizon. */
        int ring = i / AIR_GATHER_BEARINGS;
        float node = 0.930568f;
        float weight = 0.173927f;
        if ((ring & 2) != 0) {
            node = 0.669991f;
            weight = 0.326073f;
        }
        if ((ring & 1) != 0)
            node = 1.0f - node;
        vf span = 1.0f - horizon;
        if (ring >= 4)
            span = -1.0f - horizon;
        vf height = horizon + span * node;
        vf turns = splat((scalar_float(i - ring * AIR_GATHER_BEARINGS) + 0.5f) *
                         (0.5f / scalar_float(AIR_GATHER_BEARINGS)));
        vf flat_part = vsqrt(1.0f - square(height));
        v3 direction = v3_of(flat_part * cos_turns(turns), flat_part * sin_turns(turns), height);
        gathered_air seen = gather_air(ray_from(here, direction), sun, pass - 1);
        vf solid_angle = vabs(span) * weight * (2.0f * PI / scalar_float(AIR_GATHER_BEARINGS));
        fluence = add_scaled(fluence, seen.radiance, solid_angle);
        kept = add_scaled(kept, seen.scattered, solid_angle * (0.25f / PI));
        from_above = add_scaled(from_above, seen.radiance, solid_angle * vmax(height, 0.0f));
        from_below = add_scaled(from_below, seen.radiance, solid_angle * vmax(-height, 0.0f));
    }

    if (pass < AIR_TABLE_DAYLIGHT) {
        store_air(pass, column, row, forward, divide(fluence, subtract(grey(splat(1.0f)), kept)));
        return;
    }
    v3 aureole = scaled(subtract(forward, direct), sun_above_horizon(altitude_m, sun_height));
    store_air(AIR_TABLE_IRRADIANCE, column, row,
              add_scaled(from_above, aureole, vmax(sun_height, 0.0f)), from_below);

    /* Under a low sun the aureole's light comes down more steeply than the beam, and some of it
     * escapes, so the same flux makes less fluence. The slope is fitted to the path tracer. */
    aureole = scaled(aureole, vclamp(0.3f + 0.9f * sun_height, 0.5f, 1.0f));
    store_air(AIR_TABLE_DAYLIGHT, column, row, direct, add(fluence, aureole));
    v3 share = divide(aureole, add(add(fluence, aureole), grey(splat(1.0e-20f))));
    vf per_fluence = 1.0f / (luminance(fluence) + 1.0e-20f);
    store_i(air_tables, AIR_SHAPE_FIRST + row * AIR_COLUMNS + column,
            to_byte(share.x, 0) | to_byte(share.z, 1) |
                to_byte(luminance(from_above) * per_fluence, 2) |
                to_byte(luminance(from_below) * per_fluence, 3));
}

#endif
