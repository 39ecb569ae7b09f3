/* The rules that complete what a report leaves unsaid. docs/weather.md states them. */
#ifndef WK_WEATHER_RULES_H
#define WK_WEATHER_RULES_H

#include "weather/guess.h"
#include "weather/metar.h"
#include "weather/weather.h"

#include <math.h>

typedef struct wk_observation {
    wk_metar metar;
    bool fall_dims_further; /* the visibility is that of the air before the precipitation */
    bool amounts_are_cumulative;
    double lat_deg;
    int month;
    uint64_t seed;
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
void wk_infer_precipitation(const wk_metar *metar, const wk_stated_fall *stated,
                            wk_weather *weather, wk_note_list *assumed);
void wk_infer_clouds(const wk_observation *observation, wk_weather *weather, wk_notes *notes);
void wk_infer_air(const wk_observation *observation, wk_weather *weather, wk_note_list *assumed);

/* Scales all layers but fog alike, to a total cover. */
void wk_state_cover(double cover, wk_weather *weather, wk_note_list *assumed);

/* Once all layers are there. What the user states brings its cloud, if none can give it. */
wk_status wk_find_sources(bool is_stated, wk_weather *weather, wk_note_list *assumed,
                          wk_error *err);

/* Last of all: gives a drift to each layer that has none, and to cumulus its species. */
void wk_complete_layers(wk_weather *weather);

/* NULL if neither rain nor snow is stated. */
const wk_stated_fall *wk_stated_fall_of(const wk_weather_setting *setting);

wk_status wk_add_stated_clouds(const wk_weather_setting *setting, wk_weather *weather,
                               wk_notes *notes, wk_error *err);

/* The greatest depth of haze that suits the air's visibility. */
double wk_deepest_haze_m(const wk_weather *weather);

/* Puts what the user states in place of what the report says falls. */
void wk_state_fall(const wk_stated_fall *stated, wk_metar *metar);

/* For weather in which nothing falls yet. */
void wk_assume_showers_nearby(wk_weather *weather);

/* Intensity is -1, 0 or 1. */
double wk_typical_rate_mm_h(wk_precipitation kind, int intensity);

/* What blows or lies along the ground. Blown snow or dust takes a part of spare_per_m. */
wk_low_layer wk_infer_low_layer(const wk_metar *metar, double spare_per_m, wk_note_list *assumed);

/* Whether the station is in fog, or under a sky hidden from the ground up. */
bool wk_is_fogged_in(const wk_metar *metar);

/* Thickens a fog layer, and clears the air, so that together they give a visibility. */
void wk_fit_fog(wk_layer *fog, double visibility_m, wk_weather *weather);

/* The cover of each of count groups, from low to high, by itself. */
void wk_own_covers(const wk_cloud_group *clouds, int count, bool are_cumulative, uint64_t seed,
                   double *covers);

/* For a spec whose volume is loaded. */
wk_status wk_volume_spec_layer(const wk_cloud_spec *spec, const wk_weather_setting *setting,
                               const wk_weather *weather, wk_layer *layer, wk_notes *notes,
                               wk_error *err);

/* These two are for a model among the setting's clouds. The first runs it as far as is needed. */
wk_status wk_model_spec_layer(const wk_weather_setting *setting, int index,
                              const wk_weather *weather, wk_layer *layer, wk_notes *notes,
                              wk_error *err);
struct wk_model_scene wk_model_scene_of(const wk_weather_setting *setting,
                                        const wk_weather *weather, int index);

wk_layer wk_cloud_spec_layer(const wk_cloud_spec *spec, double surface_m, uint64_t seed,
                             wk_note_list *assumed);

#endif
