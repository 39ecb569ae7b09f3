/* Panoramas as environment maps: the light that is integrated from one. */
#include "support/render.h"

#include "base/numbers.h"

#define PLACE "at=0,0", "terrain=flat", "quality=draft", "weather=clear"

/* Illuminance, in lux: on level ground, and summed over all directions. */
typedef struct light {
    double level, total;
} light;

static light integrate(wk_scene *scene, const char *size)
{
    const wk_world world = world_with(scene, OPTIONS(size, "projection=panorama", "look=0,0"));
    float *radiance = draw_floats(world, WK_PASS_RADIANCE);
    const int width = world.camera.width, height = world.camera.height;
    light sum = {0};
    for (int y = 0; y < height; y++) {
        const double upper = cos(WK_PI * y / height), lower = cos(WK_PI * (y + 1) / height);
        for (int x = 0; x < width; x++) {
            const double lux =
                luminance_at(radiance, y * width + x) * (upper - lower) * 2.0 * WK_PI / width;
            sum.total += lux;
            sum.level += lux * fmax(0.5 * (upper + lower), 0.0);
        }
    }
    free(radiance);
    return sum;
}

/* Matt ground shows the light that falls on it, which is found without drawing the sun's disc. */
static void test_the_map_lights_the_ground_as_the_sky_does(void **state)
{
    const char *const suns[] = {"sun=117,40", "sun=180,62", "sun=33,89.8"};
    const char *const sizes[] = {"size=200x100", "size=96x96", "size=128x64"};
    for (int i = 0; i < WK_COUNT(suns); i++) {
        const wk_world down =
            world_with(*state, OPTIONS(PLACE, suns[i], "ground-albedo=0.1", "size=4x4",
                                       "projection=perspective", "look=0,-90"));
        float *ground = draw_floats(down, WK_PASS_RADIANCE);
        const double expected_lux = luminance_at(ground, 5) * WK_PI / 0.1;
        free(ground);
        CHECK_NEAR(integrate(*state, sizes[i]).level / expected_lux, 1.0, 0.03);
        clear_scene(*state);
    }
}

/* The last has an aureole that is narrower than a pixel. */
static void test_the_light_is_the_same_at_any_size(void **state)
{
    const char *const *const skies[] = {
        OPTIONS(PLACE, "sun=179,3"),
        OPTIONS(PLACE, "sun=0,89"),
        OPTIONS(PLACE, "sun=250,40", "cloud=altostratus:optical-depth=1"),
    };
    for (int i = 0; i < WK_COUNT(skies); i++) {
        world_with(*state, skies[i]);
        const double large_lux = integrate(*state, "size=192x96").total;
        CHECK_NEAR(integrate(*state, i == 1 ? "size=64x7" : "size=24x12").total / large_lux, 1.0,
                   0.04);
        clear_scene(*state);
    }
}

static void test_a_panorama_in_exr_holds_radiance(void **state)
{
    const unsigned color = 1u << WK_PASS_COLOR;
    assert_int_equal(world_with(*state, OPTIONS(PLACE, "output=sky.EXR")).passes, color);
    assert_int_equal(world_with(*state, OPTIONS("projection=panorama")).passes,
                     1u << WK_PASS_RADIANCE);
    assert_true(has_note(*state, wk_scene_assumption, "environment map"));
    assert_int_equal(world_with(*state, OPTIONS("output=sky.png")).passes, color);
    assert_int_equal(world_with(*state, OPTIONS("output=sky.exr", "pass=color")).passes, color);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCENE_TEST(test_the_map_lights_the_ground_as_the_sky_does),
        SCENE_TEST(test_the_light_is_the_same_at_any_size),
        SCENE_TEST(test_a_panorama_in_exr_holds_radiance),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
