/* What a sequence of frames asks of a renderer. */
#ifndef WK_RENDER_RENDERER_H
#define WK_RENDER_RENDERER_H

#include <welkin/render.h>

/* While this is on, terrain and volumes are taken not to change under their pointers, and work is
 * kept from frame to frame. */
void wk_renderer_keep_work(wk_renderer *renderer, bool keeps);

/* The automatic exposure of a world that is not path-traced. Draws no pass. */
wk_status wk_renderer_meter(wk_renderer *renderer, const wk_world *world, double *ev,
                            wk_error *err);

/* wk_render, with an automatic exposure that has been metered already; NaN if it has not. */
wk_status wk_render_metered(wk_renderer *renderer, const wk_world *world, double ev, wk_error *err);

#endif
