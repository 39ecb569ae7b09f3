/* Forecasts and series of reports, through the scene, as `describe` sees them. */
#include "base/timestamp.h"
#include "support/reports.h"
#include "support/scene.h"
#include "weather/reports.h"
#include "weather/taf.h"

#define M_S_PER_KT (1852.0 / 3600.0)
#define SHOWERS                                                                                    \
    "TAF ZZZZ 100500Z 1006/1106 18005KT 9999 SCT025 PROB30 TEMPO 1012/1016 3000 SHRA BKN010CB "    \
    "BECMG 1018/1020 30012KT"
#define FRONT                                                                                      \
    "TAF KSEA 301730Z 3018/0124 24008KT P6SM FEW040\n  FM302300 18015G25KT 1 1/2SM RA BR OVC008\n" \
    "TEMPO 0102/0104 6SM NSW SCT020\nBECMG 0106/0108 P6SM NSW\nFM011200 VRB03KT P6SM SKC="

/* The other options stay. time may be NULL. */
static void set_weather(wk_scene *scene, const char *text, const char *time)
{
    wk_error err;
    CHECK_OK(wk_scene_set(scene, "weather", NULL, &err), &err);
    CHECK_OK(wk_scene_set(scene, "weather", text, &err), &err);
    CHECK_OK(wk_scene_set(scene, "time", time, &err), &err);
    CHECK_OK(wk_scene_set(scene, "terrain", "flat", &err), &err);
}

static wk_weather weather_at(wk_scene *scene, const char *text, const char *time)
{
    set_weather(scene, text, time);
    return resolved(scene).weather;
}

static void check_refused_at(wk_scene *scene, const char *text, const char *time, const char *part)
{
    set_weather(scene, text, time);
    check_unresolvable(scene, OPTIONS("seed=0"), part);
}

static void check_start(wk_scene *scene, const char *text, const char *time)
{
    set_weather(scene, text, NULL);
    assert_string_equal(wk_format_timestamp(resolved(scene).time_s).text, time);
}

static void check_same_sky(wk_weather a, wk_weather b)
{
    assert_int_equal(a.layer_count, b.layer_count);
    assert_int_equal(a.precipitation, b.precipitation);
    CHECK_NEAR(a.air_visibility_m / b.air_visibility_m, 1, 1e-6);
    for (int i = 0; i < a.layer_count; i++) {
        assert_int_equal(a.layers[i].genus, b.layers[i].genus);
        CHECK_NEAR(a.layers[i].cover, b.layers[i].cover, 1e-6);
        CHECK_NEAR(a.layers[i].base_m, b.layers[i].base_m, 0.01);
    }
}

static void test_showers_are_only_a_possibility_and_cloud_carries_over(void **state)
{
    wk_weather w = weather_at(*state, SHOWERS, "2025-06-10T14:00Z");
    assert_int_equal(w.precipitation, WK_PRECIPITATION_NONE);
    CHECK_NEAR(w.wind_from_deg, 180, 1e-6);
    assert_true(has_note(*state, wk_scene_assumption, "--taf worst"));

    w = weather_at(*state, SHOWERS, "2025-06-10T19:00Z");
    CHECK_BETWEEN(w.wind_from_deg, 200, 290);
    w = weather_at(*state, SHOWERS, "2025-06-10T21:00Z");
    CHECK_NEAR(w.wind_from_deg, 300, 1e-6);
    CHECK_NEAR(w.wind_speed_m_s, 12 * M_S_PER_KT, 1e-6);
    CHECK_NEAR(w.visibility_m, 10000, 1e-6);
    assert_int_equal(w.layer_count, 1);
    CHECK_NEAR(height_ft(&w, 0), 2500, 0.01);
    CHECK_BETWEEN(w.total_cover, 3 / 8.0, 4 / 8.0);

    world_with(*state, OPTIONS("taf=worst"));
    w = weather_at(*state, SHOWERS, "2025-06-10T14:00Z");
    assert_int_equal(w.precipitation, WK_RAIN);
    assert_int_equal(w.layers[0].genus, WK_CUMULONIMBUS);
    CHECK_NEAR(w.visibility_m, 3000, 1e-6);
    CHECK_NEAR(w.wind_speed_m_s, 5 * M_S_PER_KT, 1e-6);
    assert_int_equal(weather_at(*state, SHOWERS, "2025-06-10T16:00Z").precipitation,
                     WK_PRECIPITATION_NONE);
}

static void test_changes_come_at_their_times_across_a_months_end(void **state)
{
    CHECK_NEAR(weather_at(*state, FRONT, "2025-06-30T22:45Z").total_cover, 0.18, 1e-6);
    wk_weather w = weather_at(*state, FRONT, "2025-06-30T23:00Z");
    CHECK_NEAR(w.visibility_m, 1.5 * 1609.344, 0.01);
    assert_int_equal(w.precipitation, WK_RAIN);

    w = weather_at(*state, FRONT, "2025-07-01T09:00Z");
    assert_int_equal(w.precipitation, WK_PRECIPITATION_NONE);
    CHECK_NEAR(height_ft(&w, 0), 800, 0.01);
    CHECK_NEAR(w.wind_speed_m_s, 15 * M_S_PER_KT, 1e-6);
    assert_int_equal(weather_at(*state, FRONT, "2025-07-02T00:00Z").layer_count, 0);
    check_refused_at(*state, FRONT, "2025-07-02T00:01Z",
                     "2025-06-30T18:00:00Z to 2025-07-02T00:00:00Z");

    /* A spell of better weather is not the worst. */
    const wk_weather prevailing = weather_at(*state, FRONT, "2025-07-01T03:00Z");
    check_same_sky(world_with(*state, OPTIONS("taf=worst")).weather, prevailing);

    /* With no time given, the month is one in which the 1st follows the 30th, or the 28th. */
    check_start(*state, FRONT, "2025-06-30T18:00:00Z");
    check_start(*state, "TAF ZZZZ 282300Z 0100/0106 00000KT CAVOK", "2025-03-01T00:00:00Z");
    check_start(*state, "2019/11/30 17:30\n" FRONT, "2019-11-30T18:00:00Z");
    const char *year_end = "TAF ZZZZ 311700Z 3118/0118 00000KT CAVOK FM010600 00000KT 0200 FG";
    CHECK_NEAR(weather_at(*state, year_end, "2026-01-01T07:00Z").visibility_m, 200, 1e-6);
}

static void test_the_latest_forecast_for_a_time_counts(void **state)
{
    const char *amended = "TAF AMD LSZH 100900Z 1009/1018 00000KT 9999 OVC010\n"
                          "TAF LSZH 100500Z 1006/1106 00000KT CAVOK TX20/1015Z TN10/1103Z\n"
                          "TAF COR LSZH 100900Z 1009/1018 00000KT 9999 OVC020\n"
                          "TAF LSZH 101100Z NIL";
    assert_int_equal(weather_at(*state, amended, "2025-06-10T08:00Z").layer_count, 0);
    const wk_weather w = weather_at(*state, amended, "2025-06-10T12:00Z");
    CHECK_NEAR(height_ft(&w, 0), 2000, 0.01);
    CHECK_NEAR(weather_at(*state, amended, "2025-06-10T21:00Z").temperature_c, 15, 1e-6);

    const char *cancelled = "TAF LSZH 100500Z 1006/1106 00000KT CAVOK\n"
                            "TAF AMD LSZH 101500Z 1006/1106 CNL";
    assert_int_equal(weather_at(*state, cancelled, "2025-06-10T14:00Z").layer_count, 0);
    check_refused_at(*state, cancelled, "2025-06-10T16:00Z", "outside the TAF of LSZH");
    check_refused_at(*state, "TAF AMD LSZH 101500Z 1006/1106 CNL", NULL, "cancelled");
    check_refused_at(*state, "TAF LSZH 101100Z NIL=", NULL, "NIL");
    check_refused_at(*state, "TAF LSZH 101100Z 101271 00000KT CAVOK", NULL, "period of validity");
}

static void test_the_form_before_2008_gives_the_same_weather(void **state)
{
#define CHANGES(tempo, becoming, from, high, low)                                                  \
    " 18005KT 9999 SCT025 TEMPO " tempo " 3000 RA BECMG " becoming " OVC010 FM" from               \
    " 30012KT CAVOK TX20/" high "Z TN10/" low "Z"
#define OLD "301818" CHANGES("2202", "0305", "0930", "15", "03")
    const char *now =
        "TAF LSZH 301700Z 3018/0118" CHANGES("3022/0102", "0103/0105", "010930", "0115", "0103");
    const char *const olds[] = {"TAF LSZH 301700Z " OLD, "LSZH 301700Z " OLD, "TAF LSZH " OLD};
    const char *const times[] = {"2005-06-30T19:00Z", "2005-07-01T01:00Z", "2005-07-01T04:00Z",
                                 "2005-07-01T09:00Z", "2005-07-01T18:00Z"};
    set_weather(*state, now, NULL);
    world_with(*state, OPTIONS("taf=worst"));
    for (int i = 0; i < 15; i++) {
        const wk_weather old = weather_at(*state, olds[i % 3], times[i / 3]);
        assert_null(wk_scene_warning(*state, 0));
        const wk_weather modern = weather_at(*state, now, times[i / 3]);
        check_same_sky(old, modern);
        CHECK_NEAR(old.temperature_c, modern.temperature_c, 1e-6);
    }
    check_refused_at(*state, *olds, "2005-07-01T19:00Z",
                     "2005-06-30T18:00:00Z to 2005-07-01T18:00:00Z");
}

static void test_a_mistyped_period_costs_only_itself(void **state)
{
    const wk_weather w = weather_at(
        *state, "TAF ZZZZ 1006/1106 18005KT 9999 SCT025 FM10120 0100 FG BECMG 1014/1015 20010KT",
        "2025-06-10T16:00Z");
    CHECK_NEAR(w.visibility_m, 10000, 1e-6);
    CHECK_NEAR(w.wind_from_deg, 200, 1e-6);
    assert_true(has_note(*state, wk_scene_warning, "FM10120"));
}

#define CLEAR "KSEA 211853Z 24004KT 10SM FEW040 21/11 A3004"
#define WET "KSEA 211953Z 18012KT 3SM RA BKN010 OVC030 15/14 A3000"
#define FOGGY "KBFI 211953Z 00000KT 1/4SM FG VV002 12/12 A3000"

static void test_a_series_passes_through_its_reports_without_a_jump(void **state)
{
    const char *series = WET "\n" CLEAR;
    check_same_sky(weather_at(*state, series, "2025-06-21T19:53Z"),
                   weather_at(*state, WET, "2025-06-21T19:53Z"));
    check_refused_at(*state, series, "2025-06-21T21:00Z",
                     "2025-06-21T18:53:00Z to 2025-06-21T19:53:00Z");
    CHECK_NEAR(weather_at(*state, WET, "1999-01-01T00:00Z").temperature_c, 15, 0);
    check_start(*state, series, "2025-07-21T19:53:00Z");
    check_start(*state, "2019/12/21 18:53\n" CLEAR "\n2019/12/21 19:53\n" WET,
                "2019-12-21T19:53:00Z");

    set_weather(*state, series, NULL);
    wk_weather before = world_with(*state, OPTIONS("duration=60", "speed=60")).weather;
    CHECK_NEAR(before.temperature_c, 21, 1e-6);
    for (int minute = 1; minute <= 60; minute++) {
        wk_scene_seek(*state, 60.0 * minute);
        const wk_weather now = resolved(*state).weather;
        CHECK_NEAR(now.total_cover, before.total_cover, 0.05);
        CHECK_NEAR(now.precipitation_mm_h, before.precipitation_mm_h, 0.5);
        CHECK_NEAR(now.temperature_c, 21 - 0.1 * minute, 1e-6);
        before = now;
    }
}

static void test_one_report_without_a_sky_does_not_clear_it(void **state)
{
    const char *series = "LSZH 211400Z 24004KT 9999 OVC020 15/11 TEMPO BKN005\n"
                         "LSZH 211500Z AUTO 24004KT 9999 16/11\nLSZH 211600Z AUTO 24004KT 17/11";
    const wk_weather w = weather_at(*state, series, "2025-06-21T15:00Z");
    assert_int_equal(w.layer_count, 1);
    CHECK_NEAR(height_ft(&w, 0), 2000, 0.01);
    CHECK_NEAR(w.temperature_c, 16, 1e-6);
    assert_true(has_note(*state, wk_scene_assumption, "that of the one before"));
    assert_true(isnan(weather_at(*state, series, "2025-06-21T16:00Z").total_cover));
}

static void test_a_forecast_follows_the_last_report(void **state)
{
    const char *both = WET "\nTAF KSEA 211720Z 2118/2224 24012KT P6SM SKC";
    assert_int_equal(weather_at(*state, both, NULL).precipitation, WK_RAIN);
    assert_int_equal(weather_at(*state, both, "2025-06-21T21:00Z").layer_count, 0);
}

/* Boeing Field lies 9 km north of Seattle-Tacoma. */
static void test_stations_are_blended_between_but_not_at_them(void **state)
{
    const char *both = WET "\n" FOGGY, *time = "2025-06-21T19:53Z";
    world_with(*state, OPTIONS("at=47.4479,-122.3103"));
    check_same_sky(weather_at(*state, both, time), weather_at(*state, WET, time));
    double before_c = 15;
    for (int step = 1; step <= 20; step++) {
        char at[40];
        snprintf(at, sizeof at, "at=47.%04d,-122.305", 4479 + 41 * step);
        set_weather(*state, both, time);
        const double now_c = world_with(*state, OPTIONS(at)).weather.temperature_c;
        CHECK_BETWEEN(now_c, before_c - 0.8, before_c + 1e-9);
        before_c = now_c;
    }
    check_same_sky(weather_at(*state, both, time), weather_at(*state, FOGGY, time));
    set_weather(*state, both, time);
    CHECK_NEAR(world_with(*state, OPTIONS("station=sea")).weather.temperature_c, 15, 0);
}

static void test_the_worlds_forecasts_decode(void **state)
{
    (void)state;
    char *text = read_test_text("reports/taf_world_202503.txt"), line[WK_MAX_REPORT];
    int count = 0, read = 0, known = 0;
    wk_report report;
    for (const char *at = text; wk_next_report(&at, &report); count++) {
        assert_true(wk_join_report(&report, line) && wk_read_heading(line, &report));
        wk_taf taf;
        if (wk_taf_decode(report.body, wk_midnight_s(2025, 3, 8), &taf))
            continue;
        read++;
        known += taf.unknown_count == 0;
        /* What it expects at the end must be a report, with the sky in it. */
        wk_metar metar;
        wk_taf_weather(&taf, taf.to_s, count % 2, line);
        wk_metar_decode(line, &metar);
        assert_int_equal(metar.unknown_count, 0);
    }
    free(text);
    print_message("%d forecasts, %d read, %d with no unknown group\n", count, read, known);
    assert_int_equal(count, 5468);
    CHECK_BETWEEN(known, 0.99 * count, count);
}

static void test_damaged_forecasts_give_rising_times_or_a_refusal(void **state)
{
    (void)state;
    const char symbols[] = "00112233456789   //FM\n";
    static wk_notes notes;
    uint64_t seed = 11;
    int built = 0;
    for (int trial = 0; trial < 1000; trial++) {
        char text[] = FRONT "\n" SHOWERS " TX20/1015Z TNM01/1103Z";
        for (int edit = 0; edit <= trial % 5; edit++)
            text[(int)((sizeof text - 1) * test_random(&seed))] =
                symbols[(int)((sizeof symbols - 1) * test_random(&seed))];
        const wk_weather_text source = {text, NULL};
        const wk_weather_query query = {&source, 1, trial % 2 ? "KSEA" : "ZZZZ", .is_worst = true};
        wk_weather_choice choice;
        if (wk_weather_choose(&query, &choice, &notes, NULL) != WK_OK)
            continue;
        built++;
        for (int i = 1; i < choice.outlook.time_count; i++)
            CHECK_BETWEEN(choice.outlook.times_s[i] - choice.outlook.times_s[i - 1], 60, 3e6);
        wk_outlook_release(&choice.outlook);
    }
    CHECK_BETWEEN(built, 700, 1000);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCENE_TEST(test_showers_are_only_a_possibility_and_cloud_carries_over),
        SCENE_TEST(test_changes_come_at_their_times_across_a_months_end),
        SCENE_TEST(test_the_latest_forecast_for_a_time_counts),
        SCENE_TEST(test_the_form_before_2008_gives_the_same_weather),
        SCENE_TEST(test_a_mistyped_period_costs_only_itself),
        SCENE_TEST(test_a_series_passes_through_its_reports_without_a_jump),
        SCENE_TEST(test_one_report_without_a_sky_does_not_clear_it),
        SCENE_TEST(test_a_forecast_follows_the_last_report),
        SCENE_TEST(test_stations_are_blended_between_but_not_at_them),
        cmocka_unit_test(test_the_worlds_forecasts_decode),
        cmocka_unit_test(test_damaged_forecasts_give_rising_times_or_a_refusal),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
