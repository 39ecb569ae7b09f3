/* An elevation file, a mosaic or a service as a source of terrain. */
#include "base/error.h"
#include "base/hash.h"
#include "base/numbers.h"
#include "io/gdal_guard.h"
#include "io/mosaic.h"
#include "io/tile_list.h"
#include "terrain/scroll.h"

#include <cpl_conv.h>
#include <cpl_string.h>

/* A mosaic of no more cells is read at once, so that all its faults are told. */
#define EAGER_CELLS 0x1p22

typedef struct {
    wk_dem *dem; /* one of these two */
    wk_mosaic *mosaic;
    wk_scroll scroll;
} terrain;

static wk_status fill(terrain *t, const wk_grid *grid, bool is_level, float *heights_m,
                      wk_error *err)
{
    return t->dem ? wk_dem_fill_grid(t->dem, grid, heights_m, NULL, err)
                  : wk_mosaic_fill_grid(t->mosaic, grid, is_level, heights_m, err);
}

static wk_status read_grid(void *user, const wk_grid *grid, float *heights_m, wk_error *err)
{
    wk_gdal_enter();
    const wk_status status = fill(user, grid, false, heights_m, err);
    wk_gdal_leave();
    return status;
}

static wk_status read_block(void *user, const wk_grid *grid, float *heights_m, wk_error *err)
{
    return fill(user, grid, true, heights_m, err);
}

static wk_status read_level(void *user, const wk_grid *grid, float *heights_m, wk_error *err)
{
    terrain *t = user;
    wk_gdal_enter();
    const wk_status status = wk_scroll_read(&t->scroll, read_block, t, grid, heights_m, err);
    wk_gdal_leave();
    return status;
}

static void release(void *user)
{
    terrain *t = user;
    wk_gdal_enter();
    wk_dem_close(t->dem);
    wk_mosaic_destroy(t->mosaic);
    wk_gdal_leave();
    wk_scroll_free(&t->scroll);
    free(t);
}

/* Parts have most of their notes in common, and thousands may have a fault. */
typedef struct {
    const wk_terrain_file_desc *desc;
    uint64_t hashes[16];
    int count;
} note_filter;

static void note_once(void *user, wk_note_kind kind, const char *line)
{
    note_filter *filter = user;
    const uint64_t hash = wk_hash(WK_HASH_START, line, strlen(line));
    for (int i = 0; i < filter->count; i++)
        if (filter->hashes[i] == hash)
            return;
    if (!filter->desc->note || filter->count == WK_COUNT(filter->hashes))
        return;
    filter->hashes[filter->count++] = hash;
    filter->desc->note(filter->desc->note_user, kind, line);
}

/* Reads the parts that are worth their notes: all of a small mosaic, else those at its centre. */
static wk_status begin_mosaic(wk_mosaic *mosaic, wk_terrain_source *source, wk_error *err)
{
    WK_TRY(wk_mosaic_index(mosaic, source, err));
    for (int i = 0; i < mosaic->count && mosaic->cells <= EAGER_CELLS; i++)
        WK_TRY(wk_mosaic_ready(mosaic, &mosaic->parts[i], source->resolution_m, err));
    const wk_grid centre = {
        mosaic->desc.centre_lat_deg, mosaic->desc.centre_lon_deg, 0.0, 0.0, 1.0, 1, 1};
    float height_m;
    return isnan(centre.anchor_lat_deg)
               ? WK_OK
               : wk_mosaic_fill_grid(mosaic, &centre, false, &height_m, err);
}

static wk_status open_alone(terrain *t, const char *path, const wk_terrain_file_desc *desc,
                            wk_terrain_source *source, wk_error *err)
{
    WK_TRY(wk_dem_open((wk_dem){.path = (char *)path, .desc = desc}, &t->dem, source, err));
    if (!wk_dem_wants_windows(t->dem)) {
        WK_TRY(wk_dem_load(t->dem, err));
        wk_dem_trim_bounds(t->dem, source);
        return WK_OK;
    }
    WK_TRY(wk_mosaic_create(desc, &t->mosaic, err));
    t->mosaic->whole = t->dem;
    t->dem = NULL;
    WK_TRY(wk_mosaic_add_windows(t->mosaic, err));
    return begin_mosaic(t->mosaic, source, err);
}

static wk_status open_files(terrain *t, const char *const *paths, int count,
                            const wk_terrain_file_desc *desc, wk_terrain_source *source,
                            wk_error *err)
{
    const char *name = CPLGetFilename(CPLCleanTrailingSlash(paths[0]));
    if (count == 1)
        CPLStrlcpy(source->name, name, sizeof source->name);
    else
        snprintf(source->name, sizeof source->name, "%.200s and %d more", name, count - 1);
    if (count == 1 && !wk_holds_tiles(paths[0]))
        return open_alone(t, paths[0], desc, source, err);
    if (desc->tile || desc->size_m[0] != 0.0)
        return WK_FAIL(err, WK_ERR_ARGUMENT, "--terrain-%s places one file, but %s is several",
                       desc->tile ? "tile" : "size", source->name);
    WK_TRY(wk_mosaic_create(desc, &t->mosaic, err));
    WK_TRY(wk_mosaic_add_files(t->mosaic, paths, count, err));
    return begin_mosaic(t->mosaic, source, err);
}

static wk_status open_online(terrain *t, const wk_terrain_file_desc *desc,
                             wk_terrain_source *source, wk_error *err)
{
    const wk_terrain_file_desc plain = {.centre_lat_deg = desc->centre_lat_deg,
                                        .centre_lon_deg = desc->centre_lon_deg};
    CPLStrlcpy(source->name, "the Copernicus DEM", sizeof source->name);
    source->credit = wk_copernicus_credit;
    WK_TRY(wk_mosaic_create(&plain, &t->mosaic, err));
    WK_TRY(wk_mosaic_add_copernicus(t->mosaic, err));
    WK_TRY(begin_mosaic(t->mosaic, source, err));
    desc->note(desc->note_user, WK_NOTE_ASSUMED,
               "terrain: Copernicus GLO-30, else GLO-90, else open sea; its heights include trees "
               "and buildings");
    /* A wrong address looks the same. */
    if (!isnan(desc->centre_lat_deg) && t->mosaic->open_count == 0)
        desc->note(desc->note_user, WK_NOTE_WARNING,
                   "terrain: neither GLO-30 nor GLO-90 has a tile under the camera, so it is over "
                   "open sea; if not, check --at, WELKIN_GLO30_URL and WELKIN_GLO90_URL");
    return WK_OK;
}

/* No paths stands for the service. */
static wk_status open_source(const char *const *paths, int count, const wk_terrain_file_desc *given,
                             wk_terrain_source *out, wk_error *err)
{
    terrain *t = calloc(1, sizeof *t);
    if (!t)
        return WK_FAIL_MEMORY(err);
    note_filter filter = {.desc = given};
    wk_terrain_file_desc desc = *given;
    desc.note = note_once;
    desc.note_user = &filter;
    wk_terrain_source source = {
        .read = read_grid, .read_level = read_level, .release = release, .user = t};
    wk_gdal_enter();
    const wk_status status = paths ? open_files(t, paths, count, &desc, &source, err)
                                   : open_online(t, &desc, &source, err);
    wk_gdal_leave();
    if (t->mosaic)
        t->mosaic->desc.note = NULL;
    if (status == WK_OK)
        *out = source;
    else
        release(t);
    return status;
}

wk_status wk_terrain_open_all(const char *const *paths, int count, const wk_terrain_file_desc *desc,
                              wk_terrain_source *out, wk_error *err)
{
    *out = (wk_terrain_source){0};
    if (!paths || count < 1)
        return WK_FAIL(err, WK_ERR_ARGUMENT, "terrain has %d files; expected at least 1", count);
    return open_source(paths, count, desc ? desc : &(wk_terrain_file_desc){0}, out, err);
}

wk_status wk_terrain_open(const char *path, const wk_terrain_file_desc *desc,
                          wk_terrain_source *out, wk_error *err)
{
    return wk_terrain_open_all(&path, 1, desc, out, err);
}

wk_status wk_terrain_open_online(const wk_terrain_file_desc *desc, wk_terrain_source *out,
                                 wk_error *err)
{
    *out = (wk_terrain_source){0};
    return open_source(NULL, 0, desc ? desc : &(wk_terrain_file_desc){.centre_lat_deg = NAN}, out,
                       err);
}
