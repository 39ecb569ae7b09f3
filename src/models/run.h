/* One model, with the keys of one --cloud value, as it runs. */
#ifndef WK_MODELS_RUN_H
#define WK_MODELS_RUN_H

#include "models/model.h"
#include "volumes/series.h"

/* What a run takes from its scene. */
typedef struct wk_model_scene {
    uint64_t seed;
    double surface_m, wind_from_deg, wind_speed_m_s; /* as in wk_weather */
} wk_model_scene;

/* States that were passed, since a film looks ahead for its exposure and then comes back. */
typedef struct wk_checkpoint {
    void *bytes; /* NULL if there is none */
    int64_t steps;
} wk_checkpoint;

typedef struct wk_model_run {
    const wk_model *model;
    wk_cloud_spec spec;
    void *params;
    wk_particle_cloud *particles; /* its own, if it was given any */

    /* The rest is set by wk_model_run_prepare. */
    wk_model_scene scene;
    wk_weather weather;
    wk_model_setting setting;
    wk_model_box box;
    wk_notes notes;
    void *state;
    int64_t steps;       /* that the state has taken since the end of its spin-up */
    double drift_m_s[2]; /* of the box, along its x and y */
    double *flow_m_s;    /* as in wk_series_desc */
    wk_series *series;   /* NULL until wk_model_run_series */
    wk_checkpoint checkpoints[6];
    int next_checkpoint;
} wk_model_run;

/* For a --cloud value that names a model. On failure *out is NULL. */
wk_status wk_model_run_create(const char *text, wk_model_run **out, wk_error *err);

/* Accepts NULL. Frees the bytes and fields of its files too. */
void wk_model_run_destroy(wk_model_run *run);

/* The file of one of the model's keys, emptied to be read anew. The run starts again. */
wk_key_file *wk_model_run_reopen(wk_model_run *run, const wk_key *key);

/* Makes the state, without spinning it up; or keeps it, if the scene is the same as before. */
wk_status wk_model_run_prepare(wk_model_run *run, const wk_model_scene *scene, int threads,
                               wk_error *err);

/* Takes the state back to before its spin-up. */
wk_status wk_model_run_rewind(wk_model_run *run, wk_error *err);

/* Takes the state to that many steps after its spin-up, from an earlier one if it is further. */
wk_status wk_model_run_seek(wk_model_run *run, int64_t steps, wk_error *err);

/* All of its volumes but their extinction. */
wk_volume_desc wk_model_run_grid(const wk_model_run *run);

wk_status wk_model_run_draw(wk_model_run *run, wk_still *out, wk_error *err);

/* Its cloud at any time. The series belongs to the run. */
wk_status wk_model_run_series(wk_model_run *run, wk_series **out, wk_error *err);

bool wk_model_run_is_periodic(const wk_model_run *run);

#endif
