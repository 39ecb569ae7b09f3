/* The extinction of a layer that is given cell by cell, and the empty space in it. */
#ifndef WK_KERNELS_CLOUDS_VOLUME_H
#define WK_KERNELS_CLOUDS_VOLUME_H

#include "kernels/clouds/volume_detail.h"
#include "kernels/common/ray.h"

/* Steps go this share of a cell past a plane, so that rounding leaves none short of it. */
#define PAST_PLANE 0.00025f

/* Over this distance a ray strays 0.3 m from a straight line. */
#define STRAIGHT_M 2000.0f

/* A point's place in a volume. */
STRUCT(site)
{
    v3 node;     /* in the box, or as near as may be */
    v3 corner;   /* the first node of its brick */
    vf beyond_x; /* cells from there to the point itself */
    vf beyond_y;
    vm outside; /* the box, to the side */
    vf cell_height_m;
    vi first;        /* the brick's values */
    vf most_per_m;   /* and the largest of them; 0 in an empty brick and outside */
    vf radius_m;     /* of the clear ball about an empty brick's centre */
    v3 off_centre_m; /* of the point */
    vf to_floor_m;   /* of the brick */
    vf to_ceiling_m;
};

/* A direction or an offset, along the grid's axes. */
FN v3 along_grid(int index, v3 v)
{
    return v3_of(v.x * GRID.x_axis[0] + v.y * GRID.x_axis[1],
                 v.y * GRID.x_axis[0] - v.x * GRID.x_axis[1], v.z);
}

FN vf node_along(int index, int axis, vf offset_m)
{
    vf node = GRID.eye_node[axis] + offset_m * GRID.cells_per_m[axis];
    if (GRID.is_periodic == 0)
        return node;
    float period = GRID.to_node[axis] - 0.5f;
    return node - period * vfloor((node - 0.5f) * (1.0f / period));
}

FN site find_level(int index, site s, vf altitude_m)
{
    altitude_m = vclamp(altitude_m, LAYER.bottom_m, LAYER.top_m);
    vf height_m = altitude_m - GRID.floor_m;
    float last = scalar_float(BRICK * GRID.bricks[2]) - 0.001f;
    if (GRID.levels_first == 0) {
        s.node.z = vclamp(height_m * GRID.cells_per_m[2], 0.0f, last);
        s.corner.z = vfloor(s.node.z * (1.0f / scalar_float(BRICK))) * scalar_float(BRICK);
        s.cell_height_m = splat(GRID.cell_m[2]);
        s.to_floor_m = (s.node.z - s.corner.z) * GRID.cell_m[2];
        s.to_ceiling_m = scalar_float(BRICK) * GRID.cell_m[2] - s.to_floor_m;
        return s;
    }
    vi level = load_i(cloud_volumes, GRID.bins_first + to_int(height_m * GRID.bins_per_m));
    level += pick_i(altitude_m >= load_f(cloud_volumes, GRID.levels_first + level + 1), 1, 0);
    pair around = load_pair(cloud_volumes, GRID.levels_first + level);
    s.cell_height_m = as_float(around.second) - as_float(around.first);
    s.node.z = vclamp(to_float(level) + (altitude_m - as_float(around.first)) / s.cell_height_m,
                      0.0f, last);
    s.corner.z = vfloor(s.node.z * (1.0f / scalar_float(BRICK))) * scalar_float(BRICK);
    vi lowest = GRID.levels_first + to_int(s.corner.z);
    s.to_floor_m = altitude_m - load_f(cloud_volumes, lowest);
    s.to_ceiling_m = load_f(cloud_volumes, lowest + BRICK) - altitude_m;
    return s;
}

/* For a point in the layer's slab. */
FN site find_site(int index, v3 p)
{
    v3 q = along_grid(index, p);
    vf x = node_along(index, 0, q.x);
    vf y = node_along(index, 1, q.y);
    site s;
    s.node = v3_of(vclamp(x, GRID.from_node[0], GRID.to_node[0]),
                   vclamp(y, GRID.from_node[1], GRID.to_node[1]), splat(0.0f));
    s.corner = scaled(s.node, 1.0f / scalar_float(BRICK));
    s.corner =
        scaled(v3_of(vfloor(s.corner.x), vfloor(s.corner.y), s.corner.z), scalar_float(BRICK));
    s.beyond_x = x - s.node.x;
    s.beyond_y = y - s.node.y;
    s.outside = NO_LANES;
    if (GRID.is_periodic == 0)
        s.outside = vabs(s.beyond_x) + vabs(s.beyond_y) > 0.0f;
    s = find_level(index, s, p.z);

    vf brick =
        (s.corner.z * scalar_float(GRID.bricks[1]) + s.corner.y) * scalar_float(GRID.bricks[0]) +
        s.corner.x;
    pair entry =
        load_pair(cloud_volumes, GRID.table_first + to_int(brick * (2.0f / scalar_float(BRICK))));
    s.first = entry.first;
    s.most_per_m = pick(s.outside, 0.0f, vmax(as_float(entry.second), 0.0f));
    s.radius_m = vmax(-as_float(entry.second), 0.0f);
    float middle = 0.5f * scalar_float(BRICK);
    s.off_centre_m =
        v3_of((x - s.corner.x - middle) * GRID.cell_m[0],
              (y - s.corner.y - middle) * GRID.cell_m[1], 0.5f * (s.to_floor_m - s.to_ceiling_m));
    return s;
}

/* The eight nodes around a point. */
STRUCT(node_cube)
{
    pair planes[2];
    v3 t;
};

FN node_cube nodes_around(site s)
{
    v3 within = subtract(s.node, s.corner);
    v3 low = v3_of(vfloor(within.x), vfloor(within.y), vfloor(within.z));
    vi at = s.first +
            to_int(low.z * scalar_float(BRICK_PLANE) + low.y * scalar_float(BRICK_ROW) + low.x);
    node_cube nodes;
    nodes.t = subtract(within, low);
    nodes.planes[0] = load_pair(cloud_volumes, at);
    nodes.planes[1] = load_pair(cloud_volumes, at + BRICK_PLANE);
    return nodes;
}

/* Of some of each node's bits, from 0 to 1. */
FN vf between_nodes(node_cube nodes, int shift, int mask)
{
    vf planes[2];
    UNROLLED
    for (int k = 0; k < 2; k++) {
        vi west = nodes.planes[k].first >> shift;
        vi east = nodes.planes[k].second >> shift;
        vf south = lerp(to_float(west & mask), to_float(east & mask), nodes.t.x);
        vf north = lerp(to_float((west >> 16) & mask), to_float((east >> 16) & mask), nodes.t.x);
        planes[k] = lerp(south, north, nodes.t.y);
    }
    return vmin(lerp(planes[0], planes[1], nodes.t.z) * (1.0f / scalar_float(mask)), 1.0f);
}

/* Its stride_m is only what detail asks for. */
FN cloud cloud_at_site(int index, site s, v3 p, vf width_m, vm live)
{
    cloud c;
    c.extinction_per_m = splat(0.0f);
    c.stride_m = splat(FAR_M);
    vm filled = both(live, s.most_per_m > 0.0f);
    if (some(filled)) {
        node_cube nodes = nodes_around(s);
        if (GRID.lobe_m > 0.0f) {
            partial f;
            f.share = between_nodes(nodes, 0, 0xff);
            f.solid_per_m = between_nodes(nodes, 8, 0xff) * s.most_per_m;
            c = detailed_at(index, f, along_grid(index, p), width_m, filled);
        } else {
            c.extinction_per_m = between_nodes(nodes, 0, 0xffff) * s.most_per_m;
        }
    }
    vf to_box_m = vsqrt(square(s.beyond_x * GRID.cell_m[0]) + square(s.beyond_y * GRID.cell_m[1]));
    c.clear_m = vmax(s.radius_m - vsqrt(dot3(s.off_centre_m, s.off_centre_m)),
                     pick(s.outside, to_box_m, 0.0f));
    /* A step can only leap deep into cloud through the faces of the box. */
    vf to_face_m = vmin(p.z - LAYER.bottom_m, LAYER.top_m - p.z);
    c.inside_m = pick(c.extinction_per_m > 0.0f, pick(to_face_m < 0.5f, 0.67f * to_face_m, FAR_M),
                      -c.clear_m);
    return c;
}

FN cloud volume_at(int index, site s, v3 p, vf width_m, vm live)
{
    cloud c = cloud_at_site(index, s, p, width_m, live);
    c.stride_m = vmax(0.75f * c.clear_m, vmin(vmin(s.cell_height_m, c.stride_m),
                                              vmin(splat(GRID.cell_m[0]), GRID.cell_m[1])));
    return c;
}

/* How a direction crosses the grid. */
STRUCT(course)
{
    v3 direction; /* along its axes */
    v3 cell_m;    /* the distance in which it crosses a cell along each */
};

FN course course_of(int index, site s, v3 direction)
{
    course way;
    way.direction = along_grid(index, direction);
    way.cell_m = v3_of(GRID.cell_m[0] / vmax(vabs(way.direction.x), 1.0e-9f),
                       GRID.cell_m[1] / vmax(vabs(way.direction.y), 1.0e-9f),
                       s.cell_height_m / vmax(vabs(way.direction.z), 1.0e-9f));
    return way;
}

/* Cells from a node to the end of a range that lies ahead. */
FN vf cells_ahead(vf node, vf from, vf to, vf direction)
{
    return pick(direction > 0.0f, to - node, node - from);
}

/* The part of a line that is within the sides of the box; it ends before it begins if none is. */
FN stretch stretch_in_box(int index, site s, course way)
{
    vf x = cells_ahead(s.node.x + s.beyond_x, splat(GRID.from_node[0]), splat(GRID.to_node[0]),
                       way.direction.x);
    vf y = cells_ahead(s.node.y + s.beyond_y, splat(GRID.from_node[1]), splat(GRID.to_node[1]),
                       way.direction.y);
    stretch inside;
    inside.from_m = vmax((x - (GRID.to_node[0] - GRID.from_node[0])) * way.cell_m.x,
                         (y - (GRID.to_node[1] - GRID.from_node[1])) * way.cell_m.y);
    inside.to_m = vmin(x * way.cell_m.x, y * way.cell_m.y);
    return inside;
}

/* From outside: how far the box is, or FAR_M if the line misses it. */
FN vf distance_to_box_m(stretch inside)
{
    return pick(inside.to_m > vmax(inside.from_m, 0.0f), vclamp(inside.from_m, 0.0f, FAR_M), FAR_M);
}

/* From inside the box: how far a ray goes in its brick, or in the clear ball about that. */
FN vf distance_in_brick_m(int index, site s, course way)
{
    float side = scalar_float(BRICK);
    vf x = cells_ahead(s.node.x, vmax(s.corner.x, GRID.from_node[0]),
                       vmin(s.corner.x + side, GRID.to_node[0]), way.direction.x);
    vf y = cells_ahead(s.node.y, vmax(s.corner.y, GRID.from_node[1]),
                       vmin(s.corner.y + side, GRID.to_node[1]), way.direction.y);
    vf z = pick(way.direction.z > 0.0f, s.to_ceiling_m, s.to_floor_m) / s.cell_height_m;
    vf brick_m = vmin(vmin((x + PAST_PLANE) * way.cell_m.x, (y + PAST_PLANE) * way.cell_m.y),
                      vmin((z + PAST_PLANE) * way.cell_m.z, STRAIGHT_M));
    vf outward_m = dot3(s.off_centre_m, way.direction);
    vf room_m2 = square(s.radius_m) - dot3(s.off_centre_m, s.off_centre_m);
    vf ball_m = vsqrt(square(outward_m) + vmax(room_m2, 0.0f)) - outward_m;
    return vmax(brick_m, pick(room_m2 > 0.0f, ball_m, 0.0f));
}

STRUCT(volume_bound)
{
    vf most_per_m; /* no extinction is larger */
    vf holds_m;    /* over this distance ahead, which is never 0 */
};

/* For a point in the layer's slab, and a unit direction whose z is the ray's climb there. */
FN volume_bound volume_bound_along(int index, v3 p, v3 direction)
{
    site s = find_site(index, p);
    course way = course_of(index, s, direction);
    volume_bound bound;
    bound.most_per_m = s.most_per_m;
    bound.holds_m = distance_in_brick_m(index, s, way);
    if (some(s.outside))
        bound.holds_m = pick(s.outside, distance_to_box_m(stretch_in_box(index, s, way)) + 0.02f,
                             bound.holds_m);
    return bound;
}

#endif
