/* Where the cells of an elevation file lie on the Earth. */
#include "base/error.h"
#include "base/numbers.h"
#include "io/elevation.h"

#include <cpl_conv.h>
#include <cpl_string.h>

#define MERCATOR_RADIUS_M 6378137.0
#define EQUATOR_M (2.0 * WK_PI * MERCATOR_RADIUS_M)

static wk_place from_mercator(double x_m, double y_m)
{
    return (wk_place){atan(sinh(y_m / MERCATOR_RADIUS_M)) / WK_RAD_PER_DEG,
                      360.0 * x_m / EQUATOR_M};
}

wk_place wk_tile_corner(long zoom, long x, long y)
{
    const double side_m = ldexp(EQUATOR_M, -(int)zoom);
    return from_mercator((double)x * side_m - EQUATOR_M / 2.0,
                         EQUATOR_M / 2.0 - (double)y * side_m);
}

/* The same meridian, within half a turn of the file's middle. */
static double near_middle(const wk_dem *dem, double x, double turn)
{
    const double *t = dem->from_cell;
    const double middle = t[0] + 0.5 * (t[1] * dem->columns + t[2] * dem->rows);
    return middle + remainder(x - middle, turn);
}

wk_dem_point wk_dem_point_at(const wk_dem *dem, wk_place place)
{
    double x = place.lon_deg, y = place.lat_deg;
    if (dem->from_wgs84 && !OCTTransform(dem->from_wgs84, 1, &x, &y, NULL))
        return (wk_dem_point){NAN, NAN};
    if (dem->frame == WK_DEM_LOCAL) {
        const wk_offset offset = wk_project(dem->centre, place);
        x = offset.east_m;
        y = offset.north_m;
    } else if (dem->frame == WK_DEM_DEGREES) {
        x = near_middle(dem, x, 360.0);
    } else if (dem->frame == WK_DEM_MERCATOR) {
        x = near_middle(dem, EQUATOR_M * x / 360.0, EQUATOR_M);
        y = MERCATOR_RADIUS_M * asinh(tan(y * WK_RAD_PER_DEG));
    }
    const double *t = dem->to_cell;
    return (wk_dem_point){t[0] + t[1] * x + t[2] * y, t[3] + t[4] * x + t[5] * y};
}

wk_place wk_dem_place_at(const wk_dem *dem, wk_dem_point point)
{
    const double *t = dem->from_cell;
    double x = t[0] + t[1] * point.x + t[2] * point.y, y = t[3] + t[4] * point.x + t[5] * point.y;
    if (dem->frame == WK_DEM_LOCAL)
        return wk_unproject(dem->centre, (wk_offset){x, y});
    if (dem->frame == WK_DEM_MERCATOR)
        return from_mercator(x, y);
    if (dem->to_wgs84 && !OCTTransform(dem->to_wgs84, 1, &x, &y, NULL))
        return (wk_place){NAN, NAN};
    return (wk_place){y, x};
}

static void set_cells(wk_dem *dem, double west, double north, double width, double height)
{
    const double t[6] = {west, width / dem->columns, 0.0, north, 0.0, -height / dem->rows};
    memcpy(dem->from_cell, t, sizeof t);
}

/* Puts the middle of a grid in metres at the caller's place. */
static void centre_on_place(wk_dem *dem)
{
    double *t = dem->from_cell;
    t[0] = -0.5 * (t[1] * dem->columns + t[2] * dem->rows);
    t[3] = -0.5 * (t[4] * dem->columns + t[5] * dem->rows);
    dem->frame = WK_DEM_LOCAL;
    dem->centre = (wk_place){dem->desc->centre_lat_deg, dem->desc->centre_lon_deg};
    wk_dem_note(dem, WK_NOTE_ASSUMED, WK_DEM_CENTRED " %.4f,%.4f with north up%s",
                dem->centre.lat_deg, dem->centre.lon_deg,
                dem->desc->size_m[0] > 0.0
                    ? ""
                    : " and cells in metres, since the file has no CRS (--terrain-crs gives one)");
}

static wk_status locate_by_size(wk_dem *dem, wk_error *err)
{
    const double *size_m = dem->desc->size_m;
    const double height_m = size_m[1] != 0.0 ? size_m[1] : size_m[0] * dem->rows / dem->columns;
    if (!(size_m[0] >= 1.0 && size_m[0] <= 5e6 && height_m >= 1.0 && height_m <= 5e6))
        return WK_FAIL(err, WK_ERR_ARGUMENT,
                       "--terrain-size is %g by %g m; expected 1 m to 5000 km each way", size_m[0],
                       height_m);
    set_cells(dem, 0.0, 0.0, size_m[0], height_m);
    centre_on_place(dem);
    return WK_OK;
}

bool wk_parse_tile(const char *text, long tile[3])
{
    static const char digits[] = "0123456789";
    const char *end = text + strlen(text), *doubled = strstr(text, "@2x");
    const char *after_last = text;
    int count = 0;
    for (const char *at = strpbrk(text, digits); at && at < (doubled ? doubled : end);
         at = strpbrk(after_last, digits)) {
        count = at - after_last > 2 ? 1 : count + 1;
        tile[0] = tile[1];
        tile[1] = tile[2];
        tile[2] = strtol(at, NULL, 10);
        after_last = at + strspn(at, digits);
    }
    return count >= 3 && tile[0] <= 24 && tile[1] < 1L << tile[0] && tile[2] < 1L << tile[0];
}

static wk_status set_crs(wk_dem *dem, const char *text, wk_error *err)
{
    dem->crs = OSRNewSpatialReference(NULL);
    if (strstr(text, "/vsi") || OSRSetFromUserInput(dem->crs, text) != OGRERR_NONE)
        return WK_FAIL(err, WK_ERR_ARGUMENT,
                       "--terrain-crs is '%.200s'; expected a code such as EPSG:32632, a PROJ "
                       "string or WKT",
                       text);
    return WK_OK;
}

static bool is_wgs84_degrees(OGRSpatialReferenceH crs)
{
    const char *code = OSRGetAuthorityCode(crs, NULL);
    return OSRIsGeographic(crs) && code && EQUAL(code, "4326");
}

static wk_status locate_by_crs(wk_dem *dem, wk_error *err)
{
    dem->frame = OSRIsGeographic(dem->crs) ? WK_DEM_DEGREES : WK_DEM_PROJECTED;
    if (is_wgs84_degrees(dem->crs))
        return WK_OK;
    OGRSpatialReferenceH level = OSRClone(dem->crs);
    OGRSpatialReferenceH wgs84 = OSRNewSpatialReference(SRS_WKT_WGS84_LAT_LONG);
    OSRDemoteTo2D(level, NULL);
    OSRSetAxisMappingStrategy(level, OAMS_TRADITIONAL_GIS_ORDER);
    OSRSetAxisMappingStrategy(wgs84, OAMS_TRADITIONAL_GIS_ORDER);
    dem->from_wgs84 = OCTNewCoordinateTransformation(wgs84, level);
    dem->to_wgs84 = OCTNewCoordinateTransformation(level, wgs84);
    OSRDestroySpatialReference(level);
    OSRDestroySpatialReference(wgs84);
    if (!dem->from_wgs84 || !dem->to_wgs84)
        return WK_FAIL(err, WK_ERR_INPUT,
                       "%s: its CRS '%s' cannot be placed on the Earth; give --terrain-crs or "
                       "--terrain-size",
                       dem->path, OSRGetName(dem->crs));
    return WK_OK;
}

static wk_status locate_tile(wk_dem *dem, const long tile[3])
{
    const double side_m = ldexp(EQUATOR_M, -(int)tile[0]);
    set_cells(dem, (double)tile[1] * side_m - EQUATOR_M / 2.0,
              EQUATOR_M / 2.0 - (double)tile[2] * side_m, side_m, side_m);
    dem->frame = WK_DEM_MERCATOR;
    return WK_OK;
}

static wk_status locate_plain_picture(wk_dem *dem, wk_error *err)
{
    long tile[3] = {0};
    if (dem->is_rgb && wk_parse_tile(dem->path, tile)) {
        wk_dem_note(dem, WK_NOTE_ASSUMED,
                    "terrain position: tile %ld/%ld/%ld, from the file's name", tile[0], tile[1],
                    tile[2]);
        return locate_tile(dem, tile);
    }
    if (dem->role != WK_DEM_ALONE)
        return WK_FAIL(err, WK_ERR_INPUT,
                       "%s: has no position, so it cannot be joined with other files", dem->path);
    return WK_FAIL(err, WK_ERR_INPUT, "%s: has no position or cell size; give %s%s", dem->path,
                   dem->is_rgb ? "--terrain-tile Z/X/Y or --terrain-size WIDTH"
                               : "--terrain-size WIDTH",
                   wk_dem_lacks_range(dem)
                       ? ", and --terrain-range LOW,HIGH for the heights of black and white"
                       : "");
}

/* NetCDF labels its axes. Otherwise cells of under a quarter of a unit, within the range of
 * longitude and latitude, are hardly metres. */
static bool looks_like_degrees(const wk_dem *dem)
{
    for (char **item = GDALGetMetadata(dem->dataset, NULL); item && *item; item++)
        if (strcasestr(*item, "#units=degree"))
            return true;
    const double *t = dem->from_cell;
    return fabs(t[1]) <= 0.25 && t[0] >= -361.0 && t[0] + t[1] * dem->columns <= 361.0 &&
           fabs(t[3]) <= 91.0 && fabs(t[3] + t[5] * dem->rows) <= 91.0;
}

wk_status wk_dem_locate(wk_dem *dem, wk_error *err)
{
    const wk_terrain_file_desc *desc = dem->desc;
    long tile[3] = {0};
    if (desc->tile && !wk_parse_tile(desc->tile, tile))
        return WK_FAIL(err, WK_ERR_ARGUMENT,
                       "--terrain-tile is '%s'; expected Z/X/Y, with X and Y below 2^Z",
                       desc->tile);
    if (desc->tile)
        return locate_tile(dem, tile);

    OGRSpatialReferenceH own = GDALGetSpatialRef(dem->dataset);
    if (desc->crs)
        WK_TRY(set_crs(dem, desc->crs, err));
    else if (own && (OSRIsGeographic(own) || OSRIsProjected(own)))
        dem->crs = OSRClone(own);
    if (desc->size_m[0] != 0.0)
        return locate_by_size(dem, err);
    if (GDALGetGeoTransform(dem->dataset, dem->from_cell) != CE_None)
        return locate_plain_picture(dem, err);
    if (dem->crs)
        return locate_by_crs(dem, err);
    if (looks_like_degrees(dem)) {
        dem->frame = WK_DEM_DEGREES;
        wk_dem_note(dem, WK_NOTE_ASSUMED,
                    "terrain position: WGS 84 degrees, since the file has no CRS");
    } else if (dem->role != WK_DEM_ALONE) {
        return WK_FAIL(
            err, WK_ERR_INPUT,
            "%s: has no CRS, so it cannot be joined with other files; give --terrain-crs",
            dem->path);
    } else {
        centre_on_place(dem);
    }
    return WK_OK;
}

static bool holds_pole(const wk_dem *dem, double lat_deg)
{
    const wk_dem_point pole = wk_dem_point_at(dem, (wk_place){lat_deg, 0.0});
    return dem->frame != WK_DEM_DEGREES && pole.x >= 0.0 && pole.x <= dem->columns &&
           pole.y >= 0.0 && pole.y <= dem->rows;
}

static void find_bounds(const wk_dem *dem, wk_place middle, wk_terrain_source *source)
{
    enum {
        steps = 16
    };
    double south = middle.lat_deg, north = middle.lat_deg, west = 0.0, east = 0.0;
    for (int j = 0; j <= steps; j++) {
        for (int i = 0; i <= steps; i++) {
            const wk_place place = wk_dem_place_at(
                dem, (wk_dem_point){1.0 * dem->columns * i / steps, 1.0 * dem->rows * j / steps});
            const double eastward = remainder(place.lon_deg - middle.lon_deg, 360.0);
            south = fmin(south, place.lat_deg);
            north = fmax(north, place.lat_deg);
            west = fmin(west, eastward);
            east = fmax(east, eastward);
        }
    }
    const bool south_pole = holds_pole(dem, -90.0), north_pole = holds_pole(dem, 90.0);
    const bool all_round = south_pole || north_pole || dem->turn_columns > 0.0;
    source->south_deg = south_pole ? -90.0 : fmax(south, -90.0);
    source->north_deg = north_pole ? 90.0 : fmin(north, 90.0);
    source->west_deg = all_round ? -180.0 : remainder(middle.lon_deg + west, 360.0);
    source->east_deg = all_round ? 180.0 : source->west_deg + (east - west);
}

wk_status wk_dem_measure(wk_dem *dem, wk_terrain_source *source, wk_error *err)
{
    const double x = dem->columns / 2.0, y = dem->rows / 2.0;
    const wk_place middle = wk_dem_place_at(dem, (wk_dem_point){x, y});
    dem->resolution_m =
        2.0 * fmax(wk_distance_m(middle, wk_dem_place_at(dem, (wk_dem_point){x + 0.5, y})),
                   wk_distance_m(middle, wk_dem_place_at(dem, (wk_dem_point){x, y + 0.5})));
    if (!GDALInvGeoTransform(dem->from_cell, dem->to_cell) || !(fabs(middle.lat_deg) <= 90.0) ||
        !(fabs(middle.lon_deg) <= 720.0) || !(dem->resolution_m > 1e-3))
        return WK_FAIL(err, WK_ERR_INPUT,
                       "%s: its corner %g,%g and cell size %g make no sense in its CRS; check "
                       "--terrain-crs",
                       dem->path, dem->from_cell[0], dem->from_cell[3], dem->from_cell[1]);
    const double turn_columns = 360.0 / fabs(dem->from_cell[1]);
    if (dem->frame == WK_DEM_DEGREES && dem->columns > turn_columns - 0.5)
        dem->turn_columns = turn_columns;
    source->resolution_m = dem->resolution_m;
    find_bounds(dem, middle, source);
    return WK_OK;
}

static bool column_is_empty(const wk_dem_level *level, int x)
{
    for (int y = 0; y < level->rows; y++)
        if (fabsf(level->heights_m[y * level->columns + x]) > 0.0f)
            return false;
    return true;
}

void wk_dem_trim_bounds(const wk_dem *dem, wk_terrain_source *source)
{
    if (dem->turn_columns == 0.0 || dem->from_cell[1] < 0.0)
        return;
    const wk_dem_level *level = &dem->levels[dem->summary];
    int gap = 0, widest = 0, after_widest = 0;
    for (int x = 0; x < level->columns; x++) {
        gap = column_is_empty(level, x) ? gap + 1 : 0;
        if (gap > widest) {
            widest = gap;
            after_widest = x + 1;
        }
    }
    if (widest <= level->columns / 2 || widest == level->columns)
        return;
    const double column_deg = dem->from_cell[1] * level->scale_x;
    source->west_deg = remainder(dem->from_cell[0] + after_widest * column_deg, 360.0);
    source->east_deg = source->west_deg + 360.0 - widest * column_deg;
}
