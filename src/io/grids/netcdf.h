/* The parts of the reader of gridded NetCDF: the CF conventions, and WRF's own. */
#ifndef WK_IO_GRIDS_NETCDF_H
#define WK_IO_GRIDS_NETCDF_H

#include "io/grids/field.h"
#include "io/netcdf_grid.h"

/* A field's address. A slice counts through the other dimensions, the last fastest. */
enum {
    WK_NC_VARIABLE,
    WK_NC_X,
    WK_NC_Y, /* which of its dimensions those are */
    WK_NC_SLICE,
    WK_NC_SPARE_SLICE, /* 0, or one that fills the gaps in it */
    WK_NC_WRF_ROW,     /* 0 in CF, else one more than its row in WRF's table */
};

typedef struct wk_nc_shape {
    int rank, dimensions[WK_NETCDF_MAX_RANK];
    size_t lengths[WK_NETCDF_MAX_RANK];
    int x, y; /* positions among them; -1 until they are found */
} wk_nc_shape;

/* False if there is no such variable, or it is empty or has too many dimensions. */
bool wk_nc_shape_of(const wk_netcdf *file, int variable, wk_nc_shape *shape);

/* Where a dimension stands in a shape, or -1. */
int wk_nc_position(const wk_nc_shape *shape, int dimension);

/* The variable that has a dimension's name, or -1. */
int wk_nc_coordinate_of(const wk_netcdf *file, int dimension);

/* All of a small variable, unpacked. The caller frees it. NULL if it cannot be read. */
double *wk_nc_read_all(const wk_netcdf *file, int variable);

/* A part of one slice, unpacked, that does not pass the last column. */
wk_status wk_nc_read_slice(const wk_netcdf *file, int variable, const wk_nc_shape *shape,
                           size_t slice, wk_grid_part part, float *values);

/* The map whose points have their places in one slice of two variables, along y and then x. */
wk_status wk_nc_read_mesh(wk_grid_index *index, const wk_netcdf *file, const int variables[2],
                          size_t slice, wk_grid_map **map);

/* Finds a variable's x and y. *map is NULL if it is on no grid. */
wk_status wk_cf_read_map(wk_grid_index *index, const wk_netcdf *file, int variable,
                         wk_nc_shape *shape, wk_grid_map **map);

/* Adds a field for each time and level of a variable, from one that has its quantity and map. */
wk_status wk_cf_add_slices(wk_grid_index *index, const wk_netcdf *file, const wk_nc_shape *shape,
                           wk_grid_field model, bool has_level);

wk_status wk_cf_survey(wk_grid_index *index, int number, const wk_netcdf *file);

bool wk_is_wrf(const wk_netcdf *file);
wk_status wk_wrf_survey(wk_grid_index *index, int number, const wk_netcdf *file);
wk_status wk_wrf_decode(const wk_netcdf *file, const wk_grid_field *field, wk_grid_part part,
                        float *values);

#endif
