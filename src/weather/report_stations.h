/* The reports in all the texts of a query, by station. */
#ifndef WK_WEATHER_REPORT_STATIONS_H
#define WK_WEATHER_REPORT_STATIONS_H

#include "weather/timeline.h"

typedef struct wk_report_stations {
    size_t report_count; /* in the texts, of any station */
    int count;
    wk_station_reports *stations; /* the nearest first; only the query's own, if it names one */
    wk_room reports;
} wk_report_stations;

/* Only headings are read, so that a large file is quick. Fails if a text has no report, or if there
 * is no telling which station comes first. The caller frees *out, also after a failure. */
wk_status wk_report_stations_find(const wk_weather_query *query, wk_report_stations *out,
                                  wk_error *err);

void wk_report_stations_free(wk_report_stations *found);

#endif
