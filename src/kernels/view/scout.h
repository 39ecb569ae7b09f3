/* Before the first sample of a lone volume: crosses the clear air in front of it once for each
 * block of pixels, instead of once for each ray. */
#ifndef WK_KERNELS_VIEW_SCOUT_H
#define WK_KERNELS_VIEW_SCOUT_H

#include "kernels/clouds/medium.h"
#include "kernels/view/camera.h"

/* From a block's centre to its farthest pixel's, with a margin for the bend of rays. */
#define BLOCK_RADIUS_PIXELS 2.3f

/* For a perspective view. Each leap is through a clear ball that holds the block's whole cone. */
FN void scout_volume(vi block_column, vi block_row)
{
    int index = 0;
    vi left = block_column * SAMPLE_BLOCK;
    vi top = block_row * SAMPLE_BLOCK;
    float middle = 0.5f * scalar_float(SAMPLE_BLOCK - 1);
    ray r = camera_ray(to_float(left) + middle, to_float(top) + middle);
    vf spread = BLOCK_RADIUS_PIXELS * vmax(splat(P.view.scale), P.view.scale_y);
    vf t_m = splat(0.0f);
    vm live = ALL_LANES;
    for (int i = 0; i < 48 && some(live); i++) {
        v3 p = along(r, t_m);
        vf gap_m = vmax(vmax(LAYER.bottom_m - p.z, p.z - LAYER.top_m), 0.0f);
        p.z = vclamp(p.z, LAYER.bottom_m, LAYER.top_m);
        vf clear_m =
            vmax(cloud_at_site(index, find_site(index, p), p, t_m, NO_LANES).clear_m, 0.0f);
        vf leap_m =
            (0.97f * vsqrt(square(gap_m) + square(clear_m)) - spread * t_m) / (1.0f + spread);
        t_m += pick(live, vmax(leap_m, 0.0f), 0.0f);
        live = both(live, both(leap_m > GRID.cell_m[0], t_m < 100.0e3f));
    }
    store_f(picture, picture_index(PLANE_NEAREST_CLOUD, left, top), t_m);
}

#endif
