/* From pixels to rays. */
#ifndef WK_KERNELS_VIEW_CAMERA_H
#define WK_KERNELS_VIEW_CAMERA_H

#include "kernels/common/ray.h"
#include "kernels/view/mirror.h"

FN v3 from_camera(vf right, vf up, vf forward)
{
    v3 direction = scaled(xyz_of(P.view.right), right);
    direction = add_scaled(direction, xyz_of(P.view.up), up);
    return unit(add_scaled(direction, xyz_of(P.view.forward), forward));
}

/* For a point of the band, where the centres of pixels are whole numbers. */
FN ray camera_ray(vf column, vf row)
{
    vf x = (column + 0.5f - 0.5f * scalar_float(P.view.width)) * P.view.scale;
    vf down = row + 0.5f + scalar_float(P.view.band_top) - 0.5f * scalar_float(P.view.height);
    vf y = -down * P.view.scale_y;
    v3 origin = eye_point();
    v3 direction;
    if (P.view.projection == VIEW_PERSPECTIVE) {
        direction = from_camera(x + P.view.centre[0], y + P.view.centre[1], splat(1.0f));
    } else if (P.view.projection == VIEW_PANORAMA) {
        vf pitch = down * (-0.5f / scalar_float(P.view.height));
        direction = from_camera(sin_turns(x) * cos_turns(pitch), sin_turns(pitch),
                                cos_turns(x) * cos_turns(pitch));
    } else if (P.view.projection == VIEW_FISHEYE) {
        vf turns = vmax(vsqrt(x * x + y * y), 1.0e-6f);
        vf spread = pick(turns < 1.0e-3f, 2.0f * PI, sin_turns(turns) / turns);
        direction = from_camera(x * spread, y * spread, cos_turns(turns));
    } else if (P.view.projection == VIEW_MAP) {
        origin = add_scaled(add_scaled(origin, xyz_of(P.view.right), x), xyz_of(P.view.up), y);
        direction = xyz(0.0f, 0.0f, -1.0f);
    } else {
        direction = mirror_direction(column, row);
    }
    return ray_from(origin, direction);
}

/* False outside a fisheye's circle. */
FN vm camera_sees(vi column, vi row)
{
    if (P.view.projection != VIEW_FISHEYE)
        return ALL_LANES;
    vf x = to_float(column) + 0.5f - 0.5f * scalar_float(P.view.width);
    vf y = to_float(row + P.view.band_top) + 0.5f - 0.5f * scalar_float(P.view.height);
    return vsqrt(x * x + y * y) * P.view.scale <= 0.25f;
}

FN vf pixel_width_m(vf t_m)
{
    return P.view.pixel_m + P.view.pixel_rad * t_m;
}

FN vi picture_index(int plane, vi column, vi row)
{
    return (plane * P.view.band_rows + row) * P.view.width + column;
}

FN vf load_pixel(int plane, vi column, vi row)
{
    return as_float(load_square(picture, picture_index(plane, column, row)));
}

FN void store_pixel(int plane, vi column, vi row, vf value)
{
    store_square(picture, picture_index(plane, column, row), as_int(value));
}

FN v3 load_colour(int plane, vi column, vi row)
{
    return v3_of(load_pixel(plane, column, row), load_pixel(plane + 1, column, row),
                 load_pixel(plane + 2, column, row));
}

FN void store_colour(int plane, vi column, vi row, v3 colour)
{
    store_pixel(plane, column, row, colour.x);
    store_pixel(plane + 1, column, row, colour.y);
    store_pixel(plane + 2, column, row, colour.z);
}

/* For what is laid over a band, or lifted from it. */
FN void dim_host(vi column, vi row, vf factor)
{
    if (is_hosted(HOST_FRAME))
        store_colour(PLANE_OF_HOST, column, row,
                     scaled(load_colour(PLANE_OF_HOST, column, row), factor));
}

#endif
