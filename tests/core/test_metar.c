/* Decoding. Expected values follow from the code itself (WMO FM 15), and from its units. */
#include "support/reports.h"
#include "weather/metar.h"

#define M_PER_MILE 1609.344
#define KNOT_M_S 0.514444

static wk_notes notes;

static wk_metar decode(const char *body)
{
    wk_metar metar;
    wk_metar_decode(body, &metar);
    return metar;
}

static void test_groups_may_come_in_any_order(void **state)
{
    (void)state;
    const wk_weather w = weather_of("ZZZZ 101200Z SCT030 6SM 27010KT 20/12 A2992", &notes);
    assert_int_equal(w.layer_count, 1);
    CHECK_NEAR(height_ft(&w, 0), 3000, 0.1);
    CHECK_BETWEEN(w.total_cover, 3 / 8.0, 4 / 8.0);
    CHECK_NEAR(w.visibility_m, 9656, 0.5);
    CHECK_NEAR(w.wind_from_deg, 270, 0);
    CHECK_NEAR(w.wind_speed_m_s, 10 * KNOT_M_S, 1e-4);
    assert_int_equal(notes.warnings.count, 0);
}

static void test_a_sixteenth_of_a_mile_in_freezing_fog(void **state)
{
    (void)state;
    const char *text = "ZZZZ 050600Z 00000KT 1/16SM R09/0600V1000FT FZFG VV001 M03/M03 A3010";
    const wk_weather w = weather_of(text, &notes);
    CHECK_NEAR(w.visibility_m, 101, 0.5);
    CHECK_NEAR(w.temperature_c, -3, 0);
    assert_int_equal(w.layers[0].genus, WK_FOG);
    CHECK_NEAR(height_ft(&w, 0), 0, 0);
    CHECK_NEAR(w.total_cover, 1, 0);
    CHECK_NEAR(decode("VV001").vertical_visibility_m, 30.48, 1e-9);
    assert_int_equal(notes.warnings.count, 0);
}

static void test_a_zero_denominator_costs_only_the_visibility(void **state)
{
    (void)state;
    const wk_weather w = weather_of("ZZZZ 050600Z 09005KT 3/0SM BKN020 15/09 A3001", &notes);
    assert_true(isnan(w.visibility_m));
    assert_true(mentions(&notes.warnings, "3/0SM"));
    CHECK_NEAR(height_ft(&w, 0), 2000, 0.1);
    CHECK_NEAR(w.dewpoint_c, 9, 0);
}

static void test_slashes_are_missing_values(void **state)
{
    (void)state;
    wk_weather w = weather_of(
        "ZZZZ 121020Z AUTO /////KT 6000 -RA BKN/// OVC021/// //////CB 09/08 Q1002", &notes);
    assert_true(isnan(w.wind_from_deg) && isnan(w.wind_speed_m_s));
    assert_int_equal(w.layer_count, 3);
    CHECK_BETWEEN(height_ft(&w, 0), 100, 2000);
    assert_int_equal(w.layers[1].genus, WK_CUMULONIMBUS);
    CHECK_NEAR(height_ft(&w, 2), 2100, 0.1);
    assert_true(mentions(&notes.assumed, "height of BKN///"));
    assert_true(mentions(&notes.assumed, "height of //////CB"));
    assert_int_equal(notes.warnings.count, 0);

    w = weather_of("ZZZZ 121020Z AUTO 00000KT 0300 FG VV// 09/09 Q1002", &notes);
    CHECK_NEAR(w.total_cover, 1, 0);
    assert_true(mentions(&notes.assumed, "top of the fog"));
    assert_int_equal(notes.warnings.count, 0);
}

static void test_trends_do_not_leak_into_the_present(void **state)
{
    (void)state;
    const char *const endings[] = {
        " BECMG FM1430 3000 TSRA BKN012CB BECMG FM1530 9999 NSW",
        " FM1430 3000 TSRA BKN012CB",
        "TEMPO 3000 TSRA BKN012CB",
        " TEMP0 3000 TSRA BKN012CB",
        " BLU 27020KT 3000 RA BKN012",
        " INTER 1400/1600 3000 SHRA BKN012",
        " RMK RA BKN012",
    };
    for (int i = 0; i < WK_COUNT(endings); i++) {
        char text[200];
        snprintf(text, sizeof text, "ZZZZ 031400Z 18008KT 9999 FEW030 27/22 Q1009%s", endings[i]);
        const wk_weather w = weather_of(text, &notes);
        assert_int_equal(w.layer_count, 1);
        CHECK_NEAR(height_ft(&w, 0), 3000, 0.1);
        assert_int_equal(w.precipitation, WK_PRECIPITATION_NONE);
        assert_true(w.visibility_is_lower_bound);
        assert_int_equal(notes.warnings.count, strstr(text, "TEMP0") != NULL);
    }
}

static void test_an_absent_sky_is_unknown(void **state)
{
    (void)state;
    wk_weather w = weather_of("ZZZZ 150300Z AUTO 31020KY 1/2SM SN M10/M12 A2970", &notes);
    assert_int_equal(w.precipitation, WK_SNOW);
    CHECK_NEAR(w.visibility_m, 805, 0.5);
    CHECK_NEAR(w.temperature_c, -10, 0);
    assert_true(mentions(&notes.warnings, "31020KY"));
    assert_true(isnan(w.total_cover));
    assert_true(mentions(&notes.assumed, "sky: unknown"));

    w = weather_of("ZZZZ 150300Z AUTO 31020KT 9999 ////// 10/02 Q1020", &notes);
    assert_true(isnan(w.total_cover));
    CHECK_NEAR(weather_of("ZZZZ 150300Z 31020KT CAVOK 10/02 Q1020", &notes).total_cover, 0, 0);
}

static void test_forms_of_visibility(void **state)
{
    (void)state;
    const struct {
        const char *body;
        double visibility_m;
    } cases[] = {
        {"1 1/2SM", 1.5 * M_PER_MILE},
        {"11/2SM", 1.5 * M_PER_MILE},
        {"M1/4SM", M_PER_MILE / 4},
        {"15/16SM", 15 * M_PER_MILE / 16},
        {"4000 1200NE", 4000},
        {"1200NE 4000", 4000},
        {"4000 1200", 4000},
        {"R09/0600N 0800", 800},
        {"9999NDV", 10000},
        {"25KM", 25000},
        {"8000-RA", 8000},
        {"QFE 0989 3000", 3000},
    };
    for (int i = 0; i < WK_COUNT(cases); i++) {
        const wk_metar metar = decode(cases[i].body);
        CHECK_NEAR(metar.visibility_m, cases[i].visibility_m, 1e-6);
        assert_int_equal(metar.unknown_count, 0);
    }
}

static void test_forms_of_wind_and_temperature(void **state)
{
    (void)state;
    CHECK_NEAR(decode("24007G15MPS 200V280").wind_speed_m_s, 7, 0);
    CHECK_NEAR(decode("24036KMH").wind_speed_m_s, 10, 1e-9);
    CHECK_NEAR(decode("280105G130KT").wind_speed_m_s, 105 * KNOT_M_S, 1e-3);
    assert_true(isnan(decode("VRB03KT").wind_from_deg));
    CHECK_NEAR(decode("M05/").temperature_c, -5, 0);
    assert_true(isnan(decode("26///").dewpoint_c));
    CHECK_NEAR(decode("01/M02").dewpoint_c, -2, 0);
}

static void test_only_what_falls_at_the_station_is_precipitation(void **state)
{
    (void)state;
    const struct {
        const char *group;
        wk_precipitation kind;
    } cases[] = {
        {"-FZDZ", WK_DRIZZLE},
        {"+TSRA", WK_RAIN},
        {"-VCTSRA", WK_RAIN},
        {"RASN", WK_SLEET},
        {"-SHRAGS", WK_HAIL},
        {"UP", WK_SNOW},
        {"BLSN", WK_PRECIPITATION_NONE},
        {"DRSN", WK_PRECIPITATION_NONE},
        {"RERA", WK_PRECIPITATION_NONE},
        {"VCSH", WK_PRECIPITATION_NONE},
    };
    for (int i = 0; i < WK_COUNT(cases); i++) {
        char text[80];
        snprintf(text, sizeof text, "ZZZZ 010000Z 5000 %s BKN020 M02/M03", cases[i].group);
        assert_int_equal(weather_of(text, &notes).precipitation, cases[i].kind);
        assert_int_equal(notes.warnings.count, 0);
    }
    CHECK_BETWEEN(weather_of("5000 -RA OVC020", &notes).precipitation_mm_h, 0.1, 2.5);
    CHECK_BETWEEN(weather_of("5000 RA OVC020", &notes).precipitation_mm_h, 2.5, 7.6);
    CHECK_BETWEEN(weather_of("5000 +RA OVC020", &notes).precipitation_mm_h, 7.6, 50);
}

static void test_near_misses_are_unknown(void **state)
{
    (void)state;
    const char *const words[] = {"SCR150", "BKN0012", "FEW32", "99010KT", "0505KT",
                                 "99999",  "R09",     "RARA",  "VC",      "-",
                                 "Q10",    "75/70",   "5/4SM", "%s%n"};
    for (int i = 0; i < WK_COUNT(words); i++)
        assert_int_equal(decode(words[i]).unknown_count, 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_groups_may_come_in_any_order),
        cmocka_unit_test(test_a_sixteenth_of_a_mile_in_freezing_fog),
        cmocka_unit_test(test_a_zero_denominator_costs_only_the_visibility),
        cmocka_unit_test(test_slashes_are_missing_values),
        cmocka_unit_test(test_trends_do_not_leak_into_the_present),
        cmocka_unit_test(test_an_absent_sky_is_unknown),
        cmocka_unit_test(test_forms_of_visibility),
        cmocka_unit_test(test_forms_of_wind_and_temperature),
        cmocka_unit_test(test_only_what_falls_at_the_station_is_precipitation),
        cmocka_unit_test(test_near_misses_are_unknown),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
