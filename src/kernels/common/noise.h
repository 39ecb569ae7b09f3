/* Random numbers and noise. Both are functions of integers alone, so every device draws the same.
 */
#ifndef WK_KERNELS_COMMON_NOISE_H
#define WK_KERNELS_COMMON_NOISE_H

#include "kernels/common/maths.h"

/* The constants of Chris Wellons's "lowbias32" mixer (public domain). */
FN vu scramble(vu h)
{
    h = (h ^ (h >> 16)) * 0x7feb352du;
    h = (h ^ (h >> 15)) * 0x846ca68bu;
    return h ^ (h >> 16);
}

#define HASH_X 0x9e3779b1u
#define HASH_Y 0x85ebca77u
#define HASH_Z 0xc2b2ae3du

FN vu hash_point(vi x, vi y, vi z)
{
    return scramble(to_unsigned(x) * HASH_X + to_unsigned(y) * HASH_Y + to_unsigned(z) * HASH_Z);
}

/* Part 0, 1 or 2 of a hash, as a number from 0 to 1 in 1024 steps. */
FN vf random_part(vu hash, int part)
{
    return to_float(to_signed(hash >> (10 * part + 2)) & 1023) * (1.0f / 1023.0f);
}

/* A value and its derivatives along x and y. */
STRUCT(slope)
{
    vf value;
    vf dx;
    vf dy;
};

/* Gradient noise (Perlin 2002) on the unit lattice: mean 0, standard deviation about 0.25, and
 * within -1 to 1. Derivatives that are not used cost nothing. The key is the sum of the whole
 * coordinates of the origin and a seed, times HASH_X, HASH_Y and HASH_Z. */
FN slope keyed_noise(vf x, vf y, vu key)
{
    vf x0 = vfloor(x);
    vf y0 = vfloor(y);
    vf fx = x - x0;
    vf fy = y - y0;
    vu corner = to_unsigned(to_int(x0)) * HASH_X + to_unsigned(to_int(y0)) * HASH_Y + key;
    vf gx[4];
    vf gy[4];
    vf value[4];
    UNROLLED
    for (int k = 0; k < 4; k++) {
        vu h =
            corner + to_unsigned(splat_i(k & 1)) * HASH_X + to_unsigned(splat_i(k >> 1)) * HASH_Y;
        h = (h ^ (h >> 15)) * 0x2c1b3c6du;
        h = (h ^ (h >> 13)) * 0x297a2d39u;
        gx[k] = to_float(to_signed(h)) * (1.0f / 2147483648.0f);
        gy[k] = to_float(to_signed(h << 12)) * (1.0f / 2147483648.0f);
        value[k] = gx[k] * (fx - scalar_float(k & 1)) + gy[k] * (fy - scalar_float(k >> 1));
    }
    vf u = fx * fx * fx * (fx * (fx * 6.0f - 15.0f) + 10.0f);
    vf v = fy * fy * fy * (fy * (fy * 6.0f - 15.0f) + 10.0f);
    vf south = lerp(value[0], value[1], u);
    vf north = lerp(value[2], value[3], u);
    slope n;
    n.value = 1.4f * lerp(south, north, v);
    n.dx = 1.4f *
           (lerp(lerp(gx[0], gx[1], u), lerp(gx[2], gx[3], u), v) +
            30.0f * square(fx * (1.0f - fx)) * lerp(value[1] - value[0], value[3] - value[2], v));
    n.dy = 1.4f * (lerp(lerp(gy[0], gy[1], u), lerp(gy[2], gy[3], u), v) +
                   30.0f * square(fy * (1.0f - fy)) * (north - south));
    return n;
}

FN slope noise_slope(vf x, vf y, int seed)
{
    return keyed_noise(x, y, to_unsigned(splat_i(seed)) * HASH_Z);
}

FN vf noise_at(vf x, vf y, int seed)
{
    return noise_slope(x, y, seed).value;
}

#endif
