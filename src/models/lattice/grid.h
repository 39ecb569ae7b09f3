/* How a lattice lies in memory.
 *
 * A row along x is cut into 16 strips of equal length, which lie side by side in the lanes of a
 * vector. A node's neighbour along x is then the same lane of the next block: every load is aligned
 * and nothing is shuffled, but in the two ghost blocks that end a row. */
#ifndef WK_MODELS_LATTICE_GRID_H
#define WK_MODELS_LATTICE_GRID_H

#include "device/cpu/isa.h"
#include "models/lattice/lattice.h"
#include "models/lattice/noise.h"

#include <stdbool.h>

#define STRIPS WK_LATTICE_STRIPS
#define CARRIED WK_LATTICE_PRESSURE /* the fields before it */

/* A step writes each level over the one this far below it, which nothing needs any more. So one
 * copy of the fields is enough, and levels turn through their slots. */
#define SPARE_LEVELS 2

typedef struct strips {
    _Alignas(64) float lane[STRIPS];
} strips;

typedef struct block {
    strips of[WK_LATTICE_FIELDS];
} block;

/* Between the halves of a step. */
typedef struct forced_block {
    strips of[CARRIED];
} forced_block;

/* Totals over a row. Adding these in order makes sums that no split among threads can change. */
typedef struct row_totals {
    float of[CARRIED];
    float water_before; /* it was carried */
} row_totals;

/* What a level does to each of its nodes in this step: f becomes f * kept + added. */
typedef struct level_forcing {
    float kept[CARRIED], added[CARRIED];
    float mean_heat_k;
} level_forcing;

/* One thread's range of y, and its working space. */
typedef struct band {
    int first, end;
    forced_block *edges; /* its first and last slices, which its neighbours need too */
    forced_block *ring;  /* three slices of a slab */
    block *arrivals;     /* one row */
} band;

typedef struct lattice_progress {
    int64_t steps;
    double water_scale; /* still to be applied to vapour and droplets */
    double means[WK_LATTICE_MAX_LEVELS][CARRIED];
} lattice_progress;

struct wk_lattice {
    wk_lattice_desc desc;
    wk_pool *pool;
    wk_isa isa;
    int length;      /* of a strip */
    int slab_levels; /* are swept together */
    int band_count;
    band *bands;

    block *blocks;
    strips *sources, *eddies;
    row_totals *totals;
    lattice_progress progress;

    level_forcing forcing[WK_LATTICE_MAX_LEVELS];
    wk_eddy_shift eddy_shifts[3];
};

static inline int wrapped(int i, int count)
{
    return i < 0 ? i + count : i >= count ? i - count : i;
}

/* Beyond the floor and the lid lies a copy of each, so nothing diffuses through them. */
static inline int within(int z, int levels)
{
    return z < 0 ? 0 : z >= levels ? levels - 1 : z;
}

static inline size_t row_blocks(const wk_lattice *lattice)
{
    return (size_t)lattice->length + 2;
}

/* The first block that is not a ghost, as it lies after a number of steps. */
static inline block *row_at(const wk_lattice *lattice, int64_t steps, int y, int z)
{
    const unsigned slots = (unsigned)lattice->desc.size[2] + SPARE_LEVELS;
    const unsigned slot =
        ((unsigned)z + (slots - SPARE_LEVELS) * (unsigned)(steps % slots)) % slots;
    return lattice->blocks + ((size_t)y * slots + slot) * row_blocks(lattice) + 1;
}

/* What lies just before the start of each strip is the end of the strip before, and so on. */
static inline strips from_strip_before(const strips *values)
{
    strips turned;
    for (int i = 0; i < STRIPS; i++)
        turned.lane[i] = values->lane[(i + STRIPS - 1) % STRIPS];
    return turned;
}

static inline strips from_strip_after(const strips *values)
{
    strips turned;
    for (int i = 0; i < STRIPS; i++)
        turned.lane[i] = values->lane[(i + 1) % STRIPS];
    return turned;
}

static inline void fill_ghosts(block *row, int length)
{
    for (int f = 0; f < WK_LATTICE_FIELDS; f++) {
        row[-1].of[f] = from_strip_before(&row[length - 1].of[f]);
        row[length].of[f] = from_strip_after(&row[0].of[f]);
    }
}

void wk_lattice_start(wk_lattice *lattice);

/* A step is these two tasks, each run for every band. */
typedef struct wk_lattice_sweep {
    void (*force_edges)(void *lattice, int band);
    void (*advance)(void *lattice, int band);
} wk_lattice_sweep;

extern const wk_lattice_sweep wk_lattice_sweep_baseline, wk_lattice_sweep_avx2,
    wk_lattice_sweep_avx512;

#endif
