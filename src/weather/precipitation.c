#include "base/numbers.h"
#include "weather/rules.h"

/* Rates of water for light, moderate and heavy. The classes of rain part at 2.5 and 7.6 mm/h. */
static const struct {
    const char *name;
    double rates_mm_h[3];
} kinds[] = {
    [WK_PRECIPITATION_NONE] = {"none", {0, 0, 0}},
    [WK_DRIZZLE] = {"drizzle", {0.1, 0.4, 0.8}},
    [WK_RAIN] = {"rain", {1.5, 5, 15}},
    [WK_SNOW] = {"snow", {0.5, 1.5, 4}},
    [WK_SLEET] = {"sleet", {1, 3, 8}},
    [WK_HAIL] = {"hail", {2, 8, 25}},
};

const char *wk_precipitation_name(wk_precipitation precipitation)
{
    return (unsigned)precipitation < WK_COUNT(kinds) ? kinds[precipitation].name : "unknown";
}

static wk_precipitation kind_of(const wk_metar *metar)
{
    const unsigned weather = metar->weather;
    if (weather & WK_WX_HAIL)
        return WK_HAIL;
    if (weather & WK_WX_ICE_PELLETS)
        return WK_SLEET;
    if (weather & WK_WX_SNOW)
        return weather & WK_WX_RAIN ? WK_SLEET : WK_SNOW;
    if (weather & WK_WX_RAIN)
        return WK_RAIN;
    if (weather & WK_WX_DRIZZLE)
        return WK_DRIZZLE;
    if (weather & WK_WX_UNNAMED_FALL)
        return metar->temperature_c <= 0 ? WK_SNOW : WK_RAIN;
    return WK_PRECIPITATION_NONE;
}

void wk_infer_precipitation(const wk_metar *metar, wk_weather *weather, wk_note_list *assumed)
{
    static const char *const intensities[] = {"light", "moderate", "heavy"};
    const wk_precipitation kind = kind_of(metar);
    weather->precipitation = kind;
    weather->precipitation_mm_h = kinds[kind].rates_mm_h[metar->intensity + 1];
    if ((metar->weather & WK_WX_FALLING) == WK_WX_UNNAMED_FALL)
        wk_note(assumed, "precipitation type: %s, from the temperature", kinds[kind].name);
    if (kind != WK_PRECIPITATION_NONE)
        wk_note(assumed, "precipitation rate: typical for %s %s", intensities[metar->intensity + 1],
                kinds[kind].name);
}
