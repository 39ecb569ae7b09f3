/* The welkin command. */
#include "cli.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    EXIT_USAGE = 2
};

static wk_status describe(const request *asked, wk_scene *scene, wk_error *err)
{
    char *text = NULL;
    const wk_film film = wk_scene_film(scene);
    wk_scene_seek_video(scene, film.first_frame / film.fps);
    wk_status status = wk_scene_load(scene, err);
    if (status == WK_OK)
        status = asked->wants_json ? wk_scene_describe_json(scene, &text, err)
                                   : wk_scene_describe_text(scene, &text, err);
    if (status == WK_OK) {
        print_warnings(scene);
        fputs(text, stdout);
    }
    free(text);
    return status;
}

static wk_status export_scene(const request *asked, wk_scene *scene, wk_error *err)
{
    const char *path = wk_scene_get(scene, "output", 0);
    if (!path)
        return FAIL(err, WK_ERR_ARGUMENT, "export needs a file to write, like -o clouds.nc");
    bool holds_clouds = false;
    const wk_world *world = NULL;
    wk_status status = wk_export_check_name(path, &holds_clouds, err);
    if (status == WK_OK)
        status = wk_scene_check_output(scene, asked->scene_path, path, err);
    if (status == WK_OK)
        status = wk_scene_load(scene, err);
    if (status == WK_OK)
        status = wk_scene_resolve(scene, &world, err);
    if (status != WK_OK)
        return status;
    print_warnings(scene);
    const bool is_empty = holds_clouds && world->weather.layer_count == 0;
    status = wk_scene_export(scene, path, err);
    if (status == WK_OK && is_empty)
        fputs("welkin: warning: the sky is clear, so the file holds no cloud\n", stderr);
    return status;
}

static wk_status (*const commands[])(const request *, wk_scene *, wk_error *) = {
    [COMMAND_RENDER] = render,       [COMMAND_VIEW] = view,         [COMMAND_DESCRIBE] = describe,
    [COMMAND_EXPORT] = export_scene, [COMMAND_SIMULATE] = simulate, [COMMAND_BATCH] = batch};

static wk_status run(const request *asked, wk_error *err)
{
    if (asked->command == COMMAND_HELP) {
        print_help(stdout);
        return WK_OK;
    }
    if (asked->command == COMMAND_VERSION) {
        puts("welkin " WK_VERSION);
        return WK_OK;
    }
    wk_scene *scene;
    wk_status status = wk_scene_create(&scene, err);
    if (status == WK_OK)
        status = apply_request(asked, scene, err);
    if (status == WK_OK)
        status = commands[asked->command](asked, scene, err);
    wk_scene_destroy(scene);
    return status;
}

int main(int argc, char **argv)
{
    /* A limit on the size of files is then an error like a full disk, which leaves nothing behind.
     */
    signal(SIGXFSZ, SIG_IGN);
    wk_error err = {""};
    request asked;
    wk_status status = parse_arguments(argc, argv, &asked, &err);
    if (status == WK_OK)
        status = run(&asked, &err);
    free(asked.flags);
    if (status == WK_OK && (fflush(stdout) != 0 || ferror(stdout)))
        status = FAIL(&err, WK_ERR_OUTPUT, "standard output: %s", strerror(errno));
    if (status == WK_OK)
        return EXIT_SUCCESS;
    print_failure(&err);
    return status == WK_ERR_ARGUMENT ? EXIT_USAGE : EXIT_FAILURE;
}
