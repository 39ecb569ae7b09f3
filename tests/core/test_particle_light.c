/* Particle clouds drawn as splats: their light, their depth, and their place among other things. */
#include "base/numbers.h"
#include "splats/forward_light.h"
#include "support/splatted.h"

#define MIDDLE (HEIGHT / 2 * WIDTH + WIDTH / 2)

static wk_cloud_particle ball(double east_m, double north_m, double up_m, double radius_m,
                              double depth)
{
    return (wk_cloud_particle){{(float)east_m, (float)north_m, (float)up_m},
                               (float)radius_m,
                               (float)(depth / (sqrt(0.5 * WK_PI) * radius_m)),
                               {1.0f, 1.0f, 1.0f},
                               0};
}

static void solve(const wk_cloud_particle *particles, int count, wk_forward_light light,
                  float *shares)
{
    wk_error err;
    wk_particle_cloud *cloud;
    CHECK_OK(
        wk_particle_cloud_create(&(wk_particle_cloud_desc){count, particles, 0.0}, &cloud, &err),
        &err);
    light.density = light.scale[0] = light.scale[1] = light.scale[2] = 1.0f;
    CHECK_OK(wk_forward_light_solve(cloud, &light, shares, &err), &err);
    wk_particle_cloud_destroy(cloud);
}

/* Harris and Lastra's recurrence, along rows that lie far apart and are given from back to front.
 * Reading between texels costs up to 1% of each depth. */
static void test_light_follows_the_recurrence(void **state)
{
    (void)state;
    enum {
        ROWS = 5,
        LENGTH = 8,
        COUNT = ROWS * LENGTH
    };
    const double depths[ROWS] = {0.01, 0.2, 0.5, 1.0, 6.0}, kepts[] = {0.0, 0.45, 1.0};
    const float toward[3] = {0.48f, -0.64f, 0.6f};
    wk_cloud_particle particles[COUNT];
    for (int i = 0; i < COUNT; i++) {
        const div_t at = div(i, LENGTH);
        const double way_m = 130.0 * at.rem;
        particles[i] = ball(40e3 * at.quot + way_m * toward[0], way_m * toward[1],
                            1000.0 + way_m * toward[2], 50.0, depths[at.quot]);
    }
    for (int k = 0; k < WK_COUNT(kepts); k++) {
        float shares[COUNT];
        solve(particles, COUNT,
              (wk_forward_light){{toward[0], toward[1], toward[2]}, .kept = (float)kepts[k]},
              shares);
        for (int i = 0; i < COUNT; i++) {
            const double through = exp(-depths[i / LENGTH]);
            const double expected =
                pow(through + kepts[k] * (1.0 - through), LENGTH - 1 - i % LENGTH);
            CHECK_NEAR(shares[i], expected, 0.006);
        }
    }
}

/* An endless slab of thin particles is Beer's law on what is not scattered forward, along a path
 * that comes in through the sides of its period. */
static void test_periodic_slab_follows_beers_law(void **state)
{
    (void)state;
    enum {
        SIDE = 16,
        LEVELS = 10,
        COUNT = SIDE * SIDE * LEVELS
    };
    static wk_cloud_particle particles[COUNT];
    static float shares[COUNT];
    const double cell_m = 50.0, per_m = 0.002, kept = 0.45;
    for (int i = 0; i < COUNT; i++) {
        const div_t level = div(i, SIDE * SIDE), at = div(level.rem, SIDE);
        particles[i] = ball(at.rem * cell_m, at.quot * cell_m, level.quot * cell_m, cell_m,
                            per_m * cell_m / (0.5 * WK_PI));
    }
    solve(particles, COUNT,
          (wk_forward_light){{0.36f, 0.48f, 0.8f}, (float)kept, .period_m = {800.0f, 800.0f}},
          shares);
    for (int i = 0; i < SIDE * SIDE; i++) {
        /* From the top of the slab, to within half a cell of the lowest centres. */
        const double way_m = -log((double)shares[i]) / ((1.0 - kept) * per_m);
        CHECK_NEAR(way_m, (LEVELS - 0.5) * cell_m / 0.8, cell_m);
    }
}

/* S = a (1 - T) p / 4 pi with p = 3/4 (1 + cos^2), times the colour. In a vacuum over black ground,
 * the diffuse light of one small particle is next to nothing. */
static void test_particle_scatters_by_the_law(void **state)
{
    set_stage(*state);
    wk_cloud_particle particle = ball(0.0, 400.0, 1000.0, 60.0, 0.7);
    particle.colour[1] = 0.5f;
    add_particles(*state, &particle, 1, "draw=particles");
    wk_world world = world_with(*state, OPTIONS("sky=none"));
    for (int azimuth_deg = 0; azimuth_deg <= 180; azimuth_deg += 90) {
        world.sun.azimuth_deg = azimuth_deg;
        const double cosine = cos(azimuth_deg * WK_RAD_PER_DEG) * cos(40.0 * WK_RAD_PER_DEG);
        const double expected = 0.9 * -expm1(-0.7) * 0.75 * (1.0 + cosine * cosine) / (4.0 * WK_PI);
        float *radiance = draw_floats(world, WK_PASS_RADIANCE);
        const float *middle = radiance + (ptrdiff_t)3 * MIDDLE;
        CHECK_NEAR(middle[0] / expected, 1.0, 0.03);
        CHECK_NEAR(middle[1] / middle[0], 0.5, 1e-3);
        free(radiance);
    }
}

/* Black particles against a grey ground, in a vacuum, show their transmittance. The pass marches
 * the same cloud as cells. Their sums must agree, and single pixels as well as the two filters
 * allow. */
static void check_depths(wk_world world, const char *name)
{
    float *marched = draw_floats(world, WK_PASS_CLOUD_OPTICAL_DEPTH);
    float *dimmed = draw_floats(world, WK_PASS_RADIANCE);
    /* A sun beside the cloud casts its shadow out of sight. */
    const double ground = 0.5 * sin(world.sun.elevation_deg * WK_RAD_PER_DEG) / WK_PI;
    double sums[2] = {0.0}, squares[2] = {0.0};
    for (int i = 0; i < PIXELS; i++) {
        if (!(marched[i] > 0.02f))
            continue;
        const double splatted = -log(dimmed[(ptrdiff_t)3 * i] / ground);
        sums[0] += splatted;
        sums[1] += marched[i];
        squares[0] += pow(splatted - marched[i], 2.0);
        squares[1] += marched[i] * marched[i];
    }
    print_message("%s: sum %.3f, rms %.3f\n", name, sums[0] / sums[1],
                  sqrt(squares[0] / squares[1]));
    CHECK_BETWEEN(sums[1], 10.0, 1e5);
    CHECK_NEAR(sums[0] / sums[1], 1.0, 0.04);
    CHECK_BETWEEN(sqrt(squares[0] / squares[1]), 0.0, 0.1);
    free(marched);
    free(dimmed);
}

static void test_splatted_depth_is_marched_depth(void **state)
{
    wk_cloud_particle particles[150];
    fill_heap((heap){0.0, 0.0, 4000.0, 500.0, WK_COUNT(particles), 0}, (unsigned short[]){4, 5, 6},
              particles);
    for (int i = 0; i < WK_COUNT(particles); i++) {
        particles[i].density_per_m = 0.001f;
        memset(particles[i].colour, 0, sizeof particles[i].colour);
    }
    set_stage(*state);
    add_particles(*state, particles, WK_COUNT(particles), "draw=particles,turn=30");
    const wk_world above = world_with(*state, OPTIONS("sky=none", "ground-albedo=0.5", "sun=90,10",
                                                      "at=0,0,5700msl", "look=10,-80"));
    check_depths(above, "from above");

    wk_world world = above;
    world.weather.layers[0].volume.cell_m[2] *= 1.3;
    world.weather.layers[0].volume.density = 0.7;
    world.camera.lat_deg = -900.0 / M_PER_DEG;
    world.camera.pitch_deg = -55.0;
    check_depths(world, "stretched");
    world = above;
    world.camera.projection = WK_MAP;
    world.camera.extent_m = 2000.0;
    check_depths(world, "map");
    world = above;
    world.camera.altitude_m = 5100.0;
    world.camera.projection = WK_FISHEYE;
    check_depths(world, "fisheye");
    world.camera.projection = WK_PANORAMA;
    world.camera.pitch_deg = 89.0;
    check_depths(world, "panorama, across its seam");
    world = above;
    world.camera.altitude_m = 4400.0;
    check_depths(world, "from within");
}

/* The red of the middle of the picture, over its luminance. */
static double redness(wk_world world)
{
    float *radiance = draw_floats(world, WK_PASS_RADIANCE);
    const double share = radiance[(ptrdiff_t)3 * MIDDLE] / luminance_at(radiance, MIDDLE);
    free(radiance);
    return share;
}

/* A red ball above a deck shows from above and not from below; one under it, the other way. */
static void test_marched_cloud_hides_particles_behind_it(void **state)
{
    wk_cloud_particle balls[2] = {ball(0.0, 0.0, 3000.0, 200.0, 20.0),
                                  ball(0.01 * 111319.0, 0.0, 700.0, 200.0, 20.0)};
    for (int i = 0; i < 2; i++) {
        balls[i].colour[1] = balls[i].colour[2] = 0.0f;
        balls[i].cloud = i;
    }
    set_stage(*state);
    add_particles(*state, balls, 2, "draw=particles");
    wk_world world = world_with(*state, OPTIONS("cloud=stratus:base=1500,top=1900,cover=1"));
    for (int i = 0; i < 8; i++) {
        const bool is_high_ball = i & 1, is_high_eye = i & 2;
        world.quality = i & 4 ? WK_QUALITY_LIVE : WK_QUALITY_DRAFT;
        world.camera.lon_deg = is_high_ball ? 0.0 : 0.01;
        world.camera.altitude_m = is_high_eye ? 4000.0 : 10.0;
        world.camera.pitch_deg = is_high_eye ? -90.0 : 90.0;
        if (is_high_ball == is_high_eye)
            CHECK_BETWEEN(redness(world), 2.0, 1.0 / 0.2126);
        else
            CHECK_BETWEEN(redness(world), 0.7, 1.15);
    }
}

/* Black cloud in haze has the contrast that the air's transmittance leaves it (Koschmieder), and
 * cloud under the ground has none. */
static void test_haze_and_ground_hide_particles(void **state)
{
    wk_cloud_particle balls[2] = {ball(0.0, 3000.0, 300.0, 150.0, 30.0),
                                  ball(0.0, 600.0, -300.0, 100.0, 30.0)};
    memset(balls[0].colour, 0, sizeof balls[0].colour);
    set_stage(*state);
    add_particles(*state, balls, 2, "draw=particles");
    wk_world world = world_with(*state, OPTIONS("at=0,0,300msl", "visibility=6km", "look=0,-15"));
    float *with = draw_floats(world, WK_PASS_RADIANCE);
    world.weather.layers[0].volume.density = 1e-6;
    float *without = draw_floats(world, WK_PASS_RADIANCE);
    for (int i = HEIGHT / 2 * WIDTH; i < PIXELS; i++)
        CHECK_NEAR(luminance_at(with, i) / luminance_at(without, i), 1.0, 0.05);
    const int ahead = 9 * WIDTH + WIDTH / 2;
    CHECK_NEAR(1.0 - luminance_at(with, ahead) / luminance_at(without, ahead),
               exp(-WK_VISIBILITY_DEPTH * 3000.0 / 6000.0), 0.06);
    free(with);
    free(without);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_light_follows_the_recurrence),
        cmocka_unit_test(test_periodic_slab_follows_beers_law),
        SCENE_TEST(test_particle_scatters_by_the_law),
        SCENE_TEST(test_splatted_depth_is_marched_depth),
        SCENE_TEST(test_marched_cloud_hides_particles_behind_it),
        SCENE_TEST(test_haze_and_ground_hide_particles),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
