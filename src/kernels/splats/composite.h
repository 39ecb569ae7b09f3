/* Lays splats over a band of the picture, before it is developed. */
#ifndef WK_KERNELS_SPLATS_COMPOSITE_H
#define WK_KERNELS_SPLATS_COMPOSITE_H

#include "kernels/splats/blend.h"
#include "kernels/view/camera.h"

/* The band holds sums of samples. */
FN void lay_coat(vi column, vi row, coat c)
{
    vf weight = load_f(picture, picture_index(PLANE_WEIGHT, column, row));
    v3 behind = scaled(load_colour(PLANE_RADIANCE, column, row), 1.0f - c.cover);
    store_colour(PLANE_RADIANCE, column, row, add_scaled(behind, c.radiance, weight));
}

FN void composite_splats(vi column, vi row)
{
    if (!some(tile_has_splats(tile_at(column, row))))
        return;
    vf ground_m = load_f(picture, picture_index(PLANE_DEPTH, column, row));
    lay_coat(column, row, blend_splats(column, row, ground_m));
}

#endif
