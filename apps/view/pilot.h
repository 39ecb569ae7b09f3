/* From keys and the mouse to a camera that flies. */
#ifndef WELKIN_VIEW_PILOT_H
#define WELKIN_VIEW_PILOT_H

#include "common.h"

typedef enum axis {
    AXIS_FORWARD,
    AXIS_RIGHT,
    AXIS_UP,
    AXIS_TURN,
    AXIS_TILT,
    AXIS_ZOOM,
    AXIS_COUNT,
} axis;

/* What the pilot has done over a while. All zeros is nothing. */
typedef struct steering {
    double held_s[AXIS_COUNT]; /* as seconds at the usual rate */
    double dragged[2];         /* right and down, in widths of the window */
} steering;

/* Eases the controls, and adds them up by the clock, so that no frame rate changes a flight. */
typedef struct helm {
    double wanted[AXIS_COUNT], eased[AXIS_COUNT]; /* multiples of the usual rate */
    double time_s;                                /* up to which `done` is added up */
    double since_s[AXIS_COUNT];                   /* when each was last moved from rest */
    steering done;
} helm;

/* A tap counts as a short hold, however brief it was. */
void helm_set(helm *h, axis a, double wanted, double time_s);

/* All since it was last taken. */
steering helm_take(helm *h, double time_s);

bool is_steered(const steering *s);

/* Over ground at camera->ground_m, which it does not heed otherwise. */
wk_camera steer(const wk_camera *camera, const steering *s, double frame_s);

#endif
