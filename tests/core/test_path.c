/* How the path tracer behaves: on any device, at any size, and in what it reports. */
#include "support/paths.h"

#define WIDTH 37 /* no multiple of a packet */
#define HEIGHT 21
#define PIXELS (WIDTH * HEIGHT)

typedef struct picture {
    float radiance[3 * PIXELS];
    uint8_t colour[3 * PIXELS];
    wk_noise noise;
    int reports;
    double share_done;
} picture;

static picture first, second;

static void note_progress(void *context, double share_done)
{
    picture *out = context;
    CHECK_BETWEEN(share_done, out->share_done, 1.0);
    out->share_done = share_done;
    out->reports++;
}

static void draw(wk_world world, wk_renderer_desc desc, picture *out)
{
    wk_error err;
    wk_renderer *renderer;
    CHECK_OK(wk_renderer_create(&desc, &renderer, &err), &err);
    *out = (picture){0};
    wk_renderer_set_progress(renderer, note_progress, out);
    world.passes = 1u << WK_PASS_COLOR | 1u << WK_PASS_RADIANCE;
    CHECK_OK(wk_render(renderer, &world, &err), &err);
    memcpy(out->radiance, wk_renderer_image(renderer, WK_PASS_RADIANCE).pixels,
           sizeof out->radiance);
    memcpy(out->colour, wk_renderer_image(renderer, WK_PASS_COLOR).pixels, sizeof out->colour);
    out->noise = wk_renderer_stats(renderer)->noise;
    wk_renderer_destroy(renderer);
}

static double mean_luminance(const picture *drawn)
{
    double sum = 0.0;
    for (int i = 0; i < PIXELS; i++)
        sum += luminance_at(drawn->radiance, i);
    return sum / PIXELS;
}

/* Mountains under heaps and a veil. */
static wk_world busy_world(wk_scene *scene)
{
    return world_with(scene, OPTIONS("weather=ZZZZ 211200Z 24012KT 9999 SCT040 SCT250 20/10 Q1015",
                                     "terrain=builtin", "size=37x21", "quality=draft",
                                     "lighting=path", "samples=24"));
}

static void test_threads_change_no_byte(void **state)
{
    const wk_world world = busy_world(*state);
    draw(world, (wk_renderer_desc){WK_DEVICE_CPU, 1}, &first);
    draw(world, (wk_renderer_desc){WK_DEVICE_CPU, 7}, &second);
    assert_memory_equal(first.radiance, second.radiance, sizeof first.radiance);
    assert_memory_equal(first.colour, second.colour, sizeof first.colour);
    for (int i = 0; i < 3 * PIXELS; i++)
        CHECK_BETWEEN(first.radiance[i], 0.0, 1e10);
}

/* Rounding sends paths different ways, so only the means can agree. */
static void test_the_gpu_agrees(void **state)
{
    need_gpu();
    const wk_world world = busy_world(*state);
    draw(world, (wk_renderer_desc){WK_DEVICE_CPU, 0}, &first);
    draw(world, (wk_renderer_desc){WK_DEVICE_GPU, 0}, &second);
    CHECK_BETWEEN(first.noise.mean_error, 0.0, 0.025);
    CHECK_NEAR(mean_luminance(&second) / mean_luminance(&first), 1.0, 4.0 * first.noise.mean_error);
}

static void test_the_reported_error_is_the_scatter_between_seeds(void **state)
{
    add_step_cloud(*state);
    wk_world world = world_with(
        *state, OPTIONS(BARE, "sun=270,30", "projection=map", "size=37x21", "samples=50"));
    draw(world, (wk_renderer_desc){WK_DEVICE_CPU, 0}, &first);
    world.seed++;
    draw(world, (wk_renderer_desc){WK_DEVICE_CPU, 0}, &second);
    double variance = 0.0;
    for (int i = 0; i < PIXELS; i++)
        variance += pow(luminance_at(first.radiance, i) - luminance_at(second.radiance, i), 2.0) /
                    (2.0 * PIXELS);
    assert_int_equal(first.noise.samples, 50);
    CHECK_NEAR(sqrt(variance) / mean_luminance(&first) / first.noise.pixel_error, 1.0, 0.1);
    CHECK_NEAR(first.noise.mean_error, first.noise.pixel_error / sqrt(PIXELS), 1e-9);
}

/* Paths in so thick a cloud outlast many dispatches. Over white ground, the light that comes back
 * is the same however thick it is, but for a few percent. */
static void test_the_longest_paths_keep_their_light(void **state)
{
    add_slab(*state, 150.0);
    const wk_world world =
        world_with(*state, OPTIONS(BARE, "ground-albedo=1", "phase=hg:0", "sun=0,90",
                                   "projection=map", "size=37x21", "samples=32"));
    draw(world, (wk_renderer_desc){WK_DEVICE_CPU, 0}, &first);
    /* The half space of Chandrasekhar 1960, section 33, where H(1) = 2.9078. */
    CHECK_NEAR(reflectivity(&world, first.radiance), 2.9078 * 2.9078 / 8.0, 0.04);
    CHECK_BETWEEN(first.reports, 3, INFINITY);
    CHECK_NEAR(first.share_done, 1.0, 0.0);
}

/* Were a bound of a layer's extinction or clear space wrong, paths would slip through its cloud.
 * Droplets this sharp send nothing straight back, which leaves the ground's light. */
static void test_paths_meet_the_cloud_that_the_passes_measure(void **state)
{
    static const char *const clouds[] = {"cloud=cumulus:cover=0.5,optical-depth=2",
                                         "cloud=stratocumulus:cover=0.7,optical-depth=1",
                                         "cloud=cirrus:cover=0.8,optical-depth=0.5"};
    for (int i = 0; i < WK_COUNT(clouds); i++) {
        clear_scene(*state);
        wk_world world =
            world_with(*state, OPTIONS(BARE, clouds[i], "ground-albedo=1", "sun=0,90",
                                       "phase=hg:0.95", "orders=1", "samples=2", "projection=map",
                                       "extent=6km", "size=2048x32"));
        float *radiance = draw_floats(world, WK_PASS_RADIANCE);
        float *depths = draw_floats(world, WK_PASS_CLOUD_OPTICAL_DEPTH);
        double through = 0.0;
        for (int k = 0; k < 2048 * 32; k++)
            through += exp(-2.0 * depths[k]) / (2048 * 32);
        CHECK_BETWEEN(through, 0.1, 0.9);
        CHECK_NEAR(reflectivity(&world, radiance), through, 0.015);
        free(radiance);
        free(depths);
    }
}

static void test_a_picture_of_several_bands_is_whole(void **state)
{
    const wk_world world =
        world_with(*state, OPTIONS(BARE, "weather=clear", "ground-albedo=0.5", "sun=0,90",
                                   "projection=map", "extent=1km", "size=4099x257", "samples=1"));
    float *radiance = draw_floats(world, WK_PASS_RADIANCE);
    for (int i = 0; i < 4099 * 257; i++)
        CHECK_NEAR(luminance_at(radiance, i), 0.5 / WK_PI, 1e-5);
    free(radiance);
}

static void test_samples_follow_the_quality(void **state)
{
    draw(world_with(*state, OPTIONS(BARE, "weather=clear", "size=37x21", "quality=draft")),
         (wk_renderer_desc){WK_DEVICE_CPU, 0}, &first);
    assert_int_equal(first.noise.samples, 16);
    draw(world_with(*state, OPTIONS("samples=1")), (wk_renderer_desc){WK_DEVICE_CPU, 0}, &first);
    assert_true(isnan(first.noise.pixel_error));

    draw(world_with(*state, OPTIONS("lighting=multiple")), (wk_renderer_desc){WK_DEVICE_CPU, 0},
         &first);
    assert_int_equal(first.noise.samples, 0);
    assert_true(has_note(*state, wk_scene_warning, "--samples has no effect without --lighting"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCENE_TEST(test_threads_change_no_byte),
        SCENE_TEST(test_the_gpu_agrees),
        SCENE_TEST(test_the_reported_error_is_the_scatter_between_seeds),
        SCENE_TEST(test_the_longest_paths_keep_their_light),
        SCENE_TEST(test_paths_meet_the_cloud_that_the_passes_measure),
        SCENE_TEST(test_a_picture_of_several_bands_is_whole),
        SCENE_TEST(test_samples_follow_the_quality),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
