/* Picking one preset or report. Only headings are read, so that a large file is quick. */
#include "base/error.h"
#include "weather/presets.h"
#include "weather/reports.h"
#include "weather/stations.h"
#include "weather/weather.h"
#include "weather/words.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define DAYS 31
#define MIN_M_PER_DEG_LAT 109000.0

typedef struct report_list {
    wk_report *items;
    size_t count, capacity;
} report_list;

static wk_status append(report_list *list, const wk_report *report, wk_error *err)
{
    if (list->count == list->capacity) {
        const size_t capacity = list->capacity ? 2 * list->capacity : 16;
        wk_report *items = realloc(list->items, capacity * sizeof *items);
        if (!items)
            return WK_FAIL_MEMORY(err);
        list->items = items;
        list->capacity = capacity;
    }
    list->items[list->count++] = *report;
    return WK_OK;
}

static wk_status refuse(const wk_weather_text *source, bool has_forecast, bool has_nil,
                        wk_error *err)
{
    const char *what = has_forecast ? "a TAF, and forecasts are not supported"
                       : has_nil    ? "an empty (NIL) report"
                                    : NULL;
    if (what)
        return WK_FAIL(err, WK_ERR_INPUT, "weather %.*s %s %s; expected a METAR or SPECI",
                       source->name ? 200 : 80, source->name ? source->name : source->text,
                       source->name ? "holds" : "is", what);
    if (source->name)
        return WK_FAIL(err, WK_ERR_INPUT,
                       "weather %.200s holds no report; expected METAR or SPECI lines such as "
                       "KSEA 211953Z 24012KT 10SM SCT040, or a preset: %s",
                       source->name, wk_preset_names());
    return WK_FAIL(err, WK_ERR_INPUT, "weather is %.80s; expected a METAR, a file or a preset: %s",
                   *source->text ? source->text : "empty", wk_preset_names());
}

static wk_status collect(const wk_weather_text *source, report_list *list, wk_error *err)
{
    bool has_kind[WK_REPORT_NIL + 1] = {false};
    wk_report report;
    for (const char *at = source->text; wk_next_report(&at, &report);) {
        has_kind[report.kind] = true;
        if (report.kind == WK_REPORT_OBSERVATION)
            WK_TRY(append(list, &report, err));
    }
    if (has_kind[WK_REPORT_OBSERVATION])
        return WK_OK;
    const bool has_forecast = has_kind[WK_REPORT_FORECAST], has_nil = has_kind[WK_REPORT_NIL];
    if (!has_forecast && !has_nil && wk_read_bare_report(source->text, &report))
        return append(list, &report, err);
    return refuse(source, has_forecast, has_nil, err);
}

static void keep_station(report_list *list, const char *station)
{
    size_t kept = 0;
    for (size_t i = 0; i < list->count; i++)
        if (strcmp(list->items[i].station, station) == 0)
            list->items[kept++] = list->items[i];
    list->count = kept;
}

/* NULL if the table places none of the stations. */
static const wk_report *nearest_in_place(const report_list *list, wk_place place)
{
    const wk_report *nearest = NULL;
    double least_m = INFINITY;
    for (size_t i = 0; i < list->count; i++) {
        wk_station station;
        if (!wk_find_station(list->items[i].station, &station))
            continue;
        /* Latitude alone rules out most stations, at a fraction of the cost. */
        if (fabs(station.place.lat_deg - place.lat_deg) * MIN_M_PER_DEG_LAT > least_m)
            continue;
        const double distance_m = wk_distance_m(place, station.place);
        if (distance_m < least_m) {
            least_m = distance_m;
            nearest = &list->items[i];
        }
    }
    return nearest;
}

/* Leaves the reports of one station in the list. */
static wk_status choose_station(const wk_weather_query *query, report_list *list, wk_notes *notes,
                                wk_error *err)
{
    const char *source = query->text_count == 1 && query->texts->name ? query->texts->name : "";
    const char *space = *source ? " " : "";
    if (query->station) {
        const char *typed = query->station;
        const wk_report first = list->items[0];
        const wk_word code = wk_next_word(&typed);
        keep_station(list, code.text);
        if (list->count > 0 && !*wk_skip_blanks(typed))
            return WK_OK;
        return WK_FAIL(err, WK_ERR_INPUT,
                       "station is %.40s; expected one that has a report in weather%s%.200s%s%s",
                       query->station, space, source, *first.station ? ", such as " : "",
                       first.station);
    }
    size_t other = 1;
    while (other < list->count && strcmp(list->items[other].station, list->items->station) == 0)
        other++;
    if (other == list->count)
        return WK_OK;

    const wk_report *nearest = query->has_place ? nearest_in_place(list, query->place) : NULL;
    if (!nearest)
        return WK_FAIL(err, WK_ERR_INPUT,
                       "weather%s%.200s has reports from several stations (%s, %s ...)%s", space,
                       source, list->items->station, list->items[other].station,
                       query->has_place ? ", none at a known place; expected --station to pick one"
                                        : "; expected --station or --at to pick one");
    const wk_report chosen = *nearest;
    keep_station(list, chosen.station);
    wk_note(&notes->assumed, "station: %s, the nearest", chosen.station);
    return WK_OK;
}

/* A report names no month, so it is taken in whichever one brings it nearest. */
static double seconds_apart(const wk_report *report, double time_unix_s)
{
    const time_t when = (time_t)time_unix_s;
    struct tm date;
    double least_s = INFINITY;
    for (int months = -1; months <= 1 && gmtime_r(&when, &date); months++) {
        date.tm_mon += months;
        date.tm_mday = report->day;
        date.tm_hour = report->hour;
        date.tm_min = report->minute;
        date.tm_sec = 0;
        const double apart_s = fabs((double)timegm(&date) - time_unix_s);
        if (date.tm_mday == report->day) /* else the month has no such day */
            least_s = fmin(least_s, apart_s);
    }
    return least_s;
}

/* The day that the longest gap follows: the 1st, in reports from the 30th to the 1st. */
static int last_day(const report_list *list)
{
    bool has_day[DAYS + 1] = {false};
    for (size_t i = 0; i < list->count; i++)
        has_day[list->items[i].day] = true;
    int last = DAYS, longest = 0;
    for (int day = 1; day <= DAYS; day++) {
        int gap = 1;
        while (gap < DAYS && !has_day[(day + gap - 1) % DAYS + 1])
            gap++;
        if (has_day[day] && gap >= longest) {
            longest = gap;
            last = day;
        }
    }
    return last;
}

/* Of reports for the same minute the last wins, since corrections follow what they correct. */
static const wk_report *choose_time(const wk_weather_query *query, const report_list *list)
{
    const int last = last_day(list);
    const wk_report *best = list->items;
    double least = INFINITY;
    for (const wk_report *report = list->items; report < list->items + list->count; report++) {
        const int age_min =
            ((last - report->day + DAYS) % DAYS * 24 - report->hour) * 60 - report->minute;
        const double apart = query->has_time ? seconds_apart(report, query->time_unix_s) : age_min;
        if (report->day > 0 && apart <= least) {
            least = apart;
            best = report;
        }
    }
    return best;
}

static wk_status choose_report(const wk_weather_query *query, report_list *list,
                               wk_weather_choice *choice, wk_notes *notes, wk_error *err)
{
    WK_TRY(choose_station(query, list, notes, err));
    const wk_report *report = choose_time(query, list);
    if (!wk_join_report(report, choice->report))
        return WK_FAIL(err, WK_ERR_INPUT,
                       "weather has a report from %s of %td bytes; expected under %d",
                       report->station, report->end - report->start, WK_MAX_REPORT);
    if (list->count > 1)
        wk_note(&notes->assumed, "report: %s %02d%02d%02dZ, the %s of %zu", report->station,
                report->day, report->hour, report->minute,
                query->has_time ? "nearest in time" : "latest", list->count);

    wk_station station = {.elevation_m = NAN};
    memcpy(choice->station, report->station, sizeof report->station);
    choice->has_place = wk_find_station(report->station, &station);
    choice->place = station.place;
    choice->elevation_m = station.elevation_m;
    choice->has_time = report->day > 0;
    choice->day = report->day;
    choice->hour = report->hour;
    choice->minute = report->minute;
    return WK_OK;
}

static wk_status read_texts(const wk_weather_query *query, report_list *list,
                            wk_weather_choice *choice, wk_error *err)
{
    for (int i = 0; i < query->text_count; i++) {
        const wk_preset *preset = wk_find_preset(query->texts[i].text);
        if (!preset)
            WK_TRY(collect(&query->texts[i], list, err));
        else if (query->text_count == 1)
            choice->preset = preset->name;
        else
            return WK_FAIL(err, WK_ERR_ARGUMENT,
                           "weather is the preset %s and something more; expected one preset, or "
                           "only reports (--cloud adds clouds)",
                           preset->name);
    }
    if (query->station && list->count == 0)
        return WK_FAIL(err, WK_ERR_ARGUMENT,
                       "station is %.40s, but no report is given; expected --weather with reports",
                       query->station);
    return WK_OK;
}

wk_status wk_weather_choose(const wk_weather_query *query, wk_weather_choice *choice,
                            wk_notes *notes, wk_error *err)
{
    *choice = (wk_weather_choice){.elevation_m = NAN};
    report_list list = {0};
    wk_status status = read_texts(query, &list, choice, err);
    if (status == WK_OK && list.count > 0)
        status = choose_report(query, &list, choice, notes, err);
    free(list.items);
    return status;
}

bool wk_weather_is_text(const char *typed)
{
    wk_report report;
    const char *at = typed;
    return wk_find_preset(typed) || wk_next_report(&at, &report) ||
           wk_read_bare_report(typed, &report);
}
