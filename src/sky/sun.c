#include "sky/sun.h"

#include "base/numbers.h"
#include "base/timestamp.h"

#include <erfa.h>
#include <erfam.h>

/* Terrestrial Time minus UTC. ERFA gives no leap seconds before 1960 and keeps the last count for
 * the future; each minute of error moves the sun by only 0.0007 degrees. */
static double terrestrial_lead_s(double time_s)
{
    const wk_date date = wk_date_at(time_s);
    double leap_s = 0.0;
    eraDat(date.year, date.month, date.day, date.second_of_day / WK_S_PER_DAY, &leap_s);
    return leap_s + ERFA_TTMTAI;
}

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
    /* UTC stands in for the Earth's rotation angle, which it follows to 0.004 degrees. */
    const double days = time_s / WK_S_PER_DAY;
    const double terrestrial_days = days + terrestrial_lead_s(time_s) / WK_S_PER_DAY;
    double sun_au[3], to_earth_axes[3][3];
    apparent_sun_au(terrestrial_days, sun_au);
    eraC2t00b(WK_JULIAN_DAY_OF_1970, terrestrial_days, WK_JULIAN_DAY_OF_1970, days, 0.0, 0.0,
              to_earth_axes);
    eraRxp(to_earth_axes, sun_au, sun_au);

    const double lat = place.lat_deg * WK_RAD_PER_DEG, lon = place.lon_deg * WK_RAD_PER_DEG;
    double observer_m[3];
    eraGd2gc(ERFA_WGS84, lon, lat, 0.0, observer_m);
    eraPpsp(sun_au, -1.0 / ERFA_DAU, observer_m, sun_au);

    double sun_lon, declination, distance_au, azimuth, elevation;
    eraP2s(sun_au, &sun_lon, &declination, &distance_au);
    eraHd2ae(lon - sun_lon, declination, lat, &azimuth, &elevation);
    return (wk_sun){azimuth / WK_RAD_PER_DEG, elevation / WK_RAD_PER_DEG, distance_au};
}
