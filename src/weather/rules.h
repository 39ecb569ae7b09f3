/* The rules that complete what a report leaves unsaid. docs/weather.md states them. */
#ifndef WK_WEATHER_RULES_H
#define WK_WEATHER_RULES_H

#include "weather/metar.h"
#include "weather/weather.h"

#include <math.h>

typedef struct wk_observation {
    wk_metar metar;
    bool amounts_are_cumulative;
    double lat_deg;
    int month;
} wk_observation;

static inline double wk_dewpoint_spread_c(const wk_metar *metar)
{
    return metar->temperature_c - metar->dewpoint_c;
}

/* Where rising air saturates, by Espy's rule of 125 m a degree. NaN without both temperatures. */
static inline double wk_condensation_height_m(const wk_metar *metar)
{
    return 125 * wk_dewpoint_spread_c(metar);
}

/* These fill in weather in this order, from its surface_m. */
void wk_infer_precipitation(const wk_metar *metar, wk_weather *weather, wk_note_list *assumed);
void wk_infer_clouds(const wk_observation *observation, wk_weather *weather, wk_notes *notes);
void wk_infer_air(const wk_metar *metar, wk_weather *weather, wk_note_list *assumed);

/* Whether the station is in fog, or under a sky hidden from the ground up. */
bool wk_is_fogged_in(const wk_metar *metar);

/* Thickens a fog layer, and clears the air, so that together they give a visibility. */
void wk_fit_fog(wk_layer *fog, double visibility_m, wk_weather *weather);

/* The cover of each of count groups, from low to high, by itself. */
void wk_own_covers(const wk_cloud_group *clouds, int count, bool are_cumulative, double *covers);

/* For a spec whose volume holds some cloud. */
wk_status wk_volume_spec_layer(const wk_cloud_spec *spec, const wk_weather_setting *setting,
                               wk_layer *layer, wk_notes *notes, wk_error *err);

wk_layer wk_cloud_spec_layer(const wk_cloud_spec *spec, double surface_m, wk_note_list *assumed);

#endif
