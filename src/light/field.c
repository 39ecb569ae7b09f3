#include "light/field.h"

#include "base/numbers.h"
#include "clouds/medium.h"
#include "clouds/parts.h"
#include "device/nest.h"
#include "light/models.h"
#include "terrain/weathering.h"

#include <stdlib.h>

#define RELAY_LINKS 4

/* The depths over which a heap becomes a tower. */
#define TOWER_FROM_M 700.0
#define TOWER_FULL_M 3500.0

/* Half of an even sky's light on the ground comes from below this. */
#define SKY_ELEVATION_DEG 45.0

/* For refraction, and the width of the sun or the moon. */
#define HORIZON_MARGIN_RAD 0.03

static bool is_thin_ice(const wk_cloud_layer *layer)
{
    return layer->form == FORM_VEIL || layer->form == FORM_STREAKS;
}

/* The height of link that resolves a layer's light. */
static double wanted_link_m(const wk_cloud_layer *layer, double coarseness)
{
    const double height_m = layer->top_m - layer->bottom_m;
    if (is_thin_ice(layer))
        return height_m / 2.0;
    if (layer->form == FORM_HEAP)
        return fmax(height_m / wk_clamp(height_m / 150.0, 18.0, 36.0), 20.0) *
               fmax(coarseness, 0.8);
    /* Links of a scaled depth of about 1 follow the light as it enters a deck. */
    const double links = wk_clamp(0.33 * layer->extinction_per_m * layer->depth_m, 8.0, 24.0);
    if (layer->form == FORM_VOLUME)
        return fmin(fmax(layer->volume.cell_m[2], height_m / 44.0), height_m / links) *
               fmax(coarseness, 1.0);
    return fmax(height_m / links, 10.0) * fmax(coarseness, 0.8);
}

/* Parts the altitudes into bands and links. False if that takes too many nodes. */
static bool place_nodes(const wk_params *params, double coarseness, wk_light_params *light)
{
    const wk_medium_params *medium = &params->medium;
    float bounds_m[LIGHT_BANDS + 1] = {params->terrain.lowest_m};
    int count = 1;
    for (int i = 0; i < medium->layer_count; i++) {
        bounds_m[count++] = fmaxf(medium->layers[i].bottom_m, bounds_m[0]);
        bounds_m[count++] = fmaxf(medium->layers[i].top_m, bounds_m[0]);
    }
    qsort(bounds_m, (size_t)count, sizeof(float), wk_compare_floats);
    if (bounds_m[count - 1] == bounds_m[0])
        bounds_m[count++] = bounds_m[0] + 1000.0f;

    light->band_count = 0;
    light->node_count = 1;
    light->node_m[0] = bounds_m[0];
    for (int b = 1; b < count; b++) {
        const float bottom_m = bounds_m[b - 1], top_m = bounds_m[b];
        if (top_m == bottom_m)
            continue;
        double link_m = INFINITY;
        for (int i = 0; i < medium->layer_count; i++)
            if (medium->layers[i].bottom_m < top_m && medium->layers[i].top_m > bottom_m)
                link_m = fmin(link_m, wanted_link_m(&medium->layers[i], coarseness));
        const int links = (int)fmax(round((top_m - bottom_m) / link_m), 1.0);
        if (light->node_count + links > LIGHT_NODES)
            return false;
        light->bands[light->band_count++] =
            (wk_light_band){bottom_m, top_m, (float)links / (top_m - bottom_m), isinf(link_m) != 0};
        for (int k = 1; k <= links; k++)
            light->node_m[light->node_count++] =
                top_m - (top_m - bottom_m) * (float)(links - k) / (float)links;
    }
    return true;
}

/* The largest nest, up to a size, whose levels hold no more points than a budget. */
static wk_nest fit_field(const wk_footprint *view, const wk_params *params, double size,
                         double cell_m, double most_points)
{
    for (int side = (int)size / 16 * 16;; side -= 16) {
        const wk_nest nest = wk_nest_fit(view, side, fmax(cell_m, 2.8 * view->map_radius_m / side),
                                         fmin(wk_medium_reach_m(params), 300e3));
        const double level_points =
            (double)(side * side + WORK_PADDING) * (params->light.node_count + 1);
        if (side == 32 || (level_points * nest.levels <= most_points &&
                           level_points * WORK_PLANES <= WK_BUFFER_MAX_WORDS))
            return nest;
    }
}

/* If all cloud lies in volumes with an end, nests the fields around those instead of the eye. */
static bool focus_on_volumes(const wk_medium_params *medium, wk_footprint *view,
                             wk_light_params *light)
{
    float low_m[2] = {INFINITY, INFINITY}, high_m[2] = {-INFINITY, -INFINITY};
    for (int i = 0; i < medium->layer_count; i++) {
        const wk_volume_grid *volume = &medium->layers[i].volume;
        if (medium->layers[i].form != FORM_VOLUME || volume->is_periodic)
            return false;
        for (int k = 0; k < 2; k++) {
            low_m[k] = fminf(low_m[k], volume->low_m[k]);
            high_m[k] = fmaxf(high_m[k], volume->high_m[k]);
        }
    }
    const double radius_m = 0.5 * fmaxf(high_m[0] - low_m[0], high_m[1] - low_m[1]);
    if (!(radius_m > 0.0 && radius_m < 15e3))
        return false;
    for (int k = 0; k < 2; k++)
        light->focus_m[k] = 0.5f * (low_m[k] + high_m[k]);
    *view = (wk_footprint){
        .east = 1.0, .west = 1.0, .north = 1.0, .south = 1.0, .map_radius_m = radius_m};
    return true;
}

static void fit_fields(wk_footprint view, wk_params *params)
{
    wk_light_params *light = &params->light;
    const wk_medium_params *medium = &params->medium;
    const double fineness = sqrt(params->view.width / 1280.0 / params->view.coarseness);
    const double scale = wk_clamp(fineness, 0.6, 1.35);
    double cell_m = 64.0;
    for (int i = 0; i < medium->layer_count; i++)
        if (medium->layers[i].form == FORM_VOLUME)
            cell_m = fmin(cell_m, fmax(1.3 * medium->layers[i].volume.cell_m[0], 4.0));
    if (!focus_on_volumes(medium, &view, light))
        cell_m = fmax(cell_m, 4.0 * fmin(view.pixel_rad, 0.003) * wk_medium_clearance_m(params));
    light->beam_nest = fit_field(&view, params, 224.0 * scale, cell_m, 7e6 * scale * scale);
    light->diffuse_nest = fit_field(&view, params, 176.0 * scale, cell_m, 4.5e6 * scale * scale);
    if (light->is_ambient || medium->layer_count == 0)
        light->diffuse_nest = wk_nest_fit(&view, 48, 1024.0, 1.0);
}

static float largest_lump_m(const wk_cloud_layer *layer)
{
    if (layer->form == FORM_VOLUME)
        return fmaxf(fminf(0.25f * layer->depth_m, 170.0f) - layer->volume.cell_m[0], 0.0f);
    return layer->form == FORM_HEAP ? layer->element_m : 2.5f * layer->top_relief_m;
}

/* From 0 to 1: how much of what is seen of a layer is steep walls. */
static double towering(const wk_cloud_layer *layer)
{
    return layer->form == FORM_HEAP ? wk_smooth_step(TOWER_FROM_M, TOWER_FULL_M, layer->depth_m)
                                    : 0.0;
}

/* Heaps have a sunny and a shady side only while they stand apart, under open sky. */
static float relief_per_m(const wk_medium_params *medium, const wk_cloud_layer *layer)
{
    if (layer->form != FORM_HEAP)
        return 0.0f;
    float share = 1.0f - powf(layer->cover, 4.0f);
    for (int i = 0; i < medium->layer_count; i++) {
        const wk_cloud_layer *other = &medium->layers[i];
        if (other->base_m > layer->top_m && !is_thin_ice(other))
            share *= (1.0f - other->cover) * (1.0f - other->cover);
    }
    return share * layer->extinction_per_m;
}

/* Means over the cloud that first stops light from an elevation. */
typedef struct diffuser {
    double altitude_m;
    double foot_m; /* down to which the air about it is lit */
} diffuser;

static diffuser diffuser_of(const wk_world *world, double elevation_deg)
{
    wk_part parts[CLOUD_LAYERS];
    diffuser sum = {0};
    double clear = 1.0;
    for (int i = wk_parts_of(world, parts) - 1; i >= 0; i--) {
        const wk_layer *layer = parts[i].whole;
        if (parts[i].role != WK_ROLE_BODY)
            continue;
        /* Towers are about as wide as they are high, and so catch more of a low sun. */
        const double tall =
            wk_smooth_step(TOWER_FROM_M, TOWER_FULL_M, layer->top_m - layer->base_m);
        const double crossings = 1.0 + tall / tan(fmax(elevation_deg, 3.0) * WK_RAD_PER_DEG);
        const double stopped = clear * (1.0 - pow(1.0 - layer->cover, crossings)) *
                               -expm1(-0.15 * layer->optical_depth);
        const double walled = tall * (1.0 - pow(layer->cover, 4.0));
        sum.altitude_m += stopped * wk_mix(layer->base_m, layer->top_m, 0.75);
        sum.foot_m += stopped * wk_mix(layer->base_m, layer->top_m, 0.75 * (1.0 - walled));
        clear -= stopped;
    }
    const double all = fmax(1.0 - clear, 1e-9);
    return (diffuser){sum.altitude_m / all, sum.foot_m / all};
}

wk_status wk_light_lay_out(wk_device *device, const wk_world *world, const wk_footprint *view,
                           wk_params *params, wk_error *err)
{
    wk_light_params *light = &params->light;
    light->is_ground_grey = !isnan(world->ground_albedo);
    light->ground_albedo =
        (float)wk_given_or(world->ground_albedo, wk_landscape_albedo(&params->terrain));
    light->diffusing_m = (float)diffuser_of(world, world->sun.elevation_deg).altitude_m;
    light->sky_diffusing_m = (float)diffuser_of(world, SKY_ELEVATION_DEG).foot_m;
    light->sunshine = (float)wk_smooth_step(-5.0, -1.0, world->sun.elevation_deg);
    light->is_ambient = wk_lighting_is_ambient(world->lighting);
    double coarseness = params->view.coarseness;
    while (!place_nodes(params, coarseness, light))
        coarseness *= 1.15;
    fit_fields(*view, params);

    light->most_guess = 0.45f;
    light->shadows_top_m = params->terrain.highest_m;
    for (int i = 0; i < params->medium.layer_count; i++) {
        const wk_cloud_layer *layer = &params->medium.layers[i];
        light->lump_m[i] = light->is_ambient ? 0.0f : largest_lump_m(layer);
        /* Heaps that are very large, or have grown together, are no longer lumps. */
        const double gaps =
            layer->form == FORM_HEAP
                ? (1.0 - pow(layer->cover, 2.0)) * fmin(pow(5000.0 / layer->element_m, 2.0), 1.0)
                : 1.0;
        light->lump_per_m[i] = (float)(layer->extinction_per_m * gaps);
        light->heap_per_m[i] = light->is_ambient ? 0.0f : relief_per_m(&params->medium, layer);
        light->near_m[i] = is_thin_ice(layer) ? 0.0f : 1500.0f;
        light->wall_per_m[i] =
            light->is_ambient ? 0.0f : (float)(layer->extinction_per_m * towering(layer));
        /* A guess by columns traps the sunlight that falls on a wall, and takes many rounds to
         * lose it. No deck holds more than 0.45. */
        light->most_guess = fminf(light->most_guess, (float)(0.45 - 0.17 * towering(layer)));
        if (!is_thin_ice(layer))
            light->shadows_top_m = fmaxf(light->shadows_top_m, layer->top_m);
    }
    const wk_nest *nest = &light->diffuse_nest;
    wk_device_reserve(device, WK_BUFFER_light_field,
                      (size_t)DIFFUSE_WORDS * nest->levels * light->node_count * nest->size *
                              nest->size +
                          LIGHT_NODES);
    return wk_device_finish(device, err);
}

/* The node up to which another's beam is followed. Each relay blurs shadows by about a cell, so it
 * is a few links up, or where clear air begins. */
static int relay_node(const wk_light_params *light, int node)
{
    int relay = node + RELAY_LINKS < light->node_count ? node + RELAY_LINKS : light->node_count - 1;
    for (int i = 0; i < light->band_count; i++)
        while (light->bands[i].is_clear && light->bands[i].bottom_m >= light->node_m[node] &&
               light->bands[i].bottom_m < light->node_m[relay])
            relay--;
    return relay;
}

bool wk_light_has_same_points(const wk_light_params *a, const wk_light_params *b)
{
    const wk_nest *nests[2][2] = {{&a->beam_nest, &b->beam_nest},
                                  {&a->diffuse_nest, &b->diffuse_nest}};
    bool same = a->node_count == b->node_count && a->is_ambient == b->is_ambient &&
                a->focus_m[0] == b->focus_m[0] && a->focus_m[1] == b->focus_m[1];
    for (int i = 0; same && i < a->node_count; i++)
        same = a->node_m[i] == b->node_m[i];
    for (int i = 0; same && i < 2; i++) {
        const wk_grid x = wk_nest_grid(nests[i][0], 0), y = wk_nest_grid(nests[i][1], 0);
        same = nests[i][0]->levels == nests[i][1]->levels && x.columns == y.columns &&
               x.cell_m == y.cell_m && x.x_m == y.x_m && x.y_m == y.y_m;
    }
    return same;
}

/* Whether the Earth shades even the highest and farthest cloud. */
static bool has_set(const wk_params *params)
{
    const double top_m = params->light.node_m[params->light.node_count - 1];
    const double dip_rad = sqrt(2.0 * fmax(top_m, 0.0) / WK_EARTH_RADIUS_M);
    const double lean_rad = wk_medium_reach_m(params) / WK_EARTH_RADIUS_M;
    return params->sky.model == SKY_PHYSICAL &&
           -params->sun.direction[2] > dip_rad + lean_rad + HORIZON_MARGIN_RAD;
}

/* A beam that slants down runs along the layers, and so is the dearest of all to follow. */
static bool leave_unlit(wk_device *device, const wk_params *params, size_t words)
{
    void *zeros = has_set(params) ? calloc(words, sizeof(uint32_t)) : NULL;
    if (!zeros)
        return false;
    wk_device_write(device, WK_BUFFER_sun_depths, 0, words, zeros);
    free(zeros);
    return true;
}

void wk_light_bake_beam(wk_device *device, wk_params *params, wk_light_turn turn)
{
    if (params->medium.layer_count == 0)
        return;
    const wk_nest *nest = &params->light.beam_nest;
    const int nodes = params->light.node_count;
    const size_t words = (size_t)nest->levels * nodes * nest->size * nest->size;
    wk_device_reserve(device, WK_BUFFER_sun_depths, words);
    if (leave_unlit(device, params, words))
        return;
    for (int node = nodes - 1; node >= 0; node--) {
        params->job.step = node;
        params->job.layer = relay_node(&params->light, node);
        for (params->job.level = 0; params->job.level < nest->levels; params->job.level++)
            if (wk_light_turn_has(turn, params->job.level))
                wk_device_run(device, WK_KERNEL_bake_beam, params, nest->size, nest->size);
    }
}
