/* Times in UTC, as seconds since 1970 without leap seconds. The system's time zone plays no part.
 */
#ifndef WK_BASE_TIMESTAMP_H
#define WK_BASE_TIMESTAMP_H

#include <welkin/status.h>

#define WK_S_PER_DAY 86400.0
#define WK_JULIAN_DAY_OF_1970 2440587.5

typedef struct wk_date {
    int year, month, day; /* Gregorian, from 1 */
    int day_of_year;      /* from 1 */
    double second_of_day;
} wk_date;

typedef struct wk_timestamp {
    char text[64];
} wk_timestamp;

/* NaN if the calendar has no such day. */
double wk_midnight_s(int year, int month, int day);

wk_date wk_date_at(double time_s);

/* Reads an ISO 8601 date and time with Z or an offset, in the years 1800 to 2200. */
wk_status wk_parse_timestamp(const char *what, const char *text, double *time_s, wk_error *err);

/* The same for data, whose times may lack a zone and are then offset_s ahead of UTC. NaN if it is
 * no time. */
double wk_data_time_s(const char *text, double offset_s);

/* "2025-06-21T19:53:00Z", with milliseconds if there are any. */
wk_timestamp wk_format_timestamp(double time_s);

#endif
