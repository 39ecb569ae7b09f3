/* The automaton's density: a weighted mean of its cloud bits over a few cells and a few steps.
 *
 * The mean follows the wind exactly. Older steps are moved along with their level, and the filter
 * along x is shifted by the part of a cell that the bits have yet to move. Being a B-spline, it
 * blurs equally at any shift. */
#ifndef WK_MODELS_AUTOMATON_DENSITY_H
#define WK_MODELS_AUTOMATON_DENSITY_H

#include "models/automaton/cells.h"

#define WK_DENSITY_STEPS 8

/* The cloud bits of the latest steps: WK_DENSITY_STEPS times the cells' words, starting as zeros.
 * Call this after each step. */
void wk_density_record(const wk_cells *cells, uint32_t *history);

/* A cell is drawn as full[z] times a ramp, which rises from 0 at a density of `from` to 1. */
typedef struct wk_density_ramp {
    float from, slope;
    const float *full;
} wk_density_ramp;

/* `values` has the grid's cells with x fastest, and must come zeroed. `most` gets the largest
 * density of each column, and must too. Either may be NULL. */
void wk_density_draw(const wk_cells *cells, const uint32_t *history, wk_density_ramp ramp,
                     float *values, float *most, wk_pool *pool);

#endif
