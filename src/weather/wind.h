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

/* The same along the x and y of a grid whose y axis has a true bearing. */
void wk_wind_along_grid(const wk_weather *weather, double altitude_m, double turn_deg,
                        double velocity_m_s[2]);

#endif
