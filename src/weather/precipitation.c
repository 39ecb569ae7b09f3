/* What falls: its kinds, its rate and where it melts. */
#include "base/numbers.h"
#include "weather/fall_laws.h"
#include "weather/rules.h"

#define LAPSE_C_PER_M 0.0065
#define USUAL_TEMPERATURE_C 15.0
#define WARM_LAYER_TOP_M 1500.0 /* above the frost in which rain freezes */
#define HAIL_SHARE 0.3          /* of the water; the rest is rain */

/* Rates of water for light, moderate and heavy. The classes of rain part at 2.5 and 7.6 mm/h. */
static const struct {
    const char *name;
    unsigned bit;
    double rates_mm_h[3];
} kinds[WK_PRECIPITATION_KINDS] = {
    [WK_PRECIPITATION_NONE] = {"none", 0, {0, 0, 0}},
    [WK_DRIZZLE] = {"drizzle", WK_WX_DRIZZLE, {0.1, 0.4, 0.8}},
    [WK_RAIN] = {"rain", WK_WX_RAIN, {1.5, 5, 15}},
    [WK_SNOW] = {"snow", WK_WX_SNOW, {0.5, 1.5, 4}},
    [WK_SLEET] = {"sleet", WK_WX_ICE_PELLETS, {1, 3, 8}},
    [WK_HAIL] = {"hail", WK_WX_HAIL | WK_WX_SMALL_HAIL, {2, 8, 25}},
};

const char *wk_precipitation_name(wk_precipitation precipitation)
{
    return (unsigned)precipitation < WK_COUNT(kinds) ? kinds[precipitation].name : "unknown";
}

const char *wk_fall_manner_name(wk_fall_manner manner)
{
    static const char *const names[] = {"none", "steady", "showers", "nearby", "virga"};
    return (unsigned)manner < WK_COUNT(names) ? names[manner] : "unknown";
}

static wk_precipitation kind_of(unsigned weather, double temperature_c)
{
    if ((weather & WK_WX_SNOW) && (weather & WK_WX_RAIN) && !(weather & kinds[WK_HAIL].bit))
        return WK_SLEET;
    for (int kind = WK_HAIL; kind > WK_PRECIPITATION_NONE; kind--)
        if (weather & kinds[kind].bit)
            return (wk_precipitation)kind;
    if (weather & WK_WX_UNNAMED_FALL)
        return temperature_c <= 0 && !(weather & WK_WX_FREEZING) ? WK_SNOW : WK_RAIN;
    return WK_PRECIPITATION_NONE;
}

/* A group names first what prevails. Small hail is drawn as pellets. */
static void mix_kinds(unsigned weather, unsigned prevailing, wk_fall *fall)
{
    double sum = 0;
    for (int kind = WK_DRIZZLE; kind < WK_HAIL; kind++) {
        const unsigned bit = kinds[kind].bit | (kind == WK_SLEET ? WK_WX_SMALL_HAIL : 0);
        if (weather & bit)
            fall->shares[kind] = kinds[kind].rates_mm_h[1] * (prevailing & bit ? 3 : 1);
        sum += fall->shares[kind];
    }
    if (sum == 0)
        sum = fall->shares[fall->kind == WK_HAIL ? WK_RAIN : fall->kind] = 1;
    fall->shares[WK_HAIL] = weather & WK_WX_HAIL ? HAIL_SHARE : 0;
    for (int kind = WK_DRIZZLE; kind < WK_HAIL; kind++)
        fall->shares[kind] *= (1 - fall->shares[WK_HAIL]) / sum;
}

/* Flakes melt where the wet bulb, about a third of the way to the dewpoint, passes 0 C. What is
 * seen to reach the surface overrules that. */
static double melting_height_m(const wk_weather *weather)
{
    const wk_fall *fall = &weather->fall;
    const double wet_bulb_c = wk_given_or(weather->temperature_c, USUAL_TEMPERATURE_C) -
                              wk_given_or(weather->temperature_c - weather->dewpoint_c, 0) / 3;
    const double height_m = wet_bulb_c / LAPSE_C_PER_M, snow = fall->shares[WK_SNOW];
    if (fall->kind == WK_PRECIPITATION_NONE)
        return isnan(weather->temperature_c) ? NAN : height_m;
    if (fall->kind == WK_SNOW && fall->shares[WK_RAIN] == 0 && !fall->is_freezing)
        return fmin(height_m, 0);
    if (snow > 0)
        return (1 - snow) * WK_MELTING_DEPTH_M;
    if (fall->is_freezing || fall->kind == WK_SLEET)
        return WARM_LAYER_TOP_M;
    return fmax(height_m, WK_MELTING_DEPTH_M + 100);
}

static wk_nearness nearness_of(const wk_metar *metar, unsigned bits)
{
    if (metar->weather & bits)
        return WK_HERE;
    return metar->weather_nearby & bits ? WK_NEARBY : WK_ABSENT;
}

static wk_fall_manner manner_of(const wk_metar *metar)
{
    const unsigned showery = WK_WX_SHOWERS | WK_WX_THUNDER;
    if (metar->weather & WK_WX_FALLING)
        return metar->weather & showery ? WK_FALL_SHOWERS : WK_FALL_STEADY;
    if (nearness_of(metar, WK_WX_FALLING | showery) || (metar->weather_recent & showery))
        return WK_FALL_NEARBY;
    return metar->has_virga ? WK_FALL_VIRGA : WK_FALL_NONE;
}

void wk_state_fall(const wk_stated_fall *stated, wk_metar *metar)
{
    const double rain_mm_h = wk_given_or(stated->rain_mm_h, 0);
    const double snow_mm_h = wk_given_or(stated->snow_mm_h, 0);
    metar->weather &= ~(unsigned)(WK_WX_FALLING | WK_WX_FREEZING);
    metar->weather |= (rain_mm_h > 0 ? WK_WX_RAIN : 0) | (snow_mm_h > 0 ? WK_WX_SNOW : 0);
    metar->intensity = rain_mm_h + 3 * snow_mm_h < 2.5 ? -1 : 0;
    if (snow_mm_h > 0) {
        metar->temperature_c = fmin(metar->temperature_c, rain_mm_h > 0 ? 0 : -2);
        if (metar->dewpoint_c > metar->temperature_c)
            metar->dewpoint_c = metar->temperature_c;
    } else if (rain_mm_h > 0 && metar->temperature_c < 0) {
        metar->weather |= WK_WX_FREEZING;
    }
}

static void rate_fall(const wk_metar *metar, const wk_stated_fall *stated, wk_weather *weather,
                      wk_note_list *assumed)
{
    static const char *const intensities[] = {"light", "moderate", "heavy"};
    wk_fall *fall = &weather->fall;
    weather->precipitation = fall->kind;
    if (stated) {
        const double snow_mm_h = wk_given_or(stated->snow_mm_h, 0);
        weather->precipitation_mm_h = wk_given_or(stated->rain_mm_h, 0) + snow_mm_h;
        fall->shares[WK_SNOW] = snow_mm_h / weather->precipitation_mm_h;
        fall->shares[WK_RAIN] = 1 - fall->shares[WK_SNOW];
        return;
    }
    weather->precipitation_mm_h = kinds[fall->kind].rates_mm_h[metar->intensity + 1];
    if ((metar->weather & WK_WX_FALLING) == WK_WX_UNNAMED_FALL)
        wk_note(assumed, "precipitation type: %s, from the temperature", kinds[fall->kind].name);
    wk_note(assumed, "precipitation rate: typical for %s %s", intensities[metar->intensity + 1],
            kinds[fall->kind].name);
}

double wk_typical_rate_mm_h(wk_precipitation kind, int intensity)
{
    return kinds[kind].rates_mm_h[intensity + 1];
}

void wk_assume_showers_nearby(wk_weather *weather)
{
    weather->fall.manner = WK_FALL_NEARBY;
    weather->fall.kind = kind_of(WK_WX_UNNAMED_FALL, weather->temperature_c);
    weather->fall.shares[weather->fall.kind] = 1;
    weather->fall.melting_m = weather->surface_m + melting_height_m(weather);
}

void wk_infer_precipitation(const wk_metar *metar, const wk_stated_fall *stated,
                            wk_weather *weather, wk_note_list *assumed)
{
    wk_fall *fall = &weather->fall;
    const bool is_here = metar->weather & WK_WX_FALLING;
    fall->manner = stated && !is_here ? WK_FALL_NONE : manner_of(metar);
    const unsigned seen = is_here ? metar->weather : metar->weather_nearby | WK_WX_UNNAMED_FALL;
    if (fall->manner != WK_FALL_NONE) {
        fall->kind = kind_of(seen, metar->temperature_c);
        fall->is_freezing = seen & WK_WX_FREEZING;
        mix_kinds(seen, metar->prevailing, fall);
    }
    if (is_here)
        rate_fall(metar, stated, weather, assumed);
    fall->melting_m = weather->surface_m + melting_height_m(weather);

    const unsigned showers_past = metar->weather_recent & WK_WX_SHOWERS ? WK_WX_UNNAMED_FALL : 0;
    weather->recent = kind_of(metar->weather_recent | showers_past, metar->temperature_c);
    weather->thunder = nearness_of(metar, WK_WX_THUNDER);
    weather->snow_depth_m = metar->snow_depth_m;
}
