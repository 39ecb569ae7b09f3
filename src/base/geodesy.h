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

/* The azimuthal equidistant projection about an anchor, and its inverse. They follow the
 * geodesic to 2 cm at 100 km, 5 m at 700 km, 0.2% at 10,000 km and 6% at 19,000 km. */
wk_offset wk_project(wk_place anchor, wk_place place);
wk_place wk_unproject(wk_place anchor, wk_offset offset);

/* Add this to a true bearing at a place to get the bearing in the anchor's plane. */
double wk_plane_turn_deg(wk_place anchor, wk_place place);

double wk_distance_m(wk_place a, wk_place b);

/* How far one sees from a height above level ground, with standard refraction. */
double wk_horizon_m(double height_m);

/* Of a ring of points, east and north in turn, that ends where it begins. Negative if it runs
 * clockwise. */
double wk_ring_area_m2(const double *points_m, int edges);

#endif
