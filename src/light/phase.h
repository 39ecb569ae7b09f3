/* Phase functions of cloud, and the tables in which kernels read them. */
#ifndef WK_LIGHT_PHASE_H
#define WK_LIGHT_PHASE_H

#include "device/device.h"

/* A phase function per steradian, in red, green and blue, at the angles of a table's columns.
 * Between them it is linear in the cosine. */
typedef struct wk_phase {
    double per_sr[3][PHASE_COLUMNS];
} wk_phase;

double wk_phase_cos_angle(int column);

/* PHASE_WATER or PHASE_ICE. */
void wk_phase_of_cloud(int kind, wk_phase *phase);

void wk_phase_of_hg(double g, wk_phase *phase);

/* The share of scattering to count as going straight on, so that the rest has scaled_g. */
double wk_phase_peak_share(const wk_phase *phase, double scaled_g);

/* Each fills its part of a table of PHASE_WORDS: the function itself, and what a cloud, scaled by
 * peak_share, scatters out of a scaled beam. */
void wk_phase_tabulate_exact(const wk_phase *phase, float *table);
void wk_phase_tabulate_blurred(const wk_phase *phase, double peak_share, float *table);

#endif
