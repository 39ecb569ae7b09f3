/* Draws what the option "output" names: a still, numbered frames or a video. Part of libwelkin-io.
 */
#ifndef WELKIN_SHOOT_H
#define WELKIN_SHOOT_H

#include <welkin/scene.h>

typedef struct wk_shoot wk_shoot;

/* Whether wk_file_write could write there, without replacing one of the scene's inputs or the scene
 * file, which may be NULL. */
WK_API wk_status wk_scene_check_output(const wk_scene *scene, const char *scene_path,
                                       const char *path, wk_error *err);

/* Whether a loaded scene has a length, and its frames lie within that. */
WK_API wk_status wk_scene_check_film(const wk_scene *scene, wk_error *err);

/* Resolves a loaded scene, and checks its outputs as above. With the option "resume" it finds the
 * frames that are done, and refuses any from another scene. Borrows the scene and the renderer as
 * wk_sequence_create does. Several processes may shoot one film's numbered frames at once. On
 * failure *out is NULL. */
WK_API wk_status wk_shoot_create(wk_scene *scene, const char *scene_path, wk_renderer *renderer,
                                 wk_shoot **out, wk_error *err);

/* Accepts NULL. */
WK_API void wk_shoot_destroy(wk_shoot *shoot);

/* The numbers of the frames to draw, rising, valid as long as the shoot. NULL for a still. */
WK_API const int *wk_shoot_frames(const wk_shoot *shoot, int *count);

/* Called before each frame of a film, and after the last. Returning false stops the film, which
 * then fails with WK_ERR_OUTPUT. */
typedef bool (*wk_shoot_progress)(void *user, int drawn, int to_draw);

/* Draws and writes it all. progress may be NULL. */
WK_API wk_status wk_shoot_run(wk_shoot *shoot, wk_shoot_progress progress, void *user,
                              wk_error *err);

/* Or one frame at a time, in any order: writes the files of a numbered frame. */
WK_API wk_status wk_shoot_write_frame(wk_shoot *shoot, int frame, wk_error *err);

/* Likewise draws a frame for wk_video_write. The image lasts until the next call. */
WK_API wk_status wk_shoot_draw_frame(wk_shoot *shoot, int frame, wk_image *image, wk_error *err);

/* Of all that it has drawn. */
WK_API const wk_stats *wk_shoot_stats(wk_shoot *shoot);

#endif
