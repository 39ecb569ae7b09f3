#include "clouds/medium.h"

#include "base/error.h"
#include "base/numbers.h"
#include "clouds/bricks.h"
#include "clouds/genera.h"
#include "device/nest.h"

#include <stdlib.h>

_Static_assert(CLOUD_LAYERS == WK_MAX_LAYERS, "kernels hold every layer");

/* From this cover up, a layer has no gaps at all. */
#define CLOSED_COVER 0.985

static void blow(wk_cloud_layer *layer, const wk_weather *weather)
{
    const double from_deg = isnan(weather->wind_from_deg) ? 250.0 : weather->wind_from_deg;
    const double speed_m_s = isnan(weather->wind_speed_m_s) ? 4.0 : weather->wind_speed_m_s;
    /* The wind veers with height, out of the ground's friction and into the jet. */
    const double veer_deg = 35.0 * tanh((layer->base_m - weather->surface_m) / 3000.0);
    const double toward = (from_deg + 180.0 + veer_deg) * WK_RAD_PER_DEG;
    layer->wind[0] = (float)sin(toward);
    layer->wind[1] = (float)cos(toward);
    if (layer->form == FORM_HEAP)
        layer->lean = (float)(0.45 * tanh(speed_m_s / 12.0) * fmin(1.0, 2500.0 / layer->depth_m));
}

/* Sets the threshold that the wanted share of columns exceeds. */
static wk_status calibrate(wk_device *device, wk_params *params, int index, double cover,
                           wk_error *err)
{
    const int count = COVER_SIDE * COVER_SIDE;
    float *thresholds_m = malloc(sizeof(float) * count);
    if (!thresholds_m)
        return WK_FAIL_MEMORY(err);
    params->job.layer = index;
    wk_device_run(device, WK_KERNEL_find_cover_thresholds, params, COVER_SIDE, COVER_SIDE);
    wk_device_read(device, WK_BUFFER_scratch, 0, (size_t)count, thresholds_m);
    qsort(thresholds_m, (size_t)count, sizeof(float), wk_compare_floats);

    wk_cloud_layer *layer = &params->medium.layers[index];
    const int rank = (int)((1.0 - fmin(cover, 0.995)) * (count - 1));
    layer->threshold_m = thresholds_m[rank];
    if (cover >= CLOSED_COVER) {
        layer->least_m = (layer->form == FORM_VEIL ? 1.3f : 0.3f) * layer->thickening_m +
                         0.8f * layer->top_relief_m;
        layer->threshold_m -= 0.3f * layer->least_m;
    }
    free(thresholds_m);
    return WK_OK;
}

static bool needs_lobes(const wk_weather *weather)
{
    for (int i = 0; i < weather->layer_count; i++)
        if (!weather->layers[i].volume.data || weather->layers[i].volume.has_detail)
            return true;
    return false;
}

static void grow_lobes(wk_device *device, const wk_params *params)
{
    const int columns = LOBE_SIDE * LOBE_SIDE;
    if (wk_device_recall(device, WK_BUFFER_cloud_noise, 0, NULL, 0))
        return;
    wk_device_reserve(device, WK_BUFFER_scratch, columns * LOBE_SIDE);
    wk_device_reserve(device, WK_BUFFER_cloud_noise, columns * (LOBE_SIDE + 1));
    wk_device_run(device, WK_KERNEL_grow_lobes, params, LOBE_SIDE, columns);
    wk_device_run(device, WK_KERNEL_pack_lobes, params, LOBE_SIDE + 1, columns);
    wk_device_remember(device, WK_BUFFER_cloud_noise, 0, NULL, 0);
}

double wk_medium_reach_m(const wk_params *params)
{
    const double floor_m = params->terrain.lowest_m;
    double top_m = floor_m;
    for (int i = 0; i < params->medium.layer_count; i++)
        top_m = fmax(top_m, params->medium.layers[i].top_m);
    return (sqrt(fmax(params->view.eye_altitude_m - floor_m, 1.0)) + sqrt(top_m - floor_m)) /
           sqrt((double)params->view.half_curvature_per_m);
}

double wk_medium_clearance_m(const wk_params *params)
{
    const double eye_m = params->view.eye_altitude_m;
    double clearance_m = INFINITY;
    for (int i = 0; i < params->medium.layer_count; i++) {
        const wk_cloud_layer *layer = &params->medium.layers[i];
        clearance_m = fmin(clearance_m, fmax(layer->bottom_m - eye_m, eye_m - layer->top_m));
    }
    return fmax(clearance_m, 0.0);
}

static wk_nest fit_maps(const wk_footprint *view, const wk_params *params)
{
    /* Cells of two to four pixels; but never so few that small clouds are lost. */
    int size = (int)wk_clamp(0.5 * params->view.width / params->view.coarseness, 384.0, 1024.0);
    double cell_m = fmax(16.0, 2.0 * view->pixel_rad * wk_medium_clearance_m(params));
    if (view->map_radius_m > 0.0) {
        size = size < 704 ? 704 : size;
        cell_m = fmax(16.0, 4.0 * view->map_radius_m / size);
    }
    for (;; size -= 64) {
        const wk_nest nest = wk_nest_fit(view, size / 64 * 64, cell_m, wk_medium_reach_m(params));
        if (nest.size * nest.size * nest.levels * params->medium.layer_count <= WK_BUFFER_MAX_WORDS)
            return nest;
    }
}

wk_status wk_medium_build(wk_device *device, const wk_world *world, const wk_footprint *view,
                          wk_params *params, wk_error *err)
{
    wk_medium_params *medium = &params->medium;
    const wk_weather *weather = &world->weather;
    medium->layer_count = weather->layer_count;
    if (medium->layer_count == 0)
        return WK_OK;

    if (needs_lobes(weather))
        grow_lobes(device, params);
    for (int i = 0; i < medium->layer_count; i++) {
        wk_cloud_layer *layer = &medium->layers[i];
        *layer = wk_genus_shape(&weather->layers[i], params->terrain.lowest_m);
        layer->seed = (int)((world->seed * 0x9e3779b97f4a7c15u) >> 36) + 64 * i;
        blow(layer, weather);
        if (!weather->layers[i].volume.data)
            WK_TRY(calibrate(device, params, i, weather->layers[i].cover, err));
        else
            params->features |= FEATURE_VOLUMES;
    }
    WK_TRY(wk_bricks_build(device, world, view, medium, err));

    medium->nest = fit_maps(view, params);
    const int size = medium->nest.size, layer_words = size * size * medium->nest.levels;
    wk_device_reserve(device, WK_BUFFER_cloud_maps, (size_t)layer_words * medium->layer_count);
    for (int i = 0; i < medium->layer_count; i++) {
        if (medium->layers[i].form == FORM_VOLUME)
            continue;
        medium->layers[i].map_first = i * layer_words;
        params->job.layer = i;
        for (params->job.level = 0; params->job.level < medium->nest.levels; params->job.level++)
            wk_device_run(device, WK_KERNEL_bake_cloud_map, params, size, size);
    }
    return wk_device_finish(device, err);
}
