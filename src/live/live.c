#include "live/live.h"

#include "base/error.h"
#include "base/numbers.h"
#include "clouds/tint.h"
#include "light/exposure.h"
#include "live/history.h"
#include "live/schedule.h"
#include "render/stats.h"

#include <stdlib.h>

/* An automatic exposure is metered this often, and follows with this lag. */
#define METERING_FRAMES 3
#define ADAPTING_S 0.12
#define ADAPTING_RAD 0.03    /* or within such a turn, in which no flicker shows */
#define HOSTED_ADAPTING 0.02 /* in each frame */
#define LEAST_FRAME_S (1.0 / 60.0)

/* Of the steps along a ray, while the set-up is rough. */
#define ROUGH_STRIDE 1.6f

struct wk_live {
    wk_device *device;
    wk_schedule schedule;
    wk_history histories[WK_MOST_VIEWS];
    unsigned jumps, builds; /* of the schedule, as the histories know them */

    /* Of the frame in hand. */
    int view;
    double effort;

    bool was_flashing;
    double ev, metered_ev, video_s, time_s;
    float forward[3];
    int unmetered_frames;
};

bool wk_world_is_live(const wk_world *world)
{
    bool is_live = world->quality == WK_QUALITY_LIVE && world->lighting != WK_LIGHTING_PATH &&
                   world->camera.projection == WK_PERSPECTIVE;
    for (int i = 0; i < world->weather.layer_count; i++) {
        const wk_volume_use *use = &world->weather.layers[i].volume;
        is_live = is_live && !(use->data && (use->draws_particles || wk_volume_is_tinted(use)));
    }
    return is_live;
}

wk_status wk_live_create(wk_device *device, wk_live **out, wk_error *err)
{
    wk_live *live = *out = calloc(1, sizeof *live);
    if (!live)
        return WK_FAIL_MEMORY(err);
    live->device = device;
    return wk_crew_create(device, &live->schedule.crew, err);
}

void wk_live_destroy(wk_live *live)
{
    if (!live)
        return;
    live->device->live_frame = 0;
    wk_schedule_release(&live->schedule);
    wk_device_keep_work(live->device, live->device->keeps_work);
    free(live);
}

static const wk_epoch *shown_epoch(const wk_live *live)
{
    return &live->schedule.epochs[live->schedule.shown];
}

const wk_map *wk_live_map(const wk_live *live)
{
    return &shown_epoch(live)->setup.map;
}

wk_status wk_live_set_up(wk_live *live, wk_setup *frame, const wk_hosting *hosting, double effort,
                         double *ev, wk_stats *stats, wk_error *err)
{
    wk_schedule *schedule = &live->schedule;
    live->view = hosting ? hosting->view : 0;
    live->effort = effort;
    WK_TRY(wk_schedule_follow(schedule, frame, hosting, effort, stats, err));
    const bool has_jumped = live->jumps != schedule->jumps;
    for (int i = 0; i < WK_MOST_VIEWS; i++) {
        live->histories[i].is_valid &= !has_jumped;
        live->histories[i].is_stirred |= live->builds != schedule->builds;
    }
    live->jumps = schedule->jumps;
    live->builds = schedule->builds;
    /* A host's picture is never read back, so it goes by the epochs' own metering. */
    if (hosting)
        live->ev = wk_mix(live->ev, shown_epoch(live)->ev, HOSTED_ADAPTING);
    if (has_jumped) {
        live->ev = live->metered_ev = shown_epoch(live)->ev;
        live->video_s = -INFINITY;
    }
    const wk_history *history = &live->histories[live->view];
    live->device->live_view = live->view;
    live->device->live_frame = history->is_valid ? history->frame : 0;
    wk_epoch_lend(&schedule->epochs[schedule->shown], frame);
    frame->params.view.coarseness = shown_epoch(live)->setup.is_rough ? ROUGH_STRIDE : 1.0f;
    *ev = wk_given_or(*ev, live->ev);
    wk_exposure_apply(&frame->params.view, *ev, frame->world);
    return WK_OK;
}

/* A frame that comes long after the last, by either clock, is metered as a still is. */
static void adapt(wk_live *live, wk_setup *frame, wk_buffer history)
{
    const wk_world *world = frame->world;
    const double video_s = fmax(fabs(world->video_s - live->video_s), LEAST_FRAME_S);
    const float *forward = frame->params.view.forward;
    double turn_rad = 0.0;
    for (int i = 0; i < 3; i++) {
        turn_rad = hypot(turn_rad, forward[i] - live->forward[i]);
        live->forward[i] = forward[i];
    }
    const double share = -expm1(-video_s / ADAPTING_S - turn_rad / ADAPTING_RAD -
                                fabs(world->time_s - live->time_s) / 60.0);
    live->video_s = world->video_s;
    live->time_s = world->time_s;
    if (++live->unmetered_frames >= METERING_FRAMES || share > 0.3) {
        live->metered_ev = wk_frame_meter_history(frame->device, &frame->params, history);
        live->unmetered_frames = 0;
    }
    live->ev = wk_mix(live->ev, live->metered_ev, share);
}

wk_status wk_live_draw(wk_live *live, wk_setup *frame, wk_frame *picture, double *ev,
                       wk_stats *stats, wk_error *err)
{
    const wk_world *world = frame->world;
    wk_params *params = &frame->params;
    wk_history *history = &live->histories[live->view];
    const wk_buffer buffer = WK_BUFFER_HISTORIES + live->view;
    live->device->live_frame = 0;

    /* A flash has relit everything, and the sky that water reflects. */
    const bool is_flashing = params->features & FEATURE_LIGHTNING;
    if (live->was_flashing && !is_flashing)
        WK_TRY(wk_frame_prepare(frame->device, params, world, ev, err));
    live->was_flashing = is_flashing;
    history->is_valid &= !is_flashing;
    wk_history_advance(history, buffer, frame, live->effort, stats);
    history->is_valid = !is_flashing;

    double since_ms = wk_clock_ms();
    if (isnan(world->exposure_ev) && !params->view.hosting && params->flash.lamp_count == 0) {
        adapt(live, frame, buffer);
        *ev = live->ev;
        wk_exposure_apply(&params->view, *ev, world);
    }
    const wk_status status = wk_frame_compose(frame->device, params, buffer, picture, err);
    wk_stats_lap(stats, "compose", false, &since_ms);
    return status;
}
