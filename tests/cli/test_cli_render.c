/* welkin render, from arguments to files. */
#include "base/numbers.h"
#include "command.h"

enum {
    WIDTH = 64,
    HEIGHT = 36
};

/* Reads the first band of a picture of the size that SMALL asks for. */
static void read_picture(const char *path, int bands, float pixels[HEIGHT][WIDTH])
{
    GDALDatasetH picture = GDALOpen(path, GA_ReadOnly);
    assert_non_null(picture);
    assert_int_equal(GDALGetRasterXSize(picture), WIDTH);
    assert_int_equal(GDALGetRasterYSize(picture), HEIGHT);
    assert_int_equal(GDALGetRasterCount(picture), bands);
    assert_int_equal(GDALRasterIO(GDALGetRasterBand(picture, 1), GF_Read, 0, 0, WIDTH, HEIGHT,
                                  pixels, WIDTH, HEIGHT, GDT_Float32, 0, 0),
                     CE_None);
    GDALClose(picture);
}

static void check_is_not_blank(const char *path)
{
    float red[HEIGHT][WIDTH];
    read_picture(path, 3, red);
    float low = 255.0f, high = 0.0f;
    for (int y = 0; y < HEIGHT; y++) {
        for (int x = 0; x < WIDTH; x++) {
            low = fminf(low, red[y][x]);
            high = fmaxf(high, red[y][x]);
        }
    }
    CHECK_BETWEEN(high - low, 20.0, 255.0);
}

static void test_no_input_gives_a_picture_and_statistics(void **state)
{
    (void)state;
    const outcome *result = RUN(0, "render", SMALL, "--threads", "2", "--stats", "-", "-osky.png");
    assert_string_equal(result->errors, "");
    assert_string_equal(text_at(result, "device"), "cpu");
    assert_true(json_is_string(json_at(result, "isa")));
    CHECK_NEAR(number_at(result, "frames"), 1.0, 0.0);
    CHECK_NEAR(number_at(result, "threads"), 2.0, 0.0);
    CHECK_BETWEEN(number_at(result, "setup_ms"), number_at(result, "stage_ms.load"), 1e6);
    CHECK_BETWEEN(number_at(result, "frame_ms_median"), 0.01, 1e6);
    CHECK_BETWEEN(number_at(result, "peak_rss_mb"), 5.0, 8000.0);
    check_is_not_blank("sky.png");
}

static void test_a_machine_with_no_gl_driver_still_renders(void **state)
{
    (void)state;
    assert_int_equal(setenv("__EGL_VENDOR_LIBRARY_FILENAMES", "/nonexistent", 1), 0);
    const outcome *result =
        RUN(0, "render", SMALL, "--device", "auto", "--stats", "-", "-o", "auto.png");
    assert_string_equal(result->errors, "");
    assert_string_equal(text_at(result, "device"), "cpu");
    CHECK_REFUSED(1, "device is gpu, but", "render", SMALL, "--device", "gpu", "-o", "gpu.png");
    assert_int_equal(unsetenv("__EGL_VENDOR_LIBRARY_FILENAMES"), 0);
    check_is_not_blank("auto.png");
    assert_int_equal(access("gpu.png", F_OK), -1);
}

/* The wide map reaches from day into night. */
static void test_float_passes_are_never_negative_or_nan(void **state)
{
    (void)state;
    static const char *const passes[] = {"radiance",      "depth",
                                         "cloud-depth",   "cloud-optical-depth",
                                         "transmittance", "sun-visibility"};
    static const char *const projections[] = {"panorama", "map"};
    for (int view = 0; view < WK_COUNT(projections); view++) {
        RUN(0, "render", SMALL, "--at", "47,8", "--sun", "270,-2", "--projection",
            projections[view], "--extent", "1000km", "--pass", passes[0], passes[1], passes[2],
            passes[3], passes[4], passes[5], "-o", "{pass}.tif");
        for (int i = 0; i < WK_COUNT(passes); i++) {
            char path[64];
            float pixels[HEIGHT][WIDTH];
            snprintf(path, sizeof path, "%s.tif", passes[i]);
            read_picture(path, i == 0 ? 3 : 1, pixels);
            for (int n = 0; n < WIDTH * HEIGHT; n++)
                assert_true(pixels[n / WIDTH][n % WIDTH] >= 0.0f);
        }
    }
}

static void test_traced_paths_report_their_noise(void **state)
{
    (void)state;
    const outcome *result = RUN(0, "render", SMALL, "--lighting", "path", "--samples", "4",
                                "--stats", "-", "-osky.png");
    assert_string_equal(result->errors, "");
    CHECK_NEAR(number_at(result, "noise.samples"), 4.0, 0.0);
    CHECK_BETWEEN(number_at(result, "noise.mean_error"), 1e-4, 0.1);
    check_is_not_blank("sky.png");
    CHECK_REFUSED(2, "samples", "render", "--lighting", "path", "--samples", "0", "-osky.png");
}

/* From 1 km up, straight down. */
static void test_each_pass_gets_its_own_file(void **state)
{
    (void)state;
    RUN(0, "render", SMALL, "--at", "0,0,1km", "--look", "0,-90", "--fov", "1", "--weather",
        "clear", "--pass", "depth", "radiance", "--stats", "stats.json", "-o", "{pass}_{pass}.tif");
    float pixels[HEIGHT][WIDTH];
    read_picture("radiance_radiance.tif", 3, pixels);
    read_picture("depth_depth.tif", 1, pixels);
    assert_int_equal(access("stats.json", F_OK), 0);
    assert_int_not_equal(access("color_color.tif", F_OK), 0);
    CHECK_NEAR(pixels[HEIGHT / 2][WIDTH / 2], 1000.0, 1.0);
}

/* The size is one that would take minutes to draw. */
#define CHECK_NOT_DRAWN(exit_status, part, ...)                                                    \
    CHECK_REFUSED(exit_status, part, "render", "--size", "8192x8192", __VA_ARGS__)

static void test_outputs_are_checked_before_drawing(void **state)
{
    (void)state;
    RUN(0, "--version");
    const int files = count_files();
    CHECK_NOT_DRAWN(1, "absent/a.png", "-o", "absent/a.png");
    CHECK_NOT_DRAWN(1, "absent/s.json", "-o", "a.png", "--stats", "absent/s.json");
    CHECK_NOT_DRAWN(2, "a.bmp", "-o", "a.bmp");
    CHECK_NOT_DRAWN(2, "depth.png", "--pass", "color", "depth", "-o", "{pass}.png");
    CHECK_NOT_DRAWN(2, "expected {pass}", "--pass", "color", "class", "-o", "a.png");
    CHECK_NOT_DRAWN(2, "both name", "-o", "a.png", "--stats", "./a.png");
    assert_int_equal(count_files(), files);
}

static void test_no_output_replaces_an_input(void **state)
{
    (void)state;
    static const char grid[] =
        "ncols 2\nnrows 2\nxllcorner 0\nyllcorner 0\ncellsize 500\n1 2\n3 4\n";
    write_text("land.asc", grid);
    write_text("report.txt", "LSZH 211420Z 9999 SCT030\n");
    write_text("scene.yaml", "weather: report.txt\n");
    assert_int_equal(symlink("land.asc", "link.tif"), 0);
    CHECK_NOT_DRAWN(1, "input of --terrain", "--terrain", "land.asc", "-o", "link.tif");
    CHECK_NOT_DRAWN(1, "input of --weather", "scene.yaml", "-o", "a.png", "--stats", "report.txt");
    CHECK_NOT_DRAWN(1, "the scene file", "scene.yaml", "-o", "a.png", "--stats", "./scene.yaml");
    char kept[sizeof grid];
    read_text("land.asc", kept, sizeof kept);
    assert_string_equal(kept, grid);
}

static void test_every_real_elevation_file_renders(void **state)
{
    (void)state;
    static const char *const files[][3] = {
        {"terrain/N27E086.hgt"},
        {"terrain/N42E001.hgt.zip"},
        {"terrain/N43E007.hgt.zip"},
        {"terrain/N46W122.hgt"},
        {"terrain/N49E019.hgt"},
        {"terrain/hawaii_pacific_etopo5_bathymetry.nc"},
        {"terrain/mackay_idaho_stateplane_feet.tif"},
        {"terrain/mackay_idaho_utm12n.tif"},
        {"terrain/mauna_kea_utm5n.tif"},
        {"terrain/mont_blanc_16bit.png", "--terrain-size=60km", "--terrain-range=454,4810"},
        {"terrain/rofental_oetztal_50m.asc", "--terrain-crs=EPSG:32632"},
        {"terrain/sao_tome_n00_e006.dt1"},
        {"terrain/st_helens_usgs.dem"},
        {"terrain/terrarium_z11_x385_y803.png"},
    };
    for (int i = 0; i < WK_COUNT(files); i++) {
        print_message("%s\n", files[i][0]);
        RUN(0, "render", SMALL, "--weather", "clear", "--pass", "color", "depth", "-o",
            "{pass}.tif", "--terrain", test_data(files[i][0]), files[i][1], files[i][2]);
        check_is_not_blank("color.tif");
        /* The found view has sky above, and ground that is not in the camera's face. */
        float depth_m[HEIGHT][WIDTH];
        read_picture("depth.tif", 1, depth_m);
        assert_true(isinf(depth_m[0][WIDTH / 2]));
        CHECK_BETWEEN(depth_m[2 * HEIGHT / 3][WIDTH / 2], 200.0, 100e3);
    }
}

/* From Crystal Mountain, Rainier's summit is at heading 245 and 5.9 degrees up. */
static void test_real_viewpoint(void **state)
{
    (void)state;
    const char *tile = test_data("terrain/N46W122.hgt");
    const outcome *result = RUN(0, "describe", "--json", "--terrain", tile, "--at",
                                "46.935,-121.5005,30", "--look-at", "46.8525,-121.7608");
    CHECK_NEAR(number_at(result, "camera.ground_m"), 2065.0, 5.0);
    CHECK_NEAR(number_at(result, "camera.heading_deg"), 245.0, 0.5);
    CHECK_NEAR(number_at(result, "camera.pitch_deg"), 5.9, 0.1);
    CHECK_REFUSED(1, "latitude 45.9996 to 47.0004, longitude -122.0004 to -120.9996", "render",
                  "--terrain", tile, "--at", "47.5,-121.5", "-o", "outside.png");
}

/* One range in UTM and metres, and in a state plane and feet. Resampling to 46 m cells moves steep
 * slopes by a few metres; a wrong unit or projection would move them by hundreds. */
static void test_the_same_land_in_two_projections_looks_the_same(void **state)
{
    (void)state;
    static const char *const files[] = {"terrain/mackay_idaho_utm12n.tif",
                                        "terrain/mackay_idaho_stateplane_feet.tif"};
    float depth_m[2][HEIGHT][WIDTH];
    for (int i = 0; i < 2; i++) {
        RUN(0, "render", SMALL, "--terrain", test_data(files[i]), "--at", "43.95,-113.6,8000msl",
            "--look", "30,-90", "--weather", "clear", "--pass", "depth", "-o", "depth.tif");
        read_picture("depth.tif", 1, depth_m[i]);
    }
    double sum_m = 0.0;
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++)
            sum_m += fabsf(depth_m[0][y][x] - depth_m[1][y][x]);
    CHECK_BETWEEN(sum_m / (WIDTH * HEIGHT), 0.0, 10.0);
    CHECK_BETWEEN(depth_m[0][HEIGHT / 2][WIDTH / 2], 8000.0 - 3645.0, 8000.0 - 1733.0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_no_input_gives_a_picture_and_statistics),
        cmocka_unit_test(test_a_machine_with_no_gl_driver_still_renders),
        cmocka_unit_test(test_float_passes_are_never_negative_or_nan),
        cmocka_unit_test(test_traced_paths_report_their_noise),
        cmocka_unit_test(test_each_pass_gets_its_own_file),
        cmocka_unit_test(test_outputs_are_checked_before_drawing),
        cmocka_unit_test(test_no_output_replaces_an_input),
        cmocka_unit_test(test_every_real_elevation_file_renders),
        cmocka_unit_test(test_real_viewpoint),
        cmocka_unit_test(test_the_same_land_in_two_projections_looks_the_same),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
