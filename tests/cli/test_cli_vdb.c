/* OpenVDB files. scripts/make_vdb_samples.py made those in tests/data. */
#include "cli/command.h"

#include "io/vdb/vdb.h"

#include <sanitizer/lsan_interface.h>

#pragma weak __lsan_disable
#pragma weak __lsan_enable

#define DATA WELKIN_SOURCE_DIR "/tests/data/"

static void need_openvdb(void)
{
    const wk_vdb_calls *calls;
    wk_error err;
    if (wk_vdb_load(&calls, &err) != WK_OK) {
        print_message("skipped: %s\n", err.message);
        skip();
    }
}

static wk_volume *open_volume(const char *path, wk_vdb_desc desc)
{
    need_openvdb();
    wk_volume *volume;
    wk_error err;
    CHECK_OK(wk_volume_open(path, &(wk_volume_file_desc){.vdb = desc}, &volume, &err), &err);
    return volume;
}

static void check_box(const wk_volume_desc *box, const int size[3], const double corner_m[3],
                      double cell_m)
{
    for (int axis = 0; axis < 3; axis++) {
        assert_int_equal(box->size[axis], size[axis]);
        CHECK_NEAR(box->corner_m[axis], corner_m[axis], 1e-6);
        CHECK_NEAR(box->cell_m[axis], cell_m, 1e-9);
    }
}

static double value_at(const wk_volume_desc *box, int i, int j, int k)
{
    return box->extinction_per_m[(k * box->size[1] + j) * box->size[0] + i];
}

static double cross_section_m2(const wk_volume_desc *box)
{
    double sum = 0.0;
    for (size_t i = 0; i < wk_volume_cell_count(box->size); i++)
        sum += box->extinction_per_m[i];
    return sum * box->cell_m[0] * box->cell_m[1] * box->cell_m[2];
}

static void test_tiles_fill_their_voxels(void **state)
{
    (void)state;
    wk_volume *volume = open_volume(DATA "tiles.vdb", (wk_vdb_desc){0});
    const wk_volume_desc *box = wk_volume_contents(volume);
    check_box(box, (int[]){136, 128, 129}, (double[]){100, -200, 1500}, 4.0);
    CHECK_NEAR(cross_section_m2(box) / 64.0, 136 * 128 * 128 * 0.01 + 0.5, 0.01);
    CHECK_NEAR(value_at(box, 0, 0, 128), 0.5, 0.0);
    wk_volume_destroy(volume);
}

/* The model is 2 by 0.5 by 1 units. Its denser voxel is at the top, in the corner that is the
 * south-western one when y is up. */
static void test_a_small_model_with_y_up_becomes_a_cloud(void **state)
{
    (void)state;
    wk_volume *volume = open_volume(DATA "y-up.vdb", (wk_vdb_desc){0});
    const wk_volume_desc *box = wk_volume_contents(volume);
    check_box(box, (int[]){40, 20, 10}, (double[]){-25, -975, 1000}, 50.0);
    CHECK_NEAR(value_at(box, 0, 0, 9), 0.008, 1e-8);
    CHECK_NEAR(value_at(box, 0, 19, 9), 0.004, 1e-8);
    wk_volume_destroy(volume);

    const char *const keyed = DATA "y-up.vdb:up=z,unit=400,base=3km";
    const outcome *result = RUN(0, "describe", "--json", "--cloud", keyed);
    CHECK_NEAR(number_at(result, "weather.layers.0.top_m"), 3400.0, 1e-6);
    CHECK_NEAR(number_at(result, "weather.layers.0.optical_depth"), 4.0, 0.01);
    const char *const plain = DATA "y-up.vdb";
    check_contains(RUN(0, "describe", "--cloud", plain)->errors, "enlarged");
}

static void test_a_turned_grid_keeps_its_water(void **state)
{
    (void)state;
    wk_volume *volume = open_volume(DATA "askew.vdb", (wk_vdb_desc){0});
    const double expected_m2 = 24 * 16 * 8 * 8000.0 * 0.02;
    CHECK_NEAR(cross_section_m2(wk_volume_contents(volume)) / expected_m2, 1.0, 0.005);
    wk_volume_destroy(volume);
}

static void test_a_grid_is_chosen_by_name(void **state)
{
    (void)state;
    need_openvdb();
    const char *const files[] = {DATA "several.vdb", DATA "several.vdb:grid=surface",
                                 DATA "several.vdb:grid=ice", DATA "several.vdb:grid=Water"};
    CHECK_REFUSED(1, "'water', 'ice'; expected", "describe", "--cloud", files[0]);
    CHECK_REFUSED(1, "'surface' (a level set)", "describe", "--cloud", files[1]);
    check_contains(RUN(0, "describe", "--cloud", files[2])->errors, "512 values are negative");
    const outcome *result = RUN(0, "describe", "--json", "--cloud", files[3]);
    CHECK_NEAR(number_at(result, "weather.layers.0.optical_depth"), 16.0, 1e-3);
}

static wk_volume *round_trip(const wk_volume_desc *desc)
{
    need_openvdb();
    wk_volume *volume;
    wk_error err;
    CHECK_OK(wk_volume_create(desc, &volume, &err), &err);
    CHECK_OK(wk_volume_write("trip.VDB", volume, &err), &err);
    wk_volume_destroy(volume);
    return open_volume("trip.VDB", (wk_vdb_desc){0});
}

/* It is small, partly under the sea, and clear along one side. */
static void test_a_volume_makes_the_round_trip(void **state)
{
    (void)state;
    float values[4 * 11 * 9];
    uint64_t seed = 3;
    for (int i = 0; i < 4 * 11 * 9; i++)
        values[i] = i % 9 > 0 ? (float)fmax(test_random(&seed) - 0.4, 0.0) : 0.0f;
    wk_volume_desc desc = {.size = {9, 11, 4},
                           .corner_m = {-7, 3, -20},
                           .cell_m = {2, 3, 10},
                           .extinction_per_m = values,
                           .radius_um = 12};
    wk_volume *volume = round_trip(&desc);
    const wk_volume_desc *box = wk_volume_contents(volume);
    for (int axis = 0; axis < 3; axis++) {
        assert_int_equal(box->size[axis], desc.size[axis]);
        CHECK_NEAR(box->corner_m[axis], desc.corner_m[axis], 1e-9);
        CHECK_NEAR(box->cell_m[axis], desc.cell_m[axis], 1e-9);
    }
    assert_memory_equal(box->extinction_per_m, values, sizeof values);
    CHECK_NEAR(box->radius_um, 12.0, 0.0);
    wk_volume_destroy(volume);

    desc.levels_m = (double[]){-18, -13, -3, 11};
    const double heights_m[] = {4.5, 7.5, 12, 16};
    double expected_m2 = 0.0;
    for (int i = 0; i < 4 * 11 * 9; i++)
        expected_m2 += values[i] * 6.0 * heights_m[i / 99];
    volume = round_trip(&desc);
    CHECK_NEAR(cross_section_m2(wk_volume_contents(volume)) / expected_m2, 1.0, 1e-5);
    wk_volume_destroy(volume);
}

static void test_export_holds_what_netcdf_does(void **state)
{
    (void)state;
    need_openvdb();
    const char *const names[] = {"sky.nc", "sky.vdb"};
    wk_volume *volumes[2];
    for (int i = 0; i < 2; i++) {
        RUN(0, "export", "--cloud", "sheet", "--at", "47,8", "--device", "cpu", "--extent", "2km",
            "--cell", "100", "-o", names[i]);
        volumes[i] = open_volume(names[i], (wk_vdb_desc){0});
    }
    const wk_volume_desc *a = wk_volume_contents(volumes[0]), *b = wk_volume_contents(volumes[1]);
    assert_memory_equal(a->size, b->size, sizeof a->size);
    assert_true(cross_section_m2(a) > 0.0);
    assert_memory_equal(a->extinction_per_m, b->extinction_per_m,
                        sizeof(float) * wk_volume_cell_count(a->size));
    wk_volume_destroy(volumes[0]);
    wk_volume_destroy(volumes[1]);
}

static void test_a_file_cut_short_is_refused(void **state)
{
    (void)state;
    need_openvdb();
    static char bytes[1 << 16];
    FILE *file = fopen(DATA "y-up.vdb", "rb");
    assert_non_null(file);
    const size_t size = fread(bytes, 1, sizeof bytes, file);
    fclose(file);
    for (size_t kept = 8; kept < size; kept += 1 + kept / 4) {
        wk_volume *volume;
        wk_error err;
        CHECK_OK(wk_file_write("cut.vdb", bytes, kept, &err), &err);
        /* OpenVDB leaks the nodes that it has half read, from frames that no suppression can name.
         */
        if (__lsan_disable)
            __lsan_disable();
        const wk_status status = wk_volume_open("cut.vdb", NULL, &volume, &err);
        if (__lsan_enable)
            __lsan_enable();
        assert_int_equal(status, WK_ERR_INPUT);
        check_contains(err.message, "cut.vdb: cannot be read as OpenVDB");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_tiles_fill_their_voxels),
        cmocka_unit_test(test_a_small_model_with_y_up_becomes_a_cloud),
        cmocka_unit_test(test_a_turned_grid_keeps_its_water),
        cmocka_unit_test(test_a_grid_is_chosen_by_name),
        cmocka_unit_test(test_a_volume_makes_the_round_trip),
        cmocka_unit_test(test_export_holds_what_netcdf_does),
        cmocka_unit_test(test_a_file_cut_short_is_refused),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
