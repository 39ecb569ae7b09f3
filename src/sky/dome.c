#include "sky/dome.h"

#include "base/numbers.h"
#include "sky/observer.h"

/* Dawn and dusk reach this far to each side of the elevation at which the sun's rim rises. */
#define SUNRISE_DEG (-0.833)
#define TWILIGHT_DEG 6.0

wk_dome_params wk_dome_at(const wk_world *world, double turn_deg)
{
    const wk_dome *dome = &world->dome;
    const double risen =
        wk_clamp((world->sun.elevation_deg - SUNRISE_DEG) / TWILIGHT_DEG, -1.0, 1.0);
    /* Near the poles a low sun crosses the meridian, and dusk turns into dawn. */
    const double morning = wk_smooth_step(-0.2, 0.2, sin(world->sun.azimuth_deg * WK_RAD_PER_DEG));
    const double shares[WK_DOME_PERIODS] = {
        [WK_DOME_NIGHT] = fmax(-risen, 0.0),
        [WK_DOME_DAWN] = (1.0 - fabs(risen)) * morning,
        [WK_DOME_DAY] = fmax(risen, 0.0),
        [WK_DOME_DUSK] = (1.0 - fabs(risen)) * (1.0 - morning),
    };
    const double luminance =
        dome->night_luminance + (dome->day_luminance - dome->night_luminance) * (0.5 + 0.5 * risen);

    wk_dome_params now = {.sun_min = (float)dome->sun_min, .sun_max = (float)dome->sun_max};
    double sun[3];
    wk_direction_of(world->sun.azimuth_deg + turn_deg, world->sun.elevation_deg, sun);
    for (int c = 0; c < 3; c++) {
        now.sun[c] = (float)sun[c];
        for (int period = 0; period < WK_DOME_PERIODS; period++) {
            now.zenith[c] += (float)(luminance * shares[period] * dome->colours[period].zenith[c]);
            now.horizon[c] +=
                (float)(luminance * shares[period] * dome->colours[period].horizon[c]);
        }
    }
    return now;
}

void wk_dome_colour(const wk_dome_params *dome, const double direction[3], double colour[3])
{
    const double high = pow(fmax(direction[2], 0.0), 0.2);
    const double near = fmax(direction[0] * dome->sun[0] + direction[1] * dome->sun[1] +
                                 direction[2] * dome->sun[2],
                             0.0);
    const double glow = dome->sun_min + (dome->sun_max - dome->sun_min) * near * near;
    for (int c = 0; c < 3; c++)
        colour[c] = glow * (dome->horizon[c] + (dome->zenith[c] - dome->horizon[c]) * high);
}

void wk_dome_describe(const wk_world *world, double turn_deg, wk_sky_params *sky)
{
    sky->dome = wk_dome_at(world, turn_deg);
    /* A Fibonacci spiral gives each direction the same solid angle. */
    const int count = 500;
    const double each = 2.0 * WK_PI / count * DOME_WHITE;
    for (int i = 0; i < count; i++) {
        double direction[3], colour[3];
        wk_direction_of(137.50776 * i, asin((i + 0.5) / count) / WK_RAD_PER_DEG, direction);
        wk_dome_colour(&sky->dome, direction, colour);
        for (int c = 0; c < 3; c++) {
            sky->backdrop_fluence[c] += (float)(each * colour[c]);
            sky->backdrop_irradiance[c] += (float)(each * colour[c] * direction[2]);
        }
    }
}
