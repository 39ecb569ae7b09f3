/* Draws the weather's particles and the scene's. */
#ifndef WK_PARTICLES_DRAW_H
#define WK_PARTICLES_DRAW_H

#include "base/footprint.h"
#include "splats/splats.h"

#include <welkin/particles.h>

#define WK_MOST_AIR_EMITTERS (WK_MAX_EMITTERS + WK_PRECIPITATION_KINDS)

typedef struct wk_veils {
    int count;
    wk_veil_params each[WK_MOST_AIR_EMITTERS];
} wk_veils;

/* False if wk_particles_draw would draw none. */
bool wk_world_has_particles(const wk_world *world);

/* Adds their splats, and notes the veils that those make. It needs the light field. */
wk_status wk_particles_draw(wk_device *device, const wk_world *world, const wk_footprint *view,
                            const wk_params *params, wk_splats *splats, wk_veils *veils,
                            wk_error *err);

/* Takes the veils out of a band that the splats are about to be laid on. */
void wk_veils_lift(wk_device *device, wk_params *params, const wk_veils *veils);

#endif
