/* What falls, as the picture and its passes show it. */
#include "base/numbers.h"
#include "support/render.h"

#define SIDE 96

static wk_world flat_world(wk_scene *scene, const char *const *options)
{
    clear_scene(scene);
    world_with(scene, OPTIONS("at=47.1,8.2", "terrain=flat", "quality=draft", "size=96x96"));
    return world_with(scene, options);
}

/* The optical depth of what falls, along rays that meet no cloud. */
static float *fall_depths(wk_world world)
{
    float *wet = draw_floats(world, WK_PASS_TRANSMITTANCE);
    world.weather.layer_count = 0;
    float *dry = draw_floats(world, WK_PASS_TRANSMITTANCE);
    for (int i = 0; i < world.camera.width * world.camera.height; i++)
        wet[i] = logf(dry[i] / wet[i]);
    free(dry);
    return wet;
}

static wk_world as_map(wk_world world, double altitude_m)
{
    world.camera.projection = WK_MAP;
    world.camera.extent_m = 60e3;
    world.camera.altitude_m = altitude_m;
    return world;
}

static double mean_fall_depth(wk_world world)
{
    float *depths = fall_depths(world);
    double sum = 0.0;
    for (int i = 0; i < SIDE * SIDE; i++)
        sum += depths[i];
    free(depths);
    return sum / (SIDE * SIDE);
}

/* The sum of Marshall and Palmer's drops, each taking twice its shadow. */
static void test_rain_has_its_lawful_extinction(void **state)
{
    const wk_world world = flat_world(*state, OPTIONS("rain=10"));
    const double lawful_per_m = WK_PI * 8e6 / pow(4100.0 * pow(10.0, -0.21), 3.0);
    CHECK_NEAR(mean_fall_depth(as_map(world, 300.0)) / 300.0 / lawful_per_m, 1.0, 0.05);
}

static void test_the_visibility_holds_all_around_and_at_any_distance(void **state)
{
    static const char *const reports[] = {"weather=24015KT 8000 -SHRA SCT030CB 21/15",
                                          "weather=24010KT 4000 VCSH HZ SCT030TCU",
                                          "weather=24030KT 0600 SN BLSN OVC010"};
    double worst = 0.0;
    for (int i = 0; i < WK_COUNT(reports); i++) {
        wk_world world =
            flat_world(*state, OPTIONS(reports[i], "size=8x270", "projection=panorama"));
        const double visibility_m = world.weather.visibility_m;
        world.camera.altitude_m = visibility_m / 200.0;
        float *distances_m = draw_floats(world, WK_PASS_DEPTH);
        float *throughs = draw_floats(world, WK_PASS_TRANSMITTANCE);
        for (int k = 8 * 135; k < 8 * 150; k++) {
            const double seen_m = distances_m[k] * log(0.05) / logf(throughs[k]);
            CHECK_NEAR(seen_m / visibility_m, 1.0, 0.1);
            worst = fmax(worst, fabs(seen_m / visibility_m - 1.0));
        }
        free(distances_m);
        free(throughs);
    }
    print_message("visibilities are within %.1f%%\n", 100.0 * worst);
}

static void test_nothing_falls_above_the_cloud(void **state)
{
    static const char *const skies[] = {"weather=downpour", "weather=virga"};
    for (int i = 0; i < WK_COUNT(skies); i++) {
        wk_world world = flat_world(*state, OPTIONS(skies[i], "look=0,45", "fov=90"));
        assert_true(world.weather.layers[0].fall_mm_h > 0.0);
        world.camera.altitude_m = world.weather.layers[0].top_m + 1.0;
        CHECK_NEAR(mean_fall_depth(world), 0.0, 0.0);
    }
}

static void test_virga_does_not_land(void **state)
{
    const wk_world world = flat_world(*state, OPTIONS("weather=virga"));
    assert_true(mean_fall_depth(as_map(world, world.weather.layers[0].base_m - 150.0)) > 1e-3);
    CHECK_NEAR(mean_fall_depth(as_map(world, 700.0)), 0.0, 0.0);
}

/* In a calm, shafts are upright. */
static void test_showers_fall_only_from_deep_cloud(void **state)
{
    const wk_world world = flat_world(*state, OPTIONS("weather=distant-showers", "wind=0,0"));
    float *falls = fall_depths(as_map(world, 500.0));
    float *clouds = draw_floats(as_map(world, 20e3), WK_PASS_CLOUD_OPTICAL_DEPTH);
    int wet = 0, cloudy = 0, wet_under_thin = 0;
    for (int i = 0; i < SIDE * SIDE; i++) {
        wet += falls[i] > 0.02f;
        cloudy += clouds[i] > 0.1f;
        wet_under_thin += falls[i] > 0.02f && clouds[i] < 10.0f;
    }
    CHECK_BETWEEN((double)wet / cloudy, 0.03, 0.6);
    CHECK_BETWEEN((double)wet_under_thin / wet, 0.0, 0.01);
    CHECK_NEAR(falls[SIDE / 2 * (SIDE + 1)], 0.0, 0.0);
    free(falls);
    free(clouds);
}

static void test_rain_is_snow_above_the_melting_level(void **state)
{
    const wk_world world = flat_world(*state, OPTIONS("weather=00000KT -RA OVC060 06/06"));
    CHECK_NEAR(world.weather.fall.melting_m, 6.0 / 0.0065, 1.0);
    const double rain_per_m = mean_fall_depth(as_map(world, 500.0)) / 500.0;
    const double snow_per_m =
        (mean_fall_depth(as_map(world, 1600.0)) - mean_fall_depth(as_map(world, 1000.0))) / 600.0;
    CHECK_BETWEEN(snow_per_m / rain_per_m, 4.0, 10.0);
}

/* How much redder than a degree inside it the reddest ring about the antisolar point is. */
static double reddest_ring(wk_scene *scene, const char *weather, double *radius_deg)
{
    enum {
        WIDTH = 240,
        RINGS = 120 /* of half a degree */
    };
    const wk_world world =
        flat_world(scene, OPTIONS(weather, "size=240x240", "sun=270,10", "look=90,-10", "fov=100"));
    float *radiance = draw_floats(world, WK_PASS_RADIANCE);
    double red[RINGS] = {0}, blue[RINGS] = {0}, most = 0.0;
    for (int y = 0; y < WIDTH / 2 - 25; y++) {
        for (int x = 0; x < WIDTH; x++) {
            const double off = hypot(2 * x + 1 - WIDTH, 2 * y + 1 - WIDTH) / WIDTH;
            const int ring = (int)(2.0 * atan(off * tan(50 * WK_RAD_PER_DEG)) / WK_RAD_PER_DEG);
            red[ring] += radiance[(ptrdiff_t)3 * (y * WIDTH + x)];
            blue[ring] += radiance[(ptrdiff_t)3 * (y * WIDTH + x) + 2];
        }
    }
    for (int ring = 60; ring < 98; ring++) {
        const double gain = red[ring] / blue[ring] / (red[ring - 2] / blue[ring - 2]);
        if (gain > most) {
            most = gain;
            *radius_deg = 0.5 * (ring + 0.5);
        }
    }
    free(radiance);
    return most;
}

static void test_only_sunlit_rain_has_a_bow(void **state)
{
    double radius_deg = NAN;
    CHECK_BETWEEN(reddest_ring(*state, "weather=27010KT SHRA 2TCU050", &radius_deg), 1.2, 10.0);
    CHECK_NEAR(radius_deg, 42.0, 0.5);
    CHECK_BETWEEN(reddest_ring(*state, "weather=27010KT SHSN 2TCU050", &radius_deg), 0.9, 1.06);
    CHECK_BETWEEN(reddest_ring(*state, "weather=27010KT RA OVC050", &radius_deg), 0.9, 1.06);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCENE_TEST(test_rain_has_its_lawful_extinction),
        SCENE_TEST(test_the_visibility_holds_all_around_and_at_any_distance),
        SCENE_TEST(test_nothing_falls_above_the_cloud),
        SCENE_TEST(test_virga_does_not_land),
        SCENE_TEST(test_showers_fall_only_from_deep_cloud),
        SCENE_TEST(test_rain_is_snow_above_the_melting_level),
        SCENE_TEST(test_only_sunlit_rain_has_a_bow),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
