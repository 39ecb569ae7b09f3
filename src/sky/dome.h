/* A cheap sky in the user's colours (Gai 2005). */
#ifndef WK_SKY_DOME_H
#define WK_SKY_DOME_H

#include "device/device.h"

/* The dome at one moment, where white is 1, in axes whose bearings are turn_deg more than true. */
wk_dome_params wk_dome_at(const wk_world *world, double turn_deg);

/* Toward a unit vector. dome_radiance in kernels/sky/beyond.h is the same law on lanes. */
void wk_dome_colour(const wk_dome_params *dome, const double direction[3], double colour[3]);

/* Fills sky->dome, and the light that it gives. */
void wk_dome_describe(const wk_world *world, double turn_deg, wk_sky_params *sky);

#endif
