/* The station table, against published aerodrome reference points. */
#include "support/check.h"
#include "weather/stations.h"

static void check_station(const char *code, double lat_deg, double lon_deg, double elevation_m)
{
    wk_station station;
    assert_true(wk_find_station(code, &station));
    CHECK_BETWEEN(wk_distance_m(station.place, (wk_place){lat_deg, lon_deg}), 0, 3000);
    CHECK_NEAR(station.elevation_m, elevation_m, 5);
}

static void test_stations_in_every_hemisphere(void **state)
{
    (void)state;
    check_station("KSEA", 47.45, -122.31, 132);
    check_station("VNKT", 27.70, 85.36, 1338);
    check_station("SCEL", -33.39, -70.79, 474);
    check_station("YSSY", -33.95, 151.18, 6);
    check_station("EHAM", 52.31, 4.76, -3);
    check_station("KFHU", 31.59, -110.34, 1438); /* one source has it 1,784 km away */
}

static void test_what_is_not_known_is_not_made_up(void **state)
{
    (void)state;
    wk_station station;
    assert_false(wk_find_station("ZZZZ", &station));
    assert_false(wk_find_station("", &station));
    assert_true(wk_find_station("KMWN", &station));
    assert_true(isnan(station.elevation_m));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_stations_in_every_hemisphere),
        cmocka_unit_test(test_what_is_not_known_is_not_made_up),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
