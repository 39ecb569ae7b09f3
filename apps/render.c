/* welkin render. */
#include "cli.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void show_paths(void *context, double share_done)
{
    (void)context;
    fprintf(stderr, "\rwelkin: tracing paths: %d%%%s", (int)(100.0 * share_done),
            share_done < 1.0 ? "" : "\n");
}

static wk_status draw_still(wk_shoot *shoot, wk_renderer *renderer, wk_error *err)
{
    const bool is_watched = isatty(STDERR_FILENO);
    wk_renderer_set_progress(renderer, is_watched ? show_paths : NULL, NULL);
    const wk_status status = wk_shoot_run(shoot, NULL, NULL, err);
    const wk_noise noise = wk_shoot_stats(shoot)->noise;
    if (status == WK_OK && is_watched && noise.samples > 1)
        fprintf(stderr,
                "welkin: standard error of %d samples: %.3g%% a pixel, %.2g%% of the mean\n",
                noise.samples, 100.0 * noise.pixel_error, 100.0 * noise.mean_error);
    return status;
}

static bool show_frames(void *line, int drawn, int to_draw)
{
    show_count(line, drawn, to_draw);
    return !is_interrupted();
}

static wk_status draw_film(wk_shoot *shoot, wk_error *err)
{
    defer_signals();
    const wk_status status =
        wk_shoot_run(shoot, show_frames, &(progress_line){.things = "frames"}, err);
    end_count();
    return status;
}

static wk_status write_stats(const char *path, const wk_stats *stats, double load_ms, wk_error *err)
{
    char *json;
    wk_status status = wk_stats_json(stats, load_ms, &json, err);
    if (status == WK_OK && strcmp(path, "-") != 0)
        status = wk_file_write(path, json, strlen(json), err);
    else if (status == WK_OK)
        fputs(json, stdout);
    free(json);
    return status;
}

static wk_status draw(const request *asked, wk_scene *scene, wk_renderer *renderer, double load_ms,
                      wk_error *err)
{
    struct timespec start;
    clock_gettime(CLOCK_MONOTONIC, &start);
    wk_shoot *shoot;
    wk_status status = wk_shoot_create(scene, asked->scene_path, renderer, &shoot, err);
    if (status != WK_OK)
        return status;
    load_ms += ms_since(start);
    print_warnings(scene);
    int count;
    status =
        wk_shoot_frames(shoot, &count) ? draw_film(shoot, err) : draw_still(shoot, renderer, err);
    const char *stats_path = wk_scene_get(scene, "stats", 0);
    if (status == WK_OK && stats_path)
        status = write_stats(stats_path, wk_shoot_stats(shoot), load_ms, err);
    wk_shoot_destroy(shoot);
    return status;
}

wk_status render(const request *asked, wk_scene *scene, wk_error *err)
{
    if (!wk_scene_get(scene, "output", 0))
        return FAIL(err, WK_ERR_ARGUMENT, "render needs a file to write, like -o sky.png");
    struct timespec start;
    clock_gettime(CLOCK_MONOTONIC, &start);
    wk_status status = wk_scene_load(scene, err);
    const double load_ms = ms_since(start);
    const wk_renderer_desc desc = wk_scene_renderer_desc(scene);
    wk_renderer *renderer = NULL;
    if (status == WK_OK)
        status = wk_renderer_create(&desc, &renderer, err);
    if (status == WK_OK)
        status = draw(asked, scene, renderer, load_ms, err);
    wk_renderer_destroy(renderer);
    raise_deferred_signal();
    return status;
}
