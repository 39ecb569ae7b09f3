/* From an outlook to the weather of a world, at any moment. */
#ifndef WK_FORECAST_FORECAST_H
#define WK_FORECAST_FORECAST_H

#include "weather/weather.h"

#include <welkin/world.h>

/* Keeps what has been read. What it gives never depends on what was asked before. */
typedef struct wk_forecast wk_forecast;

/* The outlook, and what the setting points to, must outlast it. `start` has its camera and time. */
wk_status wk_forecast_create(const wk_outlook *outlook, const wk_weather_setting *setting,
                             const wk_world *start, wk_forecast **out, wk_error *err);

/* Accepts NULL. */
void wk_forecast_destroy(wk_forecast *forecast);

/* Sets a world's weather and source, for its time and its camera. Adds to notes. */
wk_status wk_forecast_apply(wk_forecast *forecast, wk_world *world, wk_notes *notes, wk_error *err);

#endif
