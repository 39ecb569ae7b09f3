/* From a report's cloud groups to layers: heights that are missing, genera and tops. */
#include "base/numbers.h"
#include "weather/genera.h"
#include "weather/rules.h"
#include "weather/species.h"

#include <string.h>

#define MIN_HEIGHT_M 25.0 /* 000 means under 100 ft; a base on the ground would be fog */
#define MIDDLE_LEVEL_M 2000.0
#define TOWERING_DEPTH_M 3000.0

typedef struct sky {
    const wk_observation *observation;
    const wk_metar *metar;
    double surface_m;
    wk_note_list *assumed;
    int count;
    wk_cloud_group clouds[WK_MAX_REPORTED_LAYERS];
} sky;

static double guess(const sky *s, wk_guess what, wk_genus genus)
{
    return wk_guess_factor(s->observation->seed, what, (int)genus);
}

static bool is_winter(const wk_observation *observation)
{
    const int months_from_january = (observation->month + (observation->lat_deg < 0 ? 5 : 11)) % 12;
    return fabs(observation->lat_deg) > 40 && (months_from_january < 2 || months_from_january > 9);
}

static bool falls_steadily(const wk_metar *metar)
{
    return (metar->weather & WK_WX_FALLING & ~(unsigned)WK_WX_DRIZZLE) &&
           !(metar->weather & (WK_WX_SHOWERS | WK_WX_THUNDER));
}

static bool is_deep_heap(wk_cloud_type type)
{
    return type.genus == WK_CUMULONIMBUS || type.species == WK_CONGESTUS;
}

/* Rain, snow and thunder need cloud, even if the report has no cloud group. */
static void assume_unreported_cloud(sky *s, wk_notes *notes)
{
    wk_cloud_group cloud = {
        {"the assumed cloud"}, WK_OVERCAST, NAN, NAN, {WK_NO_GENUS, WK_NO_SPECIES}};
    if (s->metar->weather & (WK_WX_SHOWERS | WK_WX_THUNDER))
        cloud.amount = WK_BROKEN;
    const bool is_needed = s->metar->weather & (WK_WX_FALLING | WK_WX_THUNDER);
    if (is_needed)
        s->clouds[s->count++] = cloud;
    const char *drawn = is_needed ? "with the cloud that its weather needs" : "without cloud";
    wk_note(&notes->assumed, "sky: unknown; drawn %s", drawn);
    wk_note(&notes->warnings, "the report does not give the sky, which is drawn %s", drawn);
}

/* Groups are written from low to high, except that a CB or TCU may come last. */
static void assume_heights(sky *s)
{
    double usual_m = wk_condensation_height_m(s->metar);
    usual_m = isnan(usual_m) ? 900 : wk_clamp(usual_m, 200, 3000);
    usual_m *= guess(s, WK_GUESS_BASE, WK_CUMULUS);
    for (int i = 0; i < s->count; i++) {
        wk_cloud_group *cloud = &s->clouds[i];
        if (!isnan(cloud->height_m))
            continue;
        double above_m = INFINITY;
        for (int j = i + 1; j < s->count; j++)
            above_m = fmin(above_m, s->clouds[j].height_m);
        if (is_deep_heap(cloud->type))
            cloud->height_m = fmax(usual_m, 600);
        else if (i == 0)
            cloud->height_m = fmin(usual_m, 0.7 * above_m);
        else
            cloud->height_m = fmin(cloud[-1].height_m + 1000, (cloud[-1].height_m + above_m) / 2);
        wk_note(s->assumed, "base height of %s: %.0f m, from the dewpoint and the other layers",
                cloud->name.text, cloud->height_m);
    }
}

static void sort_by_height(sky *s)
{
    for (int i = 1; i < s->count; i++) {
        for (int j = i; j > 0 && s->clouds[j - 1].height_m > s->clouds[j].height_m; j--) {
            const wk_cloud_group lower = s->clouds[j];
            s->clouds[j] = s->clouds[j - 1];
            s->clouds[j - 1] = lower;
        }
    }
}

/* Thunder, showers or a remark tell of deep heaps that no group names: automatic stations cannot
 * see them. They go to the lowest layer at a fitting height. */
static void place_deep_heaps(sky *s)
{
    const unsigned weather = s->metar->weather | s->metar->weather_nearby;
    wk_cloud_type type = s->metar->remarked_heap;
    const char *reason = "the remarks";
    if (weather & WK_WX_THUNDER) {
        type = (wk_cloud_type){WK_CUMULONIMBUS, WK_NO_SPECIES};
        reason = "the thunder";
    } else if (type.genus == WK_NO_GENUS && (weather & WK_WX_SHOWERS)) {
        type = (wk_cloud_type){WK_CUMULUS, WK_CONGESTUS};
        reason = "the showers";
    }
    wk_cloud_group *chosen = NULL;
    for (int i = 0; i < s->count; i++) {
        wk_cloud_group *cloud = &s->clouds[i];
        if (is_deep_heap(cloud->type))
            return;
        const bool is_free = cloud->type.genus == WK_NO_GENUS || cloud->type.genus == WK_CUMULUS;
        const bool can_close = cloud->amount != WK_OVERCAST || (weather & WK_WX_THUNDER);
        if (is_free && can_close && cloud->height_m < 4000 && (!chosen || chosen->height_m < 300))
            chosen = cloud;
    }
    if (!chosen || type.genus == WK_NO_GENUS)
        return;
    chosen->type = type;
    wk_note(s->assumed, "genus of %s: %s%s, from %s", chosen->name.text,
            type.species == WK_CONGESTUS ? "towering " : "", wk_genus_name(type.genus), reason);
}

/* 0, 1 or 2 for low, middle and high cloud. Ice begins lower over high ground and in the cold. */
static int level_of(const sky *s, double height_m)
{
    const bool is_cold = fabs(s->observation->lat_deg) > 60 || s->metar->temperature_c < -10;
    if (height_m < MIDDLE_LEVEL_M)
        return 0;
    return height_m + s->surface_m / 2 < (is_cold ? 5000 : 6000) ? 1 : 2;
}

/* Whether thermals from the ground are likely to feed a layer. */
static bool is_convective(const sky *s, int index)
{
    const wk_cloud_group *cloud = &s->clouds[index];
    const double temperature_c = s->metar->temperature_c;
    for (int i = index; i < s->count; i++)
        if (s->clouds[i].amount == WK_OVERCAST && level_of(s, s->clouds[i].height_m) < 2)
            return false;
    if (cloud->height_m < 300 || (s->metar->weather & WK_WX_DRIZZLE) || falls_steadily(s->metar))
        return false;
    if (cloud->height_m >= MIDDLE_LEVEL_M) /* the high bases of dry, warm days */
        return index == 0 && cloud->amount < WK_BROKEN && temperature_c >= 15 &&
               cloud->height_m < fmin(4500, 1.25 * wk_condensation_height_m(s->metar)) &&
               !isnan(s->metar->dewpoint_c);
    if (cloud->amount == WK_BROKEN)
        return index == 0 && temperature_c >= 24 && cloud->height_m >= 450;
    return !(temperature_c < 0) && !(is_winter(s->observation) && temperature_c < 8);
}

/* Steady rain or snow falls from the overcast or, if it is more than light, the highest ceiling. */
static bool is_raining_layer(const sky *s, int index)
{
    const wk_cloud_group *cloud = &s->clouds[index];
    if (!falls_steadily(s->metar) || cloud->height_m > 3000)
        return false;
    return cloud->amount == WK_OVERCAST ||
           (cloud->amount == WK_BROKEN && index == s->count - 1 && s->metar->intensity >= 0);
}

static wk_genus likely_genus(const sky *s, int index)
{
    const wk_cloud_group *cloud = &s->clouds[index];
    const bool is_closed = cloud->amount == WK_OVERCAST;
    const int level = level_of(s, cloud->height_m);
    if (level == 2)
        return is_closed ? WK_CIRROSTRATUS : WK_CIRRUS;
    if (is_raining_layer(s, index))
        return WK_NIMBOSTRATUS;
    if (is_convective(s, index))
        return WK_CUMULUS;
    if (level == 1)
        return is_closed && cloud->height_m >= 2500 ? WK_ALTOSTRATUS : WK_ALTOCUMULUS;
    return cloud->height_m < 450 ? WK_STRATUS : WK_STRATOCUMULUS;
}

static void assume_genus(sky *s, int index)
{
    wk_cloud_group *cloud = &s->clouds[index];
    const wk_cloud_type remarked = s->metar->remarked_levels[level_of(s, cloud->height_m)];
    if (cloud->type.genus == WK_NO_GENUS ||
        (cloud->type.genus == remarked.genus && !cloud->type.species))
        cloud->type = remarked;
    if (cloud->type.genus == WK_CUMULUS && !is_deep_heap(cloud->type) &&
        cloud->amount == WK_OVERCAST)
        cloud->type =
            (wk_cloud_type){WK_NO_GENUS, WK_NO_SPECIES}; /* heaps that have closed up are a deck */
    if (cloud->type.genus != WK_NO_GENUS)
        return;
    cloud->type.genus = likely_genus(s, index);
    wk_note(s->assumed, "genus of %s: %s, from its height, its amount and the weather",
            cloud->name.text, wk_genus_name(cloud->type.genus));
}

/* Stratus in scraps is ragged. Cloud that closes the sky has no lenses, hooks or rags to show. */
static void assume_species(wk_cloud_group *cloud)
{
    wk_cloud_type *type = &cloud->type;
    if (type->genus == WK_STRATUS && (cloud->amount == WK_FEW || cloud->amount == WK_SCATTERED))
        type->species = WK_FRACTUS;
    if (type->genus == WK_CIRRUS && !type->species)
        type->species = WK_FIBRATUS;
    if (cloud->amount == WK_OVERCAST && type->species != WK_UNDULATUS && !is_deep_heap(*type))
        type->species = WK_NO_SPECIES;
}

static double depth_m(const sky *s, int index)
{
    const wk_cloud_group *cloud = &s->clouds[index];
    const wk_genus genus = cloud->type.genus;
    const double factor = guess(s, WK_GUESS_DEPTH, genus);
    if (genus == WK_CUMULONIMBUS && !isnan(s->metar->temperature_c)) {
        /* Warmer air rises farther: from winter showers at 5 km to tropical storms at 13 km. */
        const double top_m = wk_clamp(5500 + 230 * s->metar->temperature_c, 5000, 13000);
        return factor * fmax(top_m - cloud->height_m - s->surface_m / 2, 4000);
    }
    if (cloud->type.species == WK_CONGESTUS)
        return factor * (s->metar->temperature_c < 5 ? 0.6 * TOWERING_DEPTH_M : TOWERING_DEPTH_M);

    double typical_m = factor * wk_species_traits_of(genus, cloud->type.species)->depth_m;
    if (genus == WK_CUMULONIMBUS || genus == WK_NIMBOSTRATUS)
        return typical_m;
    if (cloud->amount == WK_FEW)
        typical_m *= 0.8;
    /* Thermals from warm ground rise farther. */
    if (genus == WK_CUMULUS && !cloud->type.species && !isnan(s->metar->temperature_c))
        typical_m *= wk_clamp(1.0 + (s->metar->temperature_c - 11.0) / 20.0, 0.8, 1.5);
    /* An observer saw the next ceiling as a layer apart, so this one ends beneath it. */
    for (int i = index + 1; i < s->count; i++)
        if (s->clouds[i].amount >= WK_BROKEN)
            return wk_clamp(s->clouds[i].height_m - cloud->height_m, typical_m / 2, typical_m);
    return typical_m;
}

static void add_layers(const sky *s, wk_weather *weather)
{
    double covers[WK_MAX_REPORTED_LAYERS];
    wk_own_covers(s->clouds, s->count, s->observation->amounts_are_cumulative, s->observation->seed,
                  covers);
    bool is_closed = s->metar->is_obscured;
    for (int i = 0; i < s->count; i++) {
        const wk_cloud_group *cloud = &s->clouds[i];
        const double base_m = s->surface_m + fmax(cloud->height_m, MIN_HEIGHT_M);
        wk_layer layer = wk_typical_layer(cloud->type.genus, covers[i], base_m, depth_m(s, i));
        layer.species = cloud->type.species;
        layer.optical_depth = wk_typical_optical_depth(
            layer.genus, wk_species_traits_of(layer.genus, layer.species), layer.top_m - base_m);
        layer.optical_depth *= guess(s, WK_GUESS_EXTINCTION, layer.genus);
        layer.radius_um *= guess(s, WK_GUESS_RADIUS, layer.genus);
        wk_add_layer(weather, layer);
        wk_note(s->assumed, "top and optical depth of %s: typical for %s", cloud->name.text,
                wk_genus_name(cloud->type.genus));
        if (cloud->amount == WK_AMOUNT_UNKNOWN)
            wk_note(s->assumed, "cover of %s: %.0f%%", cloud->name.text, 100 * covers[i]);
        if (cloud->amount == WK_OVERCAST && is_deep_heap(cloud->type) && !is_closed) {
            wk_add_layer(weather, wk_typical_layer(WK_STRATOCUMULUS, 1, base_m, 800));
            wk_note(s->assumed, "stratocumulus between the towers of %s, to close the sky",
                    cloud->name.text);
        }
        is_closed |= cloud->amount == WK_OVERCAST;
    }
}

void wk_infer_clouds(const wk_observation *observation, wk_weather *weather, wk_notes *notes)
{
    const wk_metar *metar = &observation->metar;
    sky s = {observation, metar, weather->surface_m, &notes->assumed, .count = metar->cloud_count};
    memcpy(s.clouds, metar->clouds, sizeof s.clouds);
    if (!wk_metar_gives_sky(metar) && !wk_is_fogged_in(metar))
        assume_unreported_cloud(&s, notes);
    else if (s.count == 0 && wk_matches(metar->no_cloud.text, "(CLR|NCD|NSC|CAVOK)"))
        wk_note(s.assumed, "high cloud: none, though %s does not rule it out",
                metar->no_cloud.text);
    if (s.count > 1 && observation->amounts_are_cumulative)
        wk_note(s.assumed,
                "cloud amounts: each includes the layers below, as in the US and Canada");

    assume_heights(&s);
    sort_by_height(&s);
    place_deep_heaps(&s);
    for (int i = 0; i < s.count; i++) {
        assume_genus(&s, i);
        assume_species(&s.clouds[i]);
    }
    add_layers(&s, weather);
}
