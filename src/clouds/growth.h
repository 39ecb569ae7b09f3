/* Lets clouds grow and dissolve between the times at which their maps are baked. A map, or its
 * nearest levels, is baked for a later time too, and then follows the line through both. */
#ifndef WK_CLOUDS_GROWTH_H
#define WK_CLOUDS_GROWTH_H

#include "clouds/drift.h"
#include "device/device.h"

/* Gives a layer's keys their place in cloud_maps, from a word on. Returns how many words they take:
 * none, unless params->medium.growth.key_s is set. */
size_t wk_growth_lay_out(const wk_medium_params *medium, wk_cloud_layer *layer, size_t first);

/* Straight after the map of the layer params->job.layer. */
void wk_growth_bake(wk_device *device, const wk_recipe *recipe, wk_params *params);

/* Makes the maps those of so long after their own time. */
void wk_growth_show(wk_device *device, wk_params *params, double seconds);

#endif
