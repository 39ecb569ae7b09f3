/* What the kernels promise a path tracer of a volume: its value, clear distances and bounds. */
#include "support/volume.h"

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
    CHECK_OK(wk_medium_build(device, &world, &view, &built.params, &err), &err);
    const size_t words = device->words[WK_BUFFER_cloud_volumes];
    built.buffers[WK_BUFFER_cloud_volumes] = malloc(sizeof(int32_t) * words);
    wk_device_read(device, WK_BUFFER_cloud_volumes, 0, words,
                   built.buffers[WK_BUFFER_cloud_volumes]);
    wk_device_destroy(device);
    launch = &built;
    return view.turn_deg * M_PI / 180.0;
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
        free(built.buffers[WK_BUFFER_cloud_volumes]);
    }
    CHECK_BETWEEN(long_leaps, 500, INFINITY);
}

int main(void)
{
    const struct CMUnitTest tests[] = {SCENE_TEST(test_values_clearances_and_bounds_are_true)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
