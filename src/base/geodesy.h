/* Positions on the WGS 84 ellipsoid, and the plane in which a scene is laid out. */
#ifndef WK_BASE_GEODESY_H
#define WK_BASE_GEODESY_H

#define WK_EARTH_RADIUS_M 6371000.0

/* The coefficient of standard refraction near the ground: a level ray bends with this share of
 * the Earth's curvature. */
#define WK_REFRACTION 0.13

typedef struct wk_place {
    double lat_deg, lon_deg;
} wk_place;

typedef struct wk_offset {
    double east_m, north_m;
} wk_offset;

/* The azimuthal equidistant projection about an anchor, and its inverse. Within 700 km they
 * follow the geodesic to about 10 m; farther off, distances are good to 1%. */
wk_offset wk_project(wk_place anchor, wk_place place);
wk_place wk_unproject(wk_place anchor, wk_offset offset);

/* Add this to a true bearing at a place to get the bearing in the anchor's plane. */
double wk_plane_turn_deg(wk_place anchor, wk_place place);

double wk_distance_m(wk_place a, wk_place b);

#endif
