/* Blends the splats of a pixel's tile, from near to far. A packet lies within one tile. */
#ifndef WK_KERNELS_SPLATS_BLEND_H
#define WK_KERNELS_SPLATS_BLEND_H

#include "kernels/splats/shapes.h"

/* Splats that let less than this through hide all that is behind them. */
#define SPLATS_OPAQUE 0.003f

/* How to blend. */
#define BLEND_IMAGES 1 /* the records are those of impostors */
#define BLEND_PARTED 2 /* what lies in front of a distance is wanted apart */

STRUCT(coats)
{
    coat whole;
    coat front;
    vf moment_m; /* the cover of each of the rest, times its distance */
};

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

FN coats blend_parted(vi column, vi row, vf front_m, vf end_m, int how)
{
    int tile = tile_at(column, row);
    int end = load_one(scratch, tile + 1);
    coats sum;
    sum.whole = no_coat();
    sum.front = no_coat();
    sum.moment_m = splat(0.0f);
    vf seen = splat(1.0f);
    for (int i = load_one(scratch, tile); i < end && some(seen > 0.0f); i++) {
        int record = load_one(scratch, i);
        coat c;
        if ((how & BLEND_IMAGES) != 0)
            c = image_coat(record, to_float(column), to_float(row), end_m, seen > 0.0f);
        else
            c = splat_coat(record, to_float(column), to_float(row), end_m);
        vf left = seen - seen * c.cover;
        vm ends = both(left<SPLATS_OPAQUE, seen> 0.0f);
        if (some(ends)) {
            /* The last splat takes all that is left. */
            c.radiance = scaled(c.radiance, pick(ends, 1.0f / vmax(c.cover, 0.25f), 1.0f));
            left = pick(ends, 0.0f, left);
        }
        sum.whole.radiance = add_scaled(sum.whole.radiance, c.radiance, seen);
        if ((how & BLEND_PARTED) != 0) {
            vf distance_m = splat_word(record, SPLAT_DISTANCE);
            vm in_front = distance_m < front_m;
            sum.front.radiance = pick3(in_front, sum.whole.radiance, sum.front.radiance);
            sum.front.cover = pick(in_front, 1.0f - left, sum.front.cover);
            sum.moment_m += pick(in_front, 0.0f, (seen - left) * distance_m);
        }
        seen = left;
    }
    sum.whole.cover = 1.0f - seen;
    return sum;
}

FN coat blend_splats(vi column, vi row, vf end_m)
{
    return blend_parted(column, row, end_m, end_m, 0).whole;
}

#endif
