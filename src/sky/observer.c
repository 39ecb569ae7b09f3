#include "sky/observer.h"

#include "base/numbers.h"
#include "base/timestamp.h"
#include "device/device.h"

#include <erfa.h>
#include <erfam.h>

/* Terrestrial Time minus UTC. ERFA gives no leap seconds before 1960 and keeps the last count for
 * the future; each minute of error moves the sun by 0.0007 degrees and the moon by 0.009. */
static double terrestrial_lead_s(double time_s)
{
    const wk_date date = wk_date_at(time_s);
    double leap_s = 0.0;
    eraDat(date.year, date.month, date.day, date.second_of_day / WK_S_PER_DAY, &leap_s);
    return leap_s + ERFA_TTMTAI;
}

wk_observer wk_observer_at(double time_s, wk_place place)
{
    /* UTC stands in for the Earth's rotation angle, which it follows to 0.004 degrees. */
    const double days = time_s / WK_S_PER_DAY;
    wk_observer observer = {.terrestrial_days = days + terrestrial_lead_s(time_s) / WK_S_PER_DAY};
    eraC2t00b(WK_JULIAN_DAY_OF_1970, observer.terrestrial_days, WK_JULIAN_DAY_OF_1970, days, 0.0,
              0.0, observer.to_local);

    const double lat = place.lat_deg * WK_RAD_PER_DEG, lon = place.lon_deg * WK_RAD_PER_DEG;
    double position_m[3];
    eraGd2gc(ERFA_WGS84, lon, lat, 0.0, position_m);
    eraTrxp(observer.to_local, position_m, position_m);
    eraSxp(1.0 / ERFA_DAU, position_m, observer.position_au);

    eraRz(lon + 0.5 * WK_PI, observer.to_local);
    eraRx(0.5 * WK_PI - lat, observer.to_local);
    return observer;
}

wk_sighting wk_sight(wk_observer *observer, double body_au[3])
{
    double local_au[3];
    eraPmp(body_au, observer->position_au, local_au);
    eraRxp(observer->to_local, local_au, local_au);
    return (wk_sighting){eraAnp(atan2(local_au[0], local_au[1])) / WK_RAD_PER_DEG,
                         atan2(local_au[2], hypot(local_au[0], local_au[1])) / WK_RAD_PER_DEG,
                         eraPm(local_au)};
}

void wk_direction_of(double azimuth_deg, double elevation_deg, double direction[3])
{
    eraS2c((90.0 - azimuth_deg) * WK_RAD_PER_DEG, elevation_deg * WK_RAD_PER_DEG, direction);
}

/* Saemundsson's formula (Meeus 1998, chapter 16), scaled by pressure. It fades once the body has
 * set: twilight is lit by rays that pass too high to be bent much. */
void wk_apparent_direction(double azimuth_deg, double elevation_deg, double altitude_m,
                           float direction[3])
{
    const double e = fmax(elevation_deg, -1.0);
    const double lift_deg = 1.02 / 60.0 / tan((e + 10.3 / (e + 5.11)) * WK_RAD_PER_DEG);
    const double pressure =
        exp(-fmax(altitude_m, 0.0) / RAYLEIGH_HEIGHT_M) * wk_smooth_step(-3.5, -1.0, elevation_deg);
    double exact[3];
    wk_direction_of(azimuth_deg, elevation_deg + fmax(lift_deg, 0.0) * pressure, exact);
    for (int i = 0; i < 3; i++)
        direction[i] = (float)exact[i];
}
