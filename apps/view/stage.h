/* The scene that is being viewed, with its camera and its clocks. It needs no window. */
#ifndef WELKIN_VIEW_STAGE_H
#define WELKIN_VIEW_STAGE_H

#include "dials.h"
#include "pilot.h"

/* Gives a new scene its options, from the scene file as it now is and from the flags. */
typedef struct scene_source {
    wk_status (*read)(const void *context, wk_scene *scene, wk_error *err);
    const void *context;
    const char *path; /* of the scene file, or NULL */
} scene_source;

/* All that moves from frame to frame. */
typedef struct moment {
    wk_camera camera;
    double elapsed_s, video_s;
} moment;

typedef struct stage {
    scene_source source;
    wk_scene *scene;
    wk_scene *given;          /* the options before any dial was turned; never loaded */
    double edits[DIAL_COUNT]; /* NaN where the scene has its way */

    moment now;
    wk_camera home;
    bool follows_flight; /* of the scene, until it ends or the pilot steers */
    double flight_s, given_speed, zone_s;
    double origin_lat_deg, origin_lon_deg;
    bool has_given_times; /* its own weather holds only at some */
    wk_lighting given_lighting;

    wk_world world; /* as last resolved, with the dial's lighting */
} stage;

/* On failure nothing needs closing. */
wk_status stage_open(stage *s, scene_source source, wk_error *err);
void stage_close(stage *s);

/* Opens the source again, and keeps the camera unless the file's own has changed. After a failure
 * the stage is as it was. */
wk_status stage_reload(stage *s, wk_error *err);

/* Brings the world up to `now`. */
wk_status stage_resolve(stage *s, wk_error *err);

/* Flies and lets time pass. A failure says what stood in the way, and leaves a good world. */
wk_status stage_advance(stage *s, const steering *steered, double frame_s, double video_step_s,
                        wk_error *err);

wk_status stage_go_home(stage *s, wk_error *err);

/* After a failure the scene is as it was. */
wk_status stage_turn_dial(stage *s, dial d, double value, wk_error *err);

readings stage_readings(const stage *s);

double stage_speed(const stage *s);

/* How far the camera is from where the weather is laid out. */
double stage_from_origin_m(const stage *s);

/* Whether its weather holds only at some times, which are then those from first_s to last_s. */
bool stage_time_range(const stage *s, double *first_s, double *last_s);

/* Of "quality" for a still; NULL for the default. */
const char *stage_still_quality(const stage *s);

#endif
