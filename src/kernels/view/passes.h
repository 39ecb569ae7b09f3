/* What lies along the ray through the centre of each pixel. */
#ifndef WK_KERNELS_VIEW_PASSES_H
#define WK_KERNELS_VIEW_PASSES_H

#include "kernels/clouds/medium.h"
#include "kernels/map/buildings.h"
#include "kernels/precipitation/curtain.h"
#include "kernels/sky/air.h"
#include "kernels/terrain/surface.h"
#include "kernels/view/camera.h"

/* As wk_class numbers them. */
#define CLASS_SKY 0
#define CLASS_LAND 1
#define CLASS_WATER 2
#define CLASS_BUILDING 3
#define CLASS_CLOUD 10
#define CLASS_NONE 255

/* A pixel belongs to a cloud from the depth at which ground counts as covered. */
#define CLASS_DEPTH 0.1f

STRUCT(sounding)
{
    vf depth;    /* unscaled */
    vf opaque_m; /* where it reaches 1 */
    vi layer;    /* in which it does, or else in which it reaches CLASS_DEPTH */
};

/* Unlike the picture's walk, this one neither blurs nor stops early. */
FN sounding sound_clouds(ray r, vf end_m, vm live)
{
    sounding s;
    s.depth = splat(0.0f);
    s.opaque_m = splat(FAR_M);
    s.layer = splat_i(0);
    cloud_walk walk = walk_from(splat(0.0f));
    for (int i = 0; i < 3000 && some(live); i++) {
        pace how;
        how.width_m = splat(0.0f);
        how.least_m = 5.0f + 0.7f * P.view.pixel_rad * walk.t_m + 2.0f * s.depth;
        how.most_depth = 0.5f + 0.2f * s.depth;
        how.stride = splat(0.8f);
        walk = walk_on(walk, r, end_m, how, live);
        vf depth = s.depth + walk.depth;
        vm turns_opaque = both(s.depth < 1.0f, depth >= 1.0f);
        s.opaque_m =
            pick(turns_opaque,
                 walk.t_m - walk.length_m * (depth - 1.0f) / vmax(walk.depth, 1.0e-9f), s.opaque_m);
        s.layer = pick_i(either(turns_opaque, both(s.depth < CLASS_DEPTH, depth >= CLASS_DEPTH)),
                         walk.layer, s.layer);
        s.depth = depth;
        live = both(live, walk_goes_on(walk, end_m));
    }
    return s;
}

FN void store_pass(int plane, vi column, vi row, vf value)
{
    store_f(picture, picture_index(plane, column, row),
            pick(camera_sees(column, row), value, NOT_A_NUMBER));
}

FN void trace_passes(vi column, vi row)
{
    vm seen = camera_sees(column, row);
    ray r = camera_ray(to_float(column), to_float(row));
    vf ground_m = with_buildings_m(r, terrain_trace(r, splat(0.0f), seen), seen);
    vm grounded = both(seen, ground_m < FAR_M);
    vf end_m = pick(grounded, ground_m, air_end_m(r));
    vf at_m = pick(grounded, ground_m, 0.0f);
    surface ground = surface_at(r, at_m, pixel_width_m(at_m), grounded);
    vi id = pick_i(ground.water, CLASS_WATER, CLASS_LAND);
    if (uses(FEATURE_MAP)) {
        building_hit hit = building_at(r, at_m, grounded);
        ground.sun_visibility *= building_sunlight(hit, ground.position, grounded);
        vm water =
            drape_at(pinpoint(ground.position, 0.0f), ground.map.water, grounded).water > 0.5f;
        id = pick_i(hit.is_met, CLASS_BUILDING, pick_i(water, CLASS_WATER, CLASS_LAND));
    }
    sounding clouds = sound_clouds(r, end_m, seen);
    vf air_depth_550 = air_depth_along(r, end_m).extinction.y + curtain_depth_along(r, end_m, seen);

    ray to_sun = ray_from(ground.position, sun_direction_at(ground.position));
    vm sunny = both(grounded, ground.sun_visibility > 0.0f);
    vf sun = ground.sun_visibility * vexp(-sound_clouds(to_sun, splat(0.5f * FAR_M), sunny).depth);
    if (P.sky.twilight >= 1.0f) /* the beam is the moon's */
        sun = splat(0.0f);

    vi owner = splat_i(0);
    for (int index = 0; index < P.medium.layer_count; index++)
        owner = pick_i(clouds.layer == index, LAYER.owner, owner);
    id = pick_i(grounded, id, CLASS_SKY);
    id = pick_i(clouds.depth >= pick(grounded, 1.0f, CLASS_DEPTH), CLASS_CLOUD + owner, id);
    store_i(picture, picture_index(PLANE_CLASS, column, row), pick_i(seen, id, CLASS_NONE));
    store_pass(PLANE_DEPTH, column, row, pick(grounded, ground_m, INFINITE));
    store_pass(PLANE_CLOUD_DEPTH, column, row,
               pick(clouds.opaque_m < FAR_M, clouds.opaque_m, INFINITE));
    store_pass(PLANE_CLOUD_OPTICAL_DEPTH, column, row, clouds.depth);
    store_pass(PLANE_TRANSMITTANCE, column, row, vexp(-clouds.depth - air_depth_550));
    store_pass(PLANE_SUN_VISIBILITY, column, row, pick(grounded, sun, 0.0f));
}

#endif
