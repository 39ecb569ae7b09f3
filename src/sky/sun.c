#include "sky/sun.h"

#include "base/timestamp.h"
#include "sky/observer.h"

#include <erfa.h>
#include <erfam.h>

/* From the Earth's centre, in celestial axes. */
static void apparent_sun_au(double terrestrial_days, double sun_au[3])
{
    double from_sun[2][3], from_barycentre[2][3];
    eraEpv00(WK_JULIAN_DAY_OF_1970, terrestrial_days, from_sun, from_barycentre);

    double distance_au, direction[3], velocity_c[3], seen[3];
    eraSxp(-1.0, from_sun[0], sun_au);
    eraPn(sun_au, &distance_au, direction);
    eraSxp(1.0 / ERFA_DC, from_barycentre[1], velocity_c);
    eraAb(direction, velocity_c, distance_au, sqrt(1.0 - eraPdp(velocity_c, velocity_c)), seen);
    eraSxp(distance_au, seen, sun_au);
}

wk_sun wk_sun_at(double time_s, wk_place place)
{
    wk_observer observer = wk_observer_at(time_s, place);
    double sun_au[3];
    apparent_sun_au(observer.terrestrial_days, sun_au);
    const wk_sighting seen = wk_sight(&observer, sun_au);
    return (wk_sun){seen.azimuth_deg, seen.elevation_deg, seen.distance_au};
}
