#include "io/open_meteo_table.h"

#include "base/error.h"
#include "base/numbers.h"

#include <ctype.h>
#include <string.h>

#define MOST_MODELS 256

typedef enum measure {
    SHARE,
    HEAT,
    SPEED,
    ANGLE,
    LENGTH,
    PRESSURE,
    ENERGY,
    CODE
} measure;

/* As the service spells them. */
static const struct {
    const char *name;
    measure measure;
    double scale, offset;
} units[] = {
    {"%", SHARE, 0.01, 0},
    {"°C", HEAT, 1, WK_FREEZING_K},
    {"°F", HEAT, 5.0 / 9, 459.67 * 5 / 9},
    {"°K", HEAT, 1, 0},
    {"km/h", SPEED, 1 / 3.6, 0},
    {"m/s", SPEED, 1, 0},
    {"mp/h", SPEED, 0.44704, 0},
    {"mph", SPEED, 0.44704, 0},
    {"kn", SPEED, WK_M_S_PER_KT, 0},
    {"°", ANGLE, WK_RAD_PER_DEG, 0},
    {"m", LENGTH, 1, 0},
    {"gpm", LENGTH, 1, 0},
    {"mm", LENGTH, 0.001, 0},
    {"cm", LENGTH, 0.01, 0},
    {"inch", LENGTH, 0.0254, 0},
    {"ft", LENGTH, WK_M_PER_FT, 0},
    {"hPa", PRESSURE, 100, 0},
    {"Pa", PRESSURE, 1, 0},
    {"J/kg", ENERGY, 1, 0},
    {"wmo code", CODE, 1, 0},
};

/* Names have no underscores here, since older replies have fewer. */
static const struct {
    const char *name, *surface; /* what follows the name, in place of a pressure */
    const char *unit;           /* unless the reply says otherwise */
    double low, high;           /* in SI */
} variables[WK_METEO_VARIABLES] = {
    [WK_METEO_COVER] = {"cloudcover", "", "%", -0.05, 1.05},
    [WK_METEO_LOW] = {"cloudcoverlow", "", "%", -0.05, 1.05},
    [WK_METEO_MIDDLE] = {"cloudcovermid", "", "%", -0.05, 1.05},
    [WK_METEO_HIGH] = {"cloudcoverhigh", "", "%", -0.05, 1.05},
    [WK_METEO_CODE] = {"weathercode", "", "wmo code", 0, 99},
    [WK_METEO_HUMIDITY] = {"relativehumidity", "2m", "%", -0.2, 2},
    [WK_METEO_DEWPOINT] = {"dewpoint", "2m", "°C", 100, 330},
    [WK_METEO_TEMPERATURE] = {"temperature", "2m", "°C", 150, 345},
    [WK_METEO_WIND_SPEED] = {"windspeed", "10m", "km/h", 0, 200},
    [WK_METEO_WIND_FROM] = {"winddirection", "10m", "°", 0, 6.3},
    [WK_METEO_ALTITUDE] = {"geopotentialheight", "", "m", -2000, 1e5},
    [WK_METEO_PRESSURE] = {"surfacepressure", "", "hPa", 25e3, 115e3},
    [WK_METEO_VISIBILITY] = {"visibility", "", "m", 0, 1e7},
    [WK_METEO_FALL] = {"precipitation", "", "mm", -0.001, 1},
    [WK_METEO_RAIN] = {"rain", "", "mm", -0.001, 1},
    [WK_METEO_SHOWERS] = {"showers", "", "mm", -0.001, 1},
    [WK_METEO_SNOWFALL] = {"snowfall", "", "cm", -0.01, 5},
    [WK_METEO_SNOW_DEPTH] = {"snowdepth", "", "m", -0.1, 200},
    [WK_METEO_CAPE] = {"cape", "", "J/kg", -1000, 2e4},
    [WK_METEO_FREEZING] = {"freezinglevelheight", "", "m", -1e4, 2e4},
    [WK_METEO_BOUNDARY_LAYER] = {"boundarylayerheight", "", "m", -100, 2e4},
};

/* What the name of a series says: cloud_cover_850hPa_icon_d2. */
typedef struct meaning {
    wk_meteo_variable variable;
    double pressure_pa; /* 0 for the surface */
    const char *model;  /* or whatever else follows; NULL if the variable is of no use */
} meaning;

/* Returns what follows the word and its underscore, or NULL if the key does not start with it. */
static const char *after(const char *key, const char *word)
{
    if (!*word)
        return key;
    for (; *word; word++) {
        key += *key == '_';
        if (tolower((unsigned char)*key++) != tolower(*word))
            return NULL;
    }
    return *key == '_' ? key + 1 : *key ? NULL : key;
}

static meaning meaning_of(const char *key)
{
    meaning best = {0};
    for (int i = 0; i < WK_METEO_VARIABLES; i++) {
        const char *rest = after(key, variables[i].name);
        if (!rest)
            continue;
        char *end;
        const long hpa = strtol(rest, &end, 10);
        const bool is_aloft = hpa > 0 && hpa <= 1100 && after(end, "hPa");
        rest = is_aloft ? after(end, "hPa") : after(rest, variables[i].surface);
        if (rest && (!best.model || rest > best.model))
            best = (meaning){(wk_meteo_variable)i, is_aloft ? 100.0 * (double)hpa : 0, rest};
    }
    return best;
}

static bool is_of_sky(wk_meteo_variable variable, bool is_aloft)
{
    return variable <= (is_aloft ? WK_METEO_DEWPOINT : WK_METEO_CODE);
}

static const json_t *item(const json_t *values, size_t row)
{
    return json_is_array(values) ? json_array_get(values, row) : values;
}

static size_t count_numbers(const json_t *values, size_t rows)
{
    size_t count = 0;
    for (size_t row = 0; row < rows; row++)
        count += json_is_number(item(values, row));
    return count;
}

/* The one that tells of the sky at most times, and then the one with most values. NULL if none. */
static const char *best_model(json_t *section, size_t rows)
{
    struct {
        const char *name;
        size_t sky, all;
    } models[MOST_MODELS] = {0}, *best = models;
    int count = 0;
    const char *key;
    json_t *values;
    json_object_foreach(section, key, values)
    {
        const meaning m = meaning_of(key);
        int i = 0;
        while (m.model && i < count && strcmp(models[i].name, m.model) != 0)
            i++;
        if (!m.model || i == MOST_MODELS)
            continue;
        count += i == count;
        const size_t numbers = count_numbers(values, rows);
        models[i].name = m.model;
        models[i].all += numbers;
        if (is_of_sky(m.variable, m.pressure_pa > 0) && numbers > models[i].sky)
            models[i].sky = numbers;
    }
    for (int i = 1; i < count; i++)
        if (models[i].sky > best->sky || (models[i].sky == best->sky && models[i].all > best->all))
            best = &models[i];
    return best->sky > 0 ? best->name : NULL;
}

/* A spreadsheet may save the degree sign in any encoding. */
static const char *past_degree_sign(const char *unit)
{
    while ((unsigned char)*unit > 0x7f)
        unit++;
    return unit;
}

static int unit_index(const char *name)
{
    for (int i = 0; i < WK_COUNT(units); i++)
        if (strcasecmp(past_degree_sign(units[i].name), past_degree_sign(name)) == 0)
            return i;
    return -1;
}

static wk_status admit(const char *name, const char *key, meaning m, const char *unit, size_t rows,
                       wk_meteo_values *series, wk_error *err)
{
    const char *usual = variables[m.variable].unit;
    const int index = unit_index(unit && *unit && m.variable != WK_METEO_CODE ? unit : usual);
    if (index < 0 || units[index].measure != units[unit_index(usual)].measure)
        return WK_FAIL(err, WK_ERR_INPUT, "%s: %.60s is in %.20s; expected a unit like %s", name,
                       key, unit, usual);
    const size_t length = json_is_array(series->values) ? json_array_size(series->values) : 1;
    if (length != rows)
        return WK_FAIL(err, WK_ERR_INPUT,
                       "%s: %.60s has %zu values; expected one for each of %zu times", name, key,
                       length, rows);
    series->scale = units[index].scale;
    series->offset = units[index].offset;
    const double low = (variables[m.variable].low - series->offset) / series->scale;
    const double high = (variables[m.variable].high - series->offset) / series->scale;
    for (size_t row = 0; row < rows; row++) {
        const json_t *value = item(series->values, row);
        if (!json_is_number(value) && !json_is_null(value))
            return WK_FAIL(err, WK_ERR_INPUT,
                           "%s: value %zu of %.60s is no number; expected one, or null", name,
                           row + 1, key);
        const double number = json_number_value(value);
        if (json_is_number(value) && (number < low || number > high))
            return WK_FAIL(err, WK_ERR_INPUT, "%s: %.60s is %g; expected %.0f to %.0f %s", name,
                           key, number, low, high, units[index].name);
    }
    return WK_OK;
}

/* Finds or makes its place. -1 if there is no room. */
static int level_of(wk_meteo_table *table, double pressure_pa)
{
    if (pressure_pa == 0)
        return 0;
    int level = 1;
    while (level < table->level_count && table->pressures_pa[level] > pressure_pa)
        level++;
    if (level < table->level_count && table->pressures_pa[level] == pressure_pa)
        return level;
    if (table->level_count == WK_METEO_LEVELS)
        return -1;
    for (int i = table->level_count++; i > level; i--) {
        table->pressures_pa[i] = table->pressures_pa[i - 1];
        memcpy(table->variables[i], table->variables[i - 1], sizeof table->variables[i]);
    }
    table->pressures_pa[level] = pressure_pa;
    memset(table->variables[level], 0, sizeof table->variables[level]);
    return level;
}

wk_status wk_meteo_table_of(const char *name, json_t *section, const json_t *unit_names,
                            size_t rows, wk_meteo_table *table, wk_error *err)
{
    const char *model = best_model(section, rows), *key;
    *table = (wk_meteo_table){.level_count = model != NULL};
    if (!model)
        return WK_OK;
    snprintf(table->model, sizeof table->model, "%s", model);
    json_t *values;
    json_object_foreach(section, key, values)
    {
        const meaning m = meaning_of(key);
        if (!m.model || strcmp(m.model, model) != 0 ||
            (count_numbers(values, rows) == 0 && !json_is_string(item(values, 0))))
            continue;
        const int level = level_of(table, m.pressure_pa);
        if (level < 0)
            return WK_FAIL(err, WK_ERR_INPUT, "%s has too many pressure levels; expected under %d",
                           name, WK_METEO_LEVELS);
        wk_meteo_values *series = &table->variables[level][m.variable];
        series->values = values;
        WK_TRY(admit(name, key, m, json_string_value(json_object_get(unit_names, key)), rows,
                     series, err));
    }
    return WK_OK;
}

double wk_meteo_value(const wk_meteo_table *table, int level, wk_meteo_variable variable,
                      size_t row)
{
    const wk_meteo_values *series = &table->variables[level][variable];
    const json_t *value = item(series->values, row);
    return json_is_number(value) ? json_number_value(value) * series->scale + series->offset : NAN;
}

bool wk_meteo_tells_sky(const wk_meteo_table *table, size_t row)
{
    for (int level = 0; level < table->level_count; level++)
        for (wk_meteo_variable v = 0; is_of_sky(v, level > 0); v++)
            if (!isnan(wk_meteo_value(table, level, v, row)))
                return true;
    return false;
}
