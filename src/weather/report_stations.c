#include "weather/report_stations.h"

#include "base/error.h"
#include "base/numbers.h"
#include "base/quantity.h"
#include "weather/words.h"

#include <stdio.h>
#include <string.h>

/* Tables round positions more than the built-in one does, so that wins where they agree. */
#define SAME_PLACE_M 10e3
#define MOST_REPORTS 4000000

static wk_status append(wk_report_stations *found, wk_report report, wk_error *err)
{
    wk_report *reports = wk_room_for(&found->reports, found->report_count + 1, sizeof *reports);
    if (!reports)
        return WK_FAIL_MEMORY(err);
    report.order = (int)found->report_count;
    reports[found->report_count++] = report;
    return WK_OK;
}

static wk_status refuse(const wk_weather_text *source, bool has_nil, wk_error *err)
{
    if (has_nil)
        return WK_FAIL(err, WK_ERR_INPUT,
                       "weather %.*s %s an empty (NIL) report; expected a METAR, SPECI or TAF",
                       source->name ? 200 : 80, source->name ? source->name : source->text,
                       source->name ? "holds" : "is");
    if (source->name)
        return WK_FAIL(err, WK_ERR_INPUT,
                       "weather %.200s holds no report; expected METAR or TAF lines such as "
                       "KSEA 211953Z 24012KT 10SM SCT040, a table of them, Open-Meteo's JSON, a "
                       "sounding, GRIB, NetCDF or GINI",
                       source->name);
    return WK_FAIL(err, WK_ERR_INPUT,
                   "weather is %.80s; expected a METAR, a TAF, a file or a preset: %s",
                   *source->text ? source->text : "empty", wk_preset_names());
}

static wk_status collect(const wk_weather_text *source, wk_report_stations *found, wk_error *err)
{
    const size_t before = found->report_count;
    bool has_nil = false;
    wk_report report;
    for (const char *at = source->text; wk_next_report(&at, &report);) {
        has_nil |= report.kind == WK_REPORT_NIL;
        if (found->report_count == MOST_REPORTS)
            return WK_FAIL(err, WK_ERR_INPUT,
                           "weather %.200s has too many reports; expected at most %d",
                           source->name ? source->name : "text", MOST_REPORTS);
        if (report.kind != WK_REPORT_NIL)
            WK_TRY(append(found, report, err));
    }
    if (found->report_count > before)
        return WK_OK;
    if (!has_nil && wk_read_bare_report(source->text, &report))
        return append(found, report, err);
    return refuse(source, has_nil, err);
}

/* A station's reports without a time come last. */
static int compare_reports(const void *first, const void *second)
{
    const wk_report *a = first, *b = second;
    const int by_code = strcmp(a->station, b->station), by_day = (a->day == 0) - (b->day == 0);
    return by_code ? by_code : by_day ? by_day : a->order - b->order;
}

static int compare_stations(const void *first, const void *second)
{
    const wk_station_reports *a = first, *b = second;
    return a->distance_m != b->distance_m ? (a->distance_m > b->distance_m ? 1 : -1)
                                          : a->reports->order - b->reports->order;
}

/* Services write 0,0 or -99.99 for a position that they lack, and 9999 for an elevation. */
static bool read_labelled_site(const wk_report *report, wk_station *site)
{
    const char *at = wk_report_label(report);
    double values[3] = {NAN, NAN, NAN};
    if (at)
        wk_next_word(&at); /* the date */
    for (int i = 0; at && i < 3; i++)
        at = wk_scan_number(wk_skip_blanks(at), &values[i]);
    *site = (wk_station){{values[0], values[1]},
                         values[2] > -500 && values[2] < 6000 ? values[2] : NAN};
    return fabs(values[0]) <= 90 && fabs(values[1]) <= 180 && (values[0] != 0 || values[1] != 0);
}

static void place_station(const wk_weather_query *query, wk_station_reports *station)
{
    wk_station labelled;
    station->site.elevation_m = NAN;
    station->has_place = wk_find_station(station->reports->station, &station->site);
    if (read_labelled_site(station->reports, &labelled)) {
        if (!station->has_place ||
            wk_distance_m(labelled.place, station->site.place) > SAME_PLACE_M)
            station->site = labelled;
        station->site.elevation_m = wk_given_or(station->site.elevation_m, labelled.elevation_m);
        station->has_place = true;
    }
    station->distance_m = station->has_place && query->has_place
                              ? wk_distance_m(query->place, station->site.place)
                              : INFINITY;
}

/* Americans leave the K off their codes. */
static bool is_wanted(const wk_weather_query *query, const char *code)
{
    const char *typed = query->station;
    if (!typed)
        return true;
    const wk_word wanted = wk_next_word(&typed);
    return !*wk_skip_blanks(typed) &&
           (strcmp(code, wanted.text) == 0 || (*code == 'K' && strcmp(code + 1, wanted.text) == 0));
}

static void group_by_station(const wk_weather_query *query, wk_report_stations *found)
{
    wk_report *report = found->reports.items, *end = report + found->report_count;
    while (report < end) {
        wk_station_reports station = {.reports = report};
        for (; report < end && strcmp(report->station, station.reports->station) == 0; report++)
            station.count += report->day > 0;
        if (!is_wanted(query, station.reports->station))
            continue;
        place_station(query, &station);
        found->stations[found->count++] = station;
    }
    qsort(found->stations, (size_t)found->count, sizeof *found->stations, compare_stations);
}

static wk_status check_choice(const wk_weather_query *query, const wk_report_stations *found,
                              const char *example, wk_error *err)
{
    const char *source = query->text_count == 1 && query->texts->name ? query->texts->name : "";
    const char *space = *source ? " " : "";
    if (found->count == 0)
        return WK_FAIL(err, WK_ERR_INPUT,
                       "station is %.40s; expected one that has a report in weather%s%.200s%s%s",
                       query->station, space, source, *example ? ", such as " : "", example);
    if (found->count > 1 && isinf(found->stations->distance_m))
        return WK_FAIL(
            err, WK_ERR_INPUT, "weather%s%.200s has reports from several stations (%s, %s ...)%s",
            space, source, found->stations[0].reports->station, found->stations[1].reports->station,
            query->has_place ? ", none at a known place; expected --station to pick one"
                             : "; expected --station or --at to pick one");
    return WK_OK;
}

wk_status wk_report_stations_find(const wk_weather_query *query, wk_report_stations *out,
                                  wk_error *err)
{
    *out = (wk_report_stations){0};
    for (int i = 0; i < query->text_count; i++)
        WK_TRY(collect(&query->texts[i], out, err));
    wk_report *reports = out->reports.items;
    if (!reports)
        return WK_FAIL(err, WK_ERR_ARGUMENT, "no weather is given; expected a report");
    const wk_report first = *reports;
    qsort(reports, out->report_count, sizeof *reports, compare_reports);
    size_t count = 1;
    for (size_t i = 1; i < out->report_count; i++)
        count += strcmp(reports[i - 1].station, reports[i].station) != 0;
    out->stations = calloc(count, sizeof *out->stations);
    if (!out->stations)
        return WK_FAIL_MEMORY(err);
    group_by_station(query, out);
    return check_choice(query, out, first.station, err);
}

void wk_report_stations_free(wk_report_stations *found)
{
    free(found->stations);
    free(found->reports.items);
}
