/* Boxes, filled at random with particles (Gai 2005, after Wang 2004). */
#ifndef WK_MODELS_BOXES_FILL_H
#define WK_MODELS_BOXES_FILL_H

#include "models/scatter.h"
#include "volumes/particle_cloud.h"

typedef struct wk_box_filling {
    double count;            /* NaN: enough to overlap well */
    double radius_m;         /* the largest; NaN: from the box's size, and the count */
    double least_m;          /* for that default */
    double extinction_per_m; /* their cross sections add up to this times the box's volume */
    double floor_m;          /* particles shrink to stay above it; may be -INFINITY */
    float colour[3];
} wk_box_filling;

/* Adds particles whose centres are spread evenly through the box. */
wk_status wk_box_fill(const wk_shape *box, const wk_box_filling *filling, uint64_t *random,
                      wk_particle_list *list, wk_error *err);

#endif
