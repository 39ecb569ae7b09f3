/* welkin export, and volume files on the command line. */
#include "cli/command.h"

#include <sys/stat.h>

#define FIXTURE WELKIN_SOURCE_DIR "/tests/data/format-1.nc"
#define SIDE 100
#define PLACE "--at", "60.3,8.49", "--device", "cpu"
#define DEPTHS "--size", "100x100", "--pass", "cloud-optical-depth", "-o", "depth.tif"
#define MAP "--projection", "map", "--extent", "8km"
#define SKY "--cloud", "cumulus:cover=0.5", "altocumulus"

static const char fixture[] = FIXTURE;
static float first[SIDE * SIDE], second[SIDE * SIDE];

static void read_depths(float *depths)
{
    GDALDatasetH dataset = GDALOpen("depth.tif", GA_ReadOnly);
    assert_non_null(dataset);
    assert_int_equal(GDALRasterIO(GDALGetRasterBand(dataset, 1), GF_Read, 0, 0, SIDE, SIDE, depths,
                                  SIDE, SIDE, GDT_Float32, 0, 0),
                     CE_None);
    GDALClose(dataset);
}

static void check_same_sky(double most_bias, double most_error)
{
    double sum = 0.0, bias = 0.0, error = 0.0;
    for (int i = 0; i < SIDE * SIDE; i++) {
        sum += first[i];
        bias += second[i] - first[i];
        error += fabs((double)second[i] - first[i]);
    }
    CHECK_BETWEEN(sum / (SIDE * SIDE), 0.1, INFINITY);
    CHECK_NEAR(bias / sum, 0.0, most_bias);
    CHECK_BETWEEN(error / sum, 0.0, most_error);
}

/* The cells are fine enough for the lobes, and each pixel of the map lies on the centre of one. */
static void test_export_then_render_gives_the_same_sky(void **state)
{
    (void)state;
    const outcome *result =
        RUN(0, "export", PLACE, SKY, "--extent", "8km", "--cell", "16", "-o", "sky.NC");
    assert_string_equal(result->errors, "");
    RUN(0, "render", PLACE, SKY, MAP, DEPTHS);
    read_depths(first);
    RUN(0, "render", PLACE, "--cloud", "sky.NC", MAP, DEPTHS);
    read_depths(second);
    check_same_sky(0.02, 0.06);

    RUN(0, "render", PLACE, SKY, "--look", "30,75", DEPTHS);
    read_depths(first);
    RUN(0, "render", PLACE, "--cloud", "sky.NC", "--look", "30,75", DEPTHS);
    read_depths(second);
    check_same_sky(0.05, 0.15);
}

static void test_a_volume_makes_the_round_trip(void **state)
{
    (void)state;
    const char *const moved = FIXTURE ":scale=8,east=500,base=2km,density=0.5";
    RUN(0, "render", PLACE, "--cloud", moved, MAP, DEPTHS);
    read_depths(first);
    RUN(0, "export", PLACE, "--cloud", moved, "-o", "copy.nc");
    RUN(0, "render", PLACE, "--cloud", "copy.nc", MAP, DEPTHS);
    read_depths(second);
    check_same_sky(1e-5, 1e-5);

    RUN(0, "export", PLACE, "--cloud", moved, "--cell", "40", "-o", "sampled.nc");
    RUN(0, "render", PLACE, "--cloud", "sampled.nc", MAP, DEPTHS);
    read_depths(second);
    check_same_sky(0.02, 0.03);
}

/* The file is one that welkin 0.1.0 wrote: 4 by 2 columns of 100 m, two of which hold an optical
 * depth of 5 between 1000 and 1100 m. */
static void test_format_1_opens(void **state)
{
    (void)state;
    const outcome *result = RUN(0, "describe", "--json", "--cloud", fixture);
    CHECK_NEAR(number_at(result, "weather.layers.0.cover"), 0.25, 1e-9);
    CHECK_NEAR(number_at(result, "weather.layers.0.base_m"), 1000.0, 1e-6);
    CHECK_NEAR(number_at(result, "weather.layers.0.top_m"), 1100.0, 1e-6);
    CHECK_NEAR(number_at(result, "weather.layers.0.optical_depth"), 5.0, 1e-5);
    CHECK_NEAR(number_at(result, "weather.layers.0.volume.size.0"), 4.0, 0.0);
}

static void test_scene_files_name_volumes_beside_them(void **state)
{
    (void)state;
    assert_int_equal(mkdir("in", 0700), 0);
    RUN(0, "export", "--cloud", fixture, "-o", "in/at 12:00.nc");
    const char *const scenes[] = {
        "cloud: \"at 12:00.nc:base=3km\"",
        "cloud: {genus: altocumulus, file: \"at 12:00.nc\", base: 3km, periodic: true}",
    };
    for (int i = 0; i < 2; i++) {
        write_text("in/scene.yaml", scenes[i]);
        const outcome *result = RUN(0, "describe", "in/scene.yaml", "--json");
        CHECK_NEAR(number_at(result, "weather.layers.0.top_m"), 3100.0, 1e-6);
    }
}

static void test_refusals_leave_nothing(void **state)
{
    (void)state;
    RUN(0, "export", "--cloud", fixture, "-o", "kept.nc");
    const int files = count_files();
    CHECK_REFUSED(2, "like -o clouds.nc", "export");
    CHECK_REFUSED(2, "sky.png; expected .nc", "export", "-o", "sky.png");
    CHECK_REFUSED(1, "folder does not exist", "export", "-o", "absent/sky.nc");
    CHECK_REFUSED(2, "40000x40000", "export", PLACE, "--extent", "40km", "--cell", "1", "-o",
                  "a.nc");
    CHECK_REFUSED(1, "absent.nc: no such file", "export", "--cloud", "absent.nc", "-o", "a.nc");
    CHECK_REFUSED(1, "input of --cloud", "export", "--cloud", "kept.nc:base=50", "-o", "kept.nc");
    assert_int_equal(count_files(), files);
}

static void test_a_clear_sky_is_said_to_be(void **state)
{
    (void)state;
    check_contains(RUN(0, "export", PLACE, "--weather", "clear", "-o", "clear.nc")->errors,
                   "no cloud");
    check_contains(RUN(0, "describe", "--cloud", "clear.nc")->errors, "clear.nc holds no cloud");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_export_then_render_gives_the_same_sky),
        cmocka_unit_test(test_a_volume_makes_the_round_trip),
        cmocka_unit_test(test_format_1_opens),
        cmocka_unit_test(test_scene_files_name_volumes_beside_them),
        cmocka_unit_test(test_refusals_leave_nothing),
        cmocka_unit_test(test_a_clear_sky_is_said_to_be),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
