/* Runs a cloud model, and saves it as a time series. Part of libwelkin-io. */
#ifndef WELKIN_SIMULATION_H
#define WELKIN_SIMULATION_H

#include <welkin/scene.h>

#define WK_SIMULATION_MAX_TIMES 100000

/* All zeros is valid. */
typedef struct wk_simulation_desc {
    /* Called before each step and each saved time. Returning false stops the run. */
    bool (*progress)(void *user, double share_done);
    void *progress_user;
} wk_simulation_desc;

typedef struct wk_simulation_result {
    int time_count;    /* in the file */
    int kept_count;    /* of those, from an earlier run */
    double duration_s; /* from the first to the last */
    char keys[96];     /* of "cloud", that make the file look like the model itself */
} wk_simulation_result;

/* Writes the first stepped model of the option "cloud" as CF NetCDF, for the options "duration",
 * "interval" and "resume". The scene must be loaded. desc and result may be NULL.
 *
 * The file is written like wk_file_write. A run that progress stops fails with WK_ERR_OUTPUT; it
 * still leaves the times that it has done, to be resumed, unless they would replace another run. */
WK_API wk_status wk_scene_simulate(wk_scene *scene, const char *path,
                                   const wk_simulation_desc *desc, wk_simulation_result *result,
                                   wk_error *err);

#endif
