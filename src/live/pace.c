#include "live/pace.h"

#include "base/numbers.h"

#include <sys/param.h>

/* The cost of the blocks that a frame of 1280 by 720 traces, at the usual pace. To trace them all
 * costs about 80 times that. */
#define USUAL_BUDGET 32e3
#define USUAL_PIXELS (1280.0 * 720.0)
#define GPU_EFFORT 8.0

/* Where new samples change the picture by more than this, more are traced, up to a limit. */
#define USUAL_UNREST_SQUARED 12.0
#define MOST_EXCESS 3.5
#define CALM_SAVING 0.25 /* and where they change it by less, fewer */

/* A true picture has had, within each of these, as many new samples as it holds. */
#define LASTING_S 4.0
#define LASTING_M 400.0
#define LASTING_AMONG_M 170.0
#define LASTING_CLIMB_M 100.0
#define LASTING_SUN_RAD 0.01

/* Where the sky changes this much in a frame, a block that is left out shows as a patch. */
#define PATCHY_TURNOVER 0.06

/* The sky sharpens by a step once it could have for so many frames. */
#define CALM_FRAMES 12
#define MOST_COARSENING 2
#define COARSE_SPARE 1.6

double wk_pace_turnover(const wk_vantage *last, const wk_vantage *now, const wk_setup *frame)
{
    const wk_camera *camera = &frame->world->camera;
    double travel_m = 0.0, sun_rad = 0.0;
    for (int i = 0; i < 3; i++) {
        travel_m = hypot(travel_m, now->eye_m[i] - last->eye_m[i]);
        sun_rad = hypot(sun_rad, now->sun[i] - last->sun[i]);
    }
    const double seconds =
        frame->params.medium.layer_count ? fabs(now->time_s - last->time_s) : 0.0;
    /* Among the clouds, much that is seen is near. */
    const double height_m = camera->altitude_m - camera->ground_m;
    const double lasting_m = fmin(LASTING_M + 0.1 * height_m,
                                  LASTING_AMONG_M + 0.5 * wk_medium_clearance_m(&frame->params));
    return fmax(fmax(seconds / LASTING_S, sun_rad / LASTING_SUN_RAD),
                fmax(travel_m / lasting_m, fabs(now->eye_m[2] - last->eye_m[2]) / LASTING_CLIMB_M));
}

/* A small picture has more in each pixel, and more time to spare. */
static double usual_budget(const wk_setup *frame, double effort)
{
    const double pixels = (double)frame->params.view.width * frame->params.view.height;
    return USUAL_BUDGET *
           pow(pixels / USUAL_PIXELS, pixels > USUAL_PIXELS ? 0.75
                                      : effort > 0.0        ? 0.35
                                                            : 0.1) *
           (frame->device->isa ? 1.0 : GPU_EFFORT);
}

void wk_pace_choose_shift(wk_history *h, const wk_setup *frame, double effort, double turnover)
{
    const wk_view_params *view = &frame->params.view;
    const double wanted =
        turnover * view->width * view->height * COST_CLOUD / (LIVE_BLOCK * LIVE_BLOCK);
    int shift = h->finest_shift;
    while (effort > 0.0 && shift < h->finest_shift + MOST_COARSENING &&
           (MIN(view->width, view->height) >> shift) > 8 * LIVE_BLOCK &&
           ldexp(2.0 * wanted, -2 * shift) >
               effort * usual_budget(frame, effort) * (shift == h->finest_shift ? 2.0 : 1.0))
        shift++;
    h->calm_frames = shift < h->sky.shift ? h->calm_frames + 1 : 0;
    if (shift > h->sky.shift || effort == 0.0) {
        h->sky.shift = shift;
    } else if (h->calm_frames >= CALM_FRAMES) {
        h->sky.shift--;
        h->calm_frames = 0;
    }
}

void wk_pace_set(wk_history *h, const wk_setup *frame, double effort, double turnover,
                 wk_live_params *live)
{
    const double pixels = (double)h->ground.columns * h->ground.rows;
    const double whole =
        (pixels * COST_GROUND + (double)h->sky.columns * h->sky.rows * COST_CLOUD) /
        (LIVE_BLOCK * LIVE_BLOCK);
    const double usual = usual_budget(frame, effort);
    /* A coarse sky is quick to move and to even out, which leaves time to renew more of it. */
    const double spare = h->sky.shift > h->finest_shift ? COARSE_SPARE : 1.0;
    const double budget = effort > 0.0 ? spare * effort * usual : fmax(usual, turnover * whole);
    live->least_budget = (float)(effort > 0.0 ? budget : budget - CALM_SAVING * usual);
    live->most_budget = (float)(effort > 0.0 ? budget : MOST_EXCESS * budget);
    live->budget_per_unrest = (float)(budget / pow(USUAL_UNREST_SQUARED, 2.0));
    live->renews_sky = effort == 0.0 && turnover > PATCHY_TURNOVER;
    /* When all is changing, no block can be left for long. */
    live->ageing = (float)wk_clamp(100.0 * fmin(turnover, 2.0 * budget / whole), 1.0, 40.0);
    h->still_frames = turnover > 0.0 || h->is_stirred ? 0 : h->still_frames + 1;
    h->is_stirred = false;
    /* By then, what was traced before has been renewed. */
    const double rounds = h->still_frames * budget / whole;
    live->is_still = rounds > 1.0;
    live->least_share = (float)(live->is_still ? fmax(1.0 / (1.0 + rounds), 0.15)
                                               : fmin(0.5 + 5.0 * turnover, 1.0));
    /* The plastic number's sequence (Roberts 2018). Samples that stand alone would shimmer. */
    const double spread = live->is_still ? 0.9 : 0.6 * (1.0 - live->least_share);
    live->jitter[0] = (float)(spread * (fmod(0.5 + 0.7548777 * h->frame, 1.0) - 0.5));
    live->jitter[1] = (float)(spread * (fmod(0.5 + 0.5698403 * h->frame, 1.0) - 0.5));
}
