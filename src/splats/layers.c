#include "splats/layers.h"

#include "base/error.h"
#include "base/hash.h"
#include "base/numbers.h"
#include "base/vector.h"
#include "device/screen.h"
#include "volumes/volume.h"

#include <string.h>

/* A periodic layer is splatted out to where a circle holds this many particles, or periods. */
#define MOST_PARTICLES 6e6
#define MOST_PERIODS 12.0

#define ENDLESS_M 1e9f

void wk_splatted_layer_release(wk_splatted_layer *layer)
{
    wk_particle_cloud_destroy(layer->converted);
    wk_clusters_release(&layer->clusters);
    free(layer->sunlit);
    *layer = (wk_splatted_layer){0};
}

static uint64_t digest_volume(const wk_volume *volume)
{
    const wk_volume_desc *desc = &volume->desc;
    uint64_t digest = WK_HASH(WK_HASH(WK_HASH_START, desc->size), desc->corner_m);
    digest = wk_hash(WK_HASH(digest, desc->cell_m), volume->levels_m,
                     sizeof *volume->levels_m * desc->size[2]);
    return wk_hash_words(digest, desc->extinction_per_m, wk_volume_cell_count(desc->size));
}

static wk_status take_particles(wk_splatted_layer *layer, const wk_volume_use *use,
                                const float scale[3], wk_error *err)
{
    const uint64_t digest =
        wk_hash(use->particles ? use->particles->digest : digest_volume(use->data), scale,
                3 * sizeof *scale);
    const bool is_new = digest != layer->digest;
    if (is_new)
        wk_splatted_layer_release(layer);
    if (is_new && !use->particles)
        WK_TRY(wk_particle_cloud_from_volume(use->data, 0, &layer->converted, err));
    layer->cloud = use->particles ? use->particles : layer->converted;
    if (!is_new)
        return WK_OK;
    layer->sunlit = calloc((size_t)layer->cloud->desc.count + 1, sizeof *layer->sunlit);
    if (!layer->sunlit)
        return WK_FAIL_MEMORY(err);
    WK_TRY(wk_clusters_build(layer->cloud, scale, &layer->clusters, err));
    layer->digest = digest;
    return WK_OK;
}

static void into_layer_axes(const wk_splatted_layer *layer, const float from[3], float to[3])
{
    to[0] = from[0] * layer->x_axis[0] + from[1] * layer->x_axis[1];
    to[1] = from[1] * layer->x_axis[0] - from[0] * layer->x_axis[1];
    to[2] = from[2];
}

/* Where the medium has put the layer's volume. */
static void place_eye(wk_splatted_layer *layer, const wk_volume_use *use, const float scale[3],
                      const wk_params *params)
{
    const wk_volume_grid *grid = &params->medium.layers[layer->index].volume;
    const double *corner_m = use->data->desc.corner_m;
    memcpy(layer->x_axis, grid->x_axis, sizeof layer->x_axis);
    for (int a = 0; a < 2; a++)
        layer->eye_m[a] =
            (float)((grid->eye_node[a] - 0.5) * use->cell_m[a] + corner_m[a] * scale[a]);
    layer->eye_m[2] =
        (float)(params->view.eye_altitude_m - use->corner_m[2] + corner_m[2] * scale[2]);
}

/* A map sees all at one distance, so it splats all of a periodic layer or none. */
static void limit_reach(wk_splatted_layer *layer, const float period_m[2],
                        const wk_view_params *view)
{
    layer->reach_m = ENDLESS_M;
    layer->periods[0] = layer->periods[1] = 0;
    if (period_m[0] == 0.0f)
        return;
    const double per_m2 = fmax(layer->cloud->desc.count, 1.0) / period_m[0] / period_m[1];
    double span_m = fmin(sqrt(MOST_PARTICLES / (WK_PI * per_m2)),
                         MOST_PERIODS * wk_least(period_m[0], period_m[1]));
    if (view->projection != VIEW_MAP)
        layer->reach_m = (float)span_m;
    else if (0.5 * view->scale * hypot(view->width, view->height) > span_m)
        layer->reach_m = 0.0f;
    for (int a = 0; a < 2; a++)
        layer->periods[a] = (int)(span_m / period_m[a]) + 2;
}

static bool is_lit_alike(const wk_forward_light *a, const wk_forward_light *b, double slack_rad)
{
    return wk_apart(a->toward, b->toward) <= slack_rad && a->kept == b->kept &&
           a->density == b->density && a->period_m[0] == b->period_m[0] &&
           a->period_m[1] == b->period_m[1];
}

wk_status wk_splatted_layer_update(wk_splatted_layer *layer, int index, const wk_world *world,
                                   const wk_params *params, double sun_slack_rad, wk_error *err)
{
    const wk_volume_use *use = &world->weather.layers[index].volume;
    if (index >= world->weather.layer_count || !use->data || !use->draws_particles) {
        wk_splatted_layer_release(layer);
        return WK_OK;
    }
    const wk_volume_desc *desc = &use->data->desc;
    const double view_share = params->light.view_share[index];
    wk_forward_light light = {.kept = (float)(1.0 - params->light.beam_share[index] / view_share),
                              .density = (float)(use->density * view_share)};
    for (int a = 0; a < 3; a++)
        light.scale[a] = (float)(use->cell_m[a] / desc->cell_m[a]);
    for (int a = 0; a < 2 && use->is_periodic; a++)
        light.period_m[a] = (float)(desc->size[a] * use->cell_m[a]);
    WK_TRY(take_particles(layer, use, light.scale, err));
    layer->index = index;
    layer->view_density = light.density;
    place_eye(layer, use, light.scale, params);
    limit_reach(layer, light.period_m, &params->view);

    into_layer_axes(layer, params->sun.direction, light.toward);
    if (is_lit_alike(&light, &layer->light, sun_slack_rad))
        return WK_OK;
    layer->light = (wk_forward_light){0};
    WK_TRY(wk_forward_light_solve(layer->cloud, &light, layer->sunlit, err));
    layer->light = light;
    return WK_OK;
}

int wk_splatted_layer_places(const wk_splatted_layer *layer)
{
    return (2 * layer->periods[0] + 1) * (2 * layer->periods[1] + 1) * layer->clusters.count;
}

static wk_frustum frustum_of(const wk_splatted_layer *layer, const wk_view_params *view)
{
    const bool is_map = view->projection == VIEW_MAP;
    double sides[4][3];
    wk_frustum frustum = {.plane_count = is_map ? 4 : wk_screen_sides(view, sides),
                          .drop_per_m = is_map ? 0.0f : view->half_curvature_per_m,
                          .reach_m = layer->reach_m};
    for (int i = 0; i < frustum.plane_count; i++) {
        const float *across = i < 2 ? view->right : view->up;
        float normal[3];
        for (int a = 0; a < 3; a++)
            normal[a] = is_map ? across[a] * (i % 2 ? 1.0f : -1.0f) : (float)sides[i][a];
        into_layer_axes(layer, normal, frustum.planes[i]);
        if (is_map)
            frustum.planes[i][3] = 0.5f * view->scale * (float)(i < 2 ? view->width : view->height);
    }
    return frustum;
}

static wk_seen_cluster see(const wk_splatted_layer *layer, const float eye_m[3], int copy,
                           int cluster)
{
    const wk_bounds *bounds = &layer->clusters.bounds[cluster];
    wk_seen_cluster seen = {.layer = layer,
                            .cluster = cluster,
                            .place = copy * layer->clusters.count + cluster,
                            .eye_m = {eye_m[0], eye_m[1], eye_m[2]},
                            .radius_m = 0.5f * wk_apart(bounds->low_m, bounds->high_m)};
    float centre_m[3];
    wk_bounds_centre(bounds, centre_m);
    wk_offset_from_eye(&seen, centre_m, seen.offset_m);
    return seen;
}

bool wk_splatted_layer_cull(const wk_splatted_layer *layer, const wk_view_params *view,
                            wk_room *seen, int *count)
{
    if (!layer->cloud || layer->reach_m == 0.0f)
        return true;
    wk_frustum frustum = frustum_of(layer, view);
    const int columns = 2 * layer->periods[0] + 1, rows = 2 * layer->periods[1] + 1;
    for (int copy = 0; copy < columns * rows; copy++) {
        const int steps[2] = {copy % columns - layer->periods[0],
                              copy / columns - layer->periods[1]};
        memcpy(frustum.eye_m, layer->eye_m, sizeof frustum.eye_m);
        for (int a = 0; a < 2; a++)
            frustum.eye_m[a] -= (float)steps[a] * layer->light.period_m[a];
        int found;
        const wk_ranked *near = wk_octree_cull(layer->clusters.octree, &frustum, &found);
        wk_seen_cluster *list = wk_room_for(seen, (size_t)*count + found, sizeof *list);
        if (!list)
            return false;
        for (int i = 0; i < found; i++)
            list[(*count)++] = see(layer, frustum.eye_m, copy, (int)near[i].index);
    }
    return true;
}
