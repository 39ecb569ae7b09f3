/* --sky none and --ground-albedo, against Lambert's law. */
#include "base/numbers.h"
#include "support/render.h"

#define BARE "sky=none", "weather=clear", "terrain=flat", "size=8x8"

static void grey_ground_follows_lamberts_law(void **state)
{
    const wk_world world = world_with(
        *state, OPTIONS(BARE, "ground-albedo=0.4", "sun=90,3", "projection=map", "extent=100"));
    float *radiance = draw_floats(world, WK_PASS_RADIANCE);
    const double expected = 0.4 * sin(3.0 * WK_RAD_PER_DEG) / WK_PI;
    for (int i = 0; i < 8 * 8 * 3; i++)
        CHECK_NEAR(radiance[i], expected, 0.003 * expected);
    free(radiance);
}

static void the_sky_is_black_and_clear_even_toward_the_sun(void **state)
{
    const wk_world world = world_with(*state, OPTIONS(BARE, "sun=90,40", "look=90,40", "fov=2"));
    float *radiance = draw_floats(world, WK_PASS_RADIANCE);
    float *transmittance = draw_floats(world, WK_PASS_TRANSMITTANCE);
    for (int i = 0; i < 8 * 8 * 3; i++) {
        CHECK_NEAR(radiance[i], 0.0, 1e-9);
        CHECK_NEAR(transmittance[i / 3], 1.0, 1e-6);
    }
    free(radiance);
    free(transmittance);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCENE_TEST(grey_ground_follows_lamberts_law),
        SCENE_TEST(the_sky_is_black_and_clear_even_toward_the_sun),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
