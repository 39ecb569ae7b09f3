#include "render/splatted.h"

#include "base/clock.h"
#include "base/error.h"
#include "base/numbers.h"
#include "light/exposure.h"
#include "scene/options.h"
#include "splats/puffs.h"

#define MOST_OBJECTS 4096

static wk_status cull(wk_splatted *splatted, const wk_world *world, wk_params *params,
                      wk_error *err)
{
    wk_cluster_view *view = &splatted->view;
    /* Only what carries history may keep a light that is a little old. */
    const double slack_rad =
        splatted->uses_impostors ? 0.25 * splatted->impostors.scene.angle_rad : 0.0;
    view->seen_count = 0;
    for (int i = 0; i < WK_MAX_LAYERS; i++) {
        wk_splatted_layer *layer = &view->layers[i];
        WK_TRY(wk_splatted_layer_update(layer, i, world, params, slack_rad, err));
        if (!wk_splatted_layer_cull(layer, &params->view, &view->seen, &view->seen_count))
            return WK_FAIL_MEMORY(err);
        params->splats.reach_m[i] = layer->reach_m;
        if (i < params->medium.layer_count && (!layer->cloud || layer->periods[0] > 0))
            params->splats.is_veiled = 1;
    }
    view->stats = (wk_impostor_stats){.clouds_in_view = view->seen_count, .coarseness = 1.0};
    return WK_OK;
}

static wk_status make_puffs(wk_splatted *splatted, wk_device *device, const wk_params *params,
                            wk_error *err)
{
    wk_cluster_view *view = &splatted->view;
    const wk_seen_cluster *seen = view->seen.items;
    splatted->puffs.count = 0;
    for (int first = 0, batch = 0; first < view->seen_count; first += batch) {
        batch = view->seen_count - first;
        const wk_lit_particle *lit =
            wk_shade_batch(&view->shader, device, params, &seen[first], &batch);
        if (!lit)
            break;
        int count = 0;
        for (int i = first; i < first + batch; i++)
            count += wk_cluster_of(&seen[i])->count;
        if (!wk_puffs_add(&params->view, lit, count, &splatted->puffs))
            return WK_FAIL_MEMORY(err);
        view->stats.particles_splatted += count;
    }
    return wk_device_finish(device, err);
}

static wk_status prepare(wk_splatted *splatted, wk_device *device, const wk_world *world,
                         wk_params *params, wk_error *err)
{
    const double start_ms = wk_clock_ms();
    splatted->impostors.scene.params = params;
    WK_TRY(cull(splatted, world, params, err));
    WK_TRY(splatted->uses_impostors
               ? wk_impostors_update(&splatted->impostors, device, &splatted->view, err)
               : make_puffs(splatted, device, params, err));
    splatted->view.stats.ms = wk_clock_ms() - start_ms;
    return WK_OK;
}

wk_status wk_splatted_prepare(wk_splatted *splatted, wk_device *device, const wk_world *world,
                              wk_params *params, wk_error *err)
{
    /* A host's objects would cut through their flat pictures. */
    splatted->uses_impostors = world->quality == WK_QUALITY_LIVE &&
                               world->camera.projection == WK_PERSPECTIVE && !params->view.hosting;
    splatted->impostors.scene.object_count = 0;
    return prepare(splatted, device, world, params, err);
}

wk_status wk_splatted_world_to_list(wk_world *world, wk_error *err)
{
    if (world->camera.projection != WK_PERSPECTIVE)
        return WK_FAIL(err, WK_ERR_ARGUMENT,
                       "projection is %s; expected perspective, for impostors",
                       wk_option_word("projection", (int)world->camera.projection));
    world->passes = 1u << WK_PASS_COLOR;
    if (world->lighting == WK_LIGHTING_PATH)
        world->lighting = WK_LIGHTING_MULTIPLE;
    return WK_OK;
}

static wk_status turn_objects(const wk_impostor_object *objects, int count, double turn_deg,
                              wk_impostor_object *turned, wk_error *err)
{
    const double c = cos(turn_deg * WK_RAD_PER_DEG), s = sin(turn_deg * WK_RAD_PER_DEG);
    for (int i = 0; i < count; i++) {
        const double *at_m = objects[i].centre_m, radius_m = objects[i].radius_m;
        if (!(fabs(at_m[0]) + fabs(at_m[1]) + fabs(at_m[2]) + radius_m < 1e9 && radius_m >= 0.0))
            return WK_FAIL(err, WK_ERR_ARGUMENT,
                           "object %d lies at %g,%g,%g with a radius of %g; expected metres from "
                           "the camera, and 0 or more",
                           i, at_m[0], at_m[1], at_m[2], radius_m);
        turned[i] = (wk_impostor_object){
            {at_m[0] * c + at_m[1] * s, at_m[1] * c - at_m[0] * s, at_m[2]}, radius_m};
    }
    return WK_OK;
}

wk_status wk_splatted_list(wk_splatted *splatted, wk_device *device, const wk_world *world,
                           wk_params *params, double turn_deg, const wk_impostor_object *objects,
                           int object_count, wk_impostor_list *list, wk_error *err)
{
    if (object_count < 0 || object_count > MOST_OBJECTS || (object_count > 0 && !objects))
        return WK_FAIL(err, WK_ERR_ARGUMENT, "there are %d objects%s; expected an array of 0 to %d",
                       object_count, objects ? "" : " at NULL", MOST_OBJECTS);
    wk_impostor_object *turned = calloc((size_t)object_count + 1, sizeof *turned);
    if (!turned)
        return WK_FAIL_MEMORY(err);
    wk_impostors *impostors = &splatted->impostors;
    splatted->uses_impostors = true;
    impostors->scene.objects = turned;
    impostors->scene.object_count = object_count;
    wk_status status = turn_objects(objects, object_count, turn_deg, turned, err);
    if (status == WK_OK)
        status = prepare(splatted, device, world, params, err);
    free(turned);
    WK_TRY(status);
    if (!isnan(world->exposure_ev))
        wk_exposure_apply(&params->view, world->exposure_ev, world);
    wk_quads_hand_over(&impostors->quads, &impostors->store, device, &params->view, turn_deg, list);
    return wk_device_finish(device, err);
}

int wk_splatted_planes(const wk_params *params)
{
    if (!(params->features & FEATURE_SPLATTED))
        return PLANE_COUNT;
    return params->splats.is_veiled ? PLANES_TO_VEIL : PLANES_TO_SPLAT;
}

static void run_band(wk_device *device, wk_kernel kernel, const wk_params *params)
{
    wk_device_run(device, kernel, params, params->view.width, params->view.band_rows);
}

void wk_splatted_note_ground(wk_splatted *splatted, wk_device *device, wk_params *params)
{
    if (splatted->view.seen_count == 0)
        return;
    const double start_ms = wk_clock_ms();
    run_band(device, WK_KERNEL_note_ground, params);
    splatted->view.stats.ms += wk_clock_ms() - start_ms;
}

static void veil(wk_device *device, wk_params *params)
{
    run_band(device, WK_KERNEL_part_veil, params);
    for (params->job.step = 0; params->job.step < (int)params->view.most_samples;
         params->job.step++) {
        run_band(device, WK_KERNEL_add_sky, params);
        run_band(device, WK_KERNEL_add_veiled, params);
    }
    run_band(device, WK_KERNEL_join_veil, params);
}

void wk_splatted_lay(wk_splatted *splatted, wk_device *device, wk_params *params)
{
    if (splatted->view.seen_count == 0)
        return;
    const double start_ms = wk_clock_ms();
    params->splats.run = 0;
    if (splatted->uses_impostors)
        wk_quads_draw(&splatted->impostors.quads, device, params);
    else
        wk_splats_draw(device, WK_KERNEL_composite_particles, params, &splatted->puffs);
    if (params->splats.is_veiled && params->splats.run > 0)
        veil(device, params);
    splatted->view.stats.ms += wk_clock_ms() - start_ms;
}

void wk_splatted_release(wk_splatted *splatted)
{
    for (int i = 0; i < WK_MAX_LAYERS; i++)
        wk_splatted_layer_release(&splatted->view.layers[i]);
    free(splatted->view.seen.items);
    wk_shader_release(&splatted->view.shader);
    wk_impostors_release(&splatted->impostors);
    wk_splats_release(&splatted->puffs);
}
