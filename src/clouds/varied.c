#include "clouds/varied.h"

#include "base/error.h"
#include "base/hash.h"
#include "base/numbers.h"
#include "device/loans.h"
#include "forecast/planes.h"

#include <stdlib.h>
#include <string.h>

/* Of a model's depth. What is deeper than the most keeps its base and its water. */
#define LEAST_STRETCH 0.08
#define MOST_STRETCH 4.0

#define PATCH_OVERRUN_WORDS 8 /* that load_patch may read past its plane */

/* Beyond any real cloud, but sparse ones are drawn smaller than their layer and must hold its
 * water. */
#define DENSEST_PER_M 2.5f
#define FOG_ROOT_M 200.0 /* beneath the lowest ground */

/* The light is solved on levels between the slabs' ends, which so move only now and then. */
#define SLAB_STEP_M 100.0

_Static_assert((WK_MOST_NODES_SIDE * WK_MOST_NODES_SIDE) <= PROBES_FIRST, "thresholds have room");
_Static_assert(WK_MAX_STRATA < CLOUD_LAYERS, "kernels hold every stratum");

/* Its layer is `whole`, or the part of that which it draws. */
static wk_part model_of(const wk_part *part, wk_layer *whole)
{
    const wk_kind kind = wk_track_kind(part->layer.track);
    *whole = wk_kind_model(kind);
    whole->wind_speed_m_s = part->layer.wind_speed_m_s;
    wk_part model = {*whole, part->role, part->owner, whole, 0.0, NULL};
    wk_layer other = *whole;
    if (kind == WK_KIND_STORMS)
        wk_part_storm(whole, &model.layer, &other);
    if (kind == WK_KIND_ANVILS)
        wk_part_storm(whole, &other, &model.layer);
    return model;
}

wk_recipe wk_varied_recipe(const wk_part *part)
{
    wk_layer whole;
    const wk_part model = model_of(part, &whole);
    wk_recipe recipe = wk_recipe_of(&model, 0.0);
    /* A deep deck that is forming or breaking up must not end in walls. */
    if (recipe.shape.form == FORM_DECK && whole.genus != WK_FOG && part->role == WK_ROLE_BODY)
        recipe.shape.thickening_m =
            fmaxf(recipe.shape.thickening_m,
                  (whole.genus == WK_NIMBOSTRATUS ? 0.8f : 0.4f) * recipe.shape.depth_m);
    /* Scattered cells would be mere films, which steps along a ray miss. */
    if (whole.genus == WK_ALTOCUMULUS) {
        recipe.shape.thickening_m *= 0.3f;
        recipe.fields[FIELD_PATCHES].size_m *= 0.7;
    }
    /* With fewer, the thin rims of clouds slip between them. */
    recipe.pattern.heights = recipe.shape.form == FORM_VEIL ? 24 : 32;
    wk_spread *spread = &recipe.shape.spread;
    spread->model_base_m = whole.genus == WK_FOG ? recipe.shape.base_m : (float)model.layer.base_m;
    spread->model_depth_m = recipe.shape.top_m - spread->model_base_m;
    spread->model_bottom_m = recipe.shape.bottom_m;
    return recipe;
}

typedef struct span {
    double base_m, depth_m;
} span;

/* Fog reaches down into every valley. */
static span span_at(const wk_part *part, const wk_spread *spread, double floor_m, int node)
{
    const double base_m = part->stratum->base_m[node], top_m = part->stratum->top_m[node];
    if (part->layer.genus == WK_FOG) {
        const double root_m = fmin(floor_m, base_m) - FOG_ROOT_M;
        return (span){root_m, top_m - root_m};
    }
    /* What hangs beneath the base is stretched too, but must reach no lower for that. */
    const double hanging_m = spread->model_base_m - spread->model_bottom_m;
    const double stretch = wk_clamp(
        (top_m - base_m + hanging_m) / (spread->model_depth_m + hanging_m), 1.0, MOST_STRETCH);
    const double lift_m = (stretch - 1.0) * hanging_m;
    return (span){base_m + lift_m,
                  wk_clamp(top_m - base_m - lift_m, LEAST_STRETCH * spread->model_depth_m,
                           MOST_STRETCH * spread->model_depth_m)};
}

void wk_varied_shape(const wk_world *world, const wk_footprint *view, const wk_part *part,
                     double floor_m, wk_cloud_layer *shape)
{
    const wk_cloudscape *scape = world->source.cloudscape;
    wk_spread *spread = &shape->spread;
    const int side = scape->side;
    spread->plot = (wk_plot){.side = side,
                             .cell_m = (float)scape->spacing_m,
                             .east_m = (float)(scape->corner_m[0] - view->eye_x_m),
                             .north_m = (float)(scape->corner_m[1] - view->eye_y_m)};
    const double hanging = (spread->model_base_m - spread->model_bottom_m) / spread->model_depth_m;
    double bottom_m = INFINITY, top_m = -INFINITY, rise_m = 0.0;
    for (int n = 0; n < side * side - side - 1; n++) {
        const int corners[4] = {n, n + 1, n + side, n + side + 1};
        float cover = 0.0f;
        for (int k = 0; k < 4; k++)
            cover += part->stratum->cover[corners[k]];
        if (cover == 0.0f || n % side == side - 1)
            continue;
        const span first = span_at(part, spread, floor_m, n);
        for (int k = 0; k < 4; k++) {
            const span here = span_at(part, spread, floor_m, corners[k]);
            const double lift_m = here.base_m - first.base_m;
            bottom_m = fmin(bottom_m, here.base_m - hanging * here.depth_m);
            top_m = fmax(top_m, here.base_m + here.depth_m);
            rise_m = fmax(rise_m, fmax(fabs(lift_m), fabs(lift_m + here.depth_m - first.depth_m)));
        }
    }
    if (!(top_m > bottom_m))
        bottom_m = top_m = floor_m - 2.0 * SLAB_STEP_M;
    shape->bottom_m = (float)(SLAB_STEP_M * floor(bottom_m / SLAB_STEP_M));
    shape->top_m = (float)(SLAB_STEP_M * ceil(top_m / SLAB_STEP_M));
    spread->slope = (float)(rise_m / scape->spacing_m + 0.003);
    const double stretch = (part->layer.top_m - part->layer.base_m) / spread->model_depth_m;
    shape->least_rise_m *= (float)wk_clamp(stretch, LEAST_STRETCH, 1.0);
}

size_t wk_varied_words(const wk_cloud_layer *shape)
{
    const size_t side = (size_t)shape->spread.plot.side;
    return side > 0 ? SPREAD_PLANES * side * side + PATCH_OVERRUN_WORDS : 0;
}

/* At one fixed moment, so that the result is the same in every frame. */
static wk_status find_response(wk_device *device, const wk_generated *layer,
                               wk_responses *responses, wk_params *params,
                               const wk_response **found, wk_error *err)
{
    const wk_cloud_layer *shape = &params->medium.layers[params->job.layer];
    wk_lay_out_pattern(&layer->recipe, (wk_moment){0}, params);
    uint64_t key = WK_HASH(WK_HASH(WK_HASH_START, params->medium.pattern), shape->lean);
    key = WK_HASH(key, shape->origins_m) | 1u;
    for (int i = 0; i < WK_COUNT(responses->by_layer); i++) {
        *found = &responses->by_layer[i];
        if ((*found)->key == key)
            return WK_OK;
    }
    wk_response *response = &responses->by_layer[responses->next];
    responses->next = (responses->next + 1) % WK_COUNT(responses->by_layer);
    WK_TRY(wk_response_measure(device, params, wk_even_m(&layer->recipe) / 5.0, response, err));
    WK_TRY(wk_device_finish(device, err));
    response->key = key;
    *found = response;
    return WK_OK;
}

/* As kernels/common/packing.h does. */
static uint32_t pack_two(float high, float low)
{
    uint32_t bits[2];
    memcpy(bits, (float[2]){high, low}, sizeof bits);
    return ((bits[0] + 0x8000u) & 0xffff0000u) | (bits[1] + 0x8000u) >> 16;
}

static uint32_t in_steps(double length_m)
{
    return (uint32_t)wk_clamp(round(length_m / SPREAD_STEP_M), 1.0, 65535.0);
}

/* Between nodes, a distance may be found up to a node and a half too long. */
static void pack_gains(const wk_plot *plot, const float *gains, float *steps, uint32_t *words)
{
    wk_plane_distances(gains, plot->side, steps);
    for (int n = 0; n < plot->side * plot->side; n++)
        words[n] = pack_two(gains[n], fmaxf(steps[n] - 1.7f, 0.0f) * plot->cell_m);
}

/* Turns gains of the model's optical depth into those of the extinction that is typical of the
 * layer, which is what the light's rules go by. */
static void weigh_gains(const wk_part *part, double floor_m, float *gains, wk_cloud_layer *shape)
{
    const wk_stratum *stratum = part->stratum;
    const wk_plot plot = shape->spread.plot;
    double sum_per_m = 0.0, weights = 0.0, most_per_m = 0.0;
    for (int n = 0; n < plot.side * plot.side; n++) {
        const double depth_m = span_at(part, &shape->spread, floor_m, n).depth_m;
        double per_m = shape->extinction_per_m * gains[n] * shape->spread.model_depth_m / depth_m;
        if (part->layer.genus == WK_FOG)
            per_m = stratum->optical_depth[n] * fmin(20.0 * stratum->cover[n], 1.0) /
                    fmax(stratum->top_m[n] - stratum->base_m[n], 1.0);
        gains[n] = (float)(per_m = fmin(per_m, DENSEST_PER_M));
        const int column = n % plot.side, row = n / plot.side;
        const double x_m = plot.east_m + (double)column * plot.cell_m;
        const double y_m = plot.north_m + (double)row * plot.cell_m;
        const double far_m2 = 4e8 + x_m * x_m + y_m * y_m;
        weights += stratum->cover[n] / (far_m2 * far_m2);
        sum_per_m += per_m * stratum->cover[n] / (far_m2 * far_m2);
        most_per_m = fmax(most_per_m, per_m);
    }
    const float typical_per_m = (float)fmax(sum_per_m / fmax(weights, 1e-300), 1e-9);
    for (int n = 0; n < plot.side * plot.side; n++)
        gains[n] /= typical_per_m;
    shape->most_per_m *= (float)(1.01 * most_per_m / shape->extinction_per_m);
    shape->extinction_per_m = typical_per_m;
    shape->cover = (float)part->layer.cover;
}

/* Overwrites gains and spare. */
static wk_status write_nodes(wk_device *device, const wk_part *part, double floor_m, float *gains,
                             float *spare, wk_cloud_layer *shape, wk_error *err)
{
    wk_spread *spread = &shape->spread;
    const int count = spread->plot.side * spread->plot.side;
    uint32_t *words = wk_device_borrow_zeros(device, wk_varied_words(shape) * sizeof *words);
    if (!words)
        return WK_FAIL_MEMORY(err);
    weigh_gains(part, floor_m, gains, shape);
    pack_gains(&spread->plot, gains, spare, words + (size_t)SPREAD_CLOUD * count);
    for (int n = 0; n < count; n++) {
        const span here = span_at(part, spread, floor_m, n);
        words[n] = in_steps(here.base_m - SPREAD_LOWEST_M) << 16 | in_steps(here.depth_m);
        gains[n] = part->stratum->fall_per_m[n] * fminf(20.0f * part->stratum->cover[n], 1.0f);
        spread->most_fall_per_m = fmaxf(spread->most_fall_per_m, 1.01f * gains[n]);
    }
    pack_gains(&spread->plot, gains, spare, words + (size_t)SPREAD_FALL * count);
    wk_device_write(device, WK_BUFFER_cloud_maps, (size_t)spread->first, wk_varied_words(shape),
                    words);
    wk_device_give_back(device, words);
    return WK_OK;
}

/* The model is measured and baked in its own slab. */
static wk_status bake_model(wk_device *device, const wk_world *world, const wk_footprint *view,
                            const wk_part *part, const wk_generated *layer, wk_responses *responses,
                            float *planes, wk_params *params, wk_error *err)
{
    wk_cloud_layer *shape = &params->medium.layers[params->job.layer];
    wk_pattern *pattern = &params->medium.pattern;
    const wk_plot nodes = shape->spread.plot;
    const float slab_m[2] = {shape->bottom_m, shape->top_m};
    shape->bottom_m = layer->recipe.shape.bottom_m;
    shape->top_m = layer->recipe.shape.top_m;
    const wk_response *response;
    wk_start_pattern(world, &layer->recipe, params);
    WK_TRY(find_response(device, layer, responses, params, &response, err));

    wk_start_pattern(world, &layer->recipe, params);
    wk_lay_out_pattern(&layer->recipe, layer->eye, params);
    pattern->thresholds = nodes;
    pattern->closing_m = response->closing_m;
    pattern->closed_least_m = response->closed_least_m;
    pattern->clear_m = response->thresholds_m[0] - 0.5f;
    for (int i = 0; i < params->job.layer && part->role == WK_ROLE_ANVIL; i++)
        if (params->medium.layers[i].seed == shape->seed)
            pattern->towers = 1 + i;
    WK_TRY(wk_even_out_stratum(device, params, view, layer, world->source.cloudscape, part->stratum,
                               response, &responses->debts, planes,
                               planes + (size_t)nodes.side * nodes.side, err));
    shape->bottom_m = slab_m[0];
    shape->top_m = slab_m[1];
    return WK_OK;
}

wk_status wk_varied_map(wk_device *device, const wk_world *world, const wk_footprint *view,
                        const wk_part *part, const wk_generated *layer, wk_responses *responses,
                        wk_params *params, wk_error *err)
{
    wk_cloud_layer *shape = &params->medium.layers[params->job.layer];
    const size_t count = (size_t)shape->spread.plot.side * shape->spread.plot.side;
    float *planes = wk_device_borrow_zeros(device, 2 * count * sizeof *planes);
    if (!planes)
        return WK_FAIL_MEMORY(err);
    wk_status status = bake_model(device, world, view, part, layer, responses, planes, params, err);
    if (status == WK_OK)
        status =
            write_nodes(device, part, params->terrain.lowest_m, planes + count, planes, shape, err);
    wk_device_give_back(device, planes);
    return status;
}
