/* welkin simulate, as a user runs it. */
#include "cli/command.h"

#define MODEL "automaton:extent=3200,cell=50,base=1000,top=1500"

/* Of automaton:extent=800,cell=50,base=1000,top=1400,cover=0.5,optical-depth=10 over 20 s. */
#define FIXTURE WELKIN_SOURCE_DIR "/tests/data/format-2.nc"

static void test_a_run_is_written_resumed_and_drawn(void **state)
{
    (void)state;
    const outcome *result =
        RUN(0, "simulate", MODEL, "--at", "47,8", "--duration", "20", "-o", "run.nc");
    assert_string_equal(result->errors, "");
    write_text("s.yaml", "at: [47, 8]\ncloud: " MODEL "\n");
    RUN(0, "simulate", "automaton", "s.yaml", "--duration", "1min", "--resume", "-o", "run.nc");
    result = RUN(0, "simulate", "s.yaml", "--duration", "30", "--resume", "-o", "run.nc");
    check_contains(result->errors, "already holds 60 s");

    result = RUN(0, "describe", "--json", "--at", "47,8", "--cloud", (MODEL ",age=1min"));
    assert_string_equal(text_at(result, "weather.layers.0.model"), "automaton");
    const double cover = number_at(result, "weather.layers.0.cover");
    result = RUN(0, "describe", "--json", "--at", "47,8", "--cloud", "run.nc:time=6");
    CHECK_NEAR(number_at(result, "weather.layers.0.cover"), cover, 1e-9);
    RUN(0, "render", "--at", "47,8", "--cloud", "run.nc:periodic=1,detail=1,age=25", SMALL, "-o",
        "a.png");
}

static void test_bad_usage_is_named(void **state)
{
    (void)state;
    CHECK_REFUSED(2, "needs a model", "simulate", "-o", "x.nc");
    CHECK_REFUSED(2, "needs a file", "simulate", "automaton");
    CHECK_REFUSED(2, "ends in .nc", "simulate", "automaton", "-o", "x.png");
    CHECK_REFUSED(2, "expected automaton or lattice", "simulate", "cumulus", "-o", "x.nc");
    CHECK_REFUSED(2, "p-ext is 3", "simulate", "automaton:p-ext=3", "-o", "x.nc");
    CHECK_REFUSED(2, "at most 100000", "simulate", MODEL, "--at", "47,8", "--interval", "1ms", "-o",
                  "x.nc");
    CHECK_REFUSED(1, "folder does not exist", "simulate", MODEL, "-o", "none/x.nc");
    assert_int_not_equal(access("x.nc", F_OK), 0);
}

static void test_a_released_series_still_opens(void **state)
{
    (void)state;
    const outcome *result = RUN(0, "describe", "--json", "--at", "47,8", "--cloud", (FIXTURE));
    CHECK_NEAR(number_at(result, "weather.layers.0.optical_depth"), 10.0, 0.01);
    CHECK_NEAR(number_at(result, "weather.layers.0.volume.size.0"), 32.0, 0.0);
    static const char late[] = FIXTURE ":age=21";
    check_contains(RUN(0, "describe", "--at", "47,8", "--cloud", late)->errors, "ends after 20 s");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_a_run_is_written_resumed_and_drawn),
        cmocka_unit_test(test_bad_usage_is_named),
        cmocka_unit_test(test_a_released_series_still_opens),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
