#include "models/run.h"

#include "base/error.h"
#include "base/numbers.h"
#include "weather/genera.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#define FADING_SHARE 0.1 /* of the width, at each side */
#define LEAST_DEPTH_M 10.0
#define MOST_CHECKPOINT_BYTES ((size_t)64 << 20)

wk_status wk_model_run_create(const char *text, wk_model_run **out, wk_error *err)
{
    wk_model_run *run = *out = calloc(1, sizeof *run);
    if (!run)
        return WK_FAIL_MEMORY(err);
    const wk_status status = wk_model_spec_parse(text, &run->spec, &run->params, err);
    run->model = run->spec.model;
    if (status != WK_OK) {
        free(run);
        *out = NULL;
    }
    return status;
}

static void drop_state(wk_model_run *run)
{
    if (run->state)
        run->model->destroy(run->state);
    run->state = NULL;
}

static void stop(wk_model_run *run)
{
    drop_state(run);
    wk_series_destroy(run->series);
    run->series = NULL;
    free(run->flow_m_s);
    run->flow_m_s = NULL;
    for (int i = 0; i < WK_COUNT(run->checkpoints); i++) {
        free(run->checkpoints[i].bytes);
        run->checkpoints[i].bytes = NULL;
    }
    if (run->setting.pool)
        wk_pool_destroy(run->setting.pool);
    run->setting.pool = NULL;
}

wk_key_file *wk_model_run_reopen(wk_model_run *run, const wk_key *key)
{
    stop(run);
    wk_key_file *file = (wk_key_file *)((char *)run->params + key->offset);
    free((char *)file->bytes);
    wk_volume_destroy((wk_volume *)file->field);
    file->bytes = NULL;
    file->field = NULL;
    return file;
}

void wk_model_run_destroy(wk_model_run *run)
{
    if (!run)
        return;
    stop(run);
    for (int i = 0; i < run->model->key_count; i++)
        if (wk_key_is_file(&run->model->keys[i]))
            wk_model_run_reopen(run, &run->model->keys[i]);
    wk_particle_cloud_destroy(run->particles);
    free(run->params);
    free(run);
}

static wk_status check_files(const wk_model_run *run, wk_error *err)
{
    for (int i = 0; i < run->model->key_count; i++) {
        const wk_key *key = &run->model->keys[i];
        if (!wk_key_is_file(key))
            continue;
        const wk_key_file *file = (const wk_key_file *)((const char *)run->params + key->offset);
        if (*file->path && !file->bytes && !file->field)
            return WK_FAIL(err, WK_ERR_INPUT, "cloud %s %.200s is not loaded; call wk_scene_load",
                           key->name, file->path);
    }
    return WK_OK;
}

/* Under a given top, the cloud is as deep as is typical unless that would take it underground. */
static wk_status settle(wk_model_run *run, wk_error *err)
{
    const wk_cloud_spec *spec = &run->spec;
    wk_model_typical typical = {0};
    WK_TRY(run->model->typical(run->params, &typical, err));
    const double surface_m = run->scene.surface_m, usual_m = surface_m + typical.height_m;
    const double midway_m = fmin(0.5 * (surface_m + spec->top_m), usual_m);
    const double hanging_m = spec->top_m > surface_m + 2.0 * LEAST_DEPTH_M
                                 ? fmax(spec->top_m - typical.depth_m, midway_m)
                                 : spec->top_m - fmin(typical.depth_m, 1000.0);
    const double base_m = wk_given_or(spec->base_m, wk_given_or(hanging_m, usual_m));
    run->weather = (wk_weather){.surface_m = surface_m,
                                .wind_from_deg = run->scene.wind_from_deg,
                                .wind_speed_m_s = run->scene.wind_speed_m_s};
    run->setting = (wk_model_setting){
        .genus = (wk_genus)wk_given_or(spec->volume.genus, typical.genus),
        .base_m = base_m,
        .top_m = wk_given_or(spec->top_m, base_m + typical.depth_m),
        .cover = wk_given_or(spec->cover, typical.cover),
        .extent_m = wk_given_or(spec->volume.extent_m, typical.extent_m),
        .has = {!isnan(spec->base_m), !isnan(spec->top_m), !isnan(spec->cover),
                !isnan(spec->volume.extent_m)},
        .optical_depth = spec->optical_depth,
        .density = spec->volume.density,
        .detail = spec->volume.detail,
        .particles = run->particles,
        .notes = &run->notes,
        .seed = run->scene.seed,
        .surface_m = surface_m,
        .weather = &run->weather,
    };
    return WK_OK;
}

wk_volume_desc wk_model_run_grid(const wk_model_run *run)
{
    wk_volume_desc desc = {.turn_deg = run->box.turn_deg,
                           .radius_um = wk_genus_traits_of(run->setting.genus)->radius_um};
    if (run->box.radius_um > 0.0)
        desc.radius_um = run->box.radius_um;
    memcpy(desc.size, run->box.size, sizeof desc.size);
    memcpy(desc.corner_m, run->box.corner_m, sizeof desc.corner_m);
    memcpy(desc.cell_m, run->box.cell_m, sizeof desc.cell_m);
    return desc;
}

static wk_status blame_model(const wk_model_run *run, wk_status status, const wk_error *cause,
                             wk_error *err)
{
    return status == WK_OK ? WK_OK
                           : WK_FAIL(err, status, "cloud %s: %s", run->model->name, cause->message);
}

static wk_status make_state(wk_model_run *run, wk_error *err)
{
    drop_state(run);
    run->box = (wk_model_box){0};
    run->notes.assumed.count = run->notes.warnings.count = 0;
    wk_status status = run->model->create(run->params, &run->setting, &run->box, &run->state, err);
    run->steps = -run->box.spin_up_steps;
    if (status == WK_OK) {
        const wk_volume_desc desc = wk_model_run_grid(run);
        wk_error cause;
        status = blame_model(run, wk_volume_check_desc(&desc, &cause), &cause, err);
    }
    if (status != WK_OK)
        drop_state(run);
    return status;
}

/* The user's turn is applied later, and must not turn the wind with the box. */
static wk_status find_flow(wk_model_run *run, wk_error *err)
{
    const wk_volume_desc desc = wk_model_run_grid(run);
    run->drift_m_s[0] = run->drift_m_s[1] = 0.0;
    if (!run->box.is_grounded && run->spec.volume.drift != 0)
        wk_wind_along_grid(&run->weather, 0.5 * (run->setting.base_m + run->setting.top_m),
                           desc.turn_deg + wk_given_or(run->spec.volume.turn_deg, 0.0),
                           run->drift_m_s);
    run->flow_m_s = calloc(2 * (size_t)desc.size[2], sizeof(double));
    if (!run->flow_m_s)
        return WK_FAIL_MEMORY(err);
    for (int k = 0; k < desc.size[2]; k++) {
        double *flow_m_s = &run->flow_m_s[2 * k];
        if (run->model->flow)
            run->model->flow(run->state, wk_volume_level_m(&desc, k), flow_m_s);
        flow_m_s[0] += run->drift_m_s[0];
        flow_m_s[1] += run->drift_m_s[1];
    }
    return WK_OK;
}

static bool is_same(double a, double b)
{
    return a == b || (isnan(a) && isnan(b));
}

wk_status wk_model_run_prepare(wk_model_run *run, const wk_model_scene *scene, int threads,
                               wk_error *err)
{
    const wk_model_scene *was = &run->scene;
    if (run->state && run->flow_m_s && was->seed == scene->seed &&
        was->surface_m == scene->surface_m && is_same(was->wind_from_deg, scene->wind_from_deg) &&
        is_same(was->wind_speed_m_s, scene->wind_speed_m_s))
        return WK_OK;
    stop(run);
    run->scene = *scene;
    WK_TRY(check_files(run, err));
    WK_TRY(settle(run, err));
    run->setting.pool = wk_pool_create(threads);
    if (!run->setting.pool)
        return WK_FAIL_MEMORY(err);
    WK_TRY(make_state(run, err));
    return find_flow(run, err);
}

wk_status wk_model_run_rewind(wk_model_run *run, wk_error *err)
{
    return run->state && run->steps == -run->box.spin_up_steps ? WK_OK : make_state(run, err);
}

/* The latest that is not past a step, or NULL. */
static const wk_checkpoint *checkpoint_before(const wk_model_run *run, int64_t steps)
{
    const wk_checkpoint *best = NULL;
    for (int i = 0; i < WK_COUNT(run->checkpoints); i++) {
        const wk_checkpoint *point = &run->checkpoints[i];
        if (point->bytes && point->steps <= steps && (!best || point->steps > best->steps))
            best = point;
    }
    return best;
}

/* Without room for one, going back only takes longer. */
static void keep_checkpoint(wk_model_run *run)
{
    const wk_checkpoint *known = checkpoint_before(run, run->steps);
    const size_t size = run->model->save ? run->model->saved_size(run->state) : 0;
    if (size == 0 || size > MOST_CHECKPOINT_BYTES || (known && known->steps == run->steps))
        return;
    wk_checkpoint *point = &run->checkpoints[run->next_checkpoint];
    run->next_checkpoint = (run->next_checkpoint + 1) % WK_COUNT(run->checkpoints);
    *point = (wk_checkpoint){point->bytes ? point->bytes : malloc(size), run->steps};
    if (point->bytes)
        run->model->save(run->state, point->bytes);
}

wk_status wk_model_run_seek(wk_model_run *run, int64_t steps, wk_error *err)
{
    if (!run->state || steps < run->steps) {
        WK_TRY(make_state(run, err));
        const wk_checkpoint *point = checkpoint_before(run, steps);
        if (point) {
            run->model->restore(run->state, point->bytes);
            run->steps = point->steps;
        }
    }
    for (; run->steps < steps; run->steps++)
        run->model->step(run->state);
    return WK_OK;
}

bool wk_model_run_is_periodic(const wk_model_run *run)
{
    return wk_given_or(run->spec.volume.periodic, run->box.is_periodic) == 1;
}

static float kept_at(int cell, int count)
{
    const double inside = fmin(cell, count - 1 - cell);
    return (float)wk_smooth_step(0.0, FADING_SHARE * count, inside);
}

static void fade_sides(const int size[3], float *extinction_per_m)
{
    float kept[WK_VOLUME_MAX_SIDE];
    for (int i = 0; i < size[0]; i++)
        kept[i] = kept_at(i, size[0]);
    for (int row = 0; row < size[1] * size[2]; row++) {
        const float row_kept = kept_at(row % size[1], size[1]);
        for (int i = 0; i < size[0]; i++)
            *extinction_per_m++ *= row_kept * kept[i];
    }
}

wk_status wk_model_run_draw(wk_model_run *run, wk_still *out, wk_error *err)
{
    const wk_volume_desc desc = wk_model_run_grid(run);
    const double time_s = (double)run->steps * run->box.step_s;
    *out = (wk_still){NULL, {run->drift_m_s[0] * time_s, run->drift_m_s[1] * time_s}};
    float *extinction_per_m = calloc(wk_volume_cell_count(desc.size), sizeof(float));
    if (!extinction_per_m)
        return WK_FAIL_MEMORY(err);
    run->model->draw(run->state, extinction_per_m);
    if (!run->box.is_whole && !(run->box.is_periodic && wk_model_run_is_periodic(run)))
        fade_sides(desc.size, extinction_per_m);
    wk_error cause;
    return blame_model(run, wk_volume_adopt(&desc, extinction_per_m, &out->volume, &cause), &cause,
                       err);
}

static wk_status read_step(void *user, int index, wk_still *out, wk_error *err)
{
    WK_TRY(wk_model_run_seek(user, index, err));
    if (index > 0)
        keep_checkpoint(user);
    return wk_model_run_draw(user, out, err);
}

wk_status wk_model_run_series(wk_model_run *run, wk_series **out, wk_error *err)
{
    if (!run->series) {
        const wk_series_desc desc = {.count = run->box.step_s > 0.0 ? INT_MAX : 1,
                                     .step_s = run->box.step_s,
                                     .flow_m_s = run->flow_m_s,
                                     .drift_m_s = {run->drift_m_s[0], run->drift_m_s[1]},
                                     .wraps = run->box.is_periodic,
                                     .read = read_step,
                                     .user = run};
        wk_still first;
        WK_TRY(read_step(run, 0, &first, err));
        WK_TRY(wk_series_create(&desc, first, &run->series, err));
    }
    *out = run->series;
    return WK_OK;
}
