/* Blocks are counted from a grid's first point, so no value depends on what is loaded. */
#include "io/grids/window.h"

#include "base/error.h"
#include "base/numbers.h"
#include "device/cpu/pool.h"

#include <unistd.h>

#define LEAST_REACH_M 360e3
#define LEAST_CELLS 32.0        /* cloud that moves between two times comes from afar */
#define MOST_SIDE 256           /* of what is kept of a model's field; finer cells are merged */
#define MOST_PICTURE_SIDE 2048  /* and of a satellite's or radar's */
#define CLEAR_SKY_BLOCK_M 150e3 /* likely to have a gap in its cloud */
#define NO_RADAR_DBZ (-900.0f)  /* MRMS has -999 out of its sight, and -99 for no echo */
#define MOST_THREADS 4          /* each holds a whole field */

void wk_grid_set_reach(wk_grid_index *index, double reach_m)
{
    /* The view's square may be turned on the grid. */
    reach_m = fmax(LEAST_REACH_M, 1.3 * reach_m);
    if (reach_m == index->reach_m)
        return;
    index->reach_m = reach_m;
    for (wk_grid_map *map = index->maps; map; map = map->next)
        map->reach_m = 0;
    for (int i = 0; i < index->field_count; i++) {
        free(wk_grid_fields(index)[i].values);
        wk_grid_fields(index)[i].values = NULL;
    }
}

int wk_grid_block(const wk_grid_index *index, const wk_grid_field *field)
{
    const wk_grid_map *map = field->map;
    const double side =
        fmin(2 * index->reach_m / map->cell_m, fmax(map->axes[0].count, map->axes[1].count));
    int block = (int)ceil(field->quantity == WK_GRID_CLEAR_SKY ? CLEAR_SKY_BLOCK_M / map->cell_m
                          : field->quantity >= WK_GRID_ECHO    ? side / MOST_PICTURE_SIDE
                                                               : side / MOST_SIDE);
    while (map->period % block)
        block--;
    return block;
}

static int blocks_along(const wk_grid_map *map, int axis, int block)
{
    return axis == 0 && map->period ? map->period / block
                                    : (map->axes[axis].count + block - 1) / block;
}

/* The two blocks on either side of a point, within the loaded part. False if it lacks one. */
static bool find_pair(const wk_grid_field *field, int axis, double index, int pair[2],
                      double *share)
{
    const int count = blocks_along(field->map, axis, field->block);
    const bool wraps = axis == 0 && field->map->period;
    if (field->block > 1)
        index = (index + 0.5) / field->block - 0.5 + (wraps ? count : 0);
    if (!wraps)
        index = index < 0 ? 0 : index > count - 1 ? count - 1 : index;
    const int low = (int)index;
    *share = index - low;
    for (int k = 0; k < 2; k++) {
        pair[k] = low + (k && *share > 0) - field->part.first[axis];
        if (wraps)
            pair[k] = (pair[k] + count) % count;
    }
    return pair[0] >= 0 && pair[0] < field->part.count[axis] && pair[1] < field->part.count[axis];
}

bool wk_grid_value(const wk_grid_field *field, wk_place place, double *value)
{
    const wk_grid_point *point = wk_grid_map_locate(field->map, place);
    *value = NAN;
    if (!point->is_inside)
        return true;
    int i[2], j[2];
    double u, v;
    if (!field->values || !find_pair(field, 0, point->index[0], i, &u) ||
        !find_pair(field, 1, point->index[1], j, &v))
        return false;
    double sum = 0, known = 0;
    for (int k = 0; k < 4; k++) {
        const float own = field->values[j[k / 2] * field->part.count[0] + i[k % 2]];
        const double weight = (k % 2 ? u : 1 - u) * (k / 2 ? v : 1 - v);
        if (!isnan(own)) {
            sum += weight * own;
            known += weight;
        }
    }
    if (known > 0.25)
        *value = sum / known;
    return true;
}

/* Counts are taken to fall evenly with the radiance at 10.8 um, from that of 300 K to none. Then
 * warm seas and the tops of storms come out at their usual temperatures. */
static double brightness_of_count_k(double count)
{
    const double photon_k = 1332.2; /* h c / (k wavelength) */
    return photon_k / log1p(expm1(photon_k / 300) / (1 - wk_clamp(count, 0, 250) / 255));
}

wk_status wk_grid_decode(wk_grid_index *index, const wk_grid_field *field, wk_grid_part part,
                         float *values, wk_error *err)
{
    const wk_grid_file *file = &index->files[field->file];
    wk_error cause;
    const wk_status status = file->reader->decode(index, field, part, values, &cause);
    if (status != WK_OK)
        return WK_FAIL(err, status, "%s: %s", file->name, cause.message);
    const bool is_echo = field->quantity == WK_GRID_ECHO || field->quantity == WK_GRID_MODEL_ECHO;
    const float *end = values + (size_t)part.count[0] * part.count[1];
    for (float *value = values; value < end; value++) {
        *value = (float)(*value * field->scale + field->offset);
        if (field->is_counts && !isnan(*value))
            *value = (float)brightness_of_count_k(*value);
        else if (is_echo && *value < 0)
            *value = *value < NO_RADAR_DBZ ? NAN : 0;
        else if (field->quantity == WK_GRID_RADAR_FALL && *value < 0)
            *value = NAN;
    }
    return WK_OK;
}

/* The blocks within the map's reach of its focus. */
static wk_grid_part part_about_focus(const wk_grid_map *map, int block)
{
    const double i = map->focus[0], j = map->focus[1], last_j = map->axes[1].count - 1;
    const double rows = map->reach_m / wk_given_or(wk_grid_map_step_m(map, 1, i, j), map->cell_m);
    /* Meridians draw together. */
    const double narrowest_m = fmin(fmin(wk_grid_map_step_m(map, 0, i, fmax(j - rows, 0)),
                                         wk_grid_map_step_m(map, 0, i, fmin(j + rows, last_j))),
                                    wk_given_or(wk_grid_map_step_m(map, 0, i, j), map->cell_m));
    const double reach[2] = {map->reach_m / narrowest_m, rows};
    wk_grid_part part;
    for (int axis = 0; axis < 2; axis++) {
        const int count = blocks_along(map, axis, block);
        const double half = fmin(reach[axis] / block + 2, count);
        const int low = (int)floor(map->focus[axis] / block - half);
        const int high = (int)ceil(map->focus[axis] / block + half);
        if (axis == 0 && map->period && high - low + 1 < count) {
            part.first[0] = (low + count) % count;
            part.count[0] = high - low + 1;
        } else {
            const bool is_all = axis == 0 && map->period;
            part.first[axis] = is_all || low < 0 ? 0 : low;
            part.count[axis] = (is_all || high >= count ? count : high + 1) - part.first[axis];
        }
    }
    return part;
}

/* In place, since a block is stored before any of its points. */
static void merge(const wk_grid_field *field, wk_grid_part points, float *values)
{
    const int block = field->block;
    for (int j = 0; j < field->part.count[1]; j++)
        for (int i = 0; i < field->part.count[0]; i++) {
            double sum = 0, known = 0, most = NAN;
            for (int y = j * block; y < (j + 1) * block && y < points.count[1]; y++)
                for (int x = i * block; x < (i + 1) * block && x < points.count[0]; x++) {
                    const float own = values[(size_t)y * points.count[0] + x];
                    sum += isnan(own) ? 0 : own;
                    known += !isnan(own);
                    most = fmax(most, own);
                }
            values[j * field->part.count[0] + i] =
                (float)(field->quantity == WK_GRID_CLEAR_SKY || !known ? most : sum / known);
        }
}

static wk_status load_part(wk_grid_index *index, wk_grid_field *field, wk_error *err)
{
    wk_grid_part points;
    for (int axis = 0; axis < 2; axis++) {
        points.first[axis] = field->part.first[axis] * field->block;
        points.count[axis] = field->part.count[axis] * field->block;
        const int rest = field->map->axes[axis].count - points.first[axis];
        if (points.count[axis] > rest && (axis == 1 || !field->map->period))
            points.count[axis] = rest;
    }
    float *values = calloc((size_t)points.count[0] * points.count[1], sizeof *values);
    const wk_status status =
        values ? wk_grid_decode(index, field, points, values, err) : WK_FAIL_MEMORY(err);
    if (status != WK_OK) {
        free(values);
        return status;
    }
    if (field->block > 1)
        merge(field, points, values);
    float *kept = realloc(values, sizeof *values * field->part.count[0] * field->part.count[1]);
    field->values = kept ? kept : values;
    return WK_OK;
}

typedef struct load {
    wk_grid_index *index;
    wk_grid_field *field;
    wk_status status;
    wk_error err;
} load;

static void run_load(void *loads, int number)
{
    load *own = (load *)loads + number;
    own->status = load_part(own->index, own->field, &own->err);
}

/* A camera that has left what was loaded is on the move, so it gets more. */
static void aim(const wk_grid_index *all, wk_grid_field *field, wk_place place)
{
    wk_grid_map *map = field->map;
    const double *index = wk_grid_map_locate(map, place)->index;
    free(field->values);
    field->values = NULL;
    field->block = wk_grid_block(all, field);
    if (map->reach_m > 0) {
        int pair[2];
        double share;
        field->part = part_about_focus(map, field->block);
        if (find_pair(field, 0, index[0], pair, &share) &&
            find_pair(field, 1, index[1], pair, &share))
            return;
    }
    map->reach_m = fmax(all->reach_m, LEAST_CELLS * map->cell_m) * (map->reach_m > 0 ? 2 : 1);
    map->focus[0] = index[0];
    map->focus[1] = index[1];
    field->part = part_about_focus(map, field->block);
}

wk_status wk_grid_load(wk_grid_index *index, wk_grid_field *const *fields, int count,
                       wk_place place, wk_error *err)
{
    load *loads = calloc((size_t)count + 1, sizeof *loads);
    if (!loads)
        return WK_FAIL_MEMORY(err);
    int needed = 0;
    long threads = index->threads ? index->threads : sysconf(_SC_NPROCESSORS_ONLN);
    for (int i = 0; i < count; i++) {
        double value;
        if (wk_grid_value(fields[i], place, &value))
            continue;
        aim(index, fields[i], place);
        loads[needed++] = (load){.index = index, .field = fields[i]};
        const wk_grid_axis *axes = fields[i]->map->axes;
        if (!index->files[fields[i]->file].reader->is_reentrant ||
            axes[0].count * axes[1].count > WK_GRID_MOST_POINTS / 10)
            threads = 1;
    }
    wk_pool *pool =
        wk_pool_create((int)wk_clamp((double)threads, 1, fmin(needed + 1, MOST_THREADS)));
    wk_status status = pool ? WK_OK : WK_FAIL_MEMORY(err);
    if (pool) {
        wk_pool_run(pool, run_load, loads, needed);
        wk_pool_destroy(pool);
    }
    wk_netcdf_reader.rest(index);
    for (int i = 0; i < needed && status == WK_OK; i++)
        if (loads[i].status != WK_OK)
            status = WK_FAIL(err, loads[i].status, "%s", loads[i].err.message);
    free(loads);
    return status;
}
