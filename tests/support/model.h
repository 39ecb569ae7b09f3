/* Layers from models and series, for tests. */
#ifndef WK_TESTS_MODEL_H
#define WK_TESTS_MODEL_H

#include "base/hash.h"
#include "support/scene.h"
#include "volumes/volume.h"

/* 64 by 64 by 10 cells, in steps of 5 s. */
#define SMALL_AUTOMATON "automaton:extent=3200,cell=50,base=1000,top=1500"

static inline wk_layer layer_when(wk_scene *scene, double elapsed_s)
{
    wk_scene_seek(scene, elapsed_s);
    const wk_world world = resolved(scene);
    assert_int_equal(world.weather.layer_count, 1);
    return world.weather.layers[0];
}

/* Clears the scene, and leaves it on flat ground with this cloud alone. */
static inline void stage_cloud(wk_scene *scene, const char *cloud)
{
    wk_error err;
    clear_scene(scene);
    wk_scene_seek(scene, 0.0);
    CHECK_OK(try_options(scene, OPTIONS("at=47.3,8.4", "wind=270,8"), &err), &err);
    CHECK_OK(wk_scene_set(scene, "cloud", cloud, &err), &err);
}

static inline uint64_t hash_of_cells(const wk_volume *volume)
{
    return wk_hash(WK_HASH_START, volume->extinction_per_m,
                   sizeof(float) * wk_volume_cell_count(volume->desc.size));
}

#endif
