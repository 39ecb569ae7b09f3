#include "io/netcdf_grid.h"

#include "base/error.h"

#include <netcdf.h>
#include <string.h>

enum {
    X,
    Y,
    Z,
    OTHER
};

/* By name, standard name or the attribute axis. */
static const char *const axis_names[] = {
    "x xt xc east easting lon longitude projection_x_coordinate",
    "y yt yc north northing lat latitude projection_y_coordinate",
    "z zt zc alt altitude height lev level height_above_mean_sea_level",
};

typedef struct coordinate {
    int variable, count;
    bool is_in_degrees;

    double centres[WK_VOLUME_MAX_SIDE];
    bool has_bounds;
    double bounds[WK_VOLUME_MAX_SIDE][2];
} coordinate;

/* The variable that is named like the dimension, or else one along it alone that names an axis. */
static int find_axis(const wk_netcdf *file, int dimension, const char *name, int *variable)
{
    int count = 0, found = OTHER;
    nc_inq_nvars(file->id, &count);
    for (int v = 0; v < count; v++) {
        int rank = 0, along = -1;
        if (nc_inq_varndims(file->id, v, &rank) || rank != 1 ||
            nc_inq_vardimid(file->id, v, &along) || along != dimension)
            continue;
        const wk_netcdf_text own = wk_netcdf_name(file, v);
        for (int axis = X; axis <= Z; axis++) {
            const char *names = axis_names[axis];
            if ((found == OTHER || strcmp(own.text, name) == 0) &&
                (wk_is_listed(own.text, names) ||
                 wk_is_listed(wk_netcdf_attribute(file, v, "axis").text, names) ||
                 wk_is_listed(wk_netcdf_attribute(file, v, "standard_name").text, names))) {
                found = axis;
                *variable = v;
            }
        }
    }
    return found;
}

static wk_status choose_time(wk_volume_reader *reader, size_t count)
{
    if (reader->time < 0 || (size_t)reader->time >= count)
        return WK_FAIL(reader->err, WK_ERR_INPUT,
                       "time is %d; expected an index from 0 below its number of times, %zu",
                       reader->time, count);
    if (count > 1 && reader->time == 0)
        wk_note(&reader->notes.assumed,
                "the first of its %zu times, to start from; time= picks another", count);
    return WK_OK;
}

static wk_status find_axes(const wk_netcdf *file, int variable, wk_volume_reader *reader,
                           wk_netcdf_grid *grid, int variables[3])
{
    const wk_netcdf_text name = wk_netcdf_name(file, variable);
    int rank = 0, dimensions[WK_NETCDF_MAX_RANK];
    nc_inq_varndims(file->id, variable, &rank);
    if (rank < 3 || rank > WK_NETCDF_MAX_RANK)
        return WK_FAIL(file->err, WK_ERR_INPUT, "%s has %d dimensions; expected z, y and x",
                       name.text, rank);
    nc_inq_vardimid(file->id, variable, dimensions);
    double size[3] = {0};
    size_t times = 1;
    for (int d = 0; d < rank; d++) {
        char along[NC_MAX_NAME + 1] = "";
        size_t length = 0;
        int coordinates = -1;
        nc_inq_dim(file->id, dimensions[d], along, &length);
        const int axis = find_axis(file, dimensions[d], along, &coordinates);
        if (axis != OTHER && variables[axis] < 0) {
            variables[axis] = coordinates;
            grid->dimensions[axis] = dimensions[d];
            size[axis] = (double)length;
        } else if (length != 1 && grid->time_dimension < 0 && rank > 3 &&
                   (d == 0 || strcasestr(along, "time"))) {
            grid->time_dimension = dimensions[d];
            times = length;
        } else if (length != 1) {
            return WK_FAIL(file->err, WK_ERR_INPUT,
                           "the dimension %s of %s has no coordinates that say what it is; "
                           "expected variables x, y and z in metres",
                           along, name.text);
        }
    }
    for (int axis = X; axis <= Z; axis++)
        if (variables[axis] < 0)
            return WK_FAIL(file->err, WK_ERR_INPUT,
                           "%s has no coordinate %c; expected variables x, y and z in metres",
                           name.text, 'x' + axis);
    WK_TRY(choose_time(reader, times));
    return wk_volume_reader_allocate(reader, size);
}

static wk_status read_values(const wk_netcdf *file, int variable, const wk_netcdf_coding *coding,
                             int count, double *values)
{
    WK_TRY(wk_netcdf_check(file, variable, nc_get_var_double(file->id, variable, values)));
    for (int i = 0; i < count; i++)
        if (!isfinite(values[i] = wk_netcdf_decode(coding, values[i])))
            return WK_FAIL(file->err, WK_ERR_INPUT, "%s lacks its value %d; expected a number",
                           wk_netcdf_name(file, variable).text, i);
    return WK_OK;
}

static wk_status read_bounds(const wk_netcdf *file, coordinate *c, double factor)
{
    const wk_netcdf_text name = wk_netcdf_attribute(file, c->variable, "bounds");
    int variable, rank, dimensions[2];
    size_t lengths[2];
    c->has_bounds = !nc_inq_varid(file->id, name.text, &variable) &&
                    !nc_inq_varndims(file->id, variable, &rank) && rank == 2 &&
                    !nc_inq_vardimid(file->id, variable, dimensions) &&
                    !nc_inq_dimlen(file->id, dimensions[0], &lengths[0]) &&
                    !nc_inq_dimlen(file->id, dimensions[1], &lengths[1]) &&
                    lengths[0] == (size_t)c->count && lengths[1] == 2;
    if (!c->has_bounds)
        return WK_OK;
    const wk_netcdf_coding coding = wk_netcdf_coding_of(file, variable, factor);
    return read_values(file, variable, &coding, 2 * c->count, (double *)c->bounds);
}

static wk_status read_coordinate(const wk_netcdf *file, int axis, coordinate *c)
{
    static const char *const degrees[] = {"degrees_east degree_east degrees_e degree_e",
                                          "degrees_north degree_north degrees_n degree_n", ""};
    const wk_netcdf_text name = wk_netcdf_name(file, c->variable);
    const wk_netcdf_text unit = wk_netcdf_attribute(file, c->variable, "units");
    c->is_in_degrees = wk_is_listed(unit.text, degrees[axis]) ||
                       (wk_is_listed(name.text, "lon longitude lat latitude") &&
                        (!*unit.text || wk_is_listed(unit.text, "degree degrees")));
    const double factor = c->is_in_degrees ? 1.0 : wk_netcdf_factor(file, c->variable, "m");
    if (isnan(factor))
        return WK_FAIL(file->err, WK_ERR_INPUT, "%s is in %s; expected a length, such as m or km",
                       name.text, unit.text);
    if (wk_is_listed(wk_netcdf_attribute(file, c->variable, "positive").text, "down"))
        return WK_FAIL(file->err, WK_ERR_INPUT,
                       "%s is positive down; expected heights above sea level", name.text);
    const wk_netcdf_coding coding = wk_netcdf_coding_of(file, c->variable, factor);
    WK_TRY(read_values(file, c->variable, &coding, c->count, c->centres));
    return read_bounds(file, c, factor);
}

/* A single cell without bounds gets a size of 0. */
static wk_status lay_out_side(const wk_netcdf *file, const coordinate *c, double *middle,
                              double *cell)
{
    const double first = c->centres[0], last = c->centres[c->count - 1];
    *middle = 0.5 * (first + last);
    if (c->count == 1) {
        *cell = c->has_bounds ? fabs(c->bounds[0][1] - c->bounds[0][0]) : 0.0;
        return WK_OK;
    }
    const double step = (last - first) / (c->count - 1);
    /* Coordinates may have been rounded to floats. */
    const double slack = 0.02 * fabs(step) + 1.2e-7 * fmax(fabs(first), fabs(last));
    for (int i = 1; i < c->count; i++)
        if (step == 0.0 || fabs(c->centres[i] - (first + i * step)) > slack)
            return WK_FAIL(file->err, WK_ERR_INPUT,
                           "%s runs from %g to %g, with %g at index %d; expected even steps",
                           wk_netcdf_name(file, c->variable).text, first, last, c->centres[i], i);
    *cell = fabs(step);
    return WK_OK;
}

static void keep_levels(const coordinate *c, bool descends, wk_volume_reader *reader)
{
    reader->has_faces = c->has_bounds;
    for (int k = 0; k < c->count; k++) {
        const int from = descends ? c->count - 1 - k : k;
        reader->levels_m[k] = c->centres[from];
        if (c->has_bounds) {
            reader->faces_m[k] = fmin(c->bounds[from][0], c->bounds[from][1]);
            reader->faces_m[k + 1] = fmax(c->bounds[from][0], c->bounds[from][1]);
        }
    }
}

/* A slice of one cell's width is made square, and a single column 10 km wide. */
static void widen_single_cells(wk_volume_reader *reader, bool is_in_degrees)
{
    wk_volume_desc *desc = &reader->desc;
    const double width = fmax(desc->size[X] * desc->cell_m[X], desc->size[Y] * desc->cell_m[Y]);
    for (int axis = X; axis <= Y; axis++) {
        if (desc->cell_m[axis] > 0.0)
            continue;
        desc->cell_m[axis] = width > 0.0 ? width : is_in_degrees ? 0.1 : 10e3;
        wk_note(&reader->notes.assumed, "its one cell along %c is %g %s wide", 'x' + axis,
                desc->cell_m[axis], is_in_degrees ? "degrees" : "m");
    }
}

wk_status wk_netcdf_read_grid(const wk_netcdf *file, int variable, wk_volume_reader *reader,
                              wk_netcdf_grid *grid)
{
    *grid = (wk_netcdf_grid){.time_dimension = -1};
    int variables[3] = {-1, -1, -1}, in_degrees = 0;
    WK_TRY(find_axes(file, variable, reader, grid, variables));
    wk_volume_desc *desc = &reader->desc;
    double middle[2];
    for (int axis = X; axis <= Z; axis++) {
        coordinate c = {.variable = variables[axis], .count = desc->size[axis]};
        WK_TRY(read_coordinate(file, axis, &c));
        grid->descends[axis] = c.centres[c.count - 1] < c.centres[0];
        in_degrees += c.is_in_degrees;
        if (axis == Z)
            keep_levels(&c, grid->descends[Z], reader);
        else
            WK_TRY(lay_out_side(file, &c, &middle[axis], &desc->cell_m[axis]));
    }
    if (in_degrees == 1)
        return WK_FAIL(file->err, WK_ERR_INPUT,
                       "one of x and y is in degrees; expected both or neither");
    widen_single_cells(reader, in_degrees);
    for (int axis = X; axis <= Y; axis++)
        desc->corner_m[axis] = middle[axis] - 0.5 * desc->size[axis] * desc->cell_m[axis];
    if (in_degrees || *wk_netcdf_attribute(file, variable, "grid_mapping").text)
        return wk_netcdf_place_grid(
            file, variable, in_degrees ? 0.0 : wk_netcdf_factor(file, variables[X], "m"), reader);
    return WK_OK;
}
