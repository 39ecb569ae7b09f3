/* The random fields that patterns are made from. They drift with their layer and change as time
 * passes. Places are metres east and north of the eye; features smaller than blur_m are left out.
 */
#ifndef WK_KERNELS_CLOUDS_FIELDS_H
#define WK_KERNELS_CLOUDS_FIELDS_H

#include "kernels/common/noise.h"
#include "kernels/common/packing.h"

#define PATTERN (P.medium.pattern)
#define LATTICE (P.medium.pattern.lattices[k])

STRUCT(spot)
{
    vf x_m;
    vf y_m;
    vf blur_m;
};

/* A cell of a lattice, and a place in it. */
STRUCT(cell_place)
{
    vu key;
    vf u;
    vf v;
};

FN cell_place in_lattice(int k, spot s)
{
    vf u = s.x_m * LATTICE.u_per_east_m + s.y_m * LATTICE.u_per_north_m + LATTICE.eye_u;
    vf v = s.x_m * LATTICE.v_per_east_m + s.y_m * LATTICE.v_per_north_m + LATTICE.eye_v;
    cell_place at;
    at.key = to_unsigned(to_int(vfloor(u))) * HASH_X + to_unsigned(to_int(vfloor(v))) * HASH_Y +
             to_unsigned(splat_i(LATTICE.key));
    at.u = vfract(u);
    at.v = vfract(v);
    return at;
}

FN vu neighbour_key(cell_place at, int i, int j)
{
    return at.key + to_unsigned(splat_i(i)) * HASH_X + to_unsigned(splat_i(j)) * HASH_Y;
}

/* The top byte of a word, and the rest as its fraction: from -1 to 1. */
FN vf signed_share(vu word)
{
    return to_float(to_signed(word)) * (1.0f / 2147483648.0f);
}

/* Gradient noise whose gradients swing round, so that it changes without moving (Perlin and Neyret
 * 2001). The standard deviation is about 0.3. */
FN vf living_noise(int k, spot s)
{
    cell_place at = in_lattice(k, s);
    vf value[4];
    UNROLLED
    for (int c = 0; c < 4; c++) {
        vu h = neighbour_key(at, c & 1, c >> 1);
        h = (h ^ (h >> 15)) * 0x2c1b3c6du;
        h = (h ^ (h >> 13)) * 0x297a2d39u;
        h = h ^ (h >> 16);
        vf du = at.u - scalar_float(c & 1);
        vf dv = at.v - scalar_float(c >> 1);
        value[c] = LATTICE.phase_cos * (signed_share(h) * du + signed_share(h << 8) * dv) +
                   LATTICE.phase_sin * (signed_share(h << 16) * du + signed_share(h << 24) * dv);
    }
    vf u = ease(at.u);
    return 1.75f * lerp(lerp(value[0], value[1], u), lerp(value[2], value[3], u), ease(at.v));
}

FN vf kept_of(int k, spot s)
{
    return saturate(LATTICE.size_m / s.blur_m - 1.0f);
}

FN vf field_at(int field, spot s)
{
    vf sum = splat(0.0f);
    for (int k = PATTERN.fields[field].first; k < PATTERN.fields[field].end; k++) {
        vf kept = kept_of(k, s);
        if (!some(kept > 0.0f))
            break;
        sum += LATTICE.strength * kept * living_noise(k, s);
    }
    return sum;
}

FN spot warped(spot s)
{
    vf x_m = s.x_m + field_at(FIELD_WARP_X, s);
    s.y_m += field_at(FIELD_WARP_Y, s);
    s.x_m = x_m;
    return s;
}

/* Round cells that swell and shrink, parted by cracks, with a mean near 0. */
FN vf cells_at(int field, spot s)
{
    vf sum = splat(0.0f);
    for (int k = PATTERN.fields[field].first; k < PATTERN.fields[field].end; k++) {
        vf kept = saturate(0.7f * LATTICE.size_m / s.blur_m - 0.7f);
        if (!some(kept > 0.0f))
            break;
        cell_place at = in_lattice(k, s);
        vf nearest = splat(9.0f);
        for (int j = -1; j <= 1; j++) {
            for (int i = -1; i <= 1; i++) {
                vu hash = scramble(neighbour_key(at, i, j));
                vf du = scalar_float(i) + 0.1f + 0.8f * random_part(hash, 0) - at.u;
                vf dv = scalar_float(j) + 0.1f + 0.8f * random_part(hash, 1) - at.v;
                vf shrunk = ease(vabs(2.0f * vfract(random_part(hash, 2) + LATTICE.phase) - 1.0f));
                nearest = vmin(nearest, du * du + dv * dv + 0.2f * shrunk);
            }
        }
        sum += LATTICE.strength * kept * 2.0f * (0.56f - vsqrt(nearest + 0.05f));
    }
    return sum;
}

/* Crests, from -1 to 1, that noise on the same lattice bends and forks. */
FN vf waves_at(spot s)
{
    vf sum = splat(0.0f);
    for (int k = PATTERN.fields[FIELD_WAVES].first; k < PATTERN.fields[FIELD_WAVES].end; k++) {
        vf kept = saturate(0.2f * LATTICE.size_m / s.blur_m - 1.0f);
        if (!some(kept > 0.0f))
            break;
        sum += LATTICE.strength * kept *
               sin_turns(4.0f * in_lattice(k, s).u + 1.1f * living_noise(k, s));
    }
    return sum;
}

/* A grid of floats in `scratch`, between its points. */
FN vf plot_at(wk_plot plot, int first, spot s)
{
    between at =
        grid_between(splat_i(first), plot.side, plot.side, (s.x_m - plot.east_m) / plot.cell_m,
                     (s.y_m - plot.north_m) / plot.cell_m);
    pair near = load_pair(scratch, at.index);
    pair far = load_pair(scratch, at.index + plot.side);
    return bilinear(as_float, near, far, at);
}

#endif
