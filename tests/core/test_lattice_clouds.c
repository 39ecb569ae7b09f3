/* The clouds that the lattice's presets make. Grids are smaller than the defaults, for speed. */
#include "support/check.h"

#include "base/numbers.h"
#include "models/run.h"
#include "volumes/volume.h"

#include <string.h>

#define COVERING_DEPTH 0.1

static wk_status prepare(const char *text, double wind_m_s, int threads, wk_model_run **run,
                         wk_error *err)
{
    const wk_model_scene scene = {.seed = 11, .wind_from_deg = 240, .wind_speed_m_s = wind_m_s};
    const wk_status status = wk_model_run_create(text, run, err);
    return status == WK_OK ? wk_model_run_prepare(*run, &scene, threads, err) : status;
}

static wk_model_run *start(const char *text, double wind_m_s, int threads)
{
    wk_error err;
    wk_model_run *run;
    CHECK_OK(prepare(text, wind_m_s, threads, &run, &err), &err);
    return run;
}

static wk_volume *cloud_after(wk_model_run *run, int steps)
{
    wk_error err;
    wk_still still;
    CHECK_OK(wk_model_run_seek(run, steps, &err), &err);
    CHECK_OK(wk_model_run_draw(run, &still, &err), &err);
    return still.volume;
}

static wk_volume *cloud_of(const char *text, double wind_m_s)
{
    wk_model_run *run = start(text, wind_m_s, 1);
    wk_volume *cloud = cloud_after(run, 0);
    wk_model_run_destroy(run);
    return cloud;
}

static double cover_of(const wk_volume *cloud)
{
    double depth;
    return wk_volume_cover(cloud, COVERING_DEPTH, &depth);
}

static double depth_at(const wk_volume *cloud, int x, int y)
{
    const int *size = cloud->desc.size;
    return cloud->column_depths[(y + size[1]) % size[1] * size[0] + (x + size[0]) % size[0]];
}

/* The share of a level that holds cloud. */
static double area_at(const wk_volume *cloud, double height)
{
    const int *size = cloud->desc.size, count = size[0] * size[1];
    const float *level = cloud->extinction_per_m + (int)(height * size[2]) * count;
    int cloudy = 0;
    for (int i = 0; i < count; i++)
        cloudy += level[i] > 0.1 * cloud->mean_per_m;
    return (double)cloudy / count;
}

/* The width of a square with the area of a cloudlet: the cover, shared among the peaks of depth. */
static double element_m(const wk_volume *cloud)
{
    const int *size = cloud->desc.size;
    int peaks = 0;
    for (int i = 0; i < size[0] * size[1]; i++) {
        const double depth = cloud->column_depths[i];
        bool is_peak = depth > COVERING_DEPTH;
        for (int k = 0; k < 25; k++)
            is_peak &= depth >= depth_at(cloud, i % size[0] + k % 5 - 2, i / size[0] + k / 5 - 2);
        peaks += is_peak;
    }
    return cloud->desc.cell_m[0] * sqrt(cover_of(cloud) * size[0] * size[1] / peaks);
}

/* The angles are the WMO's, at the zenith. */
static void test_cells_have_the_size_and_depth_of_their_genus(void **state)
{
    (void)state;
    const struct {
        const char *text;
        double angle_deg[2], depth[2];
    } decks[] = {
        {"lattice:preset=stratocumulus,cells=64", {5, 45}, {5, 30}},
        {"lattice:preset=altocumulus,cells=64", {1, 5}, {2, 15}},
        {"lattice:preset=altocumulus,cells=64,base=2100", {1, 5}, {2, 15}},
        {"lattice:preset=cirrocumulus,cells=64", {0.2, 1}, {0.3, 3}},
    };
    for (int i = 0; i < WK_COUNT(decks); i++) {
        wk_volume *cloud = cloud_of(decks[i].text, 4);
        const double angle_deg = element_m(cloud) / cloud->desc.corner_m[2] / WK_RAD_PER_DEG;
        CHECK_BETWEEN(angle_deg, decks[i].angle_deg[0], decks[i].angle_deg[1]);
        double depth;
        wk_volume_cover(cloud, COVERING_DEPTH, &depth);
        CHECK_BETWEEN(depth, decks[i].depth[0], decks[i].depth[1]);
        wk_volume_destroy(cloud);
    }
}

static void test_meets_cover_base_and_top(void **state)
{
    (void)state;
    const char *const kinds[] = {"cumulus,levels=20", "stratocumulus", "cirrocumulus"};
    const double covers[] = {0.1, 0.5, 0.95};
    for (int i = 0; i < 9; i++) {
        char text[128];
        snprintf(text, sizeof text, "lattice:preset=%s,cells=32,base=1500,top=2300,cover=%g",
                 kinds[i / 3], covers[i % 3]);
        wk_volume *cloud = cloud_of(text, 4);
        CHECK_NEAR(cover_of(cloud), covers[i % 3], 0.05);
        CHECK_BETWEEN(wk_volume_face_m(&cloud->desc, cloud->first[2]), 1500, 1500 + 0.3 * 800);
        CHECK_BETWEEN(wk_volume_face_m(&cloud->desc, cloud->last[2] + 1), 2300 - 0.3 * 800,
                      2300.01);
        wk_volume_destroy(cloud);
    }
}

/* How much more the depth changes across the wind than along it. */
static double streakiness(const wk_volume *cloud)
{
    double along = 0.0, across = 0.0;
    for (int y = 0; y < cloud->desc.size[1]; y++)
        for (int x = 0; x < cloud->desc.size[0]; x++) {
            along += fabs(depth_at(cloud, x + 1, y) - depth_at(cloud, x, y));
            across += fabs(depth_at(cloud, x, y + 1) - depth_at(cloud, x, y));
        }
    return across / along;
}

static void test_wind_makes_rolls_along_it(void **state)
{
    (void)state;
    wk_volume *calm = cloud_of("lattice:preset=stratocumulus,cells=64", 2);
    wk_volume *windy = cloud_of("lattice:preset=stratocumulus,cells=64", 15);
    wk_volume *rolls = cloud_of("lattice:preset=rolls,cells=64", 2);
    CHECK_BETWEEN(streakiness(calm), 0.75, 1.33);
    CHECK_BETWEEN(streakiness(windy), 2, INFINITY);
    CHECK_BETWEEN(streakiness(rolls), 2, INFINITY);
    /* The wind blows toward 60 degrees at the surface, and veers a little with height. */
    CHECK_BETWEEN(windy->desc.turn_deg + 90, 60, 80);
    wk_volume_destroy(calm);
    wk_volume_destroy(windy);
    wk_volume_destroy(rolls);
}

static void test_a_storm_is_a_tower_under_an_anvil_for_as_long_as_it_runs(void **state)
{
    (void)state;
    wk_model_run *run = start("lattice:preset=cumulonimbus,levels=24", 4, 1);
    for (int steps = 0; steps <= 300; steps += 150) {
        wk_volume *cloud = cloud_after(run, steps);
        CHECK_BETWEEN(area_at(cloud, 0.3), 0.005, 0.15);
        CHECK_BETWEEN(area_at(cloud, 0.82), 2.5 * area_at(cloud, 0.3), 0.7);
        CHECK_BETWEEN(cloud->mean_per_m, 0.02, 0.15);
        wk_volume_destroy(cloud);
    }
    wk_model_run_destroy(run);
}

static void test_cumulus_lives_on_and_keeps_changing(void **state)
{
    (void)state;
    wk_model_run *run = start("lattice:cells=64,levels=14", 4, 1);
    wk_volume *before = cloud_after(run, 0);
    for (int steps = 300; steps <= 900; steps += 300) {
        wk_volume *cloud = cloud_after(run, steps);
        CHECK_NEAR(cover_of(cloud), run->setting.cover, 0.05);
        CHECK_BETWEEN(cloud->mean_per_m, 0.02, 0.15);
        CHECK_BETWEEN(area_at(cloud, 0.9), 0.0,
                      0.5 * area_at(cloud, 0.2)); /* no sheet at the lid */
        const int count = cloud->desc.size[0] * cloud->desc.size[1];
        int kept = 0;
        for (int i = 0; i < count; i++)
            kept += before->column_depths[i] > COVERING_DEPTH &&
                    cloud->column_depths[i] > COVERING_DEPTH;
        CHECK_BETWEEN(kept / (count * cover_of(cloud)), 0.0, 0.7);
        wk_volume_destroy(before);
        before = cloud;
    }
    wk_volume_destroy(before);
    wk_model_run_destroy(run);
}

static void test_cloud_stands_over_the_sources_that_are_placed(void **state)
{
    (void)state;
    const double sources_m[2][2] = {{-1500, 3000}, {1500, 4000}};
    wk_volume *cloud = cloud_of("lattice:levels=16,source=-1500/3000,source=1500/4km/500", 4);
    const wk_volume_desc *grid = &cloud->desc;
    const double c = cos(grid->turn_deg * WK_RAD_PER_DEG), s = sin(grid->turn_deg * WK_RAD_PER_DEG);
    double near[2] = {0}, total = 0.0;
    for (int j = 0; j < grid->size[1]; j++)
        for (int i = 0; i < grid->size[0]; i++) {
            const double x_m = grid->corner_m[0] + (i + 0.5) * grid->cell_m[0];
            const double y_m = grid->corner_m[1] + (j + 0.5) * grid->cell_m[1];
            total += depth_at(cloud, i, j);
            for (int k = 0; k < 2; k++)
                if (hypot(c * x_m + s * y_m - sources_m[k][0],
                          c * y_m - s * x_m - sources_m[k][1]) < 1200)
                    near[k] += depth_at(cloud, i, j);
        }
    CHECK_BETWEEN(near[0] / total, 0.15, 0.85);
    CHECK_BETWEEN(near[1] / total, 0.15, 0.85);
    CHECK_BETWEEN((near[0] + near[1]) / total, 0.85, 1.001);
    wk_volume_destroy(cloud);
}

static void test_goes_on_exactly_from_a_saved_state(void **state)
{
    (void)state;
    const char *const texts[] = {"lattice:cells=32,levels=14",
                                 "lattice:preset=altocumulus,cells=32"};
    for (int i = 0; i < WK_COUNT(texts); i++) {
        wk_model_run *first = start(texts[i], 4, 1), *second = start(texts[i], 4, 3);
        wk_volume_destroy(cloud_after(first, 5));
        void *bytes = malloc(first->model->saved_size(first->state));
        first->model->save(first->state, bytes);
        second->model->restore(second->state, bytes);
        second->steps = first->steps;
        wk_volume *straight = cloud_after(first, 12), *resumed = cloud_after(second, 12);
        CHECK_BETWEEN(cover_of(straight), 0.1, 0.9);
        assert_memory_equal(straight->extinction_per_m, resumed->extinction_per_m,
                            wk_volume_cell_count(straight->desc.size) * sizeof(float));
        wk_volume_destroy(straight);
        wk_volume_destroy(resumed);
        free(bytes);
        wk_model_run_destroy(first);
        wk_model_run_destroy(second);
    }
}

static void test_refuses_by_name(void **state)
{
    (void)state;
    const char *const cases[][2] = {
        {"lattice:viscosity=0.5,pressure=0.3", "viscosity is 0.5, pressure 0.3"},
        {"lattice:heat-diffusion=2", "heat-diffusion is 2"},
        {"lattice:preset=rolls,shear=40kt", "shear is 20.5"},
        {"lattice:levels=6", "levels is 6"},
        {"lattice:extent=200km", "extent"},
        {"lattice:source=0/0,source=250km/0", "sources closer"},
        {"lattice:source=0/0,source=9km/0,extent=4km", "holds source"},
    };
    for (int i = 0; i < WK_COUNT(cases); i++) {
        wk_error err;
        wk_model_run *run;
        assert_int_equal(prepare(cases[i][0], 4, 1, &run, &err), WK_ERR_ARGUMENT);
        assert_non_null(strstr(err.message, cases[i][1]));
        wk_model_run_destroy(run);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_cells_have_the_size_and_depth_of_their_genus),
        cmocka_unit_test(test_meets_cover_base_and_top),
        cmocka_unit_test(test_wind_makes_rolls_along_it),
        cmocka_unit_test(test_a_storm_is_a_tower_under_an_anvil_for_as_long_as_it_runs),
        cmocka_unit_test(test_cumulus_lives_on_and_keeps_changing),
        cmocka_unit_test(test_cloud_stands_over_the_sources_that_are_placed),
        cmocka_unit_test(test_goes_on_exactly_from_a_saved_state),
        cmocka_unit_test(test_refuses_by_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
