/* A particle cloud, parted into the clusters that are culled, hazed and pictured as one. A cluster
 * is one of its clouds, or a part of a large one. */
#ifndef WK_SPLATS_CLUSTERS_H
#define WK_SPLATS_CLUSTERS_H

#include "splats/octree.h"
#include "volumes/particle_cloud.h"

#define WK_CLUSTER_MOST_PARTICLES 2048

/* A particle's standard deviation over its radius. */
#define WK_SIGMA_PER_RADIUS 0.5f

typedef struct wk_cluster {
    int first, count;  /* in `order` */
    wk_bounds centres; /* of its particles */
    float sigma_m;     /* their root mean square */
} wk_cluster;

/* Lengths are those of the particles, scaled along each axis. All zeros is empty. */
typedef struct wk_clusters {
    wk_ranked *order; /* indices of particles */
    wk_cluster *items;
    wk_bounds *bounds; /* of each, out to the reach of its particles */
    int count;
    wk_octree *octree;
} wk_clusters;

/* Release it even after a failure. */
wk_status wk_clusters_build(const wk_particle_cloud *cloud, const float scale[3], wk_clusters *out,
                            wk_error *err);
void wk_clusters_release(wk_clusters *clusters);

#endif
