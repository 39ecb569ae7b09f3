/* What a host asks of the scene of its last frame. The answers go to the buffer `hosted`. */
#ifndef WK_KERNELS_HOST_QUERIES_H
#define WK_KERNELS_HOST_QUERIES_H

#include "kernels/light/ground.h"
#include "kernels/view/hosted.h"
#include "kernels/view/passes.h"

FN void store_answer(vi first, v3 three)
{
    store_f(hosted, first, three.x);
    store_f(hosted, first + 1, three.y);
    store_f(hosted, first + 2, three.z);
}

/* Runs once. */
FN void sound_point(vi column, vi row)
{
    vi first = (column + row) * SPOT_WORDS;
    v3 p = xyz_of(P.host.origin_m);
    vf sunlit = beam_share_at(p, splat(0.5f), ALL_LANES) * terrain_shadow_at(p);
    store_answer(first + SPOT_SUN, scaled(daylight_at(p).sun, sunlit));
    store_answer(first + SPOT_TO_SUN, sun_direction_at(p));

    /* One step, of no length. */
    cloud_walk walk =
        walk_on(walk_from(splat(0.0f)), ray_from(p, xyz(0.0f, 0.0f, 1.0f)), splat(0.0f),
                beam_pace(splat(0.0f), splat(1.0f), splat(0.5f)), ALL_LANES);
    vf fall_per_m = curtain_depth_along(ray_from(p, xyz(1.0f, 0.0f, 0.0f)), splat(1.0f), ALL_LANES);
    store_answer(first + SPOT_CLOUD,
                 v3_of(walk.extinction_per_m, fall_per_m, air_at(p.z).extinction.y));
}

/* A row of LEG_COUNT legs. */
FN void sound_ray(vi column, vi row)
{
    vi first = (column + row) * LEG_WORDS;
    ray whole = ray_from(xyz_of(P.host.origin_m), xyz_of(P.host.direction));
    vf start_m = P.host.from_m + to_float(column) * P.host.leg_m;
    ray leg = whole;
    leg.origin = along(whole, start_m);
    leg.direction.z = climb_along(whole, start_m);
    vf length_m = splat(P.host.leg_m);
    store_answer(first + LEG_AIR, air_depth_along(leg, length_m).extinction);
    store_answer(first + LEG_CLOUD, v3_of(sound_clouds(leg, length_m, ALL_LANES).depth,
                                          curtain_depth_along(leg, length_m, ALL_LANES),
                                          terrain_trace(whole, splat(0.0f), ALL_LANES)));
}

/* Rows run to the right of across_m. */
FN void cast_shadows(vi column, vi row)
{
    v3 p = add_scaled(xyz_of(P.host.origin_m), xyz(P.host.across_m[0], P.host.across_m[1], 0.0f),
                      to_float(column));
    p = add_scaled(p, xyz(P.host.across_m[1], -P.host.across_m[0], 0.0f), to_float(row));
    store_hosted(column, row, grey(splat(0.0f)), grey(beam_share_at(p, splat(0.5f), ALL_LANES)));
}

/* From planes of floats, in place. */
FN void pack_surroundings(vi column, vi row)
{
    store_hosted(column, row,
                 v3_of(load_f(hosted, hosted_index(0, column, row)),
                       load_f(hosted, hosted_index(1, column, row)),
                       load_f(hosted, hosted_index(2, column, row))),
                 grey(splat(0.0f)));
}

#endif
