/* Draws a channel as streaks, each in the glow that a lens and the air give it. */
#include "base/error.h"
#include "base/numbers.h"
#include "device/loans.h"
#include "device/screen.h"
#include "lightning/lightning.h"
#include "sky/sun.h"

#include <stdlib.h>

/* Each is drawn from fewer joints than the last, since it is wider. Widths are standard deviations
 * as shares of the picture's longer side. */
static const struct {
    int stride;
    double width, of_sharp, of_blurred;
} glows[] = {
    {1, 0.00018, 0.93, 0.0},
    {2, 0.0012, 0.04, 0.02},
    {8, 0.0045, 0.02, 0.08},
    {32, 0.016, 0.01, 0.3},
};

typedef struct {
    const wk_view_params *view;
    const wk_channel *channel;
    const wk_sight_point *points;
    wk_shine shine;
} drawing;

static bool find_spot(const drawing *d, int joint, wk_spot *spot)
{
    const float *at_m = d->points[joint].position_m;
    return wk_screen_spot(d->view, (float[3]){at_m[0], at_m[1], at_m[2] - d->view->eye_altitude_m},
                          spot);
}

/* Adds the light of a joint's stretch as it arrives, in the picture's units times square metres. */
static void gather(const drawing *d, int index, int glow, double light[3])
{
    const wk_joint *joint = &d->channel->joints[index];
    const float *a = joint->position_m, *b = d->channel->joints[joint->before].position_m;
    const double length_m = wk_span_m(a, b);
    const double shine = index < WK_TRUNK_JOINTS ? d->shine.channel : d->shine.branches;
    const double candela =
        shine * joint->brightness * WK_CHANNEL_LM_S_PER_M * length_m / (4.0 * WK_PI * WK_SHUTTER_S);
    const wk_sight_point *p = &d->points[index];
    for (int c = 0; c < 3; c++)
        light[c] += candela * WK_FLASH_TINT[c] / WK_SUN_LUX *
                    (glows[glow].of_sharp * p->sharp[c] + glows[glow].of_blurred * p->blurred) *
                    (glow == 0 || p->is_clear > 0.0f);
}

/* The stretches of joints `first` to `last`, which follow one another, as one streak. The ground
 * hides its core pixel by pixel. Glare spills over the ground, unless its cause is hidden. */
static bool make_streak(const drawing *d, int first, int last, int glow, wk_splat *splat)
{
    wk_spot from, to;
    if (!find_spot(d, d->channel->joints[first].before, &from) || !find_spot(d, last, &to))
        return false;
    const float axis[2] = {0.5f * (to.x - from.x), 0.5f * (to.y - from.y)};
    const double length = 2.0 * hypotf(axis[0], axis[1]);
    /* One across a panorama's seam would span the picture. */
    if (d->view->projection == VIEW_PANORAMA && length > 0.5 * d->view->width)
        return false;
    double light[3] = {0.0, 0.0, 0.0};
    for (int i = first; i <= last; i++)
        gather(d, i, glow, light);
    const double width = glows[glow].width * fmax(d->view->width, d->view->height);
    /* Gaussians of this length, end to end, sum to an even line. */
    const double along = glow ? hypot(0.5 * length, width) : 0.5 * length;
    const double stretch = along / fmax(0.5 * length, 1e-9);
    const double area = glow ? 2.0 * WK_PI * along * width : length * width;
    *splat = (wk_splat){.shape = glow ? WK_SPLAT_GAUSSIAN : WK_SPLAT_STREAK,
                        .centre = {from.x + axis[0], from.y + axis[1]},
                        .axis = {(float)(stretch * axis[0]), (float)(stretch * axis[1])},
                        .width = (float)width,
                        .blur = glow ? 0.0f : (float)width,
                        .distance_m = glow ? 0.0f : to.distance_m};
    for (int c = 0; c < 3; c++)
        splat->radiance[c] = (float)(light[c] * from.pixels_per_m * to.pixels_per_m / area);
    return light[1] > 0.0;
}

static wk_status add_glow(const drawing *d, int glow, wk_splats *splats, wk_error *err)
{
    const wk_channel *channel = d->channel;
    for (int first = 1, last; first < channel->count; first = last + 1) {
        for (last = first; last + 1 < channel->count && last + 1 - first < glows[glow].stride &&
                           channel->joints[last + 1].before == last;)
            last++;
        wk_splat streak, *room;
        if (!make_streak(d, first, last, glow, &streak))
            continue;
        if (!(room = wk_splats_extend(splats, 1)))
            return WK_FAIL_MEMORY(err);
        *room = streak;
    }
    return WK_OK;
}

wk_status wk_channel_draw(wk_device *device, const wk_params *params, const wk_site *site,
                          const wk_channel *channel, wk_shine shine, wk_splats *splats,
                          wk_error *err)
{
    wk_sight_point *points =
        wk_device_borrow_zeros(device, (size_t)channel->count * sizeof *points);
    if (!points)
        return WK_FAIL_MEMORY(err);
    const double foot_m[3] = {site->x_m, site->y_m, site->ground_m};
    for (int i = 0; i < channel->count; i++)
        for (int k = 0; k < 3; k++)
            points[i].position_m[k] = (float)(foot_m[k] + channel->joints[i].position_m[k]);
    wk_ask_about_points(device, WK_KERNEL_sight_points, params, points, channel->count);
    const drawing d = {&params->view, channel, points, shine};
    wk_status status = WK_OK;
    for (int glow = 0; glow < WK_COUNT(glows) && status == WK_OK; glow++)
        status = add_glow(&d, glow, splats, err);
    wk_device_give_back(device, points);
    return status;
}
