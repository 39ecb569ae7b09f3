/* Where the sun is. */
#ifndef WK_SKY_SUN_H
#define WK_SKY_SUN_H

#include "base/geodesy.h"

#include <welkin/world.h>

/* The sun's centre from a place at sea level, with aberration and parallax but no refraction. */
wk_sun wk_sun_at(double time_s, wk_place place);

#endif
