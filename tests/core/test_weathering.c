/* Snow and water on the ground. */
#include "base/numbers.h"
#include "support/render.h"
#include "terrain/climate.h"

#define SUMMER "terrain=flat", "time=2025-06-21T11:30Z", "quality=draft", "size=32x32"

static double mean_luminance(wk_world world)
{
    const int pixels = world.camera.width * world.camera.height;
    float *radiance = draw_floats(world, WK_PASS_RADIANCE);
    double sum = 0.0;
    for (int i = 0; i < pixels; i++)
        sum += luminance_at(radiance, i);
    free(radiance);
    return sum / pixels;
}

static wk_climate_params climate_with(wk_scene *scene, const char *const *options)
{
    clear_scene(scene);
    world_with(scene, OPTIONS(SUMMER, "at=47,8"));
    const wk_world world = world_with(scene, options);
    return wk_climate_of(&world);
}

static void test_the_weather_says_what_lies(void **state)
{
    /* Saturated air at 8 C freezes 8 / 6.5 km up. */
    wk_climate_params c =
        climate_with(*state, OPTIONS("weather=ZZZZ 211130Z 00000KT RA OVC020 08/08"));
    CHECK_NEAR(c.fresh_line_m + FRESH_SNOW_RAMP_M, 1230.0, 20.0);
    assert_true(c.fresh_snow_m > 0.0f && c.wetness == 1.0f && c.rings > 0.0f && c.glaze == 0.0f);

    c = climate_with(*state, OPTIONS("weather=snow"));
    assert_true(c.fresh_line_m + FRESH_SNOW_RAMP_M <= 0.0f && c.fresh_snow_m > 0.03f &&
                c.wetness == 0.0f);
    c = climate_with(*state,
                     OPTIONS("weather=ZZZZ 211130Z 00000KT 10SM SKC M05/M09 A3000 RMK 4/010"));
    CHECK_NEAR(c.fresh_snow_m, 0.254, 1e-6);
    c = climate_with(*state, OPTIONS("weather=freezing-rain"));
    assert_true(c.glaze == 1.0f && c.rings == 0.0f);
    c = climate_with(*state, OPTIONS("weather=ZZZZ 211130Z 00000KT 9999 SCT030 15/12 Q1010 RERA"));
    assert_true(c.puddles > 0.0f && c.rings == 0.0f);
    c = climate_with(*state, OPTIONS("weather=distant-showers"));
    assert_true(c.wetness == 0.0f && c.fresh_snow_m == 0.0f);
    c = climate_with(*state, OPTIONS("weather=downpour", "wetness=0", "snow-depth=0"));
    assert_true(c.wetness == 0.0f && c.puddles == 0.0f && c.fresh_snow_m == 0.0f);
}

/* Under a sun of irradiance 1 at the zenith, the radiance is the albedo over pi. Fresh snow's is
 * 0.8 to 0.9, and that of grass under 0.15. */
static void test_snow_lies_above_its_line(void **state)
{
    world_with(*state, OPTIONS(SUMMER, "weather=clear", "at=47,8,100", "look=0,-90", "sky=none",
                               "sun=0,90"));
    CHECK_BETWEEN(WK_PI * mean_luminance(resolved(*state)), 0.03, 0.15);
    CHECK_BETWEEN(WK_PI * mean_luminance(world_with(*state, OPTIONS("snow-line=-400"))), 0.8, 0.9);
    CHECK_BETWEEN(WK_PI * mean_luminance(world_with(*state, OPTIONS("snow-depth=1cm"))), 0.2, 0.6);
    CHECK_BETWEEN(WK_PI * mean_luminance(world_with(*state, OPTIONS("snow-line=200"))), 0.03, 0.15);

    wk_scene_set(*state, "snow-line", NULL, NULL);
    wk_scene_set(*state, "snow-depth", NULL, NULL);
    CHECK_BETWEEN(WK_PI * mean_luminance(world_with(
                              *state, OPTIONS("at=68,25,100", "time=2025-02-01T11:00Z"))),
                  0.5, 0.9);
    CHECK_BETWEEN(WK_PI * mean_luminance(world_with(*state, OPTIONS("snow-depth=0"))), 0.03, 0.15);
}

static wk_status read_ramp(void *slope, const wk_grid *grid, float *heights_m, wk_error *err)
{
    (void)err;
    for (int i = 0; i < grid->columns * grid->rows; i++) {
        const double east_m = grid->x_m + i % grid->columns * grid->cell_m;
        heights_m[i] = (float)(4000.0 + *(double *)slope * wk_clamp(east_m, -800.0, 800.0));
    }
    return WK_OK;
}

/* Snow lies on a slope of 15 degrees, and slides off one of 65. */
static void test_snow_keeps_off_cliffs(void **state)
{
    double slope;
    world_with(*state, OPTIONS(SUMMER, "weather=clear", "at=10,8,300", "look=0,-90", "fov=20",
                               "sky=none", "snow-depth=20cm"));
    wk_scene_set_terrain(*state, &(wk_terrain_source){.read = read_ramp,
                                                      .user = &slope,
                                                      .name = "ramp",
                                                      .south_deg = 9.9,
                                                      .north_deg = 10.1,
                                                      .west_deg = 7.9,
                                                      .east_deg = 8.1,
                                                      .resolution_m = 30.0});
    slope = tan(15.0 * WK_RAD_PER_DEG);
    CHECK_BETWEEN(WK_PI * mean_luminance(world_with(*state, OPTIONS("sun=270,75"))), 0.75, 0.9);
    slope = tan(65.0 * WK_RAD_PER_DEG);
    CHECK_BETWEEN(WK_PI * mean_luminance(world_with(*state, OPTIONS("sun=270,25"))), 0.02, 0.25);
}

/* Wet ground is 20 to 50% darker (Lekner and Dorf 1988), but mirrors the sky at a grazing angle. */
static void test_wet_ground_is_darker_and_shines(void **state)
{
    wk_world dry = world_with(
        *state, OPTIONS(SUMMER, "weather=clear", "at=47,8,30", "look=0,-70", "sun=90,30"));
    wk_world wet = world_with(*state, OPTIONS("wetness=0.5"));
    CHECK_BETWEEN(mean_luminance(wet) / mean_luminance(dry), 0.5, 0.8);

    dry = world_with(*state, OPTIONS("wetness=0", "at=47,8,2", "look=0,-7", "fov=10", "sun=180,2"));
    wet = world_with(*state, OPTIONS("wetness=1"));
    CHECK_BETWEEN(mean_luminance(wet) / mean_luminance(dry), 1.1, 10.0);
}

/* Light goes to and fro between ground of albedo a and cloud of albedo R, which makes the cloud's
 * base 1 / (1 - a R) times as bright. R is 0.6 to 0.8 here, and a goes from 0.1 to 0.65. */
static void test_snow_brightens_an_overcast(void **state)
{
    const wk_world bare =
        world_with(*state, OPTIONS(SUMMER, "weather=overcast", "at=47,8", "look=0,40"));
    const wk_world snowy = world_with(*state, OPTIONS("snow-depth=30cm"));
    CHECK_BETWEEN(mean_luminance(snowy) / mean_luminance(bare), 1.3, 2.0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCENE_TEST(test_the_weather_says_what_lies),
        SCENE_TEST(test_snow_lies_above_its_line),
        SCENE_TEST(test_snow_keeps_off_cliffs),
        SCENE_TEST(test_wet_ground_is_darker_and_shines),
        SCENE_TEST(test_snow_brightens_an_overcast),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
