/* Lays a flash out on the device. */
#ifndef WK_LIGHTNING_LIGHTNING_H
#define WK_LIGHTNING_LIGHTNING_H

#include "lightning/channel.h"
#include "lightning/site.h"
#include "splats/splats.h"

/* A typical first stroke gives about 100 J of light in each metre, at some 150 lumens a watt. */
#define WK_CHANNEL_LM_S_PER_M 1.5e4

/* The channels within the cloud shine as this much of the trunk would. */
#define WK_HIDDEN_CHANNEL_M 9000.0

/* Over sunlight's, with a luminance of 1: hot air's lines of nitrogen and hydrogen are lilac. */
#define WK_FLASH_TINT ((const double[3]){1.02, 0.93, 1.63})

/* Needs the medium and its phase functions. Sets the lamps, shining as in the first stroke, and
 * adds the channel as it is now to the splats. Without a cell to stand in, it sets no lamp. */
wk_status wk_lightning_build(wk_device *device, const wk_world *world, const wk_footprint *view,
                             const wk_flash *flash, wk_params *params, wk_splats *splats,
                             wk_error *err);

/* Sets how brightly the lamps shine, over the first stroke. */
void wk_lightning_dim(wk_params *params, double shine);

wk_status wk_channel_draw(wk_device *device, const wk_params *params, const wk_site *site,
                          const wk_channel *channel, wk_shine shine, wk_splats *splats,
                          wk_error *err);

#endif
