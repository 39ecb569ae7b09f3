/* What the kernels promise a path tracer of a volume: its value, clear distances and bounds. */
#include "support/volume.h"

#include "base/numbers.h"
#include "clouds/medium.h"
#include "device/cpu/lanes.h"
#include "render/camera.h"

#include "kernels/clouds/medium.h"

static field f;
static wk_launch built;

/* Builds the medium on a device, and brings it here for the kernels' functions. */
static double build(wk_scene *scene)
{
    wk_error err;
    wk_device *device;
    const wk_world world = resolved(scene);
    built = (wk_launch){0};
    const wk_footprint view = wk_camera_place(&world, &built.params);
    CHECK_OK(wk_cpu_device_create(1, &device, &err), &err);
    CHECK_OK(wk_medium_build(device, &world, &view, NULL, &built.params, &err), &err);
    static const wk_buffer read[] = {WK_BUFFER_cloud_volumes, WK_BUFFER_cloud_noise};
    for (int i = 0; i < WK_COUNT(read); i++) {
        const size_t words = device->words[read[i]];
        built.buffers[read[i]] = malloc(sizeof(int32_t) * (words + 1));
        if (words)
            wk_device_read(device, read[i], 0, words, built.buffers[read[i]]);
    }
    wk_device_destroy(device);
    launch = &built;
    return view.turn_deg * M_PI / 180.0;
}

static void release(void)
{
    free(built.buffers[WK_BUFFER_cloud_volumes]);
    free(built.buffers[WK_BUFFER_cloud_noise]);
}

static v3 on_plane(const double v[3], double turn)
{
    return xyz((float)(v[0] * cos(turn) + v[1] * sin(turn)),
               (float)(v[1] * cos(turn) - v[0] * sin(turn)), (float)v[2]);
}

/* The largest extinction on a stretch, but for the hair by which kernels overshoot its end. */
static double most_along(const double from_m[3], const double way[3], double length_m)
{
    double most = 0.0;
    for (int i = 0; i <= 100; i++) {
        const double t_m = fmax(fmin(length_m, 5000.0) - 0.05, 0.0) * i / 100.0;
        most =
            fmax(most, field_at(&f, (double[]){from_m[0] + t_m * way[0], from_m[1] + t_m * way[1],
                                               from_m[2] + t_m * way[2]}));
    }
    return most;
}

/* Returns the clear distance. */
static double check_point(uint64_t *seed, double turn)
{
    const wk_cloud_layer *layer = &P.medium.layers[0];
    const double at_m[3] = {random_between(seed, -0.7, 0.7) * side_m(&f, 0),
                            random_between(seed, -0.7, 0.7) * side_m(&f, 1),
                            random_between(seed, layer->bottom_m, layer->top_m)};
    const double up = random_between(seed, -1, 1), bearing = random_between(seed, 0, 2 * M_PI);
    const double way[3] = {sqrt(1 - up * up) * sin(bearing), sqrt(1 - up * up) * cos(bearing), up};

    const cloud c = layer_at(0, on_plane(at_m, turn), splat(0.0f), ALL_LANES);
    CHECK_NEAR(c.extinction_per_m[0], field_at(&f, at_m), 1e-6);
    CHECK_BETWEEN(c.extinction_per_m[0], 0.0, layer->most_per_m);
    if (c.clear_m[0] > 0.0f) {
        CHECK_NEAR(most_along(at_m, way, c.clear_m[0]), 0.0, 0.0);
        CHECK_NEAR(c.inside_m[0], -c.clear_m[0], 0.0);
    }
    const volume_bound bound = volume_bound_along(0, on_plane(at_m, turn), on_plane(way, turn));
    CHECK_BETWEEN(bound.holds_m[0], 1e-3, INFINITY);
    CHECK_BETWEEN(most_along(at_m, way, bound.holds_m[0]), 0.0,
                  bound.most_per_m[0] + 1e-3 * layer->most_per_m);
    return c.clear_m[0];
}

static void test_values_clearances_and_bounds_are_true(void **state)
{
    int long_leaps = 0;
    for (uint64_t trial = 0, seed = 4; trial < 40; trial++) {
        make_field(&f, &seed);
        stage_field(*state, &f);
        const double turn = build(*state);
        for (int i = 0; i < 600; i++)
            long_leaps += check_point(&seed, turn) > 100.0 && f.is_periodic;
        release();
    }
    CHECK_BETWEEN(long_leaps, 500, INFINITY);
}

static v3 random_point(uint64_t *seed, double reach_m)
{
    const wk_cloud_layer *layer = &P.medium.layers[0];
    return xyz((float)random_between(seed, -reach_m, reach_m),
               (float)random_between(seed, -reach_m, reach_m),
               (float)random_between(seed, layer->bottom_m, layer->top_m));
}

static void check_detail_along(v3 from, v3 way)
{
    const wk_cloud_layer *layer = &P.medium.layers[0];
    const float clear_m = layer_at(0, from, splat(0.0f), ALL_LANES).clear_m[0];
    const volume_bound bound = volume_bound_along(0, from, way);
    CHECK_BETWEEN(bound.most_per_m[0], 0.0, layer->most_per_m);
    const float length_m = fminf(fmaxf(clear_m, bound.holds_m[0]), 3000.0f);
    for (int i = 0; i < 30; i++) {
        const float t_m = fmaxf(length_m - 0.1f, 0.0f) * (float)i / 29.0f;
        const v3 p = add_scaled(from, way, splat(t_m));
        if (in_slab(0, p.z)[0])
            CHECK_BETWEEN(layer_at(0, p, splat(0.0f), ALL_LANES).extinction_per_m[0], 0.0,
                          t_m < clear_m ? 0.0 : bound.most_per_m[0]);
    }
}

/* Detail moves water about, by up to a cell, so the field itself is no reference for its bounds. */
static void test_detail_keeps_the_water_and_the_bounds(void **state)
{
    static const char *const keys[] = {"detail=1,periodic=1,genus=cumulus,density=3",
                                       "detail=1,periodic=1,genus=stratus,density=0.1"};
    for (uint64_t trial = 0, seed = 5; trial < 2; trial++) {
        f = (field){.desc = {.size = {32, 32, 16},
                             .corner_m = {-800, -800, 1000},
                             .cell_m = {50, 50, 50},
                             .extinction_per_m = f.values}};
        for (int i = 0; i < 40; i++)
            fill_boxes(&f, &seed);
        stage_volume(*state, &f.desc, keys[trial]);
        build(*state);
        const wk_cloud_layer *layer = &P.medium.layers[0];
        double given = 0.0, drawn = 0.0, blurred = 0.0;
        const int points = 100000;
        for (int i = 0; i < 32 * 32 * 16; i++)
            given += f.values[i] * (trial ? 0.1 : 3.0) * 50.0 / (32 * 32);
        for (int i = 0; i < points; i++) {
            const v3 p = random_point(&seed, 8000.0);
            drawn += layer_at(0, p, splat(0.0f), ALL_LANES).extinction_per_m[0];
            blurred += layer_at(0, p, splat(500.0f), ALL_LANES).extinction_per_m[0];
            if (i < 1500)
                check_detail_along(
                    p, unit(subtract(random_point(&seed, 400.0), random_point(&seed, 400.0))));
        }
        /* The sampling's own error is about 1%. */
        CHECK_NEAR(drawn * layer->depth_m / points / given, 1.0, 0.04);
        CHECK_NEAR(blurred * layer->depth_m / points / given, 1.0, 0.04);
        release();
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {SCENE_TEST(test_values_clearances_and_bounds_are_true),
                                       SCENE_TEST(test_detail_keeps_the_water_and_the_bounds)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
