#include "clouds/growth.h"

#include "base/numbers.h"

/* In coarser levels, what grows in that time is smaller than a pixel. */
#define COARSEST_CELL_M 32.0f

/* In times between the keys: how far the line through them is trusted. */
#define LEAST_SHARE (-2.0)
#define MOST_SHARE 3.0

static int key_words(const wk_cloud_layer *layer)
{
    return layer->key_levels * layer->nest.size * layer->nest.size;
}

/* Sheets and ice change slowly. */
size_t wk_growth_lay_out(const wk_medium_params *medium, wk_cloud_layer *layer, size_t first)
{
    const wk_map_growth *growth = &medium->growth;
    if (growth->key_s == 0.0f || (layer->form != FORM_HEAP && !growth->is_whole))
        return 0;
    layer->keys_first = (int)first;
    while (layer->key_levels < layer->nest.levels &&
           (growth->is_whole || ldexpf(layer->nest.cell_m, layer->key_levels) <= COARSEST_CELL_M))
        layer->key_levels++;
    while (layer->key_levels > 0 && first + 2 * (size_t)key_words(layer) >= WK_BUFFER_MAX_WORDS)
        layer->key_levels--;
    return 2 * (size_t)key_words(layer);
}

static void blend(wk_device *device, wk_params *params, const wk_cloud_layer *layer, int early,
                  int late, int to, double share)
{
    wk_map_growth *growth = &params->medium.growth;
    *growth = (wk_map_growth){growth->key_s,    growth->is_whole, early, late, to,
                              layer->nest.size, (float)share};
    wk_device_run(device, WK_KERNEL_blend_cloud_map, params, layer->nest.size,
                  layer->key_levels * layer->nest.size);
}

void wk_growth_bake(wk_device *device, const wk_recipe *recipe, wk_params *params)
{
    wk_cloud_layer *layer = &params->medium.layers[params->job.layer];
    if (layer->key_levels == 0)
        return;
    const int shown = layer->map_first;
    blend(device, params, layer, shown, shown, layer->keys_first, 0.0);
    wk_drift_age(recipe, params->medium.growth.key_s, &params->medium.pattern);
    layer->map_first = layer->keys_first + key_words(layer);
    for (params->job.level = 0; params->job.level < layer->key_levels; params->job.level++)
        wk_device_run(device, WK_KERNEL_bake_cloud_map, params, layer->nest.size, layer->nest.size);
    layer->map_first = shown;
}

void wk_growth_show(wk_device *device, wk_params *params, double seconds)
{
    for (int i = 0; i < params->medium.layer_count; i++) {
        const wk_cloud_layer *layer = &params->medium.layers[i];
        if (layer->key_levels > 0)
            blend(device, params, layer, layer->keys_first, layer->keys_first + key_words(layer),
                  layer->map_first,
                  wk_clamp(seconds / params->medium.growth.key_s, LEAST_SHARE, MOST_SHARE));
    }
}
