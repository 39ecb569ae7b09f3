/* Where trees grow and where land is farmed. */
#ifndef WK_KERNELS_TERRAIN_WOODS_H
#define WK_KERNELS_TERRAIN_WOODS_H

#include "kernels/terrain/relief.h"

/* From 0 to 1: gentle ground, well below the tree line, is farmland. */
FN vf arable_share(vf height_m, vf steep)
{
    return smooth_step(500.0f, 1000.0f, P.terrain.climate.tree_line_m - height_m) *
           smooth_step(0.16f, 0.05f, steep);
}

/* Positive in woods. It changes by less than 1 in WOODS_FADE_M. */
#define WOODS_FADE_M 250.0f
FN vf woodiness(v3 p, vf steep, vf hollow, vf footprint_m)
{
    vf broad = land_noise(p, 12, SALT_WOODS);
    vf patches = 0.8f * land_noise(p, 10, SALT_WOODS) * resolved(splat_i(10), footprint_m) +
                 0.6f * land_noise(p, 8, SALT_WOODS) * resolved(splat_i(8), footprint_m) +
                 0.3f * land_noise(p, 6, SALT_WOODS) * resolved(splat_i(6), footprint_m);
    /* Cold air and lasting snow keep trees out of high hollows. */
    vf headroom_m = P.terrain.climate.tree_line_m - p.z + 260.0f * (0.5f - hollow);
    vf wild = vmin(headroom_m * (1.0f / 700.0f), 0.62f);
    vf odds = lerp(wild, -0.24f, arable_share(p.z, steep)) - 0.5f * P.terrain.climate.dryness -
              1.3f * smooth_step(0.75f, 1.4f, steep);
    return odds + 0.5f * broad + patches;
}

/* Farmed woods have sharp edges, and wild ones thin out. */
FN vf woods_share(vf woody, vf arable)
{
    return ease(saturate(woody * lerp(3.5f, 14.0f, arable)));
}

/* 0 in the glade that is kept around the eye, so that no tree blocks the view; 1 outside it. */
FN vf outside_glade(v3 p)
{
    vf away_m = vsqrt(square(p.x) + square(p.y) + square(3.0f * (p.z - P.view.eye_altitude_m)));
    return P.view.projection == VIEW_MAP ? splat(1.0f) : smooth_step(220.0f, 480.0f, away_m);
}

/* The share of trees that have broad leaves. */
FN vf broadleaf_share(v3 p)
{
    vf headroom_m = P.terrain.climate.tree_line_m - p.z + 900.0f * land_noise(p, 9, SALT_STANDS);
    return smooth_step(900.0f, 1700.0f, headroom_m);
}

#endif
