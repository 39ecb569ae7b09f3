/* From a model and the keys of its --cloud option to a layer. */
#include "base/error.h"
#include "base/numbers.h"
#include "models/run.h"
#include "weather/rules.h"

#include <stdio.h>
#include <string.h>

/* A box that ends lies at the camera's place, rounded to about a kilometre, and a lone cloud on
 * its heading, rounded too. */
#define STEPS_PER_DEG 100.0
#define HEADING_STEP_DEG 20.0

/* Over a minute of one core for the fastest model, and hours for the slowest. */
#define MOST_CELL_STEPS 1e12

wk_model_scene wk_model_scene_of(const wk_weather_setting *setting, const wk_weather *weather,
                                 int index)
{
    /* Counting only the same model, so that other layers do not change this one. */
    uint64_t bits = setting->seed * WK_MAX_LAYERS + 1;
    for (int i = 0; i < index; i++)
        bits += setting->clouds[i].model == setting->clouds[index].model;
    /* The finaliser of SplitMix64 (Steele, Lea and Flood 2014). */
    bits *= 0x9e3779b97f4a7c15u;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9u;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111ebu;
    return (wk_model_scene){bits ^ bits >> 31, weather->surface_m, weather->wind_from_deg,
                            weather->wind_speed_m_s};
}

static void note_defaults(const wk_model_run *run, wk_note_list *assumed)
{
    const wk_model_setting *setting = &run->setting;
    if (run->box.is_placed || (setting->has.base && setting->has.top && setting->has.cover))
        return;
    wk_note(assumed, "%s%s%s%s%s of the %s: typical for it", setting->has.base ? "" : "base",
            setting->has.base || setting->has.top ? "" : ", ", setting->has.top ? "" : "top",
            setting->has.cover || (setting->has.base && setting->has.top) ? "" : ", ",
            setting->has.cover ? "" : "cover", run->model->name);
}

/* It is there when the scene starts, whatever its age. */
static void put_ahead(const wk_model_run *run, const wk_weather_setting *setting,
                      wk_volume_spec *spec, wk_note_list *assumed)
{
    const double heading_deg = HEADING_STEP_DEG * round(setting->heading_deg / HEADING_STEP_DEG);
    spec->east_m = run->box.ahead_m * sin(heading_deg * WK_RAD_PER_DEG);
    spec->north_m = run->box.ahead_m * cos(heading_deg * WK_RAD_PER_DEG);
    wk_note(assumed, "place of the %s: in front of the camera; east=%.0f,north=%.0f keeps it there",
            run->model->name, spec->east_m, spec->north_m);
    const double turn = (run->box.turn_deg + wk_given_or(spec->turn_deg, 0.0)) * WK_RAD_PER_DEG;
    const double age_s = wk_given_or(spec->age_s, 0.0), *drift_m_s = run->drift_m_s;
    spec->east_m -= age_s * (drift_m_s[0] * cos(turn) + drift_m_s[1] * sin(turn));
    spec->north_m -= age_s * (drift_m_s[1] * cos(turn) - drift_m_s[0] * sin(turn));
}

static void place_box(const wk_model_run *run, const wk_weather_setting *setting,
                      wk_volume_spec *spec, wk_note_list *assumed)
{
    if (run->box.is_placed || !isnan(spec->lat_deg) || !isnan(spec->east_m) ||
        !isnan(spec->north_m))
        return;
    wk_place place = {round(setting->place.lat_deg * STEPS_PER_DEG) / STEPS_PER_DEG,
                      round(setting->place.lon_deg * STEPS_PER_DEG) / STEPS_PER_DEG};
    if (run->box.ahead_m > 0.0)
        put_ahead(run, setting, spec, assumed);
    else if (spec->periodic == 1)
        place = setting->anchor;
    spec->lat_deg = place.lat_deg;
    spec->lon_deg = place.lon_deg;
}

static wk_status check_work(const wk_model_run *run, double time_s, wk_error *err)
{
    const double most_s =
        run->box.step_s * fmin(MOST_CELL_STEPS / (double)wk_volume_cell_count(run->box.size), 1e9);
    if (run->box.step_s == 0.0 || time_s <= most_s)
        return WK_OK;
    return WK_FAIL(err, WK_ERR_ARGUMENT,
                   "cloud %s would reach an age of %.0f s; expected at most %.0f s for its grid",
                   run->model->name, time_s, most_s);
}

wk_status wk_model_spec_layer(const wk_weather_setting *setting, int index,
                              const wk_weather *weather, wk_layer *layer, wk_notes *notes,
                              wk_error *err)
{
    wk_cloud_spec spec = setting->clouds[index];
    wk_model_run *run = spec.run;
    const wk_model_scene scene = wk_model_scene_of(setting, weather, index);
    WK_TRY(wk_model_run_prepare(run, &scene, setting->threads, err));
    WK_TRY(check_work(run, wk_given_or(spec.volume.age_s, 0.0) + setting->elapsed_s, err));
    WK_TRY(wk_model_run_series(run, &spec.volume.series, err));
    note_defaults(run, &notes->assumed);
    wk_notes_add(notes, &run->notes);

    spec.base_m = spec.top_m = NAN; /* the model has heeded them */
    spec.volume.data = wk_series_first(spec.volume.series);
    spec.volume.genus = run->setting.genus;
    spec.volume.periodic = wk_model_run_is_periodic(run);
    spec.volume.detail =
        wk_given_or(spec.volume.detail, !run->box.is_smooth && spec.volume.draws_particles != 1);
    place_box(run, setting, &spec.volume, &notes->assumed);
    WK_TRY(wk_volume_spec_layer(&spec, setting, weather, layer, notes, err));
    layer->volume.model = run->model->name;
    if (run->model->particles)
        layer->volume.particles = run->model->particles(run->state);
    return WK_OK;
}
