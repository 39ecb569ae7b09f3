/* Finding the reports in a text: one to a line, wrapped, or in WMO bulletins. */
#ifndef WK_WEATHER_REPORTS_H
#define WK_WEATHER_REPORTS_H

#include "weather/weather.h"
#include "weather/words.h"

typedef enum wk_report_kind {
    WK_REPORT_OBSERVATION,
    WK_REPORT_FORECAST,
    WK_REPORT_NIL, /* the station sent nothing */
} wk_report_kind;

/* A stretch of the text, and what its heading says. */
typedef struct wk_report {
    const char *start, *body, *end;
    const char *label; /* the line before it, which may date and place it; or NULL */
    wk_report_kind kind;
    char station[5];
    int day, hour, minute; /* day is 0 without a time */
    bool lacks_issue_time; /* of a forecast: the time is then the start of its validity */

    /* For the caller: its number among all, the midnight of its written date, and its time. */
    int order;
    double date_s, time_s;
} wk_report;

/* Reads the station and time, if text starts with them. Otherwise all of text is the body. */
bool wk_read_heading(const char *text, wk_report *report);

/* Finds the next report that has a heading, and moves past it. */
bool wk_next_report(const char **text, wk_report *report);

/* Tables of reports are turned into text, in which these lines keep what else they say. The first
 * comes before each report, with its date, and perhaps its latitude, longitude and elevation. The
 * second opens the text. */
#define WK_REPORT_LABEL "# at "
#define WK_REPORT_CREDIT "# credit "

/* What follows WK_REPORT_LABEL before a report, or NULL. */
const char *wk_report_label(const wk_report *report);

/* Leaves credit alone if the text has none. */
void wk_read_credit(const char *text, char *credit, size_t size);

/* The next word on this line or a later one. Empty at the end. */
wk_word wk_next_word_before(const char **at, const char *end);

/* Takes all of a short text as a report without a heading, if most of it is known groups. */
bool wk_read_bare_report(const char *text, wk_report *report);

/* For a report on one line. */
bool wk_report_gives_sky(const char *line);

/* Writes the report on one line, in capitals. False if it is too long. */
bool wk_join_report(const wk_report *report, char line[WK_MAX_REPORT]);

#endif
