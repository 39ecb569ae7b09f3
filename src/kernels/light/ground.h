/* The light that reaches the ground through the air and the clouds. */
#ifndef WK_KERNELS_LIGHT_GROUND_H
#define WK_KERNELS_LIGHT_GROUND_H

#include "kernels/light/beam.h"
#include "kernels/sky/tables.h"

STRUCT(ground_light)
{
    v3 sun; /* irradiance across the beam; the terrain's own shadows are not in it */
    v3 sky; /* diffuse irradiance on open, level ground */
};

/* The share of the beam, with its forward peak, that the clouds let through. */
FN vf beam_share_at(v3 p, vf jitter, vm sunny)
{
    vf width_m = cloud_detail_m(distance_from_eye_m(p));
    pace how = beam_pace(width_m, 30.0f + width_m, jitter);
    /* Above all but thin ice, whose shadows are soft, the field knows the rest. */
    ray r = ray_from(p, sun_direction_at(p));
    vf end_m = splat(0.5f * FAR_M);
    vm relayed =
        both(sunny, both(light_top_m() > P.light.shadows_top_m + 1.0f, r.direction.z > 0.1f));
    vf ice = splat(1.0f);
    if (some(relayed)) {
        vf relay_m = vmax(p.z, P.light.shadows_top_m) + 0.5f;
        end_m = pick(relayed, stretch_below(r, relay_m).to_m, end_m);
        ice = beam_at(along(r, pick(relayed, end_m, 0.0f)), jitter, relayed).transmittance;
    }
    return ice * vexp(-beam_depth_along(r, end_m, how, 0.07f, sunny));
}

/* Only lanes in `sunny` need the sun. */
FN ground_light ground_light_at(v3 p, vf jitter, vm sunny)
{
    v3 sun = daylight_at(p).sun;
    vf share = beam_share_at(p, jitter, sunny);
    diffuse d = diffuse_at(p, 0.5f * OPEN_AIR_CELL_M, jitter);
    ground_light light;
    light.sun = scaled(sun, share);
    v3 above = where_coloured(p, d);
    if (some(above.z > p.z))
        sun = daylight_at(above).sun;
    light.sky = add_scaled(scaled(sun, PI * d.sun_down), skylight_under(p, above), d.sky_down);
    return light;
}

#endif
