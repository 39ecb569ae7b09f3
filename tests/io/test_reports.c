/* Reports as services save them, live weather from a server on loopback, and captions. */
#include "base/timestamp.h"
#include "io/caption_text.h"
#include "io/scratch.h"
#include "support/scene.h"
#include "support/server.h"

#include <time.h>
#include <welkin/io.h>

#define ZURICH "LSZH 211420Z 24012KT 8000 -SHRA SCT030CB 21/15 Q1013"
#define ZURICH_JSON                                                                                \
    "[{\"obsTime\":1718979600,\"lat\":47.48,\"lon\":8.536,\"elev\":424,\"rawOb\":\"METAR " ZURICH  \
    "\"}]"
#define ZURICH_TAF                                                                                 \
    "[{\"issueTime\":\"2024-06-21T11:25:00.000Z\",\"rawTAF\":\"TAF LSZH 211125Z 2112/2218 "        \
    "06005KT 9999 OVC020\"}]"
#define OVERCAST_FORECAST                                                                          \
    "{\"latitude\":47.46,\"longitude\":8.55,\"elevation\":430,\"utc_offset_seconds\":0,"           \
    "\"hourly_units\":{\"time\":\"unixtime\"},\"hourly\":{\"time\":[1718978400,1718982000,"        \
    "1718985600],\"temperature_2m\":[7,7,7],\"cloud_cover\":[100,100,100]}}"
#define LIVE_AT_ZURICH "weather=live", "at=47.46,8.55", "time=2024-06-21T14:20Z"

static server *stand_in;
static wk_error err;

static wk_status try_scene(wk_scene *scene, const char *const *options, const wk_world **world)
{
    clear_scene(scene);
    CHECK_OK(try_options(scene, options, &err), &err);
    const wk_status status = wk_scene_load(scene, &err);
    return status == WK_OK ? wk_scene_resolve(scene, world, &err) : status;
}

static wk_world loaded(wk_scene *scene, const char *const *options)
{
    const wk_world *world = NULL;
    CHECK_OK(try_scene(scene, options, &world), &err);
    return *world;
}

static void check_refused(wk_scene *scene, const char *const *options, const char *part)
{
    const wk_world *world;
    check_failure(try_scene(scene, options, &world), &err, part);
}

static void test_a_table_gives_its_report_a_date_and_a_place(void **state)
{
#define RAW "ZZZZ 312350Z 24012KT 8000 SCT030 M04/M07 Q1013"
    const char *const tables[] = {
        "[{\"obsTime\":1577836200,\"lat\":-33.5,\"lon\":151.25,\"elev\":90,\"rawOb\":\"" RAW "\"}]",
        "{\"features\":[{\"properties\":{\"obsTime\":\"2019-12-31T23:50:00Z\",\"elev\":90,"
        "\"rawOb\":\"" RAW "\"},\"geometry\":{\"coordinates\":[151.25,-33.5]}}]}",
        "<?xml version=\"1.0\"?>\n<response><data_source name=\"metars\"/><data num_results=\"1\">"
        "<METAR><raw_text>" RAW "</raw_text><observation_time>2019-12-31T23:50:00Z"
        "</observation_time><latitude>-33.5</latitude><longitude>151.25</longitude>"
        "<elevation_m>90</elevation_m><precip_in>0.01</precip_in></METAR></data></response>",
        "\xef\xbb\xbfNo errors\r\n1 results\r\nraw_text,observation_time,latitude,longitude,"
        "elevation_m\r\n\"" RAW "\",2019-12-31T23:50:00Z,-33.5,151.25,90\r\n",
        "station,valid,lon,lat,elevation,tmpf,drct,vsby,skyc1,skyl1,skyc2,wxcodes\n"
        "ZZZZ,2019-12-31 23:50,151.25,-33.5,90,24.80,M,1.25,SCT,3000.00,M,M\n",
        /* In local time, which is a year later. */
        "#DEBUG: Format Typ\nstation\tvalid\tlon\tlat\televation\tmetar\n"
        "ZZZ\t2020-01-01 10:50\t151.25\t-33.5\t90.0\t" RAW "\nZZZ\t2020-01-01 11:50\t1\t1\t1\tM\n",
    };
    for (size_t i = 0; i < sizeof tables / sizeof *tables; i++) {
        write_text("saved", tables[i]);
        const wk_world world = loaded(*state, OPTIONS("weather=saved"));
        assert_null(wk_scene_warning(*state, 0));
        assert_string_equal(wk_format_timestamp(world.time_s).text, "2019-12-31T23:50:00Z");
        CHECK_NEAR(world.camera.lat_deg, -33.5, 1e-9);
        CHECK_NEAR(world.camera.lon_deg, 151.25, 1e-9);
        CHECK_NEAR(world.weather.layers[0].base_m, 90 + 914.4, 0.01);
        CHECK_NEAR(world.weather.temperature_c, -4, 0);
        assert_true(has_note(*state, wk_scene_credit, "public domain"));
    }
    const char *const flawed[][2] = {
        {"[ ]", "empty table"},
        {"station,valid,metar\nZZZ,31/12/2019 23:50," RAW, "31/12/2019"},
        {"[{\"rawOb\":\"" RAW, "whole JSON"},
        {"<response><data><METAR>", "whole XML"},
        {"station,valid,tmpf\nJFK,2020-01-01 00:51,40", "metar"}};
    for (size_t i = 0; i < sizeof flawed / sizeof *flawed; i++) {
        write_text("saved", flawed[i][0]);
        check_refused(*state, OPTIONS("weather=saved"), flawed[i][1]);
    }
}

/* The temperatures are those of each file's own decoded columns, or of its text. */
static void test_a_table_that_is_cut_short_is_refused(void **state)
{
    write_text("saved", "station,valid,metar,snowdepth\nLSZH,2024-06-21 14:20,LSZH 211420Z 9999");
    check_refused(*state, OPTIONS("weather=saved"), "saved is cut short");
}

static void test_a_station_places_the_camera_in_a_forecast(void **state)
{
    write_text("saved", OVERCAST_FORECAST);
    const wk_world world = loaded(*state, OPTIONS("weather=saved", "station=lsgg"));
    CHECK_NEAR(world.camera.lat_deg, 46.24, 0.01);
    CHECK_NEAR(world.camera.lon_deg, 6.11, 0.01);
    check_refused(*state, OPTIONS("weather=saved", "station=ZZZZ"), "station is ZZZZ");
}

static void test_real_files_give_their_reports(void **state)
{
    static const struct {
        const char *file, *choice, *time;
        double temperature_c;
    } cases[] = {
        {"awc_metars.json", "at=35.1443,-111.6664", "time=2026-04-19T03:57Z", 1.7},
        {"awc_metars.xml.gz", "at=29.96,-81.34", "time=2023-03-05T16:26Z", 24},
        {"awc_metars_cache_20200502.csv", "station=KWBF", "time=2020-05-02T00:40Z", 25},
        {"iem_asos_jfk.csv", "station=JFK", "time=2020-12-30T22:51Z", (40 - 32) / 1.8},
        {"metar_bulletins_20190701_1200.txt", "station=KRCM", "time=2019-07-01T11:55Z", 21},
        {"metar_world_202503.txt", "at=49.07,20.24", "time=2025-03-08T09:30Z", 12},
        {"taf_world_202503.txt", "station=LSGG", "time=2025-03-08T15:00Z", 14},
    };
    char weather[1100];
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        snprintf(weather, sizeof weather, "weather=%s/%s", test_data("reports"), cases[i].file);
        const wk_world world = loaded(*state, OPTIONS(weather, cases[i].choice, cases[i].time));
        CHECK_NEAR(world.weather.temperature_c, cases[i].temperature_c, 0.5);
    }
    snprintf(weather, sizeof weather, "weather=%s", test_data("reports/awc_tafs.json"));
    const wk_world world =
        loaded(*state, OPTIONS(weather, "station=KSTS", "time=2026-07-21T08:00Z"));
    CHECK_NEAR(world.weather.layers[0].base_m - world.weather.surface_m, 700 * 0.3048, 0.01);
    check_refused(*state, OPTIONS(weather, "station=KSTS", "time=2026-08-21T08:00Z"),
                  "2026-07-21T00:00:00Z to 2026-07-22T00:00:00Z");
}

static void test_live_weather_near_a_station_is_its_report_and_is_cached(void **state)
{
    SERVER_SCRIPT(stand_in, {.code = 500, .times = 1}, {.code = 429, .times = 1},
                  {.match = "/aviation/api/data/metar", .body = ZURICH_JSON});
    for (int run = 0; run < 2; run++) {
        const wk_world world = loaded(*state, OPTIONS(LIVE_AT_ZURICH));
        assert_string_equal(world.weather.station, "LSZH");
        assert_int_equal(world.weather.precipitation, WK_RAIN);
        assert_true(has_note(*state, wk_scene_credit, "aviationweather.gov"));
        assert_int_equal(stand_in->requests, 3);
    }
    check_contains(stand_in->log, "bbox=46.86,7.66,48.06,9.44&format=json");
    check_contains(stand_in->log, "date=2024-06-21T15:20:00Z");
}

static void test_live_weather_is_for_the_present_by_default(void **state)
{
    const double now_s = (double)time(NULL);
    const wk_date then = wk_date_at(now_s - 1200);
    const int minute = (int)then.second_of_day / 60;
    char reply[128];
    snprintf(reply, sizeof reply, "[{\"obsTime\":%.0f,\"rawOb\":\"LSZH %02d%02d%02dZ OVC010\"}]",
             now_s - 1200, then.day, minute / 60, minute % 60);
    SERVER_SCRIPT(stand_in, {.match = "metar?ids=LSZH", .body = reply});
    const wk_world world = loaded(*state, OPTIONS("weather=live", "station=LSZH"));
    CHECK_NEAR(world.time_s, now_s, 120);
    CHECK_NEAR(world.weather.total_cover, 1, 0);
    assert_null(strstr(stand_in->log, "date="));
}

static void test_live_weather_goes_on_into_the_forecast(void **state)
{
    SERVER_SCRIPT(stand_in, {.match = "metar", .body = ZURICH_JSON},
                  {.match = "taf", .body = ZURICH_TAF});
    loaded(*state, OPTIONS(LIVE_AT_ZURICH, "duration=10", "speed=1200"));
    wk_scene_seek_video(*state, 10);
    CHECK_NEAR(resolved(*state).weather.wind_from_deg, 60, 1e-6);
}

static void test_without_a_fit_report_live_weather_is_open_meteos(void **state)
{
    const server_rule unfit[] = {
        {.code = 204},
        {.body = "[]"},
        {.code = 400, .body = "{\"status\":\"error\",\"error\":\"too old\"}"},
        {.body = "[{\"obsTime\":1718979600,\"rawOb\":\"LSZH 211420Z AUTO 24012KT 21/15\"}]"},
        {.body = "[{\"obsTime\":1718979600,\"rawOb\":\"LSZB 211420Z CAVOK 21/15\"}]"},
        {.body = "[{\"obsTime\":1718961600,\"rawOb\":\"LSZH 210920Z CAVOK 21/15\"}]"},
    };
    for (size_t i = 0; i < sizeof unfit / sizeof *unfit; i++) {
        SERVER_SCRIPT(stand_in, {.match = "/meteo/v1/forecast", .body = OVERCAST_FORECAST},
                      unfit[i]);
        const wk_world world = loaded(*state, OPTIONS(LIVE_AT_ZURICH));
        CHECK_BETWEEN(world.weather.total_cover, 0.95, 1);
        CHECK_NEAR(world.weather.temperature_c, 7, 3);
        assert_true(has_note(*state, wk_scene_credit, "non-commercial"));
    }
    check_contains(stand_in->log, "latitude=47.46&longitude=8.55&start_hour=2024-06-21T14:00");
    check_refused(*state, OPTIONS(LIVE_AT_ZURICH, "station=LSZH"), "no METAR or TAF");
}

static void test_a_failing_service_is_an_error_and_is_not_cached(void **state)
{
    const struct {
        server_rule rule;
        const char *cause;
    } faults[] = {
        {{.code = 429}, "429"},
        {{.code = 500}, "500"},
        {{.code = 403}, "403"},
        {{.body = NULL}, "empty"},
        {{.body = ZURICH_JSON, .fault = SERVER_CUT}, "after 4 tries"},
        {{.fault = SERVER_HANG_UP}, "after 4 tries"},
        {{.body = "<html>Sign in</html>"}, "expected"},
        {{.body = "[{\"rawOb\":\"LSZH 2114"}, "expected"},
    };
    for (size_t i = 0; i < 2 * sizeof faults / sizeof *faults; i++) {
        server_rule fault = faults[i / 2].rule;
        fault.match = i % 2 ? "/meteo" : "/aviation";
        SERVER_SCRIPT(stand_in, fault, {.code = 204});
        check_refused(*state, OPTIONS(LIVE_AT_ZURICH), faults[i / 2].cause);
        check_contains(err.message, fault.match);
        const int requests = stand_in->requests;
        assert_in_range(requests, 1, 6);
        check_refused(*state, OPTIONS(LIVE_AT_ZURICH), faults[i / 2].cause);
        assert_int_equal(stand_in->requests, 2 * requests);
    }
    SERVER_SCRIPT(stand_in, {.code = 204});
    check_refused(*state, OPTIONS(LIVE_AT_ZURICH), "no forecast");
    SERVER_SCRIPT(stand_in,
                  {.match = "/meteo",
                   .body =
                       "{\"latitude\":47.46,\"longitude\":8.55,\"hourly\":{\"time\":[1718978400,"
                       "1718982000],\"cloud_cover\":[null,null],\"temperature_2m\":[7,7]}}"},
                  {.code = 204});
    check_refused(*state, OPTIONS(LIVE_AT_ZURICH), "cloud");

    SERVER_SCRIPT(stand_in, {.code = 204});
    check_refused(*state, OPTIONS("weather=live"), "no place");
    check_refused(*state, OPTIONS("weather=live", "station=A&b="), "a code like");
    check_refused(*state, OPTIONS(LIVE_AT_ZURICH, "weather=fair"), "live alone");
    assert_int_equal(stand_in->requests, 0);
}

static void test_a_caption_says_what_the_report_does(void **state)
{
    loaded(*state, OPTIONS("weather=" ZURICH, "time=2024-06-21T20:05+05:45"));
    wk_caption_text text = wk_caption_text_of(*state);
    check_contains(text.place, "LSZH · 47.4");
    assert_string_equal(text.time, "Fri 21 Jun 2024, 20:05 UTC+5:45");
    assert_string_equal(text.temperature, "21°C");
    assert_string_equal(text.conditions, "Light rain showers");
    assert_string_equal(text.wind, "Wind WSW 12 kt · Visibility 8 km");
    assert_string_equal(text.source, "METAR LSZH, observed 21 Jun 14:20 UTC");

    loaded(*state,
           OPTIONS("weather=LSZH 211450Z CAVOK", "weather=" ZURICH, "time=2024-06-21T14:49Z"));
    text = wk_caption_text_of(*state);
    assert_string_equal(text.source, "METAR LSZH, observed 21 Jun 14:20 UTC");

    write_text("saved", ZURICH_TAF);
    loaded(*state, OPTIONS("weather=saved", "title=<b>Kloten</b>"));
    wk_scene_seek(*state, 12 * 3600);
    resolved(*state);
    text = wk_caption_text_of(*state);
    assert_string_equal(text.place, "<b>Kloten</b>");
    assert_string_equal(text.time, "Sat 22 Jun 2024, 00:00 UTC");
    assert_string_equal(text.temperature, "");
    assert_string_equal(text.conditions, "Overcast");
    assert_string_equal(text.source, "TAF LSZH, issued 21 Jun 11:25 UTC");
    check_contains(text.credit, "aviationweather.gov");
}

/* On white, the hardest ground, white lettering must keep the contrast of 4.5 that WCAG asks for:
 * sRGB 118 or darker behind it. */
static void test_a_caption_keeps_to_the_foot_and_stands_out(void **state)
{
    static uint8_t white[1280 * 720 * 3];
    memset(white, 255, sizeof white);
    loaded(*state, OPTIONS("weather=" ZURICH, "caption=true"));
    wk_caption *caption;
    CHECK_OK(wk_caption_create(*state, &caption, &err), &err);
    const int sizes[][2] = {{320, 180}, {1280, 720}, {400, 800}, {1, 1}, {3, 500}};
    for (int i = 0; i < 5; i++) {
        wk_image image = {sizes[i][0], sizes[i][1], 3, false, white};
        CHECK_OK(wk_caption_add(caption, &image, &err), &err);
        const uint8_t *pixels = image.pixels;
        const size_t row = (size_t)image.width * 3, size = row * (size_t)image.height;
        assert_in_range(pixels[size - 2], 0, 118);
        size_t top = 0, lit = 0;
        while (pixels[top] == 255)
            top += row;
        for (size_t at = top; at < size; at++)
            lit += pixels[at] > 190;
        if (i < 3) {
            CHECK_BETWEEN((double)top / (double)size, 0.8, 0.96);
            CHECK_BETWEEN((double)lit / (double)(size - top), 0.01, 0.2);
        }
    }
    wk_caption_destroy(caption);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCENE_TEST(test_a_table_gives_its_report_a_date_and_a_place),
        SCENE_TEST(test_a_table_that_is_cut_short_is_refused),
        SCENE_TEST(test_a_station_places_the_camera_in_a_forecast),
        SCENE_TEST(test_real_files_give_their_reports),
        SCENE_TEST(test_live_weather_near_a_station_is_its_report_and_is_cached),
        SCENE_TEST(test_live_weather_is_for_the_present_by_default),
        SCENE_TEST(test_live_weather_goes_on_into_the_forecast),
        SCENE_TEST(test_without_a_fit_report_live_weather_is_open_meteos),
        SCENE_TEST(test_a_failing_service_is_an_error_and_is_not_cached),
        SCENE_TEST(test_a_caption_says_what_the_report_does),
        SCENE_TEST(test_a_caption_keeps_to_the_foot_and_stands_out),
    };
    stand_in = server_start();
    server_stand_in(stand_in, "WELKIN_AVIATION_WEATHER_URL", "/aviation");
    server_stand_in(stand_in, "WELKIN_OPEN_METEO_URL", "/meteo");
    unsetenv("WELKIN_OPEN_METEO_KEY");
    const int failures = cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
    server_stop(stand_in);
    return failures;
}
