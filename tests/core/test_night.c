/* The moon and the stars, against another ephemeris and against photometry. */
#include "base/numbers.h"
#include "sky/moon.h"
#include "sky/sun.h"
#include "support/render.h"

#define CLEAR "weather=clear", "terrain=flat", "at=46,8"
#define FULL_MOON "time=2025-01-13T23:30Z"
#define NO_MOON "time=2025-07-24T22:00Z" /* with Vega overhead */

/* Of visual magnitude 0.03. */
#define VEGA_LX 2.47e-6

static const struct {
    double time_s, lat_deg, lon_deg;
    double azimuth_deg, elevation_deg, distance_km, lit_fraction;
    double vega_azimuth_deg, vega_elevation_deg;
} references[] = {
#include "night_reference.inc"
};

/* What a picture holds above the level of its first pixel. */
typedef struct blob {
    double lux;
    double right_deg, up_deg; /* of its middle, from that of the picture */
} blob;

static blob measure(wk_world world)
{
    float *radiance = draw_floats(world, WK_PASS_RADIANCE);
    const int width = world.camera.width, height = world.camera.height;
    const double pixel_deg = world.camera.fov_deg / width;
    blob sum = {0};
    for (int y = 0; y < height; y++) {
        for (int x = 0; x < width; x++) {
            const double excess = luminance_at(radiance, y * width + x) - luminance_at(radiance, 0);
            sum.lux += excess;
            sum.right_deg += excess * (x + 0.5 - 0.5 * width) * pixel_deg;
            sum.up_deg += excess * (0.5 * height - y - 0.5) * pixel_deg;
        }
    }
    free(radiance);
    return (blob){sum.lux * pow(pixel_deg * WK_RAD_PER_DEG, 2.0), sum.right_deg / sum.lux,
                  sum.up_deg / sum.lux};
}

static wk_world aimed(wk_world world, double heading_deg, double pitch_deg, double fov_deg,
                      int side)
{
    world.camera.heading_deg = heading_deg;
    world.camera.pitch_deg = pitch_deg;
    world.camera.fov_deg = fov_deg;
    world.camera.width = world.camera.height = side;
    return world;
}

static double middle_transmittance(wk_world world)
{
    world.camera.width = world.camera.height = 1;
    float *pixel = draw_floats(world, WK_PASS_TRANSMITTANCE);
    const double transmittance = pixel[0];
    free(pixel);
    return transmittance;
}

/* The two differ most in how they guess the Earth's future rotation. */
static void the_moon_agrees_with_an_independent_ephemeris(void **state)
{
    (void)state;
    double worst_deg = 0.0;
    for (int i = 0; i < WK_COUNT(references); i++) {
        const wk_place place = {references[i].lat_deg, references[i].lon_deg};
        const wk_moon moon =
            wk_moon_at(references[i].time_s, place, wk_sun_at(references[i].time_s, place));
        const double across_deg = degrees_apart(moon.azimuth_deg, references[i].azimuth_deg) *
                                  cos(moon.elevation_deg * WK_RAD_PER_DEG);
        worst_deg =
            fmax(worst_deg, hypot(across_deg, moon.elevation_deg - references[i].elevation_deg));
        CHECK_NEAR(moon.distance_m / 1e3, references[i].distance_km, 100.0);
        /* The reference takes the phase from the Earth's centre: up to a degree away. */
        CHECK_NEAR(moon.lit_fraction, references[i].lit_fraction, 0.011);
    }
    print_message("largest difference: %.2f arc minutes\n", 60.0 * worst_deg);
    CHECK_BETWEEN(60.0 * worst_deg, 0.0, 2.0);
}

/* Precession moves Vega by 0.5 degrees in a century. Left out are its own motion (0.01),
 * aberration (0.006) and what the table rounds off (0.007). */
static void a_star_is_where_the_ephemeris_has_it_and_as_bright(void **state)
{
    wk_world world = world_with(*state, OPTIONS(CLEAR, NO_MOON, "sun=0,-60"));
    uint64_t seed = 1;
    int tried = 0;
    for (int i = 0; i < WK_COUNT(references) && tried < 8; i++) {
        if (references[i].vega_elevation_deg < 25.0)
            continue;
        tried++;
        world.time_s = references[i].time_s;
        world.anchor_lat_deg = world.camera.lat_deg = references[i].lat_deg;
        world.anchor_lon_deg = world.camera.lon_deg = references[i].lon_deg;
        /* Off the middle, so that it falls anywhere between pixels. */
        const double low_deg = 0.05 * test_random(&seed);
        world = aimed(world, references[i].vega_azimuth_deg,
                      references[i].vega_elevation_deg - low_deg, 1.0, 12 + 9 * tried);
        const blob vega = measure(world);
        CHECK_NEAR(vega.right_deg, 0.0, 0.025);
        CHECK_NEAR(vega.up_deg, low_deg, 0.025);
        CHECK_NEAR(vega.lux / (VEGA_LX * middle_transmittance(world)), 1.0, 0.05);
    }
    assert_int_equal(tried, 8);
}

static void starlight_is_the_same_in_every_projection(void **state)
{
    static const char *const views[][2] = {{"projection=fisheye", "size=200x200"},
                                           {"projection=fisheye", "size=90x90"},
                                           {"projection=panorama", "size=256x128"}};
    double first_lx = 0.0;
    for (int v = 0; v < WK_COUNT(views); v++) {
        clear_scene(*state);
        wk_world world = world_with(*state, OPTIONS(CLEAR, NO_MOON, views[v][0], views[v][1]));
        world.camera.pitch_deg = world.camera.projection == WK_FISHEYE ? 90.0 : 0.0;
        world.sun.elevation_deg = -60.0;
        float *radiance = draw_floats(world, WK_PASS_RADIANCE);
        const int width = world.camera.width, height = world.camera.height;
        double lux = 0.0;
        for (int i = 0; i < width * height; i++) {
            const int row = i / width;
            const double x = i % width + 0.5 - 0.5 * width, y = row + 0.5;
            const bool is_round = world.camera.projection == WK_FISHEYE;
            const double pixel_rad = WK_PI / height;
            const double zenith_rad = pixel_rad * (is_round ? hypot(x, y - 0.5 * height) : y);
            const double sr =
                pixel_rad * pixel_rad * sin(zenith_rad) / (is_round ? zenith_rad : 1.0);
            if (zenith_rad < 0.5 * WK_PI)
                lux += luminance_at(radiance, i) * sr * cos(zenith_rad);
        }
        free(radiance);
        first_lx = v == 0 ? lux : first_lx;
        CHECK_NEAR(lux / first_lx, 1.0, 0.01);
    }
    /* A dark site has 0.6 to 1 millilux (Hanel et al. 2018). */
    CHECK_BETWEEN(first_lx, 0.6e-3, 1.1e-3);
}

static void the_moons_disc_holds_its_light_at_any_size(void **state)
{
    static const char *const times[] = {FULL_MOON, "time=2025-03-06T19:00Z"};
    static const double views[][2] = {{1.0, 48}, {4.0, 24}, {8.0, 21}, {12.0, 12}};
    for (int t = 0; t < WK_COUNT(times); t++) {
        clear_scene(*state);
        const wk_world night = world_with(*state, OPTIONS(CLEAR, times[t]));
        for (int i = 0; i < WK_COUNT(views); i++) {
            const wk_world world = aimed(night, night.moon.azimuth_deg, night.moon.elevation_deg,
                                         views[i][0], (int)views[i][1]);
            /* The law is a mean of waxing and waning, but the drawn plains lie mostly in the west,
             * which is dark at first quarter. */
            CHECK_NEAR(measure(world).lux /
                           (night.moon.illuminance_lx * middle_transmittance(world)),
                       1.0, t == 0 ? 0.04 : 0.15);
        }
    }
}

/* The light of a half moon or a crescent lies off its middle, along the great circle to the sun. */
static void the_moon_is_lit_from_the_suns_side(void **state)
{
    static const char *const times[] = {"time=2025-03-06T18:00Z", "time=2025-10-14T04:30Z",
                                        "time=2025-03-03T18:00Z"};
    for (int i = 0; i < WK_COUNT(times); i++) {
        clear_scene(*state);
        const wk_world world = world_with(*state, OPTIONS(CLEAR, times[i]));
        const blob lit =
            measure(aimed(world, world.moon.azimuth_deg, world.moon.elevation_deg, 1.0, 32));
        const double turn = (world.sun.azimuth_deg - world.moon.azimuth_deg) * WK_RAD_PER_DEG;
        const double sun = world.sun.elevation_deg * WK_RAD_PER_DEG,
                     moon = world.moon.elevation_deg * WK_RAD_PER_DEG;
        const double to_sun = atan2(sin(turn), cos(moon) * tan(sun) - sin(moon) * cos(turn));
        CHECK_BETWEEN(hypot(lit.right_deg, lit.up_deg), 0.1, 0.26);
        /* The plains and refraction shift it a little. */
        CHECK_BETWEEN(degrees_apart(atan2(lit.right_deg, lit.up_deg) / WK_RAD_PER_DEG,
                                    to_sun / WK_RAD_PER_DEG),
                      0.0, 15.0);
    }
}

/* A high full moon gives 0.25 to 0.3 lx (Kyba, Mohar and Posch 2017). */
static void moonlight_reaches_the_ground_but_is_no_sunshine(void **state)
{
    const wk_world world = world_with(
        *state, OPTIONS(CLEAR, FULL_MOON, "ground-albedo=0.1", "look=0,-90", "size=4x4"));
    float *radiance = draw_floats(world, WK_PASS_RADIANCE);
    float *sunshine = draw_floats(world, WK_PASS_SUN_VISIBILITY);
    CHECK_BETWEEN(luminance_at(radiance, 5) * WK_PI / 0.1, 0.25, 0.32);
    CHECK_NEAR(sunshine[5], 0.0, 0.0);
    free(radiance);
    free(sunshine);
}

static void cloud_hides_the_moon_and_the_stars(void **state)
{
    const wk_world night = world_with(*state, OPTIONS("weather=overcast", "at=46,8", FULL_MOON));
    const wk_world moon = aimed(night, night.moon.azimuth_deg, night.moon.elevation_deg, 2.0, 16);
    CHECK_NEAR(measure(moon).lux, 0.0, 1e-3 * night.moon.illuminance_lx);

    const wk_world stars = aimed(world_with(*state, OPTIONS(NO_MOON)), 0.0, 90.0, 30.0, 96);
    float *radiance = draw_floats(stars, WK_PASS_RADIANCE);
    for (int i = 0; i < 96 * 96; i++)
        CHECK_BETWEEN(luminance_at(radiance, i), 1e-5, 3e-4);
    free(radiance);
}

static void a_given_sun_sets_the_phase_and_moves_nothing_else(void **state)
{
    const wk_moon full = world_with(*state, OPTIONS(CLEAR, FULL_MOON)).moon;
    const wk_moon other = world_with(*state, OPTIONS("sun=270,0")).moon;
    CHECK_NEAR(other.elevation_deg, full.elevation_deg, 0.0);
    CHECK_NEAR(full.lit_fraction, 1.0, 0.005);
    CHECK_NEAR(other.lit_fraction, 0.5, 0.05);
    /* A half moon gives about a tenth of the light. */
    CHECK_BETWEEN(other.illuminance_lx / full.illuminance_lx, 0.07, 0.12);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_moon_agrees_with_an_independent_ephemeris),
        SCENE_TEST(a_star_is_where_the_ephemeris_has_it_and_as_bright),
        SCENE_TEST(starlight_is_the_same_in_every_projection),
        SCENE_TEST(the_moons_disc_holds_its_light_at_any_size),
        SCENE_TEST(the_moon_is_lit_from_the_suns_side),
        SCENE_TEST(moonlight_reaches_the_ground_but_is_no_sunshine),
        SCENE_TEST(cloud_hides_the_moon_and_the_stars),
        SCENE_TEST(a_given_sun_sets_the_phase_and_moves_nothing_else),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
