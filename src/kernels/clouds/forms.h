/* From a layer's map to its volume. */
#ifndef WK_KERNELS_CLOUDS_FORMS_H
#define WK_KERNELS_CLOUDS_FORMS_H

#include "kernels/clouds/lobes.h"
#include "kernels/clouds/patterns.h"

#define LAYER (P.medium.layers[index])

/* Each reading of the lobes is this much finer than the last, and carries on its octaves. */
#define LOBE_RATIO 8.3f

STRUCT(cloud)
{
    vf extinction_per_m;
    vf inside_m; /* about the distance to the surface; negative outside */
    vf stride_m; /* how far a ray may go before the extinction has changed much */
};

/* A surface before its lobes. */
STRUCT(hull)
{
    vf inside_m;
    vf relief_m;
    vf above_base_m;
    vf firmness; /* 1 for crisp bulges, 0 for wisps */
    vf water;    /* the share of the layer's extinction */
};

FN hull heap_hull(int index, pattern map, vf height_m)
{
    /* Widest a little above the base, then a dome as tall as its width and vigour allow. */
    vf rise_m = vmax(height_m - 0.08f * LAYER.depth_m, 0.0f);
    vf flatness_per_m = (1.5f - map.vigour) * LAYER.thickening_m / square(splat(LAYER.depth_m));
    vf lean_in = 0.25f * LAYER.thickening_m / LAYER.depth_m + rise_m * flatness_per_m;
    vf gradient = lean_in + rise_m * flatness_per_m;
    hull h;
    h.inside_m = (map.inside_m - rise_m * lean_in) / vsqrt(1.0f + square(gradient));
    h.inside_m = vmin(h.inside_m, LAYER.depth_m - 0.7f * LAYER.top_relief_m - height_m);
    vf grown = saturate(height_m * (1.0f / vmin(splat(0.35f * LAYER.depth_m), 400.0f)));
    h.relief_m = LAYER.top_relief_m * (0.7f + 0.3f * grown);
    h.above_base_m = height_m;
    h.firmness = grown * saturate(0.35f + map.inside_m * (2.0f / LAYER.lobe_m));
    /* Lifted air condenses more water the higher it goes. */
    h.water = 0.6f + 0.7f * vsqrt(saturate(height_m * (1.0f / LAYER.depth_m)));
    return h;
}

FN hull deck_hull(int index, pattern map, vf height_m)
{
    vf grown = map.inside_m / (vabs(map.inside_m) + LAYER.thickening_m);
    float full_m = LAYER.depth_m - 0.5f * LAYER.top_relief_m;
    vf roof_m = LAYER.base_relief_m + grown * (full_m - LAYER.base_relief_m);
    hull h;
    h.inside_m = vmin(roof_m - height_m, 0.7f * map.inside_m);
    h.relief_m = splat(LAYER.top_relief_m);
    h.above_base_m = height_m - LAYER.base_relief_m * (0.6f - vmax(grown, 0.0f));
    h.firmness = 0.8f * saturate(height_m * (1.5f / LAYER.depth_m));
    h.water = splat(1.0f);
    return h;
}

/* p is on the anchor's plane. Relief finer than width_m is left out. */
FN cloud carve(int index, hull h, v3 p, vf width_m, vm live)
{
    cloud c;
    c.extinction_per_m = splat(0.0f);
    c.inside_m = h.inside_m + 0.6f * h.relief_m;
    vf edge_m = LAYER.edge_m * (2.6f - 1.6f * h.firmness) + width_m;
    vm near = both(live, c.inside_m > -0.15f * h.relief_m);
    c.stride_m = -c.inside_m;
    if (!some(near))
        return c;

    v3 q = lobe_axes(p);
    vf lobes = lobes_at(q, LAYER.lobe_m);
    vf side_m = h.inside_m + h.relief_m * lobes;
    vf base_m = h.above_base_m + LAYER.base_relief_m * lobes;
    vf fine_m = h.relief_m * (1.0f / LOBE_RATIO) * (2.6f - 1.4f * h.firmness);
    float lobe_m = LAYER.lobe_m;
    for (int i = 0; i < 2; i++) {
        lobe_m *= 1.0f / LOBE_RATIO;
        vf kept = saturate(2.0f - width_m * (4.0f / lobe_m));
        vm shows = both(both(near, kept > 0.0f),
                        vabs(vmin(side_m, base_m) - 0.5f * edge_m) < fine_m + 0.5f * edge_m);
        if (!some(shows))
            break;
        /* Turned inside out, bulges are the strands of cloud that is evaporating. */
        vf moved_m = pick(shows, kept * fine_m * lobes_at(q, lobe_m), 0.0f) *
                     vclamp(4.0f * h.firmness - 1.2f, -1.0f, 1.0f);
        side_m += moved_m;
        base_m += 0.5f * moved_m;
        fine_m = fine_m * (1.5f / LOBE_RATIO);
    }
    vf inside_m = vmin(side_m, base_m);
    vf density = saturate(side_m / edge_m) * saturate(base_m / (LAYER.edge_m + width_m));
    c.extinction_per_m = pick(near, LAYER.extinction_per_m * h.water * density, 0.0f);
    c.inside_m = pick(near, inside_m, c.inside_m);
    c.stride_m = pick(near, vmax(0.6f * vabs(inside_m), 0.3f * edge_m), c.stride_m);
    return c;
}

FN cloud veil_at(int index, pattern map, vf height_m)
{
    vf thickness_m = vmin(splat(LAYER.depth_m), 250.0f + 0.25f * LAYER.depth_m * map.vigour);
    vf up = saturate(height_m / thickness_m);
    vf grown = vmax(map.inside_m, 0.0f) * (1.0f / LAYER.thickening_m);
    vf depth = LAYER.extinction_per_m * LAYER.depth_m * 2.0f * grown * grown /
               (1.0f + grown * (0.7f + 0.3f * grown));
    cloud c;
    c.extinction_per_m = depth * 6.0f * up * (1.0f - up) / thickness_m;
    c.inside_m = splat(FAR_M);
    c.stride_m = splat(90.0f);
    return c;
}

FN cloud cloud_from_map(int index, pattern map, v3 p, vf width_m, vm live)
{
    map.inside_m = vmax(map.inside_m, LAYER.least_m);
    vf height_m = p.z - LAYER.base_m;
    if (LAYER.form == FORM_VEIL)
        return veil_at(index, map, height_m);
    hull h;
    if (LAYER.form == FORM_HEAP)
        h = heap_hull(index, map, height_m);
    else
        h = deck_hull(index, map, height_m);
    return carve(index, h, p, width_m, live);
}

#endif
