/* The parts of the welkin command. */
#ifndef WELKIN_CLI_H
#define WELKIN_CLI_H

#include <limits.h>
#include <stdio.h>
#include <time.h>
#include <welkin/io.h>
#include <welkin/welkin.h>

/* return FAIL(err, WK_ERR_ARGUMENT, "..."); that status means bad usage. */
#define FAIL(err, status, ...)                                                                     \
    (snprintf((err)->message, sizeof(err)->message, __VA_ARGS__), (status))

typedef enum command {
    COMMAND_RENDER,
    COMMAND_DESCRIBE,
    COMMAND_EXPORT,
    COMMAND_SIMULATE,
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
    const char *model;      /* to simulate, with its keys; may be NULL */
    const char *scene_path; /* NULL without a scene file */
    flag *flags;            /* the caller frees it, also after a failure */
    int flag_count;
} request;

wk_status parse_arguments(int argc, char **argv, request *out, wk_error *err);

/* Reads the scene file, then lets the flags override it. */
wk_status apply_request(const request *asked, wk_scene *scene, wk_error *err);

void print_help(FILE *out);

wk_status simulate(const request *asked, wk_scene *scene, wk_error *err);

/* From now on, a signal to stop only makes is_interrupted true, until it is raised again. */
void defer_signals(void);
bool is_interrupted(void);
void raise_deferred_signal(void);
void print_warnings(const wk_scene *scene);
double ms_since(struct timespec start);

#define NO_FRAME (-1)

/* Whether an output's name has {pass} in it, or a form of %d. */
bool names_pass(const char *pattern);
bool names_frame(const char *pattern);

/* Fills those in. With NO_FRAME, a % is an ordinary character. */
wk_status output_path(const char *pattern, wk_pass pass, int frame, char path[PATH_MAX],
                      wk_error *err);

/* A hidden file beside the frames. */
void frame_log_path(const char *pattern, char path[PATH_MAX]);

/* Whether the options, which name an output, ask for more than a still. */
bool is_film(const wk_scene *scene);

wk_status render_film(wk_scene *scene, const char *scene_path, const wk_world *start,
                      double load_ms, wk_error *err);

/* Whether every output can be written, and none would replace an input or another output. */
wk_status check_outputs(const wk_scene *scene, const char *scene_path, unsigned passes, int frame,
                        wk_error *err);

/* The same for one file. */
wk_status check_output(const wk_scene *scene, const char *scene_path, const char *path,
                       wk_error *err);

typedef wk_status (*exporter)(const wk_scene *scene, const wk_world *world, const char *path,
                              wk_error *err);

/* By the extension. path may be NULL. */
wk_status find_exporter(const char *path, exporter *out, wk_error *err);

wk_status write_passes(const wk_scene *scene, const wk_renderer *renderer, wk_caption *caption,
                       unsigned passes, int frame, wk_error *err);

/* Does nothing unless the option "stats" is set. */
wk_status write_stats(const wk_scene *scene, const wk_stats *stats, double load_ms, wk_error *err);

#endif
