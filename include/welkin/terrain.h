/* Terrain comes from a source that fills square grids on request, so memory follows the view and
 * not the size of the data. */
#ifndef WELKIN_TERRAIN_H
#define WELKIN_TERRAIN_H

#include <welkin/status.h>

/* Points on the azimuthal equidistant plane (WGS 84) about an anchor. Point (column, row) lies
 * x_m + column * cell_m east and y_m + row * cell_m north of the anchor: rows run northward. */
typedef struct wk_grid {
    double anchor_lat_deg, anchor_lon_deg;
    double x_m, y_m;
    double cell_m;
    int columns, rows;
} wk_grid;

/* Where a point of the grid lies; the longitude is in -180 to 180. */
WK_API void wk_grid_position(const wk_grid *grid, double column, double row, double *lat_deg,
                             double *lon_deg);

typedef struct wk_terrain_source {
    /* Writes columns * rows heights above sea level, NaN where there is no data. Where cells are
     * larger than the data's they hold its mean; where smaller, a smooth curve through it. The sea
     * is exactly 0; other heights at or below 0 are dry land. Called from one thread at a time. */
    wk_status (*read)(void *user, const wk_grid *grid, float *heights_m, wk_error *err);
    void (*release)(void *user); /* may be NULL */
    void *user;
    /* May be NULL. As read, for the nested grids of a picture, whose x_m and y_m are whole cells
     * and which shift from frame to frame. A height depends on its point and cell_m, never on the
     * rest of the grid. With cells under 512 m, it may be NaN where the data is too coarse to add
     * to a grid of twice cell_m. */
    wk_status (*read_level)(void *user, const wk_grid *grid, float *heights_m, wk_error *err);

    char name[256]; /* for messages */
    /* Bounds of the data. West is in -180 to 180, and east passes 180 across the antimeridian. */
    double south_deg, north_deg, west_deg, east_deg;
    double resolution_m; /* the spacing of the data, where it is finest */
    const char *credit;  /* and terms, that must be shown with a picture; NULL if none */
} wk_terrain_source;

#endif
