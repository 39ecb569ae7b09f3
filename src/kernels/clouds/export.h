/* Samples all layers onto a grid, one level at a time. */
#ifndef WK_KERNELS_CLOUDS_EXPORT_H
#define WK_KERNELS_CLOUDS_EXPORT_H

#include "kernels/clouds/medium.h"

/* The mean extinction up the middle of each cell, so that columns keep their optical depth. */
FN void sample_clouds(vi column, vi row)
{
    wk_sampling grid = P.medium.sampling;
    vf east_m = (to_float(column) + 0.5f - 0.5f * scalar_float(grid.side)) * grid.cell_m;
    vf north_m = (to_float(row) + 0.5f - 0.5f * scalar_float(grid.side)) * grid.cell_m;
    vf x_m = east_m * grid.east[0] - north_m * grid.east[1];
    vf y_m = east_m * grid.east[1] + north_m * grid.east[0];
    vf depth = splat(0.0f);
    for (int index = 0; index < P.medium.layer_count; index++) {
        float from_m = grid.from_m > LAYER.bottom_m ? grid.from_m : LAYER.bottom_m;
        float to_m = grid.to_m < LAYER.top_m ? grid.to_m : LAYER.top_m;
        float step_m = (to_m - from_m) / scalar_float(grid.samples);
        for (int k = 0; k < grid.samples && step_m > 0.0f; k++) {
            v3 p = xyz(x_m, y_m, from_m + (scalar_float(k) + 0.5f) * step_m);
            depth += layer_at(index, p, splat(0.0f), ALL_LANES).extinction_per_m * step_m;
        }
    }
    store_f(scratch, row * grid.side + column, depth * (1.0f / (grid.to_m - grid.from_m)));
}

#endif
