/* A route, made into a smooth path that is clear of the ground. */
#ifndef WK_SCENE_FLIGHT_H
#define WK_SCENE_FLIGHT_H

#include "scene/resolve.h"
#include "scene/route.h"

typedef struct wk_knot {
    double video_s;
    wk_offset at; /* from the route's first place */
    double altitude_m;
    wk_direction look;
    wk_point target; /* followed instead, unless its latitude is NaN; above sea level */
    double roll_deg, fov_deg;
} wk_knot;

struct wk_flight {
    wk_place origin;
    double clearance_m; /* the least height above the ground */
    int knot_count, lift_count;
    wk_knot *knots;
    double *lifts_m; /* added to the altitude, at even steps from the first knot to the last */
};

/* Needs the camera aimed. The caller destroys *out, also after a failure. */
wk_status wk_flight_plan(const wk_resolver *resolver, wk_flight **out, wk_error *err);

/* Accepts NULL. */
void wk_flight_destroy(wk_flight *flight);

/* Where the path is at a time, as a knot without a direction. */
wk_knot wk_flight_at(const wk_flight *flight, double video_s);

/* Puts the camera where the flight is at the world's video_s. */
wk_status wk_fly(const wk_flight *flight, wk_resolver *resolver, wk_error *err);

/* Replaces the knots, which are the corners of a line, by many that round it at an even pace. */
wk_status wk_flight_round_line(wk_flight *flight, double duration_s, wk_error *err);

/* Sets the lifts, and says how large the largest is. */
wk_status wk_flight_clear_ground(wk_flight *flight, const wk_resolver *resolver, double *most_m,
                                 wk_error *err);

#endif
