#include "forecast/blend.h"

#include "base/numbers.h"
#include "forecast/tracks.h"
#include "weather/genera.h"

#include <string.h>

static double mix(double a, double b, double share)
{
    return isnan(a) || isnan(b) ? wk_given_or(a, b) : a + share * (b - a);
}

/* Extinctions add, not distances. */
static double mix_visibility_m(double a_m, double b_m, double share)
{
    return a_m == b_m ? a_m : 1.0 / mix(1.0 / fmax(a_m, 1.0), 1.0 / fmax(b_m, 1.0), share);
}

typedef struct wind {
    double from_deg, speed_m_s;
} wind;

static wind mix_winds(wind a, wind b, double share)
{
    const double from_a = a.from_deg * WK_RAD_PER_DEG, from_b = b.from_deg * WK_RAD_PER_DEG;
    const double east = mix(a.speed_m_s * sin(from_a), b.speed_m_s * sin(from_b), share);
    const double north = mix(a.speed_m_s * cos(from_a), b.speed_m_s * cos(from_b), share);
    if (isnan(a.from_deg + a.speed_m_s + b.from_deg + b.speed_m_s) || a.from_deg == b.from_deg)
        return (wind){wk_given_or(a.from_deg, b.from_deg), mix(a.speed_m_s, b.speed_m_s, share)};
    return (wind){fmod(atan2(east, north) / WK_RAD_PER_DEG + 360.0, 360.0), hypot(east, north)};
}

static double mix_stated_visibility_m(const wk_weather *a, const wk_weather *b, double share)
{
    if (isnan(a->visibility_m) || isnan(b->visibility_m))
        return NAN;
    return mix_visibility_m(a->visibility_m, b->visibility_m, share);
}

static void mix_air(const wk_weather *a, const wk_weather *b, double share, wk_weather *out)
{
    out->surface_m = mix(a->surface_m, b->surface_m, share);
    out->visibility_m = mix_stated_visibility_m(a, b, share);
    out->visibility_is_lower_bound = a->visibility_is_lower_bound || b->visibility_is_lower_bound;
    out->air_visibility_m = mix_visibility_m(a->air_visibility_m, b->air_visibility_m, share);
    /* The kind and the depth of haze are mostly those of the hazier. */
    const double hazier = share * out->air_visibility_m / b->air_visibility_m;
    out->haze = hazier < 0.5 ? a->haze : b->haze;
    out->other_haze = hazier < 0.5 ? b->haze : a->haze;
    out->other_haze_share = fmin(hazier, 1.0 - hazier);
    out->haze_top_m = mix(a->haze_top_m, b->haze_top_m, hazier);
    out->temperature_c = mix(a->temperature_c, b->temperature_c, share);
    out->dewpoint_c = mix(a->dewpoint_c, b->dewpoint_c, share);
    const wind mixed = mix_winds((wind){a->wind_from_deg, a->wind_speed_m_s},
                                 (wind){b->wind_from_deg, b->wind_speed_m_s}, share);
    out->wind_from_deg = mixed.from_deg;
    out->wind_speed_m_s = mixed.speed_m_s;
    out->snow_depth_m = mix(a->snow_depth_m, b->snow_depth_m, share);
}

/* There is room for one, so another kind takes over once the first has faded. */
static wk_low_layer mix_low(wk_low_layer a, wk_low_layer b, double share)
{
    const bool has_both = a.kind != WK_LOW_NONE && b.kind != WK_LOW_NONE;
    if (has_both && a.kind != b.kind) {
        wk_low_layer low = share < 0.5 ? a : b;
        low.extinction_per_m *= fabs(2.0 * share - 1.0);
        return low;
    }
    wk_low_layer low = a.kind != WK_LOW_NONE ? a : b;
    low.extinction_per_m = mix(a.extinction_per_m, b.extinction_per_m, share);
    return low;
}

static void mix_falls(const wk_weather *a, const wk_weather *b, double share, wk_weather *out)
{
    const double a_mm_h = (1.0 - share) * fmax(a->precipitation_mm_h, 0.0);
    const double b_mm_h = share * fmax(b->precipitation_mm_h, 0.0);
    if (a_mm_h + b_mm_h > 0.0) {
        const wk_weather *wetter = a_mm_h > b_mm_h ? a : b;
        out->fall = wetter->fall;
        out->precipitation = wetter->precipitation;
        out->precipitation_mm_h = a_mm_h + b_mm_h;
        for (int kind = 0; kind < WK_PRECIPITATION_KINDS; kind++)
            out->fall.shares[kind] =
                mix(a->fall.shares[kind], b->fall.shares[kind], b_mm_h / (a_mm_h + b_mm_h));
    }
    out->fall.melting_m = mix(a->fall.melting_m, b->fall.melting_m, share);
    out->fall.extinction_per_m = mix(a->fall.extinction_per_m, b->fall.extinction_per_m, share);
}

static double hiding(const wk_layer *layer)
{
    return layer->cover * fmin(layer->optical_depth, 1.0);
}

static void drop_faintest(wk_weather *weather)
{
    int faintest = 0;
    for (int i = 1; i < weather->layer_count; i++)
        faintest = hiding(&weather->layers[i]) < hiding(&weather->layers[faintest]) ? i : faintest;
    weather->layer_count--;
    memmove(&weather->layers[faintest], &weather->layers[faintest + 1],
            sizeof(wk_layer) * (size_t)(weather->layer_count - faintest));
}

void wk_keep_layers(wk_weather *weather, int room)
{
    while (weather->layer_count > room)
        drop_faintest(weather);
    double open_sky = 1.0, most_mm_h = 0.0;
    weather->fall.layer = -1;
    for (int i = 0; i < weather->layer_count; i++) {
        const wk_layer *layer = &weather->layers[i];
        open_sky *= 1.0 - layer->cover;
        if (layer->cover * layer->fall_mm_h > most_mm_h) {
            most_mm_h = layer->cover * layer->fall_mm_h;
            weather->fall.layer = i;
        }
    }
    weather->total_cover = isnan(weather->total_cover) ? NAN : 1.0 - open_sky;
}

void wk_weather_take_sky(wk_weather *weather, const wk_weather *from)
{
    const wk_tiers there = wk_tiers_of(from);
    const float level_m = wk_tiers_of(weather).condensation_m;
    int fogs = 0;
    for (int i = 0; i < weather->layer_count; i++)
        if (weather->layers[i].genus == WK_FOG)
            weather->layers[fogs++] = weather->layers[i];
    weather->layer_count = fogs;
    for (int i = 0; i < from->layer_count && weather->layer_count < WK_MAX_LAYERS; i++) {
        wk_layer layer = from->layers[i];
        const double lift_m = wk_tier_lift_m(&there.tiers[i], there.condensation_m, level_m);
        layer.base_m += lift_m;
        layer.top_m += lift_m;
        if (layer.genus != WK_FOG)
            wk_add_layer(weather, layer);
    }
    weather->precipitation = from->precipitation;
    weather->precipitation_mm_h = from->precipitation_mm_h;
    weather->fall = from->fall;
    weather->thunder = from->thunder;
    wk_keep_layers(weather, WK_MAX_LAYERS);
}

static wk_layer layer_of_tier(const wk_tier *tier, const wk_weather *a, const wk_weather *b,
                              double share)
{
    const int in_a = wk_layer_on_track(a, tier->track), in_b = wk_layer_on_track(b, tier->track);
    const wk_layer *first = in_a >= 0 ? &a->layers[in_a] : &b->layers[in_b];
    const wk_layer *second = in_b >= 0 ? &b->layers[in_b] : first;
    wk_layer layer = share < 0.5 ? *first : *second;
    layer.cover = fmin(tier->cover, 1.0);
    layer.optical_depth = tier->optical_depth;
    layer.base_m = tier->base_m;
    layer.top_m = tier->top_m;
    layer.radius_um = tier->radius_um;
    layer.fall_mm_h = tier->fall;
    const wind mixed = mix_winds((wind){first->wind_from_deg, first->wind_speed_m_s},
                                 (wind){second->wind_from_deg, second->wind_speed_m_s}, share);
    layer.wind_from_deg = mixed.from_deg;
    layer.wind_speed_m_s = mixed.speed_m_s;
    return layer;
}

static void mix_layers(const wk_weather *a, const wk_weather *b, double share, wk_weather *out)
{
    const wk_tiers first = wk_tiers_of(a), second = wk_tiers_of(b);
    wk_tier mixed[2 * WK_MOST_TIERS];
    const int count = wk_mix_tiers(&first, &second, (float)share, mixed);
    out->layer_count = 0;
    for (int i = 0; i < count; i++) {
        if (out->layer_count == WK_MAX_LAYERS)
            drop_faintest(out);
        wk_add_layer(out, layer_of_tier(&mixed[i], a, b, share));
    }
    wk_keep_layers(out, WK_MAX_LAYERS);
}

void wk_weather_blend(const wk_weather *a, const wk_weather *b, double share, wk_weather *out)
{
    wk_weather first = *a, second = *b;
    wk_assign_tracks(&first);
    wk_assign_tracks(&second);
    *out = share < 0.5 ? first : second;
    if (share <= 0.0 || share >= 1.0)
        return;
    mix_air(&first, &second, share, out);
    out->low = mix_low(first.low, second.low, share);
    mix_falls(&first, &second, share, out);
    mix_layers(&first, &second, share, out);
}
