/* The unevenness that every kind of cover shares. */
#ifndef WK_KERNELS_TERRAIN_MOTTLE_H
#define WK_KERNELS_TERRAIN_MOTTLE_H

#include "kernels/terrain/surface.h"

/* Noise by its size, each with a standard deviation of about 0.3 where all of it is resolved. */
STRUCT(mottle)
{
    vf patches;  /* 64 to 512 m */
    vf clumps;   /* 4 to 32 m */
    slope grain; /* 2 m and less */
};

/* Its derivatives are those of bumps whose heights are in proportion to their widths. */
FN slope mottle_band(v3 p, int coarsest, int finest, vf footprint_m, vm live)
{
    slope sum = level_ground(splat(0.0f));
    for (int i = coarsest; i >= finest; i--) {
        vi octave = splat_i(i);
        vf weight = 0.6f * resolved(octave, footprint_m);
        if (!some(both(live, weight > 0.0f)))
            break;
        slope n = land_slope(sheared(p, octave), octave, SALT_MOTTLE);
        sum.value += weight * n.value;
        sum.dx += weight * n.dx;
        sum.dy += weight * n.dy;
    }
    return sum;
}

FN mottle mottle_at(v3 p, vf footprint_m, vm live)
{
    mottle m;
    m.patches = mottle_band(p, 9, 6, footprint_m, live).value;
    m.clumps = mottle_band(p, 5, 2, footprint_m, live).value;
    m.grain = mottle_band(p, 1, -6, footprint_m, live);
    return m;
}

/* The ground with the relief that its grid is too coarse for. Its value is the sum of that relief,
 * each scale in its own cells: negative in cracks. */
FN slope fine_ground(surface s, vf footprint_m, vm live)
{
    slope ground = s.ground;
    vf proud = splat(0.0f);
    vi octave = octave_of(s.cell_m);
    vf weight = s.rim;
    for (int i = 0; i < 12 && !TERRAIN_IS_FLAT; i++) {
        vf shown = resolved(octave + 2, footprint_m);
        if (!some(both(live, shown > 0.0f)))
            break;
        slope added = relief_at(s.position, ground, octave);
        ground.dx += weight * shown * added.dx;
        ground.dy += weight * shown * added.dy;
        proud += weight * shown * added.value * power_of_two(-octave);
        weight = splat(1.0f);
        octave = octave - 1;
    }
    ground.value = proud;
    return ground;
}

FN vf steepness_of(slope ground)
{
    return vsqrt(square(ground.dx) + square(ground.dy));
}

FN v3 normal_of(slope ground)
{
    return unit(xyz(-ground.dx, -ground.dy, 1.0f));
}

/* From 0 to 1 as `excess` passes 0, over a range that widens where detail is too small to show. */
FN vf edge_share(vf excess, vf footprint_m)
{
    return ease(saturate(0.5f + excess / vmin(0.04f + 0.006f * footprint_m, 0.6f)));
}

#endif
