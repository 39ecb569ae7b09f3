/* The cellular automaton of Dobashi, Kaneda, Yamashita, Okita and Nishita 2000, "A simple,
 * efficient method for realistic animation of clouds", after Nagel and Raschke 1992.
 *
 * The wind blows along x. A word holds 32 cells along y and a vector holds words along x, so
 * neither the wind nor a neighbour moves bits between lanes. */
#ifndef WK_MODELS_AUTOMATON_CELLS_H
#define WK_MODELS_AUTOMATON_CELLS_H

#include "device/cpu/pool.h"
#include "models/automaton/steering.h"

#define WK_CELLS_MAX_SIDE 2048

typedef enum wk_bit {
    WK_BIT_HUMIDITY,
    WK_BIT_ACTIVATION,
    WK_BIT_CLOUD,
    WK_BIT_COUNT,
} wk_bit;

typedef struct wk_cells_desc {
    int size[3];
    bool is_periodic; /* sideways; then size[0] > 1, and size[1] is a multiple of WK_BAND */
    uint64_t seed;
    double wind, shear; /* cells a step: in the lowest level, and more for each above it */
    double peaks[WK_RULE_COUNT];
    /* NULL to follow the ellipsoids, or a probability for each cell with x fastest. It is kept to
     * 1/255 of its largest, which takes the place of the peak. */
    const float *fields[WK_RULE_COUNT];
    size_t stamp_room; /* the sum of wk_stamps_needed over the ellipsoids */
} wk_cells_desc;

typedef struct wk_cells {
    wk_cells_desc desc; /* without the fields */
    int64_t step;       /* those taken */
    int bands, stride;  /* rows of words across the grid, and words from one row to the next */
    size_t words;       /* in one of the bits */
    uint32_t *bits[WK_BIT_COUNT];

    uint32_t *memory, *next_activation, *zeros;
    uint32_t *shares[WK_RULE_COUNT]; /* of fields: WK_SHARE_BITS rows for each row of words */
    wk_dice dice;
    wk_stamps stamps;
    wk_isa isa;
} wk_cells;

/* All bits start clear; the first steps seed them. On failure *out is NULL. */
wk_status wk_cells_create(const wk_cells_desc *desc, wk_cells **out, wk_error *err);
void wk_cells_destroy(wk_cells *cells);

/* They steer all steps until the next call. */
void wk_cells_steer(wk_cells *cells, const wk_steer *steers, int count);

/* Growth, then the random rules, then the wind. */
void wk_cells_step(wk_cells *cells, wk_pool *pool);

/* Call this after writing to the bits. It clears what lies outside the grid. */
void wk_cells_mend(wk_cells *cells);

/* How far the wind has carried a level, in cells. Its bits have moved by the floor of this. */
WK_INLINE double wk_cells_drift(const wk_cells_desc *desc, int z, double steps)
{
    return (desc->wind + desc->shear * z) * steps;
}

WK_INLINE size_t wk_cells_row(const wk_cells *cells, int band, int z)
{
    return ((size_t)band * cells->desc.size[2] + z) * cells->stride;
}

/* The bits of a band's words that are cells of the grid. */
WK_INLINE uint32_t wk_cells_of_band(const wk_cells *cells, int band)
{
    return ~0u >> wk_most((band + 1) * WK_BAND - cells->desc.size[1], 0);
}

/* A row of one of the bits, for any band next to the grid and any level. */
WK_INLINE const uint32_t *wk_cells_row_near(const wk_cells *cells, const uint32_t *bits, int band,
                                            int z)
{
    if (cells->desc.is_periodic)
        band += band < 0 ? cells->bands : band == cells->bands ? -band : 0;
    const bool is_within = band >= 0 && band < cells->bands && z >= 0 && z < cells->desc.size[2];
    return is_within ? bits + wk_cells_row(cells, band, z) : cells->zeros;
}

/* Writes count words of a row, from word `from`, which may lie outside it. */
void wk_cells_read_row(const wk_cells_desc *desc, const uint32_t *row, int64_t from, int count,
                       uint32_t *to);

#endif
