/* Putting a wk_weather together from a column. Its surface becomes a report, so that the air is
 * completed by the same rules. */
#include "forecast/column_rules.h"
#include "weather/fall_laws.h"
#include "weather/rules.h"

#define CAPPED_VISIBILITY_M 24000.0 /* many models say no more than 15 miles */
#define FOG_VISIBILITY_M 1000.0
#define DEWPOINT_K_PER_M 0.002

void wk_column_clear(wk_column *column)
{
    column->ground_m = column->pressure_pa = column->temperature_k = column->dewpoint_k = NAN;
    column->wind_east_m_s = column->wind_north_m_s = column->visibility_m = NAN;
    column->fall_mm_h = column->convective_mm_h = column->snow_mm_h = NAN;
    column->snow_depth_m = column->cape_j_kg = column->boundary_layer_m = NAN;
    column->low_cover = column->middle_cover = column->high_cover = NAN;
    column->total_cover = column->convective_cover = NAN;
    column->brightness_k = column->clear_sky_k = column->reflectivity_dbz = NAN;
    column->freezing_m = column->weather_code = NAN;
    column->level_count = 0;
    column->fractions_are_guesses = false;
    for (int i = 0; i < WK_MAX_LEVELS; i++)
        column->levels[i] = (wk_level){NAN, NAN, NAN, NAN, NAN, NAN, NAN, NAN, NAN};
}

static double from_deg(const double wind_m_s[2])
{
    return fmod(180 + atan2(wind_m_s[0], wind_m_s[1]) / WK_RAD_PER_DEG, 360);
}

/* Air that is carried down to a valley warms, and its dewpoint rises less. */
static wk_metar surface_report(const wk_profile *profile, double surface_m, wk_note_list *assumed)
{
    const wk_level *surface = &profile->levels[0];
    const double drop_m = profile->ground_m - surface_m;
    double wind_m_s[2] = {surface->wind_east_m_s, surface->wind_north_m_s};
    if (isnan(wind_m_s[0] + wind_m_s[1]) &&
        wk_profile_wind(profile, profile->ground_m + 300, wind_m_s)) {
        wind_m_s[0] /= 1.5;
        wind_m_s[1] /= 1.5;
        wk_note(assumed, "surface wind: two thirds of that above the friction layer");
    }
    wk_metar metar = {
        .wind_speed_m_s = hypot(wind_m_s[0], wind_m_s[1]),
        .wind_from_deg = from_deg(wind_m_s),
        .temperature_c = NAN,
        .dewpoint_c = NAN,
        .no_cloud = {"SKC"}, /* the sky is known, and its layers are there already */
        .vertical_visibility_m = NAN,
        .snow_depth_m = profile->column->snow_depth_m,
    };
    if (profile->has_temperature) {
        metar.temperature_c = surface->temperature_k - WK_FREEZING_K + WK_LAPSE_K_PER_M * drop_m;
        metar.dewpoint_c = profile->dewpoint_k - WK_FREEZING_K + DEWPOINT_K_PER_M * drop_m;
    }
    /* Snow that lies on the model's high ground has melted in a warm valley. */
    metar.snow_depth_m *= 1 - wk_smooth_step(0, 600, drop_m) *
                                  wk_smooth_step(0, 5, wk_given_or(metar.temperature_c, 0));
    if (drop_m > 50)
        wk_note(assumed,
                "surface weather: carried down %.0f m from the data's ground, at 6.5 C a km",
                drop_m);
    return metar;
}

/* A model's fog lies on its own ground. In a valley far beneath, that is cloud, and the air is
 * clearer. */
static void see(const wk_cell *cell, const wk_weather *weather, wk_observation *observation,
                wk_note_list *assumed)
{
    wk_metar *metar = &observation->metar;
    const double drop_m = cell->profile->ground_m - weather->surface_m;
    double visibility_m = cell->profile->column->visibility_m;
    if (visibility_m < 8000)
        visibility_m = 1 / wk_mix(1 / fmax(visibility_m, 50), 1 / 8000.0,
                                  pow(wk_smooth_step(50, 400, drop_m), 0.25));
    metar->visibility_m = visibility_m;
    metar->visibility_is_lower_bound =
        visibility_m >= CAPPED_VISIBILITY_M && visibility_m < CAPPED_VISIBILITY_M + 200;
    if (isnan(visibility_m) && (cell->coded & (WK_WX_FOG | WK_WX_MIST))) {
        metar->weather |= cell->coded & (WK_WX_FOG | WK_WX_MIST);
    } else if (isnan(visibility_m) && wk_dewpoint_spread_c(metar) < 2) {
        metar->visibility_m =
            1 / wk_mix(1 / 9e3, 1 / 70e3, wk_smooth_step(0, 2, wk_dewpoint_spread_c(metar)));
        observation->fall_dims_further = true;
        wk_note(assumed, "visibility of the air: %.0f km, since it is nearly saturated",
                metar->visibility_m / 1000);
    }
    const bool is_damp = !(wk_dewpoint_spread_c(metar) > 3);
    /* What falls may dim the view twice as much as its laws say. */
    const double fall_per_m =
        2 * wk_mixed_extinction_per_m(&weather->fall, weather->precipitation_mm_h);
    if (is_damp && 1 / visibility_m - fall_per_m / WK_VISIBILITY_DEPTH > 1 / FOG_VISIBILITY_M) {
        metar->weather |= WK_WX_FOG;
        wk_note(assumed, "fog: from the low visibility in damp air");
    }
}

static void set_drifts(const wk_profile *profile, wk_weather *weather)
{
    for (wk_layer *layer = weather->layers; layer < weather->layers + weather->layer_count;
         layer++) {
        double wind_m_s[2];
        if (!wk_profile_wind(profile, wk_mix(layer->base_m, layer->top_m, 0.4), wind_m_s))
            continue;
        layer->wind_from_deg = from_deg(wind_m_s);
        layer->wind_speed_m_s = hypot(wind_m_s[0], wind_m_s[1]);
        layer->height_m = fmax(layer->base_m - weather->surface_m, 1);
    }
    wk_complete_layers(weather);
}

void wk_column_weather(const wk_column *column, wk_outlook_site site, double time_s, double cell_m,
                       wk_weather *weather, wk_notes *notes)
{
    wk_note_list *assumed = notes ? &notes->assumed : NULL;
    wk_profile profile;
    wk_profile_of(column, site, time_s, &profile, assumed);
    wk_cell cell = {.profile = &profile, .width_m = cell_m};
    cell.equilibrium_m = wk_profile_equilibrium_m(&profile, &cell.parcel_j_kg);
    cell.cape_j_kg = wk_given_or(column->cape_j_kg, cell.parcel_j_kg);
    wk_cell_read_fall(&cell, assumed);

    const double surface_m = fmin(profile.ground_m, site.ground_m);
    wk_observation observation = {.metar = surface_report(&profile, surface_m, assumed)};
    wk_metar *metar = &observation.metar;
    *weather = (wk_weather){
        .station_lat_deg = NAN,
        .station_lon_deg = NAN,
        .surface_m = surface_m,
        .aerosol = {NAN, NAN, NAN, NAN},
        .temperature_c = metar->temperature_c,
        .dewpoint_c = metar->dewpoint_c,
        .wind_from_deg = metar->wind_from_deg,
        .wind_speed_m_s = metar->wind_speed_m_s,
        .centre_lat_deg = site.place.lat_deg,
        .centre_lon_deg = site.place.lon_deg,
    };

    wk_slabs slabs;
    wk_slabs_of(&profile, cell_m, cell.steady_mm_h, &slabs, assumed);
    if (!slabs.is_known)
        wk_note(assumed, "sky: unknown; drawn with only the cloud that rain needs");
    wk_cell_add_layers(&cell, &slabs, weather, assumed);
    if (wk_cell_add_rain_cloud(&cell, &slabs, weather, assumed))
        wk_cell_keep_water(&slabs, weather);
    wk_cell_let_fall(&cell, metar, weather, assumed);
    see(&cell, weather, &observation, assumed);
    wk_infer_air(&observation, weather, assumed);
    if (isnan(column->visibility_m))
        weather->visibility_m = NAN;
    /* Haze stays aloft when the mixed layer shrinks at night. */
    if (weather->haze == WK_HAZE_DRY && weather->air_visibility_m > 10e3)
        weather->haze_top_m =
            fmax(weather->haze_top_m,
                 profile.ground_m + fmin(wk_given_or(column->boundary_layer_m, 0), 3000));
    wk_cell_find_sources(&cell, weather, assumed);
    set_drifts(&profile, weather);

    double open_sky = 1;
    for (int i = 0; i < weather->layer_count; i++)
        open_sky *= 1 - weather->layers[i].cover;
    weather->total_cover = 1 - open_sky;
}
