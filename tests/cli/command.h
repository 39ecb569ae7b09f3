/* Runs the real welkin command in the scratch folder. */
#ifndef WK_TESTS_COMMAND_H
#define WK_TESTS_COMMAND_H

#include "io/scratch.h"

#include <fcntl.h>
#include <jansson.h>
#include <spawn.h>
#include <sys/wait.h>

#define SMALL "--size", "64x36", "--quality", "draft", "--device", "cpu"

typedef struct outcome {
    char out[16384], errors[4096];
} outcome;

static inline void read_text(const char *path, char *text, size_t size)
{
    FILE *file = fopen(path, "r");
    assert_non_null(file);
    text[fread(text, 1, size - 1, file)] = '\0';
    fclose(file);
}

/* The result lasts until the next run. arguments starts with the program and ends with NULL. */
static inline const outcome *run_expecting(int exit_status, const char *const *arguments)
{
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_addopen(&files, 1, "stdout", O_WRONLY | O_CREAT | O_TRUNC, 0600);
    posix_spawn_file_actions_addopen(&files, 2, "stderr", O_WRONLY | O_CREAT | O_TRUNC, 0600);
    pid_t child;
    assert_int_equal(
        posix_spawn(&child, WELKIN_COMMAND, &files, NULL, (char *const *)arguments, environ), 0);
    posix_spawn_file_actions_destroy(&files);
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);

    static outcome result;
    read_text("stdout", result.out, sizeof result.out);
    read_text("stderr", result.errors, sizeof result.errors);
    if (!WIFEXITED(status) || WEXITSTATUS(status) != exit_status)
        fail_msg("wait status %#x; expected exit %d: %s", status, exit_status, result.errors);
    return &result;
}

#define RUN(exit_status, ...)                                                                      \
    run_expecting(exit_status, (const char *const[]){"welkin", __VA_ARGS__, NULL})

static inline void check_refusal(const outcome *result, const char *part)
{
    check_contains(result->errors, part);
    assert_ptr_equal(strchr(result->errors, '\n'), result->errors + strlen(result->errors) - 1);
    assert_string_equal(result->out, "");
}

/* Nothing on standard output, and one line that holds the part on standard error. */
#define CHECK_REFUSED(exit_status, part, ...) check_refusal(RUN(exit_status, __VA_ARGS__), part)

/* The value at a path like "weather.layers.0.cover" in standard output, until the next call. */
static inline const json_t *json_at(const outcome *result, const char *path)
{
    static json_t *root;
    json_decref(root);
    root = json_loads(result->out, 0, NULL);
    const json_t *value = root;
    char keys[128], *rest = keys;
    snprintf(keys, sizeof keys, "%s", path);
    for (const char *key; (key = strsep(&rest, "."));)
        value = json_is_array(value) ? json_array_get(value, strtoul(key, NULL, 10))
                                     : json_object_get(value, key);
    if (!value)
        fail_msg("no %s in %s", path, result->out);
    return value;
}

static inline double number_at(const outcome *result, const char *path)
{
    const json_t *value = json_at(result, path);
    return json_is_number(value) ? json_number_value(value) : NAN;
}

static inline const char *text_at(const outcome *result, const char *path)
{
    const char *text = json_string_value(json_at(result, path));
    return text ? text : "(not a string)";
}

#endif
