#include "clouds/export.h"

#include "base/error.h"
#include "base/geodesy.h"
#include "base/numbers.h"
#include "clouds/varied.h"
#include "volumes/volume.h"
#include "weather/genera.h"

#include <stdlib.h>

/* With these, even a deep overcast is within what can be drawn. */
#define USUAL_SIDE 500.0
#define USUAL_LEVEL_M 25.0
#define USUAL_LEVELS 160.0
#define USUAL_CLOUDY_LEVELS 48.0

#define SAMPLE_SPACING_M 8.0
#define MOST_SAMPLES 12.0

bool wk_export_is_copy(const wk_world *world, const wk_grid_desc *asked)
{
    const wk_volume_use *use = &world->weather.layers[0].volume;
    return world->weather.layer_count == 1 && !world->source.cloudscape && use->data &&
           !use->has_detail && !use->data->desc.has_place && use->turn_deg == 0.0 &&
           asked->extent_m == 0.0 && asked->cell_m == 0.0 && asked->level_m == 0.0;
}

wk_status wk_export_copy(const wk_world *world, wk_volume **out, wk_error *err)
{
    const wk_layer *layer = &world->weather.layers[0];
    const wk_volume_use *use = &layer->volume;
    wk_volume_desc desc = use->data->desc;
    double levels_m[WK_VOLUME_MAX_LEVELS];
    for (int k = 0; k < desc.size[2]; k++)
        levels_m[k] = wk_volume_placed_m(use, wk_volume_level_m(&desc, k));
    desc.levels_m = desc.levels_m ? levels_m : NULL;
    desc.radius_um = layer->radius_um;
    for (int axis = 0; axis < 3; axis++) {
        desc.corner_m[axis] = use->corner_m[axis];
        desc.cell_m[axis] = use->cell_m[axis];
    }
    const size_t count = wk_volume_cell_count(desc.size);
    float *values = malloc(sizeof(float) * count);
    for (size_t i = 0; values && i < count; i++)
        values[i] = (float)(use->density * desc.extinction_per_m[i]);
    return wk_volume_adopt(&desc, values, out, err);
}

/* What the layers ask of a grid. */
typedef struct needs {
    double bottom_m, top_m;
    double cloudy_m;        /* the sum of their depths */
    double reach_m;         /* from the camera; infinite if any has no end */
    double cell_m, level_m; /* the finest that any volume has */
    double radius_um, weight;
} needs;

static void add_volume(const wk_volume_use *use, const wk_camera *camera, needs *n)
{
    double far_m[2];
    for (int a = 0; a < 2; a++)
        far_m[a] = fmax(fabs(use->corner_m[a]),
                        fabs(use->corner_m[a] + use->data->desc.size[a] * use->cell_m[a]));
    const double reach_m =
        wk_distance_m((wk_place){camera->lat_deg, camera->lon_deg},
                      (wk_place){use->lat_deg, use->lon_deg}) +
        (use->turn_deg == 0.0 ? fmax(far_m[0], far_m[1]) : hypot(far_m[0], far_m[1]));
    const double fineness = use->has_detail ? 3.0 : 1.0;
    n->reach_m = use->is_periodic ? INFINITY : fmax(n->reach_m, reach_m);
    n->cell_m = fmin(n->cell_m, fmin(use->cell_m[0], use->cell_m[1]) / fineness);
    n->level_m = fmin(n->level_m, use->cell_m[2] / fineness);
}

/* A model's cloud is sampled with the radius that gives its water, ice and all, from its
 * extinction. 0 if the weather is not a model's. */
static double radius_of_water_um(const wk_world *world)
{
    const wk_weather *weather = &world->weather;
    double depth = 0.0, water_kg_m2 = 0.0;
    for (const wk_layer *l = weather->layers; l < weather->layers + weather->layer_count; l++) {
        if (!world->source.cloudscape || !l->has_water || l->volume.data)
            continue;
        depth += l->cover * l->optical_depth;
        water_kg_m2 += wk_layer_water_kg_m2(l);
    }
    return depth > 0.0 ? wk_optical_depth_of_path(WK_STRATUS, 1.0, water_kg_m2) / depth : 0.0;
}

static needs needs_of(const wk_world *world, double ground_m)
{
    wk_part parts[CLOUD_LAYERS];
    const int count = wk_parts_of(world, parts);
    if (count == 0)
        return (needs){ground_m, ground_m + 2.0 * USUAL_LEVEL_M, .reach_m = INFINITY,
                       .cell_m = INFINITY, .level_m = USUAL_LEVEL_M};
    needs n = {INFINITY, -INFINITY, .cell_m = INFINITY, .level_m = USUAL_LEVEL_M};
    for (int i = 0; i < count; i++) {
        const wk_layer *layer = &parts[i].layer;
        double slab_m[2];
        if (layer->volume.data) {
            wk_volume_slab_m(&layer->volume, slab_m);
            add_volume(&layer->volume, &world->camera, &n);
        } else if (parts[i].stratum) {
            wk_cloud_layer shape = wk_varied_recipe(&parts[i]).shape;
            wk_varied_shape(world, &(wk_footprint){0}, &parts[i], ground_m, &shape);
            slab_m[0] = fmax(shape.bottom_m, ground_m - 2.0 * USUAL_LEVEL_M);
            slab_m[1] = fmax(shape.top_m, ground_m);
            /* Its slab is mostly clear air. */
            n.cloudy_m -= 0.7 * (slab_m[1] - slab_m[0]);
            n.reach_m = INFINITY;
        } else {
            const wk_cloud_layer shape = wk_recipe_of(&parts[i], ground_m).shape;
            slab_m[0] = fmin(fmax(shape.bottom_m, ground_m - 2.0 * USUAL_LEVEL_M), layer->base_m);
            slab_m[1] = shape.top_m;
            n.reach_m = INFINITY;
        }
        n.bottom_m = fmin(n.bottom_m, slab_m[0]);
        n.top_m = fmax(n.top_m, slab_m[1]);
        n.cloudy_m += slab_m[1] - slab_m[0];
        /* One radius serves all: that of the droplets with the most optical depth. */
        if (layer->genus > WK_CIRROSTRATUS && layer->cover * layer->optical_depth > n.weight) {
            n.weight = layer->cover * layer->optical_depth;
            n.radius_um = layer->radius_um > 0.0 ? layer->radius_um : 0.0;
        }
    }
    n.radius_um = radius_of_water_um(world) > 0.0 ? radius_of_water_um(world) : n.radius_um;
    return n;
}

wk_status wk_export_lay_out(const wk_world *world, const wk_grid_desc *asked, double floor_m,
                            wk_volume_desc *grid, wk_error *err)
{
    const needs n = needs_of(world, floor_m);
    double extent_m = asked->extent_m, cell_m = asked->cell_m, level_m = asked->level_m;
    if (extent_m == 0.0)
        extent_m = isfinite(n.reach_m) ? 2.0 * n.reach_m
                   : cell_m > 0.0      ? fmin(WK_EXPORT_USUAL_EXTENT_M, USUAL_SIDE * cell_m)
                                       : WK_EXPORT_USUAL_EXTENT_M;
    if (cell_m == 0.0)
        cell_m = fmax(extent_m / USUAL_SIDE, isfinite(n.reach_m) ? n.cell_m : 5.0);
    const double height_m = n.top_m - n.bottom_m;
    if (level_m == 0.0)
        level_m = ceil(fmax(fmin(n.level_m, cell_m),
                            fmax(height_m / USUAL_LEVELS, n.cloudy_m / USUAL_CLOUDY_LEVELS)));
    const double bottom_m = level_m * floor(n.bottom_m / level_m);
    const double side = ceil(extent_m / cell_m - 1e-6);
    const double size[3] = {side, side, ceil((n.top_m - bottom_m) / level_m)};
    wk_error cause;
    if (wk_volume_check_size(size, &cause) != WK_OK)
        return WK_FAIL(err, WK_ERR_ARGUMENT, "with an extent of %g m and a cell of %g,%g m, %s",
                       extent_m, cell_m, level_m, cause.message);
    *grid = (wk_volume_desc){.size = {(int)side, (int)side, (int)size[2]},
                             .corner_m = {-0.5 * side * cell_m, -0.5 * side * cell_m, bottom_m},
                             .cell_m = {cell_m, cell_m, level_m},
                             .radius_um = n.radius_um};
    return WK_OK;
}

wk_status wk_export_sample(wk_device *device, const wk_footprint *view, wk_params *params,
                           const wk_volume_desc *grid, wk_volume **out, wk_error *err)
{
    float *values = malloc(sizeof(float) * wk_volume_cell_count(grid->size));
    if (!values)
        return WK_FAIL_MEMORY(err);
    const int side = grid->size[0];
    const size_t columns = (size_t)side * side;
    const double turn = view->turn_deg * WK_RAD_PER_DEG;
    wk_sampling *sampling = &params->medium.sampling;
    *sampling = (wk_sampling){
        .side = side,
        .samples = (int)wk_clamp(round(grid->cell_m[2] / SAMPLE_SPACING_M), 2.0, MOST_SAMPLES),
        .cell_m = (float)grid->cell_m[0],
        .east = {(float)cos(turn), (float)-sin(turn)}};
    wk_device_reserve(device, WK_BUFFER_scratch, columns);
    for (int k = 0; k < grid->size[2]; k++) {
        sampling->from_m = (float)wk_volume_face_m(grid, k);
        sampling->to_m = (float)wk_volume_face_m(grid, k + 1);
        wk_device_run(device, WK_KERNEL_sample_clouds, params, side, side);
        wk_device_read(device, WK_BUFFER_scratch, 0, columns, values + k * columns);
    }
    const wk_status status = wk_device_finish(device, err);
    if (status == WK_OK)
        return wk_volume_adopt(grid, values, out, err);
    free(values);
    return status;
}
