/* Blends the splats of a pixel's tile, from near to far. A packet lies within one tile, so its
 * lanes share every record. */
#ifndef WK_KERNELS_SPLATS_BLEND_H
#define WK_KERNELS_SPLATS_BLEND_H

#include "kernels/common/maths.h"

/* Splats that let less than this through hide all that is behind them. */
#define SPLATS_OPAQUE 0.003f

#define splat_word(record, word) as_float(splat_i(load_one(scratch, (record) + (word))))

STRUCT(coat)
{
    v3 radiance; /* premultiplied */
    vf cover;
};

FN coat no_coat(void)
{
    coat none;
    none.radiance = grey(splat(0.0f));
    none.cover = splat(0.0f);
    return none;
}

/* The integral from 0 of a tent of area 1 that reaches from -1 to 1. */
FN vf under_tent(vf x)
{
    x = vclamp(x, -1.0f, 1.0f);
    return x - 0.5f * x * vabs(x);
}

/* A box seen through that tent. Tents a pixel apart sum to 1, so the thinnest box keeps its area
 * wherever it falls. */
FN vf blurred_box(vf x, vf half_side)
{
    return under_tent(x + half_side) - under_tent(x - half_side);
}

FN vf gaussian(vf radius_squared)
{
    return vmax(vexp2(-0.72134752f * radius_squared) - GAUSSIAN_FLOOR, 0.0f);
}

/* The share of a splat that lies nearer than a distance. */
FN vf share_before(int record, vf distance_m)
{
    vf ahead_m = distance_m - splat_word(record, SPLAT_DISTANCE);
    return saturate(0.5f + ahead_m * splat_word(record, SPLAT_PER_M));
}

/* What one splat lays on a pixel whose ray ends at end_m. */
FN coat coat_of(int record, vf column, vf row, vf end_m)
{
    vf x = column - splat_word(record, SPLAT_CENTRE);
    vf y = row - splat_word(record, SPLAT_CENTRE + 1);
    vf u = x * splat_word(record, SPLAT_AXES) + y * splat_word(record, SPLAT_AXES + 1);
    vf v = x * splat_word(record, SPLAT_AXES + 2) + y * splat_word(record, SPLAT_AXES + 3);
    int shape = load_one(scratch, record + SPLAT_SHAPE);
    vf amount = share_before(record, end_m);
    if (shape == SHAPE_STREAK)
        amount *= blurred_box(u, splat_word(record, SPLAT_HALVES)) *
                  blurred_box(v, splat_word(record, SPLAT_HALVES + 1));
    else
        amount *= gaussian(u * u + v * v);
    coat c;
    c.cover = amount * splat_word(record, SPLAT_OPACITY);
    if (shape == SHAPE_PUFF) {
        c.cover = 1.0f - vexp(-c.cover);
        amount = c.cover;
    }
    c.radiance =
        scaled(v3_of(splat_word(record, SPLAT_COLOUR), splat_word(record, SPLAT_COLOUR + 1),
                     splat_word(record, SPLAT_COLOUR + 2)),
               amount);
    return c;
}

/* Where the start of a pixel's list is kept; its end is in the next word. */
FN int tile_at(vi column, vi row)
{
    return P.splats.starts_first + (first_lane(row) >> P.splats.tile_bits) * P.splats.tile_columns +
           (first_lane(column) >> P.splats.tile_bits);
}

FN vm tile_has_splats(int tile)
{
    return splat_i(load_one(scratch, tile + 1)) > load_one(scratch, tile);
}

FN coat blend_splats(vi column, vi row, vf end_m)
{
    int tile = tile_at(column, row);
    int end = load_one(scratch, tile + 1);
    v3 radiance = grey(splat(0.0f));
    vf seen = splat(1.0f);
    for (int i = load_one(scratch, tile); i < end && some(seen > 0.0f); i++) {
        coat c = coat_of(load_one(scratch, i), to_float(column), to_float(row), end_m);
        radiance = add_scaled(radiance, c.radiance, seen);
        seen -= seen * c.cover;
        seen = pick(seen < SPLATS_OPAQUE, 0.0f, seen);
    }
    coat all_of_them;
    all_of_them.radiance = radiance;
    all_of_them.cover = 1.0f - seen;
    return all_of_them;
}

#endif
