/* Writing the files that wk_scene_read and the option "flight" read. Part of libwelkin-io. Both
 * are written like wk_file_write. */
#ifndef WELKIN_SAVE_H
#define WELKIN_SAVE_H

#include <welkin/scene.h>

typedef struct wk_option_value {
    const char *name;
    const char *value; /* NULL leaves the option out */
} wk_option_value;

/* The options that are set, as YAML, with `count` of them replaced. Relative paths are made
 * relative to the file. A moved camera and a sought time are not options, and data that came as
 * arrays or callbacks is refused. */
WK_API wk_status wk_scene_write(const wk_scene *scene, const char *path,
                                const wk_option_value *instead, int count, wk_error *err);

typedef struct wk_waypoint {
    double video_s;
    wk_camera camera; /* its place, altitude, angles and field of view are kept */
} wk_waypoint;

/* As keyframes. Needs two or more, from 0 s on and at least a millisecond apart. */
WK_API wk_status wk_flight_write(const char *path, const wk_waypoint *points, int count,
                                 wk_error *err);

#endif
