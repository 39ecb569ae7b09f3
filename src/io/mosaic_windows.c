/* A large VRT as a mosaic of windows onto it. GDAL still decides what each cell holds. */
#include "base/error.h"
#include "io/mosaic.h"

enum {
    window_side = 4096,
    least_cells = 1 << 26,
    most_windows_probed = 4096 /* each probe goes through all of the VRT's sources */
};

bool wk_dem_wants_windows(const wk_dem *dem)
{
    return EQUAL(GDALGetDriverShortName(GDALGetDatasetDriver(dem->dataset)), "VRT") &&
           1.0 * dem->columns * dem->rows > least_cells &&
           GDALGetOverviewCount(GDALGetRasterBand(dem->dataset, 1)) == 0;
}

static wk_status open_window(wk_mosaic *mosaic, wk_mosaic_part *part, wk_error *err)
{
    wk_terrain_source extent;
    return wk_dem_open_window(mosaic->whole, part->window, &part->dem, &extent, err);
}

static wk_status add_window(wk_mosaic *mosaic, wk_dem_window window, wk_error *err)
{
    wk_dem *dem = NULL;
    wk_terrain_source extent = {0};
    const wk_status status = wk_dem_open_window(mosaic->whole, window, &dem, &extent, err);
    wk_dem_close(dem);
    if (status != WK_OK || extent.resolution_m == 0.0)
        return status;
    const wk_mosaic_part part = {
        .box = wk_box_of(&extent), .resolution_m = mosaic->whole->resolution_m, .window = window};
    return wk_mosaic_add(mosaic, part, err);
}

wk_status wk_mosaic_add_windows(wk_mosaic *mosaic, wk_error *err)
{
    wk_dem *whole = mosaic->whole;
    whole->desc = &mosaic->desc;
    mosaic->open = open_window;
    mosaic->cells = 1.0 * whole->columns * whole->rows;
    const bool probes = mosaic->cells <= 1.0 * most_windows_probed * window_side * window_side;
    GDALRasterBandH band = GDALGetRasterBand(whole->dataset, 1);
    for (int y = 0; y < whole->rows; y += window_side) {
        for (int x = 0; x < whole->columns; x += window_side) {
            const wk_dem_window window = {x, y, MIN(window_side, whole->columns - x),
                                          MIN(window_side, whole->rows - y)};
            if (!probes || GDALGetDataCoverageStatus(band, x, y, window.columns, window.rows,
                                                     GDAL_DATA_COVERAGE_STATUS_DATA,
                                                     NULL) != GDAL_DATA_COVERAGE_STATUS_EMPTY)
                WK_TRY(add_window(mosaic, window, err));
        }
    }
    return mosaic->count > 0
               ? WK_OK
               : WK_FAIL(err, WK_ERR_INPUT, "%s: has no data in any of its cells", whole->path);
}
