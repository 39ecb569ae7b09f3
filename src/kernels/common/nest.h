/* Nested square grids around the eye (wk_nest). Each level has cells twice as large as the one
 * inside it, so a cell spans about the same angle wherever it is. */
#ifndef WK_KERNELS_COMMON_NEST_H
#define WK_KERNELS_COMMON_NEST_H

#include "kernels/common/packing.h"

/* A distance from the eye that is 2^level at the usable rim of each level. */
FN vf nest_reach(wk_nest nest, vf x_m, vf y_m)
{
    return vmax(vmax(x_m * nest.east_per_m, -x_m * nest.west_per_m),
                vmax(y_m * nest.north_per_m, -y_m * nest.south_per_m));
}

/* The finest level that holds a reach. */
FN vi nest_level(wk_nest nest, vf reach)
{
    return vmin_i((as_int(vmax(reach, 0.5f)) >> 23) - 126, nest.levels - 1);
}

FN vf nest_cell_m(wk_nest nest, vi level)
{
    return nest.cell_m * power_of_two(level);
}

/* Cells are powers of two, so a level only changes the exponent. */
FN vf nest_cells_per_m(wk_nest nest, vi level)
{
    return as_float(as_int(splat(nest.cells_per_m)) - (level << 23));
}

/* The cell size as a smooth function of place: that of the level itself at its inner rim, and of
 * the next at its outer. Content that is limited to this has no seam between levels. */
FN vf nest_blur_m(wk_nest nest, vf x_m, vf y_m)
{
    return 2.0f * nest.cell_m * vmax(nest_reach(nest, x_m, y_m), 0.5f);
}

/* Grid points are whole cells from the anchor, so they stay put as the eye moves. */
FN vf nest_eye_column(wk_nest nest, vf cells_per_m)
{
    return vfract(nest.eye_x_m * cells_per_m) + nest.eye_column;
}

FN vf nest_eye_row(wk_nest nest, vf cells_per_m)
{
    return vfract(nest.eye_y_m * cells_per_m) + nest.eye_row;
}

/* Where a grid point lies, from the eye. */
FN v3 nest_point(wk_nest nest, vi level, vi column, vi row)
{
    vf cell_m = nest_cell_m(nest, level);
    vf cells_per_m = nest_cells_per_m(nest, level);
    return xyz((to_float(column) - nest_eye_column(nest, cells_per_m)) * cell_m,
               (to_float(row) - nest_eye_row(nest, cells_per_m)) * cell_m, 0.0f);
}

/* A place as a column and a row of one level, within its edges; z is 0. */
FN v3 nest_texel(wk_nest nest, vi level, vf x_m, vf y_m)
{
    vf cells_per_m = nest_cells_per_m(nest, level);
    float last = scalar_float(nest.size) - 1.001f;
    return xyz(vclamp(x_m * cells_per_m + nest_eye_column(nest, cells_per_m), 0.0f, last),
               vclamp(y_m * cells_per_m + nest_eye_row(nest, cells_per_m), 0.0f, last), 0.0f);
}

/* A place in one level, whose grid starts at the word `first`. */
FN between nest_between(wk_nest nest, vi level, vi first, vf x_m, vf y_m)
{
    v3 texel = nest_texel(nest, level, x_m, y_m);
    return within_grid(first, nest.size, texel.x, texel.y);
}

#endif
