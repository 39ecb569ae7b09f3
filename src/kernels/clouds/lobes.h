/* Reads the relief of a cloud's surface from two periodic cubes: lobes on lobes, and wisps. */
#ifndef WK_KERNELS_CLOUDS_LOBES_H
#define WK_KERNELS_CLOUDS_LOBES_H

#include "kernels/common/noise.h"
#include "kernels/common/packing.h"

/* Turned so that no level plane ever repeats. */
FN v3 lobe_axes(v3 p)
{
    return v3_of(0.7826f * p.x - 0.5141f * p.y + 0.3510f * p.z,
                 0.6044f * p.x + 0.7625f * p.y - 0.2308f * p.z,
                 -0.1490f * p.x + 0.3928f * p.y + 0.9075f * p.z);
}

/* Two neighbouring bytes from each of two words. */
FN vu square_of_points(pair rows, vu shift)
{
    return ((to_unsigned(rows.first) >> shift) & 0xffffu) | (to_unsigned(rows.second) >> shift)
                                                                << 16;
}

/* From -1 to 1, with a standard deviation of about 0.27. p is along lobe_axes. Most reads
 * miss the cache, so lanes that are not live all read the first word. */
FN vf cube_at(v3 p, float lobe_m, vi cube, vm live)
{
    float per_m = 1.0f / (lobe_m * scalar_float(LOBES_PER_SIDE));
#if FILTERS
    v3 point = scaled(v3_of(vfract(p.x * per_m), vfract(p.y * per_m), vfract(p.z * per_m)),
                      scalar_float(LOBE_SIDE));
    vec4 cubes = filtered(cubes, point);
    return 2.0f * pick(cube == CUBE_OF_BULGES, cubes.x, cubes.y) - 1.0f;
#else
    float side = scalar_float(LOBE_SIDE) - 0.001f;
    vf u = vmax(vfract(p.x * per_m), 0.0f) * (side / scalar_float(LOBE_POST));
    vf v = vmax(vfract(p.y * per_m), 0.0f) * (side / scalar_float(LOBE_POST));
    vf w = vmax(vfract(p.z * per_m), 0.0f) * side;
    vf post = vfloor(u) * scalar_float(LOBE_POSTS) + vfloor(v);
    vf z = vfloor(w);
    u = vfract(u) * scalar_float(LOBE_POST);
    v = vfract(v) * scalar_float(LOBE_POST);
    vf row = (post * scalar_float(LOBE_SIDE + 1) + z) * scalar_float(LOBE_POST + 1);
    vi index = pick_i(live, cube + to_int(row) + to_int(v), 0);
    vu shift = to_unsigned(to_int(u) << 3);
    vu first = square_of_points(load_pair(cloud_noise, index), shift);
    vu second = square_of_points(load_pair(cloud_noise, index + (LOBE_POST + 1)), shift);
    /* Along z in integers, two bytes at a time. */
    vu upper = to_unsigned(to_int((w - z) * 256.0f + 0.5f));
    vu lower = 256u - upper;
    vu west = (first & 0x00ff00ffu) * lower + (second & 0x00ff00ffu) * upper;
    vu east = ((first >> 8) & 0x00ff00ffu) * lower + ((second >> 8) & 0x00ff00ffu) * upper;
    vf south =
        lerp(to_float(to_signed(west & 0xffffu)), to_float(to_signed(east & 0xffffu)), vfract(u));
    vf north = lerp(to_float(to_signed(west >> 16)), to_float(to_signed(east >> 16)), vfract(u));
    return lerp(south, north, vfract(v)) * (2.0f / 65280.0f) - 1.0f;
#endif
}

FN vf lobes_at(v3 p, float lobe_m)
{
    return cube_at(p, lobe_m, splat_i(CUBE_OF_BULGES), ALL_LANES);
}

#endif
