/* The samples of one live view, from frame to frame. kernels/live/params.h has their layout. */
#ifndef WK_LIVE_HISTORY_H
#define WK_LIVE_HISTORY_H

#include "live/vantage.h"

/* All zeros is empty. */
typedef struct wk_history {
    bool is_valid;
    bool is_stirred;             /* the set-up has changed since the last frame */
    int room_width, room_height; /* of the largest picture that it has held */
    int finest_shift;            /* of the sky */
    int frame, still_frames, calm_frames;
    wk_sheet ground, sky;
    wk_vantage last;
    double last_turnover;
} wk_history;

/* Brings the samples in a buffer up to a frame, whose params then say where they lie. */
void wk_history_advance(wk_history *history, wk_buffer buffer, wk_setup *frame, double effort,
                        wk_stats *stats);

#endif
