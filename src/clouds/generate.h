/* Makes a layer of the medium from its genus. */
#ifndef WK_CLOUDS_GENERATE_H
#define WK_CLOUDS_GENERATE_H

#include "base/footprint.h"
#include "clouds/drift.h"

/* A layer on its way from the weather to the device. */
typedef struct wk_generated {
    wk_recipe recipe;
    double velocity_m_s[2];
    double
        shift_m[2]; /* of the frame that drifts with it, to bring a cloud where one is reported */
    wk_moment eye;
} wk_generated;

/* Fills in params->medium.layers[index] but for its map. A companion follows its owner. */
wk_status wk_generate_shape(wk_device *device, const wk_world *world, const wk_footprint *view,
                            const wk_part *part, int index, wk_generated layers[CLOUD_LAYERS],
                            wk_params *params, wk_error *err);

/* Once its nest has its place in cloud_maps. */
wk_status wk_generate_map(wk_device *device, const wk_world *world, const wk_part *part, int index,
                          const wk_generated *layer, wk_params *params, wk_error *err);

/* Its steps, for the layer params->job.layer. */
void wk_start_pattern(const wk_world *world, const wk_recipe *recipe, wk_params *params);
void wk_lay_out_pattern(const wk_recipe *recipe, wk_moment eye, wk_params *params);
void wk_bake_map(wk_device *device, wk_params *params);

/* Cover is evened out over twice this distance. */
double wk_even_m(const wk_recipe *recipe);

#endif
