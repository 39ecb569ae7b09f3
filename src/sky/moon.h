/* Where the moon is, how much light it gives, and what its disc looks like. */
#ifndef WK_SKY_MOON_H
#define WK_SKY_MOON_H

#include "base/geodesy.h"
#include "device/device.h"

/* From a place at sea level, with parallax but no refraction. The phase follows the given sun. */
wk_moon wk_moon_at(double time_s, wk_place place, wk_sun sun);

/* In axes whose bearings are turn_deg more than true ones, and refracted as at an altitude. */
wk_moon_params wk_moon_describe(const wk_world *world, double turn_deg, double altitude_m);

#endif
