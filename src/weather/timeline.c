#include "weather/timeline.h"

#include "base/error.h"
#include "base/numbers.h"
#include "base/timestamp.h"
#include "weather/report_dates.h"
#include "weather/taf.h"

#include <stdio.h>
#include <string.h>

/* From the last observation to the forecast's weather. */
#define HANDOVER_S 1800.0

typedef struct maker {
    const wk_timeline_desc *desc;
    wk_timeline *timeline;
    wk_notes *notes;
    double observed_until_s;
    double covered_from_s, covered_to_s; /* by the later forecasts */
    bool has_possibilities;
    wk_error flaw; /* of the first report that was of no use */
} maker;

static wk_status add_moment(wk_timeline *timeline, wk_moment moment, const char *report,
                            wk_error *err)
{
    wk_moment *moments = wk_room_for(&timeline->room, (size_t)timeline->count + 1, sizeof *moments);
    timeline->moments = moments ? moments : timeline->moments;
    if (!moments || !(moment.report = strdup(report)))
        return WK_FAIL_MEMORY(err);
    moment.order = timeline->count;
    moments[timeline->count++] = moment;
    return WK_OK;
}

static void pass_over(maker *m, const wk_report *report, const char *what, const char *expected)
{
    wk_error flaw;
    wk_error_format(&flaw, "the %s %s %02d%02d%02dZ %s; expected %s",
                    report->kind == WK_REPORT_FORECAST ? "TAF" : "report", report->station,
                    report->day, report->hour, report->minute, what, expected);
    if (m->notes)
        wk_note(&m->notes->warnings, "%s", flaw.message);
    if (!*m->flaw.message)
        m->flaw = flaw;
}

static bool join(maker *m, const wk_report *report, char line[WK_MAX_REPORT])
{
    if (isnan(report->time_s))
        pass_over(m, report, "is of a day that its month lacks", "another --time");
    else if (!wk_join_report(report, line))
        pass_over(m, report, "is too long", "under 1024 bytes");
    else
        return true;
    return false;
}

static wk_status add_expected(maker *m, const wk_taf *taf, wk_moment moment, wk_error *err)
{
    char body[WK_MAX_REPORT / 2], line[WK_MAX_REPORT];
    wk_taf_weather(taf, moment.time_s, m->desc->is_worst, body);
    const wk_date date = wk_date_at(moment.time_s);
    const int minutes = (int)(date.second_of_day / 60);
    snprintf(line, sizeof line, "%s %02d%02d%02dZ%s", m->timeline->station, date.day, minutes / 60,
             minutes % 60, body);
    return add_moment(m->timeline, moment, line, err);
}

static wk_status add_period(maker *m, const wk_report *report, const wk_taf *taf, double from_s,
                            double to_s, wk_error *err)
{
    from_s = fmax(fmax(from_s, taf->from_s), m->observed_until_s + HANDOVER_S);
    to_s = fmin(to_s, taf->to_s);
    if (from_s > to_s || taf->is_cancelled)
        return WK_OK;
    double times_s[WK_MAX_TAF_TIMES + 2] = {from_s, to_s};
    const int count = 2 + wk_taf_times(taf, m->desc->is_worst, times_s + 2);
    wk_moment moment = {.issued_s = report->lacks_issue_time ? NAN : report->time_s,
                        .is_forecast = true,
                        .period = m->timeline->count};
    for (int i = 0; i < count; i++) {
        moment.time_s = times_s[i];
        if (i < 2 || (times_s[i] > from_s && times_s[i] < to_s))
            WK_TRY(add_expected(m, taf, moment, err));
    }
    for (int i = 0; i < taf->change_count; i++)
        m->has_possibilities |= taf->changes[i].kind == WK_TAF_POSSIBLE;
    for (int i = 0; m->notes && i < taf->unknown_count && i < WK_MAX_NAMED_GROUPS; i++)
        wk_note(&m->notes->warnings, "%s: skipped the unknown group %s", report->station,
                taf->unknown[i].text);
    return WK_OK;
}

static const char *decode_forecast(const char *line, double near_s, wk_taf *taf)
{
    wk_report heading;
    wk_read_heading(line, &heading);
    return wk_taf_decode(heading.body, near_s, taf);
}

/* It serves only for the times that no later one, or cancellation, speaks of. */
static wk_status add_forecast(maker *m, const wk_report *report, wk_error *err)
{
    char line[WK_MAX_REPORT];
    if (!join(m, report, line))
        return WK_OK;
    wk_taf taf;
    const char *expected = decode_forecast(line, report->time_s, &taf);
    if (expected) {
        pass_over(m, report, "cannot be read", expected);
        return WK_OK;
    }
    if (taf.is_cancelled) {
        pass_over(m, report, "is cancelled (CNL)", "a later one");
        taf.from_s = fmax(taf.from_s, report->time_s);
    }
    WK_TRY(add_period(m, report, &taf, -INFINITY, m->covered_from_s - WK_SUDDEN_CHANGE_S, err));
    if (isfinite(m->covered_to_s))
        WK_TRY(add_period(m, report, &taf, m->covered_to_s + WK_SUDDEN_CHANGE_S, INFINITY, err));
    m->covered_from_s = fmin(m->covered_from_s, taf.from_s);
    m->covered_to_s = fmax(m->covered_to_s, taf.to_s);
    return WK_OK;
}

/* A forecast seldom gives a temperature, but snow tells enough. */
static double likely_temperature_c(const wk_report *report)
{
    char line[WK_MAX_REPORT];
    wk_report heading;
    wk_metar metar;
    wk_join_report(report, line);
    wk_read_heading(line, &heading);
    if (report->kind != WK_REPORT_FORECAST) {
        wk_metar_decode(heading.body, &metar);
        return metar.temperature_c;
    }
    wk_taf taf;
    if (wk_taf_decode(heading.body, report->time_s, &taf))
        return NAN;
    double sum_c = 0;
    for (int i = 0; i < taf.extreme_count; i++)
        sum_c += taf.extremes[i].temperature_c;
    if (taf.extreme_count > 0)
        return sum_c / taf.extreme_count;
    return strstr(heading.body, "SN") || strstr(heading.body, "FZ") ? -10 : NAN;
}

static void set_times(const wk_station_reports *station, double near_s, bool is_guess)
{
    const wk_calendar calendar =
        wk_fit_calendar(station->reports, station->count, near_s, is_guess);
    for (size_t i = 0; i < station->count; i++)
        station->reports[i].time_s = wk_report_time_s(&station->reports[i], calendar);
}

/* The season is that of the latest report. */
static void guess_month(const wk_station_reports *station, const maker *m)
{
    const char *reason;
    set_times(station, wk_assumed_month_s(NAN, 0, &reason), true);
    const wk_report *latest = station->reports;
    for (const wk_report *report = latest; report < station->reports + station->count; report++)
        latest = report->time_s >= latest->time_s ? report : latest;
    const double month_s = wk_assumed_month_s(
        likely_temperature_c(latest) + WK_LAPSE_K_PER_M * fmax(station->site.elevation_m, 0),
        station->has_place ? station->site.place.lat_deg : m->desc->lat_deg, &reason);
    set_times(station, month_s + (latest->day - 0.5) * WK_S_PER_DAY, true);
    const wk_date date = wk_date_at(wk_given_or(latest->time_s, month_s));
    if (m->notes)
        wk_note(&m->notes->assumed, "month and year of the report: %d-%02d, %s; --time sets them",
                date.year, date.month,
                date.month == wk_date_at(month_s).month ? reason : "a month of the right length");
}

static void date_reports(const wk_station_reports *station, const maker *m)
{
    double written_s = NAN;
    for (wk_report *r = station->reports; r < station->reports + station->count; r++) {
        r->date_s = m->desc->heeds_titles || r->kind == WK_REPORT_FORECAST || wk_report_label(r)
                        ? wk_written_date_s(r)
                        : NAN;
        written_s = fmax(written_s, r->date_s);
    }
    if (isnan(written_s) && isnan(m->desc->near_s))
        guess_month(station, m);
    else
        set_times(station, wk_given_or(written_s, m->desc->near_s), false);
}

static int by_time_and_order(double a_s, double b_s, int a_order, int b_order)
{
    return a_s != b_s ? (a_s > b_s) - (a_s < b_s) : a_order - b_order;
}

static int compare_reports(const void *first, const void *second)
{
    const wk_report *a = first, *b = second;
    return by_time_and_order(wk_given_or(a->time_s, -INFINITY), wk_given_or(b->time_s, -INFINITY),
                             a->order, b->order);
}

static int compare_moments(const void *first, const void *second)
{
    const wk_moment *a = first, *b = second;
    return by_time_and_order(a->time_s, b->time_s, a->order, b->order);
}

/* Of reports for the same minute the last wins, since corrections follow what they correct. */
static void drop_repeats(wk_timeline *timeline)
{
    qsort(timeline->moments, (size_t)timeline->count, sizeof *timeline->moments, compare_moments);
    int kept = 0;
    for (int i = 0; i < timeline->count; i++) {
        const wk_moment *moment = &timeline->moments[i];
        if (i + 1 < timeline->count && moment[1].time_s == moment->time_s)
            free(moment->report);
        else
            timeline->moments[kept++] = *moment;
    }
    timeline->count = kept;
}

wk_status wk_timeline_make(const wk_station_reports *station, const wk_timeline_desc *desc,
                           wk_timeline *timeline, wk_notes *notes, wk_error *err)
{
    *timeline = (wk_timeline){.has_place = station->has_place, .site = station->site};
    memcpy(timeline->station, station->reports->station, sizeof timeline->station);
    maker m = {desc, timeline, notes, -INFINITY, INFINITY, -INFINITY, .flaw = {""}};
    date_reports(station, &m);
    qsort(station->reports, station->count, sizeof *station->reports, compare_reports);

    char line[WK_MAX_REPORT];
    for (const wk_report *r = station->reports; r < station->reports + station->count; r++)
        if (r->kind == WK_REPORT_OBSERVATION && join(&m, r, line)) {
            WK_TRY(add_moment(timeline, (wk_moment){r->time_s, .issued_s = r->time_s}, line, err));
            m.observed_until_s = r->time_s;
        }
    for (size_t i = station->count; i-- > 0 && !desc->leaves_forecasts_out;)
        if (station->reports[i].kind == WK_REPORT_FORECAST)
            WK_TRY(add_forecast(&m, &station->reports[i], err));
    if (timeline->count == 0)
        return WK_FAIL(err, WK_ERR_INPUT, "weather: %.400s", m.flaw.message);
    if (notes && m.has_possibilities && !desc->is_worst)
        wk_note(&notes->assumed, "TEMPO and PROB groups: only possible, and left out; --taf worst "
                                 "draws them");
    drop_repeats(timeline);
    return wk_fill_skies(timeline, notes, err);
}

void wk_timeline_free(wk_timeline *timeline)
{
    for (int i = 0; i < timeline->count; i++)
        free(timeline->moments[i].report);
    free(timeline->room.items);
    *timeline = (wk_timeline){0};
}

const wk_moment *wk_nearest_moment(const wk_timeline *timeline, double time_s)
{
    const wk_moment *low = timeline->moments, *high = low + timeline->count - 1;
    while (high - low > 1) {
        const wk_moment *middle = low + (high - low) / 2;
        *(middle->time_s <= time_s ? &low : &high) = middle;
    }
    return time_s - low->time_s < high->time_s - time_s ? low : high;
}

void wk_choose_moment(const wk_timeline *timeline, const wk_moment *moment,
                      wk_weather_choice *choice)
{
    snprintf(choice->report, sizeof choice->report, "%s", moment->report);
    memcpy(choice->station, timeline->station, sizeof timeline->station);
    choice->has_place = timeline->has_place;
    choice->place = timeline->site.place;
    choice->elevation_m = timeline->site.elevation_m;
    choice->has_time = true;
    choice->time_s = moment->time_s;
}
