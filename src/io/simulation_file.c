#include "io/simulation_file.h"

#include "base/error.h"
#include "base/hash.h"
#include "base/timestamp.h"
#include "io/netcdf_file.h"

#include <inttypes.h>
#include <limits.h>
#include <netcdf.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define KEEP(call) wk_netcdf_keep(w, call)

static wk_netcdf_text in_hex(uint64_t bits)
{
    wk_netcdf_text hex;
    snprintf(hex.text, sizeof hex.text, "%016" PRIx64, bits);
    return hex;
}

static void put_number(wk_netcdf_writer *w, int variable, const char *name, double value)
{
    KEEP(nc_put_att_double(w->id, variable, name, NC_DOUBLE, 1, &value));
}

static void put_motion(wk_simulation_file *file, const wk_model_run *run, int times)
{
    wk_netcdf_writer *w = &file->writer;
    int flow = -1, sides = -1;
    KEEP(nc_def_dim(w->id, "xy", 2, &sides));
    KEEP(nc_def_var(w->id, "welkin_flow", NC_DOUBLE, 2, (int[]){w->levels, sides}, &flow));
    WK_PUT_TEXTS(w, flow, "units", "m s-1", "long_name", "velocity of the cloud along x and y");
    put_number(w, flow, "wraps", run->box.is_periodic && wk_model_run_is_periodic(run));
    put_number(w, flow, "drift_x", run->drift_m_s[0]);
    put_number(w, flow, "drift_y", run->drift_m_s[1]);
    KEEP(nc_put_var_double(w->id, flow, run->flow_m_s));
    KEEP(nc_def_var(w->id, "welkin_offset", NC_DOUBLE, 2, (int[]){times, sides}, &file->offset));
    WK_PUT_TEXTS(w, file->offset, "units", "m", "long_name", "shift of the grid along x and y");
}

static void put_header(wk_simulation_file *file, const wk_run_record *record,
                       const wk_model_run *run, const wk_volume_desc *desc)
{
    wk_netcdf_writer *w = &file->writer;
    int times = -1;
    char unit[96];
    snprintf(unit, sizeof unit, "seconds since %s", wk_format_timestamp(record->start_s).text);
    KEEP(nc_def_dim(w->id, "time", NC_UNLIMITED, &times));
    KEEP(nc_def_var(w->id, "time", NC_DOUBLE, 1, &times, &file->time));
    WK_PUT_TEXTS(w, file->time, "units", unit, "axis", "T", "standard_name", "time", "calendar",
                 "proleptic_gregorian");
    file->extinction = wk_netcdf_put_grid(w, desc, times);
    put_motion(file, run, times);
    WK_PUT_TEXTS(w, NC_GLOBAL, "welkin_cloud", record->cloud, "welkin_setting", record->setting,
                 "welkin_keys", record->keys, "welkin_genus", wk_genus_name(run->setting.genus),
                 "welkin_run", in_hex(record->identity).text);
    if (desc->turn_deg != 0.0)
        put_number(w, NC_GLOBAL, "welkin_turn", desc->turn_deg);
    put_number(w, NC_GLOBAL, "welkin_interval", record->interval_s);
}

void wk_simulation_file_append(wk_simulation_file *file, const wk_run_record *record,
                               const wk_simulation *simulation, const wk_still *still)
{
    wk_netcdf_writer *w = &file->writer;
    const wk_volume_desc grid = wk_simulation_grid(simulation);
    if (file->count == 0)
        put_header(file, record, simulation->run, &grid);
    if (memcmp(grid.size, still->volume->desc.size, sizeof grid.size) != 0) {
        KEEP(NC_EEDGE);
        return;
    }
    const size_t start[4] = {(size_t)file->count};
    const size_t count[4] = {1, (size_t)grid.size[2], (size_t)grid.size[1], (size_t)grid.size[0]};
    KEEP(nc_put_var1_double(w->id, file->time, start, &(double){file->count * record->interval_s}));
    KEEP(nc_put_vara_double(w->id, file->offset, start, (size_t[]){1, 2}, still->offset_m));
    KEEP(nc_put_vara_float(w->id, file->extinction, start, count, still->volume->extinction_per_m));
    file->count++;
}

/* A model trusts the state that it is given. */
static wk_netcdf_text checksum(const wk_simulation *simulation, int count)
{
    const uint64_t hash = wk_hash(WK_HASH_START, simulation->saved, simulation->saved_size);
    return in_hex(
        WK_HASH(WK_HASH(WK_HASH(hash, simulation->saved_steps), simulation->gain), count));
}

void wk_simulation_file_finish(wk_simulation_file *file, const wk_simulation *simulation)
{
    wk_netcdf_writer *w = &file->writer;
    int bytes = -1, state = -1;
    KEEP(nc_def_dim(w->id, "state_bytes", simulation->saved_size, &bytes));
    KEEP(nc_def_var(w->id, "welkin_state", NC_UBYTE, 1, &bytes, &state));
    KEEP(nc_def_var_fill(w->id, state, NC_NOFILL, NULL));
    WK_PUT_TEXTS(w, state, "long_name", "state of the model, from which --resume goes on",
                 "checksum", checksum(simulation, file->count).text);
    put_number(w, state, "steps", (double)simulation->saved_steps);
    put_number(w, state, "gain", simulation->gain);
    KEEP(nc_put_var_uchar(w->id, state, simulation->saved));
}

/* 0 unless the variable has one dimension. */
static size_t length_of(const wk_netcdf *file, int variable)
{
    int rank = 0, dimension;
    size_t length = 0;
    if (!nc_inq_varndims(file->id, variable, &rank) && rank == 1 &&
        !nc_inq_vardimid(file->id, variable, &dimension))
        nc_inq_dimlen(file->id, dimension, &length);
    return length;
}

static wk_status check_run(const wk_netcdf *file, wk_run_record *record)
{
    const wk_netcdf_text run = wk_netcdf_attribute(file, NC_GLOBAL, "welkin_run");
    const double interval_s = wk_netcdf_number(file, NC_GLOBAL, "welkin_interval", NAN);
    if (!*run.text || !(interval_s >= 0.001))
        return WK_FAIL(file->err, WK_ERR_INPUT, "expected a file from welkin simulate");
    if (strcmp(run.text, in_hex(record->identity).text) != 0)
        return WK_FAIL(file->err, WK_ERR_INPUT,
                       "it is of %.90s (%.70s); expected the same keys and setting as now (%.70s), "
                       "and the same version of the model",
                       wk_netcdf_attribute(file, NC_GLOBAL, "welkin_cloud").text,
                       wk_netcdf_attribute(file, NC_GLOBAL, "welkin_setting").text,
                       record->setting);
    if (!isnan(record->interval_s) && record->interval_s != interval_s)
        return WK_FAIL(file->err, WK_ERR_INPUT, "its interval is %g s; expected %g s", interval_s,
                       record->interval_s);
    record->interval_s = interval_s;
    return WK_OK;
}

static wk_status read_state(const wk_netcdf *file, wk_simulation *simulation, int *count)
{
    const int state = wk_netcdf_find(file, "welkin_state");
    const double steps = wk_netcdf_number(file, state, "steps", NAN);
    const size_t times = length_of(file, wk_netcdf_find(file, "time"));
    if (length_of(file, state) == simulation->saved_size && steps >= 0.0 && steps < 1e15 &&
        times > 0 && times < INT_MAX) {
        WK_TRY(wk_netcdf_check(file, state, nc_get_var_uchar(file->id, state, simulation->saved)));
        simulation->saved_steps = (int64_t)steps;
        simulation->gain = wk_netcdf_number(file, state, "gain", NAN);
        *count = (int)times;
        if (strcmp(wk_netcdf_attribute(file, state, "checksum").text,
                   checksum(simulation, *count).text) == 0)
            return WK_OK;
    }
    return WK_FAIL(file->err, WK_ERR_INPUT,
                   "the model's state in it is lost or damaged, or its times were edited");
}

wk_status wk_simulation_file_resume(const char *path, wk_run_record *record,
                                    wk_simulation *simulation, int *count, wk_error *err)
{
    char absolute[PATH_MAX];
    struct stat facts;
    wk_error cause = {"expected a file"};
    wk_netcdf file = {.id = -1};
    wk_status status = WK_ERR_INPUT;
    if (realpath(path, absolute) && stat(absolute, &facts) == 0 && S_ISREG(facts.st_mode))
        status = wk_netcdf_open(absolute, (size_t)facts.st_size, &file, &cause);
    if (status == WK_OK)
        status = check_run(&file, record);
    if (status == WK_OK)
        status = read_state(&file, simulation, count);
    wk_netcdf_close(&file);
    if (status != WK_OK)
        return WK_FAIL(err, status, "--resume cannot go on with %.120s: %s", path, cause.message);
    wk_simulation_restore(simulation);
    return WK_OK;
}
