/* What is done with each input. Beyond what the sanitizers find, a refusal must name the file, and
 * a scene that resolves must be one that can be described. */
#include "fuzz.h"

#include "base/numbers.h"
#include "io/batch_table.h"
#include "io/output_names.h"
#include "scene/scene.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <welkin/io.h>

static bool was_read(wk_status status, const wk_error *err)
{
    if (status != WK_OK && status != WK_ERR_MEMORY && !strstr(err->message, INPUT)) {
        fprintf(stderr, "fuzz: no file is named in: %s\n", err->message);
        abort();
    }
    return status == WK_OK;
}

/* Flat ground, since the built-in mountains take long to make. */
static wk_scene *new_scene(void)
{
    wk_scene *scene;
    if (wk_scene_create(&scene, NULL) != WK_OK ||
        wk_scene_set(scene, "terrain", "flat", NULL) != WK_OK)
        abort();
    scene->leaves_models_out = true;
    return scene;
}

static void describe(wk_scene *scene, size_t size)
{
    char *text = NULL;
    wk_error err;
    if ((size % 2 ? wk_scene_describe_text : wk_scene_describe_json)(scene, &text, &err) == WK_OK &&
        !text)
        abort();
    free(text);
}

static bool load(wk_scene *scene, const char *option)
{
    wk_error err;
    return was_read(wk_scene_set(scene, option, "./" INPUT, &err), &err) &&
           was_read(wk_scene_load(scene, &err), &err);
}

/* The outlook itself is read, since the cloudscape of a scene takes far longer than its file. */
static void read_outlook(const wk_outlook *outlook)
{
    wk_weather weather;
    static wk_notes notes;
    wk_error err;
    for (int time = 0; time < outlook->time_count && time < 4; time++) {
        notes.assumed.count = notes.warnings.count = 0;
        const wk_outlook_site site = {outlook->has_place ? outlook->place : (wk_place){47.0, 8.0},
                                      time % 2 ? 900.0 : NAN, 0.0};
        outlook->read(outlook->user, time, site, &weather, &notes, &err);
    }
}

static void read_weather(const char *bytes, size_t size)
{
    (void)bytes;
    wk_scene *scene = new_scene();
    wk_scene_set(scene, "taf", size % 3 ? "prevailing" : "worst", NULL);
    wk_scene_set(scene, "at", size % 5 ? NULL : "47.4,8.5", NULL);
    wk_scene_set(scene, "time", size % 7 ? NULL : "2025-06-10T14:10Z", NULL);
    const bool is_loaded = load(scene, "weather");
    if (is_loaded && scene->outlook.read)
        read_outlook(&scene->outlook);
    else if (is_loaded)
        describe(scene, size);
    wk_scene_destroy(scene);
}

/* Lines like "--fov 40". */
static void set_flags(wk_scene *scene, const char *bytes)
{
    char *copy = strdup(bytes), *rest = copy;
    for (char *line; (line = strsep(&rest, "\n"));) {
        const char *name = strsep(&line, " ");
        wk_error err;
        wk_scene_set(scene, name + strspn(name, "-"), line, &err);
    }
    free(copy);
}

static void set_rows(wk_scene *scene)
{
    wk_table table;
    wk_error err;
    if (was_read(wk_table_read("./" INPUT, NULL, &table, &err), &err)) {
        for (int i = 0; i < table.column_count; i++)
            if (table.columns[i].kind == WK_COLUMN_SCENE)
                table.columns[i].kind = WK_COLUMN_NOTE;
        for (const wk_table_row *row = table.rows; row < table.rows + table.row_count; row++) {
            wk_table_check_name(row, &err);
            wk_table_apply(&table, row, scene, &err);
        }
    }
    wk_table_release(&table);
}

/* Nothing is loaded, so no other file is read and no service is asked. */
static void read_options(const char *bytes, size_t size)
{
    wk_scene *scene = new_scene();
    wk_error err;
    if (strncmp(bytes, "--", 2) == 0)
        set_flags(scene, bytes);
    else if (strcspn(bytes, ",;\t") < strcspn(bytes, ":"))
        set_rows(scene);
    else
        was_read(wk_scene_read(scene, "./" INPUT, &err), &err);
    const char *output = wk_scene_get(scene, "output", 0);
    char path[PATH_MAX];
    if (output) {
        wk_output_path(output, WK_PASS_DEPTH, (int)size, path, &err);
        wk_frame_log_path(output, path);
    }
    wk_scene_set(scene, "terrain", "flat", NULL);
    describe(scene, size);
    wk_scene_destroy(scene);
}

static void read_cloud(const char *bytes, size_t size)
{
    (void)size;
    wk_error err;
    wk_particle_cloud *particles = NULL;
    wk_volume *volume = NULL;
    was_read(strcasestr(bytes, "ply") ? wk_particle_cloud_open(INPUT, &particles, &err)
                                      : wk_volume_open(INPUT, NULL, &volume, &err),
             &err);
    wk_particle_cloud_destroy(particles);
    wk_volume_destroy(volume);
}

static wk_status visit_feature(void *context, const wk_feature *feature, wk_error *err)
{
    (void)err;
    double *sum_m = context;
    for (int i = 0; feature->part_count && i < 2 * feature->part_ends[feature->part_count - 1]; i++)
        *sum_m += feature->points_m[i];
    return WK_OK;
}

static void read_features(const wk_feature_source *source)
{
    const wk_grid region = {47.0, 8.0, -5e3, -5e3, 100.0, 100, 100};
    double sum_m = 0.0;
    wk_error err;
    source->read(source->user, &region, visit_feature, &sum_m, &err);
}

static void read_frame_log(wk_scene *scene)
{
    wk_frame_log *log;
    wk_error err;
    wk_scene_set(scene, "frames", "2:40", NULL);
    if (was_read(wk_frame_log_open(INPUT, scene, &log, &err), &err))
        wk_frame_log_state(log, 3, (const char *[]){INPUT, NULL});
    wk_frame_log_close(log);
}

static void read_place(const char *bytes, size_t size)
{
    wk_scene *scene = new_scene();
    read_tile_name(bytes);
    if (*bytes >= '0' && *bytes <= '9') {
        read_frame_log(scene);
    } else if (strstr(bytes, "\"properties\"")) {
        if (load(scene, "features"))
            read_features(&scene->features);
    } else if (load(scene, "flight")) {
        wk_scene_seek_video(scene, 0.1 * (double)(size % 64));
        describe(scene, size);
    }
    wk_scene_destroy(scene);
}

const fuzz_group *find_group(const char *name)
{
    static const fuzz_group groups[] = {
        {"reports", read_weather}, {"columns", read_weather}, {"grids", read_weather},
        {"options", read_options}, {"clouds", read_cloud},    {"places", read_place},
    };
    for (int i = 0; i < WK_COUNT(groups); i++)
        if (strcmp(groups[i].name, name) == 0)
            return &groups[i];
    return NULL;
}
