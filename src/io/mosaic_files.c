/* The parts of a mosaic from files and folders. Where their names say where they lie, they are not
 * opened to find out. */
#include "base/error.h"
#include "base/numbers.h"
#include "io/mosaic.h"
#include "io/tile_list.h"

#include <cpl_conv.h>
#include <ctype.h>

/* So many files must lie where their names say before the names of the rest are believed. */
#define NAMES_TO_TRUST 16

static wk_status open_path(wk_mosaic *mosaic, const char *path, wk_dem **dem,
                           wk_terrain_source *extent, wk_error *err)
{
    const wk_dem how = {.path = (char *)path, .role = WK_DEM_PART, .desc = &mosaic->desc};
    /* A tile that is told its place makes no note of it. */
    mosaic->desc.tile = mosaic->is_pyramid ? path : NULL;
    const wk_status status = wk_dem_open(how, dem, extent, err);
    mosaic->desc.tile = NULL;
    return status;
}

static wk_status open_file(wk_mosaic *mosaic, wk_mosaic_part *part, wk_error *err)
{
    wk_terrain_source extent;
    return open_path(mosaic, part->path, &part->dem, &extent, err);
}

static wk_status add_pyramid(wk_mosaic *mosaic, const wk_tile_list *list, wk_error *err)
{
    const char *first = list->files[0].path;
    mosaic->is_pyramid = true;
    if (!mosaic->desc.encoding && !strcasestr(first, "terrain-rgb")) {
        wk_dem_note(&(wk_dem){.desc = &mosaic->desc}, WK_NOTE_ASSUMED,
                    "terrain encoding: terrarium (--terrain-encoding overrides)");
        if (!(mosaic->desc.encoding = strdup("terrarium")))
            return WK_FAIL_MEMORY(err);
    }
    wk_dem *dem = NULL;
    wk_terrain_source extent;
    const wk_status status = open_path(mosaic, first, &dem, &extent, err);
    const int side = status == WK_OK ? dem->columns : 1;
    wk_dem_close(dem);
    WK_TRY(status);
    mosaic->cells = 1.0 * side * side * list->count;
    for (int i = 0; i < list->count; i++) {
        long tile[3] = {0};
        wk_parse_tile(list->files[i].path, tile);
        const wk_place low = wk_tile_corner(tile[0], tile[1], tile[2] + 1);
        const wk_place high = wk_tile_corner(tile[0], tile[1] + 1, tile[2]);
        const wk_mosaic_part part = {
            .box = {low.lat_deg, high.lat_deg, low.lon_deg, high.lon_deg},
            .resolution_m = ldexp(2.0 * WK_PI * WK_EARTH_RADIUS_M, -(int)tile[0]) / side,
            .path = list->files[i].path};
        WK_TRY(wk_mosaic_add(mosaic, part, err));
    }
    return WK_OK;
}

bool wk_box_in_name(const char *path, wk_box *box)
{
    for (const char *at = CPLGetFilename(path); (at = strpbrk(at, "NSns")); at++) {
        char *rest;
        if (!isdigit((unsigned char)at[1]))
            continue;
        const double lat_deg = (double)strtol(at + 1, &rest, 10) * (strchr("Ss", *at) ? -1 : 1);
        rest += strspn(rest, "_0");
        if (!*rest || !strchr("EWew", *rest) || !isdigit((unsigned char)rest[1]))
            continue;
        const double lon_deg = (double)strtol(rest + 1, NULL, 10) * (strchr("Ww", *rest) ? -1 : 1);
        *box = (wk_box){lat_deg, lat_deg + 1.0, lon_deg, lon_deg + 1.0};
        return lat_deg >= -90.0 && lat_deg < 90.0 && fabs(lon_deg) <= 180.0;
    }
    return false;
}

static bool is_near(const wk_box *a, const wk_box *b)
{
    return fabs(a->south_deg - b->south_deg) + fabs(a->north_deg - b->north_deg) +
               fabs(remainder(a->west_deg - b->west_deg, 360.0)) +
               fabs(remainder(a->east_deg - b->east_deg, 360.0)) <
           0.05;
}

/* What the latest files with names of one length have shown. */
typedef struct {
    size_t name_length;
    int agreeing;
    off_t largest;
    double finest_m;
} family;

/* Bytes in a folder of tiles are imagery, shading or masks, unless an option says otherwise. */
static bool is_stray_picture(const wk_mosaic *mosaic, const wk_tile_file *found, const wk_dem *dem)
{
    const wk_terrain_file_desc *desc = &mosaic->desc;
    if (found->was_named || !dem || !dem->dataset || dem->is_rgb || desc->unit ||
        desc->range_m[0] != desc->range_m[1] || GDALGetRasterCount(dem->dataset) == 0 ||
        GDALGetRasterDataType(GDALGetRasterBand(dem->dataset, 1)) != GDT_Byte)
        return false;
    wk_dem_note(dem, WK_NOTE_WARNING, "%s: skipped, as it is a picture and not heights",
                CPLGetFilename(found->path));
    return true;
}

static wk_status add_raster(wk_mosaic *mosaic, const wk_tile_file *found, family *kin,
                            wk_error *err)
{
    wk_mosaic_part part = {.path = found->path};
    const size_t length = strlen(CPLGetFilename(found->path));
    if (length != kin->name_length)
        *kin = (family){.name_length = length, .finest_m = INFINITY};
    wk_box named;
    const bool has_corner = wk_box_in_name(found->path, &named);
    /* A much larger file may be finer. */
    if (has_corner && kin->agreeing >= NAMES_TO_TRUST && found->size <= 2 * kin->largest) {
        part.box = named;
        part.resolution_m = kin->finest_m;
        mosaic->cells = INFINITY;
        return wk_mosaic_add(mosaic, part, err);
    }
    wk_dem *dem = NULL;
    wk_terrain_source extent = {0};
    const wk_status status = open_path(mosaic, found->path, &dem, &extent, err);
    const bool is_stray = is_stray_picture(mosaic, found, dem);
    mosaic->cells += dem && !is_stray ? 1.0 * dem->columns * dem->rows : 0.0;
    wk_dem_close(dem);
    if (is_stray || status != WK_OK)
        return is_stray ? WK_OK : status;
    part.box = wk_box_of(&extent);
    part.resolution_m = extent.resolution_m;
    kin->agreeing = has_corner && is_near(&named, &part.box) ? kin->agreeing + 1 : 0;
    kin->largest = MAX(kin->largest, found->size);
    kin->finest_m = fmin(kin->finest_m, extent.resolution_m);
    return wk_mosaic_add(mosaic, part, err);
}

static wk_status add_listed(wk_mosaic *mosaic, wk_tile_list *list, const char *const *paths,
                            int count, wk_error *err)
{
    WK_TRY(wk_list_tiles(list, paths, count, err));
    if (list->count > 0 && list->picture_count == list->count)
        return add_pyramid(mosaic, list, err);
    family kin = {0};
    for (int i = 0; i < list->count; i++)
        WK_TRY(add_raster(mosaic, &list->files[i], &kin, err));
    return mosaic->count > 0 ? WK_OK
                             : WK_FAIL(err, WK_ERR_INPUT,
                                       "%s: holds only pictures; if their colours encode heights, "
                                       "give --terrain-encoding terrarium or mapbox",
                                       paths[0]);
}

wk_status wk_mosaic_add_files(wk_mosaic *mosaic, const char *const *paths, int count, wk_error *err)
{
    mosaic->open = open_file;
    wk_tile_list list = {0};
    const wk_status status = add_listed(mosaic, &list, paths, count, err);
    wk_tile_list_free(&list);
    return status;
}
