/* Chooses how finely to draw, so as to hold a frame rate. A change costs a coarse frame, so there
 * are few steps, and it climbs them only with room to spare. */
#ifndef WELKIN_VIEW_PACE_H
#define WELKIN_VIEW_PACE_H

#include "common.h"

#define PACE_FRAMES 15

typedef struct fineness {
    double scale;  /* of each side of the picture */
    double effort; /* for wk_renderer_set_live_effort */
} fineness;

typedef struct pace {
    double budget_s;
    int step; /* 0 is the finest */
    int settling_frames, count;
    double costs_s[PACE_FRAMES];
    double spare_s;    /* for which a finer step would have fitted */
    double patience_s; /* of that, before it is tried */
    double trial_s;    /* left, in which falling back counts as a failure */
} pace;

pace pace_for(double fps);

/* After each frame, with the time that it took. */
void pace_note(pace *p, double cost_s);

/* The next frames build new weather, and say little of the rest. */
void pace_disturb(pace *p);

fineness pace_fineness(const pace *p);

/* Sorts them. */
double median_of(double *values, int count);

#endif
