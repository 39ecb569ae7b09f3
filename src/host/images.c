#include "host/images.h"

#include "base/error.h"
#include "base/vector.h"

#include <float.h>
#include <string.h>

static wk_status check_texture(const wk_host *host, unsigned name, const char *what, int width,
                               int height, int channels, wk_gl_texture *texture, wk_error *err)
{
    if (!host->shares_opengl)
        return WK_FAIL(err, WK_ERR_ARGUMENT,
                       "the %s is a texture; expected memory, or a host with shares_opengl", what);
    return wk_gl_texture_check(name, what, width, height, channels, texture, err);
}

wk_status wk_outlet_open(const wk_host *host, wk_host_image image, const char *what,
                         wk_content content, int width, int height, wk_outlet *outlet,
                         wk_error *err)
{
    *outlet = (wk_outlet){content, width, height, image.pixels, {0}};
    if (!image.texture)
        return WK_OK;
    return check_texture(host, image.texture, what, width, height,
                         content == WK_CONTENT_SHADOW ? 1 : 3, &outlet->texture, err);
}

/* These two undo hosted_word in kernels/view/hosted.h. */
static inline float radiance_in(uint32_t word)
{
    const uint32_t bits = (word & ~(uint32_t)HOSTED_ROOT_MOST) >> 1;
    float radiance;
    memcpy(&radiance, &bits, sizeof radiance);
    return radiance;
}

static inline float transmittance_in(uint32_t word)
{
    const float root = (float)(int32_t)(word & HOSTED_ROOT_MOST) * (1.0f / HOSTED_ROOT_MOST);
    return root * root;
}

/* Inlined for each number of channels, so that its loops go onto vector lanes. */
static inline __attribute__((always_inline)) void unpack_row(const wk_host *host, int first,
                                                             const wk_outlet *outlet, int channels,
                                                             float most, float *restrict to)
{
    const int width = outlet->width;
    if (outlet->content == WK_CONTENT_RADIANCE) {
        for (int x = 0; x < width; x++)
            for (int c = 0; c < channels; c++)
                to[x * channels + c] =
                    c < 3 ? wk_least(radiance_in(host->words[c][first + x]), most) : 1.0f;
    } else {
        for (int x = 0; x < width; x++)
            for (int c = 0; c < channels; c++)
                to[x * channels + c] = c < 3 ? transmittance_in(host->words[c][first + x]) : 1.0f;
    }
}

static void fill_strip(wk_host *host, const wk_outlet *outlet, int top, int rows)
{
    const int width = outlet->width, height = outlet->height;
    for (size_t c = 0; c < 3; c++)
        wk_device_read(host->device, WK_BUFFER_hosted, (c * height + top) * width,
                       (size_t)rows * width, host->words[c]);
    for (int row = 0; outlet->pixels && row < rows; row++) {
        const size_t first =
            (size_t)width * (host->is_bottom_up ? height - 1 - top - row : top + row);
        if (outlet->content == WK_CONTENT_SHADOW)
            unpack_row(host, row * width, outlet, 1, FLT_MAX, outlet->pixels + first);
        else
            unpack_row(host, row * width, outlet, 3, FLT_MAX, outlet->pixels + 3 * first);
    }
    if (!outlet->texture.name || host->is_guest)
        return;
    for (int row = 0; row < rows; row++)
        unpack_row(host, row * width, outlet, 4, outlet->texture.most,
                   &host->rgba[4 * (rows - 1 - row) * width]);
    wk_gl_texture_write(&outlet->texture, height - top - rows, rows, host->rgba);
}

void wk_outlet_fill(wk_host *host, const wk_outlet *outlet)
{
    const bool has_texture = outlet->texture.name != 0;
    if (has_texture && host->is_guest)
        wk_gl_ferry_deliver(&host->ferry, host->device, outlet->content != WK_CONTENT_RADIANCE,
                            &outlet->texture);
    if (!outlet->pixels && (host->is_guest || !has_texture))
        return;
    const int rows = WK_STRIP_PIXELS / outlet->width;
    for (int top = 0; top < outlet->height; top += rows)
        fill_strip(host, outlet, top, outlet->height - top < rows ? outlet->height - top : rows);
}

static wk_status describe_depth(const wk_host_depth *depth, wk_host_params *planes, wk_error *err)
{
    const double near_m = depth->near_m, far_m = depth->far_m;
    switch (depth->form) {
    case WK_DEPTH_NONE:
        return WK_OK;
    case WK_DEPTH_LINEAR:
    case WK_DEPTH_DISTANCE:
        planes->depth_form = depth->form == WK_DEPTH_LINEAR ? DEPTH_LINEAR : DEPTH_DISTANCE;
        return WK_OK;
    case WK_DEPTH_STANDARD:
    case WK_DEPTH_REVERSED:
        if (!(near_m >= 1e-6 && far_m > near_m))
            return WK_FAIL(err, WK_ERR_ARGUMENT,
                           "the depth's near_m is %g and its far_m %g; expected 0 < near_m < far_m",
                           near_m, far_m);
        planes->depth_form = DEPTH_RECIPROCAL;
        planes->depth_empty = depth->form == WK_DEPTH_STANDARD ? 1.0f : 0.0f;
        planes->depth_slope = (float)(1.0 / near_m - 1.0 / far_m);
        planes->depth_offset = (float)(1.0 / far_m);
        return WK_OK;
    case WK_DEPTH_LOGARITHMIC:
        if (!(near_m >= 0.0 && far_m > near_m && far_m < 1e30))
            return WK_FAIL(err, WK_ERR_ARGUMENT,
                           "the depth's near_m is %g and its far_m %g; expected 0 <= near_m < "
                           "far_m, and both finite",
                           near_m, far_m);
        planes->depth_form = DEPTH_EXPONENT;
        planes->depth_empty = 1.0f;
        planes->depth_slope = (float)log2(1.0 + far_m - near_m);
        planes->depth_offset = (float)(near_m - 1.0);
        return WK_OK;
    }
    return WK_FAIL(err, WK_ERR_ARGUMENT, "the depth's form is %d; expected a wk_depth_form",
                   (int)depth->form);
}

wk_status wk_depth_take(wk_host *host, const wk_host_view *view, wk_host_params *planes,
                        wk_error *err)
{
    const wk_host_depth *depth = &view->depth;
    const int width = view->camera.width, height = view->camera.height;
    *planes = (wk_host_params){
        .width = width, .height = height, .is_bottom_up = depth->texture || view->is_bottom_up};
    WK_TRY(describe_depth(depth, planes, err));
    const int sources = (depth->values != NULL) + (depth->texture != 0);
    if (depth->form == WK_DEPTH_NONE && sources > 0)
        return WK_FAIL(err, WK_ERR_ARGUMENT, "the depth has no form; expected a wk_depth_form");
    if (depth->form != WK_DEPTH_NONE && sources != 1)
        return WK_FAIL(err, WK_ERR_ARGUMENT, "the depth has %s a texture; expected one of them",
                       sources ? "both values and" : "neither values nor");

    const size_t count = (size_t)width * height;
    wk_device_reserve(host->device, WK_BUFFER_hosted, HOSTED_PLANES * count);
    const float *values = depth->values;
    if (depth->texture) {
        wk_gl_texture texture;
        WK_TRY(check_texture(host, depth->texture, "depth", width, height, 0, &texture, err));
        if (host->is_guest) {
            wk_gl_ferry_fetch_depth(&host->ferry, host->device, &texture);
            return WK_OK;
        }
        if (!wk_room_for(&host->depths, count, sizeof *values))
            return WK_FAIL_MEMORY(err);
        wk_gl_texture_read(&texture, host->depths.items);
        values = host->depths.items;
    }
    if (values)
        wk_device_write(host->device, WK_BUFFER_hosted, HOSTED_DEPTH * count, count, values);
    return WK_OK;
}
