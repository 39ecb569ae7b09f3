/* Particles in the picture. */
#include "base/geodesy.h"
#include "base/numbers.h"
#include "support/render.h"

#define CALM "weather=ZZZZ 011200Z 00000KT 9999 SKC 10/05", "terrain=flat"
#define DARKNESS CALM, "at=47,8,2", "sky=none", "ground-albedo=0", "quality=draft"

/* The light in a picture, and where it lies, in pixels. */
typedef struct blot {
    double sum, x, y, spread_x, spread_y;
} blot;

static blot measure(wk_world world, const wk_emitter *emitter)
{
    world.emitters = emitter;
    world.emitter_count = 1;
    float *radiance = draw_floats(world, WK_PASS_RADIANCE);
    blot b = {0};
    for (int row = 0; row < world.camera.height; row++) {
        for (int column = 0; column < world.camera.width; column++) {
            const double light =
                fmax(luminance_at(radiance, row * world.camera.width + column), 0.0);
            const double x = column + 0.5, y = row + 0.5;
            b = (blot){b.sum + light, b.x + light * x, b.y + light * y, b.spread_x + light * x * x,
                       b.spread_y + light * y * y};
        }
    }
    free(radiance);
    b.x /= b.sum;
    b.y /= b.sum;
    b.spread_x = sqrt(b.spread_x / b.sum - b.x * b.x);
    b.spread_y = sqrt(b.spread_y / b.sum - b.y * b.y);
    return b;
}

static int brightest_byte(wk_world world, const wk_emitter *emitter)
{
    wk_error err;
    wk_renderer *renderer;
    world.emitters = emitter;
    world.emitter_count = 1;
    CHECK_OK(wk_renderer_create(&(wk_renderer_desc){WK_DEVICE_CPU, 0}, &renderer, &err), &err);
    CHECK_OK(wk_render(renderer, &world, &err), &err);
    const wk_image image = wk_renderer_image(renderer, WK_PASS_COLOR);
    int most = 0;
    for (int i = 0; i < 3 * image.width * image.height; i++)
        most = (int)fmax(most, ((const uint8_t *)image.pixels)[i]);
    wk_renderer_destroy(renderer);
    return most;
}

/* One black ball that glows at 1 cd/m2 and floats where it is put. */
static wk_emitter lamp(const wk_world *world, wk_offset offset, double up_m, double diameter_m)
{
    const wk_place place =
        wk_unproject((wk_place){world->camera.lat_deg, world->camera.lon_deg}, offset);
    return (wk_emitter){.shape = WK_EMITTER_POINT,
                        .kind = {.sizes = {.least_m = diameter_m, .most_m = diameter_m},
                                 .forces = {.density_kg_m3 = 1.2},
                                 .look = {.glow_cd_m2 = {1.0, 1.0, 1.0}},
                                 .lifetime_s = 100.0},
                        .per_s = 1.0,
                        .lat_deg = place.lat_deg,
                        .lon_deg = place.lon_deg,
                        .altitude_m = world->camera.altitude_m + up_m,
                        .start_s = -2.0,
                        .duration_s = 1.0};
}

static void check_blot(blot b, double x, double y, double pixels)
{
    CHECK_NEAR(b.x, x, 0.1);
    CHECK_NEAR(b.y, y, 0.1);
    CHECK_NEAR(b.sum, pixels, 0.03 * pixels);
}

/* A ball 0.5 m wide, 3 m east and 4 m north of the eye and 5 m above it: its place, and its solid
 * angle over that of a pixel there. */
static void test_every_projection_shows_a_ball_where_it_is(void **state)
{
    const double area_m2 = WK_PI / 16.0, sr = area_m2 / 50.0, eighth = WK_PI / 4.0;
    wk_world world = world_with(*state, OPTIONS(DARKNESS, "size=96x96", "look=0,0", "fov=120"));
    const wk_emitter ball = lamp(&world, (wk_offset){3.0, 4.0}, 5.0, 0.5);
    const double focal = 48.0 / sqrt(3.0);
    check_blot(measure(world, &ball), 48.0 + focal * 0.75, 48.0 - focal * 1.25,
               sr * focal * focal * pow(sqrt(50.0) / 4.0, 3.0));

    world = world_with(*state, OPTIONS("projection=panorama", "size=128x64"));
    double per_rad = 64.0 / WK_PI;
    check_blot(measure(world, &ball), 64.0 + per_rad * atan(0.75), 16.0,
               sr * per_rad * per_rad / cos(eighth));

    world = world_with(*state, OPTIONS("projection=fisheye", "size=96x96", "look=180,90"));
    per_rad = 96.0 / WK_PI;
    check_blot(measure(world, &ball), 48.0 - 24.0 * 0.6, 48.0 - 24.0 * 0.8,
               sr * per_rad * per_rad * eighth / sin(eighth));

    /* This one lies just outside its circle. */
    const wk_emitter beneath = lamp(&world, (wk_offset){5.0, 5.0}, -1.5, 0.5);
    CHECK_BETWEEN(brightest_byte(world, &beneath), 0, 1);

    world.camera.projection = WK_MAP;
    world.camera.extent_m = 24.0;
    world.camera.altitude_m += 100.0;
    check_blot(measure(world, &ball), 48.0 + 12.0, 48.0 - 16.0, area_m2 * 16.0);
}

/* An even streak spreads by its length over the root of 12, and keeps its light. */
static void test_a_streak_is_as_long_as_the_travel_past_the_camera(void **state)
{
    wk_world world =
        world_with(*state, OPTIONS(DARKNESS, "size=128x128", "look=0,0", "fov=90", "shutter=1/50"));
    const wk_emitter drop = lamp(&world, (wk_offset){0.0, 1.0}, 0.0, 0.004);
    const blot still = measure(world, &drop);
    world.camera.velocity_m_s[0] = 30.0;
    const blot passed = measure(world, &drop);
    CHECK_NEAR(passed.spread_x * sqrt(12.0), 64.0 * 30.0 / 50.0, 1.0);
    CHECK_BETWEEN(passed.spread_y, 0.0, 0.6);
    CHECK_NEAR(passed.sum, still.sum, 0.03 * still.sum);

    /* In a wind of 10 m/s, what falls at 5 m/s leans by 2 to 1, but for gusts. */
    world = world_with(*state, OPTIONS("wind=270,10"));
    wk_emitter blown = lamp(&world, (wk_offset){0.0, 1.0}, 0.0, 1.35e-3);
    blown.kind.forces.density_kg_m3 = 1000.0;
    blown.launch_m_s[0] = 10.0;
    blown.launch_m_s[2] = -5.0;
    blown.kind.lifetime_s = 1.0;
    blown.start_s = -0.001;
    blown.duration_s = 0.001;
    blown.per_s = 2e5;
    const blot leaning = measure(world, &blown);
    CHECK_NEAR(leaning.spread_x * sqrt(12.0), 64.0 * 10.0 / 50.0, 1.0);
    CHECK_NEAR(leaning.spread_x / leaning.spread_y, 2.0, 0.2);
}

/* A disc spreads by a quarter of its width. */
static void test_a_near_particle_is_blurred_by_the_aperture(void **state)
{
    const wk_world world = world_with(
        *state, OPTIONS(DARKNESS, "size=128x128", "look=0,0", "fov=90", "aperture=10cm"));
    static const double distances_m[] = {0.3, 0.6};
    for (int i = 0; i < WK_COUNT(distances_m); i++) {
        const wk_emitter drop = lamp(&world, (wk_offset){0.0, distances_m[i]}, 0.0, 0.002);
        const double pixels = 64.0 * 0.1 / distances_m[i];
        CHECK_NEAR(measure(world, &drop).spread_x, pixels / 4.0, 0.02 * pixels);
    }
}

/* From 2 m up, the sea-level horizon hides what is under 40 m high at 30 km. */
static void test_the_ground_hides_what_is_behind_it(void **state)
{
    const wk_world world = world_with(*state, OPTIONS(DARKNESS, "size=64x64", "look=0,0", "fov=1"));
    const wk_emitter low = lamp(&world, (wk_offset){0.0, 30e3}, 10.0, 5.0);
    const wk_emitter high = lamp(&world, (wk_offset){0.0, 30e3}, 90.0, 5.0);
    CHECK_BETWEEN(measure(world, &high).sum, 0.25, 0.35);
    CHECK_BETWEEN(measure(world, &low).sum, 0.0, 0.0);
}

typedef struct change {
    double mean, size; /* over the mean of the first picture */
} change;

static change between_pictures(wk_world first, wk_world second)
{
    float *a = draw_floats(first, WK_PASS_RADIANCE), *b = draw_floats(second, WK_PASS_RADIANCE);
    double sum = 0.0, gain = 0.0, size = 0.0;
    for (int i = 0; i < first.camera.width * first.camera.height; i++) {
        sum += luminance_at(a, i);
        gain += luminance_at(b, i) - luminance_at(a, i);
        size += fabs(luminance_at(b, i) - luminance_at(a, i));
    }
    free(a);
    free(b);
    return (change){gain / sum, size / sum};
}

/* White balls hide a twentieth of the ground. Counted twice, they would make it a fifth brighter.
 * Chance, in how many are very near, gives a standard deviation of 0.7%. */
static void test_near_particles_leave_the_mean_as_it_is(void **state)
{
    static const char *const lightings[] = {"lighting=single", "lighting=forward",
                                            "lighting=multiple", "lighting=path"};
    const wk_emitter balls = {.per_m3 = 900.0,
                              .kind = {.sizes = {.least_m = 0.004, .most_m = 0.008},
                                       .look = {.albedo = {1.0, 1.0, 1.0}, .g = 0.3}}};
    for (int i = 0; i < WK_COUNT(lightings); i++) {
        const wk_world without =
            world_with(*state, OPTIONS(CALM, "at=47,8,1.5", "look=0,-50", "size=96x96", "sun=90,50",
                                       "ground-albedo=0.1", "samples=1", "orders=1", lightings[i]));
        wk_world with = without;
        with.emitters = &balls;
        with.emitter_count = 1;
        const change c = between_pictures(without, with);
        CHECK_NEAR(c.mean, 0.0, 0.02);
        CHECK_BETWEEN(c.size, 0.05, 0.5);
    }
}

/* How far pixels stray from the mean of the two beside them, over the mean of all. */
static double grain_of(wk_world world)
{
    float *radiance = draw_floats(world, WK_PASS_RADIANCE);
    double sum = 0.0, grain = 0.0;
    for (int i = 0; i < world.camera.width * world.camera.height; i++) {
        if ((i + 1) % world.camera.width < 2)
            continue;
        sum += luminance_at(radiance, i);
        grain += fabs(luminance_at(radiance, i) -
                      0.5 * (luminance_at(radiance, i - 1) + luminance_at(radiance, i + 1)));
    }
    free(radiance);
    return grain / sum;
}

/* Even ground and clear sky are smooth but for drops. Those are lit by the scene, so by night they
 * neither vanish nor outshine it. */
static void test_drops_fall_only_beneath_their_cloud(void **state)
{
    static const struct {
        const char *options[5];
        bool has_drops;
    } cases[] = {{{"weather=downpour", "at=47,8,20", "look=0,-30", "time=2025-12-04T23:00Z"}, true},
                 {{"weather=downpour", "at=47,8,14km", "look=0,30"}, false},
                 {{"weather=distant-showers", "at=47,8,20", "look=0,-30"}, false}};
    for (int i = 0; i < WK_COUNT(cases); i++) {
        clear_scene(*state);
        world_with(*state, OPTIONS("terrain=flat", "ground-albedo=0.05", "size=32x32", "fov=2",
                                   "quality=draft"));
        const double grain = grain_of(world_with(*state, cases[i].options));
        CHECK_BETWEEN(grain, cases[i].has_drops ? 0.005 : 0.0, cases[i].has_drops ? 0.5 : 0.0005);
    }
}

static void test_the_shutter_may_be_a_fraction(void **state)
{
    CHECK_NEAR(world_with(*state, OPTIONS(CALM, "shutter=1/125")).shutter_s, 0.008, 1e-12);
    CHECK_NEAR(world_with(*state, OPTIONS("shutter=1/60s")).shutter_s, 1.0 / 60.0, 1e-12);
    CHECK_NEAR(world_with(*state, OPTIONS("shutter=20ms")).shutter_s, 0.02, 1e-12);
    static const char *const bad[] = {"1/0", "0/0", "1/", "125", "-1/60"};
    wk_error err;
    for (int i = 0; i < WK_COUNT(bad); i++)
        check_failure(wk_scene_set(*state, "shutter", bad[i], &err), &err, "expected 0 to 0.25 s");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCENE_TEST(test_every_projection_shows_a_ball_where_it_is),
        SCENE_TEST(test_a_streak_is_as_long_as_the_travel_past_the_camera),
        SCENE_TEST(test_a_near_particle_is_blurred_by_the_aperture),
        SCENE_TEST(test_the_ground_hides_what_is_behind_it),
        SCENE_TEST(test_near_particles_leave_the_mean_as_it_is),
        SCENE_TEST(test_drops_fall_only_beneath_their_cloud),
        SCENE_TEST(test_the_shutter_may_be_a_fraction),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
