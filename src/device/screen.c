#include "device/screen.h"

#include "base/numbers.h"

#define TURN_RAD ((float)(2.0 * WK_PI))

static float along(const float axis[3], const float point[3])
{
    return axis[0] * point[0] + axis[1] * point[1] + axis[2] * point[2];
}

bool wk_screen_spot(const wk_view_params *view, const float offset_m[3], wk_spot *spot)
{
    const float level_m2 = offset_m[0] * offset_m[0] + offset_m[1] * offset_m[1];
    const float point[3] = {offset_m[0], offset_m[1],
                            offset_m[2] - view->half_curvature_per_m * level_m2};
    const float ahead = along(view->forward, point), per_scale = 1.0f / view->scale;
    float right = along(view->right, point), up = along(view->up, point);
    spot->distance_m = sqrtf(along(point, point));
    if (view->projection == VIEW_PERSPECTIVE) {
        const float per_ahead = 1.0f / ahead;
        right = right * per_ahead - view->centre[0];
        up = (up * per_ahead - view->centre[1]) * (view->scale / view->scale_y);
        spot->pixels_per_m = per_scale * per_ahead * sqrtf(fabsf(spot->distance_m * per_ahead));
    } else if (view->projection == VIEW_PANORAMA) {
        const float round_m = sqrtf(right * right + ahead * ahead) + 1e-6f;
        const float tall = 2.0f * (float)view->height * view->scale;
        right = atan2f(right, ahead) / TURN_RAD;
        up = atan2f(up, round_m) / TURN_RAD * tall;
        spot->pixels_per_m = per_scale / TURN_RAD * sqrtf(tall / (round_m * spot->distance_m));
    } else if (view->projection == VIEW_FISHEYE) {
        const float aside_m = sqrtf(right * right + up * up) + 1e-6f;
        const float turns_per_m = atan2f(aside_m, ahead) / (TURN_RAD * aside_m);
        right *= turns_per_m;
        up *= turns_per_m;
        spot->pixels_per_m = per_scale * sqrtf(turns_per_m / (TURN_RAD * spot->distance_m));
    } else {
        right = along(view->right, offset_m);
        up = along(view->up, offset_m);
        spot->distance_m = -offset_m[2];
        spot->pixels_per_m = per_scale;
    }
    spot->x = 0.5f * (float)view->width + right * per_scale;
    spot->y = 0.5f * (float)view->height - up * per_scale;
    return view->projection == VIEW_PANORAMA ||
           ahead > (view->projection == VIEW_FISHEYE ? -0.5f * spot->distance_m : 0.0f);
}

/* The tangent at the left, right, bottom or top edge of a perspective picture. */
static double edge(const wk_view_params *view, int side)
{
    const double half =
        side < 2 ? 0.5 * view->scale * view->width : 0.5 * view->scale_y * view->height;
    return view->centre[side / 2] + (side % 2 ? half : -half);
}

int wk_screen_sides(const wk_view_params *view, double sides[4][3])
{
    const int count = view->projection == VIEW_PERSPECTIVE ? 4 : view->projection == VIEW_FISHEYE;
    for (int side = 0; side < count; side++) {
        const float *across = side < 2 ? view->right : view->up;
        const double half_rad = count == 1
                                    ? 0.5 * WK_PI
                                    : atan(side % 2 ? -edge(view, side - 1) : edge(view, side + 1));
        for (int i = 0; i < 3; i++)
            sides[side][i] =
                sin(half_rad) * view->forward[i] + (side % 2 ? 1 : -1) * cos(half_rad) * across[i];
    }
    return count;
}

double wk_screen_sr(const wk_view_params *view)
{
    if (view->projection == VIEW_PERSPECTIVE) {
        double sum_sr = 0.0;
        for (int corner = 0; corner < 4; corner++)
            sum_sr += (corner % 3 ? -1.0 : 1.0) * asin(sin(atan(edge(view, corner % 2))) *
                                                       sin(atan(edge(view, 2 + corner / 2))));
        return sum_sr;
    }
    return view->projection == VIEW_PANORAMA ? 4.0 * WK_PI
                                             : 2.0 * WK_PI * (view->projection == VIEW_FISHEYE);
}
