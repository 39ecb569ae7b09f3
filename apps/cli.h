/* The parts of the welkin command. */
#ifndef WELKIN_CLI_H
#define WELKIN_CLI_H

#include "commands.h"

#include <limits.h>
#include <stdio.h>
#include <time.h>
#include <welkin/io.h>
#include <welkin/welkin.h>

/* return FAIL(err, WK_ERR_ARGUMENT, "..."); that status means bad usage. */
#define FAIL(err, status, ...)                                                                     \
    (snprintf((err)->message, sizeof(err)->message, __VA_ARGS__), (status))

typedef struct flag {
    const wk_option *option;
    const char *value;
} flag;

typedef struct request {
    command command;
    bool wants_json;
    const char *subject;    /* the model to simulate, or the table of a batch; may be NULL */
    const char *scene_path; /* NULL without a scene file */
    flag *flags;            /* the caller frees it, also after a failure */
    int flag_count;
} request;

wk_status parse_arguments(int argc, char **argv, request *out, wk_error *err);

/* Reads the scene file, then lets the flags override it. */
wk_status apply_request(const request *asked, wk_scene *scene, wk_error *err);

void print_help(FILE *out);

wk_status render(const request *asked, wk_scene *scene, wk_error *err);
wk_status view(const request *asked, wk_scene *scene, wk_error *err);
wk_status batch(const request *asked, wk_scene *scene, wk_error *err);
wk_status simulate(const request *asked, wk_scene *scene, wk_error *err);

/* From now on, a signal to stop only makes is_interrupted true, until it is raised again. */
void defer_signals(void);
bool is_interrupted(void);
void raise_deferred_signal(void);
void print_failure(wk_error *err);
void print_warnings(const wk_scene *scene);
double ms_since(struct timespec start);

/* A count of work done and the time left, which shows on a terminal only. */
typedef struct progress_line {
    const char *things;     /* "frames" */
    struct timespec warmed; /* when the first few were done */
} progress_line;

void show_count(progress_line *line, int done, int to_do);
void clear_count(void);
void end_count(void);

#endif
