/* Fills the two periodic cubes of relief. */
#ifndef WK_KERNELS_CLOUDS_CUBES_H
#define WK_KERNELS_CLOUDS_CUBES_H

#include "kernels/common/noise.h"
#include "kernels/common/packing.h"

FN vi wrap_once(vi i, int period)
{
    return pick_i(i < 0, i + period, pick_i(i >= period, i - period, i));
}

FN vu corner_hash(v3 home, int i, int j, int k, int cells)
{
    return hash_point(wrap_once(to_int(home.x) + i, cells) + 64 * cells,
                      wrap_once(to_int(home.y) + j, cells), wrap_once(to_int(home.z) + k, cells));
}

/* Round bulges parted by creases (Worley 1996), with mean near 0; p is in periods. */
FN vf bulges(v3 p, int cells)
{
    v3 q = scaled(p, scalar_float(cells));
    v3 home = v3_of(vfloor(q.x), vfloor(q.y), vfloor(q.z));
    q = subtract(q, home);
    vf nearest = splat(9.0f);
    for (int k = -1; k <= 1; k++) {
        for (int j = -1; j <= 1; j++) {
            for (int i = -1; i <= 1; i++) {
                vu hash = corner_hash(home, i, j, k, cells);
                v3 d = v3_of(random_part(hash, 0) + scalar_float(i) - q.x,
                             random_part(hash, 1) + scalar_float(j) - q.y,
                             random_part(hash, 2) + scalar_float(k) - q.z);
                nearest = vmin(nearest, dot3(d, d));
            }
        }
    }
    return 1.35f * (0.83f - vsqrt(nearest + 0.4f));
}

/* Three smooth random fields, from -0.5 to 0.5. */
FN v3 eddies(v3 p, int cells)
{
    v3 q = scaled(v3_of(vfract(p.x), vfract(p.y), vfract(p.z)), scalar_float(cells));
    v3 home = v3_of(vfloor(q.x), vfloor(q.y), vfloor(q.z));
    q = v3_of(ease(q.x - home.x), ease(q.y - home.y), ease(q.z - home.z));
    v3 sum = grey(splat(-0.5f));
    for (int c = 0; c < 8; c++) {
        vu hash = corner_hash(home, c & 1, (c >> 1) & 1, c >> 2, cells);
        vf weight = vabs(q.x - scalar_float(1 - (c & 1))) *
                    vabs(q.y - scalar_float(1 - ((c >> 1) & 1))) *
                    vabs(q.z - scalar_float(1 - (c >> 2)));
        sum = add_scaled(
            sum, v3_of(random_part(hash, 0), random_part(hash, 1), random_part(hash, 2)), weight);
    }
    return sum;
}

/* Each size of eddy stirs the smaller ones, which draws them out into strands. */
FN vf wisps(v3 p)
{
    vf sum = splat(0.0f);
    float strength = 0.8f;
    int cells = 5;
    for (int i = 0; i < 4; i++) {
        v3 eddy = eddies(p, cells);
        sum += strength * (eddy.x + eddy.y - eddy.z) * 0.577f;
        p = add_scaled(p, v3_of(eddy.y, eddy.z, eddy.x), 0.75f / scalar_float(cells));
        cells = 2 * cells - 1;
        strength *= 0.8f;
    }
    return sum;
}

/* Of the cube that starts at the word P.job.step. */
FN void grow_lobes(vi z, vi column)
{
    vi x = to_int((to_float(column) + 0.5f) * (1.0f / scalar_float(LOBE_SIDE)));
    v3 p = scaled(v3_of(to_float(x), to_float(column - x * LOBE_SIDE), to_float(z)),
                  1.0f / scalar_float(LOBE_SIDE));
    vf relief;
    if (P.job.step == CUBE_OF_BULGES)
        relief = bulges(p, LOBES_PER_SIDE) + 0.58f * bulges(p, 9) + 0.33f * bulges(p, 20);
    else
        relief = wisps(p);
    store_run(scratch, column * LOBE_SIDE + z, to_byte(0.5f + 0.8f * relief, 0));
}

/* Each post repeats the first points of its neighbours, and at its top its own. */
FN void pack_lobes(vi row, vi post)
{
    vi x = to_int((to_float(post) + 0.5f) * (1.0f / scalar_float(LOBE_POSTS)));
    vi y = wrap_once((post - x * LOBE_POSTS) * LOBE_POST + (row & LOBE_POST), LOBE_SIDE);
    vi z = wrap_once(row >> 2, LOBE_SIDE);
    vu word = to_unsigned(splat_i(0));
    for (int i = 0; i <= LOBE_POST; i++) {
        vi column = wrap_once(x * LOBE_POST + i, LOBE_SIDE) * LOBE_SIDE + y;
        word = word | (to_unsigned(load_i(scratch, column * LOBE_SIDE + z)) << (8 * i));
    }
    store_run(cloud_noise, P.job.step + post * POST_WORDS + row, to_signed(word));
}

#endif
