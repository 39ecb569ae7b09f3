/* From a layer's map to its volume. */
#ifndef WK_KERNELS_CLOUDS_FORMS_H
#define WK_KERNELS_CLOUDS_FORMS_H

#include "kernels/clouds/lobes.h"
#include "kernels/clouds/patterns.h"

#define LAYER (P.medium.layers[index])

/* Each reading of the lobes is this much finer than the last, and carries on its octaves. */
#define LOBE_RATIO 6.7f

STRUCT(cloud)
{
    vf extinction_per_m;
    vf inside_m; /* about the distance to the surface; negative outside */
    vf stride_m; /* how far a ray may go before the extinction has changed much */
    vf clear_m;  /* outside: a distance that is free of cloud in every direction */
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
    vf rise_m = vmax(height_m - 0.05f * LAYER.depth_m, 0.0f);
    float spread = LAYER.thickening_m / LAYER.depth_m;
    vf flatness = lerp(vmax(splat(1.7f * spread), 2.4f), 0.4f * spread,
                       map.vigour * (1.2f - 0.2f * map.vigour));
    vf lean_in = flatness * (0.65f + rise_m * (0.45f / LAYER.depth_m));
    vf gradient = 2.0f * lean_in - 0.65f * flatness;
    hull h;
    h.inside_m = (map.inside_m - rise_m * lean_in) / vsqrt(1.0f + square(gradient));
    h.inside_m = vmin(h.inside_m, LAYER.depth_m - 0.5f * LAYER.top_relief_m - height_m);
    /* Only a wide cloud has large lobes; on a small one they would float off as balls. */
    vf wide = saturate(map.inside_m * (1.0f / LAYER.lobe_m));
    h.relief_m = LAYER.top_relief_m * (0.35f + 0.65f * wide);
    h.above_base_m = height_m;
    h.firmness =
        saturate(height_m * (1.0f / 220.0f)) * saturate(0.15f + map.inside_m * (1.0f / 240.0f));
    /* Lifted air condenses more water the higher it goes. */
    h.water = HEAP_BASE_WATER + HEAP_TOP_WATER * vsqrt(saturate(height_m * (1.0f / LAYER.depth_m)));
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
    c.inside_m = h.inside_m + 0.7f * h.relief_m;
    c.stride_m = 0.25f * h.relief_m - c.inside_m;
    c.clear_m = -0.4f * c.inside_m;
    vm near = both(live, c.inside_m > 0.0f);
    if (!some(near))
        return c;

    v3 q = lobe_axes(p);
    vf lobes = lobes_at(q, LAYER.lobe_m);
    vf side_m = h.inside_m + h.relief_m * (lobes - 0.12f);
    vf base_m = h.above_base_m + LAYER.base_relief_m * lobes;
    vf edge_m = LAYER.edge_m +
                vmin(splat(0.3f * LAYER.top_relief_m), 100.0f) * square(1.0f - h.firmness) +
                1.5f * width_m;
    vf fine_m = LAYER.top_relief_m * (0.45f - 0.27f * h.firmness);
    /* Turned inside out, bulges are the strands of cloud that is evaporating. */
    vf sense = vclamp(5.0f * h.firmness - 2.0f, -1.0f, 1.0f);
    float lobe_m = LAYER.lobe_m;
    for (int i = 0; i < 2; i++) {
        /* Each size of eddy swirls the next. */
        q.x += lobes * (0.5f * lobe_m) * (1.1f - h.firmness);
        lobe_m *= 1.0f / LOBE_RATIO;
        vf kept = saturate(2.0f - width_m * (5.0f / lobe_m));
        vm shows = both(both(near, kept > 0.0f), vabs(vmin(side_m, 2.5f * base_m) - 0.5f * edge_m) <
                                                     0.8f * fine_m + 0.5f * edge_m);
        if (!some(shows))
            break;
        lobes = pick(shows, kept * lobes_at(q, lobe_m), 0.0f);
        side_m += sense * fine_m * lobes;
        base_m += vmin(0.4f * fine_m, 1.2f * LAYER.base_relief_m) * sense * lobes;
        fine_m = fine_m * 0.22f;
    }
    vf inside_m = vmin(side_m, base_m);
    vf grown = saturate(side_m / edge_m);
    vf density =
        grown * lerp(grown, 1.0f, h.firmness) * saturate(base_m / (LAYER.edge_m + width_m));
    c.extinction_per_m = pick(near, LAYER.extinction_per_m * h.water * density, 0.0f);
    c.inside_m = pick(near, inside_m, c.inside_m);
    c.stride_m =
        pick(near, (0.3f + 0.35f * h.firmness) * vabs(inside_m) + 0.12f * edge_m, c.stride_m);
    c.clear_m = pick(near, vmax(-(0.2f + 0.15f * h.firmness) * inside_m, 0.0f), c.clear_m);
    return c;
}

/* The share of VEIL_DENSEST that a veil has reached. */
FN vf veil_density(vf grown)
{
    return square(grown) / (square(grown) + 5.0f * grown + 2.0f);
}

/* Fibres in a thin sheet at the base, where they stay sharp, under fainter ice up to the top. */
FN cloud veil_at(int index, pattern map, v3 p, vf width_m, vm live)
{
    vf grown = vmax(map.inside_m, 0.0f) * (1.0f / LAYER.thickening_m);
    vf thickness_m =
        vmin(splat(LAYER.depth_m), VEIL_THINNEST_M + 0.2f * LAYER.depth_m * grown / (grown + 1.5f));
    vf up = saturate((p.z - LAYER.base_m) / thickness_m);
    vf high = saturate((p.z - LAYER.base_m) * (1.0f / LAYER.depth_m));
    float densest_per_m = VEIL_DENSEST * LAYER.extinction_per_m * 6.0f;
    cloud c;
    c.extinction_per_m =
        densest_per_m * VEIL_FAINT_SHARE * veil_density(grown) * high * (1.0f - high);
    c.inside_m = splat(FAR_M);
    c.stride_m = vmax(p.z - LAYER.base_m - thickness_m, 0.5f * thickness_m);
    c.clear_m = vmax(-0.2f * map.inside_m, 0.0f);
    vm icy = both(both(live, map.inside_m > 0.0f), up < 1.0f);
    if (!some(icy))
        return c;

    /* Fibres finer than the map's, which follow its bends, and a mottling across them. */
    vf along_m = p.x * LAYER.wind[0] + p.y * LAYER.wind[1];
    vf across_m = p.y * LAYER.wind[0] - p.x * LAYER.wind[1] + map.vigour;
    vf kept = saturate(2.0f - width_m * (2.5f / LAYER.lobe_m));
    if (some(both(icy, kept > 0.0f))) {
        vf mottle =
            lobes_at(lobe_axes(v3_of(0.4f * along_m, across_m, 0.3f * p.z)), 1.7f * LAYER.lobe_m);
        across_m += 0.12f * LAYER.lobe_m * mottle;
        vf fibres = lobes_at(lobe_axes(v3_of(0.07f * along_m, across_m, 0.3f * p.z)), LAYER.lobe_m);
        grown = grown * vexp(-LAYER.fill * kept * (0.8f * mottle + 1.7f * fibres));
    }
    c.extinction_per_m += densest_per_m * (1.0f - VEIL_FAINT_SHARE) * LAYER.depth_m *
                          veil_density(grown) * up * (1.0f - up) / thickness_m;
    return c;
}

FN cloud cloud_from_map(int index, pattern map, v3 p, vf width_m, vm live)
{
    map.inside_m = vmax(map.inside_m, LAYER.least_m);
    vf height_m = p.z - LAYER.base_m;
    if (LAYER.form == FORM_VEIL)
        return veil_at(index, map, p, width_m, live);
    hull h;
    if (LAYER.form == FORM_HEAP)
        h = heap_hull(index, map, height_m);
    else
        h = deck_hull(index, map, height_m);
    return carve(index, h, p, width_m, live);
}

#endif
