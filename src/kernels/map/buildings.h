/* Rays against buildings: prisms with level tops, whose walls go down into the ground. Only their
 * outsides count, so an eye within one sees out. */
#ifndef WK_KERNELS_MAP_BUILDINGS_H
#define WK_KERNELS_MAP_BUILDINGS_H

#include "kernels/common/ray.h"
#include "kernels/map/shapes.h"

STRUCT(building_hit)
{
    vm is_met;
    vf t_m;   /* or the end of the ray */
    vi shape; /* in bounds even if none is met */
    v3 wall;  /* from one end to the other, with the building to its left; 0 on a roof */
    vf along; /* the share of that way */
};

/* The part of a stretch of a ray that lies over a box; it ends before it begins if there is none.
 */
FN stretch over_box(int box, ray r, v3 m_per_m, stretch part)
{
    v3 low = multiply(corner_from(r.origin, box + BOX_WEST), m_per_m);
    v3 high = multiply(corner_from(r.origin, box + BOX_EAST), m_per_m);
    part.from_m = vmax(part.from_m, vmax(vmin(low.x, high.x), vmin(low.y, high.y)));
    part.to_m = vmin(part.to_m, vmin(vmax(low.x, high.x), vmax(low.y, high.y)));
    return part;
}

FN building_hit meet_walls(building_hit hit, int shape, ray r, vf from_m, vm live)
{
    vf top_m = MAP_NUMBER(shape + BOX_TOP);
    vf per_level = 1.0f / (square(r.direction.x) + square(r.direction.y) + 1.0e-20f);
    int end = PAST_BOX(shape);
    for (int box = shape + SHAPE_WORDS; box < end;) {
        int count = load_one(map, box + BOX_COUNT);
        box += RUN_WORDS;
        v3 a = corner_from(r.origin, box);
        vf a_left = turning(r.direction, a);
        for (int i = 1; i < count; i++) {
            v3 b = corner_from(r.origin, box + 2 * i);
            vf b_left = turning(r.direction, b);
            vm enters = both(live, both(a_left > 0.0f, b_left <= 0.0f));
            if (some(enters)) {
                vf share = a_left / pick(enters, a_left - b_left, 1.0f);
                vf t_m = pick(enters, dot3(lerp3(a, b, share), r.direction) * per_level, 0.0f);
                enters = both(both(enters, altitude_along(r, t_m) <= top_m),
                              both(t_m > from_m, t_m < hit.t_m));
                hit.is_met = either(hit.is_met, enters);
                hit.t_m = pick(enters, t_m, hit.t_m);
                hit.shape = pick_i(enters, shape, hit.shape);
                hit.wall = pick3(enters, subtract(b, a), hit.wall);
                hit.along = pick(enters, share, hit.along);
            }
            a = b;
            a_left = b_left;
        }
        box += 2 * count;
    }
    return hit;
}

FN building_hit meet_roof(building_hit hit, int shape, ray r, vf from_m, vm live)
{
    vf t_m = stretch_below(r, MAP_NUMBER(shape + BOX_TOP)).from_m;
    v3 p = along(r, vclamp(t_m, 0.0f, 1.0e6f));
    live = both(both(live, box_gap_m(shape, p) < 0.0f), both(t_m > from_m, t_m < hit.t_m));
    if (!some(live))
        return hit;
    live = outline_at(shape, p, splat(0.0f), live).inside;
    hit.is_met = either(hit.is_met, live);
    hit.t_m = pick(live, t_m, hit.t_m);
    hit.shape = pick_i(live, shape, hit.shape);
    hit.wall = pick3(live, grey(splat(0.0f)), hit.wall);
    return hit;
}

FN vf safe_inverse(vf x)
{
    return 1.0f / pick(vabs(x) > 1.0e-12f, x, 1.0e-12f);
}

FN building_hit meet_buildings(ray r, vf from_m, vf to_m, vm live)
{
    building_hit hit;
    hit.is_met = NO_LANES;
    hit.t_m = to_m;
    hit.shape = splat_i(P.map.buildings_first);
    hit.wall = grey(splat(0.0f));
    hit.along = splat(0.0f);
    v3 m_per_m = xyz(safe_inverse(r.direction.x), safe_inverse(r.direction.y), 0.0f);
    vf lowest_at_m = -0.5f * r.direction.z / r.bend_per_m;
    for (int box = P.map.buildings_first; box < P.map.buildings_end;) {
        stretch part;
        part.from_m = from_m;
        part.to_m = hit.t_m;
        part = over_box(box, r, m_per_m, part);
        vf low_m = altitude_along(r, vmin(vmax(lowest_at_m, part.from_m), part.to_m));
        vm near = both(live, both(part.from_m <= part.to_m, low_m <= MAP_NUMBER(box + BOX_TOP)));
        if (some(near) && load_one(map, box + BOX_COUNT) == 0) {
            box += GROUP_WORDS;
            continue;
        }
        if (some(near))
            hit = meet_roof(meet_walls(hit, box, r, from_m, near), box, r, from_m, near);
        box = PAST_BOX(box);
    }
    return hit;
}

/* The distance to the ground, or to a building before it. */
FN vf with_buildings_m(ray r, vf ground_m, vm live)
{
    if (!uses(FEATURE_MAP))
        return ground_m;
    return meet_buildings(r, splat(0.0f), ground_m, live).t_m;
}

/* What with_buildings_m met, given its answer. */
FN building_hit building_at(ray r, vf t_m, vm live)
{
    vf slack_m = 0.01f + 1.0e-4f * t_m;
    return meet_buildings(r, t_m - slack_m, t_m + slack_m, live);
}

FN v3 building_normal(building_hit hit)
{
    return unit(xyz(hit.wall.y, -hit.wall.x, 1.0e-6f));
}

/* 0 where a building hides the sun from a point, or from the wall that it lies on; else 1. */
FN vf building_sunlight(building_hit hit, v3 p, vm live)
{
    v3 sun = sun_direction_at(p);
    vm averted = turning(sun, hit.wall) < 0.0f;
    p.z += 0.02f;
    vm hidden =
        meet_buildings(ray_from(p, sun), splat(0.05f), splat(5.0e3f), unless(live, averted)).is_met;
    return pick(either(averted, hidden), 0.0f, 1.0f);
}

#endif
