/* The sky with its clouds as seen from low ground, for water to reflect: a stereographic picture
 * of the upper hemisphere, without the sun's disc. */
#ifndef WK_KERNELS_VIEW_MIRROR_H
#define WK_KERNELS_VIEW_MIRROR_H

#include "kernels/common/packing.h"

#define MIRROR_RADIUS (0.5f * scalar_float(MIRROR_SIDE - 1))

FN v3 mirror_direction(vf column, vf row)
{
    vf x = column * (1.0f / MIRROR_RADIUS) - 1.0f;
    vf y = row * (1.0f / MIRROR_RADIUS) - 1.0f;
    return unit(v3_of(x, y, vmax(0.5f * (1.0f - x * x - y * y), 0.01f)));
}

FN v3 mirrored_sky(v3 direction)
{
    vf spread = MIRROR_RADIUS / (1.0f + vabs(direction.z));
    between at =
        grid_between(splat_i(MIRROR_FIRST), MIRROR_SIDE, MIRROR_SIDE,
                     MIRROR_RADIUS + direction.x * spread, MIRROR_RADIUS + direction.y * spread);
    vf channels[3];
    UNROLLED
    for (int c = 0; c < 3; c++) {
        pair near = load_pair(air_tables, at.index + c * MIRROR_SIDE * MIRROR_SIDE);
        pair far = load_pair(air_tables, at.index + (c * MIRROR_SIDE + 1) * MIRROR_SIDE);
        channels[c] = bilinear(as_float, near, far, at);
    }
    return xyz_of(channels);
}

#endif
