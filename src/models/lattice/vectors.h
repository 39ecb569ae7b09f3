/* What the sweep adds to the kernels' vectors. */
#ifndef WK_MODELS_LATTICE_VECTORS_H
#define WK_MODELS_LATTICE_VECTORS_H

#include "device/cpu/lanes.h"
#include "models/lattice/grid.h"

#if defined(__aarch64__)
#include <arm_neon.h>
#endif

/* a * b + c. It is fused here and nowhere else, so that every width rounds alike. */
#if defined(__FMA__) && LANES > 4
#define fused(a, b, c) ((vf)X86(fmadd_ps)(splat(a), splat(b), splat(c)))
#elif defined(__aarch64__)
#define fused(a, b, c)                                                                             \
    ((vf)vfmaq_f32((float32x4_t)splat(c), (float32x4_t)splat(a), (float32x4_t)splat(b)))
#else
#define fused(a, b, c) (splat(a) * (b) + (c))
#endif

typedef vf lanes_in_memory __attribute__((may_alias));

/* The vector of strips that starts at the variable `lane`. */
#define PART(values) (*(lanes_in_memory *)&(values).lane[lane])
#define EACH_PART for (int lane = 0; lane < STRIPS; lane += LANES)

#define U WK_LATTICE_U
#define V WK_LATTICE_V
#define W WK_LATTICE_W
#define HEAT WK_LATTICE_HEAT
#define VAPOUR WK_LATTICE_VAPOUR
#define DROPLETS WK_LATTICE_DROPLETS
#define PRESSURE WK_LATTICE_PRESSURE

/* In the same order at any width. */
WK_INLINE float total_of(const strips *values)
{
    typedef float four __attribute__((vector_size(16), may_alias));
    const four *quarters = (const four *)values->lane;
    const four sum = (quarters[0] + quarters[1]) + (quarters[2] + quarters[3]);
    return (sum[0] + sum[2]) + (sum[1] + sum[3]);
}

#endif
