/* Saving a model as a time series, going on with it, and playing it. */
#include "base/numbers.h"
#include "io/load.h"
#include "io/scratch.h"
#include "support/model.h"

#include <netcdf.h>
#include <welkin/io.h>

#define NC(call) assert_int_equal(call, NC_NOERR)

static uint64_t hash_of_file(const char *path)
{
    wk_error err;
    char *bytes;
    size_t size;
    CHECK_OK(wk_load_file(path, 100, &bytes, &size, &err), &err);
    const uint64_t hash = wk_hash(WK_HASH_START, bytes, size);
    free(bytes);
    return hash;
}

static bool stop_at_share(void *user, double share_done)
{
    CHECK_BETWEEN(share_done, 0.0, 1.0);
    return share_done < *(const double *)user;
}

static wk_status try_run(wk_scene *scene, const char *cloud, const char *const *options,
                         const char *path, double stop_share, wk_error *err)
{
    stage_cloud(scene, cloud);
    CHECK_OK(try_options(scene, options, err), err);
    return wk_scene_simulate(scene, path, &(wk_simulation_desc){stop_at_share, &stop_share}, NULL,
                             err);
}

static uint64_t run(wk_scene *scene, const char *cloud, const char *const *options,
                    const char *path)
{
    wk_error err;
    CHECK_OK(try_run(scene, cloud, options, path, INFINITY, &err), &err);
    return hash_of_file(path);
}

/* With times that fall on steps, between them, and several to a step. */
static void test_a_resumed_run_is_the_same_file(void **state)
{
    static const char *const intervals[] = {"interval=10", "interval=7", "interval=2"};
    static const char cloud[] = SMALL_AUTOMATON ",optical-depth=9,age=11";
    for (int i = 0; i < WK_COUNT(intervals); i++) {
        const uint64_t whole = run(*state, cloud, OPTIONS("duration=42", intervals[i]), "whole.nc");
        run(*state, cloud, OPTIONS("duration=13", intervals[i]), "parts.nc");
        run(*state, cloud, OPTIONS("duration=25", "resume=true", "threads=3"), "parts.nc");
        assert_int_equal(run(*state, cloud, OPTIONS("duration=42", "resume=true"), "parts.nc"),
                         whole);
        assert_int_equal(run(*state, cloud, OPTIONS("duration=5", "resume=true"), "parts.nc"),
                         whole);
    }
}

static void test_a_stopped_run_harms_nothing_and_goes_on(void **state)
{
    wk_error err;
    const char *const *options = OPTIONS("duration=100");
    const uint64_t whole = run(*state, SMALL_AUTOMATON, options, "old.nc");
    const int files = count_files();
    check_failure(try_run(*state, SMALL_AUTOMATON ",cover=0.6", options, "old.nc", 0.7, &err), &err,
                  "was not written");
    assert_int_equal(hash_of_file("old.nc"), whole);
    check_failure(try_run(*state, SMALL_AUTOMATON, options, "new.nc", 0.1, &err), &err,
                  "was not written");
    assert_int_equal(count_files(), files);

    check_failure(try_run(*state, SMALL_AUTOMATON, options, "new.nc", 0.7, &err), &err, "--resume");
    assert_int_equal(run(*state, SMALL_AUTOMATON, OPTIONS("duration=100", "resume=true"), "new.nc"),
                     whole);
}

static void check_not_resumed(wk_scene *scene, const char *cloud, const char *option,
                              const char *part)
{
    wk_error err;
    const uint64_t before = hash_of_file("a.nc");
    check_failure(try_run(scene, cloud, OPTIONS("resume=true", option), "a.nc", INFINITY, &err),
                  &err, part);
    assert_int_equal(hash_of_file("a.nc"), before);
}

static void test_another_run_is_not_resumed(void **state)
{
    run(*state, SMALL_AUTOMATON, OPTIONS("duration=10"), "a.nc");
    check_not_resumed(*state, SMALL_AUTOMATON, "seed=4", "seed 4");
    check_not_resumed(*state, SMALL_AUTOMATON, "wind=270,9", "wind 270,9");
    check_not_resumed(*state, SMALL_AUTOMATON, "interval=5", "its interval is 10 s");
    check_not_resumed(*state, SMALL_AUTOMATON ",p-act=0.002", "seed=0", "it is of automaton:");
    check_not_resumed(*state, "sheet", "seed=0", "expected automaton or lattice");

    int file, variable;
    NC(nc_open("a.nc", NC_WRITE, &file));
    NC(nc_inq_varid(file, "welkin_state", &variable));
    NC(nc_put_var1_uchar(file, variable, (size_t[]){5}, &(unsigned char){77}));
    NC(nc_close(file));
    check_not_resumed(*state, SMALL_AUTOMATON, "seed=0", "damaged");
    write_text("a.nc", "notes");
    check_not_resumed(*state, SMALL_AUTOMATON, "seed=0", "a.nc");
}

static void stage_file(wk_scene *scene, const char *cloud)
{
    wk_error err;
    stage_cloud(scene, cloud);
    CHECK_OK(wk_scene_load(scene, &err), &err);
}

/* The mean difference over the mean, where two grids that repeat lie whole cells apart. */
static double misfit(const wk_volume_use *a, const wk_volume_use *b)
{
    const int *size = a->data->desc.size;
    int roll[2];
    for (int axis = 0; axis < 2; axis++) {
        const double cells = (a->corner_m[axis] - b->corner_m[axis]) / a->cell_m[axis];
        roll[axis] = (int)lround(cells) % size[axis] + size[axis];
    }
    double apart = 0.0, sum = 0.0;
    for (int n = 0; n < size[0] * size[1] * size[2]; n++) {
        const int i = n % size[0], j = n / size[0] % size[1], k = n / size[0] / size[1];
        const int m = (k * size[1] + (j + roll[1]) % size[1]) * size[0] + (i + roll[0]) % size[0];
        sum += a->density * a->data->extinction_per_m[n];
        apart += fabs(a->density * a->data->extinction_per_m[n] -
                      b->density * b->data->extinction_per_m[m]);
    }
    return apart / sum;
}

static void test_a_file_plays_as_its_model_runs(void **state)
{
    static const char cloud[] = SMALL_AUTOMATON ",optical-depth=9,turn=20,genus=stratus";
    run(*state, cloud, OPTIONS("duration=60", "interval=15"), "play.nc");
    wk_scene *live;
    assert_int_equal(wk_scene_create(&live, NULL), WK_OK);
    stage_cloud(live, cloud);
    stage_file(*state, "play.nc:periodic=1");
    for (int i = 0; i <= 4; i++) {
        const wk_layer model = layer_when(live, 15.0 * i), file = layer_when(*state, 15.0 * i);
        CHECK_NEAR(misfit(&model.volume, &file.volume), 0.0, 1e-6);
        const double apart_m = model.volume.corner_m[0] - file.volume.corner_m[0];
        CHECK_NEAR(remainder(apart_m, 50.0), 0.0, 1e-6);
        CHECK_NEAR(file.volume.turn_deg, model.volume.turn_deg, 1e-9);
        assert_int_equal(file.genus, WK_STRATUS);
    }
    const uint64_t last = hash_of_cells(layer_when(*state, 60.0).volume.data);
    assert_false(has_note(*state, wk_scene_warning, "ends after"));
    assert_int_equal(hash_of_cells(layer_when(*state, 500.0).volume.data), last);
    assert_true(has_note(*state, wk_scene_warning, "ends after 60 s"));
    stage_file(*state, "play.nc:time=3");
    assert_int_equal(hash_of_cells(layer_when(*state, 15.0).volume.data), last);
    wk_scene_destroy(live);
}

/* One cell, which is clear at first. */
static void write_foreign(const char *unit, const double times[3])
{
    static const char *const names[4] = {"time", "z", "y", "x"};
    int file, dimensions[4], variable;
    NC(nc_create("foreign.nc", NC_CLOBBER | NC_NETCDF4, &file));
    for (int d = 0; d < 4; d++) {
        NC(nc_def_dim(file, names[d], d ? 1 : 3, &dimensions[d]));
        NC(nc_def_var(file, names[d], NC_DOUBLE, 1, &dimensions[d], &variable));
        NC(nc_put_att_text(file, variable, "units", d ? 1 : strlen(unit), d ? "m" : unit));
        NC(nc_put_var_double(file, variable, d ? &(double){1000.0} : times));
    }
    NC(nc_def_var(file, "extinction", NC_FLOAT, 4, dimensions, &variable));
    NC(nc_put_var_float(file, variable, (float[]){0.0f, 0.02f, 0.1f}));
    NC(nc_close(file));
}

static void test_other_programs_times_are_followed(void **state)
{
    write_foreign("minutes since 2005-01-19 06:00", (double[]){30, 31, 35});
    stage_file(*state, "foreign.nc");
    CHECK_NEAR(layer_when(*state, 0.0).optical_depth, 0.0, 0.0);
    CHECK_NEAR(layer_when(*state, 15.0).optical_depth, 0.5, 1e-5);
    CHECK_NEAR(layer_when(*state, 180.0).optical_depth, 6.0, 1e-5);
    write_foreign("furlongs", (double[]){0, 0, 0});
    stage_file(*state, "foreign.nc:age=90");
    CHECK_NEAR(layer_when(*state, 0.0).optical_depth, 6.0, 1e-5);
    assert_true(has_note(*state, wk_scene_assumption, "60 s apart"));
}

static void test_a_scene_file_lists_items_and_finds_files(void **state)
{
    wk_error err;
    assert_int_equal(VSIMkdir("sub", 0700), 0);
    write_text("sub/s.yaml", "cloud:\n"
                             "  - model: automaton\n"
                             "    genus: stratus\n"
                             "    hum_field: h.nc\n"
                             "    ellipsoid:\n"
                             "      - [0, 3km, 400]\n"
                             "      - {north: 1km, east: 2, radius: 300}\n"
                             "      - 1/2/300\n"
                             "  - automaton: {ellipsoid: [0, 3km, 400], act-field: /a.nc}\n");
    CHECK_OK(wk_scene_read(*state, "sub/s.yaml", &err), &err);
    assert_string_equal(wk_scene_get(*state, "cloud", 0),
                        "automaton:genus=stratus,hum_field=sub/h.nc,ellipsoid=0/3km/400,"
                        "ellipsoid=north=1km/east=2/radius=300,ellipsoid=1/2/300");
    assert_string_equal(wk_scene_get(*state, "cloud", 1),
                        "automaton:ellipsoid=0/3km/400,act-field=/a.nc");
    check_failure(wk_scene_load(*state, &err), &err, "sub/h.nc: no such file");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCENE_TEST(test_a_resumed_run_is_the_same_file),
        SCENE_TEST(test_a_stopped_run_harms_nothing_and_goes_on),
        SCENE_TEST(test_another_run_is_not_resumed),
        SCENE_TEST(test_a_file_plays_as_its_model_runs),
        SCENE_TEST(test_other_programs_times_are_followed),
        SCENE_TEST(test_a_scene_file_lists_items_and_finds_files),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
