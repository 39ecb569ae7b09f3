/* Laws that hold for any report, tried on real ones and on damaged ones. */
#include "support/reports.h"
#include "weather/metar.h"
#include "weather/reports.h"
#include "weather/stations.h"

static wk_notes notes;

static void check_laws(const wk_weather *w)
{
    CHECK_BETWEEN(w->air_visibility_m, 1, 1e7);
    CHECK_BETWEEN(w->haze_top_m - w->surface_m, 1, 3001);
    CHECK_BETWEEN(WK_VISIBILITY_DEPTH * (w->haze_top_m - w->surface_m) / w->air_visibility_m, 0, 5);
    if (w->visibility_is_lower_bound)
        assert_true(level_visibility_m(w) >= 0.999 * w->visibility_m);
    else if (w->visibility_m > 0)
        CHECK_NEAR(level_visibility_m(w) / w->visibility_m, 1, 1e-9);
    for (int i = 0; i < w->layer_count; i++) {
        const wk_layer *layer = &w->layers[i];
        CHECK_BETWEEN(layer->base_m, i > 0 ? layer[-1].base_m : w->surface_m, 40000);
        CHECK_BETWEEN(layer->top_m - layer->base_m, 40, 13500);
        CHECK_BETWEEN(layer->cover, 0.02, 1);
        CHECK_BETWEEN(layer->optical_depth, 1e-6, 2000);
    }
}

/* Returns the number of reports. */
static int check_file(const char *name, double least_share_known)
{
    char *text = read_test_text(name), line[WK_MAX_REPORT];
    int count = 0, known = 0, placed = 0;
    wk_report report;
    for (const char *at = text; wk_next_report(&at, &report);) {
        if (report.kind != WK_REPORT_OBSERVATION)
            continue;
        assert_true(wk_join_report(&report, line));
        const wk_weather w = weather_of(line, &notes);
        check_laws(&w);
        count++;
        known += !mentions(&notes.warnings, "unknown group");
        placed += !isnan(w.station_lat_deg);
    }
    free(text);
    print_message("%s: %d reports, %d with no unknown group, %d placed\n", name, count, known,
                  placed);
    CHECK_BETWEEN(known, least_share_known * count, count);
    CHECK_BETWEEN(placed, 0.96 * count, count);
    return count;
}

static void test_the_worlds_reports_decode(void **state)
{
    (void)state;
    assert_int_equal(check_file("reports/metar_world_202503.txt", 0.995), 50995);
}

/* grep finds 17,944 lines that start a report with a well-formed heading. */
static void test_bulletins_decode(void **state)
{
    (void)state;
    CHECK_NEAR(check_file("reports/metar_bulletins_20190701_1200.txt", 0.99), 17944, 50);
}

static void test_no_forecast_passes_for_a_report(void **state)
{
    (void)state;
    char *text = read_test_text("reports/taf_world_202503.txt");
    int count = 0;
    wk_report report;
    for (const char *at = text; wk_next_report(&at, &report);)
        count += report.kind == WK_REPORT_FORECAST;
    free(text);
    assert_int_equal(count, 5468);
}

enum {
    RAW,
    CODE,
    LAT = 3,
    LON,
    TEMPERATURE,
    SPEED_KT = 8,
    MILES = 10,
    BASE_FT = 23,
    COLUMNS
};

static bool agrees(double ours, const char *theirs, double tolerance)
{
    return !*theirs || fabs(ours - strtod(theirs, NULL)) <= tolerance;
}

static bool row_agrees(char *const *row)
{
    wk_report report;
    wk_metar metar;
    wk_read_heading(row[RAW], &report);
    wk_metar_decode(report.body, &metar);
    const double base_m = metar.cloud_count > 0 ? metar.clouds[0].height_m : 0;
    /* Their temperatures take tenths from the remarks, and their winds are whole knots. */
    return agrees(metar.temperature_c, row[TEMPERATURE], 1) &&
           agrees(metar.wind_speed_m_s * 3600 / 1852, row[SPEED_KT], 1) &&
           agrees(metar.visibility_m / 1609.344, row[MILES], 0.02) &&
           agrees(base_m / WK_M_PER_FT, row[BASE_FT], 1);
}

static void test_aviationweather_gov_decodes_and_places_alike(void **state)
{
    (void)state;
    char *text = read_test_text("reports/awc_metars_cache_20200502.csv"), *rest = text;
    int count = 0, alike = 0, placed = 0, near = 0;
    for (char *line; (line = strsep(&rest, "\n"));) {
        char *row[COLUMNS];
        for (int i = 0; i < COLUMNS; i++)
            row[i] = strsep(&line, ",");
        if (!line || strlen(row[CODE]) != 4)
            continue;
        count++;
        alike += row_agrees(row);
        wk_station station;
        if (wk_find_station(row[CODE], &station)) {
            const wk_place theirs = {strtod(row[LAT], NULL), strtod(row[LON], NULL)};
            placed++;
            near += wk_distance_m(station.place, theirs) < 10000;
        }
    }
    free(text);
    print_message("%d of %d decode alike; %d of %d lie within 10 km\n", alike, count, near, placed);
    assert_int_equal(count, 4678);
    CHECK_BETWEEN(alike, 0.995 * count, count);
    CHECK_BETWEEN(near, 0.99 * placed, placed);
}

static const char *const samples[] = {
    "KSEA 211953Z 24012G20KT 1 1/2SM R16L/4000FT -TSRA BR FEW004 BKN020CB OVC040 21/19 A3004",
    "CYVP 081300Z 01022KT 1/4SM SN BLSN FZFG VV009 M08/M10 A2886 RMK SN8SC1 8/57/ 5ST009",
    "ZZZZ 121020Z AUTO /////MPS 0600 0200NE FG BKN/// ///021 //////CB 09/09 Q1002 TEMPO 9999",
};

static void test_one_bad_group_costs_only_itself(void **state)
{
    (void)state;
    for (int i = 0; i < WK_COUNT(samples); i++) {
        const wk_weather clean = weather_of(samples[i], &notes);
        for (const char *cut = samples[i] + 12; cut; cut = strchr(cut + 1, ' ')) {
            if (strncmp(cut, " 1/2SM", 6) == 0)
                continue; /* inside a group */
            char text[200];
            snprintf(text, sizeof text, "%.*s X9?%s", (int)(cut - samples[i]), samples[i], cut);
            const wk_weather w = weather_of(text, &notes);
            assert_int_equal(w.layer_count, clean.layer_count);
            CHECK_NEAR(w.total_cover, clean.total_cover, 0);
            CHECK_NEAR(w.visibility_m, clean.visibility_m, 0);
            CHECK_NEAR(w.temperature_c, clean.temperature_c, 0);
        }
    }
}

static void test_damaged_reports_keep_the_laws(void **state)
{
    (void)state;
    const char symbols[] = "0123456789    ///MPVCB+-=\n\"\xc2\xef";
    const wk_weather_setting setting = plain_setting();
    uint64_t seed = 7;
    int built = 0;
    for (int trial = 0; trial < 6000; trial++) {
        char text[200];
        const int length = snprintf(text, sizeof text, "%s", samples[trial % WK_COUNT(samples)]);
        for (int edit = 0; edit <= trial % 7; edit++) {
            const int to = (int)(length * test_random(&seed));
            const int from = (int)((length - 8) * test_random(&seed));
            if (edit % 3 == 2)
                memmove(text + to, text + from, (size_t)fmin(8, length - to));
            else
                text[to] = symbols[(int)((WK_COUNT(symbols) - 1) * test_random(&seed))];
        }
        wk_weather w;
        if (try_weather(text, &setting, &w, &notes, NULL) == WK_OK) {
            check_laws(&w);
            built++;
        }
    }
    CHECK_BETWEEN(built, 4000, 6000);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_the_worlds_reports_decode),
        cmocka_unit_test(test_bulletins_decode),
        cmocka_unit_test(test_no_forecast_passes_for_a_report),
        cmocka_unit_test(test_aviationweather_gov_decodes_and_places_alike),
        cmocka_unit_test(test_one_bad_group_costs_only_itself),
        cmocka_unit_test(test_damaged_reports_keep_the_laws),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
