/* The order is forced: the report may place the camera, the place gives the time and the sun, and
 * those and the ground complete the weather. */
#include "scene/start.h"

#include "base/clock.h"
#include "base/error.h"
#include "base/timestamp.h"
#include "scene/flight.h"
#include "scene/site.h"
#include "scene/valley.h"
#include "weather/report_outlook.h"

#include <stdlib.h>
#include <string.h>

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
    wk_stand_beneath_volume(scene, resolver);
    wk_stand_on_map(scene, resolver);
    WK_TRY(wk_choose_terrain(scene, resolver, err));
    wk_report_outlook_stand(&resolver->choice.outlook, resolver->station_ground_m,
                            scene->world.seed);
    WK_TRY(wk_place_origin_and_camera(start, err));
    WK_TRY(wk_aim_camera(resolver, err));
    if (settings->route) {
        WK_TRY(wk_flight_plan(resolver, &start->flight, err));
        WK_TRY(wk_fly(start->flight, resolver, err));
    }
    WK_TRY(wk_choose_map(scene, resolver, err));
    wk_warn_of_unused_options(scene, resolver);
    wk_complete_origin(start);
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
