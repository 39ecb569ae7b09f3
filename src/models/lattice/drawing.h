/* From a lattice's water to extinction. */
#ifndef WK_MODELS_LATTICE_DRAWING_H
#define WK_MODELS_LATTICE_DRAWING_H

#include "models/lattice/plan.h"

typedef struct wk_lattice_drawing wk_lattice_drawing;

/* Keeps both. NULL if memory runs out. */
wk_lattice_drawing *wk_lattice_drawing_create(const wk_lattice_plan *plan, wk_pool *pool);
void wk_lattice_drawing_destroy(wk_lattice_drawing *drawing);

/* Fills the plan's box. */
void wk_lattice_draw(wk_lattice_drawing *drawing, const wk_lattice *lattice,
                     float *extinction_per_m);

#endif
