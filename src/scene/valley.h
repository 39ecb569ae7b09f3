/* The valleys around a place, for fog to lie in. */
#ifndef WK_SCENE_VALLEY_H
#define WK_SCENE_VALLEY_H

#include "weather/weather.h"

#include <welkin/terrain.h>

/* Sets the floor of the valleys and a top for their fog, if a cloud of the setting needs them.
 * terrain may be NULL. */
wk_status wk_find_valleys(const wk_terrain_source *terrain, wk_weather_setting *setting,
                          wk_error *err);

#endif
