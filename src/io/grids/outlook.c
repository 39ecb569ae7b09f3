#include "io/grids/outlook.h"

#include "base/error.h"
#include "base/numbers.h"
#include "base/timestamp.h"
#include "io/grids/column.h"
#include "io/grids/resolved.h"
#include "io/grids/window.h"
#include "scene/scene.h"
#include "weather/rules.h"

#include <stdio.h>
#include <string.h>

#define KEPT_TIMES 3

typedef struct grids {
    wk_grid_index index;
    wk_grid_timeline timeline;
    int recent[KEPT_TIMES]; /* the times last read, from the latest */
    wk_grid_field **fields; /* that the latest needs */
    int field_count;
    wk_series *volumes;
} grids;

static void want(grids *g, const wk_grid_sample *sample)
{
    wk_grid_field *const own[] = {sample ? sample->field : NULL, sample ? sample->earlier : NULL};
    for (int i = 0; i < 2 && own[i]; i++) {
        bool is_listed = false;
        for (int k = g->field_count - 1; k >= 0 && k >= g->field_count - 3; k--)
            is_listed |= g->fields[k] == own[i];
        own[i]->last_time = g->recent[0];
        if (!is_listed)
            g->fields[g->field_count++] = own[i];
    }
}

static void seek(grids *g, int time)
{
    int at = 0;
    while (at < KEPT_TIMES - 1 && g->recent[at] != time)
        at++;
    const int dropped = g->recent[at];
    memmove(g->recent + 1, g->recent, sizeof *g->recent * (size_t)at);
    g->recent[0] = time;
    g->field_count = 0;
    for (int i = 0; i < g->timeline.series_count; i++) {
        wk_grid_series *series = &g->timeline.series[i];
        wk_grid_series_seek(series, g->timeline.times_s[time]);
        want(g, series->before);
        want(g, series->after);
    }
    for (int i = 0; i < g->index.field_count && dropped != time; i++) {
        wk_grid_field *field = &wk_grid_fields(&g->index)[i];
        if (field->last_time == dropped) {
            free(field->values);
            field->values = NULL;
        }
    }
}

static wk_status check_inside(const grids *g, wk_place place, wk_error *err)
{
    const wk_grid_series *lead = g->timeline.lead;
    const wk_grid_sample *const samples[] = {lead->before ? lead->before : lead->after,
                                             lead->after};
    for (int i = 0; i < 2; i++)
        if (samples[i] && wk_grid_map_locate(samples[i]->field->map, place)->is_inside)
            return WK_OK;
    if (!samples[0])
        return WK_OK;
    char range[160] = "";
    const wk_grid_field *field = samples[0]->field;
    if (err)
        wk_grid_map_describe(field->map, range, sizeof range);
    return WK_FAIL(err, WK_ERR_INPUT,
                   "the place %.3f,%.3f is outside the grid of %.200s; expected %s", place.lat_deg,
                   place.lon_deg, g->index.files[field->file].name, range);
}

static wk_status read_column(grids *g, int time, wk_place place, wk_column *column, wk_notes *notes,
                             wk_error *err)
{
    if (time != g->recent[0])
        seek(g, time);
    WK_TRY(check_inside(g, place, err));
    wk_grid_values values;
    if (!wk_grid_sample_all(&g->index, &g->timeline, place, &values, notes)) {
        WK_TRY(wk_grid_load(&g->index, g->fields, g->field_count, place, err));
        wk_grid_sample_all(&g->index, &g->timeline, place, &values, notes);
    }
    if (wk_grid_make_column(&g->timeline, &values, column, notes))
        return WK_OK;
    const wk_grid_field *lead = g->timeline.lead->samples->field;
    return WK_FAIL(err, WK_ERR_INPUT,
                   "%.200s: its %s at %.3f,%.3f is missing or impossible at %s; expected a place "
                   "that it has values for",
                   g->index.files[lead->file].name, wk_grid_meanings[lead->quantity].name,
                   place.lat_deg, place.lon_deg,
                   wk_format_timestamp(g->timeline.times_s[time]).text);
}

wk_status wk_grids_column(const wk_outlook *outlook, int time, wk_place place, wk_column *column,
                          wk_notes *notes, wk_error *err)
{
    return read_column(outlook->user, time, place, column, notes, err);
}

static double cell_of(const grids *g, const wk_grid_field *field)
{
    return field->map->cell_m * wk_grid_block(&g->index, field);
}

static wk_status read_weather(void *user, int time, wk_outlook_site site, wk_weather *weather,
                              wk_notes *notes, wk_error *err)
{
    grids *g = user;
    wk_grid_set_reach(&g->index, site.reach_m);
    wk_column column;
    WK_TRY(read_column(g, time, site.place, &column, notes, err));
    const double cell_m = cell_of(g, g->timeline.lead->samples->field);
    wk_column_weather(&column, site, g->timeline.times_s[time], cell_m, weather,
                      g->volumes ? NULL : notes);
    if (!g->volumes)
        return WK_OK;
    /* With no layer to fall from, rain only dims the air. */
    weather->layer_count = 0;
    return wk_find_sources(false, weather, notes ? &notes->assumed : NULL, err);
}

/* A nest may move. */
static wk_grid_map *map_at(const grids *g, int time)
{
    wk_grid_series lead = *g->timeline.lead;
    wk_grid_series_seek(&lead, g->timeline.times_s[time]);
    return (lead.before ? lead.before : lead.after ? lead.after : lead.samples)->field->map;
}

static bool locate(void *user, int time, wk_place place, double index[2])
{
    memcpy(index, wk_grid_map_locate(map_at(user, time), place)->beyond, sizeof(double[2]));
    return isfinite(index[0] + index[1]);
}

static bool place_of(void *user, int time, const double index[2], wk_place *place)
{
    const wk_grid_map *map = map_at(user, time);
    const double i = map->period ? index[0] - map->period * floor(index[0] / map->period)
                                 : wk_clamp(index[0], 0, map->axes[0].count - 1);
    const double j = wk_clamp(index[1], 0, map->axes[1].count - 1);
    *place = wk_grid_map_place(map, i, j);
    return (map->period || i == index[0]) && j == index[1];
}

static void release(void *user)
{
    grids *g = user;
    wk_series_destroy(g->volumes);
    wk_grid_timeline_free(&g->timeline);
    wk_grid_index_free(&g->index);
    free(g->fields);
    free(g);
}

static void append(char *text, size_t size, const char *separator, const char *more)
{
    const size_t length = strlen(text);
    if (more && !strstr(text, more))
        snprintf(text + length, size - length, "%s%s", length ? separator : "", more);
}

/* "GFS 0.25 degree + MRMS radar" */
static void name_sources(const grids *g, wk_outlook *outlook)
{
    const wk_grid_field *lead = g->timeline.lead->samples->field;
    const wk_grid_map *map = lead->map;
    const char *source = g->index.files[lead->file].source;
    if (lead->quantity >= WK_GRID_ECHO)
        snprintf(outlook->name, sizeof outlook->name, "%s", source);
    else if (map->mesh || map->projection)
        snprintf(outlook->name, sizeof outlook->name, "%s %.*g km", source,
                 map->cell_m < 99e3 ? 2 : 4, map->cell_m / 1000);
    else
        snprintf(outlook->name, sizeof outlook->name, "%s %.3g\u00b0", source,
                 fabs(map->axes[1].step));
    append(outlook->credit, sizeof outlook->credit, "; ", g->index.files[lead->file].credit);
    for (int i = 0; i < g->timeline.series_count; i++) {
        const wk_grid_field *field = g->timeline.series[i].samples->field;
        if (field->quantity < WK_GRID_ECHO || field->quantity == WK_GRID_CLEAR_SKY)
            continue;
        append(outlook->name, sizeof outlook->name, " + ", g->index.files[field->file].source);
        append(outlook->credit, sizeof outlook->credit, "; ", g->index.files[field->file].credit);
        outlook->cell_m = fmin(outlook->cell_m, cell_of(g, field));
    }
}

static wk_status fit_to_scene(grids *g, const wk_weather_files *files, wk_outlook *outlook,
                              wk_error *err)
{
    const wk_settings settings = wk_scene_settings(files->scene);
    const bool has_at = !isnan(settings.at.place.lat_deg);
    const bool is_flat =
        !settings.terrain.name || wk_terrain_kind_of(settings.terrain.name) == WK_TERRAIN_FLAT;
    const wk_place place = has_at ? settings.at.place : outlook->place;
    g->index.threads = (int)settings.threads;

    WK_TRY(wk_grid_resolve(&g->index, &g->timeline, place, outlook, files->notes, err));
    g->volumes = outlook->volumes;
    const wk_grid_field *lead = g->timeline.lead->samples->field;
    if (g->volumes) {
        outlook->cell_m = 0;
        outlook->grid = (wk_outlook_grid){0};
        outlook->has_place &= is_flat;
    } else if (wk_grid_block(&g->index, lead) > 1) {
        wk_note(&files->notes->assumed, "cells: merged into means over %.1f km",
                cell_of(g, lead) / 1000);
    } else {
        outlook->grid.has_means =
            lead->quantity < WK_GRID_ECHO && outlook->cell_m == lead->map->cell_m;
    }
    return WK_OK;
}

static wk_status open_grids(grids *g, const wk_weather_files *files, wk_outlook *outlook,
                            wk_error *err)
{
    WK_TRY(wk_grid_index_open(files, &g->index, err));
    WK_TRY(wk_grid_timeline_make(&g->index, &g->timeline, err));
    g->index.notes = NULL;
    wk_grid_set_reach(&g->index, 0);
    g->fields = calloc(4 * (size_t)g->timeline.series_count + 1, sizeof(wk_grid_field *));
    if (!g->fields)
        return WK_FAIL_MEMORY(err);
    for (int i = 0; i < KEPT_TIMES; i++)
        g->recent[i] = -1;

    const wk_grid_series *series = g->timeline.lead;
    const wk_grid_field *lead = series->samples->field;
    const wk_grid_axis *axes = lead->map->axes;
    const wk_place middle =
        wk_grid_map_place(lead->map, (axes[0].count - 1) / 2.0, (axes[1].count - 1) / 2.0);

    *outlook = (wk_outlook){
        .read = read_weather,
        .release = release,
        .user = g,
        .issued_s = series->samples[series->count - 1].field->run_s,
        .time_count = g->timeline.time_count,
        .times_s = g->timeline.times_s,
        .usual_time = g->timeline.usual_time,
        .is_slow = true,
        .cell_m = cell_of(g, lead),
        .grid = {locate, place_of, lead->map->period, false},
        /* The middle of the globe or of a hemisphere is no place to stand. */
        .has_place = !lead->map->period && fabs(middle.lat_deg) < 85,
        .place = middle,
        .elevation_m = NAN,
    };
    name_sources(g, outlook);
    return fit_to_scene(g, files, outlook, err);
}

wk_status wk_grids_open(const wk_weather_files *files, wk_outlook *outlook, wk_error *err)
{
    grids *g = calloc(1, sizeof *g);
    if (!g)
        return WK_FAIL_MEMORY(err);
    const wk_status status = open_grids(g, files, outlook, err);
    if (status != WK_OK)
        release(g);
    return status;
}
