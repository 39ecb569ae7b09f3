/* Each projection puts the sun where its formula says, and bands leave no trace. */
#include "base/numbers.h"
#include "support/render.h"

/* Refraction lifts a sun 45 degrees high by 0.017 degrees: far less than these pixels. */
static void check_sun_at(wk_scene *scene, const char *const *options, double column, double row)
{
    clear_scene(scene);
    world_with(scene, OPTIONS("at=47,8", "terrain=flat", "weather=clear", "sun=120,45"));
    const wk_world world = world_with(scene, options);
    float *radiance = draw_floats(world, WK_PASS_RADIANCE);
    double sum = 0.0, column_sum = 0.0, row_sum = 0.0;
    for (int y = 0; y < world.camera.height; y++) {
        for (int x = 0; x < world.camera.width; x++) {
            const double green = radiance[3 * (y * world.camera.width + x) + 1];
            if (green > 1e6) { /* cd/m2: brighter than any sky */
                sum += green;
                column_sum += green * (x + 0.5);
                row_sum += green * (y + 0.5);
            }
        }
    }
    free(radiance);
    CHECK_NEAR(column_sum / sum, column, 0.4);
    CHECK_NEAR(row_sum / sum, row, 0.4);
}

static void test_perspective(void **state)
{
    /* 15 degrees above the axis; the focal length is 100 / tan 30 pixels. */
    const double off = tan(15.0 * WK_RAD_PER_DEG) * 100.0 / tan(30.0 * WK_RAD_PER_DEG);
    check_sun_at(*state, OPTIONS("size=200x160", "look=120,30"), 100.0, 80.0 - off);
    /* With the camera's right side down, what was above is to the left. */
    check_sun_at(*state, OPTIONS("size=200x160", "look=120,30,90"), 100.0 - off, 80.0);
}

static void test_panorama(void **state)
{
    check_sun_at(*state, OPTIONS("projection=panorama", "size=360x180", "look=90,0"), 210.0, 45.0);
}

static void test_fisheye_has_north_up_and_east_left(void **state)
{
    check_sun_at(*state, OPTIONS("projection=fisheye", "size=180x180"),
                 90.0 - 45.0 * sin(120.0 * WK_RAD_PER_DEG),
                 90.0 - 45.0 * cos(120.0 * WK_RAD_PER_DEG));
    float *depths = draw_floats(resolved(*state), WK_PASS_CLOUD_OPTICAL_DEPTH);
    assert_true(isnan(depths[0]));
    assert_true(depths[90 * 180 + 90] == 0.0f);
    free(depths);
}

static void test_map_rays_are_parallel(void **state)
{
    const wk_world world =
        world_with(*state, OPTIONS("at=47,8", "terrain=flat", "weather=clear", "projection=map",
                                   "extent=100km", "size=32x32"));
    float *depths_m = draw_floats(world, WK_PASS_DEPTH);
    for (int i = 0; i < 32 * 32; i++)
        CHECK_NEAR(depths_m[i], world.camera.altitude_m, 0.1);
    free(depths_m);
}

/* Over a million pixels take two bands; the depth of level ground runs on across their border. */
static void test_bands_join(void **state)
{
    const int width = 2048, height = 520;
    const wk_world world =
        world_with(*state, OPTIONS("at=47,8,100", "terrain=flat", "weather=clear",
                                   "ground-albedo=0.2", "look=0,-90", "fov=90", "size=2048x520"));
    float *depths_m = draw_floats(world, WK_PASS_DEPTH);
    for (int row = 0; row < height; row++) {
        const double off = hypot(0.5 - 0.5 * width, row + 0.5 - 0.5 * height) / (0.5 * width);
        CHECK_NEAR(depths_m[row * width], 100.0 * hypot(1.0, off), 0.01);
    }
    free(depths_m);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCENE_TEST(test_perspective),
        SCENE_TEST(test_panorama),
        SCENE_TEST(test_fisheye_has_north_up_and_east_left),
        SCENE_TEST(test_map_rays_are_parallel),
        SCENE_TEST(test_bands_join),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
