/* The layout of the light field, and the depth of cloud toward the sun. */
#ifndef WK_LIGHT_FIELD_H
#define WK_LIGHT_FIELD_H

#include "base/footprint.h"
#include "device/device.h"

/* Fills the layout in params->light, given the view, terrain and medium. */
wk_status wk_light_lay_out(wk_device *device, const wk_world *world, const wk_footprint *view,
                           wk_params *params, wk_error *err);

/* Whether the light that was solved for one layout can stand in for the other's. */
bool wk_light_has_same_points(const wk_light_params *a, const wk_light_params *b);

/* The levels that one frame solves, when `frames` frames share the work. The rest keep their light.
 */
typedef struct wk_light_turn {
    int frame, frames;
} wk_light_turn;

static inline bool wk_light_turn_has(wk_light_turn turn, int level)
{
    return level % turn.frames == turn.frame;
}

void wk_light_bake_beam(wk_device *device, wk_params *params, wk_light_turn turn);

#endif
