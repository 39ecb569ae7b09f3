#include "render/frame.h"

#include "base/error.h"
#include "base/numbers.h"
#include "render/camera.h"
#include "render/exposure.h"
#include "render/sun_patch.h"

#include <stdlib.h>
#include <string.h>

/* Bands keep the device's memory the same for a picture of any size. */
#define BAND_PIXELS (1 << 20)

/* The exposure is metered on a picture of at most this side. */
#define METER_SIDE 80

static const struct {
    int channels;
    bool is_float;
    int plane;
} layouts[WK_PASS_COUNT] = {
    [WK_PASS_COLOR] = {3, false, PLANE_COLOUR},
    [WK_PASS_CLASS] = {1, false, PLANE_CLASS},
    [WK_PASS_RADIANCE] = {3, true, PLANE_RADIANCE},
    [WK_PASS_DEPTH] = {1, true, PLANE_DEPTH},
    [WK_PASS_CLOUD_DEPTH] = {1, true, PLANE_CLOUD_DEPTH},
    [WK_PASS_CLOUD_OPTICAL_DEPTH] = {1, true, PLANE_CLOUD_OPTICAL_DEPTH},
    [WK_PASS_TRANSMITTANCE] = {1, true, PLANE_TRANSMITTANCE},
    [WK_PASS_SUN_VISIBILITY] = {1, true, PLANE_SUN_VISIBILITY},
};

wk_status wk_frame_allocate(wk_frame *frame, const wk_world *world, wk_error *err)
{
    wk_frame_release(frame);
    frame->width = world->camera.width;
    frame->height = world->camera.height;
    for (int pass = 0; pass < WK_PASS_COUNT; pass++) {
        if (!(world->passes & 1u << pass))
            continue;
        const size_t values = (size_t)frame->width * frame->height * layouts[pass].channels;
        frame->pixels[pass] = calloc(values, layouts[pass].is_float ? sizeof(float) : 1);
        if (!frame->pixels[pass])
            return WK_FAIL_MEMORY(err);
    }
    return WK_OK;
}

void wk_frame_empty(wk_frame *frame)
{
    const wk_splats splats = frame->splats;
    frame->splats = (wk_splats){0};
    wk_frame_release(frame);
    frame->splats = splats;
    frame->splats.count = 0;
}

void wk_frame_release(wk_frame *frame)
{
    for (int pass = 0; pass < WK_PASS_COUNT; pass++)
        free(frame->pixels[pass]);
    wk_splats_release(&frame->splats);
    *frame = (wk_frame){0};
}

wk_image wk_frame_image(const wk_frame *frame, wk_pass pass)
{
    return (wk_image){frame->width, frame->height, layouts[pass].channels, layouts[pass].is_float,
                      frame->pixels[pass]};
}

static size_t band_pixels(const wk_view_params *view)
{
    return (size_t)view->width * view->band_rows;
}

/* Moves the view to the band that starts at a row. False when the picture is done. */
static bool open_band(wk_device *device, wk_params *params, int top)
{
    wk_view_params *view = &params->view;
    const int most_rows = BAND_PIXELS / view->width / SAMPLE_BLOCK * SAMPLE_BLOCK;
    view->band_top = top;
    view->band_rows = view->height - top < most_rows ? view->height - top : most_rows;
    if (view->band_rows <= 0)
        return false;
    wk_device_reserve(device, WK_BUFFER_picture, wk_splatted_planes(params) * band_pixels(view));
    return true;
}

static void run_band(wk_device *device, wk_kernel kernel, wk_params *params, int step)
{
    params->job.step = step;
    wk_device_run(device, kernel, params, params->view.width, params->view.band_rows);
}

void wk_frame_add_sample(wk_device *device, wk_params *params, int number)
{
    run_band(device, WK_KERNEL_meet_ground, params, number);
    run_band(device, WK_KERNEL_add_sky, params, number);
    run_band(device, WK_KERNEL_add_ground, params, number);
}

/* Copies a pass out of the band, through room for one plane. */
static void collect(wk_device *device, const wk_view_params *view, wk_frame *frame, wk_pass pass,
                    void *room)
{
    if (!frame->pixels[pass])
        return;
    const size_t count = band_pixels(view), first = (size_t)view->band_top * view->width;
    const size_t channels = (size_t)layouts[pass].channels;
    const float *floats = room;
    const uint32_t *words = room;
    if (!layouts[pass].is_float) {
        wk_device_read(device, WK_BUFFER_picture, layouts[pass].plane * count, count, room);
        uint8_t *to = (uint8_t *)frame->pixels[pass] + first * channels;
        for (size_t i = 0; i < count; i++)
            for (size_t c = 0; c < channels; c++)
                *to++ = (uint8_t)(words[i] >> 8 * c);
        return;
    }
    for (size_t c = 0; c < channels; c++) {
        wk_device_read(device, WK_BUFFER_picture, (layouts[pass].plane + c) * count, count, room);
        float *to = (float *)frame->pixels[pass] + first * channels + c;
        for (size_t i = 0; i < count; i++)
            to[i * channels] = floats[i];
    }
}

void wk_frame_sample_band(wk_device *device, wk_params *params, float *planes)
{
    const size_t pixels = band_pixels(&params->view);
    wk_device_reserve(device, WK_BUFFER_picture, wk_splatted_planes(params) * pixels);
    wk_frame_add_sample(device, params, 0);
    wk_device_read(device, WK_BUFFER_picture, 0, 3 * pixels, planes);
}

/* One sample for each pixel of a view that fits in one band, as planes of red, green and blue. */
static void draw_small(wk_device *device, wk_params *params, float *planes)
{
    open_band(device, params, 0);
    wk_frame_sample_band(device, params, planes);
}

static void draw_mirror(wk_device *device, wk_params params, float *planes)
{
    params.view.projection = VIEW_MIRROR;
    params.view.width = params.view.height = MIRROR_SIDE;
    params.view.eye_altitude_m = params.terrain.lowest_m + 2.0f;
    draw_small(device, &params, planes);
    wk_device_write(device, WK_BUFFER_air_tables, MIRROR_FIRST, MIRROR_WORDS, planes);
}

static double meter_ev(wk_device *device, wk_params params, float *planes)
{
    const double shrink = METER_SIDE / fmax(params.view.width, params.view.height);
    wk_camera_resize(&params.view, (int)fmax(round(params.view.width * shrink), 1.0),
                     (int)fmax(round(params.view.height * shrink), 1.0));
    draw_small(device, &params, planes);
    return wk_exposure_meter_ev(planes, params.view.width * params.view.height, &params);
}

wk_status wk_frame_prepare(wk_device *device, wk_params *params, const wk_world *world, double *ev,
                           wk_error *err)
{
    _Static_assert(METER_SIDE <= MIRROR_SIDE, "both use the same room");
    float planes[MIRROR_WORDS];
    /* A host's own ground and sky are taken to be much like ours. */
    wk_params whole = *params;
    whole.view.hosting = 0;
    draw_mirror(device, whole, planes);
    if (isnan(*ev))
        *ev = meter_ev(device, whole, planes);
    wk_exposure_apply(&params->view, *ev, world);
    return wk_device_finish(device, err);
}

static void develop_band(wk_device *device, wk_params *params, wk_frame *frame, void *room)
{
    wk_veils_lift(device, params, &frame->veils);
    wk_splats_draw(device, WK_KERNEL_composite_splats, params, &frame->splats);
    run_band(device, params->view.hosting ? WK_KERNEL_hand_over : WK_KERNEL_develop_picture, params,
             0);
    collect(device, &params->view, frame, WK_PASS_COLOR, room);
    collect(device, &params->view, frame, WK_PASS_RADIANCE, room);
}

wk_status wk_frame_draw_picture(wk_device *device, wk_params *params, wk_splatted *splatted,
                                wk_frame *frame, wk_error *err)
{
    wk_view_params *view = &params->view;
    void *room = view->hosting ? NULL : malloc(sizeof(float) * BAND_PIXELS);
    wk_sun_patch sun = {0};
    if (!view->hosting && !(room && wk_sun_patch_draw(device, params, &sun))) {
        free(room);
        return WK_FAIL_MEMORY(err);
    }
    for (int top = 0; open_band(device, params, top); top += view->band_rows) {
        wk_frame_add_sample(device, params, 0);
        wk_device_run(device, WK_KERNEL_plan_samples, params,
                      (view->width + SAMPLE_BLOCK - 1) / SAMPLE_BLOCK,
                      (view->band_rows + SAMPLE_BLOCK - 1) / SAMPLE_BLOCK);
        wk_splatted_note_ground(splatted, device, params);
        for (int sample = 1; sample < (int)view->most_samples; sample++) {
            wk_frame_add_sample(device, params, sample);
            wk_splatted_note_ground(splatted, device, params);
        }
        wk_sun_patch_lay(&sun, device, view, room);
        wk_splatted_lay(splatted, device, params);
        develop_band(device, params, frame, room);
    }
    free(sun.planes);
    free(room);
    return wk_device_finish(device, err);
}

/* Meters the means of square blocks, in which noise has cancelled. */
static double meter_blocks_ev(const wk_params *params, const float *radiance, float *planes)
{
    const wk_view_params *view = &params->view;
    const int side = (int)ceil(fmax(view->width, view->height) / METER_SIDE);
    const int columns = (view->width + side - 1) / side, rows = (view->height + side - 1) / side;
    const int count = columns * rows;
    memset(planes, 0, sizeof(float) * 3 * count);
    for (int y = 0; y < view->height; y++) {
        const double height = fmin(side, view->height - (y - y % side));
        for (int x = 0; x < view->width; x++) {
            const float share = (float)(1.0 / (height * fmin(side, view->width - (x - x % side))));
            for (int c = 0; c < 3; c++)
                planes[c * count + y / side * columns + x / side] += share * *radiance++;
        }
    }
    return wk_exposure_meter_ev(planes, count, params);
}

static void load_band(wk_device *device, const wk_view_params *view, const float *radiance,
                      float *room)
{
    _Static_assert(PLANE_RADIANCE == 0 && PLANE_WEIGHT == 3, "the weight follows the channels");
    const size_t count = band_pixels(view), first = (size_t)view->band_top * view->width;
    for (size_t plane = 0; plane <= PLANE_WEIGHT; plane++) {
        for (size_t i = 0; i < count; i++)
            room[i] = plane < PLANE_WEIGHT ? radiance[3 * (first + i) + plane] : 1.0f;
        wk_device_write(device, WK_BUFFER_picture, plane * count, count, room);
    }
}

wk_status wk_frame_develop(wk_device *device, const wk_world *world, wk_params *params,
                           const float *radiance, wk_frame *frame, wk_error *err)
{
    float *room = malloc(sizeof(float) * BAND_PIXELS);
    if (!room)
        return WK_FAIL_MEMORY(err);
    wk_view_params *view = &params->view;
    const double ev =
        isnan(world->exposure_ev) ? meter_blocks_ev(params, radiance, room) : world->exposure_ev;
    wk_exposure_apply(view, ev, world);
    for (int top = 0; open_band(device, params, top); top += view->band_rows) {
        load_band(device, view, radiance, room);
        if (frame->splats.count > 0 || frame->veils.count > 0)
            run_band(device, WK_KERNEL_meet_ground, params, 0);
        develop_band(device, params, frame, room);
    }
    free(room);
    return wk_device_finish(device, err);
}

wk_status wk_frame_draw_passes(wk_device *device, wk_params *params, wk_frame *frame, wk_error *err)
{
    void *room = malloc(sizeof(float) * BAND_PIXELS);
    if (!room)
        return WK_FAIL_MEMORY(err);
    for (int top = 0; open_band(device, params, top); top += params->view.band_rows) {
        run_band(device, WK_KERNEL_trace_passes, params, 0);
        for (int pass = 0; pass < WK_PASS_COUNT; pass++)
            if (pass != WK_PASS_COLOR && pass != WK_PASS_RADIANCE)
                collect(device, &params->view, frame, (wk_pass)pass, room);
    }
    free(room);
    return wk_device_finish(device, err);
}
