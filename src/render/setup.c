#include "render/setup.h"

#include "base/error.h"
#include "base/hash.h"
#include "base/numbers.h"
#include "clouds/growth.h"
#include "light/diffuse.h"
#include "light/models.h"
#include "precipitation/medium.h"
#include "render/camera.h"
#include "render/stats.h"
#include "sky/atmosphere.h"
#include "sky/stars.h"
#include "terrain/terrain.h"

#define ROUGH_SHRINK 3
#define ROUGH_COARSENESS 2.0f

static const struct {
    float most_samples, coarseness;
} qualities[] = {
    [WK_QUALITY_DRAFT] = {3.0f, 1.6f},
    [WK_QUALITY_NORMAL] = {4.0f, 1.0f},
    [WK_QUALITY_HIGH] = {16.0f, 0.5f},
    [WK_QUALITY_LIVE] = {3.0f, 1.6f},
};

static wk_status build_terrain(wk_setup *s, wk_error *err)
{
    return wk_terrain_build(s->device, s->world, &s->footprint, &s->params, err);
}

static wk_status build_map(wk_setup *s, wk_error *err)
{
    return wk_map_build(&s->map, s->device, s->world, &s->footprint, &s->params, err);
}

static wk_status build_air(wk_setup *s, wk_error *err)
{
    wk_atmosphere_build(s->device, s->world, s->params.terrain.lowest_m, &s->params);
    return wk_device_finish(s->device, err);
}

static wk_status build_stars(wk_setup *s, wk_error *err)
{
    return wk_stars_build(s->device, s->world, s->footprint.turn_deg, &s->params, err);
}

static wk_status grow_medium_from_key(wk_setup *s, wk_error *err)
{
    wk_params *params = &s->params;
    wk_world then;
    memcpy(&then, s->world, sizeof then);
    then.time_s = s->cloud_key.time_s;
    then.elapsed_s = s->cloud_key.elapsed_s;
    uint64_t key = WK_HASH(WK_HASH(WK_HASH_START, s->cloud_key), then.weather);
    key = WK_HASH(WK_HASH(WK_HASH(key, then.seed), then.camera), then.quality);
    struct {
        wk_medium_params medium;
        int features;
    } baked;
    if (!wk_device_recall(s->device, WK_BUFFER_cloud_maps, key, &baked, sizeof baked)) {
        const int features = params->features;
        params->medium.growth = (wk_map_growth){.key_s = (float)s->cloud_key.gap_s, .is_whole = 1};
        WK_TRY(wk_medium_build(s->device, &then, &s->footprint, &s->responses, params, err));
        baked.medium = params->medium;
        baked.features = params->features & ~features;
        wk_device_remember(s->device, WK_BUFFER_cloud_maps, key, &baked, sizeof baked);
    }
    params->medium = baked.medium;
    params->features |= baked.features;
    const double since_s = s->world->elapsed_s - then.elapsed_s;
    for (int i = 0; i < params->medium.layer_count; i++)
        wk_drift_on(&params->medium.layers[i], since_s);
    wk_growth_show(s->device, params, since_s);
    return wk_device_finish(s->device, err);
}

static wk_status build_medium(wk_setup *s, wk_error *err)
{
    if (s->is_rough) {
        s->params.view.width = s->params.view.width / ROUGH_SHRINK + 1;
        s->params.view.coarseness = ROUGH_COARSENESS;
    }
    if (s->cloud_key.gap_s > 0.0)
        WK_TRY(grow_medium_from_key(s, err));
    else
        WK_TRY(wk_medium_build(s->device, s->world, &s->footprint, &s->responses, &s->params, err));
    wk_fall_lay_out(s->world, &s->footprint, &s->params);
    return WK_OK;
}

static wk_status build_phases(wk_setup *s, wk_error *err)
{
    return wk_lighting_build_phases(s->device, s->world, &s->params, err);
}

static wk_status build_beam(wk_setup *s, wk_error *err)
{
    WK_TRY(wk_light_lay_out(s->device, s->world, &s->footprint, &s->params, err));
    const int frames = s->light_frames > 1 ? s->light_frames : 1;
    s->turn = wk_light_has_same_points(&s->solved, &s->params.light)
                  ? (wk_light_turn){(s->turn.frame + 1) % frames, frames}
                  : (wk_light_turn){0, 1};
    s->solved = (wk_light_params){0};
    if (!wk_light_blend_beam(s->device, &s->keys, &s->params))
        wk_light_bake_beam(s->device, &s->params, s->turn);
    return wk_device_finish(s->device, err);
}

static wk_status build_diffuse(wk_setup *s, wk_error *err)
{
    if (!wk_light_blend_diffuse(s->device, &s->keys, &s->params))
        wk_diffuse_solve(s->device, &s->params, s->turn);
    WK_TRY(wk_device_finish(s->device, err));
    s->solved = s->params.light;
    return WK_OK;
}

static const struct {
    const char *name;
    wk_status (*run)(wk_setup *, wk_error *);
    unsigned passes; /* that need it */
    bool is_light;   /* which paths do not need */
    /* If it is left out while the weather, its time and the view stay the same: the buffer that it
     * fills. Those that outlast more than that see to it themselves. */
    bool lasts;
    wk_buffer buffer;
} stages[] = {
    {"terrain", build_terrain, ~0u, .lasts = false},
    {"map", build_map, ~0u, .lasts = false},
    {"air", build_air, ~0u, .lasts = false},
    {"stars", build_stars, WK_PICTURE_PASSES, false, true, WK_BUFFER_stars},
    {"medium", build_medium, ~(1u << WK_PASS_DEPTH), false, true, WK_BUFFER_cloud_maps},
    {"phase", build_phases, WK_PICTURE_PASSES, .lasts = false},
    {"sun_depth", build_beam, WK_PICTURE_PASSES, true, true, WK_BUFFER_sun_depths},
    {"diffuse_light", build_diffuse, WK_PICTURE_PASSES, true, true, WK_BUFFER_light_field},
};

static wk_status run_or_recall(wk_setup *s, int i, wk_error *err)
{
    /* Between keys, time moves on in every frame. */
    if (!stages[i].lasts || !s->device->keeps_work || s->is_once || s->cloud_key.gap_s > 0.0)
        return stages[i].run(s, err);
    wk_world world;
    memcpy(&world, s->world, sizeof world);
    world.video_s = 0.0;
    uint64_t key = WK_HASH(WK_HASH(WK_HASH_START, world), s->params);
    if (stages[i].is_light)
        key = WK_HASH(key, s->keys);
    if (wk_device_recall(s->device, stages[i].buffer, key, &s->params, sizeof s->params))
        return WK_OK;
    WK_TRY(stages[i].run(s, err));
    wk_device_remember(s->device, stages[i].buffer, key, &s->params, sizeof s->params);
    return WK_OK;
}

void wk_setup_begin(wk_setup *s, const wk_world *world, const wk_hosting *hosting)
{
    s->world = world;
    s->params = (wk_params){0};
    s->footprint = wk_camera_place_hosted(world, hosting, &s->params);
    s->params.view.most_samples = qualities[world->quality].most_samples;
    /* A small picture has more in each pixel, and the time to spare. */
    const wk_camera *camera = &world->camera;
    const double spare = sqrt(640.0 * 360.0 / ((double)camera->width * camera->height));
    if (world->quality != WK_QUALITY_DRAFT && world->quality != WK_QUALITY_LIVE)
        s->params.view.most_samples =
            (float)fmax(s->params.view.most_samples, 1.0 + 3.0 * round(fmin(spare, 5.0)));
    s->params.view.coarseness = qualities[world->quality].coarseness;
}

wk_status wk_setup_build(wk_setup *s, wk_stats *stats, wk_error *err)
{
    double since_ms = wk_clock_ms();
    for (int i = 0; i < WK_COUNT(stages); i++) {
        if (!(stages[i].passes & s->world->passes) ||
            (stages[i].is_light && s->world->lighting == WK_LIGHTING_PATH))
            continue;
        WK_TRY(run_or_recall(s, i, err));
        wk_stats_lap(stats, stages[i].name, true, &since_ms);
    }
    return WK_OK;
}

wk_status wk_setup_build_clouds(wk_setup *s, wk_error *err)
{
    WK_TRY(build_terrain(s, err));
    return build_medium(s, err);
}

wk_status wk_setup_build_light(wk_setup *s, wk_error *err)
{
    WK_TRY(build_beam(s, err));
    return build_diffuse(s, err);
}

void wk_setup_release(wk_setup *s)
{
    wk_map_release(&s->map);
}
