/* welkin simulate. */
#include "cli.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct {
    bool is_watched;
    int percent; /* as last shown */
} progress;

static bool show_progress(void *user, double share_done)
{
    progress *shown = user;
    const int percent = (int)(100.0 * share_done);
    if (shown->is_watched && percent != shown->percent)
        fprintf(stderr, "\rwelkin: simulating: %d%%", percent);
    shown->percent = percent;
    return !is_interrupted();
}

/* A model's bare name takes its keys from the scene file or from --cloud, if they have it. */
static wk_status choose_model(const char *model, wk_scene *scene, wk_error *err)
{
    const size_t length = strlen(model);
    const char *value;
    for (int i = 0; (value = wk_scene_get(scene, "cloud", i)); i++)
        if (strncasecmp(value, model, length) == 0 && value[length] == ':')
            break;
    char *copy = strdup(value ? value : model);
    wk_scene_set(scene, "cloud", NULL, NULL);
    const wk_status status =
        copy ? wk_scene_set(scene, "cloud", copy, err) : FAIL(err, WK_ERR_MEMORY, "out of memory");
    free(copy);
    return status;
}

static wk_status check_request(const request *asked, const wk_scene *scene, wk_error *err)
{
    const char *path = wk_scene_get(scene, "output", 0), *dot = path ? strrchr(path, '.') : NULL;
    if (!wk_scene_get(scene, "cloud", 0))
        return FAIL(err, WK_ERR_ARGUMENT, "simulate needs a model; expected automaton or lattice");
    if (!path)
        return FAIL(err, WK_ERR_ARGUMENT, "simulate needs a file to write, like -o clouds.nc");
    if (!dot || strcasecmp(dot, ".nc") != 0)
        return FAIL(err, WK_ERR_ARGUMENT, "-o is %.300s; expected a name that ends in .nc", path);
    return wk_scene_check_output(scene, asked->scene_path, path, err);
}

wk_status simulate(const request *asked, wk_scene *scene, wk_error *err)
{
    wk_status status = asked->subject ? choose_model(asked->subject, scene, err) : WK_OK;
    if (status == WK_OK)
        status = check_request(asked, scene, err);
    if (status == WK_OK)
        status = wk_scene_load(scene, err);
    if (status != WK_OK)
        return status;

    const char *path = wk_scene_get(scene, "output", 0);
    progress shown = {isatty(STDERR_FILENO), -1};
    wk_simulation_result result;
    defer_signals();
    status =
        wk_scene_simulate(scene, path, &(wk_simulation_desc){show_progress, &shown}, &result, err);
    fputs(shown.is_watched ? "\r\033[K" : "", stderr);
    if (is_interrupted() && status != WK_OK)
        fprintf(stderr, "welkin: %s\n", err->message);
    raise_deferred_signal();
    if (status != WK_OK)
        return status;
    print_warnings(scene);
    if (result.kept_count == result.time_count)
        fprintf(stderr, "welkin: warning: %s already holds %g s; --duration is that of the whole\n",
                path, result.duration_s);
    else if (shown.is_watched)
        fprintf(stderr, "welkin: %d times over %g s; draw them with --cloud %s:%s\n",
                result.time_count, result.duration_s, path, result.keys);
    return WK_OK;
}
