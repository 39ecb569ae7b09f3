/* The ellipsoids that steer the automaton at any step.
 *
 * A cloud is one ellipsoid that buds smaller ones, which bud in turn. Each bud swells out of its
 * parent, sinks away, and is followed by another. Random clouds come and go in the same way. All is
 * a function of the step and the seed, so there is no state. Lengths are cells, and times steps. */
#ifndef WK_MODELS_AUTOMATON_THERMALS_H
#define WK_MODELS_AUTOMATON_THERMALS_H

#include "models/automaton/cells.h"

/* They change slowly, so they are placed anew only after this many steps. */
#define WK_THERMALS_HOLD 4

typedef struct wk_thermals {
    const wk_cells_desc *grid;
    double flatness; /* a cell's height over its width */
    bool has_buds;

    /* The user's, which last. With any of these there are no random ones. */
    const wk_steer *placed;
    int placed_count;

    double cover;
    double most_radius; /* of a random cloud, with its buds */
    double most_life;   /* and how long such a cloud lasts */
} wk_thermals;

/* The most ellipsoids that there will be, and the stamps that they need. */
void wk_thermals_measure(const wk_thermals *thermals, int *count, size_t *stamp_room);

/* Returns how many it wrote. */
int wk_thermals_at(const wk_thermals *thermals, int64_t step, wk_steer *steers);

#endif
