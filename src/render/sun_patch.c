/* The patch is drawn as a window of a finer panorama. Its own pixels about the sun come from a
 * finer one again, and so on until the disc is resolved. */
#include "render/sun_patch.h"

#include "base/numbers.h"
#include "render/frame.h"

#include <stdlib.h>

#define SUN_RADIUS_RAD 0.00465
#define FINE_ENOUGH_RAD (SUN_RADIUS_RAD / 4.0)
#define ZOOM 4.0

/* A view blurs the disc over 1.6 pixels, and its samples stray 0.62 more. */
#define BLUR_PIXELS 2.3

static double row_rad(const wk_view_params *view)
{
    return WK_PI / view->height;
}

static double column_rad(const wk_view_params *view)
{
    return 2.0 * WK_PI * view->scale;
}

static double coarsest_rad(const wk_view_params *view)
{
    return fmax(view->pixel_rad, row_rad(view));
}

static double along(const float direction[3], const float axis[3])
{
    return (double)direction[0] * axis[0] + (double)direction[1] * axis[1] +
           (double)direction[2] * axis[2];
}

/* The pixels of the band that the sun's blur reaches. */
static wk_sun_patch place_patch(const wk_view_params *view, const float sun[3])
{
    const double right = along(sun, view->right), forward = along(sun, view->forward);
    const double zenith_rad = atan2(hypot(right, forward), along(sun, view->up));
    const double reach_rad = SUN_RADIUS_RAD + BLUR_PIXELS * coarsest_rad(view);
    const double top = fmax(floor((zenith_rad - reach_rad) / row_rad(view)), view->band_top);
    const double end =
        fmin(ceil((zenith_rad + reach_rad) / row_rad(view)), view->band_top + view->band_rows);
    wk_sun_patch patch = {0, (int)top - view->band_top, view->width, (int)(end - top), NULL};
    if (reach_rad >= fmin(zenith_rad, WK_PI - zenith_rad))
        return patch;

    const double middle = 0.5 * view->width + atan2(right, forward) / column_rad(view);
    const double half = asin(sin(reach_rad) / sin(zenith_rad)) / column_rad(view);
    const int left = (int)floor(middle - half), columns = (int)ceil(middle + half) - left;
    if (columns < view->width) {
        patch.left = (left + view->width) % view->width;
        patch.columns = columns;
    }
    return patch;
}

/* Makes the view that of the patch alone, with each pixel cut into cuts[0] by cuts[1]. Near a pole,
 * columns are narrow enough already. */
static void zoom_in(wk_view_params *view, const wk_sun_patch *patch, int cuts[2])
{
    const double pixel_rad = coarsest_rad(view) / ZOOM;
    const int top = view->band_top + patch->top;
    const double widest =
        sin(wk_clamp(0.5 * WK_PI, top * row_rad(view), (top + patch->rows) * row_rad(view)));
    cuts[0] = (int)ceil(0.99 * widest * column_rad(view) / pixel_rad);
    cuts[1] = (int)ceil(0.99 * row_rad(view) / pixel_rad);

    const double turn_rad = (patch->left + 0.5 * (patch->columns - view->width)) * column_rad(view);
    for (int i = 0; i < 3; i++) {
        const double right = view->right[i], forward = view->forward[i];
        view->forward[i] = (float)(forward * cos(turn_rad) + right * sin(turn_rad));
        view->right[i] = (float)(right * cos(turn_rad) - forward * sin(turn_rad));
    }
    view->width = patch->columns * cuts[0];
    view->scale /= (float)cuts[0];
    view->height *= cuts[1];
    view->band_top = top * cuts[1];
    view->band_rows = patch->rows * cuts[1];
    view->pixel_rad = (float)pixel_rad;
}

static const float *patch_row(const wk_sun_patch *patch, int channel, int row)
{
    return patch->planes + ((size_t)channel * patch->rows + row) * patch->columns;
}

static void paste(const wk_sun_patch *patch, const wk_view_params *view, float *planes)
{
    for (int channel = 0; channel < 3; channel++) {
        for (int y = 0; y < patch->rows; y++) {
            float *row =
                planes + ((size_t)channel * view->band_rows + patch->top + y) * view->width;
            for (int x = 0; x < patch->columns; x++)
                row[(patch->left + x) % view->width] = patch_row(patch, channel, y)[x];
        }
    }
}

/* The solid angle of some rows of a panorama, over 2 pi. */
static double zone(const wk_view_params *view, int top, int rows)
{
    return cos(top * row_rad(view)) - cos((top + rows) * row_rad(view));
}

static void average(const wk_view_params *fine, const int cuts[2], const float *planes,
                    wk_sun_patch *patch)
{
    for (int row = 0; row < 3 * fine->band_rows; row++) {
        const int y = fine->band_top + row % fine->band_rows;
        const float share =
            (float)(zone(fine, y, 1) / zone(fine, y - y % cuts[1], cuts[1]) / cuts[0]);
        float *to = patch->planes + (size_t)(row / cuts[1]) * patch->columns;
        for (int x = 0; x < fine->width; x++)
            to[x / cuts[0]] += share * planes[(size_t)row * fine->width + x];
    }
}

static bool draw_patch(wk_device *device, wk_params *params, wk_sun_patch *patch)
{
    *patch = (wk_sun_patch){0};
    if (coarsest_rad(&params->view) <= FINE_ENOUGH_RAD)
        return true;
    *patch = place_patch(&params->view, params->sky.sun_direction);
    int cuts[2];
    zoom_in(&params->view, patch, cuts);
    const wk_view_params fine = params->view;
    patch->planes = calloc(3 * (size_t)patch->columns * patch->rows, sizeof(float));
    float *planes = malloc(sizeof(float) * 3 * fine.width * fine.band_rows);
    wk_sun_patch inner = {0};
    bool done = patch->planes && planes;
    if (done) {
        wk_frame_sample_band(device, params, planes);
        done = draw_patch(device, params, &inner);
    }
    if (done) {
        paste(&inner, &fine, planes);
        average(&fine, cuts, planes, patch);
    } else {
        free(patch->planes);
        *patch = (wk_sun_patch){0};
    }
    free(inner.planes);
    free(planes);
    return done;
}

bool wk_sun_patch_draw(wk_device *device, const wk_params *params, wk_sun_patch *out)
{
    *out = (wk_sun_patch){0};
    /* From 30 km up, the horizon dips by 0.1. */
    if (params->view.projection != VIEW_PANORAMA || params->sky.model != SKY_PHYSICAL ||
        params->sky.sun_direction[2] < -0.1f)
        return true;
    wk_params whole = *params;
    whole.view.band_top = 0;
    whole.view.band_rows = whole.view.height;
    return draw_patch(device, &whole, out);
}

void wk_sun_patch_lay(const wk_sun_patch *patch, wk_device *device, const wk_view_params *view,
                      float *room)
{
    const size_t width = (size_t)view->width, plane = width * view->band_rows;
    for (int y = 0; y < patch->rows; y++) {
        float *weights = room, *sums = room + width;
        const int row = patch->top + y - view->band_top;
        if (row < 0 || row >= view->band_rows)
            continue;
        wk_device_read(device, WK_BUFFER_picture, PLANE_WEIGHT * plane + row * width, width,
                       weights);
        for (int channel = 0; channel < 3; channel++) {
            const size_t start = (PLANE_RADIANCE + channel) * plane + row * width;
            wk_device_read(device, WK_BUFFER_picture, start, width, sums);
            for (int x = 0; x < patch->columns; x++) {
                const int column = (patch->left + x) % view->width;
                sums[column] = weights[column] * patch_row(patch, channel, y)[x];
            }
            wk_device_write(device, WK_BUFFER_picture, start, width, sums);
        }
    }
}
