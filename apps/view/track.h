/* A flight while it is recorded. */
#ifndef WELKIN_VIEW_TRACK_H
#define WELKIN_VIEW_TRACK_H

#include "common.h"

/* All zeros is empty. */
typedef struct track {
    wk_waypoint *points;
    int count, room;
    double duration_s;
} track;

/* After each frame. The last point is always the camera's, and the others are a few to a second.
 * False if the track is full. */
bool track_note(track *t, const wk_camera *camera, double frame_s);

void track_clear(track *t);

#endif
