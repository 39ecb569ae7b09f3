/* Chooses the blocks that a frame traces: those whose samples are oldest and changed most last
 * time, for their cost, as far as the budget goes. Nothing is read back for it. */
#ifndef WK_KERNELS_LIVE_CHOOSE_H
#define WK_KERNELS_LIVE_CHOOSE_H

#include "kernels/common/noise.h"
#include "kernels/live/texel.h"

/* Even a block that seems not to change is looked at now and then. */
#define LEAST_UNREST 0.3f
#define STALE_NEED 0.002f

/* A block that has reached this age outranks all others, but for those that hold nothing. Or else a
 * restless sky would starve the ground, and what comes into view would stay a smear. */
#define OVERDUE_AGE 240.0f
#define OVERDUE_RANK 59.0f

/* The eye follows a skyline, and sees each step in it. */
#define SKYLINE_NEED 500.0f

/* A block's word has its cost in the last byte, then a quarter of the mean square of its unrest,
 * and above those its rank in steps of this. */
#define RANK_STEP 16777216

/* P.job.layer is 1 for the sky. */
FN wk_sheet job_sheet(void)
{
    if (P.job.layer != 0)
        return P.live.sky;
    return P.live.ground;
}

FN int ranks_row(wk_sheet sheet, int block_row)
{
    return sheet.ranks_first + block_row * (sheet.stride / LIVE_BLOCK);
}

FN vi rank_index(wk_sheet sheet, vi block_column, vi block_row)
{
    return sheet.ranks_first + block_row * (sheet.stride / LIVE_BLOCK) + block_column;
}

FN vf need_per_frame(vf unrest)
{
    return LEAST_UNREST + unrest * (0.1f + 0.25f * unrest);
}

/* The greatest of a few texels in the blocks around. The edge of a shadow comes from there. */
FN vf unrest_about(wk_sheet sheet, vi first, vm is_inside)
{
    vi most = splat_i(0);
    UNROLLED
    for (int i = 0; i < 4; i++) {
        int step = (i & 1) * (LIVE_BLOCK + 1) * sheet.stride - sheet.stride;
        if (i >= 2)
            step = sheet.stride + (i & 1) * 2 * LIVE_BLOCK - LIVE_BLOCK;
        four_words words = load_four(scratch, first + step);
        most = vmax_i(most, vmin_i(words.each[1] & UNREST_BITS, words.each[2] & UNREST_BITS));
    }
    return pick(is_inside, unrest_of(most), 0.0f);
}

FN void rank_blocks(vi block_column, vi block_row)
{
    wk_sheet sheet = job_sheet();
    vi first = texel_index(sheet, TEXEL_STATE, block_column * LIVE_BLOCK, block_row * LIVE_BLOCK);
    vf need = splat(1.0e-3f);
    vf oldest = splat(0.0f);
    vf ages = splat(0.0f);
    vf squares = splat(0.0f);
    vi bits = splat_i(0);
    vi shared_bits = splat_i(-1);
    UNROLLED
    for (int i = 0; i < LIVE_BLOCK; i++) {
        four_words words = load_four(scratch, first + i * sheet.stride);
        UNROLLED
        for (int k = 0; k < 4; k++) {
            need += age_of(words.each[k]) * need_per_frame(unrest_of(words.each[k]));
            oldest = vmax(oldest, age_of(words.each[k]));
            ages += age_of(words.each[k]);
            squares += square(unrest_of(words.each[k]));
            bits |= words.each[k];
            shared_bits &= words.each[k];
        }
    }
    vm is_inside = both(vmin_i(block_column, block_row) > 0,
                        both(block_column < sheet.columns / LIVE_BLOCK - 1,
                             block_row < sheet.rows / LIVE_BLOCK - 1));
    vf age = ages * (1.0f / scalar_float(LIVE_BLOCK * LIVE_BLOCK));
    need += age * (STALE_NEED * square(age) +
                   5.0f * need_per_frame(unrest_about(sheet, first, is_inside)));
    vm is_dear = (bits & DEAR_BIT) != 0;
    vi cost = pick_i(is_dear, COST_GROUND, COST_NO_GROUND);
    if (P.job.layer != 0)
        cost = pick_i(is_dear, COST_CLOUD, COST_AIR);
    else
        need += pick(both(is_dear, (shared_bits & DEAR_BIT) == 0), SKYLINE_NEED * age, 0.0f);
    /* Chance keeps like blocks from all falling due in one frame. It is the same down a column of
     * the picture, whose rays find each other's data in the cache. */
    vi strip = block_column >> (3 - sheet.shift / 2 - sheet.shift % 2);
    vf chance = 2.0f * random_part(hash_point(strip, splat_i(0), splat_i(P.live.frame)), 0) +
                0.3f * random_part(hash_point(block_column, block_row, splat_i(P.live.frame)), 0);
    vf pixels = scalar_float(1 << (2 * sheet.shift)) * splat(scalar_float(COST_CLOUD));
    vf rank = 1.5f * vlog2(square(need) * pixels / to_float(cost)) + chance;
    rank = pick(age > OVERDUE_AGE, vmax(rank, OVERDUE_RANK + chance), rank);
    rank = pick(oldest < NO_AGE, vclamp(rank, 0.0f, scalar_float(LIVE_RANKS) - 2.5f),
                scalar_float(LIVE_RANKS) - 0.5f);
    store_run(scratch, rank_index(sheet, block_column, block_row),
              to_int(rank * 256.0f) << 16 | to_int(squares * (1.0f / 64.0f) + 0.5f) << 8 | cost);
}

/* The cost of a row's blocks of a rank or higher. In place of rank 0, the sum of their unrest. */
FN void tally_rows(vi rank, vi block_row)
{
    wk_sheet sheet = job_sheet();
    int first = ranks_row(sheet, first_lane(block_row));
    vi sum = splat_i(0);
    for (int i = 0; i < sheet.columns / LIVE_BLOCK; i++) {
        int word = load_one(scratch, first + i);
        sum +=
            pick_i(rank == 0, (word >> 8) & 255, pick_i(rank * RANK_STEP <= word, word & 255, 0));
    }
    store_run(scratch, sheet.tallies_first + (block_row + 1) * LIVE_RANKS + rank, sum);
}

FN void tally_sheet(vi rank, vi row)
{
    wk_sheet sheet = job_sheet();
    vi sum = row;
    for (int i = 1; i <= sheet.rows / LIVE_BLOCK; i++)
        sum += load_run(scratch, sheet.tallies_first + i * LIVE_RANKS + rank);
    store_run(scratch, sheet.tallies_first + rank, sum);
}

/* The sheets share the budget. When the ground is chosen, the sky's tally is the last frame's. */
FN void find_threshold(vi column, vi row)
{
    float pixels = scalar_float(P.live.ground.columns * P.live.ground.rows);
    float squares =
        scalar_float(load_one(scratch, P.live.ground.tallies_first) +
                     (load_one(scratch, P.live.sky.tallies_first) << (2 * P.live.sky.shift)));
    vf budget = vclamp(P.live.budget_per_unrest * square(splat(squares * (64.0f / pixels))),
                       P.live.least_budget, P.live.most_budget);
    vf threshold = splat(0.0f);
    vf above = splat(0.0f);
    for (int rank = LIVE_RANKS - 1; rank > 0; rank--) {
        vf cost = splat(scalar_float(load_one(scratch, P.live.ground.tallies_first + rank) +
                                     load_one(scratch, P.live.sky.tallies_first + rank)));
        vf within = (cost - budget) / vmax(cost - above, 1.0f);
        threshold =
            vmax(threshold, pick(within > 0.0f, scalar_float(rank) + vmin(within, 1.0f), 0.0f));
        above = cost;
    }
    threshold = vmin(threshold, scalar_float(LIVE_RANKS - 1));
    store_i(scratch, LIVE_THRESHOLD + column + row, to_int(threshold * scalar_float(RANK_STEP)));
}

/* For a SQUARE packet, which lies in one block. */
FN int is_chosen(wk_sheet sheet, vi column, vi row)
{
    if (P.live.is_new != 0)
        return 1;
    int word = load_one(scratch, ranks_row(sheet, first_lane(row) / LIVE_BLOCK) +
                                     first_lane(column) / LIVE_BLOCK);
    if (word >= load_one(scratch, LIVE_THRESHOLD))
        return 1;
    return 0;
}

#endif
