/* Rays over a curved Earth. A point is metres east and north of the eye, and its altitude above sea
 * level. In these coordinates the ground is flat and a ray is a parabola, so no Earth radius is
 * ever subtracted in floats. */
#ifndef WK_KERNELS_COMMON_RAY_H
#define WK_KERNELS_COMMON_RAY_H

#include "kernels/common/maths.h"

#define EARTH_RADIUS_M 6371000.0f

STRUCT(ray)
{
    v3 origin;
    v3 direction;  /* at the origin; unit length */
    vf bend_per_m; /* altitude gains this times the square of the distance; never 0 */
};

FN ray ray_from(v3 origin, v3 direction)
{
    ray r;
    r.origin = origin;
    r.direction = direction;
    r.bend_per_m = vmax(1.0f - square(direction.z), 1.0e-6f) * P.view.half_curvature_per_m;
    return r;
}

FN vf altitude_along(ray r, vf t_m)
{
    return r.origin.z + t_m * (r.direction.z + r.bend_per_m * t_m);
}

/* The sine of the ray's angle above the local horizontal. */
FN vf climb_along(ray r, vf t_m)
{
    return r.direction.z + 2.0f * r.bend_per_m * t_m;
}

FN v3 along(ray r, vf t_m)
{
    return v3_of(r.origin.x + r.direction.x * t_m, r.origin.y + r.direction.y * t_m,
                 altitude_along(r, t_m));
}

FN v3 eye_point(void)
{
    return xyz(P.view.eye_m[0], P.view.eye_m[1], P.view.eye_altitude_m);
}

FN vf distance_from_eye_m(v3 p)
{
    v3 apart = subtract(p, eye_point());
    return vsqrt(dot3(apart, apart));
}

/* The one stretch of a ray that lies below an altitude. It may begin behind the origin, and it is
 * FAR_M to FAR_M if there is none. */
STRUCT(stretch)
{
    vf from_m;
    vf to_m;
};

FN stretch stretch_below(ray r, vf altitude_m)
{
    vf above_m = r.origin.z - altitude_m;
    vf discriminant = square(r.direction.z) - 4.0f * r.bend_per_m * above_m;
    /* This form of the roots subtracts nothing of like size. */
    vf size = vmax(0.5f * (vabs(r.direction.z) + vsqrt(vmax(discriminant, 0.0f))), 1.0e-12f);
    vf q = pick(r.direction.z < 0.0f, size, -size);
    vf a = vclamp(q / r.bend_per_m, -FAR_M, FAR_M);
    vf b = vclamp(above_m / q, -FAR_M, FAR_M);
    stretch s;
    s.from_m = pick(discriminant > 0.0f, vmin(a, b), FAR_M);
    s.to_m = pick(discriminant > 0.0f, vmax(a, b), FAR_M);
    return s;
}

/* The sine of a far body's elevation at a point: the vertical leans as one travels. */
FN vf height_at(v3 p, v3 toward)
{
    return toward.z + (toward.x * p.x + toward.y * p.y) * (1.0f / EARTH_RADIUS_M);
}

FN vf sun_height_at(v3 p)
{
    return height_at(p, xyz_of(P.sun.direction));
}

FN v3 sun_direction_at(v3 p)
{
    float lean_per_m = P.sun.direction[2] * (1.0f / EARTH_RADIUS_M);
    return unit(v3_of(P.sun.direction[0] - lean_per_m * p.x, P.sun.direction[1] - lean_per_m * p.y,
                      sun_height_at(p)));
}

#endif
