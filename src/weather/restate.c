/* What the options state, laid over weather that is complete already. */
#include "base/error.h"
#include "weather/aerosol.h"
#include "weather/fall_laws.h"
#include "weather/rules.h"

#include <string.h>

#define MOST_FOG_VISIBILITY_M 2000.0

static void restate_wind(const wk_weather_setting *setting, wk_weather *weather)
{
    if (isnan(setting->wind_from_deg) && isnan(setting->wind_speed_m_s))
        return;
    weather->wind_from_deg = wk_given_or(setting->wind_from_deg, weather->wind_from_deg);
    weather->wind_speed_m_s = wk_given_or(setting->wind_speed_m_s, weather->wind_speed_m_s);
    for (int i = 0; i < weather->layer_count; i++)
        weather->layers[i].height_m = 0.0;
}

static wk_status restate_fall(const wk_stated_fall *stated, wk_weather *weather,
                              wk_note_list *assumed, wk_error *err)
{
    wk_metar metar = {.temperature_c = weather->temperature_c,
                      .dewpoint_c = weather->dewpoint_c,
                      .snow_depth_m = weather->snow_depth_m};
    wk_state_fall(stated, &metar);
    const double before_per_m = weather->fall.extinction_per_m;
    const wk_nearness thunder = weather->thunder;
    weather->temperature_c = metar.temperature_c;
    weather->dewpoint_c = metar.dewpoint_c;
    weather->fall = (wk_fall){0};
    weather->precipitation = WK_PRECIPITATION_NONE;
    weather->precipitation_mm_h = 0.0;
    for (int i = 0; i < weather->layer_count; i++)
        weather->layers[i].fall_mm_h = 0.0;
    wk_infer_precipitation(&metar, stated, weather, assumed);
    weather->thunder = thunder;

    const double per_m = wk_mixed_extinction_per_m(&weather->fall, weather->precipitation_mm_h);
    weather->fall.extinction_per_m = per_m;
    if (per_m != before_per_m) {
        weather->visibility_m = NAN;
        weather->visibility_is_lower_bound = false;
    }
    return wk_find_sources(true, weather, assumed, err);
}

/* Fog that the eye is in thickens or thins to suit, or clears. */
static void restate_visibility(double visibility_m, wk_weather *weather)
{
    const double all_per_m = WK_VISIBILITY_DEPTH / visibility_m;
    weather->visibility_m = visibility_m;
    weather->visibility_is_lower_bound = false;
    weather->fall.extinction_per_m = fmin(weather->fall.extinction_per_m, 0.8 * all_per_m);
    weather->air_visibility_m = WK_VISIBILITY_DEPTH / (all_per_m - weather->fall.extinction_per_m);
    if (weather->low.is_at_eye)
        weather->low = (wk_low_layer){.kind = WK_LOW_NONE};

    wk_layer *lowest = weather->layers;
    if (weather->layer_count > 0 && lowest->genus == WK_FOG && lowest->top_m > weather->surface_m) {
        if (visibility_m <= MOST_FOG_VISIBILITY_M) {
            lowest->cover = 1.0;
            wk_fit_fog(lowest, weather->air_visibility_m, weather);
        } else {
            memmove(lowest, lowest + 1, sizeof *lowest * (size_t)--weather->layer_count);
            weather->fall.layer -= weather->fall.layer >= 0;
        }
    }
    weather->haze_top_m =
        fmin(weather->haze_top_m, weather->surface_m + wk_deepest_haze_m(weather));
}

wk_status wk_weather_restate(const wk_weather_setting *setting, wk_weather *weather,
                             wk_note_list *assumed, wk_error *err)
{
    weather->centre_lat_deg = setting->place.lat_deg;
    weather->centre_lon_deg = setting->place.lon_deg;
    weather->centre_sun_deg = setting->sun_azimuth_deg;
    weather->aerosol = setting->aerosol ? *setting->aerosol : (wk_aerosol){NAN, NAN, NAN, NAN};
    const bool is_known = !isnan(weather->visibility_m) && !weather->visibility_is_lower_bound;
    if (!isnan(weather->aerosol.depth) && !is_known)
        weather->air_visibility_m =
            wk_aerosol_visibility_m(weather->aerosol.depth, weather->surface_m);
    restate_wind(setting, weather);
    if (setting->has_cover) {
        wk_state_cover(setting->cover, weather, assumed);
        if (setting->cover == 0.0)
            WK_TRY(wk_find_sources(false, weather, assumed, err));
    }
    if (wk_stated_fall_of(setting))
        WK_TRY(restate_fall(setting->fall, weather, assumed, err));
    if (!isnan(setting->visibility_m))
        restate_visibility(setting->visibility_m, weather);
    wk_complete_layers(weather);
    return WK_OK;
}
