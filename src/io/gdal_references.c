#include "io/gdal_references.h"

#include "base/error.h"
#include "base/numbers.h"

#include <cpl_conv.h>
#include <cpl_minixml.h>
#include <cpl_string.h>
#include <gdal.h>

enum {
    deepest_mosaic = 4,
    most_siblings = 1000 /* in a larger folder, GDAL too tries only lower and upper case */
};

const char *const wk_gdal_file_drivers[] = {
    "GTiff", "VRT",      "SRTMHGT", "DTED",     "USGSDEM", "AAIGrid", "GRASSASCIIGrid",
    "AIG",   "netCDF",   "PNG",     "JPEG",     "WEBP",    "BMP",     "PNM",
    "HFA",   "EHdr",     "ENVI",    "XYZ",      "GSAG",    "GSBG",    "GS7BG",
    "BT",    "Terragen", "HF2",     "SAGA",     "RST",     "GPKG",    "JP2OpenJPEG",
    "BAG",   "SDTS",     "ZMap",    "Leveller", "SIGDEM",  "RRASTER", "ACE2",
    NULL};

bool wk_gdal_is_remote(const char *name)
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

bool wk_gdal_exists(const char *name)
{
    VSIStatBufL facts;
    return VSIStatL(name, &facts) == 0;
}

/* The file that a part of a mosaic comes from; NETCDF:"file":variable names one too. */
static void name_source(const char *mosaic, const CPLXMLNode *node, char name[WK_GDAL_PATH_SIZE])
{
    CPLStrlcpy(name, CPLGetXMLValue(node, "", ""), WK_GDAL_PATH_SIZE);
    if (wk_gdal_is_remote(name))
        return;
    if (STARTS_WITH_CI(name, "NETCDF:\"")) {
        const char *file = strchr(name, '"') + 1;
        const size_t length = strcspn(file, "\"");
        memmove(name, file, length);
        name[length] = '\0';
    }
    if (!EQUAL(CPLGetXMLValue(node, "relativeToVRT", "0"), "0") && CPLIsFilenameRelative(name))
        CPLStrlcpy(name, CPLProjectRelativeFilename(CPLGetPath(mosaic), name), WK_GDAL_PATH_SIZE);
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
    if (!STARTS_WITH_CI(value, beside) || wk_gdal_is_remote(value))
        return check_source(path, value, depth + 1, err);
    char name[WK_GDAL_PATH_SIZE];
    CPLStrlcpy(name, CPLFormFilename(CPLGetPath(owner), value + strlen(beside), NULL), sizeof name);
    return wk_gdal_exists(name) ? check_source(path, name, depth + 1, err) : WK_OK;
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
        char name[WK_GDAL_PATH_SIZE];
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
    GDALDatasetH tiff = GDALOpenEx(name, GDAL_OF_RASTER, wk_gdal_file_drivers, NULL, NULL);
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
        char sidecar[WK_GDAL_PATH_SIZE + 16];
        snprintf(sidecar, sizeof sidecar, "%s.%s", name, endings[i]);
        char *file = sidecar + strlen(sidecar) - strlen(CPLGetFilename(sidecar));
        checker *check = i == 0 ? check_xml : check_source;
        if (wk_gdal_exists(sidecar))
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

static wk_status check_source(const char *path, const char *name, int depth, wk_error *err)
{
    if (wk_gdal_is_remote(name))
        return WK_FAIL(err, WK_ERR_INPUT, "%s: refers to %s; expected a local file", path, name);
    if (depth > deepest_mosaic)
        return WK_FAIL(err, WK_ERR_INPUT, "%s: mosaics lie more than %d deep within each other",
                       path, deepest_mosaic);
    WK_TRY(check_sidecars(path, name, depth, err));
    GDALDriverH driver = GDALIdentifyDriverEx(name, GDAL_OF_RASTER, wk_gdal_file_drivers, NULL);
    if (!driver && depth > 0)
        return WK_FAIL(err, WK_ERR_INPUT, "%s: its part %s is missing or not a raster file", path,
                       name);
    const char *format = driver ? GDALGetDriverShortName(driver) : "";
    if (EQUAL(format, "GTiff"))
        return check_tiff(path, name, depth, err);
    return EQUAL(format, "VRT") ? check_xml(path, name, depth, err) : WK_OK;
}

wk_status wk_gdal_check_references(const char *path, const char *name, wk_error *err)
{
    return check_source(path, name, 0, err);
}
