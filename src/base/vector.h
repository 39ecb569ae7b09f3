/* Arithmetic in floats, for the host's inner loops. */
#ifndef WK_BASE_VECTOR_H
#define WK_BASE_VECTOR_H

#include <math.h>

/* Unlike fminf and fmaxf, each is one instruction. Both give b if a is NaN. */
static inline float wk_least(float a, float b)
{
    return a < b ? a : b;
}

static inline float wk_most(float a, float b)
{
    return a > b ? a : b;
}

static inline float wk_dot(const float a[3], const float b[3])
{
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

static inline float wk_length(const float a[3])
{
    return sqrtf(wk_dot(a, a));
}

static inline float wk_apart(const float a[3], const float b[3])
{
    return wk_length((const float[3]){a[0] - b[0], a[1] - b[1], a[2] - b[2]});
}

#endif
