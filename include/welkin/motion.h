/* Moving through a scene, frame by frame. After these calls wk_scene_resolve keeps all that it
 * found for the scene's start, so it is quick, and the clouds stay where they are.
 *
 * With the option "quality" at live, a steady frame also allocates nothing. For that, it
 * interpolates the ground from a patch about the camera, and lets forecasts and changing volumes
 * move on in small steps while their clouds drift evenly. */
#ifndef WELKIN_MOTION_H
#define WELKIN_MOTION_H

#include <welkin/scene.h>

/* Puts this camera in the place of the options' or the flight's, for every wk_scene_resolve from
 * now on; NULL gives those back. Begin with a copy of a resolved world's. Its ground_m is found
 * anew, and it is lifted to that if it is lower. It may leave the terrain. On failure the scene is
 * unchanged. */
WK_API wk_status wk_scene_move_camera(wk_scene *scene, const wk_camera *camera, wk_error *err);

/* As wk_scene_seek, with a video's clock of its own: for a speed that changes. */
WK_API void wk_scene_seek_clocks(wk_scene *scene, double elapsed_s, double video_s);

/* The ground's height above sea level; NaN outside the terrain. It is always exact, and may read
 * files. The scene must have been resolved since its options last changed. */
WK_API wk_status wk_scene_ground_at(const wk_scene *scene, double lat_deg, double lon_deg,
                                    double *ground_m, wk_error *err);

/* Sets "origin", "time" and the terrain's options to what they are by default, where that depends
 * on the camera or the weather. Those can then be set anew, and the land and the clouds stay put.
 * Resolves the scene if it must. */
WK_API wk_status wk_scene_pin(wk_scene *scene, wk_error *err);

#endif
