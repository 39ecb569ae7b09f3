/* The layers of the medium. The weather's come first, at their own indices. After them come the
 * companions that some of them need, which are made in another way. The strata of a
 * forecast take the places of its layers, in any order. */
#ifndef WK_CLOUDS_PARTS_H
#define WK_CLOUDS_PARTS_H

#include "device/device.h"
#include "weather/derived.h"

typedef enum wk_role {
    WK_ROLE_BODY,
    WK_ROLE_ANVIL,
    WK_ROLE_CUMULUS,
    WK_ROLE_SCUD,
    WK_ROLE_STREAKS,
} wk_role;

typedef struct wk_part {
    wk_layer layer; /* of this part alone */
    wk_role role;
    int owner;
    const wk_layer *whole; /* the weather's own layer */
    double surface_m;
    const struct wk_stratum *stratum; /* if it varies by place; `layer` is then what is typical */
} wk_part;

/* Returns how many there are. */
int wk_parts_of(const wk_world *world, wk_part parts[CLOUD_LAYERS]);

#endif
