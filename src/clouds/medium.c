#include "clouds/medium.h"

#include "base/error.h"
#include "base/numbers.h"
#include "clouds/bricks.h"
#include "clouds/cover.h"
#include "clouds/generate.h"
#include "clouds/growth.h"
#include "clouds/tint.h"
#include "device/nest.h"

/* A multiple of the cells of every map. */
#define GRID_PERIOD_M 65536.0

static bool needs_cubes(const wk_part *parts, int count)
{
    for (int i = 0; i < count; i++)
        if (!parts[i].layer.volume.data || parts[i].layer.volume.has_detail)
            return true;
    return false;
}

static void fill_cubes(wk_device *device, wk_params *params)
{
    const int columns = LOBE_SIDE * LOBE_SIDE;
    _Static_assert(LOBE_SIDE * LOBE_SIDE * LOBE_SIDE >= WK_COVER_WORDS, "scratch serves both");
    wk_device_reserve(device, WK_BUFFER_scratch, columns * LOBE_SIDE);
    if (wk_device_recall(device, WK_BUFFER_cloud_noise, 0, NULL, 0))
        return;
    wk_device_reserve(device, WK_BUFFER_cloud_noise, 2 * CUBE_WORDS);
    for (params->job.step = 0; params->job.step < 2 * CUBE_WORDS; params->job.step += CUBE_WORDS) {
        wk_device_run(device, WK_KERNEL_grow_lobes, params, LOBE_SIDE, columns);
        wk_device_run(device, WK_KERNEL_pack_lobes, params, POST_WORDS, LOBE_POSTS * LOBE_POSTS);
    }
    wk_device_remember(device, WK_BUFFER_cloud_noise, 0, NULL, 0);
}

static double reach_m(const wk_params *params, double top_m)
{
    const double floor_m = params->terrain.lowest_m;
    return (sqrt(fmax(params->view.eye_altitude_m - floor_m, 1.0)) +
            sqrt(fmax(top_m - floor_m, 0.0))) /
           sqrt((double)params->view.half_curvature_per_m);
}

double wk_medium_reach_m(const wk_params *params)
{
    double top_m = params->terrain.lowest_m;
    for (int i = 0; i < params->medium.layer_count; i++)
        top_m = fmax(top_m, params->medium.layers[i].top_m);
    return reach_m(params, top_m);
}

static double clearance_m(const wk_params *params, const wk_cloud_layer *layer)
{
    const double eye_m = params->view.eye_altitude_m;
    return fmax(fmax(layer->bottom_m - eye_m, eye_m - layer->top_m), 0.0);
}

double wk_medium_clearance_m(const wk_params *params)
{
    double least_m = INFINITY;
    for (int i = 0; i < params->medium.layer_count; i++)
        least_m = fmin(least_m, clearance_m(params, &params->medium.layers[i]));
    return least_m;
}

/* The grids keep their places among the clouds, so that drift does not change what they hold. */
static wk_nest fit_map(wk_footprint view, const wk_params *params, int index,
                       const wk_generated *made)
{
    const wk_cloud_layer *layer = &params->medium.layers[index];
    view.eye_x_m = remainder(made->eye.east_m, GRID_PERIOD_M);
    view.eye_y_m = remainder(made->eye.north_m, GRID_PERIOD_M);

    /* Cells of two to four pixels; but never so few that small clouds are lost. */
    const double fineness = fmax(made->recipe.map_fineness, 1.0);
    const double pixels = 0.5 * params->view.width / params->view.coarseness;
    int size = (int)fmin(fineness * fmax(pixels, 384.0), 1024.0);
    const double least_m = fmax(16.0, layer->element_m / 256.0);
    double cell_m = fmax(least_m, 2.0 * view.pixel_rad * clearance_m(params, layer));
    if (view.map_radius_m > 0.0) {
        size = size < 704 ? 704 : size;
        cell_m = fmax(16.0, 4.0 * view.map_radius_m / size);
    }
    for (;; size -= 64) {
        const wk_nest nest =
            wk_nest_fit(&view, size / 64 * 64, cell_m, fmax(reach_m(params, layer->top_m), 20e3));
        const size_t words = (size_t)nest.size * nest.size * nest.levels + wk_varied_words(layer);
        if (words * params->medium.layer_count <= WK_BUFFER_MAX_WORDS)
            return nest;
    }
}

static int features_of(int form)
{
    if (form == FORM_VEIL || form == FORM_STREAKS)
        return FEATURE_ICE;
    return form == FORM_LENS ? FEATURE_LENSES : 0;
}

wk_status wk_medium_build(wk_device *device, const wk_world *world, const wk_footprint *view,
                          wk_responses *responses, wk_params *params, wk_error *err)
{
    wk_medium_params *medium = &params->medium;
    wk_part parts[CLOUD_LAYERS];
    medium->layer_count = wk_parts_of(world, parts);
    if (medium->layer_count == 0)
        return WK_OK;
    if (needs_cubes(parts, medium->layer_count))
        fill_cubes(device, params);

    wk_generated made[CLOUD_LAYERS];
    size_t words = 0;
    int slices = 0;
    for (int i = 0; i < medium->layer_count; i++) {
        wk_cloud_layer *layer = &medium->layers[i];
        WK_TRY(wk_generate_shape(device, world, view, &parts[i], i, made, params, err));
        if (parts[i].layer.volume.data) {
            params->features |= FEATURE_VOLUMES;
            params->features |= wk_volume_is_tinted(&parts[i].layer.volume) ? FEATURE_TINT : 0;
            params->features |= parts[i].layer.volume.draws_particles ? FEATURE_SPLATTED : 0;
            continue;
        }
        params->features |= features_of(layer->form);
        layer->nest = fit_map(*view, params, i, &made[i]);
        layer->map_first = (int)words;
        layer->first_slice = slices;
        slices += layer->nest.levels;
        words += (size_t)layer->nest.size * layer->nest.size * layer->nest.levels;
        params->features |= parts[i].stratum ? FEATURE_VARIED : 0;
        layer->spread.first = (int)words;
        words += wk_varied_words(layer);
    }
    for (int i = 0; i < medium->layer_count; i++)
        words += wk_growth_lay_out(medium, &medium->layers[i], words);
    WK_TRY(wk_bricks_build(device, world, view, medium, err));

    wk_device_reserve(device, WK_BUFFER_cloud_maps, words + 1);
    for (int i = 0; i < medium->layer_count; i++) {
        params->job.layer = i;
        if (parts[i].stratum)
            WK_TRY(wk_varied_map(device, world, view, &parts[i], &made[i], responses, params, err));
        else if (!parts[i].layer.volume.data)
            WK_TRY(wk_generate_map(device, world, &parts[i], i, &made[i], params, err));
        wk_growth_bake(device, &made[i].recipe, params);
    }
    return wk_device_finish(device, err);
}
