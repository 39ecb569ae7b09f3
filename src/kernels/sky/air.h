/* What the air is made of. */
#ifndef WK_KERNELS_SKY_AIR_H
#define WK_KERNELS_SKY_AIR_H

#include "kernels/common/ray.h"

/* Optical depths of the whole atmosphere, weighted by the sun's spectrum (ASTM G173) and each
 * Rec. 709 primary. Rayleigh: Hansen and Travis 1974. Ozone: the Chappuis band at 300 Dobson. */
#define RAYLEIGH_DEPTH xyz(0.0503f, RAYLEIGH_DEPTH_550, 0.236f)
#define OZONE_DEPTH xyz(0.040f, 0.0246f, 0.0005f)

/* Ozone's profile is a tent (Bruneton 2017). */
#define OZONE_PEAK_M 25000.0f
#define OZONE_HALF_WIDTH_M 15000.0f

/* Junge's layer of sulphate, between eruptions: an optical depth of 0.005, in a smooth bump. */
#define SULPHATE_DEPTH xyz(0.0039f, 0.005f, 0.0069f)
#define SULPHATE_PEAK_M 18000.0f
#define SULPHATE_HALF_WIDTH_M 12000.0f

/* Coefficients per metre. */
STRUCT(air)
{
    v3 rayleigh;
    v3 aerosol; /* its scattering */
    v3 extinction;
};

FN air air_at(vf altitude_m)
{
    air a;
    if (P.air.is_vacuum != 0) {
        a.rayleigh = grey(splat(0.0f));
        a.aerosol = a.rayleigh;
        a.extinction = grey(splat(1.0e-18f)); /* so that it may divide */
        return a;
    }
    vf folds = altitude_m * (1.0f / LOW_AIR_HEIGHT_M) +
               vmax(altitude_m - TROPOPAUSE_M, 0.0f) *
                   (1.0f / HIGH_AIR_HEIGHT_M - 1.0f / LOW_AIR_HEIGHT_M);
    vf molecules = vexp(-folds) * (1.0f / AIR_COLUMN_M);
    vf ozone = vmax(1.0f - vabs(altitude_m - OZONE_PEAK_M) * (1.0f / OZONE_HALF_WIDTH_M), 0.0f) *
               (1.0f / OZONE_HALF_WIDTH_M);
    vf above_m = vmax(altitude_m - P.air.surface_m, 0.0f);
    vf particles = P.air.aerosol_per_m * vexp(above_m * (-1.0f / P.air.aerosol_height_m));
    if (P.air.haze_per_m > 0.0f) {
        vf past_top = (above_m + P.air.surface_m - P.air.haze_top_m) * P.air.haze_fade_per_m;
        particles += P.air.haze_per_m / (1.0f + vexp(vmin(past_top, 40.0f)));
    }
    v3 aerosol = scaled(xyz_of(P.air.aerosol_colour), particles);
    vf off_peak = (altitude_m - SULPHATE_PEAK_M) * (1.0f / SULPHATE_HALF_WIDTH_M);
    v3 sulphate = scaled(SULPHATE_DEPTH, square(vmax(1.0f - square(off_peak), 0.0f)) *
                                             (15.0f / 16.0f / SULPHATE_HALF_WIDTH_M));
    a.rayleigh = scaled(RAYLEIGH_DEPTH, molecules);
    a.aerosol = add(multiply(aerosol, xyz_of(P.air.aerosol_albedo)), sulphate);
    a.extinction = add_scaled(add(a.rayleigh, add(aerosol, sulphate)), OZONE_DEPTH, ozone);
    return a;
}

/* Air thins with height but for its ozone and sulphate, so this bounds it from an altitude up. */
FN vf most_air_per_m(vf lowest_m)
{
    v3 extinction = air_at(lowest_m).extinction;
    return vmax(extinction.x, vmax(extinction.y, extinction.z)) +
           pick(lowest_m < OZONE_PEAK_M,
                OZONE_DEPTH.x * (1.0f / OZONE_HALF_WIDTH_M) +
                    SULPHATE_DEPTH.z * (1.0f / SULPHATE_HALF_WIDTH_M),
                0.0f);
}

FN vf rayleigh_phase_per_sr(vf cos_angle)
{
    return (3.0f / (16.0f * PI)) * (1.0f + square(cos_angle));
}

/* Henyey and Greenstein 1941. */
FN vf hg_phase_per_sr(vf cos_angle, vf g)
{
    vf d = 1.0f + g * g - 2.0f * g * cos_angle;
    return (1.0f - g * g) / (4.0f * PI * d * vsqrt(d));
}

/* The aerosol's peak is a core and a skirt, which together have AEROSOL_PEAK_G. */
#define AEROSOL_SKIRT_G 0.87f
#define AEROSOL_CORE_G 0.96f
#define AEROSOL_CORE_SHARE (1.0f / 9.0f)

/* Coarse particles make the aureole, fine ones a broad lobe, and the finest scatter as molecules.
 */
FN vf aerosol_phase_per_sr(vf cos_angle)
{
    vf peak_per_sr = lerp(hg_phase_per_sr(cos_angle, splat(AEROSOL_SKIRT_G)),
                          hg_phase_per_sr(cos_angle, splat(AEROSOL_CORE_G)), AEROSOL_CORE_SHARE);
    return P.air.peak_share * peak_per_sr +
           P.air.broad_per_sr * vexp(P.air.broad_sharpness * (cos_angle - 1.0f)) +
           P.air.round_share * rayleigh_phase_per_sr(cos_angle);
}

/* What aerosol scatters of the aureole, which is itself some tens of degrees wide. */
FN vf aureole_phase_per_sr(vf cos_angle)
{
    return hg_phase_per_sr(cos_angle, splat(0.9f * P.air.aerosol_g));
}

/* How far a ray may go from t_m before the air's density has changed much. */
FN vf air_step_m(ray r, vf t_m, vf coarseness)
{
    vf altitude_m = altitude_along(r, t_m);
    vf rise_m = 400.0f + 0.4f * vmax(altitude_m - P.air.surface_m, 0.0f);
    if (P.air.haze_per_m > 0.0f)
        rise_m =
            vmin(rise_m, 1.0f / P.air.haze_fade_per_m + 0.4f * vabs(altitude_m - P.air.haze_top_m));
    rise_m = rise_m * coarseness;
    vf climb = vabs(climb_along(r, t_m));
    return 2.0f * rise_m / (climb + vsqrt(square(climb) + 4.0f * r.bend_per_m * rise_m));
}

/* Where a ray leaves the atmosphere. */
FN vf air_end_m(ray r)
{
    stretch inside = stretch_below(r, splat(AIR_TOP_M));
    return pick(inside.from_m < FAR_M, vmax(inside.to_m, 0.0f), 0.0f);
}

/* The optical depth of the air along a ray, and the part of it that aerosol scatters. */
STRUCT(air_depth)
{
    v3 extinction;
    v3 aerosol;
};

FN air_depth air_depth_along(ray r, vf end_m)
{
    air_depth depth;
    depth.extinction = grey(splat(0.0f));
    depth.aerosol = depth.extinction;
    vf t_m = splat(0.0f);
    for (int i = 0; i < 400 && some(t_m < end_m); i++) {
        vf step_m = vclamp(end_m - t_m, 0.0f, air_step_m(r, t_m, splat(0.4f)));
        air a = air_at(vmax(altitude_along(r, t_m + 0.5f * step_m), P.air.floor_m));
        depth.extinction = add_scaled(depth.extinction, a.extinction, step_m);
        depth.aerosol = add_scaled(depth.aerosol, a.aerosol, step_m);
        t_m += step_m;
    }
    return depth;
}

#endif
