/* An octree over boxes, which culls them against a view and orders them by distance. */
#ifndef WK_SPLATS_OCTREE_H
#define WK_SPLATS_OCTREE_H

#include "splats/sort.h"

#include <stdbool.h>

typedef struct wk_bounds {
    float low_m[3], high_m[3];
} wk_bounds;

/* What an eye sees of a curved Earth, whose points sink by drop_per_m times the square of their
 * level distance. */
typedef struct wk_frustum {
    float eye_m[3];
    int plane_count;
    float planes[4][4]; /* a point p from the eye is inside if planes[i] . (p, 1) >= 0 */
    float drop_per_m;
    float reach_m; /* nothing is seen beyond it */
} wk_frustum;

typedef struct wk_octree wk_octree;

/* Holds nothing, and grows from there. */
wk_bounds wk_bounds_empty(void);
void wk_bounds_enclose(wk_bounds *bounds, const float low_m[3], const float high_m[3]);
void wk_bounds_centre(const wk_bounds *bounds, float centre_m[3]);

/* True of every box that is in view, and of a few beside the frustum's edges. */
bool wk_frustum_meets(const wk_frustum *frustum, const wk_bounds *bounds);

/* Copies the boxes. NULL if memory runs out. */
wk_octree *wk_octree_create(const wk_bounds *boxes, int count);
void wk_octree_destroy(wk_octree *tree);

/* Lists exactly the boxes that meet the frustum, from the nearest centre to the farthest, with that
 * distance as the key. The list lasts until the next call. */
const wk_ranked *wk_octree_cull(wk_octree *tree, const wk_frustum *frustum, int *count);

#endif
