/* The ellipsoids that steer the automaton, drawn as bits.
 *
 * A cell's depth is the most of 1 - r^2 over the ellipsoids, with r = 1 on a rim. At each step each
 * word draws a shell, and its cells count as inside if they are deeper. So a cell is inside with a
 * probability of its depth, and those of one ellipsoid in one word make a single run of bits. */
#ifndef WK_MODELS_AUTOMATON_STEERING_H
#define WK_MODELS_AUTOMATON_STEERING_H

#include "models/automaton/dice.h"

#include <math.h>
#include <stdbool.h>
#include <stddef.h>

/* One task steps this many levels of one band. */
#define WK_BLOCK_LEVELS 8

/* In cells from the grid's corner, along its axes. Radii are from 0.5 to 1024. On a periodic grid
 * the centre is within the sides, and no radius is longer than its side. */
typedef struct wk_steer {
    float centre[3], radius[3];
} wk_steer;

/* Depths are whole numbers, so that a run's ends are just where its cells would put them. This is
 * what a cell loses by its place along x or z. */
WK_INLINE int wk_depth_lost(int cell, float centre, float per_radius)
{
    const float r = ((float)cell + 0.5f - centre) * per_radius;
    return (int)(r * r * (float)WK_DEPTH_FULL);
}

/* Along y it loses this, times the square of the cells from the one that holds the centre. */
WK_INLINE int wk_depth_lost_across(float radius)
{
    return (int)((float)WK_DEPTH_FULL / (radius * radius) + 0.5f);
}

/* An ellipsoid, or one of its periodic images, as one band meets it. */
typedef struct wk_stamp {
    float centre_x, centre_z, per_radius_x, per_radius_z, per_lost_across;
    int centre_y; /* from the band's first cell */
    int from_x, to_x, from_z, to_z;
} wk_stamp;

/* Stamps in the order of their blocks, which are counted by band, then by level. */
typedef struct wk_stamps {
    wk_stamp *items;
    size_t room;
    int blocks;
    size_t *ends; /* of each block's */
} wk_stamps;

/* The most that an ellipsoid makes, if its radii are no longer than these. */
size_t wk_stamps_needed(const float radius[3], const int size[3]);

/* Free them even after a failure. */
wk_status wk_stamps_create(const int size[3], size_t room, wk_stamps *stamps, wk_error *err);

/* If there is no room for them all, none is kept. */
void wk_stamps_sort(wk_stamps *stamps, const wk_steer *steers, int count, const int size[3],
                    bool is_periodic);
void wk_stamps_free(wk_stamps *stamps);

WK_INLINE int wk_most(int a, int b)
{
    return a > b ? a : b;
}

WK_INLINE int wk_least(int a, int b)
{
    return a < b ? a : b;
}

/* A block's rows of words, with the shell that each word drew. Both reach WK_RUN words past the
 * grid. */
typedef struct wk_block_rows {
    int first_z;
    ptrdiff_t stride;
    uint32_t *inside;
    const int32_t *shells[WK_BLOCK_LEVELS];
} wk_block_rows;

WK_INLINE void wk_stamp_words(const wk_stamp *s, int depth, const int *restrict lost, int count,
                              const int32_t *restrict shells, uint32_t *restrict inside)
{
#pragma GCC unroll 1
    for (int i = 0; i < count; i++) {
        const int spare = depth - lost[i] - shells[i];
        /* Half a unit of depth is wider than any rounding here. */
        const int half = (int)sqrtf(((float)wk_most(spare, 1) - 0.5f) * s->per_lost_across);
        const int first = wk_most(s->centre_y - half, 0);
        const int last = wk_least(s->centre_y + half, WK_BAND - 1);
        const uint32_t run = ~0u << (first & 31) & ~0u >> (~last & 31);
        inside[i] |= run & -(uint32_t)((spare > 0) & (first <= last));
    }
}

WK_INLINE void wk_stamp_columns(const wk_stamp *s, const int depths[WK_BLOCK_LEVELS], int x,
                                int count, const wk_block_rows *rows)
{
    int lost[WK_RUN];
#pragma GCC unroll 1
    for (int i = 0; i < count; i++)
        lost[i] = wk_depth_lost(x + i, s->centre_x, s->per_radius_x);
    const int end = wk_least(s->to_z - rows->first_z, WK_BLOCK_LEVELS);
    for (int k = wk_most(s->from_z - rows->first_z, 0); k < end; k++)
        wk_stamp_words(s, depths[k], lost, count, rows->shells[k] + x,
                       rows->inside + k * rows->stride + x);
}

/* Sets the bits that are inside. */
WK_INLINE void wk_stamp_block(wk_stamp s, const wk_block_rows *rows)
{
    int depths[WK_BLOCK_LEVELS];
#pragma GCC unroll 1
    for (int k = 0; k < WK_BLOCK_LEVELS; k++)
        depths[k] = WK_DEPTH_FULL - wk_depth_lost(rows->first_z + k, s.centre_z, s.per_radius_z);
    int x = s.from_x;
    for (; s.to_x - x > WK_RUN / 2; x += WK_RUN)
        wk_stamp_columns(&s, depths, x, WK_RUN, rows);
    /* Most are narrow, and square roots take time by the lane. */
    if (x < s.to_x)
        wk_stamp_columns(&s, depths, x, WK_RUN / 2, rows);
}

#endif
