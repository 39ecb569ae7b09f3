/* The light that reaches the ground through the air and the clouds. */
#ifndef WK_KERNELS_LIGHT_GROUND_H
#define WK_KERNELS_LIGHT_GROUND_H

#include "kernels/light/beam.h"
#include "kernels/sky/tables.h"

/* The ground and the air see the clouds from afar. Finer cells would show the solver's few
 * directions as so many copies of each cloud. */
#define OPEN_AIR_CELL_M 512.0f

STRUCT(ground_light)
{
    v3 sun; /* irradiance across the beam; the terrain's own shadows are not in it */
    v3 sky; /* diffuse irradiance on open, level ground */
};

/* Only lanes in `sunny` need the sun. */
FN ground_light ground_light_at(v3 p, vf jitter, vm sunny)
{
    v3 sun = daylight_at(p).sun;
    vf width_m = cloud_detail_m(vsqrt(square(p.x) + square(p.y)));
    pace how = beam_pace(vclamp(width_m, 30.0f, 60.0f), vmax(width_m, 50.0f), jitter);
    vf depth =
        beam_depth_along(ray_from(p, sun_direction_at(p)), splat(0.5f * FAR_M), how, 0.2f, sunny);
    diffuse d = diffuse_at(p, OPEN_AIR_CELL_M, jitter);
    ground_light light;
    light.sun = scaled(sun, vexp(-depth));
    light.sky = add_scaled(scaled(sun, PI * d.sun * vmax(1.0f - 2.0f * d.sun_drift.z, 0.0f)),
                           skylight_at(p), d.sky * vmax(1.0f - 2.0f * d.sky_drift, 0.0f));
    return light;
}

#endif
