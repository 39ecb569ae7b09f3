/* A seed varies what was assumed, and nothing that was stated. */
#include "support/reports.h"

#define SEEDS 200

static wk_notes notes;

typedef struct {
    double low, high;
} span;

static void widen(span *s, double value)
{
    *s = (span){fmin(s->low, value), fmax(s->high, value)};
}

/* The values stay within the limits, and fill at least that share of the way between them. */
static void check_span(span s, double low, double high, double share)
{
    if (s.low < low || s.high > high || s.high - s.low < share * (high - low))
        fail_msg("%g to %g; expected much of %g to %g", s.low, s.high, low, high);
}

/* SCT is 3 or 4 oktas, moderate rain is 2.5 to 7.6 mm/h, and 9999 is 10 km or more. */
static void test_a_report_stays_true(void **state)
{
    (void)state;
    span cover = {NAN, NAN}, depth_m = cover, rate_mm_h = cover, visibility_m = cover;
    wk_weather_setting setting = plain_setting();
    for (setting.seed = 0; setting.seed < SEEDS; setting.seed++) {
        const wk_weather dry =
            weather_in("LSZH 211420Z 24012KT 9999 SCT040 21/11", setting, &notes);
        CHECK_NEAR(height_ft(&dry, 0), 4000, 1e-6);
        assert_int_equal(dry.layers[0].genus, WK_CUMULUS);
        widen(&cover, dry.layers[0].cover);
        widen(&depth_m, dry.layers[0].top_m - dry.layers[0].base_m);
        widen(&visibility_m, level_visibility_m(&dry));

        const wk_weather wet = weather_in("LSZH 211420Z 4000 RA OVC020 11/10", setting, &notes);
        CHECK_NEAR(level_visibility_m(&wet), 4000, 1e-6);
        CHECK_NEAR(wet.layers[0].cover, 1, 0);
        widen(&rate_mm_h, wet.precipitation_mm_h);
    }
    check_span(cover, 2.5 / 8, 4.5 / 8, 0.4);
    check_span(depth_m, 500, 2000, 0.25);
    check_span(visibility_m, 10e3, 250e3, 0.25);
    check_span(rate_mm_h, 2.5, 7.6, 0.4);
}

static void test_stated_values_hold(void **state)
{
    (void)state;
    wk_cloud_spec specs[2];
    wk_error err;
    CHECK_OK(wk_cloud_spec_parse("stratus:base=900,top=1300,optical-depth=9,radius=7,cover=0.6",
                                 &specs[0], &err),
             &err);
    CHECK_OK(wk_cloud_spec_parse("cirrus", &specs[1], &err), &err);
    wk_weather_setting setting = plain_setting();
    setting.clouds = specs;
    setting.cloud_count = 2;
    setting.visibility_m = 12e3;
    span cirrus_m = {NAN, NAN};
    for (setting.seed = 0; setting.seed < SEEDS; setting.seed++) {
        const wk_weather weather = weather_in(NULL, setting, &notes);
        const wk_layer *low = &weather.layers[0];
        assert_true(low->base_m == 900 && low->top_m == 1300 && low->optical_depth == 9 &&
                    low->radius_um == 7 && low->cover == 0.6);
        CHECK_NEAR(level_visibility_m(&weather), 12e3, 1e-6);
        widen(&cirrus_m, weather.layers[1].base_m - TEST_GROUND_M);
    }
    check_span(cirrus_m, 5e3, 13e3, 0.3); /* the WMO's range for temperate high cloud */
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_a_report_stays_true),
        cmocka_unit_test(test_stated_values_hold),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
