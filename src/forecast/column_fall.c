/* What falls in a cell: how much, of what kind and from which layers. */
#include "forecast/column_rules.h"
#include "weather/fall_laws.h"
#include "weather/rules.h"

#define MOST_DBZ 53.0  /* stronger echoes are of hail */
#define WET_SHARE 0.35 /* of the cover of heaps, that their rain falls on */
#define MOST_SHOWER_MM_H 80.0

/* WMO code table 4677. Rates are for data that give only the code. */
static const struct {
    float first, last;
    unsigned weather;
    double rate_mm_h;
} codes[] = {
    {10, 10, WK_WX_MIST, 0},
    {42, 49, WK_WX_FOG, 0},
    {50, 55, WK_WX_DRIZZLE, 0.3},
    {56, 57, WK_WX_DRIZZLE | WK_WX_FREEZING, 0.3},
    {58, 61, WK_WX_RAIN, 1.5},
    {62, 63, WK_WX_RAIN, 4},
    {64, 65, WK_WX_RAIN, 10},
    {66, 67, WK_WX_RAIN | WK_WX_FREEZING, 1.5},
    {68, 69, WK_WX_RAIN | WK_WX_SNOW, 1.5},
    {70, 71, WK_WX_SNOW, 0.5},
    {72, 75, WK_WX_SNOW, 1.5},
    {77, 77, WK_WX_SNOW, 0.2},
    {80, 80, WK_WX_SHOWERS | WK_WX_RAIN, 1},
    {81, 82, WK_WX_SHOWERS | WK_WX_RAIN, 4},
    {85, 86, WK_WX_SHOWERS | WK_WX_SNOW, 1},
    {95, 95, WK_WX_SHOWERS | WK_WX_THUNDER, 4},
    {96, 96, WK_WX_SHOWERS | WK_WX_THUNDER | WK_WX_HAIL, 4},
    {97, 97, WK_WX_SHOWERS | WK_WX_THUNDER, 10},
    {99, 99, WK_WX_SHOWERS | WK_WX_THUNDER | WK_WX_HAIL, 10},
};

/* Z = 200 R^1.6 (Marshall and Palmer 1948). Echoes over about 40 dBZ are convective,
 * and the weakest are of insects and cloud. */
static void read_radar(wk_cell *cell, double dbz, wk_note_list *assumed)
{
    const double rate_mm_h =
        pow(pow(10, fmin(dbz, MOST_DBZ) / 10) / 200, 1 / 1.6) * wk_smooth_step(3, 10, dbz);
    cell->showers_mm_h = rate_mm_h * wk_smooth_step(36, 46, dbz);
    cell->steady_mm_h = rate_mm_h - cell->showers_mm_h;
    wk_note(assumed, "precipitation rate: from the radar's reflectivity, as for ordinary rain");
}

void wk_cell_read_fall(wk_cell *cell, wk_note_list *assumed)
{
    const wk_column *column = cell->profile->column;
    double rate_mm_h = fmaxf(column->fall_mm_h, fmaxf(column->convective_mm_h, column->snow_mm_h));
    for (int i = 0; i < WK_COUNT(codes); i++) {
        if (!(column->weather_code >= codes[i].first && column->weather_code <= codes[i].last))
            continue;
        cell->coded = codes[i].weather;
        if (codes[i].rate_mm_h > 0 &&
            (isnan(rate_mm_h) || (cell->coded & WK_WX_THUNDER && rate_mm_h < 0.2))) {
            rate_mm_h = isnan(rate_mm_h) ? codes[i].rate_mm_h : 0.2;
            wk_note(assumed, "precipitation rate: typical for the weather code %.0f",
                    column->weather_code);
        }
    }
    if (!isnan(column->reflectivity_dbz)) {
        read_radar(cell, column->reflectivity_dbz, assumed);
        return;
    }
    rate_mm_h = wk_clamp(wk_given_or(rate_mm_h, 0), 0, 500);
    const double share = isnan(cell->cape_j_kg) ? 0 : wk_smooth_step(200, 1000, cell->cape_j_kg);
    cell->showers_mm_h =
        cell->coded & WK_WX_SHOWERS
            ? rate_mm_h
            : wk_clamp(wk_given_or(column->convective_mm_h, share * rate_mm_h), 0, rate_mm_h);
    cell->steady_mm_h = rate_mm_h - cell->showers_mm_h;
}

/* Flakes melt where the wet bulb, a third of the way to the dewpoint, is a little above 0 C. */
static double unmelted(double temperature_c, double dewpoint_c)
{
    return wk_smooth_step(2, 0, temperature_c - wk_given_or(temperature_c - dewpoint_c, 1) / 3);
}

/* Whether snow melts on its way down to a frost. */
static bool has_warm_layer(const wk_profile *profile)
{
    for (int i = 1; i < profile->count && profile->is_measured; i++)
        if (profile->levels[i].temperature_k > WK_FREEZING_K + 1.5)
            return true;
    return false;
}

static double snow_share(const wk_cell *cell, const wk_weather *weather, wk_note_list *assumed)
{
    const wk_profile *profile = cell->profile;
    const double model_c = profile->levels[0].temperature_k - WK_FREEZING_K;
    const double here_c = model_c + WK_LAPSE_K_PER_M * (profile->ground_m - weather->surface_m);
    const double here = unmelted(here_c, weather->dewpoint_c);
    double stated = profile->column->snow_mm_h / profile->column->fall_mm_h;
    if (!isfinite(stated) && (cell->coded & (WK_WX_RAIN | WK_WX_DRIZZLE | WK_WX_SNOW)))
        stated = !(cell->coded & WK_WX_SNOW) ? 0 : cell->coded & WK_WX_RAIN ? 0.5 : 1;
    if (isfinite(stated)) {
        const double melted = unmelted(model_c, profile->dewpoint_k - WK_FREEZING_K) - here;
        /* A mean over hours, or over a wide cell, may tell of snow that cannot lie here and now. */
        return wk_clamp(stated - melted, 0,
                        profile->has_temperature ? unmelted(here_c - 3, weather->dewpoint_c - 3)
                                                 : 1);
    }
    wk_note(assumed, "precipitation type: from the temperature%s",
            profile->has_temperature ? "" : " that is typical for the latitude and season");
    return has_warm_layer(profile) ? 0 : here;
}

static bool thunders(const wk_cell *cell, const wk_weather *weather)
{
    const wk_column *column = cell->profile->column;
    if (!isnan(column->weather_code))
        return cell->coded & WK_WX_THUNDER;
    return wk_has_storm(weather) &&
           (column->reflectivity_dbz > 45 || (cell->showers_mm_h > 0.5 && cell->cape_j_kg > 500));
}

/* The highest level at 0 C, less what evaporation cools the flakes by. */
static double melting_m(const wk_profile *profile)
{
    if (!profile->is_measured)
        return profile->column->freezing_m - 100;
    int top = profile->count - 1;
    while (top > 0 && profile->levels[top].temperature_k < WK_FREEZING_K)
        top--;
    return wk_profile_altitude_m(profile, WK_FREEZING_K, profile->levels[top].altitude_m) - 100;
}

void wk_cell_let_fall(const wk_cell *cell, wk_metar *metar, wk_weather *weather,
                      wk_note_list *assumed)
{
    const double rate_mm_h = cell->steady_mm_h + cell->showers_mm_h;
    wk_stated_fall stated = {0, 0};
    if (rate_mm_h >= WK_LEAST_FALL_MM_H) {
        const double snow = wk_clamp((snow_share(cell, weather, assumed) - 0.05) / 0.9, 0, 1);
        stated = (wk_stated_fall){(1 - snow) * rate_mm_h, snow * rate_mm_h};
        const bool is_drizzle = (cell->coded & WK_WX_DRIZZLE) && snow == 0;
        metar->weather |= (snow > 0 ? WK_WX_SNOW : 0) |
                          (snow == 1    ? 0
                           : is_drizzle ? WK_WX_DRIZZLE
                                        : WK_WX_RAIN) |
                          (cell->showers_mm_h > cell->steady_mm_h ? WK_WX_SHOWERS : 0) |
                          (thunders(cell, weather) ? WK_WX_THUNDER : 0) |
                          (cell->coded & WK_WX_HAIL);
        if (snow == 0 && (metar->temperature_c < 0 || (cell->coded & WK_WX_FREEZING)))
            metar->weather |= WK_WX_FREEZING;
    }
    const bool is_mixed =
        stated.rain_mm_h > 0 && stated.snow_mm_h > 0 && !(cell->coded & WK_WX_HAIL);
    wk_infer_precipitation(metar, is_mixed ? &stated : NULL, weather, NULL);
    weather->precipitation_mm_h = stated.rain_mm_h + stated.snow_mm_h;

    const double level_m = melting_m(cell->profile);
    if (stated.snow_mm_h == 0 && level_m > cell->profile->ground_m)
        weather->fall.melting_m = fmax(level_m, weather->surface_m + WK_MELTING_DEPTH_M);
}

static bool is_heap(const wk_layer *layer)
{
    return layer->genus == WK_CUMULUS || layer->genus == WK_CUMULONIMBUS;
}

/* The cell's mean falls on only the part of it that is beneath the cloud. */
static void concentrate(wk_layer *layer, double mean_mm_h)
{
    const double wet =
        layer->cover * (is_heap(layer) ? wk_mix(WET_SHARE, 1, layer->cover * layer->cover) : 1);
    layer->fall_mm_h = fmin(mean_mm_h / fmax(wet, 0.03), fmax(mean_mm_h, MOST_SHOWER_MM_H));
    layer->overhead = 0;
}

void wk_cell_find_sources(const wk_cell *cell, wk_weather *weather, wk_note_list *assumed)
{
    weather->fall.layer = -1;
    if (weather->precipitation == WK_PRECIPITATION_NONE)
        return;
    wk_find_sources(false, weather, assumed, NULL);
    if (weather->fall.layer < 0)
        return;
    wk_layer *source = &weather->layers[weather->fall.layer], *storm = NULL;
    for (wk_layer *layer = weather->layers; layer < weather->layers + weather->layer_count; layer++)
        if (layer != source && layer->fall_mm_h > 0)
            storm = layer;
    const double storm_mm_h =
        !storm ? 0 : fmin(cell->showers_mm_h, 0.9 * weather->precipitation_mm_h);
    concentrate(source, weather->precipitation_mm_h - storm_mm_h);
    if (storm)
        concentrate(storm, storm_mm_h);
}
