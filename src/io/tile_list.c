#include "io/tile_list.h"

#include "base/error.h"
#include "base/numbers.h"
#include "io/mosaic.h"

#include <cpl_conv.h>
#include <cpl_string.h>
#include <errno.h>
#include <fts.h>
#include <sys/stat.h>
#include <unistd.h>

static const char raster_endings[] = ".tif .tiff .hgt .dt0 .dt1 .dt2 .dem .asc .img .bil .flt .nc "
                                     ".xyz .bt .jp2 .sdat .zip .gz ";
static const char picture_endings[] = ".png .webp ";

/* What lies beside the heights of Copernicus, ASTER and ALOS tiles: masks, errors and counts. */
static const char *const companions[] = {"_WBM.", "_EDM.", "_FLM.", "_HEM.",
                                         "_num.", "_MSK.", "_STK."};

static bool ends_in(const char *path, const char *endings)
{
    char key[16];
    snprintf(key, sizeof key, ".%.12s ", CPLGetExtension(path));
    return strcasestr(endings, key);
}

static bool is_picture_tile(const char *path)
{
    return ends_in(path, picture_endings) && wk_parse_tile(path, (long[3]){0});
}

static bool may_hold_heights(const FTSENT *entry)
{
    for (int i = 0; i < WK_COUNT(companions); i++)
        if (strcasestr(entry->fts_name, companions[i]))
            return false;
    return ends_in(entry->fts_name, raster_endings) || is_picture_tile(entry->fts_path);
}

/* SRTM is also handed out as zip files of many tiles. NULL unless it is one; else the caller's. */
static char **tiles_in_zip(const char *path)
{
    if (!ends_in(path, ".zip ") || strcasestr(path, ".hgt.") || access(path, R_OK) != 0)
        return NULL;
    char *folder = CPLStrdup(CPLSPrintf("/vsizip/%s%s", *path == '/' ? "" : "./", path));
    char **entries = VSIReadDirRecursive(folder), **tiles = NULL;
    for (char **entry = entries; entry && *entry; entry++)
        if (ends_in(*entry, ".hgt ") && *CPLGetFilename(*entry) != '.')
            tiles = CSLAddString(tiles, CPLFormFilename(folder, *entry, NULL));
    CSLDestroy(entries);
    CPLFree(folder);
    if (CSLCount(tiles) > 1)
        return tiles;
    CSLDestroy(tiles);
    return NULL;
}

static bool is_tile_folder(const char *path)
{
    struct stat facts;
    return stat(path, &facts) == 0 && S_ISDIR(facts.st_mode) &&
           access(CPLFormFilename(path, "hdr.adf", NULL), F_OK) != 0;
}

bool wk_holds_tiles(const char *path)
{
    char **tiles = tiles_in_zip(path);
    const bool holds_tiles = tiles || is_tile_folder(path);
    CSLDestroy(tiles);
    return holds_tiles;
}

static wk_status list_raster(wk_tile_list *list, wk_tile_file found, wk_error *err)
{
    wk_tile_file *files = wk_room_for(&list->room, list->count + 1, sizeof found);
    if (!files)
        return WK_FAIL_MEMORY(err);
    list->files = files;
    if (list->count == WK_MOST_PARTS)
        return WK_FAIL(err, WK_ERR_INPUT, "%s: is one of too many tiles; expected at most %d",
                       found.path, WK_MOST_PARTS);
    if (!(found.path = strdup(found.path)))
        return WK_FAIL_MEMORY(err);
    files[list->count++] = found;
    list->picture_count += is_picture_tile(found.path);
    return WK_OK;
}

static wk_status list_file(wk_tile_list *list, wk_tile_file found, wk_error *err)
{
    char **tiles = tiles_in_zip(found.path);
    wk_status status = tiles ? WK_OK : list_raster(list, found, err);
    for (char **tile = tiles; tile && *tile && status == WK_OK; tile++) {
        VSIStatBufL facts;
        const off_t size = VSIStatL(*tile, &facts) == 0 ? facts.st_size : 0;
        status = list_raster(list, (wk_tile_file){*tile, size, false}, err);
    }
    CSLDestroy(tiles);
    return status;
}

static int by_name(const FTSENT **a, const FTSENT **b)
{
    return strverscmp((*a)->fts_name, (*b)->fts_name);
}

static wk_status list_folder(wk_tile_list *list, const char *path, wk_error *err)
{
    FTS *tree = fts_open((char *[]){(char *)path, NULL}, FTS_LOGICAL | FTS_NOCHDIR, by_name);
    if (!tree)
        return WK_FAIL(err, WK_ERR_INPUT, "%s: %s", path, strerror(errno));
    const int before = list->count;
    wk_status status = WK_OK;
    for (FTSENT *entry; status == WK_OK && (entry = fts_read(tree));) {
        const int kind = entry->fts_info;
        if (entry->fts_level > 0 && entry->fts_name[0] == '.')
            fts_set(tree, entry, FTS_SKIP);
        else if (kind == FTS_DNR || kind == FTS_ERR)
            status =
                WK_FAIL(err, WK_ERR_INPUT, "%s: %s", entry->fts_path, strerror(entry->fts_errno));
        else if ((kind == FTS_F || kind == FTS_SLNONE) && may_hold_heights(entry))
            status = list_file(
                list, (wk_tile_file){entry->fts_path, entry->fts_statp->st_size, false}, err);
    }
    fts_close(tree);
    if (status == WK_OK && list->count == before)
        return WK_FAIL(err, WK_ERR_INPUT,
                       "%s: is a folder with no elevation tiles; expected files such as "
                       "N46E007.hgt, GeoTIFFs or Z/X/Y.png",
                       path);
    return status;
}

wk_status wk_list_tiles(wk_tile_list *list, const char *const *paths, int count, wk_error *err)
{
    for (int i = 0; i < count; i++) {
        struct stat facts;
        if (stat(paths[i], &facts) != 0)
            return WK_FAIL(err, WK_ERR_INPUT, "%s: %s", paths[i], strerror(errno));
        WK_TRY(is_tile_folder(paths[i])
                   ? list_folder(list, paths[i], err)
                   : list_file(list, (wk_tile_file){(char *)paths[i], facts.st_size, true}, err));
    }
    return WK_OK;
}

void wk_tile_list_free(wk_tile_list *list)
{
    for (int i = 0; i < list->count; i++)
        free(list->files[i].path);
    free(list->room.items);
}
