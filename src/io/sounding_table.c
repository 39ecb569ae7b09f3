#include "io/sounding_table.h"

#include "base/error.h"
#include "base/numbers.h"
#include "base/quantity.h"
#include "base/timestamp.h"
#include "weather/words.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define MISSING (-999.0)
#define LEAST_HPA 40.0 /* no cloud lies higher */
#define SAME_HPA 0.15

/* As Wyoming's text, the SPC and Wyoming's CSV name them. */
static const struct {
    const char *names[3];
    double low, high;
} fields[WK_SONDE_FIELDS] = {
    [WK_SONDE_PRESSURE_HPA] = {{"PRES", "LEVEL", "pressure_hPa"}, 0, 1100},
    [WK_SONDE_ALTITUDE_M] = {{"HGHT", "HGHT", "geopotential height_m"}, -900, 60000},
    [WK_SONDE_TEMPERATURE_C] = {{"TEMP", "TEMP", "temperature_C"}, -120, 65},
    [WK_SONDE_DEWPOINT_C] = {{"DWPT", "DWPT", "dew point temperature_C"}, -200, 65},
    [WK_SONDE_HUMIDITY_PERCENT] = {{"RELH", "", "relative humidity_%"}, 0, 150},
    [WK_SONDE_WIND_FROM_DEG] = {{"DRCT", "WDIR", "wind direction_degree"}, 0, 360},
    [WK_SONDE_WIND_KT] = {{"SKNT", "WSPD", ""}, 0, 400},
    [WK_SONDE_WIND_M_S] = {{"SPED", "", "wind speed_m/s"}, 0, 200},
    [WK_SONDE_LAT_DEG] = {{"latitude", "", ""}, -90, 90},
    [WK_SONDE_LON_DEG] = {{"longitude", "", ""}, -180, 360},
    [WK_SONDE_TIME_S] = {{"time", "", ""}, -INFINITY, INFINITY},
};

typedef struct cell {
    char text[48];
    int end; /* along the line */
} cell;

/* At the line's first kind of separator, or else at spaces. Returns how many cells there are. */
static int split(const char *line, cell cells[WK_SONDE_COLUMNS], bool *is_separated)
{
    const bool has_tabs = strchr(line, '\t') && !strstr(line, ",\t") && !strstr(line, ", ");
    const char *mark = strchr(line, ';') ? ";" : has_tabs ? "\t" : ",";
    *is_separated = strchr(line, *mark);
    int count = 0;
    for (const char *c = line; count < WK_SONDE_COLUMNS; c++) {
        c += strspn(c, " \"");
        const char *start = c;
        /* Quotes may hold a decimal comma. */
        if (c > line && c[-1] == '"' && wk_scan_number(c, &(double){0}))
            c += strcspn(c, "\"");
        const char *end = c += strcspn(c, *is_separated ? mark : " ");
        while (end > start && strchr(" \"\t", end[-1]))
            end--;
        if (end > start || *is_separated) {
            cells[count].end = (int)(end - line);
            snprintf(cells[count++].text, sizeof cells->text, "%.*s", (int)(end - start), start);
        }
        if (!*c)
            break;
    }
    return count;
}

static wk_sonde_field field_named(const char *name)
{
    for (int field = 0; field < WK_SONDE_FIELDS && *name; field++)
        for (int i = 0; i < WK_COUNT(fields->names); i++)
            if (strcasecmp(name, fields[field].names[i]) == 0)
                return (wk_sonde_field)field;
    return WK_SONDE_FIELDS;
}

bool wk_sonde_read_heading(const char *line, wk_sonde_heading *heading)
{
    cell cells[WK_SONDE_COLUMNS];
    bool is_separated, has[WK_SONDE_FIELDS + 1] = {0};
    wk_sonde_heading found = {.count = split(line, cells, &is_separated)};
    for (int i = 0; i < found.count; i++) {
        found.fields[i] = field_named(cells[i].text);
        found.ends[i] = cells[i].end;
        has[found.fields[i]] = true;
    }
    if (!has[WK_SONDE_PRESSURE_HPA] || !has[WK_SONDE_TEMPERATURE_C])
        return false;
    *heading = found;
    return true;
}

/* A decimal comma can stand only between other separators. */
static bool read_number(char *text, double *value)
{
    char *comma = strchr(text, ',');
    if (comma)
        *comma = '.';
    const char *rest = wk_scan_number(text, value);
    return rest && !*rest;
}

static bool is_blank(const char *text)
{
    return !text[strspn(text, "*-/")] || strcasecmp(text, "nan") == 0 ||
           strcasecmp(text, "NA") == 0 || strcasecmp(text, "N/A") == 0;
}

static bool may_group_thousands(const char *text, wk_sonde_field field)
{
    return field == WK_SONDE_ALTITUDE_M
               ? *text != '0' && wk_matches(text, "(#|##)(,|.)###")
               : field == WK_SONDE_PRESSURE_HPA && wk_matches(text, "1(,|.)0##");
}

static wk_status read_cell(const char *where, cell *c, wk_sonde_field field, wk_sonde_row *row,
                           wk_error *err)
{
    if (field == WK_SONDE_FIELDS || is_blank(c->text))
        return WK_OK;
    if (may_group_thousands(c->text, field))
        return WK_FAIL(err, WK_ERR_INPUT,
                       "%s: %s is %s, which may be thousands; expected it without grouping", where,
                       fields[field].names[0], c->text);
    double value;
    if (field == WK_SONDE_TIME_S) {
        value = wk_data_time_s(c->text, 0);
        if (isnan(value))
            return WK_FAIL(err, WK_ERR_INPUT,
                           "%s: time is %s; expected one like 2010-12-09 11:06:00", where, c->text);
    } else if (!read_number(c->text, &value) ||
               (value > MISSING && (value < fields[field].low || value > fields[field].high))) {
        return WK_FAIL(err, WK_ERR_INPUT, "%s: %s is %s; expected %g to %g", where,
                       fields[field].names[0], c->text, fields[field].low, fields[field].high);
    } else if (value <= MISSING) {
        return WK_OK;
    }
    row->values[field] = value;
    return WK_OK;
}

wk_status wk_sonde_read_row(const char *where, const char *line, const wk_sonde_heading *heading,
                            wk_sonde_row *row, wk_error *err)
{
    for (int i = 0; i < WK_SONDE_FIELDS; i++)
        row->values[i] = NAN;
    cell cells[WK_SONDE_COLUMNS];
    bool is_separated;
    const int count = split(line, cells, &is_separated);
    double first;
    row->is_short = false;
    if (count < 2 || !wk_scan_number(cells->text, &first) ||
        (!is_separated && !read_number(cells[1].text, &first)))
        return WK_OK;

    row->is_short = is_separated && count < heading->count;
    /* Blank fields leave only the places of the others to tell which they are. */
    const bool goes_by_place = !is_separated && count < heading->count && count > 2;
    for (int i = 0, column = 0; i < count && column < heading->count; i++, column++) {
        while (goes_by_place && column + 1 < heading->count &&
               cells[i].end > heading->ends[column] + 2)
            column++;
        if (goes_by_place && abs(cells[i].end - heading->ends[column]) > 2)
            return WK_FAIL(
                err, WK_ERR_INPUT,
                "%s: %s lies under no heading; expected the spaces of the table as they were saved",
                where, cells[i].text);
        WK_TRY(read_cell(where, &cells[i], heading->fields[column], row, err));
    }
    return WK_OK;
}

static int compare_rows(const void *a, const void *b)
{
    const double x = ((const wk_sonde_row *)a)->values[WK_SONDE_PRESSURE_HPA];
    const double y = ((const wk_sonde_row *)b)->values[WK_SONDE_PRESSURE_HPA];
    return (x < y) - (x > y);
}

enum {
    PRESSURE,
    ALTITUDE,
    TEMPERATURE,
    DEWPOINT,
    EAST,
    NORTH,
    PARTS
};

/* The means, in SI, of those rows that have each part. */
static void average(const wk_sonde_row *rows, int count, float means[PARTS])
{
    double sums[PARTS] = {0}, counts[PARTS] = {0};
    for (const wk_sonde_row *row = rows; row < rows + count; row++) {
        const double *v = row->values, temperature_k = v[WK_SONDE_TEMPERATURE_C] + WK_FREEZING_K;
        const double speed_m_s =
            wk_given_or(v[WK_SONDE_WIND_M_S], v[WK_SONDE_WIND_KT] * WK_M_S_PER_KT);
        const double from = v[WK_SONDE_WIND_FROM_DEG] * WK_RAD_PER_DEG;
        const double parts[PARTS] = {
            100 * v[WK_SONDE_PRESSURE_HPA],
            v[WK_SONDE_ALTITUDE_M],
            temperature_k,
            wk_given_or(
                v[WK_SONDE_DEWPOINT_C] + WK_FREEZING_K,
                wk_dewpoint_over_water_k(temperature_k, v[WK_SONDE_HUMIDITY_PERCENT] / 100)),
            -speed_m_s * sin(from),
            -speed_m_s * cos(from)};
        for (int k = 0; k < PARTS; k++) {
            sums[k] += wk_given_or(parts[k], 0);
            counts[k] += !isnan(parts[k]);
        }
    }
    for (int k = 0; k < PARTS; k++)
        means[k] = counts[k] > 0 ? (float)(sums[k] / counts[k]) : NAN;
}

/* The lowest row is the surface. Rows at one pressure become one level, and so do neighbours among
 * the thousands of a modern sonde. */
void wk_sonde_column(wk_sonde_row *rows, int count, wk_column *column)
{
    qsort(rows, count, sizeof *rows, compare_rows);
    while (count > 1 && rows[count - 1].values[WK_SONDE_PRESSURE_HPA] < LEAST_HPA)
        count--;
    wk_column_clear(column);
    const int stride = (count + WK_MAX_LEVELS - 1) / WK_MAX_LEVELS;
    for (int first = 0, end; first < count; first = end) {
        end = first == 0 ? 1 : first + stride < count ? first + stride : count;
        while (end < count &&
               rows[first].values[WK_SONDE_PRESSURE_HPA] - rows[end].values[WK_SONDE_PRESSURE_HPA] <
                   SAME_HPA)
            end++;
        float m[PARTS];
        average(rows + first, end - first, m);
        if (first > 0) {
            column->levels[column->level_count++] =
                (wk_level){m[ALTITUDE],
                           m[PRESSURE],
                           m[TEMPERATURE],
                           (float)wk_humidity_of_dewpoint(m[TEMPERATURE], m[DEWPOINT]),
                           NAN,
                           NAN,
                           NAN,
                           m[EAST],
                           m[NORTH]};
            continue;
        }
        column->ground_m = m[ALTITUDE];
        column->pressure_pa = m[PRESSURE];
        column->temperature_k = m[TEMPERATURE];
        column->dewpoint_k = m[DEWPOINT];
        column->wind_east_m_s = m[EAST];
        column->wind_north_m_s = m[NORTH];
    }
}
