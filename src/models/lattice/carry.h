/* The second half of a step, for one row: advection, and the pressure that it builds.
 *
 * A node is shared among the 8 around where it lands. No node moves a whole cell, so the same sums
 * can be gathered from the 27 around where they arrive, with no scatter and no two threads writing
 * to one place. */
#ifndef WK_MODELS_LATTICE_CARRY_H
#define WK_MODELS_LATTICE_CARRY_H

#include "models/lattice/vectors.h"

/* In a block of arrivals, the total weight takes the place of the pressure. */
#define WEIGHT PRESSURE

/* Three sums for each field must stay in registers. Where there are only 16, fields go in groups.
 */
#if LANES == 16 || defined(__aarch64__)
#define GROUP WK_LATTICE_FIELDS
#else
#define GROUP 4
#endif
#define EACH_FIELD_FROM(first)                                                                     \
    UNROLLED for (int f = (first); f < (first) + GROUP; f++) if (f < WK_LATTICE_FIELDS)

/* The forced rows around one, by z and then y. */
typedef struct senders {
    const forced_block *rows[3][3];
} senders;

/* The share of a node that goes to the row which it is `offset` from, along one axis. */
WK_INLINE vf share_sent(vf speed, int offset)
{
    return offset == 0 ? 1.0f - vabs(speed) : vmax(offset < 0 ? speed : 0.0f - speed, 0.0f);
}

/* Adds what a block sends to the row: to the block before it, to its own, and to the one after. */
WK_INLINE void send(const forced_block *from, int lane, int first, int dy, int dz,
                    vf sums[3][WK_LATTICE_FIELDS])
{
    const vf to_row = share_sent(PART(from->of[V]), dy) * share_sent(PART(from->of[W]), dz);
    const vf moving = to_row * PART(from->of[U]), forward = vmax(moving, 0.0f);
    const vf shares[3] = {forward - moving, to_row - vabs(moving), forward};
    EACH_FIELD_FROM(first)
    {
        UNROLLED
        for (int to = 0; to < 3; to++)
            sums[to][f] = f < CARRIED ? fused(shares[to], PART(from->of[f]), sums[to][f])
                                      : sums[to][f] + shares[to];
    }
}

/* Fills arrivals from -1 to length. Meanwhile it asks for a row that will soon be forced: this loop
 * is long, and needs no memory of its own. */
WK_INLINE void gather_strips(const senders *from, int length, int lane, int first,
                             block *restrict arrivals, const block *soon)
{
    vf sums[3][WK_LATTICE_FIELDS] = {{{0}}};
    for (int i = 0; i < length; i++) {
        UNROLLED
        for (int k = 0; k < 9; k++) {
            send(&from->rows[k / 3][k % 3][i], lane, first, k % 3 - 1, k / 3 - 1, sums);
            if (k < WK_LATTICE_FIELDS && first == 0)
                __builtin_prefetch(&soon[i].of[k], 0, 2);
        }
        EACH_FIELD_FROM(first)
        {
            PART(arrivals[i - 1].of[f]) = sums[0][f];
            sums[0][f] = sums[1][f];
            sums[1][f] = sums[2][f];
            sums[2][f] = splat(0.0f);
        }
    }
    EACH_FIELD_FROM(first)
    {
        PART(arrivals[length - 1].of[f]) = sums[0][f];
        PART(arrivals[length].of[f]) = sums[1][f];
    }
}

/* What has left one end of a strip arrives at the other end of the next. */
WK_INLINE void join_strips(block *arrivals, int length)
{
    for (int f = 0; f < WK_LATTICE_FIELDS; f++) {
        strips forward = from_strip_before(&arrivals[length].of[f]);
        strips backward = from_strip_after(&arrivals[-1].of[f]);
        EACH_PART
        {
            PART(arrivals[0].of[f]) += PART(forward);
            PART(arrivals[length - 1].of[f]) += PART(backward);
        }
    }
}

WK_INLINE vf twice_divergence(const senders *from, int i, int lane)
{
    return (PART(from->rows[1][1][i + 1].of[U]) - PART(from->rows[1][1][i - 1].of[U])) +
           (PART(from->rows[1][2][i].of[V]) - PART(from->rows[1][0][i].of[V])) +
           (PART(from->rows[2][1][i].of[W]) - PART(from->rows[0][1][i].of[W]));
}

WK_INLINE void settle_row(const wk_lattice *lattice, const senders *from, const block *arrivals,
                          int y, int z)
{
    const int length = lattice->length, levels = lattice->desc.size[2];
    const block *old = row_at(lattice, lattice->progress.steps, y, z);
    block *row = row_at(lattice, lattice->progress.steps + 1, y, z);
    const float open = z == 0 || z == levels - 1 ? 0.0f : 1.0f;
    const float give = -0.5f * lattice->desc.rules.stiffness;
    strips totals[CARRIED];
    EACH_PART
    {
        vf sums[CARRIED] = {{0}};
        for (int i = 0; i < length; i++) {
            const vf share = 1.0f / PART(arrivals[i].of[WEIGHT]);
            UNROLLED
            for (int f = 0; f < CARRIED; f++) {
                const vf value = PART(arrivals[i].of[f]) * (f == W ? share * open : share);
                PART(row[i].of[f]) = value;
                sums[f] += value;
            }
            PART(row[i].of[PRESSURE]) = fused(twice_divergence(from, i, lane), give,
                                              PART(old[i].of[PRESSURE]) * WK_LATTICE_PRESSURE_KEPT);
        }
        UNROLLED
        for (int f = 0; f < CARRIED; f++)
            PART(totals[f]) = sums[f];
    }
    fill_ghosts(row, length);
    for (int f = 0; f < CARRIED; f++)
        lattice->totals[y * levels + z].of[f] = total_of(&totals[f]);
}

static void carry_row(const wk_lattice *lattice, senders from, int y, int z, block *arrivals)
{
    const block *soon =
        row_at(lattice, lattice->progress.steps, wrapped(y + 3, lattice->desc.size[1]), z);
    EACH_PART
    {
        UNROLLED
        for (int first = 0; first < WK_LATTICE_FIELDS; first += GROUP)
            gather_strips(&from, lattice->length, lane, first, arrivals, soon);
    }
    join_strips(arrivals, lattice->length);
    settle_row(lattice, &from, arrivals, y, z);
}

#endif
