/* Small renders, for tests that read a pass. */
#ifndef WK_TESTS_RENDER_H
#define WK_TESTS_RENDER_H

#include "support/scene.h"

/* A pass of floats, drawn on the CPU, for the caller to free. */
static inline float *draw_floats(wk_world world, wk_pass pass)
{
    wk_error err;
    wk_renderer *renderer;
    CHECK_OK(wk_renderer_create(&(wk_renderer_desc){WK_DEVICE_CPU, 0}, &renderer, &err), &err);
    world.passes = 1u << pass;
    CHECK_OK(wk_render(renderer, &world, &err), &err);
    const wk_image image = wk_renderer_image(renderer, pass);
    const size_t size = sizeof(float) * image.width * image.height * image.channels;
    float *pixels = malloc(size);
    if (!pixels)
        abort();
    memcpy(pixels, image.pixels, size);
    wk_renderer_destroy(renderer);
    return pixels;
}

#endif
