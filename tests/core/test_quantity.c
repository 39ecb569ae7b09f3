#include "base/numbers.h"
#include "base/quantity.h"
#include "support/scene.h"

/* The foot, the mile and the nautical mile are defined exactly in metres. */
static void test_units(void **state)
{
    (void)state;
    static const struct {
        const char *text;
        wk_dimension dimension;
        double expected;
    } cases[] = {
        {"3000ft", WK_LENGTH, 914.4},   {" 12 KM ", WK_LENGTH, 12000.0},
        {"10SM", WK_LENGTH, 16093.44},  {"2nm", WK_LENGTH, 3704.0},
        {"-.5e3", WK_LENGTH, -500.0},   {"+7m", WK_LENGTH, 7.0},
        {"36kt", WK_SPEED, 18.52},      {"36km/h", WK_SPEED, 10.0},
        {"100mph", WK_SPEED, 44.704},   {"45\xc2\xb0", WK_ANGLE, 45.0},
        {"1rad", WK_ANGLE, 57.2957795}, {"40%", WK_FRACTION, 0.4},
        {"1e3", WK_INTEGER, 1000.0},
    };
    for (int i = 0; i < WK_COUNT(cases); i++) {
        wk_error err;
        double value = NAN;
        CHECK_OK(wk_parse_quantity("x", cases[i].text, cases[i].dimension, -1e6, 1e6, &value, &err),
                 &err);
        CHECK_NEAR(value, cases[i].expected, 1e-6);
    }
}

static void test_refusals_name_the_value_and_the_range(void **state)
{
    (void)state;
    static const char *const texts[] = {"nan",  "inf", "1e999", "0x10", "1,5", "5kt", "km",
                                        "5 5m", "1e",  "--5",   "101",  "-1",  "5m m"};
    for (int i = 0; i < WK_COUNT(texts); i++) {
        wk_error err;
        double value = 7.0;
        char expected[64];
        snprintf(expected, sizeof expected, "depth is %s; expected 0 to 100 m", texts[i]);
        check_failure(wk_parse_quantity("depth", texts[i], WK_LENGTH, 0.0, 100.0, &value, &err),
                      &err, expected);
        assert_true(value == 7.0);
    }
    wk_error err;
    double value;
    check_failure(wk_parse_quantity("n", "1.5", WK_INTEGER, 0.0, 9.0, &value, &err), &err, "whole");
    check_failure(wk_parse_quantity("n", " ", WK_NUMBER, 0.0, 9.0, &value, &err), &err, "empty");
}

static void test_printed_numbers_read_back_exactly(void **state)
{
    (void)state;
    uint64_t seed = 1;
    for (int i = 0; i < 2000; i++) {
        const double mantissa = test_random(&seed) - 0.5;
        const double number = mantissa * pow(10.0, 40.0 * test_random(&seed) - 20.0);
        char text[40];
        snprintf(text, sizeof text, "%.17g", number);
        wk_error err;
        double value = NAN;
        CHECK_OK(wk_parse_quantity("x", text, WK_NUMBER, -1e30, 1e30, &value, &err), &err);
        assert_true(value == number);
    }
}

static void test_choices(void **state)
{
    (void)state;
    static const char *const words[] = {"draft", "normal", "high"};
    wk_error err;
    int index = -1;
    CHECK_OK(wk_parse_choice("quality", " Normal\r\n", words, 3, &index, &err), &err);
    assert_int_equal(index, 1);
    check_failure(wk_parse_choice("quality", "hihg", words, 3, &index, &err), &err,
                  "quality is hihg; expected draft, normal or high (did you mean high?)");
    assert_string_equal(wk_nearest_word("nor", words, 3), "normal");
    assert_null(wk_nearest_word("ultra", words, 3));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_units),
        cmocka_unit_test(test_refusals_name_the_value_and_the_range),
        cmocka_unit_test(test_printed_numbers_read_back_exactly),
        cmocka_unit_test(test_choices),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
