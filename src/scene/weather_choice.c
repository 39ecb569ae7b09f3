/* Which weather a scene has: the outlook of its files, or else the best of its reports. */
#include "base/error.h"
#include "forecast/source.h"
#include "scene/resolve.h"
#include "scene/survey.h"
#include "weather/stations.h"

#include <stdlib.h>
#include <string.h>

wk_weather_query wk_scene_weather_query(const wk_scene *scene)
{
    const wk_settings settings = wk_scene_settings(scene);
    const bool has_at = !isnan(settings.at.place.lat_deg);
    return (wk_weather_query){
        .station = settings.station,
        .has_place = has_at || scene->terrain.read,
        .place = has_at ? settings.at.place : wk_terrain_centre(&scene->terrain),
        .has_time = !isnan(settings.time_s),
        .time_unix_s = settings.time_s,
        .is_film = wk_scene_film(scene).frame_count > 0,
        .is_worst = settings.taf_is_worst,
    };
}

/* Without terrain, the ground is the data's own at the camera. */
static double outlook_ground_m(const wk_scene *scene, const wk_settings *settings)
{
    const wk_outlook *outlook = &scene->outlook;
    const wk_place at = settings->at.place;
    /* The time that is needed anyway, as each may be slow to read. */
    wk_when when = {.time = outlook->usual_time};
    if (!isnan(settings->time_s))
        wk_find_when(outlook, settings->time_s, &when, NULL);
    const wk_outlook_site site = {isnan(at.lat_deg) ? outlook->place : at, NAN, 0};
    wk_weather weather;
    if (scene->terrain.read || (outlook->cell_m == 0.0 && !outlook->volumes) ||
        (isnan(at.lat_deg) && !outlook->has_place) ||
        outlook->read(outlook->user, when.time, site, &weather, NULL, NULL) != WK_OK)
        return outlook->elevation_m;
    return weather.surface_m;
}

/* The middle of a grid is no place to stand if there is terrain. The scene keeps the outlook. */
static void choose_outlook(const wk_scene *scene, wk_resolver *resolver)
{
    const wk_outlook *outlook = &scene->outlook;
    resolver->choice = (wk_weather_choice){
        .has_place = outlook->has_place && (outlook->cell_m == 0.0 || !scene->terrain.read),
        .place = outlook->place,
        .elevation_m = outlook_ground_m(scene, &resolver->settings),
        .has_time = !isnan(outlook->times_s[outlook->usual_time]),
        .time_s = outlook->times_s[outlook->usual_time],
        .outlook = *outlook};
    if (resolver->choice.has_time && isnan(resolver->settings.time_s))
        wk_note(&resolver->notes->assumed, "time: that of %s; --time sets it", outlook->name);
    resolver->choice.outlook.release = NULL;
    wk_notes_add(resolver->notes, &scene->outlook_notes);
}

/* An outlook from files has no stations to choose among, so one only gives a place. Terrain may
 * not reach it, and then has a view of its own. */
static wk_status choose_outlook_at_station(const wk_scene *scene, wk_resolver *resolver,
                                           wk_error *err)
{
    wk_settings *settings = &resolver->settings;
    const bool is_placed = !isnan(settings->at.place.lat_deg);
    wk_station station;
    if (is_placed)
        wk_note(&resolver->notes->warnings, "--station has no effect with --at and no reports");
    else if (!wk_find_typed_station(settings->station, &station))
        return WK_FAIL(err, WK_ERR_ARGUMENT,
                       "station is %.40s; expected a known airport like LSZH, or --at",
                       settings->station);
    else if (!scene->terrain.read)
        settings->at.place = station.place;
    choose_outlook(scene, resolver);
    if (!is_placed && scene->terrain.read) {
        resolver->choice.has_place = true;
        resolver->choice.place = station.place;
    }
    return WK_OK;
}

wk_status wk_choose_weather(const wk_scene *scene, wk_resolver *resolver, wk_error *err)
{
    if (scene->outlook.read && resolver->settings.station)
        return choose_outlook_at_station(scene, resolver, err);
    if (scene->outlook.read) {
        choose_outlook(scene, resolver);
        return WK_OK;
    }
    wk_weather_text *texts = calloc((size_t)scene->entry_count + 1, sizeof *texts);
    if (!texts)
        return WK_FAIL_MEMORY(err);
    wk_weather_query query = wk_scene_weather_query(scene);
    query.texts = texts;
    for (int i = 0; i < scene->entry_count; i++) {
        const wk_entry *entry = &scene->entries[i];
        if (wk_entry_is(entry, "weather"))
            texts[query.text_count++] = entry->content
                                            ? (wk_weather_text){entry->content, entry->value}
                                            : (wk_weather_text){entry->value, NULL};
    }
    const wk_status status = wk_weather_choose(&query, &resolver->choice, resolver->notes, err);
    free(texts);
    memcpy(resolver->world->source.credit, resolver->choice.credit, sizeof resolver->choice.credit);
    return status;
}
