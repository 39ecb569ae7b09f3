/* What the ground looks like where a ray meets it. */
#ifndef WK_KERNELS_TERRAIN_SURFACE_H
#define WK_KERNELS_TERRAIN_SURFACE_H

#include "kernels/terrain/trace.h"

STRUCT(surface)
{
    v3 position;
    v3 normal;
    v3 albedo;
    vf sun_visibility; /* what the terrain itself leaves of the sun */
    vm water;
};

/* width_m is that of the pixel, across the ray. */
FN surface surface_at(ray r, vf t_m, vf width_m, vm live)
{
    surface s;
    s.position = along(r, t_m);
    s.normal = xyz(0.0f, 0.0f, 1.0f);
    s.albedo = xyz(0.07f, 0.10f, 0.04f);
    s.sun_visibility = splat(1.0f);
    s.water = both(live, width_m < 0.0f);
    return s;
}

#endif
