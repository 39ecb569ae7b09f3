/* What a NetCDF file says of its times, and of how its cloud moves between them. */
#include "base/error.h"
#include "io/netcdf_grid.h"
#include "weather/cloud_keys.h"

#include <netcdf.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define USUAL_INTERVAL_S 60.0
#define FASTEST_M_S 1000.0

static bool has_shape(const wk_netcdf *file, int variable, int first, int rank)
{
    int own_rank = 0, dimensions[2];
    size_t length = 2;
    return variable >= 0 && !nc_inq_varndims(file->id, variable, &own_rank) && own_rank == rank &&
           !nc_inq_vardimid(file->id, variable, dimensions) &&
           (first < 0 || dimensions[0] == first) &&
           (rank == 1 || !nc_inq_dimlen(file->id, dimensions[1], &length)) && length == 2;
}

/* False unless the file's times can be read, and rise. */
static bool read_times(const wk_netcdf *file, int dimension, int count, double *times_s)
{
    char name[NC_MAX_NAME + 1] = "";
    int variable = -1;
    nc_inq_dimname(file->id, dimension, name);
    if (nc_inq_varid(file->id, name, &variable) != NC_NOERR)
        variable = wk_netcdf_find(file, "time t");
    if (!has_shape(file, variable, dimension, 1) || nc_get_var_double(file->id, variable, times_s))
        return false;
    const wk_netcdf_coding coding =
        wk_netcdf_coding_of(file, variable, wk_netcdf_factor(file, variable, "s"));
    for (int i = 0; i < count; i++) {
        times_s[i] = wk_netcdf_decode(&coding, times_s[i]);
        if (!isfinite(times_s[i]) || (i > 0 && times_s[i] <= times_s[i - 1]))
            return false;
    }
    return true;
}

static bool are_within(const double *values, int count, double most)
{
    for (int i = 0; i < count; i++)
        if (!(fabs(values[i]) <= most))
            return false;
    return true;
}

static wk_status read_flow(const wk_netcdf *file, const wk_netcdf_grid *grid,
                           const wk_volume_reader *reader, wk_file_times *times)
{
    const int flow = wk_netcdf_find(file, "welkin_flow"), count = 2 * reader->desc.size[2];
    if (!has_shape(file, flow, grid->dimensions[2], 2) || grid->descends[2])
        return WK_OK;
    WK_TRY(wk_netcdf_check(file, flow, nc_get_var_double(file->id, flow, times->flow_m_s)));
    times->has_flow = true;
    times->wraps = wk_netcdf_number(file, flow, "wraps", 0.0) == 1.0;
    times->drift_m_s[0] = wk_netcdf_number(file, flow, "drift_x", 0.0);
    times->drift_m_s[1] = wk_netcdf_number(file, flow, "drift_y", 0.0);
    if (are_within(times->flow_m_s, count, FASTEST_M_S) &&
        are_within(times->drift_m_s, 2, FASTEST_M_S))
        return WK_OK;
    return WK_FAIL(file->err, WK_ERR_INPUT, "welkin_flow is damaged; expected at most %g m/s",
                   FASTEST_M_S);
}

static wk_status read_series(const wk_netcdf *file, const wk_netcdf_grid *grid,
                             wk_volume_reader *reader, wk_file_times *times)
{
    wk_genus genus;
    if (wk_genus_parse("", wk_netcdf_attribute(file, NC_GLOBAL, "welkin_genus").text, &genus,
                       NULL) == WK_OK)
        times->genus = genus;
    snprintf(times->keys, sizeof times->keys, "%.95s",
             wk_netcdf_attribute(file, NC_GLOBAL, "welkin_keys").text);
    size_t count = 1;
    if (grid->time_dimension < 0 || nc_inq_dimlen(file->id, grid->time_dimension, &count))
        return WK_OK;
    times->count = (int)fmin((double)count, 1e9);
    times->times_s = malloc(sizeof(double) * count);
    if (!times->times_s)
        return WK_FAIL_MEMORY(file->err);
    if (!read_times(file, grid->time_dimension, times->count, times->times_s)) {
        wk_note(&reader->notes.assumed, "its times are %g s apart, as it gives none that rise",
                USUAL_INTERVAL_S);
        for (int i = 0; i < times->count; i++)
            times->times_s[i] = i * USUAL_INTERVAL_S;
    }
    return read_flow(file, grid, reader, times);
}

wk_status wk_netcdf_read_times(const wk_netcdf *file, const wk_netcdf_grid *grid,
                               wk_volume_reader *reader)
{
    reader->desc.turn_deg += wk_netcdf_number(file, NC_GLOBAL, "welkin_turn", 0.0);
    const int offset = wk_netcdf_find(file, "welkin_offset");
    if (has_shape(file, offset, grid->time_dimension, 2)) {
        WK_TRY(wk_netcdf_check(file, offset,
                               nc_get_vara_double(file->id, offset,
                                                  (size_t[]){(size_t)reader->time, 0},
                                                  (size_t[]){1, 2}, reader->offset_m)));
        if (!are_within(reader->offset_m, 2, 1e9))
            return WK_FAIL(file->err, WK_ERR_INPUT, "welkin_offset is damaged; expected metres");
    }
    return reader->times ? read_series(file, grid, reader, reader->times) : WK_OK;
}
