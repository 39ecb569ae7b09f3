/* The inside of a wk_host. */
#ifndef WK_HOST_HOST_H
#define WK_HOST_HOST_H

#include "base/room.h"
#include "device/gl/state.h"
#include "device/gl/textures.h"
#include "render/renderer.h"

#include <welkin/host.h>

/* Pictures leave the device in strips of this many pixels, which stay in the cache. */
#define WK_STRIP_PIXELS 16384

struct wk_host {
    wk_renderer *renderer;
    wk_device *device; /* the renderer's */
    bool shares_opengl;
    bool is_guest; /* the device is in the host's context */
    wk_gl_state state;
    wk_gl_ferry ferry;

    /* Of the last view, if it was drawn. What the world points to may be gone. */
    bool has_frame;
    bool is_bottom_up;
    wk_world world;
    double scene_stamp;

    wk_room depths;
    uint32_t words[3][WK_STRIP_PIXELS];
    float rgba[4 * WK_STRIP_PIXELS];
};

/* Between these two, the host's OpenGL state may be changed. The second finishes the device, and
 * passes on the first failure. */
wk_status wk_host_enter(wk_host *host, wk_error *err);
wk_status wk_host_leave(wk_host *host, wk_status status, wk_error *err);

#endif
