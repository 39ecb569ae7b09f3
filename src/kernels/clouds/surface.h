/* From a smooth hull to cloud, with lobes on lobes or torn into wisps. */
#ifndef WK_KERNELS_CLOUDS_SURFACE_H
#define WK_KERNELS_CLOUDS_SURFACE_H

#include "kernels/clouds/lobes.h"
#include "kernels/clouds/map.h"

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
    vf fine_m; /* the relief of the next smaller lobes */
    vf above_base_m;
    vf firmness; /* 1 for crisp bulges, 0 for wisps */
    vf water;    /* the share of the layer's extinction */
};

FN v3 triple_of(wk_triple t)
{
    return xyz(t.x, t.y, t.z);
}

/* A point along the axes of a layer's cubes, before the origin of a reading is added. */
FN v3 in_cubes(int index, v3 p)
{
    return v3_of(dot3(p, triple_of(LAYER.axes[0])), dot3(p, triple_of(LAYER.axes[1])),
                 dot3(p, triple_of(LAYER.axes[2])));
}

#define reading_at(q, number, lobe_m, cube, live)                                                  \
    cube_at(add(q, triple_of(LAYER.origins_m[number])), lobe_m, cube, live)

/* Relief finer than width_m is left out. */
FN cloud carve(int index, hull h, v3 p, vf width_m, vm live)
{
    cloud c;
    c.extinction_per_m = splat(0.0f);
    c.inside_m = vmin(h.inside_m + 0.7f * h.relief_m + 0.6f * h.fine_m,
                      h.above_base_m + 1.2f * LAYER.base_relief_m);
    vf margin_m = vclamp(h.relief_m + h.above_base_m, 0.0f, h.relief_m);
    c.stride_m = LAYER.leap * (0.25f * margin_m - c.inside_m);
    c.clear_m = -0.4f * LAYER.leap * c.inside_m;
    vm near = both(live, c.inside_m > 0.0f);
    if (!some(near))
        return c;

    v3 q = in_cubes(index, p);
    vf lobes = reading_at(q, 0, LAYER.lobe_m, splat_i(CUBE_OF_BULGES), near);
    vf side_m = h.inside_m + h.relief_m * (lobes - 0.12f);
    vf base_m = h.above_base_m + LAYER.base_relief_m * lobes;
    vf softness = 1.0f - h.firmness;
    vf edge_m = LAYER.edge_m + LAYER.soft_edge_m * square(softness) + 1.2f * width_m;
    /* Cloud that is evaporating has strands in place of bulges. Neither shows where they meet. */
    vf bulging = h.firmness + 0.35f * lobes - 0.42f;
    vi cube = pick_i(bulging > 0.0f, CUBE_OF_BULGES, CUBE_OF_WISPS);
    vf fine_m = h.fine_m * (1.0f + softness);
    vf strength = vmin(30.0f * vabs(bulging), 1.0f);
    float lobe_m = LAYER.lobe_m;
    for (int i = 1; i < LOBE_READINGS; i++) {
        /* Each size of eddy swirls the next. */
        q.x += lobes * lobe_m * (0.04f + 0.12f * softness);
        lobe_m *= 1.0f / LOBE_RATIO;
        vf kept = saturate(2.0f - width_m * (5.0f / lobe_m));
        vm shows = both(both(near, kept > 0.0f), vabs(vmin(side_m, 2.5f * base_m) - 0.5f * edge_m) <
                                                     0.8f * fine_m + 0.5f * edge_m);
        if (!some(shows))
            break;
        lobes = pick(shows, kept * strength * reading_at(q, i, lobe_m, cube, shows), 0.0f);
        side_m += fine_m * lobes;
        base_m += vmin(0.4f * fine_m, 0.7f * LAYER.base_relief_m) * lobes;
        fine_m = fine_m * 0.24f;
    }
    vf inside_m = vmin(side_m, base_m);
    vf grown = saturate(side_m / edge_m);
    vf density =
        grown * lerp(grown, 1.0f, h.firmness) * saturate(base_m / (LAYER.edge_m + width_m));
    c.extinction_per_m = pick(near, LAYER.extinction_per_m * h.water * density, 0.0f);
    c.inside_m = pick(near, inside_m, c.inside_m);
    c.stride_m =
        pick(near, LAYER.leap * (0.3f + 0.35f * h.firmness) * vabs(inside_m) + 0.12f * edge_m,
             c.stride_m);
    c.clear_m =
        pick(near, vmax(-LAYER.leap * (0.2f + 0.15f * h.firmness) * inside_m, 0.0f), c.clear_m);
    return c;
}

#endif
