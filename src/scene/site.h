/* Where a scene stands: its terrain, the anchor of its clouds, and the origin of its weather. */
#ifndef WK_SCENE_SITE_H
#define WK_SCENE_SITE_H

#include "scene/start.h"

/* A volume that knows its place gives one to a scene that has none. */
void wk_stand_beneath_volume(const wk_scene *scene, wk_resolver *resolver);

wk_status wk_choose_terrain(wk_scene *scene, wk_resolver *resolver, wk_error *err);

/* Sets the anchor, the time and the sun too. The origin keeps its place and its ground. */
wk_status wk_place_origin_and_camera(wk_start *start, wk_error *err);

/* Once the camera is aimed. */
void wk_complete_origin(wk_start *start);

#endif
