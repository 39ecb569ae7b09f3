/* Live frames. Terrain, clouds and light are set up once for many frames (schedule.h), and each
 * frame moves the last one's samples on and traces only a few (history.h). */
#ifndef WK_LIVE_LIVE_H
#define WK_LIVE_LIVE_H

#include "render/frame.h"
#include "render/setup.h"

typedef struct wk_live wk_live;

/* Other worlds at WK_QUALITY_LIVE are drawn as drafts. */
bool wk_world_is_live(const wk_world *world);

/* Until it is destroyed, the device must set up nothing else. */
wk_status wk_live_create(wk_device *device, wk_live **out, wk_error *err);

/* Accepts NULL. */
void wk_live_destroy(wk_live *live);

/* Completes the params of a frame that has been begun. If *ev is NaN, gives the exposure so far.
 * The effort is that of wk_renderer_set_live_effort. hosting may be NULL. */
wk_status wk_live_set_up(wk_live *live, wk_setup *frame, const wk_hosting *hosting, double effort,
                         double *ev, wk_stats *stats, wk_error *err);

/* Colour and radiance, or a host's planes. Adapts an automatic exposure. */
wk_status wk_live_draw(wk_live *live, wk_setup *frame, wk_frame *picture, double *ev,
                       wk_stats *stats, wk_error *err);

const wk_map *wk_live_map(const wk_live *live);

#endif
