/* What one splat or impostor lays on a pixel. The lanes of a packet share its record. */
#ifndef WK_KERNELS_SPLATS_SHAPES_H
#define WK_KERNELS_SPLATS_SHAPES_H

#include "kernels/common/packing.h"

#define splat_word(record, word) as_float(splat_i(load_one(scratch, (record) + (word))))

STRUCT(coat)
{
    v3 radiance; /* premultiplied */
    vf cover;
};

FN coat coat_of(v3 radiance, vf cover)
{
    coat c;
    c.radiance = radiance;
    c.cover = cover;
    return c;
}

FN coat no_coat(void)
{
    return coat_of(grey(splat(0.0f)), splat(0.0f));
}

FN coat add_coat(coat c, coat more, vf share)
{
    return coat_of(add_scaled(c.radiance, more.radiance, share), c.cover + more.cover * share);
}

FN coat coat_over(coat front, coat back)
{
    return add_coat(front, back, 1.0f - front.cover);
}

/* The integral from 0 of a tent of area 1 that reaches from -1 to 1. */
FN vf under_tent(vf x)
{
    x = vclamp(x, -1.0f, 1.0f);
    return x - 0.5f * x * vabs(x);
}

/* A box seen through that tent. Tents a pixel apart sum to 1, so the thinnest box keeps its area
 * wherever it falls. */
FN vf blurred_box(vf x, vf half_side)
{
    return under_tent(x + half_side) - under_tent(x - half_side);
}

/* Powers stand in for exponentials, whose long chains of operations would set the pace. This is
 * within 0.01 of exp(-r^2 / 2), */
FN vf gaussian(vf radius_squared)
{
    vf root = vmax(1.0f - radius_squared * (1.0f / 64.0f), 0.0f);
    return vmax(square(square(square(square(square(root))))) - GAUSSIAN_FLOOR, 0.0f);
}

/* and this within 0.001 of 1 - exp(-depth). */
FN vf puff_opacity(vf depth)
{
    vf x = vmin(depth, 16.0f) * (1.0f / 16.0f);
    return 1.0f - square(square(square(square(1.0f - x * (1.0f - 0.5f * x)))));
}

/* The share of a splat that lies nearer than a distance. */
FN vf share_before(int record, vf distance_m)
{
    vf ahead_m = distance_m - splat_word(record, SPLAT_DISTANCE);
    return saturate(0.5f + ahead_m * splat_word(record, SPLAT_PER_M));
}

/* For a pixel whose ray ends at end_m. */
FN coat splat_coat(int record, vf column, vf row, vf end_m)
{
    vf x = column - splat_word(record, SPLAT_CENTRE);
    vf y = row - splat_word(record, SPLAT_CENTRE + 1);
    vf u = x * splat_word(record, SPLAT_AXES) + y * splat_word(record, SPLAT_AXES + 1);
    vf v = x * splat_word(record, SPLAT_AXES + 2) + y * splat_word(record, SPLAT_AXES + 3);
    int shape = load_one(scratch, record + SPLAT_SHAPE);
    vf amount = share_before(record, end_m);
    if (shape == SHAPE_STREAK)
        amount *= blurred_box(u, splat_word(record, SPLAT_HALVES)) *
                  blurred_box(v, splat_word(record, SPLAT_HALVES + 1));
    else
        amount *= gaussian(u * u + v * v);
    vf cover = amount * splat_word(record, SPLAT_OPACITY);
    if (shape == SHAPE_PUFF) {
        cover = puff_opacity(cover);
        amount = cover;
    }
    v3 colour = v3_of(splat_word(record, SPLAT_COLOUR), splat_word(record, SPLAT_COLOUR + 1),
                      splat_word(record, SPLAT_COLOUR + 2));
    return coat_of(scaled(colour, amount), cover);
}

FN vf image_map_row(int record, int which, vf column, vf row)
{
    int first = IMAGE_MAP + 3 * which;
    return column * splat_word(record, first) + row * splat_word(record, first + 1) +
           splat_word(record, first + 2);
}

FN coat image_coat(int record, vf column, vf row, vf end_m, vm live)
{
    int columns = load_one(scratch, record + IMAGE_COLUMNS);
    int rows = load_one(scratch, record + IMAGE_ROWS);
    vf per_w = 1.0f / vmax(image_map_row(record, 2, column, row), 1.0e-12f);
    vf u = image_map_row(record, 0, column, row) * per_w;
    vf v = image_map_row(record, 1, column, row) * per_w;
    vf share = share_before(record, end_m);
    live = both(both(live, share > 0.0f),
                both(vabs(2.0f * u - scalar_float(columns - 1)) < scalar_float(columns),
                     vabs(2.0f * v - scalar_float(rows - 1)) < scalar_float(rows)));
    if (!some(live))
        return no_coat();
    u = vclamp(u, 0.0f, scalar_float(columns) - 1.001f);
    v = vclamp(v, 0.0f, scalar_float(rows) - 1.001f);
    between at;
    at.x = vfract(u);
    at.y = vfract(v);
    two_pairs texels = load_patch(impostors, load_one(scratch, record + IMAGE_FIRST), columns, rows,
                                  to_int(u), to_int(v));
    pair near = texels.near;
    pair far = texels.far;
    if (!some(both(live, (near.first | near.second | far.first | far.second) != 0)))
        return no_coat();
    share = pick(live, share * (1.0f / (255.0f * 255.0f)), 0.0f);
    v3 roots = v3_of(bilinear(first_byte, near, far, at), bilinear(second_byte, near, far, at),
                     bilinear(third_byte, near, far, at));
    return coat_of(scaled(multiply(roots, roots), share * splat_word(record, IMAGE_BRIGHTEST)),
                   square(bilinear(fourth_byte, near, far, at)) * share);
}

#endif
