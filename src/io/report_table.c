/* Only the raw report is taken from a row, with its date and its station's position. The services'
 * decoded values are left, so that a report gives one sky however it is saved. */
#include "io/report_table.h"

#include "base/error.h"
#include "base/numbers.h"
#include "base/quantity.h"
#include "base/timestamp.h"
#include "io/csv.h"
#include "io/iowa_row.h"
#include "weather/reports.h"
#include "weather/words.h"

#include <cpl_error.h>
#include <cpl_minixml.h>
#include <cpl_string.h>
#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define AVIATION_WEATHER                                                                           \
    "aviationweather.gov (NOAA), public domain. The picture is no official product"
#define IOWA_MESONET "Iowa Environmental Mesonet, public domain"
#define MOST_LINES_BEFORE_HEADER 20
#define TREE_LIMIT_MB 32 /* JSON and XML take many times their size in memory */

typedef enum field {
    RAW,
    TIME,
    LATITUDE,
    LONGITUDE,
    ELEVATION,
    FIELDS
} field;

static const char *const names[FIELDS][6] = {
    [RAW] = {"raw_text", "rawOb", "rawTAF", "metar"},
    [TIME] = {"observation_time", "obsTime", "issue_time", "issueTime", "valid"},
    [LATITUDE] = {"latitude", "lat"},
    [LONGITUDE] = {"longitude", "lon"},
    [ELEVATION] = {"elevation_m", "elev", "elevation"},
};

typedef struct table {
    const char *name;
    FILE *out;
    int row_count;
    char odd_time[40]; /* the first that cannot be read */
} table;

static void write_row(table *t, const char *const cells[FIELDS])
{
    wk_report report;
    const char *raw = cells[RAW];
    if (!raw || !wk_next_report(&raw, &report))
        return;
    const char *time = cells[TIME] ? cells[TIME] : "";
    double value;
    const char *rest = wk_scan_number(time, &value);
    const bool is_unix_time = rest && !*rest && value > 1e8 && value < 7e9;
    const wk_timestamp stamp = wk_format_timestamp(is_unix_time ? value : 0);
    time = is_unix_time ? stamp.text : time;
    char date[11];
    snprintf(date, sizeof date, "%.10s", *time ? time : "?");
    if (*time && !wk_matches(date, "####(-|/)##(-|/)##") && !*t->odd_time)
        snprintf(t->odd_time, sizeof t->odd_time, "%.39s", time);
    fprintf(t->out, WK_REPORT_LABEL "%s", date);
    for (int i = LATITUDE;
         i < FIELDS && cells[i] && (rest = wk_scan_number(cells[i], &value)) && *rest != ','; i++)
        fprintf(t->out, " %.*s", (int)(rest - cells[i]), cells[i]);
    fputc('\n', t->out);
    for (const char *c = wk_skip_blanks(cells[RAW]); *c; c++)
        fputc((unsigned char)*c < ' ' ? ' ' : *c, t->out);
    fputs("=\n", t->out);
    t->row_count++;
}

/* A number is written by Jansson, whose point does not follow the locale. */
static const char *json_cell(const json_t *value, char room[32])
{
    if (!json_is_number(value))
        return json_string_value(value);
    const size_t length = json_dumpb(value, room, 31, JSON_ENCODE_ANY | JSON_REAL_PRECISION(12));
    room[length < 32 ? length : 0] = '\0';
    return room;
}

static void read_json_row(table *t, const json_t *row)
{
    const json_t *point = json_object_get(json_object_get(row, "geometry"), "coordinates");
    row = json_object_get(row, "properties") ? json_object_get(row, "properties") : row;
    const json_t *values[FIELDS] = {
        [LONGITUDE] = json_array_get(point, 0), [LATITUDE] = json_array_get(point, 1)};
    const char *cells[FIELDS];
    char rooms[FIELDS][32];
    for (int i = 0; i < FIELDS; i++) {
        for (const char *const *name = names[i]; *name && !values[i]; name++)
            values[i] = json_object_get(row, *name);
        cells[i] = json_cell(values[i], rooms[i]);
    }
    write_row(t, cells);
    /* A METAR may come with its station's TAF. */
    if (json_object_get(row, "rawOb")) {
        cells[RAW] = json_string_value(json_object_get(row, "rawTaf"));
        write_row(t, cells);
    }
}

static wk_status read_json(table *t, const char *text, wk_error *err)
{
    json_error_t flaw;
    json_t *root = json_loads(text, 0, &flaw);
    if (!root && flaw.line < 0)
        return WK_FAIL_MEMORY(err);
    if (!root)
        return WK_FAIL(err, WK_ERR_INPUT, "%.200s, line %d: %s; expected whole JSON", t->name,
                       flaw.line, flaw.text);
    const json_t *rows = json_is_array(root) ? root : json_object_get(root, "features");
    if (!rows)
        read_json_row(t, root);
    for (size_t i = 0; i < json_array_size(rows); i++)
        read_json_row(t, json_array_get(rows, i));
    json_decref(root);
    return WK_OK;
}

static wk_status read_xml(table *t, const char *text, wk_error *err)
{
    CPLPushErrorHandler(CPLQuietErrorHandler);
    CPLXMLNode *root = CPLParseXMLString(text);
    CPLPopErrorHandler();
    if (!root)
        return WK_FAIL(err, WK_ERR_INPUT, "%.200s: %.200s; expected whole XML", t->name,
                       CPLGetLastErrorMsg());
    const CPLXMLNode *data = CPLSearchXMLNode(root, "=data");
    for (const CPLXMLNode *row = data ? data->psChild : NULL; row; row = row->psNext) {
        const char *cells[FIELDS] = {NULL};
        for (int i = 0; i < FIELDS && row->eType == CXT_Element; i++)
            for (const char *const *name = names[i]; *name && !cells[i]; name++)
                cells[i] = CPLGetXMLValue(row, *name, NULL);
        write_row(t, cells);
    }
    CPLDestroyXMLNode(root);
    return WK_OK;
}

typedef struct header {
    int columns[FIELDS]; /* -1 for one that is absent */
    char separator;
    bool is_iowas;
    const char *line; /* NULL if there is no header */
} header;

/* aviationweather.gov once wrote five lines before it, and the Mesonet writes comments. */
static header find_header(const char *text)
{
    header found = {.line = NULL};
    for (int line = 0; line < MOST_LINES_BEFORE_HEADER && *text && !found.line; line++) {
        const char *start = text;
        found.separator = wk_csv_separator(text);
        char **cells = wk_csv_next_cells(&text, found.separator);
        for (int i = 0; i < FIELDS; i++) {
            found.columns[i] = -1;
            for (const char *const *name = names[i]; *name && found.columns[i] < 0; name++)
                found.columns[i] = CSLFindString(cells, *name);
        }
        found.is_iowas = CSLFindString(cells, "station") >= 0 && CSLFindString(cells, "valid") >= 0;
        if (found.is_iowas || (found.columns[RAW] >= 0 && found.columns[TIME] >= 0))
            found.line = start;
        CSLDestroy(cells);
    }
    return found;
}

static wk_status read_csv(table *t, const header *head, wk_error *err)
{
    const char *text = head->line;
    char **titles = wk_csv_next_cells(&text, head->separator), decoded[WK_MAX_REPORT];
    const bool has_sky = head->columns[RAW] >= 0 || CSLFindString(titles, "skyc1") >= 0;
    bool is_cut = false;
    while (*text && has_sky) {
        char **row = wk_csv_next_cells(&text, head->separator);
        is_cut = !strchr("\r\n", text[-1]) && CSLCount(row) > 1 && CSLCount(row) < CSLCount(titles);
        const char *cells[FIELDS];
        for (int i = 0; i < FIELDS; i++)
            cells[i] = CSLGetField(row, head->columns[i]);
        if (head->columns[RAW] < 0) {
            wk_iowa_report(titles, row, decoded);
            cells[RAW] = decoded;
        }
        write_row(t, cells);
        CSLDestroy(row);
    }
    CSLDestroy(titles);
    if (is_cut)
        return WK_FAIL(err, WK_ERR_INPUT,
                       "%.200s is cut short in its last row; expected a value for each column",
                       t->name);
    return has_sky
               ? WK_OK
               : WK_FAIL(err, WK_ERR_INPUT,
                         "%.200s does not give the sky; expected a column metar or skyc1", t->name);
}

static const char *opening(const char *text)
{
    while (*(text = wk_skip_blanks(text)) == '\r' || *text == '\n')
        text++;
    return text;
}

static bool is_json(const char *text)
{
    return (*text == '[' && *opening(text + 1) == ']') ||
           (wk_holds_json(text) && (strstr(text, "\"rawOb\"") || strstr(text, "\"rawTAF\"")));
}

static bool is_xml(const char *text)
{
    return strstr(text, "<response") && strstr(text, "<data");
}

bool wk_is_report_table(const wk_weather_file *file)
{
    const char *text = opening(file->bytes);
    return is_json(text) || is_xml(text) || find_header(text).line;
}

wk_status wk_report_table_text(const wk_weather_file *file, char **text, wk_error *err)
{
    *text = NULL;
    if (strlen(file->bytes) < file->size)
        return WK_FAIL(err, WK_ERR_INPUT, "%.200s has a zero byte; expected only text", file->name);
    const char *start = opening(file->bytes);
    const bool is_tree = is_json(start) || is_xml(start);
    if (is_tree && file->size > (size_t)TREE_LIMIT_MB << 20)
        return WK_FAIL(err, WK_ERR_INPUT,
                       "%.200s is too large; expected at most %d MB of JSON or XML", file->name,
                       TREE_LIMIT_MB);
    size_t size;
    table t = {file->name, open_memstream(text, &size), .odd_time = ""};
    if (!t.out)
        return WK_FAIL_MEMORY(err);
    const header head = is_tree ? (header){0} : find_header(start);
    fprintf(t.out, WK_REPORT_CREDIT "%s\n", head.is_iowas ? IOWA_MESONET : AVIATION_WEATHER);
    wk_status status = head.line       ? read_csv(&t, &head, err)
                       : is_xml(start) ? read_xml(&t, start, err)
                                       : read_json(&t, start, err);
    const bool is_whole = !ferror(t.out);
    if ((fclose(t.out) != 0 || !is_whole) && status == WK_OK)
        status = WK_FAIL_MEMORY(err);
    if (status == WK_OK && *t.odd_time)
        status =
            WK_FAIL(err, WK_ERR_INPUT, "%.200s has the time %s; expected one like 2025-06-21 19:53",
                    file->name, t.odd_time);
    if (status == WK_OK && t.row_count == 0)
        status = WK_FAIL(err, WK_ERR_INPUT,
                         "%.200s is an empty table; expected a METAR or TAF in it", file->name);
    if (status != WK_OK) {
        free(*text);
        *text = NULL;
    }
    return status;
}
