/* The light that reaches the ground through the air and the clouds. */
#ifndef WK_KERNELS_LIGHT_GROUND_H
#define WK_KERNELS_LIGHT_GROUND_H

#include "kernels/sky/tables.h"

STRUCT(ground_light)
{
    v3 sun; /* irradiance across the beam; the terrain's own shadows are not in it */
    v3 sky; /* diffuse irradiance on open, level ground */
};

/* Only lanes in `sunny` need the sun. */
FN ground_light ground_light_at(v3 p, vf jitter, vm sunny)
{
    ground_light light;
    light.sun = scaled(daylight_at(p).sun, pick(both(sunny, jitter >= 0.0f), 1.0f, 0.0f));
    light.sky = skylight_at(p);
    return light;
}

#endif
