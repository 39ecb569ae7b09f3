#include "io/weather_file.h"

#include "base/error.h"
#include "base/numbers.h"
#include "io/grids/outlook.h"
#include "io/open_meteo.h"
#include "io/report_table.h"
#include "io/sounding.h"
#include "scene/scene.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <zlib.h>

#define HEAD_BYTES (1 << 16)
#define LIMIT_MB 256

static bool is_anything(const wk_weather_file *file)
{
    (void)file;
    return true;
}

static wk_status copy_reports(const wk_weather_file *file, char **text, wk_error *err)
{
    const bool is_zip = strncmp(file->bytes, "PK\3\4", 4) == 0;
    if (is_zip || strncmp(file->bytes, "BZh", 3) == 0)
        return WK_FAIL(err, WK_ERR_INPUT,
                       "%s is packed with %s; expected it unpacked, or with gzip", file->name,
                       is_zip ? "zip" : "bzip2");
    if (strlen(file->bytes) < file->size)
        return WK_FAIL(err, WK_ERR_INPUT,
                       "%s is UTF-16, or binary in no known format; expected UTF-8 text, GRIB, "
                       "NetCDF or GINI, plain or with gzip",
                       file->name);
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

static wk_status read_stream(gzFile stream, wk_weather_file *file, const wk_weather_format **format,
                             wk_error *err)
{
    WK_TRY(read_more(stream, HEAD_BYTES, file, err));
    if (strncmp(file->bytes, "\xEF\xBB\xBF", 3) == 0) {
        file->size -= 3;
        memmove(file->bytes, file->bytes + 3, file->size + 1);
    }
    for (*format = FORMATS; !(*format)->recognises(file);)
        ++*format;
    struct stat facts;
    if ((*format)->reads_in_place && gzdirect(stream) && stat(file->name, &facts) == 0 &&
        S_ISREG(facts.st_mode)) {
        file->is_whole = false;
        return WK_OK;
    }
    WK_TRY(read_more(stream, ((size_t)LIMIT_MB << 20) + 1, file, err));
    if (file->is_whole)
        return WK_OK;
    return WK_FAIL(err, WK_ERR_INPUT, "%s is too large; expected at most %d MB%s", file->name,
                   LIMIT_MB, (*format)->reads_in_place ? ", or a file that is not zipped" : "");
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
