/* A resumed run copies the earlier times into a new file, so that nothing ever harms the old one.
 */
#include "base/error.h"
#include "base/numbers.h"
#include "io/netcdf_lock.h"
#include "io/output_file.h"
#include "io/simulation_file.h"
#include "io/volume_file.h"
#include "scene/scene.h"
#include "weather/rules.h"

#include <netcdf.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>
#include <welkin/simulation.h>

#define USUAL_DURATION_S 600.0
#define USUAL_INTERVAL_S 10.0

typedef struct job {
    const char *path;
    wk_simulation_desc desc;
    wk_simulation simulation;
    wk_run_record record;
    int kept, wanted; /* times */
    bool may_stop_short;

    wk_simulation_file file;
    int64_t first_steps;
    bool was_stopped;
    wk_status status;
    wk_error *err;
} job;

/* Steps and saved times count for half of the work each. */
static bool goes_on(job *j)
{
    const double last_s = (j->wanted - 1) * j->record.interval_s;
    const double steps = (double)(wk_simulation_steps_to(&j->simulation, last_s) - j->first_steps);
    const double stepped = (double)(j->simulation.run->steps - j->first_steps) / (steps + 1.0);
    const double share = 0.5 * (stepped + (double)j->file.count / j->wanted);
    if (j->desc.progress && !j->was_stopped)
        j->was_stopped = !j->desc.progress(j->desc.progress_user, share);
    return !j->was_stopped;
}

/* The volume is NULL if the run was stopped first. */
static wk_status next_still(job *j, wk_still *still)
{
    const double time_s = j->file.count * j->record.interval_s;
    const int64_t steps = wk_simulation_steps_to(&j->simulation, time_s);
    if (!goes_on(j))
        return WK_OK;
    if (j->file.count < j->kept)
        return wk_volume_file_read(j->path, &(wk_volume_file_desc){.time = j->file.count}, NULL,
                                   still, j->err);
    while (j->simulation.run->steps < steps) {
        WK_TRY(wk_simulation_step(&j->simulation, j->err));
        if (!goes_on(j))
            return WK_OK;
    }
    return wk_simulation_still(&j->simulation, time_s, still, j->err);
}

static wk_status write_times(job *j)
{
    j->first_steps = j->simulation.run->steps;
    while (j->file.count < j->wanted && !j->was_stopped && j->file.writer.result == NC_NOERR) {
        wk_still still = {0};
        /* Other threads may use netCDF-C while the model runs. */
        wk_netcdf_unlock();
        const wk_status status = next_still(j, &still);
        wk_netcdf_lock();
        WK_TRY(status);
        if (still.volume)
            wk_simulation_file_append(&j->file, &j->record, &j->simulation, &still);
        wk_volume_destroy(still.volume);
    }
    if (j->was_stopped && !(j->may_stop_short && j->file.count > j->kept))
        return WK_FAIL(j->err, WK_ERR_OUTPUT, "interrupted; %.300s was not written", j->path);
    wk_simulation_file_finish(&j->file, &j->simulation);
    return WK_OK;
}

static const char *make_file(const char *path, const void *user)
{
    job *j = *(job *const *)user;
    wk_netcdf_writer *w = &j->file.writer;
    if (wk_netcdf_create(w, path)) {
        j->status = write_times(j);
        wk_netcdf_finish(w);
    }
    return w->result != NC_NOERR ? wk_netcdf_failure(w) : j->status != WK_OK ? "" : NULL;
}

static wk_status plan(job *j, const wk_settings *settings)
{
    const bool exists = access(j->path, F_OK) == 0;
    j->may_stop_short = settings->resumes || !exists;
    j->record.identity = wk_simulation_identity(&j->simulation);
    j->record.interval_s = settings->interval_s;
    if (settings->resumes && exists)
        WK_TRY(WK_NETCDF_LOCKED(
            wk_simulation_file_resume(j->path, &j->record, &j->simulation, &j->kept, j->err)));
    j->record.interval_s = wk_given_or(j->record.interval_s, USUAL_INTERVAL_S);
    const double duration_s = wk_given_or(settings->duration_s, USUAL_DURATION_S);
    const double times = ceil(duration_s / j->record.interval_s * (1.0 - 1e-12)) + 1.0;
    if (times > WK_SIMULATION_MAX_TIMES)
        return WK_FAIL(
            j->err, WK_ERR_ARGUMENT,
            "a duration of %g s at an interval of %g s is %.0f times; expected at most %d",
            duration_s, j->record.interval_s, times, WK_SIMULATION_MAX_TIMES);
    j->wanted = (int)times;
    return WK_OK;
}

static wk_status run_job(job *j, const wk_settings *settings)
{
    WK_TRY(plan(j, settings));
    if (j->kept >= j->wanted) {
        j->file.count = j->kept;
        return WK_OK;
    }
    wk_error cause;
    const wk_status written = WK_NETCDF_LOCKED(wk_file_make(j->path, make_file, &j, &cause));
    WK_TRY(j->status);
    if (written != WK_OK)
        return WK_FAIL(j->err, written, "%s", cause.message);
    if (j->was_stopped)
        return WK_FAIL(j->err, WK_ERR_OUTPUT,
                       "interrupted; %.300s holds the first %g s, and --resume goes on from there",
                       j->path, (j->file.count - 1) * j->record.interval_s);
    return WK_OK;
}

static void describe_run(const wk_model_run *run, const wk_world *world, wk_run_record *record)
{
    const wk_volume_spec *keys = &run->spec.volume;
    const wk_weather *weather = &world->weather;
    char wind[48] = "usual", ahead[32] = "";
    if (!isnan(weather->wind_speed_m_s))
        snprintf(wind, sizeof wind, "%.0f,%.3g", weather->wind_from_deg, weather->wind_speed_m_s);
    snprintf(record->setting, sizeof record->setting, "seed %.0f, wind %s, surface at %.0f m",
             (double)world->seed, wind, weather->surface_m);
    if (run->box.ahead_m > 0.0)
        snprintf(ahead, sizeof ahead, ",north=%.0f", run->box.ahead_m);
    snprintf(record->keys, sizeof record->keys, "periodic=%d,detail=%.0f%s",
             wk_model_run_is_periodic(run), wk_given_or(keys->detail, !run->box.is_smooth), ahead);
    record->start_s = world->time_s;
}

static void warn_of_unsaved_keys(const wk_volume_spec *keys, wk_note_list *warnings)
{
    if (!isnan(keys->east_m) || !isnan(keys->north_m) || !isnan(keys->lat_deg) ||
        !isnan(keys->scale) || !isnan(keys->draws_particles))
        wk_note(warnings, "east, north, lat, lon, scale and draw are not saved; give them to the "
                          "file when it is drawn");
}

/* The scene's ground and wind are found without running any model. */
static wk_status prepare(wk_scene *scene, const wk_settings *settings, int index, job *j)
{
    const wk_world *world;
    wk_model_run *run = settings->clouds.specs[index].run;
    scene->leaves_models_out = true;
    const wk_status status = wk_scene_resolve(scene, &world, j->err);
    scene->leaves_models_out = false;
    WK_TRY(status);
    const wk_weather_setting setting = {.clouds = settings->clouds.specs, .seed = world->seed};
    const wk_model_scene model_scene = wk_model_scene_of(&setting, &world->weather, index);
    WK_TRY(wk_model_run_prepare(run, &model_scene, (int)settings->threads, j->err));
    j->record.cloud = wk_scene_get(scene, "cloud", index);
    describe_run(run, world, &j->record);
    warn_of_unsaved_keys(&run->spec.volume, &scene->notes.warnings);
    return wk_simulation_open(run, &j->simulation, j->err);
}

wk_status wk_scene_simulate(wk_scene *scene, const char *path, const wk_simulation_desc *desc,
                            wk_simulation_result *result, wk_error *err)
{
    const wk_settings settings = wk_scene_settings(scene);
    const wk_cloud_spec *specs = settings.clouds.specs;
    int index = 0;
    while (index < settings.clouds.count && !(specs[index].model && specs[index].model->step))
        index++;
    if (index == settings.clouds.count)
        return WK_FAIL(err, WK_ERR_ARGUMENT,
                       "the cloud to simulate is %.200s; expected automaton or lattice",
                       index ? wk_scene_get(scene, "cloud", 0) : "missing");
    job j = {.path = path, .desc = desc ? *desc : (wk_simulation_desc){0}, .err = err};
    wk_status status = prepare(scene, &settings, index, &j);
    if (status == WK_OK)
        status = run_job(&j, &settings);
    wk_simulation_close(&j.simulation);
    if (status == WK_OK && result) {
        *result = (wk_simulation_result){j.file.count, j.kept,
                                         (j.file.count - 1) * j.record.interval_s, ""};
        memcpy(result->keys, j.record.keys, sizeof result->keys);
    }
    return status;
}
