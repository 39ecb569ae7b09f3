/* The laws of what falls against published values, and what reports say of it. */
#include "light/particles.h"
#include "optics/optics.h"
#include "support/reports.h"
#include "weather/fall_laws.h"

static wk_notes notes;

typedef struct sums {
    double rate_mm_h, extinction_per_m;
} sums;

static sums sum_over_sizes(wk_precipitation kind, double rate_mm_h)
{
    const wk_sizes sizes = wk_sizes_of(kind, rate_mm_h);
    const double step_mm = 0.01 / sizes.slope_per_mm;
    sums total = {0};
    for (int i = 0; i < 3000; i++) {
        const double mm = (i + 0.5) * step_mm;
        const double per_m3 = sizes.intercept_per_m3_mm * exp(-sizes.slope_per_mm * mm) * step_mm;
        total.rate_mm_h += per_m3 * WK_PI / 6 * mm * mm * mm * wk_fall_speed_m_s(kind, mm) * 3.6e-3;
        total.extinction_per_m += per_m3 * 2e-6 * wk_particle_area_mm2(kind, mm);
    }
    return total;
}

/* Marshall and Palmer's sizes are known to carry up to a fifth more than their rate. */
static void test_the_sizes_carry_the_rate_and_the_extinction(void **state)
{
    (void)state;
    for (wk_precipitation kind = WK_DRIZZLE; kind <= WK_HAIL; kind++) {
        for (int i = 0; i < 3; i++) {
            const double rate_mm_h = 0.5 * pow(4, i);
            const sums total = sum_over_sizes(kind, rate_mm_h);
            CHECK_BETWEEN(total.rate_mm_h / rate_mm_h, 0.9, 1.25);
            CHECK_NEAR(wk_extinction_per_m(kind, rate_mm_h) / total.extinction_per_m, 1, 1e-3);
        }
        CHECK_NEAR(wk_extinction_per_m(kind, 0), 0, 0);
    }
}

static void test_drops_fall_as_gunn_and_kinzer_measured(void **state)
{
    (void)state;
    const double measured[][2] = {{0.5, 2.06}, {1, 4.03}, {2, 6.49}, {3, 8.06}, {5, 9.09}};
    for (int i = 0; i < WK_COUNT(measured); i++)
        CHECK_NEAR(wk_fall_speed_m_s(WK_RAIN, measured[i][0]) / measured[i][1], 1, 0.03);
    CHECK_NEAR(wk_fall_speed_m_s(WK_DRIZZLE, 0.3) / 1.17, 1, 0.05);
}

/* Stallabrass (1985) has 10.4 C^0.78 per km for C g/m3 of snow, which falls at about 1 m/s.
 * Observations scatter by a factor of two and more about any such law. */
static void test_snow_dims_several_times_more_than_rain(void **state)
{
    (void)state;
    for (int rate_mm_h = 1; rate_mm_h <= 4; rate_mm_h++) {
        const double snow_per_m = wk_extinction_per_m(WK_SNOW, rate_mm_h);
        CHECK_BETWEEN(snow_per_m / (10.4e-3 * pow(rate_mm_h / 3.6, 0.78)), 0.5, 2);
        CHECK_BETWEEN(snow_per_m / wk_extinction_per_m(WK_RAIN, rate_mm_h), 4, 15);
    }
}

/* From the point opposite the sun. */
static double column_deg(int column)
{
    return acos(-wk_phase_cos_angle(column)) / WK_RAD_PER_DEG;
}

static int brightest(const wk_phase *phase, int channel, double from_deg, double to_deg)
{
    int best = -1;
    for (int i = 0; i < PHASE_COLUMNS; i++)
        if (column_deg(i) > from_deg && column_deg(i) < to_deg &&
            (best < 0 || phase->per_sr[channel][i] > phase->per_sr[channel][best]))
            best = i;
    return best;
}

/* Descartes's rays leave at 42.3 and 50.5 degrees in red, and at 41.0 and 52.8 in blue. The
 * brightest light lies a few tenths of a degree to the lit side of them. */
static void test_raindrops_make_two_bows_and_a_dark_band(void **state)
{
    (void)state;
    wk_phase stored, made;
    wk_phase_of_precipitation(WK_RAIN, &stored);
    CHECK_NEAR(column_deg(brightest(&stored, 0, 30, 46)), 42.0, 0.4);
    CHECK_NEAR(column_deg(brightest(&stored, 2, 30, 46)), 40.7, 0.4);
    CHECK_NEAR(column_deg(brightest(&stored, 0, 46, 60)), 51.0, 0.5);
    CHECK_NEAR(column_deg(brightest(&stored, 2, 46, 60)), 53.2, 0.5);
    const double band_per_sr = stored.per_sr[1][brightest(&stored, 1, 44, 49)];
    assert_true(stored.per_sr[1][brightest(&stored, 1, 35, 36)] > 10 * band_per_sr);
    assert_true(stored.per_sr[1][brightest(&stored, 1, 55, 56)] > 2 * band_per_sr);
    /* With diffraction, which is half, large drops have 0.885 (van de Hulst 1957). */
    CHECK_NEAR(0.5 + 0.5 * wk_phase_asymmetry(&stored), 0.885, 0.005);

    raindrop_phase(WK_RAIN, &made);
    for (int i = 0; i < PHASE_COLUMNS; i++)
        CHECK_NEAR(stored.per_sr[1][i] / made.per_sr[1][i], 1, 0.005);
}

static void test_groups_say_how_it_falls(void **state)
{
    (void)state;
    const struct {
        const char *text;
        wk_fall_manner manner;
        wk_nearness thunder;
        wk_low_kind low;
    } cases[] = {
        {"5000 RA BR OVC010", WK_FALL_STEADY, WK_ABSENT, WK_LOW_NONE},
        {"8000 -SHRA SCT030", WK_FALL_SHOWERS, WK_ABSENT, WK_LOW_NONE},
        {"2000 +TSRAGR BKN030CB", WK_FALL_SHOWERS, WK_HERE, WK_LOW_NONE},
        {"9999 VCSH SCT030", WK_FALL_NEARBY, WK_ABSENT, WK_LOW_NONE},
        {"9999 VCTS FEW030CB", WK_FALL_NEARBY, WK_NEARBY, WK_LOW_NONE},
        {"9999 FEW030CB", WK_FALL_NEARBY, WK_ABSENT, WK_LOW_NONE},
        {"10SM BKN110 RMK VIRGA SE", WK_FALL_VIRGA, WK_ABSENT, WK_LOW_NONE},
        {"0800 -SN BLSN OVC010", WK_FALL_STEADY, WK_ABSENT, WK_BLOWING_SNOW},
        {"9999 DRSN SKC", WK_FALL_NONE, WK_ABSENT, WK_DRIFTING_SNOW},
        {"0600 SS NSC", WK_FALL_NONE, WK_ABSENT, WK_BLOWING_DUST},
        {"9999 DRSA NSC", WK_FALL_NONE, WK_ABSENT, WK_DRIFTING_DUST},
        {"9999 MIFG NSC", WK_FALL_NONE, WK_ABSENT, WK_SHALLOW_FOG},
        {"3000 BCFG NSC", WK_FALL_NONE, WK_ABSENT, WK_FOG_PATCHES},
        {"9999 VCFG NSC", WK_FALL_NONE, WK_ABSENT, WK_FOG_BANK},
    };
    for (int i = 0; i < WK_COUNT(cases); i++) {
        const wk_weather w = weather_of(cases[i].text, &notes);
        assert_int_equal(w.fall.manner, cases[i].manner);
        assert_int_equal(w.thunder, cases[i].thunder);
        assert_int_equal(w.low.kind, cases[i].low);
        if (!w.visibility_is_lower_bound)
            CHECK_NEAR(level_visibility_m(&w) / w.visibility_m, 1, 1e-9);
    }
    assert_true(weather_of("3000 -FZRA OVC010", &notes).fall.is_freezing);
    assert_false(weather_of("0300 -SN FZFG OVC010", &notes).fall.is_freezing);
    assert_int_equal(weather_of("9999 FEW030 RERA", &notes).recent, WK_RAIN);
    CHECK_NEAR(weather_of("10SM CLR RMK AO2 4/010", &notes).snow_depth_m, 0.254, 1e-9);
    CHECK_NEAR(weather_of("15SM SKC RMK SOG 42", &notes).snow_depth_m, 0.42, 1e-9);
    assert_true(weather_of("3000 RASN OVC010", &notes).fall.shares[WK_RAIN] >
                weather_of("3000 SNRA OVC010", &notes).fall.shares[WK_RAIN]);
}

static wk_weather with_fall(const char *text, double rain_mm_h, double snow_mm_h)
{
    wk_weather_setting setting = plain_setting();
    setting.fall = &(wk_stated_fall){rain_mm_h, snow_mm_h};
    return weather_in(text, setting, &notes);
}

static void test_stated_rain_brings_a_cloud_only_if_none_can_give_it(void **state)
{
    (void)state;
    wk_weather w = with_fall(NULL, 7, NAN);
    assert_int_equal(w.layer_count, 1);
    assert_int_equal(w.layers[0].genus, WK_NIMBOSTRATUS);
    CHECK_NEAR(w.layers[0].fall_mm_h, 7, 0);
    assert_int_equal(with_fall("high", 7, NAN).layer_count, 2);

    w = with_fall("towering", 7, NAN);
    assert_int_equal(w.layer_count, 1);
    assert_int_equal(w.fall.manner, WK_FALL_SHOWERS);

    w = with_fall("9999 OVC020 20/10", NAN, 2);
    assert_int_equal(w.precipitation, WK_SNOW);
    assert_true(w.temperature_c < 0 && w.fall.melting_m <= w.surface_m);
    assert_int_equal(with_fall("rain", 0, NAN).fall.manner, WK_FALL_NONE);
    assert_int_equal(with_fall("9999 FEW030CB", 0, NAN).fall.manner, WK_FALL_NONE);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_the_sizes_carry_the_rate_and_the_extinction),
        cmocka_unit_test(test_drops_fall_as_gunn_and_kinzer_measured),
        cmocka_unit_test(test_snow_dims_several_times_more_than_rain),
        cmocka_unit_test(test_raindrops_make_two_bows_and_a_dark_band),
        cmocka_unit_test(test_groups_say_how_it_falls),
        cmocka_unit_test(test_stated_rain_brings_a_cloud_only_if_none_can_give_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
