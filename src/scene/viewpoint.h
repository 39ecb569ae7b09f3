/* Where to stand and what to look at, when the options do not say. */
#ifndef WK_SCENE_VIEWPOINT_H
#define WK_SCENE_VIEWPOINT_H

#include "base/geodesy.h"

#include <welkin/world.h>

/* The height above the ground from which a found viewpoint has its clear line of sight. */
#define WK_VIEWPOINT_HEIGHT_M 30.0

/* Coarse data is drawn with larger added relief, which the camera must also clear. */
static inline double wk_viewpoint_height_m(const wk_terrain_source *terrain)
{
    const double over_relief_m = terrain->resolution_m / 20.0;
    return over_relief_m > WK_VIEWPOINT_HEIGHT_M ? over_relief_m : WK_VIEWPOINT_HEIGHT_M;
}

typedef struct wk_direction {
    double heading_deg, pitch_deg; /* both NaN: there is nothing to look at */
} wk_direction;

/* The pitch at which a point is seen over the curved Earth, with standard refraction. The distance
 * is along the ground. */
double wk_sight_pitch_deg(double eye_altitude_m, double distance_m, double altitude_m);

/* Finds a raised place that faces the highest summit, without the sun in its face. On level
 * terrain it is the place nearest the middle. */
wk_status wk_find_viewpoint(const wk_terrain_source *terrain, wk_sun sun, wk_place *place,
                            wk_direction *summit, wk_error *err);

/* Finds the highest ground on the skyline of a camera that is already placed. */
wk_status wk_find_summit(const wk_terrain_source *terrain, wk_sun sun, wk_place place,
                         double altitude_m, wk_direction *summit, wk_error *err);

#endif
