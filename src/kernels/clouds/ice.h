/* Thin cloud of ice, which has no surface. */
#ifndef WK_KERNELS_CLOUDS_ICE_H
#define WK_KERNELS_CLOUDS_ICE_H

#include "kernels/clouds/surface.h"

/* The share of VEIL_DENSEST that a veil has reached. */
FN vf veil_density(vf grown)
{
    return square(grown) / (square(grown) + 5.0f * grown + 2.0f);
}

/* Fibres in a thin sheet at the base, where they stay sharp, under fainter ice up to the top. */
FN cloud veil_at(int index, pattern map, v3 p, vf width_m, vm live)
{
    vf grown = vmax(map.inside_m, 0.0f) * (1.0f / LAYER.thickening_m);
    vf thickness_m = vmin(splat(LAYER.depth_m),
                          VEIL_THINNEST_M + 0.15f * LAYER.depth_m * grown / (grown + 1.5f));
    vf up = saturate((p.z - LAYER.base_m) / thickness_m);
    vf high = saturate((p.z - LAYER.base_m) * (1.0f / LAYER.depth_m));
    float densest_per_m = VEIL_DENSEST * LAYER.extinction_per_m * 6.0f;
    cloud c;
    c.extinction_per_m =
        densest_per_m * VEIL_FAINT_SHARE * veil_density(grown) * high * (1.0f - high);
    c.inside_m = splat(FAR_M);
    c.stride_m = vmax(p.z - LAYER.base_m - thickness_m, 0.5f * thickness_m);
    c.clear_m = vmax(-0.1f * map.inside_m, 0.0f);
    vm icy = both(both(live, map.inside_m > 0.0f), up < 1.0f);
    if (!some(icy))
        return c;

    /* A mottling finer than the map. */
    vf kept = saturate(2.0f - width_m * (2.5f / LAYER.lobe_m));
    if (some(both(icy, kept > 0.0f)))
        grown = grown *
                vexp(LAYER.firmness * kept * (0.3f + map.fray) *
                     reading_at(in_cubes(index, p), 0, LAYER.lobe_m, splat_i(CUBE_OF_WISPS), icy));
    c.extinction_per_m += densest_per_m * (1.0f - VEIL_FAINT_SHARE) * LAYER.depth_m *
                          veil_density(grown) * up * (1.0f - up) / thickness_m;
    return c;
}

/* Longer steps than veil_at asks for, for a ray that climbs by this much for each metre: through
 * the faint ice over the thickest fibres, and in gaps. */
FN vf veil_stride_m(int index, cloud c, vf altitude_m, vf climb)
{
    vf per_rise = 1.0f / vmax(vabs(climb), 0.1f);
    vf over_m = altitude_m - LAYER.base_m - VEIL_THINNEST_M;
    vf faint_m = vmin(over_m, c.stride_m) * 0.45f * per_rise;
    return vmax(c.stride_m, vmax(faint_m, vmin(5.0f * c.clear_m, 40.0f * per_rise)));
}

/* From 0 at the tufts to 1 at the ends of the longest streaks. */
FN vf fallen_share(int index, vf altitude_m)
{
    return saturate((LAYER.top_m - altitude_m) * (1.0f / LAYER.depth_m));
}

/* Where the ice at a point began its fall. Under a steady shear its path is a parabola (Marshall
 * 1953), and eddies turn it aside. */
FN v3 tuft_above(int index, v3 p)
{
    vf fallen = fallen_share(index, p.z);
    vf eddy = reading_at(in_cubes(index, p), 0, LAYER.lobe_m, splat_i(CUBE_OF_WISPS), ALL_LANES);
    vf ahead_m = LAYER.lean * LAYER.depth_m * square(fallen);
    vf aside_m = LAYER.bend_m * fallen * (1.0f - fallen) + LAYER.top_relief_m * eddy;
    return v3_of(p.x + ahead_m * LAYER.wind[0] - aside_m * LAYER.wind[1],
                 p.y + ahead_m * LAYER.wind[1] + aside_m * LAYER.wind[0], p.z);
}

/* Ice evaporates as it falls, from the outside in. */
FN cloud streaks_at(int index, pattern map, v3 p)
{
    vf fallen = fallen_share(index, p.z);
    vf spent = fallen / (0.3f + 0.7f * map.vigour);
    vf inside_m = map.inside_m - 0.15f * LAYER.thickening_m * fallen;
    vf grown = vmax(inside_m, 0.0f) * (1.0f / LAYER.thickening_m);
    /* Shear spreads the tail thin, but its crystals have grown. */
    vf head = saturate(fallen * 12.0f) * (0.2f + 0.8f * fallen);
    cloud c;
    c.extinction_per_m =
        LAYER.extinction_per_m * veil_density(grown) * head * vmax(1.0f - spent, 0.0f);
    c.inside_m = splat(FAR_M);
    c.stride_m = vmax(-inside_m, 0.0f); /* on the map: see streak_stride_m */
    c.clear_m = vmax(-inside_m, 0.0f) * (0.2f / (1.0f + LAYER.lean));
    return c;
}

/* A ray crosses the map the faster the more it climbs, because streaks slant. */
FN vf streak_stride_m(int index, vf on_map_m, vf altitude_m, vf climb, vf width_m)
{
    vf slant =
        2.0f * LAYER.lean * fallen_share(index, altitude_m) + 0.5f * LAYER.bend_m / LAYER.depth_m;
    return (55.0f + 3.0f * width_m + 0.8f * on_map_m) / (1.0f + vabs(climb) * slant);
}

#endif
