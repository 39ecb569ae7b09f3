/* Where trees grow and where land is farmed. */
#ifndef WK_KERNELS_TERRAIN_WOODS_H
#define WK_KERNELS_TERRAIN_WOODS_H

#include "kernels/terrain/relief.h"

/* From 0 to 1: gentle, open ground well below the tree line, is farmland. */
FN vf arable_share(vf height_m, vf steep, vf enclosure)
{
    return smooth_step(450.0f, 950.0f, P.terrain.climate.tree_line_m - height_m) *
           smooth_step(2400.0f, 1500.0f, height_m) * smooth_step(0.16f, 0.05f, steep) *
           smooth_step(0.06f, 0.02f, enclosure);
}

/* Positive in woods. It seldom changes by more than 1 in WOODS_FADE_M. */
#define WOODS_FADE_M 120.0f
FN vf woodiness(v3 p, vf steep, vf hollow, vf arable, vf footprint_m)
{
    vf broad = land_noise(p, 12, SALT_WOODS) + arable * land_noise(p, 14, SALT_WOODS);
    vf patches =
        0.6f * land_noise(p, 10, SALT_WOODS) * resolved(splat_i(10), footprint_m) +
        (0.6f - 0.3f * arable) * land_noise(p, 8, SALT_WOODS) * resolved(splat_i(8), footprint_m) +
        (0.4f - 0.3f * arable) * land_noise(p, 6, SALT_WOODS) * resolved(splat_i(6), footprint_m);
    /* Cold air and lasting snow keep trees out of high hollows. */
    vf headroom_m = P.terrain.climate.tree_line_m - p.z + 260.0f * (0.5f - hollow);
    /* Level ground drains badly, and much of it is open bog. */
    vf wild = vmin(headroom_m * (1.0f / 700.0f), vmin(30.0f * steep - 0.15f, 0.68f));
    vf odds = lerp(wild, -0.13f, arable) - 0.5f * P.terrain.climate.dryness -
              1.5f * smooth_step(0.8f, 1.7f, steep);
    /* Avalanches sweep the steep gullies under the tree line. */
    vf swept = smooth_step(0.53f, 0.78f, hollow) * smooth_step(0.3f, 0.6f, steep) *
               smooth_step(1100.0f, 400.0f, headroom_m);
    return odds + 0.15f * (1.0f - arable) + 0.5f * broad + patches - 0.8f * swept;
}

/* Farmed woods have sharp edges, and wild ones thin out. */
FN vf woods_share(vf woody, vf arable)
{
    return ease(saturate(woody * lerp(2.2f, 14.0f, arable)));
}

#define TALLEST_TREE_M 33.0f

/* A glade is kept around the eye, so that no tree blocks the view. It is wide but shallow. */
#define GLADE_M (P.terrain.nest.levels > 0 ? 240.0f : 500.0f)

FN vf glade_distance(v3 offset)
{
    return vsqrt(square(offset.x) + square(offset.y) + square(6.0f * offset.z));
}

/* For a tree that stands at p: 0 in the glade, and 1 well outside it. */
FN vf outside_glade(v3 p)
{
    vf rise_m = vmax(
        vabs(p.z + 0.5f * TALLEST_TREE_M - P.view.eye_altitude_m) - 0.5f * TALLEST_TREE_M, 0.0f);
    vf away_m = glade_distance(xyz(p.x - P.view.eye_m[0], p.y - P.view.eye_m[1], rise_m));
    return P.view.projection == VIEW_MAP ? splat(1.0f)
                                         : smooth_step(GLADE_M, 2.0f * GLADE_M, away_m);
}

/* From -1 to 1: stands differ in age and kind. */
FN vf stand_age(v3 p, vf footprint_m)
{
    return land_noise(p, 10, SALT_STANDS) * resolved(splat_i(10), footprint_m) +
           land_noise(p, 8, SALT_STANDS) * resolved(splat_i(8), footprint_m) +
           0.7f * land_noise(p, 6, SALT_STANDS) * resolved(splat_i(6), footprint_m);
}

/* The share of trees that have broad leaves. */
FN vf broadleaf_share(v3 p)
{
    vf headroom_m = P.terrain.climate.tree_line_m - p.z + 900.0f * land_noise(p, 9, SALT_STANDS);
    return smooth_step(900.0f, 1700.0f, headroom_m);
}

#endif
