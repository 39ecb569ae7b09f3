/* Phase functions of cloud, and the tables in which kernels read them. */
#ifndef WK_LIGHT_PHASE_H
#define WK_LIGHT_PHASE_H

#include "device/device.h"

/* A phase function per steradian, at the angles of a table's columns. */
typedef struct wk_phase {
    double per_sr[PHASE_COLUMNS];
} wk_phase;

double wk_phase_cos_angle(int column);

/* PHASE_WATER or PHASE_ICE. */
void wk_phase_of_cloud(int kind, wk_phase *phase);

/* The share of scattering to count as going straight on, so that the rest has SCALED_G. */
double wk_phase_peak_share(const wk_phase *phase);

/* Fills PHASE_ROWS rows with what a cloud, scaled by peak_share, scatters out of a scaled beam. */
void wk_phase_tabulate(const wk_phase *phase, double peak_share, float *table);

#endif
