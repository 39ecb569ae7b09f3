/* The moon in describe, and the dome in export. */
#include "command.h"

/* The full moon of 13 January 2025 was at 22:27 UTC. */
static void describe_gives_the_moon(void **state)
{
    (void)state;
    const outcome *result =
        RUN(0, "describe", "--at", "46,8", "--time", "2025-01-13T22:27Z", "--json");
    CHECK_NEAR(number_at(result, "moon.lit_fraction"), 1.0, 0.003);
    CHECK_NEAR(number_at(result, "moon.elevation_deg"), -number_at(result, "sun.elevation_deg"),
               5.5);
    check_contains(RUN(0, "describe", "--at", "46,8", "--time", "2025-01-13T22:27Z")->out,
                   "100 % lit");
}

static void export_writes_the_domes_rings_as_gltf(void **state)
{
    (void)state;
    RUN(0, "export", "--at", "46,8", "--dome-rings", "3", "-o", "dome.gltf");
    static outcome file;
    read_text("dome.gltf", file.out, sizeof file.out);
    assert_string_equal(text_at(&file, "asset.version"), "2.0");
    CHECK_NEAR(number_at(&file, "accessors.0.count"), 1 + 8 + 16 + 24, 0);
    CHECK_NEAR(number_at(&file, "accessors.2.count"), 3 * (8 + 24 + 40), 0);
    CHECK_NEAR(number_at(&file, "buffers.0.byteLength"), 49 * 6 * 4, 0);
    CHECK_REFUSED(1, "missing/dome.gltf", "export", "--at", "46,8", "-o", "missing/dome.gltf");
}

static void colours_without_the_dome_draw_a_warning(void **state)
{
    (void)state;
    check_contains(RUN(0, "describe", "--at", "46,8", "--dome-sun", "1,2")->errors, "--sky dome");
    assert_string_equal(
        RUN(0, "describe", "--at", "46,8", "--dome-sun", "1,2", "--sky", "dome")->errors, "");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(describe_gives_the_moon),
        cmocka_unit_test(export_writes_the_domes_rings_as_gltf),
        cmocka_unit_test(colours_without_the_dome_draw_a_warning),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
