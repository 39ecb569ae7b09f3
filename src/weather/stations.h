/* Where weather stations are. */
#ifndef WK_WEATHER_STATIONS_H
#define WK_WEATHER_STATIONS_H

#include "base/geodesy.h"

#include <stdbool.h>

typedef struct wk_station {
    wk_place place;
    double elevation_m; /* NaN if unknown */
} wk_station;

/* By its four-character ICAO code, in capitals. */
bool wk_find_station(const char *code, wk_station *station);

/* As people type it: in any case, and an American one perhaps without its K. */
bool wk_find_typed_station(const char *typed, wk_station *station);

#endif
