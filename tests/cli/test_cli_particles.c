/* PLY files on the command line and through libwelkin-io. */
#include "cli/command.h"

#include <welkin/formats.h>

#define SIDE 48
#define PLACE "--at", "60.3,8.49", "--device", "cpu"
#define MAP                                                                                        \
    "--projection", "map", "--extent", "6km", "--size", "48x48", "--pass", "cloud-optical-depth",  \
        "-o", "depth.tif"

static const char fixture[] = WELKIN_SOURCE_DIR "/tests/data/format-1.ply";

static void draw_depths(const char *cloud, float depths[SIDE * SIDE])
{
    RUN(0, "render", PLACE, "--cloud", cloud, MAP);
    GDALDatasetH dataset = GDALOpen("depth.tif", GA_ReadOnly);
    assert_non_null(dataset);
    assert_int_equal(GDALRasterIO(GDALGetRasterBand(dataset, 1), GF_Read, 0, 0, SIDE, SIDE, depths,
                                  SIDE, SIDE, GDT_Float32, 0, 0),
                     CE_None);
    GDALClose(dataset);
}

/* Boxes keep their particles, which only fall into other cells. Others are blurred by a block. */
static void test_export_then_render_gives_the_same_sky(void **state)
{
    (void)state;
    const struct {
        const char *cloud;
        double most_error;
    } cases[] = {
        {"boxes:box=900/0/2000/800/400/300,turn=40,east=300,scale=1.5,density=2,detail=0", 0.1},
        {"boxes:base=900,top=1100,extent=5km,cover=0.1,size=80,detail=0", 0.1},
        {"ellipsoids:ellipsoid=900/-600/2000/900/500/300/30,detail=0", 0.15},
    };
    for (int n = 0; n < 3; n++) {
        float first[SIDE * SIDE], second[SIDE * SIDE];
        RUN(0, "export", PLACE, "--cloud", cases[n].cloud, "--extent", "8km", "-o", "sky.PLY");
        draw_depths(cases[n].cloud, first);
        draw_depths("sky.PLY:detail=0", second);
        double sum = 0.0, bias = 0.0, error = 0.0;
        for (int i = 0; i < SIDE * SIDE; i++) {
            sum += first[i];
            bias += second[i] - first[i];
            error += fabs((double)second[i] - first[i]);
        }
        CHECK_BETWEEN(sum, 100, INFINITY);
        CHECK_NEAR(bias / sum, 0.0, 0.02);
        CHECK_BETWEEN(error / sum, 0.0, cases[n].most_error);
    }
}

static void test_a_file_of_format_1_still_opens(void **state)
{
    (void)state;
    wk_error err;
    wk_particle_cloud *cloud;
    CHECK_OK(wk_particle_cloud_open(fixture, &cloud, &err), &err);
    const wk_particle_cloud_desc *desc = wk_particle_cloud_contents(cloud);
    assert_true(desc->count == 12 && desc->radius_um == 9.0);
    const wk_cloud_particle *last = &desc->particles[11];
    assert_true(last->cloud == 1 && last->colour[0] == 1.0f && last->colour[2] == 0.0f);
    CHECK_NEAR(last->centre_m[0], 400, 100);
    CHECK_NEAR(last->centre_m[2], 1500, 100);
    CHECK_OK(wk_particle_cloud_write("copy.ply", cloud, &err), &err);
    wk_particle_cloud_destroy(cloud);
    const outcome *result = RUN(0, "describe", PLACE, "--cloud", "copy.ply:base=3km", "--json");
    CHECK_NEAR(number_at(result, "weather.layers.0.base_m"), 3000, 1);
}

static void test_bad_and_bare_files_are_explained(void **state)
{
    (void)state;
#define HEADER                                                                                     \
    "ply\nformat ascii 1.0\nelement vertex 2\nproperty int x\nproperty int y\nproperty int z\n"    \
    "end_header\n0 0 2000\n"
    write_text("short.ply", HEADER);
    CHECK_REFUSED(1, "short.ply: is cut short in vertex 1", "describe", "--cloud", "short.ply");
    CHECK_REFUSED(1, "none.ply: no such file", "describe", "--cloud", "none.ply");
    write_text("bare.ply", HEADER "70 0 2000\n");
    check_contains(RUN(0, "describe", PLACE, "--cloud", "bare.ply")->out,
                   "radius of the particles: 70 m");
    check_contains(RUN(0, "export", PLACE, "--weather", "clear", "-o", "clear.ply")->errors,
                   "holds no cloud");
    RUN(0, "render", PLACE, SMALL, "--cloud", "clear.ply", "-o", "clear.png");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_export_then_render_gives_the_same_sky),
        cmocka_unit_test(test_a_file_of_format_1_still_opens),
        cmocka_unit_test(test_bad_and_bare_files_are_explained),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
