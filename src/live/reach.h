/* How far to each side, and how finely, live views need their world set up. */
#ifndef WK_LIVE_REACH_H
#define WK_LIVE_REACH_H

#include "render/setup.h"

typedef struct wk_reach {
    double sides[4]; /* east, west, north and south, as in a footprint */
    double pixel_rad;
    int width;
} wk_reach;

/* Of a frame that has been begun. */
wk_reach wk_reach_of(const wk_setup *frame);

/* Takes in a view, once what the others needed has faded by a share. */
wk_reach wk_reach_joined(wk_reach reach, wk_reach view, double fading);

/* Takes in what a frame's camera would see as it turned clockwise from one angle to another. */
wk_reach wk_reach_swept(wk_reach reach, const wk_setup *frame, double from_rad, double to_rad);

/* By how many levels of its grids a set-up is too coarse at worst; and too wide. */
double wk_reach_lack(const wk_reach *built, const wk_reach *wanted);
double wk_reach_excess(const wk_reach *built, const wk_reach *wanted);

#endif
