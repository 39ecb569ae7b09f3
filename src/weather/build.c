/* Putting a wk_weather together from a report or preset and the options. */
#include "base/error.h"
#include "base/numbers.h"
#include "volumes/volume.h"
#include "weather/aerosol.h"
#include "weather/genera.h"
#include "weather/presets.h"
#include "weather/reports.h"
#include "weather/rules.h"
#include "weather/species.h"
#include "weather/wind.h"

#include <string.h>

#define FAR_STATION_M 50000.0

/* With its territories, and the Pacific states whose reports follow its practice. */
static bool is_in_united_states(const char *station)
{
    return wk_matches(station, "(K&&&|P&&&|TJ&&|TI&&|NSTU)");
}

static void warn_of_groups(const wk_metar *metar, const char *station, wk_note_list *warnings)
{
    const char *source = *station ? station : "weather";
    for (int i = 0; i < metar->unknown_count && i < WK_MAX_NAMED_GROUPS; i++)
        wk_note(warnings, "%s: skipped the unknown group %s", source, metar->unknown[i].text);
    if (metar->unknown_count > WK_MAX_NAMED_GROUPS)
        wk_note(warnings, "%s: skipped %d more unknown groups", source,
                metar->unknown_count - WK_MAX_NAMED_GROUPS);
    if (metar->has_more_clouds)
        wk_note(warnings, "%s: skipped the cloud groups after the first %d", source,
                WK_MAX_REPORTED_LAYERS);
}

static void observe_report(const wk_weather_choice *choice, wk_observation *observation,
                           wk_notes *notes)
{
    wk_metar *metar = &observation->metar;
    wk_report report;
    wk_read_heading(choice->report, &report);
    wk_metar_decode(report.body, metar);
    warn_of_groups(metar, choice->station, &notes->warnings);

    const bool is_american =
        *choice->station ? is_in_united_states(choice->station) : metar->visibility_in_miles;
    observation->amounts_are_cumulative = is_american || *choice->station == 'C';
    /* Ten miles is the most that American sensors report. */
    if (metar->visibility_m == 10 * WK_M_PER_STATUTE_MILE && (is_american || !choice->has_place))
        metar->visibility_is_lower_bound = true;
    /* Many automatic stations have no sensor for present weather. */
    if (metar->visibility_m < 1000 && !metar->weather && wk_dewpoint_spread_c(metar) <= 2) {
        metar->weather = WK_WX_FOG;
        wk_note(&notes->assumed, "fog: from the low visibility in saturated air");
    }
}

const wk_stated_fall *wk_stated_fall_of(const wk_weather_setting *setting)
{
    const wk_stated_fall *fall = setting->fall;
    return fall && !(isnan(fall->rain_mm_h) && isnan(fall->snow_mm_h)) ? fall : NULL;
}

static void observe(const wk_weather_choice *choice, const wk_weather_setting *setting,
                    wk_observation *observation, wk_notes *notes)
{
    *observation = (wk_observation){
        .lat_deg = choice->has_place ? choice->place.lat_deg : setting->place.lat_deg,
        .month = setting->month,
        .seed = setting->seed,
    };
    if (*choice->report) {
        observe_report(choice, observation, notes);
        return;
    }
    const char *preset = choice->preset ? choice->preset : "clear";
    const wk_stated_fall *fall = wk_stated_fall_of(setting);
    const bool brings_cloud = fall && (fall->rain_mm_h > 0 || fall->snow_mm_h > 0);
    if (!choice->preset && setting->cloud_count == 0 && !brings_cloud) {
        preset = WK_DEFAULT_PRESET;
        wk_note(&notes->assumed, "weather: the preset %s", preset);
    }
    wk_metar_decode(wk_find_preset(preset)->report, &observation->metar);
    observation->metar.clouds[0].name = (wk_word){"the preset's cloud"};
}

static void override(const wk_weather_setting *setting, bool is_report, wk_observation *observation)
{
    wk_metar *metar = &observation->metar;
    if (wk_stated_fall_of(setting)) {
        wk_state_fall(setting->fall, metar);
        observation->fall_dims_further = (metar->weather & WK_WX_FALLING) &&
                                         isnan(setting->visibility_m) &&
                                         (!is_report || metar->visibility_is_lower_bound);
    }
    if (!isnan(setting->visibility_m)) {
        metar->visibility_m = setting->visibility_m;
        metar->visibility_is_lower_bound = false;
    }
    if (!isnan(setting->wind_from_deg))
        metar->wind_from_deg = setting->wind_from_deg;
    if (!isnan(setting->wind_speed_m_s))
        metar->wind_speed_m_s = setting->wind_speed_m_s;
}

/* A stated aerosol sets the visibility, unless that is known. */
static void see_through_aerosol(const wk_weather *weather, wk_metar *metar)
{
    const bool is_known = !isnan(metar->visibility_m) && !metar->visibility_is_lower_bound;
    if (isnan(weather->aerosol.depth) || is_known || wk_is_fogged_in(metar))
        return;
    const double visibility_m = wk_aerosol_visibility_m(weather->aerosol.depth, weather->surface_m);
    metar->visibility_m = fmax(visibility_m, metar->visibility_m);
    metar->visibility_is_lower_bound = false;
}

static void place_station(const wk_weather_choice *choice, const wk_weather_setting *setting,
                          wk_weather *weather, wk_notes *notes)
{
    memcpy(weather->station, choice->station, sizeof weather->station);
    weather->station_lat_deg = choice->has_place ? choice->place.lat_deg : NAN;
    weather->station_lon_deg = choice->has_place ? choice->place.lon_deg : NAN;
    weather->surface_m = *choice->station ? choice->elevation_m : setting->ground_m;
    if (isnan(weather->surface_m)) {
        const bool has_ground = choice->has_place && !isnan(setting->station_ground_m);
        weather->surface_m = has_ground ? setting->station_ground_m : setting->ground_m;
        wk_note(&notes->assumed, "elevation of %s: %.0f m, that of the ground at the %s",
                choice->station, weather->surface_m, has_ground ? "station" : "camera");
    }
    if (!choice->has_place || !setting->has_place)
        return;
    const double distance_m = wk_distance_m(setting->place, choice->place);
    if (distance_m > FAR_STATION_M)
        wk_note(&notes->warnings, "station %s is %.0f km away; the weather here may differ",
                choice->station, distance_m / 1000);
}

/* Passes on what reading it found, and tells whether it holds any cloud. */
static wk_status admit_volume(const wk_volume_spec *spec, bool *has_cloud, wk_notes *notes,
                              wk_error *err)
{
    if (!spec->data)
        return WK_FAIL(err, WK_ERR_INPUT,
                       "cloud %s is not loaded; expected a genus, or a file and wk_scene_load",
                       spec->name);
    if (spec->notes)
        wk_notes_add(notes, spec->notes);
    *has_cloud = spec->data->most_per_m > 0 || spec->series;
    if (spec->data->most_per_m == 0)
        wk_note(&notes->warnings, "%s holds no cloud%s", spec->name,
                spec->series ? " at first" : "");
    return WK_OK;
}

/* Deep cloud moves with the wind of its middle levels. */
static void set_drift(const wk_weather *weather, double above_m, wk_layer *layer)
{
    const double height_m = 0.6 * layer->base_m + 0.4 * layer->top_m - above_m;
    const wk_wind wind = wk_wind_at(weather, weather->surface_m + height_m);
    layer->wind_from_deg = 180.0 + atan2(wind.toward[0], wind.toward[1]) / WK_RAD_PER_DEG;
    layer->wind_speed_m_s = wind.speed_m_s;
    layer->height_m = fmax(layer->base_m - above_m, 1.0);
}

void wk_complete_layers(wk_weather *weather)
{
    for (wk_layer *layer = weather->layers; layer < weather->layers + weather->layer_count;
         layer++) {
        if (layer->height_m == 0.0)
            set_drift(weather, weather->surface_m, layer);
        if (layer->genus == WK_CUMULUS && !layer->species && !layer->volume.data)
            layer->species = wk_cumulus_species(layer->top_m - layer->base_m);
    }
}

static wk_layer layer_of_genus(const wk_cloud_spec *spec, const wk_weather_setting *setting,
                               wk_weather *weather, wk_note_list *assumed)
{
    wk_cloud_spec placed = *spec;
    if (spec->species == WK_VALLEY && isnan(spec->base_m)) {
        placed.top_m = wk_given_or(spec->top_m, setting->valley_top_m);
        placed.base_m = fmin(setting->valley_floor_m, placed.top_m - 50.0);
    }
    wk_layer layer = wk_cloud_spec_layer(&placed, weather->surface_m, setting->seed, assumed);
    /* Without a station the surface follows the camera, which must not move a cloud. */
    if (!*weather->station && !(isnan(placed.base_m) && isnan(placed.top_m)))
        set_drift(weather, spec->genus == WK_FOG ? layer.base_m : 0.0, &layer);
    const bool is_in_fog = spec->genus == WK_FOG && layer.top_m > weather->surface_m;
    const bool air_does_all = weather->air_visibility_m == setting->visibility_m;
    if (is_in_fog && air_does_all && isnan(spec->optical_depth) && isnan(spec->water_g_m3))
        wk_fit_fog(&layer, setting->visibility_m, weather);
    return layer;
}

wk_status wk_add_stated_clouds(const wk_weather_setting *setting, wk_weather *weather,
                               wk_notes *notes, wk_error *err)
{
    const int given = weather->layer_count;
    for (int i = 0; i < setting->cloud_count; i++) {
        const wk_cloud_spec *spec = &setting->clouds[i];
        bool has_cloud = spec->cover != 0 && !(spec->model && setting->leaves_models_out);
        if (*spec->volume.name && !spec->model)
            WK_TRY(admit_volume(&spec->volume, &has_cloud, notes, err));
        if (!has_cloud)
            continue;
        wk_layer layer;
        if (spec->model)
            WK_TRY(wk_model_spec_layer(setting, i, weather, &layer, notes, err));
        else if (spec->volume.data)
            WK_TRY(wk_volume_spec_layer(spec, setting, weather, &layer, notes, err));
        else
            layer = layer_of_genus(spec, setting, weather, &notes->assumed);
        if (!wk_add_layer(weather, layer))
            return WK_FAIL(err, WK_ERR_ARGUMENT,
                           "cloud adds %d layers to the weather's %d; expected at most %d in all",
                           setting->cloud_count, given, WK_MAX_LAYERS);
    }
    return WK_OK;
}

static double total_cover(const wk_weather *weather)
{
    double open_sky = 1;
    for (int i = 0; i < weather->layer_count; i++)
        open_sky *= 1 - weather->layers[i].cover;
    return 1 - open_sky;
}

wk_status wk_weather_build(const wk_weather_choice *choice, const wk_weather_setting *setting,
                           wk_weather *weather, wk_notes *notes, wk_error *err)
{
    wk_observation observation;
    const wk_metar *metar = &observation.metar;
    observe(choice, setting, &observation, notes);
    override(setting, *choice->report, &observation);

    *weather = (wk_weather){
        .temperature_c = metar->temperature_c,
        .dewpoint_c = metar->dewpoint_c,
        .wind_from_deg = metar->wind_from_deg,
        .wind_speed_m_s = metar->wind_speed_m_s,
        .centre_lat_deg = setting->place.lat_deg,
        .centre_lon_deg = setting->place.lon_deg,
        .centre_sun_deg = setting->sun_azimuth_deg,
    };
    place_station(choice, setting, weather, notes);
    weather->aerosol = setting->aerosol ? *setting->aerosol : (wk_aerosol){NAN, NAN, NAN, NAN};
    see_through_aerosol(weather, &observation.metar);
    wk_infer_precipitation(metar, wk_stated_fall_of(setting), weather, &notes->assumed);
    if (!wk_stated_fall_of(setting))
        weather->precipitation_mm_h *= wk_guess_factor(setting->seed, WK_GUESS_RATE, 0);
    wk_infer_clouds(&observation, weather, notes);
    wk_infer_air(&observation, weather, &notes->assumed);
    if (setting->has_cover)
        wk_state_cover(setting->cover, weather, &notes->assumed);
    WK_TRY(wk_add_stated_clouds(setting, weather, notes, err));
    WK_TRY(wk_find_sources(wk_stated_fall_of(setting), weather, &notes->assumed, err));
    wk_complete_layers(weather);
    weather->total_cover =
        setting->has_cover || wk_metar_gives_sky(metar) ? total_cover(weather) : NAN;
    return WK_OK;
}
