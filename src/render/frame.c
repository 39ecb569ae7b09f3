#include "render/frame.h"

#include "base/error.h"
#include "base/numbers.h"
#include "light/exposure.h"
#include "render/camera.h"
#include "render/hits.h"
#include "render/sun_patch.h"

#include <endian.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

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

wk_status wk_frame_allocate(wk_frame *frame, const wk_camera *camera, unsigned passes,
                            wk_error *err)
{
    const bool is_resized = frame->width != camera->width || frame->height != camera->height;
    frame->width = camera->width;
    frame->height = camera->height;
    frame->splats.count = 0;
    frame->veils.count = 0;
    for (int pass = 0; pass < WK_PASS_COUNT; pass++) {
        const bool is_wanted = passes & 1u << pass;
        if (is_resized || !is_wanted) {
            free(frame->pixels[pass]);
            frame->pixels[pass] = NULL;
        }
        if (!is_wanted || frame->pixels[pass])
            continue;
        /* Colours are copied four bytes at a time. */
        const size_t values = (size_t)frame->width * frame->height * layouts[pass].channels + 1;
        frame->pixels[pass] = calloc(values, layouts[pass].is_float ? sizeof(float) : 1);
        if (!frame->pixels[pass])
            return WK_FAIL_MEMORY(err);
    }
    if (passes && !frame->room)
        frame->room = malloc(sizeof(float) * BAND_PIXELS);
    return passes && !frame->room ? WK_FAIL_MEMORY(err) : WK_OK;
}

void wk_frame_release(wk_frame *frame)
{
    for (int pass = 0; pass < WK_PASS_COUNT; pass++)
        free(frame->pixels[pass]);
    wk_splats_release(&frame->splats);
    free(frame->room);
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

static void run_blocks(wk_device *device, wk_kernel kernel, const wk_params *params)
{
    wk_device_run(device, kernel, params, howmany(params->view.width, SAMPLE_BLOCK),
                  howmany(params->view.band_rows, SAMPLE_BLOCK));
}

void wk_frame_add_sample(wk_device *device, wk_params *params, int number)
{
    params->job.step = number;
    wk_hits_find(device, params);
    run_band(device, WK_KERNEL_add_sky, params, number);
    run_band(device, WK_KERNEL_add_ground, params, number);
}

/* Copies a pass out of the band, through room for one plane. */
static void collect(wk_device *device, const wk_view_params *view, wk_frame *frame, wk_pass pass)
{
    void *room = frame->room;
    if (!frame->pixels[pass])
        return;
    const size_t count = band_pixels(view), first = (size_t)view->band_top * view->width;
    const size_t channels = (size_t)layouts[pass].channels;
    const float *floats = room;
    const uint32_t *words = room;
    if (!layouts[pass].is_float) {
        wk_device_read(device, WK_BUFFER_picture, layouts[pass].plane * count, count, room);
        uint8_t *to = (uint8_t *)frame->pixels[pass] + first * channels;
        if (channels == 1)
            for (size_t i = 0; i < count; i++)
                to[i] = (uint8_t)words[i];
        else
            for (size_t i = 0; i < count; i++)
                memcpy(to + 3 * i, &(uint32_t){htole32(words[i])}, 4);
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

static void size_meter(const wk_view_params *view, int size[2])
{
    const double shrink = METER_SIDE / fmax(view->width, view->height);
    size[0] = (int)fmax(round(view->width * shrink), 1.0);
    size[1] = (int)fmax(round(view->height * shrink), 1.0);
}

static double meter_ev(wk_device *device, wk_params params, float *planes)
{
    int size[2];
    size_meter(&params.view, size);
    wk_camera_resize(&params.view, size[0], size[1]);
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
    if (!params->light.is_ground_grey)
        draw_mirror(device, whole, planes);
    if (isnan(*ev))
        *ev = meter_ev(device, whole, planes);
    wk_exposure_apply(&params->view, *ev, world);
    return wk_device_finish(device, err);
}

static void develop_band(wk_device *device, wk_params *params, wk_frame *frame)
{
    wk_veils_lift(device, params, &frame->veils);
    wk_splats_draw(device, WK_KERNEL_composite_splats, params, &frame->splats);
    run_band(device, params->view.hosting ? WK_KERNEL_hand_over : WK_KERNEL_develop_picture, params,
             frame->pixels[WK_PASS_RADIANCE] == NULL);
    collect(device, &params->view, frame, WK_PASS_COLOR);
    collect(device, &params->view, frame, WK_PASS_RADIANCE);
}

wk_status wk_frame_draw_picture(wk_device *device, wk_params *params, wk_splatted *splatted,
                                wk_frame *frame, wk_error *err)
{
    wk_view_params *view = &params->view;
    wk_sun_patch sun = {0};
    if (!view->hosting && !wk_sun_patch_draw(device, params, &sun))
        return WK_FAIL_MEMORY(err);
    wk_hits_prepare(device, params);
    for (int top = 0; open_band(device, params, top); top += view->band_rows) {
        view->is_scouted = view->projection == VIEW_PERSPECTIVE &&
                           params->medium.layer_count == 1 &&
                           params->medium.layers[0].form == FORM_VOLUME;
        if (view->is_scouted)
            run_blocks(device, WK_KERNEL_scout_volume, params);
        wk_frame_add_sample(device, params, 0);
        view->is_scouted = false;
        run_blocks(device, WK_KERNEL_plan_samples, params);
        wk_splatted_note_ground(splatted, device, params);
        for (int sample = 1; sample < (int)view->most_samples; sample++) {
            wk_frame_add_sample(device, params, sample);
            wk_splatted_note_ground(splatted, device, params);
        }
        wk_sun_patch_lay(&sun, device, view, frame->room);
        wk_splatted_lay(splatted, device, params);
        develop_band(device, params, frame);
    }
    view->keeps_hits = 0;
    free(sun.planes);
    return wk_device_finish(device, err);
}

static void run_on_history(wk_device *device, wk_kernel kernel, const wk_params *params,
                           wk_buffer history, int width, int height)
{
    wk_device_swap(device, WK_BUFFER_scratch, history);
    wk_device_run(device, kernel, params, width, height);
    wk_device_swap(device, WK_BUFFER_scratch, history);
}

double wk_frame_meter_history(wk_device *device, wk_params *params, wk_buffer history)
{
    float planes[3 * METER_SIDE * METER_SIDE];
    int *size = params->live.meter_size;
    size_meter(&params->view, size);
    wk_device_reserve(device, WK_BUFFER_picture, WK_COUNT(planes));
    run_on_history(device, WK_KERNEL_compose_meter, params, history, size[0], size[1]);
    wk_device_read(device, WK_BUFFER_picture, 0, (size_t)3 * size[0] * size[1], planes);
    return wk_exposure_meter_ev(planes, size[0] * size[1], params);
}

wk_status wk_frame_compose(wk_device *device, wk_params *params, wk_buffer history, wk_frame *frame,
                           wk_error *err)
{
    wk_view_params *view = &params->view;
    const bool is_bare =
        frame->splats.count == 0 && frame->veils.count == 0 && !frame->pixels[WK_PASS_RADIANCE];
    const wk_kernel kernel = !is_bare        ? WK_KERNEL_compose_band
                             : view->hosting ? WK_KERNEL_compose_hosted
                                             : WK_KERNEL_compose_colour;
    for (int top = 0; open_band(device, params, top); top += view->band_rows) {
        run_on_history(device, kernel, params, history, view->width, view->band_rows);
        if (is_bare)
            collect(device, view, frame, WK_PASS_COLOR);
        else
            develop_band(device, params, frame);
    }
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
    float *room = frame->room;
    wk_view_params *view = &params->view;
    const double ev =
        isnan(world->exposure_ev) ? meter_blocks_ev(params, radiance, room) : world->exposure_ev;
    wk_exposure_apply(view, ev, world);
    for (int top = 0; open_band(device, params, top); top += view->band_rows) {
        load_band(device, view, radiance, room);
        if (frame->splats.count > 0 || frame->veils.count > 0)
            run_band(device, WK_KERNEL_meet_ground, params, 0);
        develop_band(device, params, frame);
    }
    return wk_device_finish(device, err);
}

wk_status wk_frame_draw_passes(wk_device *device, wk_params *params, wk_frame *frame, wk_error *err)
{
    for (int top = 0; open_band(device, params, top); top += params->view.band_rows) {
        run_band(device, WK_KERNEL_trace_passes, params, 0);
        for (int pass = 0; pass < WK_PASS_COUNT; pass++)
            if (pass != WK_PASS_COLOR && pass != WK_PASS_RADIANCE)
                collect(device, &params->view, frame, (wk_pass)pass);
    }
    return wk_device_finish(device, err);
}
