/* The planes in which one level of the diffuse field is solved. */
#ifndef WK_KERNELS_LIGHT_WORK_H
#define WK_KERNELS_LIGHT_WORK_H

#include "kernels/light/field.h"

#define SIDE (P.light.diffuse_nest.size)
#define NODES (P.light.node_count)
#define GROUND NODES /* the slice after the last node */

/* Slices are padded so that a column's points do not all fall in one set of the cache. */
#define WORK(plane, slice) (((plane) * (NODES + 1) + (slice)) * (SIDE * SIDE + WORK_PADDING))

#define load_work(plane, slice, cell) load_run_f(scratch, WORK(plane, slice) + (cell))
#define store_work(plane, slice, cell, value)                                                      \
    store_run_f(scratch, WORK(plane, slice) + (cell), value)
#define add_work(plane, slice, cell, value)                                                        \
    store_work(plane, slice, cell, load_work(plane, slice, cell) + (value))

#endif
