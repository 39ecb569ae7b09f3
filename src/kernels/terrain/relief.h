/* Noise that is tied to the anchor's plane, and the relief that is too small for the data. */
#ifndef WK_KERNELS_TERRAIN_RELIEF_H
#define WK_KERNELS_TERRAIN_RELIEF_H

#include "kernels/common/noise.h"

/* Each use of noise has its own salt, under 32. */
#define SALT_GULLIES 0
#define SALT_CRAGS 1
#define SALT_HILLS 2
#define SALT_SHORE 3
#define SALT_WOODS 4
#define SALT_MOTTLE 5
#define SALT_TREES 6
#define SALT_FIELDS 7
#define SALT_WARP 8 /* and the next */
#define SALT_WAVES 10
#define SALT_GRASS 11
#define SALT_STANDS 12
#define SALT_PUDDLES 13
#define SALT_RINGS 14 /* and the next two */

FN slope level_ground(vf value)
{
    slope level;
    level.value = value;
    level.dx = splat(0.0f);
    level.dy = splat(0.0f);
    return level;
}

/* A place in a lattice. The whole cells between the anchor and the eye go into the key, so that
 * floats resolve a blade of grass however far away the anchor is. */
STRUCT(lattice)
{
    vf x;
    vf y;
    vu key;
};

/* The cells are 2^octave metres wide. */
FN lattice lattice_at(v3 p, vi octave, int salt)
{
    vf per_m = power_of_two(-octave);
    vf eye_x = P.terrain.nest.eye_x_m * per_m;
    vf eye_y = P.terrain.nest.eye_y_m * per_m;
    lattice at;
    at.x = p.x * per_m + (vfract(eye_x) + 0.375f * to_float(octave + salt));
    at.y = p.y * per_m + (vfract(eye_y) + 0.6875f * to_float(octave - salt));
    at.key = to_unsigned(to_int(vfloor(eye_x))) * HASH_X +
             to_unsigned(to_int(vfloor(eye_y))) * HASH_Y +
             to_unsigned(octave * 32 + (salt + P.terrain.seed)) * HASH_Z;
    return at;
}

FN vu cell_hash(lattice at, vf column, vf row)
{
    return scramble(to_unsigned(to_int(column)) * HASH_X + to_unsigned(to_int(row)) * HASH_Y +
                    at.key);
}

/* Its derivatives are by the cell. */
FN slope land_slope(v3 p, vi octave, int salt)
{
    lattice at = lattice_at(p, octave, salt);
    return keyed_noise(at.x, at.y, at.key);
}

#define land_noise(p, octave, salt) (land_slope(p, splat_i(octave), salt).value)

/* Noise on the plane would streak down a cliff. Shearing each octave its own way with altitude
 * leaves no direction in which all of them do. */
FN v3 sheared(v3 p, vi octave)
{
    vf way = pick((octave & 2) == 0, 0.45f, -0.45f) * p.z;
    return xyz(p.x + pick((octave & 1) == 0, way, 0.0f), p.y + pick((octave & 1) == 0, 0.0f, way),
               p.z);
}

/* For a power of two, its exponent. */
FN vi octave_of(vf size_m)
{
    return (as_int(size_m) >> 23) - 127;
}

/* From 1 where cells of 2^octave metres span several footprints to 0 where they would alias. */
FN vf resolved(vi octave, vf footprint_m)
{
    return saturate(1.6f - 1.4f * footprint_m * power_of_two(-octave));
}

/* Ridges and gullies from -1 to 1 that vary along a unit vector: each corner of a cell sends out a
 * wave of its own phase and length, and where they disagree the gullies fork. This is a sparse
 * form of Gabor noise (Lagae and others 2009). */
FN slope gully_noise(lattice at, vf across_x, vf across_y)
{
    vf column = vfloor(at.x);
    vf row = vfloor(at.y);
    vf x = at.x - column;
    vf y = at.y - row;
    vf value[4];
    vf rate[4];
    UNROLLED
    for (int k = 0; k < 4; k++) {
        float right = scalar_float(k & 1);
        float up = scalar_float(k >> 1);
        vu hash = cell_hash(at, column + right, row + up);
        vf waves = 1.0f + random_part(hash, 0);
        vf turns = ((x - right) * across_x + (y - up) * across_y) * waves + random_part(hash, 1);
        vf phase = 2.0f * vfract(turns) - 1.0f;
        vf size = 1.0f + 4.0f * random_part(hash, 2);
        value[k] = size * phase * (1.0f - vabs(phase));
        rate[k] = size * 2.0f * waves * (1.0f - 2.0f * vabs(phase));
    }
    vf u = ease(x);
    vf v = ease(y);
    vf steepness = lerp(lerp(rate[0], rate[1], u), lerp(rate[2], rate[3], u), v);
    slope n;
    n.value = lerp(lerp(value[0], value[1], u), lerp(value[2], value[3], u), v);
    n.dx = steepness * across_x;
    n.dy = steepness * across_y;
    return n;
}

/* What a grid of cells of 2^octave metres adds to a coarser ground, in metres: gullies that run
 * downhill, and crags. It has a mean of 0, and is 0 on level ground. Soil creep smooths away what
 * is small, except on bare heights and on slopes too steep to hold soil. */
FN slope relief_at(v3 p, slope ground, vi octave)
{
    vf cell_m = power_of_two(octave);
    vf steep = vsqrt(square(ground.dx) + square(ground.dy) + 1.0e-20f);
    vf alpine = smooth_step(-300.0f, 500.0f, ground.value - P.terrain.climate.tree_line_m);
    vf bare = smooth_step(0.6f, 1.1f, steep + 0.3f * alpine);
    vf soil = 0.3f + 0.8f * saturate(cell_m * (1.0f / 32.0f));
    vf strength = vclamp(steep - 1.0e-6f, 0.0f, 1.3f) * lerp(soil, 1.25f, bare) *
                  pick(cell_m > 48.0f, 0.7f, 1.0f);
    slope gullies =
        gully_noise(lattice_at(p, octave + 3, SALT_GULLIES), -ground.dy / steep, ground.dx / steep);
    slope crags = land_slope(sheared(p, octave), octave + 2, SALT_CRAGS);
    /* Some faces are furrowed and some are slabs. */
    vf furrowed = saturate(0.6f + 1.5f * land_slope(p, octave + 5, SALT_GULLIES).value);
    vf gully_size =
        strength * (0.25f + 0.9f * furrowed) * lerp(0.65f, 0.25f, saturate(2.0f - 0.25f * cell_m));
    vf crag_size = strength * (1.1f - 0.4f * furrowed);
    slope added;
    added.value = (gullies.value * gully_size + crags.value * crag_size) * cell_m;
    added.dx = gullies.dx * gully_size * 0.125f + crags.dx * crag_size * 0.25f;
    added.dy = gullies.dy * gully_size * 0.125f + crags.dy * crag_size * 0.25f;
    return added;
}

#endif
