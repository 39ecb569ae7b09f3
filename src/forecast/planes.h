/* Squares of side by side floats, row by row. `spare` is another, which is overwritten. */
#ifndef WK_FORECAST_PLANES_H
#define WK_FORECAST_PLANES_H

/* For loops over them, in which fmaxf and fminf would be calls. */
static inline float wk_larger(float a, float b)
{
    return a > b ? a : b;
}

static inline float wk_smaller(float a, float b)
{
    return a < b ? a : b;
}

/* Each pass has the weights 1, 2, 1 along both axes. */
void wk_plane_blur(float *plane, int side, int passes, float *spare);

/* Gives each point the largest value of the nine around it. */
void wk_plane_widen(float *plane, int side, float *spare);

/* How many steps, also diagonal ones, each point is from one whose value is positive. */
void wk_plane_distances(const float *plane, int side, float *steps);

/* Between the points; beyond them, the value at the edge. */
float wk_plane_at(const float *plane, int side, float column, float row);

#endif
