/* What repeated scattering in the forward peak makes of a phase function. */
#ifndef WK_LIGHT_PHASE_BLUR_H
#define WK_LIGHT_PHASE_BLUR_H

#include "light/phase.h"

/* Legendre terms: enough for a peak of half a degree that has been convolved with itself. */
#define BLUR_TERMS 384

/* The polynomials at every column. */
typedef struct wk_legendre {
    float at[BLUR_TERMS][PHASE_COLUMNS];
} wk_legendre;

void wk_legendre_fill(wk_legendre *legendre);

/* Fills the rows of a table with what a cloud scatters out of a beam, when both are scaled so that
 * peak_share of the scattering counts as going straight on. */
void wk_phase_tabulate_blurred(const wk_phase *phase, double peak_share,
                               const wk_legendre *legendre, float *table);

#endif
