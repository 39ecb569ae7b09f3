/* All that is found once, however often a scene is sought or its camera is moved. */
#ifndef WK_SCENE_START_H
#define WK_SCENE_START_H

#include "forecast/forecast.h"
#include "scene/resolve.h"

struct wk_start {
    double found_ms; /* by the clock: it tells one start from another */
    wk_resolver resolver;
    wk_world world;
    wk_notes notes;
    wk_camera origin;           /* about which the weather is laid out */
    wk_weather_setting setting; /* there */
    wk_flight *flight;          /* NULL for a still camera */
    wk_forecast *forecast;      /* NULL without an outlook */
};

/* Does nothing if the scene has one. */
wk_status wk_scene_find_start(wk_scene *scene, wk_error *err);

/* Gives the world the camera of wk_scene_move_camera. */
wk_status wk_take_moved_camera(wk_scene *scene, wk_error *err);

#endif
