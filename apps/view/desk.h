/* All that the window's thread and the painter's share. */
#ifndef WELKIN_VIEW_DESK_H
#define WELKIN_VIEW_DESK_H

#include "dials.h"
#include "pilot.h"

#include <pthread.h>

#define MOST_ACTIONS 16

typedef enum action {
    ACTION_SAVE_PICTURE,
    ACTION_SAVE_SCENE,
    ACTION_RECORD, /* starts or ends */
    ACTION_GO_HOME,
    ACTION_RELOAD,
} action;

typedef struct orders {
    helm helm;
    double wishes[DIAL_COUNT]; /* NaN for none; each stays until it has been drawn */
    action actions[MOST_ACTIONS];
    int action_count;
    int width, height; /* of the window */
    bool is_paused, is_hidden, refines, quits;
    unsigned serial; /* rises with each change */
} orders;

typedef struct news {
    readings readings;
    wk_camera camera;
    double fps;          /* 0 at rest */
    double recorded_s;   /* NaN unless a flight is being recorded */
    int samples, wanted; /* of a refinement; both 0 without one */
    double traced;       /* those samples, and the part of a round that is done */
    const char *task;    /* what the painter is doing, if that is slow; else NULL */
    char credit[600];

    char notice[600]; /* shown for a few seconds */
    bool is_bad_notice;
    double notice_s;   /* when it was given */
    char trouble[600]; /* shown until it is mended */

    wk_status failure; /* that ends the viewer; `trouble` has its message */
} news;

/* A refinement is laid over the live picture. */
typedef enum layer {
    LAYER_LIVE,
    LAYER_TRACED,
    LAYER_COUNT,
} layer;

/* A word a pixel, 0xRRGGBB. */
typedef struct picture {
    int width, height;
    size_t room;
    uint32_t *pixels;
} picture;

typedef struct desk {
    pthread_mutex_t lock; /* guards the rest */
    pthread_cond_t bell;  /* rings when the serial rises */
    orders orders;
    news news;
    picture pictures[LAYER_COUNT];
    bool is_new[LAYER_COUNT];
    double busy_since_s; /* NaN while the painter waits or traces */
    void (*wake)(void);  /* the window's thread */
} desk;

/* Drops it if too many wait. */
static inline void order_action(orders *o, action what)
{
    if (o->action_count < MOST_ACTIONS)
        o->actions[o->action_count++] = what;
}

static inline void swap_pictures(picture *a, picture *b)
{
    const picture kept = *a;
    *a = *b;
    *b = kept;
}

#endif
