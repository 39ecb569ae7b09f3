/* YAML scene files, and the files that they name. */
#include "base/numbers.h"
#include "io/scratch.h"
#include "support/scene.h"

#include <sys/stat.h>
#include <welkin/io.h>

static wk_status read_yaml(wk_scene *scene, const char *yaml, wk_error *err)
{
    clear_scene(scene);
    write_text("scene.yaml", yaml);
    return wk_scene_read(scene, "scene.yaml", err);
}

static wk_world world_of(wk_scene *scene, const char *yaml)
{
    wk_error err;
    CHECK_OK(read_yaml(scene, yaml, &err), &err);
    return resolved(scene);
}

static void test_ways_to_write_a_place(void **state)
{
    static const char *const files[] = {
        "at: 46.9,-121.5,30",
        "at: [46.9, -121.5, 30]\n",
        "at:\n- 46.9\n- -121.5\n- 30 m\n",
        "at: {lon: -121.5, height: 30, latitude: 46.9}",
        "\xef\xbb\xbf# Crystal Mountain\r\n\r\nAT: \"46.9, -121.5, 30\"  \r\n",
        "---\n{\"at\": [46.9, -121.5, 30]}\n---\n",
    };
    for (int i = 0; i < WK_COUNT(files); i++) {
        const wk_camera camera = world_of(*state, files[i]).camera;
        CHECK_NEAR(camera.lat_deg, 46.9, 0.0);
        CHECK_NEAR(camera.lon_deg, -121.5, 0.0);
        CHECK_NEAR(camera.altitude_m, 30.0, 0.0);
    }
}

static void test_ways_to_write_clouds(void **state)
{
    static const char *const files[] = {
        "cloud: [\"cumulus:base=1200,cover=0.3\", cirrus]",
        "cloud:\n- cumulus:base=1200,cover=0.3\n- cirrus",
        "cloud:\n- {genus: cumulus, base: 1.2km, cover: 30%}\n- {kind: cirrus}",
        "cloud:\n- cumulus: {base: 1200, cover: 0.3}\n- cirrus:",
        "cloud:\n- cumulus:\n  base: 1200\n  cover: 0.3\n- type: cirrus",
        "cloud:\n  cumulus: base=1200, cover=0.3\n  cirrus: {}",
    };
    for (int i = 0; i < WK_COUNT(files); i++) {
        char yaml[256];
        snprintf(yaml, sizeof yaml, "terrain: flat\n%s\n", files[i]);
        const wk_weather weather = world_of(*state, yaml).weather;
        assert_int_equal(weather.layer_count, 2);
        assert_int_equal(weather.layers[0].genus, WK_CUMULUS);
        CHECK_NEAR(weather.layers[0].base_m, 1200.0, 0.0);
        CHECK_NEAR(weather.layers[0].cover, 0.3, 1e-12);
        assert_int_equal(weather.layers[1].genus, WK_CIRRUS);
    }
}

static void test_lists_and_times(void **state)
{
    const wk_world world = world_of(*state, "at: [0, 0]\nlook_at: [0, 1]\nsize: [64, 32]\n"
                                            "pass: [depth, class]\ntime: 2001-09-09 01:46:40Z\n");
    CHECK_NEAR(world.camera.heading_deg, 90.0, 1e-6);
    assert_int_equal(world.camera.height, 32);
    assert_int_equal(world.passes, 1u << WK_PASS_DEPTH | 1u << WK_PASS_CLASS);
    CHECK_NEAR(world.time_s, 1e9, 0.0);
    assert_int_equal(world_of(*state, "# nothing yet\n").camera.width, 1280);
}

static void test_errors_give_file_and_line(void **state)
{
    static const char *const cases[][2] = {
        {"seed: 1\n\nfov: 200", "scene.yaml:3: fov is 200; expected"},
        {"seed: 1\nclouds: cirrus", "scene.yaml:2: clouds is not an option; did you mean cloud?"},
        {"pass:\n- depth\n- colour", "scene.yaml:3: pass is colour"},
        {"fov: 50\nFOV: 40", "scene.yaml:2: fov is given twice"},
        {"look: [0, 0]\nlook-at: [1, 1]", "scene.yaml:2: look-at conflicts with look"},
        {"fov:", "scene.yaml:1: fov is empty"},
        {"fov: [1, 2]", "fov is a list"},
        {"at: [46, ~, 8]", "longitude is empty"},
        {"at: {lat: 46}", "at has no longitude"},
        {"at: {lat: 46, lon: 8, hieght: 3}", "did you mean height?"},
        {"cloud: {base: 100}", "cloud has no genus"},
        {"at: &loop [*loop, 1]", "an item is a list"},
        {"station: \"a\\0b\"", "zero byte"},
        {"seed: 1\nat:\n\t- 46", "scene.yaml:3: not valid YAML"},
        {"seed: 1\n# Z\xfcrich\n", "scene.yaml:2: invalid leading UTF-8"},
        {"seed: 1\n---\nseed: 2", "scene.yaml:3: a second document"},
        {"KSEA 211953Z 10SM SCT040", "not a scene file"},
    };
    for (int i = 0; i < WK_COUNT(cases); i++) {
        wk_error err;
        const wk_status status = read_yaml(*state, cases[i][0], &err);
        check_failure(status, &err, cases[i][1]);
        assert_int_equal(status, WK_ERR_INPUT);
    }
}

static void test_paths_are_relative_to_the_file(void **state)
{
    mkdir("trip", 0700);
    write_text("trip/reports.txt", "LSZH 211420Z 9999 SCT030\r\nLSGG 211420Z 9999 FEW030\r\n");
    write_text("trip/day.yaml", "weather: [reports.txt, EGLL 211420Z CAVOK]\nstation: LSGG\n"
                                "terrain: flat\noutput: day.png\nstats: /tmp/day.json\n");
    wk_error err;
    CHECK_OK(wk_scene_read(*state, "trip/day.yaml", &err), &err);
    CHECK_OK(wk_scene_load(*state, &err), &err);
    const wk_world world = resolved(*state);
    assert_string_equal(world.weather.station, "LSGG");
    assert_string_equal(wk_scene_get(*state, "weather", 1), "EGLL 211420Z CAVOK");
    assert_string_equal(wk_scene_get(*state, "output", 0), "trip/day.png");
    assert_string_equal(wk_scene_get(*state, "stats", 0), "/tmp/day.json");
}

static void test_files_that_cannot_be_loaded(void **state)
{
    FILE *wide = fopen("wide.txt", "wb");
    assert_non_null(wide);
    fwrite("K\0S\0E\0A\0", 1, 8, wide);
    fclose(wide);
    static const char *const cases[][2] = {
        {"weather=reports.txt", "reports.txt: no such file"},
        {"weather=overcst", "did you mean overcast?"},
        {"weather=.", "directory"},
        {"weather=wide.txt", "UTF-16"},
        {"terrain=alps.tif", "alps.tif: no such file"},
        {"terrain=falt", "did you mean flat?"},
    };
    for (int i = 0; i < WK_COUNT(cases); i++) {
        wk_error err;
        clear_scene(*state);
        CHECK_OK(try_options(*state, OPTIONS(cases[i][0]), &err), &err);
        check_failure(wk_scene_load(*state, &err), &err, cases[i][1]);
    }
}

/* A file with a few slips of the keyboard is read, or refused at one of its lines. */
static void test_random_slips(void **state)
{
    static const char clean[] = "at: [46.9, -121.5, 30]\nlook: {heading: 245, pitch: 6}\ncloud:\n"
                                "- cumulus: {base: 1200}\n- genus: cirrus\npass: [depth]\n";
    static const char slips[] = " \n\t:,-[]{}#&*!\"'0a\xff";
    uint64_t seed = 5;
    int read_count = 0;
    for (int i = 0; i < 1500; i++) {
        char yaml[sizeof clean];
        memcpy(yaml, clean, sizeof clean);
        for (int k = 0; k <= i % 3; k++) {
            const char slip = TEST_PICK(&seed, slips);
            yaml[(int)(test_random(&seed) * (sizeof clean - 1))] = slip;
        }
        wk_error err;
        if (read_yaml(*state, yaml, &err) == WK_OK) {
            read_count++;
            continue;
        }
        assert_memory_equal(err.message, "scene.yaml:", 11);
        CHECK_BETWEEN(strtod(err.message + 11, NULL), 1.0, 10.0);
    }
    CHECK_BETWEEN(read_count, 15, 750);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCENE_TEST(test_ways_to_write_a_place),
        SCENE_TEST(test_ways_to_write_clouds),
        SCENE_TEST(test_lists_and_times),
        SCENE_TEST(test_errors_give_file_and_line),
        SCENE_TEST(test_paths_are_relative_to_the_file),
        SCENE_TEST(test_files_that_cannot_be_loaded),
        SCENE_TEST(test_random_slips),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
