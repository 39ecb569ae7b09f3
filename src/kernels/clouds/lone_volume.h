/* A quicker walk for a plain volume that is the whole medium. With no other layer to meet and no
 * surface to find, a ray is cut to the box once, and each step reads two points that do not wait
 * for each other. */
#ifndef WK_KERNELS_CLOUDS_LONE_VOLUME_H
#define WK_KERNELS_CLOUDS_LONE_VOLUME_H

#include "kernels/clouds/medium.h"

/* Volumes whose cells can be optically thicker than this need the walk that adapts its steps. */
#define THICKEST_CELL 4.0f

FN bool is_lone_volume(void)
{
    int index = 0;
    return P.medium.layer_count == 1 && is_volume(index) && !uses(FEATURE_SPLATTED) &&
           GRID.lobe_m == 0.0f && GRID.levels_first == 0 &&
           LAYER.most_per_m * GRID.cell_m[2] < THICKEST_CELL;
}

STRUCT(crossing)
{
    stretch inside; /* the sides of the box, and below its top */
    stretch under;  /* its floor */
    course way;     /* at the origin */
};

FN crossing no_crossing(void)
{
    crossing c;
    c.inside.from_m = c.inside.to_m = splat(0.0f);
    c.under = c.inside;
    c.way.direction = c.way.cell_m = grey(splat(0.0f));
    return c;
}

FN crossing crossing_of(ray r, vf from_m, vf end_m)
{
    int index = 0;
    site s = find_site(index, r.origin);
    crossing c;
    c.way = course_of(index, s, r.direction);
    c.under = stretch_below(r, splat(LAYER.bottom_m));
    c.inside = stretch_below(r, splat(LAYER.top_m));
    if (GRID.is_periodic == 0) {
        stretch box = stretch_in_box(index, s, c.way);
        from_m = vmax(from_m, box.from_m);
        end_m = vmin(end_m, box.to_m);
    }
    c.inside.from_m = vmax(c.inside.from_m, from_m);
    c.inside.to_m = vmin(c.inside.to_m, end_m);
    return c;
}

/* The first distance from t_m on at which a ray is in the volume; FAR_M for none. */
FN vf next_inside_m(crossing c, vf t_m)
{
    t_m = pick(t_m < c.under.from_m, t_m, vmax(t_m, c.under.to_m));
    return pick(t_m < c.inside.to_m, t_m, FAR_M);
}

FN vf plain_extinction_per_m(site s)
{
    return between_nodes(nodes_around(s), 0, 0xffff) * s.most_per_m;
}

/* As walk_on, from walk.next_m, by the midpoint rule. Points are `cells` apart. Lanes that are not
 * live move on too, so none may wait. */
FN cloud_walk cross_volume(cloud_walk walk, ray r, crossing c, pace how, vf cells, vm live)
{
    int index = 0;
    vf from_m = vmin(walk.next_m, c.inside.to_m);
    course way = c.way;
    way.direction.z = climb_along(r, walk.t_m);
    vf per_rise = 1.0f / vmax(vabs(way.direction.z), 1.0e-9f);
    way.cell_m.z = GRID.cell_m[2] * per_rise;
    vf cell_m = vmin(vmin(way.cell_m.x, way.cell_m.y), vmin(way.cell_m.z, STRAIGHT_M));
    vf apart_m = vmax(vmin(cells * cell_m, how.most_depth * (1.0f / LAYER.most_per_m)),
                      vmin(how.least_m, LAYER.least_rise_m * per_rise));
    vf face_m = pick(from_m < c.under.from_m, vmin(c.under.from_m, c.inside.to_m), c.inside.to_m);
    vf to_m = vmin(from_m + 2.0f * apart_m * (0.75f + 0.25f * how.stride), face_m);
    vf length_m = to_m - from_m;

    vf first_m = from_m + 0.25f * length_m;
    site first = find_site(index, along(r, first_m));
    vm filled = both(live, first.most_per_m > 0.0f);
    walk.depth = splat(0.0f);
    walk.length_m = splat(0.0f);
    walk.extinction_per_m = splat(0.0f);
    if (some(filled)) {
        site second = find_site(index, along(r, from_m + 0.75f * length_m));
        vf near_per_m = plain_extinction_per_m(first);
        vf far_per_m = plain_extinction_per_m(second);
        walk.extinction_per_m = pick(filled, 0.5f * (near_per_m + far_per_m), 0.0f);
        walk.depth = walk.extinction_per_m * length_m;
        /* Even cloud of this length would have the same centre. */
        walk.length_m = length_m * (0.5f + near_per_m / (near_per_m + far_per_m + 1.0e-20f));
    }
    if (some(unless(live, filled))) {
        way.direction.z = climb_along(r, first_m);
        way.cell_m.z = GRID.cell_m[2] / vmax(vabs(way.direction.z), 1.0e-9f);
        to_m = pick(filled, to_m, first_m + distance_in_brick_m(index, first, way));
    }
    walk.t_m = to_m;
    walk.next_m = next_inside_m(c, to_m);
    return walk;
}

/* The optical depth of a short stretch from a ray's origin, by points a cell or two apart. */
FN vf lone_depth_along(ray r, vf end_m, vf least_m, vm live)
{
    int index = 0;
    vf cell_m = vmin(vmin(splat(GRID.cell_m[0]), GRID.cell_m[1]),
                     GRID.cell_m[2] / vmax(vabs(r.direction.z), 1.0e-3f));
    vf count = vmin(vfloor(end_m / vmax(1.5f * cell_m, least_m)) + 1.0f, 12.0f);
    vf depth = splat(0.0f);
    vf from_m = splat(0.0f);
    for (int i = 0; i < 12 && some(live); i++) {
        /* Steps grow, for what is near matters most. */
        vf share = scalar_float(i + 1) / count;
        vf to_m = end_m * share * (0.6f + 0.4f * share);
        v3 p = along(r, 0.5f * (from_m + to_m));
        depth += pick(both(live, in_slab(index, p.z)),
                      plain_extinction_per_m(find_site(index, p)) * (to_m - from_m), 0.0f);
        from_m = to_m;
        live = both(live, count > scalar_float(i + 1));
    }
    return depth;
}

#endif
