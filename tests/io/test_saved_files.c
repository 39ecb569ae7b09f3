/* Files as people save them give the weather of clean ones, or a message that names the cause. */
#include "base/numbers.h"
#include "io/scratch.h"
#include "support/scene.h"

#include <sys/stat.h>
#include <welkin/io.h>

#define METAR "LSZH 101350Z 24012KT 4000 RA BKN012 17/15 Q1012"
#define PLACE "latitude,longitude,elevation,utc_offset_seconds,timezone\n47.4,8.5,430,7200,CEST\n"

static wk_status try_file(wk_scene *scene, const char *path, wk_error *err)
{
    clear_scene(scene);
    CHECK_OK(try_options(scene, OPTIONS("time=2025-06-10T13:00Z", "terrain=flat"), err), err);
    CHECK_OK(wk_scene_set(scene, "weather", path, err), err);
    return wk_scene_load(scene, err);
}

static wk_weather weather_in(wk_scene *scene, const char *path)
{
    wk_error err;
    CHECK_OK(try_file(scene, path, &err), &err);
    const wk_weather weather = resolved(scene).weather;
    assert_false(has_note(scene, wk_scene_warning, "unknown group"));
    return weather;
}

static wk_weather weather_of(wk_scene *scene, const char *text)
{
    write_text("saved", text);
    return weather_in(scene, "saved");
}

static void check_refused(wk_scene *scene, const char *text, const char *part)
{
    wk_error err;
    write_text("saved", text);
    check_failure(try_file(scene, "saved", &err), &err, part);
    check_contains(err.message, "saved");
}

static void check_rain_under(wk_weather weather, double height_ft)
{
    CHECK_NEAR(weather.visibility_m, 4000.0, 0.0);
    assert_int_equal(weather.precipitation, WK_RAIN);
    assert_int_equal(weather.layer_count, 1);
    CHECK_NEAR(weather.layers[0].base_m - weather.surface_m, height_ft * 0.3048, 0.5);
}

static void test_web_pages(void **state)
{
    static const char *const pages[] = {
        "<html><body><code>" METAR "</code><br/></body></html>",
        "<!DOCTYPE html>\n<script>let old = \"KSEA 101353Z CLR\";</script>\n<div title='a > b'>\n"
        "    <p>LSZH 101350Z <b>24012KT</b> 4000&nbsp;RA\n      <span>BKN</span>012</p>\n"
        "    <p>Decoded: OVC003 would be lower</p><!-- LSGG 101350Z CAVOK -->\n</div>",
        "<pre>TAF LSZH 100525Z 1006/1112 18005KT CAVOK\r\n  FM101200 4000 RA BKN012&#61;</pre>",
        ("<code>TAF LSZH 100525Z 1006/1112 18005KT CAVOK<br/>&nbsp;&nbsp;FM101200 4000 RA "
         "BKN012</code>"),
        "<div>TAF LSZH 100525Z 1006/1112 18005KT CAVOK</div><div>FM101200 4000 RA BKN012</div>"};
    for (int i = 0; i < WK_COUNT(pages); i++)
        check_rain_under(weather_of(*state, pages[i]), 1200.0);
}

static void test_utf16_and_odd_paths(void **state)
{
    static const char *const paths[] = {"Trip 202506 notes/Z\xc3\xbcrich, 100%s $(x).txt",
                                        "big end"};
    assert_int_equal(mkdir("Trip 202506 notes", 0700), 0);
    for (int is_big = 0; is_big < 2; is_big++) {
        FILE *file = fopen(paths[is_big], "wb");
        assert_non_null(file);
        fputs(is_big ? "\xfe\xff" : "\xff\xfe", file);
        for (const char *c = METAR "\r\n"; *c; c++)
            fwrite((char[]){0, *c, 0} + !is_big, 1, 2, file);
        fclose(file);
        check_rain_under(weather_in(*state, paths[is_big]), 1200.0);
    }
}

static void test_a_folder_may_have_commas_or_be_long(void **state)
{
    wk_error err;
    assert_int_equal(mkdir("Bern, a=b, c", 0700), 0);
    write_text("Bern, a=b, c/a.yaml", "cloud: automaton:hum-field=wet.nc,extent=2km\n");
    CHECK_OK(wk_scene_read(*state, "Bern, a=b, c/a.yaml", &err), &err);
    check_failure(wk_scene_load(*state, &err), &err, "Bern, a=b, c/wet.nc: no such file");

    char path[1024] = "";
    memset(path, '/', 900);
    strncat(path, "no-such-scene.yaml", 20);
    check_failure(wk_scene_read(*state, path, &err), &err, "/no-such-scene.yaml: no such file");
}

static void test_open_meteo_as_csv(void **state)
{
    static const char *const tables[] = {
        PLACE "\ntime,temperature_2m (\xc2\xb0"
              "F),cloud_cover (%)\n2025-06-10T14:00,NaN,20\n"
              "2025-06-10T15:00,63.5,80\n",
        "My "
        "forecast;;\r\nLatitude;Longitude;Elevation;UTC_offset_seconds\r\n47,4;8,5;430;7200\r\n;;;"
        "\r\n"
        "Time;Temperature_2m (\xb0"
        "C);Cloud_cover (%);\r\n2025/06/10 15:00;17,5;80;\r\n",
        "location_id,latitude,longitude,elevation,utc_offset_seconds\n7,47.4,8.5,430,0\n\n"
        "location_id,time,cloud_cover (%)\n7,1749556800,5\n\n"
        "location_id,time,temperature_2m,cloud_cover\n7,1749560400,17.5,80\n7,1749564000,9,10\n\n"
        "location_id,time,weather_code (wmo code)\n7,1749513600,0\n7,1749600000,0\n"};
    for (int i = 0; i < WK_COUNT(tables); i++) {
        const wk_weather weather = weather_of(*state, tables[i]);
        CHECK_NEAR(weather.total_cover, 0.8, 0.01);
        CHECK_NEAR(weather.temperature_c, 17.5, 0.01);
        CHECK_NEAR(weather.surface_m, 430.0, 0.0);
    }
    check_refused(*state, PLACE "time,cloud_cover,rain\n2025-06-10T15:00,8", "cut short");
    check_refused(*state, PLACE "time,cloud_cover\n10/06/2025 15:00,80\n", "is 10/06/2025");
    check_refused(*state, PLACE "time,cloud_cover\n45818.625,80\n", "expected one like");
    check_refused(*state, PLACE "time,cloud_cover,visibility\n2025-06-10T15:00,80,\"24,140\"\n",
                  "no number");
}

static void test_tables_from_spreadsheets(void **state)
{
    const wk_weather weather = weather_of(
        *state,
        "Station;Valid;Lon;Lat;vsby;skyc1;skyl1\nzzzz;2025-06-10 13:00;8,25;47,75;2,5;bkn;1200\n");
    CHECK_NEAR(weather.station_lat_deg, 47.75, 1e-9);
    CHECK_NEAR(weather.visibility_m, 2.5 * 1609.344, 0.01);
    assert_int_equal(weather.layer_count, 1);
    CHECK_NEAR(weather_of(*state, "PRES\tHGHT\tTEMP\tDWPT\n960,5\t430\t17,5\t9\n850\t1450\t9\t8\n")
                   .temperature_c,
               17.5, 0.01);
    check_refused(*state, "PRES;HGHT;TEMP;DWPT\n960;430;17;9\n850;1.450;9;8\n", "may be thousands");
}

static void test_what_is_not_weather_is_named(void **state)
{
    check_refused(*state, "", "is empty");
    check_refused(*state, "{\\rtf1\\ansi\n\\f0 " METAR "}", "rich text");
    check_refused(*state, "Zurich\n[{\"rawOb\":\"" METAR "\"}]", "line 1");
}

/* Fuzzing found that one wrong byte of a header could overrun a buffer, or ask for gigabytes. */
static void test_damaged_classic_netcdf(void **state)
{
    (void)state;
    static const int places[] = {4, 12,
                                 18}; /* in the records, dimensions and first name's length */
    unsigned char bytes[2048];
    FILE *file = fopen(WELKIN_SEEDS "clouds/lwc.nc", "rb");
    assert_non_null(file);
    memset(bytes, 'a', sizeof bytes);
    assert_true(fread(bytes, 1, sizeof bytes, file) > 100);
    fclose(file);
    for (int i = 0; i < WK_COUNT(places); i++) {
        bytes[places[i]] = 6;
        assert_int_equal(wk_file_write("a.nc", bytes, sizeof bytes, NULL), WK_OK);
        bytes[places[i]] = 0;
        wk_volume *volume;
        wk_error err;
        check_failure(wk_volume_open("a.nc", NULL, &volume, &err), &err,
                      "a.nc: cannot be read: the file is damaged");
    }
}

static void test_slips_get_the_nearest_word(void **state)
{
    static const char *const slips[][2] = {
        {"lightning=nwo", "now?"},  {"phase=mei", "mie?"},      {"exposure=atuo", "auto?"},
        {"visibility=3kms", "km?"}, {"at=47,8,900mls", "msl?"}, {"wind=270,15knost", "knots?"},
        {"caption=ture", "true?"}};
    wk_error err;
    for (int i = 0; i < WK_COUNT(slips); i++)
        check_failure(try_options(*state, OPTIONS(slips[i][0]), &err), &err, slips[i][1]);
    check_failure(try_file(*state, "lvie", &err), &err, "live?");
    check_failure(wk_image_check_path("a.pgn", WK_PASS_COLOR, &err), &err, ".png?");
    CHECK_OK(try_options(*state, OPTIONS("resume=Yes"), &err), &err);
    assert_true(wk_scene_film(*state).resumes);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCENE_TEST(test_web_pages),
        SCENE_TEST(test_utf16_and_odd_paths),
        SCENE_TEST(test_a_folder_may_have_commas_or_be_long),
        SCENE_TEST(test_open_meteo_as_csv),
        SCENE_TEST(test_tables_from_spreadsheets),
        SCENE_TEST(test_what_is_not_weather_is_named),
        cmocka_unit_test(test_damaged_classic_netcdf),
        SCENE_TEST(test_slips_get_the_nearest_word),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
