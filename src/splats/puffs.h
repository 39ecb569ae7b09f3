/* From particles to splats. */
#ifndef WK_SPLATS_PUFFS_H
#define WK_SPLATS_PUFFS_H

#include "splats/shading.h"
#include "splats/splats.h"

/* Where a point appears to be on a flat Earth, for rays that are straight. */
static inline void wk_straighten(const wk_view_params *view, const float offset_m[3], float to_m[3])
{
    to_m[0] = offset_m[0];
    to_m[1] = offset_m[1];
    to_m[2] = offset_m[2] -
              view->half_curvature_per_m * (offset_m[0] * offset_m[0] + offset_m[1] * offset_m[1]);
}

/* False if the view does not see the particle. */
bool wk_puff_of(const wk_view_params *view, const wk_lit_particle *particle, wk_splat *puff);

/* Adds the puffs of those that the view sees. False if memory runs out. */
bool wk_puffs_add(const wk_view_params *view, const wk_lit_particle *particles, int count,
                  wk_splats *splats);

#endif
