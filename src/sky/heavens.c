#include "sky/heavens.h"

#include "base/numbers.h"
#include "sky/dome.h"
#include "sky/moon.h"
#include "sky/observer.h"
#include "sky/sun.h"

#include <string.h>

_Static_assert(WK_SKY_PHYSICAL == SKY_PHYSICAL && WK_SKY_NONE == SKY_NONE &&
                   WK_SKY_DOME == SKY_DOME,
               "kernels and the API number skies alike");

/* One beam casts shadows. The sun gives it up at this elevation, where it no longer reaches even
 * far cirrus, and lights only the air from then on. */
#define HANDOVER_DEG (-7.0)

/* Airglow, zodiacal light and faint stars at the zenith of a dark site: 21.8 magnitudes to the
 * square arc second (Leinert et al. 1998). Its colour is close to the sun's. */
#define NIGHT_GLOW_CD_M2 2.1e-4

/* The glow's mean over the sky, once it has come through clear air, over its value at the zenith.
 */
#define GLOW_MEAN 1.28

/* The narrowest spot whose light is the same wherever it falls between pixels. */
static double spot_rad(const wk_view_params *view)
{
    double pixel_rad = view->pixel_rad;
    if (view->projection == VIEW_PERSPECTIVE)
        pixel_rad = view->scale;
    else if (view->projection == VIEW_PANORAMA)
        pixel_rad = fmax(pixel_rad, WK_PI / view->height);
    return wk_clamp(1.7 * pixel_rad, 1e-5, 0.3);
}

double wk_refracting_altitude_m(const wk_world *world, const wk_view_params *view)
{
    return world->sky == WK_SKY_NONE || view->hosting & HOST_STRAIGHT ? INFINITY
                                                                      : world->camera.altitude_m;
}

static void place_night(const wk_world *world, double turn_deg, wk_params *params)
{
    wk_sky_params *sky = &params->sky;
    const double elevation_deg = world->sun.elevation_deg;
    sky->moon = wk_moon_describe(world, turn_deg, wk_refracting_altitude_m(world, &params->view));
    /* Maps look down. By day, leaving the stars out saves time and cannot be seen. */
    const double dark = wk_smooth_step(0.0, -4.0, elevation_deg);
    sky->starlight = params->view.projection == VIEW_MAP ? 0.0f : (float)dark;
    sky->glow = (float)(dark * NIGHT_GLOW_CD_M2 / wk_sun_lux(world->sun));
    sky->twilight = (float)wk_smooth_step(HANDOVER_DEG + 1.5, HANDOVER_DEG, elevation_deg);

    const bool is_moonlit = elevation_deg < HANDOVER_DEG;
    const double moonlight = wk_smooth_step(HANDOVER_DEG, HANDOVER_DEG - 2.0, elevation_deg);
    if (is_moonlit)
        memcpy(params->sun.direction, sky->moon.direction, sizeof sky->moon.direction);
    for (int c = 0; c < 3; c++) {
        params->sun.irradiance[c] =
            is_moonlit ? (float)moonlight * sky->moon.irradiance[c] : 1.0f - sky->twilight;
        sky->backdrop_fluence[c] = (float)(2.0 * WK_PI * GLOW_MEAN * sky->glow);
        sky->backdrop_irradiance[c] = (float)(WK_PI * GLOW_MEAN * sky->glow);
    }
}

void wk_heavens_place(const wk_world *world, double turn_deg, wk_params *params)
{
    wk_sky_params *sky = &params->sky;
    *sky = (wk_sky_params){.model = (int)world->sky, .spot_rad = (float)spot_rad(&params->view)};
    wk_apparent_direction(world->sun.azimuth_deg + turn_deg, world->sun.elevation_deg,
                          wk_refracting_altitude_m(world, &params->view), sky->sun_direction);
    params->sun = (wk_sun_params){.irradiance = {1.0f, 1.0f, 1.0f}};
    memcpy(params->sun.direction, sky->sun_direction, sizeof sky->sun_direction);
    if (world->sky == WK_SKY_PHYSICAL)
        place_night(world, turn_deg, params);
    if (sky->twilight > 0.0f)
        params->features |= FEATURE_TWILIGHT;
    else if (world->sky == WK_SKY_DOME)
        wk_dome_describe(world, turn_deg, sky);
}
