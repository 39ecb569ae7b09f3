/* The fast lightings against their own laws, other people's solvers and the path tracer. */
#include "support/paths.h"

#define FROM_ABOVE "projection=map", "extent=200", "size=8x8"

static double reduced(wk_world world, reduction reduce)
{
    float *radiance = draw_floats(world, WK_PASS_RADIANCE);
    const double value = reduce(&world, radiance);
    free(radiance);
    return value;
}

static double flux(wk_world world, double altitude_m, double pitch_deg)
{
    return reduced(as_fisheye(world, altitude_m, pitch_deg), flux_share);
}

/* From under the slab. */
static double ground_light(wk_world world)
{
    world.camera.projection = WK_PERSPECTIVE;
    world.camera.altitude_m = 20.0;
    world.camera.pitch_deg = -90.0;
    return reduced(world, reflectivity) / world.ground_albedo;
}

/* In so thin a slab, light that is scattered twice is under 1% of the rest. */
static void test_single_and_forward_scatter_by_their_phase_functions(void **state)
{
    const double depth = 0.002, g = 0.3, mu = 0.5;
    add_slab(*state, depth);
    wk_world world = world_with(
        *state, OPTIONS(BARE, "lighting=single", "phase=hg:0.3", "sun=270,30", FROM_ABOVE));
    const double hg = (1.0 - g * g) / pow(1.0 + g * g + 2.0 * g * mu, 1.5);
    CHECK_NEAR(reduced(world, reflectivity) / (depth * hg / (4.0 * mu)), 1.0, 0.03);

    world.lighting = WK_LIGHTING_FORWARD;
    const double harris = 0.9 * 0.75 * (1.0 + mu * mu);
    CHECK_NEAR(reduced(world, reflectivity) / (depth * harris / (4.0 * mu)), 1.0, 0.03);
}

/* Both have the same ambient term; forward hands on half of what an albedo of 0.9 scatters. */
static void test_forward_scattering_lightens_shadows(void **state)
{
    add_slab(*state, 2.0);
    wk_world world = world_with(
        *state, OPTIONS(BARE, "lighting=single", "ground-albedo=0.01", "sun=0,90", "size=8x8"));
    const double single = ground_light(world);
    world.lighting = WK_LIGHTING_FORWARD;
    CHECK_NEAR(ground_light(world) - single, exp(-0.55 * 2.0) - exp(-2.0), 0.01);
}

/* DISORT's problems 3b and 5a (Stamnes et al. 1988). */
static void test_decks_reflect_and_transmit_as_disort_says(void **state)
{
    static const struct {
        const char *phase;
        double depth, reflectance;
    } slabs[] = {{"phase=hg:0.75", 8, 0.5064}, {"phase=hg:0.848", 64, 0.8472}};
    for (int i = 0; i < WK_COUNT(slabs); i++) {
        clear_scene(*state);
        add_slab(*state, slabs[i].depth);
        const wk_world world =
            world_with(*state, OPTIONS(BARE, "lighting=multiple", "ground-albedo=0.001",
                                       slabs[i].phase, "sun=0,90", "size=8x8"));
        const double transmittance = 1.0 - slabs[i].reflectance;
        const double ratios[] = {flux(world, SLAB_TOP_M + 2.0, -90.0) / slabs[i].reflectance,
                                 flux(world, CLOUD_BASE_M - 2.0, 90.0) / transmittance,
                                 ground_light(world) / transmittance};
        print_message(
            "depth %.0f: reflected %.3f, transmitted %.3f, on the ground %.3f of DISORT's\n",
            slabs[i].depth, ratios[0], ratios[1], ratios[2]);
        for (int k = 0; k < WK_COUNT(ratios); k++)
            CHECK_NEAR(ratios[k], 1.0, 0.05);
    }
}

#define PUFF_SIDE 24
#define PUFF_PIXELS (12 * 12)

/* A lumpy ball of optical depth 20, about 1.5 km north. */
static wk_world puff_world(wk_scene *scene)
{
    static float extinction_per_m[PUFF_SIDE][PUFF_SIDE][PUFF_SIDE];
    for (int k = 0; k < PUFF_SIDE; k++)
        for (int j = 0; j < PUFF_SIDE; j++)
            for (int i = 0; i < PUFF_SIDE; i++) {
                const double radius = hypot(hypot(i - 11.5, j - 11.5), k - 11.5);
                const double lumps = 2.0 * sin(0.7 * i) * sin(0.6 * j + 1.0) * sin(0.8 * k);
                extinction_per_m[k][j][i] = (float)(0.04 * wk_clamp(9.5 + lumps - radius, 0, 1));
            }
    const wk_volume_desc desc = {.size = {PUFF_SIDE, PUFF_SIDE, PUFF_SIDE},
                                 .corner_m = {-336.0, 1200.0, 600.0},
                                 .cell_m = {28.0, 28.0, 28.0},
                                 .extinction_per_m = &extinction_per_m[0][0][0]};
    wk_error err;
    wk_volume *volume;
    CHECK_OK(wk_volume_create(&desc, &volume, &err), &err);
    CHECK_OK(wk_scene_add_volume(scene, volume, NULL, &err), &err);
    return world_with(scene, OPTIONS(BARE, "lighting=multiple", "phase=hg:0.85", "look=0,31.3",
                                     "fov=17", "size=12x12", "sun=250,35", "samples=1500"));
}

typedef struct difference {
    double error, bias;
} difference;

static difference compare(const float *found, const float *reference)
{
    double total = 0.0, error = 0.0, bias = 0.0;
    for (int i = 0; i < PUFF_PIXELS; i++) {
        total += luminance_at(reference, i);
        bias += luminance_at(found, i) - luminance_at(reference, i);
        error += fabs(luminance_at(found, i) - luminance_at(reference, i));
    }
    return (difference){error / total, bias / total};
}

static void test_a_cloud_is_lit_as_the_path_tracer_lights_it(void **state)
{
    static const wk_sun suns[] = {{250.0, 35.0, 1.0}, {15.0, 45.0, 1.0}};
    wk_world world = puff_world(*state);
    for (int i = 0; i < WK_COUNT(suns); i++) {
        world.sun = suns[i];
        world.lighting = WK_LIGHTING_MULTIPLE;
        float *fast = draw_floats(world, WK_PASS_RADIANCE);
        world.lighting = WK_LIGHTING_PATH;
        float *traced = draw_floats(world, WK_PASS_RADIANCE);
        const difference d = compare(fast, traced);
        free(fast);
        free(traced);
        print_message("error %.1f%%, bias %+.1f%%\n", 100.0 * d.error, 100.0 * d.bias);
        CHECK_BETWEEN(d.error, 0.0, 0.1);
        CHECK_NEAR(d.bias, 0.0, 0.05);
    }
}

static void test_light_that_frames_share_catches_up_with_the_sun(void **state)
{
    const int frames = 4;
    wk_world world = puff_world(*state), later = world;
    later.sun.azimuth_deg += 60.0;
    float *cold = draw_floats(later, WK_PASS_RADIANCE);

    wk_error err;
    wk_renderer *renderer;
    CHECK_OK(wk_renderer_create(&(wk_renderer_desc){WK_DEVICE_CPU, 0}, &renderer, &err), &err);
    wk_renderer_spread_light(renderer, frames);
    world.passes = later.passes = 1u << WK_PASS_RADIANCE;
    CHECK_OK(wk_render(renderer, &world, &err), &err);
    for (int i = 1; i <= frames; i++) {
        CHECK_OK(wk_render(renderer, &later, &err), &err);
        const double error =
            compare(wk_renderer_image(renderer, WK_PASS_RADIANCE).pixels, cold).error;
        if (i == 1)
            CHECK_BETWEEN(error, 0.05, INFINITY);
        if (i == frames)
            CHECK_BETWEEN(error, 0.0, 0.01);
    }
    wk_renderer_destroy(renderer);
    free(cold);
}

/* The mean red of a small picture, and its ratio to the mean blue. */
static double mean_red(wk_scene *scene, const char *const *options, double *redness)
{
    clear_scene(scene);
    world_with(scene, OPTIONS("at=47,8", "terrain=flat", "size=16x16", "quality=draft"));
    float *radiance = draw_floats(world_with(scene, options), WK_PASS_RADIANCE);
    double red = 0.0, blue = 0.0;
    for (int i = 0; i < 16 * 16 * 3; i += 3) {
        red += radiance[i] / (16.0 * 16.0);
        blue += radiance[i + 2] / (16.0 * 16.0);
    }
    free(radiance);
    *redness = red / blue;
    return red;
}

/* With the sun 2.4 degrees down, the Earth's shadow has risen to about 4 km. */
static void test_high_cloud_is_still_lit_after_sunset(void **state)
{
    double high_redness, low_redness;
    const double high =
        mean_red(*state,
                 OPTIONS("cloud=cirrostratus:base=10km,top=10.5km,optical-depth=0.3",
                         "sun=270,-2.4", "look=270,30"),
                 &high_redness);
    const double low = mean_red(*state,
                                OPTIONS("cloud=cirrostratus:base=1km,top=1.5km,optical-depth=0.3",
                                        "sun=270,-2.4", "look=270,30"),
                                &low_redness);
    CHECK_BETWEEN(high / low, 1.5, INFINITY);
    CHECK_BETWEEN(high_redness / low_redness, 1.5, INFINITY);
}

/* The same haze is seen against the same black ground, with the sun ahead. A small dense cloud
 * takes the beam, which is most of the haze's light, only when it stands in its way. */
static void test_air_in_a_shadow_is_dark(void **state)
{
    double glow[2];
    for (int is_shaded = 0; is_shaded < 2; is_shaded++) {
        const wk_volume_desc desc = {.size = {1, 1, 1},
                                     .corner_m = {is_shaded ? -500.0 : 1500.0, 4800.0, 2000.0},
                                     .cell_m = {1000.0, 3000.0, 300.0},
                                     .extinction_per_m = &(float){0.2f}};
        wk_error err;
        wk_volume *volume;
        clear_scene(*state);
        CHECK_OK(wk_volume_create(&desc, &volume, &err), &err);
        CHECK_OK(wk_scene_add_volume(*state, volume, NULL, &err), &err);
        glow[is_shaded] = reduced(
            world_with(*state, OPTIONS("at=47,8,100", "terrain=flat", "ground-albedo=0", "sun=0,20",
                                       "visibility=20km", "look=0,-4", "fov=2", "size=8x8")),
            reflectivity);
    }
    CHECK_BETWEEN(glow[1] / glow[0], 0.05, 0.6);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCENE_TEST(test_single_and_forward_scatter_by_their_phase_functions),
        SCENE_TEST(test_forward_scattering_lightens_shadows),
        SCENE_TEST(test_decks_reflect_and_transmit_as_disort_says),
        SCENE_TEST(test_a_cloud_is_lit_as_the_path_tracer_lights_it),
        SCENE_TEST(test_light_that_frames_share_catches_up_with_the_sun),
        SCENE_TEST(test_high_cloud_is_still_lit_after_sunset),
        SCENE_TEST(test_air_in_a_shadow_is_dark),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
