#include "clouds/parts.h"

#include "base/numbers.h"
#include "forecast/cloudscape.h"
#include "weather/genera.h"

/* One place is left for precipitation. */
#define MOST_PARTS (CLOUD_LAYERS - 1)

_Static_assert(MOST_PARTS > WK_MAX_LAYERS, "kernels hold every layer");

static bool has_cumulus(const wk_weather *weather)
{
    for (int i = 0; i < weather->layer_count; i++)
        if (weather->layers[i].genus == WK_CUMULUS)
            return true;
    return false;
}

/* Of the storms themselves. Unless they close the sky, or a report has told of cumulus apart, the
 * cumulus between them makes up the rest: an observer counts all cloud on their base as one layer.
 */
static double storms_cover(const wk_layer *storm, const wk_weather *weather)
{
    const double cover = storm->cover;
    if (has_cumulus(weather) || 2 * weather->layer_count >= MOST_PARTS)
        return cover;
    return cover * (1.0 - (0.34 + 0.2 * cover) * (1.0 - wk_smooth_step(0.8, 1.0, cover)));
}

static bool add_anvil(wk_part *body, wk_part *anvil, const wk_weather *weather)
{
    wk_layer storms = *body->whole;
    storms.cover = storms_cover(body->whole, weather);
    anvil->role = WK_ROLE_ANVIL;
    wk_part_storm(&storms, &body->layer, &anvil->layer);
    return true;
}

static bool add_cumulus(const wk_part *body, wk_part *cumulus, const wk_weather *weather)
{
    const wk_layer *storm = body->whole;
    const double open = 1.0 - storms_cover(storm, weather);
    const double cover = open > 0.01 ? 1.0 - (1.0 - storm->cover) / open : 0.0;
    const double depth_m = fmin(0.3 * (storm->top_m - storm->base_m), 1300.0);
    cumulus->role = WK_ROLE_CUMULUS;
    cumulus->layer = wk_typical_layer(WK_CUMULUS, cover, storm->base_m, depth_m);
    cumulus->layer.wind_from_deg = storm->wind_from_deg - 15.0;
    cumulus->layer.wind_speed_m_s = 0.7 * storm->wind_speed_m_s;
    return cover > 0.01;
}

/* Rain moistens the air beneath, which condenses in rags. */
static bool add_scud(wk_part *body, wk_part *scud, const wk_weather *weather)
{
    const wk_layer *sheet = body->whole;
    const double height_m = sheet->base_m - weather->surface_m;
    /* Where there is lower cloud, a report has told of the scud. */
    if (body->owner > 0 || height_m < 250.0 || sheet->cover < 0.9)
        return false;
    const double depth_m = fmin(0.3 * height_m, 260.0);
    const wk_layer rags =
        wk_typical_layer(WK_STRATUS, 0.3, sheet->base_m - 1.15 * depth_m, depth_m);
    scud->role = WK_ROLE_SCUD;
    scud->layer = rags;
    scud->layer.optical_depth *= 1.4;
    scud->layer.species = WK_FRACTUS;
    scud->layer.wind_from_deg = sheet->wind_from_deg - 10.0;
    scud->layer.wind_speed_m_s = sheet->wind_speed_m_s;
    return true;
}

/* The two overlap at random. */
static bool add_streaks(wk_part *body, wk_part *streaks)
{
    const double cover = body->whole->cover;
    streaks->role = WK_ROLE_STREAKS;
    streaks->layer.species = WK_UNCINUS;
    streaks->layer.cover = fmin(0.3 * cover, 0.12);
    body->layer.cover = 1.0 - (1.0 - cover) / (1.0 - streaks->layer.cover);
    return true;
}

static bool add_companion(wk_part *body, wk_part *companion, const wk_weather *weather)
{
    const wk_layer *layer = body->whole;
    *companion = *body;
    if (layer->volume.data || layer->species != WK_NO_SPECIES)
        return false;
    if (layer->genus == WK_CUMULONIMBUS)
        return add_anvil(body, companion, weather);
    if (layer->genus == WK_NIMBOSTRATUS)
        return add_scud(body, companion, weather);
    return layer->genus == WK_CIRRUS && add_streaks(body, companion);
}

/* An anvil belongs to its storm, and cloud that is not at the camera to no layer. */
static wk_part part_of_stratum(const wk_weather *weather, const wk_stratum *stratum)
{
    const int track = stratum->layer.track;
    const bool is_anvil = wk_track_kind(track) == WK_KIND_ANVILS;
    const int owner = wk_layer_on_track(weather, is_anvil ? track - WK_MAX_LAYERS : track);
    return (wk_part){stratum->layer,
                     is_anvil ? WK_ROLE_ANVIL : WK_ROLE_BODY,
                     owner >= 0 ? owner : WK_MAX_LAYERS,
                     &stratum->layer,
                     weather->surface_m,
                     stratum};
}

/* Returns how many parts there are. */
static int place_bodies(const wk_world *world, wk_part parts[CLOUD_LAYERS])
{
    const wk_weather *weather = &world->weather;
    const wk_cloudscape *scape = world->source.cloudscape;
    int count = 0, placed = 0;
    for (; count < weather->layer_count; count++) {
        const wk_layer *layer = &weather->layers[count];
        if (scape && layer->track < WK_TRACKS && placed < scape->count)
            parts[count] = part_of_stratum(weather, &scape->strata[placed++]);
        else
            parts[count] = (wk_part){*layer, WK_ROLE_BODY, count, layer, weather->surface_m, NULL};
    }
    while (scape && placed < scape->count)
        parts[count++] = part_of_stratum(weather, &scape->strata[placed++]);
    return count;
}

int wk_parts_of(const wk_world *world, wk_part parts[CLOUD_LAYERS])
{
    const wk_weather *weather = &world->weather;
    int count = place_bodies(world, parts);
    for (int i = 0; i < weather->layer_count && count < MOST_PARTS; i++)
        count += !parts[i].stratum && add_companion(&parts[i], &parts[count], weather);
    for (int i = 0; i < weather->layer_count && count < MOST_PARTS; i++) {
        parts[count] = parts[i];
        if (parts[i].layer.genus == WK_CUMULONIMBUS && !parts[i].layer.volume.data &&
            !parts[i].stratum)
            count += add_cumulus(&parts[i], &parts[count], weather);
    }
    return count;
}
