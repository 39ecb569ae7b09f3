/* What is inferred from a report, and what presets and options add. */
#include "support/reports.h"

static wk_notes notes;

static double cover_up_to(const wk_weather *weather, int layer)
{
    double open_sky = 1;
    for (int i = 0; i <= layer; i++)
        open_sky *= 1 - weather->layers[i].cover;
    return 1 - open_sky;
}

/* An observer rounds to whole oktas, and a drawn cover needs room to vary by 0.06. */
static void test_amounts_are_cumulative_only_in_the_us_and_canada(void **state)
{
    (void)state;
    const char *const stations[] = {"KSEA", "CYVR", "PANC", "TJSJ", "LSZH", "MMMX"};
    const char *const names[] = {"FEW", "SCT", "BKN", "OVC"};
    const double low[] = {0.11, 0.37, 0.63, 1}, high[] = {0.24, 0.50, 0.88, 1};
    uint64_t seed = 1;
    for (int trial = 0; trial < 600; trial++) {
        const int station = trial % WK_COUNT(stations), count = 1 + (int)(5 * test_random(&seed));
        int amounts[5], amount = 0;
        char text[120];
        int length = snprintf(text, sizeof text, "%s 010000Z 10SM", stations[station]);
        for (int i = 0; i < count; i++) {
            amounts[i] = amount = (int)fmin(3, amount + 2.5 * test_random(&seed));
            length += snprintf(text + length, 8, " %s%03d", names[amount], 20 + 50 * i);
        }
        const wk_weather w = weather_of(text, &notes);
        assert_int_equal(w.layer_count, count);
        for (int i = 0; i < count; i++) {
            const double cover = station < 4 ? cover_up_to(&w, i) : w.layers[i].cover;
            CHECK_BETWEEN(cover, low[amounts[i]] - 1e-9, high[amounts[i]] + 1e-9);
            CHECK_BETWEEN(w.layers[i].cover, 0.03, 1);
        }
        CHECK_NEAR(w.total_cover, cover_up_to(&w, count - 1), 1e-12);
    }
}

static void test_bases_stand_on_the_station(void **state)
{
    (void)state;
    wk_weather_setting setting = plain_setting();
    setting.has_place = true;
    setting.place = (wk_place){46.935, -121.5005};
    setting.ground_m = 2065;
    wk_weather w =
        weather_in("KSEA 211953Z 24012KT 10SM SCT040 SCT250 21/11 A3004", setting, &notes);
    CHECK_NEAR(w.layers[0].base_m, (433 + 4000) * WK_M_PER_FT, 2);
    assert_int_equal(w.layers[0].genus, WK_CUMULUS);
    assert_int_equal(w.layers[1].genus, WK_CIRRUS);
    assert_true(mentions(&notes.warnings, "KSEA is 84 km away"));
    assert_true(mentions(&notes.assumed, "genus of SCT040"));

    w = weather_in("ZZZZ 211953Z SCT040", setting, &notes);
    CHECK_NEAR(w.surface_m, 2065, 0);
    assert_true(mentions(&notes.assumed, "elevation of ZZZZ"));
    assert_int_equal(notes.warnings.count, 0);

    setting.station_ground_m = 1200; /* Stampede Pass is no airport, and has no elevation */
    CHECK_NEAR(weather_in("KSMP 211953Z SCT040", setting, &notes).surface_m, 1200, 0);
}

static void test_genus_follows_the_report_and_its_remarks(void **state)
{
    (void)state;
    const struct {
        const char *text;
        wk_genus genus;
    } cases[] = {
        {"OVC004", WK_STRATUS},
        {"OVC030", WK_STRATOCUMULUS},
        {"RA OVC015", WK_NIMBOSTRATUS},
        {"BKN120", WK_ALTOCUMULUS},
        {"OVC120", WK_ALTOSTRATUS},
        {"OVC250", WK_CIRROSTRATUS},
        {"FEW100 35/05", WK_CUMULUS},
        {"TSRA SCT030 OVC080", WK_CUMULONIMBUS},
        {"SCT030 RMK CB DSNT W", WK_CUMULUS},
        {"SCT030 RMK CB OHD", WK_CUMULONIMBUS},
        {"SCT030 BKN100 RMK FG1SC3AC2 SLP122", WK_STRATOCUMULUS},
        {"BKN250 RMK CS5", WK_CIRROSTRATUS},
        {"BKN020 RMK 5CU020", WK_CUMULUS},
        {"FEW015 RMK 8/500", WK_STRATOCUMULUS},
    };
    for (int i = 0; i < WK_COUNT(cases); i++)
        assert_string_equal(wk_genus_name(weather_of(cases[i].text, &notes).layers[0].genus),
                            wk_genus_name(cases[i].genus));

    const wk_weather storm = weather_of("OVC020CB", &notes);
    assert_int_equal(storm.layers[1].genus, WK_STRATOCUMULUS);
    CHECK_NEAR(storm.layers[1].cover, 1, 0);
}

static void test_lower_bounds_are_clear_air(void **state)
{
    (void)state;
    const char *const bounds[] = {"LSZH 010000Z 9999 FEW030", "LSZH 010000Z CAVOK",
                                  "CYVR 010000Z P6SM SKC", "KSEA 010000Z 10SM CLR 05/05"};
    for (int i = 0; i < WK_COUNT(bounds); i++) {
        const wk_weather w = weather_of(bounds[i], &notes);
        assert_true(w.visibility_is_lower_bound);
        CHECK_BETWEEN(w.air_visibility_m, 60000, 150000);
        assert_true(mentions(&notes.assumed, "lower bound"));
    }
    CHECK_NEAR(weather_of("CYVR 010000Z 10SM SKC", &notes).air_visibility_m, 16093, 1);
}

static void test_an_obscured_sky_is_hidden_from_the_ground_up(void **state)
{
    (void)state;
    const char *const texts[] = {"0050 FG VV000",    "1/4SM FG VV002", "1SM -SN VV021",
                                 "4700 VV/// 18/18", "0600 +SS VV005", "7000 -SN VV010"};
    for (int i = 0; i < WK_COUNT(texts); i++) {
        const wk_weather w = weather_of(texts[i], &notes);
        CHECK_NEAR(level_visibility_m(&w) / w.visibility_m, 1, 1e-9);
        assert_int_equal(w.layers[0].genus, WK_FOG);
        CHECK_NEAR(w.layers[0].base_m, w.surface_m, 0);
        double optical_depth = 0;
        for (int k = 0; k < w.layer_count; k++) {
            CHECK_NEAR(w.layers[k].cover, 1, 0);
            CHECK_BETWEEN(w.layers[k].base_m, w.surface_m, w.layers[0].top_m);
            optical_depth += w.layers[k].optical_depth;
        }
        assert_true(optical_depth > -log(0.01));
    }
}

static void test_fog_is_only_where_it_is_reported(void **state)
{
    (void)state;
    const char *const clear_of_fog[] = {"9999 MIFG NSC", "0800 BCFG NSC", "3000 PRFG NSC",
                                        "9999 VCFG NSC", "1200 BR NSC"};
    for (int i = 0; i < WK_COUNT(clear_of_fog); i++)
        assert_int_equal(weather_of(clear_of_fog[i], &notes).layer_count, 0);

    const wk_weather joined = weather_of("0500 FG OVC003", &notes);
    assert_true(joined.layers[0].top_m >= joined.layers[1].base_m);
    CHECK_NEAR(height_ft(&joined, 1), 300, 0.1);
    CHECK_BETWEEN(weather_of("0500 FG FEW200", &notes).layers[0].optical_depth, 0.1, 1.5);
}

static void test_every_listed_preset_works(void **state)
{
    (void)state;
    char names[400], *rest = names;
    snprintf(names, sizeof names, "%s", wk_preset_names());
    for (const char *name; (name = strsep(&rest, ","));) {
        assert_true(wk_weather_is_text(name));
        const wk_weather w = weather_of(name, &notes);
        CHECK_NEAR(w.surface_m, TEST_GROUND_M, 0);
        CHECK_BETWEEN(w.total_cover, 0, 1);
        assert_int_equal(notes.warnings.count, 0);
    }
    CHECK_NEAR(weather_of("Overcast\r\n", &notes).total_cover, 1, 0);
    assert_int_equal(weather_of(NULL, &notes).layers[0].genus, WK_CUMULUS);
    assert_true(mentions(&notes.assumed, "preset fair"));
}

static wk_weather with_cloud(const char *text, const char *cloud, wk_weather_setting setting)
{
    wk_cloud_spec spec;
    wk_error err;
    CHECK_OK(wk_cloud_spec_parse(cloud, &spec, &err), &err);
    setting.clouds = &spec;
    setting.cloud_count = 1;
    return weather_in(text, setting, &notes);
}

static void test_clouds_stand_alone_or_add(void **state)
{
    (void)state;
    wk_weather w =
        with_cloud(NULL, "Sc:base=3000ft, top=1.5km,cover=60%,optical_depth=9", plain_setting());
    assert_int_equal(w.layer_count, 1);
    assert_int_equal(w.layers[0].genus, WK_STRATOCUMULUS);
    CHECK_NEAR(w.layers[0].base_m, 914.4, 1e-9);
    CHECK_NEAR(w.layers[0].top_m, 1500, 1e-9);
    CHECK_NEAR(w.layers[0].optical_depth, 9, 0);
    CHECK_NEAR(w.total_cover, 0.6, 1e-9);

    w = with_cloud("BKN250", "cumulus:top=900", plain_setting());
    assert_int_equal(w.layer_count, 2);
    assert_true(w.layers[0].base_m < 900 && w.layers[1].genus == WK_CIRRUS);
    assert_true(
        mentions(&notes.assumed, "base, cover, optical depth, radius of the added cumulus"));

    w = with_cloud(NULL, "fog:top=300", plain_setting()); /* in the valleys below */
    assert_true(w.layers[0].base_m < 300 && level_visibility_m(&w) > 50000);
}

static void test_bad_clouds_are_named(void **state)
{
    (void)state;
    const char *const cases[][2] = {
        {"cumulous", "did you mean cumulus"},
        {"cu:cover=2", "cover is 2"},
        {"cu:height=2", "height"},
        {"cu:base=2km,top=1km", "top is 1000 m"},
        {"cu:base", "key=value"},
        {"cu:base=1km,base=2km", "twice"},
        {"fog:cover=0.5", "unbroken"},
        {"", "empty"},
        {"cu:base=nan", "base is nan"},
        {"cu,base=1km", "cu,base=1km"},
    };
    for (int i = 0; i < WK_COUNT(cases); i++) {
        wk_cloud_spec spec;
        wk_error err;
        assert_int_equal(wk_cloud_spec_parse(cases[i][0], &spec, &err), WK_ERR_ARGUMENT);
        assert_non_null(strstr(err.message, cases[i][1]));
    }
}

static void test_too_many_layers_are_refused(void **state)
{
    (void)state;
    wk_cloud_spec specs[WK_MAX_LAYERS];
    for (int i = 0; i < WK_MAX_LAYERS; i++)
        assert_int_equal(wk_cloud_spec_parse(wk_genus_name(i), &specs[i], NULL), WK_OK);
    wk_weather_setting setting = plain_setting();
    setting.clouds = specs;
    setting.cloud_count = WK_MAX_LAYERS;
    wk_weather w = weather_in("clear", setting, &notes);
    assert_int_equal(w.layer_count, WK_MAX_LAYERS);
    assert_int_equal(try_weather("fair", &setting, &w, &notes, NULL), WK_ERR_ARGUMENT);
}

static void test_options_override_the_report(void **state)
{
    (void)state;
    wk_weather_setting setting = plain_setting();
    setting.visibility_m = 700;
    setting.wind_from_deg = 0;
    setting.wind_speed_m_s = 0;
    const char *const texts[] = {"24012KT CAVOK", "24012KT 0100 FG VV001", "fog", "fair"};
    for (int i = 0; i < WK_COUNT(texts); i++) {
        const wk_weather w = weather_in(texts[i], setting, &notes);
        CHECK_NEAR(level_visibility_m(&w), 700, 1e-6);
        assert_false(w.visibility_is_lower_bound);
        assert_true(w.wind_from_deg == 0 && w.wind_speed_m_s == 0);
    }
    const wk_weather foggy = with_cloud(NULL, "fog", setting);
    CHECK_NEAR(level_visibility_m(&foggy), 700, 1e-6);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_amounts_are_cumulative_only_in_the_us_and_canada),
        cmocka_unit_test(test_bases_stand_on_the_station),
        cmocka_unit_test(test_genus_follows_the_report_and_its_remarks),
        cmocka_unit_test(test_lower_bounds_are_clear_air),
        cmocka_unit_test(test_an_obscured_sky_is_hidden_from_the_ground_up),
        cmocka_unit_test(test_fog_is_only_where_it_is_reported),
        cmocka_unit_test(test_every_listed_preset_works),
        cmocka_unit_test(test_clouds_stand_alone_or_add),
        cmocka_unit_test(test_bad_clouds_are_named),
        cmocka_unit_test(test_too_many_layers_are_refused),
        cmocka_unit_test(test_options_override_the_report),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
