#include "device/nest.h"

#include <math.h>

wk_nest wk_nest_fit(const wk_footprint *view, int size, double cell_m, double reach_m)
{
    const double east = fmax(view->east, WK_LEAST_REACH), west = fmax(view->west, WK_LEAST_REACH);
    const double north = fmax(view->north, WK_LEAST_REACH),
                 south = fmax(view->south, WK_LEAST_REACH);
    const double usable = size - 2 - 2 * WK_NEST_MARGIN;
    const double west_cells = round(usable * west / (west + east));
    const double south_cells = round(usable * south / (south + north));
    const double east_cells = usable - west_cells, north_cells = usable - south_cells;
    cell_m = exp2(floor(log2(cell_m)));

    if (view->map_radius_m > 0.0)
        reach_m = fmin(reach_m, 2.0 * view->map_radius_m + 20e3);
    const double level_0_reach_m = cell_m * usable / fmax(east + west, north + south);
    return (wk_nest){
        .size = size,
        .levels = 1 + (int)fmax(ceil(log2(reach_m / level_0_reach_m)), 0.0),
        .cell_m = (float)cell_m,
        .cells_per_m = (float)(1.0 / cell_m),
        .eye_x_m = (float)view->eye_x_m,
        .eye_y_m = (float)view->eye_y_m,
        .eye_column = (float)(west_cells + WK_NEST_MARGIN),
        .eye_row = (float)(south_cells + WK_NEST_MARGIN),
        .east_per_m = (float)(1.0 / (east_cells * cell_m)),
        .west_per_m = (float)(1.0 / (west_cells * cell_m)),
        .north_per_m = (float)(1.0 / (north_cells * cell_m)),
        .south_per_m = (float)(1.0 / (south_cells * cell_m)),
    };
}

wk_grid wk_nest_grid(const wk_nest *nest, int level)
{
    const double cell_m = ldexp(nest->cell_m, level);
    return (wk_grid){
        .x_m = (floor(nest->eye_x_m / cell_m) - nest->eye_column) * cell_m,
        .y_m = (floor(nest->eye_y_m / cell_m) - nest->eye_row) * cell_m,
        .cell_m = cell_m,
        .columns = nest->size,
        .rows = nest->size,
    };
}
