/* The sky of one of an outlook's times, on the square of nodes about the camera. */
#ifndef WK_FORECAST_CHART_H
#define WK_FORECAST_CHART_H

#include "forecast/samples.h"

typedef struct wk_chart_place {
    int time;
    int first[2];      /* the south-western node, counted from the anchor */
    double moved_m[2]; /* how far east and north the sky has been carried */
} wk_chart_place;

/* All zeros is empty. Nodes go row by row from the south-west. */
typedef struct wk_chart {
    wk_chart_place place;
    int centre[2]; /* the sample nearest to the middle node, as if nothing had moved */
    wk_tiers *skies;
    float *indices[2]; /* of each node in the lattice of samples */
} wk_chart;

/* Always with the same samples. Does nothing if it is there already. */
wk_status wk_chart_fill(wk_chart *chart, wk_samples *samples, wk_chart_place place, wk_error *err);

void wk_chart_release(wk_chart *chart);

/* A step of filling. Interpolation shares a cell's cloud with its neighbours. This gives it back,
 * so that the means over a cell are the cell's own again, and yet no edge shows. */
wk_status wk_restore_cell_means(wk_chart *chart, wk_samples *samples, wk_error *err);

#endif
