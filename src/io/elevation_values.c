/* What the numbers in an elevation file mean: encoding, scale, unit and datum. */
#include "base/error.h"
#include "base/numbers.h"
#include "base/quantity.h"
#include "io/elevation.h"

#include <cpl_conv.h>
#include <cpl_string.h>

#define M_PER_US_FT (1200.0 / 3937.0)

typedef struct {
    const char *name;
    double metres;
    const char *spellings; /* each between commas */
} height_unit;

static const height_unit units[] = {
    {"metres", 1.0, ",m,metre,metres,meter,meters,gpm,masl,m asl,m a.s.l.,"},
    {"feet", WK_M_PER_FT, ",ft,foot,feet,international foot,foot_international,"},
    {"US survey feet", M_PER_US_FT,
     ",us-ft,ftus,us survey foot,us survey feet,foot_us,us_survey_foot,us_survey_feet,"},
    {"kilometres", 1000.0, ",km,kilometre,kilometres,kilometer,kilometers,"},
    {"decimetres", 0.1, ",dm,decimetre,decimetres,decimeter,decimeters,"},
    {"centimetres", 0.01, ",cm,centimetre,centimetres,centimeter,centimeters,"},
    {"millimetres", 0.001, ",mm,millimetre,millimetres,millimeter,millimeters,"},
};

static const height_unit *find_unit(const char *spelling)
{
    char key[64];
    snprintf(key, sizeof key, ",%s,", spelling);
    for (int i = 0; i < WK_COUNT(units); i++)
        if (strcasestr(units[i].spellings, key))
            return &units[i];
    return NULL;
}

static GDALRasterBandH first_band(const wk_dem *dem)
{
    return GDALGetRasterBand(dem->dataset, 1);
}

static bool has_range(const wk_dem *dem)
{
    return dem->desc->range_m[0] != 0.0 || dem->desc->range_m[1] != 0.0;
}

static bool holds_shades(const wk_dem *dem)
{
    const GDALDataType type = GDALGetRasterDataType(first_band(dem));
    return type == GDT_Byte || type == GDT_UInt16;
}

bool wk_dem_lacks_range(const wk_dem *dem)
{
    double transform[6];
    return holds_shades(dem) && !dem->is_rgb && !has_range(dem) && !dem->desc->unit &&
           !*GDALGetRasterUnitType(first_band(dem)) &&
           GDALGetRasterScale(first_band(dem), NULL) == 1.0 &&
           GDALGetGeoTransform(dem->dataset, transform) != CE_None;
}

/* Paint programs save grey height maps with three equal bands, or with a palette of greys. */
static bool is_coloured(const wk_dem *dem)
{
    GDALColorTableH palette = GDALGetRasterColorTable(first_band(dem));
    if (palette && GDALGetRasterDataType(first_band(dem)) == GDT_Byte) {
        for (int i = 0; i < GDALGetColorEntryCount(palette); i++) {
            const GDALColorEntry *entry = GDALGetColorEntry(palette, i);
            if (entry->c1 != i || entry->c2 != i || entry->c3 != i)
                return true;
        }
    }
    if (GDALGetRasterCount(dem->dataset) < 3 || !holds_shades(dem))
        return false;
    enum {
        side = 16,
        count = side * side
    };
    uint16_t bands[3][count];
    return GDALDatasetRasterIO(dem->dataset, GF_Read, 0, 0, dem->columns, dem->rows, bands, side,
                               side, GDT_UInt16, 3, NULL, 0, 0, 0) != CE_None ||
           memcmp(bands[0], bands[1], sizeof bands[0]) != 0 ||
           memcmp(bands[0], bands[2], sizeof bands[0]) != 0;
}

static const char *encoding_in_name(const wk_dem *dem)
{
    const char *encoding = strcasestr(dem->path, "terrarium")     ? "terrarium"
                           : strcasestr(dem->path, "terrain-rgb") ? "mapbox"
                                                                  : NULL;
    if (encoding)
        wk_dem_note(dem, WK_NOTE_ASSUMED, "terrain encoding: %s, from the file's name", encoding);
    return encoding;
}

wk_status wk_dem_choose_encoding(wk_dem *dem, wk_error *err)
{
    const int bands = GDALGetRasterCount(dem->dataset);
    const bool rgb = bands >= 3 && GDALGetRasterDataType(first_band(dem)) == GDT_Byte;
    const char *encoding = dem->desc->encoding;
    if (!encoding && rgb && !has_range(dem))
        encoding = encoding_in_name(dem);
    if (!encoding) {
        if (is_coloured(dem))
            return WK_FAIL(err, WK_ERR_INPUT,
                           "%s: is a colour picture, not heights; if its colours encode heights, "
                           "give --terrain-encoding terrarium or mapbox",
                           dem->path);
        if (bands > 1 && !holds_shades(dem))
            wk_dem_note(dem, WK_NOTE_ASSUMED, "terrain heights: the first of %d bands", bands);
        return WK_OK;
    }
    const bool terrarium = EQUAL(encoding, "terrarium");
    if (!terrarium && !EQUAL(encoding, "mapbox"))
        return WK_FAIL(err, WK_ERR_ARGUMENT,
                       "--terrain-encoding is '%s'; expected terrarium or mapbox%s", encoding,
                       wk_suggest(encoding, "terrarium mapbox").text);
    if (!rgb)
        return WK_FAIL(err, WK_ERR_INPUT, "%s: is not 8-bit RGB, as --terrain-encoding %s expects",
                       dem->path, encoding);
    dem->is_rgb = true;
    dem->scale_m = terrarium ? 1.0 / 256.0 : 0.1;
    dem->offset_m = terrarium ? -32768.0 : -10000.0;
    return WK_OK;
}

static wk_status scale_to_range(wk_dem *dem, wk_error *err)
{
    const double low_m = dem->desc->range_m[0], high_m = dem->desc->range_m[1];
    if (!(low_m >= -11000.0 && low_m < high_m && high_m <= 9000.0))
        return WK_FAIL(err, WK_ERR_ARGUMENT,
                       "--terrain-range is %g,%g; expected LOW,HIGH within -11000 to 9000 m", low_m,
                       high_m);
    const GDALDataType type = GDALGetRasterDataType(first_band(dem));
    const char *stated = GDALGetMetadataItem(first_band(dem), "NBITS", "IMAGE_STRUCTURE");
    const int bits = stated ? (int)strtol(stated, NULL, 10) : GDALGetDataTypeSizeBits(type);
    const double white =
        GDALDataTypeIsFloating(type) ? 1.0 : ldexp(1.0, bits - GDALDataTypeIsSigned(type)) - 1.0;
    dem->scale_m = (high_m - low_m) / white;
    dem->offset_m = low_m;
    return WK_OK;
}

/* The unit that the file names, or implies; *origin says where. */
static const char *unit_in_file(const wk_dem *dem, const char **origin)
{
    char *name = NULL;
    *origin = "as the file says";
    if (*GDALGetRasterUnitType(first_band(dem)))
        return GDALGetRasterUnitType(first_band(dem));
    if (dem->crs && OSRIsCompound(dem->crs)) {
        *origin = "from the file's CRS";
        OSRGetTargetLinearUnits(dem->crs, "VERT_CS", &name);
    } else if (dem->crs && OSRIsProjected(dem->crs) && OSRGetLinearUnits(dem->crs, NULL) != 1.0) {
        *origin = "like the file's map coordinates";
        OSRGetLinearUnits(dem->crs, &name);
    } else {
        *origin = "since the file names no unit";
    }
    return name ? name : "m";
}

static wk_status scale_to_unit(wk_dem *dem, wk_error *err)
{
    const char *origin = NULL;
    const char *spelling = dem->desc->unit ? dem->desc->unit : unit_in_file(dem, &origin);
    const height_unit *unit = find_unit(spelling);
    if (!unit && !origin)
        return WK_FAIL(err, WK_ERR_ARGUMENT,
                       "--terrain-unit is '%s'; expected m, ft, us-ft, km, dm, cm or mm%s",
                       spelling, wk_suggest(spelling, "ft us-ft km dm cm mm m").text);
    if (!unit)
        return WK_FAIL(err, WK_ERR_INPUT,
                       "%s: its values are in '%s'; if they are heights, give --terrain-unit",
                       dem->path, spelling);
    if (origin)
        wk_dem_note(dem, WK_NOTE_ASSUMED,
                    "terrain heights: %s above sea level, %s (--terrain-unit overrides)",
                    unit->name, origin);
    OGRAxisOrientation way = OAO_Up;
    if (dem->crs && OSRIsCompound(dem->crs))
        OSRGetAxis(dem->crs, "VERT_CS", 0, &way);
    const char *positive = GDALGetMetadataItem(first_band(dem), "positive", NULL);
    const bool depths = way == OAO_Down || (positive && EQUAL(positive, "down"));
    const double metres = depths ? -unit->metres : unit->metres;
    dem->scale_m = GDALGetRasterScale(first_band(dem), NULL) * metres;
    dem->offset_m = GDALGetRasterOffset(first_band(dem), NULL) * metres;
    return WK_OK;
}

static bool is_ellipsoidal(OGRSpatialReferenceH crs)
{
    if (!OSRIsCompound(crs))
        return OSRGetAxesCount(crs) == 3;
    const char *name = OSRGetAttrValue(crs, "VERT_CS", 0);
    return name && strcasestr(name, "ellipsoid");
}

wk_status wk_dem_choose_scale(wk_dem *dem, wk_error *err)
{
    if (dem->crs && is_ellipsoidal(dem->crs))
        return WK_FAIL(err, WK_ERR_INPUT,
                       "%s: its heights are above the ellipsoid; expected heights above sea level "
                       "(convert with gdalwarp -t_srs EPSG:4326+5773, or give a 2D --terrain-crs "
                       "to take them as they are)",
                       dem->path);
    int has_nodata = 0;
    const double nodata = GDALGetRasterNoDataValue(first_band(dem), &has_nodata);
    dem->nodata = has_nodata && !dem->is_rgb && fabs(nodata) < 1e30 ? (float)nodata : NAN;
    if (dem->is_rgb)
        return WK_OK;
    if (wk_dem_lacks_range(dem))
        return WK_FAIL(err, WK_ERR_INPUT,
                       "%s: holds shades of grey; give --terrain-range LOW,HIGH for the heights "
                       "of black and white, or --terrain-unit m if its values are heights",
                       dem->path);
    if (has_range(dem))
        return scale_to_range(dem, err);
    if (GDALGetRasterDataType(first_band(dem)) == GDT_Byte && !dem->desc->unit)
        wk_dem_note(
            dem, WK_NOTE_WARNING,
            "%s: holds only values of 0 to 255, like a picture; --terrain-range scales them",
            CPLGetFilename(dem->path));
    return scale_to_unit(dem, err);
}
