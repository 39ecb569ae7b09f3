/* Scenes for measurements, from options written as "name=value" and parted by "|". */
#ifndef WK_BENCH_SCENES_H
#define WK_BENCH_SCENES_H

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <welkin/io.h>
#include <welkin/welkin.h>

static inline void must(wk_status status, const wk_error *err)
{
    if (status == WK_OK)
        return;
    fprintf(stderr, "%s\n", err->message);
    exit(1);
}

static inline double cpu_s(void)
{
    return (double)clock() / CLOCKS_PER_SEC;
}

/* An @ stands for the folder of real data, WELKIN_TEST_DATA. False if that is needed and unset. */
static inline bool set_options(wk_scene *scene, const char *options)
{
    const char *folder = getenv("WELKIN_TEST_DATA");
    if (strchr(options, '@') && !folder)
        return false;
    while (*options) {
        const int length = (int)strcspn(options, "|"), name_length = (int)strcspn(options, "=");
        const bool is_data = options[name_length + 1] == '@';
        char name[64], value[1024];
        snprintf(name, sizeof name, "%.*s", name_length, options);
        snprintf(value, sizeof value, "%s%.*s", is_data ? folder : "",
                 length - name_length - 1 - is_data, options + name_length + 1 + is_data);
        wk_error err;
        must(wk_scene_set(scene, name, value, &err), &err);
        options += length + (options[length] == '|');
    }
    return true;
}

static inline const wk_world *load_world(wk_scene *scene)
{
    wk_error err;
    const wk_world *world;
    must(wk_scene_load(scene, &err), &err);
    must(wk_scene_resolve(scene, &world, &err), &err);
    return world;
}

typedef struct named_scene {
    const char *name, *options;
} named_scene;

/* For the arguments [SCENE [NAME=VALUE ...]]: measures that scene, or else all. */
static inline void measure_scenes(int argc, char **argv, const named_scene *scenes, size_t count,
                                  void (*measure)(const char *name, const wk_world *world))
{
    setvbuf(stdout, NULL, _IOLBF, 0);
    for (const named_scene *named = scenes; named < scenes + count; named++) {
        if (argc > 1 && strcmp(argv[1], named->name) != 0)
            continue;
        wk_error err;
        wk_scene *scene;
        must(wk_scene_create(&scene, &err), &err);
        bool has_data = set_options(scene, named->options);
        for (int k = 2; k < argc; k++)
            has_data &= set_options(scene, argv[k]);
        if (has_data)
            measure(named->name, load_world(scene));
        else
            printf("%s: skipped; set WELKIN_TEST_DATA\n", named->name);
        wk_scene_destroy(scene);
    }
}

#endif
