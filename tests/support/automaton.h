/* Setting up and reading the packed automaton. */
#ifndef WK_TESTS_AUTOMATON_H
#define WK_TESTS_AUTOMATON_H

#include "base/numbers.h"
#include "support/check.h"
#include "support/plain_automaton.h"
#include "volumes/volume.h"

/* With room for that many ellipsoids, none larger than the grid. */
static inline wk_cells *make_cells(wk_cells_desc desc, int steer_count)
{
    const float sides[3] = {(float)desc.size[0], (float)desc.size[1], (float)desc.size[2]};
    desc.stamp_room = steer_count * wk_stamps_needed(sides, desc.size);
    wk_cells *cells;
    wk_error err;
    CHECK_OK(wk_cells_create(&desc, &cells, &err), &err);
    return cells;
}

static inline void take_steps(wk_cells *cells, int count)
{
    wk_pool *pool = wk_pool_create(1);
    for (int i = 0; i < count; i++)
        wk_cells_step(cells, pool);
    wk_pool_destroy(pool);
}

static inline void fill_bit(wk_cells *cells, wk_bit bit, uint32_t word)
{
    for (size_t i = 0; i < cells->words; i++)
        cells->bits[bit][i] = word;
    wk_cells_mend(cells);
}

static inline void set_bit(wk_cells *cells, wk_bit bit, int x, int y, int z)
{
    cells->bits[bit][wk_cells_row(cells, y / WK_BAND, z) + x] |= 1u << y % WK_BAND;
    wk_cells_mend(cells);
}

static inline size_t count_set(const wk_cells *cells, wk_bit bit)
{
    size_t count = 0;
    for (size_t row = 0; row < cells->words; row += cells->stride)
        for (int x = 0; x < cells->desc.size[0]; x++)
            count += __builtin_popcount(cells->bits[bit][row + x]);
    return count;
}

#endif
