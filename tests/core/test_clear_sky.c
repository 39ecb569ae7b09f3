/* The cloudless sky against measurements, by day and in twilight. */
#include "base/numbers.h"
#include "support/render.h"

#define WIDTH 360
#define HEIGHT 180
#define WAVELENGTHS 471 /* from 360 nm, one apart */

static const double to_xyz[3][3] = {
    {0.4124, 0.3576, 0.1805}, {0.2126, 0.7152, 0.0722}, {0.0193, 0.1192, 0.9505}};

/* All around, with north at the left edge. The moon of the default time is new and has set. */
static float *draw_sky(wk_scene *scene, const char *const *options, wk_pass pass)
{
    clear_scene(scene);
    world_with(scene, OPTIONS("terrain=flat", "weather=clear", "projection=panorama", "look=180,0",
                              "size=360x180", "at=0,0", "time=2025-03-29T00:00Z"));
    wk_scene_begin_overrides(scene);
    return draw_floats(world_with(scene, options), pass);
}

typedef struct colour {
    double luminance, x, y;
} colour;

static colour colour_of(const double xyz[3])
{
    const double sum = xyz[0] + xyz[1] + xyz[2];
    return (colour){xyz[1], xyz[0] / sum, xyz[1] / sum};
}

static colour sky_at(const float *sky, double azimuth_deg, double elevation_deg)
{
    const double x = azimuth_deg + 719.5, y = fmax(89.5 - elevation_deg, 0.0);
    double xyz[3] = {0};
    for (int k = 0; k < 4; k++) {
        const int column = (int)x + k % 2, row = (int)y + k / 2;
        const float *rgb = &sky[3 * (row * WIDTH + column % WIDTH)];
        for (int c = 0; c < 3; c++)
            xyz[c] += (1.0 - fabs(x - column)) * (1.0 - fabs(y - row)) *
                      (to_xyz[c][0] * rgb[0] + to_xyz[c][1] * rgb[1] + to_xyz[c][2] * rgb[2]);
    }
    return colour_of(xyz);
}

/* False at the end. A line of titles gives zeros. */
static bool read_row(FILE *file, double *values, int count)
{
    char line[16384], *rest = line;
    if (!fgets(line, sizeof line, file))
        return false;
    for (int i = 0; i < count; i++)
        values[i] = rest ? strtod(strsep(&rest, ","), NULL) : 0.0;
    return true;
}

static FILE *open_table(const char *name)
{
    FILE *file = fopen(test_data(name), "r");
    assert_non_null(file);
    read_row(file, NULL, 0);
    return file;
}

typedef struct errors {
    int count;
    double luminance, bias, chromaticity;
} errors;

static double cos_apart(wk_sun sun, double azimuth_deg, double elevation_deg)
{
    const double a = sun.elevation_deg * WK_RAD_PER_DEG, b = elevation_deg * WK_RAD_PER_DEG;
    return sin(a) * sin(b) +
           cos(a) * cos(b) * cos((sun.azimuth_deg - azimuth_deg) * WK_RAD_PER_DEG);
}

/* Sample 0 is known to be faulty, and the sun's disc is no part of the sky. */
static void compare_scan(wk_scene *scene, int hhmm, double (*observer)[4], errors *sums)
{
    char name[64], time[64];
    snprintf(name, sizeof name, "sky/kider/radiance_20130527_%04d.csv", hhmm);
    snprintf(time, sizeof time, "time=2013-05-27T%02d:%02d-04:00", hhmm / 100, hhmm % 100);
    FILE *file = open_table(name);
    float *sky = draw_sky(
        scene, OPTIONS(time, "at=42.44345,-76.48196", "aerosol=depth=0.0645,angstrom=0.8,g=0.7"),
        WK_PASS_RADIANCE);
    const wk_sun sun = resolved(scene).sun;
    for (double row[3 + WAVELENGTHS]; read_row(file, row, WK_COUNT(row));) {
        if (row[0] == 0 || cos_apart(sun, -row[1], row[2]) > cos(2.0 * WK_RAD_PER_DEG))
            continue;
        double xyz[3] = {0};
        for (int i = 0; i < WAVELENGTHS; i++)
            for (int c = 0; c < 3; c++)
                xyz[c] += 683.0 * row[3 + i] * observer[i][1 + c];
        const colour measured = colour_of(xyz), drawn = sky_at(sky, -row[1], row[2]);
        sums->count++;
        sums->luminance += fabs(drawn.luminance / measured.luminance - 1.0);
        sums->bias += drawn.luminance / measured.luminance - 1.0;
        sums->chromaticity += hypot(drawn.x - measured.x, drawn.y - measured.y);
    }
    free(sky);
    fclose(file);
}

/* Kider et al. 2014, with the aerosol that Bruneton (2017) fitted to that day. */
static void the_day_sky_matches_measurements(void **state)
{
    static const int scans[] = {930,  945,  1000, 1015, 1030, 1045, 1100, 1115,
                                1130, 1145, 1200, 1215, 1230, 1245, 1330};
    double observer[WAVELENGTHS][4] = {{0}};
    FILE *file = open_table("sky/CIE_xyz_1931_2deg.csv");
    for (int i = 0; i < WAVELENGTHS; i++)
        assert_true(read_row(file, observer[i], 4) && observer[i][0] == 360 + i);
    fclose(file);
    errors sums = {0};
    for (int i = 0; i < WK_COUNT(scans); i++)
        compare_scan(*state, scans[i], observer, &sums);
    print_message("%d samples: luminance error %.1f%%, bias %+.1f%%, chromaticity error %.4f\n",
                  sums.count, 100.0 * sums.luminance / sums.count, 100.0 * sums.bias / sums.count,
                  sums.chromaticity / sums.count);
    CHECK_BETWEEN(sums.count, 1190, 1200);
    CHECK_BETWEEN(sums.luminance / sums.count, 0.0, 0.15);
    CHECK_BETWEEN(sums.chromaticity / sums.count, 0.0, 0.01);
}

static float *draw_dusk(wk_scene *scene, double elevation_deg)
{
    char sun[32];
    snprintf(sun, sizeof sun, "sun=180,%g", elevation_deg);
    return draw_sky(scene, OPTIONS(sun), WK_PASS_RADIANCE);
}

static double level_lux(wk_scene *scene, double elevation_deg)
{
    float *sky = draw_dusk(scene, elevation_deg);
    double lux = 0.0;
    for (int row = 0; row < HEIGHT / 2; row++)
        for (int column = 0; column < WIDTH; column++)
            lux += sky_at(sky, column + 0.5, row + 0.5).luminance * 0.5 *
                   sin((2 * row + 1) * WK_RAD_PER_DEG) * WK_RAD_PER_DEG * WK_RAD_PER_DEG;
    free(sky);
    return lux;
}

/* The usual figures for the sun's centre on the horizon, and for the ends of civil and nautical
 * twilight. */
static void twilight_has_its_published_illuminance(void **state)
{
    static const double published[][2] = {{0.0, 750.0}, {-6.0, 3.4}, {-12.0, 0.008}};
    for (int i = 0; i < WK_COUNT(published); i++) {
        const double lux = level_lux(*state, published[i][0]);
        print_message("sun at %g: %.3g lx\n", published[i][0], lux);
        CHECK_BETWEEN(lux / published[i][1], 0.5, 2.0);
    }
}

static void twilight_fades_smoothly(void **state)
{
    double last_lux = level_lux(*state, 0.0);
    for (int deg = -1; deg >= -18; deg--) {
        const double lux = level_lux(*state, deg);
        CHECK_BETWEEN(last_lux / lux, 0.99, 4.0);
        last_lux = lux;
    }
}

static void the_belt_of_venus_lies_on_the_earths_shadow(void **state)
{
    float *sky = draw_dusk(*state, -2.0);
    const colour shadow = sky_at(sky, 0, 1.5), belt = sky_at(sky, 0, 7), above = sky_at(sky, 0, 40);
    free(sky);
    assert_true(belt.luminance > 1.5 * shadow.luminance);
    assert_true(belt.x > shadow.x + 0.03 && belt.x > above.x + 0.03);
}

/* Over blocks of 30 by 15 degrees, which average out the path tracer's noise. */
static double error_against_paths(wk_scene *scene, const char *weather, const char *sun)
{
    enum {
        COLUMNS = 96,
        BLOCKS = 72
    };
    float *fast = draw_sky(scene, OPTIONS(weather, sun, "size=96x48"), WK_PASS_RADIANCE);
    float *traced =
        draw_floats(world_with(scene, OPTIONS("lighting=path", "samples=96")), WK_PASS_RADIANCE);
    double sums[BLOCKS][2] = {{0}}, error = 0.0;
    for (int i = 0; i < 3 * COLUMNS * 24; i++) {
        const int pixel = i / 3, block = pixel / COLUMNS / 4 * 12 + pixel % COLUMNS / 8;
        sums[block][0] += to_xyz[1][i % 3] * fast[i];
        sums[block][1] += to_xyz[1][i % 3] * traced[i];
    }
    free(fast);
    free(traced);
    for (int i = 0; i < BLOCKS; i++)
        error += fabs(sums[i][0] / sums[i][1] - 1.0) / BLOCKS;
    print_message("%s %s: %.0f%%\n", weather, sun, 100.0 * error);
    return error;
}

static void hazy_skies_follow_the_path_tracer(void **state)
{
    static const struct {
        const char *weather;
        double high_sun, low_sun;
    } cases[] = {{"weather=clear", 0.06, 0.06},
                 {"weather=haze", 0.1, 0.15},
                 {"weather=mist", 0.15, 0.15},
                 {"weather=smoke", 0.1, 0.2},
                 {"weather=dust", 0.1, 0.3}};
    for (int i = 0; i < WK_COUNT(cases); i++) {
        CHECK_BETWEEN(error_against_paths(*state, cases[i].weather, "sun=180,50"), 0.0,
                      cases[i].high_sun);
        CHECK_BETWEEN(error_against_paths(*state, cases[i].weather, "sun=180,15"), 0.0,
                      cases[i].low_sun);
    }
}

static double zenith_depth(wk_scene *scene, const char *const *options)
{
    float *through = draw_sky(scene, options, WK_PASS_TRANSMITTANCE);
    const double depth = -log((double)through[0]);
    free(through);
    return depth;
}

static void stated_aerosol_has_its_depth(void **state)
{
    /* Molecules, ozone and the stratosphere's sulphate. */
    const double clean = zenith_depth(*state, OPTIONS("aerosol=depth=0"));
    CHECK_NEAR(clean, 0.0997 + 0.0246 + 0.005, 0.003);
    CHECK_NEAR(zenith_depth(*state, OPTIONS("aerosol=depth=0.4")) - clean, 0.4, 0.01);
    CHECK_NEAR(zenith_depth(*state, OPTIONS("aerosol=Depth=0.4, g=0.6", "visibility=20km")) - clean,
               0.4, 0.01);
    CHECK_NEAR(resolved(*state).weather.air_visibility_m, 20e3, 0.0);
}

static void bad_aerosol_is_named(void **state)
{
    static const char *const cases[][2] = {
        {"aerosol=0.1", "aerosol has 0.1; expected key=value"},
        {"aerosol=dept=0.1", "depth"},
        {"aerosol=g=1", "aerosol g is 1"},
        {"aerosol=depth=1,depth=2", "twice"},
    };
    wk_error err;
    for (int i = 0; i < WK_COUNT(cases); i++)
        check_failure(try_options(*state, OPTIONS(cases[i][0]), &err), &err, cases[i][1]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCENE_TEST(the_day_sky_matches_measurements),
        SCENE_TEST(twilight_has_its_published_illuminance),
        SCENE_TEST(twilight_fades_smoothly),
        SCENE_TEST(the_belt_of_venus_lies_on_the_earths_shadow),
        SCENE_TEST(hazy_skies_follow_the_path_tracer),
        SCENE_TEST(stated_aerosol_has_its_depth),
        SCENE_TEST(bad_aerosol_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
