/* The picture by path tracing: the reference for all other lighting. */
#ifndef WK_RENDER_PATH_H
#define WK_RENDER_PATH_H

#include "render/frame.h"

#include <welkin/refine.h>

typedef struct wk_progress {
    wk_progress_function report; /* or NULL */
    void *context;
    wk_refine_function watch; /* or NULL */
    void *watch_context;
} wk_progress;

/* Colour and radiance, given the terrain, the air, the medium and its phase functions. */
wk_status wk_path_draw_picture(wk_device *device, const wk_world *world, wk_params *params,
                               wk_progress progress, wk_frame *frame, wk_noise *noise,
                               wk_error *err);

#endif
