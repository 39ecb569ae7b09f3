#include "io/gdal_guard.h"

#include "base/error.h"
#include "base/numbers.h"
#include "io/netcdf_lock.h"

#include <cpl_conv.h>
#include <cpl_http.h>
#include <cpl_minixml.h>
#include <cpl_string.h>
#include <errno.h>
#include <ogr_srs_api.h>
#include <stdbool.h>
#include <sys/stat.h>
#include <unistd.h>

#define OSM_TAGS_FILE "/vsimem/welkin-osm.ini"

enum {
    path_size = 4352,
    deepest_mosaic = 4,
    longest_side = 1 << 24,
    most_siblings = 1000 /* in a larger folder, GDAL too tries only lower and upper case */
};

/* Formats that hold their own cells, unlike those that describe a web service. */
static const char *const file_drivers[] = {
    "GTiff", "VRT",      "SRTMHGT", "DTED",     "USGSDEM", "AAIGrid", "GRASSASCIIGrid",
    "AIG",   "netCDF",   "PNG",     "JPEG",     "WEBP",    "BMP",     "PNM",
    "HFA",   "EHdr",     "ENVI",    "XYZ",      "GSAG",    "GSBG",    "GS7BG",
    "BT",    "Terragen", "HF2",     "SAGA",     "RST",     "GPKG",    "JP2OpenJPEG",
    "BAG",   "SDTS",     "ZMap",    "Leveller", "SIGDEM",  "RRASTER", "ACE2",
    NULL};

/* Likewise for features. A virtual layer could name a database or a server. */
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

/* Whether a name holds a URL, or one of GDAL's virtual file systems that is not an archive. */
static bool is_remote(const char *name)
{
    bool remote = strstr(name, "://") != NULL;
    char **prefixes = VSIGetFileSystemsPrefixes();
    for (char **prefix = prefixes; *prefix; prefix++) {
        const bool archive =
            EQUAL(*prefix, "/vsizip/") || EQUAL(*prefix, "/vsigzip/") || EQUAL(*prefix, "/vsitar/");
        remote = remote || (!archive && strstr(name, *prefix));
    }
    CSLDestroy(prefixes);
    return remote || strstr(name, "/vsicurl");
}

static bool exists(const char *name)
{
    VSIStatBufL facts;
    return VSIStatL(name, &facts) == 0;
}

/* The file that a part of a mosaic comes from; NETCDF:"file":variable names one too. */
static void name_source(const char *mosaic, const CPLXMLNode *node, char name[path_size])
{
    CPLStrlcpy(name, CPLGetXMLValue(node, "", ""), path_size);
    if (is_remote(name))
        return;
    if (STARTS_WITH_CI(name, "NETCDF:\"")) {
        const char *file = strchr(name, '"') + 1;
        const size_t length = strcspn(file, "\"");
        memmove(name, file, length);
        name[length] = '\0';
    }
    if (!EQUAL(CPLGetXMLValue(node, "relativeToVRT", "0"), "0") && CPLIsFilenameRelative(name))
        CPLStrlcpy(name, CPLProjectRelativeFilename(CPLGetPath(mosaic), name), path_size);
}

typedef wk_status checker(const char *path, const char *name, int depth, wk_error *err);
static checker check_source;

/* Metadata can name a file of overviews. One beside the raster may be lost without harm. */
static wk_status check_overview_file(const char *path, const char *owner, const char *value,
                                     int depth, wk_error *err)
{
    static const char beside[] = ":::BASE:::";
    if (!value)
        return WK_OK;
    if (!STARTS_WITH_CI(value, beside) || is_remote(value))
        return check_source(path, value, depth + 1, err);
    char name[path_size];
    CPLStrlcpy(name, CPLFormFilename(CPLGetPath(owner), value + strlen(beside), NULL), sizeof name);
    return exists(name) ? check_source(path, name, depth + 1, err) : WK_OK;
}

/* A warped mosaic may also name rasters of positions and heights. */
static bool names_source(const CPLXMLNode *node)
{
    const char *name = node->pszValue, *key = CPLGetXMLValue(node, "key", "");
    return EQUAL(name, "SourceFilename") || EQUAL(name, "SourceDataset") ||
           EQUAL(name, "DEMPath") || EQUAL(key, "X_DATASET") || EQUAL(key, "Y_DATASET");
}

static wk_status check_nodes(const char *path, const char *mosaic, const CPLXMLNode *node,
                             int depth, wk_error *err)
{
    for (; node; node = node->psNext) {
        if (node->eType == CXT_Text)
            continue;
        if (EQUAL(CPLGetXMLValue(node, "key", ""), "OVERVIEW_FILE"))
            WK_TRY(check_overview_file(path, mosaic, CPLGetXMLValue(node, "", NULL), depth, err));
        if (EQUAL(CPLGetXMLValue(node, "key", ""), "ROOT_PATH"))
            return WK_FAIL(
                err, WK_ERR_INPUT,
                "%s: moves the parts of a mosaic with ROOT_PATH; expected their own paths", path);
        if (!names_source(node)) {
            WK_TRY(check_nodes(path, mosaic, node->psChild, depth, err));
            continue;
        }
        char name[path_size];
        name_source(mosaic, node, name);
        WK_TRY(check_source(path, name, depth + 1, err));
    }
    return WK_OK;
}

static wk_status check_xml(const char *path, const char *name, int depth, wk_error *err)
{
    CPLXMLNode *tree = CPLParseXMLFile(name);
    const wk_status status = check_nodes(path, name, tree, depth, err);
    CPLDestroyXMLNode(tree);
    return status;
}

static wk_status check_tiff(const char *path, const char *name, int depth, wk_error *err)
{
    GDALDatasetH tiff = GDALOpenEx(name, GDAL_OF_RASTER, file_drivers, NULL, NULL);
    if (!tiff)
        return WK_OK;
    const char *value = GDALGetMetadataItem(tiff, "OVERVIEW_FILE", "OVERVIEWS");
    const wk_status status = check_overview_file(path, name, value, depth, err);
    GDALClose(tiff);
    return status;
}

/* Overviews, masks and metadata lie beside a raster, under its name in any letter case. */
static wk_status check_sidecars(const char *path, const char *name, int depth, wk_error *err)
{
    static const char *const endings[] = {"aux.xml", "ovr", "OVR", "msk", "MSK"};
    char **siblings = VSIReadDirEx(CPLGetDirname(name), most_siblings);
    wk_status status = WK_OK;
    for (int i = 0; i < WK_COUNT(endings) && status == WK_OK; i++) {
        char sidecar[path_size + 16];
        snprintf(sidecar, sizeof sidecar, "%s.%s", name, endings[i]);
        char *file = sidecar + strlen(sidecar) - strlen(CPLGetFilename(sidecar));
        checker *check = i == 0 ? check_xml : check_source;
        if (exists(sidecar))
            status = check(path, sidecar, depth + 1, err);
        const int found = CSLFindString(siblings, file);
        if (status == WK_OK && found >= 0 && strcmp(siblings[found], file) != 0) {
            memcpy(file, siblings[found], strlen(file) + 1);
            status = check(path, sidecar, depth + 1, err);
        }
    }
    CSLDestroy(siblings);
    return status;
}

/* GDAL opens the parts of a mosaic, and sidecars, with any driver and from anywhere, so they are
 * looked at first. */
static wk_status check_source(const char *path, const char *name, int depth, wk_error *err)
{
    if (is_remote(name))
        return WK_FAIL(err, WK_ERR_INPUT, "%s: refers to %s; expected a local file", path, name);
    if (depth > deepest_mosaic)
        return WK_FAIL(err, WK_ERR_INPUT, "%s: mosaics lie more than %d deep within each other",
                       path, deepest_mosaic);
    WK_TRY(check_sidecars(path, name, depth, err));
    GDALDriverH driver = GDALIdentifyDriverEx(name, GDAL_OF_RASTER, file_drivers, NULL);
    if (!driver && depth > 0)
        return WK_FAIL(err, WK_ERR_INPUT, "%s: its part %s is missing or not a raster file", path,
                       name);
    const char *format = driver ? GDALGetDriverShortName(driver) : "";
    if (EQUAL(format, "GTiff"))
        return check_tiff(path, name, depth, err);
    return EQUAL(format, "VRT") ? check_xml(path, name, depth, err) : WK_OK;
}

/* Turns the name of a zip file into that of the largest raster in it: others are previews. */
static void enter_zip(char name[path_size])
{
    char folder[path_size + 16];
    snprintf(folder, sizeof folder, "/vsizip/%s", name);
    char **entries = VSIReadDirRecursive(folder);
    GIntBig largest = 0;
    for (char **entry = entries; entry && *entry; entry++) {
        char inner[path_size];
        CPLStrlcpy(inner, CPLFormFilename(folder, *entry, NULL), sizeof inner);
        VSIStatBufL facts;
        if (VSIStatL(inner, &facts) == 0 && facts.st_size > largest &&
            GDALIdentifyDriverEx(inner, GDAL_OF_RASTER, file_drivers, NULL)) {
            largest = facts.st_size;
            CPLStrlcpy(name, inner, path_size);
        }
    }
    CSLDestroy(entries);
}

static wk_status check_file(const char *path, wk_error *err)
{
    struct stat facts;
    if (is_remote(path))
        return WK_FAIL(err, WK_ERR_INPUT, "%s: expected a local file; download it first", path);
    if (STARTS_WITH(path, "/vsizip/") && exists(path))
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
static wk_status prepare(const char *path, char name[path_size], wk_error *err)
{
    WK_TRY(check_file(path, err));
    if (!GDALGetDriverByName("VRT"))
        GDALAllRegister();
    OSRSetPROJEnableNetwork(FALSE);

    /* The leading dot keeps GDAL from taking a name for a connection string. */
    snprintf(name, path_size, "%s%s%s", EQUAL(CPLGetExtension(path), "gz") ? "/vsigzip/" : "",
             path[0] == '/' ? "" : "./", path);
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
    char file[path_size], name[path_size + 16];
    WK_TRY(prepare(path, file, err));
    snprintf(name, sizeof name, "%s%s", EQUAL(CPLGetExtension(path), "zip") ? "/vsizip/" : "",
             file);
    if (!exists(OSM_TAGS_FILE))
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
    if (columns > longest_side || rows > longest_side)
        return WK_FAIL(err, WK_ERR_INPUT, "%s: has %d by %d cells; expected at most %d each way",
                       path, columns, rows, longest_side);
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
    char name[path_size];
    WK_TRY(prepare(path, name, err));
    if (EQUAL(CPLGetExtension(path), "zip"))
        enter_zip(name);
    WK_TRY(check_source(path, name, 0, err));
    CPLErrorReset();
    *out = GDALOpenEx(name, GDAL_OF_RASTER | GDAL_OF_READONLY, file_drivers, NULL, NULL);
    if (!*out)
        return WK_FAIL(err, WK_ERR_INPUT, "%s: cannot be read: %s", path, why_not_opened(path));
    const wk_status status = check_size(path, name, *out, err);
    if (status != WK_OK) {
        GDALClose(*out);
        *out = NULL;
    }
    return status;
}
