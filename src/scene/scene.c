/* A scene keeps its options as text, so that setting, replacing and forgetting one are the same
 * for all of them. */
#include "scene/scene.h"

#include "base/error.h"
#include "base/numbers.h"
#include "models/run.h"
#include "scene/route.h"

#include <stdlib.h>
#include <string.h>

wk_status wk_scene_create(wk_scene **out, wk_error *err)
{
    *out = calloc(1, sizeof **out);
    return *out ? WK_OK : WK_FAIL_MEMORY(err);
}

static void release_terrain(wk_terrain_source *source)
{
    if (source->release)
        source->release(source->user);
    *source = (wk_terrain_source){0};
}

static void free_entry(const wk_entry *entry)
{
    free(entry->value);
    free(entry->content);
    wk_volume_destroy(entry->volume);
    wk_series_destroy(entry->series);
    wk_model_run_destroy(entry->run);
    free(entry->notes);
    free(entry->route);
}

void wk_scene_destroy(wk_scene *scene)
{
    if (!scene)
        return;
    for (int i = 0; i < scene->entry_count; i++)
        free_entry(&scene->entries[i]);
    free(scene->entries);
    wk_scene_forget_start(scene);
    release_terrain(&scene->terrain);
    release_terrain(&scene->builtin);
    wk_scene_set_imagery(scene, NULL);
    wk_scene_set_features(scene, NULL);
    wk_outlook_release(&scene->outlook);
    free(scene);
}

bool wk_entry_is(const wk_entry *entry, const char *name)
{
    return name && strcmp(entry->row->option.name, name) == 0;
}

/* Drops the option's values, or with keeps_list only those that may be overridden. */
static void forget(wk_scene *scene, const char *name, bool keeps_list)
{
    int kept = 0;
    for (int i = 0; i < scene->entry_count; i++) {
        const wk_entry entry = scene->entries[i];
        if (wk_entry_is(&entry, name) && (entry.is_overridable || !keeps_list))
            free_entry(&entry);
        else
            scene->entries[kept++] = entry;
    }
    scene->entry_count = kept;
}

static int count_firm_values(const wk_scene *scene, const char *name)
{
    int count = 0;
    for (int i = 0; i < scene->entry_count; i++)
        count += wk_entry_is(&scene->entries[i], name) && !scene->entries[i].is_overridable;
    return count;
}

/* Checks the value, and makes room for one more entry. */
static wk_status admit(wk_scene *scene, const wk_option_row *row, const char *value, wk_error *err)
{
    const wk_option *option = &row->option;
    wk_settings scratch = wk_settings_blank();
    WK_TRY(wk_option_parse(row, value, &scratch, err));
    if (count_firm_values(scene, row->rival))
        return WK_FAIL(err, WK_ERR_ARGUMENT, "%s conflicts with %s; expected one of the two",
                       option->name, row->rival);
    if (option->max_repeats && count_firm_values(scene, option->name) == option->max_repeats)
        return WK_FAIL(err, WK_ERR_ARGUMENT, "%s is given too often; expected at most %d values",
                       option->name, option->max_repeats);

    wk_entry *entries = realloc(scene->entries, (scene->entry_count + 1) * sizeof *entries);
    if (!entries)
        return WK_FAIL_MEMORY(err);
    scene->entries = entries;
    return WK_OK;
}

static char *trimmed_copy(const char *text)
{
    static const char spaces[] = " \t\r\n";
    text += strspn(text, spaces);
    size_t length = strlen(text);
    while (length && strchr(spaces, text[length - 1]))
        length--;
    return strndup(text, length);
}

static wk_status add_value(wk_scene *scene, const wk_option_row *row, const char *value,
                           wk_error *err)
{
    char *copy = trimmed_copy(value);
    wk_status status = copy ? admit(scene, row, copy, err) : WK_FAIL_MEMORY(err);
    wk_model_run *run = NULL;
    if (status == WK_OK && row->parts[0].type == WK_PART_CLOUD && wk_cloud_model(copy))
        status = wk_model_run_create(copy, &run, err);
    if (status != WK_OK) {
        free(copy);
        return status;
    }
    forget(scene, row->rival, false);
    forget(scene, row->option.name, row->option.max_repeats > 0);
    scene->entries[scene->entry_count++] = (wk_entry){.row = row, .value = copy, .run = run};
    return WK_OK;
}

wk_status wk_scene_set(wk_scene *scene, const char *name, const char *value, wk_error *err)
{
    const wk_option_row *row;
    WK_TRY(wk_option_row_find(name, &row, err));
    const bool is_quality = strcmp(row->option.name, "quality") == 0;
    if (!is_quality)
        wk_scene_forget_start(scene);
    if (value)
        WK_TRY(add_value(scene, row, value, err));
    else
        forget(scene, row->option.name, false);
    if (is_quality)
        wk_scene_restate_quality(scene);
    if (strcmp(row->option.name, "terrain") == 0)
        wk_scene_set_terrain(scene, NULL);
    if (strcmp(row->option.name, "imagery") == 0)
        wk_scene_set_imagery(scene, NULL);
    if (strcmp(row->option.name, "features") == 0)
        wk_scene_set_features(scene, NULL);
    if (strcmp(row->option.name, "weather") == 0)
        wk_scene_set_outlook(scene, NULL, NULL);
    return WK_OK;
}

const char *wk_scene_get(const wk_scene *scene, const char *name, int index)
{
    const wk_option_row *row;
    if (wk_option_row_find(name, &row, NULL) != WK_OK)
        return NULL;
    for (int i = 0; i < scene->entry_count; i++)
        if (scene->entries[i].row == row && index-- == 0)
            return scene->entries[i].value;
    return NULL;
}

void wk_scene_begin_overrides(wk_scene *scene)
{
    for (int i = 0; i < scene->entry_count; i++)
        scene->entries[i].is_overridable = true;
}

void wk_scene_set_terrain(wk_scene *scene, const wk_terrain_source *source)
{
    wk_scene_forget_start(scene);
    release_terrain(&scene->terrain);
    memset(&scene->terrain_notes, 0, sizeof scene->terrain_notes);
    if (source)
        scene->terrain = *source;
}

void wk_scene_set_outlook(wk_scene *scene, const wk_outlook *outlook, const wk_notes *notes)
{
    wk_scene_forget_start(scene);
    wk_outlook_release(&scene->outlook);
    memset(&scene->outlook_notes, 0, sizeof scene->outlook_notes);
    if (outlook)
        scene->outlook = *outlook;
    if (notes)
        scene->outlook_notes = *notes;
}

wk_settings wk_scene_settings(const wk_scene *scene)
{
    wk_settings settings = wk_settings_blank();
    const wk_option_row *row;
    for (int i = 0; (row = wk_option_row_at(i)); i++)
        if (row->option.default_value && !wk_scene_get(scene, row->option.name, 0))
            wk_option_parse(row, row->option.default_value, &settings, NULL);
    for (int i = 0; i < scene->entry_count; i++) {
        const wk_entry *entry = &scene->entries[i];
        wk_option_parse(entry->row, entry->value, &settings, NULL);
        if (entry->route) {
            settings.route = entry->route;
            settings.at.place = entry->route->keys[0].at.place;
        }
        if (wk_entry_is(entry, "cloud") && settings.clouds.count > 0) {
            wk_cloud_spec *spec = &settings.clouds.specs[settings.clouds.count - 1];
            spec->run = entry->run;
            spec->volume.data = entry->series ? wk_series_first(entry->series) : entry->volume;
            spec->volume.series = entry->series;
            spec->volume.notes = entry->notes;
            if (entry->has_genus)
                spec->volume.genus = wk_given_or(spec->volume.genus, entry->genus);
        }
    }
    settings.eye = settings.at;
    if (!isnan(settings.origin.lat_deg))
        settings.at.place = settings.origin;
    return settings;
}

wk_place wk_height_map_centre(const wk_settings *settings)
{
    if (!isnan(settings->terrain.centre.lat_deg))
        return settings->terrain.centre;
    return isnan(settings->at.place.lat_deg) ? WK_DEFAULT_PLACE : settings->at.place;
}

wk_renderer_desc wk_scene_renderer_desc(const wk_scene *scene)
{
    const wk_settings settings = wk_scene_settings(scene);
    return (wk_renderer_desc){(wk_device_kind)settings.device, (int)settings.threads};
}

wk_grid_desc wk_scene_grid_desc(const wk_scene *scene)
{
    const wk_settings settings = wk_scene_settings(scene);
    return (wk_grid_desc){wk_scene_get(scene, "extent", 0) ? settings.extent_m : 0.0,
                          wk_given_or(settings.cell_m, 0.0), wk_given_or(settings.level_m, 0.0)};
}

void wk_scene_seek(wk_scene *scene, double elapsed_s)
{
    scene->elapsed_s = elapsed_s;
    scene->video_s = NAN;
    scene->was_sought = true;
}

void wk_scene_seek_video(wk_scene *scene, double video_s)
{
    scene->elapsed_s = NAN;
    scene->video_s = video_s;
    scene->was_sought = true;
}

wk_film wk_scene_film(const wk_scene *scene)
{
    const wk_settings settings = wk_scene_settings(scene);
    const wk_route *route = settings.route;
    const double duration_s =
        wk_given_or(settings.duration_s,
                    route ? wk_given_or(route->keys[route->count - 1].video_s, WK_FLIGHT_S) : NAN);
    const double last = wk_given_or(settings.last_frame, settings.first_frame);
    /* 1.1 s at 10 a second is 11 frames, though the product rounds to more. */
    const double count =
        wk_given_or(ceil(duration_s * settings.fps * (1.0 - 1e-12)), wk_given_or(last + 1.0, 0.0));
    return (wk_film){.duration_s = duration_s,
                     .fps = settings.fps,
                     .speed = settings.speed,
                     .frame_count = (int)count,
                     .first_frame = (int)wk_given_or(settings.first_frame, 0.0),
                     .last_frame = (int)wk_given_or(last, count - 1.0),
                     .resumes = settings.resumes};
}

static const char *line_at(const wk_note_list *list, int index)
{
    return index >= 0 && index < list->count ? list->lines[index] : NULL;
}

const char *wk_scene_assumption(const wk_scene *scene, int index)
{
    return line_at(&scene->notes.assumed, index);
}

const char *wk_scene_warning(const wk_scene *scene, int index)
{
    return line_at(&scene->notes.warnings, index);
}

const char *wk_scene_credit(const wk_scene *scene, int index)
{
    const char *const credits[] = {scene->world.source.credit, scene->terrain.credit};
    for (int i = 0; i < WK_COUNT(credits); i++)
        if (credits[i] && *credits[i] && index-- == 0)
            return credits[i];
    return NULL;
}
