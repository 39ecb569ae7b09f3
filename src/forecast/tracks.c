#include "forecast/tracks.h"

#include "base/numbers.h"
#include "forecast/planes.h"
#include "weather/genera.h"
#include "weather/rules.h"

#include <stddef.h>

/* A kind is stretched to the depth of each place. Squeezing shows less, so these are deep. */
static const struct {
    wk_genus genus;
    wk_species species;
    double cover, depth_m;
} models[WK_KIND_COUNT] = {
    [WK_KIND_FOG] = {WK_FOG, WK_NO_SPECIES, 1.0, 400},
    [WK_KIND_RAGS] = {WK_STRATUS, WK_FRACTUS, 0.35, 250},
    [WK_KIND_STRATUS] = {WK_STRATUS, WK_NO_SPECIES, 1.0, 400},
    [WK_KIND_CUMULUS] = {WK_CUMULUS, WK_MEDIOCRIS, 0.3, 1000},
    [WK_KIND_STRATOCUMULUS] = {WK_STRATOCUMULUS, WK_NO_SPECIES, 0.9, 800},
    [WK_KIND_TOWERS] = {WK_CUMULUS, WK_CONGESTUS, 0.25, 3000},
    [WK_KIND_NIMBOSTRATUS] = {WK_NIMBOSTRATUS, WK_NO_SPECIES, 1.0, 3000},
    [WK_KIND_ALTOCUMULUS] = {WK_ALTOCUMULUS, WK_NO_SPECIES, 0.6, 550},
    [WK_KIND_ALTOSTRATUS] = {WK_ALTOSTRATUS, WK_NO_SPECIES, 1.0, 1400},
    [WK_KIND_STORMS] = {WK_CUMULONIMBUS, WK_NO_SPECIES, 0.6, 7000},
    [WK_KIND_ANVILS] = {WK_CUMULONIMBUS, WK_NO_SPECIES, 0.6, 7000},
    [WK_KIND_CIRROCUMULUS] = {WK_CIRROCUMULUS, WK_NO_SPECIES, 0.5, 250},
    [WK_KIND_CIRRUS] = {WK_CIRRUS, WK_NO_SPECIES, 0.45, 1800},
    [WK_KIND_CIRROSTRATUS] = {WK_CIRROSTRATUS, WK_NO_SPECIES, 1.0, 2000},
};

wk_layer wk_kind_model(wk_kind kind)
{
    const wk_genus genus = models[kind].genus;
    const double height_m = wk_genus_traits_of(genus)->height_m;
    wk_layer layer = wk_typical_layer(genus, models[kind].cover, height_m, models[kind].depth_m);
    layer.species = models[kind].species;
    layer.height_m = fmax(height_m, 1.0);
    return layer;
}

/* Cells and rags that are too deep to be stretched from their own kind go to a deeper one. */
static wk_kind kind_of(const wk_layer *layer)
{
    const double depth_m = layer->top_m - layer->base_m;
    if (layer->species == WK_FRACTUS && depth_m < 700.0)
        return WK_KIND_RAGS;
    switch (layer->genus) {
    case WK_FOG:
        return WK_KIND_FOG;
    case WK_STRATUS:
        return depth_m < 1400.0 ? WK_KIND_STRATUS : WK_KIND_NIMBOSTRATUS;
    case WK_STRATOCUMULUS:
        return depth_m < 1800.0 ? WK_KIND_STRATOCUMULUS : WK_KIND_NIMBOSTRATUS;
    case WK_CUMULUS:
        return depth_m < 1800.0 ? WK_KIND_CUMULUS : WK_KIND_TOWERS;
    case WK_CUMULONIMBUS:
        return WK_KIND_STORMS;
    case WK_NIMBOSTRATUS:
        return WK_KIND_NIMBOSTRATUS;
    case WK_ALTOCUMULUS:
        return depth_m < 1400.0 ? WK_KIND_ALTOCUMULUS : WK_KIND_ALTOSTRATUS;
    case WK_ALTOSTRATUS:
        return WK_KIND_ALTOSTRATUS;
    case WK_CIRROCUMULUS:
        return depth_m < 800.0 ? WK_KIND_CIRROCUMULUS : WK_KIND_CIRRUS;
    case WK_CIRROSTRATUS:
        return WK_KIND_CIRROSTRATUS;
    default:
        return WK_KIND_CIRRUS;
    }
}

void wk_assign_tracks(wk_weather *weather)
{
    int ranks[WK_KIND_COUNT] = {0};
    for (int i = 0; i < weather->layer_count; i++) {
        const wk_kind kind = kind_of(&weather->layers[i]);
        weather->layers[i].track = wk_track_of(kind, ranks[kind]++);
    }
}

int wk_layer_on_track(const wk_weather *weather, int track)
{
    int index = weather->layer_count - 1;
    while (index >= 0 && weather->layers[index].track != track)
        index--;
    return index;
}

wk_tier wk_tier_of(const wk_layer *layer)
{
    return (wk_tier){layer->track,           (float)layer->cover, (float)layer->optical_depth,
                     (float)layer->base_m,   (float)layer->top_m, (float)layer->radius_um,
                     (float)layer->fall_mm_h};
}

wk_tiers wk_tiers_of(const wk_weather *weather)
{
    const wk_metar air = {.temperature_c = weather->temperature_c,
                          .dewpoint_c = weather->dewpoint_c};
    wk_tiers all = {.count = weather->layer_count,
                    .condensation_m = (float)(weather->surface_m + wk_condensation_height_m(&air))};
    for (int i = 0; i < all.count; i++)
        all.tiers[i] = wk_tier_of(&weather->layers[i]);
    return all;
}

/* So the stratocumulus of a wet evening does not fade in on the ground of a dry afternoon. */
float wk_tier_lift_m(const wk_tier *tier, float from_m, float to_m)
{
    const wk_kind kind = wk_track_kind(tier->track);
    if (kind == WK_KIND_FOG || kind > WK_KIND_NIMBOSTRATUS || isnan(from_m + to_m))
        return 0.0f;
    const float tie = (float)wk_smooth_step(900.0, 400.0, fabsf(tier->base_m - from_m));
    return fmaxf(tie * (to_m - from_m), fminf(to_m - tier->base_m, 0.0f));
}

static void add_tier(wk_tier *sum, const wk_tier *more, float cover)
{
    sum->cover += cover;
    const float share = sum->cover > 0.0f ? cover / sum->cover : 1.0f;
    sum->optical_depth += share * (more->optical_depth - sum->optical_depth);
    sum->base_m += share * (more->base_m - sum->base_m);
    sum->top_m += share * (more->top_m - sum->top_m);
    sum->radius_um += share * (more->radius_um - sum->radius_um);
    sum->fall += share * (more->fall - sum->fall);
}

/* The open sky beneath the high tiers or the others, once each has spread by a factor. */
static float open_sky(const wk_tier *tiers, const float *most_covers, int count, bool high,
                      float factor)
{
    float open = 1.0f;
    for (int i = 0; i < count; i++)
        if (wk_track_is_high(tiers[i].track) == high)
            open *= 1.0f - wk_smaller(factor * tiers[i].cover, most_covers ? most_covers[i] : 1.0f);
    return open;
}

/* Halfway from one overcast to another, two half covers would leave a quarter of the sky open. So
 * the tiers that are changing spread thinner, until they leave no more than is wanted. */
static void spread_out(wk_tier *tiers, const float *most_covers, int count, bool high, float wanted)
{
    wanted += 1e-5f;
    if (open_sky(tiers, most_covers, count, high, 1.0f) <= wanted)
        return;
    float low = 1.0f, factor = 3.0f;
    for (int i = 0; i < 12; i++) {
        const float middle = 0.5f * (low + factor);
        *(open_sky(tiers, most_covers, count, high, middle) > wanted ? &low : &factor) = middle;
    }
    for (int i = 0; i < count; i++) {
        if (wk_track_is_high(tiers[i].track) != high || tiers[i].cover <= 0.0f)
            continue;
        const float cover = fminf(factor * tiers[i].cover, most_covers[i]);
        tiers[i].optical_depth *= tiers[i].cover / cover;
        tiers[i].fall *= tiers[i].cover / cover;
        tiers[i].cover = cover;
    }
}

void wk_mixture_start(wk_mixture *mixture, wk_tier *tiers, int room)
{
    *mixture = (wk_mixture){.tiers = tiers, .room = room};
}

void wk_mixture_add(wk_mixture *mixture, const wk_tiers *sky, float weight, float condensation_m)
{
    for (int high = 0; high < 2; high++)
        mixture->open[high] += weight * open_sky(sky->tiers, NULL, sky->count, high, 1.0f);
    for (int n = 0; n < sky->count; n++) {
        wk_tier tier = sky->tiers[n];
        const float lift_m = wk_tier_lift_m(&tier, sky->condensation_m, condensation_m);
        tier.base_m += lift_m;
        tier.top_m += lift_m;
        int i = 0;
        while (i < mixture->count && mixture->tiers[i].track != tier.track)
            i++;
        if (i == mixture->room)
            continue;
        if (i == mixture->count)
            mixture->tiers[mixture->count++] = (wk_tier){.track = tier.track};
        add_tier(&mixture->tiers[i], &tier, weight * tier.cover);
        mixture->most_covers[i] = wk_larger(mixture->most_covers[i], tier.cover);
    }
}

int wk_mixture_finish(wk_mixture *mixture)
{
    for (int high = 0; high < 2; high++)
        spread_out(mixture->tiers, mixture->most_covers, mixture->count, high, mixture->open[high]);
    return mixture->count;
}

int wk_mix_tiers(const wk_tiers *a, const wk_tiers *b, float share,
                 wk_tier mixed[2 * WK_MOST_TIERS])
{
    const float level_m = a->condensation_m + share * (b->condensation_m - a->condensation_m);
    wk_mixture mixture;
    wk_mixture_start(&mixture, mixed, 2 * WK_MOST_TIERS);
    wk_mixture_add(&mixture, a, 1.0f - share, level_m);
    wk_mixture_add(&mixture, b, share, level_m);
    return wk_mixture_finish(&mixture);
}
