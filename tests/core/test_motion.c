/* A camera that moves through a scene, and the options that hold the scene in place. */
#include "base/geodesy.h"
#include "support/allocations.h"
#include "support/scene.h"

/* A plane that rises by 100 m for each degree to the north. */
static wk_status read_slope(void *user, const wk_grid *grid, float *heights_m, wk_error *err)
{
    (void)user, (void)err;
    for (int i = 0; i < grid->columns * grid->rows; i++) {
        const int row = i / grid->columns;
        double lat_deg, lon_deg;
        wk_grid_position(grid, i % grid->columns, row, &lat_deg, &lon_deg);
        heights_m[i] = (float)(100.0 * lat_deg);
    }
    return WK_OK;
}

static void give_slope(wk_scene *scene)
{
    wk_scene_set_terrain(scene, &(wk_terrain_source){.read = read_slope,
                                                     .name = "the slope",
                                                     .north_deg = 20.0,
                                                     .east_deg = 20.0,
                                                     .resolution_m = 30.0});
}

static wk_world moved(wk_scene *scene, wk_camera camera, double lat_deg, double altitude_m)
{
    wk_error err;
    camera.lat_deg = lat_deg;
    camera.altitude_m = altitude_m;
    CHECK_OK(wk_scene_move_camera(scene, &camera, &err), &err);
    return resolved(scene);
}

static void check_same_sky(const wk_world *a, const wk_world *b)
{
    CHECK_NEAR(a->anchor_lat_deg, b->anchor_lat_deg, 0.0);
    CHECK_NEAR(a->time_s, b->time_s, 0.0);
    CHECK_NEAR(a->weather.centre_lat_deg, b->weather.centre_lat_deg, 1e-9);
    CHECK_NEAR(a->weather.layers[0].base_m, b->weather.layers[0].base_m, 1e-3);
}

static void test_a_moved_camera_leaves_the_sky_in_place(void **state)
{
    give_slope(*state);
    const wk_world start = world_with(*state, OPTIONS("weather=showers", "at=10.4,10", "look=0,0"));
    const wk_world there = moved(*state, start.camera, 11.4, 3000.0);
    check_same_sky(&there, &start);
    CHECK_NEAR(there.camera.altitude_m, 3000.0, 0.0);
    CHECK_NEAR(there.camera.ground_m, 1140.0, 1e-3);
    assert_true(there.sun.elevation_deg != start.sun.elevation_deg);

    CHECK_NEAR(moved(*state, start.camera, 12.0, 0.0).camera.altitude_m, 1200.0, 1e-3);
    CHECK_NEAR(moved(*state, start.camera, 21.0, 500.0).camera.altitude_m, 500.0, 0.0);

    wk_error err;
    wk_camera bad = start.camera;
    bad.pitch_deg = NAN;
    check_failure(wk_scene_move_camera(*state, &bad, &err), &err, "pitch is nan; expected -90");
    CHECK_OK(wk_scene_move_camera(*state, NULL, &err), &err);
    CHECK_NEAR(resolved(*state).camera.lat_deg, 10.4, 0.0);
}

static void test_a_pinned_scene_keeps_its_sky_for_another_camera(void **state)
{
    wk_error err;
    give_slope(*state);
    const wk_world start = world_with(*state, OPTIONS("weather=showers", "at=10.4,10", "look=0,0"));
    CHECK_OK(wk_scene_pin(*state, &err), &err);
    const wk_world there = world_with(*state, OPTIONS("at=11.4,13,50"));
    check_same_sky(&there, &start);
    CHECK_NEAR(there.camera.altitude_m, 1190.0, 1e-3);

    CHECK_NEAR(world_with(*state, OPTIONS("elapsed=2min")).time_s, start.time_s + 120.0, 0.0);
    check_unresolvable(*state, OPTIONS("origin=30,10"), "--origin 30,10 is outside");
}

static void test_a_steady_live_frame_allocates_nothing(void **state)
{
    static const char *const skies[] = {"weather=storm", "cloud=automaton:extent=2km",
                                        ("weather=TAF DNMM 211100Z 2112/2212 24010KT 9999 SCT030 "
                                         "FM211800 27015KT 6000 RA OVC015")};
    for (size_t i = 0; i < sizeof skies / sizeof *skies; i++) {
        clear_scene(*state);
        wk_scene_move_camera(*state, NULL, NULL);
        give_slope(*state);
        wk_scene_seek(*state, 0.1);
        const wk_camera camera =
            world_with(*state, OPTIONS(skies[i], "quality=live", "at=6.6,3.3", "look=0,0")).camera;
        moved(*state, camera, 6.6, 900.0);
        const long before = allocation_count;
        for (int frame = 1; frame <= 60; frame++) {
            const double lat_deg = 6.6 + 1e-4 * frame;
            wk_scene_seek(*state, 0.1 + frame / 30.0);
            CHECK_NEAR(moved(*state, camera, lat_deg, 900.0).camera.ground_m, 100 * lat_deg, 1e-3);
        }
        assert_int_equal(allocation_count, before);
    }
}

static void test_a_live_model_travels_evenly(void **state)
{
    world_with(*state,
               OPTIONS("cloud=automaton:extent=2km", "terrain=flat", "wind=270,10", "look=0,0"));
    for (int time_s = 1; time_s < 12; time_s++) {
        wk_scene_seek(*state, time_s);
        const wk_layer exact = world_with(*state, OPTIONS("quality=draft")).weather.layers[0];
        const wk_layer live = world_with(*state, OPTIONS("quality=live")).weather.layers[0];
        for (int a = 0; a < 2; a++)
            CHECK_NEAR(live.volume.drift_m[a], exact.volume.drift_m[a], 1e-6);
        CHECK_NEAR(live.cover, exact.cover, 0.02);
    }
}

static void test_cover_overrides_the_weather(void **state)
{
    const wk_weather own =
        world_with(*state, OPTIONS("weather=LSZH 211420Z 24012KT 9999 FEW030 BKN100")).weather;
    const wk_weather thin = world_with(*state, OPTIONS("cover=30%")).weather;
    CHECK_NEAR(1.0 - (1.0 - thin.layers[0].cover) * (1.0 - thin.layers[1].cover), 0.3, 1e-6);
    CHECK_NEAR(thin.layers[0].cover / thin.layers[1].cover,
               own.layers[0].cover / own.layers[1].cover, 1e-9);
    CHECK_NEAR(world_with(*state, OPTIONS("cover=1")).weather.total_cover, 1.0, 0.0);
    assert_int_equal(world_with(*state, OPTIONS("cover=0")).weather.layer_count, 0);

    clear_scene(*state);
    const wk_weather brought =
        world_with(*state, OPTIONS("weather=clear", "terrain=flat", "cover=0.5")).weather;
    CHECK_NEAR(brought.total_cover, 0.5, 1e-6);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCENE_TEST(test_a_moved_camera_leaves_the_sky_in_place),
        SCENE_TEST(test_a_pinned_scene_keeps_its_sky_for_another_camera),
        SCENE_TEST(test_a_steady_live_frame_allocates_nothing),
        SCENE_TEST(test_a_live_model_travels_evenly),
        SCENE_TEST(test_cover_overrides_the_weather),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
