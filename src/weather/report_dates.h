/* A report names a day, but no month or year. These come from its file, the user or the season. */
#ifndef WK_WEATHER_REPORT_DATES_H
#define WK_WEATHER_REPORT_DATES_H

#include "weather/reports.h"

/* Which month each day is in, for reports that span less than one. */
typedef struct wk_calendar {
    int first_day; /* the days before it are those of the next month */
    int month;     /* counted from January of year 0 */
} wk_calendar;

/* The midnight that starts this day of a month, in the month that brings it nearest to a time. NaN
 * if no month has such a day. */
double wk_nearest_day_s(int day, double near_s);

/* For the reports of one station, which have days. The month is the one that brings them nearest to
 * near_s. If that time is only a guess, a month that ends where the reports do is preferred. */
wk_calendar wk_fit_calendar(const wk_report *reports, size_t count, double near_s, bool is_guess);

/* The report's time: by its date_s if that is known, else by the calendar. NaN if
 * the month lacks its day. */
double wk_report_time_s(const wk_report *report, wk_calendar calendar);

/* The midnight of the date that an archive or a table writes before a report, or NaN. */
double wk_written_date_s(const wk_report *report);

/* The start of a month that suits a temperature at sea level, which may be NaN. No default depends
 * on today's date. *reason is static. */
double wk_assumed_month_s(double temperature_c, double lat_deg, const char **reason);

#endif
