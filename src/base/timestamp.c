#include "base/timestamp.h"

#include "base/error.h"
#include "base/quantity.h"

#include <erfa.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#define FIRST_YEAR 1800
#define LAST_YEAR 2200

double wk_midnight_s(int year, int month, int day)
{
    double epoch, days;
    if (eraCal2jd(year, month, day, &epoch, &days) != 0)
        return NAN;
    return (epoch + days - WK_JULIAN_DAY_OF_1970) * WK_S_PER_DAY;
}

wk_date wk_date_at(double time_s)
{
    const double days = floor(time_s / WK_S_PER_DAY);
    wk_date date = {.second_of_day = time_s - days * WK_S_PER_DAY};
    double fraction;
    eraJd2cal(WK_JULIAN_DAY_OF_1970, days, &date.year, &date.month, &date.day, &fraction);
    date.day_of_year = 1 + (int)(days - wk_midnight_s(date.year, 1, 1) / WK_S_PER_DAY);
    return date;
}

/* Each take_ function moves *text past what it reads. */
static bool take_one_of(const char **text, const char *characters)
{
    const bool found = **text && strchr(characters, **text);
    *text += found;
    return found;
}

/* A field of fixed width after an optional separator; -1 if it is not there. */
static int take_field(const char **text, const char *separators, int digits)
{
    const char *c = *text;
    take_one_of(&c, separators);
    if (strspn(c, "0123456789") < (size_t)digits)
        return -1;
    int value = 0;
    for (int i = 0; i < digits; i++)
        value = value * 10 + *c++ - '0';
    *text = c;
    return value;
}

/* Seconds since midnight, or NaN. A leap second is the first of the next minute. */
static double take_clock_s(const char **text)
{
    const int hour = take_field(text, "Tt ", 2);
    const int minute = take_field(text, ":", 2), second = take_field(text, ":", 2);
    double fraction = 0.0;
    const char *after = second >= 0 && **text == '.' ? wk_scan_number(*text, &fraction) : NULL;
    if (after)
        *text = after;
    const double clock_s = hour * 3600.0 + fmax(minute, 0) * 60.0 + fmax(second, 0) + fraction;
    const bool is_valid = hour >= 0 && minute < 60 && second <= 60 && fraction < 1.0;
    return is_valid && (hour < 24 || clock_s == WK_S_PER_DAY) ? clock_s : NAN;
}

/* Seconds ahead of UTC, or NaN. */
static double take_offset_s(const char **text)
{
    take_one_of(text, " ");
    if (take_one_of(text, "Zz"))
        return 0.0;
    if (strcmp(*text, "UTC") == 0) {
        *text += 3;
        return 0.0;
    }
    const double sign = **text == '-' ? -1.0 : 1.0;
    if (!take_one_of(text, "+-"))
        return NAN;
    const int hours = take_field(text, "", 2), minutes = take_field(text, ":", 2);
    if (hours < 0 || hours > 14 || minutes > 59)
        return NAN;
    return sign * (hours * 3600.0 + fmax(minutes, 0) * 60.0);
}

wk_status wk_parse_timestamp(const char *what, const char *text, double *time_s, wk_error *err)
{
    const char *rest = text;
    const int year = take_field(&rest, "", 4);
    const int month = take_field(&rest, "-/", 2), day = take_field(&rest, "-/", 2);
    const double clock_s = take_clock_s(&rest);
    const bool lacks_zone = !*rest;
    const double offset_s = take_offset_s(&rest);
    const double midnight_s = wk_midnight_s(year, month, day);

    const char *expected = NULL;
    if (year < 0 || day < 0 || isnan(clock_s) || *rest || (isnan(offset_s) && !lacks_zone))
        expected = "a date and time like 2025-06-21T19:53Z or 2025-06-21T12:53-07:00";
    else if (lacks_zone)
        expected = "Z for UTC, or an offset such as +02:00, at its end";
    else if (isnan(midnight_s))
        expected = "a year, month and day that the calendar has";
    else if (year < FIRST_YEAR || year > LAST_YEAR)
        expected = "a year from 1800 to 2200";
    if (expected)
        return WK_FAIL(err, WK_ERR_ARGUMENT, "%s is %.80s; expected %s", what, text, expected);
    *time_s = midnight_s + clock_s - offset_s;
    return WK_OK;
}

double wk_data_time_s(const char *text, double offset_s)
{
    double time_s = NAN;
    if (wk_parse_timestamp("", text, &time_s, NULL) == WK_OK)
        return time_s;
    char utc[48];
    snprintf(utc, sizeof utc, "%.40sZ", text);
    return wk_parse_timestamp("", utc, &time_s, NULL) == WK_OK ? time_s - offset_s : NAN;
}

wk_timestamp wk_format_timestamp(double time_s)
{
    const wk_date date = wk_date_at(round(time_s * 1e3) / 1e3);
    const int ms = (int)round(date.second_of_day * 1e3);
    char fraction[8] = "";
    if (ms % 1000)
        snprintf(fraction, sizeof fraction, ".%03d", ms % 1000);
    wk_timestamp stamp;
    snprintf(stamp.text, sizeof stamp.text, "%04d-%02d-%02dT%02d:%02d:%02d%sZ", date.year,
             date.month, date.day, ms / 3600000, ms / 60000 % 60, ms / 1000 % 60, fraction);
    return stamp;
}
