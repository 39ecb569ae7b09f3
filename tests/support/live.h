/* A scene and a renderer for tests of live frames. */
#ifndef WK_TESTS_SUPPORT_LIVE_H
#define WK_TESTS_SUPPORT_LIVE_H

#include "support/course.h"
#include "support/scene.h"

typedef struct flight {
    wk_scene *scene;
    wk_renderer *renderer;
    wk_camera start;
    const wk_world *world; /* of the last frame */
} flight;

static inline wk_renderer *cpu_renderer(int threads)
{
    wk_error err;
    wk_renderer *renderer;
    CHECK_OK(wk_renderer_create(&(wk_renderer_desc){WK_DEVICE_CPU, threads}, &renderer, &err),
             &err);
    return renderer;
}

static inline flight begin_flight(int threads, const char *const *options)
{
    flight f = {.renderer = cpu_renderer(threads)};
    assert_int_equal(wk_scene_create(&f.scene, NULL), WK_OK);
    assert_int_equal(wk_scene_set(f.scene, "quality", "live", NULL), WK_OK);
    f.start = world_with(f.scene, options).camera;
    return f;
}

/* Draws the frames from first to last. */
static inline void fly_frames(flight *f, course way, int first, int last)
{
    wk_error err;
    for (int frame = first; frame <= last; frame++) {
        CHECK_OK(fly(f->scene, f->start, way, frame, &f->world, &err), &err);
        CHECK_OK(wk_render(f->renderer, f->world, &err), &err);
    }
}

/* Of the last frame, against the same world drawn from scratch at normal quality. */
static inline double truth_from_db(const flight *f, int column)
{
    wk_error err;
    wk_renderer *plain = cpu_renderer(0);
    wk_world world = *f->world;
    world.quality = WK_QUALITY_NORMAL;
    CHECK_OK(wk_render(plain, &world, &err), &err);
    const double db = psnr_from_db(wk_renderer_image(f->renderer, WK_PASS_COLOR),
                                   wk_renderer_image(plain, WK_PASS_COLOR), column);
    wk_renderer_destroy(plain);
    print_message("%.1f dB\n", db);
    return db;
}

static inline double truth_db(const flight *f)
{
    return truth_from_db(f, 0);
}

static inline void end_flight(flight *f)
{
    wk_scene_destroy(f->scene);
    wk_renderer_destroy(f->renderer);
}

#endif
