/* The splatting kernel alone, on a band that the test fills. */
#include "base/numbers.h"
#include "splats/splats.h"
#include "support/check.h"

#define WIDTH 75
#define HEIGHT 62
#define PIXELS (WIDTH * HEIGHT)

static void add(wk_splats *splats, wk_splat splat)
{
    wk_splat *to = wk_splats_extend(splats, 1);
    assert_non_null(to);
    *to = splat;
}

/* The red of an even background with the splats over it, which are then released. */
static void draw(wk_splats *splats, float background, float ground_m, float red[PIXELS])
{
    wk_error err;
    wk_device *device;
    CHECK_OK(wk_cpu_device_create(1, &device, &err), &err);
    wk_device_reserve(device, WK_BUFFER_picture, (size_t)PLANE_COUNT * PIXELS);
    const float planes[] = {background, 0.0f,
                            0.0f, [PLANE_WEIGHT] = 1.0f, [PLANE_DEPTH] = ground_m};
    for (int plane = 0; plane < WK_COUNT(planes); plane++) {
        for (int i = 0; i < PIXELS; i++)
            red[i] = planes[plane];
        wk_device_write(device, WK_BUFFER_picture, (size_t)plane * PIXELS, PIXELS, red);
    }
    wk_params params = {.view = {.width = WIDTH, .height = HEIGHT, .band_rows = HEIGHT}};
    wk_splats_draw(device, WK_KERNEL_composite_splats, &params, splats);
    wk_device_read(device, WK_BUFFER_picture, 0, PIXELS, red);
    CHECK_OK(wk_device_finish(device, &err), &err);
    wk_device_destroy(device);
    wk_splats_release(splats);
}

static double covered_pixels(wk_splat splat)
{
    float red[PIXELS];
    wk_splats splats = {0};
    add(&splats, splat);
    draw(&splats, 0.0f, 100.0f, red);
    double sum = 0.0;
    for (int i = 0; i < PIXELS; i++)
        sum += red[i];
    return sum;
}

/* At any place, slant, blur and width. A tent that is turned against the pixels, or stretched,
 * sums to 1 only within some per cent. */
static void test_shapes_cover_their_area(void **state)
{
    (void)state;
    uint64_t seed = 1;
    for (int i = 0; i < 200; i++) {
        const bool is_streak = i % 2;
        const double length = (is_streak ? 22.0 : 7.0) * (0.2 + 0.8 * test_random(&seed));
        const double angle = 2.0 * WK_PI * test_random(&seed);
        const double width = 0.002 * pow(1000.0, test_random(&seed));
        const wk_splat splat = {
            .shape = is_streak ? WK_SPLAT_STREAK : WK_SPLAT_GAUSSIAN,
            .centre = {(float)(36.0 + test_random(&seed)), (float)(30.0 + test_random(&seed))},
            .axis = {(float)(length * cos(angle)), (float)(length * sin(angle))},
            .width = (float)width,
            .blur = i % 4 < 2 ? 0.0f : (float)(2.0 * test_random(&seed)),
            .radiance = {0.5f},
            .opacity = 0.5f};
        const double area = 0.5 * (is_streak ? 2.0 : 2.0 * WK_PI) * length * width;
        CHECK_NEAR(covered_pixels(splat) / area, 1.0, is_streak ? 0.05 : 0.012);
    }
}

static wk_splat sheet(float red, float opacity, float distance_m)
{
    return (wk_splat){.shape = WK_SPLAT_STREAK,
                      .width = 1000.0f,
                      .radiance = {red * opacity},
                      .opacity = opacity,
                      .distance_m = distance_m};
}

static void test_near_lies_over_far_and_ground_hides(void **state)
{
    (void)state;
    float red[PIXELS];
    wk_splats splats = {0};
    add(&splats, sheet(2.0f, 0.25f, 30.0f));
    add(&splats, sheet(100.0f, 1.0f, 51.0f));
    add(&splats, sheet(NAN, 1.0f, 5.0f));
    add(&splats, sheet(8.0f, 0.5f, 10.0f));
    draw(&splats, 1.0f, 50.0f, red);
    for (int i = 0; i < PIXELS; i++)
        CHECK_NEAR(red[i], 0.5 * 8.0 + 0.5 * (0.25 * 2.0 + 0.75), 1e-5);
}

/* Beer's law; and more splats on one pixel than one run of the kernel can take. */
static void test_depths_of_puffs_add(void **state)
{
    (void)state;
    const int count = 70000;
    float red[PIXELS];
    wk_splats splats = {0};
    for (int i = 0; i < count; i++)
        add(&splats, (wk_splat){.shape = WK_SPLAT_PUFF,
                                .centre = {20.5f, 20.5f},
                                .width = 2.0f,
                                .opacity = 2.0f / (float)count,
                                .distance_m = (float)(i % 97)});
    draw(&splats, 1.0f, 100.0f, red);
    double depth = 0.0;
    for (int i = 0; i < PIXELS; i++)
        depth -= log((double)red[i]);
    CHECK_NEAR(depth / (2.0 * 2.0 * WK_PI * 4.0), 1.0, 0.03);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_shapes_cover_their_area),
        cmocka_unit_test(test_near_lies_over_far_and_ground_hides),
        cmocka_unit_test(test_depths_of_puffs_add),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
