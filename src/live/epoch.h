/* A set-up that serves many live frames. */
#ifndef WK_LIVE_EPOCH_H
#define WK_LIVE_EPOCH_H

#include "live/marks.h"
#include "live/reach.h"
#include "live/snapshot.h"

/* All zeros is empty. It must not be moved. */
typedef struct wk_epoch {
    wk_snapshot snapshot;
    wk_setup setup;
    wk_marks marks;
    wk_reach reach;
    wk_stats stats;
    double grown_s; /* the time that its maps show */
    double ev;      /* as metered from its own camera */
} wk_epoch;

/* Takes what it needs from a frame that has been begun, and moves that to where `marks` are. With a
 * crew, it is to be built as that one's job. */
wk_status wk_epoch_plan(wk_epoch *epoch, const wk_setup *frame, const wk_hosting *hosting,
                        const wk_marks *marks, wk_reach reach, wk_crew *crew, wk_error *err);

/* A wk_task, whose context is the epoch. */
wk_status wk_epoch_build(void *context, wk_error *err);

/* Completes the params of a frame that has been begun: with the epoch's grids, seen from the
 * frame's eye, and its clouds carried on to the frame's time. */
void wk_epoch_lend(wk_epoch *epoch, wk_setup *frame);

void wk_epoch_release(wk_epoch *epoch);

#endif
