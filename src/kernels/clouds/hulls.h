/* From the map of a layer of droplets to its smooth hull. */
#ifndef WK_KERNELS_CLOUDS_HULLS_H
#define WK_KERNELS_CLOUDS_HULLS_H

#include "kernels/clouds/surface.h"

/* About how far a heap narrows for each metre up. */
FN vf heap_flatness(int index, pattern map)
{
    float spread = LAYER.thickening_m / LAYER.depth_m;
    return lerp(vmax(splat(1.7f * spread), 1.9f), LAYER.slenderness,
                map.vigour * (1.5f - 0.5f * map.vigour));
}

FN hull heap_hull(int index, pattern map, vf height_m)
{
    /* Widest a little above the base, then a dome as tall as its width and vigour allow. */
    vf rise_m = vmax(height_m - 45.0f, 0.0f);
    vf flatness = heap_flatness(index, map);
    vf lean_in = flatness * (0.65f + rise_m * (0.45f / LAYER.depth_m));
    vf gradient = 2.0f * lean_in - 0.65f * flatness;
    hull h;
    h.inside_m = (map.inside_m - rise_m * lean_in) / vsqrt(1.0f + square(gradient));
    h.inside_m = vmin(h.inside_m, LAYER.depth_m - 0.6f * LAYER.top_relief_m - height_m);
    /* Only a large cloud has large lobes; on a small one they would float off as balls. */
    vf size_m = vmax(map.inside_m, vmin(0.6f * height_m * map.vigour, 2500.0f + map.inside_m));
    h.relief_m = vclamp(65.0f + 0.95f * size_m, 65.0f, LAYER.top_relief_m);
    h.fine_m = vmin(splat(LAYER.fine_relief_m), 35.0f + 0.4f * h.relief_m);
    h.above_base_m = height_m;
    h.firmness = LAYER.firmness * saturate(height_m * (1.0f / 200.0f)) *
                 saturate(0.15f + vmax(map.inside_m, size_m - 300.0f) * (1.0f / 170.0f)) *
                 (1.0f - map.fray);
    /* Lifted air condenses more water the higher it goes, and dry air then mixes into it. */
    h.water = HEAP_BASE_WATER + HEAP_TOP_WATER * vsqrt(saturate(height_m * (1.0f / LAYER.depth_m)));
    h.water = h.water * (1.0f - 0.55f * map.fray);
    return h;
}

FN hull deck_hull(int index, pattern map, vf height_m)
{
    vf grown = map.inside_m / (vabs(map.inside_m) + LAYER.thickening_m);
    vf share = vmax(grown, 0.0f) * lerp(LAYER.thinnest, 1.0f, map.vigour);
    vf floor_m = LAYER.sag_m * (1.0f - share);
    vf thickness_m = share * (LAYER.depth_m - 0.6f * LAYER.top_relief_m);
    hull h;
    h.inside_m = floor_m + thickness_m - height_m + 0.7f * vmin(map.inside_m, 0.0f);
    h.relief_m = LAYER.top_relief_m * (0.4f + 0.6f * share);
    h.fine_m = splat(LAYER.fine_relief_m);
    h.above_base_m = height_m - floor_m;
    h.firmness = LAYER.firmness * saturate(h.above_base_m * (2.0f / LAYER.depth_m));
    h.water = 1.0f - 0.95f * map.fray;
    return h;
}

/* Air that rises over a ridge condenses in its moist layers, one above another. */
FN hull lens_hull(int index, pattern map, vf height_m)
{
    vf grown = vmax(map.inside_m, 0.0f) / (vabs(map.inside_m) + LAYER.thickening_m);
    vf level = height_m * (1.0f / LAYER.depth_m) - 0.3f * grown;
    vf inside = splat(-9.0f);
    for (int k = 0; k < 4; k++) {
        float up = scalar_float(k);
        vf own_m = map.inside_m - LAYER.thickening_m * up * lerp(0.4f, 0.04f, map.vigour) -
                   LAYER.thickening_m * 0.5f * (map.fray - 0.5f) * scalar_float((k & 1) * 2 - 1);
        vf half_thickness = 0.17f * own_m / (vmax(own_m, 0.0f) + LAYER.thickening_m);
        inside = vmax(inside, half_thickness - vabs(level - 0.03f - 0.17f * up));
    }
    hull h;
    h.inside_m = 0.9f * LAYER.depth_m * inside;
    h.relief_m = splat(LAYER.top_relief_m);
    h.fine_m = splat(LAYER.fine_relief_m);
    h.above_base_m = height_m;
    h.firmness = splat(0.0f);
    h.water = splat(1.0f);
    return h;
}

#endif
