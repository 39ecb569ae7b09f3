/* From particles to cells. */
#ifndef WK_VOLUMES_PARTICLE_GRID_H
#define WK_VOLUMES_PARTICLE_GRID_H

#include "device/cpu/pool.h"
#include "volumes/particle_cloud.h"

#include <welkin/volume.h>

typedef struct wk_particle_grid {
    int size[3]; /* each at most WK_VOLUME_MAX_SIDE */
    double corner_m[3], cell_m[3];
    bool is_periodic; /* sideways */
} wk_particle_grid;

#define WK_UNCOLOURED (-1)

/* Adds the particles' extinction to the cells, times one channel of their colour unless that is
 * WK_UNCOLOURED. Each keeps its whole cross section: what would lie beyond its reach, or outside
 * the grid, goes to its other cells. pool may be NULL. */
void wk_particles_deposit(const wk_cloud_particle *particles, int count, int channel,
                          const wk_particle_grid *grid, wk_pool *pool, float *extinction_per_m);

/* Parts a box into cells that are nearly cubes, as fine as its particles need and as time and
 * memory allow. */
wk_particle_grid wk_particle_grid_fit(const wk_particle_cloud *cloud, const double low_m[3],
                                      const double high_m[3], double least_cell_m);

#endif
