/* GRIB's grids and scanning modes. A map's axes run the way that the file is scanned. */
#include "base/error.h"
#include "base/numbers.h"
#include "io/grids/grib.h"

#include <stdio.h>
#include <string.h>

#define MISSING 1e36
#define ROUNDING_DEG 0.002 /* GRIB 1 keeps thousandths */

static bool has_flag(const codes_handle *handle, const char *key)
{
    return wk_grib_integer(handle, key) == 1;
}

static wk_place first_place(const codes_handle *handle)
{
    return (wk_place){wk_grib_number(handle, "latitudeOfFirstGridPointInDegrees"),
                      wk_grib_number(handle, "longitudeOfFirstGridPointInDegrees")};
}

static wk_place last_place(const codes_handle *handle)
{
    return (wk_place){wk_grib_number(handle, "latitudeOfLastGridPointInDegrees"),
                      wk_grib_number(handle, "longitudeOfLastGridPointInDegrees")};
}

/* From the first column to the last, the way that they are scanned; never negative. */
static double span_deg(const codes_handle *handle)
{
    const double span = (last_place(handle).lon_deg - first_place(handle).lon_deg) *
                        (has_flag(handle, "iScansNegatively") ? -1 : 1);
    return span > 0 ? span : fmod(span, 360) + 360;
}

/* The lengths of a reduced grid's rows, which the caller frees. NULL for other grids. */
static long *read_rows(const codes_handle *handle, int count)
{
    size_t size = 0;
    if (wk_grib_integer(handle, "Ni") > 0 || codes_get_size(handle, "pl", &size) ||
        size != (size_t)count)
        return NULL;
    long *rows = calloc(size + 1, sizeof *rows);
    if (rows && codes_get_long_array(handle, "pl", rows, &size) == 0)
        return rows;
    free(rows);
    return NULL;
}

/* The ends are more exact than the stated steps. */
static wk_status read_degrees(const codes_handle *handle, wk_grid_map *map, wk_error *err)
{
    wk_grid_axis *x = &map->axes[0], *y = &map->axes[1];
    const double stated_deg = wk_grib_number(handle, "iDirectionIncrementInDegrees");
    long *rows = read_rows(handle, y->count);
    if (rows) {
        double most = 1;
        for (int j = 0; j < y->count; j++)
            most = fmax(most, (double)rows[j]);
        free(rows);
        x->count = (int)wk_clamp(round(most * span_deg(handle) / 360) + 1, 2, 1e9);
    }
    const bool turns = has_flag(handle, "alternativeRowScanning");
    const double step_deg =
        x->count == 1 || (turns && stated_deg > 0) ? stated_deg : span_deg(handle) / (x->count - 1);
    const double rise_deg = last_place(handle).lat_deg - first_place(handle).lat_deg;
    if (fabs(step_deg / stated_deg - 1) > 0.2 || rise_deg * y->step < 0)
        return WK_FAIL(err, WK_ERR_INPUT,
                       "its scanning mode %d contradicts the first and last points of its grid",
                       wk_grib_integer(handle, "scanningMode"));
    x->first = first_place(handle).lon_deg;
    x->step *= step_deg;
    y->first = first_place(handle).lat_deg;
    y->step = y->count > 1 ? rise_deg / (y->count - 1) : step_deg;
    return WK_OK;
}

static wk_status read_rotated(const codes_handle *handle, wk_grid_map *map, wk_error *err)
{
    WK_TRY(wk_grid_map_project(
        map, err,
        "+proj=ob_tran +o_proj=longlat +R=6371229 +o_lat_p=%.9g +lon_0=%.9g +o_lon_p=%.9g",
        -wk_grib_number(handle, "latitudeOfSouthernPoleInDegrees"),
        wk_grib_number(handle, "longitudeOfSouthernPoleInDegrees"),
        -wk_given_or(wk_grib_number(handle, "angleOfRotationInDegrees"), 0)));
    return read_degrees(handle, map, err);
}

typedef struct earth {
    double major_m, minor_m;
} earth;

static earth earth_of(const codes_handle *handle)
{
    const bool is_oblate = has_flag(handle, "earthIsOblate");
    const earth stated = {wk_grib_number(handle, is_oblate ? "earthMajorAxisInMetres" : "radius"),
                          wk_grib_number(handle, is_oblate ? "earthMinorAxisInMetres" : "radius")};
    /* GRIB 1 cannot state NCEP's sphere. */
    if (wk_grib_integer(handle, "edition") == 1 && wk_grib_integer(handle, "centre") == 7 &&
        !is_oblate)
        return (earth){6371200, 6371200};
    return fabs(stated.major_m - WK_EARTH_RADIUS_M) < 5e4 &&
                   fabs(stated.minor_m - WK_EARTH_RADIUS_M) < 5e4
               ? stated
               : (earth){6371229, 6371229};
}

static wk_status start_at_first(const codes_handle *handle, wk_grid_map *map, double dx_m,
                                double dy_m)
{
    double xy[2];
    wk_grid_map_forward(map, first_place(handle), xy);
    for (int axis = 0; axis < 2; axis++) {
        map->axes[axis].first = xy[axis];
        map->axes[axis].step *= axis ? dy_m : dx_m;
    }
    return WK_OK;
}

static wk_status read_lambert(const codes_handle *handle, wk_grid_map *map, wk_error *err)
{
    const earth e = earth_of(handle);
    const double first_deg = wk_grib_number(handle, "Latin1InDegrees");
    WK_TRY(wk_grid_map_project(
        map, err, "+proj=lcc +a=%.9g +b=%.9g +lat_0=%.9g +lat_1=%.9g +lat_2=%.9g +lon_0=%.9g",
        e.major_m, e.minor_m, first_deg, first_deg, wk_grib_number(handle, "Latin2InDegrees"),
        wk_grib_number(handle, "LoVInDegrees")));
    return start_at_first(handle, map, wk_grib_number(handle, "DxInMetres"),
                          wk_grib_number(handle, "DyInMetres"));
}

static wk_status read_polar(const codes_handle *handle, wk_grid_map *map, wk_error *err)
{
    const earth e = earth_of(handle);
    const double sign = has_flag(handle, "southPoleOnProjectionPlane") ? -1 : 1;
    WK_TRY(wk_grid_map_project(
        map, err, "+proj=stere +a=%.9g +b=%.9g +lat_0=%g +lat_ts=%.9g +lon_0=%.9g", e.major_m,
        e.minor_m, 90 * sign, sign * fabs(wk_given_or(wk_grib_number(handle, "LaDInDegrees"), 60)),
        wk_grib_number(handle, "orientationOfTheGridInDegrees")));
    return start_at_first(handle, map, wk_grib_number(handle, "DxInMetres"),
                          wk_grib_number(handle, "DyInMetres"));
}

static wk_status read_mercator(const codes_handle *handle, wk_grid_map *map, wk_error *err)
{
    const earth e = earth_of(handle);
    WK_TRY(wk_grid_map_project(map, err, "+proj=merc +a=%.9g +b=%.9g +lat_ts=%.9g +lon_0=%.9g",
                               e.major_m, e.minor_m, wk_grib_number(handle, "LaDInDegrees"),
                               first_place(handle).lon_deg +
                                   map->axes[0].step * span_deg(handle) / 2));
    return start_at_first(handle, map, wk_grib_number(handle, "DiInMetres"),
                          wk_grib_number(handle, "DjInMetres"));
}

static wk_status read_equal_area(const codes_handle *handle, wk_grid_map *map, wk_error *err)
{
    const earth e = earth_of(handle);
    WK_TRY(wk_grid_map_project(map, err, "+proj=laea +a=%.9g +b=%.9g +lat_0=%.9g +lon_0=%.9g",
                               e.major_m, e.minor_m,
                               wk_grib_number(handle, "standardParallelInDegrees"),
                               wk_grib_number(handle, "centralLongitudeInDegrees")));
    return start_at_first(handle, map,
                          wk_grib_number(handle, "xDirectionGridLengthInMillimetres") / 1000,
                          wk_grib_number(handle, "yDirectionGridLengthInMillimetres") / 1000);
}

/* The steps are angles, given as the number of them across the Earth's disc. */
static wk_status read_space_view(const codes_handle *handle, wk_grid_map *map, wk_error *err)
{
    static const char *const keys[2][3] = {{"dx", "XpInGridLengths", "Xo"},
                                           {"dy", "YpInGridLengths", "Yo"}};
    const earth e = earth_of(handle);
    const double radii = wk_grib_number(handle, "Nr") / 1e6, height_m = (radii - 1) * e.major_m;
    WK_TRY(wk_grid_map_project(map, err, "+proj=geos +a=%.9g +b=%.9g +h=%.9g +lon_0=%.9g",
                               e.major_m, e.minor_m, height_m,
                               wk_grib_number(handle, "longitudeOfSubSatellitePointInDegrees")));
    for (int axis = 0; axis < 2; axis++) {
        wk_grid_axis *own = &map->axes[axis];
        own->step *= height_m * 2 * asin(1 / radii) * (axis ? e.minor_m / e.major_m : 1) /
                     wk_grib_number(handle, keys[axis][0]);
        own->first = own->step * (wk_grib_number(handle, keys[axis][2]) -
                                  wk_grib_number(handle, keys[axis][1]));
    }
    return WK_OK;
}

/* Gaussian latitudes are even to within a fiftieth of a step. */
static const struct {
    const char *name;
    wk_status (*read)(const codes_handle *handle, wk_grid_map *map, wk_error *err);
} KINDS[] = {
    {"regular_ll", read_degrees},    {"regular_gg", read_degrees},
    {"reduced_gg", read_degrees},    {"rotated_ll", read_rotated},
    {"rotated_gg", read_rotated},    {"lambert", read_lambert},
    {"lambert_lam", read_lambert},   {"polar_stereographic", read_polar},
    {"mercator", read_mercator},     {"lambert_azimuthal_equal_area", read_equal_area},
    {"space_view", read_space_view},
};

wk_status wk_grib_read_map(codes_handle *handle, wk_grid_map *map, wk_error *err)
{
    char kind[128] = "unknown";
    size_t length = sizeof kind;
    codes_get_string(handle, "gridType", kind, &length);
    int row = 0;
    while (row < WK_COUNT(KINDS) && strcmp(KINDS[row].name, kind) != 0)
        row++;
    if (row == WK_COUNT(KINDS))
        return WK_FAIL(
            err, WK_ERR_INPUT,
            "its grid is of the type %s; expected a regular, Gaussian, rotated, Lambert, "
            "polar, Mercator or space-view one (cdo can remap it)",
            kind);
    const int mode = wk_grib_integer(handle, "scanningMode");
    if (mode < 0 || mode & 15)
        return WK_FAIL(err, WK_ERR_INPUT,
                       "its scanning mode is %d; expected rows that are not offset", mode);
    const int columns = wk_grib_integer(handle, "Ni"), rows = wk_grib_integer(handle, "Nj");
    map->axes[0] = (wk_grid_axis){.count = columns > 0 ? columns : wk_grib_integer(handle, "Nx"),
                                  .step = mode & 128 ? -1 : 1};
    map->axes[1] = (wk_grid_axis){.count = rows > 0 ? rows : wk_grib_integer(handle, "Ny"),
                                  .step = mode & 64 ? 1 : -1};
    WK_TRY(KINDS[row].read(handle, map, err));
    return wk_grid_map_finish(map, err);
}

static float known(double value)
{
    return fabs(value) < MISSING / 10 ? (float)value : NAN;
}

static void cut_regular(const double *all, const wk_grid_map *map, int mode, wk_grid_part part,
                        float *values)
{
    const int columns = map->axes[0].count, rows = map->axes[1].count;
    for (int j = part.first[1]; j < part.first[1] + part.count[1]; j++)
        for (int k = 0; k < part.count[0]; k++) {
            const int i = (part.first[0] + k) % (map->period ? map->period : columns);
            const int line = mode & 32 ? i : j, length = mode & 32 ? rows : columns;
            const int along = mode & 32 ? j : i;
            *values++ = known(
                all[(size_t)line * length + (mode & 16 && line % 2 ? length - 1 - along : along)]);
        }
}

/* A row has the points of its whole circle that lie between the grid's ends. False unless the rows
 * add up to the field. */
static bool cut_reduced(const double *all, size_t size, const wk_grid_map *map, const long *rows,
                        wk_grid_part part, float *values)
{
    const wk_grid_axis *x = &map->axes[0];
    const double last_deg = x->first + (x->count - 1) * x->step;
    size_t start = 0;
    for (int j = 0; j < map->axes[1].count; j++) {
        const double per_deg = (double)rows[j] / 360,
                     first = ceil((x->first - ROUNDING_DEG) * per_deg);
        const double count =
            fmin(floor((last_deg + ROUNDING_DEG) * per_deg) - first + 1, (double)rows[j]);
        if (!(count >= 0 && (double)start + count <= (double)size))
            return false;
        const bool closes = count == (double)rows[j];
        for (int k = 0;
             k < part.count[0] && j >= part.first[1] && j < part.first[1] + part.count[1]; k++) {
            double at = (x->first + (part.first[0] + k) * x->step) * per_deg - first;
            at = closes ? fmod(at + count, count) : wk_clamp(at, 0, count - 1);
            const size_t low = count > 0 ? (size_t)at : 0;
            *values++ = count > 0 ? known(all[start + low]) * (float)(1 - (at - (double)low)) +
                                        known(all[start + (low + 1) % (size_t)count]) *
                                            (float)(at - (double)low)
                                  : NAN;
        }
        start += (size_t)count;
    }
    return start == size;
}

wk_status wk_grib_read_values(codes_handle *handle, const wk_grid_map *map, wk_grid_part part,
                              float *values, wk_error *err)
{
    size_t size = 0;
    codes_set_double(handle, "missingValue", MISSING);
    const bool is_regular = wk_grib_integer(handle, "Ni") > 0 || map->is_metric;
    const size_t most = (size_t)map->axes[0].count * map->axes[1].count;
    if (codes_get_size(handle, "values", &size) || size == 0 || size > most ||
        (is_regular && size < most))
        return WK_FAIL(err, WK_ERR_INPUT,
                       "a field has %zu values on a grid of %zu: it " WK_GRIB_DAMAGED, size, most);
    double *all = malloc(sizeof *all * size);
    if (!all)
        return WK_FAIL_MEMORY(err);
    int fault = wk_grib_unpack(handle, all, &size);
    long *rows = is_regular ? NULL : read_rows(handle, map->axes[1].count);
    if (!fault && is_regular)
        cut_regular(all, map, wk_grib_integer(handle, "scanningMode"), part, values);
    else if (!fault && (!rows || !cut_reduced(all, size, map, rows, part, values)))
        fault = CODES_WRONG_GRID;
    free(rows);
    free(all);
    return fault ? WK_FAIL(err, WK_ERR_INPUT, "a field cannot be decoded (ecCodes: %s)",
                           codes_get_error_message(fault))
                 : WK_OK;
}
