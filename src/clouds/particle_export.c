/* A world's clouds as one particle cloud, about the camera. */
#include "base/error.h"
#include "base/geodesy.h"
#include "base/numbers.h"
#include "clouds/export.h"
#include "volumes/particle_cloud.h"
#include "volumes/volume.h"

#include <welkin/render.h>

typedef struct gathering {
    wk_particle_list list;
    int cloud_count;
    double radius_um;
    wk_error *err;
} gathering;

/* From the axes of a layer's particles to east, north and altitude. */
typedef struct placing {
    double scale, density;
    double shift_m[3]; /* after scaling */
    double cosine, sine;
    wk_offset origin;
} placing;

static placing placing_of(const wk_volume_use *use, const wk_camera *camera)
{
    const wk_volume_desc *desc = &use->data->desc;
    const wk_place eye = {camera->lat_deg, camera->lon_deg}, place = {use->lat_deg, use->lon_deg};
    const double turn = (use->turn_deg + wk_plane_turn_deg(eye, place)) * WK_RAD_PER_DEG;
    placing to = {.scale = use->cell_m[0] / desc->cell_m[0],
                  .density = use->density,
                  .cosine = cos(turn),
                  .sine = sin(turn),
                  .origin = wk_project(eye, place)};
    for (int a = 0; a < 3; a++)
        to.shift_m[a] = use->corner_m[a] - to.scale * desc->corner_m[a];
    return to;
}

static wk_cloud_particle placed(const placing *to, wk_cloud_particle p)
{
    const double x_m = to->scale * p.centre_m[0] + to->shift_m[0];
    const double y_m = to->scale * p.centre_m[1] + to->shift_m[1];
    p.centre_m[0] = (float)(to->origin.east_m + x_m * to->cosine + y_m * to->sine);
    p.centre_m[1] = (float)(to->origin.north_m + y_m * to->cosine - x_m * to->sine);
    p.centre_m[2] = (float)(to->scale * p.centre_m[2] + to->shift_m[2]);
    p.radius_m = (float)(to->scale * p.radius_m);
    p.density_per_m = (float)fmin(to->density * p.density_per_m, WK_VOLUME_MAX_PER_M);
    return p;
}

/* Takes each cloud, whole, whose middle lies within the square. */
static wk_status gather(gathering *g, const wk_particle_cloud *cloud, const placing *to,
                        double extent_m)
{
    for (int i = 0; i < cloud->group_count; i++) {
        const wk_particle_group *group = &cloud->groups[i];
        wk_cloud_particle middle = {0};
        for (int a = 0; a < 2; a++)
            middle.centre_m[a] = 0.5f * (group->low_m[a] + group->high_m[a]);
        middle = placed(to, middle);
        if (fmaxf(fabsf(middle.centre_m[0]), fabsf(middle.centre_m[1])) > 0.5 * extent_m)
            continue;
        WK_TRY(wk_particle_list_reserve(&g->list, group->count, g->err));
        for (int n = group->first; n < group->first + group->count; n++) {
            g->list.particles[g->list.count] = placed(to, cloud->particles[n]);
            g->list.particles[g->list.count++].cloud = g->cloud_count;
        }
        g->cloud_count++;
    }
    return WK_OK;
}

static wk_status gather_layer(gathering *g, const wk_volume_use *use, const wk_camera *camera,
                              double extent_m)
{
    const placing first = placing_of(use, camera);
    if (!use->is_periodic)
        return gather(g, use->particles, &first, extent_m > 0.0 ? extent_m : INFINITY);
    extent_m = extent_m > 0.0 ? extent_m : WK_EXPORT_USUAL_EXTENT_M;
    const double eye_m[2] = {first.origin.north_m * first.sine - first.origin.east_m * first.cosine,
                             -first.origin.east_m * first.sine -
                                 first.origin.north_m * first.cosine};
    double period_m[2], from[2], count[2];
    for (int a = 0; a < 2; a++) {
        period_m[a] = use->data->desc.size[a] * use->cell_m[a];
        from[a] = floor((eye_m[a] - M_SQRT1_2 * extent_m - use->corner_m[a]) / period_m[a]);
        count[a] = ceil(M_SQRT2 * extent_m / period_m[a]) + 1.0;
    }
    WK_TRY(wk_particle_cloud_check_count(floor(extent_m * extent_m / (period_m[0] * period_m[1])) *
                                             (use->particles->desc.count + 1),
                                         g->err));
    for (int j = 0; j < count[1]; j++) {
        for (int i = 0; i < count[0]; i++) {
            placing repeat = first;
            repeat.shift_m[0] += (from[0] + i) * period_m[0];
            repeat.shift_m[1] += (from[1] + j) * period_m[1];
            WK_TRY(gather(g, use->particles, &repeat, extent_m));
        }
    }
    return WK_OK;
}

static wk_status gather_cells(gathering *g, wk_renderer *renderer, const wk_world *world,
                              const wk_grid_desc *grid)
{
    wk_volume *volume;
    wk_particle_cloud *cloud;
    WK_TRY(wk_renderer_sample_clouds(renderer, world, grid, &volume, g->err));
    wk_status status = wk_particle_cloud_from_volume(volume, 0, &cloud, g->err);
    g->radius_um = volume->desc.radius_um;
    wk_volume_destroy(volume);
    if (status == WK_OK)
        status =
            gather(g, cloud, &(placing){.scale = 1.0, .density = 1.0, .cosine = 1.0}, INFINITY);
    wk_particle_cloud_destroy(cloud);
    return status;
}

/* Layers with particles stay in the world that is sampled, but clear: a generated layer's pattern
 * depends on its place in the list. */
static wk_status gather_world(gathering *g, wk_renderer *renderer, const wk_world *world,
                              const wk_grid_desc *grid)
{
    wk_world rest = *world;
    bool has_cells = false;
    for (int i = 0; i < world->weather.layer_count; i++) {
        wk_layer *layer = &rest.weather.layers[i];
        has_cells |= !layer->volume.particles;
        if (!layer->volume.particles)
            continue;
        WK_TRY(gather_layer(g, &layer->volume, &world->camera, grid->extent_m));
        g->radius_um = layer->radius_um;
        layer->volume.density = 0.0;
        layer->volume.has_detail = false;
    }
    return has_cells ? gather_cells(g, renderer, &rest, grid) : WK_OK;
}

wk_status wk_renderer_sample_particles(wk_renderer *renderer, const wk_world *world,
                                       const wk_grid_desc *grid, wk_particle_cloud **out,
                                       wk_error *err)
{
    *out = NULL;
    gathering g = {.err = err};
    const wk_status status = gather_world(&g, renderer, world, grid);
    return wk_particle_list_finish(&g.list, g.radius_um, status, out, err);
}
