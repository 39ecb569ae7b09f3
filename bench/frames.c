/* Where the time of a picture goes, and the CPU path beside the same kernels on OpenGL.
 *
 *     bench_frames [SCENE [NAME=VALUE ...]]
 *
 * The CPU's figures are the median of several frames. OpenGL draws one, after a tiny one that
 * compiles the shaders. */
#include "scenes.h"

#define FRAMES 5

#define RAINIER                                                                                    \
    "terrain=@/terrain/N46W122.hgt|at=46.935,-121.5005,30|look=245,6|time=2025-06-21T19:53Z|"

static const named_scene scenes[] = {
    {"rainier", RAINIER "weather=KSEA 211953Z 24012KT 10SM SCT040 SCT250 21/11 A3004"},
    {"overcast", RAINIER "weather=KSEA 211953Z 24012KT 10SM OVC080 14/09 A3004"},
    {"deep", RAINIER "cloud=cumulonimbus:base=2500,top=14500,cover=0.3"},
};

static int by_frame_time(const void *a, const void *b)
{
    const double x = ((const wk_stats *)a)->frame_ms, y = ((const wk_stats *)b)->frame_ms;
    return (x > y) - (x < y);
}

static wk_stats measure(const wk_world *world, wk_device_kind device)
{
    wk_error err;
    wk_renderer *renderer;
    must(wk_renderer_create(&(wk_renderer_desc){.device = device}, &renderer, &err), &err);
    wk_world tiny = *world;
    tiny.camera.width = tiny.camera.height = 8;
    must(wk_render(renderer, &tiny, &err), &err);
    wk_stats frames[FRAMES];
    const int count = device == WK_DEVICE_CPU ? FRAMES : 1;
    for (int i = 0; i < count; i++) {
        must(wk_render(renderer, world, &err), &err);
        frames[i] = *wk_renderer_stats(renderer);
    }
    qsort(frames, (size_t)count, sizeof frames[0], by_frame_time);
    const wk_stats median = frames[count / 2];
    printf("  %s: set-up %.0f ms, frame %.0f ms (", median.device_name, median.setup_ms,
           median.frame_ms);
    for (int i = 1; i < median.stage_count; i++)
        printf("%s %.0f%s", median.stages[i].name, median.stages[i].ms,
               i + 1 < median.stage_count ? ", " : ")\n");
    wk_renderer_destroy(renderer);
    return median;
}

static void compare_devices(const char *name, const wk_world *world)
{
    puts(name);
    const wk_stats cpu = measure(world, WK_DEVICE_CPU), gpu = measure(world, WK_DEVICE_GPU);
    printf("  the CPU path is %.1f times as fast for a frame, %.1f with its set-up\n",
           gpu.frame_ms / cpu.frame_ms,
           (gpu.frame_ms + gpu.setup_ms) / (cpu.frame_ms + cpu.setup_ms));
}

int main(int argc, char **argv)
{
    measure_scenes(argc, argv, scenes, sizeof scenes / sizeof scenes[0], compare_devices);
    return 0;
}
