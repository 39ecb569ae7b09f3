/* Clouds given cell by cell. A volume is drawn trilinear between the centres of its cells, and its
 * outer half cells hold the edge's value, so each column keeps its optical depth. */
#ifndef WELKIN_VOLUME_H
#define WELKIN_VOLUME_H

#include <stdbool.h>
#include <welkin/particle_cloud.h>
#include <welkin/status.h>

#define WK_VOLUME_MAX_SIDE 4096
#define WK_VOLUME_MAX_LEVELS 1024
#define WK_VOLUME_MAX_CELLS (1 << 27)

typedef struct wk_volume wk_volume;

/* The axes are x (east), y (north) and z (above sea level). */
typedef struct wk_volume_desc {
    int size[3];
    double corner_m[3]; /* the outer faces of the first cell */
    double cell_m[3];   /* for uneven levels, the mean height */
    /* NULL, or the rising centres of uneven levels, which then meet halfway between centres. */
    const double *levels_m;
    const float *extinction_per_m; /* at 550 nm, from 0 to 100; x varies fastest, then y */
    double radius_um;              /* the mean effective radius; 0 if unknown */

    bool has_place;          /* without one, x = y = 0 lies at the camera */
    double lat_deg, lon_deg; /* of x = y = 0 */
    double turn_deg;         /* the true bearing of the y axis */
} wk_volume_desc;

/* Copies the arrays. On failure *out is NULL. */
WK_API wk_status wk_volume_create(const wk_volume_desc *desc, wk_volume **out, wk_error *err);

/* Accepts NULL. */
WK_API void wk_volume_destroy(wk_volume *volume);

/* Valid as long as the volume. */
WK_API const wk_volume_desc *wk_volume_contents(const wk_volume *volume);

/* A volume as a layer of a scene. */
typedef struct wk_volume_use {
    const wk_volume *data;   /* NULL for a layer that is made from its genus */
    double corner_m[3];      /* as in wk_volume_desc, once moved and scaled */
    double cell_m[3];        /* likewise */
    double lat_deg, lon_deg; /* of x = y = 0 */
    double turn_deg;
    double density; /* multiplies the extinction */
    bool is_periodic, has_detail;

    double drift_m[3]; /* how far its detail has travelled along each axis since it began */
    const char *model; /* the name of the model that made it, or NULL */

    bool draws_particles; /* draw=particles */
    /* NULL, or the same cloud as particles. They lie in the axes of the data, and are moved and
     * scaled as that is. */
    const wk_particle_cloud *particles;
} wk_volume_use;

#endif
