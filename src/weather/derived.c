#include "weather/derived.h"

#include <math.h>

/* Towers stand mostly beneath their anvils, so the two covers hardly add. */
void wk_part_storm(const wk_layer *storm, wk_layer *towers, wk_layer *anvils)
{
    const double depth_m = storm->top_m - storm->base_m, cover = storm->cover;
    anvils->genus = WK_CIRRUS;
    anvils->radius_um = 40.0;
    anvils->base_m = storm->base_m + 0.46 * depth_m;
    anvils->top_m = storm->top_m - 0.07 * depth_m;
    anvils->optical_depth = 0.08 * storm->optical_depth;
    anvils->cover = cover * (0.86 + 0.14 * cover);
    towers->cover = cover * (0.32 + 0.68 * pow(cover, 1.5));
}

double wk_liquid_mm_h(const wk_weather *weather)
{
    return fmax(weather->precipitation_mm_h, 0.0) * (1.0 - weather->fall.shares[WK_SNOW]);
}

double wk_wetness_of(const wk_weather *weather)
{
    const double rate_mm_h = wk_liquid_mm_h(weather);
    const double wetness = rate_mm_h > 0.0 ? 1.0 - 0.6 * exp(-rate_mm_h / 5.0) : 0.0;
    if (weather->recent != WK_PRECIPITATION_NONE && weather->recent != WK_SNOW)
        return fmax(wetness, weather->recent == WK_DRIZZLE ? 0.4 : 0.8);
    return wetness;
}
