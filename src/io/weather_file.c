#include "io/weather_file.h"

#include "base/error.h"
#include "base/numbers.h"
#include "io/grids/outlook.h"
#include "io/load.h"
#include "io/open_meteo.h"
#include "io/report_table.h"
#include "io/sounding.h"
#include "io/web_page.h"
#include "scene/scene.h"
#include "weather/reports.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <zlib.h>

#define HEAD_BYTES (1 << 16)
#define LIMIT_MB 256
#define SEARCHED_MB 4
#define MOST_TITLE_LINES 4

bool wk_holds_json(const char *text)
{
    for (int line = 0; line < MOST_TITLE_LINES; line++, text += strcspn(text, "\r\n")) {
        text += strspn(text, " \t\r\n");
        const char *inner = text + strspn(text, "[{ \t\r\n");
        if (inner > text && (*inner == '"' || *inner == ']'))
            return true;
    }
    return false;
}

static bool is_anything(const wk_weather_file *file)
{
    (void)file;
    return true;
}

/* What people save by mistake, and how each starts. */
static const struct {
    const char *start, *name;
} UNREAD_FORMATS[] = {
    {"PK\3\4", "packed with zip, or a spreadsheet or document"},
    {"BZh", "packed with bzip2"},
    {"\3757zXZ", "packed with xz"},
    {"{\\rtf", "rich text (RTF)"},
    {"%PDF-", "a PDF"},
    {"\211PNG", "a PNG picture"},
    {"\377\330\377", "a JPEG picture"},
    {"BUFR", "BUFR"},
};

/* A huge file of something else is not searched to its end. */
static bool has_early_report(const wk_weather_file *file)
{
    const size_t most = (size_t)SEARCHED_MB << 20;
    if (file->size <= most)
        return true;
    const char *text = file->bytes, kept = file->bytes[most];
    wk_report report;
    file->bytes[most] = '\0';
    const bool has_report = wk_next_report(&text, &report);
    file->bytes[most] = kept;
    return has_report;
}

static wk_status copy_reports(const wk_weather_file *file, char **text, wk_error *err)
{
    const char *kind =
        strlen(file->bytes) < file->size ? "binary in no known format, or unmarked UTF-16" : NULL;
    for (int i = 0; i < WK_COUNT(UNREAD_FORMATS); i++)
        if (strncmp(file->bytes, UNREAD_FORMATS[i].start, strlen(UNREAD_FORMATS[i].start)) == 0)
            kind = UNREAD_FORMATS[i].name;
    kind = file->size == 0 ? "empty" : kind;
    if (kind)
        return WK_FAIL(err, WK_ERR_INPUT,
                       "%s is %s; expected plain text, GRIB, NetCDF or GINI, unpacked or with gzip",
                       file->name, kind);
    if (!has_early_report(file))
        return WK_FAIL(err, WK_ERR_INPUT,
                       "%s holds no report in its first %d MB; expected METAR or TAF lines",
                       file->name, SEARCHED_MB);
    *text = strdup(file->bytes);
    return *text ? WK_OK : WK_FAIL_MEMORY(err);
}

/* The first that recognises a file reads it. */
static const wk_weather_format FORMATS[] = {
    {"a grid", wk_is_grid, .open = wk_grids_open, .reads_in_place = true},
    {"Open-Meteo", wk_is_open_meteo, .open = wk_open_meteo_open},
    {"a sounding", wk_is_sounding, .open = wk_sounding_open},
    {"a table of reports", wk_is_report_table, .to_reports = wk_report_table_text},
    {"reports", is_anything, .to_reports = copy_reports},
};

/* Reads on until the file ends, or its size is `most`. */
static wk_status read_more(gzFile stream, size_t most, wk_weather_file *file, wk_error *err)
{
    while (!file->is_whole && file->size < most) {
        const size_t room = (size_t)fmin(fmax(2.0 * (double)file->size, HEAD_BYTES), (double)most);
        char *grown = realloc(file->bytes, room + 1);
        if (!grown)
            return WK_FAIL_MEMORY(err);
        file->bytes = grown;
        file->size += gzfread(grown + file->size, 1, room - file->size, stream);
        grown[file->size] = '\0';
        file->is_whole = file->size < room;
        int fault;
        gzerror(stream, &fault);
        if (fault != Z_OK)
            return WK_FAIL(err, WK_ERR_INPUT, "%s: %s", file->name,
                           fault == Z_ERRNO ? strerror(errno) : "its gzip is damaged or cut short");
    }
    return WK_OK;
}

static wk_status read_rest(gzFile stream, wk_weather_file *file, const char *advice, wk_error *err)
{
    WK_TRY(read_more(stream, ((size_t)LIMIT_MB << 20) + 1, file, err));
    return file->is_whole ? WK_OK
                          : WK_FAIL(err, WK_ERR_INPUT, "%s is too large; expected at most %d MB%s",
                                    file->name, LIMIT_MB, advice);
}

/* Leaves plain UTF-8 of a text in UTF-16, and of a web page. */
static wk_status unwrap(gzFile stream, wk_weather_file *file, wk_error *err)
{
    if (wk_is_utf16(file->bytes))
        WK_TRY(read_rest(stream, file, "", err));
    WK_TRY(wk_text_to_utf8(file->name, &file->bytes, &file->size, err));
    if (wk_is_grid(file) || !wk_is_web_page(file->bytes))
        return WK_OK;
    WK_TRY(read_rest(stream, file, "", err));
    file->size = wk_strip_web_page(file->bytes);
    return WK_OK;
}

static wk_status read_stream(gzFile stream, wk_weather_file *file, const wk_weather_format **format,
                             wk_error *err)
{
    WK_TRY(read_more(stream, HEAD_BYTES, file, err));
    WK_TRY(unwrap(stream, file, err));
    for (*format = FORMATS; !(*format)->recognises(file);)
        ++*format;
    if (!(*format)->reads_in_place)
        return read_rest(stream, file, "", err);
    struct stat facts;
    if (!gzdirect(stream) || stat(file->name, &facts) != 0 || !S_ISREG(facts.st_mode))
        return read_rest(stream, file, ", or a file that is not zipped", err);
    file->is_whole = false;
    return WK_OK;
}

static wk_status read_file(wk_weather_file *file, const wk_weather_format **format, wk_error *err)
{
    gzFile stream = gzopen(file->name, "rbe");
    if (!stream)
        return WK_FAIL(err, WK_ERR_INPUT, "%s: %s", file->name, strerror(errno));
    const wk_status status = read_stream(stream, file, format, err);
    gzclose(stream);
    return status;
}

/* Reads the entry's file, if it names one. *format stays NULL for reports and presets. */
static wk_status read_entry(wk_entry *entry, wk_weather_files *files,
                            const wk_weather_format **format, wk_error *err)
{
    if (!wk_option_names_file(entry->row, entry->value))
        return WK_OK;
    wk_weather_file *file = &files->items[files->count++];
    *file = (wk_weather_file){.name = entry->value};
    free(entry->content);
    entry->content = NULL;
    WK_TRY(read_file(file, format, err));
    if ((*format)->open)
        return WK_OK;
    const wk_status status = (*format)->to_reports(file, &entry->content, err);
    free(file->bytes);
    files->count--;
    *format = NULL;
    return status;
}

static wk_status read_entries(wk_scene *scene, wk_weather_files *files, wk_error *err)
{
    const wk_entry *first = NULL;
    const wk_weather_format *first_format = NULL;
    for (int i = 0; i < scene->entry_count; i++) {
        wk_entry *entry = &scene->entries[i];
        if (!wk_entry_is(entry, "weather"))
            continue;
        const wk_weather_format *format = NULL;
        WK_TRY(read_entry(entry, files, &format, err));
        if (!first) {
            first = entry;
            first_format = format;
        } else if (format != first_format) {
            return WK_FAIL(err, WK_ERR_INPUT,
                           "weather mixes %s (%.100s) with %s (%.100s); expected one kind",
                           first_format ? first_format->name : "reports", first->value,
                           format ? format->name : "reports", entry->value);
        }
    }
    if (!first_format)
        return WK_OK;
    wk_outlook outlook = {0};
    WK_TRY(first_format->open(files, &outlook, err));
    wk_scene_set_outlook(scene, &outlook, files->notes);
    return WK_OK;
}

wk_status wk_load_weather_files(wk_scene *scene, wk_error *err)
{
    wk_notes notes = {0};
    wk_weather_files files = {.items = calloc((size_t)scene->entry_count + 1, sizeof *files.items),
                              .scene = scene,
                              .notes = &notes};
    if (!files.items)
        return WK_FAIL_MEMORY(err);
    const wk_status status = read_entries(scene, &files, err);
    for (int i = 0; i < files.count; i++)
        free(files.items[i].bytes);
    free(files.items);
    return status;
}
