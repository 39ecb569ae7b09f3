#include "io/open_meteo_csv.h"

#include "base/error.h"
#include "base/quantity.h"
#include "base/text.h"
#include "base/timestamp.h"
#include "io/csv.h"

#include <cpl_string.h>
#include <ctype.h>
#include <math.h>
#include <string.h>

#define MOST_LINES_BEFORE_HEADER 20
#define MOST_PLACES 1000
#define MOST_VALUES 8e6
#define TIME_TITLES "time current_weather_time"

typedef struct reader {
    const char *name;
    char separator;
    json_t *places;   /* by their location_id */
    json_t *sections; /* likewise: the series of the table in hand */
    json_t *units;
    char **titles; /* of that table, without their units */
    int title_count;
    double value_count;
    bool is_of_places;
    wk_error *err;
} reader;

/* A title may come before it. NULL if there is none. */
static const char *find_header(const char *text)
{
    for (int line = 0; line < MOST_LINES_BEFORE_HEADER && *text; line++) {
        const char *start = text;
        char **cells = wk_csv_next_cells(&text, wk_csv_separator(text));
        const bool is_header = CSLFindString(cells, "utc_offset_seconds") >= 0;
        CSLDestroy(cells);
        if (is_header)
            return start;
    }
    return NULL;
}

bool wk_is_open_meteo_csv(const char *text)
{
    return !wk_holds_json(text) && find_header(text);
}

static const char *cell_under(const reader *r, char **cells, const char *title)
{
    return CSLGetField(cells, CSLFindString(r->titles, title));
}

/* Text is left for the caller to refuse. */
static json_t *value_of(const char *cell)
{
    double number;
    const char *rest = wk_scan_number(cell, &number);
    if (rest && !*rest)
        return json_real(number);
    return !*cell || wk_is_listed(cell, "nan null na n/a") ? json_null()
                                                           : json_string_nocheck(cell);
}

static double time_in(const json_t *times, size_t row)
{
    const json_t *time = json_array_get(times, row);
    return json_is_string(time) ? wk_data_time_s(json_string_value(time), 0.0)
                                : json_number_value(time);
}

/* The file does not name its tables, so their steps tell which they are. */
static const char *name_of_section(const json_t *section, const json_t *place)
{
    const json_t *times = json_object_get(section, "time");
    const char *first = json_string_value(json_array_get(times, 0));
    const double step_s = json_array_size(times) > 1 ? time_in(times, 1) - time_in(times, 0) : NAN;
    if ((first && !strchr(first, ':')) || step_s >= 23 * 3600.0)
        return "daily";
    if (json_array_size(times) == 1 && !json_object_get(place, "current"))
        return "current";
    return step_s < 3600.0 ? "minutely_15" : "hourly";
}

static wk_status finish_table(reader *r)
{
    const char *id;
    json_t *section;
    json_object_foreach(r->sections, id, section)
    {
        json_t *place = json_object_get(r->places, id);
        const char *name = name_of_section(section, place);
        char units[32];
        snprintf(units, sizeof units, "%s_units", name);
        if (json_object_get(place, name))
            return WK_FAIL(r->err, WK_ERR_INPUT,
                           "%s has two %s tables; expected one, and a file for each download",
                           r->name, name);
        if (json_object_set(place, name, section) || json_object_set(place, units, r->units))
            return WK_FAIL_MEMORY(r->err);
    }
    json_object_clear(r->sections);
    return WK_OK;
}

/* "cloud_cover (%)". Keeps the cells. */
static wk_status start_table(reader *r, char **cells)
{
    CSLDestroy(r->titles);
    r->titles = cells;
    r->title_count = 0;
    r->is_of_places = CSLFindString(cells, "utc_offset_seconds") >= 0;
    WK_TRY(finish_table(r));
    json_decref(r->units);
    r->units = json_object();
    for (int i = 0; cells[i]; i++) {
        char *unit = strchr(cells[i], '(');
        if (unit)
            *unit++ = '\0';
        const size_t length = strcspn(cells[i], " ");
        cells[i][length] = '\0';
        for (char *c = cells[i]; *c; c++)
            *c = (char)tolower((unsigned char)*c);
        if (wk_is_listed(cells[i], TIME_TITLES))
            memcpy(cells[i], "time", sizeof "time");
        r->title_count = length ? i + 1 : r->title_count;
        if (unit && json_object_set_new_nocheck(r->units, cells[i],
                                                json_stringn_nocheck(unit, strcspn(unit, ")"))))
            return WK_FAIL_MEMORY(r->err);
    }
    return WK_OK;
}

/* Makes it if it is not there. NULL without memory. */
static json_t *member(json_t *object, const char *key, json_t *(*make)(void))
{
    if (!json_object_get(object, key))
        json_object_set_new_nocheck(object, key, make());
    return json_object_get(object, key);
}

static wk_status add_row(reader *r, char **cells, int number, bool is_ended)
{
    const char *id = cell_under(r, cells, "location_id");
    const int count = CSLCount(cells);
    const bool has_more = count > r->title_count && *cells[r->title_count];
    /* The time zone's names may be left out, and a spreadsheet drops empty cells at the end. */
    if (has_more || (count < r->title_count && !r->is_of_places && !is_ended))
        return WK_FAIL(r->err, WK_ERR_INPUT, "%s: row %d %s; expected %d values", r->name, number,
                       has_more ? "is too long" : "is cut short", r->title_count);
    if (r->is_of_places == (json_object_get(r->places, id) != NULL))
        return WK_FAIL(r->err, WK_ERR_INPUT,
                       "%s: row %d %s; expected one place for each location_id, at the top",
                       r->name, number, r->is_of_places ? "repeats a place" : "is of no place");
    r->value_count += r->title_count;
    if (r->value_count > MOST_VALUES || json_object_size(r->places) > MOST_PLACES)
        return WK_FAIL(r->err, WK_ERR_INPUT,
                       "%s is too large; expected at most %d places and %.0f values", r->name,
                       MOST_PLACES, MOST_VALUES);
    json_t *owner = member(r->is_of_places ? r->places : r->sections, id, json_object);
    for (int i = 0; i < r->title_count; i++) {
        json_t *value = value_of(i < count ? cells[i] : "");
        if (r->is_of_places ? json_object_set_new_nocheck(owner, r->titles[i], value)
                            : json_array_append_new(member(owner, r->titles[i], json_array), value))
            return WK_FAIL_MEMORY(r->err);
    }
    return WK_OK;
}

static bool is_header(char **cells)
{
    for (; *cells; cells++)
        if (wk_is_listed(*cells, TIME_TITLES " utc_offset_seconds"))
            return true;
    return false;
}

/* A spreadsheet pads an empty line with separators, and a note is a single cell. */
static bool has_values(char **cells)
{
    int count = 0;
    for (char **cell = cells; *cell; cell++)
        count += **cell != '\0';
    return count > 1 || (count == 1 && isdigit((unsigned char)**cells));
}

static wk_status read_tables(reader *r, const char *text)
{
    for (int number = 1; *text; number++) {
        char **cells = wk_csv_next_cells(&text, r->separator);
        if (is_header(cells)) {
            WK_TRY(start_table(r, cells));
            continue;
        }
        const bool is_ended = text[-1] == '\n' || text[-1] == '\r';
        const wk_status status = has_values(cells) ? add_row(r, cells, number, is_ended) : WK_OK;
        CSLDestroy(cells);
        WK_TRY(status);
    }
    return finish_table(r);
}

wk_status wk_open_meteo_csv_read(const wk_weather_file *file, json_t **root, wk_error *err)
{
    const char *text = find_header(file->bytes), *id;
    reader r = {file->name, wk_csv_separator(text), json_object(), json_object(), .err = err};
    *root = json_array();
    wk_status status =
        *root && r.places && r.sections ? read_tables(&r, text) : WK_FAIL_MEMORY(err);
    json_t *place;
    json_object_foreach(r.places, id, place)
    {
        if (status == WK_OK && json_array_append(*root, place))
            status = WK_FAIL_MEMORY(err);
    }
    json_decref(r.places);
    json_decref(r.sections);
    json_decref(r.units);
    CSLDestroy(r.titles);
    return status;
}
