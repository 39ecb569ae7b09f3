#include "io/gdal_guard.h"

#include "base/error.h"
#include "base/numbers.h"
#include "io/gdal_references.h"
#include "io/netcdf_lock.h"

#include <cpl_conv.h>
#include <cpl_http.h>
#include <cpl_string.h>
#include <errno.h>
#include <ogr_srs_api.h>
#include <stdbool.h>
#include <sys/stat.h>
#include <unistd.h>

#define OSM_TAGS_FILE "/vsimem/welkin-osm.ini"
#define LONGEST_SIDE (1 << 24)

/* Formats that hold their own features. A virtual layer could name a database or a server. */
static const char *const vector_drivers[] = {
    "GeoJSON",     "GeoJSONSeq", "TopoJSON",   "ESRIJSON", "JSONFG", "ESRI Shapefile",
    "GPKG",        "SQLite",     "FlatGeobuf", "KML",      "LIBKML", "GML",
    "GPX",         "OSM",        "CSV",        "DXF",      "DGN",    "MapInfo File",
    "OpenFileGDB", "MVT",        "MBTiles",    "Parquet",  "Arrow",  "OGR_GMT",
    "JML",         "GeoRSS",     "S57",        NULL};

static const char *const settings[][2] = {
    {"CPL_VSIL_CURL_ALLOWED_FILENAME", "none"},
    {"CPL_VSIL_GZIP_WRITE_PROPERTIES", "NO"},
    {"GDAL_VRT_ENABLE_PYTHON", "NO"},
    {"GDAL_NUM_THREADS", "1"},         /* other threads would not have these settings */
    {"GDAL_DTED_SINGLE_BLOCK", "YES"}, /* else each column is a block */
    {"OGR_SQLITE_STATIC_VIRTUAL_OGR", "NO"},
    {"GTIFF_REPORT_COMPD_CS", "YES"},
};

static CPLHTTPResult *refuse_fetch(const char *url, CSLConstList options, GDALProgressFunc progress,
                                   void *progress_user, CPLHTTPFetchWriteFunc sink, void *sink_user,
                                   void *user)
{
    (void)url, (void)options, (void)progress, (void)progress_user;
    (void)sink, (void)sink_user, (void)user;
    CPLHTTPResult *result = CPLCalloc(1, sizeof *result);
    result->nStatus = 1;
    return result;
}

void wk_gdal_enter(void)
{
    wk_netcdf_lock();
    CPLPushErrorHandler(CPLQuietErrorHandler);
    CPLErrorReset();
    CPLHTTPPushFetchCallback(refuse_fetch, NULL);
    for (int i = 0; i < WK_COUNT(settings); i++)
        CPLSetThreadLocalConfigOption(settings[i][0], settings[i][1]);
}

void wk_gdal_leave(void)
{
    for (int i = 0; i < WK_COUNT(settings); i++)
        CPLSetThreadLocalConfigOption(settings[i][0], NULL);
    CPLHTTPPopFetchCallback();
    CPLPopErrorHandler();
    wk_netcdf_unlock();
}

/* Turns the name of a zip file into that of the largest raster in it: others are previews. */
static void enter_zip(char name[WK_GDAL_PATH_SIZE])
{
    char folder[WK_GDAL_PATH_SIZE + 16];
    snprintf(folder, sizeof folder, "/vsizip/%s", name);
    char **entries = VSIReadDirRecursive(folder);
    GIntBig largest = 0;
    for (char **entry = entries; entry && *entry; entry++) {
        char inner[WK_GDAL_PATH_SIZE];
        CPLStrlcpy(inner, CPLFormFilename(folder, *entry, NULL), sizeof inner);
        VSIStatBufL facts;
        if (VSIStatL(inner, &facts) == 0 && facts.st_size > largest &&
            GDALIdentifyDriverEx(inner, GDAL_OF_RASTER, wk_gdal_file_drivers, NULL)) {
            largest = facts.st_size;
            CPLStrlcpy(name, inner, WK_GDAL_PATH_SIZE);
        }
    }
    CSLDestroy(entries);
}

static wk_status check_file(const char *path, wk_error *err)
{
    struct stat facts;
    if (wk_gdal_is_remote(path))
        return WK_FAIL(err, WK_ERR_INPUT, "%s: expected a local file; download it first", path);
    if (STARTS_WITH(path, "/vsizip/") && wk_gdal_exists(path))
        return WK_OK;
    if (stat(path, &facts) != 0 || access(path, R_OK) != 0)
        return WK_FAIL(err, WK_ERR_INPUT, "%s: %s", path, strerror(errno));
    if (!S_ISREG(facts.st_mode) && !S_ISDIR(facts.st_mode))
        return WK_FAIL(err, WK_ERR_INPUT, "%s: is a pipe or a device; expected a file", path);
    return WK_OK;
}

static const char *why_not_opened(const char *path)
{
    if (*CPLGetLastErrorMsg())
        return CPLGetLastErrorMsg();
    if (strcasestr(path, ".hgt"))
        return "an SRTM tile is named for its corner, like N46W122.hgt, and holds 1201 or 3601 "
               "rows; this one is renamed or cut short";
    if (EQUAL(CPLGetExtension(path), "asc"))
        return "an ASCII grid starts with ncols, with no title, blank line or byte order mark "
               "before it";
    return "expected a raster such as GeoTIFF, .hgt, DTED, .asc, NetCDF, PNG or VRT";
}

/* Gives the name by which GDAL is to open a file. */
static wk_status prepare(const char *path, char name[WK_GDAL_PATH_SIZE], wk_error *err)
{
    WK_TRY(check_file(path, err));
    if (!GDALGetDriverByName("VRT"))
        GDALAllRegister();
    OSRSetPROJEnableNetwork(FALSE);

    /* The leading dot keeps GDAL from taking a name for a connection string. */
    snprintf(name, WK_GDAL_PATH_SIZE, "%s%s%s",
             EQUAL(CPLGetExtension(path), "gz") ? "/vsigzip/" : "", path[0] == '/' ? "" : "./",
             path);
    return WK_OK;
}

wk_status wk_gdal_open_vectors(const char *path, GDALDatasetH *out, wk_error *err)
{
    /* GDAL's own list for OpenStreetMap drops the heights of peaks. */
    static char osm_tags[] =
        "closed_ways_are_polygons=amenity,building,building:part,landuse,"
        "leisure,natural,place,tourism,water,aeroway=apron,waterway=riverbank\n"
        "[points]\nosm_id=yes\n[lines]\nosm_id=yes\n[multipolygons]\nosm_id=yes\n"
        "[multilinestrings]\nosm_id=yes\n[other_relations]\nosm_id=yes\n";
    static const char *const options[] = {"X_POSSIBLE_NAMES=lon,lng,long,longitude,x",
                                          "Y_POSSIBLE_NAMES=lat,latitude,y",
                                          ("CONFIG_FILE=" OSM_TAGS_FILE),
                                          "WRITE_GFS=NO",
                                          "DOWNLOAD_SCHEMA=NO",
                                          NULL};
    char file[WK_GDAL_PATH_SIZE], name[WK_GDAL_PATH_SIZE + 16];
    WK_TRY(prepare(path, file, err));
    snprintf(name, sizeof name, "%s%s", EQUAL(CPLGetExtension(path), "zip") ? "/vsizip/" : "",
             file);
    if (!wk_gdal_exists(OSM_TAGS_FILE))
        VSIFCloseL(
            VSIFileFromMemBuffer(OSM_TAGS_FILE, (GByte *)osm_tags, sizeof osm_tags - 1, FALSE));
    *out = GDALOpenEx(name, GDAL_OF_VECTOR | GDAL_OF_READONLY, vector_drivers, options, NULL);
    if (!*out)
        return WK_FAIL(err, WK_ERR_INPUT, "%s: cannot be read: %s", path,
                       CPLGetLastErrorType() >= CE_Failure
                           ? CPLGetLastErrorMsg()
                           : "expected features, such as GeoJSON, GeoPackage, a shapefile, KML, "
                             "GPX, CSV or OpenStreetMap's own");
    return WK_OK;
}

static wk_status check_size(const char *path, const char *name, GDALDatasetH raster, wk_error *err)
{
    const int columns = GDALGetRasterXSize(raster), rows = GDALGetRasterYSize(raster);
    if (columns > LONGEST_SIDE || rows > LONGEST_SIDE)
        return WK_FAIL(err, WK_ERR_INPUT, "%s: has %d by %d cells; expected at most %d each way",
                       path, columns, rows, LONGEST_SIDE);
    /* GDAL would seek each missing row of a text from the top. */
    VSIStatBufL facts;
    if (strstr(GDALGetDriverLongName(GDALGetDatasetDriver(raster)), "ASCII Grid") &&
        VSIStatL(name, &facts) == 0 && (double)facts.st_size < (double)columns * rows)
        return WK_FAIL(err, WK_ERR_INPUT,
                       "%s: is damaged or cut short; expected %d rows of %d values", path, rows,
                       columns);
    return WK_OK;
}

wk_status wk_gdal_open(const char *path, GDALDatasetH *out, wk_error *err)
{
    char name[WK_GDAL_PATH_SIZE];
    WK_TRY(prepare(path, name, err));
    if (EQUAL(CPLGetExtension(path), "zip"))
        enter_zip(name);
    WK_TRY(wk_gdal_check_references(path, name, err));
    CPLErrorReset();
    *out = GDALOpenEx(name, GDAL_OF_RASTER | GDAL_OF_READONLY, wk_gdal_file_drivers, NULL, NULL);
    if (!*out)
        return WK_FAIL(err, WK_ERR_INPUT, "%s: cannot be read: %s", path, why_not_opened(path));
    const wk_status status = check_size(path, name, *out, err);
    if (status != WK_OK) {
        GDALClose(*out);
        *out = NULL;
    }
    return status;
}
