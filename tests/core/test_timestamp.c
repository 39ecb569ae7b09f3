#include "base/numbers.h"
#include "base/timestamp.h"
#include "support/scene.h"

#include <time.h>

static double parsed_s(const char *text)
{
    wk_error err;
    double time_s = NAN;
    CHECK_OK(wk_parse_timestamp("time", text, &time_s, &err), &err);
    return time_s;
}

/* Unix time reached 1e9 at 2001-09-09T01:46:40Z. */
static void test_spellings_of_one_moment(void **state)
{
    (void)state;
    static const char *const texts[] = {
        "2001-09-09T01:46:40Z",      "2001-09-09 01:46:40 UTC",  "20010909T014640Z",
        "2001-09-09t01:46:40.000z",  "2001-09-09T07:31:40+0545", "2001-09-08T18:46:40-07",
        "2001-09-08T22:16:40-03:30",
    };
    for (int i = 0; i < WK_COUNT(texts); i++)
        CHECK_NEAR(parsed_s(texts[i]), 1e9, 0.0);
    CHECK_NEAR(parsed_s("2001-09-09T01:46Z"), 1e9 - 40.0, 0.0);
    CHECK_NEAR(parsed_s("2001-09-09T01:46:40.25Z"), 1e9 + 0.25, 0.0);
    CHECK_NEAR(parsed_s("2016-12-31T23:59:60Z"), parsed_s("2017-01-01T00Z"), 0.0);
    CHECK_NEAR(parsed_s("2024-02-28T24:00Z"), parsed_s("2024-02-29T00:00Z"), 0.0);
}

static void test_refusals_name_the_cause(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"2025-06-21T12:00", "Z for UTC"},
        {"2025-02-29T12:00Z", "calendar"},
        {"2025-13-01T12:00Z", "calendar"},
        {"1799-12-31T12:00Z", "1800 to 2200"},
        {"2025-06-21", "like 2025"},
        {"21/06/2025 12:00Z", "like 2025"},
        {"2025-06-21T24:01Z", "like 2025"},
        {"2025-06-21T12:60Z", "like 2025"},
        {"2025-06-21T12:00+25:00", "like 2025"},
        {"2025-06-21T12:00Z+01", "like 2025"},
        {"2025-06-21T12:00 CET", "like 2025"},
        {"now", "like 2025"},
    };
    for (int i = 0; i < WK_COUNT(cases); i++) {
        wk_error err;
        double time_s;
        check_failure(wk_parse_timestamp("time", cases[i][0], &time_s, &err), &err, cases[i][1]);
    }
}

static void test_agrees_with_the_c_library(void **state)
{
    (void)state;
    uint64_t seed = 2;
    for (int i = 0; i < 2000; i++) {
        const time_t time_s = (time_t)(test_random(&seed) * 12e9 - 5e9);
        struct tm date;
        char expected[32];
        strftime(expected, sizeof expected, "%FT%TZ", gmtime_r(&time_s, &date));
        const wk_timestamp stamp = wk_format_timestamp((double)time_s);
        assert_string_equal(stamp.text, expected);
        CHECK_NEAR(parsed_s(expected), (double)time_s, 0.0);
        assert_int_equal(wk_date_at((double)time_s).day_of_year, date.tm_yday + 1);
    }
    const wk_timestamp rounded = wk_format_timestamp(WK_S_PER_DAY - 1e-4);
    assert_string_equal(rounded.text, "1970-01-02T00:00:00Z");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_spellings_of_one_moment),
        cmocka_unit_test(test_refusals_name_the_cause),
        cmocka_unit_test(test_agrees_with_the_c_library),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
