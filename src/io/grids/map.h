/* Where a grid's points lie on the globe. */
#ifndef WK_IO_GRIDS_MAP_H
#define WK_IO_GRIDS_MAP_H

#include "base/geodesy.h"

#include <proj.h>
#include <stdbool.h>
#include <stdint.h>
#include <welkin/status.h>

#define WK_GRID_MOST_POINTS 1e8

typedef struct wk_grid_axis {
    int count;
    double first, step; /* in degrees or metres; the step may be negative */
    double *values;     /* NULL if the steps are even */
} wk_grid_axis;

/* A place in a grid's own terms. */
typedef struct wk_grid_point {
    double index[2];
    double beyond[2]; /* the same, but going on past the edges; NaN if it cannot */
    double north[2];  /* the unit vector toward true north, along the grid's x and y */
    bool is_inside;   /* within half a cell of the outer points */
} wk_grid_point;

/* The axes are longitude and latitude unless there is a projection. A mesh has only their counts.
 */
typedef struct wk_grid_map {
    uint64_t key; /* equal for equal grids */
    wk_grid_axis axes[2];
    float *mesh; /* NULL, or the latitude and longitude of each point, row by row */
    PJ_CONTEXT *context;
    PJ *projection;
    bool is_metric;     /* else the axes are in degrees */
    int period;         /* the columns around the globe; 0 if they do not close */
    double cell_m;      /* at the middle */
    bool carries_winds; /* in GRIB: they are along x and y */

    wk_place sought; /* last, and where that is */
    wk_grid_point found;
    double focus[2], reach_m; /* of what is loaded; 0 before anything is */
    struct wk_grid_map *next;
} wk_grid_map;

/* Takes a PROJ string. One that turns the globe, rather than flattening it, is not metric. */
wk_status wk_grid_map_project(wk_grid_map *map, wk_error *err, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* The place's coordinates along the axes. False if the projection does not show it. */
bool wk_grid_map_forward(const wk_grid_map *map, wk_place place, double xy[2]);

/* Checks the map once its axes are filled in. */
wk_status wk_grid_map_finish(wk_grid_map *map, wk_error *err);

/* Frees a list of them. */
void wk_grid_maps_free(wk_grid_map *map);

/* Valid until the next call. */
const wk_grid_point *wk_grid_map_locate(wk_grid_map *map, wk_place place);

/* Not finite where the grid misses the globe. */
wk_place wk_grid_map_place(const wk_grid_map *map, double i, double j);

/* The distance between neighbours along an axis, near a point; NaN off the globe. */
double wk_grid_map_step_m(const wk_grid_map *map, int axis, double i, double j);

/* "latitude 48.00 to 56.00 and longitude 13.00 to 25.00" */
void wk_grid_map_describe(const wk_grid_map *map, char *text, size_t size);

#endif
