/* What the weather leaves on the ground: snow, water and ice. */
#ifndef WK_TERRAIN_WEATHERING_H
#define WK_TERRAIN_WEATHERING_H

#include "device/device.h"

/* Adds them to a climate that has the season's snow line. */
void wk_weather_the_ground(const wk_world *world, wk_climate_params *climate);

/* Of the landscape as a whole, in visible light. */
double wk_landscape_albedo(const wk_terrain_params *terrain);

#endif
