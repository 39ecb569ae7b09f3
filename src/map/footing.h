/* Stands things on the ground as it is drawn, whose detail changes with the distance. */
#ifndef WK_MAP_FOOTING_H
#define WK_MAP_FOOTING_H

#include "map/shapes.h"

/* Given each point east and north of the eye, finds its altitude. */
void wk_probe_ground(wk_device *device, const wk_params *params, float (*points_m)[3],
                     size_t count);

/* Fills in every BOX_TOP of a tree of buildings. */
wk_status wk_seat_buildings(wk_shapes *buildings, wk_device *device, const wk_params *params,
                            wk_error *err);

#endif
