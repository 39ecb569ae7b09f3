#include "io/open_meteo.h"

#include "base/error.h"
#include "base/numbers.h"
#include "base/timestamp.h"
#include "forecast/column_series.h"
#include "io/open_meteo_csv.h"
#include "io/open_meteo_table.h"

#include <string.h>

#define CELL_M 10e3 /* the service does not say; its models have 1 to 25 km */
#define LIMIT_MB 32
#define SNOW_PER_WATER 7.0 /* by depth, as the service converts it */

/* One location's series. */
typedef struct reply {
    const char *name;
    wk_place place;
    double elevation_m, offset_s, interval_s;
    const json_t *times;
    size_t rows;
    wk_meteo_table table;
} reply;

bool wk_is_open_meteo(const wk_weather_file *file)
{
    static const char *const marks[] = {"\"generationtime_ms\"", "\"utc_offset_seconds\"",
                                        "\"hourly\"", "\"hourly_units\"", "\"current\""};
    const char *text = file->bytes;
    if (!wk_holds_json(text))
        return wk_is_open_meteo_csv(text);
    for (int i = 0; i < WK_COUNT(marks); i++)
        if (strstr(text, marks[i]))
            return true;
    return strstr(text, "\"error\"") && strstr(text, "\"reason\"");
}

static double number(const json_t *object, const char *key)
{
    const json_t *value = json_object_get(object, key);
    return json_is_number(value) ? json_number_value(value) : NAN;
}

/* Written times are local, at one offset throughout. Unix times are UTC. */
static wk_status time_of(const reply *r, size_t row, double *time_s, wk_error *err)
{
    const json_t *value = json_is_array(r->times) ? json_array_get(r->times, row) : r->times;
    *time_s = json_number_value(value);
    /* A spreadsheet's count of days, from 1940 to 2200, would pass for seconds early in 1970. */
    const bool counts_days = *time_s > 14e3 && *time_s < 11e4 && fmod(*time_s, 900) != 0;
    if (json_is_number(value) && fabs(*time_s) < 7e9 && !counts_days)
        return WK_OK;
    const char *text = json_is_string(value) ? json_string_value(value) : "";
    *time_s = wk_data_time_s(text, r->offset_s);
    if (isnan(*time_s))
        return WK_FAIL(err, WK_ERR_INPUT,
                       "%s: time %zu is %.40s; expected one like 2025-06-21T19:00, or Unix seconds",
                       r->name, row + 1,
                       *text                   ? text
                       : json_is_number(value) ? "another kind of number"
                                               : "no date");
    return WK_OK;
}

/* A row may be a half, between two. */
static float at(const reply *r, int level, wk_meteo_variable variable, double row)
{
    const double before = wk_meteo_value(&r->table, level, variable, (size_t)floor(row));
    const double later = wk_meteo_value(&r->table, level, variable, (size_t)ceil(row));
    return (float)((wk_given_or(before, later) + wk_given_or(later, before)) / 2);
}

static wk_level level_at(const reply *r, int index, double row)
{
    wk_level level = {.altitude_m = at(r, index, WK_METEO_ALTITUDE, row),
                      .pressure_pa = (float)r->table.pressures_pa[index],
                      .temperature_k = at(r, index, WK_METEO_TEMPERATURE, row),
                      .humidity = at(r, index, WK_METEO_HUMIDITY, row),
                      .cloud_fraction = at(r, index, WK_METEO_COVER, row),
                      .liquid_kg_kg = NAN,
                      .ice_kg_kg = NAN};
    if (isnan(level.humidity))
        level.humidity = (float)wk_humidity_of_dewpoint(level.temperature_k,
                                                        at(r, index, WK_METEO_DEWPOINT, row));
    for (int side = 0; side < 2; side++) {
        const double whole = side ? ceil(row) : floor(row);
        const float speed_m_s = at(r, index, WK_METEO_WIND_SPEED, whole);
        float from = at(r, index, WK_METEO_WIND_FROM, whole);
        from = speed_m_s == 0 ? 0 : from;
        level.wind_east_m_s -= speed_m_s * sinf(from) / 2;
        level.wind_north_m_s -= speed_m_s * cosf(from) / 2;
    }
    return level;
}

/* All but what falls. */
static void column_at(const reply *r, double row, wk_column *column)
{
    wk_column_clear(column);
    const wk_level surface = level_at(r, 0, row);
    column->ground_m = (float)r->elevation_m;
    column->pressure_pa = at(r, 0, WK_METEO_PRESSURE, row);
    column->temperature_k = surface.temperature_k;
    column->dewpoint_k =
        (float)wk_given_or(at(r, 0, WK_METEO_DEWPOINT, row),
                           wk_dewpoint_over_water_k(surface.temperature_k, surface.humidity));
    column->wind_east_m_s = surface.wind_east_m_s;
    column->wind_north_m_s = surface.wind_north_m_s;
    column->visibility_m = at(r, 0, WK_METEO_VISIBILITY, row);
    column->snow_depth_m = at(r, 0, WK_METEO_SNOW_DEPTH, row);
    column->cape_j_kg = at(r, 0, WK_METEO_CAPE, row);
    column->boundary_layer_m = at(r, 0, WK_METEO_BOUNDARY_LAYER, row);
    column->freezing_m = at(r, 0, WK_METEO_FREEZING, row);
    column->total_cover = surface.cloud_fraction;
    column->low_cover = at(r, 0, WK_METEO_LOW, row);
    column->middle_cover = at(r, 0, WK_METEO_MIDDLE, row);
    column->high_cover = at(r, 0, WK_METEO_HIGH, row);
    column->weather_code = at(r, 0, WK_METEO_CODE, ceil(row));
    column->fractions_are_guesses = true;
    for (int i = 1; i < r->table.level_count; i++)
        column->levels[column->level_count++] = level_at(r, i, row);
}

typedef struct rates {
    double fall_mm_h, showers_mm_h, snow_mm_h;
} rates;

/* Over the step that ends at a row. */
static rates rates_of(const reply *r, size_t row, double step_s)
{
    const double mm_h = 1000 * 3600 / step_s;
    const double showers = mm_h * at(r, 0, WK_METEO_SHOWERS, (double)row);
    const double snow = mm_h * at(r, 0, WK_METEO_SNOWFALL, (double)row) / SNOW_PER_WATER;
    const double rain = mm_h * at(r, 0, WK_METEO_RAIN, (double)row);
    const double parts =
        isnan(rain) ? fmax(showers, snow) : rain + wk_given_or(showers, 0) + wk_given_or(snow, 0);
    return (rates){wk_given_or(mm_h * at(r, 0, WK_METEO_FALL, (double)row), parts), showers, snow};
}

static float mean(double a, double b)
{
    return (float)((wk_given_or(a, b) + wk_given_or(b, a)) / 2);
}

static wk_status add(const reply *r, double row, double time_s, const rates steps[2],
                     wk_column_series *series, wk_error *err)
{
    wk_column column;
    column_at(r, row, &column);
    column.fall_mm_h = mean(steps[0].fall_mm_h, steps[1].fall_mm_h);
    column.convective_mm_h = mean(steps[0].showers_mm_h, steps[1].showers_mm_h);
    column.snow_mm_h = mean(steps[0].snow_mm_h, steps[1].snow_mm_h);
    return wk_column_series_add(series, r->place, time_s, &column, err);
}

/* A sum belongs at the middle of its step, which becomes a time of its own when anything falls. */
static wk_status add_rows(const reply *r, wk_column_series *series, wk_error *err)
{
    double time_s;
    WK_TRY(time_of(r, 0, &time_s, err));
    rates steps[3] = {{NAN, NAN, NAN}, {NAN, NAN, NAN}, {NAN, NAN, NAN}};
    double step_s = r->interval_s;
    for (size_t row = 0; row < r->rows; row++) {
        double next_s = time_s + step_s;
        if (row + 1 < r->rows)
            WK_TRY(time_of(r, row + 1, &next_s, err));
        if (!(next_s > time_s))
            return WK_FAIL(err, WK_ERR_INPUT, "%s: %s follows %s; expected times that rise",
                           r->name, wk_format_timestamp(next_s).text,
                           wk_format_timestamp(time_s).text);
        step_s = row == 0 ? next_s - time_s : step_s;
        steps[0] = steps[1];
        steps[1] = rates_of(r, row, step_s);
        steps[2] = row + 1 < r->rows ? rates_of(r, row + 1, next_s - time_s) : steps[1];
        if (wk_meteo_tells_sky(&r->table, row)) {
            WK_TRY(add(r, (double)row, time_s, steps + 1, series, err));
            const bool is_wet =
                steps[0].fall_mm_h > 0 || steps[1].fall_mm_h > 0 || steps[2].fall_mm_h > 0;
            if (row > 0 && is_wet && wk_meteo_tells_sky(&r->table, row - 1))
                WK_TRY(add(r, (double)row - 0.5, time_s - step_s / 2, (rates[]){steps[1], steps[1]},
                           series, err));
        }
        step_s = next_s - time_s;
        time_s = next_s;
    }
    return WK_OK;
}

/* Takes the longest section that tells of the sky. */
static wk_status find_section(json_t *location, reply *r, wk_error *err)
{
    static const char *const sections[][2] = {{"hourly", "hourly_units"},
                                              {"minutely_15", "minutely_15_units"},
                                              {"current", "current_units"},
                                              {"current_weather", "current_weather_units"}};
    for (int i = 0; i < WK_COUNT(sections); i++) {
        json_t *section = json_object_get(location, sections[i][0]);
        r->times = json_object_get(section, "time");
        r->rows = json_is_array(r->times) ? json_array_size(r->times) : r->times != NULL;
        r->interval_s = fmax(wk_given_or(number(section, "interval"), i == 1 ? 900 : 3600), 60);
        WK_TRY(wk_meteo_table_of(r->name, section, json_object_get(location, sections[i][1]),
                                 r->rows, &r->table, err));
        if (r->table.level_count > 0)
            return WK_OK;
    }
    char names[120] = "";
    const char *key;
    json_t *value;
    json_t *hourly = json_object_get(location, "hourly");
    json_object_foreach(hourly ? hourly : location, key, value) snprintf(
        names + strlen(names), sizeof names - strlen(names), "%s%s", *names ? ", " : "", key);
    return WK_FAIL(
        err, WK_ERR_INPUT,
        "%s has no values of cloud, only %s; expected hourly cloud_cover, weather_code or "
        "relative_humidity at pressure levels",
        r->name, *names ? names : "an empty object");
}

static wk_status read_location(json_t *location, reply *r, wk_column_series *series, wk_error *err)
{
    const char *reason = json_string_value(json_object_get(location, "reason"));
    if (reason)
        return WK_FAIL(err, WK_ERR_INPUT, "%s is an error from Open-Meteo: %.200s", r->name,
                       reason);
    r->place = (wk_place){number(location, "latitude"), number(location, "longitude")};
    r->elevation_m = number(location, "elevation");
    r->offset_s = wk_given_or(number(location, "utc_offset_seconds"), 0);
    if (!(fabs(r->place.lat_deg) <= 90 && fabs(r->place.lon_deg) <= 360))
        return WK_FAIL(
            err, WK_ERR_INPUT,
            "%s has no place; expected a latitude and a longitude, as numbers of degrees", r->name);
    if (fabs(r->offset_s) > WK_S_PER_DAY)
        return WK_FAIL(err, WK_ERR_INPUT, "%s: utc_offset_seconds is %g; expected less than a day",
                       r->name, r->offset_s);
    if (!(r->elevation_m > -500 && r->elevation_m < 9000))
        r->elevation_m = NAN;
    WK_TRY(find_section(location, r, err));
    return add_rows(r, series, err);
}

/* The caller releases *root, also after a failure. */
static wk_status parse(const wk_weather_file *file, json_t **root, wk_error *err)
{
    if (file->size > (size_t)LIMIT_MB << 20)
        return WK_FAIL(err, WK_ERR_INPUT, "%s is too large; expected at most %d MB from Open-Meteo",
                       file->name, LIMIT_MB);
    if (wk_is_open_meteo_csv(file->bytes))
        return wk_open_meteo_csv_read(file, root, err);
    json_error_t fault;
    *root = json_loadb(file->bytes, file->size, JSON_DECODE_INT_AS_REAL, &fault);
    return *root ? WK_OK
                 : WK_FAIL(err, WK_ERR_INPUT, "%s:%d: %s; expected Open-Meteo's JSON", file->name,
                           fault.line, fault.text);
}

static wk_status read_file(const wk_weather_file *file, reply *r, wk_column_series *series,
                           wk_error *err)
{
    json_t *root = NULL;
    r->name = file->name;
    wk_status status = parse(file, &root, err);
    if (status == WK_OK)
        status =
            read_location(json_is_array(root) ? json_array_get(root, 0) : root, r, series, err);
    for (size_t i = 1; i < json_array_size(root) && status == WK_OK; i++)
        status = read_location(json_array_get(root, i), r, series, err);
    json_decref(root);
    return status;
}

wk_status wk_open_meteo_open(const wk_weather_files *files, wk_outlook *outlook, wk_error *err)
{
    wk_column_series *series = wk_column_series_create(CELL_M);
    if (!series)
        return WK_FAIL_MEMORY(err);
    reply r = {0};
    wk_status status = WK_OK;
    for (int i = 0; i < files->count && status == WK_OK; i++)
        status = read_file(&files->items[i], &r, series, err);
    if (status == WK_OK)
        status = wk_column_series_outlook(series, outlook, err);
    if (status != WK_OK) {
        wk_column_series_destroy(series);
        return status;
    }
    snprintf(outlook->name, sizeof outlook->name, "Open-Meteo%s%s", *r.table.model ? " " : "",
             r.table.model);
    snprintf(outlook->credit, sizeof outlook->credit,
             "Weather data by Open-Meteo.com (https://open-meteo.com/), CC BY 4.0");
    if (*r.table.model)
        wk_note(&files->notes->assumed, "model: %s, the fullest of those in the reply",
                r.table.model);
    return WK_OK;
}
