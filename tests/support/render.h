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

/* Of a pixel of the radiance pass, in cd/m2. */
static inline double luminance_at(const float *radiance, int pixel)
{
    const float *colour = radiance + (ptrdiff_t)3 * pixel;
    return 0.2126 * colour[0] + 0.7152 * colour[1] + 0.0722 * colour[2];
}

#endif
