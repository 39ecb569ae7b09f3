/* Which clouds the precipitation falls from. */
#include "base/error.h"
#include "base/numbers.h"
#include "weather/genera.h"
#include "weather/rules.h"

#define SHOWER_DEPTH_M 1500.0 /* shallower heaps seldom rain */
#define MOST_FROM_LOW_SHEETS_MM_H 1.0

static bool is_heap(const wk_layer *layer)
{
    return layer->genus == WK_CUMULUS || layer->genus == WK_CUMULONIMBUS;
}

static bool is_deep_heap(const wk_layer *layer)
{
    return is_heap(layer) && layer->top_m - layer->base_m >= SHOWER_DEPTH_M;
}

/* After the WMO's International Cloud Atlas, table 8. */
static bool can_give(const wk_layer *layer, double rate_mm_h)
{
    if (layer->genus == WK_STRATUS || layer->genus == WK_STRATOCUMULUS)
        return rate_mm_h <= MOST_FROM_LOW_SHEETS_MM_H;
    return layer->genus == WK_NIMBOSTRATUS || layer->genus == WK_ALTOSTRATUS || is_deep_heap(layer);
}

/* A report's word is taken that something falls, so any water cloud may have to serve. */
static double fitness(const wk_layer *layer, const wk_weather *weather)
{
    const wk_fall_manner manner = weather->fall.manner;
    if (layer->genus == WK_FOG || layer->volume.data || layer->top_m <= weather->surface_m ||
        (wk_genus_is_ice(layer->genus) && manner != WK_FALL_VIRGA))
        return 0;
    if (manner == WK_FALL_VIRGA)
        return layer->cover * fmin(layer->base_m - weather->surface_m, 3000) *
               (wk_genus_is_ice(layer->genus) ? 0.01 : 1);
    const bool suits = manner == WK_FALL_STEADY ? !is_heap(layer) : is_deep_heap(layer);
    return layer->cover * layer->cover * sqrt(layer->optical_depth) * (suits ? 1000 : 1) *
           (can_give(layer, weather->precipitation_mm_h) ? 4 : 1);
}

static wk_layer *fittest_layer(wk_weather *weather, bool must_be_able)
{
    wk_layer *best = NULL;
    double most = 0;
    for (wk_layer *layer = weather->layers; layer < weather->layers + weather->layer_count; layer++)
        if (fitness(layer, weather) > most &&
            (!must_be_able || can_give(layer, weather->precipitation_mm_h))) {
            most = fitness(layer, weather);
            best = layer;
        }
    return best;
}

static wk_status bring_cloud(wk_weather *weather, wk_note_list *assumed, wk_error *err)
{
    const wk_genus_traits *usual = wk_genus_traits_of(WK_NIMBOSTRATUS);
    const double base_m = weather->surface_m + usual->height_m;
    if (!wk_add_layer(weather, wk_typical_layer(WK_NIMBOSTRATUS, 1, base_m, usual->depth_m)))
        return WK_FAIL(err, WK_ERR_ARGUMENT,
                       "%s is %g mm/h, which none of the %d layers can give; expected nimbostratus "
                       "or cumulonimbus among them, or room for one",
                       weather->fall.shares[WK_RAIN] > 0 ? "rain" : "snow",
                       weather->precipitation_mm_h, WK_MAX_LAYERS);
    wk_note(assumed, "nimbostratus: for the %s to fall from",
            wk_precipitation_name(weather->precipitation));
    return WK_OK;
}

/* Showers that do not reach the station have no reported intensity. These are their cores'. */
static double unreported_rate_mm_h(const wk_layer *layer, wk_precipitation kind)
{
    if (layer->genus == WK_CUMULONIMBUS)
        return 3 * wk_typical_rate_mm_h(kind, 1);
    return wk_typical_rate_mm_h(kind, is_deep_heap(layer) ? 1 : 0);
}

static wk_layer *other_storm(wk_weather *weather)
{
    for (wk_layer *layer = weather->layers; layer < weather->layers + weather->layer_count; layer++)
        if (layer->genus == WK_CUMULONIMBUS && !layer->volume.data && layer->fall_mm_h == 0)
            return layer;
    return NULL;
}

static void let_fall(wk_layer *source, wk_weather *weather)
{
    wk_fall *fall = &weather->fall;
    const bool is_here = weather->precipitation != WK_PRECIPITATION_NONE;
    fall->layer = (int)(source - weather->layers);
    source->fall_mm_h =
        is_here ? weather->precipitation_mm_h : unreported_rate_mm_h(source, fall->kind);
    /* Stratus beneath a cloud that rains is pannus. */
    for (wk_layer *layer = weather->layers; is_here && layer < source; layer++)
        if (layer->genus == WK_STRATUS && layer->cover < 1 && !layer->species)
            layer->species = WK_FRACTUS;
    if (is_here && is_heap(source))
        fall->manner = WK_FALL_SHOWERS;
    if (fall->manner != WK_FALL_VIRGA && source->cover < 1)
        source->overhead = is_here ? 1 : -1;
}

wk_status wk_find_sources(bool is_stated, wk_weather *weather, wk_note_list *assumed, wk_error *err)
{
    wk_fall *fall = &weather->fall;
    fall->layer = -1;
    if (fall->manner == WK_FALL_NONE && !is_stated && other_storm(weather)) {
        wk_assume_showers_nearby(weather);
        wk_note(assumed, "showers of %s in sight: from the cumulonimbus",
                wk_precipitation_name(fall->kind));
    }
    if (fall->manner == WK_FALL_NONE)
        return WK_OK;
    if (is_stated && !fittest_layer(weather, true))
        WK_TRY(bring_cloud(weather, assumed, err));
    wk_layer *source = fittest_layer(weather, is_stated);
    if (!source) {
        weather->air_visibility_m =
            WK_VISIBILITY_DEPTH /
            (WK_VISIBILITY_DEPTH / weather->air_visibility_m + fall->extinction_per_m);
        fall->extinction_per_m = 0;
        wk_note(assumed, "%s: drawn only as the visibility, since no cloud can give it",
                wk_precipitation_name(fall->kind));
        return WK_OK;
    }
    let_fall(source, weather);

    /* A storm in sight rains too, whatever falls at the station. */
    wk_layer *storm = other_storm(weather);
    if (storm)
        storm->fall_mm_h = unreported_rate_mm_h(storm, fall->kind);
    return WK_OK;
}
