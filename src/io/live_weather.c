#include "io/live_weather.h"

#include "base/error.h"
#include "base/numbers.h"
#include "base/timestamp.h"
#include "io/fetch.h"
#include "io/open_meteo.h"
#include "io/report_table.h"
#include "scene/resolve.h"
#include "weather/report_outlook.h"

#include <stdio.h>
#include <string.h>
#include <time.h>

#define HOUR_S 3600.0
#define NEAR_STATION_M 25e3
#define BOX_DEG 0.6 /* of latitude, to each side: the stations that are blended */
#define LONGEST_TAF_S (36 * HOUR_S)
#define FRESH_REPORTS_S 300.0
#define FRESH_FORECAST_S 1800.0
#define BAD_REQUEST 400
#define LETTERS_AND_DIGITS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789"

#define SURFACE_VARIABLES                                                                          \
    "temperature_2m,dew_point_2m,surface_pressure,wind_speed_10m,wind_direction_10m,visibility,"   \
    "precipitation,showers,snowfall,snow_depth,weather_code,cape,freezing_level_height,"           \
    "cloud_cover,cloud_cover_low,cloud_cover_mid,cloud_cover_high"

typedef struct errand {
    wk_weather_query query;
    double now_s, from_s, to_s;
    wk_fetcher fetcher;
    wk_notes notes;
    char *reports; /* those fetched so far, as text */
} errand;

typedef struct figure {
    char text[24];
} figure;

/* To about a kilometre, with a point in any locale. */
static figure degrees(double value_deg)
{
    const long hundredths = lround(fabs(value_deg) * 100);
    figure written;
    snprintf(written.text, sizeof written.text, "%s%d.%02d", value_deg < 0 ? "-" : "",
             (int)(hundredths / 100), (int)(hundredths % 100));
    return written;
}

static void write_stations(const errand *e, char *text, size_t size)
{
    const wk_place at = e->query.place;
    if (e->query.station) {
        snprintf(text, size, "ids=%s%s", strlen(e->query.station) == 3 ? "K" : "",
                 e->query.station);
        return;
    }
    const double across_deg = BOX_DEG / fmax(cos(at.lat_deg * WK_RAD_PER_DEG), 0.1);
    const double lon_deg = remainder(at.lon_deg, 360.0);
    snprintf(text, size, "bbox=%s,%s,%s,%s", degrees(fmax(at.lat_deg - BOX_DEG, -90)).text,
             degrees(fmax(lon_deg - across_deg, -180)).text,
             degrees(fmin(at.lat_deg + BOX_DEG, 90)).text,
             degrees(fmin(lon_deg + across_deg, 180)).text);
}

static wk_status add_reports(errand *e, const char *name, wk_reply reply, wk_error *err)
{
    if (reply.is_absent || !reply.bytes[strspn(reply.bytes, "[] \r\n")])
        return WK_OK;
    const wk_weather_file file = {name, reply.bytes, reply.size, true};
    if (!wk_is_report_table(&file))
        return WK_FAIL(err, WK_ERR_INPUT, "%.200s replied %.40s; expected reports as JSON", name,
                       reply.bytes);
    char *text, *joined;
    WK_TRY(wk_report_table_text(&file, &text, err));
    const int length = asprintf(&joined, "%s%s", e->reports ? e->reports : "", text);
    free(text);
    if (length < 0)
        return WK_FAIL_MEMORY(err);
    free(e->reports);
    e->reports = joined;
    return WK_OK;
}

/* `more` is further parameters. The reports are those up to until_s, if that is past. */
static wk_status fetch_reports(errand *e, const char *kind, const char *more, double until_s,
                               wk_error *err)
{
    char base[256], name[300], stations[128], url[640];
    wk_service_address("WELKIN_AVIATION_WEATHER_URL", "https://aviationweather.gov", base,
                       sizeof base);
    snprintf(name, sizeof name, "%s/api/data/%s", base, kind);
    write_stations(e, stations, sizeof stations);
    const bool is_past = until_s < e->now_s - HOUR_S;
    snprintf(url, sizeof url, "%s?%s&format=json%s%s%s", name, stations, more,
             is_past ? "&date=" : "", is_past ? wk_format_timestamp(floor(until_s)).text : "");

    const wk_request request = {url, .keep_s = is_past ? WK_S_PER_DAY : FRESH_REPORTS_S};
    wk_reply reply = {0};
    wk_status status = wk_fetch(&e->fetcher, &request, &reply, err);
    if (status != WK_OK) /* The service keeps a few weeks, and does not say how many. */
        return is_past && reply.code == BAD_REQUEST ? WK_OK : status;
    status = add_reports(e, name, reply, err);
    free(reply.bytes);
    if (status != WK_OK)
        wk_fetch_forget(url);
    return status;
}

/* Whether the reports give the sky for all of the time, from a station that is near or named. */
static bool reports_serve(errand *e)
{
    const wk_weather_text text = {e->reports, "live"};
    wk_weather_query query = e->query;
    query.texts = &text;
    query.text_count = 1;
    wk_weather_choice choice;
    wk_notes unread = {0};
    if (!e->reports || wk_weather_choose(&query, &choice, &unread, NULL) != WK_OK)
        return false;
    const wk_outlook *outlook = &choice.outlook;
    const bool varies = outlook->time_count > 1;
    const double hold_s = varies ? outlook->hold_s : WK_REPORT_HOLD_S;
    const bool has_times =
        e->from_s >= (varies ? outlook->times_s[0] : choice.time_s) - hold_s &&
        e->to_s <= (varies ? outlook->times_s[outlook->time_count - 1] : choice.time_s) + hold_s;
    wk_outlook_release(&choice.outlook);
    const bool is_near =
        query.station || wk_distance_m(query.place, choice.place) <= NEAR_STATION_M;
    return has_times && is_near && wk_report_gives_sky(choice.report);
}

/* Leaves no reports unless they serve. */
static wk_status ask_aviation_weather(errand *e, wk_error *err)
{
    if (e->from_s <= e->now_s + WK_REPORT_HOLD_S) {
        const double until_s = e->to_s + HOUR_S < e->now_s - HOUR_S ? e->to_s + HOUR_S : e->now_s;
        char hours[32];
        snprintf(hours, sizeof hours, "&hours=%.0f",
                 2 + ceil(fmax(until_s - e->from_s, 0) / HOUR_S));
        WK_TRY(fetch_reports(e, "metar", hours, until_s, err));
        if (reports_serve(e))
            return WK_OK;
    }
    if (e->to_s <= e->now_s + LONGEST_TAF_S)
        WK_TRY(fetch_reports(e, "taf", "", e->from_s, err));
    if (!reports_serve(e)) {
        free(e->reports);
        e->reports = NULL;
    }
    return WK_OK;
}

/* Sums are of the hour before their time, so one more hour is asked for. */
static void write_forecast_url(const errand *e, const char *name, const char *key, char *url,
                               size_t size)
{
    static const int levels_hpa[] = {1000, 950, 925, 900, 850, 800, 700,
                                     600,  500, 400, 300, 250, 200};
    static const char *const variables[] = {"relative_humidity", "temperature",
                                            "geopotential_height", "wind_speed", "wind_direction"};
    size_t length = (size_t)snprintf(
        url, size,
        "%s?latitude=%s&longitude=%s&start_hour=%.16s&end_hour=%.16s&timeformat=unixtime"
        "&wind_speed_unit=ms%s%s&hourly=" SURFACE_VARIABLES,
        name, degrees(e->query.place.lat_deg).text,
        degrees(remainder(e->query.place.lon_deg, 360.0)).text,
        wk_format_timestamp(HOUR_S * floor(e->from_s / HOUR_S)).text,
        wk_format_timestamp(HOUR_S * ceil(e->to_s / HOUR_S + 1)).text, *key ? "&apikey=" : "", key);
    for (int i = 0; i < WK_COUNT(levels_hpa) * WK_COUNT(variables) && length < size; i++)
        length += (size_t)snprintf(url + length, size - length, ",%s_%dhPa",
                                   variables[i % WK_COUNT(variables)],
                                   levels_hpa[i / WK_COUNT(variables)]);
}

static wk_status ask_open_meteo(errand *e, const wk_scene *scene, wk_outlook *outlook,
                                wk_error *err)
{
    const char *key = getenv("WELKIN_OPEN_METEO_KEY");
    key = key ? key : "";
    if (strlen(key) > 128 || key[strspn(key, LETTERS_AND_DIGITS "-_")])
        return WK_FAIL(err, WK_ERR_INPUT,
                       "WELKIN_OPEN_METEO_KEY is no key; expected up to 128 letters and digits");
    char base[256], name[300], url[4096];
    wk_service_address("WELKIN_OPEN_METEO_URL",
                       *key ? "https://customer-api.open-meteo.com" : "https://api.open-meteo.com",
                       base, sizeof base);
    snprintf(name, sizeof name, "%s/v1/forecast", base);
    write_forecast_url(e, name, key, url, sizeof url);

    wk_reply reply = {0};
    wk_status status =
        wk_fetch(&e->fetcher, &(wk_request){url, .keep_s = FRESH_FORECAST_S}, &reply, err);
    if (status == WK_OK && reply.is_absent)
        status =
            WK_FAIL(err, WK_ERR_INPUT,
                    "%.200s has no forecast for %s (HTTP %d); expected a time from 92 days ago "
                    "to 16 days ahead",
                    name, wk_format_timestamp(e->from_s).text, reply.code);
    wk_weather_file file = {name, reply.bytes, reply.size, true};
    if (status == WK_OK)
        status = wk_open_meteo_open(&(wk_weather_files){&file, 1, scene, &e->notes}, outlook, err);
    free(file.bytes);
    if (status != WK_OK)
        wk_fetch_forget(url);
    const size_t length = strlen(outlook->credit);
    snprintf(outlook->credit + length, sizeof outlook->credit - length, "%s",
             *key ? "" : ". Its free service is for non-commercial use only");
    return status;
}

static wk_status run_errand(errand *e, wk_scene *scene, wk_entry *entry, wk_error *err)
{
    WK_TRY(ask_aviation_weather(e, err));
    if (!e->reports && e->query.station)
        return WK_FAIL(err, WK_ERR_INPUT,
                       "aviationweather.gov has no METAR or TAF with the sky at %s from %s to %s; "
                       "expected another station or time, or --at without --station",
                       e->query.station, wk_format_timestamp(e->from_s).text,
                       wk_format_timestamp(e->to_s).text);
    wk_outlook outlook = {0};
    if (!e->reports) {
        wk_note(&e->notes.assumed, "weather: Open-Meteo, as no station within %.0f km has it",
                NEAR_STATION_M / 1000);
        WK_TRY(ask_open_meteo(e, scene, &outlook, err));
    }
    free(entry->content);
    entry->content = e->reports;
    e->reports = NULL;
    wk_scene_set_outlook(scene, &outlook, &e->notes);
    return WK_OK;
}

static wk_entry *find_live_entry(wk_scene *scene)
{
    for (wk_entry *entry = scene->entries; entry < scene->entries + scene->entry_count; entry++)
        if (wk_entry_is(entry, "weather") && wk_weather_is_live(entry->value))
            return entry;
    return NULL;
}

static wk_status check_request(const wk_scene *scene, const wk_weather_query *query, wk_error *err)
{
    const char *code = query->station;
    if (wk_scene_get(scene, "weather", 1))
        return WK_FAIL(err, WK_ERR_ARGUMENT,
                       "weather is live and something more; expected live alone");
    if (code && (strlen(code) < 3 || strlen(code) > 4 || code[strspn(code, LETTERS_AND_DIGITS)]))
        return WK_FAIL(err, WK_ERR_ARGUMENT, "station is %.40s; expected a code like LSZH", code);
    if (!code && !query->has_place)
        return WK_FAIL(err, WK_ERR_ARGUMENT,
                       "weather is live, but no place is known; expected --at, --station or a "
                       "terrain file");
    return WK_OK;
}

wk_status wk_load_live_weather(wk_scene *scene, wk_error *err)
{
    if (!find_live_entry(scene))
        return WK_OK;
    errand e = {.now_s = 60.0 * floor((double)time(NULL) / 60.0)};
    if (!wk_scene_get(scene, "time", 0))
        WK_TRY(wk_scene_set(scene, "time", wk_format_timestamp(e.now_s).text, err));
    e.query = wk_scene_weather_query(scene);
    WK_TRY(check_request(scene, &e.query, err));
    const wk_film film = wk_scene_film(scene);
    e.from_s = e.query.time_unix_s;
    e.to_s = e.from_s + fmin(film.speed * film.frame_count / film.fps, 366 * WK_S_PER_DAY);

    const wk_status status = run_errand(&e, scene, find_live_entry(scene), err);
    wk_fetcher_close(&e.fetcher);
    free(e.reports);
    return status;
}
