/* From a column of air to weather, against the standard atmosphere and the laws of overlap. */
#include "base/numbers.h"
#include "forecast/column.h"
#include "support/check.h"
#include "weather/genera.h"

#include <string.h>

#define JUNE_NOON_S 1750507200.0 /* 2025-06-21T12:00Z */
#define JANUARY_NIGHT_S 1736899200.0
#define STEP_M 500.0
#define LEVELS 26

static double standard_k(double altitude_m)
{
    return 288.15 - 0.0065 * fmin(altitude_m, 11000);
}

static double standard_pa(double altitude_m)
{
    return 101325 * pow(standard_k(altitude_m) / 288.15, 5.25588) *
           exp(-fmax(altitude_m - 11000, 0) / 6341.6);
}

/* The ICAO atmosphere, dry, with level i between i and i + 1 steps. */
static wk_column standard_column(void)
{
    wk_column column;
    wk_column_clear(&column);
    column.ground_m = 0;
    column.temperature_k = 288.15f;
    column.dewpoint_k = 280;
    column.level_count = LEVELS;
    for (int i = 0; i < LEVELS; i++) {
        const double altitude_m = (i + 0.5) * STEP_M;
        column.levels[i].altitude_m = (float)altitude_m;
        column.levels[i].pressure_pa = (float)standard_pa(altitude_m);
        column.levels[i].temperature_k = (float)standard_k(altitude_m);
        column.levels[i].humidity = 0.3f;
    }
    return column;
}

static wk_column cloudless_column(void)
{
    wk_column column = standard_column();
    for (int i = 0; i < LEVELS; i++)
        column.levels[i].cloud_fraction = column.levels[i].liquid_kg_kg =
            column.levels[i].ice_kg_kg = 0;
    return column;
}

static void put_cloud(wk_column *column, int first, int last, double fraction,
                      double in_cloud_kg_kg)
{
    for (wk_level *level = column->levels + first; level <= column->levels + last; level++) {
        level->cloud_fraction = (float)fraction;
        *(level->temperature_k > 250 ? &level->liquid_kg_kg : &level->ice_kg_kg) =
            (float)(fraction * in_cloud_kg_kg);
    }
}

static wk_weather weather_at(const wk_column *column, double lat_deg, double ground_m,
                             double time_s)
{
    wk_weather weather;
    wk_column_weather(column, (wk_outlook_site){{lat_deg, 0}, ground_m, 0}, time_s, 25e3, &weather,
                      NULL);
    return weather;
}

static wk_weather weather_of(const wk_column *column)
{
    return weather_at(column, 45, NAN, JUNE_NOON_S);
}

/* By the weight of the air between the levels' edges. */
static double column_kg_m2(const wk_column *column)
{
    double sum = 0;
    for (int i = 0; i < LEVELS; i++)
        sum += (column->levels[i].liquid_kg_kg + column->levels[i].ice_kg_kg) *
               (standard_pa(i * STEP_M) - standard_pa((i + 1) * STEP_M)) / 9.80665;
    return sum;
}

/* 2/3 rho r tau */
static double layers_kg_m2(const wk_weather *weather)
{
    double sum = 0;
    for (const wk_layer *l = weather->layers; l < weather->layers + weather->layer_count; l++)
        sum += 2.0 / 3 * (wk_genus_is_ice(l->genus) ? 917 : 1000) * 1e-6 * l->radius_um *
               l->optical_depth * l->cover;
    return sum;
}

static void test_touching_levels_overlap_fully_and_others_at_random(void **state)
{
    (void)state;
    wk_column column = cloudless_column();
    put_cloud(&column, 6, 7, 0.5, 2e-4);
    wk_weather weather = weather_of(&column);
    assert_int_equal(weather.layer_count, 1);
    CHECK_NEAR(weather.total_cover, 0.5, 1e-6);

    put_cloud(&column, 18, 19, 0.4, 2e-5);
    weather = weather_of(&column);
    CHECK_NEAR(weather.total_cover, 1 - 0.5 * 0.6, 1e-6);
    assert_int_equal(weather.layers[0].genus, WK_ALTOCUMULUS);
    assert_int_equal(weather.layers[1].genus, WK_CIRRUS);
    CHECK_NEAR(weather.layers[1].base_m, 9000, 1);
    CHECK_NEAR(weather.layers[1].top_m, 10000, 1);

    put_cloud(&column, 6, 19, 0.5, 1e-4);
    CHECK_NEAR(weather_of(&column).total_cover, 0.5, 1e-6);
}

static wk_column random_column(uint64_t *seed)
{
    wk_column column = cloudless_column();
    for (int n = (int)(7 * test_random(seed)); n >= 0; n--) {
        const int first = (int)(22 * test_random(seed));
        put_cloud(&column, first, first + (int)(4 * test_random(seed)),
                  fmin(0.05 + 1.1 * test_random(seed), 1), 5e-5 + 4e-4 * test_random(seed));
    }
    return column;
}

/* Cover is that of Geleyn and Hollingsworth's product. */
static void test_any_column_keeps_its_cover_and_water(void **state)
{
    (void)state;
    uint64_t seed = 1;
    for (int n = 0; n < 5000; n++) {
        const wk_column column = random_column(&seed);
        double open = 1, below = 0;
        for (int i = 0; i < LEVELS && open > 0; i++) {
            const double fraction = column.levels[i].cloud_fraction;
            open *= (1 - fmax(fraction, below)) / (1 - below);
            below = fraction;
        }
        const wk_weather weather = weather_of(&column);
        CHECK_NEAR(weather.total_cover, 1 - open, 0.03);
        CHECK_NEAR(layers_kg_m2(&weather) / column_kg_m2(&column), 1, 0.02);
    }
}

static void test_a_small_change_of_cloud_changes_little(void **state)
{
    (void)state;
    uint64_t seed = 2;
    for (int n = 0; n < 20; n++) {
        const wk_column a = random_column(&seed), b = random_column(&seed);
        wk_weather last = weather_of(&a);
        for (int step = 1; step <= 500; step++) {
            wk_column column = a;
            for (int i = 0; i < LEVELS; i++)
                column.levels[i].cloud_fraction = (float)wk_mix(
                    a.levels[i].cloud_fraction, b.levels[i].cloud_fraction, step / 500.0);
            const wk_weather weather = weather_of(&column);
            CHECK_NEAR(weather.total_cover, last.total_cover, 0.025);
            last = weather;
        }
    }
}

static void test_stability_parts_heaps_from_sheets(void **state)
{
    (void)state;
    wk_column column = cloudless_column();
    put_cloud(&column, 2, 3, 0.4, 3e-4);
    assert_int_equal(weather_of(&column).layers[0].genus, WK_STRATOCUMULUS);
    column.temperature_k += 4;
    assert_int_equal(weather_of(&column).layers[0].genus, WK_CUMULUS);
}

static void test_a_front_has_nimbostratus_under_cirrostratus(void **state)
{
    (void)state;
    wk_column column = cloudless_column();
    put_cloud(&column, 1, 19, 1, 1e-4);
    column.fall_mm_h = 2;
    column.convective_mm_h = 0;
    const wk_weather weather = weather_of(&column);
    assert_int_equal(weather.layer_count, 2);
    assert_int_equal(weather.layers[0].genus, WK_NIMBOSTRATUS);
    assert_int_equal(weather.layers[1].genus, WK_CIRROSTRATUS);
    assert_int_equal(weather.fall.manner, WK_FALL_STEADY);
    CHECK_NEAR(weather.layers[0].fall_mm_h, 2, 1e-6);
    CHECK_NEAR(weather.fall.melting_m, 15 / 0.0065, 150);
}

static void test_rain_without_cloud_gets_showers(void **state)
{
    (void)state;
    wk_column column = cloudless_column();
    column.fall_mm_h = 1.4f;
    wk_weather weather;
    wk_notes notes = {0};
    wk_column_weather(&column, (wk_outlook_site){{45, 0}, NAN, 0}, JUNE_NOON_S, 25e3, &weather,
                      &notes);
    assert_int_equal(weather.layer_count, 1);
    assert_int_equal(weather.fall.manner, WK_FALL_SHOWERS);
    CHECK_BETWEEN(weather.layers[0].fall_mm_h * weather.layers[0].cover, 1.4, 5);
    int mentions = 0;
    for (int i = 0; i < notes.assumed.count; i++)
        mentions += strstr(notes.assumed.lines[i], "for the showers") != NULL;
    assert_int_equal(mentions, 1);
}

static void test_showers_in_a_cloudy_cell_add_no_water(void **state)
{
    (void)state;
    wk_column column = cloudless_column();
    put_cloud(&column, 12, 20, 0.8, 1e-4);
    column.fall_mm_h = column.convective_mm_h = 4;
    column.cape_j_kg = 1500;
    const wk_weather weather = weather_of(&column);
    assert_int_equal(weather.layers[0].genus, WK_CUMULONIMBUS);
    assert_int_equal(weather.thunder, WK_HERE);
    CHECK_NEAR(weather.total_cover, 0.8, 0.03);
    CHECK_NEAR(layers_kg_m2(&weather) / column_kg_m2(&column), 1, 0.02);
}

/* Thin ice over heavy showers: every rule that moves water has a part in it. */
static void test_a_cell_with_little_water_keeps_it(void **state)
{
    (void)state;
    wk_column column = cloudless_column();
    put_cloud(&column, 19, 21, 0.7, 2e-5);
    put_cloud(&column, 3, 3, 0.1, 1e-4);
    column.fall_mm_h = column.convective_mm_h = 2;
    const wk_weather weather = weather_of(&column);
    assert_int_equal(weather.fall.manner, WK_FALL_SHOWERS);
    CHECK_BETWEEN(column_kg_m2(&column), 0.01, 0.02);
    CHECK_NEAR(layers_kg_m2(&weather) / column_kg_m2(&column), 1, 0.02);
}

static void test_the_surface_goes_down_to_the_valley(void **state)
{
    (void)state;
    wk_column column = cloudless_column();
    put_cloud(&column, 0, 2, 1, 3e-4);
    column.ground_m = 1500;
    column.temperature_k = column.dewpoint_k = 272.15f;
    column.visibility_m = 200;
    const wk_weather valley = weather_at(&column, 45, 500, JUNE_NOON_S);
    assert_int_equal(valley.layer_count, 0);
    CHECK_NEAR(valley.surface_m, 500, 0);
    CHECK_NEAR(valley.temperature_c, -1 + 6.5, 0.01);
    const wk_weather summit = weather_at(&column, 45, 2500, JUNE_NOON_S);
    assert_int_equal(summit.layers[0].genus, WK_FOG);
    CHECK_NEAR(summit.layers[0].base_m, 1500, 0);

    column.fall_mm_h = column.snow_mm_h = 1;
    assert_int_equal(weather_at(&column, 45, 1500, JUNE_NOON_S).precipitation, WK_SNOW);
    assert_int_equal(weather_at(&column, 45, 500, JUNE_NOON_S).precipitation, WK_RAIN);
}

/* Dry air over a plateau, of which the file gives the temperature but not the height. */
static void test_levels_under_an_unknown_ground_make_no_mist(void **state)
{
    (void)state;
    wk_column column = standard_column();
    column.ground_m = column.dewpoint_k = NAN;
    column.temperature_k = 268;
    const wk_weather weather = weather_of(&column);
    CHECK_BETWEEN(weather.temperature_c - weather.dewpoint_c, 12, 17);
}

static void test_snow_that_melts_aloft_freezes_on_a_frost(void **state)
{
    (void)state;
    wk_column column = standard_column();
    column.temperature_k = column.dewpoint_k = 270;
    column.fall_mm_h = 1;
    assert_true(weather_of(&column).fall.is_freezing);
    for (int i = 0; i < LEVELS; i++)
        column.levels[i].temperature_k -= 18;
    assert_int_equal(weather_of(&column).precipitation, WK_SNOW);
}

static void test_humidity_places_the_stated_cover(void **state)
{
    (void)state;
    wk_column column = standard_column();
    assert_int_equal(weather_of(&column).layer_count, 0);
    column.levels[8].humidity = 1;
    CHECK_NEAR(weather_of(&column).total_cover, 1, 0.01);

    column.levels[8].humidity = 0.7f;
    column.total_cover = 0.6f;
    const wk_weather weather = weather_of(&column);
    assert_int_equal(weather.layer_count, 1);
    CHECK_NEAR(weather.total_cover, 0.6, 0.01);
    CHECK_NEAR(weather.layers[0].base_m, 4000, 20);
}

/* The heights are those of the WMO's three levels in temperate regions. */
static void test_low_middle_and_high_cover_are_kept(void **state)
{
    (void)state;
    wk_column column;
    wk_column_clear(&column);
    column.low_cover = 0.3f;
    column.middle_cover = 0.6f;
    column.high_cover = 0.9f;
    const wk_weather weather = weather_of(&column);
    assert_int_equal(weather.layer_count, 3);
    static const double heights_m[3][2] = {{0, 2000}, {2000, 7000}, {5000, 13000}};
    for (int i = 0; i < 3; i++) {
        CHECK_NEAR(weather.layers[i].cover, 0.3 * (i + 1), 1e-6);
        CHECK_BETWEEN(weather.layers[i].base_m, heights_m[i][0], heights_m[i][1]);
    }
}

static void test_infrared_gives_the_top_and_spares_the_ground(void **state)
{
    (void)state;
    wk_column column = standard_column();
    column.brightness_k = (float)standard_k(9000);
    const wk_weather weather = weather_of(&column);
    CHECK_NEAR(weather.layers[weather.layer_count - 1].top_m, 9000, 10);
    CHECK_NEAR(weather.total_cover, 1, 0.01);

    /* A desert at noon, a sea, and snowfields by night, with no model beside the picture. */
    wk_column_clear(&column);
    static const double grounds[][3] = {
        {325, 25, JUNE_NOON_S}, {285, 45, JUNE_NOON_S}, {245, 60, JANUARY_NIGHT_S}};
    for (int i = 0; i < WK_COUNT(grounds); i++) {
        column.brightness_k = (float)grounds[i][0];
        assert_int_equal(weather_at(&column, grounds[i][1], 0, grounds[i][2]).layer_count, 0);
        column.brightness_k = 220;
        CHECK_NEAR(weather_at(&column, grounds[i][1], 0, grounds[i][2]).total_cover, 1, 0.01);
    }
}

/* Z = 200 R^1.6 puts 1 mm/h at 23 dBZ and 48.6 at 50. */
static void test_radar_gives_the_rate(void **state)
{
    (void)state;
    wk_column column;
    wk_column_clear(&column);
    column.fall_mm_h = 5;
    column.reflectivity_dbz = -30;
    assert_int_equal(weather_of(&column).layer_count, 0);
    column.reflectivity_dbz = 23;
    wk_weather weather = weather_of(&column);
    CHECK_NEAR(weather.precipitation_mm_h, 1, 0.01);
    assert_int_equal(weather.layers[weather.fall.layer].genus, WK_NIMBOSTRATUS);
    column.reflectivity_dbz = 50;
    weather = weather_of(&column);
    CHECK_NEAR(weather.precipitation_mm_h, 48.6, 0.1);
    assert_int_equal(weather.layers[weather.fall.layer].genus, WK_CUMULONIMBUS);
}

static float maybe(uint64_t *seed, double share, double low, double high)
{
    return test_random(seed) < share ? (float)wk_mix(low, high, test_random(seed)) : NAN;
}

static wk_column patchy_column(uint64_t *seed)
{
    wk_column c = standard_column();
    const double share = test_random(seed);
    c.level_count = (int)(test_random(seed) * LEVELS);
    c.ground_m = maybe(seed, share, -400, 6000);
    c.temperature_k = maybe(seed, share, 220, 320);
    c.dewpoint_k = maybe(seed, share, 220, 305);
    c.visibility_m = maybe(seed, share, 0, 3000);
    c.fall_mm_h = maybe(seed, share, -1, 8);
    c.convective_mm_h = maybe(seed, share, 0, 4);
    c.snow_mm_h = maybe(seed, share, 0, 2);
    c.cape_j_kg = maybe(seed, share, 0, 3000);
    c.low_cover = maybe(seed, share, 0, 1.01);
    c.middle_cover = maybe(seed, share, 0, 1.01);
    c.high_cover = maybe(seed, share, 0, 1.01);
    c.total_cover = maybe(seed, share, 0, 1.01);
    c.brightness_k = maybe(seed, share / 3, 170, 330);
    c.reflectivity_dbz = maybe(seed, share / 3, -30, 75);
    c.weather_code = floorf(maybe(seed, share / 3, 0, 100));
    const double cloudy = fmax(2 * test_random(seed) - 1, 0);
    for (wk_level *level = c.levels; level < c.levels + LEVELS; level++) {
        *(test_random(seed) < 0.5 ? &level->altitude_m : &level->pressure_pa) *=
            maybe(seed, share, 1, 1);
        level->temperature_k += maybe(seed, share, -10, 10);
        level->humidity = maybe(seed, share, -0.05, 1.3);
        level->cloud_fraction = maybe(seed, cloudy, -0.01, 1.01);
        level->liquid_kg_kg = maybe(seed, cloudy, -1e-5, 1e-3);
        level->wind_east_m_s = level->wind_north_m_s = maybe(seed, share, -30, 30);
    }
    return c;
}

static void test_whatever_is_missing_the_weather_is_complete(void **state)
{
    (void)state;
    uint64_t seed = 3;
    for (int n = 0; n < 20000; n++) {
        const wk_column column = patchy_column(&seed);
        const wk_weather w = weather_at(&column, 180 * test_random(&seed) - 90,
                                        maybe(&seed, 0.5, 0, 8000), JUNE_NOON_S);
        CHECK_BETWEEN(w.air_visibility_m, 10, 1e6);
        CHECK_BETWEEN(w.haze_top_m, w.surface_m, 13000);
        CHECK_BETWEEN(w.precipitation_mm_h, 0, 100);
        assert_true(w.precipitation == WK_PRECIPITATION_NONE ||
                    w.layers[w.fall.layer < 0 ? 0 : w.fall.layer].fall_mm_h > 0);
        for (const wk_layer *l = w.layers; l < w.layers + w.layer_count; l++) {
            CHECK_BETWEEN(l->base_m, l > w.layers ? l[-1].base_m : w.surface_m, 20000);
            CHECK_BETWEEN(l->top_m, l->base_m + 10, 25000);
            CHECK_BETWEEN(l->cover, 1e-3, 1);
            CHECK_BETWEEN(l->optical_depth, 0.125, 2000);
            CHECK_BETWEEN(l->radius_um, 2, wk_genus_is_ice(l->genus) ? 100 : 32);
            CHECK_BETWEEN(l->wind_speed_m_s, 0, 200);
            CHECK_BETWEEN(l->fall_mm_h, 0, 100);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_touching_levels_overlap_fully_and_others_at_random),
        cmocka_unit_test(test_any_column_keeps_its_cover_and_water),
        cmocka_unit_test(test_a_small_change_of_cloud_changes_little),
        cmocka_unit_test(test_stability_parts_heaps_from_sheets),
        cmocka_unit_test(test_a_front_has_nimbostratus_under_cirrostratus),
        cmocka_unit_test(test_rain_without_cloud_gets_showers),
        cmocka_unit_test(test_showers_in_a_cloudy_cell_add_no_water),
        cmocka_unit_test(test_a_cell_with_little_water_keeps_it),
        cmocka_unit_test(test_the_surface_goes_down_to_the_valley),
        cmocka_unit_test(test_levels_under_an_unknown_ground_make_no_mist),
        cmocka_unit_test(test_snow_that_melts_aloft_freezes_on_a_frost),
        cmocka_unit_test(test_humidity_places_the_stated_cover),
        cmocka_unit_test(test_low_middle_and_high_cover_are_kept),
        cmocka_unit_test(test_infrared_gives_the_top_and_spares_the_ground),
        cmocka_unit_test(test_radar_gives_the_rate),
        cmocka_unit_test(test_whatever_is_missing_the_weather_is_complete),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
