#include "scene/site.h"

#include "base/error.h"
#include "base/numbers.h"
#include "base/timestamp.h"
#include "scene/survey.h"
#include "terrain/builtin.h"
#include "volumes/volume.h"

#define LOCAL_TERRAIN_M 500e3
#define NEAR_STATION_M 200e3
#define FARTHEST_ORIGIN_M 2000e3 /* the clouds' plane is stretched by 2% this far out */
#define LOW_VOLUME_M 700.0       /* about the lowest land of the built-in terrain */

void wk_stand_beneath_volume(const wk_scene *scene, wk_resolver *resolver)
{
    wk_settings *settings = &resolver->settings;
    for (int i = 0; i < settings->clouds.count; i++) {
        const wk_volume_spec *spec = &settings->clouds.specs[i].volume;
        if (spec->data && spec->data->desc.has_place && isnan(settings->at.place.lat_deg) &&
            !resolver->choice.has_place && !scene->terrain.read) {
            settings->at.place = (wk_place){spec->data->desc.lat_deg, spec->data->desc.lon_deg};
            wk_note(&resolver->notes->assumed, "camera: beneath %s", spec->name);
        }
    }
}

/* Simulated fields mostly stand on the sea, and the mountains would bury them. */
static bool has_low_volume(const wk_cloud_list *clouds)
{
    for (int i = 0; i < clouds->count; i++) {
        const wk_cloud_spec *spec = &clouds->specs[i];
        const wk_volume *data = spec->volume.data;
        if (data && data->most_per_m > 0.0 &&
            (isnan(spec->base_m) ? wk_volume_face_m(&data->desc, data->first[2]) : spec->base_m) <
                LOW_VOLUME_M)
            return true;
    }
    return false;
}

static wk_terrain_kind terrain_kind(const wk_scene *scene, const wk_resolver *resolver)
{
    const char *name = resolver->settings.terrain.name;
    if (scene->terrain.read && !(name && wk_terrain_kind_of(name) == WK_TERRAIN_AUTO))
        return WK_TERRAIN_FILE;
    if (name)
        return wk_terrain_kind_of(name);
    /* A sounding may know its ground, though not its place. */
    const bool has_ground = scene->outlook.read && !isnan(resolver->choice.elevation_m);
    if (isnan(resolver->settings.at.place.lat_deg) && !resolver->choice.has_place && !has_ground &&
        !has_low_volume(&resolver->settings.clouds)) {
        wk_note(&resolver->notes->assumed, "terrain: built-in mountains, as no place is known");
        return WK_TERRAIN_BUILTIN;
    }
    wk_note(&resolver->notes->assumed, "terrain: flat, at %s",
            isnan(resolver->choice.elevation_m) ? "sea level"
            : scene->outlook.read               ? "the height of the data's ground"
                                                : "the station's elevation");
    return WK_TERRAIN_FLAT;
}

wk_status wk_choose_terrain(wk_scene *scene, wk_resolver *resolver, wk_error *err)
{
    resolver->terrain_kind = terrain_kind(scene, resolver);
    if (resolver->terrain_kind == WK_TERRAIN_BUILTIN) {
        if (!scene->builtin.read)
            WK_TRY(wk_builtin_terrain(&scene->builtin, scene->builtin_views, err));
        resolver->world->terrain = &scene->builtin;
        resolver->builtin_views = scene->builtin_views;
    } else if (resolver->terrain_kind != WK_TERRAIN_FLAT) {
        if (resolver->terrain_kind == WK_TERRAIN_AUTO && !resolver->choice.has_place &&
            isnan(resolver->settings.at.place.lat_deg))
            return WK_FAIL(err, WK_ERR_ARGUMENT,
                           "--terrain auto needs a place; give --at LAT,LON, or a report from a "
                           "known station");
        if (!scene->terrain.read)
            return WK_FAIL(err, WK_ERR_INPUT, "terrain %s is not open; call wk_scene_load first",
                           resolver->settings.terrain.name);
        resolver->world->terrain = &scene->terrain;
        if (resolver->choice.has_place)
            WK_TRY(wk_ground_at(&scene->terrain, resolver->choice.place,
                                &resolver->station_ground_m, err));
        if (resolver->terrain_kind == WK_TERRAIN_AUTO && resolver->station_ground_m == 0.0)
            wk_note(&resolver->notes->warnings,
                    "terrain: there is sea at the station; if that is wrong, check "
                    "WELKIN_GLO30_URL and WELKIN_GLO90_URL");
    }
    return WK_OK;
}

/* 180 and -180 become one meridian, and adding 0 turns -0 into 0. */
static wk_place rounded(wk_place place, double steps_per_deg)
{
    const double lon_deg = round(place.lon_deg * steps_per_deg) / steps_per_deg + 0.0;
    return (wk_place){round(place.lat_deg * steps_per_deg) / steps_per_deg + 0.0,
                      lon_deg == -180.0 ? 180.0 : lon_deg};
}

/* Something near the camera that stays put while the camera moves. */
static wk_place choose_anchor(const wk_resolver *resolver)
{
    const wk_terrain_source *terrain = resolver->world->terrain;
    const wk_weather_choice *choice = &resolver->choice;
    const wk_place camera = wk_camera_place(&resolver->world->camera);
    /* Rounded, so that the same land in another projection gets the same clouds. */
    if (terrain && wk_terrain_span_m(terrain) < LOCAL_TERRAIN_M)
        return rounded(wk_terrain_centre(terrain), 100.0);
    if (!terrain && choice->has_place && wk_distance_m(camera, choice->place) < NEAR_STATION_M)
        return choice->place;
    return rounded(camera, 1.0);
}

/* Drifting clouds depend on the time, so its default follows the anchor and not the camera. */
static void set_anchor_time_and_sun(wk_resolver *resolver)
{
    wk_world *world = resolver->world;
    const wk_place anchor = choose_anchor(resolver);
    world->anchor_lat_deg = anchor.lat_deg;
    world->anchor_lon_deg = anchor.lon_deg;
    world->time_s = wk_choose_time_s(resolver, anchor, &resolver->notes->assumed);
    world->day_of_year = wk_date_at(world->time_s).day_of_year;
    wk_place_sun_and_moon(resolver);
}

wk_status wk_place_origin_and_camera(wk_start *start, wk_error *err)
{
    wk_resolver *resolver = &start->resolver;
    wk_settings *settings = &resolver->settings;
    const bool has_origin = !isnan(settings->origin.lat_deg);
    WK_TRY(has_origin ? wk_stand_at_origin(resolver, err) : wk_place_camera(resolver, err));
    set_anchor_time_and_sun(resolver);
    start->origin = resolver->world->camera;
    if (!has_origin)
        return WK_OK;
    if (!isnan(settings->eye.place.lat_deg))
        settings->at = settings->eye;
    const double distance_m = wk_distance_m(settings->origin, settings->at.place);
    if (distance_m > FARTHEST_ORIGIN_M)
        return WK_FAIL(err, WK_ERR_INPUT,
                       "--origin is %.0f km from the camera; expected at most %.0f km",
                       distance_m / 1e3, FARTHEST_ORIGIN_M / 1e3);
    WK_TRY(wk_place_camera(resolver, err));
    wk_place_sun_and_moon(resolver);
    return WK_OK;
}

void wk_complete_origin(wk_start *start)
{
    const wk_settings *settings = &start->resolver.settings;
    const wk_camera stand = start->origin;
    start->origin = start->resolver.world->camera;
    if (isnan(settings->origin.lat_deg))
        return;
    start->origin.lat_deg = stand.lat_deg;
    start->origin.lon_deg = stand.lon_deg;
    start->origin.ground_m = stand.ground_m;
    start->origin.altitude_m = stand.altitude_m;
    start->origin.heading_deg =
        wk_given_or(settings->origin_heading_deg, start->origin.heading_deg);
}
