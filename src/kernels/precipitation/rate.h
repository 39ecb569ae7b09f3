/* How much falls at a point. It is read from the map of the cloud above, so it costs no memory and
 * follows the cloud. */
#ifndef WK_KERNELS_PRECIPITATION_RATE_H
#define WK_KERNELS_PRECIPITATION_RATE_H

#include "kernels/clouds/medium.h"

#define SOURCE (P.fall.sources[which])

/* Streaks are this many times as tall as they are wide. */
#define STREAK_HEIGHT 9.0f

/* Within this distance of the station, a shower has the rate that is reported. */
#define STATION_M 500.0f

STRUCT(fall)
{
    vf rate_mm_h;  /* of water; 0 above the cloud, between showers and beneath virga */
    vf snow_share; /* of that water: 1 above the melting level */
    vf extinction_per_m;
    vf drops_per_m; /* the part of it that can make a bow */
    vf clear_m;     /* nothing falls nearer than this */
    vf step_m;      /* that resolves what does */
};

STRUCT(shaft)
{
    vf strength;
    vf clear_m;
};

FN vf from_station_m(v3 p)
{
    return vsqrt(square(p.x - P.fall.station_m[0]) + square(p.y - P.fall.station_m[1]));
}

/* Slower air near the ground holds a shaft back, so that it trails behind its cloud. */
FN v3 where_it_left_the_cloud(int which, v3 p)
{
    vf fallen_m = vmax(SOURCE.base_m - p.z, 0.0f);
    vf lag_m = fallen_m * (1.0f + SOURCE.bend_per_m * vmin(fallen_m, 2000.0f));
    return v3_of(p.x + SOURCE.lag[0] * lag_m, p.y + SOURCE.lag[1] * lag_m, p.z);
}

FN shaft shaft_at(int which, v3 p, vf station_m, vm live)
{
    shaft s;
    s.strength = splat(0.0f);
    s.clear_m = vmax(vmax(p.z - SOURCE.ceiling_m, SOURCE.bottom_m - p.z), 0.0f);
    live = both(live, s.clear_m <= 0.0f);
    if (!some(live))
        return s;
    vf altitude_m = p.z;
    vf gain = splat(1.0f);
    if (is_varied(SOURCE.layer)) {
        /* The source's base is the layer's highest, and the point is lifted to suit. */
        locale here = locale_at(SOURCE.layer, SPREAD_FALL, p);
        p.z += SOURCE.base_m - here.base_m;
        gain = here.gain * (1.0f / SOURCE.far_per_m);
        s.clear_m = pick(live, vmax(0.8f * (p.z - SOURCE.ceiling_m), here.clear_m), s.clear_m);
        live = both(live, s.clear_m <= 0.0f);
        if (!some(live))
            return s;
    }
    v3 origin = where_it_left_the_cloud(which, p);
    origin.z = altitude_m;
    vf inside_m = splat(FAR_M);
    vf tall = splat(1.0f);
    if (SOURCE.is_closed == 0) {
        pattern map = map_at(SOURCE.layer, origin.x, origin.y, live);
        inside_m = map.inside_m;
        tall = ease(saturate(4.0f * (map.vigour - SOURCE.least_vigour)));
        s.clear_m = pick(live, vmax(-0.6f * inside_m, 0.0f), s.clear_m);
        live = both(live, inside_m > 0.0f);
        if (!some(live))
            return s;
    }
    v3 q = subtract(origin, xyz_of(SOURCE.moved_m));
    q.z *= 1.0f / STREAK_HEIGHT;
    vf streak = lobes_at(lobe_axes(q), SOURCE.streak_m);
    vf core = ease(saturate((inside_m * (1.0f + streak) - SOURCE.from_m) * SOURCE.ramp_per_m));
    /* A dense core is even, and its fringe is all streaks. */
    vf streaked = 1.0f + SOURCE.contrast * (2.0f - core) * streak;
    vf strength = tall * core * vclamp(streaked, 0.0f, MOST_STREAK);
    if (which == 0 && P.fall.station_per_m > 0.0f && !is_varied(SOURCE.layer))
        strength = lerp(strength, saturate(inside_m * 0.02f),
                        smooth_step(2.0f * STATION_M, 0.5f * STATION_M, station_m));
    /* The heavier a streak, the farther it falls before it has dried. */
    vf dried = (SOURCE.base_m - p.z) * SOURCE.drying_per_m;
    strength *= saturate(1.0f - dried * (1.0f + MOST_STREAK) / (1.0f + strength));
    strength *= saturate((SOURCE.ceiling_m - p.z) / (SOURCE.ceiling_m - SOURCE.base_m));
    s.strength = pick(live, gain * strength, 0.0f);
    return s;
}

/* A report gives one visibility for all that lies within it. So near the ground and out to there,
 * damp air makes up what the shafts lack. This is the weight of that rule. */
FN vf levelling(v3 p, vf station_m)
{
    return ease(saturate(2.5f - 1.5f * station_m / P.fall.level_m)) *
           ease(saturate(1.15f - 1.15f * (p.z - P.air.surface_m) / P.fall.level_depth_m));
}

/* p is metres from the eye, and altitude. */
FN fall fall_at(v3 p, vm live)
{
    fall f;
    f.rate_mm_h = splat(0.0f);
    f.snow_share = saturate((p.z - P.fall.melted_m) * P.fall.melting_per_m);
    f.extinction_per_m = splat(0.0f);
    f.drops_per_m = splat(0.0f);
    f.clear_m = splat(FAR_M);
    f.step_m = splat(FAR_M);
    if (!uses(FEATURE_FALL))
        return f;

    vf station_m = from_station_m(p);
    vf eye_m = vsqrt(square(p.x - P.view.eye_m[0]) + square(p.y - P.view.eye_m[1]));
    vf far = saturate(station_m / P.fall.sight_m - 1.0f);
    vf kept = saturate(4.0f - 4.0f * eye_m / P.fall.reach_m) *
              ease(saturate(2.0f * (station_m + 2.0f) / (P.fall.dry_m + 1.0f) - 2.0f));
    vf liquid_per_m = splat(0.0f);
    for (int which = 0; which < P.fall.source_count; which++) {
        shaft s = shaft_at(which, p, station_m, live);
        vf here_per_m = kept * s.strength * lerp(SOURCE.near_per_m, SOURCE.far_per_m, far);
        liquid_per_m += here_per_m;
        /* Extinction grows as about the rate to the power of two thirds. */
        f.rate_mm_h += SOURCE.near_mm_h * kept * s.strength * vsqrt(kept * s.strength);
        f.clear_m = vmin(f.clear_m, s.clear_m);
        f.step_m = vmin(f.step_m, SOURCE.step_m + s.clear_m);
    }
    f.drops_per_m = liquid_per_m * (1.0f - f.snow_share) * P.fall.drop_share;
    f.extinction_per_m = liquid_per_m * lerp(1.0f, P.fall.snow_gain, f.snow_share);
    if (P.fall.level_m > 0.0f) {
        vf wanted_per_m = splat(P.fall.station_per_m);
        /* A forecast's rain must not vanish about a station that its edge is passing. */
        if (uses(FEATURE_VARIED))
            wanted_per_m = vmax(wanted_per_m, f.extinction_per_m);
        f.extinction_per_m = lerp(f.extinction_per_m, wanted_per_m, levelling(p, station_m));
        f.drops_per_m = vmin(f.drops_per_m, f.extinction_per_m);
        vf outside_m =
            vmax(station_m - 1.7f * P.fall.level_m, p.z - P.air.surface_m - P.fall.level_depth_m);
        f.clear_m = vmin(f.clear_m, vmax(outside_m, 0.0f));
    }
    f.clear_m = vmax(f.clear_m, eye_m - P.fall.reach_m);
    return f;
}

#endif
