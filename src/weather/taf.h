/* What a TAF says (WMO FM 51, with its national forms). Its groups are a METAR's, so they are kept
 * as words, and the forecast for a time is written out as the report that it expects. */
#ifndef WK_WEATHER_TAF_H
#define WK_WEATHER_TAF_H

#include "weather/metar.h"
#include "weather/weather.h"

#define WK_MAX_TAF_CHANGES 32
#define WK_MAX_TAF_EXTREMES 8
#define WK_MAX_TAF_HOURS 72
#define WK_MAX_TAF_TIMES (2 * WK_MAX_TAF_CHANGES * 2 + WK_MAX_TAF_HOURS + 4)

/* A change that is forecast for an instant takes this long, and is complete at that instant. */
#define WK_SUDDEN_CHANGE_S 600.0

typedef enum wk_taf_element {
    WK_TAF_WIND,
    WK_TAF_VISIBILITY,
    WK_TAF_WEATHER,
    WK_TAF_OBSCURATION, /* fog, mist and haze, which a good visibility ends */
    WK_TAF_SKY,
    WK_TAF_ELEMENTS,
} wk_taf_element;

typedef struct wk_taf_conditions {
    char words[WK_TAF_ELEMENTS][80]; /* each after a space; empty if it is not given */
    bool gives_weather;              /* perhaps as NSW */
} wk_taf_conditions;

typedef enum wk_taf_change_kind {
    WK_TAF_FROM, /* FM, and the opening conditions */
    WK_TAF_BECOMING,
    WK_TAF_POSSIBLE, /* TEMPO, INTER and PROB */
} wk_taf_change_kind;

typedef struct wk_taf_change {
    wk_taf_change_kind kind;
    double from_s, to_s;
    wk_taf_conditions conditions;
} wk_taf_change;

typedef struct wk_taf {
    double from_s, to_s;
    bool is_cancelled;
    int change_count, extreme_count, unknown_count;
    wk_taf_change changes[WK_MAX_TAF_CHANGES]; /* as written */
    struct wk_taf_extreme {
        double time_s, temperature_c;
    } extremes[WK_MAX_TAF_EXTREMES]; /* TX and TN */
    wk_word unknown[WK_MAX_NAMED_GROUPS];
} wk_taf;

/* Decodes what follows the station and time of issue, on one line. Days are taken in the month that
 * brings them nearest to near_s. Returns NULL, or else what was expected. */
const char *wk_taf_decode(const char *body, double near_s, wk_taf *taf);

/* The conditions at a time, as the body of a METAR. With is_worst, TEMPO and PROB groups replace
 * whatever they do not make milder. */
void wk_taf_weather(const wk_taf *taf, double time_s, bool is_worst, char body[WK_MAX_REPORT / 2]);

/* The times between which the conditions change evenly, unsorted and perhaps repeated. Returns
 * their number. */
int wk_taf_times(const wk_taf *taf, bool is_worst, double times_s[WK_MAX_TAF_TIMES]);

#endif
