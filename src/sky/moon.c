#include "sky/moon.h"

#include "base/numbers.h"
#include "base/timestamp.h"
#include "sky/observer.h"
#include "sky/sun.h"

#include <erfa.h>
#include <erfam.h>

#define RADIUS_KM 1737.4
#define MEAN_DISTANCE_M 384.4e6

/* Moonlight over sunlight, at the same luminance: its colour index is 0.92, and the sun's 0.65. */
static const double tint[3] = {1.12, 0.985, 0.80};

/* Middles (degrees north and east) and widths of the dark plains, after the IAU's Gazetteer of
 * Planetary Nomenclature. Long ones are rows of round patches. */
static const struct {
    double lat_deg, lon_deg, width_km;
} maria[MOON_MARIA] = {
    {33, -16, 1100},                                 /* Imbrium */
    {28, 17, 680},                                   /* Serenitatis */
    {8, 31, 800},                                    /* Tranquillitatis */
    {17, 59, 520},                                   /* Crisium */
    {-8, 51, 650},                                   /* Fecunditatis */
    {-15, 35, 340},                                  /* Nectaris */
    {-21, -17, 700},                                 /* Nubium */
    {-24, -39, 400},                                 /* Humorum */
    {13, 4, 280},                                    /* Vaporum */
    {-10, -23, 400},                                 /* Cognitum */
    {7, -29, 520},                                   /* Insularum */
    {40, -58, 750},                                  /* Procellarum */
    {18, -56, 1100}, {-2, -45, 750}, {56, -25, 340}, /* Frigoris */
    {58, -3, 320},   {56, 18, 330},
};

/* All the light of a sphere that reflects by the law of Lommel and Seeliger, over that when full.
 */
static double sphere_phase_law(double phase_rad)
{
    const double half = 0.5 * wk_clamp(phase_rad, 1e-6, WK_PI - 1e-3);
    return 1.0 + sin(half) * tan(half) * log(tan(0.5 * half));
}

/* Allen 1973, as fitted by Krisciunas and Schaefer 1991, PASP 103, 1033. The fit leaves some light
 * at new moon, where the lit sliver's area limits it. */
static double illuminance_lx(double phase_deg, double distance_m, double sun_distance_au)
{
    const double full_lx = WK_MAGNITUDE_ZERO_LUX * pow(10.0, 0.4 * 12.73) *
                           pow(MEAN_DISTANCE_M / (distance_m * sun_distance_au), 2.0);
    const double fainter_magnitudes = 0.026 * phase_deg + 4e-9 * pow(phase_deg, 4.0);
    return full_lx *
           fmin(pow(10.0, -0.4 * fainter_magnitudes), sphere_phase_law(phase_deg * WK_RAD_PER_DEG));
}

/* The unit vectors toward the moon, and from the moon toward the sun. */
static void find_light(const wk_moon *moon, wk_sun sun, double turn_deg, double toward[3],
                       double light[3])
{
    double length_au;
    wk_direction_of(moon->azimuth_deg + turn_deg, moon->elevation_deg, toward);
    wk_direction_of(sun.azimuth_deg + turn_deg, sun.elevation_deg, light);
    eraPpsp(light, -moon->distance_m / (ERFA_DAU * sun.distance_au), toward, light);
    eraPn(light, &length_au, light);
}

wk_moon wk_moon_at(double time_s, wk_place place, wk_sun sun)
{
    wk_observer observer = wk_observer_at(time_s, place);
    double motion_au[2][3], toward[3], light[3];
    eraMoon98(WK_JULIAN_DAY_OF_1970, observer.terrestrial_days, motion_au);
    const wk_sighting seen = wk_sight(&observer, motion_au[0]);
    wk_moon moon = {.azimuth_deg = seen.azimuth_deg,
                    .elevation_deg = seen.elevation_deg,
                    .distance_m = seen.distance_au * ERFA_DAU};
    find_light(&moon, sun, 0.0, toward, light);
    moon.phase_angle_deg = 180.0 - eraSepp(toward, light) / WK_RAD_PER_DEG;
    moon.lit_fraction = 0.5 + 0.5 * cos(moon.phase_angle_deg * WK_RAD_PER_DEG);
    moon.illuminance_lx = illuminance_lx(moon.phase_angle_deg, moon.distance_m, sun.distance_au);
    return moon;
}

/* The moon's axis is within 1.6 degrees of the ecliptic's, and it keeps one face to the Earth. */
static void orient(const wk_world *world, double turn_deg, wk_moon_params *moon)
{
    wk_observer observer =
        wk_observer_at(world->time_s, (wk_place){world->camera.lat_deg, world->camera.lon_deg});
    eraRz(turn_deg * WK_RAD_PER_DEG, observer.to_local);
    double pole[3], toward[3], light[3], axes[3][3], length;
    eraS2c(-0.5 * WK_PI, 66.56 * WK_RAD_PER_DEG, pole);
    eraRxp(observer.to_local, pole, pole);
    find_light(&world->moon, world->sun, turn_deg, toward, light);
    eraPxp(toward, pole, axes[0]);
    eraPn(axes[0], &length, axes[0]);
    eraPxp(axes[0], toward, axes[1]);
    eraSxp(-1.0, toward, axes[2]);
    eraRxp(axes, light, light);
    for (int i = 0; i < 3; i++) {
        moon->east[i] = (float)axes[0][i];
        moon->north[i] = (float)axes[1][i];
        moon->light[i] = (float)light[i];
    }
}

wk_moon_params wk_moon_describe(const wk_world *world, double turn_deg, double altitude_m)
{
    const wk_moon *seen = &world->moon;
    const double radius_rad = 1e3 * RADIUS_KM / seen->distance_m;
    const double shaded_sr = 0.5 * WK_PI * radius_rad * radius_rad *
                             sphere_phase_law(seen->phase_angle_deg * WK_RAD_PER_DEG);
    wk_moon_params moon = {.radius_rad = (float)radius_rad, .per_sr = (float)(1.0 / shaded_sr)};
    wk_apparent_direction(seen->azimuth_deg + turn_deg, seen->elevation_deg, altitude_m,
                          moon.direction);
    orient(world, turn_deg, &moon);
    for (int c = 0; c < 3; c++)
        moon.irradiance[c] = (float)(tint[c] * seen->illuminance_lx / wk_sun_lux(world->sun));
    for (int i = 0; i < MOON_MARIA; i++) {
        double middle[3];
        wk_direction_of(maria[i].lon_deg, maria[i].lat_deg, middle);
        moon.maria[i] = (wk_mare){{(float)middle[0], (float)middle[2], (float)middle[1]},
                                  (float)(2.0 * RADIUS_KM / maria[i].width_km)};
    }
    return moon;
}
