/* One station's weather through time: its observations, and then what its forecasts expect. */
#ifndef WK_WEATHER_TIMELINE_H
#define WK_WEATHER_TIMELINE_H

#include "base/room.h"
#include "weather/reports.h"
#include "weather/stations.h"

/* The reports of one station, which making its timeline dates and sorts. */
typedef struct wk_station_reports {
    wk_report *reports;
    size_t count; /* of those that have a time; if none has, there is still a first */
    bool has_place;
    wk_station site;
    double distance_m; /* from the view; infinite if either has no place */
} wk_station_reports;

typedef struct wk_moment {
    double time_s;
    double issued_s; /* NaN for a forecast that does not say */
    bool is_forecast;
    int period;   /* tells apart the stretches of forecasts; the latest issued has the lowest */
    int order;    /* in which it was found */
    char *report; /* on one line, as a METAR */
} wk_moment;

typedef struct wk_timeline {
    char station[5];
    bool has_place;
    wk_station site;
    int count;
    wk_moment *moments; /* at rising times */
    wk_room room;       /* that holds them */
} wk_timeline;

typedef struct wk_timeline_desc {
    double near_s;     /* gives reports their month; if NaN, the season is guessed */
    double lat_deg;    /* for that guess, if the station has no place */
    bool heeds_titles; /* a date in plain text counts, and not only that from a table */
    bool is_worst, leaves_forecasts_out;
} wk_timeline_desc;

/* The reports must have days. Fails if none gives any weather. notes may be NULL. The caller frees
 * the timeline, also after a failure. */
wk_status wk_timeline_make(const wk_station_reports *station, const wk_timeline_desc *desc,
                           wk_timeline *timeline, wk_notes *notes, wk_error *err);

/* The last step of making one: a report with no sky takes that of the one before it. */
wk_status wk_fill_skies(wk_timeline *timeline, wk_notes *notes, wk_error *err);

/* Leaves it all zeros, which it accepts too. */
void wk_timeline_free(wk_timeline *timeline);

const wk_moment *wk_nearest_moment(const wk_timeline *timeline, double time_s);

/* Makes a moment the choice's one report. */
void wk_choose_moment(const wk_timeline *timeline, const wk_moment *moment,
                      wk_weather_choice *choice);

#endif
