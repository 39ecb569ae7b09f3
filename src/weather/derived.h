/* What follows from the weather, for forecasts and for the stages that draw it alike. */
#ifndef WK_WEATHER_DERIVED_H
#define WK_WEATHER_DERIVED_H

#include <welkin/weather.h>

/* Changes two copies of a storm into its towers and their anvils. */
void wk_part_storm(const wk_layer *storm, wk_layer *towers, wk_layer *anvils);

/* Of all that falls but snow. */
double wk_liquid_mm_h(const wk_weather *weather);

/* As in wk_ground_state. */
double wk_wetness_of(const wk_weather *weather);

#endif
