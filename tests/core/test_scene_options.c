/* Setting options. */
#include "base/numbers.h"
#include "support/scene.h"

static void test_defaults(void **state)
{
    const wk_world world = world_with(*state, OPTIONS("terrain=flat"));
    assert_int_equal(world.camera.width, 1280);
    assert_int_equal(world.camera.height, 720);
    assert_int_equal(world.camera.projection, WK_PERSPECTIVE);
    CHECK_NEAR(world.camera.fov_deg, 60.0, 0.0);
    CHECK_NEAR(world.camera.extent_m, 40e3, 0.0);
    assert_int_equal(world.quality, WK_QUALITY_NORMAL);
    assert_int_equal(world.lighting, WK_LIGHTING_MULTIPLE);
    assert_int_equal(world.passes, 1u << WK_PASS_COLOR);
    assert_true(isnan(world.exposure_ev));
    assert_int_equal(wk_scene_renderer_desc(*state).device, WK_DEVICE_AUTO);
    assert_int_equal(wk_scene_renderer_desc(*state).threads, 0);
}

static void test_every_default_is_a_valid_value(void **state)
{
    for (int i = 0; wk_option_at(i); i++) {
        wk_error err;
        const wk_option *option = wk_option_at(i);
        CHECK_OK(wk_scene_set(*state, option->name, option->default_value, &err), &err);
    }
}

static void test_values_reach_the_world(void **state)
{
    const wk_world world = world_with(
        *state, OPTIONS("at=33.9S, 151.2 W, 1000ft MSL", "look=-90,5,350", "fov=30deg",
                        "size=640X480", "Quality=HIGH", "lighting=single", "exposure=-1.5",
                        "pass=depth", "pass=class", "seed=9007199254740991", "sun=-10,-3",
                        "wind=240,36kt", "visibility=12km", "device=cpu", "threads=3"));
    CHECK_NEAR(world.camera.lat_deg, -33.9, 0.0);
    CHECK_NEAR(world.camera.lon_deg, -151.2, 0.0);
    CHECK_NEAR(world.camera.altitude_m, 304.8, 1e-9);
    CHECK_NEAR(world.camera.heading_deg, 270.0, 0.0);
    CHECK_NEAR(world.camera.pitch_deg, 5.0, 0.0);
    CHECK_NEAR(world.camera.roll_deg, -10.0, 0.0);
    CHECK_NEAR(world.camera.fov_deg, 30.0, 0.0);
    assert_int_equal(world.camera.height, 480);
    assert_int_equal(world.quality, WK_QUALITY_HIGH);
    assert_int_equal(world.lighting, WK_LIGHTING_SINGLE);
    CHECK_NEAR(world.exposure_ev, -1.5, 0.0);
    assert_int_equal(world.passes, 1u << WK_PASS_DEPTH | 1u << WK_PASS_CLASS);
    assert_true(world.seed == 9007199254740991u);
    CHECK_NEAR(world.sun.azimuth_deg, 350.0, 0.0);
    CHECK_NEAR(world.sun.elevation_deg, -3.0, 0.0);
    CHECK_NEAR(world.weather.wind_speed_m_s, 18.52, 1e-9);
    CHECK_NEAR(world.weather.visibility_m, 12e3, 0.0);
    assert_int_equal(wk_scene_renderer_desc(*state).device, WK_DEVICE_CPU);
    assert_int_equal(wk_scene_renderer_desc(*state).threads, 3);
}

static void test_refusals_say_what_was_expected(void **state)
{
    static const char *const cases[][2] = {
        {"wether=fair", "did you mean weather?"},
        {"lookat=1,2", "did you mean look-at?"},
        {"zzz=1", "zzz is not an option"},
        {"pass=colour", "did you mean color?"},
        {"fov=200", "fov is 200; expected 0.1 to 170 degrees"},
        {"fov=nan", "fov is nan"},
        {"fov=", "fov is empty"},
        {"at=-121.5,46.9", "at: latitude is -121.5; expected -90 to 90"},
        {"at=-46.9S,8", "latitude is -46.9S"},
        {"at=46,9,8,5", "expected LAT,LON[,HEIGHT]"},
        {"at=46", "expected LAT,LON[,HEIGHT]"},
        {"at=46,8,", "height is empty"},
        {"at=46,8,-5", "height is -5"},
        {"at=46,8,101km", "100 km"},
        {"at=46,8,450hae", "above mean sea level"},
        {"look=0,91", "pitch is 91"},
        {"sun=1,2,3", "expected AZIMUTH,ELEVATION"},
        {"size=16385x1", "1 to 16384"},
        {"size=0x10", "width is 0"},
        {"size=16384x4097", "64 megapixels"},
        {"exposure=bright", "expected auto, or a number"},
        {"seed=-1", "seed is -1"},
        {"seed=9007199254740993", "expected a whole number"},
        {"terrain-size=60x60km", "each with its own unit"},
        {"terrain-range=5,5", "two different heights"},
    };
    for (int i = 0; i < WK_COUNT(cases); i++) {
        wk_error err;
        const wk_status status = try_options(*state, OPTIONS(cases[i][0]), &err);
        check_failure(status, &err, cases[i][1]);
        assert_int_equal(status, WK_ERR_ARGUMENT);
    }
}

static void test_overrides_replace_lists_and_rivals(void **state)
{
    wk_error err;
    world_with(*state,
               OPTIONS("at=47,8", "look-at=48,8", "cloud=cirrus", "cloud=cumulus", "fov=9"));
    check_failure(try_options(*state, OPTIONS("look=90,0"), &err), &err, "conflicts with look-at");

    wk_scene_begin_overrides(*state);
    const wk_world world =
        world_with(*state, OPTIONS("look=90,0", "cloud=stratus", "cloud=altostratus"));
    CHECK_NEAR(world.camera.heading_deg, 90.0, 0.0);
    CHECK_NEAR(world.camera.fov_deg, 9.0, 0.0);
    assert_null(wk_scene_get(*state, "look-at", 0));
    assert_int_equal(world.weather.layer_count, 2);
    assert_int_equal(world.weather.layers[0].genus, WK_STRATUS);
    assert_int_equal(world.weather.layers[1].genus, WK_ALTOSTRATUS);
}

static void test_too_many_clouds(void **state)
{
    wk_error err;
    for (int i = 0; i < WK_MAX_LAYERS; i++)
        CHECK_OK(wk_scene_set(*state, "cloud", "cirrus", &err), &err);
    check_failure(wk_scene_set(*state, "cloud", "cirrus", &err), &err, "at most 8");
}

static void check_is_sane(const wk_world *world)
{
    const wk_camera *camera = &world->camera;
    CHECK_BETWEEN(camera->lat_deg, -90.0, 90.0);
    CHECK_BETWEEN(camera->lon_deg, -180.0, 180.0);
    CHECK_BETWEEN(camera->altitude_m, camera->ground_m, 100e3);
    CHECK_BETWEEN(camera->heading_deg, 0.0, nextafter(360.0, 0.0));
    CHECK_BETWEEN(camera->pitch_deg, -90.0, 90.0);
    CHECK_BETWEEN(camera->roll_deg, -180.0, 180.0);
    CHECK_BETWEEN(camera->fov_deg, 0.1, 170.0);
    CHECK_BETWEEN((double)camera->width * camera->height, 1.0, 0x1p26);
    CHECK_BETWEEN(world->sun.elevation_deg, -90.0, 90.0);
    CHECK_BETWEEN(world->day_of_year, 1, 366);
    assert_true(world->passes);
}

/* A value is either refused by name with the scene unchanged, or gives a world within limits. */
static void test_random_values(void **state)
{
    static const char *const pieces[] = {"0",    "1",       "-1",   "45",     "90",   "-90", "180",
                                         "-180", "360",     "0.5",  "1e9",    "1e-9", "",    "nan",
                                         "3km",  "2500msl", "15kt", "%s%n\n", "auto", "map"};
    static const char *const separators[] = {",", ",", ",", ", ", "x", " "};
    int option_count = 0, sane_count = 0;
    while (wk_option_at(option_count))
        option_count++;
    uint64_t seed = 3;
    for (int i = 0; i < 9000; i++) {
        const char *name = wk_option_at((int)(test_random(&seed) * option_count))->name;
        char value[64] = "";
        for (int parts = (int)(test_random(&seed) * 3.0), used = 0; parts >= 0; parts--) {
            const char *piece = TEST_PICK(&seed, pieces);
            used += snprintf(value + used, sizeof value - (size_t)used, "%s%s", piece,
                             parts ? TEST_PICK(&seed, separators) : "");
        }
        wk_error err;
        const char *before = wk_scene_get(*state, name, 0);
        if (wk_scene_set(*state, name, value, &err) != WK_OK) {
            assert_memory_equal(err.message, name, strlen(name));
            assert_null(strchr(err.message, '\n'));
            assert_ptr_equal(wk_scene_get(*state, name, 0), before);
            continue;
        }
        const wk_world *world;
        if (wk_scene_resolve(*state, &world, &err) == WK_OK) {
            check_is_sane(world);
            sane_count++;
        } else {
            wk_scene_set(*state, name, NULL, NULL);
        }
        wk_scene_begin_overrides(*state);
    }
    CHECK_BETWEEN(sane_count, 1000, 9000);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCENE_TEST(test_defaults),
        SCENE_TEST(test_every_default_is_a_valid_value),
        SCENE_TEST(test_values_reach_the_world),
        SCENE_TEST(test_refusals_say_what_was_expected),
        SCENE_TEST(test_overrides_replace_lists_and_rivals),
        SCENE_TEST(test_too_many_clouds),
        SCENE_TEST(test_random_values),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
