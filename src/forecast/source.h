/* An outlook as a scene reads it: with what the user states, and at any time within its range. */
#ifndef WK_FORECAST_SOURCE_H
#define WK_FORECAST_SOURCE_H

#include "weather/weather.h"

typedef struct wk_source {
    const wk_outlook *outlook;
    wk_weather_setting setting; /* at the scene's start */
    double reach_m;             /* from the camera, of what will be read */
} wk_source;

/* A share of the way from one of the outlook's times to the next, which is not read at 0. */
typedef struct wk_when {
    int time;
    double share;
    double past_s; /* since that time; negative before the first */
} wk_when;

/* Fails outside the outlook's range, and gives that. */
wk_status wk_find_when(const wk_outlook *outlook, double time_s, wk_when *when, wk_error *err);

/* Its layers have their tracks. notes may be NULL. */
wk_status wk_source_read(const wk_source *source, int time, wk_place place, wk_weather *weather,
                         wk_notes *notes, wk_error *err);

#endif
