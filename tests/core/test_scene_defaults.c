/* What a scene without a terrain file assumes. */
#include "base/numbers.h"
#include "base/timestamp.h"
#include "support/scene.h"

#define ZURICH "weather=LSZH 211420Z 24012KT 8000 SCT030 21/15 Q1010"

static void test_no_options_give_sunlit_mountains(void **state)
{
    const wk_world world = resolved(*state);
    assert_non_null(world.terrain);
    CHECK_BETWEEN(world.camera.lat_deg, world.terrain->south_deg, world.terrain->north_deg);
    CHECK_BETWEEN(world.camera.altitude_m, world.camera.ground_m, 10e3);
    CHECK_BETWEEN(world.sun.elevation_deg, 25.0, 60.0);
    assert_true(has_note(*state, wk_scene_assumption, "built-in"));
    assert_null(wk_scene_warning(*state, 0));
}

/* Zurich airport is at 47.46 N, 8.55 E and 432 m. */
static void test_report_gives_flat_ground_at_its_station(void **state)
{
    const wk_world world = world_with(*state, OPTIONS(ZURICH));
    assert_null(world.terrain);
    CHECK_NEAR(world.camera.lat_deg, 47.46, 0.02);
    CHECK_NEAR(world.camera.lon_deg, 8.55, 0.02);
    CHECK_NEAR(world.camera.ground_m, 432.0, 2.0);
    CHECK_NEAR(world.camera.altitude_m - world.camera.ground_m, 2.0, 1e-9);
    CHECK_NEAR(world.camera.pitch_deg, 12.0, 0.0);
    CHECK_BETWEEN(degrees_apart(world.camera.heading_deg, world.sun.azimuth_deg), 75.0, 115.0);

    const wk_world moved = world_with(*state, OPTIONS("at=47.9,9.4"));
    CHECK_NEAR(moved.camera.ground_m, world.camera.ground_m, 0.0);
    CHECK_NEAR(moved.anchor_lat_deg, world.camera.lat_deg, 0.0);
    CHECK_NEAR(moved.anchor_lon_deg, world.camera.lon_deg, 0.0);
    CHECK_NEAR(world_with(*state, OPTIONS("at=50.2,8")).anchor_lat_deg, 50.0, 0.0);
    check_unresolvable(*state, OPTIONS("at=47.46,8.55,400msl"), "below the ground");
    check_unresolvable(*state, OPTIONS("at=47.46,8.55,100km"), "at most 100 km");
}

static void test_small_moves_keep_the_anchor_and_the_time(void **state)
{
    const wk_world first = world_with(*state, OPTIONS("at=-33.9,151.2"));
    const wk_world second = world_with(*state, OPTIONS("at=-34.2,150.7"));
    assert_null(first.terrain);
    CHECK_NEAR(first.camera.ground_m, 0.0, 0.0);
    CHECK_NEAR(second.anchor_lat_deg, -34.0, 0.0);
    CHECK_NEAR(second.anchor_lon_deg, 151.0, 0.0);
    CHECK_NEAR(second.time_s, first.time_s, 0.0);
}

static void test_longitudes_wrap(void **state)
{
    const wk_world east = world_with(*state, OPTIONS("at=-17,179.9"));
    const wk_world west = world_with(*state, OPTIONS("at=-17,-180.1"));
    const wk_world across = world_with(*state, OPTIONS("at=-17,-179.9"));
    CHECK_NEAR(west.camera.lon_deg, east.camera.lon_deg, 0.0);
    CHECK_NEAR(across.anchor_lon_deg, east.anchor_lon_deg, 0.0);
    CHECK_NEAR(across.time_s, east.time_s, 0.0);
}

static void test_default_time_is_a_summer_afternoon_everywhere(void **state)
{
    uint64_t seed = 4;
    for (int i = 0; i < 200; i++) {
        const double lat_deg = 180.0 * test_random(&seed) - 90.0;
        char at[64];
        snprintf(at, sizeof at, "at=%f,%f", lat_deg, 360.0 * test_random(&seed) - 180.0);
        const wk_sun sun = world_with(*state, OPTIONS(at)).sun;
        CHECK_BETWEEN(sun.elevation_deg, 23.0, 51.0);
        CHECK_BETWEEN(sun.azimuth_deg, 220.0, 320.0);
    }
}

static void test_month_of_a_report_follows_temperature_and_hemisphere(void **state)
{
    static const char *const cases[][2] = {
        {"weather=LSZH 311420Z 9999 21/15", "2025-07-31T14:20:00Z"},
        {"weather=LSZH 311420Z 9999 06/01", "2025-03-31T14:20:00Z"},
        {"weather=LSZH 310020Z 9999 M08/M10", "2025-01-31T00:20:00Z"},
        {"weather=YSSY 310300Z 9999 28/15", "2025-01-31T03:00:00Z"},
        {"weather=NZCH 310300Z 9999 M01/M03", "2025-07-31T03:00:00Z"},
        {"weather=LSZH 010000Z 9999", "2025-07-01T00:00:00Z"},
    };
    for (int i = 0; i < WK_COUNT(cases); i++) {
        clear_scene(*state);
        const wk_timestamp time =
            wk_format_timestamp(world_with(*state, OPTIONS(cases[i][0])).time_s);
        assert_string_equal(time.text, cases[i][1]);
        assert_true(has_note(*state, wk_scene_assumption, "month"));
    }
    assert_int_equal(world_with(*state, OPTIONS("time=2024-12-31T10:00Z")).day_of_year, 366);
    assert_false(has_note(*state, wk_scene_assumption, "month"));
}

/* Surveyors allow (1 - k) d^2 / 2R for curvature and refraction: 835 m over the 110.574 km of the
 * first degree of latitude, with k = 0.13. */
static void test_look_at_allows_for_the_curved_earth(void **state)
{
    wk_camera camera = world_with(*state, OPTIONS("at=0,0,0", "look-at=1,0,835")).camera;
    CHECK_NEAR(degrees_apart(camera.heading_deg, 0.0), 0.0, 1e-6);
    CHECK_NEAR(camera.pitch_deg, 0.0, 0.001);

    camera = world_with(*state, OPTIONS("at=0,179.9995,111.32", "look-at=0,-179.9995")).camera;
    CHECK_NEAR(camera.heading_deg, 90.0, 1e-6);
    CHECK_NEAR(camera.pitch_deg, -45.0, 0.01);
    check_unresolvable(*state, OPTIONS("at=1,2,3", "look-at=1,2,3"), "where the camera is");
}

static void test_projections_have_their_own_directions(void **state)
{
    wk_camera camera = world_with(*state, OPTIONS("at=47,8", "projection=panorama")).camera;
    CHECK_NEAR(camera.pitch_deg, 0.0, 0.0);
    camera = world_with(*state, OPTIONS("projection=fisheye")).camera;
    CHECK_NEAR(camera.heading_deg, 180.0, 0.0);
    CHECK_NEAR(camera.pitch_deg, 90.0, 0.0);
    CHECK_NEAR(world_with(*state, OPTIONS("look=10,20,30")).camera.pitch_deg, 20.0, 0.0);
    assert_null(wk_scene_warning(*state, 0));

    camera = world_with(*state, OPTIONS("projection=map")).camera;
    CHECK_NEAR(camera.heading_deg, 0.0, 0.0);
    CHECK_NEAR(camera.pitch_deg, -90.0, 0.0);
    CHECK_NEAR(camera.roll_deg, 0.0, 0.0);
    assert_true(has_note(*state, wk_scene_warning, "--look has no effect"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCENE_TEST(test_no_options_give_sunlit_mountains),
        SCENE_TEST(test_report_gives_flat_ground_at_its_station),
        SCENE_TEST(test_small_moves_keep_the_anchor_and_the_time),
        SCENE_TEST(test_longitudes_wrap),
        SCENE_TEST(test_default_time_is_a_summer_afternoon_everywhere),
        SCENE_TEST(test_month_of_a_report_follows_temperature_and_hemisphere),
        SCENE_TEST(test_look_at_allows_for_the_curved_earth),
        SCENE_TEST(test_projections_have_their_own_directions),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
