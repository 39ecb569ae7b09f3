/* The light that the ground sends to the eye. */
#ifndef WK_KERNELS_VIEW_GROUND_H
#define WK_KERNELS_VIEW_GROUND_H

#include "kernels/light/ground.h"
#include "kernels/terrain/surface.h"
#include "kernels/view/mirror.h"

FN v3 ground_radiance(ray r, vf t_m, vf width_m, vf jitter, vm live)
{
    surface s = surface_at(r, t_m, width_m, live);
    ground_light light = ground_light_at(s.position, jitter, both(live, s.sun_visibility > 0.0f));
    vf facing = vmax(dot3(s.normal, sun_direction_at(s.position)), 0.0f);
    v3 irradiance = add_scaled(light.sky, light.sun, facing * s.sun_visibility);
    return scaled(multiply(s.albedo, irradiance), 1.0f / PI);
}

#endif
