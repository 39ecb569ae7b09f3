/* The cloud that rain needs. Models keep no water for the showers that they parametrise, and a
 * radar sees no cloud at all. */
#include "forecast/column_rules.h"
#include "weather/genera.h"

#define STORM_DEPTH_M 4500.0

double wk_cell_heap_base_m(const wk_cell *cell)
{
    const wk_profile *profile = cell->profile;
    return wk_clamp(wk_given_or(profile->condensation_m, profile->ground_m + 1000),
                    profile->ground_m + 400, profile->ground_m + 4000);
}

double wk_cell_shower_top_m(const wk_cell *cell)
{
    const wk_profile *profile = cell->profile;
    const double base_m = wk_cell_heap_base_m(cell);
    /* Storms end near -55 C. */
    const double storm_m = fmax(wk_profile_altitude_m(profile, 218, base_m), base_m + 5000);
    const double vigour = cell->coded & WK_WX_THUNDER
                              ? 1
                              : wk_smooth_step(0, 2, sqrt(cell->showers_mm_h + cell->steady_mm_h));
    const double by_rate_m = wk_mix(base_m + 2000, storm_m, vigour);
    /* Mixing stops the clouds of a weakly buoyant parcel short of its equilibrium. */
    const double trust = isnan(cell->equilibrium_m) ? 0 : wk_smooth_step(50, 1000, cell->cape_j_kg);
    return fmax(trust > 0 ? wk_mix(by_rate_m, cell->equilibrium_m, 0.7 * trust) : by_rate_m,
                base_m + 1800);
}

/* Slingo (1987) has 0.25 + 0.126 ln(mm a day), which includes the shallow cumulus around the
 * showers. A cell as small as a shower is filled by it. */
static double shower_cover(double rate_mm_h, double cell_m)
{
    const double partial = fmin(0.07 * log1p(24 * rate_mm_h / 0.7), 0.45);
    const double resolved = cell_m > 0 ? wk_smooth_step(8e3, 3e3, cell_m) : 0;
    return wk_mix(partial, 0.9 * (1 - exp(-rate_mm_h / 2)), resolved);
}

/* From 0 to 1: how far the layers can account for the rain. A model's own water is trusted as soon
 * as there is some. */
static double support(const wk_weather *weather, bool has_water, double rate_mm_h)
{
    double depth = 0;
    for (int i = 0; i < weather->layer_count; i++)
        if (!wk_genus_is_ice(weather->layers[i].genus) &&
            (has_water || weather->layers[i].genus != WK_CUMULUS))
            depth += weather->layers[i].cover * weather->layers[i].optical_depth;
    const double enough = has_water ? 1.5 : 6 + 12 * sqrt(rate_mm_h);
    return wk_smooth_step(0.2 * enough, enough, depth);
}

/* The data's cover includes the showers, so the rest of the cloud gives way to them. */
static void make_room(wk_weather *weather, double cover)
{
    double sum = 0;
    for (int i = 0; i < weather->layer_count; i++)
        sum += wk_amount_of_cover(weather->layers[i].cover);
    const double kept = fmax(1 - wk_amount_of_cover(cover) / sum, 0);
    int count = 0;
    for (int i = 0; i < weather->layer_count; i++) {
        wk_layer layer = weather->layers[i];
        if (layer.cover < 1)
            layer.cover = wk_cover_of_amount(kept * wk_amount_of_cover(layer.cover));
        if (layer.cover >= WK_LEAST_COVER)
            weather->layers[count++] = layer;
    }
    weather->layer_count = count;
}

static bool has_deep_heap(const wk_weather *weather)
{
    for (int i = 0; i < weather->layer_count; i++)
        if (weather->layers[i].genus == WK_CUMULONIMBUS)
            return true;
    return false;
}

void wk_cell_add_rain_cloud(const wk_cell *cell, const wk_slabs *slabs, wk_weather *weather,
                            wk_note_list *assumed)
{
    const double rate_mm_h = cell->steady_mm_h + cell->showers_mm_h;
    if (rate_mm_h < WK_LEAST_FALL_MM_H)
        return;
    const bool is_radar = !isnan(cell->profile->column->reflectivity_dbz);
    const double lacking = 1 - support(weather, slabs->has_water, rate_mm_h);
    const double base_m = wk_cell_heap_base_m(cell);

    double showers_mm_h = cell->showers_mm_h * (slabs->has_water && !is_radar ? lacking : 1);
    const double sheet = lacking * wk_smooth_step(WK_LEAST_FALL_MM_H, 0.3, rate_mm_h);
    if (is_radar && sheet >= WK_LEAST_COVER) {
        const double depth_m = 1500 + 2500 * wk_smooth_step(0, 3, rate_mm_h);
        wk_add_layer(weather, wk_typical_layer(WK_NIMBOSTRATUS, sheet, base_m, depth_m));
        wk_note(assumed, "nimbostratus: where the radar sees rain");
    } else if (!is_radar) {
        showers_mm_h += lacking * cell->steady_mm_h;
    }

    double cover = shower_cover(showers_mm_h, cell->width_m);
    if (cell->coded & WK_WX_THUNDER)
        cover = fmax(cover, 0.2);
    if (cover < WK_LEAST_COVER || has_deep_heap(weather))
        return;
    const double depth_m = wk_cell_shower_top_m(cell) - base_m;
    const wk_genus genus = depth_m > STORM_DEPTH_M ? WK_CUMULONIMBUS : WK_CUMULUS;
    if (!slabs->has_water)
        make_room(weather, cover);
    wk_add_layer(weather, wk_typical_layer(genus, cover, base_m, depth_m));
    wk_note(assumed, "%s: for the rain to fall from, with a cover and depth that suit its rate",
            genus == WK_CUMULUS ? "towering cumulus" : "cumulonimbus");
}
