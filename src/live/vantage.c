#include "live/vantage.h"

#include <math.h>
#include <string.h>

wk_vantage wk_vantage_of(const wk_setup *frame)
{
    wk_vantage v = {.view = frame->params.view,
                    .eye_m = {frame->footprint.eye_x_m, frame->footprint.eye_y_m,
                              frame->params.view.eye_altitude_m},
                    .time_s = frame->world->time_s};
    memcpy(v.sun, frame->params.sky.sun_direction, sizeof v.sun);
    for (int i = 0; i < frame->world->weather.layer_count; i++)
        memcpy(v.corners_m[i], frame->world->weather.layers[i].volume.corner_m,
               sizeof *v.corners_m);
    return v;
}

/* The homogeneous texel at which a view showed a direction. */
static wk_triple texel_of(const wk_view_params *view, int shift, const double way[3])
{
    double right = 0.0, up = 0.0, ahead = 0.0;
    for (int i = 0; i < 3; i++) {
        right += way[i] * view->right[i];
        up += way[i] * view->up[i];
        ahead += way[i] * view->forward[i];
    }
    const double x = (right - view->centre[0] * ahead) / view->scale + 0.5 * view->width * ahead;
    const double y = (view->centre[1] * ahead - up) / view->scale_y + 0.5 * view->height * ahead;
    return (wk_triple){(float)(ldexp(x, -shift) - 0.5 * ahead),
                       (float)(ldexp(y, -shift) - 0.5 * ahead), (float)ahead};
}

void wk_vantage_aim_back(const wk_vantage *last, const wk_vantage *now, bool is_sky,
                         wk_params *params)
{
    const wk_view_params *view = &now->view;
    const int shift = is_sky ? last->sky_shift : 0;
    const double side = is_sky ? 1 << now->sky_shift : 1;
    const double right = view->centre[0] + 0.5 * (side - view->width) * view->scale;
    const double up = view->centre[1] - 0.5 * (side - view->height) * view->scale_y;
    double ways[3][3], moved_m[3];
    for (int i = 0; i < 3; i++) {
        ways[0][i] = side * view->scale * view->right[i];
        ways[1][i] = -side * view->scale_y * view->up[i];
        ways[2][i] = view->forward[i] + right * view->right[i] + up * view->up[i];
        moved_m[i] = now->eye_m[i] - last->eye_m[i];
    }
    wk_live_params *live = &params->live;
    for (int i = 0; i < 3; i++)
        live->back[i] = texel_of(&last->view, shift, ways[i]);
    live->parallax[0] = texel_of(&last->view, shift, moved_m);
    live->travel_m = (float)hypot(hypot(moved_m[0], moved_m[1]), moved_m[2]);
    live->zoom = (float)(ldexp(last->view.scale, shift) / (side * view->scale));

    for (int i = 0; i < params->medium.layer_count; i++) {
        const wk_cloud_layer *layer = &params->medium.layers[i];
        double by_m[2];
        for (int a = 0; a < 2; a++)
            by_m[a] = layer->velocity_m_s[a] * (now->time_s - last->time_s);
        if (layer->form == FORM_VOLUME) {
            const float *axis = layer->volume.x_axis;
            const double x_m = now->corners_m[i][0] - last->corners_m[i][0];
            const double y_m = now->corners_m[i][1] - last->corners_m[i][1];
            by_m[0] = x_m * axis[0] - y_m * axis[1];
            by_m[1] = x_m * axis[1] + y_m * axis[0];
        }
        const double past_m[3] = {moved_m[0] - by_m[0], moved_m[1] - by_m[1], moved_m[2]};
        live->parallax[i + 1] = texel_of(&last->view, shift, past_m);
    }
}
