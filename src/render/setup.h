/* The terrain, air, medium and light of a world, on a device: all that its rays meet. */
#ifndef WK_RENDER_SETUP_H
#define WK_RENDER_SETUP_H

#include "clouds/medium.h"
#include "light/field.h"
#include "light/keys.h"
#include "map/map.h"
#include "render/hosting.h"

#define WK_PICTURE_PASSES (1u << WK_PASS_COLOR | 1u << WK_PASS_RADIANCE)

/* The key before a film's frame, whose clouds have only drifted and grown since. All zeros for a
 * frame that bakes its own. */
typedef struct wk_cloud_key {
    double time_s, elapsed_s; /* as in its world */
    double gap_s;             /* of weather, to the next */
} wk_cloud_key;

/* All zeros but for the device is empty. */
typedef struct wk_setup {
    wk_device *device;
    const wk_world *world; /* only while it is built or drawn */
    wk_footprint footprint;
    wk_params params;
    wk_responses responses;
    wk_map map;
    bool is_rough; /* its clouds and their light take a fraction of the time */
    bool is_once;  /* neither of them is kept for a later frame */

    wk_cloud_key cloud_key;
    wk_light_keys keys;
    int light_frames; /* over which the light is renewed; 0 for 1 */
    wk_light_turn turn;
    wk_light_params solved; /* the layout of the light on the device; zeros if there is none */
} wk_setup;

/* Places the camera, and leaves all else in params blank. hosting may be NULL. */
void wk_setup_begin(wk_setup *setup, const wk_world *world, const wk_hosting *hosting);

/* All that the world's passes and lighting need. */
wk_status wk_setup_build(wk_setup *setup, wk_stats *stats, wk_error *err);

/* Parts of that. */
wk_status wk_setup_build_clouds(wk_setup *setup, wk_error *err);
wk_status wk_setup_build_light(wk_setup *setup, wk_error *err);

void wk_setup_release(wk_setup *setup);

#endif
