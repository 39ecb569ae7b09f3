#include "weather/report_dates.h"

#include "base/numbers.h"
#include "base/timestamp.h"
#include "weather/words.h"

#define DAYS 31
#define ASSUMED_YEAR 2025

/* Every month here has 31 days, so any report's day exists in it. */
static const struct {
    double up_to_c;
    int north_month, south_month;
    const char *reason;
} seasons[] = {
    {2.0, 1, 7, "winter, as the air is cold"},
    {12.0, 3, 10, "spring, as the air is cool"},
    {INFINITY, 7, 1, "summer, as the air is not known to be cool"},
};

static int month_at(double time_s)
{
    const wk_date date = wk_date_at(time_s);
    return 12 * date.year + date.month - 1;
}

static double day_s(int month, int day)
{
    return wk_midnight_s(month / 12, month % 12 + 1, day);
}

double wk_nearest_day_s(int day, double near_s)
{
    double nearest_s = NAN;
    for (int month = month_at(near_s) - 1, end = month + 3; month < end; month++)
        if (isnan(nearest_s) || fabs(day_s(month, day) - near_s) < fabs(nearest_s - near_s))
            nearest_s = day_s(month, day);
    return nearest_s;
}

static void mark_day(double day, bool has_day[DAYS + 1])
{
    if (day >= 1 && day <= DAYS)
        has_day[(int)day] = true;
}

static void mark_days(const wk_report *report, bool has_day[DAYS + 1])
{
    mark_day(report->day, has_day);
    for (const char *at = report->body; report->kind == WK_REPORT_FORECAST && at < report->end;) {
        const wk_word word = wk_next_word_before(&at, report->end);
        if (wk_matches(word.text, "FM######"))
            mark_day(wk_digits(word.text + 2, 2), has_day);
        if (wk_matches(word.text, "####/####")) {
            mark_day(wk_digits(word.text, 2), has_day);
            mark_day(wk_digits(word.text + 5, 2), has_day);
        }
    }
}

static double calendar_day_s(wk_calendar calendar, int day)
{
    return day_s(calendar.month + (day < calendar.first_day), day);
}

/* The middle of the longest run of days without a report: the 16th, for the 30th to the 1st. */
static int first_day_of(const bool has_day[DAYS + 1])
{
    int first = 1, longest = 0;
    for (int day = 1; day <= DAYS; day++) {
        int gap = 1;
        while (gap < DAYS && !has_day[(day + gap - 1) % DAYS + 1])
            gap++;
        if (has_day[day] && gap >= longest) {
            longest = gap;
            first = (day + (gap + 1) / 2 - 1) % DAYS + 1;
        }
    }
    return first;
}

static double misfit_s(wk_calendar calendar, const bool has_day[DAYS + 1], double near_s,
                       bool is_guess)
{
    const double year_s = 365 * WK_S_PER_DAY;
    double first_s = INFINITY, last_s = -INFINITY, penalty_s = 0;
    int last_day = 0;
    for (int day = 1; day <= DAYS; day++) {
        if (!has_day[day])
            continue;
        const double time_s = calendar_day_s(calendar, day);
        penalty_s += isnan(time_s) ? 2 * year_s : 0;
        first_s = fmin(first_s, time_s);
        last_s = fmax(last_s, time_s + WK_S_PER_DAY);
        last_day = day;
    }
    const bool turns = has_day[1] && calendar.first_day > 1 && last_day >= calendar.first_day;
    if (is_guess && turns && !isnan(calendar_day_s(calendar, last_day + 1)))
        penalty_s += year_s;
    return penalty_s + fmax(fmax(first_s - near_s, near_s - last_s), 0);
}

wk_calendar wk_fit_calendar(const wk_report *reports, size_t count, double near_s, bool is_guess)
{
    bool has_day[DAYS + 1] = {false};
    for (size_t i = 0; i < count; i++)
        mark_days(&reports[i], has_day);
    wk_calendar best = {first_day_of(has_day), month_at(near_s)}, tried = best;
    double least_s = INFINITY;
    for (int months = -6; months <= 6; months++) {
        tried.month = month_at(near_s) + months;
        const double tried_s = misfit_s(tried, has_day, near_s, is_guess);
        if (tried_s < least_s) {
            least_s = tried_s;
            best = tried;
        }
    }
    return best;
}

/* 202506211953, 2025/06/21 or 2025-06-21. */
static double date_in_s(const char *word)
{
    const int step = wk_matches(word, "(19|20)##(/|-)##(/|-)##");
    if (!step && !wk_matches(word, "(19|20)##########"))
        return NAN;
    return wk_midnight_s((int)wk_digits(word, 4), (int)wk_digits(word + 4 + step, 2),
                         (int)wk_digits(word + 6 + step + step, 2));
}

double wk_written_date_s(const wk_report *report)
{
    const char *start = report->start, *label = wk_report_label(report);
    double date_s = date_in_s(wk_next_word(&start).text);
    label = label ? label : report->label;
    if (isnan(date_s) && label)
        date_s = date_in_s(wk_next_word(&label).text);
    if (isnan(date_s))
        return NAN;
    /* The date may be local, or that of the report's arrival. A title's may be anything. */
    const double midnight_s = wk_nearest_day_s(report->day, date_s);
    return fabs(midnight_s - date_s) <= 2 * WK_S_PER_DAY ? midnight_s : NAN;
}

double wk_report_time_s(const wk_report *report, wk_calendar calendar)
{
    const double midnight_s =
        isnan(report->date_s) ? calendar_day_s(calendar, report->day) : report->date_s;
    return midnight_s + report->hour * 3600.0 + report->minute * 60.0;
}

double wk_assumed_month_s(double temperature_c, double lat_deg, const char **reason)
{
    int season = 0;
    while (season < WK_COUNT(seasons) - 1 && !(temperature_c <= seasons[season].up_to_c))
        season++;
    *reason = seasons[season].reason;
    return wk_midnight_s(
        ASSUMED_YEAR, lat_deg < 0.0 ? seasons[season].south_month : seasons[season].north_month, 1);
}
