/* Writing films. Part of libwelkin-io. */
#ifndef WELKIN_VIDEO_H
#define WELKIN_VIDEO_H

#include <welkin/scene.h>

typedef struct wk_video_desc {
    int width, height; /* an MP4 repeats its last column or row if their number is odd */
    int frame_count;
    double fps;
    /* Called for each frame in turn, from 0. Gives 3 bytes of sRGB a pixel, which must last until
     * the next call. A failure ends the video, and is passed on. */
    wk_status (*draw)(void *user, int frame, wk_image *image, wk_error *err);
    void *user;
} wk_video_desc;

/* Whether the extension is .mp4, .webm or .gif, in any letter case. */
WK_API bool wk_path_is_video(const char *path);

/* Encodes with the ffmpeg on the PATH, while the next frame is drawn. The file appears whole or not
 * at all. */
WK_API wk_status wk_video_write(const char *path, const wk_video_desc *desc, wk_error *err);

/* A file that says from which scene each numbered frame came. Several processes may share it. */
typedef struct wk_frame_log wk_frame_log;

typedef enum wk_frame_state {
    WK_FRAME_TO_DRAW, /* missing, or this scene's but unfinished or damaged */
    WK_FRAME_DONE,
    WK_FRAME_FOREIGN, /* from another scene, or from nothing that the log knows */
    WK_FRAME_EARLIER, /* done, but by the release before this one */
} wk_frame_state;

/* For the frames that a loaded scene is to draw. Keeps no pointer to it. On failure *out is NULL.
 */
WK_API wk_status wk_frame_log_open(const char *path, const wk_scene *scene, wk_frame_log **out,
                                   wk_error *err);

/* Accepts NULL. */
WK_API void wk_frame_log_close(wk_frame_log *log);

/* paths are a frame's files, one for each pass, and end with NULL. What other processes have
 * noted counts too. */
WK_API wk_frame_state wk_frame_log_state(wk_frame_log *log, int frame, const char *const *paths);

/* Call it before a frame's files are written, with paths NULL, and again after. */
WK_API wk_status wk_frame_log_note(wk_frame_log *log, int frame, const char *const *paths,
                                   wk_error *err);

#endif
