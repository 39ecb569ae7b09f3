/* What heavy rain or snow adds to a frame: drops, the far medium and the state of the ground.
 *
 *     bench_precipitation [SCENE [NAME=VALUE ...]]
 *
 * Each scene is drawn in turn in full, and with the same clouds but nothing falling or lying. Each
 * figure is the least CPU time of a few frames, their medium and light included. */
#include "scenes.h"

#include <math.h>

#define ROUNDS 2

static const named_scene scenes[] = {
    {"rain", "weather=downpour|rain=50"},
    {"snow", "weather=snow|snow=4"},
    {"meadow-rain", "weather=downpour|rain=50|terrain=flat|look=90,0"},
    {"meadow-snow", "weather=snow|snow=4|terrain=flat|look=90,0"},
    {"storm", "weather=storm|lightning=off|terrain=flat|look=90,10"},
    {"showers", "weather=distant-showers|terrain=flat|look=60,10"},
};

static double draw_s(wk_renderer *renderer, const wk_world *world)
{
    wk_error err;
    const double start_s = cpu_s();
    must(wk_render(renderer, world, &err), &err);
    return cpu_s() - start_s;
}

static void measure(const char *name, const wk_world *world)
{
    wk_error err;
    wk_renderer *renderer;
    must(wk_renderer_create(&(wk_renderer_desc){WK_DEVICE_CPU, 0}, &renderer, &err), &err);
    wk_world dry = *world;
    dry.ground = (wk_ground_state){0.0, NAN, 0.0};
    dry.weather.precipitation = WK_PRECIPITATION_NONE;
    dry.weather.precipitation_mm_h = 0.0;
    dry.weather.fall = (wk_fall){.layer = -1};
    for (int i = 0; i < dry.weather.layer_count; i++)
        dry.weather.layers[i].fall_mm_h = 0.0;
    double wet_s = INFINITY, dry_s = INFINITY;
    for (int round = 0; round < ROUNDS; round++) {
        wet_s = fmin(wet_s, draw_s(renderer, world));
        dry_s = fmin(dry_s, draw_s(renderer, &dry));
    }
    printf("%-12s %.2f s, and %.2f s dry: %+.0f%%\n", name, wet_s, dry_s,
           100.0 * (wet_s / dry_s - 1.0));
    wk_renderer_destroy(renderer);
}

int main(int argc, char **argv)
{
    measure_scenes(argc, argv, scenes, sizeof scenes / sizeof scenes[0], measure);
    return 0;
}
