/* From the solver's planes to the light field. */
#ifndef WK_KERNELS_LIGHT_KEEP_H
#define WK_KERNELS_LIGHT_KEEP_H

#include "kernels/light/work.h"

FN vi cell_beside(vi cell, int offset)
{
    cell += offset;
    return pick_i(cell < 0, cell + SIDE * SIDE,
                  pick_i(cell >= SIDE * SIDE, cell - SIDE * SIDE, cell));
}

/* The sum of words that hold one float each, or in the planes of rays two. */
STRUCT(word_sum)
{
    vf high;
    vf low;
};

FN word_sum no_words(void)
{
    word_sum sum;
    sum.high = splat(0.0f);
    sum.low = splat(0.0f);
    return sum;
}

FN word_sum add_word(word_sum sum, vi plane, vi word)
{
    sum.high += pick(plane >= WORK_RAYS, high_of(word), as_float(word));
    sum.low += pick(plane >= WORK_RAYS, low_of(word), 0.0f);
    return sum;
}

FN vi mean_word(word_sum sum, vi plane, int count)
{
    float share = 1.0f / scalar_float(count);
    return pick_i(plane >= WORK_RAYS, pack_two(sum.high * share, sum.low * share),
                  as_int(sum.high * share));
}

/* For an ambient term: gives every point of a slice the slice's mean. */
FN void average_slices(vi plane, vi node)
{
    word_sum sum = no_words();
    for (int i = 0; i < SIDE * SIDE; i++)
        sum = add_word(sum, plane, load_i(scratch, WORK(plane, node) + i));
    for (int i = 0; i < SIDE * SIDE; i++)
        store_i(scratch, WORK(plane, node) + i, mean_word(sum, plane, SIDE * SIDE));
}

/* Averages the lowest node over P.light.job.parts cells to each side: step 0 along rows, into the
 * ground's slice, and step 1 along columns, back again. */
FN void blur_ground(vi column, vi row)
{
    vi cell = row * SIDE + column;
    int reach = P.light.job.parts;
    int from = P.job.step * GROUND;
    for (int plane = WORK_MEAN; plane < WORK_PLANES; plane++) {
        word_sum sum = no_words();
        for (int i = -reach; i <= reach; i++) {
            vi other = cell_beside(cell, i * (1 + P.job.step * (SIDE - 1)));
            sum = add_word(sum, splat_i(plane), load_run(scratch, WORK(plane, from) + other));
        }
        store_run(scratch, WORK(plane, GROUND - from) + cell,
                  mean_word(sum, splat_i(plane), 2 * reach + 1));
    }
}

/* Chains step from cell to cell, which leaves a grain. */
FN vf smoothed_mean(int plane, int node, vi cell)
{
    vf sum = splat(0.0f);
    UNROLLED
    for (int k = 0; k < 4; k++) {
        sum += load_work(plane, node,
                         cell_beside(cell, ((k & 1) * 2 - 1) * (1 + (k >> 1) * (SIDE - 1))));
    }
    return vmax(0.6f * load_work(plane, node, cell) + 0.1f * sum, 1.0e-12f);
}

FN vi moment_byte(vf moment, int which)
{
    return to_byte((128.0f + moment * (1.0f / MOMENT_PER_STEP)) * (1.0f / 255.0f), which);
}

/* Keeps each node's mean radiances over this level, from every third point. */
FN void keep_wide_means(vi node, vi row)
{
    vf sun = splat(0.0f);
    vf sky = splat(0.0f);
    int count = SIDE * SIDE / 3;
    for (int i = 0; i < count; i++) {
        sun += load_f(scratch, WORK(WORK_MEAN, node) + 3 * i);
        sky += load_f(scratch, WORK(WORK_MEAN + 1, node) + 3 * i);
    }
    float share = 1.0f / scalar_float(count);
    store_i(light_field, diffuse_means_first() + node + row, pack_two(sun * share, sky * share));
}

/* Stores node P.job.step. */
FN void keep_diffuse(vi column, vi row)
{
    int node = P.job.step;
    vi cell = row * SIDE + column;
    v3 flux = grey(splat(0.0f));
    v3 squares = flux;  /* of east and north; then the plain sum */
    v3 products = flux; /* north by up, up by east, east by north */
    vf down = splat(0.0f);
    for (int i = 0; i < DIRECTIONS; i++) {
        vi word = load_run(scratch, WORK(WORK_RAYS + i, node) + cell);
        v3 d = xyz(P.light.directions[3 * i], P.light.directions[3 * i + 1],
                   P.light.directions[3 * i + 2]);
        vf mean = vmax(high_of(word), 1.0e-12f);
        flux = add_scaled(flux, d, low_of(word));
        squares = add_scaled(squares, xyz(d.x * d.x, d.y * d.y, 1.0f), mean);
        products = add_scaled(products, v3_of(d.y * d.z, d.z * d.x, d.x * d.y), mean);
        down += 2.0f * d.z * (mean - low_of(word));
    }
    vf per_sun = 1.0f / squares.z;
    vf per_sky = 1.0f / vmax(load_work(WORK_MEAN + 1, node, cell), 1.0e-12f);
    vi index = (P.job.level * NODES + node) * (SIDE * SIDE) + cell;
    int words = diffuse_plane_words();
    store_run(
        light_field, index,
        pack_two(smoothed_mean(WORK_MEAN, node, cell), smoothed_mean(WORK_MEAN + 1, node, cell)));
    store_run(light_field, index + words,
              moment_byte(flux.x * per_sun, 0) | moment_byte(flux.y * per_sun, 1) |
                  moment_byte(flux.z * per_sun, 2) |
                  moment_byte(load_work(WORK_SKY_FLOW, node, cell) * per_sky, 3));
    store_run(light_field, index + 2 * words,
              moment_byte(squares.x * per_sun - 1.0f / 3.0f, 0) |
                  moment_byte(squares.y * per_sun - 1.0f / 3.0f, 1) |
                  moment_byte(products.x * per_sun, 2) | moment_byte(products.y * per_sun, 3));
    store_run(light_field, index + 3 * words,
              moment_byte(products.z * per_sun, 0) |
                  to_byte(down * per_sun * (1.0f / MOST_DOWN), 1) |
                  to_byte(load_work(WORK_SKY_DOWN, node, cell) * per_sky * (1.0f / MOST_DOWN), 2));
}

#endif
