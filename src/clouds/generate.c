#include "clouds/generate.h"

#include "base/error.h"
#include "base/geodesy.h"
#include "base/numbers.h"
#include "clouds/cover.h"
#include "clouds/lens_sites.h"
#include "clouds/varied.h"
#include "forecast/cloudscape.h"

#define USUAL_EVEN_M 12e3

double wk_even_m(const wk_recipe *recipe)
{
    return recipe->even_m > 0.0 ? recipe->even_m : USUAL_EVEN_M;
}

static wk_moment moment_at(const wk_generated *layer, double x_m, double y_m, double time_s)
{
    return (wk_moment){x_m + layer->shift_m[0] - layer->velocity_m_s[0] * time_s,
                       y_m + layer->shift_m[1] - layer->velocity_m_s[1] * time_s, time_s};
}

void wk_lay_out_pattern(const wk_recipe *recipe, wk_moment eye, wk_params *params)
{
    wk_cloud_layer *shape = &params->medium.layers[params->job.layer];
    wk_drift_pattern(recipe, shape, eye, &params->medium.pattern);
    wk_drift_cubes(recipe, eye, shape);
}

/* A cloud in sight stands 38 degrees short of opposite the sun, where it is lit and a bow comes
 * down. */
static wk_status bring_cloud(wk_device *device, const wk_world *world, const wk_layer *weather,
                             wk_generated *layer, wk_params *params, wk_error *err)
{
    const wk_offset centre =
        wk_project((wk_place){world->anchor_lat_deg, world->anchor_lon_deg},
                   (wk_place){world->weather.centre_lat_deg, world->weather.centre_lon_deg});
    const double start_s = world->time_s - world->elapsed_s;
    wk_lay_out_pattern(&layer->recipe, moment_at(layer, centre.east_m, centre.north_m, start_s),
                       params);

    const double depth_m = weather->top_m - weather->base_m;
    const double away_m = weather->overhead > 0 ? 0.0 : fmax(7e3, 2.4 * depth_m);
    const double sunward = (world->weather.centre_sun_deg - 38.0) * WK_RAD_PER_DEG;
    const double clear_m[2] = {away_m * sin(sunward), away_m * cos(sunward)};
    const wk_pattern *pattern = &params->medium.pattern;
    const double spacing_m =
        fmax(pattern->lattices[0].size_m, pattern->kind == PATTERN_HEAPS ? 0.0 : 8e3);
    WK_TRY(wk_cover_find_cloud(device, params, spacing_m, clear_m, layer->shift_m, err));
    for (int a = 0; a < 2; a++)
        layer->shift_m[a] += clear_m[a];
    return WK_OK;
}

/* A layer of a forecast keeps its seed while others come and go. An anvil has its storm's. */
static int seed_number(const wk_part *part, int index)
{
    const bool is_anvil = part->role == WK_ROLE_ANVIL;
    const int track =
        is_anvil && part->stratum ? part->layer.track - WK_MAX_LAYERS : part->whole->track;
    if (track > 0)
        return CLOUD_LAYERS + 8 * track + (is_anvil ? 0 : (int)part->role);
    return is_anvil ? part->owner : index;
}

wk_status wk_generate_shape(wk_device *device, const wk_world *world, const wk_footprint *view,
                            const wk_part *part, int index, wk_generated layers[CLOUD_LAYERS],
                            wk_params *params, wk_error *err)
{
    wk_generated *layer = &layers[index];
    *layer = (wk_generated){.recipe = part->stratum ? wk_varied_recipe(part)
                                                    : wk_recipe_of(part, params->terrain.lowest_m)};
    wk_cloud_layer *shape = &params->medium.layers[index];
    *shape = layer->recipe.shape;
    const bool shares_lattice = part->role == WK_ROLE_ANVIL;
    shape->seed = (int)((world->seed * 0x9e3779b97f4a7c15u) >> 36) + 64 * seed_number(part, index);
    const double toward = (part->layer.wind_from_deg + 180.0) * WK_RAD_PER_DEG;
    shape->wind[0] = (float)sin(toward);
    shape->wind[1] = (float)cos(toward);
    shape->rise_m_s = (float)layer->recipe.rise_m_s;
    for (int a = 0; a < 2 && !layer->recipe.is_stationary; a++) {
        shape->velocity_m_s[a] = (float)(part->layer.wind_speed_m_s * shape->wind[a]);
        if (part->stratum) {
            layer->shift_m[a] = -part->stratum->drift_m[a];
            continue;
        }
        layer->velocity_m_s[a] = part->layer.wind_speed_m_s * shape->wind[a];
        layer->shift_m[a] = shares_lattice ? layers[part->owner].shift_m[a] : 0.0;
    }
    if (part->role == WK_ROLE_BODY && part->layer.overhead && !part->layer.volume.data &&
        !layer->recipe.is_stationary) {
        params->job.layer = index;
        params->medium.pattern = layer->recipe.pattern;
        WK_TRY(bring_cloud(device, world, &part->layer, layer, params, err));
    }
    if (part->stratum)
        wk_varied_shape(world, view, part, params->terrain.lowest_m, shape);
    layer->eye = moment_at(layer, view->eye_x_m, view->eye_y_m, world->time_s);
    return WK_OK;
}

void wk_start_pattern(const wk_world *world, const wk_recipe *recipe, wk_params *params)
{
    wk_pattern *pattern = &params->medium.pattern;
    *pattern = recipe->pattern;
    /* A map has one coarseness all over, at which it must still have its cover. */
    if (world->camera.projection == WK_MAP)
        pattern->probe_blur_m = fmaxf(pattern->probe_blur_m,
                                      1.3f * params->medium.layers[params->job.layer].nest.cell_m);
}

void wk_bake_map(wk_device *device, wk_params *params)
{
    const wk_nest *nest = &params->medium.layers[params->job.layer].nest;
    for (params->job.level = 0; params->job.level < nest->levels; params->job.level++)
        wk_device_run(device, WK_KERNEL_bake_cloud_map, params, nest->size, nest->size);
}

wk_status wk_generate_map(wk_device *device, const wk_world *world, const wk_part *part, int index,
                          const wk_generated *layer, wk_params *params, wk_error *err)
{
    const wk_recipe *recipe = &layer->recipe;
    const wk_cloud_layer *shape = &params->medium.layers[index];
    wk_pattern *pattern = &params->medium.pattern;
    params->job.layer = index;
    wk_start_pattern(world, recipe, params);
    if (pattern->kind == PATTERN_LENSES)
        WK_TRY(wk_lens_sites_place(device, world, shape, &pattern->sites, err));

    /* At one fixed moment, so that the result is the same in every frame. */
    wk_cover_level level;
    wk_lay_out_pattern(recipe, (wk_moment){0}, params);
    WK_TRY(wk_cover_calibrate(device, params, wk_even_m(recipe) / 7.0,
                              recipe->is_depth_measured ? part->layer.optical_depth : 0.0, &level,
                              err));

    wk_lay_out_pattern(recipe, layer->eye, params);
    pattern->sites.east_m -= (float)layer->eye.east_m;
    pattern->sites.north_m -= (float)layer->eye.north_m;
    WK_TRY(wk_cover_even_out(device, params, layer->eye, wk_even_m(recipe), level, err));
    wk_bake_map(device, params);
    return WK_OK;
}
