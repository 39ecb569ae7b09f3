/* Rays against the ground. */
#ifndef WK_KERNELS_TERRAIN_TRACE_H
#define WK_KERNELS_TERRAIN_TRACE_H

#include "kernels/common/ray.h"

/* The distance to the ground, which is known not to be nearer than from_m; FAR_M for none. */
FN vf terrain_trace(ray r, vf from_m, vm live)
{
    stretch below = stretch_below(r, splat(P.terrain.lowest_m));
    return pick(both(live, below.from_m >= from_m), below.from_m, FAR_M);
}

/* The share of the sun's disc that the terrain leaves to a point in the air. Quick and coarse. */
FN vf terrain_shadow_at(v3 p)
{
    return pick(p.z < P.terrain.lowest_m - 1.0f, 0.0f, 1.0f);
}

#endif
