/* What a sequence of frames, or a host, asks of a renderer. */
#ifndef WK_RENDER_RENDERER_H
#define WK_RENDER_RENDERER_H

#include "render/hosting.h"
#include "render/setup.h"

#include <welkin/render.h>

/* While this is on, terrain and volumes are taken not to change under their pointers, and work is
 * kept from frame to frame. */
void wk_renderer_keep_work(wk_renderer *renderer, bool keeps);

/* As wk_device_keep_tables. */
void wk_renderer_keep_tables(wk_renderer *renderer);

/* The automatic exposure of a world that is not path-traced. Draws no pass. */
wk_status wk_renderer_meter(wk_renderer *renderer, const wk_world *world, double *ev,
                            wk_error *err);

/* wk_render, with an automatic exposure that has been metered already; NaN if it has not. */
wk_status wk_render_metered(wk_renderer *renderer, const wk_world *world, double ev, wk_error *err);

/* A film's light at key 0 or 1: whether the renderer has it, and its solution for that time's
 * world.
 */
bool wk_renderer_has_key(wk_renderer *renderer, const wk_light_keys *keys, int which);
wk_status wk_renderer_solve_key(wk_renderer *renderer, const wk_world *world,
                                const wk_light_keys *keys, int which, wk_error *err);

/* wk_render_metered, with its light blended from those keys if they suit it. */
wk_status wk_render_between(wk_renderer *renderer, const wk_world *world, double ev,
                            const wk_light_keys *keys, wk_cloud_key cloud_key, wk_error *err);

/* Takes over the device, even after a failure. */
wk_status wk_renderer_create_on(wk_device *device, wk_renderer **out, wk_error *err);

/* Draws a perspective world, whose only pass is radiance, into the buffer `hosted`. */
wk_status wk_render_hosted(wk_renderer *renderer, const wk_world *world, const wk_hosting *hosting,
                           wk_error *err);

/* The scene as the last frame left it on the device. */
typedef struct wk_staging {
    const wk_params *params;
    double origin_m[2]; /* of its grids, east and north of the anchor */
    double ev;
} wk_staging;

wk_staging wk_renderer_staging(const wk_renderer *renderer);

/* The next live frame depends on no earlier one. Any other frame does this too, since it is drawn
 * with the same buffers. */
void wk_renderer_end_live(wk_renderer *renderer);

#endif
