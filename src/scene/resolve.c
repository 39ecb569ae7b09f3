/* From a scene's start to its world at the present moment. */
#include "scene/resolve.h"

#include "base/error.h"
#include "forecast/cloudscape.h"
#include "scene/flight.h"
#include "scene/start.h"
#include "volumes/volume.h"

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
