/* The thread that owns the stage and draws it. The window's thread only leaves orders on a desk
 * and takes pictures and news from it, so nothing slow ever holds the window up. */
#ifndef WELKIN_VIEW_PAINTER_H
#define WELKIN_VIEW_PAINTER_H

#include "desk.h"
#include "pace.h"
#include "stage.h"
#include "track.h"

#define TIMED_FRAMES 4096

typedef struct painter {
    desk *desk;
    stage stage;
    wk_renderer *renderer; /* draws only live frames, which build on one another */
    wk_renderer *tracer;   /* NULL but while a still is drawn */
    pace pace;
    double least_frame_s;

    orders orders; /* as last taken */
    news news;     /* as next posted */
    picture picture;
    track flown;
    double last_frame_s; /* by the clock */
    int still_frames;    /* in a row, in which nothing has moved */
    int frames;
    double load_ms;
    wk_stats first;               /* of the first frame */
    double costs_s[TIMED_FRAMES]; /* of the latest */
} painter;

/* Opens the scene and the device. After a failure nothing needs closing. */
wk_status painter_open(painter *p, desk *d, scene_source source, wk_error *err);
void painter_close(painter *p);

/* As a thread's function. It returns when the orders say quit. */
void *painter_run(void *context);

/* Does nothing unless the option "stats" is set. */
wk_status painter_write_stats(painter *p, wk_error *err);

/* The rest is for the painter's own files. */

/* Posts the news, with a picture unless that is NULL. */
void painter_post(painter *p, const wk_image *image);

/* Shows a failure's message, if the status is one. */
void painter_complain(painter *p, wk_status status, const wk_error *err);

/* One of the actions that save. `traced` is the refined picture on the screen, or NULL. */
void painter_save(painter *p, action what, const wk_image *traced);

/* Traces paths, and then holds the picture, until the orders change. */
void painter_refine(painter *p);

#endif
