/* Scene files and keyframes, written. */
#include "base/error.h"
#include "base/text.h"
#include "io/scene_file.h"
#include "models/run.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <welkin/formats.h>
#include <welkin/save.h>

typedef struct writer {
    const wk_scene *scene;
    const wk_option_value *instead;
    int count;
    char way_back[2 * PATH_MAX]; /* from the file's folder to the working one: "../maps/" */
    yaml_document_t document;
} writer;

static wk_status find_way_back(const char *path, writer *w, wk_error *err)
{
    const char *slash = strrchr(path, '/');
    char folder[PATH_MAX], from[PATH_MAX + 1], to[PATH_MAX + 1];
    snprintf(folder, sizeof folder, "%.*s.", slash ? (int)(slash + 1 - path) : 0, path);
    if (!realpath(folder, from) || !realpath(".", to))
        return WK_FAIL(err, WK_ERR_OUTPUT, "%s: cannot be written: %s", path, strerror(errno));
    /* Each ends in one slash. */
    memcpy(from + (from[1] ? strlen(from) : 0), "/", 2);
    memcpy(to + (to[1] ? strlen(to) : 0), "/", 2);
    size_t shared = 0, used = 0;
    for (size_t i = 0; from[i] && from[i] == to[i]; i++)
        shared = from[i] == '/' ? i + 1 : shared;
    /* Folders with only the root in common are not moved together. */
    for (const char *c = from + shared; shared > 1 && *c && used < PATH_MAX - 4; c++)
        used += *c == '/' ? (size_t)sprintf(w->way_back + used, "../") : 0;
    snprintf(w->way_back + used, sizeof w->way_back - used, "%s", shared > 1 ? to + shared : to);
    return WK_OK;
}

static const char *value_at(const writer *w, const wk_option_row *row, int index)
{
    for (int i = 0; i < w->count; i++)
        if (strcmp(w->instead[i].name, row->option.name) == 0)
            return index == 0 ? w->instead[i].value : NULL;
    return wk_scene_get(w->scene, row->option.name, index);
}

/* 0 if the text is not UTF-8, or memory has run out. */
static int add_text(writer *w, const char *text)
{
    const bool looks_null = !text || strcmp(text, "~") == 0 || strcmp(text, "null") == 0;
    return text ? yaml_document_add_scalar(&w->document, NULL, (const yaml_char_t *)text, -1,
                                           looks_null ? YAML_SINGLE_QUOTED_SCALAR_STYLE
                                                      : YAML_ANY_SCALAR_STYLE)
                : 0;
}

static int add_value(writer *w, const wk_option_row *row, const char *value)
{
    char *moved = wk_value_in_folder(row, value, w->way_back, (int)strlen(w->way_back));
    const int node = add_text(w, moved);
    free(moved);
    return node;
}

static int add_values(writer *w, const wk_option_row *row)
{
    if (!value_at(w, row, 1))
        return add_value(w, row, value_at(w, row, 0));
    const int list = yaml_document_add_sequence(&w->document, NULL, YAML_BLOCK_SEQUENCE_STYLE);
    const char *value;
    for (int i = 0; list && (value = value_at(w, row, i)); i++) {
        const int item = add_value(w, row, value);
        if (!item || !yaml_document_append_sequence_item(&w->document, list, item))
            return 0;
    }
    return list;
}

static wk_status add_options(writer *w, wk_error *err)
{
    const int root = yaml_document_add_mapping(&w->document, NULL, YAML_BLOCK_MAPPING_STYLE);
    if (!root)
        return WK_FAIL_MEMORY(err);
    const wk_option_row *row;
    for (int i = 0; (row = wk_option_row_at(i)); i++) {
        if (!value_at(w, row, 0))
            continue;
        const int key = add_text(w, row->option.name), value = add_values(w, row);
        if (!key || !value || !yaml_document_append_mapping_pair(&w->document, root, key, value))
            return WK_FAIL(err, WK_ERR_OUTPUT, "%s cannot be written as YAML; expected UTF-8",
                           row->option.name);
    }
    return WK_OK;
}

/* Closes a stream from open_memstream, and frees its bytes. */
static wk_status save_stream(FILE *out, bool is_whole, char **bytes, const size_t *size,
                             const char *path, wk_error *err)
{
    is_whole = out && fclose(out) == 0 && is_whole;
    const wk_status status =
        is_whole ? wk_file_write(path, *bytes, *size, err) : WK_FAIL_MEMORY(err);
    free(*bytes);
    return status;
}

static wk_status save_document(yaml_document_t *document, const char *path, wk_error *err)
{
    char *bytes = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&bytes, &size);
    yaml_emitter_t emitter;
    bool is_whole = out && yaml_emitter_initialize(&emitter);
    if (is_whole) {
        yaml_emitter_set_output_file(&emitter, out);
        yaml_emitter_set_unicode(&emitter, 1);
        yaml_emitter_set_width(&emitter, -1);
        is_whole = yaml_emitter_dump(&emitter, document) && yaml_emitter_flush(&emitter);
        yaml_emitter_delete(&emitter);
    }
    return save_stream(out, is_whole, &bytes, &size, path, err);
}

static bool has_unnamed_data(const wk_scene *scene)
{
    for (int i = 0; i < scene->entry_count; i++) {
        const wk_entry *entry = &scene->entries[i];
        if ((entry->volume || (entry->run && entry->run->particles)) &&
            !wk_option_names_file(entry->row, entry->value))
            return true;
    }
    return (scene->terrain.read && !wk_scene_get(scene, "terrain", 0)) ||
           (scene->imagery.read && !wk_scene_get(scene, "imagery", 0)) ||
           (scene->features.read && !wk_scene_get(scene, "features", 0));
}

wk_status wk_scene_write(const wk_scene *scene, const char *path, const wk_option_value *instead,
                         int count, wk_error *err)
{
    if (has_unnamed_data(scene))
        return WK_FAIL(err, WK_ERR_ARGUMENT,
                       "%s: the scene has data that came from no file; expected only options",
                       path);
    writer w = {.scene = scene, .instead = instead, .count = count};
    WK_TRY(find_way_back(path, &w, err));
    if (!yaml_document_initialize(&w.document, NULL, NULL, NULL, 1, 1))
        return WK_FAIL_MEMORY(err);
    wk_status status = add_options(&w, err);
    if (status == WK_OK)
        status = save_document(&w.document, path, err);
    yaml_document_delete(&w.document);
    return status;
}

static void print_number(FILE *out, const char *before, double value, int places)
{
    fprintf(out, "%s%s", before, wk_format_decimal(value, places).text);
}

wk_status wk_flight_write(const char *path, const wk_waypoint *points, int count, wk_error *err)
{
    if (count < 2)
        return WK_FAIL(err, WK_ERR_ARGUMENT, "%s: the flight has %s; expected two or more", path,
                       count == 1 ? "one point" : "no points");
    for (int i = 0; i < count; i++)
        if (!(points[i].video_s >= (i ? points[i - 1].video_s + 1e-3 : 0.0)))
            return WK_FAIL(err, WK_ERR_ARGUMENT,
                           "%s: point %d is at %g s; expected times that rise from 0", path, i + 1,
                           points[i].video_s);
    char *bytes = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&bytes, &size);
    for (int i = 0; out && i < count; i++) {
        const wk_camera *camera = &points[i].camera;
        print_number(out, "- {time: ", points[i].video_s, 3);
        print_number(out, ", at: [", camera->lat_deg, 7);
        print_number(out, ", ", camera->lon_deg, 7);
        print_number(out, ", ", camera->altitude_m, 2);
        print_number(out, "msl], look: [", camera->heading_deg, 2);
        print_number(out, ", ", camera->pitch_deg, 2);
        print_number(out, ", ", camera->roll_deg, 2);
        print_number(out, "], fov: ", camera->fov_deg, 2);
        fputs("}\n", out);
    }
    return save_stream(out, true, &bytes, &size, path, err);
}
