/* Reads the tree of shapes. All lanes walk it together, so its words need no gathers. */
#ifndef WK_KERNELS_MAP_SHAPES_H
#define WK_KERNELS_MAP_SHAPES_H

#include "kernels/common/packing.h"

#define MAP_NUMBER(word) as_float(splat_i(load_one(map, word)))
#define MAP_EAST(word) (MAP_NUMBER(word) - P.terrain.nest.eye_x_m)
#define MAP_NORTH(word) (MAP_NUMBER(word) - P.terrain.nest.eye_y_m)
#define PAST_BOX(box) ((box) + load_one(map, (box) + BOX_LENGTH))

/* Within 0.004 of the sRGB curve, for a value from 0 to 1. */
FN vf linear_of(vf coded)
{
    return coded * (0.0125f + coded * (0.6822f + coded * 0.3053f));
}

FN v3 colour_of(vi word)
{
    return v3_of(linear_of(byte_of(word, 0) * (1.0f / 255.0f)),
                 linear_of(byte_of(word, 1) * (1.0f / 255.0f)),
                 linear_of(byte_of(word, 2) * (1.0f / 255.0f)));
}

/* The larger of the gaps along x and y; negative inside. */
FN vf box_gap_m(int box, v3 p)
{
    return vmax(vmax(MAP_EAST(box + BOX_WEST) - p.x, p.x - MAP_EAST(box + BOX_EAST)),
                vmax(MAP_NORTH(box + BOX_SOUTH) - p.y, p.y - MAP_NORTH(box + BOX_NORTH)));
}

/* From p, on the level, to the point whose coordinates begin at a word. */
FN v3 corner_from(v3 p, int word)
{
    return xyz(MAP_EAST(word) - p.x, MAP_NORTH(word + 1) - p.y, 0.0f);
}

/* Positive if b lies to the left of a. */
FN vf turning(v3 a, v3 b)
{
    return a.x * b.y - a.y * b.x;
}

STRUCT(outline)
{
    vf distance_m; /* to its nearest point, or the reach if that is less */
    v3 toward;     /* that point */
    vm inside;     /* by the even-odd rule */
};

FN outline outline_at(int shape, v3 p, vf reach_m, vm live)
{
    vm closed = both(live, splat_i(load_one(map, shape + SHAPE_STYLE) & STYLE_CLOSED) != 0);
    vf least_m2 = square(reach_m);
    vi crossings = splat_i(0);
    v3 way_m = xyz(reach_m, 0.0f, 0.0f);
    int end = PAST_BOX(shape);
    for (int box = shape + SHAPE_WORDS; box < end;) {
        vm near = both(live, box_gap_m(box, p) < reach_m);
        vm eastward =
            both(both(closed, MAP_EAST(box + BOX_EAST) >= p.x),
                 both(MAP_NORTH(box + BOX_SOUTH) <= p.y, MAP_NORTH(box + BOX_NORTH) >= p.y));
        if (!some(either(near, eastward))) {
            box = PAST_BOX(box);
            continue;
        }
        int count = load_one(map, box + BOX_COUNT);
        box += RUN_WORDS;
        v3 a = corner_from(p, box);
        for (int i = 1; i < count; i++) {
            v3 b = corner_from(p, box + 2 * i);
            v3 edge = subtract(b, a);
            v3 nearest = add_scaled(a, edge,
                                    saturate(-(a.x * edge.x + a.y * edge.y) /
                                             (square(edge.x) + square(edge.y) + 1.0e-12f)));
            vf distance_m2 = square(nearest.x) + square(nearest.y);
            vm nearer = both(near, distance_m2 < least_m2);
            least_m2 = pick(nearer, distance_m2, least_m2);
            way_m = xyz(pick(nearer, nearest.x, way_m.x), pick(nearer, nearest.y, way_m.y), 0.0f);
            vm straddles = both(vmin(a.y, b.y) <= 0.0f, vmax(a.y, b.y) > 0.0f);
            crossings +=
                pick_i(both(both(eastward, straddles), turning(a, edge) * edge.y > 0.0f), 1, 0);
            a = b;
        }
        box += 2 * count;
    }
    outline o;
    o.distance_m = vsqrt(least_m2);
    o.toward = unit(xyz(way_m.x + 1.0e-6f, way_m.y, 0.0f));
    o.inside = (crossings & 1) == 1;
    return o;
}

#endif
