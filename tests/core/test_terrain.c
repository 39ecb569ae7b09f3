/* The terrain as drawn, against shapes whose depths and shadows follow from geometry. */
#include "base/geodesy.h"
#include "base/numbers.h"
#include "support/render.h"

#define WIDTH 240
#define HEIGHT 160
#define PIXELS (WIDTH * HEIGHT)
#define PLAIN_M 500.0

/* Of the Earth as rays near the ground see it. */
#define RADIUS_M (6371e3 / (1.0 - 0.13))

/* Heights as a function of metres east and north of 0 N, 0 E, which is also the anchor. */
typedef struct {
    double (*height_m)(double x_m, double y_m);
    double half_side_m;
    wk_terrain_source source;
} land;

static wk_status read_land(void *user, const wk_grid *grid, float *heights_m, wk_error *err)
{
    (void)err;
    const land *l = user;
    for (int row = 0; row < grid->rows; row++) {
        for (int column = 0; column < grid->columns; column++) {
            const double x_m = grid->x_m + column * grid->cell_m;
            const double y_m = grid->y_m + row * grid->cell_m;
            *heights_m++ =
                fmax(fabs(x_m), fabs(y_m)) > l->half_side_m ? NAN : (float)l->height_m(x_m, y_m);
        }
    }
    return WK_OK;
}

static wk_status refuse(void *user, const wk_grid *grid, float *heights_m, wk_error *err)
{
    if (grid->cell_m > 100.0)
        return read_land(user, grid, heights_m, err);
    snprintf(err->message, sizeof err->message, "the disk is gone");
    return WK_ERR_INPUT;
}

/* A level view to the north from the middle of the land, under a clear sky. */
static wk_world world_on(void **state, land *l, double resolution_m, double above_m)
{
    clear_scene(*state);
    wk_world world = world_with(*state, OPTIONS("terrain=flat", "at=0,0", "weather=clear",
                                                "look=0,0", "sun=270,45", "size=240x160"));
    const double half_deg = l->half_side_m / 110e3;
    l->source = (wk_terrain_source){.read = read_land,
                                    .user = l,
                                    .south_deg = -half_deg,
                                    .north_deg = half_deg,
                                    .west_deg = -half_deg,
                                    .east_deg = half_deg,
                                    .resolution_m = resolution_m};
    world.terrain = &l->source;
    world.camera.ground_m = l->height_m(0.0, 0.0);
    world.camera.altitude_m = world.camera.ground_m + above_m;
    return world;
}

static wk_world map_of(void **state, land *l, double resolution_m, double extent_m)
{
    wk_world world = world_on(state, l, resolution_m, 20e3);
    world.camera.projection = WK_MAP;
    world.camera.extent_m = extent_m;
    return world;
}

static wk_offset map_place(const wk_world *world, int pixel)
{
    const int column = pixel % WIDTH, row = pixel / WIDTH;
    const double pixel_m = world->camera.extent_m / WIDTH;
    return (wk_offset){(column + 0.5 - 0.5 * WIDTH) * pixel_m,
                       (0.5 * HEIGHT - row - 0.5) * pixel_m};
}

/* For the caller to free. */
static float *map_heights_m(wk_world world)
{
    float *heights_m = draw_floats(world, WK_PASS_DEPTH);
    for (int i = 0; i < PIXELS; i++)
        heights_m[i] = (float)world.camera.altitude_m - heights_m[i];
    return heights_m;
}

static void draw_classes(wk_world world, uint8_t classes[PIXELS])
{
    wk_error err;
    wk_renderer *renderer;
    CHECK_OK(wk_renderer_create(&(wk_renderer_desc){WK_DEVICE_CPU, 0}, &renderer, &err), &err);
    world.passes = 1u << WK_PASS_CLASS;
    CHECK_OK(wk_render(renderer, &world, &err), &err);
    memcpy(classes, wk_renderer_image(renderer, WK_PASS_CLASS).pixels, PIXELS);
    wk_renderer_destroy(renderer);
}

static double plain(double x_m, double y_m)
{
    (void)x_m, (void)y_m;
    return PLAIN_M;
}

static double holed_plain(double x_m, double y_m)
{
    return hypot(x_m - 1500.0, y_m) < 900.0 ? NAN : PLAIN_M;
}

static double hill(double x_m, double y_m)
{
    return PLAIN_M + 900.0 * exp(-pow(hypot(x_m - 500.0, y_m - 6000.0) / 1500.0, 2.0));
}

/* 400 m high along x = -3000, with slopes of 45 degrees. */
static double ridge(double x_m, double y_m)
{
    (void)y_m;
    return PLAIN_M + fmax(400.0 - fabs(x_m + 3000.0), 0.0);
}

static double ramp(double x_m, double y_m)
{
    return 2500.0 + 0.3 * x_m + 0.1 * y_m;
}

static double holed_ramp(double x_m, double y_m)
{
    return hypot(x_m - 1500.0, y_m) < 400.0 ? NAN : ramp(x_m, y_m);
}

static double island(double x_m, double y_m)
{
    return fmax(600.0 - 0.2 * hypot(x_m, y_m), 0.0);
}

static double crater(double x_m, double y_m)
{
    return PLAIN_M + 0.2 * fmax(hypot(x_m, y_m) - 1500.0, 0.0);
}

static double mesa(double x_m, double y_m)
{
    return 4.0 * PLAIN_M - crater(x_m, y_m) + 2000.0;
}

/* By small steps along a ray of a level view to the north, over a sphere. */
static double true_depth_m(const wk_world *world, const land *l, int pixel, double far_m)
{
    const int column = pixel % WIDTH, row = pixel / WIDTH;
    const double scale = 2.0 * tan(0.5 * world->camera.fov_deg * WK_RAD_PER_DEG) / WIDTH;
    const double right = (column + 0.5 - 0.5 * WIDTH) * scale,
                 up = (0.5 * HEIGHT - row - 0.5) * scale;
    for (int step = 1; step * 2.0 < far_m; step++) {
        const double y_m = step * 2.0, x_m = right * y_m;
        const double z_m = RADIUS_M + world->camera.altitude_m + up * y_m;
        if (sqrt(x_m * x_m + y_m * y_m + z_m * z_m) - RADIUS_M < l->height_m(x_m, y_m))
            return y_m * sqrt(1.0 + right * right + up * up);
    }
    return INFINITY;
}

static void depths_match_a_hill(void **state)
{
    land l = {.height_m = hill, .half_side_m = 30e3};
    const wk_world world = world_on(state, &l, 1.0, 300.0);
    float *depths_m = draw_floats(world, WK_PASS_DEPTH);
    uint64_t seed = 1;
    int hits = 0, wrong = 0;
    for (int n = 0; n < 600; n++) {
        const int pixel = (int)(test_random(&seed) * PIXELS);
        const double expected_m = true_depth_m(&world, &l, pixel, 12e3);
        hits += isfinite(expected_m);
        /* Rays that graze the outline may fall on either side of it. */
        wrong += isfinite(expected_m) ? !(fabs(depths_m[pixel] / expected_m - 1.0) < 0.01)
                                      : depths_m[pixel] < 11.9e3;
    }
    CHECK_BETWEEN(hits, 250, 450);
    CHECK_BETWEEN(wrong, 0, 4);
    free(depths_m);
}

static void the_horizon_dips_and_has_no_holes(void **state)
{
    land l = {.height_m = plain, .half_side_m = 10e3};
    const double heights_m[] = {100.0, 2000.0, 30e3};
    for (int n = 0; n < 2 * WK_COUNT(heights_m); n++) {
        wk_world world = world_on(state, &l, 30.0, heights_m[n / 2]);
        world.terrain = n % 2 ? NULL : world.terrain;
        world.camera.fov_deg = 20.0;
        float *depths_m = draw_floats(world, WK_PASS_DEPTH);
        int sky_rows = 0;
        while (sky_rows < HEIGHT && isinf(depths_m[sky_rows * WIDTH + WIDTH / 2]))
            sky_rows++;
        /* From 30 km, most of the ray's path is in air too thin to bend it. */
        const double radius_m = heights_m[n / 2] > 10e3 ? 6371e3 * 1.04 : RADIUS_M;
        const double dip = acos(radius_m / (radius_m + heights_m[n / 2]));
        CHECK_NEAR(sky_rows, 0.5 * HEIGHT + 0.5 * WIDTH * tan(dip) / tan(10.0 * WK_RAD_PER_DEG),
                   1.0);
        for (int i = (sky_rows + 2) * WIDTH; i < PIXELS; i++)
            assert_true(depths_m[i] < depths_m[i - WIDTH]);
        free(depths_m);
    }
}

static void flat_data_stays_flat_through_voids_and_past_its_edge(void **state)
{
    land l = {.height_m = holed_plain, .half_side_m = 4e3};
    const double extents_m[] = {300.0, 12e3, 200e3};
    for (int n = 0; n < WK_COUNT(extents_m); n++) {
        const wk_world world = map_of(state, &l, 90.0, extents_m[n]);
        float *heights_m = map_heights_m(world);
        uint8_t classes[PIXELS];
        draw_classes(world, classes);
        for (int i = 0; i < PIXELS; i++) {
            CHECK_NEAR(heights_m[i], PLAIN_M, 0.01);
            assert_int_equal(classes[i], WK_CLASS_LAND);
        }
        free(heights_m);
    }
}

static void relief_roughens_a_slope_but_keeps_its_mean(void **state)
{
    land l = {.height_m = ramp, .half_side_m = 5e3};
    const wk_world world = map_of(state, &l, 90.0, 2000.0);
    float *heights_m = map_heights_m(world);
    double sum_m = 0.0, squares_m2 = 0.0;
    for (int i = 0; i < PIXELS; i++) {
        const wk_offset at = map_place(&world, i);
        const double added_m = heights_m[i] - ramp(at.east_m, at.north_m);
        CHECK_NEAR(added_m, 0.0, 20.0);
        sum_m += added_m;
        squares_m2 += added_m * added_m;
    }
    CHECK_NEAR(sum_m / PIXELS, 0.0, 0.5);
    CHECK_BETWEEN(sqrt(squares_m2 / PIXELS), 1.0, 6.0);
    free(heights_m);
}

static void relief_follows_the_place_and_the_seed(void **state)
{
    land l = {.height_m = ramp, .half_side_m = 5e3};
    wk_world world = map_of(state, &l, 90.0, 2400.0);
    float *first_m = map_heights_m(world);
    const int shift = 37;
    const wk_place moved = wk_unproject((wk_place){0.0, 0.0}, (wk_offset){10.0 * shift, 0.0});
    world.camera.lon_deg = moved.lon_deg;
    float *moved_m = map_heights_m(world);
    world.seed++;
    float *reseeded_m = map_heights_m(world);
    double change_m = 0.0;
    for (int i = 0; i < PIXELS; i++) {
        if (i % WIDTH < WIDTH - shift)
            CHECK_NEAR(moved_m[i], first_m[i + shift], 0.05);
        change_m += fabs((double)reseeded_m[i] - moved_m[i]) / PIXELS;
    }
    assert_true(change_m > 1.0);
    free(first_m);
    free(moved_m);
    free(reseeded_m);
}

static void a_void_in_a_slope_is_bridged(void **state)
{
    land l = {.height_m = holed_ramp, .half_side_m = 5e3};
    const wk_world world = map_of(state, &l, 30.0, 6000.0);
    float *heights_m = map_heights_m(world);
    for (int i = 0; i < PIXELS; i++) {
        const wk_offset at = map_place(&world, i);
        /* The ramp rises 250 m across the void. */
        CHECK_NEAR(heights_m[i], ramp(at.east_m, at.north_m), 100.0);
    }
    free(heights_m);
}

static void land_fades_past_the_edge_with_no_cliff(void **state)
{
    const double half_sides_m[] = {150.0, 5e3}, extents_m[] = {1.2e3, 20e3, 160e3};
    for (int n = 0; n < 6; n++) {
        land l = {.height_m = ramp, .half_side_m = half_sides_m[n / 3]};
        const wk_world world = map_of(state, &l, 30.0, extents_m[n % 3]);
        float *heights_m = map_heights_m(world);
        const double pixel_m = world.camera.extent_m / WIDTH;
        for (int i = 0; i < PIXELS - WIDTH; i++) {
            CHECK_NEAR((heights_m[i + WIDTH] - heights_m[i]) / pixel_m, 0.0, 1.6);
            if (i % WIDTH > 0)
                CHECK_NEAR((heights_m[i] - heights_m[i - 1]) / pixel_m, 0.0, 1.6);
        }
        /* The ramp runs from 500 to 4500 m, and far off the land is like its low part. */
        if (n == 5)
            CHECK_BETWEEN(heights_m[PIXELS / 2 + WIDTH - 1], 500.0, 1600.0);
        free(heights_m);
    }
}

static void shadows_are_as_long_as_the_sun_is_low(void **state)
{
    land l = {.height_m = ridge, .half_side_m = 30e3};
    const double elevations_deg[] = {30.0, 12.0, 4.0};
    for (int n = 0; n < WK_COUNT(elevations_deg); n++) {
        wk_world world = map_of(state, &l, 1.0, 8000.0);
        world.camera.altitude_m = 1000.0;
        world.sun.elevation_deg = elevations_deg[n];
        float *sun = draw_floats(world, WK_PASS_SUN_VISIBILITY);
        const float *row = sun + PIXELS / 2;
        double shade_m = 0.0;
        for (int i = 0; i < WIDTH; i++) {
            shade_m += (1.0 - row[i]) * 8000.0 / WIDTH;
            if (map_place(&world, i).east_m < -3050.0)
                assert_true(row[i] == 1.0f);
        }
        /* Refraction lifts the sun by about a minute of arc over the tangent of its elevation.
         * The grid may miss the crest by half a cell. */
        const double lifted_deg =
            elevations_deg[n] + 0.014 / tan(elevations_deg[n] * WK_RAD_PER_DEG);
        CHECK_NEAR(shade_m * tan(lifted_deg * WK_RAD_PER_DEG), 400.0, 35.0);
        free(sun);
    }
}

static void a_grazing_sun_leaves_no_specks_on_open_ground(void **state)
{
    land l = {.height_m = hill, .half_side_m = 30e3};
    wk_world world = world_on(state, &l, 1.0, 300.0);
    world.sun = (wk_sun){.azimuth_deg = 180.0, .elevation_deg = 1.0, .distance_au = 1.0};
    float *sun = draw_floats(world, WK_PASS_SUN_VISIBILITY);
    for (int i = 100 * WIDTH; i < PIXELS; i++)
        CHECK_NEAR(sun[i], 1.0, 1e-3);
    free(sun);
}

static void the_sea_is_level_and_goes_on_past_the_edge(void **state)
{
    land l = {.height_m = island, .half_side_m = 6e3};
    const double extents_m[] = {8e3, 150e3};
    for (int n = 0; n < WK_COUNT(extents_m); n++) {
        const wk_world world = map_of(state, &l, 90.0, extents_m[n]);
        float *heights_m = map_heights_m(world);
        uint8_t classes[PIXELS];
        draw_classes(world, classes);
        const double blur_m = 150.0 + 3.0 * extents_m[n] / WIDTH;
        for (int i = 0; i < PIXELS; i++) {
            const wk_offset at = map_place(&world, i);
            const double offshore_m = hypot(at.east_m, at.north_m) - 3000.0;
            if (fabs(offshore_m) > blur_m)
                assert_int_equal(classes[i], offshore_m > 0.0 ? WK_CLASS_WATER : WK_CLASS_LAND);
            if (offshore_m > blur_m)
                CHECK_NEAR(heights_m[i], 0.0, 0.01);
        }
        free(heights_m);
    }
}

/* The coarsest grid of a draft is coarser than that of a fine picture. */
static void invented_land_is_the_same_at_any_quality(void **state)
{
    land l = {.height_m = ridge, .half_side_m = 3e3};
    float *depths_m[2];
    for (int k = 0; k < 2; k++) {
        wk_world world = world_on(state, &l, 90.0, 3000.0);
        world.camera.pitch_deg = -30.0;
        world.camera.fov_deg = 40.0;
        world.quality = k ? WK_QUALITY_DRAFT : WK_QUALITY_HIGH;
        depths_m[k] = draw_floats(world, WK_PASS_DEPTH);
    }
    double sum_m = 0.0;
    for (int i = 0; i < PIXELS; i++)
        sum_m += fabsf(depths_m[0][i] - depths_m[1][i]);
    CHECK_BETWEEN(sum_m / PIXELS, 0.0, 5.0);
    free(depths_m[0]);
    free(depths_m[1]);
}

static void only_level_ground_in_a_basin_is_a_lake(void **state)
{
    land lands[] = {{.height_m = crater}, {.height_m = mesa}, {.height_m = ridge}};
    for (int n = 0; n < WK_COUNT(lands); n++) {
        lands[n].half_side_m = 8e3;
        uint8_t classes[PIXELS];
        draw_classes(map_of(state, &lands[n], 30.0, 6000.0), classes);
        double water_m2 = 0.0;
        for (int i = 0; i < PIXELS; i++)
            water_m2 += classes[i] == WK_CLASS_WATER ? 25.0 * 25.0 : 0.0;
        const double expected_m2 = n == 0 ? WK_PI * 1500.0 * 1500.0 : 0.0;
        CHECK_NEAR(water_m2, expected_m2, 0.03 * expected_m2);
    }
}

static void a_low_eye_keeps_its_height(void **state)
{
    land l = {.height_m = ramp, .half_side_m = 5e3};
    for (uint64_t seed = 0; seed < 6; seed++) {
        wk_world world = world_on(state, &l, 90.0, 2.0);
        world.seed = seed;
        world.camera.pitch_deg = -90.0;
        float *depths_m = draw_floats(world, WK_PASS_DEPTH);
        CHECK_BETWEEN(depths_m[PIXELS / 2 + WIDTH / 2], 1.9, 3.0);
        free(depths_m);
    }
}

static double knife_edge(double x_m, double y_m)
{
    (void)x_m;
    return PLAIN_M + fmax(900.0 - 3.5 * fabs(y_m - 1500.0), 0.0);
}

/* Every ray that is 60 m under the crest meets it. */
static void no_ray_leaps_a_steep_ridge(void **state)
{
    land l = {.height_m = knife_edge, .half_side_m = 4e3};
    wk_world world = world_on(state, &l, 5.0, 840.0);
    float *depths_m = draw_floats(world, WK_PASS_DEPTH);
    for (int i = PIXELS / 2; i < PIXELS; i++)
        CHECK_BETWEEN(depths_m[i], 1000.0, 2000.0);
    free(depths_m);
}

static void a_failing_source_fails_the_frame(void **state)
{
    land l = {.height_m = ramp, .half_side_m = 5e3};
    const wk_world world = world_on(state, &l, 30.0, 2.0);
    l.source.read = refuse;
    wk_error err;
    wk_renderer *renderer;
    CHECK_OK(wk_renderer_create(&(wk_renderer_desc){WK_DEVICE_CPU, 0}, &renderer, &err), &err);
    check_failure(wk_render(renderer, &world, &err), &err, "the disk is gone");
    wk_renderer_destroy(renderer);
}

static void the_built_in_view_is_mostly_sky_over_land_and_a_lake(void **state)
{
    uint8_t classes[PIXELS];
    draw_classes(world_with(*state, OPTIONS("weather=clear", "size=240x160")), classes);
    double shares[3] = {0};
    for (int i = 0; i < PIXELS; i++)
        shares[classes[i] % 3] += 1.0 / PIXELS;
    CHECK_BETWEEN(shares[WK_CLASS_SKY], 0.5, 0.7);
    CHECK_BETWEEN(shares[WK_CLASS_WATER], 0.005, 0.1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCENE_TEST(depths_match_a_hill),
        SCENE_TEST(the_horizon_dips_and_has_no_holes),
        SCENE_TEST(flat_data_stays_flat_through_voids_and_past_its_edge),
        SCENE_TEST(relief_roughens_a_slope_but_keeps_its_mean),
        SCENE_TEST(relief_follows_the_place_and_the_seed),
        SCENE_TEST(a_void_in_a_slope_is_bridged),
        SCENE_TEST(land_fades_past_the_edge_with_no_cliff),
        SCENE_TEST(shadows_are_as_long_as_the_sun_is_low),
        SCENE_TEST(a_grazing_sun_leaves_no_specks_on_open_ground),
        SCENE_TEST(the_sea_is_level_and_goes_on_past_the_edge),
        SCENE_TEST(invented_land_is_the_same_at_any_quality),
        SCENE_TEST(only_level_ground_in_a_basin_is_a_lake),
        SCENE_TEST(no_ray_leaps_a_steep_ridge),
        SCENE_TEST(a_low_eye_keeps_its_height),
        SCENE_TEST(a_failing_source_fails_the_frame),
        SCENE_TEST(the_built_in_view_is_mostly_sky_over_land_and_a_lake),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
