#include "io/load.h"

#include "base/error.h"
#include "base/numbers.h"
#include "io/flight_file.h"
#include "io/live_weather.h"
#include "io/map_files.h"
#include "io/volume_file.h"
#include "io/weather_file.h"
#include "models/run.h"
#include "scene/scene.h"

#include <errno.h>
#include <iconv.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <welkin/io.h>

#define MODEL_LIMIT_MB 1024

static wk_status fail_to_read(const char *path, wk_error *err)
{
    return WK_FAIL(err, WK_ERR_INPUT, "%s: %s", path,
                   errno == ENOENT ? "no such file" : strerror(errno));
}

/* *bytes is the caller's to free, also after a failure. */
static wk_status read_stream(FILE *file, const char *path, int limit_mb, char **bytes, size_t *size,
                             wk_error *err)
{
    const size_t limit = (size_t)limit_mb << 20;
    for (size_t room = 1 << 16;; room = room * 2 < limit ? room * 2 : limit + 1) {
        char *grown = realloc(*bytes, room + 1);
        if (!grown)
            return WK_FAIL_MEMORY(err);
        *bytes = grown;
        *size += fread(grown + *size, 1, room - *size, file);
        grown[*size] = '\0';
        if (ferror(file))
            return fail_to_read(path, err);
        if (*size > limit)
            return WK_FAIL(err, WK_ERR_INPUT, "%s is too large; expected at most %d MB", path,
                           limit_mb);
        if (*size < room)
            return WK_OK;
    }
}

wk_status wk_load_file(const char *path, int limit_mb, char **bytes, size_t *size, wk_error *err)
{
    *bytes = NULL;
    *size = 0;
    FILE *file = fopen(path, "rbe");
    if (!file)
        return fail_to_read(path, err);
    const wk_status status = read_stream(file, path, limit_mb, bytes, size, err);
    fclose(file);
    if (status != WK_OK) {
        free(*bytes);
        *bytes = NULL;
    }
    return status;
}

bool wk_is_utf16(const char *bytes)
{
    return strncmp(bytes, "\xff\xfe", 2) == 0 || strncmp(bytes, "\xfe\xff", 2) == 0;
}

static wk_status convert_utf16(const char *name, char **bytes, size_t *size, wk_error *err)
{
    size_t left = *size, room = left / 2 * 3;
    char *from = *bytes, *text = malloc(room + 1), *to = text;
    if (!text)
        return WK_FAIL_MEMORY(err);
    iconv_t converter = iconv_open("UTF-8", "UTF-16");
    if ((intptr_t)converter != -1) {
        iconv(converter, &from, &left, &to, &room);
        iconv_close(converter);
    }
    free(*bytes);
    *to = '\0';
    *bytes = text;
    *size = (size_t)(to - text);
    return left == 0 && strlen(text) == *size
               ? WK_OK
               : WK_FAIL(err, WK_ERR_INPUT, "%s is damaged UTF-16; expected it saved as UTF-8",
                         name);
}

wk_status wk_text_to_utf8(const char *name, char **bytes, size_t *size, wk_error *err)
{
    if (wk_is_utf16(*bytes))
        return convert_utf16(name, bytes, size, err);
    if (strncmp(*bytes, "\xef\xbb\xbf", 3) == 0) {
        *size -= 3;
        memmove(*bytes, *bytes + 3, *size + 1);
    }
    return WK_OK;
}

wk_status wk_load_text(const char *path, int limit_mb, char **bytes, size_t *size, wk_error *err)
{
    WK_TRY(wk_load_file(path, limit_mb, bytes, size, err));
    const wk_status status = wk_text_to_utf8(path, bytes, size, err);
    if (status != WK_OK) {
        free(*bytes);
        *bytes = NULL;
    }
    return status;
}

static bool is_missing(const char *path)
{
    return access(path, F_OK) != 0 && (errno == ENOENT || errno == ENAMETOOLONG);
}

/* A value that names no file may be a mistyped word, from a list like "flat, builtin". */
static wk_status fail_missing(const char *option, const char *value, const char *expected,
                              const char *word_list, wk_error *err)
{
    const wk_suggestion near = wk_suggest(value, word_list);
    if (*near.text)
        return WK_FAIL(err, WK_ERR_INPUT, "--%s %s: no such file%s", option, value, near.text);
    return WK_FAIL(err, WK_ERR_INPUT, "--%s %.250s: no such file; expected %s or one of %s", option,
                   value, expected, word_list);
}

static void keep_note(void *user, wk_note_kind kind, const char *line)
{
    wk_notes *notes = user;
    wk_note(kind == WK_NOTE_WARNING ? &notes->warnings : &notes->assumed, "%s", line);
}

/* The values of "terrain" since the last that is a word. */
static wk_status open_terrain_files(const wk_scene *scene, const wk_terrain_file_desc *desc,
                                    wk_terrain_source *source, wk_error *err)
{
    const char **paths = calloc(scene->entry_count, sizeof *paths);
    if (!paths)
        return WK_FAIL_MEMORY(err);
    int count = 0;
    for (int i = 0; i < scene->entry_count; i++) {
        if (!wk_entry_is(&scene->entries[i], "terrain"))
            continue;
        paths[count] = scene->entries[i].value;
        count = wk_terrain_kind_of(paths[count]) == WK_TERRAIN_FILE ? count + 1 : 0;
    }
    wk_status status = wk_terrain_open_all(paths, count, desc, source, err);
    if (status != WK_OK && count == 1 && !strchr(*paths, '/') && is_missing(*paths))
        status = fail_missing("terrain", *paths, "an elevation file", "auto, flat, builtin", err);
    free(paths);
    return status;
}

static wk_status load_terrain(wk_scene *scene, wk_error *err)
{
    const wk_settings settings = wk_scene_settings(scene);
    const wk_terrain_kind kind =
        settings.terrain.name ? wk_terrain_kind_of(settings.terrain.name) : WK_TERRAIN_FLAT;
    if (kind != WK_TERRAIN_FILE && kind != WK_TERRAIN_AUTO)
        return WK_OK;

    const wk_place centre = wk_height_map_centre(&settings), at = settings.at.place;
    const double *size_m = settings.terrain.size_m, *range_m = settings.terrain.range_m;
    wk_notes notes = {0};
    const wk_terrain_file_desc desc = {
        .crs = settings.terrain.crs,
        .unit = settings.terrain.unit,
        .encoding = settings.terrain.encoding,
        .tile = settings.terrain.tile,
        .size_m = {wk_given_or(size_m[0], 0.0), wk_given_or(size_m[1], 0.0)},
        .range_m = {wk_given_or(range_m[0], 0.0), wk_given_or(range_m[1], 0.0)},
        .centre_lat_deg = centre.lat_deg,
        .centre_lon_deg = centre.lon_deg,
        .note = keep_note,
        .note_user = &notes,
    };
    wk_terrain_source source;
    const wk_terrain_file_desc online = {.centre_lat_deg = at.lat_deg,
                                         .centre_lon_deg = at.lon_deg,
                                         .note = keep_note,
                                         .note_user = &notes};
    WK_TRY(kind == WK_TERRAIN_AUTO ? wk_terrain_open_online(&online, &source, err)
                                   : open_terrain_files(scene, &desc, &source, err));
    wk_scene_set_terrain(scene, &source);
    scene->terrain_notes = notes;
    return WK_OK;
}

static wk_vdb_desc vdb_desc_of(const wk_volume_spec *spec)
{
    wk_vdb_desc desc = {.grid = *spec->grid ? spec->grid : NULL,
                        .unit_m = wk_given_or(spec->unit_m, 0.0),
                        .keeps_size = !isnan(spec->scale)};
    if (!isnan(spec->is_y_up))
        desc.up = spec->is_y_up == 1 ? 'y' : 'z';
    return desc;
}

static wk_status load_volume(wk_entry *entry, wk_error *err)
{
    wk_cloud_spec spec;
    WK_TRY(wk_cloud_spec_parse(entry->value, &spec, err));
    wk_volume_destroy(entry->volume);
    entry->volume = NULL;
    wk_series_destroy(entry->series);
    entry->series = NULL;
    free(entry->notes);
    entry->notes = calloc(1, sizeof *entry->notes);
    char *path = strndup(entry->value, wk_cloud_file_length(entry->value));
    const wk_volume_file_desc desc = {.time = (int)wk_given_or(spec.volume.time, 0.0),
                                      .radius_um = wk_given_or(spec.radius_um, 0.0),
                                      .note = keep_note,
                                      .note_user = entry->notes,
                                      .vdb = vdb_desc_of(&spec.volume)};
    wk_opened_cloud cloud = {.genus = NAN};
    const wk_status status =
        path && entry->notes ? wk_series_open(path, &desc, spec.volume.periodic == 1, &cloud, err)
                             : WK_FAIL_MEMORY(err);
    if (*cloud.keys && isnan(spec.volume.detail) && isnan(spec.volume.periodic))
        wk_note(&entry->notes->warnings,
                "%.50s is drawn as bare cells; with the keys %s it looks like its model",
                spec.volume.name, cloud.keys);
    entry->volume = cloud.volume;
    entry->series = cloud.series;
    entry->has_genus = !isnan(cloud.genus);
    entry->genus = (wk_genus)wk_given_or(cloud.genus, 0.0);
    free(path);
    return status;
}

static wk_status load_model_files(wk_model_run *run, wk_error *err)
{
    for (int i = 0; i < run->model->key_count; i++) {
        const wk_key *key = &run->model->keys[i];
        if (!wk_key_is_file(key) || !*((wk_key_file *)((char *)run->params + key->offset))->path)
            continue;
        wk_key_file *file = wk_model_run_reopen(run, key);
        char *bytes = NULL;
        wk_volume *field = NULL;
        /* CF wants no hyphen in a name. */
        char names[128];
        snprintf(names, sizeof names, "%s %s", key->name, key->name);
        for (char *c = strchr(names, ' '); c && (c = strchr(c, '-'));)
            *c = '_';
        const wk_volume_file_desc desc = {.variable = names};
        WK_TRY(key->type == WK_KEY_FILE
                   ? wk_load_file(file->path, MODEL_LIMIT_MB, &bytes, &file->size, err)
                   : wk_volume_open(file->path, &desc, &field, err));
        file->bytes = bytes;
        file->field = field;
    }
    return WK_OK;
}

wk_status wk_scene_load(wk_scene *scene, wk_error *err)
{
    return wk_scene_load_rest(scene, 0, err);
}

wk_status wk_scene_load_rest(wk_scene *scene, unsigned kept, wk_error *err)
{
    wk_scene_forget_start(scene);
    for (int i = 0; i < scene->entry_count; i++) {
        wk_entry *entry = &scene->entries[i];
        if (wk_entry_is(entry, "flight")) {
            free(entry->route);
            WK_TRY(wk_route_read(entry->value, &entry->route, err));
        }
        if (wk_entry_is(entry, "weather") && wk_option_names_file(entry->row, entry->value) &&
            is_missing(entry->value)) {
            char words[512];
            snprintf(words, sizeof words, "live, %s", wk_preset_names());
            return fail_missing("weather", entry->value, "a file, a whole report in quotes", words,
                                err);
        }
        if (kept >> WK_DATA_CLOUDS & 1u)
            continue;
        if (entry->run)
            WK_TRY(load_model_files(entry->run, err));
        else if (wk_entry_is(entry, "cloud") && wk_option_names_file(entry->row, entry->value))
            WK_TRY(load_volume(entry, err));
    }
    static const struct {
        wk_data_kind kind;
        wk_status (*load)(wk_scene *, wk_error *);
    } loaders[] = {{WK_DATA_IMAGERY, wk_load_imagery},
                   {WK_DATA_FEATURES, wk_load_features},
                   {WK_DATA_WEATHER, wk_load_weather_files},
                   {WK_DATA_TERRAIN, load_terrain}};
    for (int i = 0; i < WK_COUNT(loaders); i++)
        if (!(kept >> loaders[i].kind & 1u))
            WK_TRY(loaders[i].load(scene, err));
    return wk_load_live_weather(scene, err);
}
