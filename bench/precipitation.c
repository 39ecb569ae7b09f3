/* What drops, flakes and the state of the ground add to a frame, in CPU time on one thread.
 *
 *     bench_drops [SCENE [NAME=VALUE ...]]
 *
 * Each scene is drawn in turn in full, without drops, and on dry, bare ground too. The far medium
 * stays in all three. Each figure is the least of several frames. */
#include "scenes.h"

#include <math.h>
#include <time.h>

#define ROUNDS 3

static const struct {
    const char *name, *options;
} scenes[] = {
    {"downpour", "weather=downpour|rain=50"},
    {"snow", "weather=snow|snow=4"},
    {"meadow-rain", "weather=downpour|rain=50|terrain=flat|look=90,0"},
    {"meadow-snow", "weather=snow|snow=4|terrain=flat|look=90,0"},
};

static double thread_ms(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return 1e3 * (double)now.tv_sec + 1e-6 * (double)now.tv_nsec;
}

static double draw_ms(wk_renderer *renderer, const wk_world *world)
{
    wk_error err;
    const double start_ms = thread_ms();
    must(wk_render(renderer, world, &err), &err);
    return thread_ms() - start_ms;
}

static void measure(const char *name, const wk_world *world)
{
    wk_error err;
    wk_renderer *renderer;
    must(wk_renderer_create(&(wk_renderer_desc){WK_DEVICE_CPU, 1}, &renderer, &err), &err);
    wk_world worlds[3] = {*world, *world};
    worlds[1].drop_contrast = 0.0;
    worlds[2] = worlds[1];
    worlds[2].ground = (wk_ground_state){0.0, NAN, 0.0};
    double ms[3] = {INFINITY, INFINITY, INFINITY};
    for (int round = 0; round < 3 * ROUNDS; round++)
        ms[round % 3] = fmin(ms[round % 3], draw_ms(renderer, &worlds[round % 3]));
    const wk_stats *stats = wk_renderer_stats(renderer);
    const double frame_ms = ms[2] * stats->frame_ms / (stats->frame_ms + stats->setup_ms);
    printf("%-12s frame %.0f ms; drops add %.0f ms (%.1f%%), the ground %.0f ms (%.1f%%)\n", name,
           frame_ms, ms[0] - ms[1], 100.0 * (ms[0] - ms[1]) / frame_ms, ms[1] - ms[2],
           100.0 * (ms[1] - ms[2]) / frame_ms);
    wk_renderer_destroy(renderer);
}

int main(int argc, char **argv)
{
    for (size_t i = 0; i < sizeof scenes / sizeof scenes[0]; i++) {
        if (argc > 1 && strcmp(argv[1], scenes[i].name) != 0)
            continue;
        wk_error err;
        wk_scene *scene;
        must(wk_scene_create(&scene, &err), &err);
        set_options(scene, scenes[i].options);
        for (int k = 2; k < argc; k++)
            set_options(scene, argv[k]);
        measure(scenes[i].name, load_world(scene));
        wk_scene_destroy(scene);
    }
    return 0;
}
