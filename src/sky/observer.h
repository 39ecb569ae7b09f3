/* A place on the turning Earth at one time, as the heavens see it. */
#ifndef WK_SKY_OBSERVER_H
#define WK_SKY_OBSERVER_H

#include "base/geodesy.h"

typedef struct wk_observer {
    double terrestrial_days; /* since 1970 */
    double position_au[3];   /* from the Earth's centre, in celestial axes (J2000) */
    double to_local[3][3];   /* turns celestial axes into east, north and up */
} wk_observer;

typedef struct wk_sighting {
    double azimuth_deg, elevation_deg, distance_au;
} wk_sighting;

/* At sea level. Has precession, nutation and sidereal time in it. */
wk_observer wk_observer_at(double time_s, wk_place place);

/* Of a body that is placed from the Earth's centre, in celestial axes. */
wk_sighting wk_sight(wk_observer *observer, double body_au[3]);

/* The unit vector east, north and up. */
void wk_direction_of(double azimuth_deg, double elevation_deg, double direction[3]);

/* Where a body appears from an altitude, through the air. */
void wk_apparent_direction(double azimuth_deg, double elevation_deg, double altitude_m,
                           float direction[3]);

#endif
