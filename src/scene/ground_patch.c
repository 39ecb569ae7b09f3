#include "scene/ground_patch.h"

#include "base/error.h"
#include "base/numbers.h"
#include "scene/survey.h"

/* Points for each cell of the data: the source's curve is nearly straight between them. */
#define FINENESS 2.0
#define LEAST_CELL_M 2.0
#define MOST_CELL_M 16.0

/* False outside the patch. */
static bool locate(const wk_grid *grid, wk_place place, double *column, double *row)
{
    if (grid->cell_m == 0.0)
        return false;
    const wk_offset at = wk_project((wk_place){grid->anchor_lat_deg, grid->anchor_lon_deg}, place);
    *column = (at.east_m - grid->x_m) / grid->cell_m;
    *row = (at.north_m - grid->y_m) / grid->cell_m;
    return fmin(*column, *row) >= 0.0 && fmax(*column, *row) < WK_PATCH_SIDE - 1;
}

wk_status wk_ground_patch_at(wk_ground_patch *patch, const wk_terrain_source *terrain,
                             wk_place place, double *ground_m, wk_error *err)
{
    *ground_m = NAN;
    if (!wk_terrain_bounds_hold(terrain, place))
        return WK_OK;
    double column, row;
    if (!locate(&patch->grid, place, &column, &row)) {
        const double cell_m = wk_clamp(terrain->resolution_m / FINENESS, LEAST_CELL_M, MOST_CELL_M);
        column = row = 0.5 * (WK_PATCH_SIDE - 1);
        const wk_grid grid = {place.lat_deg, place.lon_deg, -column * cell_m, -row * cell_m,
                              cell_m,        WK_PATCH_SIDE, WK_PATCH_SIDE};
        patch->grid.cell_m = 0.0;
        WK_TRY(terrain->read(terrain->user, &grid, patch->heights_m, err));
        patch->grid = grid;
    }
    const float *south = &patch->heights_m[(int)row * WK_PATCH_SIDE + (int)column];
    const float *north = south + WK_PATCH_SIDE;
    const double east = column - floor(column);
    *ground_m = wk_mix(wk_mix(south[0], south[1], east), wk_mix(north[0], north[1], east),
                       row - floor(row));
    return isnan(*ground_m) ? wk_ground_at(terrain, place, ground_m, err) : WK_OK;
}
