/* Reading a TAF: its periods, and which element each group belongs to. */
#include "weather/taf.h"

#include "base/timestamp.h"
#include "weather/report_dates.h"

#include <stdio.h>
#include <string.h>

#define OBSCURING                                                                                  \
    (WK_WX_FOG | WK_WX_MIST | WK_WX_HAZE | WK_WX_SMOKE | WK_WX_DUST | WK_WX_BLOWING_SNOW |         \
     WK_WX_BLOWING_DUST)

/* Icing and turbulence, wind shear, and a military forecaster's mark. */
#define PASSED_OVER "(5#####|6#####|WS###/#####KT|WS###/######KT|WSCONDS|FN#####|FS#####)"

/* Remarks on the service and on the wind. They may come between the periods. */
#define OPENS_REMARK "(AMD|COR|LAST|NO|AUTOMATED|LIMITED|WND|NEXT|NXT|CHECK|AMDS|BY)"

typedef struct decoder {
    wk_taf *taf;
    const char *rest;
    wk_taf_conditions *target;
    wk_taf_conditions unused; /* takes the groups of a period that cannot be read */
    bool is_in_remark;
    bool is_old; /* until November 2008, periods had no day */
} decoder;

static void skip_unknown(wk_taf *taf, wk_word word)
{
    if (taf->unknown_count++ < WK_MAX_NAMED_GROUPS)
        taf->unknown[taf->unknown_count - 1] = word;
}

/* From a day and an hour, as in 1024. NaN if there is no such time. */
static double hour_s(const char *text, double near_s)
{
    const double day = wk_digits(text, 2), hour = isnan(day) ? NAN : wk_digits(text + 2, 2);
    return hour <= 24 ? wk_nearest_day_s((int)day, near_s) + hour * 3600 : NAN;
}

static bool read_period(const char *word, double near_s, double *from_s, double *to_s)
{
    if (!wk_matches(word, "####(/|-)####"))
        return false;
    *from_s = hour_s(word, near_s);
    *to_s = hour_s(word + 5, wk_given_or(*from_s, near_s));
    return *to_s >= *from_s && *to_s - *from_s <= WK_MAX_TAF_HOURS * 3600.0;
}

/* The first time from after_s on at which the clock shows this. */
static double next_clock_s(double hours, double after_s)
{
    return 3600 * hours + WK_S_PER_DAY * ceil((after_s - 3600 * hours) / WK_S_PER_DAY);
}

/* The old form's 1824, which ends within a day. */
static bool read_hours(const char *word, double after_s, double *from_s, double *to_s)
{
    if (!wk_matches(word, "####") || wk_digits(word, 2) > 24 || wk_digits(word + 2, 2) > 24)
        return false;
    *from_s = next_clock_s(wk_digits(word, 2), after_s);
    *to_s = next_clock_s(wk_digits(word + 2, 2), *from_s + 1);
    return true;
}

/* The figures of FM101430, or of the older FM1430, which follows the change before it. */
static double from_time_s(const char *figures, const decoder *d)
{
    const wk_taf *taf = d->taf;
    if (wk_matches(figures, "######(Z|)"))
        return hour_s(figures, taf->from_s) + 60 * wk_digits(figures + 4, 2);
    if (!wk_matches(figures, "####(Z|)"))
        return NAN;
    const double after_s = taf->changes[d->is_old ? 0 : taf->change_count - 1].from_s;
    return next_clock_s(wk_digits(figures, 2), after_s) + 60 * wk_digits(figures + 2, 2);
}

static bool opens_possibility(const char *word)
{
    return wk_matches(word, "(TEMPO|INTER|PROB##|PROB##TEMPO)");
}

/* A period whose time is mistyped is left out whole, so that it does not spoil the one before. */
static bool read_change(decoder *d, wk_word word)
{
    wk_taf *taf = d->taf;
    wk_taf_change change = {.kind = WK_TAF_FROM, .from_s = NAN, .to_s = taf->to_s};
    if (strncmp(word.text, "FM", 2) == 0) {
        const wk_word figures = word.text[2] ? word : wk_next_word(&d->rest);
        change.from_s = from_time_s(figures.text + (word.text[2] ? 2 : 0), d);
    } else if (opens_possibility(word.text) || wk_matches(word.text, "(BECMG|####/####)")) {
        change.kind = *word.text == 'B' ? WK_TAF_BECOMING : WK_TAF_POSSIBLE;
        wk_word period = word;
        while (opens_possibility(period.text) || wk_matches(period.text, "BECMG"))
            period = wk_metar_next_group(&d->rest);
        if (!read_period(period.text, taf->from_s, &change.from_s, &change.to_s) &&
            !(d->is_old && read_hours(period.text, taf->from_s, &change.from_s, &change.to_s)))
            change.from_s = NAN;
    } else {
        return false;
    }
    d->is_in_remark = false;
    d->unused = (wk_taf_conditions){0};
    d->target = &d->unused;
    if (change.from_s <= taf->to_s && taf->change_count < WK_MAX_TAF_CHANGES) {
        taf->changes[taf->change_count] = change;
        d->target = &taf->changes[taf->change_count++].conditions;
    } else {
        skip_unknown(taf, word);
    }
    return true;
}

/* TX15/1014Z, TNM02/1105Z, the US Navy's T15/1014Z, or the old TX15/14Z. */
static bool read_extreme(const char *word, wk_taf *taf)
{
    if (!wk_matches(word, "T(X|N|)(M|)##/(####Z|####|##Z)"))
        return false;
    const char *slash = strchr(word, '/');
    const double time_s = slash[3] == 'Z' ? next_clock_s(wk_digits(slash + 1, 2), taf->from_s)
                                          : hour_s(slash + 1, taf->from_s);
    const struct wk_taf_extreme extreme = {time_s,
                                           (slash[-3] == 'M' ? -1 : 1) * wk_digits(slash - 2, 2)};
    if (!isnan(extreme.time_s) && extreme.temperature_c <= 60 &&
        taf->extreme_count < WK_MAX_TAF_EXTREMES)
        taf->extremes[taf->extreme_count++] = extreme;
    return true;
}

static void add_words(wk_taf_conditions *conditions, wk_taf_element element, const char *words)
{
    char *end = strchr(conditions->words[element], '\0');
    const size_t room = sizeof conditions->words[element] - strlen(conditions->words[element]);
    if (strlen(words) + 1 < room)
        snprintf(end, room, " %s", words);
    conditions->gives_weather |= element == WK_TAF_WEATHER || element == WK_TAF_OBSCURATION;
}

/* The METAR decoder tells which element a group is, by what it fills in. */
static bool read_element(const char *words, wk_taf_conditions *conditions)
{
    wk_metar said;
    wk_metar_decode(words, &said);
    if (said.unknown_count > 0)
        return false;
    if (wk_matches(words, "(CAVOK|NSW)"))
        conditions->gives_weather = true;
    if (wk_matches(words, "CAVOK")) {
        add_words(conditions, WK_TAF_VISIBILITY, "9999");
        add_words(conditions, WK_TAF_SKY, "NSC");
    } else if (!isnan(said.wind_speed_m_s)) {
        add_words(conditions, WK_TAF_WIND, words);
    } else if (!isnan(said.visibility_m)) {
        add_words(conditions, WK_TAF_VISIBILITY, words);
    } else if (wk_metar_gives_sky(&said)) {
        add_words(conditions, WK_TAF_SKY, words);
    } else if (said.weather && !(said.weather & ~(unsigned)OBSCURING)) {
        add_words(conditions, WK_TAF_OBSCURATION, words);
    } else if (said.weather || said.weather_nearby || said.remarked_heap.genus != WK_NO_GENUS) {
        add_words(conditions, WK_TAF_WEATHER, words);
    }
    return true;
}

static bool read_group(decoder *d, wk_word word)
{
    char words[2 * WK_MAX_WORD];
    const char *after = d->rest;
    const wk_word next = wk_next_word(&after);
    if (wk_matches(word.text, "#") && wk_matches(next.text, "#/#(#|)SM")) {
        snprintf(words, sizeof words, "%s %s", word.text, next.text);
        d->rest = after;
        return read_element(words, d->target);
    }
    /* A second wind belongs to a period whose opening is mistyped. */
    if (*d->target->words[WK_TAF_WIND] && wk_matches(word.text, "(###|VRB)##(G##|)(KT|MPS)")) {
        skip_unknown(d->taf, word);
        d->unused = (wk_taf_conditions){0};
        d->target = &d->unused;
    }
    /* HZ/BR: one or the other. */
    if (wk_matches(word.text, "(-|+|)@@(@@|)/@@(@@|)"))
        *strchr(word.text, '/') = ' ';
    return wk_matches(word.text, PASSED_OVER) || read_element(word.text, d->target);
}

static bool says_anything(const wk_taf_conditions *conditions)
{
    return *conditions->words[WK_TAF_WIND] || *conditions->words[WK_TAF_VISIBILITY] ||
           *conditions->words[WK_TAF_SKY];
}

const char *wk_taf_decode(const char *body, double near_s, wk_taf *taf)
{
    *taf = (wk_taf){.change_count = 1};
    decoder d = {.taf = taf, .rest = body, .target = &taf->changes->conditions};
    wk_word word = wk_metar_next_group(&d.rest);
    while (wk_matches(word.text, "(AMD|COR|CC@|AA@|RR@)"))
        word = wk_metar_next_group(&d.rest);
    d.is_old = wk_matches(word.text, "######");
    const bool is_valid =
        d.is_old ? read_hours(word.text + 2, hour_s(word.text, near_s), &taf->from_s, &taf->to_s)
                 : read_period(word.text, near_s, &taf->from_s, &taf->to_s);
    if (!is_valid || !(taf->to_s > taf->from_s))
        return "a period of validity like 1006/1106, of at most 72 hours";
    taf->changes->from_s = taf->from_s;
    taf->changes->to_s = taf->to_s;

    for (word = wk_metar_next_group(&d.rest); *word.text && !wk_matches(word.text, "RMK(S|)");
         word = wk_metar_next_group(&d.rest)) {
        taf->is_cancelled |= wk_matches(word.text, "(CNL|CNCL|CANCELLED)");
        d.is_in_remark |= wk_matches(word.text, OPENS_REMARK) || taf->is_cancelled;
        const bool is_remarked_period = d.is_in_remark && wk_matches(word.text, "####/####");
        if (is_remarked_period || read_change(&d, word) || read_extreme(word.text, taf) ||
            d.is_in_remark)
            continue;
        if (!read_group(&d, word))
            skip_unknown(taf, word);
    }
    return taf->is_cancelled || says_anything(&taf->changes->conditions)
               ? NULL
               : "wind, visibility or cloud after its period of validity";
}
