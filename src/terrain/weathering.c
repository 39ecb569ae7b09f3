#include "terrain/weathering.h"

#include "base/numbers.h"
#include "weather/derived.h"

#define EVERYWHERE_M (-1e5)
#define NOWHERE_M 1e5

/* Snow has been falling for three hours, and lies twelve times as deep as its water. */
#define SNOW_M_PER_MM_H 0.036
#define USUAL_SNOW_M 0.15
#define RECENT_SNOW_M 0.04

/* Of forest, grass and fields together; and under snow, through which the trees still show. */
#define BARE_ALBEDO 0.1
#define SNOWY_ALBEDO 0.65

#define RINGS_PER_S 2.5

typedef struct lying_snow {
    double depth_m, line_m;
} lying_snow;

/* It is full at the melting level, unless the ground is too warm to keep it. */
static lying_snow snow_of_weather(const wk_weather *weather)
{
    const double below_station_m = weather->surface_m - 2.0 * FRESH_SNOW_RAMP_M;
    const double thaw_m = fmax(weather->temperature_c - 2.0, 0.0) / WK_LAPSE_K_PER_M;
    const double melting_m = weather->fall.melting_m;
    lying_snow snow = {0.0, NOWHERE_M};
    if (weather->precipitation_mm_h > 0.0 && !isnan(melting_m))
        snow = (lying_snow){fmin(weather->precipitation_mm_h * SNOW_M_PER_MM_H, 0.4),
                            melting_m - FRESH_SNOW_RAMP_M +
                                (weather->precipitation == WK_SNOW ? thaw_m : 0.0)};
    double known_m = wk_given_or(weather->snow_depth_m, 0.0);
    if (isnan(weather->snow_depth_m) &&
        (weather->low.kind == WK_DRIFTING_SNOW || weather->low.kind == WK_BLOWING_SNOW))
        known_m = USUAL_SNOW_M;
    if (known_m > 0.0)
        return (lying_snow){fmax(snow.depth_m, known_m), fmin(snow.line_m, below_station_m)};
    if (weather->recent == WK_SNOW && snow.depth_m == 0.0)
        return (lying_snow){RECENT_SNOW_M, below_station_m + 2.0 * thaw_m};
    return snow;
}

static void lay_snow(const wk_world *world, wk_climate_params *climate)
{
    const wk_weather *weather = &world->weather;
    const wk_ground_state *stated = &world->ground;
    double season_m = climate->snow_line_m;
    /* None of the season's is left at a warm station. */
    if (weather->temperature_c > 5.0)
        season_m = fmax(season_m, weather->surface_m +
                                      0.4 * (weather->temperature_c - 2.0) / WK_LAPSE_K_PER_M);
    lying_snow snow = snow_of_weather(weather);
    if (!isnan(stated->snow_depth_m))
        snow = (lying_snow){stated->snow_depth_m, EVERYWHERE_M};
    if (!isnan(stated->snow_line_m)) {
        snow = (lying_snow){wk_given_or(stated->snow_depth_m, USUAL_SNOW_M), stated->snow_line_m};
        /* The season's strays this far beneath its line. */
        season_m = fmax(season_m, stated->snow_line_m + 800.0);
    }
    climate->snow_line_m = (float)(stated->snow_depth_m == 0.0 ? NOWHERE_M : season_m);
    climate->fresh_snow_m = (float)snow.depth_m;
    climate->fresh_line_m = (float)snow.line_m;
}

static void lay_water(const wk_world *world, wk_climate_params *climate)
{
    const wk_weather *weather = &world->weather;
    const double rate_mm_h = wk_liquid_mm_h(weather);
    const bool freezes = rate_mm_h > 0.0 && weather->fall.is_freezing;
    const double wetness = wk_given_or(world->ground.wetness, wk_wetness_of(weather));
    climate->wetness = (float)fmin(2.0 * wetness, 1.0);
    climate->puddles = (float)fmax(2.0 * wetness - 1.0, 0.0);
    climate->glaze = freezes;
    climate->rings = freezes ? 0.0f : (float)-expm1(-rate_mm_h / 6.0);
    const double repeats = world->video_s * RINGS_PER_S / RING_CYCLES;
    climate->ring_cycles = (float)(RING_CYCLES * (repeats - floor(repeats)));
}

void wk_weather_the_ground(const wk_world *world, wk_climate_params *climate)
{
    lay_snow(world, climate);
    lay_water(world, climate);
}

/* Most of any land lies near its lowest ground. */
double wk_landscape_albedo(const wk_terrain_params *terrain)
{
    const wk_climate_params *climate = &terrain->climate;
    const double usual_m = 0.9 * terrain->lowest_m + 0.1 * terrain->highest_m;
    const double season = wk_smooth_step(-200.0, 600.0, usual_m - climate->snow_line_m);
    const double fresh = wk_smooth_step(-200.0, 400.0, usual_m - climate->fresh_line_m) *
                         -expm1(-climate->fresh_snow_m / 0.02);
    return BARE_ALBEDO + (SNOWY_ALBEDO - BARE_ALBEDO) * fmax(season, fresh);
}
