/* --weather live. docs/services.md has the rules. */
#ifndef WK_IO_LIVE_WEATHER_H
#define WK_IO_LIVE_WEATHER_H

#include <welkin/scene.h>

/* Does nothing for other weather. Otherwise fetches the weather for the scene's place and times,
 * and sets the option "time" to the present if it is not set. Call it once the terrain is open. */
wk_status wk_load_live_weather(wk_scene *scene, wk_error *err);

#endif
