/* From a host's points and cameras to welkin's. */
#ifndef WK_HOST_GEOMETRY_H
#define WK_HOST_GEOMETRY_H

#include "base/geodesy.h"
#include "render/hosting.h"

#include <welkin/host.h>

typedef struct wk_site {
    wk_place place;
    double altitude_m;
    double axes[3][3]; /* true east, north and up, in the point's system */
} wk_site;

/* `what` names the point, or the direction, in messages. */
wk_status wk_site_of(const wk_host_point *point, const char *what, wk_site *site, wk_error *err);

/* As a unit vector in east, north and up. */
wk_status wk_site_take_direction(const wk_site *site, const double given[3], const char *what,
                                 double local[3], wk_error *err);

/* The other way, for a vector of any length. */
void wk_site_give_vector(const wk_site *site, const double local[3], double given[3]);

/* Fills all of a camera but its ground, and the axes and frustum of a hosting. */
wk_status wk_host_camera_take(const wk_host_camera *given, wk_camera *camera, wk_hosting *hosting,
                              wk_error *err);

#endif
