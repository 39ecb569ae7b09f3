/* The file of a simulation: a CF time series of extinction, and what resuming it needs. */
#ifndef WK_IO_SIMULATION_FILE_H
#define WK_IO_SIMULATION_FILE_H

#include "io/netcdf_write.h"
#include "models/simulation.h"

/* What a file says of its run, apart from the simulation's own state. */
typedef struct wk_run_record {
    const char *cloud; /* the option's value */
    char setting[160]; /* the seed, wind and surface, in words */
    char keys[96];     /* as in wk_simulation_result */
    double start_s;    /* as wk_world's time_s */
    double interval_s;
    uint64_t identity;
} wk_run_record;

typedef struct wk_simulation_file {
    wk_netcdf_writer writer;
    int extinction, time, offset; /* variables */
    int count;                    /* of times */
} wk_simulation_file;

/* Failures to write are left in the writer's result. */
void wk_simulation_file_append(wk_simulation_file *file, const wk_run_record *record,
                               const wk_simulation *simulation, const wk_still *still);
void wk_simulation_file_finish(wk_simulation_file *file, const wk_simulation *simulation);

/* Checks that an earlier file is of the same run, and gives the simulation its state. An interval
 * of NaN becomes the file's. */
wk_status wk_simulation_file_resume(const char *path, wk_run_record *record,
                                    wk_simulation *simulation, int *count, wk_error *err);

#endif
