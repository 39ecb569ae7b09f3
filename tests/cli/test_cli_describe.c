/* Arguments, help and welkin describe. */
#include "base/numbers.h"
#include "command.h"

#include <welkin/welkin.h>

#define ZURICH "LSZH 211420Z 24012KT 8000 -RA SCT030CB 21/15 Q1010"

static void test_help_and_manual_follow_the_option_table(void **state)
{
    (void)state;
    assert_string_equal(RUN(0, "--version")->out, "welkin " WK_VERSION "\n");
    static char manual[32768];
    read_text(WELKIN_SOURCE_DIR "/docs/options.md", manual, sizeof manual);
    const char *help = RUN(0, "render", "--help")->out;
    int count = 0;
    for (const wk_option *option; (option = wk_option_at(count)); count++) {
        char row[512];
        snprintf(row, sizeof row, "--%s %s", option->name, option->form);
        check_contains(help, row);

        int used = snprintf(row, sizeof row, "\n| `--%s ", option->name);
        for (const char *c = option->form; *c; c++)
            used += snprintf(row + used, sizeof row - (size_t)used, *c == '|' ? "\\%c" : "%c", *c);
        snprintf(row + used, sizeof row - (size_t)used, "` | %s | %s%s |\n",
                 option->default_value ? option->default_value : "", option->help,
                 option->max_repeats ? " May repeat." : "");
        if (!strstr(manual, row))
            fail_msg("docs/options.md lacks this row:%s", row);
    }
    for (const char *row = manual; (row = strstr(row, "\n| `--")); row++)
        count--;
    assert_int_equal(count, 0);
}

static void test_bad_usage_exits_with_2(void **state)
{
    (void)state;
    CHECK_REFUSED(2, "expected a command", NULL);
    CHECK_REFUSED(2, "rendr; expected render, view, describe, export, simulate or batch", "rendr");
    CHECK_REFUSED(2, "--wether is not an option; did you mean weather?", "describe", "--wether=x");
    CHECK_REFUSED(2, "did you mean --size?", "describe", "-size", "4x4");
    CHECK_REFUSED(2, "-q is not an option", "describe", "-q");
    CHECK_REFUSED(2, "--at has no value", "describe", "--at", "--json");
    CHECK_REFUSED(2, "--fov is 200; expected 0.1 to 170 degrees", "describe", "--fov", "200");
    CHECK_REFUSED(2, "unexpected argument 8", "describe", "--at", "47,", "8");
    CHECK_REFUSED(2, "--imagery is given a.tif and b.tif", "describe", "--imagery", "a.tif",
                  "b.tif");
    CHECK_REFUSED(2, "conflicts", "describe", "--look", "0,0", "--look-at", "1,1");
    CHECK_REFUSED(2, "-o sky.png", "render");
}

static void test_bad_input_exits_with_1(void **state)
{
    (void)state;
    write_text("bad.yaml", "fov: 200\n");
    CHECK_REFUSED(1, "bad.yaml:1: fov is 200", "describe", "bad.yaml");
    CHECK_REFUSED(1, "absent.yaml: no such file", "describe", "absent.yaml");
    CHECK_REFUSED(1, "absent.txt: no such file", "describe", "--weather", "absent.txt");
    CHECK_REFUSED(1, "below the ground", "describe", "--at", "47,8,-1msl");
}

static void test_json(void **state)
{
    (void)state;
    const outcome *result =
        RUN(0, "describe", "--json", "--weather", ZURICH, "--time", "2024-06-21T16:20+02:00");
    assert_string_equal(result->errors, "");
    assert_string_equal(text_at(result, "time"), "2024-06-21T14:20:00Z");
    assert_string_equal(text_at(result, "weather.station"), "LSZH");
    assert_string_equal(text_at(result, "weather.precipitation.type"), "rain");
    assert_string_equal(text_at(result, "weather.layers.0.genus"), "cumulonimbus");
    assert_true(json_is_string(json_at(result, "assumed.0")));
    static const struct {
        const char *path;
        double expected, tolerance;
    } numbers[] = {
        {"camera.lat", 47.46, 0.02},
        {"camera.lon", 8.55, 0.02},
        {"camera.altitude_m", 434.0, 2.0},
        {"camera.ground_m", 432.0, 2.0},
        {"camera.intrinsics.fx", 1108.51, 0.01}, /* 640 / tan 30 degrees */
        {"sun.azimuth_deg", 250.3, 0.1},
        {"sun.elevation_deg", 48.3, 0.1},
        {"weather.visibility_m", 8000.0, 0.0},
        {"weather.total_cover", 0.44, 0.07},
        {"weather.temperature_c", 21.0, 0.0},
        {"weather.dewpoint_c", 15.0, 0.0},
        {"weather.wind.from_deg", 240.0, 0.0},
        {"weather.wind.speed_m_s", 6.17, 0.01},
        {"weather.layers.0.base_m", 1346.4, 2.0},
        {"weather.layers.0.base_agl_m", 914.4, 1e-6},
    };
    for (int i = 0; i < WK_COUNT(numbers); i++)
        CHECK_NEAR(number_at(result, numbers[i].path), numbers[i].expected, numbers[i].tolerance);
}

/* Looking east with the right side rolled straight down: right is down, and down is north. */
static void test_pose(void **state)
{
    (void)state;
    const outcome *result = RUN(0, "describe", "--json", "--at=0,0", "--look", "90,0,90");
    CHECK_NEAR(number_at(result, "camera.camera_to_enu.2.0"), -1.0, 1e-9);
    CHECK_NEAR(number_at(result, "camera.camera_to_enu.1.1"), 1.0, 1e-9);
    CHECK_NEAR(number_at(result, "camera.camera_to_enu.0.2"), 1.0, 1e-9);
}

static void test_unknown_is_null_and_warnings_go_to_standard_error(void **state)
{
    (void)state;
    const outcome *result = RUN(0, "describe", "--json", "--at", "-33.9,-70.2", "--weather",
                                "ZZZZ 150300Z 31020KY caf\xe9 1/2SM SN M10/M12");
    CHECK_NEAR(number_at(result, "camera.lat"), -33.9, 0.0);
    assert_true(json_is_null(json_at(result, "weather.wind.speed_m_s")));
    check_contains(result->errors, "31020KY");
    check_contains(text_at(result, "warnings.0"), "31020KY");
}

static void test_flags_override_the_scene_file(void **state)
{
    (void)state;
    write_text("a.txt", "LSGG 211420Z 9999 FEW030\n");
    write_text("b.txt", ZURICH "\n");
    write_text("s.yaml", "weather: absent.txt\nat: [47.4, 8.5]\nlook-at: [48, 8]\nfov: 40\n");
    const outcome *result =
        RUN(0, "describe", "--look=-90,3", "--weather", "a.txt", "b.txt", "s.yaml", "--json");
    assert_string_equal(text_at(result, "weather.station"), "LSZH");
    CHECK_NEAR(number_at(result, "camera.heading_deg"), 270.0, 0.0);
    CHECK_NEAR(number_at(result, "camera.fov_deg"), 40.0, 0.0);
}

static void test_text(void **state)
{
    (void)state;
    const char *text = RUN(0, "describe", "--weather", ZURICH)->out;
    check_contains(text, "LSZH");
    check_contains(text, "8000 m");
    check_contains(text, "cumulonimbus");
    check_contains(text, "Assumed");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_help_and_manual_follow_the_option_table),
        cmocka_unit_test(test_bad_usage_exits_with_2),
        cmocka_unit_test(test_bad_input_exits_with_1),
        cmocka_unit_test(test_json),
        cmocka_unit_test(test_pose),
        cmocka_unit_test(test_unknown_is_null_and_warnings_go_to_standard_error),
        cmocka_unit_test(test_flags_override_the_scene_file),
        cmocka_unit_test(test_text),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
