/* A CF variable's grid: axes of longitude and latitude, a place for each point, or a projection. */
#include "base/error.h"
#include "base/hash.h"
#include "base/numbers.h"
#include "io/grids/netcdf.h"

#include <netcdf.h>
#include <stdio.h>
#include <string.h>

/* In the order x, y. */
static const char *const DEGREE_UNITS[] = {
    "degrees_east degree_east degree_E degrees_E degreeE degreesE",
    "degrees_north degree_north degree_N degrees_N degreeN degreesN"};
static const char *const DEGREE_NAMES[] = {"longitude lon", "latitude lat"};
static const char *const PLANE_NAMES[] = {"x rlon projection_x_coordinate grid_longitude",
                                          "y rlat projection_y_coordinate grid_latitude"};

/* CF's appendix F, as PROJ's keys. A key with no attribute is left out. */
static const struct {
    const char *name, *start, *keys[4][2];
} MAPPINGS[] = {
    {"lambert_conformal_conic",
     "+proj=lcc",
     {{"lon_0", "longitude_of_central_meridian"}, {"lat_0", "latitude_of_projection_origin"}}},
    {"polar_stereographic",
     "+proj=stere",
     {{"lon_0", "straight_vertical_longitude_from_pole"},
      {"lat_0", "latitude_of_projection_origin"},
      {"lat_ts", "standard_parallel"},
      {"k_0", "scale_factor_at_projection_origin"}}},
    {"stereographic",
     "+proj=stere",
     {{"lon_0", "longitude_of_projection_origin"},
      {"lat_0", "latitude_of_projection_origin"},
      {"k_0", "scale_factor_at_projection_origin"}}},
    {"mercator",
     "+proj=merc",
     {{"lon_0", "longitude_of_projection_origin"},
      {"lat_ts", "standard_parallel"},
      {"k_0", "scale_factor_at_projection_origin"}}},
    {"transverse_mercator",
     "+proj=tmerc",
     {{"lon_0", "longitude_of_central_meridian"},
      {"lat_0", "latitude_of_projection_origin"},
      {"k_0", "scale_factor_at_central_meridian"}}},
    {"lambert_azimuthal_equal_area",
     "+proj=laea",
     {{"lon_0", "longitude_of_projection_origin"}, {"lat_0", "latitude_of_projection_origin"}}},
    {"geostationary",
     "+proj=geos",
     {{"lon_0", "longitude_of_projection_origin"}, {"h", "perspective_point_height"}}},
    {"rotated_latitude_longitude",
     "+proj=ob_tran +o_proj=longlat",
     {{"o_lat_p", "grid_north_pole_latitude"}, {"o_lon_p", "north_pole_grid_longitude"}}},
};

static bool is_named(const wk_netcdf *file, int variable, const char *names)
{
    return wk_is_listed(wk_netcdf_name(file, variable).text, names) ||
           wk_is_listed(wk_netcdf_attribute(file, variable, "standard_name").text, names);
}

static bool is_degrees(const wk_netcdf *file, int variable, int axis)
{
    return !is_named(file, variable, "rlon rlat grid_longitude grid_latitude") &&
           (wk_is_listed(wk_netcdf_attribute(file, variable, "units").text, DEGREE_UNITS[axis]) ||
            is_named(file, variable, DEGREE_NAMES[axis]));
}

/* A variable of that rank, all of whose dimensions the shape has; -1 if there is none. */
static int find_coordinate(const wk_netcdf *file, const wk_nc_shape *shape, int axis, int rank,
                           bool is_plane, wk_nc_shape *own)
{
    int count = 0;
    nc_inq_nvars(file->id, &count);
    for (int variable = 0; variable < count; variable++)
        if (wk_nc_shape_of(file, variable, own) && own->rank == rank &&
            wk_nc_position(shape, own->dimensions[0]) >= 0 &&
            wk_nc_position(shape, own->dimensions[rank - 1]) >= 0 &&
            (is_plane ? is_named(file, variable, PLANE_NAMES[axis])
                      : is_degrees(file, variable, axis)))
            return variable;
    return -1;
}

static void add_key(char *text, size_t size, const char *key, double value)
{
    const size_t length = strlen(text);
    if (!isnan(value))
        snprintf(text + length, size - length, " +%s=%.9g", key, value);
}

/* units[axis] become what turns each coordinate into the projection's. */
static wk_status define(const wk_netcdf *file, int variable, const int axes[2], char *text,
                        size_t size, double units[2])
{
    const int mapping =
        wk_netcdf_find(file, wk_netcdf_attribute(file, variable, "grid_mapping").text);
    const wk_netcdf_text name = wk_netcdf_attribute(file, mapping, "grid_mapping_name");
    int row = 0;
    while (row < WK_COUNT(MAPPINGS) && !wk_is_listed(name.text, MAPPINGS[row].name))
        row++;
    if (mapping < 0 || row == WK_COUNT(MAPPINGS))
        return WK_FAIL(
            file->err, WK_ERR_INPUT,
            "%s has %s%s; expected latitudes and longitudes, or a Lambert, polar, Mercator, "
            "rotated or geostationary grid mapping (a volume in x, y and z goes after --cloud)",
            wk_netcdf_name(file, variable).text,
            *name.text ? "the grid mapping " : "no place on the globe", name.text);
    snprintf(text, size, "%s", MAPPINGS[row].start);
    for (int k = 0; k < 4 && MAPPINGS[row].keys[k][0]; k++)
        add_key(text, size, MAPPINGS[row].keys[k][0],
                wk_netcdf_number(file, mapping, MAPPINGS[row].keys[k][1], NAN));
    size_t count = 0;
    double parallels[2];
    if (strstr(text, "lcc") && !nc_inq_attlen(file->id, mapping, "standard_parallel", &count) &&
        count && count <= 2 &&
        !nc_get_att_double(file->id, mapping, "standard_parallel", parallels)) {
        add_key(text, size, "lat_1", parallels[0]);
        add_key(text, size, "lat_2", parallels[count - 1]);
    }
    add_key(text, size, "lon_0",
            180 + wk_netcdf_number(file, mapping, "grid_north_pole_longitude", NAN));
    if (wk_is_listed(wk_netcdf_attribute(file, mapping, "sweep_angle_axis").text, "x"))
        snprintf(text + strlen(text), size - strlen(text), " +sweep=x");
    double major_m = wk_netcdf_number(file, mapping, "semi_major_axis",
                                      wk_netcdf_number(file, mapping, "earth_radius", 6371229));
    major_m *= major_m < 1e4 ? 1000 : 1; /* THREDDS has given it in kilometres */
    const double inverse = wk_netcdf_number(file, mapping, "inverse_flattening", 0);
    add_key(text, size, "a", major_m);
    add_key(text, size, "b",
            wk_netcdf_number(file, mapping, "semi_minor_axis",
                             inverse > 0 ? major_m * (1 - 1 / inverse) : major_m));
    for (int axis = 0; axis < 2 && !strstr(text, "ob_tran"); axis++) {
        units[axis] = wk_given_or(wk_netcdf_factor(file, axes[axis], "m"),
                                  wk_netcdf_number(file, mapping, "perspective_point_height", NAN));
        add_key(text, size, axis ? "y_0" : "x_0",
                units[axis] * wk_netcdf_number(file, mapping,
                                               axis ? "false_northing" : "false_easting", NAN));
    }
    return WK_OK;
}

/* Longitudes may jump by 360 on the way. Takes the values. */
static wk_status set_axis(const wk_netcdf *file, int variable, double *values, int count,
                          bool is_longitude, wk_grid_axis *axis)
{
    *axis = (wk_grid_axis){.count = count, .first = values[0], .values = values};
    for (int i = 1; i < count && is_longitude; i++)
        values[i] = values[i - 1] + remainder(values[i] - values[i - 1], 360);
    axis->step = count > 1 ? (values[count - 1] - values[0]) / (count - 1) : 0;
    bool is_even = true;
    for (int i = 1; i < count; i++) {
        if (!((values[i] - values[i - 1]) * axis->step > 0))
            return WK_FAIL(file->err, WK_ERR_INPUT,
                           "%s goes from %g to %g; expected values that all rise or all fall",
                           wk_netcdf_name(file, variable).text, values[i - 1], values[i]);
        is_even &= fabs(values[i] - axis->first - i * axis->step) < 0.01 * fabs(axis->step);
    }
    if (is_even) {
        free(values);
        axis->values = NULL;
    }
    return WK_OK;
}

static wk_status read_axes(wk_grid_index *index, const wk_netcdf *file, const int axes[2],
                           const wk_nc_shape *shape, const char *definition, const double units[2],
                           wk_grid_map **map)
{
    const int counts[2] = {(int)shape->lengths[shape->x], (int)shape->lengths[shape->y]};
    double *values[2] = {wk_nc_read_all(file, axes[0]), wk_nc_read_all(file, axes[1])};
    wk_status status =
        values[0] && values[1] ? WK_OK : wk_netcdf_check(file, axes[values[0] != NULL], NC_EHDFERR);
    uint64_t key = wk_hash(WK_HASH_START, definition, strlen(definition));
    for (int axis = 0; axis < 2 && values[0] && values[1]; axis++)
        for (int i = 0; i < counts[axis]; i++) {
            const float rounded = (float)(values[axis][i] *= units[axis]);
            key = WK_HASH(key, rounded);
        }
    bool is_new = false;
    if (status == WK_OK)
        status = wk_grid_index_map(index, key, map, &is_new, file->err);
    if (is_new && status == WK_OK && *definition)
        status = wk_grid_map_project(*map, file->err, "%s", definition);
    for (int axis = 0; axis < 2; axis++)
        if (is_new && status == WK_OK && values[axis])
            status = set_axis(file, axes[axis], values[axis], counts[axis],
                              axis == 0 && !(*map)->is_metric, &(*map)->axes[axis]);
        else
            free(values[axis]);
    return is_new && status == WK_OK ? wk_grid_map_finish(*map, file->err) : status;
}

wk_status wk_cf_read_map(wk_grid_index *index, const wk_netcdf *file, int variable,
                         wk_nc_shape *shape, wk_grid_map **map)
{
    enum {
        DEGREES,
        MESH,
        PLANE,
        WAYS
    };
    *map = NULL;
    for (int way = DEGREES; way < WAYS; way++) {
        wk_nc_shape own[2];
        int axes[2];
        for (int axis = 0; axis < 2; axis++)
            axes[axis] =
                find_coordinate(file, shape, axis, way == MESH ? 2 : 1, way == PLANE, &own[axis]);
        if (axes[0] < 0 || axes[1] < 0)
            continue;
        shape->x = wk_nc_position(shape, own[0].dimensions[way == MESH]);
        shape->y = wk_nc_position(shape, own[1].dimensions[0]);
        if (shape->x == shape->y)
            continue;
        if (way == MESH)
            return wk_nc_read_mesh(index, file, (int[]){axes[1], axes[0]}, 0, map);
        char definition[360] = "";
        double units[2] = {1, 1};
        if (way == PLANE)
            WK_TRY(define(file, variable, axes, definition, sizeof definition, units));
        return read_axes(index, file, axes, shape, definition, units, map);
    }
    return WK_OK;
}
