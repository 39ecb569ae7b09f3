/* Lays splats over a band of the picture, before it is developed, or paints them on an impostor. */
#ifndef WK_KERNELS_SPLATS_COMPOSITE_H
#define WK_KERNELS_SPLATS_COMPOSITE_H

#include "kernels/splats/blend.h"
#include "kernels/view/camera.h"

/* For SQUARE kernels. */
#define load_plane(plane, column, row)                                                             \
    as_float(load_square(picture, picture_index(plane, column, row)))
#define store_plane(plane, column, row, value)                                                     \
    store_square(picture, picture_index(plane, column, row), as_int(value))

FN coat load_coat(int plane, vi column, vi row)
{
    return coat_of(load_colour(plane, column, row), load_plane(plane + 3, column, row));
}

FN void store_coat(int plane, vi column, vi row, coat c)
{
    store_colour(plane, column, row, c.radiance);
    store_plane(plane + 3, column, row, c.cover);
}

/* The band holds sums of samples. */
FN void lay_coat(vi column, vi row, coat c)
{
    if (!some(c.cover + luminance(c.radiance) != 0.0f))
        return;
    v3 added = scaled(c.radiance, load_plane(PLANE_WEIGHT, column, row));
    vf seen = 1.0f - c.cover;
    dim_host(column, row, seen);
    store_plane(PLANE_RADIANCE, column, row,
                added.x + seen * load_plane(PLANE_RADIANCE, column, row));
    store_plane(PLANE_RADIANCE + 1, column, row,
                added.y + seen * load_plane(PLANE_RADIANCE + 1, column, row));
    store_plane(PLANE_RADIANCE + 2, column, row,
                added.z + seen * load_plane(PLANE_RADIANCE + 2, column, row));
}

FN void composite_splats(vi column, vi row)
{
    if (!some(tile_has_splats(tile_at(column, row))))
        return;
    vf ground_m = pick(camera_sees(column, row), load_plane(PLANE_DEPTH, column, row), -FAR_M);
    lay_coat(column, row, blend_splats(column, row, ground_m));
}

/* What the block of a packet meets. */
FN int block_at(vi column, vi row)
{
    return load_one(picture,
                    block_index(first_lane(column) / SAMPLE_BLOCK, first_lane(row) / SAMPLE_BLOCK));
}

/* Where a ridge crosses a pixel, cloud is blended twice: as far as the ridge, and beyond it. */
FN coats blend_over_ground(vi column, vi row, vf front_m, int how)
{
    int block = block_at(column, row);
    vf far_m = splat(FAR_M);
    if (block == BLOCK_GROUND)
        far_m = load_plane(PLANE_DEPTH, column, row);
    if (block == BLOCK_EDGE)
        far_m = load_plane(PLANE_GROUND_FAR, column, row);
    coats sum = blend_parted(column, row, front_m, far_m, how);
    if (block != BLOCK_EDGE)
        return sum;
    vf near_m = load_plane(PLANE_GROUND_NEAR, column, row);
    vm edge = far_m > EDGE_RATIO * near_m;
    if (!some(edge))
        return sum;
    vf nearness =
        load_plane(PLANE_GROUND_NEARNESS, column, row) / load_plane(PLANE_WEIGHT, column, row);
    vf share =
        pick(edge, saturate((nearness - 1.0f / far_m) / (1.0f / near_m - 1.0f / far_m)), 0.0f);
    coats near = blend_parted(column, row, front_m, near_m, how);
    sum.whole = add_coat(add_coat(sum.whole, sum.whole, -share), near.whole, share);
    sum.front = add_coat(add_coat(sum.front, sum.front, -share), near.front, share);
    sum.moment_m = lerp(sum.moment_m, near.moment_m, share);
    return sum;
}

/* Cloud that marched cloud may veil is kept apart, for veil.h. */
FN void composite_cloud(vi column, vi row, int how)
{
    if (P.splats.is_veiled == 0) {
        if (some(tile_has_splats(tile_at(column, row))))
            lay_coat(column, row, blend_over_ground(column, row, splat(0.0f), how).whole);
        return;
    }
    vf front_m = load_plane(PLANE_CLOUD_START, column, row);
    coats sum = blend_over_ground(column, row, front_m, how | BLEND_PARTED);
    if (P.splats.run > 0) {
        sum.moment_m += (1.0f - sum.whole.cover) * load_plane(PLANE_COAT_MOMENT, column, row);
        sum.whole = coat_over(sum.whole, load_coat(PLANE_WHOLE_COAT, column, row));
        sum.front = coat_over(sum.front, load_coat(PLANE_FRONT_COAT, column, row));
    }
    store_coat(PLANE_WHOLE_COAT, column, row, sum.whole);
    store_coat(PLANE_FRONT_COAT, column, row, sum.front);
    store_plane(PLANE_COAT_MOMENT, column, row, sum.moment_m);
}

FN void composite_particles(vi column, vi row)
{
    composite_cloud(column, row, 0);
}

FN void composite_impostors(vi column, vi row)
{
    composite_cloud(column, row, BLEND_IMAGES);
}

/* The view is the impostor's own. */
FN void paint_impostor(vi column, vi row)
{
    vi index = P.splats.image_first + row * P.view.width + column;
    coat c = blend_splats(column, row, splat(FAR_M));
    c.radiance = scaled(c.radiance, 1.0f / P.splats.brightest);
    if (P.splats.run > 0) {
        vi word = load_i(impostors, index);
        v3 roots = v3_of(first_byte(word), second_byte(word), third_byte(word));
        c = add_coat(c, coat_of(multiply(roots, roots), square(fourth_byte(word))),
                     (1.0f - c.cover) * (1.0f / (255.0f * 255.0f)));
    }
    store_i(impostors, index,
            to_byte(vsqrt(c.radiance.x), 0) | to_byte(vsqrt(c.radiance.y), 1) |
                to_byte(vsqrt(c.radiance.z), 2) | to_byte(vsqrt(c.cover), 3));
}

#endif
