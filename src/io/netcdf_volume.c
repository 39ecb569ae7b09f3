/* The cloud in a CF NetCDF file: its extinction, or its water and the size of its droplets. */
#include "base/error.h"
#include "io/netcdf_grid.h"

#include <netcdf.h>
#include <stdlib.h>

static const char extinction_names[] =
    "extinction ext volume_extinction_coefficient_in_air_due_to_cloud_particles "
    "volume_extinction_coefficient_of_radiative_flux_in_air_due_to_cloud_particles";
static const char water_names[] =
    "lwc ql qc clw mass_concentration_of_cloud_liquid_water_in_air "
    "mass_fraction_of_cloud_liquid_water_in_air cloud_liquid_water_mixing_ratio";
static const char radius_names[] =
    "reff r_eff effective_radius effective_radius_of_cloud_liquid_water_particles";

/* A variable on the volume's grid, along all of its axes or only some. */
typedef struct field {
    int variable, rank;
    wk_netcdf_coding coding;
    size_t start[WK_NETCDF_MAX_RANK], count[WK_NETCDF_MAX_RANK]; /* in the file */
    ptrdiff_t steps[WK_NETCDF_MAX_RANK];                         /* in the values */
    ptrdiff_t first;
    int outer;         /* the slowest dimension that is an axis */
    size_t strides[3]; /* of x, y and z in the values; 0 for an axis that it lacks */
    size_t size;
    float *values; /* NaN where one is missing */
} field;

static wk_status lay_out_field(const wk_netcdf *file, const wk_netcdf_grid *grid,
                               const wk_volume_reader *reader, field *f)
{
    int dimensions[NC_MAX_VAR_DIMS], placed = 0;
    nc_inq_var(file->id, f->variable, NULL, NULL, &f->rank, dimensions, NULL);
    f->size = 1;
    for (int d = 0; d < f->rank && f->rank <= WK_NETCDF_MAX_RANK; d++) {
        size_t length = 0;
        nc_inq_dimlen(file->id, dimensions[d], &length);
        f->count[d] = 1;
        f->start[d] = dimensions[d] == grid->time_dimension ? (size_t)reader->time : 0;
        placed += length == 1 || dimensions[d] == grid->time_dimension;
    }
    f->outer = WK_NETCDF_MAX_RANK - 1;
    for (int axis = 0; axis < 3 && f->rank <= WK_NETCDF_MAX_RANK; axis++) {
        const int length = reader->desc.size[axis];
        int d = 0;
        while (d < f->rank && dimensions[d] != grid->dimensions[axis])
            d++;
        if (d == f->rank || length == 1)
            continue;
        f->count[d] = (size_t)length;
        f->strides[axis] = f->size;
        f->steps[d] = grid->descends[axis] ? -(ptrdiff_t)f->size : (ptrdiff_t)f->size;
        f->first += grid->descends[axis] ? (ptrdiff_t)f->size * (length - 1) : 0;
        f->outer = d < f->outer ? d : f->outer;
        f->size *= (size_t)length;
        placed++;
    }
    if (placed < f->rank)
        return WK_FAIL(file->err, WK_ERR_INPUT, "%s is on another grid; expected that of the water",
                       wk_netcdf_name(file, f->variable).text);
    for (int d = f->rank; d < WK_NETCDF_MAX_RANK; d++)
        f->count[d] = 1;
    return WK_OK;
}

/* Puts a slab, from dimension d on, in its place. Returns what follows it. */
static const double *scatter(const field *f, int d, const double *stored, float *to)
{
    const ptrdiff_t count = (ptrdiff_t)f->count[d], step = f->steps[d];
    for (ptrdiff_t i = 0; i < count; i++) {
        if (d < f->rank - 1)
            stored = scatter(f, d + 1, stored, to + i * step);
        else
            to[i * step] = (float)wk_netcdf_decode(&f->coding, *stored++);
    }
    return stored;
}

/* In slabs as thick as the file's chunks, so that none is inflated twice. */
static wk_status read_field(const wk_netcdf *file, field *f)
{
    const int outer = f->outer;
    size_t chunks[WK_NETCDF_MAX_RANK] = {0};
    int storage = NC_CONTIGUOUS;
    nc_inq_var_chunking(file->id, f->variable, &storage, chunks);
    const size_t length = f->count[outer];
    size_t thickness = storage == NC_CHUNKED && chunks[outer] > 0 ? chunks[outer] : 1;
    thickness = thickness < length ? thickness : length;
    double *stored = malloc(sizeof(double) * (f->size / length) * thickness);
    if (!stored || !f->values) {
        free(stored);
        return WK_FAIL_MEMORY(file->err);
    }
    int result = NC_NOERR;
    for (size_t at = 0; at < length && result == NC_NOERR; at += thickness) {
        f->start[outer] += at > 0 ? thickness : 0;
        f->count[outer] = length - at < thickness ? length - at : thickness;
        result = nc_get_vara_double(file->id, f->variable, f->start, f->count, stored);
        if (result == NC_NOERR)
            scatter(f, 0, stored, f->values + f->first + (ptrdiff_t)at * f->steps[outer]);
    }
    free(stored);
    return wk_netcdf_check(file, f->variable, result);
}

static wk_status choose_unit(const wk_netcdf *file, field *f, const char *unit,
                             wk_volume_reader *reader)
{
    const wk_netcdf_text name = wk_netcdf_name(file, f->variable);
    const wk_netcdf_text stated = wk_netcdf_attribute(file, f->variable, "units");
    const double factor = wk_netcdf_factor(file, f->variable, unit);
    if (isnan(factor))
        return WK_FAIL(file->err, WK_ERR_INPUT, "%s is in %s; expected a unit like %s", name.text,
                       stated.text, unit);
    if (!*stated.text)
        wk_note(&reader->notes.assumed, "%s is in %s", name.text, unit);
    f->coding = wk_netcdf_coding_of(file, f->variable, factor);
    return WK_OK;
}

/* Missing values are clear air, and so are the negative ones that advection schemes leave. Packing
 * with an offset may not hold 0 exactly. */
static void clear_gaps(const wk_netcdf *file, const field *f, wk_volume_reader *reader)
{
    nc_type type = NC_FLOAT;
    nc_inq_vartype(file->id, f->variable, &type);
    const bool is_packed = type != NC_FLOAT && type != NC_DOUBLE && f->coding.offset != 0.0;
    const float noise = is_packed ? 0.51f * (float)fabs(f->coding.scale) : 0.0f;
    size_t missing = 0, negative = 0;
    for (size_t i = 0; i < f->size; i++) {
        missing += isnan(f->values[i]) != 0;
        negative += f->values[i] < -noise;
        f->values[i] = f->values[i] > noise ? f->values[i] : 0.0f;
    }
    const wk_netcdf_text name = wk_netcdf_name(file, f->variable);
    if (missing)
        wk_note(&reader->notes.assumed, "%zu missing values of %s: clear air", missing, name.text);
    if (negative)
        wk_note(&reader->notes.warnings,
                "%zu values of %s are negative, and are drawn as clear air", negative, name.text);
}

static wk_status read_cloud(const wk_netcdf *file, const wk_netcdf_grid *grid, int variable,
                            const char *unit, wk_volume_reader *reader)
{
    field f = {.variable = variable, .values = reader->extinction_per_m};
    WK_TRY(choose_unit(file, &f, unit, reader));
    WK_TRY(lay_out_field(file, grid, reader, &f));
    WK_TRY(read_field(file, &f));
    clear_gaps(file, &f, reader);
    return WK_OK;
}

/* The troposphere of the US Standard Atmosphere (1976). */
static double air_kg_m3(double altitude_m)
{
    return 1.225 * pow(fmax(1.0 - altitude_m / 44330.8, 0.0), 4.2559);
}

/* 0 where there is none. */
static double radius_at(const field *radii, int i, int j, int k)
{
    if (!radii->values)
        return 0.0;
    const double radius_um =
        radii->values[i * radii->strides[0] + j * radii->strides[1] + k * radii->strides[2]];
    return radius_um > 0.0 && isfinite(radius_um) ? radius_um : 0.0;
}

static void scatter_by_droplets(const field *radii, bool is_by_mass, wk_volume_reader *reader)
{
    const int *size = reader->desc.size;
    const double usual_um = reader->radius_um > 0.0 ? reader->radius_um : WK_USUAL_RADIUS_UM;
    float *cell = reader->extinction_per_m;
    size_t unsized = 0;
    for (int row = 0; row < size[1] * size[2]; row++) {
        const int j = row % size[1], k = row / size[1];
        const double to_g_m3 = is_by_mass ? air_kg_m3(reader->levels_m[k]) : 1.0;
        for (int i = 0; i < size[0]; i++, cell++) {
            if (*cell == 0.0f)
                continue;
            const double radius_um = radius_at(radii, i, j, k);
            const bool is_sized = radius_um > 0.0;
            unsized += !is_sized;
            *cell =
                wk_volume_reader_droplets(reader, *cell * to_g_m3, is_sized ? radius_um : usual_um);
        }
    }
    if (unsized && reader->radius_um == 0.0)
        wk_note(&reader->notes.warnings,
                "%zu cells have water but no reff, and are given %g um; radius= sets it", unsized,
                usual_um);
}

static wk_status read_radii(const wk_netcdf *file, const wk_netcdf_grid *grid,
                            wk_volume_reader *reader, field *radii)
{
    WK_TRY(choose_unit(file, radii, "um", reader));
    WK_TRY(lay_out_field(file, grid, reader, radii));
    radii->values = calloc(radii->size, sizeof(float));
    return read_field(file, radii);
}

static wk_status read_water(const wk_netcdf *file, const wk_netcdf_grid *grid, int variable,
                            wk_volume_reader *reader)
{
    const bool is_by_mass = *wk_netcdf_attribute(file, variable, "units").text &&
                            !isnan(wk_netcdf_factor(file, variable, "g kg-1"));
    if (is_by_mass)
        wk_note(&reader->notes.assumed, "the air's density: that of the standard atmosphere");
    WK_TRY(read_cloud(file, grid, variable, is_by_mass ? "g kg-1" : "g m-3", reader));
    field radii = {.variable = wk_netcdf_find(file, radius_names)};
    const wk_status status = radii.variable < 0 ? WK_OK : read_radii(file, grid, reader, &radii);
    if (status == WK_OK)
        scatter_by_droplets(&radii, is_by_mass, reader);
    free(radii.values);
    return status;
}

/* Beside extinction, the radius serves only for its mean, weighted by extinction. */
static wk_status average_radii(const wk_netcdf *file, const wk_netcdf_grid *grid,
                               wk_volume_reader *reader)
{
    field radii = {.variable = wk_netcdf_find(file, radius_names)};
    if (radii.variable < 0)
        return WK_OK;
    const wk_status status = read_radii(file, grid, reader, &radii);
    const int *size = reader->desc.size;
    const float *per_m = reader->extinction_per_m;
    for (int row = 0; row < size[1] * size[2] && status == WK_OK; row++) {
        for (int i = 0; i < size[0]; i++, per_m++) {
            const double radius_um = radius_at(&radii, i, row % size[1], row / size[1]);
            reader->radius_sum += radius_um * *per_m;
            reader->radius_weight += radius_um > 0.0 ? *per_m : 0.0;
        }
    }
    free(radii.values);
    return status;
}

static wk_status read_volume(const wk_netcdf *file, wk_volume_reader *reader)
{
    const wk_netcdf_text as_text = wk_netcdf_attribute(file, NC_GLOBAL, "welkin_format");
    const double format =
        wk_netcdf_number(file, NC_GLOBAL, "welkin_format", (double)strtol(as_text.text, NULL, 10));
    if (format > WK_SERIES_FORMAT)
        return WK_FAIL(file->err, WK_ERR_INPUT,
                       "welkin_format is %g, from a newer welkin; expected at most %d", format,
                       WK_SERIES_FORMAT);
    const int named = reader->variable ? wk_netcdf_find(file, reader->variable) : -1;
    const int extinction = named >= 0 ? named : wk_netcdf_find(file, extinction_names);
    const int variable = extinction >= 0 ? extinction : wk_netcdf_find(file, water_names);
    if (variable < 0 && reader->variable)
        return WK_FAIL(file->err, WK_ERR_INPUT,
                       "holds no field; expected a variable named one of: %s", reader->variable);
    if (variable < 0)
        return WK_FAIL(file->err, WK_ERR_INPUT,
                       "holds no cloud; expected a variable extinction, or lwc with reff");
    wk_netcdf_grid grid;
    WK_TRY(wk_netcdf_read_grid(file, variable, reader, &grid));
    WK_TRY(wk_netcdf_read_times(file, &grid, reader));
    if (extinction < 0)
        return read_water(file, &grid, variable, reader);
    WK_TRY(read_cloud(file, &grid, variable, named >= 0 ? "1" : "m-1", reader));
    return average_radii(file, &grid, reader);
}

wk_status wk_read_netcdf_volume(wk_volume_reader *reader)
{
    wk_netcdf file;
    wk_status status = wk_netcdf_open(reader->path, reader->size, &file, reader->err);
    if (status == WK_OK)
        status = read_volume(&file, reader);
    wk_netcdf_close(&file);
    return status;
}
