/* From options to a world. The order is forced: the report may place the camera, the place gives
 * the time and the sun, and those and the ground complete the weather. */
#include "scene/resolve.h"

#include "base/clock.h"
#include "base/error.h"
#include "base/numbers.h"
#include "base/timestamp.h"
#include "forecast/cloudscape.h"
#include "scene/flight.h"
#include "scene/start.h"
#include "scene/survey.h"
#include "scene/valley.h"
#include "terrain/builtin.h"
#include "volumes/volume.h"
#include "weather/report_outlook.h"

#include <stdlib.h>
#include <string.h>

#define LOCAL_TERRAIN_M 500e3
#define NEAR_STATION_M 200e3
#define FARTHEST_ORIGIN_M 2000e3 /* the clouds' plane is stretched by 2% this far out */
#define LOW_VOLUME_M 700.0       /* about the lowest land of the built-in terrain */

/* A volume that knows its place gives one to a scene that has none. */
static void stand_beneath_volume(const wk_scene *scene, wk_resolver *resolver)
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

static wk_status choose_terrain(wk_scene *scene, wk_resolver *resolver, wk_error *err)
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

/* The origin keeps its place and its ground. */
static wk_status place_camera(wk_start *start, wk_error *err)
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

/* Once the camera is aimed. */
static void complete_origin(wk_start *start)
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

static wk_status find_setting(const wk_scene *scene, wk_start *start, wk_error *err)
{
    const wk_resolver *resolver = &start->resolver;
    const wk_camera *origin = &start->origin;
    wk_weather_setting *setting = &start->setting;
    const wk_settings *settings = &resolver->settings;
    const wk_world *world = resolver->world;
    *setting = (wk_weather_setting){
        .has_place = resolver->terrain_kind != WK_TERRAIN_BUILTIN,
        .place = wk_camera_place(origin),
        .ground_m = origin->ground_m,
        .station_ground_m = resolver->station_ground_m,
        .sun_azimuth_deg =
            wk_choose_sun(settings, world->time_s, wk_camera_place(origin)).azimuth_deg,
        .month = wk_date_at(world->time_s).month,
        .clouds = settings->clouds.specs,
        .cloud_count = settings->clouds.count,
        .anchor = {world->anchor_lat_deg, world->anchor_lon_deg},
        .heading_deg = origin->heading_deg,
        .seed = world->seed,
        .threads = (int)settings->threads,
        .leaves_models_out = scene->leaves_models_out,
        .has_cover = !isnan(settings->cover),
        .cover = settings->cover,
        .visibility_m = settings->visibility_m,
        .aerosol = &settings->aerosol,
        .fall = &settings->fall,
        .wind_from_deg = settings->wind_from_deg,
        .wind_speed_m_s = settings->wind_speed_m_s,
    };
    return wk_find_valleys(world->terrain, setting, err);
}

static void lift_map_above_clouds(wk_world *world)
{
    for (int i = 0; i < world->weather.layer_count && world->camera.projection == WK_MAP; i++) {
        const wk_layer *layer = &world->weather.layers[i];
        double slab_m[2] = {layer->base_m, layer->top_m};
        if (layer->volume.data)
            wk_volume_slab_m(&layer->volume, slab_m);
        world->camera.altitude_m = fmax(world->camera.altitude_m, slab_m[1] + 100.0);
    }
    const wk_cloudscape *scape = world->source.cloudscape;
    for (int i = 0; scape && i < scape->count && world->camera.projection == WK_MAP; i++)
        world->camera.altitude_m =
            fmax(world->camera.altitude_m, scape->strata[i].highest_top_m + 300.0);
}

void wk_scene_forget_start(wk_scene *scene)
{
    if (scene->start) {
        wk_flight_destroy(scene->start->flight);
        wk_forecast_destroy(scene->start->forecast);
        wk_outlook_release(&scene->start->resolver.choice.outlook);
    }
    free(scene->start);
    scene->start = NULL;
}

const wk_weather_choice *wk_scene_weather_choice(const wk_scene *scene)
{
    return &scene->start->resolver.choice;
}

/* A panorama in an EXR file is an environment map, whose sun the tone curve would cut off. */
static unsigned choose_passes(wk_scene *scene, const wk_settings *settings)
{
    const char *output = wk_scene_get(scene, "output", 0);
    const char *dot = output ? strrchr(output, '.') : NULL;
    if (settings->projection != WK_PANORAMA || wk_scene_get(scene, "pass", 0) ||
        settings->has_caption || !dot || strcasecmp(dot, ".exr") != 0)
        return settings->passes;
    wk_note(&scene->notes.assumed, "pass: radiance, as a panorama in EXR is an environment map");
    return 1u << WK_PASS_RADIANCE;
}

static wk_status resolve_start(wk_scene *scene, wk_start *start, wk_error *err)
{
    wk_resolver *resolver = &start->resolver;
    *resolver = (wk_resolver){.settings = wk_scene_settings(scene),
                              .station_ground_m = NAN,
                              .summit = {NAN, NAN},
                              .world = &scene->world,
                              .notes = &scene->notes};
    const wk_settings *settings = &resolver->settings;
    scene->notes = scene->terrain_notes;
    scene->world = (wk_world){.seed = (uint64_t)settings->seed,
                              .quality = (wk_quality)settings->quality,
                              .lighting = (wk_lighting)settings->lighting,
                              .samples = (int)fmax(settings->samples, 0.0),
                              .orders = (int)fmax(settings->orders, 0.0),
                              .phase = settings->phase,
                              .sky = (wk_sky)settings->sky,
                              .ground = settings->ground,
                              .ground_albedo = settings->ground_albedo,
                              .dome = settings->dome,
                              .exposure_ev = settings->exposure_ev,
                              .shutter_s = settings->shutter_s,
                              .aperture_m = settings->aperture_m,
                              .drop_contrast = settings->drop_contrast,
                              .emitters = scene->emitters,
                              .emitter_count = scene->emitter_count,
                              .passes = choose_passes(scene, settings)};
    scene->world.dome.rings = (int)settings->dome_rings;

    WK_TRY(wk_choose_weather(scene, resolver, err));
    stand_beneath_volume(scene, resolver);
    wk_stand_on_map(scene, resolver);
    WK_TRY(choose_terrain(scene, resolver, err));
    wk_report_outlook_stand(&resolver->choice.outlook, resolver->station_ground_m,
                            scene->world.seed);
    WK_TRY(place_camera(start, err));
    WK_TRY(wk_aim_camera(resolver, err));
    if (settings->route) {
        WK_TRY(wk_flight_plan(resolver, &start->flight, err));
        WK_TRY(wk_fly(start->flight, resolver, err));
    }
    WK_TRY(wk_choose_map(scene, resolver, err));
    wk_warn_of_unused_options(scene, resolver);
    complete_origin(start);
    WK_TRY(find_setting(scene, start, err));
    start->found_ms = wk_clock_ms();
    start->world = scene->world;
    if (resolver->choice.outlook.read) {
        scene->world.camera = start->origin;
        WK_TRY(wk_forecast_create(&resolver->choice.outlook, &start->setting, &scene->world,
                                  &start->forecast, err));
    }
    start->notes = scene->notes;
    return WK_OK;
}

wk_status wk_scene_find_start(wk_scene *scene, wk_error *err)
{
    if (scene->start)
        return WK_OK;
    scene->start = calloc(1, sizeof *scene->start);
    const wk_status status =
        scene->start ? resolve_start(scene, scene->start, err) : WK_FAIL_MEMORY(err);
    if (status != WK_OK)
        wk_scene_forget_start(scene);
    return status;
}

void wk_scene_restate_quality(wk_scene *scene)
{
    if (scene->start)
        scene->start->world.quality = (wk_quality)wk_scene_settings(scene).quality;
}

/* A report's is that about the origin. A forecast's follows the camera. */
static wk_status build_weather(wk_scene *scene, wk_error *err)
{
    wk_start *start = scene->start;
    wk_world *world = &scene->world;
    if (start->forecast)
        return wk_forecast_apply(start->forecast, world, &scene->notes, err);
    start->setting.elapsed_s = world->elapsed_s;
    start->setting.is_live = world->quality == WK_QUALITY_LIVE;
    return wk_weather_build(&start->resolver.choice, &start->setting, &world->weather,
                            &scene->notes, err);
}

wk_status wk_scene_resolve(wk_scene *scene, const wk_world **world, wk_error *err)
{
    *world = NULL;
    if (!scene->was_sought)
        wk_scene_forget_start(scene);
    WK_TRY(wk_scene_find_start(scene, err));
    scene->was_sought = false;

    /* Only what follows depends on the time and the moving camera. */
    wk_start *start = scene->start;
    wk_resolver *resolver = &start->resolver;
    scene->world = start->world;
    scene->notes = start->notes;
    WK_TRY(wk_advance_clocks(scene, resolver, err));
    if (scene->is_moved)
        WK_TRY(wk_take_moved_camera(scene, err));
    else if (start->flight)
        WK_TRY(wk_fly(start->flight, resolver, err));
    WK_TRY(build_weather(scene, err));

    /* Flashes keep their places, which the start's view gives. */
    const wk_camera camera = scene->world.camera;
    scene->world.camera = start->world.camera;
    wk_lightning_choose(&resolver->settings.lightning, &scene->world, start->world.time_s,
                        &scene->notes);
    scene->world.camera = camera;
    wk_place_sun_and_moon(resolver);
    lift_map_above_clouds(&scene->world);
    *world = &scene->world;
    return WK_OK;
}
