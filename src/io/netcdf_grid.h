/* The grid of a volume in a NetCDF file. */
#ifndef WK_IO_NETCDF_GRID_H
#define WK_IO_NETCDF_GRID_H

#include "io/netcdf_file.h"
#include "io/volume_file.h"

#define WK_NETCDF_MAX_RANK 8

typedef struct wk_netcdf_grid {
    int dimensions[3]; /* of x, y and z */
    bool descends[3];
    int time_dimension; /* -1 if there is none */
} wk_netcdf_grid;

/* Finds a variable's axes, allocates the reader's extinction, and fills in its levels and the rest
 * of its desc. */
wk_status wk_netcdf_read_grid(const wk_netcdf *file, int variable, wk_volume_reader *reader,
                              wk_netcdf_grid *grid);

/* After the grid: fills in the reader's offset, and its times if it wants them. */
wk_status wk_netcdf_read_times(const wk_netcdf *file, const wk_netcdf_grid *grid,
                               wk_volume_reader *reader);

/* Turns a desc in the coordinates of the variable's grid mapping, which are metres or else degrees,
 * into one in true metres about its own middle. unit_m is the file's own unit, or 0 for degrees. */
wk_status wk_netcdf_place_grid(const wk_netcdf *file, int variable, double unit_m,
                               wk_volume_reader *reader);

#endif
