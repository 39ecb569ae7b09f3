/* WRF's output. Winds and heights lie on the faces of its cells, pressure and height come in two
 * parts, and its temperature is potential. */
#include "base/error.h"
#include "base/numbers.h"
#include "base/timestamp.h"
#include "forecast/profile.h"
#include "io/grids/netcdf.h"

#include <netcdf.h>
#include <stdio.h>
#include <string.h>

#define GRAVITY_M_S2 9.81 /* WRF's own */
#define BASE_THETA_K 300.0f
#define DATE_LENGTH 19
#define MOST_SLICES 2e6

typedef enum recipe {
    AS_IT_IS,
    ACROSS_X,
    ACROSS_Y,
    ACROSS_LEVELS,
    LOWEST_FACE,
    POTENTIAL,
    MIXING_RATIO,
    RUNNING_TOTAL, /* whose second part counts the buckets that were emptied */
} recipe;

static const struct row {
    const char *name, *second; /* which is added */
    wk_grid_quantity quantity;
    recipe recipe;
} ROWS[] = {
    {"CLDFRA", NULL, WK_GRID_COVER, AS_IT_IS},
    {"QCLOUD", NULL, WK_GRID_LIQUID, AS_IT_IS},
    {"QICE", NULL, WK_GRID_ICE, AS_IT_IS},
    {"QRAIN", NULL, WK_GRID_RAIN_WATER, AS_IT_IS},
    {"QSNOW", NULL, WK_GRID_SNOW_WATER, AS_IT_IS},
    {"QVAPOR", NULL, WK_GRID_VAPOUR, MIXING_RATIO},
    {"T", NULL, WK_GRID_TEMPERATURE, POTENTIAL},
    {"P", "PB", WK_GRID_PRESSURE, AS_IT_IS},
    {"PH", "PHB", WK_GRID_ALTITUDE, ACROSS_LEVELS},
    {"U", NULL, WK_GRID_WIND_X, ACROSS_X},
    {"V", NULL, WK_GRID_WIND_Y, ACROSS_Y},
    {"HGT", NULL, WK_GRID_ALTITUDE, AS_IT_IS},
    {"PH", "PHB", WK_GRID_ALTITUDE, LOWEST_FACE},
    {"PSFC", NULL, WK_GRID_PRESSURE, AS_IT_IS},
    {"T2", NULL, WK_GRID_TEMPERATURE, AS_IT_IS},
    {"Q2", NULL, WK_GRID_VAPOUR, MIXING_RATIO},
    {"U10", NULL, WK_GRID_WIND_X, AS_IT_IS},
    {"V10", NULL, WK_GRID_WIND_Y, AS_IT_IS},
    {"RAINNC", "I_RAINNC", WK_GRID_STEADY_FALL, RUNNING_TOTAL},
    {"RAINC", "I_RAINC", WK_GRID_CONVECTIVE_FALL, RUNNING_TOTAL},
    {"SNOWH", NULL, WK_GRID_SNOW_DEPTH, AS_IT_IS},
    {"PBLH", NULL, WK_GRID_BOUNDARY_LAYER, AS_IT_IS},
    {"AFWA_VIS", NULL, WK_GRID_VISIBILITY, AS_IT_IS},
};

static int variable_named(const wk_netcdf *file, const char *name)
{
    int variable;
    return name && nc_inq_varid(file->id, name, &variable) == NC_NOERR ? variable : -1;
}

bool wk_is_wrf(const wk_netcdf *file)
{
    return nc_inq_dimid(file->id, "west_east", NULL) == NC_NOERR &&
           nc_inq_dimid(file->id, "south_north", NULL) == NC_NOERR &&
           (variable_named(file, "Times") >= 0 || variable_named(file, "XLAT") >= 0);
}

/* "2005-08-28_12:00:00"; NaN if it is not. */
static double parse_date(const char *text)
{
    char date[DATE_LENGTH + 2];
    snprintf(date, sizeof date, "%.10sT%.8sZ", text, strlen(text) > 10 ? text + 11 : "");
    double time_s;
    return wk_parse_timestamp("", date, &time_s, NULL) == WK_OK ? time_s : NAN;
}

static double read_time(const wk_netcdf *file, size_t time, double start_s)
{
    char date[DATE_LENGTH + 1] = "";
    double minutes = NAN;
    wk_nc_shape shape;
    const int dates = variable_named(file, "Times"), clock = variable_named(file, "XTIME");
    if (wk_nc_shape_of(file, dates, &shape) && shape.rank == 2)
        nc_get_vara_text(file->id, dates, (size_t[]){time, 0}, (size_t[]){1, DATE_LENGTH}, date);
    else if (wk_nc_shape_of(file, clock, &shape) && shape.rank == 1)
        nc_get_var1_double(file->id, clock, &time, &minutes);
    return wk_given_or(parse_date(date), start_s + round(60 * minutes));
}

/* The shape of a row's variable, if it has all that the row needs. */
static bool find_row(const wk_netcdf *file, const struct row *row, wk_nc_shape *shape)
{
    const bool needs_second = row->second && row->recipe != RUNNING_TOTAL;
    const bool needs_levels = row->recipe >= ACROSS_X && row->recipe <= POTENTIAL;
    return wk_nc_shape_of(file, variable_named(file, row->name), shape) &&
           shape->rank >= (needs_levels ? 4 : 3) && shape->rank <= 4 &&
           (!needs_second || variable_named(file, row->second) >= 0) &&
           (row->recipe != POTENTIAL ||
            (variable_named(file, "P") >= 0 && variable_named(file, "PB") >= 0)) &&
           (row->recipe != LOWEST_FACE || variable_named(file, "HGT") < 0);
}

static wk_status add_time(wk_grid_index *index, const wk_netcdf *file, size_t time, double start_s,
                          wk_grid_field model)
{
    for (const struct row *row = ROWS; row < ROWS + WK_COUNT(ROWS); row++) {
        wk_nc_shape shape;
        if (!find_row(file, row, &shape))
            continue;
        wk_grid_field field = model;
        field.quantity = row->quantity;
        field.vertical =
            shape.rank == 4 && row->recipe != LOWEST_FACE ? WK_GRID_MODEL_LEVELS : WK_GRID_SURFACE;
        field.scale =
            row->recipe == ACROSS_LEVELS || row->recipe == LOWEST_FACE ? 1 / GRAVITY_M_S2 : 1;
        if (row->recipe == RUNNING_TOTAL) {
            field.statistic = WK_GRID_SUM;
            field.start_s = start_s;
        }
        field.address[WK_NC_WRF_ROW] = row - ROWS + 1;
        const size_t stored = shape.rank == 4 ? shape.lengths[1] : 1;
        const size_t levels = field.vertical ? stored - (row->recipe == ACROSS_LEVELS) : 1;
        for (size_t level = 0; level < levels; level++) {
            field.level = (double)level;
            field.address[WK_NC_SLICE] = (int64_t)(time * stored + level);
            WK_TRY(wk_grid_index_add(index, field, file->err));
        }
    }
    return WK_OK;
}

wk_status wk_wrf_survey(wk_grid_index *index, int number, const wk_netcdf *file)
{
    snprintf(index->files[number].source, sizeof index->files[number].source, "WRF");
    int dimension;
    size_t count = 0;
    if (nc_inq_dimid(file->id, "Time", &dimension) || nc_inq_dimlen(file->id, dimension, &count) ||
        !count || (double)count > MOST_SLICES)
        return WK_FAIL(file->err, WK_ERR_INPUT,
                       "has %zu times; expected WRF output with the dimension Time", count);
    const double run_s =
        wk_given_or(parse_date(wk_netcdf_attribute(file, NC_GLOBAL, "SIMULATION_START_DATE").text),
                    parse_date(wk_netcdf_attribute(file, NC_GLOBAL, "START_DATE").text));
    const int places[] = {variable_named(file, "XLAT"), variable_named(file, "XLONG")};
    for (size_t time = 0; time < count; time++) {
        const double time_s = read_time(file, time, run_s);
        if (isnan(time_s))
            return WK_FAIL(file->err, WK_ERR_INPUT,
                           "its time %zu has no date; expected Times like 2005-08-28_12:00:00, "
                           "from 1800 to 2200",
                           time + 1);
        wk_grid_field field = {.follows_grid = true,
                               .start_s = time_s,
                               .end_s = time_s,
                               .run_s = run_s,
                               .file = number};
        /* A nest may move. */
        WK_TRY(wk_nc_read_mesh(index, file, places, time, &field.map));
        WK_TRY(add_time(index, file, time, wk_given_or(run_s, read_time(file, 0, run_s)), field));
    }
    return WK_OK;
}

/* Adds so many times a slice to the values. */
static wk_status add_slice(const wk_netcdf *file, const char *name, size_t slice, wk_grid_part part,
                           float times, float *values)
{
    const int variable = variable_named(file, name);
    wk_nc_shape shape;
    if (!wk_nc_shape_of(file, variable, &shape) || shape.rank < 2)
        return WK_OK;
    shape.x = shape.rank - 1;
    shape.y = shape.rank - 2;
    const size_t count = (size_t)part.count[0] * part.count[1];
    float *own = calloc(count, sizeof *own);
    const wk_status status = own ? wk_nc_read_slice(file, variable, &shape, slice, part, own)
                                 : WK_FAIL_MEMORY(file->err);
    for (size_t i = 0; i < count && status == WK_OK; i++)
        values[i] += times * own[i];
    free(own);
    return status;
}

wk_status wk_wrf_decode(const wk_netcdf *file, const wk_grid_field *field, wk_grid_part part,
                        float *values)
{
    const struct row *row = &ROWS[field->address[WK_NC_WRF_ROW] - 1];
    const size_t slice = (size_t)field->address[WK_NC_SLICE],
                 count = (size_t)part.count[0] * part.count[1];
    const int faces = row->recipe >= ACROSS_X && row->recipe <= ACROSS_LEVELS ? 2 : 1;
    const float second = row->recipe == RUNNING_TOTAL
                             ? fmaxf((float)wk_netcdf_number(file, NC_GLOBAL, "BUCKET_MM", 0), 0)
                             : 1;
    memset(values, 0, sizeof *values * count);
    for (int face = 0; face < faces; face++) {
        wk_grid_part shifted = part;
        shifted.first[0] += face && row->recipe == ACROSS_X;
        shifted.first[1] += face && row->recipe == ACROSS_Y;
        const size_t own = slice + (face && row->recipe == ACROSS_LEVELS);
        WK_TRY(add_slice(file, row->name, own, shifted, 1 / (float)faces, values));
        WK_TRY(add_slice(file, row->second, own, shifted, second / (float)faces, values));
    }
    for (size_t i = 0; i < count && row->recipe == MIXING_RATIO; i++)
        values[i] /= 1 + values[i];
    if (row->recipe != POTENTIAL)
        return WK_OK;
    float *pressures_pa = calloc(count, sizeof *pressures_pa);
    wk_status status = pressures_pa ? add_slice(file, "P", slice, part, 1, pressures_pa)
                                    : WK_FAIL_MEMORY(file->err);
    if (status == WK_OK)
        status = add_slice(file, "PB", slice, part, 1, pressures_pa);
    for (size_t i = 0; i < count && status == WK_OK; i++)
        values[i] = (values[i] + BASE_THETA_K) * powf(pressures_pa[i] / 1e5f, 2.0f / 7);
    free(pressures_pa);
    return status;
}
