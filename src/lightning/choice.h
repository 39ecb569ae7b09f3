/* From the option "lightning" and the weather to a wk_lightning. */
#ifndef WK_LIGHTNING_CHOICE_H
#define WK_LIGHTNING_CHOICE_H

#include "base/geodesy.h"
#include "base/notes.h"

#include <welkin/world.h>

/* With the sun lower than this, a storm is dark enough that its picture is one of a flash. */
#define WK_LIGHTNING_NIGHT_DEG (-4.0)

/* All zeros leaves everything to the weather. */
typedef struct wk_lightning_spec {
    bool has_rate, has_place;
    wk_strike strike;
    double flashes_per_min;
    wk_place place;
} wk_lightning_spec;

/* Sets world->lightning from its weather, and from its camera and sun, which are the start's. */
void wk_lightning_choose(const wk_lightning_spec *spec, wk_world *world, double start_s,
                         wk_notes *notes);

#endif
