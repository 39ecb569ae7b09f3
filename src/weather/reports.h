/* Finding the reports in a text: one to a line, wrapped, or in WMO bulletins. */
#ifndef WK_WEATHER_REPORTS_H
#define WK_WEATHER_REPORTS_H

#include "weather/weather.h"

typedef enum wk_report_kind {
    WK_REPORT_OBSERVATION,
    WK_REPORT_FORECAST,
    WK_REPORT_NIL, /* the station sent nothing */
} wk_report_kind;

/* A stretch of the text, and what its heading says. */
typedef struct wk_report {
    const char *start, *body, *end;
    wk_report_kind kind;
    char station[5];
    int day, hour, minute; /* day is 0 without a time */
} wk_report;

/* Reads the station and time, if text starts with them. Otherwise all of text is the body. */
bool wk_read_heading(const char *text, wk_report *report);

/* Finds the next report that has a heading, and moves past it. */
bool wk_next_report(const char **text, wk_report *report);

/* Takes all of a short text as a report without a heading, if most of it is known groups. */
bool wk_read_bare_report(const char *text, wk_report *report);

/* Writes the report on one line, in capitals. False if it is too long. */
bool wk_join_report(const wk_report *report, char line[WK_MAX_REPORT]);

#endif
