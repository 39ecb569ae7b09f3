/* An elevation file as a source of terrain. */
#include "io/elevation.h"

#include "base/error.h"
#include "base/numbers.h"
#include "base/text.h"
#include "io/gdal_guard.h"

#include <cpl_conv.h>
#include <cpl_string.h>

void wk_dem_note(const wk_dem *dem, wk_note_kind kind, const char *format, ...)
{
    if (!dem->desc->note)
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
    if (dem->kept_count == 0 && dem->summary == 0)
        return WK_FAIL(err, WK_ERR_INPUT, "%s: every cell is marked as having no data", dem->path);
    if (dem->spike_count > 0)
        wk_dem_note(dem, WK_NOTE_WARNING, "%s: dropped %lld spike%s of impossible height",
                    CPLGetFilename(dem->path), dem->spike_count, dem->spike_count > 1 ? "s" : "");
    return WK_OK;
}

static wk_status understand(wk_dem *dem, wk_terrain_source *source, wk_error *err)
{
    WK_TRY(wk_gdal_open(dem->path, &dem->dataset, err));
    if (GDALGetRasterCount(dem->dataset) == 0)
        WK_TRY(open_height_variable(dem, err));
    dem->columns = GDALGetRasterXSize(dem->dataset);
    dem->rows = GDALGetRasterYSize(dem->dataset);
    if (dem->columns > 1 << 24 || dem->rows > 1 << 24)
        return WK_FAIL(err, WK_ERR_INPUT, "%s: has %d by %d cells; expected at most %d each way",
                       dem->path, dem->columns, dem->rows, 1 << 24);
    WK_TRY(wk_dem_choose_encoding(dem, err));
    WK_TRY(wk_dem_locate(dem, err));
    WK_TRY(wk_dem_measure(dem, source, err));
    WK_TRY(wk_dem_choose_scale(dem, err));
    WK_TRY(wk_dem_read_summary(dem, err));
    WK_TRY(check_heights(dem, err));
    WK_TRY(wk_dem_find_sea(dem, err));
    wk_dem_trim_bounds(dem, source);
    return wk_dem_reduce_summary(dem, err);
}

static wk_status read_grid(void *user, const wk_grid *grid, float *heights_m, wk_error *err)
{
    wk_gdal_enter();
    const wk_status status = wk_dem_fill_grid(user, grid, heights_m, err);
    wk_gdal_leave();
    return status;
}

static void release(void *user)
{
    wk_dem *dem = user;
    wk_gdal_enter();
    OCTDestroyCoordinateTransformation(dem->from_wgs84);
    OCTDestroyCoordinateTransformation(dem->to_wgs84);
    OSRDestroySpatialReference(dem->crs);
    if (dem->dataset)
        GDALClose(dem->dataset);
    wk_gdal_leave();
    for (int i = 0; i < dem->level_count; i++)
        free(dem->levels[i].heights_m);
    free(dem->dry);
    free(dem->path);
    free(dem);
}

wk_status wk_terrain_open(const char *path, const wk_terrain_file_desc *desc,
                          wk_terrain_source *out, wk_error *err)
{
    static const wk_terrain_file_desc defaults = {0};
    *out = (wk_terrain_source){0};
    wk_dem *dem = calloc(1, sizeof *dem);
    if (!dem)
        return WK_FAIL_MEMORY(err);
    dem->path = strdup(path);
    dem->desc = desc ? desc : &defaults;
    wk_terrain_source source = {.read = read_grid, .release = release, .user = dem};
    CPLStrlcpy(source.name, CPLGetFilename(path), sizeof source.name);

    wk_gdal_enter();
    const wk_status status = dem->path ? understand(dem, &source, err) : WK_FAIL_MEMORY(err);
    wk_gdal_leave();
    dem->desc = NULL;
    if (status == WK_OK)
        *out = source;
    else
        release(dem);
    return status;
}
