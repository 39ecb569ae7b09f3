/* The structure of each genus. */
#ifndef WK_CLOUDS_GENERA_H
#define WK_CLOUDS_GENERA_H

#include "device/device.h"

/* A layer's shape, all but its seed, wind, threshold and place in the maps. Fog reaches down to
 * floor_m. */
wk_cloud_layer wk_genus_shape(const wk_layer *layer, double floor_m);

#endif
