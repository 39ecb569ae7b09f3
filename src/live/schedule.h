/* Keeps a set-up that suits the frames as they come. While one epoch is drawn from, the next is
 * built a slice in each frame, for the place and the time that it will serve. When they change
 * places follows from the frames alone, never from a clock. */
#ifndef WK_LIVE_SCHEDULE_H
#define WK_LIVE_SCHEDULE_H

#include "live/epoch.h"

/* All zeros is empty, and needs its crew. */
typedef struct wk_schedule {
    wk_crew *crew;
    wk_epoch epochs[2];
    int shown; /* which of them is drawn from */
    bool has_shown;
    unsigned jumps;  /* counts the times that the world has changed past all likeness */
    unsigned builds; /* and the epochs */

    int frames_left, frames; /* of the job; 0 for none */
    double spent_ms;
    double costs_ms[2]; /* of the last fine epoch and the last rough one */

    wk_marks last; /* of the leading view's last frame */
    double last_change, last_heading_deg;
    int leader, idle_calls; /* the view that sets the pace, and the calls since its last */
    wk_reach reach;         /* of all views, in the last while */
} wk_schedule;

/* For a frame that has been begun. Afterwards the shown epoch suits it. */
wk_status wk_schedule_follow(wk_schedule *schedule, const wk_setup *frame,
                             const wk_hosting *hosting, double effort, wk_stats *stats,
                             wk_error *err);

/* And its crew. */
void wk_schedule_release(wk_schedule *schedule);

#endif
