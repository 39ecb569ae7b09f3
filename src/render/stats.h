/* Where a frame's time goes. */
#ifndef WK_RENDER_STATS_H
#define WK_RENDER_STATS_H

#include "base/clock.h"

#include <string.h>
#include <welkin/render.h>

/* To a stage alone, and not to the totals. */
static inline void wk_stats_add_stage(wk_stats *stats, const char *name, double ms)
{
    int i = 0;
    while (i < stats->stage_count && strcmp(stats->stages[i].name, name) != 0)
        i++;
    if (i == WK_MAX_STAGES)
        return;
    stats->stage_count += i == stats->stage_count;
    stats->stages[i].name = name;
    stats->stages[i].ms += ms;
}

static inline void wk_stats_add_stages(wk_stats *sums, const wk_stats *stats)
{
    for (int i = 0; i < stats->stage_count; i++)
        wk_stats_add_stage(sums, stats->stages[i].name, stats->stages[i].ms);
}

/* Adds the time since *since_ms to a stage and its total, and moves that on to now. */
static inline void wk_stats_lap(wk_stats *stats, const char *name, bool is_setup, double *since_ms)
{
    const double now_ms = wk_clock_ms(), ms = now_ms - *since_ms;
    *since_ms = now_ms;
    *(is_setup ? &stats->setup_ms : &stats->frame_ms) += ms;
    wk_stats_add_stage(stats, name, ms);
}

#endif
