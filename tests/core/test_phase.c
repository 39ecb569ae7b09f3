/* The kernels' readers of phase tables, run directly on lanes. */
#include "device/cpu/lanes.h"

#include "base/numbers.h"
#include "kernels/light/phase.h"
#include "light/models.h"
#include "support/scene.h"

#define BINS 24

static wk_launch fixture;
static int32_t words[CLOUD_LAYERS * PHASE_WORDS];

static void build_tables(wk_scene *scene, const char *const *options)
{
    world_with(scene, OPTIONS("terrain=flat"));
    const wk_world world = world_with(scene, options);
    wk_error err;
    wk_device *device;
    CHECK_OK(wk_cpu_device_create(1, &device, &err), &err);
    fixture = (wk_launch){.params.medium.layer_count = world.weather.layer_count};
    CHECK_OK(wk_lighting_build_phases(device, &world, &fixture.params, &err), &err);
    wk_device_read(device, WK_BUFFER_phase_tables, 0,
                   (size_t)world.weather.layer_count * PHASE_WORDS, words);
    wk_device_destroy(device);
    fixture.buffers[WK_BUFFER_phase_tables] = words;
    launch = &fixture;
}

/* Bins are narrow in the forward peak. */
static double bin_edge_rad(double bin)
{
    return WK_PI * pow(bin / BINS, 2.0);
}

/* The light in a bin: of the exact function if `scatterings` is negative. */
static double light_in_bin(int layer, int bin, float scatterings)
{
    double sum = 0.0;
    for (int i = 0; i < 200; i++) {
        const double from = cos(bin_edge_rad(bin + i / 200.0));
        const double to = cos(bin_edge_rad(bin + (i + 1) / 200.0));
        const vf cos_angle = splat((float)(0.5 * (from + to)));
        const vf per_sr =
            scatterings < 0.0f
                ? phase_pdf_per_sr(splat_i(layer), cos_angle)
                : luminance(cloud_phase_per_sr(splat_i(layer), cos_angle, splat(scatterings)));
        sum += per_sr[0] * 2.0 * WK_PI * (from - to);
    }
    return sum;
}

static void check_sampling(int layer)
{
    const int count = 200000;
    int hits[BINS] = {0};
    uint64_t random = 7;
    for (int i = 0; i < count; i++) {
        const vf u = splat((float)test_random(&random)), v = splat((float)test_random(&random));
        const double cos_angle = sample_phase(splat_i(layer), u, v)[0];
        CHECK_BETWEEN(cos_angle, -1.0, 1.0);
        hits[(int)fmin(BINS * sqrt(acos(cos_angle) / WK_PI), BINS - 1)]++;
    }
    double total = 0.0;
    for (int bin = 0; bin < BINS; bin++) {
        const double expected = count * light_in_bin(layer, bin, -1.0f);
        CHECK_NEAR(hits[bin], expected, 4.0 * sqrt(expected + 1.0) + 0.002 * expected);
        total += expected / count;
    }
    CHECK_NEAR(total, 1.0, 1e-3);
}

static void samples_follow_the_density(void **state)
{
    build_tables(*state, OPTIONS("cloud=st:radius=3", "cloud=cu:radius=25um", "cloud=cs"));
    for (int layer = 0; layer < 3; layer++)
        check_sampling(layer);
    static const char *const choices[] = {"phase=hg:0", "phase=HG:0.85", "phase=hg:-0.4"};
    for (int i = 0; i < WK_COUNT(choices); i++) {
        build_tables(*state, OPTIONS(choices[i]));
        check_sampling(2);
    }
}

/* The rest of the function holds 1 after scaling. The peak adds what has met nothing else. */
static void blurring_keeps_energy(void **state)
{
    build_tables(*state, OPTIONS("cloud=sc", "cloud=ci"));
    for (int layer = 0; layer < 2; layer++) {
        const double peak = 1.0 / P.light.view_share[layer] - 1.0;
        for (int row = 1; row < PHASE_ROWS; row += 3) {
            const float x = PHASE_MIDDLE_SCATTERINGS * (float)row / (float)(PHASE_ROWS - row);
            double total = 0.0;
            for (int bin = 0; bin < BINS; bin++)
                total += light_in_bin(layer, bin, x);
            CHECK_NEAR(total / (1.0 - peak * expm1(-(double)x) / x), 1.0, 0.03);
        }
    }
}

static void scaling_keeps_the_transport_depth(void **state)
{
    static const double asymmetries[] = {-0.5, 0.0, 0.3, 0.46, 0.85};
    world_with(*state, OPTIONS("terrain=flat", "cloud=sc", "cloud=ci"));
    for (int i = 0; i < WK_COUNT(asymmetries); i++) {
        char option[32];
        snprintf(option, sizeof option, "phase=hg:%g", asymmetries[i]);
        build_tables(*state, OPTIONS(option));
        CHECK_NEAR(P.light.diffuse_share[1] * (1.0 - P.light.scaled_g), 1.0 - asymmetries[i], 1e-6);
        CHECK_BETWEEN(P.light.diffuse_share[1], 0.0, 1.0);
    }
}

static void like_layers_share_a_table(void **state)
{
    build_tables(*state, OPTIONS("cloud=sc", "cloud=cu", "cloud=ac"));
    assert_int_equal(P.light.phase_first[0], P.light.phase_first[1]);
    assert_int_not_equal(P.light.phase_first[0], P.light.phase_first[2]);
}

static void bad_values_are_named(void **state)
{
    static const char *const cases[][2] = {
        {"phase=hg", "expected mie, or hg:G"},   {"phase=hg:1", "phase is hg:1"},
        {"phase=mie:3", "phase is mie:3"},       {"phase=hg:nan", "-0.95 to 0.95"},
        {"cloud=cu:radius=50", "at most 32 um"}, {"cloud=ci:radius=1", "2 to 100 um"},
    };
    wk_error err;
    for (int i = 0; i < WK_COUNT(cases); i++)
        check_failure(try_options(*state, OPTIONS(cases[i][0]), &err), &err, cases[i][1]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCENE_TEST(samples_follow_the_density),
        SCENE_TEST(blurring_keeps_energy),
        SCENE_TEST(scaling_keeps_the_transport_depth),
        SCENE_TEST(like_layers_share_a_table),
        SCENE_TEST(bad_values_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
