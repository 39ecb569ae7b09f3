/* The parts of the welkin command. */
#ifndef WELKIN_CLI_H
#define WELKIN_CLI_H

#include <stdio.h>
#include <welkin/io.h>
#include <welkin/welkin.h>

/* return FAIL(err, WK_ERR_ARGUMENT, "..."); that status means bad usage. */
#define FAIL(err, status, ...)                                                                     \
    (snprintf((err)->message, sizeof(err)->message, __VA_ARGS__), (status))

typedef enum command {
    COMMAND_RENDER,
    COMMAND_DESCRIBE,
    COMMAND_EXPORT,
    COMMAND_HELP,
    COMMAND_VERSION,
} command;

typedef struct flag {
    const wk_option *option;
    const char *value;
} flag;

typedef struct request {
    command command;
    bool wants_json;
    const char *scene_path; /* NULL without a scene file */
    flag *flags;            /* the caller frees it, also after a failure */
    int flag_count;
} request;

wk_status parse_arguments(int argc, char **argv, request *out, wk_error *err);

/* Reads the scene file, then lets the flags override it. */
wk_status apply_request(const request *asked, wk_scene *scene, wk_error *err);

void print_help(FILE *out);

/* Whether every output can be written, and none would replace an input or another output. */
wk_status check_outputs(const wk_scene *scene, const char *scene_path, unsigned passes,
                        wk_error *err);

/* The same for one file. */
wk_status check_output(const wk_scene *scene, const char *scene_path, const char *path,
                       wk_error *err);

typedef wk_status (*exporter)(const wk_scene *scene, const wk_world *world, const char *path,
                              wk_error *err);

/* By the extension. path may be NULL. */
wk_status find_exporter(const char *path, exporter *out, wk_error *err);

wk_status write_passes(const wk_scene *scene, const wk_renderer *renderer, unsigned passes,
                       wk_error *err);

/* Does nothing unless the option "stats" is set. */
wk_status write_stats(const wk_scene *scene, const wk_renderer *renderer, double load_ms,
                      wk_error *err);

#endif
