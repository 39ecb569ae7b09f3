/* From the texts of --weather to a preset, one report, or an outlook. */
#include "base/error.h"
#include "base/numbers.h"
#include "base/timestamp.h"
#include "weather/presets.h"
#include "weather/report_outlook.h"
#include "weather/report_stations.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

#define BLENDED_WITHIN_M 150e3
#define STAND_IN_M 50e3 /* how much farther a station may be, if the nearest lacks the time */
#define SHORT_GAP_S (3 * 3600.0)
#define LONGEST_GAP_S WK_S_PER_DAY
#define ALWAYS_S 1e11

typedef struct chooser {
    const wk_weather_query *query;
    wk_report_stations found;
    wk_timeline_desc desc;
    const wk_station_reports *first;
    int count;
    wk_timeline timelines[WK_MAX_BLENDED_STATIONS];
} chooser;

static wk_status choose_untimed(const wk_station_reports *station, wk_weather_choice *choice,
                                wk_error *err)
{
    const wk_report *report = station->reports;
    if (report->kind == WK_REPORT_FORECAST)
        return WK_FAIL(
            err, WK_ERR_INPUT,
            "weather has a TAF from %s with no time; expected one like 100500Z 1006/1106",
            report->station);
    if (!wk_join_report(report, choice->report))
        return WK_FAIL(err, WK_ERR_INPUT,
                       "weather has a report from %s of %td bytes; expected under %d",
                       report->station, report->end - report->start, WK_MAX_REPORT);
    memcpy(choice->station, report->station, sizeof report->station);
    choice->has_place = station->has_place;
    choice->place = station->site.place;
    choice->elevation_m = station->site.elevation_m;
    return WK_OK;
}

/* The time that passes without a report about this one: 0 if it is near one, or in a forecast.
 * Infinite beyond the ends. */
static double gap_s(const wk_timeline *timeline, double time_s)
{
    const wk_moment *nearest = wk_nearest_moment(timeline, time_s);
    if (fabs(time_s - nearest->time_s) <= (nearest->is_forecast ? 0.0 : WK_REPORT_HOLD_S))
        return 0;
    const ptrdiff_t before = nearest - timeline->moments - (time_s < nearest->time_s);
    if (before < 0 || before + 1 == timeline->count)
        return INFINITY;
    const wk_moment *pair = &timeline->moments[before];
    return pair[0].is_forecast && pair[0].period == pair[1].period
               ? 0
               : pair[1].time_s - pair[0].time_s;
}

/* The nearest station, unless it lacks the time and one a little farther has it. */
static const wk_station_reports *choose_station(const chooser *c)
{
    const wk_station_reports *nearest = c->found.stations;
    for (int i = 0; i < c->found.count && c->found.count > 1; i++) {
        const wk_station_reports *station = &nearest[i];
        if (station->distance_m > nearest->distance_m + STAND_IN_M ||
            (i == 0 && station->count == 0))
            break;
        wk_timeline timeline = {0};
        const bool serves =
            station->count > 0 &&
            wk_timeline_make(station, &c->desc, &timeline, NULL, NULL) == WK_OK &&
            (!c->query->has_time || gap_s(&timeline, c->query->time_unix_s) <= SHORT_GAP_S);
        wk_timeline_free(&timeline);
        if (serves)
            return station;
    }
    return nearest;
}

/* A film starts at the first time. A still shows the latest report, or the start of the latest
 * forecast. */
static const wk_moment *default_moment(const wk_timeline *timeline, bool is_film)
{
    const wk_moment *best = timeline->moments;
    for (const wk_moment *m = best; m < timeline->moments + timeline->count && !is_film; m++)
        if (!m->is_forecast || (best->is_forecast && m->period < best->period))
            best = m;
    return best;
}

/* A lone report applies at any time, unless it is one of many that a table dates. */
static wk_status check_time(const chooser *c, double time_s, wk_notes *notes, wk_error *err)
{
    const wk_timeline *timeline = c->timelines;
    const double without_s = gap_s(timeline, time_s);
    const bool is_tabled = wk_report_label(c->first->reports) && c->found.report_count > 1;
    if (without_s <= SHORT_GAP_S || (timeline->count == 1 && !is_tabled))
        return WK_OK;
    const wk_moment *first = timeline->moments, *last = first + timeline->count - 1;
    if (isinf(without_s))
        return WK_FAIL(err, WK_ERR_INPUT,
                       "the time is %s, outside the %s of %s; expected one from %s to %s",
                       wk_format_timestamp(time_s).text, first->is_forecast ? "TAF" : "reports",
                       timeline->station,
                       wk_format_timestamp(first->time_s - (first == last) * WK_REPORT_HOLD_S).text,
                       wk_format_timestamp(last->time_s + (first == last) * WK_REPORT_HOLD_S).text);
    const wk_moment *before = wk_nearest_moment(timeline, time_s);
    before -= time_s < before->time_s;
    const wk_timestamp from = wk_format_timestamp(before[0].time_s);
    const wk_timestamp to = wk_format_timestamp(before[1].time_s);
    if (without_s > LONGEST_GAP_S)
        return WK_FAIL(
            err, WK_ERR_INPUT,
            "the time is %s, but %s has no report from %s to %s; expected a time outside "
            "that gap",
            wk_format_timestamp(time_s).text, timeline->station, from.text, to.text);
    wk_note(&notes->warnings, "%s has no report from %s to %s; the weather between is a guess",
            timeline->station, from.text, to.text);
    return WK_OK;
}

/* A station that cannot see the sky would cut a hole in its neighbours' cloud. */
static bool joins_in(const wk_timeline *timeline, const wk_timeline *first, double time_s)
{
    const wk_moment *moment = wk_nearest_moment(timeline, time_s);
    const double shared_s = wk_nearest_moment(first, moment->time_s)->time_s;
    return wk_report_gives_sky(moment->report) &&
           fabs(shared_s - moment->time_s) <= WK_REPORT_HOLD_S;
}

static void add_neighbours(chooser *c, double time_s)
{
    wk_timeline_desc desc = c->desc;
    desc.near_s = time_s;
    desc.leaves_forecasts_out = true;
    for (int i = 0; i < c->found.count && c->count < WK_MAX_BLENDED_STATIONS; i++) {
        const wk_station_reports *station = &c->found.stations[i];
        if (station->distance_m > BLENDED_WITHIN_M)
            break;
        wk_timeline *timeline = &c->timelines[c->count];
        if (station != c->first && station->count > 0 &&
            wk_timeline_make(station, &desc, timeline, NULL, NULL) == WK_OK &&
            joins_in(timeline, c->timelines, time_s))
            c->count++;
        else
            wk_timeline_free(timeline);
    }
}

static void name_outlook(wk_outlook *outlook, const wk_weather_choice *choice, const char *kinds,
                         int others)
{
    snprintf(outlook->credit, sizeof outlook->credit, "%s", choice->credit);
    snprintf(outlook->name, sizeof outlook->name, others > 0 ? "%s %s and %d more" : "%s %s", kinds,
             choice->station, others);
}

static wk_status choose_timed(chooser *c, wk_weather_choice *choice, wk_notes *notes, wk_error *err)
{
    const wk_weather_query *query = c->query;
    const wk_timeline *timeline = &c->timelines[c->count++];
    WK_TRY(wk_timeline_make(c->first, &c->desc, c->timelines, notes, err));
    const wk_moment *moment = query->has_time ? wk_nearest_moment(timeline, query->time_unix_s)
                                              : default_moment(timeline, query->is_film);
    if (query->has_time)
        WK_TRY(check_time(c, query->time_unix_s, notes, err));
    else if (timeline->count > 1)
        wk_note(&notes->assumed, "time: that of the %s %s", query->is_film ? "first" : "latest",
                moment->is_forecast ? "forecast's start" : "report");
    wk_choose_moment(timeline, moment, choice);

    const wk_moment *first = timeline->moments, *last = first + timeline->count - 1;
    if (!first->is_forecast)
        add_neighbours(c, moment->time_s);
    /* Flat ground lies there, and must not be far below the neighbours' clouds. */
    for (int i = 1; i < c->count; i++)
        choice->elevation_m = wk_given_or(choice->elevation_m, c->timelines[i].site.elevation_m);
    if (c->count == 1 && timeline->count == 1)
        return WK_OK;
    const char *kinds = first->is_forecast ? "TAF" : last->is_forecast ? "METAR and TAF" : "METAR";
    WK_TRY(wk_report_outlook(c->timelines, c->count, &choice->outlook, err));
    name_outlook(&choice->outlook, choice, kinds, c->count - 1);
    choice->outlook.usual_time = (int)(moment - first);
    if (last->is_forecast)
        choice->outlook.issued_s = (moment->is_forecast ? moment : last)->issued_s;
    if (choice->outlook.time_count == 1)
        choice->outlook.hold_s = ALWAYS_S;
    return WK_OK;
}

static wk_status choose_reports(chooser *c, wk_weather_choice *choice, wk_notes *notes,
                                wk_error *err)
{
    const wk_weather_query *query = c->query;
    WK_TRY(wk_report_stations_find(query, &c->found, err));
    c->desc = (wk_timeline_desc){.near_s = query->has_time ? query->time_unix_s : NAN,
                                 .lat_deg = query->has_place ? query->place.lat_deg : 0.0,
                                 .heeds_titles = c->found.report_count > 1,
                                 .is_worst = query->is_worst};
    for (int i = 0; i < query->text_count && !*choice->credit; i++)
        wk_read_credit(query->texts[i].text, choice->credit, sizeof choice->credit);
    c->first = choose_station(c);
    if (c->found.count > 1)
        wk_note(&notes->assumed, "station: %s, the nearest%s", c->first->reports->station,
                c->first == c->found.stations ? "" : " with weather for the time");
    return c->first->count == 0 ? choose_untimed(c->first, choice, err)
                                : choose_timed(c, choice, notes, err);
}

wk_status wk_weather_choose(const wk_weather_query *query, wk_weather_choice *choice,
                            wk_notes *notes, wk_error *err)
{
    *choice = (wk_weather_choice){.elevation_m = NAN};
    for (int i = 0; i < query->text_count; i++) {
        if (wk_weather_is_live(query->texts[i].text))
            return WK_FAIL(err, WK_ERR_INPUT,
                           "live weather is not fetched; call wk_scene_load first");
        const wk_preset *preset = wk_find_preset(query->texts[i].text);
        if (preset && query->text_count > 1)
            return WK_FAIL(err, WK_ERR_ARGUMENT,
                           "weather is the preset %s and something more; expected one preset, or "
                           "only reports (--cloud adds clouds)",
                           preset->name);
        choice->preset = preset ? preset->name : NULL;
    }
    if (choice->preset || query->text_count == 0)
        return query->station
                   ? WK_FAIL(err, WK_ERR_ARGUMENT,
                             "station is %.40s, but no report is given; expected --weather with "
                             "reports",
                             query->station)
                   : WK_OK;
    chooser c = {.query = query};
    const wk_status status = choose_reports(&c, choice, notes, err);
    for (int i = 0; i < c.count; i++)
        wk_timeline_free(&c.timelines[i]);
    wk_report_stations_free(&c.found);
    return status;
}

bool wk_weather_is_live(const char *typed)
{
    return strcasecmp(typed, "live") == 0;
}

/* No report ends like "Trip 202506 notes/metar.txt", though that starts like one. */
static bool ends_in_extension(const char *typed)
{
    const char *dot = strrchr(typed, '.');
    return dot && isalpha((unsigned char)dot[1]) && strlen(dot) <= 6 && !strpbrk(dot, " =");
}

bool wk_weather_is_text(const char *typed)
{
    wk_report report;
    const char *at = typed;
    if (ends_in_extension(typed))
        return false;
    return wk_find_preset(typed) || wk_weather_is_live(typed) || wk_next_report(&at, &report) ||
           wk_read_bare_report(typed, &report);
}
