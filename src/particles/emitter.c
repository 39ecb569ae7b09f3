#include "particles/emitter.h"

#include "base/error.h"
#include "base/geodesy.h"
#include "particles/chance.h"

/* The share of the air that particles may fill: a cell of a lattice then holds a countable number.
 */
#define MOST_FILL 0.003

typedef struct limit {
    const char *name;
    const double *values;
    int count;
    double low, high;
} limit;

/* clang-format off */
#define LIMIT(field, low, high) {#field, &emitter->field, 1, low, high}
#define LIMIT_OF_THREE(field, low, high) {#field, emitter->field, 3, low, high}
/* clang-format on */

static wk_status check_limits(const char *owner, const limit *limits, int count, wk_error *err)
{
    for (const limit *l = limits; l < limits + count; l++)
        for (int i = 0; i < l->count; i++)
            if (!(l->values[i] >= l->low && l->values[i] <= l->high))
                return WK_FAIL(err, WK_ERR_ARGUMENT, "%s's %s is %g; expected %g to %g", owner,
                               l->name, l->values[i], l->low, l->high);
    return WK_OK;
}

static wk_status check_kind(const wk_emitter *emitter, wk_error *err)
{
    const double lobes = emitter->kind.look.lobes;
    const limit limits[] = {
        LIMIT(kind.sizes.least_m, 1e-5, 1e3),
        LIMIT(kind.sizes.most_m, emitter->kind.sizes.least_m, 1e3),
        LIMIT(kind.sizes.scale_m, 0.0, 1e6),
        LIMIT(kind.sizes.power, 0.0, 10.0),
        LIMIT(kind.sizes.shape, -10.0, 100.0),
        LIMIT(kind.forces.density_kg_m3, 0.0, 25e3),
        LIMIT(kind.forces.drag, 0.0, 100.0),
        LIMIT(kind.forces.flutter_m, 0.0, 1e3),
        LIMIT(kind.forces.flutter_hz, 0.0, 100.0),
        LIMIT(kind.forces.tumble_hz, 0.0, 100.0),
        LIMIT_OF_THREE(kind.look.albedo, 0.0, 1.0),
        LIMIT_OF_THREE(kind.look.glow_cd_m2, 0.0, 1e9),
        LIMIT(kind.look.clearness, 0.0, 1.0),
        LIMIT(kind.look.g, -0.9, 0.9),
        LIMIT(kind.look.sparkle, 0.0, 1.0),
        LIMIT(kind.look.flatness, 0.0, 1.0),
        {"kind.look.lobes", &lobes, 1, 0.0, 16.0},
        LIMIT(kind.lifetime_s,
              emitter->shape == WK_EMITTER_AIR && emitter->kind.lifetime_s == 0.0 ? 0.0 : 1e-3,
              1e5),
        LIMIT(kind.growth_m_s, 0.0, 1e3),
    };
    return check_limits("an emitter", limits, WK_COUNT(limits), err);
}

static wk_status check_source(const wk_emitter *emitter, wk_error *err)
{
    const limit limits[] = {
        LIMIT(per_s, 0.0, WK_MAX_LIVE_PARTICLES / emitter->kind.lifetime_s),
        LIMIT(lat_deg, -90.0, 90.0),
        LIMIT(lon_deg, -360.0, 360.0),
        LIMIT(altitude_m, -12e3, 100e3),
        LIMIT_OF_THREE(size_m, 0.0, 100e3),
        LIMIT_OF_THREE(launch_m_s, -1e4, 1e4),
        LIMIT(spread_m_s, 0.0, 1e4),
        LIMIT(start_s, -1e9, 1e9),
        LIMIT(duration_s, 0.0, 1e9),
    };
    return check_limits("an emitter", limits, WK_COUNT(limits), err);
}

static wk_status check_air(const wk_emitter *emitter, const wk_size_classes *sizes, wk_error *err)
{
    double mean_m3 = 0.0;
    for (int i = 0; i < sizes->count; i++)
        mean_m3 += sizes->classes[i].share * WK_PI / 6.0 *
                   pow(wk_class_diameter_m(&sizes->classes[i], 0.5), 3.0);
    const limit limits[] = {
        LIMIT(kind.sizes.most_m, 0.0, 1.0), LIMIT(per_m3, 0.0, MOST_FILL / mean_m3),
        LIMIT(kind.forces.flutter_m, 0.0, 2000.0 * emitter->kind.sizes.least_m)};
    return check_limits("an emitter", limits, WK_COUNT(limits), err);
}

wk_status wk_emitter_check(const wk_emitter *emitter, wk_error *err)
{
    if ((unsigned)emitter->shape > WK_EMITTER_BOX)
        return WK_FAIL(err, WK_ERR_ARGUMENT,
                       "an emitter's shape is %d; expected the air, a point or a box",
                       (int)emitter->shape);
    WK_TRY(check_kind(emitter, err));
    wk_size_classes sizes;
    wk_size_classes_of(&emitter->kind, &sizes);
    for (int i = 0; i < sizes.count; i++)
        WK_TRY(check_limits("an emitter",
                            &(limit){"fall speed", &sizes.classes[i].fall_m_s, 1, -1e5, 1e5}, 1,
                            err));
    return emitter->shape == WK_EMITTER_AIR ? check_air(emitter, &sizes, err)
                                            : check_source(emitter, err);
}

wk_status wk_world_check_particles(const wk_world *world, wk_error *err)
{
    const double count = world->emitter_count;
    const limit limits[] = {
        {"emitter_count", &count, 1, 0.0, WK_MAX_EMITTERS},
        {"shutter_s", &world->shutter_s, 1, 0.0, WK_LONGEST_SHUTTER_S},
        {"aperture_m", &world->aperture_m, 1, 0.0, WK_WIDEST_APERTURE_M},
        {"drop_contrast", &world->drop_contrast, 1, 0.0, WK_MOST_DROP_CONTRAST},
        {"camera.velocity_m_s", world->camera.velocity_m_s, 3, -1e12, 1e12},
        {"video_s", &world->video_s, 1, -1e9, 1e9},
    };
    WK_TRY(check_limits("a world", limits, WK_COUNT(limits), err));
    for (int i = 0; i < world->emitter_count; i++)
        WK_TRY(wk_emitter_check(&world->emitters[i], err));
    return WK_OK;
}

uint64_t wk_emitter_key(const wk_emitter *emitter, const wk_world *world)
{
    /* Kinds of other sizes are not to share their places. */
    const int64_t sizes =
        (int64_t)(1e6 * (emitter->kind.sizes.least_m + emitter->kind.sizes.most_m));
    return wk_chance(wk_chance(world->seed, sizes) ^ emitter->seed, emitter->shape);
}

wk_status wk_emitter_visit(const wk_emitter *emitter, const wk_world *world, double radius_m,
                           wk_particle_visitor visit, void *context, wk_error *err)
{
    WK_TRY(wk_world_check_particles(world, err));
    WK_TRY(wk_emitter_check(emitter, err));
    wk_size_classes sizes;
    wk_size_classes_of(&emitter->kind, &sizes);
    const bool is_air = emitter->shape == WK_EMITTER_AIR;
    const double most_m = is_air ? 200.0 * wk_air_cell_m(&sizes.classes[0]) : INFINITY;
    if (!(radius_m >= 0.0 && radius_m <= most_m))
        return WK_FAIL(err, WK_ERR_ARGUMENT, "the radius is %g m; expected 0 to %g for these sizes",
                       radius_m, most_m);

    const wk_camera *camera = &world->camera;
    const wk_offset eye = wk_project((wk_place){world->anchor_lat_deg, world->anchor_lon_deg},
                                     (wk_place){camera->lat_deg, camera->lon_deg});
    const wk_particle_search search = {.eye_m = {eye.east_m, eye.north_m, camera->altitude_m},
                                       .radius_m = radius_m,
                                       .visit = visit,
                                       .context = context};
    if (!is_air)
        wk_source_search(emitter, world, &sizes, &search);
    for (int i = 0; is_air && i < sizes.count; i++)
        if (!wk_air_search(emitter, world, &sizes, i, &search))
            break;
    return WK_OK;
}
