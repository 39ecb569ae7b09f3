/* When lightning flashes, where, in what shape, and how brightly. */
#include "base/geodesy.h"
#include "base/numbers.h"
#include "lightning/lightning.h"
#include "support/render.h"

#define NIGHT "at=0,0", "time=2025-03-29T00:00Z", "quality=draft", "lighting=single", "exposure=0"
#define CB "cloud=cumulonimbus:base=1500,top=10km,cover=0.3"

static void test_the_weather_and_the_option_decide(void **state)
{
    wk_lightning l = world_with(*state, OPTIONS("weather=storm")).lightning;
    assert_true(l.flashes_per_min > 0.0 && l.strike == WK_STRIKE_NONE);
    assert_int_equal(world_with(*state, OPTIONS(NIGHT)).lightning.strike, WK_STRIKE_GROUND);
    l = world_with(*state, OPTIONS("lightning=OFF")).lightning;
    assert_true(l.flashes_per_min == 0.0 && l.strike == WK_STRIKE_NONE);
    l = world_with(*state, OPTIONS("lightning=0.1S, 0.05E")).lightning;
    assert_true(l.strike == WK_STRIKE_GROUND && l.lat_deg == -0.1 && l.lon_deg == 0.05);
    assert_int_equal(world_with(*state, OPTIONS("lightning=5,5")).lightning.strike, WK_STRIKE_NONE);
    assert_true(has_note(*state, wk_scene_warning, "within 200 km"));

    clear_scene(*state);
    CHECK_NEAR(world_with(*state, OPTIONS(NIGHT, CB)).lightning.flashes_per_min, 0.0, 0.0);
    clear_scene(*state);
    world_with(*state, OPTIONS("weather=clear", "lightning=now"));
    assert_true(has_note(*state, wk_scene_warning, "not drawn without a thick cloud"));
    wk_error err;
    check_failure(wk_scene_set(*state, "lightning", "61", &err), &err, "0 to 60 flashes a minute");
    check_failure(wk_scene_set(*state, "lightning", "91,0", &err), &err, "latitude is 91");
}

/* Observed storms send a quarter to a third of their flashes to the ground, with three to five
 * strokes some 60 ms apart. The count is binomial, with a deviation of 40. */
static void test_flashes_come_as_in_a_storm(void **state)
{
    (void)state;
    const wk_lightning lightning = {.flashes_per_min = 12.0, .key = 7};
    double flashes = 0.0, grounded = 0.0, strokes = 0.0, gaps_s = 0.0;
    for (int second = 1; second <= 10000; second++) {
        wk_flash flash;
        if (!wk_flash_at(&lightning, second + 0.999, &flash) || flash.stroke_s[0] < second)
            continue;
        flashes++;
        grounded += flash.reaches_ground;
        strokes += flash.reaches_ground * flash.stroke_count;
        gaps_s +=
            flash.reaches_ground * (flash.stroke_s[flash.stroke_count - 1] - flash.stroke_s[0]);

        /* At 24 frames a second, no light of the first stroke is lost or counted twice. */
        double gathered = 0.0;
        for (int frame = 0; frame <= 24; frame++)
            gathered += wk_flash_shine(&flash, second + frame / 24.0).branches;
        CHECK_NEAR(gathered, 1.0, 1e-6);
    }
    CHECK_NEAR(flashes, 2000.0, 160.0);
    CHECK_BETWEEN(grounded / flashes, 0.25, 0.34);
    CHECK_BETWEEN(strokes / grounded, 3.0, 5.0);
    CHECK_BETWEEN(gaps_s / (strokes - grounded), 0.05, 0.08);
}

static void test_a_channel_is_crooked_and_only_its_trunk_lands(void **state)
{
    (void)state;
    static wk_channel channel;
    for (uint64_t key = 0; key < 20; key++) {
        wk_channel_grow(key, (double[3]){200.0, -100.0, 2000.0}, &channel);
        const float *foot_m = channel.joints[WK_TRUNK_JOINTS - 1].position_m;
        assert_true(foot_m[0] == 0.0f && foot_m[1] == 0.0f && foot_m[2] == 0.0f);
        double trunk_m = 0.0;
        int low_branches = 0;
        for (int i = 1; i < channel.count; i++) {
            const wk_joint *joint = &channel.joints[i];
            assert_in_range(joint->before, 0, i - 1);
            const float *a = joint->position_m, *b = channel.joints[joint->before].position_m;
            low_branches += joint->before != i - 1 && a[2] < 1000.0f;
            if (i < WK_TRUNK_JOINTS)
                trunk_m += wk_span_m(a, b);
            else
                CHECK_BETWEEN(joint->brightness, 0.0, 0.2);
        }
        CHECK_BETWEEN(trunk_m, 1.1 * 2000.0, 1.8 * 2000.0);
        assert_true(low_branches >= 5);
    }
}

static int brightest_of(const float *radiance, int count)
{
    int best = 0;
    for (int i = 0; i < count; i++)
        best = luminance_at(radiance, i) > luminance_at(radiance, best) ? i : best;
    return best;
}

static double pixel_lux(wk_scene *scene, const char *strike, double fov_deg)
{
    wk_world world = world_with(scene, OPTIONS(strike));
    world.camera.fov_deg = fov_deg;
    float *radiance = draw_floats(world, WK_PASS_RADIANCE);
    double sum = 0.0;
    for (int column = 0; column < 32; column++)
        sum += luminance_at(radiance, column) - luminance_at(radiance, 0);
    free(radiance);
    return sum * pow(2.0 * tan(0.5 * fov_deg * WK_RAD_PER_DEG) / 32.0, 2.0);
}

/* One row of pixels crosses the channel, in a vacuum whose unit is the sun's 133,000 lx. The light
 * in it is that of the stretch that it spans, by the inverse square. Bends and branches add to it.
 */
static void test_a_channel_has_its_light_in_lumens(void **state)
{
    world_with(*state, OPTIONS(NIGHT, CB, "sky=none", "size=32x1", "look=0,2", "ground-albedo=0"));
    const double away_m = 0.09 * 110574.0, row_m = 2.0 * tan(10.0 * WK_RAD_PER_DEG) / 32.0 * away_m;
    const double lux =
        WK_CHANNEL_LM_S_PER_M * row_m / WK_SHUTTER_S / (4.0 * WK_PI * away_m * away_m);
    CHECK_BETWEEN(133e3 * pixel_lux(*state, "lightning=0.09,0", 20.0) / lux, 0.8, 2.2);
}

/* Seen from above, a flash within the cloud lights thick cloud, and all its light comes out. */
static void test_a_flash_stands_in_a_cell_and_its_light_gets_out(void **state)
{
    const wk_world world =
        world_with(*state, OPTIONS(NIGHT, CB, "sky=none", "size=40x40", "projection=map",
                                   "extent=80km", "lightning=sheet"));
    float *radiance = draw_floats(world, WK_PASS_RADIANCE);
    float *depths = draw_floats(world, WK_PASS_CLOUD_OPTICAL_DEPTH);
    CHECK_BETWEEN(depths[brightest_of(radiance, 1600)], 10.0, 1e4);
    double lumens = 0.0;
    for (int i = 0; i < 1600; i++)
        lumens += 133e3 * WK_PI * luminance_at(radiance, i) * 2000.0 * 2000.0;
    /* The rest leaves by the sides and the base. */
    CHECK_BETWEEN(lumens / (WK_CHANNEL_LM_S_PER_M * WK_HIDDEN_CHANNEL_M / WK_SHUTTER_S), 0.05, 1.0);
    free(radiance);
    free(depths);
}

static double mean_luminance(wk_world world)
{
    float *radiance = draw_floats(world, WK_PASS_RADIANCE);
    double sum = 0.0;
    for (int i = 0; i < 32 * 18; i++)
        sum += luminance_at(radiance, i) / (32 * 18);
    free(radiance);
    return sum;
}

/* A moonless sky has under 0.001 cd/m2, and the darkest storm by day over 100. */
static void test_a_flash_rules_the_night_but_not_the_day(void **state)
{
    const wk_world world =
        world_with(*state, OPTIONS(NIGHT, "weather=distant-storm", "size=32x18"));
    CHECK_BETWEEN(mean_luminance(world), 0.05, 20.0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCENE_TEST(test_the_weather_and_the_option_decide),
        cmocka_unit_test(test_flashes_come_as_in_a_storm),
        cmocka_unit_test(test_a_channel_is_crooked_and_only_its_trunk_lands),
        SCENE_TEST(test_a_channel_has_its_light_in_lumens),
        SCENE_TEST(test_a_flash_stands_in_a_cell_and_its_light_gets_out),
        SCENE_TEST(test_a_flash_rules_the_night_but_not_the_day),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
