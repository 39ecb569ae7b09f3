/* Opening and closing an elevation file. */
#include "io/elevation.h"

#include "base/error.h"
#include "base/numbers.h"
#include "base/text.h"
#include "io/gdal_guard.h"
#include "io/remote_tiff.h"

#include <cpl_conv.h>
#include <cpl_string.h>

void wk_dem_note(const wk_dem *dem, wk_note_kind kind, const char *format, ...)
{
    if (!dem->desc || !dem->desc->note)
        return;
    char line[256];
    va_list args;
    va_start(args, format);
    wk_format_line(line, sizeof line, format, args);
    va_end(args);
    dem->desc->note(dem->desc->note_user, kind, line);
}

/* A NetCDF file of several variables has no bands of its own. */
static wk_status open_height_variable(wk_dem *dem, wk_error *err)
{
    static const char *const usual[] = {"elevation", "z",    "height", "elev", "dem",   "topo",
                                        "altitude",  "orog", "hgt",    "alt",  "Band1", "HGT_M"};
    char **entries = GDALGetMetadata(dem->dataset, "SUBDATASETS");
    for (int i = 0; i < WK_COUNT(usual); i++) {
        for (char **entry = entries; entry && *entry; entry++) {
            const char *name = strstr(*entry, "_NAME=NETCDF:");
            if (!name || !EQUAL(strrchr(name, ':') + 1, usual[i]))
                continue;
            GDALDatasetH variable = GDALOpen(strchr(name, '=') + 1, GA_ReadOnly);
            if (!variable)
                continue;
            GDALClose(dem->dataset);
            dem->dataset = variable;
            wk_dem_note(dem, WK_NOTE_ASSUMED, "terrain heights: the variable %s", usual[i]);
            return WK_OK;
        }
    }
    return WK_FAIL(err, WK_ERR_INPUT,
                   "%s: has no grid of heights; expected one variable, or one named elevation, "
                   "z or height",
                   dem->path);
}

/* A few impossible heights are faults in the data; many mean that it was misunderstood. */
static wk_status check_heights(const wk_dem *dem, wk_error *err)
{
    if (dem->too_high_count > 8 + dem->kept_count / 200 || dem->spike_count > dem->kept_count)
        return WK_FAIL(err, WK_ERR_INPUT,
                       "%s: %lld heights lie outside -11,100 to 9,000 m; check --terrain-%s",
                       dem->path, dem->spike_count,
                       dem->is_rgb ? "encoding" : "unit or --terrain-range");
    if (dem->kept_count == 0 && dem->summary == 0 && dem->role == WK_DEM_ALONE)
        return WK_FAIL(err, WK_ERR_INPUT, "%s: every cell is marked as having no data", dem->path);
    if (dem->spike_count > 0)
        wk_dem_note(dem, WK_NOTE_WARNING, "%s: dropped %lld spike%s of impossible height",
                    CPLGetFilename(dem->path), dem->spike_count, dem->spike_count > 1 ? "s" : "");
    return WK_OK;
}

wk_status wk_dem_open_dataset(wk_dem *dem, wk_error *err)
{
    if (dem->dataset)
        return WK_OK;
    if (dem->remote)
        return wk_remote_open(dem->remote, dem->path, &dem->dataset, err);
    WK_TRY(wk_gdal_open(dem->path, &dem->dataset, err));
    return GDALGetRasterCount(dem->dataset) == 0 ? open_height_variable(dem, err) : WK_OK;
}

void wk_dem_close_dataset(wk_dem *dem)
{
    if (!dem->dataset || dem->is_window)
        return;
    GDALClose(dem->dataset);
    dem->dataset = NULL;
}

static wk_status copy(const wk_dem *from, wk_dem **out, wk_error *err)
{
    if (!(*out = malloc(sizeof **out)))
        return WK_FAIL_MEMORY(err);
    **out = *from;
    (*out)->path = strdup(from->path);
    return (*out)->path ? WK_OK : WK_FAIL_MEMORY(err);
}

wk_status wk_dem_open(wk_dem how, wk_dem **out, wk_terrain_source *extent, wk_error *err)
{
    WK_TRY(copy(&how, out, err));
    wk_dem *dem = *out;
    WK_TRY(wk_dem_open_dataset(dem, err));
    dem->columns = GDALGetRasterXSize(dem->dataset);
    dem->rows = GDALGetRasterYSize(dem->dataset);
    WK_TRY(wk_dem_choose_encoding(dem, err));
    WK_TRY(wk_dem_locate(dem, err));
    WK_TRY(wk_dem_measure(dem, extent, err));
    return wk_dem_choose_scale(dem, err);
}

wk_status wk_dem_open_window(const wk_dem *whole, wk_dem_window window, wk_dem **out,
                             wk_terrain_source *extent, wk_error *err)
{
    wk_dem part = *whole;
    part.role = WK_DEM_PART;
    part.is_window = true;
    part.first_column = window.x;
    part.first_row = window.y;
    part.columns = window.columns;
    part.rows = window.rows;
    part.turn_columns = 0.0;
    part.from_cell[0] += part.from_cell[1] * window.x + part.from_cell[2] * window.y;
    part.from_cell[3] += part.from_cell[4] * window.x + part.from_cell[5] * window.y;
    WK_TRY(copy(&part, out, err));
    /* A map of the world may have corners that are on no globe. */
    if (wk_dem_measure(*out, extent, NULL) != WK_OK)
        *extent = (wk_terrain_source){0};
    return WK_OK;
}

wk_status wk_dem_load(wk_dem *dem, wk_error *err)
{
    WK_TRY(wk_dem_read_summary(dem, err));
    WK_TRY(check_heights(dem, err));
    if (dem->role != WK_DEM_SURFACE)
        WK_TRY(wk_dem_find_sea(dem, err));
    dem->desc = NULL;
    return wk_dem_reduce_summary(dem, err);
}

void wk_dem_close(wk_dem *dem)
{
    if (!dem)
        return;
    if (!dem->is_window) {
        OCTDestroyCoordinateTransformation(dem->from_wgs84);
        OCTDestroyCoordinateTransformation(dem->to_wgs84);
        OSRDestroySpatialReference(dem->crs);
    }
    wk_dem_close_dataset(dem);
    for (int i = 0; i < dem->level_count; i++)
        free(dem->levels[i].heights_m);
    free(dem->dry);
    free(dem->path);
    free(dem);
}
