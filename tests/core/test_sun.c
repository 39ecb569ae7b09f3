#include "base/numbers.h"
#include "sky/sun.h"
#include "support/scene.h"

#include <time.h>

static const struct {
    double time_s, lat_deg, lon_deg, azimuth_deg, elevation_deg, distance_au;
} references[] = {
#include "sun_reference.inc"
};

/* The two differ most in how they guess the Earth's future rotation: 0.002 degrees by 2100. Leaving
 * out aberration would cost 0.006. */
static void test_agrees_with_an_independent_ephemeris(void **state)
{
    (void)state;
    double worst_deg = 0.0;
    for (int i = 0; i < WK_COUNT(references); i++) {
        const wk_sun sun = wk_sun_at(references[i].time_s,
                                     (wk_place){references[i].lat_deg, references[i].lon_deg});
        const double across_deg = degrees_apart(sun.azimuth_deg, references[i].azimuth_deg) *
                                  cos(sun.elevation_deg * WK_RAD_PER_DEG);
        const double error_deg = hypot(across_deg, sun.elevation_deg - references[i].elevation_deg);
        CHECK_BETWEEN(error_deg, 0.0, 0.004);
        CHECK_NEAR(sun.distance_au, references[i].distance_au, 1e-4);
        worst_deg = fmax(worst_deg, error_deg);
    }
    print_message("largest difference: %.4f degrees\n", worst_deg);
}

static void test_offsets_count_and_the_system_zone_does_not(void **state)
{
    static const char *const zones[] = {"PST8PDT", "JST-9"};
    static const char *const times[] = {"time=2025-06-21T14:00+02:00", "time=2025-06-21T12:00Z"};
    for (int i = 0; i < 4; i++) {
        setenv("TZ", zones[i / 2], 1);
        tzset();
        const wk_sun sun = world_with(*state, OPTIONS("at=47,8", times[i % 2])).sun;
        CHECK_NEAR(sun.elevation_deg, 65.7, 0.1);
        CHECK_NEAR(sun.azimuth_deg, 197.0, 0.1);
    }
}

/* Noon at an equinox. */
static void test_azimuth_is_clockwise_from_north(void **state)
{
    const wk_sun north = world_with(*state, OPTIONS("at=45,0", "time=2025-03-20T12:07Z")).sun;
    const wk_sun south = world_with(*state, OPTIONS("at=-45,0")).sun;
    CHECK_NEAR(degrees_apart(north.azimuth_deg, 180.0), 0.0, 0.2);
    CHECK_NEAR(degrees_apart(south.azimuth_deg, 0.0), 0.0, 0.2);
    CHECK_NEAR(north.elevation_deg, 45.0, 0.1);
    CHECK_NEAR(south.elevation_deg, 45.0, 0.1);
}

/* At a solstice the sun stands as high at the pole as the Earth's axis leans. */
static void test_poles(void **state)
{
    const wk_sun north = world_with(*state, OPTIONS("at=90,0", "time=2025-06-21T02:42Z")).sun;
    CHECK_NEAR(north.elevation_deg, 23.436, 0.01);
    CHECK_NEAR(world_with(*state, OPTIONS("at=-90,0")).sun.elevation_deg, -23.436, 0.01);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_agrees_with_an_independent_ephemeris),
        SCENE_TEST(test_offsets_count_and_the_system_zone_does_not),
        SCENE_TEST(test_azimuth_is_clockwise_from_north),
        SCENE_TEST(test_poles),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
