/* A stepped model as it is saved: stills at any rising times, and the state to go on from. */
#ifndef WK_MODELS_SIMULATION_H
#define WK_MODELS_SIMULATION_H

#include "models/run.h"

typedef struct wk_simulation {
    wk_model_run *run; /* prepared */
    double gain;       /* that the keys give the extinction; NaN until the spin-up is over */

    /* The model's state at the last step before the last still. */
    unsigned char *saved;
    size_t saved_size;
    int64_t saved_steps;

    wk_still held[2]; /* of an even step and an odd one */
    int64_t held_steps[2];
} wk_simulation;

/* Close it, even after a failure. */
wk_status wk_simulation_open(wk_model_run *run, wk_simulation *simulation, wk_error *err);
void wk_simulation_close(wk_simulation *simulation);

/* Differs between runs whose stills differ. */
uint64_t wk_simulation_identity(const wk_simulation *simulation);

/* All of its stills but their extinction. */
wk_volume_desc wk_simulation_grid(const wk_simulation *simulation);

/* Goes on from the gain, saved and saved_steps of an earlier run. */
void wk_simulation_restore(wk_simulation *simulation);

/* The steps after the spin-up that come before a time of the scene. */
int64_t wk_simulation_steps_to(const wk_simulation *simulation, double time_s);

wk_status wk_simulation_step(wk_simulation *simulation, wk_error *err);

/* Once the run has taken the steps before that time. A box that repeats is rolled back by whole
 * cells to where it started, so its offset stays under a cell. The caller destroys the volume. */
wk_status wk_simulation_still(wk_simulation *simulation, double time_s, wk_still *out,
                              wk_error *err);

#endif
