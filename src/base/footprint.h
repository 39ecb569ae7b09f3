/* Where a camera looks, on the anchor's plane: what decides the extent and the detail of grids. */
#ifndef WK_BASE_FOOTPRINT_H
#define WK_BASE_FOOTPRINT_H

#include <stdbool.h>

typedef struct wk_footprint {
    double eye_x_m, eye_y_m; /* from the anchor */
    double altitude_m;
    double turn_deg; /* add to a true bearing to get one in the plane */
    /* The largest component of a unit ray's bearing toward each side, from 0 to 1. */
    double east, west, north, south;
    /* A pixel at distance t is pixel_m + pixel_rad * t wide. */
    double pixel_m, pixel_rad;
    double map_radius_m; /* of a map, to its farthest edge; else 0 */
} wk_footprint;

#endif
