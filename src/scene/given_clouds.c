/* Cloud that a program gives a scene from memory, in place of a file. */
#include "base/error.h"
#include "models/run.h"
#include "scene/scene.h"

#include <stdio.h>
#include <stdlib.h>

static wk_status add_cloud(wk_scene *scene, const char *kind, const char *keys, wk_error *err)
{
    char *value;
    if (asprintf(&value, "%s:%s", kind, keys ? keys : "") < 0)
        return WK_FAIL_MEMORY(err);
    const wk_status status = wk_scene_set(scene, "cloud", value, err);
    free(value);
    return status;
}

/* There must be one. */
static wk_entry *give_to_last_cloud(wk_scene *scene)
{
    wk_entry *entry = &scene->entries[scene->entry_count - 1];
    while (!wk_entry_is(entry, "cloud"))
        entry--;
    entry->is_given_data = true;
    return entry;
}

wk_status wk_scene_add_volume(wk_scene *scene, wk_volume *volume, const char *keys, wk_error *err)
{
    const wk_status status = add_cloud(scene, WK_GIVEN_VOLUME, keys, err);
    if (status == WK_OK)
        give_to_last_cloud(scene)->volume = volume;
    else
        wk_volume_destroy(volume);
    return status;
}

wk_status wk_scene_set_cloud_field(wk_scene *scene, const char *key, wk_volume *field,
                                   wk_error *err)
{
    wk_model_run *run = NULL;
    for (int i = 0; i < scene->entry_count; i++)
        run = wk_entry_is(&scene->entries[i], "cloud") ? scene->entries[i].run : run;
    const wk_key *row = run ? wk_key_named(run->model->keys, run->model->key_count, key) : NULL;
    if (!row || row->type != WK_KEY_FIELD) {
        wk_volume_destroy(field);
        return WK_FAIL(err, WK_ERR_ARGUMENT,
                       "the last cloud has no field %.80s; expected a model with such a key", key);
    }
    wk_scene_forget_start(scene);
    wk_key_file *file = wk_model_run_reopen(give_to_last_cloud(scene)->run, row);
    *file = (wk_key_file){.field = field};
    return WK_OK;
}

wk_status wk_scene_add_particles(wk_scene *scene, wk_particle_cloud *cloud, const char *keys,
                                 wk_error *err)
{
    const wk_status status = add_cloud(scene, "boxes", keys, err);
    wk_model_run *run = status == WK_OK ? give_to_last_cloud(scene)->run : NULL;
    if (run)
        run->particles = cloud;
    else
        wk_particle_cloud_destroy(cloud);
    return status;
}
