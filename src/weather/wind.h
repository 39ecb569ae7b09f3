/* The wind at any height, from that at the surface. */
#ifndef WK_WEATHER_WIND_H
#define WK_WEATHER_WIND_H

#include <welkin/weather.h>

/* In a calm it still has a direction, along which clouds line up. */
typedef struct wk_wind {
    double speed_m_s;
    double toward[2]; /* unit vector: east, north */
} wk_wind;

wk_wind wk_wind_at(const wk_weather *weather, double altitude_m);

#endif
