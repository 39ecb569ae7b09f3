/* Makes a layer of the medium from a stratum of a forecast. */
#ifndef WK_CLOUDS_VARIED_H
#define WK_CLOUDS_VARIED_H

#include "clouds/evening.h"

/* What is measured once for each model. All zeros is nothing yet. It never changes a picture. */
typedef struct wk_responses {
    wk_response by_layer[2 * CLOUD_LAYERS];
    int next;
    wk_debts debts; /* only while a medium is built */
} wk_responses;

/* The recipe of the model that a part with a stratum is drawn from. */
wk_recipe wk_varied_recipe(const wk_part *part);

/* Gives a model's shape its real slab, and the place of its nodes. */
void wk_varied_shape(const wk_world *world, const wk_footprint *view, const wk_part *part,
                     double floor_m, wk_cloud_layer *shape);

/* The words of cloud_maps that it needs from spread.first. */
size_t wk_varied_words(const wk_cloud_layer *shape);

/* In place of wk_generate_map. */
wk_status wk_varied_map(wk_device *device, const wk_world *world, const wk_footprint *view,
                        const wk_part *part, const wk_generated *layer, wk_responses *responses,
                        wk_params *params, wk_error *err);

#endif
