/* Small scenes of particle clouds, with the camera at 0,0 and looking north. */
#ifndef WK_TESTS_SPLATTED_H
#define WK_TESTS_SPLATTED_H

#include "support/heaps.h"
#include "support/render.h"

#define WIDTH 96
#define HEIGHT 64
#define PIXELS (WIDTH * HEIGHT)
#define M_PER_DEG 110574.0

static inline void add_particles(wk_scene *scene, const wk_cloud_particle *particles, int count,
                                 const char *keys)
{
    wk_error err;
    wk_particle_cloud *cloud;
    CHECK_OK(
        wk_particle_cloud_create(&(wk_particle_cloud_desc){count, particles, 0.0}, &cloud, &err),
        &err);
    CHECK_OK(wk_scene_add_particles(scene, cloud, keys, &err), &err);
}

static inline void set_stage(wk_scene *scene)
{
    wk_error err;
    CHECK_OK(try_options(scene,
                         OPTIONS("weather=clear", "terrain=flat", "at=0,0,1000msl", "look=0,0",
                                 "sun=120,40", "size=96x64", "quality=draft", "lighting=forward",
                                 "exposure=0", "ground-albedo=0"),
                         &err),
             &err);
}

#endif
