/* Lobes on lobes: the relief of a cloud's surface, as a periodic cube of cellular noise (Worley
 * 1996). Each word holds a square of four points, so one pair is a whole trilinear read. */
#ifndef WK_KERNELS_CLOUDS_LOBES_H
#define WK_KERNELS_CLOUDS_LOBES_H

#include "kernels/common/noise.h"
#include "kernels/common/packing.h"

FN vi wrap_once(vi i, int period)
{
    return pick_i(i < 0, i + period, pick_i(i >= period, i - period, i));
}

/* Round bulges parted by creases, with mean near 0; p is in periods. */
FN vf bulges(v3 p, int cells)
{
    v3 q = scaled(p, scalar_float(cells));
    v3 home = v3_of(vfloor(q.x), vfloor(q.y), vfloor(q.z));
    q = subtract(q, home);
    vf nearest = splat(9.0f);
    for (int k = -1; k <= 1; k++) {
        for (int j = -1; j <= 1; j++) {
            for (int i = -1; i <= 1; i++) {
                vu hash = hash_point(wrap_once(to_int(home.x) + i, cells) + 64 * cells,
                                     wrap_once(to_int(home.y) + j, cells),
                                     wrap_once(to_int(home.z) + k, cells));
                v3 d = v3_of(random_part(hash, 0) + scalar_float(i) - q.x,
                             random_part(hash, 1) + scalar_float(j) - q.y,
                             random_part(hash, 2) + scalar_float(k) - q.z);
                nearest = vmin(nearest, dot3(d, d));
            }
        }
    }
    return 0.62f - vsqrt(nearest + 0.1f);
}

FN void grow_lobes(vi z, vi column)
{
    vi x = to_int((to_float(column) + 0.5f) * (1.0f / scalar_float(LOBE_SIDE)));
    v3 p = scaled(v3_of(to_float(x), to_float(column - x * LOBE_SIDE), to_float(z)),
                  1.0f / scalar_float(LOBE_SIDE));
    vf relief = bulges(p, LOBES_PER_SIDE) + 0.58f * bulges(p, 9) + 0.33f * bulges(p, 20);
    store_run(scratch, column * LOBE_SIDE + z, to_byte(0.5f + 0.8f * relief, 0));
}

/* Runs one point past the end of z, to repeat the first. */
FN void pack_lobes(vi z, vi column)
{
    vi x = to_int((to_float(column) + 0.5f) * (1.0f / scalar_float(LOBE_SIDE)));
    vi y = column - x * LOBE_SIDE;
    vu word = to_unsigned(splat_i(0));
    for (int corner = 0; corner < 4; corner++) {
        vi from = wrap_once(x + (corner & 1), LOBE_SIDE) * LOBE_SIDE +
                  wrap_once(y + (corner >> 1), LOBE_SIDE);
        vi value = load_i(scratch, from * LOBE_SIDE + wrap_once(z, LOBE_SIDE));
        word = word | (to_unsigned(value) << (8 * corner));
    }
    store_run(cloud_noise, column * (LOBE_SIDE + 1) + z, to_signed(word));
}

/* Turned so that no level plane ever repeats. */
FN v3 lobe_axes(v3 p)
{
    return v3_of(0.7826f * p.x - 0.5141f * p.y + 0.3510f * p.z,
                 0.6044f * p.x + 0.7625f * p.y - 0.2308f * p.z,
                 -0.1490f * p.x + 0.3928f * p.y + 0.9075f * p.z);
}

/* From -1 to 1, with a standard deviation of about 0.27. p is along lobe_axes. */
FN vf lobes_at(v3 p, float lobe_m)
{
    float per_m = 1.0f / (lobe_m * scalar_float(LOBES_PER_SIDE));
    float side = scalar_float(LOBE_SIDE) - 0.001f;
    vf u = vmax(vfract(p.x * per_m), 0.0f) * side;
    vf v = vmax(vfract(p.y * per_m), 0.0f) * side;
    vf w = vmax(vfract(p.z * per_m), 0.0f) * side;
    vf x = vfloor(u);
    vf y = vfloor(v);
    vf z = vfloor(w);
    pair words = load_pair(
        cloud_noise, to_int((x * scalar_float(LOBE_SIDE) + y) * scalar_float(LOBE_SIDE + 1) + z));
    /* Along z in integers, two bytes at a time. */
    vu upper = to_unsigned(to_int((w - z) * 256.0f + 0.5f));
    vu lower = 256u - upper;
    vu first = to_unsigned(words.first);
    vu second = to_unsigned(words.second);
    vu west = (first & 0x00ff00ffu) * lower + (second & 0x00ff00ffu) * upper;
    vu east = ((first >> 8) & 0x00ff00ffu) * lower + ((second >> 8) & 0x00ff00ffu) * upper;
    vf south =
        lerp(to_float(to_signed(west & 0xffffu)), to_float(to_signed(east & 0xffffu)), u - x);
    vf north = lerp(to_float(to_signed(west >> 16)), to_float(to_signed(east >> 16)), u - x);
    return lerp(south, north, v - y) * (2.0f / 65280.0f) - 1.0f;
}

#endif
