/* Patterns of convection: thermals that are born, grow, fray and die. */
#ifndef WK_KERNELS_CLOUDS_HEAPS_H
#define WK_KERNELS_CLOUDS_HEAPS_H

#include "kernels/clouds/fields.h"
#include "kernels/clouds/hulls.h"

/* Those of the nine cells around a place. A storm has a twin, half a life behind it. */
FN int thermals_near(int k)
{
    if (k == PATTERN.fields[FIELD_ELEMENTS].first && PATTERN.has_twins != 0)
        return 18;
    return 9;
}

/* One that lives in a cell of a lattice. Lengths are in cells. */
STRUCT(thermal)
{
    vf du; /* from its centre to the place asked about */
    vf dv;
    vf size;     /* from 0 to 1 */
    vf age;      /* from 0 to 1 */
    vf presence; /* 0 at birth and at death, when another takes its cell */
};

FN thermal thermal_at(int k, cell_place at, int number)
{
    int rank = k - PATTERN.fields[FIELD_ELEMENTS].first;
    int twin = number / 9;
    int j = number / 3 - 3 * twin - 1;
    int i = number - 3 * (number / 3) - 1;
    float scatter = 0.8f;
    if (rank == 0)
        scatter *= PATTERN.scatter;
    vu key = neighbour_key(at, i, j);
    vf lives = random_part(scramble(key), 0) + (LATTICE.phase + 0.5f * scalar_float(twin));
    vi generation = 2 * (to_int(lives) + PATTERN.generation_keys[rank]) + twin;
    vu hash = scramble(key + to_unsigned(generation) * HASH_Z);
    thermal t;
    t.du = at.u - scalar_float(i) - 0.5f - scatter * (random_part(hash, 0) - 0.5f);
    t.dv = at.v - scalar_float(j) - 0.5f - scatter * (random_part(hash, 1) - 0.5f);
    t.size = 0.5f + (scatter / 0.8f) * (random_part(hash, 2) - 0.5f);
    t.age = vfract(lives);
    t.presence = 1.0f - square(1.0f - saturate(vmin(t.age, 1.0f - t.age) * 3.3f));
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
    for (int number = 0; number < thermals_near(k); number++) {
        thermal t = thermal_at(k, at, number);
        vf absence2 = square(1.0f - t.presence);
        vf radius = vmax(fill, 0.0f) * (0.3f + t.size) * t.presence;
        vf inside = 1.22f * radius + vmin(fill, 0.0f) - 0.7f * square(square(absence2)) -
                    vsqrt(square(t.du) + square(t.dv) + 0.49f * square(radius) + 1.0e-4f);
        p.inside_m = vmax(p.inside_m, inside);
        vf weight = t.presence * vexp2(vmax(18.0f * inside, -40.0f)) + 1.0e-20f;
        /* It towers in the middle of its life, and then dissolves from the top. */
        vf old = smooth_step(0.58f, 0.92f, t.age);
        p.vigour += weight *
                    lerp(1.0f - 0.55f * PATTERN.scatter * PATTERN.scatter * PATTERN.scatter, 1.0f,
                         vfract(t.size * 37.0f)) *
                    vsqrt(saturate(radius * (LATTICE.size_m / PATTERN.reach_m))) *
                    (1.0f - 0.5f * old);
        p.fray += weight * old;
        weights += weight;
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
    for (int k = first; k < PATTERN.fields[FIELD_ELEMENTS].end; k++) {
        float size_m = LATTICE.size_m;
        vf lonely = saturate(-sum.inside_m * (0.8f / size_m));
        vf fill = 1.15f + 1.2f * crowd - PATTERN.huddle * lonely;
        if (k == first)
            fill = 1.0f + PATTERN.scatter * crowd;
        pattern more = discs(k, bent, LATTICE.strength * fill);
        vf share = smooth_step(-0.15f * size_m, 0.15f * size_m, more.inside_m - sum.inside_m);
        sum.vigour = lerp(sum.vigour, more.vigour, share);
        sum.fray = lerp(sum.fray, more.fray, share);
        sum.inside_m = vmax(sum.inside_m, more.inside_m) + 0.15f * size_m * share * (1.0f - share);
    }
    /* A wide cloud is a cluster of turrets. */
    vf turrets = cells_at(FIELD_GRAIN, bent);
    sum.inside_m += field_at(FIELD_ROUGH, s) + turrets;
    sum.vigour = sum.vigour * (1.0f + PATTERN.contrast * turrets);
    sum.fray = lerp(PATTERN.fray, 1.0f, sum.fray);
    return sum;
}

/* From 0 to 1: whether a thermal has a tower in the layer's map, that is tall enough for an anvil.
 */
FN vf tower_stands(int index, int k, spot s, thermal t)
{
    float area_m2 = LATTICE.size_m * LATTICE.size_m;
    pattern map = map_at(
        index, s.x_m - area_m2 * (t.du * LATTICE.u_per_east_m + t.dv * LATTICE.v_per_east_m),
        s.y_m - area_m2 * (t.du * LATTICE.u_per_north_m + t.dv * LATTICE.v_per_north_m), ALL_LANES);
    return smooth_step(0.35f, 0.65f, map.inside_m / (heap_flatness(index, map) * LAYER.depth_m));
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
    for (int number = 0; number < thermals_near(k); number++) {
        thermal t = thermal_at(k, at, number);
        /* It spreads once its tower is grown, and outlives it. */
        vf spread = vsqrt(vmax(sin_turns(0.5f * saturate((t.age - 0.22f) * (1.0f / 0.78f))), 0.0f));
        if (uses(FEATURE_VARIED) && PATTERN.towers > 0)
            spread = spread * tower_stands(PATTERN.towers - 1, k, s, t);
        vf radius = reach * (0.5f + t.size) * spread;
        vf along = 0.72f * (t.du - 0.78f * radius);
        p.inside_m = vmax(p.inside_m, radius - 0.7f * square(square(1.0f - spread)) -
                                          vsqrt(square(along) + square(t.dv) + 1.0e-4f));
        /* It is a funnel over its tower, and thins away from that. */
        along = t.du * pick(t.du > 0.0f, 0.45f, 1.1f);
        p.vigour =
            vmax(p.vigour, spread * vsqrt(t.presence) /
                               (1.0f + (square(along) + square(t.dv)) * (3.4f / (reach * reach))));
    }
    vf fibres = field_at(FIELD_ROUGH, s);
    p.inside_m = p.inside_m * LATTICE.size_m + fibres * (1.1f - p.vigour);
    p.fray = square(1.0f - p.vigour);
    p.vigour += field_at(FIELD_GRAIN, s);
    return p;
}

#endif
