/* The cloud that rain needs. Models keep no water for the showers that they parametrise, and a
 * radar sees no cloud at all. */
#include "forecast/column_rules.h"
#include "weather/genera.h"

#define HEAP_MEAN_SHARE                                                                            \
    0.25 /* of the optical depth of the tallest heaps, over all of their cover */

#define LEAST_KG_M2 0.005 /* of which a cell can make its own showers */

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
    const double trust =
        isnan(cell->equilibrium_m) ? 0 : wk_smooth_step(50, 1000, cell->parcel_j_kg);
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

/* From 0 to 1: how far the layers with bases under a height can account for the rain. A model's own
 * water is trusted as soon as there is some. */
static double support(const wk_cell *cell, const wk_weather *weather, bool has_water,
                      double height_m)
{
    double depth = 0;
    for (const wk_layer *layer = weather->layers; layer < weather->layers + weather->layer_count;
         layer++)
        if (!wk_genus_is_ice(layer->genus) && (has_water || layer->genus != WK_CUMULUS))
            depth +=
                layer->cover * layer->optical_depth *
                wk_smooth_step(height_m + 1000, height_m, layer->base_m - cell->profile->ground_m);
    const double enough = has_water ? 1.5 : 6 + 12 * sqrt(cell->steady_mm_h + cell->showers_mm_h);
    return wk_smooth_step(0.2 * enough, enough, depth);
}

/* Showers take their water from the cell's, and are fewer if that is little. Only a cell with next
 * to none is given more, and then this returns false. */
static bool share_water(wk_weather *weather, wk_layer *showers)
{
    double own_kg_m2 = 0;
    for (int i = 0; i < weather->layer_count; i++)
        own_kg_m2 += wk_layer_water_kg_m2(&weather->layers[i]);
    showers->has_water = true;
    showers->optical_depth *= HEAP_MEAN_SHARE;
    const double typical_kg_m2 = wk_layer_water_kg_m2(showers);
    const double taken_kg_m2 = fmin(typical_kg_m2, 0.6 * own_kg_m2);
    const double share = wk_mix(1, taken_kg_m2 / typical_kg_m2,
                                wk_smooth_step(0.4 * LEAST_KG_M2, LEAST_KG_M2, own_kg_m2));
    showers->cover *= sqrt(share);
    showers->optical_depth *= sqrt(share);
    for (int i = 0; i < weather->layer_count; i++)
        weather->layers[i].optical_depth =
            fmax(weather->layers[i].optical_depth * (1 - taken_kg_m2 / fmax(own_kg_m2, 1e-9)),
                 WK_LEAST_DEPTH);
    return own_kg_m2 >= LEAST_KG_M2;
}

/* The data's cover includes the showers, so the rest of the cloud gives way to them. */
static void make_room(wk_weather *weather, double cover)
{
    double sum = 0;
    for (int i = 0; i < weather->layer_count; i++)
        sum += wk_amount_of_cover(weather->layers[i].cover);
    const double kept = fmax(1 - wk_amount_of_cover(cover) / sum, 0.3);
    for (wk_layer *layer = weather->layers; layer < weather->layers + weather->layer_count;
         layer++) {
        const double smaller =
            layer->cover < 1 ? wk_cover_of_amount(kept * wk_amount_of_cover(layer->cover)) : 1;
        if (layer->has_water)
            layer->optical_depth =
                fmin(layer->optical_depth * layer->cover / smaller, WK_MOST_DEPTH);
        layer->cover = smaller;
    }
}

bool wk_has_storm(const wk_weather *weather)
{
    for (int i = 0; i < weather->layer_count; i++)
        if (weather->layers[i].genus == WK_CUMULONIMBUS)
            return true;
    return false;
}

static bool add_showers(const wk_cell *cell, bool has_water, double rate_mm_h, wk_weather *weather,
                        wk_note_list *assumed)
{
    const double cover =
        fmax(shower_cover(rate_mm_h, cell->width_m), cell->coded & WK_WX_THUNDER ? 0.2 : 0);
    if (cover < WK_LEAST_COVER || wk_has_storm(weather))
        return true;
    const double base_m = wk_cell_heap_base_m(cell), depth_m = wk_cell_shower_top_m(cell) - base_m;
    wk_layer showers = wk_typical_layer(depth_m > WK_STORM_DEPTH_M ? WK_CUMULONIMBUS : WK_CUMULUS,
                                        cover, base_m, depth_m);
    const bool is_own = has_water && share_water(weather, &showers);
    make_room(weather, showers.cover);
    wk_add_layer(weather, showers);
    wk_note(assumed,
            "%s: for the showers to fall from, with a cover and depth that suit their rate",
            showers.genus == WK_CUMULUS ? "towering cumulus" : "cumulonimbus");
    if (has_water && !is_own)
        wk_note(assumed, "water of the showers: typical, since the data have next to none");
    return is_own;
}

bool wk_cell_add_rain_cloud(const wk_cell *cell, const wk_slabs *slabs, wk_weather *weather,
                            wk_note_list *assumed)
{
    const double rate_mm_h = cell->steady_mm_h + cell->showers_mm_h;
    if (rate_mm_h < WK_LEAST_FALL_MM_H)
        return true;
    const double lacking = 1 - support(cell, weather, slabs->has_water, 5000);
    if (!isnan(cell->profile->column->reflectivity_dbz)) {
        const double cover =
            lacking * wk_mix(0.05, 1, wk_smooth_step(WK_LEAST_FALL_MM_H, 0.3, rate_mm_h));
        const double depth_m = 1500 + 2500 * wk_smooth_step(0, 3, rate_mm_h);
        add_showers(cell, false, cell->showers_mm_h, weather, assumed);
        if (cover >= WK_LEAST_COVER) {
            wk_add_layer(weather, wk_typical_layer(WK_NIMBOSTRATUS, cover,
                                                   wk_cell_heap_base_m(cell), depth_m));
            wk_note(assumed, "nimbostratus: where the radar sees rain");
        }
        return false;
    }
    /* Light showers may fall from the model's own low cloud. */
    const double own = slabs->has_water ? support(cell, weather, true, 2500) *
                                              wk_smooth_step(2, 0.5, cell->showers_mm_h)
                                        : 0;
    return add_showers(cell, slabs->has_water,
                       (1 - own) * cell->showers_mm_h + lacking * cell->steady_mm_h, weather,
                       assumed);
}
