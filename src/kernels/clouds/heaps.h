/* Patterns of convection: thermals that are born, grow, fray and die. */
#ifndef WK_KERNELS_CLOUDS_HEAPS_H
#define WK_KERNELS_CLOUDS_HEAPS_H

#include "kernels/clouds/fields.h"
#include "kernels/clouds/map.h"

/* The one that lives in a cell of a lattice. Lengths are in cells. */
STRUCT(thermal)
{
    vf du; /* from its centre to the place asked about */
    vf dv;
    vf size;     /* from 0 to 1 */
    vf age;      /* from 0 to 1 */
    vf presence; /* 0 at birth and at death, when another takes its cell */
};

FN thermal thermal_at(int k, cell_place at, int i, int j)
{
    int rank = k - PATTERN.fields[FIELD_ELEMENTS].first;
    float scatter = 0.8f;
    float ramp = 0.3f;
    if (rank == 0) {
        scatter *= PATTERN.scatter;
        ramp = PATTERN.ramp;
    }
    vu key = neighbour_key(at, i, j);
    vf lives = random_part(scramble(key), 0) + LATTICE.phase;
    vu hash = scramble(key + to_unsigned(to_int(lives) + PATTERN.generation_keys[rank]) * HASH_Z);
    thermal t;
    t.du = at.u - scalar_float(i) - 0.5f - scatter * (random_part(hash, 0) - 0.5f);
    t.dv = at.v - scalar_float(j) - 0.5f - scatter * (random_part(hash, 1) - 0.5f);
    t.size = 0.5f + (scatter / 0.8f) * (random_part(hash, 2) - 0.5f);
    t.age = vfract(lives);
    t.presence = 1.0f - square(1.0f - saturate(vmin(t.age, 1.0f - t.age) * (1.0f / ramp)));
    return t;
}

/* Discs, as cones of slope 1 with round tops. */
FN pattern discs(int k, spot s, vf fill)
{
    cell_place at = in_lattice(k, s);
    pattern p;
    p.inside_m = splat(-9.0f);
    p.vigour = splat(0.0f);
    p.fray = splat(0.0f);
    vf weights = splat(0.0f);
    for (int j = -1; j <= 1; j++) {
        for (int i = -1; i <= 1; i++) {
            thermal t = thermal_at(k, at, i, j);
            vf absence2 = square(1.0f - t.presence);
            vf radius = vmax(fill, 0.0f) * (0.3f + t.size) * t.presence;
            vf inside = 1.22f * radius + vmin(fill, 0.0f) - 0.7f * square(square(absence2)) -
                        vsqrt(square(t.du) + square(t.dv) + 0.49f * square(radius) + 1.0e-4f);
            p.inside_m = vmax(p.inside_m, inside);
            vf weight = t.presence * vexp2(vmax(30.0f * inside, -40.0f)) + 1.0e-20f;
            /* It towers in the middle of its life, and then dissolves from the top. */
            vf old = smooth_step(1.0f - 1.6f * PATTERN.ramp, 1.0f - 0.3f * PATTERN.ramp, t.age);
            p.vigour += weight *
                        lerp(1.0f - 0.75f * PATTERN.scatter, 1.0f, vfract(t.size * 37.0f)) *
                        t.presence * (1.0f - 0.5f * old);
            p.fray += weight * old;
            weights += weight;
        }
    }
    p.inside_m = p.inside_m * LATTICE.size_m;
    p.vigour = p.vigour / weights;
    p.fray = p.fray / weights;
    return p;
}

/* Heaps of four sizes, each size taking a like share of the sky, which gives the power law of
 * sizes that is observed (Neggers et al. 2003). The small ones crowd around the large. */
FN pattern heap_pattern(spot s)
{
    vf crowd = field_at(FIELD_PATCHES, s);
    spot bent = warped(s);
    int first = PATTERN.fields[FIELD_ELEMENTS].first;
    pattern sum;
    sum.inside_m = splat(-FAR_M);
    sum.vigour = splat(0.0f);
    sum.fray = splat(0.0f);
    float vigour = 1.0f;
    for (int k = first; k < PATTERN.fields[FIELD_ELEMENTS].end; k++) {
        float size_m = LATTICE.size_m;
        vf lonely = saturate(-sum.inside_m * (0.8f / size_m));
        vf fill = 1.15f + 1.2f * crowd - PATTERN.huddle * lonely;
        if (k == first)
            fill = 1.0f + PATTERN.scatter * crowd;
        pattern more = discs(k, bent, LATTICE.strength * fill);
        vf share = smooth_step(-0.15f * size_m, 0.15f * size_m, more.inside_m - sum.inside_m);
        sum.vigour = lerp(sum.vigour, more.vigour * vigour, share);
        vigour *= 0.7f;
        sum.fray = lerp(sum.fray, more.fray, share);
        sum.inside_m = vmax(sum.inside_m, more.inside_m) + 0.15f * size_m * share * (1.0f - share);
    }
    /* A wide cloud is a cluster of turrets. */
    vf turrets = cells_at(FIELD_GRAIN, bent);
    sum.inside_m += field_at(FIELD_ROUGH, s) + turrets;
    sum.vigour += PATTERN.contrast * turrets;
    sum.fray = lerp(PATTERN.fray, 1.0f, sum.fray);
    return sum;
}

/* The ice that the largest heaps spread beneath the tropopause, mostly downwind: along u. */
FN pattern anvil_pattern(spot s)
{
    int k = PATTERN.fields[FIELD_ELEMENTS].first;
    cell_place at = in_lattice(k, warped(s));
    float reach = PATTERN.reach_m / LATTICE.size_m;
    pattern p;
    p.inside_m = splat(-9.0f);
    p.vigour = splat(0.0f);
    for (int j = -1; j <= 1; j++) {
        for (int i = -1; i <= 1; i++) {
            thermal t = thermal_at(k, at, i, j);
            vf radius = reach * (0.5f + t.size) * square(t.presence);
            vf along = 0.72f * (t.du - 0.62f * radius);
            p.inside_m = vmax(p.inside_m, radius - 0.7f * square(1.0f - t.presence) -
                                              vsqrt(square(along) + square(t.dv) + 1.0e-4f));
            /* It is a funnel over its tower, and thins away from that. */
            along = t.du * pick(t.du > 0.0f, 0.55f, 1.0f);
            p.vigour = vmax(p.vigour, t.presence / (1.0f + (square(along) + square(t.dv)) *
                                                               (2.6f / (reach * reach))));
        }
    }
    vf fibres = field_at(FIELD_ROUGH, s);
    p.inside_m = p.inside_m * LATTICE.size_m + fibres * (1.1f - p.vigour);
    p.fray = square(1.0f - p.vigour);
    p.vigour += field_at(FIELD_GRAIN, s);
    return p;
}

#endif
