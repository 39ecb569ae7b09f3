/* The sky that is drawn is the one reported. WELKIN_TEST_SEEDS raises the number of seeds. */
#include "base/numbers.h"
#include "support/render.h"

#define MAP_SIDE 160

static int seed_count(void)
{
    const char *text = getenv("WELKIN_TEST_SEEDS");
    return text ? (int)strtol(text, NULL, 10) : 1;
}

/* A station at sea level with this sky and visibility. */
static wk_world reported(wk_scene *scene, const char *groups)
{
    char weather[160];
    snprintf(weather, sizeof weather, "weather=ZZZZ 211200Z 24012KT %s 15/08 Q1015", groups);
    clear_scene(scene);
    return world_with(scene, OPTIONS(weather, "at=47.1,8.2", "terrain=flat", "quality=draft"));
}

static wk_world as_map(wk_world world, double extent_m)
{
    world.camera.projection = WK_MAP;
    world.camera.extent_m = extent_m;
    world.camera.width = world.camera.height = MAP_SIDE;
    world.camera.altitude_m = 20000.0;
    return world;
}

static double cover_over_40_km(wk_world world)
{
    float *depths = draw_floats(as_map(world, 40e3), WK_PASS_CLOUD_OPTICAL_DEPTH);
    int covered = 0;
    for (int i = 0; i < MAP_SIDE * MAP_SIDE; i++)
        covered += depths[i] > 0.1f;
    free(depths);
    return (double)covered / (MAP_SIDE * MAP_SIDE);
}

/* The ranges are those of the oktas that each word stands for. */
static void test_cover_is_as_reported(void **state)
{
    static const struct {
        const char *word;
        double low, high;
    } amounts[] = {{"FEW", 0.05, 0.30}, {"SCT", 0.31, 0.56}, {"BKN", 0.57, 0.94}, {"OVC", 0.99, 1}};
    static const char *const heights[] = {"008", "040", "120", "250", "030TCU", "030CB"};
    for (int a = 0; a < WK_COUNT(amounts); a++) {
        double least = 1.0, most = 0.0;
        for (int h = 0; h < WK_COUNT(heights); h++) {
            char groups[32];
            snprintf(groups, sizeof groups, "9999 %s%s", amounts[a].word, heights[h]);
            wk_world world = reported(*state, groups);
            for (int seed = 0; seed < seed_count(); seed++) {
                world.seed = (uint64_t)seed * 31 + (uint64_t)(a * 7 + h);
                const double cover = cover_over_40_km(world);
                if (cover < amounts[a].low || cover > amounts[a].high)
                    print_message("%s covers %.3f with seed %d\n", groups, cover, (int)world.seed);
                least = fmin(least, cover);
                most = fmax(most, cover);
            }
        }
        print_message("%s covers %.3f to %.3f\n", amounts[a].word, least, most);
        CHECK_BETWEEN(least, amounts[a].low, 1.0);
        CHECK_BETWEEN(most, 0.0, amounts[a].high);
    }
}

/* As a ceilometer finds it: the median height at which cloud overhead turns opaque. */
static double ceiling_m(wk_world world)
{
    const int side = 96;
    world.camera.width = world.camera.height = side;
    world.camera.pitch_deg = 90.0;
    world.camera.fov_deg = 100.0;
    const double pixel = 2.0 * tan(50.0 * WK_RAD_PER_DEG) / side;
    float *heights_m = malloc(sizeof(float) * side * side * 9);
    if (!heights_m)
        abort();
    int count = 0;
    for (int place = 0; place < 9 && count < 2 * side * side; place++) {
        float *distances_m = draw_floats(world, WK_PASS_CLOUD_DEPTH);
        for (int row = 0; row < side; row++) {
            for (int column = 0; column < side; column++) {
                const double off = pixel * hypot(column + 0.5 - 0.5 * side, row + 0.5 - 0.5 * side);
                if (isfinite(distances_m[row * side + column]))
                    heights_m[count++] = distances_m[row * side + column] / (float)hypot(1.0, off);
            }
        }
        free(distances_m);
        world.camera.lat_deg += 0.03;
    }
    assert_true(count > 100);
    qsort(heights_m, (size_t)count, sizeof(float), wk_compare_floats);
    const double median_m = world.camera.altitude_m + heights_m[count / 2];
    free(heights_m);
    return median_m;
}

static void test_base_is_as_reported(void **state)
{
    static const struct {
        const char *groups;
        double base_ft;
    } skies[] = {{"9999 OVC004", 400},     {"9999 BKN012", 1200},   {"9999 SCT040", 4000},
                 {"9999 FEW030", 3000},    {"9999 BKN030", 3000},   {"9999 OVC025", 2500},
                 {"9999 BKN100", 10000},   {"9999 OVC120", 12000},  {"9999 BKN030CB", 3000},
                 {"9999 SCT025TCU", 2500}, {"4000 RA OVC015", 1500}};
    double worst_m = 0.0;
    for (int i = 0; i < WK_COUNT(skies); i++) {
        wk_world world = reported(*state, skies[i].groups);
        for (world.seed = 0; (int)world.seed < seed_count(); world.seed++) {
            const double error_m = ceiling_m(world) - skies[i].base_ft * WK_M_PER_FT;
            if (world.seed == 0)
                print_message("%s: the base is off by %+.0f m\n", skies[i].groups, error_m);
            worst_m = fmax(worst_m, fabs(error_m));
        }
    }
    print_message("bases are within %.0f m\n", worst_m);
    CHECK_BETWEEN(worst_m, 0.0, 60.0);
}

/* From a low mast, rays just below the horizon meet the ground at every distance. */
static double seen_visibility_m(wk_world world, double expected_m)
{
    const int rows = 64;
    world.camera.altitude_m = wk_clamp(expected_m / 200.0, 2.0, 60.0);
    world.camera.width = 1;
    world.camera.height = rows;
    const double dip_deg = atan(world.camera.altitude_m / expected_m) / WK_RAD_PER_DEG;
    world.camera.pitch_deg = -2.0 * dip_deg;
    world.camera.fov_deg = 4.0 * dip_deg / rows;
    float *distances_m = draw_floats(world, WK_PASS_DEPTH);
    float *transmittances = draw_floats(world, WK_PASS_TRANSMITTANCE);
    int nearest = rows - 1;
    for (int row = 0; row < rows; row++)
        if (fabs(distances_m[row] - expected_m) < fabs(distances_m[nearest] - expected_m))
            nearest = row;
    const double seen_m = distances_m[nearest] * log(0.05) / logf(transmittances[nearest]);
    free(distances_m);
    free(transmittances);
    return seen_m;
}

static void test_visibility_is_as_reported(void **state)
{
    static const struct {
        const char *groups;
        double visibility_m;
    } airs[] = {{"0050 FG VV001", 50},   {"1/16SM FZFG VV001", 100.6}, {"0400 FG NSC", 400},
                {"0800 FG OVC002", 800}, {"1/2SM SN VV008", 804.7},    {"1500 BR BKN006", 1500},
                {"3000 HZ NSC", 3000},   {"5000 RA OVC015", 5000},     {"6SM FU SKC", 9656},
                {"8000 SCT030", 8000},   {"20SM FEW100", 32187}};
    double worst = 0.0;
    for (int i = 0; i < WK_COUNT(airs); i++) {
        const wk_world world = reported(*state, airs[i].groups);
        const double ratio = seen_visibility_m(world, airs[i].visibility_m) / airs[i].visibility_m;
        CHECK_NEAR(ratio, 1.0, 0.1);
        worst = fmax(worst, fabs(ratio - 1.0));
    }
    print_message("visibilities are within %.1f%%\n", 100.0 * worst);
}

static void test_a_lower_bound_is_not_haze(void **state)
{
    static const char *const bounds[] = {"9999 NSC", "CAVOK", "P6SM SKC"};
    for (int i = 0; i < WK_COUNT(bounds); i++)
        CHECK_BETWEEN(seen_visibility_m(reported(*state, bounds[i]), 20e3), 40e3, 300e3);
}

/* Two maps, 16 pixels apart, show the same clouds where they overlap. */
static void test_moving_the_camera_moves_no_cloud(void **state)
{
    const int shift = 16;
    const double extent_m = 8000.0;
    wk_world world = as_map(reported(*state, "9999 SCT040"), extent_m);
    float *south = draw_floats(world, WK_PASS_CLOUD_OPTICAL_DEPTH);
    world.camera.lat_deg += shift * extent_m / MAP_SIDE / 111173.0; /* metres a degree, at 47 N */
    float *north = draw_floats(world, WK_PASS_CLOUD_OPTICAL_DEPTH);
    double difference = 0.0, total = 0.0;
    for (int i = 0; i < (MAP_SIDE - shift) * MAP_SIDE; i++) {
        difference += fabsf(south[i] - north[i + shift * MAP_SIDE]);
        total += south[i];
    }
    CHECK_BETWEEN(difference / total, 0.0, 0.05);
    free(south);
    free(north);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCENE_TEST(test_visibility_is_as_reported),
        SCENE_TEST(test_a_lower_bound_is_not_haze),
        SCENE_TEST(test_base_is_as_reported),
        SCENE_TEST(test_cover_is_as_reported),
        SCENE_TEST(test_moving_the_camera_moves_no_cloud),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
