/* Drawing a scene at many times. A frame depends on the scene and its time alone: it has the same
 * bytes whichever frames were drawn before it. */
#ifndef WELKIN_FILM_H
#define WELKIN_FILM_H

#include <welkin/scene.h>

typedef struct wk_sequence wk_sequence;

/* Borrows both until it is destroyed. The renderer keeps what one frame shares with the next, so
 * meanwhile it must draw nothing else, and the scene and its data must not change. On failure *out
 * is NULL. */
WK_API wk_status wk_sequence_create(wk_scene *scene, wk_renderer *renderer, wk_sequence **out,
                                    wk_error *err);

/* Accepts NULL. */
WK_API void wk_sequence_destroy(wk_sequence *sequence);

/* Seeks the scene to a time from 0 on and draws it, for wk_renderer_image. An automatic exposure
 * is metered at fixed times, among them every whole second, and runs smoothly between them. */
WK_API wk_status wk_sequence_draw(wk_sequence *sequence, double video_s, wk_error *err);

/* Of the frames so far, and valid until the next. setup_ms is that of the first, frame_ms the
 * median of all else that each needed, and the stages are means. */
WK_API const wk_stats *wk_sequence_stats(wk_sequence *sequence);

#endif
