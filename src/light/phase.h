/* Phase functions, and the tables in which kernels read them. */
#ifndef WK_LIGHT_PHASE_H
#define WK_LIGHT_PHASE_H

#include "device/device.h"

/* A phase function per steradian, in red, green and blue, at the angles of a table's columns.
 * Between them it is linear in the cosine. */
typedef struct wk_phase {
    double per_sr[3][PHASE_COLUMNS];
} wk_phase;

double wk_phase_cos_angle(int column);

/* The weight of a column in an integral over the sphere. */
double wk_phase_column_sr(int column);

/* The column before an angle, and how far the angle lies toward the next. */
int wk_phase_interval(double cos_angle, double *across);

double wk_phase_luminance_per_sr(const wk_phase *phase, int column);
double wk_phase_asymmetry(const wk_phase *phase);

/* Makes each channel integrate to 1. */
void wk_phase_normalise(wk_phase *phase);

/* Replaces a share of *phase by another. */
void wk_phase_blend(wk_phase *phase, const wk_phase *other, double share);

/* Henyey and Greenstein's function, with an asymmetry for each channel. */
void wk_phase_of_hg(const double g[3], wk_phase *phase);

/* Fills the part of a table of PHASE_WORDS that holds the function itself. */
void wk_phase_tabulate_exact(const wk_phase *phase, float *table);

#endif
