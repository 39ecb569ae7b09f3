/* The order of groups is not relied on: each is known by its shape. */
#include "weather/metar.h"

#include "base/numbers.h"

#include <string.h>

#define DIRECTIONS "(N|NE|E|SE|S|SW|W|NW)"
#define COLOURS "BLU|WHT|GRN|YLO|YLO1|YLO2|AMB|RED"

static const wk_metar nothing_known = {
    .wind_from_deg = NAN,
    .wind_speed_m_s = NAN,
    .visibility_m = NAN,
    .vertical_visibility_m = NAN,
    .remarked_heap = {.genus = WK_NO_GENUS},
    .remarked_levels = {{.genus = WK_NO_GENUS}, {.genus = WK_NO_GENUS}, {.genus = WK_NO_GENUS}},
    .snow_depth_m = NAN,
    .temperature_c = NAN,
    .dewpoint_c = NAN,
};

/* Groups that say nothing of how the sky looks. */
static const char *const passed_over[] = {
    "(METAR|SPECI|AUTO|COR|CC@|RR@|RTD|NIL|$)", /* the kind and state of the report */
    "%%%V%%%",                                  /* range of the wind's direction */
    "(Q|A)%%%%",                                /* pressure */
    "(A##.##|Q9##|QNH####INS|QFE###|QFE###.#|QFE####|QFE####.#)",
    "R%%(L|C|R|)/(M|P|)%%%%(V####|VP####|)(FT|)(/|)(U|D|N|)", /* runway visual range */
    "R##(L|C|R|)/(%%%%%%|CLRD%%|##D|D|SNOCLO)",               /* state of a runway */
    "(##%%%%%%|##CLRD%%|SNOCLO|R/SNOCLO)",
    "W(M|)%%/(S%|H%|H%%|H%%%|//)",        /* the sea */
    "(RH##|RH100|RF%%.%/%%%.%)",          /* humidity; Australian rainfall */
    "(RE//|NSW)",                         /* recent weather unknown; none */
    "(M|//|///|////|/////|////SM|XX/XX)", /* a missing value */
    "(TL|AT)####",                        /* the time of a trend */
    "####/####",
};

/* What follows these is a forecast. At military fields a colour state may open one. */
static const char *const trend_openers[] = {
    "(NOSIG|BECMG|TEMPO|INTER|PROB##|FM####|FM######)",
    "(BLACK|)(" COLOURS ")(+|)(BLACK|)(" COLOURS "|)(+|)",
};

/* Runs of words, also passed over: wind shear, and pressure at the field. */
static const char *const phrases[][3] = {
    {"WS", "ALL", "RWY"},          {"WS", "(TKOF|LDG)", "(R|RWY)##(L|C|R|)"},
    {"WS", "RWY", "##(L|C|R|)"},   {"WS", "(R|RWY)##(L|C|R|)"},
    {"(QFE|QNH)", "###(#|)(.#|)"},
};

static bool matches_any(const char *word, const char *const *patterns, int count)
{
    for (int i = 0; i < count; i++)
        if (wk_matches(word, patterns[i]))
            return true;
    return false;
}

static double leading_number(const char *text)
{
    const int count = (int)strspn(text, "0123456789");
    return count > 0 ? wk_digits(text, count) : NAN;
}

static bool read_wind(const char *word, wk_metar *metar)
{
    if (!wk_matches(word, "(E|)(%%%|VRB)(P|)%%(#|)(G%%|G###|GP##|)(KT|MPS|KMH)"))
        return false;
    word += *word == 'E'; /* estimated */
    const double from_deg = wk_digits(word, 3);
    const double unit_m_s = strstr(word, "MPS")   ? 1.0
                            : strstr(word, "KMH") ? 1000.0 / 3600.0
                                                  : WK_M_S_PER_KT;
    const double speed_m_s = leading_number(word + 3 + (word[3] == 'P')) * unit_m_s;
    if (from_deg > 360 || speed_m_s > 115) /* the strongest gust on record is 113 m/s */
        return false;
    if (isnan(metar->wind_speed_m_s)) {
        metar->wind_from_deg = speed_m_s == 0 ? NAN : from_deg;
        metar->wind_speed_m_s = speed_m_s;
    }
    return true;
}

/* The first figure is the prevailing one. That for a single direction serves only if alone. */
static void set_visibility(wk_metar *metar, const char *word, double visibility_m)
{
    const bool is_directional = wk_matches(word, "####" DIRECTIONS);
    if (!isnan(metar->visibility_m) && (is_directional || !metar->visibility_is_directional))
        return;
    const bool is_10_km_or_more = strncmp(word, "9999", 4) == 0 || strcmp(word, "CAVOK") == 0;
    metar->visibility_m = is_10_km_or_more ? 10000 : visibility_m;
    metar->visibility_is_lower_bound = is_10_km_or_more || *word == 'P';
    metar->visibility_is_directional = is_directional;
    metar->visibility_in_miles = strstr(word, "SM") != NULL;
}

/* NaN unless word is a fraction of a mile. 11/2SM is 1 1/2SM without its space. */
static double fraction_of_miles(const char *word)
{
    if (!wk_matches(word, "(M|)#(#|)/(2|4|8|16)SM"))
        return NAN;
    word += *word == 'M';
    const double above = leading_number(word), below = leading_number(strchr(word, '/') + 1);
    if (above < below)
        return above / below;
    return above > 10 && fmod(above, 10) < below ? floor(above / 10) + fmod(above, 10) / below
                                                 : NAN;
}

static bool read_visibility(const char *word, wk_metar *metar)
{
    const double figure = leading_number(word + (*word == 'P' || *word == 'M'));
    if (wk_matches(word, "(####|####NDV|####M|CAVOK)") || wk_matches(word, "####" DIRECTIONS))
        set_visibility(metar, word, figure);
    else if (wk_matches(word, "(P|M|)#(#|##|)(SM|KM)"))
        set_visibility(metar, word, figure * (strstr(word, "SM") ? WK_M_PER_STATUTE_MILE : 1000.0));
    else if (!isnan(fraction_of_miles(word)))
        set_visibility(metar, word, fraction_of_miles(word) * WK_M_PER_STATUTE_MILE);
    else
        return false;
    return true;
}

static double degrees_c(const char *text)
{
    return *text == 'M' || *text == '-' ? 0.0 - leading_number(text + 1) : leading_number(text);
}

static bool read_temperatures(const char *word, wk_metar *metar)
{
    if (!wk_matches(word, "(M|-|)(##|//)/(##|M##|-##|#|//|XX|M|MM|)"))
        return false;
    const double temperature_c = degrees_c(word);
    const double dewpoint_c = degrees_c(word + (*word == 'M' || *word == '-') + 3);
    if (temperature_c > 60 || dewpoint_c > 60)
        return false;
    if (isnan(metar->temperature_c)) {
        metar->temperature_c = temperature_c;
        metar->dewpoint_c = dewpoint_c;
    }
    return true;
}

static bool read_group(const char *word, wk_metar *metar)
{
    const bool is_sky = wk_metar_read_sky(word, metar); /* CAVOK is a visibility too */
    return read_visibility(word, metar) || is_sky || read_wind(word, metar) ||
           read_temperatures(word, metar) || wk_metar_read_weather(word, metar) ||
           matches_any(word, passed_over, WK_COUNT(passed_over));
}

/* Moves past the groups that are written as several words, if one starts here. */
static bool read_phrase(const char **text, wk_metar *metar)
{
    const char *after[3], *rest = *text;
    wk_word words[3];
    for (int i = 0; i < 3; i++) {
        words[i] = wk_next_word(&rest);
        after[i] = rest;
    }
    if (wk_matches(words[0].text, "#") && fraction_of_miles(words[1].text) < 1) {
        const double miles = wk_digits(words[0].text, 1) + fraction_of_miles(words[1].text);
        set_visibility(metar, words[1].text, miles * WK_M_PER_STATUTE_MILE);
        *text = after[1];
        return true;
    }
    for (int i = 0; i < WK_COUNT(phrases); i++) {
        int count = 0;
        while (count < 3 && phrases[i][count] && wk_matches(words[count].text, phrases[i][count]))
            count++;
        if (count == 3 || (count > 0 && !phrases[i][count])) {
            *text = after[count - 1];
            return true;
        }
    }
    return false;
}

static bool opens_trend(const char *word)
{
    return matches_any(word, trend_openers, WK_COUNT(trend_openers));
}

static bool opens_remarks(const char *word)
{
    return wk_matches(word, "RMK(S|)");
}

bool wk_metar_is_group(const char *word)
{
    wk_metar unused = nothing_known;
    return opens_remarks(word) || opens_trend(word) || read_group(word, &unused);
}

wk_word wk_metar_next_group(const char **text)
{
    const char *start = wk_skip_blanks(*text);
    const wk_word word = wk_next_word(text);
    const int length = (int)strlen(word.text);
    if (length == WK_MAX_WORD - 1 || wk_metar_is_group(word.text))
        return word;
    for (int cut = length - 3; cut >= 3; cut--) {
        wk_word first = word;
        first.text[cut] = '\0';
        /* Between two digits, a cut could as well be a slip of another kind. */
        const bool is_clear_cut = isnan(wk_digits(word.text + cut - 1, 2));
        if (is_clear_cut && wk_metar_is_group(first.text) && wk_metar_is_group(word.text + cut)) {
            *text = start + cut;
            return first;
        }
    }
    return word;
}

void wk_metar_decode(const char *body, wk_metar *metar)
{
    wk_metar trend = nothing_known, *target = metar;
    *metar = nothing_known;
    bool is_whole = false;
    for (;;) {
        if (read_phrase(&body, target)) {
            metar->known_count++;
            continue;
        }
        const wk_word word = wk_metar_next_group(&body);
        if (!*word.text || opens_remarks(word.text))
            break;
        is_whole |= wk_matches(word.text, "(Q|A)####") && !isnan(metar->visibility_m) &&
                    !isnan(metar->temperature_c) && wk_metar_gives_sky(metar);
        const bool is_opener = opens_trend(word.text);
        const bool is_known = is_opener || read_group(word.text, target);
        /* After a whole report, an unknown word may be a mistyped TEMPO or RMK. */
        if (is_opener || (is_whole && !is_known))
            target = &trend;
        if (is_known)
            metar->known_count++;
        else if (metar->unknown_count++ < WK_MAX_NAMED_GROUPS)
            metar->unknown[metar->unknown_count - 1] = word;
    }
    wk_metar_read_remarks(body, metar);
    wk_metar_read_remarked_weather(body, metar);
}
