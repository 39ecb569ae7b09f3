/* What a TAF expects at a time. */
#include "base/timestamp.h"
#include "weather/taf.h"

#include <stdio.h>
#include <string.h>

/* Mist, haze and their like are reported only up to 5 km, or to 6 miles in North America. */
#define OBSCURED_VISIBILITY_M 9700.0

static wk_metar decoded(const wk_taf_conditions *conditions, wk_taf_element element)
{
    wk_metar metar;
    wk_metar_decode(conditions->words[element], &metar);
    return metar;
}

static void take(wk_taf_conditions *now, const wk_taf_conditions *change, wk_taf_element element)
{
    memcpy(now->words[element], change->words[element], sizeof now->words[element]);
}

static void take_if_given(wk_taf_conditions *now, const wk_taf_conditions *change,
                          wk_taf_element element)
{
    if (*change->words[element])
        take(now, change, element);
}

/* FM starts afresh, but for an element that it forgets. BECMG changes only what it names. */
static void apply(wk_taf_conditions *now, const wk_taf_change *change)
{
    const wk_taf_conditions *next = &change->conditions;
    const wk_metar seen = decoded(next, WK_TAF_VISIBILITY);
    const bool is_clear =
        seen.visibility_is_lower_bound || seen.visibility_m > OBSCURED_VISIBILITY_M;
    const bool gives_weather = next->gives_weather || change->kind == WK_TAF_FROM;
    if (gives_weather)
        take(now, next, WK_TAF_WEATHER);
    if (gives_weather || is_clear)
        take(now, next, WK_TAF_OBSCURATION);
    if (is_clear && decoded(now, WK_TAF_SKY).is_obscured)
        strcpy(now->words[WK_TAF_SKY], " NSC");
    take_if_given(now, next, WK_TAF_WIND);
    take_if_given(now, next, WK_TAF_VISIBILITY);
    take_if_given(now, next, WK_TAF_SKY);
}

static int weather_severity(const wk_taf_conditions *conditions)
{
    const wk_metar said = decoded(conditions, WK_TAF_WEATHER);
    return (said.weather & WK_WX_THUNDER ? 16 : 0) + (said.weather & WK_WX_FREEZING ? 8 : 0) +
           (said.weather & WK_WX_FALLING ? 3 + said.intensity : 0) + (said.weather_nearby != 0);
}

/* Deep heaps count most, then a low ceiling, then cloud of any kind. */
static double sky_severity(const wk_taf_conditions *conditions)
{
    const wk_metar said = decoded(conditions, WK_TAF_SKY);
    double heaps = 0, amount = 0, ceiling_m = said.is_obscured ? 0 : INFINITY;
    for (const wk_cloud_group *c = said.clouds; c < said.clouds + said.cloud_count; c++) {
        heaps = fmax(heaps, c->type.genus == WK_CUMULONIMBUS ? 2 : c->type.species == WK_CONGESTUS);
        amount = fmax(amount, c->amount);
        ceiling_m = c->amount >= WK_BROKEN ? fmin(ceiling_m, c->height_m) : ceiling_m;
    }
    return 1e6 * heaps - 10 * fmin(ceiling_m, 2e4) + amount;
}

static void worsen(wk_taf_conditions *now, const wk_taf_conditions *possible)
{
    if (!(decoded(possible, WK_TAF_WIND).wind_speed_m_s < decoded(now, WK_TAF_WIND).wind_speed_m_s))
        take_if_given(now, possible, WK_TAF_WIND);
    if (!(decoded(possible, WK_TAF_VISIBILITY).visibility_m >
          decoded(now, WK_TAF_VISIBILITY).visibility_m)) {
        take_if_given(now, possible, WK_TAF_VISIBILITY);
        take_if_given(now, possible, WK_TAF_OBSCURATION);
    }
    const bool brings_weather =
        *possible->words[WK_TAF_WEATHER] && weather_severity(possible) >= weather_severity(now);
    if (brings_weather)
        take(now, possible, WK_TAF_WEATHER);
    if (brings_weather || sky_severity(possible) >= sky_severity(now))
        take_if_given(now, possible, WK_TAF_SKY);
}

/* Half a cosine joins one extreme to the next. Beyond them, the day is taken to repeat. NaN unless
 * there are two, since one says little of other hours. */
static double temperature_c(const wk_taf *taf, double time_s)
{
    struct wk_taf_extreme before = {-INFINITY, NAN}, after = {INFINITY, NAN};
    double first_s = INFINITY, last_s = -INFINITY;
    for (int i = 0; i < taf->extreme_count; i++) {
        first_s = fmin(first_s, taf->extremes[i].time_s);
        last_s = fmax(last_s, taf->extremes[i].time_s);
    }
    for (int i = 0; i < taf->extreme_count && last_s > first_s; i++)
        for (int days = -2; days <= 2; days++) {
            struct wk_taf_extreme extreme = taf->extremes[i];
            extreme.time_s += days * WK_S_PER_DAY;
            if (days != 0 && extreme.time_s >= first_s && extreme.time_s <= last_s)
                continue;
            if (extreme.time_s <= time_s && extreme.time_s > before.time_s)
                before = extreme;
            if (extreme.time_s > time_s && extreme.time_s < after.time_s)
                after = extreme;
        }
    const double share =
        0.5 - 0.5 * cos(WK_PI * (time_s - before.time_s) / (after.time_s - before.time_s));
    return before.temperature_c + share * (after.temperature_c - before.temperature_c);
}

void wk_taf_weather(const wk_taf *taf, double time_s, bool is_worst, char body[WK_MAX_REPORT / 2])
{
    wk_taf_conditions now = taf->changes->conditions;
    const wk_taf_change *end = taf->changes + taf->change_count;
    for (const wk_taf_change *c = taf->changes + 1; c < end; c++)
        if ((c->kind == WK_TAF_FROM && time_s >= c->from_s) ||
            (c->kind == WK_TAF_BECOMING && time_s >= (c->from_s + c->to_s) / 2))
            apply(&now, c);
    for (const wk_taf_change *c = taf->changes + 1; c < end && is_worst; c++)
        if (c->kind == WK_TAF_POSSIBLE && time_s >= c->from_s &&
            (time_s < c->to_s || c->to_s >= taf->to_s))
            worsen(&now, &c->conditions);

    char temperature[16] = "";
    const double degrees_c = round(temperature_c(taf, time_s));
    if (!isnan(degrees_c))
        snprintf(temperature, sizeof temperature, " %s%02.0f/", degrees_c < 0 ? "M" : "",
                 fabs(degrees_c));
    snprintf(body, WK_MAX_REPORT / 2, "%s%s%s%s%s%s", now.words[WK_TAF_WIND],
             now.words[WK_TAF_VISIBILITY], now.words[WK_TAF_WEATHER], now.words[WK_TAF_OBSCURATION],
             now.words[WK_TAF_SKY], temperature);
}

static bool is_becoming(const wk_taf *taf, double time_s)
{
    for (const wk_taf_change *c = taf->changes; c < taf->changes + taf->change_count; c++)
        if (c->kind == WK_TAF_BECOMING && time_s > c->from_s && time_s < c->to_s)
            return true;
    return false;
}

int wk_taf_times(const wk_taf *taf, bool is_worst, double times_s[WK_MAX_TAF_TIMES])
{
    int count = 0;
    for (const wk_taf_change *c = taf->changes; c < taf->changes + taf->change_count; c++) {
        if (c->kind == WK_TAF_POSSIBLE && !is_worst)
            continue;
        times_s[count++] = c->from_s;
        times_s[count++] = c->to_s;
        if (c->kind != WK_TAF_BECOMING || c->to_s == c->from_s)
            times_s[count++] = c->from_s - WK_SUDDEN_CHANGE_S;
        if (c->kind == WK_TAF_POSSIBLE)
            times_s[count++] = c->to_s - WK_SUDDEN_CHANGE_S;
    }
    /* The temperature follows by the hour, except where that would hurry a gradual change. */
    for (int hour = 1; taf->extreme_count > 1 && taf->from_s + hour * 3600.0 < taf->to_s; hour++)
        if (!is_becoming(taf, taf->from_s + hour * 3600.0))
            times_s[count++] = taf->from_s + hour * 3600.0;
    return count;
}
