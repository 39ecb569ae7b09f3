/* Detail finer than a volume's cells. Each point has a share of its surroundings that is cloud, and
 * that cloud's extinction (clouds/detail.c). Lobes decide which points those are, and an edge blurs
 * the choice. Their variances always add up to the same, so the mean depends on the share alone. */
#ifndef WK_KERNELS_CLOUDS_VOLUME_DETAIL_H
#define WK_KERNELS_CLOUDS_VOLUME_DETAIL_H

#include "kernels/clouds/forms.h"

#define GRID (LAYER.volume)

/* An edge this wide, in units of the lobes, has all of their variance. */
#define WIDEST_EDGE 0.93f

/* The lobes are under a value v with about the probability 1 / (1 + exp(-v times this)). */
#define LOBE_STEEPNESS 6.2f

/* Each reading of the lobes is this much finer than the last. */
#define DETAIL_RATIO 4.7f

#define FREEZING_M 2000.0f

STRUCT(partial)
{
    vf share;
    vf solid_per_m;
};

/* 1 where cloud is dense and has risen from its base, and bulges; 0 where it frays. */
FN vf firmness_of(int index, partial f, vf altitude_m)
{
    vf frozen = saturate((altitude_m - GRID.ice_m) * (1.0f / FREEZING_M));
    return GRID.firmness * (1.0f - 0.85f * frozen) *
           saturate((altitude_m - GRID.base_m) * GRID.firming_per_m) *
           saturate(f.solid_per_m * GRID.lobe_m * 0.2f - 0.4f);
}

/* Both cubes, brought to the same mean and spread. */
FN vf even_cube_at(v3 q, float lobe_m, vi cube, vm live)
{
    vf value = cube_at(q, lobe_m, cube, live);
    return pick(cube == CUBE_OF_WISPS, 0.74f * (value - 0.023f), 0.97f * (value - 0.003f));
}

/* p is along the grid. Sets only the extinction and the stride. */
FN cloud detailed_at(int index, partial f, v3 p, vf width_m, vm live)
{
    cloud c;
    c.extinction_per_m = pick(f.share > 0.5f, f.solid_per_m, 0.0f);
    c.inside_m = splat(FAR_M);
    c.stride_m = splat(FAR_M);
    c.clear_m = splat(0.0f);
    vm near = both(live, both(f.share > 0.0f, f.share < 1.0f));
    if (!some(near))
        return c;

    vf share = vclamp(f.share, 1.0e-4f, 0.9999f);
    /* The lobes' peaks are rarer than that curve says. Fitted. */
    vf raised = share + 0.02f * share / (share + 0.008f) * saturate(1.0f - 9.0f * share);
    vf side = (1.0f / LOBE_STEEPNESS) * vlog(raised / (1.0f - raised));
    vf firmness = firmness_of(index, f, p.z);
    vf blur = width_m * (1.5f / GRID.lobe_m);
    vf edge = vmin(lerp(splat(0.27f), 0.015f, firmness * (2.0f - firmness)) + blur, WIDEST_EDGE);
    vf fine = lerp(splat(0.6f), 0.27f, firmness);
    /* An edge that has taken the place of the lobes is the share itself. */
    vf softness = saturate(square(edge * (2.0f / WIDEST_EDGE)) * 0.5f - 1.0f);
    vf relief =
        vsqrt(vmax(1.0f - square(edge * (1.0f / WIDEST_EDGE)), 0.0f) / (1.0f + square(fine)));
    /* Finer relief is bulges or wisps, and fades out where one gives way to the other. */
    vf bulging = vclamp(8.0f * firmness - 2.8f, -1.0f, 1.0f);
    vi cube = splat_i(CUBE_OF_BULGES);
    if (GRID.firmness == 0.0f)
        cube = splat_i(CUBE_OF_WISPS);

    v3 q = lobe_axes(add(p, xyz_of(GRID.eye_in_lobes_m)));
    float lobe_m = GRID.lobe_m;
    vm shows = both(near, relief > 0.0f);
    vf weight = relief;
    for (int i = 0; i < 4; i++) {
        shows = both(shows, vabs(side) < 0.5f * edge + 1.1f * weight);
        if (!some(shows))
            break;
        vf lobes = pick(shows, even_cube_at(q, lobe_m, cube, shows), 0.0f);
        side += weight * lobes;
        /* Each size of eddy swirls the next. */
        q.x += lobes * (0.25f * lobe_m) * (1.1f - firmness);
        lobe_m *= 1.0f / DETAIL_RATIO;
        vf kept = saturate(2.0f - width_m * (4.0f / lobe_m));
        weight = weight * fine * kept;
        if (i == 0)
            weight = weight * vabs(bulging);
        cube = pick_i(bulging > 0.0f, CUBE_OF_BULGES, CUBE_OF_WISPS);
        shows = both(shows, kept > 0.0f);
    }
    vf grown = lerp(saturate(0.5f + side / edge), share, softness);
    /* Measurements take even steps, as any others favour cloud or clear air. */
    vf to_surface_m = pick(width_m > 0.0f, vabs(side) * (0.4f * GRID.lobe_m), 0.08f * GRID.lobe_m);
    c.extinction_per_m = pick(near, f.solid_per_m * grown, c.extinction_per_m);
    c.stride_m = pick(near, 0.4f * to_surface_m + 0.1f * edge * GRID.lobe_m, c.stride_m);
    return c;
}

#endif
