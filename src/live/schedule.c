#include "live/schedule.h"

#include "base/error.h"
#include "base/numbers.h"
#include "render/stats.h"

/* The frames over which an epoch is built, at the usual pace. A rough one takes fewer. */
#define USUAL_FRAMES 450.0
#define ROUGH_FRAMES 70.0
#define FEWEST_FRAMES 4.0

/* While the view turns, or after it has. */
#define TURNING_FRAMES 90.0
#define LOST_FRAMES 45.0
#define WARNING_FRAMES 24.0 /* a turn is taken to go on for so long */

/* Gaps between worlds. An epoch is built for the middle of its time, so it is within 1 of all. */
#define WORTH_A_BUILD 0.8
#define STRETCHED 1.35
#define TOO_FAR 2.4
#define JUMP 8.0

/* A view that needs this many levels more than the last ones did has not turned there. */
#define CUT 0.6

/* A set-up that is this many levels too coarse makes no true picture. */
#define LOST 1.1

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

static wk_marks marks_ahead(const wk_schedule *s, const step *now, double frames)
{
    return now->rate > 0.0 ? wk_marks_ahead(&s->last, &now->marks, frames) : now->marks;
}

/* For an epoch that is to serve from one frame, counted from now, to another. */
static wk_status plan(wk_schedule *s, wk_epoch *epoch, const step *now, double from, double to,
                      wk_crew *crew, wk_error *err)
{
    const wk_marks middle = marks_ahead(s, now, 0.5 * (from + to));
    const wk_reach reach =
        wk_reach_swept(s->reach, now->frame, now->turn_rad * from,
                       now->turn_rad * (now->rate < 0.5 ? fmax(to, LOST_FRAMES) : to));
    return wk_epoch_plan(epoch, now->frame, now->hosting, &middle, reach, crew, err);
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
    WK_TRY(plan(s, epoch, now, 0.0, 2.0 * lead_frames, NULL, err));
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
    stats->setup_ms += epoch->stats.setup_ms;
    wk_stats_add_stages(stats, &epoch->stats);
    return WK_OK;
}

static wk_status start_job(wk_schedule *s, const step *now, double frames, double lasting,
                           bool is_rough, wk_error *err)
{
    wk_epoch *next = &s->epochs[!s->shown];
    WK_TRY(plan(s, next, now, frames, frames + lasting, s->crew, err));
    next->setup.is_rough = is_rough;
    s->frames = s->frames_left = (int)frames;
    s->spent_ms = 0.0;
    if (s->costs_ms[is_rough] == 0.0)
        s->costs_ms[is_rough] = s->costs_ms[!is_rough] * (is_rough ? 0.3 : 3.0);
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
    WK_TRY(wk_crew_serve(s->crew, --s->frames_left > 0 ? ms : INFINITY, &s->spent_ms, err));
    if (s->frames_left > 0)
        return WK_OK;
    *cost_ms = fmax(s->spent_ms, 0.7 * *cost_ms);
    for (int i = 0; i < WK_COUNT(kept); i++)
        wk_device_swap(device, kept[i], WK_BUFFER_SPARES + kept[i]);
    s->shown = !s->shown;
    s->builds++;
    return WK_OK;
}

/* Whether the view will have turned past the shown epoch's sides within so many frames. */
static bool turns_away(const wk_schedule *s, const step *now, double frames)
{
    const wk_reach reach = wk_reach_swept(s->reach, now->frame, 0.0, now->turn_rad * frames);
    return wk_reach_lack(&s->epochs[s->shown].reach, &reach) >= LOST - 0.1;
}

/* The frames that the shown epoch can go on for, up to `most`. */
static double frames_in_hand(const wk_schedule *s, const step *now, double most)
{
    int frames = (int)most;
    for (; frames >= FEWEST_FRAMES; frames = frames * 9 / 10) {
        const wk_marks then = marks_ahead(s, now, frames);
        if (wk_marks_gap(&s->epochs[s->shown].marks, &then) <= STRETCHED &&
            !turns_away(s, now, frames))
            break;
    }
    return frames;
}

static wk_status consider_job(wk_schedule *s, const step *now, wk_error *err)
{
    const wk_epoch *shown = &s->epochs[s->shown];
    const double lasting = fmin(2.0 / fmax(now->rate, 1e-9), USUAL_FRAMES);
    const wk_marks then = marks_ahead(s, now, lasting);
    const wk_reach swept = wk_reach_swept(s->reach, now->frame, 0.0, now->turn_rad * lasting);
    const bool is_due =
        wk_marks_gap(&shown->marks, &then) > (now->rate > 0.0 ? WORTH_A_BUILD : 0.02) ||
        wk_reach_lack(&shown->reach, &swept) > 0.3 ||
        wk_reach_excess(&shown->reach, &swept) > 0.7 || shown->setup.is_rough;
    if (!is_due)
        return WK_OK;
    double frames =
        frames_in_hand(s, now, shown->setup.is_rough ? fmin(lasting, TURNING_FRAMES) : lasting);
    bool is_rough = false;
    if (now->effort > 0.0) {
        const double affordable =
            (shown->setup.is_rough ? 1.3 : 2.0) * TURNING_FRAMES / now->effort;
        is_rough = 4.0 * lasting < affordable;
        frames =
            fmax(frames, fmax(is_rough ? ROUGH_FRAMES / now->effort : affordable, FEWEST_FRAMES));
    }
    return frames < FEWEST_FRAMES ? WK_OK
                                  : start_job(s, now, frames, fmax(frames, lasting), is_rough, err);
}

/* Whether the shown epoch can no longer stand in, even for a frame. */
static bool is_spent(const wk_schedule *s, const step *now, bool has_jumped, bool has_cut)
{
    const wk_epoch *shown = &s->epochs[s->shown];
    const double gap = wk_marks_gap(&shown->marks, &now->marks);
    if (now->effort > 0.0)
        return isinf(gap) || has_jumped ||
               wk_marks_eye_gap(&shown->marks, &now->marks) > 4.0 * JUMP;
    return gap > (now->rate * FEWEST_FRAMES > 2.0 ? 1.0 : TOO_FAR) || shown->setup.is_rough ||
           wk_reach_lack(&shown->reach, &s->reach) > (has_cut ? CUT : LOST);
}

/* Whether the job is for a view that the camera has left, or will come too late, and has long to
 * go. */
static bool is_misguided(const wk_schedule *s, const step *now)
{
    if (now->effort == 0.0 && s->frames_left > WARNING_FRAMES && turns_away(s, now, WARNING_FRAMES))
        return true;
    if (s->frames_left <= (now->effort > 0.0 ? 2.0 / now->effort : 1.0) * TURNING_FRAMES)
        return false;
    const wk_marks then = marks_ahead(s, now, s->frames_left);
    return wk_reach_lack(&s->epochs[s->shown].reach, &s->reach) > LOST - 0.3 ||
           wk_marks_gap(&s->epochs[s->shown].marks, &then) > 2.0 * TOO_FAR;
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
        now.turn_rad = remainder(frame->world->camera.heading_deg - s->last_heading_deg, 360.0) *
                       WK_RAD_PER_DEG;
    }
    const wk_reach own = wk_reach_of(frame);
    const bool has_cut = !s->has_shown || wk_reach_lack(&s->reach, &own) > CUT;
    /* A host may look back again in its next call. */
    if (!s->has_shown || (has_cut && !hosting && effort == 0.0))
        s->reach = own;
    s->reach = wk_reach_joined(s->reach, own, leads ? fmin(FADING + 0.5 * now.rate, 0.5) : 0.0);
    now.turn_rad *= !has_cut;

    double since_ms = wk_clock_ms();
    if (!s->has_shown || is_spent(s, &now, has_jumped, has_cut)) {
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
