/* Volumes through the public API, against sums and integrals of their cells. */
#include "base/numbers.h"
#include "support/render.h"
#include "support/volume.h"

static field f;

/* One pixel for each cell_m, north up. */
static float *draw_map(wk_scene *scene, int columns, int rows, double cell_m)
{
    char size[32], extent[32];
    snprintf(size, sizeof size, "size=%dx%d", columns, rows);
    snprintf(extent, sizeof extent, "extent=%.0f", columns * cell_m);
    return draw_floats(world_with(scene, OPTIONS("projection=map", size, extent)),
                       WK_PASS_CLOUD_OPTICAL_DEPTH);
}

static double column_depth(int i, int j)
{
    const double *levels_m = f.centres_m[2];
    double depth = 0.0, from_m = f.desc.corner_m[2];
    for (int k = 0; k < f.desc.size[2]; k++) {
        const double to_m = k + 1 < f.desc.size[2] ? 0.5 * (levels_m[k] + levels_m[k + 1])
                                                   : f.desc.corner_m[2] + side_m(&f, 2);
        depth += *cell_of(&f, i, j, k) * (to_m - from_m);
        from_m = to_m;
    }
    return depth;
}

static void test_columns_keep_their_depth_and_repeat_if_asked(void **state)
{
    for (uint64_t trial = 0, seed = 1; trial < 30; trial++) {
        make_field(&f, &seed);
        stage_field(*state, &f);
        const int nx = f.desc.size[0], ny = f.desc.size[1];
        float *depths = draw_map(*state, 3 * nx, 3 * ny, f.desc.cell_m[0]);
        for (int n = 0; n < 9 * nx * ny; n++) {
            const int i = n % (3 * nx), j = 3 * ny - 1 - n / (3 * nx);
            const bool has_cloud = f.is_periodic || (i / nx == 1 && j / ny == 1);
            const double expected = has_cloud ? column_depth(i % nx, j % ny) : 0.0;
            CHECK_NEAR(depths[n], expected, 1e-3 + 1e-3 * expected);
        }
        free(depths);
    }
}

/* Along a ray that starts at the camera, over an Earth without air. */
static double integrate(const wk_camera *camera, double heading_deg, double pitch_deg)
{
    const double step_m = 0.5, level = cos(pitch_deg * WK_RAD_PER_DEG);
    double depth = 0.0;
    for (int i = 0;; i++) {
        const double t_m = (i + 0.5) * step_m, run_m = t_m * level;
        const double at_m[3] = {run_m * sin(heading_deg * WK_RAD_PER_DEG),
                                run_m * cos(heading_deg * WK_RAD_PER_DEG),
                                camera->altitude_m + t_m * sin(pitch_deg * WK_RAD_PER_DEG) +
                                    run_m * run_m / (2.0 * 6371e3)};
        if (at_m[2] > f.desc.corner_m[2] + side_m(&f, 2))
            return depth;
        depth += field_at(&f, at_m) * step_m;
    }
}

static void test_slanting_rays_leap_over_no_cloud(void **state)
{
    int cloudy = 0;
    for (uint64_t trial = 0, seed = 2; trial < 12; trial++) {
        make_field(&f, &seed);
        stage_field(*state, &f);
        const wk_world world =
            world_with(*state, OPTIONS("projection=panorama", "size=720x360", "look=180,0"));
        float *depths = draw_floats(world, WK_PASS_CLOUD_OPTICAL_DEPTH);
        for (int n = 0; n < 150; n++) {
            const int column = (int)random_between(&seed, 0, 720);
            const int row = (int)random_between(&seed, 0, 120);
            const double expected =
                integrate(&world.camera, 0.5 * (column + 0.5), 90.0 - 0.5 * (row + 0.5));
            CHECK_NEAR(depths[row * 720 + column], expected, 0.015 + 0.02 * expected);
            cloudy += expected > 0.1;
        }
        free(depths);
    }
    CHECK_BETWEEN(cloudy, 150, 1800);
}

/* Cloud in the north-east one of four columns, 100 m wide, from 1100 to 1200 m. */
static const float quarter_cells[12] = {[7] = 0.02f};
static const wk_volume_desc quarter = {.size = {2, 2, 3},
                                       .corner_m = {-100, -100, 1000},
                                       .cell_m = {100, 100, 100},
                                       .extinction_per_m = quarter_cells,
                                       .radius_um = 12};

static void test_keys_move_and_scale(void **state)
{
    static const struct {
        const char *keys;
        double east_m, north_m, base_m, top_m, depth;
    } cases[] = {
        {"", 50, 50, 1100, 1200, 2},
        {"east=0.2km, north=-100", 250, -50, 1100, 1200, 2},
        {"turn=90,east=100", 150, -50, 1100, 1200, 2},
        {"base=3000", 50, 50, 3000, 3100, 2},
        {"top=900,density=3", 50, 50, 800, 900, 6},
        {"base=500,top=700", 50, 50, 500, 700, 4},
        {"scale=3", 150, 150, 1100, 1400, 6},
        {"scale=3,optical-depth=5", 150, 150, 1100, 1400, 5},
    };
    for (int i = 0; i < WK_COUNT(cases); i++) {
        stage_volume(*state, &quarter, cases[i].keys);
        const wk_layer layer = resolved(*state).weather.layers[0];
        CHECK_NEAR(layer.base_m, cases[i].base_m, 1e-6);
        CHECK_NEAR(layer.top_m, cases[i].top_m, 1e-6);
        CHECK_NEAR(layer.optical_depth, cases[i].depth, 1e-5);
        CHECK_NEAR(layer.cover, 0.25, 0.0);
        CHECK_NEAR(layer.radius_um, 12.0, 0.0);
        float *depths = draw_map(*state, 8, 8, 100.0);
        const int pixel = (int)(4 - cases[i].north_m / 100) * 8 + (int)(4 + cases[i].east_m / 100);
        CHECK_NEAR(depths[pixel], cases[i].depth, 0.005);
        free(depths);
    }
}

static void test_a_placed_volume_stays_where_it_is(void **state)
{
    wk_volume_desc placed = quarter;
    placed.has_place = true;
    placed.lat_deg = 60.3 + 200.0 / 111417.0; /* metres in a degree there, on WGS 84 */
    placed.lon_deg = 8.49;
    stage_volume(*state, &placed, NULL);
    float *depths = draw_map(*state, 8, 8, 100.0);
    CHECK_NEAR(depths[1 * 8 + 4], 2.0, 0.01);
    free(depths);
    wk_scene_set(*state, "at", NULL, NULL);
    CHECK_NEAR(resolved(*state).camera.lat_deg, placed.lat_deg, 1e-9);
}

static void test_layers_add_up(void **state)
{
    wk_error err;
    wk_volume *second;
    stage_volume(*state, &quarter, NULL);
    CHECK_OK(wk_volume_create(&quarter, &second, &err), &err);
    CHECK_OK(wk_scene_add_volume(*state, second, "base=1150,density=2", &err), &err);
    CHECK_OK(wk_scene_set(*state, "cloud", "cirrostratus", &err), &err);
    float *all = draw_map(*state, 2, 2, 100.0);
    wk_scene_set(*state, "cloud", NULL, NULL);
    CHECK_OK(wk_scene_set(*state, "cloud", "cirrostratus", &err), &err);
    float *veil = draw_map(*state, 2, 2, 100.0);
    CHECK_BETWEEN(all[0], 0.1, 10.0);
    CHECK_NEAR(all[1] - all[0], 6.0, 0.3 + fabs((double)veil[1] - veil[0]));
    free(all);
    free(veil);
}

static void test_detail_keeps_the_mean(void **state)
{
    uint64_t seed = 3;
    f = (field){
        .desc = {
            {32, 32, 16}, {-800, -800, 1000}, {50, 50, 50}, NULL, f.values, 0, false, 0, 0, 0}};
    for (int i = 0; i < 12; i++)
        fill_boxes(&f, &seed);
    float *depths[2];
    for (int detail = 0; detail < 2; detail++) {
        stage_volume(*state, &f.desc, detail ? "periodic=1,detail=1" : "periodic=1");
        /* The lobes in one period make it several percent more or less, by chance. */
        depths[detail] = draw_map(*state, 128, 128, 112.5);
    }
    double plain = 0.0, detailed = 0.0, change = 0.0;
    for (int i = 0; i < 128 * 128; i++) {
        plain += depths[0][i];
        detailed += depths[1][i];
        change += fabs((double)depths[1][i] - depths[0][i]);
    }
    CHECK_NEAR(detailed / plain, 1.0, 0.04);
    CHECK_BETWEEN(change / plain, 0.05, 1.0);
    free(depths[0]);
    free(depths[1]);
}

static void check_refused(wk_volume_desc desc, const char *part)
{
    wk_error err;
    wk_volume *volume;
    check_failure(wk_volume_create(&desc, &volume, &err), &err, part);
    assert_null(volume);
}

#define CHECK_SPOILT(member, value, part)                                                          \
    do {                                                                                           \
        wk_volume_desc spoilt = quarter;                                                           \
        spoilt.member = value;                                                                     \
        check_refused(spoilt, part);                                                               \
    } while (0)

static void test_bad_arrays_are_named(void **state)
{
    (void)state;
    static const float negative[12] = {[5] = -1.0f}, undefined[12] = {NAN};
    static const double unsorted_m[3] = {1050, 1250, 1150};
    CHECK_SPOILT(size[0], 0, "0x2x3");
    CHECK_SPOILT(size[1], 5000, "4096");
    CHECK_SPOILT(cell_m[1], NAN, "y has cells of nan");
    CHECK_SPOILT(corner_m[2], 1e6, "z runs from");
    CHECK_SPOILT(levels_m, unsorted_m, "in order");
    CHECK_SPOILT(extinction_per_m, negative, "cell 1,0,1 is -1");
    CHECK_SPOILT(extinction_per_m, undefined, "is nan");
    CHECK_SPOILT(extinction_per_m, NULL, "NULL");
}

static void test_bad_keys_are_named(void **state)
{
    static const char *const cases[][2] = {
        {"a.nc:periodc=1", "did you mean periodic"},
        {"a.nc:periodic", "key=value"},
        {"a.nc:detail=2", "detail is 2"},
        {"a.nc:cover=0.5", "key is cover"},
        {"cumulus:periodic=1", "key is periodic"},
        {"a.nc:density=2,optical-depth=3", "one of"},
    };
    wk_error err;
    for (int i = 0; i < WK_COUNT(cases); i++)
        check_failure(wk_scene_set(*state, "cloud", cases[i][0], &err), &err, cases[i][1]);
    check_unresolvable(*state, OPTIONS("cloud=a.nc"), "a.nc is not loaded");
    stage_volume(*state, &quarter, "scale=1000");
    check_unresolvable(*state, OPTIONS("seed=0"), "would reach");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCENE_TEST(test_columns_keep_their_depth_and_repeat_if_asked),
        SCENE_TEST(test_slanting_rays_leap_over_no_cloud),
        SCENE_TEST(test_keys_move_and_scale),
        SCENE_TEST(test_a_placed_volume_stays_where_it_is),
        SCENE_TEST(test_layers_add_up),
        SCENE_TEST(test_detail_keeps_the_mean),
        SCENE_TEST(test_bad_arrays_are_named),
        SCENE_TEST(test_bad_keys_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
