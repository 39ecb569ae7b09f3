/* What lies along the ray through the centre of each pixel. */
#ifndef WK_KERNELS_VIEW_PASSES_H
#define WK_KERNELS_VIEW_PASSES_H

#include "kernels/sky/air.h"
#include "kernels/terrain/surface.h"
#include "kernels/view/camera.h"

FN void trace_passes(vi column, vi row)
{
    vm seen = camera_sees(column, row);
    ray r = camera_ray(to_float(column), to_float(row));
    vf ground_m = terrain_trace(r, splat(0.0f), seen);
    vm grounded = ground_m < FAR_M;
    vf at_m = pick(grounded, ground_m, 0.0f);
    surface s = surface_at(r, at_m, pixel_width_m(at_m), grounded);
    store_f(picture, picture_index(PLANE_CLASS, column, row),
            pick(grounded, pick(s.water, 2.0f, 1.0f), 0.0f));
    store_f(picture, picture_index(PLANE_DEPTH, column, row), pick(grounded, ground_m, INFINITE));
    store_f(picture, picture_index(PLANE_SUN_VISIBILITY, column, row),
            pick(grounded, s.sun_visibility, NOT_A_NUMBER));
}

#endif
