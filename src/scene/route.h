/* A camera's path, as a file gives it. */
#ifndef WK_SCENE_ROUTE_H
#define WK_SCENE_ROUTE_H

#include "scene/settings.h"

/* How long a flight lasts if neither it nor the option "duration" says. */
#define WK_FLIGHT_S 10.0

/* What is not given is NaN, as in wk_settings. The place is always given. */
typedef struct wk_keyframe {
    double video_s; /* given in all, and then rising, or in none */
    wk_point at, look_at;
    double heading_deg, pitch_deg, roll_deg, fov_deg;
} wk_keyframe;

struct wk_route {
    bool is_line; /* only places and heights, to be flown evenly */
    int count;    /* at least 2 */
    wk_keyframe keys[];
};

#endif
