#include "live/schedule.h"

#include "base/error.h"
#include "base/numbers.h"
#include "render/stats.h"

/* The frames over which an epoch is built, at the usual pace. A rough one takes a tenth. */
#define USUAL_FRAMES 450.0
#define ROUGH_FRAMES 30.0
#define FEWEST_FRAMES 4.0

/* While the view turns, or after it has. */
#define TURNING_FRAMES 90.0
#define LOST_FRAMES 45.0
#define TURN_PER_EPOCH_RAD 0.5

/* Gaps between worlds. An epoch is built for the middle of its time, so it is within 1 of all. */
#define WORTH_A_BUILD 0.8
#define TOO_FAR 2.4
#define JUMP 8.0

/* Of its side's reach that a view leaves behind, in each frame. */
#define FADING 0.006

/* A job aims to end with this share of its frames in hand. */
#define SLACK 0.15

/* The buffers of an epoch. The others are only worked in. */
static const wk_buffer kept[] = {WK_BUFFER_air_tables,
                                 WK_BUFFER_terrain_heights,
                                 WK_BUFFER_terrain_extra,
                                 WK_BUFFER_cloud_maps,
                                 WK_BUFFER_cloud_noise,
                                 WK_BUFFER_light_field,
                                 WK_BUFFER_sun_depths,
                                 WK_BUFFER_phase_tables,
                                 WK_BUFFER_stars,
                                 WK_BUFFER_cloud_volumes,
                                 WK_BUFFER_map};

/* What one call knows. */
typedef struct step {
    const wk_setup *frame;
    const wk_hosting *hosting;
    double effort;
    wk_marks marks;
    double rate;     /* the gap from the last frame; 0 after a jump */
    double turn_rad; /* likewise */
} step;

static void widen_reach(wk_reach *reach, const wk_setup *frame, bool fades)
{
    const wk_footprint *view = &frame->footprint;
    const double sides[4] = {view->east, view->west, view->north, view->south};
    const double fading = fades ? FADING : 0.0;
    for (int i = 0; i < 4; i++)
        reach->sides[i] = fmax(reach->sides[i] - fading, sides[i]);
    reach->pixel_rad = fmin(reach->pixel_rad * (1.0 + fading), view->pixel_rad);
    reach->width = (int)fmax(reach->width * (1.0 - fading), frame->params.view.width);
}

/* In levels of its grids, by how much an epoch is too coarse for a reach; and too fine. */
static void compare_reach(const wk_reach *built, const wk_reach *wanted, double *short_by,
                          double *over_by)
{
    *short_by = log2(built->pixel_rad / wanted->pixel_rad);
    *over_by = 0.0;
    for (int i = 0; i < 4; i++) {
        const double levels = log2(fmax(wanted->sides[i], 0.2) / fmax(built->sides[i], 0.2));
        *short_by = fmax(*short_by, levels);
        *over_by = fmax(*over_by, -levels);
    }
}

static wk_status plan(wk_schedule *s, wk_epoch *epoch, const step *now, double lead_frames,
                      wk_crew *crew, wk_error *err)
{
    const wk_marks ahead =
        now->rate > 0.0 ? wk_marks_ahead(&s->last, &now->marks, lead_frames) : now->marks;
    wk_reach reach = s->reach;
    for (int i = 0; i < 4; i++)
        reach.sides[i] = fmin(reach.sides[i] + now->turn_rad * lead_frames, 1.0);
    return wk_epoch_plan(epoch, now->frame, now->hosting, &ahead, reach, crew, err);
}

static void call_off(wk_schedule *s)
{
    wk_crew_call_off(s->crew);
    s->frames_left = 0;
}

static wk_status build_at_once(wk_schedule *s, const step *now, bool is_rough, wk_stats *stats,
                               wk_error *err)
{
    wk_device *device = now->frame->device;
    wk_epoch *epoch = &s->epochs[s->shown];
    call_off(s);
    const bool kept_work = device->keeps_work;
    if (!s->has_shown || epoch->marks.ground != now->marks.ground)
        wk_device_keep_work(device, kept_work);
    const double start_ms = wk_clock_ms();
    const double lead_frames = now->rate > 0.0 ? fmin(floor(1.0 / now->rate), FEWEST_FRAMES) : 0.0;
    WK_TRY(plan(s, epoch, now, lead_frames, NULL, err));
    epoch->setup.is_rough = is_rough;

    /* The solver's room is large, so both ways of building share it. */
    wk_device_swap(device, WK_BUFFER_scratch, WK_BUFFER_SPARES + WK_BUFFER_scratch);
    device->keeps_work = true;
    const wk_status status = wk_epoch_build(epoch, err);
    device->keeps_work = kept_work;
    wk_device_swap(device, WK_BUFFER_scratch, WK_BUFFER_SPARES + WK_BUFFER_scratch);
    WK_TRY(status);

    s->costs_ms[is_rough] = wk_clock_ms() - start_ms;
    s->has_shown = true;
    s->builds++;
    for (int i = 0; i < epoch->stats.stage_count; i++) {
        double since_ms = wk_clock_ms() - epoch->stats.stages[i].ms;
        wk_stats_lap(stats, epoch->stats.stages[i].name, true, &since_ms);
    }
    return WK_OK;
}

static wk_status start_job(wk_schedule *s, const step *now, double frames, bool is_rough,
                           wk_error *err)
{
    wk_epoch *next = &s->epochs[!s->shown];
    WK_TRY(plan(s, next, now, 1.5 * frames, s->crew, err));
    next->setup.is_rough = is_rough;
    s->frames = s->frames_left = (int)frames;
    s->spent_ms = 0.0;
    if (s->costs_ms[is_rough] == 0.0)
        s->costs_ms[is_rough] = s->costs_ms[!is_rough] * (is_rough ? 0.3 : 6.0);
    return wk_crew_start(s->crew, wk_epoch_build, next, err);
}

/* The last frame of a job does all that is left. */
static wk_status serve_job(wk_schedule *s, wk_device *device, wk_error *err)
{
    double *cost_ms = &s->costs_ms[s->epochs[!s->shown].setup.is_rough];
    const double even_ms = *cost_ms / ((1.0 - SLACK) * s->frames);
    const double frames = s->frames_left - SLACK * s->frames;
    const double ms =
        frames < 1.0 ? 2.0 * even_ms : fmax((*cost_ms - s->spent_ms) / frames, even_ms);
    const double start_ms = wk_clock_ms();
    bool is_done;
    WK_TRY(wk_crew_serve(s->crew, --s->frames_left > 0 ? ms : INFINITY, &is_done, err));
    s->spent_ms += wk_clock_ms() - start_ms;
    if (s->frames_left > 0)
        return WK_OK;
    *cost_ms = fmax(s->spent_ms, 0.7 * *cost_ms);
    for (int i = 0; i < WK_COUNT(kept); i++)
        wk_device_swap(device, kept[i], WK_BUFFER_SPARES + kept[i]);
    s->shown = !s->shown;
    s->builds++;
    return WK_OK;
}

static wk_status consider_job(wk_schedule *s, const step *now, wk_error *err)
{
    const wk_epoch *shown = &s->epochs[s->shown];
    double short_by, over_by;
    compare_reach(&shown->reach, &s->reach, &short_by, &over_by);
    const double lasting = 2.0 / fmax(now->rate, 1e-9);
    double frames = fmin(lasting, USUAL_FRAMES);
    /* The first job after a jump has to catch up. */
    const double gap = wk_marks_gap(&shown->marks, &now->marks);
    if (now->rate > 0.0 && shown->marks.time_s <= now->marks.time_s && now->effort == 0.0)
        frames = fmin(frames, (TOO_FAR - 0.2 - gap) / now->rate);
    if (now->turn_rad * frames > TURN_PER_EPOCH_RAD)
        frames = fmin(frames, fmax(TURN_PER_EPOCH_RAD / now->turn_rad, LOST_FRAMES));
    if (short_by > 0.5)
        frames = fmin(frames, short_by > 1.0 ? LOST_FRAMES : TURNING_FRAMES);
    if (shown->setup.is_rough)
        frames = fmin(frames, TURNING_FRAMES);

    bool is_rough = false;
    if (now->effort > 0.0) {
        const double affordable = 2.0 * TURNING_FRAMES / now->effort;
        is_rough = 4.0 * lasting < affordable || short_by > 1.5;
        frames = is_rough ? fmax(fmin(frames, LOST_FRAMES), ROUGH_FRAMES / now->effort)
                          : fmax(frames, affordable);
    }
    const wk_marks then =
        now->rate > 0.0 ? wk_marks_ahead(&s->last, &now->marks, frames) : now->marks;
    const bool is_due = wk_marks_gap(&shown->marks, &then) > WORTH_A_BUILD || short_by > 0.3 ||
                        over_by > 0.7 || shown->setup.is_rough || (now->rate == 0.0 && gap > 0.02);
    if (!is_due || (now->effort == 0.0 && frames < FEWEST_FRAMES))
        return WK_OK;
    return start_job(s, now, fmax(frames, FEWEST_FRAMES), is_rough, err);
}

/* Whether the shown epoch can no longer stand in, even for a frame. */
static bool is_spent(const wk_schedule *s, const step *now, bool has_jumped)
{
    const wk_epoch *shown = &s->epochs[s->shown];
    const double gap = wk_marks_gap(&shown->marks, &now->marks);
    if (now->effort > 0.0)
        return isinf(gap) || has_jumped ||
               wk_marks_eye_gap(&shown->marks, &now->marks) > 4.0 * JUMP;
    double short_by, over_by;
    compare_reach(&shown->reach, &s->reach, &short_by, &over_by);
    return gap > (now->rate * FEWEST_FRAMES > 2.0 ? 1.0 : TOO_FAR) || shown->setup.is_rough ||
           (short_by > 0.7 && now->turn_rad > 0.2);
}

/* Whether the job is for a view that the camera has left, and has long to go. */
static bool is_misguided(const wk_schedule *s, const step *now)
{
    if (s->frames_left <= TURNING_FRAMES)
        return false;
    const wk_epoch *next = &s->epochs[!s->shown];
    double short_by, over_by;
    compare_reach(&next->reach, &s->reach, &short_by, &over_by);
    return short_by > 0.8 ||
           (now->effort == 0.0 &&
            wk_marks_gap(&s->epochs[s->shown].marks, &now->marks) + now->rate * s->frames_left >
                2.0 * TOO_FAR);
}

wk_status wk_schedule_follow(wk_schedule *s, const wk_setup *frame, const wk_hosting *hosting,
                             double effort, wk_stats *stats, wk_error *err)
{
    const int view = hosting ? hosting->view : 0;
    if (!s->has_shown || ++s->idle_calls > 4 * WK_MOST_VIEWS)
        s->leader = view;
    const bool leads = view == s->leader;
    step now = {.frame = frame, .hosting = hosting, .effort = effort, .marks = wk_marks_of(frame)};
    const double change = s->has_shown ? wk_marks_gap(&s->last, &now.marks) : INFINITY;
    /* A time-lapse may cross many gaps in a frame, but it does so in every frame. */
    const bool has_jumped =
        isinf(change) || (leads && change > JUMP && change > 4.0 * s->last_change);
    if (leads && !has_jumped) {
        now.rate = change;
        now.turn_rad =
            fabs(remainder(frame->world->camera.heading_deg - s->last_heading_deg, 360.0)) *
            WK_RAD_PER_DEG;
    }
    if (!s->has_shown)
        s->reach = (wk_reach){.pixel_rad = INFINITY};
    widen_reach(&s->reach, frame, leads);

    double since_ms = wk_clock_ms();
    if (!s->has_shown || is_spent(s, &now, has_jumped)) {
        s->jumps += has_jumped;
        WK_TRY(build_at_once(s, &now, effort > 0.0, stats, err));
    } else if (leads) {
        if (is_misguided(s, &now))
            call_off(s);
        if (s->frames_left == 0)
            WK_TRY(consider_job(s, &now, err));
        if (s->frames_left > 0)
            WK_TRY(serve_job(s, frame->device, err));
        wk_stats_lap(stats, "next_set_up", false, &since_ms);
    }
    if (leads) {
        s->idle_calls = 0;
        s->last = now.marks;
        s->last_change = isinf(change) ? 0.0 : change;
        s->last_heading_deg = frame->world->camera.heading_deg;
    }
    return WK_OK;
}

void wk_schedule_release(wk_schedule *s)
{
    wk_crew_destroy(s->crew);
    for (int i = 0; i < 2; i++)
        wk_epoch_release(&s->epochs[i]);
}
