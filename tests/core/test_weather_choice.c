/* Finding reports in a text, and picking one. */
#include "base/timestamp.h"
#include "support/reports.h"

#define SEATTLE "KSEA 211953Z 24012KT 10SM SCT040 21/11 A3004"
#define ZURICH "LSZH 211950Z 06005KT 9999 FEW050 24/12 Q1018"
#define JULY_2025_S 1751328000.0

static wk_weather_choice choice;
static wk_error err;

static wk_status choose(const char *text, wk_weather_query query)
{
    static wk_notes notes;
    const wk_weather_text source = {text, "reports.txt"};
    query.texts = &source;
    query.text_count = 1;
    const wk_status status = wk_weather_choose(&query, &choice, &notes, &err);
    wk_outlook_release(&choice.outlook);
    return status;
}

static void check_refused(const char *text, wk_weather_query query, const char *cause)
{
    assert_int_not_equal(choose(text, query), WK_OK);
    if (!strstr(err.message, cause))
        fail_msg("\"%s\" does not name \"%s\"", err.message, cause);
}

static void test_a_report_is_the_same_however_it_is_saved(void **state)
{
    (void)state;
    const char *const texts[] = {
        "\xef\xbb\xbf" SEATTLE "\r\n",
        "  ksea 211953z\t24012kt 10sm\xc2\xa0sct040 21/11 a3004=",
        "Weather at 2025\n\n2025/06/21 19:53\n" SEATTLE "\n\n2025/06/21 20:53\n# RA later\nThe end",
        "KSEA 211953Z 24012KT\r10SM SCT040\r21/11 A3004",
        "\"" SEATTLE "\",,\n",
        SEATTLE "\nTAF KSEA 211720Z 2118/2224 24012KT P6SM BKN010\n  FM220000 RA OVC005\n",
        "\1\r\r\n455\r\r\nSAUS70 KWBC 212000\r\r\nMETAR\r\r\nKBFI NIL=\r\r\n"
        "KSEA 211953Z 24012KT 10SM\r\r\n     SCT040 21/11\r\r\nA3004=\r\r\nKRNT 211953Z "
        "NIL=\r\r\n\3",
    };
    for (int i = 0; i < WK_COUNT(texts); i++) {
        CHECK_OK(choose(texts[i], (wk_weather_query){0}), &err);
        assert_string_equal(choice.report, SEATTLE);
        assert_string_equal(wk_format_timestamp(choice.time_s).text + 8, "21T19:53:00Z");
    }
}

static void test_the_station_is_the_named_or_the_nearest(void **state)
{
    (void)state;
    const char *text = SEATTLE "\nKBFI 24012KT OVC005\nMETAR COR " ZURICH "\nSASA 211900Z CAVOK";
    CHECK_OK(choose(text, (wk_weather_query){.has_place = true, .place = {46, 7}}), &err);
    assert_string_equal(choice.station, "LSZH");
    CHECK_OK(choose(text, (wk_weather_query){.has_place = true, .place = {-25, -65}}), &err);
    assert_string_equal(choice.station, "SASA");
    CHECK_OK(choose(text, (wk_weather_query){.station = "ksea"}), &err);
    assert_string_equal(choice.report, SEATTLE);

    check_refused(text, (wk_weather_query){0}, "several stations");
    check_refused(text, (wk_weather_query){.station = "EGLL"}, "station is EGLL");
    check_refused("ZZZY 010000Z CAVOK\nZZZZ 010000Z CAVOK", (wk_weather_query){.has_place = true},
                  "none at a known place");
    check_refused("fair", (wk_weather_query){.station = "EGLL"}, "no report");
}

static void test_time_runs_on_across_the_end_of_a_month(void **state)
{
    (void)state;
    const char *text = "KSEA 302253Z CLR\nKSEA 010053Z FEW010\nKSEA 010053Z COR FEW020\n"
                       "KSEA 302353Z SCT030\n";
    CHECK_OK(choose(text, (wk_weather_query){0}), &err);
    assert_string_equal(choice.report, "KSEA 010053Z COR FEW020");
    CHECK_OK(choose(text, (wk_weather_query){.has_time = true, .time_unix_s = JULY_2025_S}), &err);
    assert_string_equal(choice.report, "KSEA 302353Z SCT030");
}

static void test_what_is_no_report_is_refused(void **state)
{
    (void)state;
    const wk_weather_query plain = {0};
    check_refused("", plain, "reports.txt holds no report");
    check_refused("sunny with 1000 clouds", plain, "a sounding, GRIB");
    check_refused("METAR KSEA 211953Z NIL=", plain, "NIL");

    char text[2 * WK_MAX_REPORT] = SEATTLE;
    for (size_t length = strlen(text); length < WK_MAX_REPORT; length += 3)
        memcpy(text + length, " RA", 4);
    check_refused(text, plain, "expected under 1024");

    const wk_weather_text both[] = {{"fair", NULL}, {SEATTLE, NULL}};
    const wk_weather_query query = {.texts = both, .text_count = 2};
    static wk_notes notes;
    assert_int_equal(wk_weather_choose(&query, &choice, &notes, NULL), WK_ERR_ARGUMENT);
}

static void test_text_is_told_from_a_file_name(void **state)
{
    (void)state;
    const char *const texts[] = {SEATTLE, "FOG", "bkn020", "KSEA SCT040", "TAF KSEA 2118/2224"};
    const char *const names[] = {"KSEA.txt", "KSEA 211953Z.txt",  "2025", "fog.txt", "rainy",
                                 "",         "data/my metars.txt"};
    for (int i = 0; i < WK_COUNT(texts); i++)
        assert_true(wk_weather_is_text(texts[i]));
    for (int i = 0; i < WK_COUNT(names); i++)
        assert_false(wk_weather_is_text(names[i]));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_a_report_is_the_same_however_it_is_saved),
        cmocka_unit_test(test_the_station_is_the_named_or_the_nearest),
        cmocka_unit_test(test_time_runs_on_across_the_end_of_a_month),
        cmocka_unit_test(test_what_is_no_report_is_refused),
        cmocka_unit_test(test_text_is_told_from_a_file_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
