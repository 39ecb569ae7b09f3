/* Scenes for tests, from options written as "name=value". */
#ifndef WK_TESTS_SCENE_H
#define WK_TESTS_SCENE_H

#include "support/check.h"

#include <string.h>
#include <welkin/welkin.h>

#define OPTIONS(...) ((const char *const[]){__VA_ARGS__, NULL})

/* As cmocka's set-up and tear-down of a test whose state is a scene. */
static inline int create_scene(void **state)
{
    return wk_scene_create((wk_scene **)state, NULL);
}

static inline int destroy_scene(void **state)
{
    wk_scene_destroy(*state);
    return 0;
}

#define SCENE_TEST(test) cmocka_unit_test_setup_teardown(test, create_scene, destroy_scene)

static inline void clear_scene(wk_scene *scene)
{
    for (int i = 0; wk_option_at(i); i++)
        wk_scene_set(scene, wk_option_at(i)->name, NULL, NULL);
}

/* Stops at the first option that fails. */
static inline wk_status try_options(wk_scene *scene, const char *const *options, wk_error *err)
{
    wk_status status = WK_OK;
    for (; *options && status == WK_OK; options++) {
        char name[64];
        const int length = (int)strcspn(*options, "=");
        snprintf(name, sizeof name, "%.*s", length, *options);
        status = wk_scene_set(scene, name, *options + length + 1, err);
    }
    return status;
}

static inline wk_world resolved(wk_scene *scene)
{
    wk_error err;
    const wk_world *world;
    CHECK_OK(wk_scene_resolve(scene, &world, &err), &err);
    return *world;
}

/* Adds to the options that the scene already has. */
static inline wk_world world_with(wk_scene *scene, const char *const *options)
{
    wk_error err;
    CHECK_OK(try_options(scene, options, &err), &err);
    return resolved(scene);
}

static inline void check_failure(wk_status status, const wk_error *err, const char *part)
{
    if (status == WK_OK)
        fail_msg("succeeded; expected a failure that says '%s'", part);
    else if (!strstr(err->message, part))
        fail_msg("'%s' lacks '%s'", err->message, part);
}

/* The options are valid one by one, but the scene does not resolve. */
static inline void check_unresolvable(wk_scene *scene, const char *const *options, const char *part)
{
    wk_error err;
    const wk_world *world;
    CHECK_OK(try_options(scene, options, &err), &err);
    check_failure(wk_scene_resolve(scene, &world, &err), &err, part);
}

static inline bool has_note(const wk_scene *scene, const char *(*line_at)(const wk_scene *, int),
                            const char *part)
{
    for (int i = 0; line_at(scene, i); i++)
        if (strstr(line_at(scene, i), part))
            return true;
    return false;
}

static inline double degrees_apart(double a, double b)
{
    return fabs(remainder(a - b, 360.0));
}

#define TEST_PICK(state, array)                                                                    \
    ((array)[(size_t)(test_random(state) * 1e6) % (sizeof(array) / sizeof((array)[0]))])

#endif
