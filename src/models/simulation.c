#include "models/simulation.h"

#include "base/error.h"
#include "base/hash.h"
#include "base/numbers.h"

#include <stdlib.h>
#include <string.h>

wk_status wk_simulation_open(wk_model_run *run, wk_simulation *simulation, wk_error *err)
{
    *simulation = (wk_simulation){.run = run, .gain = NAN, .saved_steps = -1};
    WK_TRY(wk_model_run_rewind(run, err));
    simulation->saved_size = run->model->saved_size(run->state);
    simulation->saved = calloc(1, simulation->saved_size);
    return simulation->saved ? WK_OK : WK_FAIL_MEMORY(err);
}

void wk_simulation_close(wk_simulation *simulation)
{
    free(simulation->saved);
    wk_volume_destroy(simulation->held[0].volume);
    wk_volume_destroy(simulation->held[1].volume);
}

/* Files count by what they hold, wherever they lie. */
static uint64_t hash_keys(uint64_t hash, const wk_key *keys, int count, const char *record)
{
    for (const wk_key *key = keys; key < keys + count; key++) {
        const char *field = record + key->offset;
        if (key->type == WK_KEY_NUMBER) {
            hash = wk_hash(hash, field, sizeof(double));
        } else if (key->type == WK_KEY_LIST) {
            const int items = *(const int *)(record + key->count_offset);
            hash = WK_HASH(hash, items);
            for (int i = 0; i < items; i++)
                hash = hash_keys(hash, key->parts, key->part_count, field + i * key->item_size);
        } else {
            const wk_key_file *file = (const wk_key_file *)field;
            hash = wk_hash(hash, file->bytes, file->size);
            if (file->field)
                hash = wk_hash(hash, file->field->extinction_per_m,
                               sizeof(float) * wk_volume_cell_count(file->field->desc.size));
        }
    }
    return hash;
}

uint64_t wk_simulation_identity(const wk_simulation *simulation)
{
    const wk_model_run *run = simulation->run;
    const wk_model *model = run->model;
    const wk_model_setting *setting = &run->setting;
    const wk_volume_spec *keys = &run->spec.volume;
    const double numbers[] = {model->version,
                              run->box.step_s,
                              setting->genus,
                              setting->base_m,
                              setting->top_m,
                              setting->cover,
                              setting->extent_m,
                              setting->surface_m,
                              run->drift_m_s[0],
                              run->drift_m_s[1],
                              run->spec.radius_um,
                              run->spec.optical_depth,
                              keys->density,
                              wk_given_or(keys->age_s, 0.0),
                              keys->turn_deg,
                              wk_model_run_is_periodic(run),
                              run->scene.wind_from_deg,
                              run->scene.wind_speed_m_s};
    uint64_t hash = wk_hash(WK_HASH_START, model->name, strlen(model->name));
    hash = wk_hash_words(hash, numbers, 2 * WK_COUNT(numbers));
    hash = WK_HASH(WK_HASH(hash, setting->seed), run->box.size);
    return hash_keys(hash, model->keys, model->key_count, run->params);
}

wk_volume_desc wk_simulation_grid(const wk_simulation *simulation)
{
    const wk_cloud_spec *spec = &simulation->run->spec;
    wk_volume_desc desc = wk_model_run_grid(simulation->run);
    desc.radius_um = wk_given_or(spec->radius_um, desc.radius_um);
    desc.turn_deg += wk_given_or(spec->volume.turn_deg, 0.0);
    return desc;
}

void wk_simulation_restore(wk_simulation *simulation)
{
    wk_model_run *run = simulation->run;
    run->model->restore(run->state, simulation->saved);
    run->steps = simulation->saved_steps;
}

static double steps_at(const wk_simulation *simulation, double time_s)
{
    const wk_model_run *run = simulation->run;
    const double steps = (wk_given_or(run->spec.volume.age_s, 0.0) + time_s) / run->box.step_s;
    return fabs(steps - round(steps)) < 1e-6 ? round(steps) : steps;
}

int64_t wk_simulation_steps_to(const wk_simulation *simulation, double time_s)
{
    return (int64_t)steps_at(simulation, time_s);
}

/* For the present step or a later one, or one that is held. */
static wk_status fetch(wk_simulation *simulation, int64_t steps, const wk_still **out,
                       wk_error *err)
{
    wk_still *slot = &simulation->held[steps % 2];
    *out = slot;
    if (slot->volume && simulation->held_steps[steps % 2] == steps)
        return WK_OK;
    wk_volume_destroy(slot->volume);
    slot->volume = NULL;
    simulation->held_steps[steps % 2] = steps;
    WK_TRY(wk_model_run_seek(simulation->run, steps, err));
    return wk_model_run_draw(simulation->run, slot, err);
}

/* As for a layer, it is that of the first still. */
static wk_status find_gain(wk_simulation *simulation, wk_error *err)
{
    const wk_cloud_spec *spec = &simulation->run->spec;
    if (!isnan(simulation->gain) || simulation->run->steps < 0)
        return WK_OK;
    simulation->gain = wk_given_or(spec->volume.density, 1.0);
    if (isnan(spec->optical_depth))
        return WK_OK;
    const wk_still *first;
    WK_TRY(fetch(simulation, 0, &first, err));
    simulation->gain = wk_volume_factor_for_depth(first->volume, spec->optical_depth);
    return WK_OK;
}

wk_status wk_simulation_step(wk_simulation *simulation, wk_error *err)
{
    WK_TRY(find_gain(simulation, err));
    return wk_model_run_seek(simulation->run, simulation->run->steps + 1, err);
}

static wk_status finish(const wk_simulation *simulation, const wk_still *drawn, wk_still *out,
                        wk_error *err)
{
    const wk_model_run *run = simulation->run;
    const wk_volume_desc desc = wk_simulation_grid(simulation);
    int roll[2];
    for (int a = 0; a < 2; a++) {
        const double cells =
            wk_model_run_is_periodic(run) ? round(drawn->offset_m[a] / desc.cell_m[a]) : 0.0;
        out->offset_m[a] = drawn->offset_m[a] - cells * desc.cell_m[a];
        roll[a] = (int)(cells - desc.size[a] * floor(cells / desc.size[a]));
    }
    const int width = desc.size[0], length = desc.size[1];
    float *values = malloc(sizeof(float) * wk_volume_cell_count(desc.size));
    const float *from = drawn->volume->extinction_per_m, gain = (float)simulation->gain;
    for (int row = 0; values && row < length * desc.size[2]; row++) {
        float *to = values + (size_t)(row - row % length + (row + roll[1]) % length) * width;
        for (int i = 0; i < width; i++)
            to[i + roll[0] < width ? i + roll[0] : i + roll[0] - width] = gain * *from++;
    }
    return wk_volume_adopt(&desc, values, &out->volume, err);
}

wk_status wk_simulation_still(wk_simulation *simulation, double time_s, wk_still *out,
                              wk_error *err)
{
    wk_model_run *run = simulation->run;
    const int64_t steps = wk_simulation_steps_to(simulation, time_s);
    *out = (wk_still){0};
    WK_TRY(find_gain(simulation, err));
    if (simulation->saved_steps != steps)
        run->model->save(run->state, simulation->saved);
    simulation->saved_steps = steps;

    wk_blend pair = {.gap_s = run->box.step_s,
                     .share = steps_at(simulation, time_s) - (double)steps,
                     .flow_m_s = run->flow_m_s,
                     .wraps = run->box.is_periodic};
    WK_TRY(fetch(simulation, steps, &pair.before, err));
    if (pair.share == 0.0)
        return finish(simulation, pair.before, out, err);
    WK_TRY(fetch(simulation, steps + 1, &pair.after, err));
    wk_still between;
    WK_TRY(wk_blend_stills(&pair, &between, err));
    const wk_status status = finish(simulation, &between, out, err);
    wk_volume_destroy(between.volume);
    return status;
}
