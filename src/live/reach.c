#include "live/reach.h"

#include "base/numbers.h"
#include "device/nest.h"

wk_reach wk_reach_of(const wk_setup *frame)
{
    const wk_footprint *view = &frame->footprint;
    return (wk_reach){{view->east, view->west, view->north, view->south},
                      view->pixel_rad,
                      frame->params.view.width};
}

wk_reach wk_reach_joined(wk_reach reach, wk_reach view, double fading)
{
    for (int i = 0; i < 4; i++)
        view.sides[i] = fmax(reach.sides[i] - fading, view.sides[i]);
    view.pixel_rad = fmin(reach.pixel_rad * (1.0 + fading), view.pixel_rad);
    view.width = (int)fmax(reach.width * (1.0 - fading), view.width);
    return view;
}

wk_reach wk_reach_swept(wk_reach reach, const wk_setup *frame, double from_rad, double to_rad)
{
    static const double bearings_deg[4] = {90.0, 270.0, 0.0, 180.0};
    const wk_camera *camera = &frame->world->camera;
    const double middle_rad = (camera->heading_deg + frame->footprint.turn_deg) * WK_RAD_PER_DEG +
                              0.5 * (from_rad + to_rad);
    const double half_rad = 0.5 * (camera->fov_deg * WK_RAD_PER_DEG + fabs(to_rad - from_rad));
    for (int i = 0; i < 4 && to_rad != 0.0; i++) {
        const double apart_rad =
            fabs(remainder(bearings_deg[i] * WK_RAD_PER_DEG - middle_rad, 2.0 * WK_PI));
        reach.sides[i] = fmax(reach.sides[i], cos(fmax(apart_rad - half_rad, 0.0)));
    }
    return reach;
}

double wk_reach_excess(const wk_reach *built, const wk_reach *wanted)
{
    double levels = 0.0;
    for (int i = 0; i < 4; i++)
        levels = fmax(levels, log2(fmax(built->sides[i], WK_LEAST_REACH) /
                                   fmax(wanted->sides[i], WK_LEAST_REACH)));
    return levels;
}

double wk_reach_lack(const wk_reach *built, const wk_reach *wanted)
{
    return fmax(log2(built->pixel_rad / wanted->pixel_rad), wk_reach_excess(wanted, built));
}
