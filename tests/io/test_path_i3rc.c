/* The path tracer against the files of the Intercomparison of 3D Radiation Codes (Cahalan et al.
 * 2005): its radar cloud, and its consensus for each column of the step cloud. */
#include "support/paths.h"

#include <welkin/io.h>

#define STEP_COLUMNS 32

static void test_the_radar_cloud(void **state)
{
    wk_error err;
    wk_volume *volume;
    CHECK_OK(wk_volume_open(test_data("les/i3rc/mmcr_tau_32km_020898"), NULL, &volume, &err), &err);
    CHECK_OK(wk_scene_add_volume(*state, volume, "periodic=1,base=100", &err), &err);
    wk_world world = world_with(*state, OPTIONS(BARE, "phase=hg:0.85", "sun=270,90",
                                                "projection=map", "extent=32km", "size=640x1"));
    check_estimate("radar cloud, sun overhead", measure(world, 12, reflectivity), 0.5666, 0.02);
    world.sun.elevation_deg = 30.0;
    check_estimate("radar cloud, sun at 60 degrees", measure(world, 12, reflectivity), 0.5619,
                   0.02);
}

/* The sunlit side of the step is bright, and the thin half lies in its shadow. */
static void test_each_column_of_the_step_cloud(void **state)
{
    FILE *file = fopen(test_data("les/i3rc/case1/I3RC_cons_res_case1_exp2_Iu.txt"), "r");
    assert_non_null(file);
    add_step_cloud(*state);
    wk_world world = world_with(*state, OPTIONS(BARE, "phase=hg:0.85", "sun=270,30",
                                                "projection=map", "extent=500", "size=32x1"));
    world.samples = with_effort(32768);
    float *radiance = draw_floats(world, WK_PASS_RADIANCE);
    double squares = 0.0;
    char line[64];
    for (int i = 0; i < STEP_COLUMNS; i++) {
        assert_non_null(fgets(line, sizeof line, file));
        const double found = WK_PI * luminance_at(radiance, i) / sun_height(&world);
        squares += pow(found / strtod(line, NULL) - 1.0, 2.0) / STEP_COLUMNS;
    }
    free(radiance);
    fclose(file);
    print_message("columns of the step cloud differ by %.2f%% RMS\n", 100.0 * sqrt(squares));
    CHECK_BETWEEN(sqrt(squares), 0.0, 0.02);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCENE_TEST(test_the_radar_cloud),
        SCENE_TEST(test_each_column_of_the_step_cloud),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
