/* Where the sun is. */
#ifndef WK_SKY_SUN_H
#define WK_SKY_SUN_H

#include "base/geodesy.h"

#include <welkin/world.h>

/* Sunlight above the air at 1 au (ASTM G173, CIE 1931). */
#define WK_SUN_LUX 133100.0

/* Of a star of visual magnitude 0, above the air (Allen 1973). */
#define WK_MAGNITUDE_ZERO_LUX 2.54e-6

/* The sun's centre from a place at sea level, with aberration and parallax but no refraction. */
wk_sun wk_sun_at(double time_s, wk_place place);

/* The unit of light in kernels: the sun's irradiance above the air, that day. */
static inline double wk_sun_lux(wk_sun sun)
{
    return WK_SUN_LUX / (sun.distance_au * sun.distance_au);
}

#endif
