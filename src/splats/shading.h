/* The light that the particles of clusters send to the eye. Failures stick to the device. */
#ifndef WK_SPLATS_SHADING_H
#define WK_SPLATS_SHADING_H

#include "splats/layers.h"

typedef struct wk_lit_particle {
    float offset_m[3];   /* east, north and up from the eye */
    float sigma_m[2];    /* level, and upright */
    float density_per_m; /* as the eye is to see it */
    float radiance[3];   /* were it opaque, with the air in front of it */
    float ground_m;      /* the altitude of the ground below it */
} wk_lit_particle;

/* A sample of a cluster's light, by which to tell that it has changed. */
typedef struct wk_light_sample {
    float radiance[3];
    float air_per_m;
} wk_light_sample;

/* All zeros is empty. */
typedef struct wk_shader {
    wk_room planes, hazes, particles, samples;
} wk_shader;

/* Lights as many of some clusters as make a batch, and lowers *count to that. Gives their particles
 * in turn, which last until the next batch; NULL after a failure. */
const wk_lit_particle *wk_shade_batch(wk_shader *shader, wk_device *device, const wk_params *params,
                                      const wk_seen_cluster *seen, int *count);

/* One for each cluster; NULL after a failure. */
const wk_light_sample *wk_sample_light(wk_shader *shader, wk_device *device,
                                       const wk_params *params, const wk_seen_cluster *seen,
                                       int count);

void wk_shader_release(wk_shader *shader);

static inline const wk_cluster *wk_cluster_of(const wk_seen_cluster *seen)
{
    return &seen->layer->clusters.items[seen->cluster];
}

#endif
