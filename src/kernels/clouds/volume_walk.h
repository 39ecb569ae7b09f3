/* The length of a step through a volume. Unlike a cloud's stride_m, it knows the direction. */
#ifndef WK_KERNELS_CLOUDS_VOLUME_WALK_H
#define WK_KERNELS_CLOUDS_VOLUME_WALK_H

#include "kernels/clouds/volume.h"

FN vf to_next_plane_m(vf node, vf direction, vf cell_m)
{
    return (cells_ahead(vfract(node), splat(0.0f), splat(1.0f), direction) + PAST_PLANE) * cell_m;
}

/* A face of the box may be a sharp edge, which the trapezoid rule needs a point on each side of. */
FN vf step_to_face_m(vf face_m, vf t_m)
{
    vf margin_m = 0.02f + 2.0e-6f * t_m;
    return pick(face_m > 1.5f * margin_m, face_m - margin_m, face_m + margin_m);
}

/* What the walk asks of a step. */
STRUCT(step_wish)
{
    vf most_m;
    vf least_m; /* overrules that */
    vf scale;   /* multiplies both */
    vm exact;   /* stop at each plane of nodes, between which a column's extinction is linear */
};

FN vf volume_step_m(int index, site s, ray r, vf t_m, step_wish wish, vm live)
{
    course way = course_of(index, s, v3_of(r.direction.x, r.direction.y, climb_along(r, t_m)));
    vf cell_m = vmin(vmin(way.cell_m.x, way.cell_m.y), vmin(way.cell_m.z, STRAIGHT_M));
    if (GRID.lobe_m > 0.0f)
        cell_m = vmin(cell_m, 0.25f * GRID.lobe_m);
    vf step_m = vmax(vmin(cell_m, wish.most_m), wish.least_m) * wish.scale;
    vf least_m = wish.least_m * wish.scale;

    vm exact = both(wish.exact, wish.least_m * (1.0f - vabs(way.direction.z)) < 2.0f * cell_m);
    if (some(both(live, exact))) {
        vf plane_m = vmin(vmin(to_next_plane_m(s.node.x, way.direction.x, way.cell_m.x),
                               to_next_plane_m(s.node.y, way.direction.y, way.cell_m.y)),
                          to_next_plane_m(s.node.z, way.direction.z, way.cell_m.z));
        /* A line across two axes at once meets a curve, which takes more points. */
        vf second_m = vmax(vmin(way.cell_m.x, way.cell_m.y),
                           vmin(vmax(way.cell_m.x, way.cell_m.y), way.cell_m.z));
        step_m = pick(exact, vmin(vmin(step_m, 0.25f * second_m), plane_m + 2.0e-7f * t_m), step_m);
        least_m = pick(exact, 2.0e-7f * t_m, least_m);
    }

    vm filled = s.most_per_m > 0.0f;
    if (some(unless(live, filled)))
        step_m = pick(filled, step_m, vmax(distance_in_brick_m(index, s, way), least_m));

    vf altitude_m = altitude_along(r, t_m);
    vf face_m =
        pick(way.direction.z > 0.0f, LAYER.top_m - altitude_m, altitude_m - LAYER.bottom_m) /
        vmax(vabs(way.direction.z), 1.0e-9f);
    if (GRID.is_periodic != 0)
        return pick(filled, vmin(step_m, step_to_face_m(face_m, t_m)), step_m);
    stretch inside = stretch_in_box(index, s, way);
    step_m = pick(filled, vmin(step_m, step_to_face_m(vmin(face_m, inside.to_m), t_m)), step_m);
    return pick(s.outside, step_to_face_m(distance_to_box_m(inside), t_m), step_m);
}

#endif
