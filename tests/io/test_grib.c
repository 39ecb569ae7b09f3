/* GRIB files that ecCodes writes. Its own iterator tells where their points lie. */
#include "forecast/source.h"
#include "io/grid_fixture.h"

#include <eccodes.h>
#include <zlib.h>

#define RUN_S 1717200000.0 /* 2024-06-01T00:00Z */

#define AREA(columns, rows, north, west, south, east, step)                                        \
    " Ni=" #columns " Nj=" #rows " latitudeOfFirstGridPointInDegrees=" #north                      \
    " longitudeOfFirstGridPointInDegrees=" #west " latitudeOfLastGridPointInDegrees=" #south       \
    " longitudeOfLastGridPointInDegrees=" #east " iDirectionIncrementInDegrees=" #step             \
    " jDirectionIncrementInDegrees=" #step " "
#define SMALL AREA(3, 2, 48, 8, 47, 10, 1)
#define COVER " parameterCategory=6 parameterNumber=1 typeOfFirstFixedSurface=10 "
#define AT_HEIGHT                                                                                  \
    " typeOfFirstFixedSurface=103 scaleFactorOfFirstFixedSurface=0 "                               \
    "scaledValueOfFirstFixedSurface="
#define TEMPERATURE " parameterCategory=0 parameterNumber=0" AT_HEIGHT "2 "
#define WIND_X " parameterCategory=2 parameterNumber=2" AT_HEIGHT "10 "
#define WIND_Y " parameterCategory=2 parameterNumber=3" AT_HEIGHT "10 "
#define OVER(process, start, hours)                                                                \
    " productDefinitionTemplateNumber=8 typeOfStatisticalProcessing=" #process                     \
    " indicatorOfUnitForTimeRange=1 forecastTime=" #start " lengthOfTimeRange=" #hours " "
#define TOTAL(start, hours) OVER(1, start, hours) "parameterCategory=1 parameterNumber=8 "
#define DWD_LEVEL(level, second)                                                                   \
    SMALL "centre=78 typeOfFirstFixedSurface=105 typeOfSecondFixedSurface=" #second                \
          " scaleFactorOfFirstFixedSurface=0 scaledValueOfFirstFixedSurface=" #level " "
#define LAMBERT                                                                                    \
    " gridType=lambert shapeOfTheEarth=6 Nx=40 Ny=30 latitudeOfFirstGridPointInDegrees=30 "        \
    "longitudeOfFirstGridPointInDegrees=236 LaDInDegrees=38.5 LoVInDegrees=262.5 "                 \
    "Latin1InDegrees=38.5 Latin2InDegrees=38.5 DxInMetres=50000 DyInMetres=50000 scanningMode=64 "

static codes_handle *message_of(const char *sample, const char *keys)
{
    codes_handle *handle = codes_grib_handle_new_from_samples(NULL, sample);
    assert_non_null(handle);
    char list[2048], *rest = list;
    snprintf(list, sizeof list, "dataDate=20240601 dataTime=0 bitsPerValue=16 %s", keys);
    for (const char *key, *value;
         (key = strtok_r(NULL, "= ", &rest)) && (value = strtok_r(NULL, " ", &rest));) {
        char *end;
        const double number = strtod(value, &end);
        size_t length = strlen(value);
        if (*end ? codes_set_string(handle, key, value, &length)
            : strpbrk(value, ".") || strstr(key, "In") ? codes_set_double(handle, key, number)
                                                       : codes_set_long(handle, key, (long)number))
            fail_msg("ecCodes refuses %s=%s", key, value);
    }
    return handle;
}

static void append(const char *path, codes_handle *handle)
{
    assert_int_equal(codes_write_message(handle, path, "a"), 0);
    codes_handle_delete(handle);
}

static void add_values(const char *path, const char *keys, const double *values, size_t count)
{
    codes_handle *handle = message_of("GRIB2", keys);
    assert_int_equal(codes_set_double_array(handle, "values", values, count), 0);
    append(path, handle);
}

static void set_level(codes_handle *handle, double value, size_t count)
{
    static double values[1200];
    for (size_t i = 0; i < count; i++)
        values[i] = value;
    assert_int_equal(codes_set_double_array(handle, "values", values, count), 0);
}

static void add_level(const char *path, const char *keys, double value)
{
    codes_handle *handle =
        message_of(strstr(keys, "indicatorOfParameter") ? "GRIB1" : "GRIB2", keys);
    long columns = 0, rows = 0;
    codes_get_long(handle, "Ni", &columns);
    codes_get_long(handle, "Nj", &rows);
    set_level(handle, value, (size_t)(columns * rows));
    append(path, handle);
}

static void test_west_longitudes_lie_on_a_grid_from_0_to_360(void **state)
{
    static double values[181][360];
    for (int j = 0; j < 181; j++) {
        values[j][255] = 100;
        values[j][359] = 80;
        values[j][0] = 20;
    }
    add_values("globe", AREA(360, 181, 90, 0, -90, 359, 1) COVER, *values,
               sizeof values / sizeof **values);
    const wk_outlook *outlook = open_files(*state, OPTIONS("globe"));
    CHECK_NEAR(column_at(outlook, 0, 40, -105)->total_cover, 1, 1e-4);
    CHECK_NEAR(column_at(outlook, 0, 40, 105)->total_cover, 0, 1e-4);
    CHECK_NEAR(column_at(outlook, 0, 40, -0.5)->total_cover, 0.5, 1e-4);
    CHECK_NEAR(column_at(outlook, 0, -90, 359.75)->total_cover, 0.35, 1e-4);
}

static void test_every_scanning_mode_gives_the_same_map(void **state)
{
    static const struct {
        const char *keys;
        double values[6];
    } modes[] = {
        {SMALL COVER, {10, 20, 30, 40, 50, 90}},
        {AREA(3, 2, 47, 8, 48, 10, 1) COVER "scanningMode=64", {40, 50, 90, 10, 20, 30}},
        {AREA(3, 2, 48, 10, 47, 8, 1) COVER "scanningMode=128", {30, 20, 10, 90, 50, 40}},
        {SMALL COVER "scanningMode=32", {10, 40, 20, 50, 30, 90}},
        {SMALL COVER "scanningMode=16", {10, 20, 30, 90, 50, 40}},
        {AREA(3, 2, 47, 10, 48, 8, 1) COVER "scanningMode=240", {90, 30, 20, 50, 40, 10}},
    };
    for (int i = 0; i < WK_COUNT(modes); i++) {
        remove("scan");
        add_values("scan", modes[i].keys, modes[i].values, 6);
        const wk_outlook *outlook = open_files(*state, OPTIONS("scan"));
        for (int k = 0; k < 6; k++)
            CHECK_NEAR(column_at(outlook, 0, k < 3 ? 48 : 47, 8 + k % 3)->total_cover,
                       modes[0].values[k] / 100, 1e-4);
    }
    add_level("upside-down", SMALL COVER "scanningMode=64", 50);
    check_refused(*state, "upside-down", "scanning mode 64 contradicts");
}

/* Noise, so that a point out of place by a twentieth of a cell shows. */
static void check_points(wk_scene *scene, const char *sample, const char *keys, size_t count,
                         double tolerance)
{
    codes_handle *handle = message_of(sample, keys);
    static double values[8192];
    uint64_t seed = count;
    for (size_t i = 0; i < count; i++)
        values[i] = 100 * test_random(&seed);
    assert_int_equal(codes_set_double_array(handle, "values", values, count), 0);
    assert_int_equal(codes_write_message(handle, "points", "w"), 0);
    const wk_outlook *outlook = open_files(scene, OPTIONS("points"));
    codes_handle *written = codes_handle_clone(handle);
    int fault, seen = 0;
    codes_iterator *points = codes_grib_iterator_new(written, 0, &fault);
    if (!points)
        fail_msg("%s: %s", keys, codes_get_error_message(fault));
    double lat_deg, lon_deg, value;
    for (size_t i = 0; codes_grib_iterator_next(points, &lat_deg, &lon_deg, &value); i++)
        if (i % (count / 23) == 0) {
            CHECK_NEAR(column_at(outlook, 0, lat_deg, lon_deg)->total_cover, value / 100,
                       tolerance);
            seen++;
        }
    assert_true(seen > 15);
    codes_grib_iterator_delete(points);
    codes_handle_delete(written);
    codes_handle_delete(handle);
}

static void test_points_lie_where_eccodes_puts_them(void **state)
{
    check_points(*state, "GRIB2", LAMBERT COVER, 1200, 0.01);
    check_points(*state, "GRIB2",
                 "gridType=rotated_ll" AREA(21, 11, 5, 355, 0, 5, 0.5) COVER
                 "latitudeOfSouthernPoleInDegrees=-40 longitudeOfSouthernPoleInDegrees=10",
                 231, 0.01);
    check_points(*state, "GRIB2",
                 "gridType=polar_stereographic shapeOfTheEarth=6 Nx=30 Ny=30 scanningMode=64 "
                 "latitudeOfFirstGridPointInDegrees=70 longitudeOfFirstGridPointInDegrees=210 "
                 "LaDInDegrees=60 "
                 "orientationOfTheGridInDegrees=255 DxInMetres=120000 DyInMetres=120000" COVER,
                 900, 0.01);
    check_points(*state, "GRIB2",
                 "gridType=mercator shapeOfTheEarth=6 Ni=30 Nj=20 scanningMode=64 LaDInDegrees=20 "
                 "latitudeOfFirstGridPointInDegrees=10 longitudeOfFirstGridPointInDegrees=175 "
                 "latitudeOfLastGridPointInDegrees=18.8 longitudeOfLastGridPointInDegrees=188.9 "
                 "orientationOfTheGridInDegrees=0 DiInMetres=50000 DjInMetres=50000" COVER,
                 600, 0.01);
    check_points(
        *state, "GRIB2",
        "gridType=space_view shapeOfTheEarth=2 Nx=30 Ny=30 scanningMode=0 dx=100 dy=100 Nr=6610700 "
        "latitudeOfSubSatellitePoint=0 longitudeOfSubSatellitePointInDegrees=9.5 "
        "orientationOfTheGrid=0 "
        "Xp=50000 Yp=50000 Xo=40 Yo=15" COVER,
        900, 0.02);
    check_points(*state, "GRIB1",
                 "centre=7 table2Version=2 indicatorOfParameter=71 indicatorOfTypeOfLevel=200" AREA(
                     21, 11, 50, -5, 45, 5, 0.5),
                 231, 0.01);
    check_points(*state, "regular_gg_sfc_grib2", COVER, 8192, 0.03);
}

static void test_reduced_gaussian_rows_are_spread_around_the_globe(void **state)
{
    static double lats[6114], lons[6114], values[6114];
    codes_handle *handle =
        message_of("reduced_gg_pl_32_grib1", "indicatorOfParameter=164 indicatorOfTypeOfLevel=1");
    assert_int_equal(codes_set_double_array(handle, "values", values, WK_COUNT(values)), 0);
    assert_int_equal(codes_grib_get_data(handle, lats, lons, values), 0);
    for (int i = 0; i < WK_COUNT(values); i++)
        values[i] = 0.5 + lats[i] / 400 + 0.25 * sin(lons[i] * WK_RAD_PER_DEG);
    codes_set_long(handle, "bitsPerValue", 16);
    assert_int_equal(codes_set_double_array(handle, "values", values, WK_COUNT(values)), 0);
    append("reduced", handle);
    const wk_outlook *outlook = open_files(*state, OPTIONS("reduced"));
    uint64_t seed = 1;
    for (int i = 0; i < 50; i++) {
        const double lat_deg = 170 * test_random(&seed) - 85,
                     lon_deg = i < 5 ? -0.5 * i : 360 * test_random(&seed) - 180;
        CHECK_NEAR(column_at(outlook, 0, lat_deg, lon_deg)->total_cover,
                   0.5 + lat_deg / 400 + 0.25 * sin(lon_deg * WK_RAD_PER_DEG), 0.004);
    }
}

static double rate_at(const wk_outlook *outlook, double hours)
{
    return column_at(outlook, time_at(outlook, RUN_S + hours * HOUR_S), 47.5, 9)->fall_mm_h;
}

static void test_totals_become_rates_at_the_middles_of_their_intervals(void **state)
{
    add_level("f003", SMALL TOTAL(0, 3), 6);
    add_level("f006", SMALL TOTAL(0, 6), 9);
    add_level("f009", SMALL TOTAL(6, 3), 3);
    const wk_outlook *outlook = open_files(*state, OPTIONS("f009", "f003", "f006"));
    CHECK_NEAR(rate_at(outlook, 1.5), 2, 1e-4);
    CHECK_NEAR(rate_at(outlook, 3), 1.5, 1e-4);
    CHECK_NEAR(rate_at(outlook, 4.5), 1, 1e-4);
    CHECK_NEAR(rate_at(outlook, 7.5), 1, 1e-4);
    assert_int_equal(column_notes.warnings.count, 0);
    CHECK_NEAR(outlook->times_s[outlook->usual_time], RUN_S + 3 * HOUR_S, 0);
    CHECK_NEAR(outlook->issued_s, RUN_S, 0);

    add_level("falling", SMALL TOTAL(0, 3), 20);
    add_level("falling", SMALL TOTAL(0, 6), 19);
    CHECK_NEAR(rate_at(open_files(*state, OPTIONS("falling")), 4.5), 0, 0);
    assert_true(has_line(&column_notes.warnings, "falls by 1 mm"));

    /* ECMWF's are in metres, and marked as instants. */
    add_level("ifs", SMALL "indicatorOfParameter=228 indicatorOfTypeOfLevel=1 P1=6", 0.003);
    add_level("ifs", SMALL "indicatorOfParameter=228 indicatorOfTypeOfLevel=1 P1=12", 0.015);
    CHECK_NEAR(rate_at(open_files(*state, OPTIONS("ifs")), 9), 2, 1e-4);
}

static void test_a_time_in_a_long_gap_is_refused(void **state)
{
    add_level("gap", SMALL COVER "forecastTime=0", 10);
    add_level("gap", SMALL COVER "forecastTime=96", 90);
    const wk_outlook *outlook = open_files(*state, OPTIONS("gap"));
    wk_error err;
    wk_when when;
    CHECK_OK(wk_find_when(outlook, RUN_S + 12 * HOUR_S, &when, &err), &err);
    CHECK_NEAR(when.share, 0.125, 1e-9);
    check_failure(wk_find_when(outlook, RUN_S + 48 * HOUR_S, &when, &err), &err, "nothing from");
}

static void test_means_give_way_to_instants(void **state)
{
    add_level("means", SMALL OVER(0, 0, 3) COVER, 20);
    add_level("means", SMALL OVER(0, 0, 6) COVER, 50);
    const wk_outlook *outlook = open_files(*state, OPTIONS("means"));
    CHECK_NEAR(column_at(outlook, time_at(outlook, RUN_S + 1.5 * HOUR_S), 47, 9)->total_cover, 0.2,
               1e-4);
    CHECK_NEAR(column_at(outlook, time_at(outlook, RUN_S + 4.5 * HOUR_S), 47, 9)->total_cover, 0.8,
               1e-4);

    add_level("instants", SMALL COVER "forecastTime=3", 70);
    add_level("instants", SMALL COVER "forecastTime=6", 10);
    outlook = open_files(*state, OPTIONS("means", "instants"));
    assert_int_equal(outlook->time_count, 2);
    CHECK_NEAR(column_at(outlook, 1, 47, 9)->total_cover, 0.1, 1e-4);
}

/* The meridian is turned by 22.5 degrees times the sine of 38.5. */
static void test_wind_along_the_grid_is_turned_to_true_north(void **state)
{
    add_level("turned", LAMBERT COVER, 50);
    add_level("turned", LAMBERT WIND_X "resolutionAndComponentFlags=8", 0);
    add_level("turned", LAMBERT WIND_Y "resolutionAndComponentFlags=8", 10);
    const wk_column *column = column_at(open_files(*state, OPTIONS("turned")), 0, 38.5, -120);
    CHECK_NEAR(wind_from_deg(column), 180 - 22.5 * sin(38.5 * WK_RAD_PER_DEG), 0.01);

    add_level("true", LAMBERT COVER, 50);
    add_level("true", LAMBERT WIND_X "resolutionAndComponentFlags=0", 0);
    add_level("true", LAMBERT WIND_Y "resolutionAndComponentFlags=0", 10);
    CHECK_NEAR(wind_from_deg(column_at(open_files(*state, OPTIONS("true")), 0, 38.5, -120)), 180,
               1e-6);
}

static void test_only_temperatures_are_kelvin_and_only_possible_ones(void **state)
{
    add_level("wind", SMALL COVER, 50);
    add_level("wind", SMALL WIND_X, 10);
    add_level("wind", SMALL WIND_Y, 0);
    add_level("kelvin", SMALL TEMPERATURE, 288);
    add_level("celsius", SMALL TEMPERATURE, 15);
    const wk_outlook *outlook = open_files(*state, OPTIONS("wind", "kelvin"));
    wk_weather weather;
    wk_error err;
    CHECK_OK(
        outlook->read(outlook->user, 0, (wk_outlook_site){{47.5, 9}, NAN, 0}, &weather, NULL, &err),
        &err);
    CHECK_NEAR(weather.wind_speed_m_s, 10, 1e-4);
    CHECK_NEAR(weather.temperature_c, 14.85, 1e-4);

    assert_true(isnan(
        column_at(open_files(*state, OPTIONS("wind", "celsius")), 0, 47.5, 9)->temperature_k));
    assert_true(has_line(&column_notes.warnings, "celsius: its temperature is impossible"));
}

static void add_hybrid(int number, int category, int level, double value)
{
    static const double faces[] = {0, 20000, 10000, 0, 0, 0.2, 0.7, 1};
    char keys[512];
    snprintf(
        keys, sizeof keys,
        SMALL
        "typeOfFirstFixedSurface=105 level=%d parameterCategory=%d parameterNumber=%d PVPresent=1",
        level, category, number);
    codes_handle *handle = message_of("GRIB2", keys);
    assert_int_equal(codes_set_double_array(handle, "pv", faces, WK_COUNT(faces)), 0);
    set_level(handle, value, 6);
    append("hybrid", handle);
}

static void test_model_levels_get_their_pressures_or_heights(void **state)
{
    for (int level = 1; level <= 3; level++)
        add_hybrid(32, 6, level, 0.1 * level);
    add_hybrid(25, 3, 1, log(90000));
    const wk_column *column = column_at(open_files(*state, OPTIONS("hybrid")), 0, 47, 9);
    assert_int_equal(column->level_count, 3);
    CHECK_NEAR(column->levels[0].pressure_pa, 5000 + 0.85 * 90000, 1);
    CHECK_NEAR(column->levels[0].cloud_fraction, 0.3, 1e-4);
    CHECK_NEAR(column->levels[2].pressure_pa, 10000 + 0.1 * 90000, 1);

    add_level("clc", DWD_LEVEL(1, 105) "parameterCategory=6 parameterNumber=22", 30);
    add_level("clc", DWD_LEVEL(2, 105) "parameterCategory=6 parameterNumber=22", 60);
    check_refused(*state, "clc", "expected also the pressures, heights or hybrid coefficients");
    add_level("hhl", DWD_LEVEL(1, 101) "parameterCategory=3 parameterNumber=6", 5000);
    add_level("hhl", DWD_LEVEL(2, 101) "parameterCategory=3 parameterNumber=6", 2000);
    add_level("hhl", DWD_LEVEL(3, 101) "parameterCategory=3 parameterNumber=6", 1000);
    column = column_at(open_files(*state, OPTIONS("clc", "hhl")), 0, 47, 9);
    assert_int_equal(column->level_count, 2);
    CHECK_NEAR(column->levels[0].altitude_m, 1500, 0.01);
    CHECK_NEAR(column->levels[0].cloud_fraction, 0.6, 1e-4);
}

static void test_radar_joins_a_model_near_its_own_time(void **state)
{
    add_level("model", SMALL COVER, 100);
    add_level("model", SMALL COVER "forecastTime=6", 100);
    add_values("radar", SMALL "hour=2 discipline=209 parameterCategory=3 parameterNumber=57",
               (double[]){40, -99, -999, 40, -99, -999}, 6);
    const wk_outlook *outlook = open_files(*state, OPTIONS("radar", "model"));
    const int seen = outlook->usual_time;
    CHECK_NEAR(outlook->times_s[seen], RUN_S + 2 * HOUR_S, 0);
    CHECK_NEAR(column_at(outlook, seen, 47, 8)->reflectivity_dbz, 40, 0.1);
    CHECK_NEAR(column_at(outlook, seen, 47, 9)->reflectivity_dbz, 0, 0);
    assert_true(isnan(column_at(outlook, seen, 47, 10)->reflectivity_dbz));
    CHECK_NEAR(outlook->times_s[seen + 1], RUN_S + 3 * HOUR_S, 0);
    assert_true(isnan(column_at(outlook, seen + 1, 47, 8)->reflectivity_dbz));

    wk_column column;
    wk_error err;
    outlook = open_files(*state, OPTIONS("radar"));
    check_failure(try_column(outlook, 0, 47, 10, &column, &err), &err, "missing");
    add_level("old", SMALL COVER "year=2023", 100);
    check_failure(try_files(*state, OPTIONS("radar", "old"), &err), &err, "within 3 h");
}

static void test_refusals_give_their_causes(void **state)
{
    add_level("dry", SMALL TEMPERATURE, 288);
    add_level("dry", SMALL WIND_X, 3);
    check_refused(*state, "dry", "dry has 2t, 10u; expected cloud cover");
    append("spectral", message_of("sh_pl_grib2", ""));
    check_refused(*state, "spectral", "its grid is of the type sh");

    add_level("small", SMALL COVER, 50);
    wk_column column;
    wk_error err;
    check_failure(try_column(open_files(*state, OPTIONS("small")), 0, 47, 11, &column, &err), &err,
                  "expected latitude 47.00 to 48.00 and longitude 8.00 to 10.00");
    add_level("other", LAMBERT COVER, 50);
    check_failure(try_files(*state, OPTIONS("small", "other"), &err), &err, "on different grids");
}

static void write_bytes(const char *path, const char *mode, const void *bytes, size_t size)
{
    gzFile file = gzopen(path, mode);
    assert_non_null(file);
    gzwrite(file, bytes, (unsigned)size);
    gzclose(file);
}

/* Cut at every seventh byte. */
static void test_files_may_be_zipped_or_headed_but_not_cut(void **state)
{
    static const char *const samples[][2] = {
        {"GRIB2", SMALL COVER},
        {"GRIB1", SMALL "indicatorOfParameter=164 indicatorOfTypeOfLevel=1"}};
    for (int i = 0; i < 2; i++) {
        codes_handle *handle = message_of(samples[i][0], samples[i][1]);
        set_level(handle, i ? 0.5 : 50, 6);
        const void *bytes;
        size_t size;
        codes_get_message(handle, &bytes, &size);
        write_bytes("zipped", "wb", "YTRB00 KWBC 010000\r\r\n", 21);
        write_bytes("zipped", "ab", bytes, size);
        CHECK_NEAR(column_at(open_files(*state, OPTIONS("zipped")), 0, 47, 9)->total_cover, 0.5,
                   1e-4);
        for (size_t kept = 4; kept < size; kept += 7) {
            write_bytes("cut", "wbT", bytes, kept);
            check_refused(*state, "cut", "cut: the GRIB message at byte 0 is damaged or cut short");
        }
        codes_handle_delete(handle);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCENE_TEST(test_west_longitudes_lie_on_a_grid_from_0_to_360),
        SCENE_TEST(test_every_scanning_mode_gives_the_same_map),
        SCENE_TEST(test_points_lie_where_eccodes_puts_them),
        SCENE_TEST(test_reduced_gaussian_rows_are_spread_around_the_globe),
        SCENE_TEST(test_totals_become_rates_at_the_middles_of_their_intervals),
        SCENE_TEST(test_a_time_in_a_long_gap_is_refused),
        SCENE_TEST(test_means_give_way_to_instants),
        SCENE_TEST(test_wind_along_the_grid_is_turned_to_true_north),
        SCENE_TEST(test_only_temperatures_are_kelvin_and_only_possible_ones),
        SCENE_TEST(test_model_levels_get_their_pressures_or_heights),
        SCENE_TEST(test_radar_joins_a_model_near_its_own_time),
        SCENE_TEST(test_refusals_give_their_causes),
        SCENE_TEST(test_files_may_be_zipped_or_headed_but_not_cut),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
