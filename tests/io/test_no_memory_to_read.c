/* Each allocation of the readers fails in turn. Those of the format libraries are out of reach. */
#include "base/numbers.h"
#include "support/heap.h"
#include "support/scene.h"

#include <unistd.h>
#include <welkin/io.h>

static int refused_number;

static bool is_refused(void)
{
    return heap.is_watching && ++heap.count == refused_number;
}

static wk_status load(const char *option, wk_error *err)
{
    wk_scene *scene;
    wk_status status = wk_scene_create(&scene, err);
    if (status == WK_OK)
        status = strchr(option, '=') ? try_options(scene, OPTIONS(option), err)
                                     : wk_scene_read(scene, option, err);
    if (status == WK_OK)
        status = wk_scene_load(scene, err);
    wk_scene_destroy(scene);
    return status;
}

static void test_each_reader(void **state)
{
    (void)state;
    static const char *const options[] = {
        "options/scene.yaml",           "weather=reports/page.html",
        "weather=reports/table.json",   "weather=columns/open-meteo.csv",
        "weather=columns/wyoming.html", "weather=grids/edition2.grib",
        "weather=grids/packed.gini",    "weather=grids/cf.nc",
        "cloud=clouds/ascii.ply",       "cloud=clouds/at3d.txt",
        "cloud=clouds/lwc.nc",          "flight=places/keys.yaml",
        "flight=places/track.gpx",      "features=places/features.geojson"};
    assert_int_equal(chdir(WELKIN_SEEDS), 0);
    for (int i = 0; i < WK_COUNT(options); i++) {
        wk_error err = {""};
        wk_status status;
        refused_number = 0;
        do {
            refused_number++;
            heap.count = heap.held_count = 0;
            heap.is_watching = true;
            status = load(options[i], &err);
            heap.is_watching = false;
            if (heap.held_count > 0 || (status != WK_OK && !strstr(err.message, "out of memory")))
                fail_msg("%s without allocation %d: %d blocks are held after: %s", options[i],
                         refused_number, heap.held_count, err.message);
        } while (heap.count >= refused_number);
        CHECK_OK(status, &err);
        assert_true(refused_number > 1);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(test_each_reader)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
