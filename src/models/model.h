/* What a cloud model is. A model is a folder beside this file that defines one wk_model, and a row
 * in models.c. It then works through --cloud NAME[:key=value,...], scene files and wk_scene_set.
 *
 * A model fills a box of cells with extinction. The code around it does the rest: it reads the
 * keys, places the box and lets it drift, fades its sides, scales it to a given optical depth, adds
 * detail finer than a cell, blends between steps, and writes and resumes simulations.
 *
 *     static model    typical, create, draw
 *     stepped model   typical, create, spin_up_steps x step, draw, step, draw, step, draw ...
 *
 * What a model draws is a function of its keys, its setting and the number of steps taken: the same
 * bytes at any thread count, however often it was drawn before, and after a save and a restore.
 *
 * Lengths are metres. x and y run along the box, and are east and north unless the model turns it.
 * x = y = 0 is the scene's camera for a model that says is_placed, so that users can place things;
 * otherwise it is some point nearby that does not follow the camera. Altitudes are above sea level.
 */
#ifndef WK_MODELS_MODEL_H
#define WK_MODELS_MODEL_H

#include "device/cpu/pool.h"
#include "weather/cloud_keys.h"
#include "weather/wind.h"

#include <stdint.h>

#define WK_MODEL_MAX_CELLS (1 << 26)

/* What the common keys default to. */
typedef struct wk_model_typical {
    wk_genus genus;  /* for describe, and the droplets' or crystals' optics */
    double height_m; /* of the cloud's base, above the surface */
    double depth_m;  /* from base to top */
    double cover;
    double extent_m; /* the width of the box */
} wk_model_typical;

/* The common keys with their defaults applied, and what the scene adds. The other common keys are
 * applied outside the model: optical-depth, density, radius, genus, east, north, turn, periodic,
 * detail, age and draw. A model's own key of the same name takes the place of a common one. */
typedef struct wk_model_setting {
    wk_genus genus;
    double base_m, top_m; /* where the cloud should start and end; the box may reach further */
    double cover;         /* to aim for: the share of columns with an optical depth over 0.1 */
    double extent_m;
    struct {
        bool base, top, cover, extent; /* whether the user gave each */
    } has;
    double optical_depth, density;      /* as given, or NaN. They will scale what is drawn */
    double detail;                      /* as given, or NaN */
    const wk_particle_cloud *particles; /* from wk_scene_add_particles, or NULL */
    wk_notes *notes;                    /* for what create assumes or warns of */

    uint64_t seed; /* well mixed, and different for each layer */
    double surface_m;
    /* For wk_wind_at. Only its surface_m, wind_from_deg and wind_speed_m_s are set. */
    const wk_weather *weather;
    wk_pool *pool; /* never NULL */
} wk_model_setting;

/* The grid that a model fills, and how it moves. It never changes after create, which is given it
 * zeroed. */
typedef struct wk_model_box {
    int size[3];        /* at most 4096 x 4096 x 1024, and WK_MODEL_MAX_CELLS in all */
    double corner_m[3]; /* the outer faces of the first cell */
    double cell_m[3];
    double turn_deg;  /* the true bearing of the y axis; x is 90 degrees clockwise of it */
    double radius_um; /* of its droplets; 0 for that of the genus */

    /* The best default: opposite sides join, and the box repeats out to the horizon. Then every
     * camera sees cloud, however far it has drifted. */
    bool is_periodic;
    /* Otherwise cloud fades out over the outer tenth of each side, unless it is whole: nothing in
     * it is cut by a side. */
    bool is_whole;
    bool is_placed; /* the user has put things at x and y */
    double ahead_m; /* for a lone cloud at x = y = 0: how far in front of the camera to put it */
    bool is_smooth; /* detail finer than a cell is then off by default */

    /* The whole box travels with the wind midway between base and top, so a simulation is best run
     * in that frame, on the wind less that one. A grounded box stays, and the wind blows through.
     */
    bool is_grounded;

    double step_s;     /* of weather in one step; 0 for a static model */
    int spin_up_steps; /* taken before the scene starts, so that it opens on grown clouds */
} wk_model_box;

typedef struct wk_model {
    const char *name;

    /* Its own keys fill a record of params_size bytes: see weather/cloud_keys.h. A number that is
     * left out is NaN. The record lives, unchanged, as long as the state. */
    const wk_key *keys;
    int key_count;
    size_t params_size;
    /* May be NULL. With ".ply", --cloud x.ply means this model, with x.ply as its first file key.
     */
    const char *file_suffix;

    /* Called as soon as the keys are typed, before files are read. Refuses keys that conflict or
     * are unstable together: WK_ERR_ARGUMENT, and "cloud KEY is VALUE; expected ...". */
    wk_status (*typical)(const void *params, wk_model_typical *typical, wk_error *err);

    /* Makes the state at step 0, and may refuse keys likewise. The setting lives as long as the
     * state. After a failure, *state is given to destroy unless it is NULL. */
    wk_status (*create)(const void *params, const wk_model_setting *setting, wk_model_box *box,
                        void **state, wk_error *err);
    void (*destroy)(void *state);

    /* Fills the box, which comes zeroed, with the present extinction: 0 to 100 per metre, and 0.02
     * to 0.15 in cumulus. x varies fastest, then y. Clear air must be exactly 0. A cell holds its
     * mean. Detail takes one that is thinner than its neighbours to be partly clear. */
    void (*draw)(void *state, float *extinction_per_m);

    /* May be NULL. A static model's cloud as particles, in the box's x, y and altitude, for
     * draw=particles and for export. They belong to the state. */
    const wk_particle_cloud *(*particles)(const void *state);

    /* The rest is NULL for a static model. */
    void (*step)(void *state);

    /* May be NULL, for none. How fast the pattern at an altitude travels through the box, along its
     * x and y. Times between two steps blend them along this, so that cloud moves and does not
     * ghost. It must not change with time. */
    void (*flow)(const void *state, double altitude_m, double velocity_m_s[2]);

    /* All that step changes, its count of steps included, as saved_size bytes with no pointer and
     * no padding left unset. restore is given a fresh state from create with the same keys and
     * setting, and bytes that save wrote. Raise version whenever those bytes change their meaning.
     */
    size_t (*saved_size)(const void *state);
    void (*save)(const void *state, void *bytes);
    void (*restore)(void *state, const void *bytes);
    int version;
} wk_model;

/* NULL past the last. */
const wk_model *wk_model_at(int index);

#endif
