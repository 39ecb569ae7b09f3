/* The volume has the model's own columns, and the levels of its lowest one. Other columns share
 * their water out among those levels, so each keeps its optical depth. */
#include "io/grids/resolved.h"

#include "base/error.h"
#include "base/numbers.h"
#include "forecast/profile.h"
#include "io/grids/window.h"
#include "weather/genera.h"

#include <string.h>

#define MOST_CELL_M 1100.0
#define MOST_CELLS 8e6
#define TRACE_KG_KG 1e-7 /* less is numerical noise, and would make every cell one to store */

enum {
    ALTITUDE,
    LIQUID,
    ICE,
    PRESSURE,
    TEMPERATURE,
    INPUTS
};

typedef struct resolved {
    wk_grid_index *index;
    const wk_grid_timeline *timeline;
    const wk_grid_series *clock, *inputs[WK_MAX_LEVELS][INPUTS]; /* an input may be NULL */
    int level_count;
    wk_grid_part part;
    bool is_mirrored; /* its rows run from north to south */
    wk_volume_desc desc;
    double levels_m[WK_MAX_LEVELS];
    double *times_s;
} resolved;

/* While a still is made. Each array but the first two has one level. */
typedef struct work {
    float *altitudes_m, *per_m, *own[INPUTS];
    size_t columns;
    double radius_sum, depth_sum;
} work;

static wk_status decode_at(const resolved *r, const wk_grid_series *series, double time_s,
                           float *values, wk_error *err)
{
    wk_grid_series sought = series ? *series : (wk_grid_series){0};
    wk_grid_series_seek(&sought, time_s);
    const wk_grid_sample *sample = sought.before ? sought.before : sought.after;
    if (sample && sample->field->map == r->clock->samples->field->map)
        return wk_grid_decode(r->index, sample->field, r->part, values, err);
    for (int i = 0; i < r->part.count[0] * r->part.count[1]; i++)
        values[i] = NAN;
    return WK_OK;
}

/* From the column with the lowest ground. */
static wk_status lay_out_levels(resolved *r, const work *w, wk_error *err)
{
    const int count = r->level_count;
    const bool descends = w->altitudes_m[0] > w->altitudes_m[(count - 1) * w->columns];
    const float *lowest_m = w->altitudes_m + (descends ? count - 1 : 0) * w->columns;
    size_t column = 0;
    for (size_t i = 0; i < w->columns; i++)
        column = lowest_m[i] < lowest_m[column] ? i : column;
    double *levels_m = r->levels_m;
    for (int k = 0; k < count; k++)
        levels_m[k] = w->altitudes_m[(descends ? count - 1 - k : k) * w->columns + column];
    r->desc.levels_m = levels_m;
    r->desc.corner_m[2] = 1.5 * levels_m[0] - 0.5 * levels_m[1];
    r->desc.cell_m[2] =
        (1.5 * levels_m[count - 1] - 0.5 * levels_m[count - 2] - r->desc.corner_m[2]) / count;
    wk_error cause;
    return wk_volume_check_desc(&r->desc, &cause) == WK_OK
               ? WK_OK
               : WK_FAIL(err, WK_ERR_INPUT, "%.200s cannot be drawn cell by cell: %.250s",
                         r->index->files[r->clock->samples->field->file].name, cause.message);
}

/* What lies beyond the outer levels goes to them. */
static void deposit(const resolved *r, float *cells, size_t stride, double low_m, double high_m,
                    double per_m)
{
    for (int k = 0; k < r->level_count && low_m < high_m; k++) {
        const double bottom_m = wk_volume_face_m(&r->desc, k),
                     top_m = wk_volume_face_m(&r->desc, k + 1);
        const double reached_m = k == r->level_count - 1 ? high_m : fmin(top_m, high_m);
        if (reached_m <= low_m)
            continue;
        cells[k * stride] =
            (float)fmin(cells[k * stride] + per_m * (reached_m - low_m) / (top_m - bottom_m),
                        WK_VOLUME_MAX_PER_M);
        low_m = reached_m;
    }
}

static double water_of(float kg_kg)
{
    return kg_kg > TRACE_KG_KG && kg_kg <= wk_grid_meanings[WK_GRID_LIQUID].most ? kg_kg : 0;
}

/* Extinction is 3 W / (2 rho r), for particles much larger than the wavelength. */
static void add_level(const resolved *r, int k, work *w)
{
    const int last = r->level_count - 1;
    const double stated_pa = r->timeline->vertical == WK_GRID_PRESSURE_LEVELS
                                 ? r->timeline->levels[r->inputs[k][LIQUID]->level].level
                                 : NAN;
    for (size_t i = 0; i < w->columns; i++) {
        const double liquid = water_of(w->own[LIQUID][i]), ice = water_of(w->own[ICE][i]);
        if (liquid + ice == 0)
            continue;
        const float *column_m = w->altitudes_m + i;
        const double at_m = column_m[k * w->columns];
        const double before_m =
            k > 0 ? column_m[(k - 1) * w->columns] : 2 * at_m - column_m[w->columns];
        const double after_m = k < last ? column_m[(k + 1) * w->columns] : 2 * at_m - before_m;
        const double air_kg_m3 = wk_given_or(wk_given_or(w->own[PRESSURE][i], stated_pa) /
                                                 (WK_DRY_AIR_J_KG_K * w->own[TEMPERATURE][i]),
                                             1.225 * exp(-at_m / 9000));
        const double per_m =
            1500 * air_kg_m3 * (liquid / WK_MODEL_DROPLET_UM + ice / WK_MODEL_CRYSTAL_UM);
        const double depth_m = fabs(after_m - before_m) / 2,
                     low_m = (at_m + fmin(before_m, after_m)) / 2;
        if (!(per_m > 0 && isfinite(per_m * depth_m)))
            continue;
        const size_t width = (size_t)r->part.count[0], row = i / width;
        const size_t cell = r->is_mirrored ? (r->part.count[1] - 1 - row) * width + i % width : i;
        deposit(r, w->per_m + cell, w->columns, low_m, low_m + depth_m, per_m);
        w->radius_sum += 1500 * air_kg_m3 * (liquid + ice) * depth_m;
        w->depth_sum += per_m * depth_m;
    }
}

static wk_status fill(resolved *r, double time_s, work *w, wk_error *err)
{
    for (int k = 0; k < r->level_count; k++)
        WK_TRY(decode_at(r, r->inputs[k][ALTITUDE], time_s, w->altitudes_m + k * w->columns, err));
    if (!r->desc.levels_m)
        WK_TRY(lay_out_levels(r, w, err));
    for (int k = 0; k < r->level_count; k++) {
        bool has_cloud = false;
        for (int input = LIQUID; input < INPUTS && (input <= ICE || has_cloud); input++) {
            WK_TRY(decode_at(r, r->inputs[k][input], time_s, w->own[input], err));
            for (size_t i = 0; i < w->columns && !has_cloud; i++)
                has_cloud = water_of(w->own[input][i]) > 0;
        }
        if (has_cloud)
            add_level(r, k, w);
    }
    return WK_OK;
}

static wk_status read_still(void *user, int time, wk_still *out, wk_error *err)
{
    resolved *r = user;
    *out = (wk_still){0};
    work w = {.columns = (size_t)r->part.count[0] * r->part.count[1]};
    w.altitudes_m = calloc(w.columns * (r->level_count + INPUTS), sizeof(float));
    w.per_m = calloc(w.columns * r->level_count, sizeof(float));
    for (int input = 0; input < INPUTS && w.altitudes_m; input++)
        w.own[input] = w.altitudes_m + w.columns * (r->level_count + input);
    const wk_status status =
        w.altitudes_m && w.per_m ? fill(r, r->times_s[time], &w, err) : WK_FAIL_MEMORY(err);
    wk_netcdf_reader.rest(r->index);
    free(w.altitudes_m);
    if (status != WK_OK) {
        free(w.per_m);
        return status;
    }
    wk_volume_desc desc = r->desc;
    desc.radius_um = w.depth_sum > 0 ? fmin(w.radius_sum / w.depth_sum, WK_MOST_DROPLET_UM)
                                     : WK_MODEL_DROPLET_UM;
    return wk_volume_adopt(&desc, w.per_m, &out->volume, err);
}

static void release(void *user)
{
    resolved *r = user;
    free(r->times_s);
    free(r);
}

/* False unless it has cloud water and altitudes on the levels of one small grid that stays put. */
static bool find_inputs(resolved *r)
{
    static const wk_grid_quantity quantities[INPUTS] = {
        WK_GRID_ALTITUDE, WK_GRID_LIQUID, WK_GRID_ICE, WK_GRID_PRESSURE, WK_GRID_TEMPERATURE};
    const wk_grid_timeline *timeline = r->timeline;
    for (int level = 0; level < timeline->level_count; level++) {
        const wk_grid_series **own = r->inputs[r->level_count];
        memset(own, 0, sizeof r->inputs[0]);
        for (int i = 0; i < timeline->series_count; i++)
            for (int input = 0; input < INPUTS; input++)
                if (timeline->series[i].level == level &&
                    timeline->series[i].quantity == quantities[input])
                    own[input] = &timeline->series[i];
        r->level_count += own[ALTITUDE] && own[LIQUID];
    }
    if (r->level_count < 2)
        return false;
    r->clock = r->inputs[0][LIQUID];
    const wk_grid_map *map = r->clock->samples->field->map;
    for (int i = 0; i < r->clock->count; i++)
        if (r->clock->samples[i].field->map != map || isnan(r->clock->samples[i].end_s))
            return false;
    for (int i = 0; i < timeline->series_count; i++)
        if (timeline->series[i].quantity == WK_GRID_BRIGHTNESS)
            return false;
    return map->cell_m <= MOST_CELL_M;
}

/* The map is taken to be linear about the part's middle. */
static void place_part(resolved *r, wk_place place)
{
    wk_grid_map *map = r->clock->samples->field->map;
    const wk_grid_point *point = wk_grid_map_locate(map, place);
    double most = sqrt(MOST_CELLS / r->level_count), middle[2];
    most = fmin(fmax(most, most * most / fmin(map->axes[0].count, map->axes[1].count)),
                WK_VOLUME_MAX_SIDE);
    for (int axis = 0; axis < 2; axis++) {
        const int all = map->axes[axis].count, count = (int)fmin(all, most);
        r->desc.size[axis] = r->part.count[axis] = count;
        r->part.first[axis] = (int)wk_clamp(point->index[axis] - (count - 1) / 2.0, 0, all - count);
        middle[axis] = r->part.first[axis] + (count - 1) / 2.0;
    }
    const wk_place centre = wk_grid_map_place(map, middle[0], middle[1]);
    wk_offset along[2];
    for (int axis = 0; axis < 2; axis++) {
        const double half = fmax((r->part.count[axis] - 1) / 2.0, 0.5), i = axis ? 0 : half,
                     j = axis ? half : 0;
        const wk_offset from =
            wk_project(centre, wk_grid_map_place(map, middle[0] - i, middle[1] - j));
        const wk_offset to =
            wk_project(centre, wk_grid_map_place(map, middle[0] + i, middle[1] + j));
        along[axis] = (wk_offset){to.east_m - from.east_m, to.north_m - from.north_m};
        r->desc.cell_m[axis] = hypot(along[axis].east_m, along[axis].north_m) / (2 * half);
        r->desc.corner_m[axis] = -0.5 * r->desc.size[axis] * r->desc.cell_m[axis];
    }
    r->is_mirrored = along[0].east_m * along[1].north_m < along[0].north_m * along[1].east_m;
    const double sign = r->is_mirrored ? -1 : 1;
    r->desc.turn_deg = atan2(sign * along[1].east_m, sign * along[1].north_m) / WK_RAD_PER_DEG;
    r->desc.size[2] = r->level_count;
    r->desc.has_place = true;
    r->desc.lat_deg = centre.lat_deg;
    r->desc.lon_deg = centre.lon_deg;
}

static wk_status read_first(resolved *r, wk_place place, wk_still *first, wk_error *err)
{
    r->times_s = calloc((size_t)r->clock->count, sizeof *r->times_s);
    if (!r->times_s)
        return WK_FAIL_MEMORY(err);
    for (int i = 0; i < r->clock->count; i++)
        r->times_s[i] = wk_grid_middle_s(&r->clock->samples[i]);
    place_part(r, place);
    return read_still(r, 0, first, err);
}

wk_status wk_grid_resolve(wk_grid_index *index, const wk_grid_timeline *timeline, wk_place place,
                          wk_outlook *outlook, wk_notes *notes, wk_error *err)
{
    resolved *r = calloc(1, sizeof *r);
    if (!r)
        return WK_FAIL_MEMORY(err);
    r->index = index;
    r->timeline = timeline;
    wk_still first = {0};
    const wk_status status = find_inputs(r) ? read_first(r, place, &first, err) : WK_OK;
    if (!first.volume) {
        release(r);
        return status;
    }
    wk_note(&notes->assumed,
            "cloud: the model's own cells, over %.3g by %.3g km and with none beyond; droplets of "
            "%g um, crystals of %g",
            -r->desc.corner_m[0] / 500, -r->desc.corner_m[1] / 500, WK_MODEL_DROPLET_UM,
            WK_MODEL_CRYSTAL_UM);
    outlook->volumes_start_s = r->times_s[0];
    const wk_series_desc series = {.count = r->clock->count,
                                   .times_s = r->times_s,
                                   .read = read_still,
                                   .release = release,
                                   .user = r};
    return wk_series_create(&series, first, &outlook->volumes, err);
}
