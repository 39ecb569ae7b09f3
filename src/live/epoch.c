#include "live/epoch.h"

#include "base/error.h"
#include "base/geodesy.h"
#include "base/numbers.h"
#include "clouds/bricks.h"
#include "clouds/drift.h"
#include "clouds/growth.h"
#include "precipitation/medium.h"
#include "render/camera.h"
#include "render/frame.h"
#include "terrain/climate.h"
#include "terrain/terrain.h"

#include <string.h>

/* Of the sides that a view reaches. Past the memory of a view of this width, a broader one gets
 * coarser cells and no more of them. */
#define USUAL_BREADTH 1.4
#define USUAL_WIDTH 1280.0

/* The maps are baked for a time this much later too, and are brought up to date this often. */
#define GROWTH_KEY_S 6.0f
#define GROWTH_STEP_S 0.25

static void move_to(wk_snapshot *snapshot, const wk_marks *marks)
{
    wk_world *world = &snapshot->world;
    wk_snapshot_age(snapshot, marks->time_s - world->time_s);
    const wk_place place = wk_unproject((wk_place){world->anchor_lat_deg, world->anchor_lon_deg},
                                        (wk_offset){marks->eye_m[0], marks->eye_m[1]});
    world->camera.lat_deg = place.lat_deg;
    world->camera.lon_deg = place.lon_deg;
    world->camera.altitude_m = marks->eye_m[2];
    const double *sun = marks->sun;
    world->sun.azimuth_deg = atan2(sun[0], sun[1]) / WK_RAD_PER_DEG;
    world->sun.elevation_deg = atan2(sun[2], hypot(sun[0], sun[1])) / WK_RAD_PER_DEG;
}

wk_status wk_epoch_plan(wk_epoch *epoch, const wk_setup *frame, const wk_hosting *hosting,
                        const wk_marks *marks, wk_reach reach, wk_crew *crew, wk_error *err)
{
    WK_TRY(wk_snapshot_take(&epoch->snapshot, frame->world, crew, err));
    move_to(&epoch->snapshot, marks);
    epoch->marks = *marks;
    epoch->reach = reach;

    wk_world *world = &epoch->snapshot.world;
    world->quality = WK_QUALITY_NORMAL;
    world->passes = WK_PICTURE_PASSES;
    wk_setup *setup = &epoch->setup;
    setup->device = crew ? wk_crew_device(crew) : frame->device;
    setup->is_once = true;
    wk_setup_begin(setup, world, hosting);
    setup->params.medium.growth.key_s = GROWTH_KEY_S;
    epoch->grown_s = marks->time_s;
    const double *sides = reach.sides;
    const double widening =
        fmax(fmax(sides[0] + sides[1], sides[2] + sides[3]) / USUAL_BREADTH, 1.0);
    wk_footprint *footprint = &setup->footprint;
    /* Exactly, so that a camera that stands still finds its terrain kept. */
    footprint->eye_x_m = marks->eye_m[0];
    footprint->eye_y_m = marks->eye_m[1];
    footprint->east = sides[0];
    footprint->west = sides[1];
    footprint->north = sides[2];
    footprint->south = sides[3];
    const double spare = wk_clamp(USUAL_WIDTH / reach.width, 1.0, widening);
    footprint->pixel_rad = reach.pixel_rad * widening / spare;
    const double width = fmin(reach.width * spare * spare, fmax(reach.width, USUAL_WIDTH));
    wk_camera_resize(&setup->params.view, (int)width,
                     (int)fmax(world->camera.height * width / world->camera.width, 1.0));
    return WK_OK;
}

wk_status wk_epoch_build(void *context, wk_error *err)
{
    wk_epoch *epoch = context;
    wk_setup *setup = &epoch->setup;
    const wk_view_params view = setup->params.view;
    epoch->stats = (wk_stats){0};
    WK_TRY(wk_setup_build(setup, &epoch->stats, err));
    setup->params.view.width = view.width;
    epoch->ev = setup->world->exposure_ev;
    return wk_frame_prepare(setup->device, &setup->params, setup->world, &epoch->ev, err);
}

/* The light's grids go with the layer that shapes the light most. */
static void drift_light(wk_params *params, const float moved_m[][2])
{
    double most = 0.0;
    const float *with_m = NULL;
    for (int i = 0; i < params->medium.layer_count; i++) {
        const wk_cloud_layer *layer = &params->medium.layers[i];
        const double depth = layer->extinction_per_m * layer->depth_m;
        const double weight = (layer->cover + 0.1) * (1.1 - layer->cover) * depth / (depth + 10.0);
        if (weight > most) {
            most = weight;
            with_m = moved_m[i];
        }
    }
    for (int a = 0; a < 2 && with_m; a++)
        params->light.focus_m[a] += with_m[a];
}

static void drift_clouds(const wk_epoch *epoch, const wk_world *now, wk_params *params)
{
    const wk_world *then = &epoch->snapshot.world;
    float moved_m[CLOUD_LAYERS][2];
    for (int i = 0; i < params->medium.layer_count; i++) {
        wk_cloud_layer *layer = &params->medium.layers[i];
        if (layer->form != FORM_VOLUME) {
            wk_drift_on(layer, now->time_s - then->time_s);
            memcpy(moved_m[i], layer->drifted_m, sizeof moved_m[i]);
            continue;
        }
        wk_volume_use use = then->weather.layers[i].volume;
        const wk_volume_use *moved = &now->weather.layers[i].volume;
        double by_m[2];
        for (int a = 0; a < 2; a++) {
            by_m[a] = moved->corner_m[a] - use.corner_m[a];
            use.corner_m[a] = moved->corner_m[a];
        }
        memcpy(use.drift_m, moved->drift_m, sizeof use.drift_m);
        wk_bricks_move(&layer->volume, &use, then, &epoch->setup.footprint);
        const float *axis = layer->volume.x_axis;
        moved_m[i][0] = (float)(by_m[0] * axis[0] - by_m[1] * axis[1]);
        moved_m[i][1] = (float)(by_m[0] * axis[1] + by_m[1] * axis[0]);
        memcpy(layer->drifted_m, moved_m[i], sizeof moved_m[i]);
    }
    drift_light(params, moved_m);
}

void wk_epoch_lend(wk_epoch *epoch, wk_setup *frame)
{
    const wk_world *now = frame->world;
    const wk_params *built = &epoch->setup.params;
    const wk_footprint *origin = &epoch->setup.footprint;
    wk_params *params = &frame->params;
    params->features |= built->features & ~(FEATURE_HOSTED | FEATURE_TWILIGHT);
    params->sky.star_cells = built->sky.star_cells;
    params->air = built->air;
    params->terrain = built->terrain;
    params->map = built->map;
    params->medium = built->medium;
    params->light = built->light;
    params->view.eye_m[0] = (float)(frame->footprint.eye_x_m - origin->eye_x_m);
    params->view.eye_m[1] = (float)(frame->footprint.eye_y_m - origin->eye_y_m);
    if (now->terrain)
        wk_terrain_stand_eye(frame->device, &now->camera, params);
    params->terrain.climate.ring_cycles = wk_climate_of(now).ring_cycles;
    drift_clouds(epoch, now, params);
    if (fabs(now->time_s - epoch->grown_s) > GROWTH_STEP_S) {
        wk_growth_show(frame->device, params, now->time_s - epoch->marks.time_s);
        epoch->grown_s = now->time_s;
    }

    wk_world falling = epoch->snapshot.world;
    falling.time_s = now->time_s;
    falling.elapsed_s = now->elapsed_s;
    falling.video_s = now->video_s;
    wk_fall_lay_out(&falling, origin, params);
}

void wk_epoch_release(wk_epoch *epoch)
{
    wk_setup_release(&epoch->setup);
    wk_snapshot_release(&epoch->snapshot);
}
