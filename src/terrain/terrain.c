#include "terrain/terrain.h"

wk_status wk_terrain_build(wk_device *device, const wk_world *world, const wk_footprint *view,
                           wk_params *params, wk_error *err)
{
    (void)view;
    params->terrain.lowest_m = params->terrain.highest_m = (float)world->camera.ground_m;
    return wk_device_finish(device, err);
}
