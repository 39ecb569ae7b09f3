/* Reading slices of gridded NetCDF. A file is open only while it is read, as there may be many. */
#include "io/grids/netcdf.h"

#include "base/error.h"
#include "base/hash.h"
#include "base/numbers.h"
#include "io/netcdf_lock.h"

#include <netcdf.h>
#include <string.h>

#define MOST_SMALL_VALUES 1e7
#define MOST_CACHE_BYTES 96e6

bool wk_nc_shape_of(const wk_netcdf *file, int variable, wk_nc_shape *shape)
{
    *shape = (wk_nc_shape){.x = -1, .y = -1};
    if (variable < 0 || nc_inq_varndims(file->id, variable, &shape->rank) ||
        shape->rank > WK_NETCDF_MAX_RANK || nc_inq_vardimid(file->id, variable, shape->dimensions))
        return false;
    for (int d = 0; d < shape->rank; d++)
        if (nc_inq_dimlen(file->id, shape->dimensions[d], &shape->lengths[d]) ||
            shape->lengths[d] == 0 || (double)shape->lengths[d] > WK_GRID_MOST_POINTS)
            return false;
    return true;
}

int wk_nc_position(const wk_nc_shape *shape, int dimension)
{
    for (int d = 0; d < shape->rank; d++)
        if (shape->dimensions[d] == dimension)
            return d;
    return -1;
}

int wk_nc_coordinate_of(const wk_netcdf *file, int dimension)
{
    char name[NC_MAX_NAME + 1];
    int variable;
    return nc_inq_dimname(file->id, dimension, name) || nc_inq_varid(file->id, name, &variable)
               ? -1
               : variable;
}

double *wk_nc_read_all(const wk_netcdf *file, int variable)
{
    wk_nc_shape shape;
    double count = wk_nc_shape_of(file, variable, &shape) ? 1 : INFINITY;
    for (int d = 0; d < shape.rank && isfinite(count); d++)
        count *= (double)shape.lengths[d];
    double *values = count <= MOST_SMALL_VALUES ? calloc((size_t)count, sizeof *values) : NULL;
    if (!values && count <= MOST_SMALL_VALUES && file->lacked_memory)
        *file->lacked_memory = true;
    if (!values || nc_get_var_double(file->id, variable, values)) {
        free(values);
        return NULL;
    }
    const wk_netcdf_coding coding = wk_netcdf_coding_of(file, variable, 1);
    for (size_t i = 0; i < (size_t)count; i++)
        values[i] = wk_netcdf_decode(&coding, values[i]);
    return values;
}

/* A chunk may span many levels, and would be inflated again for each. */
static void make_cache(const wk_netcdf *file, int variable, int rank)
{
    size_t chunk[WK_NETCDF_MAX_RANK], size, slots;
    int storage;
    float preemption;
    if (nc_inq_var_chunking(file->id, variable, &storage, chunk) || storage != NC_CHUNKED ||
        nc_get_var_chunk_cache(file->id, variable, &size, &slots, &preemption))
        return;
    double bytes = 4 * sizeof(float);
    for (int d = 0; d < rank; d++)
        bytes *= (double)chunk[d];
    if ((double)size < fmin(bytes, MOST_CACHE_BYTES))
        nc_set_var_chunk_cache(file->id, variable, (size_t)fmin(bytes, MOST_CACHE_BYTES), slots,
                               preemption);
}

wk_status wk_nc_read_slice(const wk_netcdf *file, int variable, const wk_nc_shape *shape,
                           size_t slice, wk_grid_part part, float *values)
{
    size_t start[WK_NETCDF_MAX_RANK], count[WK_NETCDF_MAX_RANK];
    for (int d = shape->rank - 1; d >= 0; d--) {
        const bool is_flat = d == shape->x || d == shape->y;
        start[d] = is_flat ? (size_t)part.first[d == shape->y] : slice % shape->lengths[d];
        count[d] = is_flat ? (size_t)part.count[d == shape->y] : 1;
        slice /= is_flat ? 1 : shape->lengths[d];
    }
    const size_t columns = (size_t)part.count[0], rows = (size_t)part.count[1];
    double *stored = malloc(sizeof *stored * columns * rows);
    if (!stored)
        return WK_FAIL_MEMORY(file->err);
    make_cache(file, variable, shape->rank);
    const int result = nc_get_vara_double(file->id, variable, start, count, stored);
    const wk_netcdf_coding coding = wk_netcdf_coding_of(file, variable, 1);
    for (size_t j = 0; j < rows && result == NC_NOERR; j++)
        for (size_t i = 0; i < columns; i++)
            *values++ = (float)wk_netcdf_decode(
                &coding, stored[shape->x > shape->y ? j * columns + i : i * rows + j]);
    free(stored);
    return wk_netcdf_check(file, variable, result);
}

static wk_status fill_mesh(const wk_netcdf *file, const int variables[2], const wk_nc_shape *shape,
                           size_t slice, wk_grid_map *map)
{
    const wk_grid_part all = {.count = {map->axes[0].count, map->axes[1].count}};
    const size_t count = (size_t)all.count[0] * all.count[1];
    if ((double)count > WK_GRID_MOST_POINTS)
        return wk_grid_map_finish(map, file->err);
    map->mesh = calloc(2 * count, sizeof(float));
    float *values = calloc(count, sizeof *values);
    wk_status status = map->mesh && values ? WK_OK : WK_FAIL_MEMORY(file->err);
    for (int k = 0; k < 2 && status == WK_OK; k++) {
        status = wk_nc_read_slice(file, variables[k], shape, slice, all, values);
        for (size_t i = 0; i < count; i++)
            map->mesh[2 * i + k] = values[i];
    }
    free(values);
    return status == WK_OK ? wk_grid_map_finish(map, file->err) : status;
}

wk_status wk_nc_read_mesh(wk_grid_index *index, const wk_netcdf *file, const int variables[2],
                          size_t slice, wk_grid_map **map)
{
    wk_nc_shape shape, other;
    if (!wk_nc_shape_of(file, variables[0], &shape) ||
        !wk_nc_shape_of(file, variables[1], &other) || shape.rank < 2 ||
        memcmp(shape.lengths, other.lengths, sizeof shape.lengths) != 0)
        return WK_FAIL(file->err, WK_ERR_INPUT,
                       "has no places for its points; expected a latitude and a longitude for "
                       "each, such as XLAT and XLONG");
    shape.x = shape.rank - 1;
    shape.y = shape.rank - 2;
    const int columns = (int)shape.lengths[shape.x], rows = (int)shape.lengths[shape.y];
    /* Two corners tell meshes apart, so that each is read only once. */
    float key[6] = {(float)columns, (float)rows};
    for (int k = 0; k < 4; k++)
        WK_TRY(wk_nc_read_slice(file, variables[k % 2], &shape, slice,
                                (wk_grid_part){{k / 2 * (columns - 1), k / 2 * (rows - 1)}, {1, 1}},
                                &key[2 + k]));
    bool is_new;
    WK_TRY(wk_grid_index_map(index, WK_HASH(WK_HASH_START, key), map, &is_new, file->err));
    if (!is_new)
        return WK_OK;
    (*map)->axes[0] =
        (wk_grid_axis){columns, key[3], (key[5] - key[3]) / fmax(columns - 1, 1), NULL};
    (*map)->axes[1] = (wk_grid_axis){rows, key[2], (key[4] - key[2]) / fmax(rows - 1, 1), NULL};
    /* One row of points makes no cells, and is taken to lie along its parallel or meridian. */
    return columns > 1 && rows > 1 ? fill_mesh(file, variables, &shape, slice, *map)
                                   : wk_grid_map_finish(*map, file->err);
}

static bool recognises(const wk_weather_file *file)
{
    return wk_is_netcdf(file->bytes, file->size);
}

static wk_status open_file(wk_grid_file *own, wk_netcdf *file, wk_error *err)
{
    *file = (wk_netcdf){.id = own->netcdf_id, .err = err};
    if (own->netcdf_id)
        return WK_OK;
    if (own->bytes) {
        char *padded = realloc(own->bytes, own->size + WK_NETCDF_SLACK_BYTES);
        if (!padded)
            return WK_FAIL_MEMORY(err);
        own->bytes = padded;
        memset(padded + own->size, 0, WK_NETCDF_SLACK_BYTES);
    }
    const wk_status status = wk_netcdf_open_data(own->path, own->bytes, own->size, file, err);
    own->netcdf_id = file->id < 0 ? 0 : file->id;
    return status;
}

static wk_status survey_file(wk_grid_index *index, int number, wk_error *err)
{
    wk_netcdf file;
    WK_TRY(open_file(&index->files[number], &file, err));
    for (int variable = 0; index->is_listing && *wk_netcdf_name(&file, variable).text; variable++) {
        wk_nc_shape shape;
        if (wk_nc_shape_of(&file, variable, &shape) && shape.rank >= 2)
            wk_grid_index_list(index, wk_netcdf_name(&file, variable).text);
    }
    if (index->is_listing)
        return WK_OK;
    if (wk_is_wrf(&file))
        return wk_wrf_survey(index, number, &file);
    WK_TRY(wk_netcdf_load_units(&file));
    bool lacked_memory = false;
    file.lacked_memory = &lacked_memory;
    const wk_status status = wk_cf_survey(index, number, &file);
    file.id = -1; /* which stays open until it rests */
    wk_netcdf_close(&file);
    return lacked_memory ? WK_FAIL_MEMORY(err) : status;
}

static wk_status decode_piece(const wk_netcdf *file, const wk_grid_field *field, wk_grid_part part,
                              float *values)
{
    const int64_t *address = field->address;
    if (address[WK_NC_WRF_ROW])
        return wk_wrf_decode(file, field, part, values);
    const int variable = (int)address[WK_NC_VARIABLE];
    wk_nc_shape shape;
    if (!wk_nc_shape_of(file, variable, &shape))
        return wk_netcdf_check(file, variable, NC_ENOTVAR);
    shape.x = (int)address[WK_NC_X];
    shape.y = (int)address[WK_NC_Y];
    WK_TRY(wk_nc_read_slice(file, variable, &shape, (size_t)address[WK_NC_SLICE], part, values));
    return address[WK_NC_SPARE_SLICE] && isnan(*values)
               ? wk_nc_read_slice(file, variable, &shape, (size_t)address[WK_NC_SPARE_SLICE], part,
                                  values)
               : WK_OK;
}

static wk_status decode_field(wk_grid_index *index, const wk_grid_field *field, wk_grid_part part,
                              float *values, wk_error *err)
{
    wk_netcdf file;
    WK_TRY(open_file(&index->files[field->file], &file, err));
    const int period = field->map->period, over = part.first[0] + part.count[0] - period;
    if (!period || over <= 0)
        return decode_piece(&file, field, part, values);
    const wk_grid_part pieces[2] = {
        {{part.first[0], part.first[1]}, {part.count[0] - over, part.count[1]}},
        {{0, part.first[1]}, {over, part.count[1]}}};
    float *piece = calloc((size_t)part.count[0] * part.count[1], sizeof *piece);
    wk_status status = piece ? WK_OK : WK_FAIL_MEMORY(err);
    for (int k = 0; k < 2 && status == WK_OK; k++) {
        const size_t width = (size_t)pieces[k].count[0];
        status = decode_piece(&file, field, pieces[k], piece);
        for (int j = 0; j < part.count[1]; j++)
            memcpy(values + j * part.count[0] + k * pieces[0].count[0], piece + j * width,
                   sizeof *piece * width);
    }
    free(piece);
    return status;
}

static wk_status survey(wk_grid_index *index, int number, wk_error *err)
{
    return WK_NETCDF_LOCKED(survey_file(index, number, err));
}

static wk_status decode(wk_grid_index *index, const wk_grid_field *field, wk_grid_part part,
                        float *values, wk_error *err)
{
    return WK_NETCDF_LOCKED(decode_field(index, field, part, values, err));
}

static void rest(wk_grid_index *index)
{
    wk_netcdf_lock();
    for (wk_grid_file *file = index->files; file < index->files + index->file_count; file++) {
        if (file->netcdf_id)
            nc_close(file->netcdf_id);
        file->netcdf_id = 0;
    }
    wk_netcdf_unlock();
}

const wk_grid_reader wk_netcdf_reader = {recognises, survey, decode, rest, .is_reentrant = false};
