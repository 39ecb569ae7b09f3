#include "live/history.h"

#include "base/numbers.h"
#include "render/stats.h"

#include <sys/param.h>

/* Pictures of no more pixels than this have a texel of sky for each. */
#define SMALL_PIXELS (700 * 400)

/* The cost of the blocks that a frame of 1280 by 720 traces, at the usual pace. To trace them all
 * costs about 80 times that. */
#define USUAL_BUDGET 34e3
#define USUAL_PIXELS (1280.0 * 720.0)
#define GPU_EFFORT 8.0

/* Where new samples change the picture by more than this, more are traced, up to a limit. */
#define USUAL_UNREST_SQUARED 14.0
#define MOST_EXCESS 3.5

/* A true picture has had, within each of these, as many new samples as it holds. */
#define LASTING_S 4.0
#define LASTING_M 400.0
#define LASTING_AMONG_M 170.0
#define LASTING_CLIMB_M 100.0
#define LASTING_SUN_RAD 0.01

#define COARSEST_SHIFT 3
#define CALM_FRAMES 12

static int blocks_of(int texels)
{
    return texels / LIVE_BLOCK;
}

/* Gives the word after it. */
static size_t lay_out_sheet(wk_sheet *sheet, int columns, int rows, int planes, size_t first)
{
    /* An odd number of cache lines, so that rows do not evict each other. */
    sheet->stride = (howmany(columns, 16) | 1) * 16;
    sheet->plane_words = sheet->stride * rows + 48;
    sheet->tallies_first = (int)first;
    sheet->ranks_first = sheet->tallies_first + LIVE_RANKS * (blocks_of(rows) + 1);
    first = roundup(sheet->ranks_first + (size_t)blocks_of(sheet->stride) * blocks_of(rows) +
                        sheet->stride + LIVE_MARGIN,
                    16);
    const size_t words = (size_t)planes * sheet->plane_words;
    sheet->first = (int)first;
    sheet->former_first = (int)(first + words);
    return first + 2 * words;
}

static size_t even_first(const wk_history *h)
{
    return (size_t)MAX(h->sky.first, h->sky.former_first) + (size_t)SKY_PLANES * h->sky.plane_words;
}

static void begin_anew(wk_history *h, wk_device *device, const wk_view_params *view)
{
    h->room_width = MAX(h->room_width, view->width);
    h->room_height = MAX(h->room_height, view->height);
    const int shift = (double)h->room_width * h->room_height > SMALL_PIXELS;
    const int columns = roundup(h->room_width, 2 * LIVE_BLOCK);
    const int rows = roundup(h->room_height, 2 * LIVE_BLOCK);
    h->sky.shift = h->finest_shift = shift;
    size_t words = lay_out_sheet(&h->ground, columns, rows, GROUND_PLANES, LIVE_MARGIN);
    words = lay_out_sheet(&h->sky, columns >> shift, rows >> shift, SKY_PLANES, words);
    words += (size_t)EVEN_PLANES * h->sky.plane_words +
             (view->hosting ? h->ground.plane_words : 0) + 2 * h->ground.stride + LIVE_MARGIN;
    wk_device_reserve(device, WK_BUFFER_scratch, words);
    static const int32_t zeros[LIVE_RANKS];
    wk_device_write(device, WK_BUFFER_scratch, h->ground.tallies_first, LIVE_RANKS, zeros);
    wk_device_write(device, WK_BUFFER_scratch, h->sky.tallies_first, LIVE_RANKS, zeros);
    h->still_frames = 0;
}

static void turn_sheet(wk_sheet *sheet, const wk_view_params *view)
{
    const int first = sheet->first;
    sheet->first = sheet->former_first;
    sheet->former_first = first;
    sheet->former_columns = sheet->columns;
    sheet->former_rows = sheet->rows;
    sheet->columns =
        roundup(howmany(roundup(view->width, 2 * LIVE_BLOCK), 1 << sheet->shift), LIVE_BLOCK);
    sheet->rows =
        roundup(howmany(roundup(view->height, 2 * LIVE_BLOCK), 1 << sheet->shift), LIVE_BLOCK);
}

static wk_vantage vantage_of(const wk_setup *frame)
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

static void aim_back(const wk_vantage *last, const wk_vantage *now, bool is_sky, wk_params *params)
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

/* The share of its samples that a frame must renew to stay true. */
static double turnover_of(const wk_vantage *last, const wk_vantage *now, const wk_setup *frame)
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

static double usual_budget(const wk_setup *frame)
{
    const double pixels = (double)frame->params.view.width * frame->params.view.height;
    return USUAL_BUDGET * pow(pixels / USUAL_PIXELS, 0.75) *
           (frame->device->isa ? 1.0 : GPU_EFFORT);
}

/* A sky that changes faster than it can be traced is better blurred than patchy. */
static void choose_shift(wk_history *h, const wk_setup *frame, double effort, double turnover)
{
    const wk_view_params *view = &frame->params.view;
    const double wanted =
        turnover * view->width * view->height * COST_CLOUD / (LIVE_BLOCK * LIVE_BLOCK);
    int shift = h->finest_shift;
    while (effort > 0.0 && shift < COARSEST_SHIFT &&
           (MIN(view->width, view->height) >> shift) > 8 * LIVE_BLOCK &&
           ldexp(2.0 * wanted, -2 * shift) >
               effort * usual_budget(frame) * (shift == h->finest_shift ? 2.0 : 1.0))
        shift++;
    h->calm_frames = shift < h->sky.shift ? h->calm_frames + 1 : 0;
    if (shift > h->sky.shift || effort == 0.0) {
        h->sky.shift = shift;
    } else if (h->calm_frames >= CALM_FRAMES) {
        h->sky.shift--;
        h->calm_frames = 0;
    }
}

static void set_pace(wk_history *h, const wk_setup *frame, double effort, double turnover,
                     wk_live_params *live)
{
    const double pixels = (double)h->ground.columns * h->ground.rows;
    const double whole =
        (pixels * COST_GROUND + (double)h->sky.columns * h->sky.rows * COST_CLOUD) /
        (LIVE_BLOCK * LIVE_BLOCK);
    const double usual = usual_budget(frame);
    const double budget = effort > 0.0 ? effort * usual : fmax(usual, turnover * whole);
    live->least_budget = (float)budget;
    live->most_budget = (float)(effort > 0.0 ? budget : MOST_EXCESS * budget);
    live->budget_per_unrest = (float)(budget / USUAL_UNREST_SQUARED);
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

static void choose(wk_device *device, wk_params *params, const wk_sheet *sheet)
{
    params->job.layer = sheet == &params->live.sky;
    wk_device_run(device, WK_KERNEL_rank_blocks, params, blocks_of(sheet->columns),
                  blocks_of(sheet->rows));
    wk_device_run(device, WK_KERNEL_tally_rows, params, LIVE_RANKS, blocks_of(sheet->rows));
    wk_device_run(device, WK_KERNEL_tally_sheet, params, LIVE_RANKS, 1);
    wk_device_run(device, WK_KERNEL_find_threshold, params, 1, 1);
}

static void advance_sheets(wk_history *h, wk_setup *frame, const wk_vantage *now, wk_stats *stats)
{
    static const struct {
        wk_kernel move, renew;
        const char *moving, *renewing;
    } steps[2] = {{WK_KERNEL_move_ground, WK_KERNEL_renew_ground, "move_ground", "trace_ground"},
                  {WK_KERNEL_move_sky, WK_KERNEL_renew_sky, "move_sky", "trace_sky"}};
    wk_device *device = frame->device;
    wk_params *params = &frame->params;
    wk_live_params *live = &params->live;
    const int hosting = params->view.hosting;
    live->ground = h->ground;
    live->sky = h->sky;
    live->frame = h->frame++ & 0xffffff;
    live->even_first = (int)even_first(h);
    live->ends_first = hosting ? live->even_first + EVEN_PLANES * h->sky.plane_words
                               : h->ground.first + TEXEL_NEARNESS * h->ground.plane_words;
    double since_ms = wk_clock_ms();
    for (int i = hosting & HOST_GROUND ? 1 : 0; i < 2; i++) {
        const wk_sheet *sheet = i ? &live->sky : &live->ground;
        if (i == 1 && hosting)
            wk_device_run(device, WK_KERNEL_join_ends, params, h->ground.columns, h->ground.rows);
        if (!live->is_new) {
            aim_back(&h->last, now, i == 1, params);
            wk_device_run(device, steps[i].move, params, sheet->columns, sheet->rows);
            choose(device, params, sheet);
            wk_stats_lap(stats, steps[i].moving, false, &since_ms);
        }
        const int sparse = i == 0 && live->is_sparse;
        wk_device_run(device, steps[i].renew, params, sheet->columns >> sparse,
                      sheet->rows >> sparse);
        wk_stats_lap(stats, steps[i].renewing, false, &since_ms);
    }
    h->last = *now;
}

static void turn_sheets(wk_history *h, const wk_view_params *view)
{
    turn_sheet(&h->ground, view);
    turn_sheet(&h->sky, view);
}

void wk_history_advance(wk_history *h, wk_buffer buffer, wk_setup *frame, double effort,
                        wk_stats *stats)
{
    wk_device *device = frame->device;
    wk_live_params *live = &frame->params.live;
    wk_vantage now = vantage_of(frame);
    const wk_view_params *view = &now.view;
    wk_device_swap(device, WK_BUFFER_scratch, buffer);
    const double turnover = h->is_valid ? turnover_of(&h->last, &now, frame) : 0.0;
    const bool is_new = !h->is_valid || view->width > h->room_width ||
                        view->height > h->room_height || view->hosting != h->last.view.hosting ||
                        (effort == 0.0 && turnover >= 0.6);
    if (is_new)
        begin_anew(h, device, view);
    /* At a fixed pace, a new picture begins coarse. */
    choose_shift(h, frame, effort, is_new ? 0.05 : turnover);
    now.sky_shift = h->sky.shift;
    turn_sheets(h, view);
    *live = (wk_live_params){.is_new = is_new, .is_sparse = is_new && effort > 0.0};
    if (!is_new)
        set_pace(h, frame, effort, turnover, live);
    advance_sheets(h, frame, &now, stats);

    /* A second sample smooths the first, and shows which blocks need most. */
    if (is_new && effort == 0.0 && (turnover == 0.0 || h->sky.shift == 0)) {
        turn_sheets(h, view);
        *live = (wk_live_params){.least_budget = 1e12f,
                                 .most_budget = 1e12f,
                                 .is_still = 1,
                                 .least_share = 0.5f,
                                 .jitter = {0.15f, -0.1f}};
        advance_sheets(h, frame, &now, stats);
    }
    double since_ms = wk_clock_ms();
    wk_device_run(device, WK_KERNEL_even_sky, &frame->params, h->sky.columns, h->sky.rows);
    wk_stats_lap(stats, "even_sky", false, &since_ms);
    h->is_valid = true;
    wk_device_swap(device, WK_BUFFER_scratch, buffer);
}
