#include "io/outputs.h"

#include "base/error.h"

#include <libgen.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <welkin/io.h>

static bool has_pass(unsigned passes, int pass)
{
    return passes >> pass & 1u;
}

static bool is_same_inode(const char *a, const char *b)
{
    struct stat first, second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

/* Also for files that do not exist yet. */
static bool is_same_output(const char *a, const char *b)
{
    char copies[4][PATH_MAX]; /* dirname and basename write to their arguments */
    for (int i = 0; i < 4; i++)
        snprintf(copies[i], PATH_MAX, "%s", i % 2 ? a : b);
    return is_same_inode(a, b) || (strcmp(basename(copies[0]), basename(copies[1])) == 0 &&
                                   is_same_inode(dirname(copies[2]), dirname(copies[3])));
}

/* Keys may follow the name in an option's value, after a colon. */
static bool names_file(const char *value, const char *path)
{
    const char *colon = strrchr(value, ':');
    char name[PATH_MAX];
    snprintf(name, sizeof name, "%.*s", colon ? (int)(colon - value) : 0, value);
    return is_same_inode(path, value) || is_same_inode(path, name);
}

static wk_status check_spares_inputs(const wk_scene *scene, const char *scene_path,
                                     const char *path, wk_error *err)
{
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return WK_OK;
    if (scene_path && is_same_inode(path, scene_path))
        return WK_FAIL(err, WK_ERR_OUTPUT,
                       "%.300s is the scene file; expected another name to write", path);
    const wk_option *option;
    for (int i = 0; (option = wk_option_at(i)); i++) {
        const char *input;
        for (int k = 0; option->reads_file && (input = wk_scene_get(scene, option->name, k)); k++)
            if (names_file(input, path))
                return WK_FAIL(err, WK_ERR_OUTPUT,
                               "%.300s is the input of --%s; expected another name to write", path,
                               option->name);
    }
    return WK_OK;
}

wk_status wk_scene_check_output(const wk_scene *scene, const char *scene_path, const char *path,
                                wk_error *err)
{
    const wk_status status = check_spares_inputs(scene, scene_path, path, err);
    return status == WK_OK ? wk_file_check_path(path, err) : status;
}

/* NULL if statistics go to standard output, or nowhere. */
static const char *stats_file(const wk_scene *scene)
{
    const char *path = wk_scene_get(scene, "stats", 0);
    return path && strcmp(path, "-") != 0 ? path : NULL;
}

static wk_status check_pass(const wk_scene *scene, const char *scene_path, wk_pass pass, int frame,
                            wk_error *err)
{
    char path[PATH_MAX];
    const char *pattern = wk_scene_get(scene, "output", 0);
    const bool is_video = wk_path_is_video(pattern);
    wk_status status = wk_output_path(pattern, pass, is_video ? WK_NO_FRAME : frame, path, err);
    if (status == WK_OK)
        status = check_spares_inputs(scene, scene_path, path, err);
    if (status == WK_OK)
        status = is_video ? wk_file_check_path(path, err) : wk_image_check_path(path, pass, err);
    if (status == WK_OK && stats_file(scene) && is_same_output(path, stats_file(scene)))
        return WK_FAIL(err, WK_ERR_ARGUMENT, "--stats and -o both name %.300s; expected two files",
                       path);
    return status;
}

wk_status wk_check_outputs(const wk_scene *scene, const char *scene_path, unsigned passes,
                           int frame, wk_error *err)
{
    const char *pattern = wk_scene_get(scene, "output", 0);
    if ((passes & (passes - 1)) && !wk_names_pass(pattern))
        return WK_FAIL(err, WK_ERR_ARGUMENT,
                       "-o is %.300s; expected {pass} in it, as there are several passes", pattern);
    wk_status status = WK_OK;
    for (int pass = 0; pass < WK_PASS_COUNT && status == WK_OK; pass++)
        if (has_pass(passes, pass))
            status = check_pass(scene, scene_path, (wk_pass)pass, frame, err);

    const char *stats = stats_file(scene);
    return status == WK_OK && stats ? wk_scene_check_output(scene, scene_path, stats, err) : status;
}

wk_status wk_name_passes(const wk_scene *scene, unsigned passes, int frame, wk_pass_files *files,
                         wk_error *err)
{
    const char *pattern = wk_scene_get(scene, "output", 0);
    int count = 0;
    for (int pass = 0; pass < WK_PASS_COUNT; pass++) {
        if (has_pass(passes, pass)) {
            WK_TRY(wk_output_path(pattern, (wk_pass)pass, frame, files->names[pass], err));
            files->list[count++] = files->names[pass];
        }
    }
    files->list[count] = NULL;
    return WK_OK;
}

wk_status wk_write_passes(const wk_renderer *renderer, wk_caption *caption, unsigned passes,
                          const wk_pass_files *files, wk_error *err)
{
    const wk_camera camera = wk_renderer_camera(renderer);
    for (int pass = 0; pass < WK_PASS_COUNT; pass++) {
        if (!has_pass(passes, pass))
            continue;
        wk_image image = wk_renderer_image(renderer, (wk_pass)pass);
        if (pass == WK_PASS_COLOR)
            WK_TRY(wk_caption_add(caption, &image, err));
        WK_TRY(wk_image_write_view(files->names[pass], &image, &camera, err));
    }
    return WK_OK;
}
