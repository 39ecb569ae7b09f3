#include "terrain/climate.h"

#include "base/numbers.h"
#include "terrain/weathering.h"

/* Round figures for each ten degrees of latitude from the south pole. Real lines lie some hundreds
 * of metres lower by the sea and higher inland. */
static const struct {
    double tree_m, summer_snow_m, winter_snow_m, dryness;
} zones[] = {
    {-3000, -1500, -2000, 0.0}, {-2500, -1200, -2000, 0.0}, {-1500, -600, -1500, 0.0},
    {-200, 300, -600, 0.0},     {900, 1500, 500, 0.1},      {1600, 2500, 1300, 0.15},
    {2900, 4900, 3000, 0.55},   {3900, 5800, 5200, 0.45},   {3900, 5300, 5100, 0.1},
    {3700, 4900, 4900, 0.0},    {3700, 5000, 4900, 0.1},    {3500, 5400, 4700, 0.4},
    {3900, 5800, 3900, 0.45},   {2700, 3900, 1500, 0.15},   {1600, 2450, 400, 0.0},
    {950, 1700, -400, 0.0},     {50, 1000, -1200, 0.0},     {-1000, 400, -1800, 0.0},
    {-2000, -400, -2000, 0.0},
};

static double mix(double a, double b, double share)
{
    return a + (b - a) * share;
}

/* 1 on a day of the northern year and 0 half a year later. */
static double nearness(double day, double peak_day)
{
    return 0.5 + 0.5 * cos(2.0 * WK_PI * (day - peak_day) / 365.0);
}

wk_climate_params wk_climate_of(const wk_world *world)
{
    const double lat_deg = world->anchor_lat_deg;
    const double place = wk_clamp((lat_deg + 90.0) / 10.0, 0.0, WK_COUNT(zones) - 1.001);
    const int zone = (int)place;
#define ZONAL(field) mix(zones[zone].field, zones[zone + 1].field, place - zone)
    const double day = world->day_of_year + (lat_deg < 0.0 ? 182.5 : 0.0);
    const double seasonal = wk_clamp((fabs(lat_deg) - 23.0) / 17.0, 0.0, 1.0);
    /* Snow is least as August ends, and leaves are fullest in July and turn in October. */
    const double snow_line_m = mix(ZONAL(winter_snow_m), ZONAL(summer_snow_m), nearness(day, 244));
    wk_climate_params climate = {
        .tree_line_m = (float)ZONAL(tree_m),
        .snow_line_m = (float)snow_line_m,
        .poleward = (float)wk_clamp(lat_deg / 30.0, -1.0, 1.0),
        .dryness = (float)ZONAL(dryness),
        .leaf = (float)mix(1.0, wk_clamp(4.0 * nearness(day, 208) - 1.0, 0.0, 1.0), seasonal),
        .autumn = (float)(seasonal * pow(nearness(day, 295), 16.0)),
    };
    wk_weather_the_ground(world, &climate);
    return climate;
}
