#include "io/gdal_guard.h"

#include "base/error.h"
#include "base/numbers.h"

#include <cpl_conv.h>
#include <cpl_http.h>
#include <cpl_minixml.h>
#include <cpl_string.h>
#include <errno.h>
#include <ogr_srs_api.h>
#include <stdbool.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    path_size = 4352,
    deepest_mosaic = 4
};

/* Formats that hold their own cells, unlike those that describe a web service. */
static const char *const file_drivers[] = {
    "GTiff", "VRT",      "SRTMHGT", "DTED",     "USGSDEM", "AAIGrid", "GRASSASCIIGrid",
    "AIG",   "netCDF",   "PNG",     "JPEG",     "WEBP",    "BMP",     "PNM",
    "HFA",   "EHdr",     "ENVI",    "XYZ",      "GSAG",    "GSBG",    "GS7BG",
    "BT",    "Terragen", "HF2",     "SAGA",     "RST",     "GPKG",    "JP2OpenJPEG",
    "BAG",   "SDTS",     "ZMap",    "Leveller", "SIGDEM",  "RRASTER", "ACE2",
    NULL};

static const char *const settings[][2] = {
    {"CPL_VSIL_CURL_ALLOWED_FILENAME", "none"},
    {"CPL_VSIL_GZIP_WRITE_PROPERTIES", "NO"},
    {"GDAL_VRT_ENABLE_PYTHON", "NO"},
    {"GDAL_NUM_THREADS", "1"},         /* other threads would not have these settings */
    {"GDAL_DTED_SINGLE_BLOCK", "YES"}, /* else each column is a block */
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

static wk_status check_source(const char *path, const char *name, int depth, wk_error *err);

static wk_status check_nodes(const char *path, const char *mosaic, const CPLXMLNode *node,
                             int depth, wk_error *err)
{
    for (; node; node = node->psNext) {
        if (node->eType == CXT_Text)
            continue;
        if (!EQUAL(node->pszValue, "SourceFilename") && !EQUAL(node->pszValue, "SourceDataset")) {
            WK_TRY(check_nodes(path, mosaic, node->psChild, depth, err));
            continue;
        }
        char name[path_size];
        name_source(mosaic, node, name);
        WK_TRY(check_source(path, name, depth + 1, err));
    }
    return WK_OK;
}

/* A mosaic opens its parts with any driver and from anywhere, so they are looked at first. */
static wk_status check_source(const char *path, const char *name, int depth, wk_error *err)
{
    if (is_remote(name))
        return WK_FAIL(err, WK_ERR_INPUT, "%s: refers to %s; expected a local file", path, name);
    if (depth > deepest_mosaic)
        return WK_FAIL(err, WK_ERR_INPUT, "%s: mosaics lie more than %d deep within each other",
                       path, deepest_mosaic);
    GDALDriverH driver = GDALIdentifyDriverEx(name, GDAL_OF_RASTER, file_drivers, NULL);
    if (!driver && depth > 0)
        return WK_FAIL(err, WK_ERR_INPUT, "%s: its part %s is missing or not a raster file", path,
                       name);
    if (!driver || !EQUAL(GDALGetDriverShortName(driver), "VRT"))
        return WK_OK;
    CPLXMLNode *tree = CPLParseXMLFile(name);
    if (!tree)
        return WK_FAIL(err, WK_ERR_INPUT, "%s: %s", path, CPLGetLastErrorMsg());
    const wk_status status = check_nodes(path, name, tree, depth, err);
    CPLDestroyXMLNode(tree);
    return status;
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

wk_status wk_gdal_open(const char *path, GDALDatasetH *out, wk_error *err)
{
    WK_TRY(check_file(path, err));
    if (!GDALGetDriverByName("VRT"))
        GDALAllRegister();
    OSRSetPROJEnableNetwork(FALSE);

    /* The leading dot keeps GDAL from taking a name for a connection string. */
    char name[path_size];
    snprintf(name, sizeof name, "%s%s%s", EQUAL(CPLGetExtension(path), "gz") ? "/vsigzip/" : "",
             path[0] == '/' ? "" : "./", path);
    if (EQUAL(CPLGetExtension(path), "zip"))
        enter_zip(name);
    WK_TRY(check_source(path, name, 0, err));
    CPLErrorReset();
    *out = GDALOpenEx(name, GDAL_OF_RASTER | GDAL_OF_READONLY, file_drivers, NULL, NULL);
    if (!*out)
        return WK_FAIL(err, WK_ERR_INPUT, "%s: cannot be read: %s", path, why_not_opened(path));
    return WK_OK;
}
