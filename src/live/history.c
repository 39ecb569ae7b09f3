#include "live/history.h"

#include "live/pace.h"
#include "render/stats.h"

#include <sys/param.h>

/* Pictures of no more pixels than this have a texel of sky for each. */
#define SMALL_PIXELS (700 * 400)

/* Past this, nothing of the last frame is worth keeping. */
#define WHOLE_TURNOVER 0.6

/* At a fixed pace, a new picture begins as coarse as one that changes this fast. */
#define FIRST_TURNOVER 0.05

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
            wk_vantage_aim_back(&h->last, now, i == 1, params);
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
    wk_vantage now = wk_vantage_of(frame);
    const wk_view_params *view = &now.view;
    wk_device_swap(device, WK_BUFFER_scratch, buffer);
    const double turnover = h->is_valid ? wk_pace_turnover(&h->last, &now, frame) : 0.0;
    const bool is_new =
        !h->is_valid || view->width > h->room_width || view->height > h->room_height ||
        view->hosting != h->last.view.hosting ||
        (turnover >= WHOLE_TURNOVER && (effort == 0.0 || turnover > 10.0 * h->last_turnover));
    h->last_turnover = turnover;
    if (is_new)
        begin_anew(h, device, view);
    wk_pace_choose_shift(h, frame, effort, is_new ? FIRST_TURNOVER : turnover);
    now.sky_shift = h->sky.shift;
    turn_sheets(h, view);
    *live = (wk_live_params){.is_new = is_new, .is_sparse = is_new && effort > 0.0};
    if (!is_new)
        wk_pace_set(h, frame, effort, turnover, live);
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
