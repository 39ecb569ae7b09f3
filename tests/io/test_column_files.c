/* Open-Meteo's replies and soundings, from their text to the weather. */
#include "io/open_meteo.h"
#include "io/sounding.h"
#include "io/web_page.h"
#include "support/scene.h"

#include <welkin/io.h>

#define NOON_S 1750507200.0 /* 2025-06-21T12:00Z */

#define HEADING                                                                                    \
    "-------------------------------------------------------------------\n"                        \
    "   PRES   HGHT   TEMP   DWPT   RELH   MIXR   DRCT   SKNT   THTA\n"                            \
    "    hPa     m      C      C      %    g/kg    deg   knot     K \n"                            \
    "-------------------------------------------------------------------\n"
#define ROWS                                                                                       \
    " 1000.0    110\n"                                                                             \
    "  880.0   1180   12.0    2.0     50   5.05    270     10  295.8\n"                            \
    "  700.0   3060    0.0    0.0    100   5.48    270     20  302.5\n"                            \
    "  700.0   3060    0.0    0.0    100   5.48    270     20  302.5\n"                            \
    "  700.1   3059    0.0                         270     20  302.4\n"                            \
    "  500.0   5680  -16.0  -40.0     11   0.24                313.5\n"
#define BERLIN "{\"latitude\":52.5,\"longitude\":13.4,\"elevation\":40,"

static wk_status try_text(const char *text, wk_outlook *outlook, wk_error *err)
{
    static wk_notes notes;
    wk_weather_file file = {"file", (char *)text, strlen(text), true};
    const wk_weather_files files = {.items = &file, .count = 1, .notes = &notes};
    assert_true(wk_is_open_meteo(&file) != wk_is_sounding(&file));
    return (wk_is_sounding(&file) ? wk_sounding_open : wk_open_meteo_open)(&files, outlook, err);
}

/* At one of the text's own times, or at its first if that is NaN. */
static wk_weather weather_in(const char *text, double time_s, double lat_deg, double lon_deg)
{
    wk_error err;
    wk_outlook outlook = {0};
    CHECK_OK(try_text(text, &outlook, &err), &err);
    int time = 0;
    while (!isnan(time_s) && outlook.times_s[time] != time_s)
        assert_true(++time < outlook.time_count);
    wk_weather weather;
    CHECK_OK(outlook.read(outlook.user, time, (wk_outlook_site){{lat_deg, lon_deg}, NAN, 0},
                          &weather, NULL, &err),
             &err);
    wk_outlook_release(&outlook);
    return weather;
}

static void check_refused(const char *text, const char *cause)
{
    wk_error err;
    wk_outlook outlook = {0};
    check_failure(try_text(text, &outlook, &err), &err, cause);
}

static void test_blank_and_repeated_rows_shift_nothing(void **state)
{
    (void)state;
    static const char *const texts[] = {
        HEADING ROWS,
        "%TITLE%\r\n ZZZ 250621/1200\r\n%RAW%\r\n1000, 110, -9999, -9999, -9999, -9999\r\n"
        "880, 1180, 12, 2, 270, 10\r\n700, 3060, 0, 0, 270, 20\r\n700, 3060, 0, 0, 270, 20\r\n"
        "700.1, 3059, 0, -9999, 270, 20\r\n500, 5680, -16, -40, -9999, -9999\r\n%END%\r\n1, 2, "
        "3000\r\n",
        "pressure_hPa,geopotential height_m,temperature_C,dew point temperature_C,wind "
        "direction_degree,"
        "wind speed_m/s\n1000,110,,,,\n880,1180,12,2,270,5.144\n700,3060,0,0,270,10.289\n"
        "700,3060,0,0,270,10.289\n700.1,3059,0,,270,10.289\n500,5680,-16,-40,,\n"};
    for (int i = 0; i < 3; i++) {
        const wk_weather weather = weather_in(texts[i], NAN, 45, 0);
        CHECK_NEAR(weather.surface_m, 1180, 0);
        CHECK_NEAR(weather.temperature_c, 12, 1e-4);
        CHECK_NEAR(weather.dewpoint_c, 2, 1e-4);
        CHECK_NEAR(weather.wind_from_deg, 270, 1e-4);
        CHECK_NEAR(weather.wind_speed_m_s, 5.144, 1e-3);
        assert_int_equal(weather.layer_count, 1);
        CHECK_NEAR(weather.total_cover, 1, 0.01);
        CHECK_BETWEEN(3060, weather.layers[0].base_m, weather.layers[0].top_m);
        CHECK_BETWEEN(weather.layers[0].wind_speed_m_s, 9, 10.3);
    }
}

static void test_a_page_may_hold_several_ascents(void **state)
{
    (void)state;
    char page[] =
        "<H2>00000 ZZZ Nowhere Observations at 12Z 21 Jun 2025</H2><PRE>\n" HEADING ROWS
        "</PRE>\n<H1>Observations for Station 00000 at 00 UTC 22 Jun 2025</H1>\n<PRE>" HEADING
        "  880.0   1180    5.0   -9.0\n  700.0   3060    0.0  -30.0\n</PRE>";
    wk_strip_web_page(page);
    CHECK_NEAR(weather_in(page, NOON_S, 45, 0).temperature_c, 12, 1e-4);
    CHECK_NEAR(weather_in(page, NOON_S + 12 * 3600, 45, 0).temperature_c, 5, 1e-4);
}

static void test_bad_soundings_name_the_cause(void **state)
{
    (void)state;
    check_refused(HEADING, "holds no sounding");
    check_refused(HEADING "  880.0   1180  285.2  275.2\n", "file:5: TEMP is 285.2");
    check_refused(HEADING "880.0 1180 12.0 270 10\n", "lies under no heading");
    check_refused(HEADING "  880.0   1180   12.0\n  700.0   3060    0.0\n", "no dewpoint");
    check_refused(HEADING ROWS HEADING ROWS, "no date");
    check_refused("%RAW%\n880, 1180, 12, 2, 270, 10\n700, 3060, -15, -2",
                  "file:3: the file is cut");
}

static void test_a_title_places_a_sounding(void **state)
{
    (void)state;
    static const struct {
        const char *text;
        wk_place place;
    } ascents[] = {
        {" OAX 140616/1900\n" HEADING ROWS, {41.3, -96.4}},
        {" kmpx 140616/1900\n" HEADING ROWS, {44.8, -93.6}},
        {" YYR 140616/1900\n" HEADING ROWS, {53.3, -60.4}},
        {" OAX 140616/1900 40,-90\n" HEADING ROWS, {40, -90}},
        {"72357 OUN Norman Observations at 12Z 22 Dec 2018\n" HEADING ROWS, {35.2, -97.4}},
        /* The default time is one that the default place has. */
        {" DDC 140616/1200\n" HEADING ROWS " OAX 140616/0000\n" HEADING ROWS, {37.8, -100}},
    };
    for (size_t i = 0; i < sizeof ascents / sizeof *ascents; i++) {
        wk_error err;
        wk_outlook outlook = {0};
        CHECK_OK(try_text(ascents[i].text, &outlook, &err), &err);
        CHECK_NEAR(outlook.place.lat_deg, ascents[i].place.lat_deg, 0.1);
        CHECK_NEAR(outlook.place.lon_deg, ascents[i].place.lon_deg, 0.1);
        assert_int_equal(outlook.usual_time, outlook.time_count - 1);
        wk_outlook_release(&outlook);
    }
}

static void test_units_and_time_zones_are_honoured(void **state)
{
    (void)state;
    const char *text = BERLIN
        "\"utc_offset_seconds\":-25200,\"hourly_units\":{\"temperature_2m\":\"°F\","
        "\"windspeed_10m\":\"mp/h\",\"visibility\":\"ft\",\"precipitation\":\"inch\"},"
        "\"hourly\":{\"time\":[\"2025-06-21T05:00\",\"2025-06-21T06:00\"],"
        "\"temperature_2m\":[50,null],\"windspeed_10m\":[10,10],\"winddirection_10m\":[350,10],"
        "\"visibility\":[10000,null],\"precipitation\":[0,0.1],\"cloudcover\":[100,100]}}";
    const wk_weather weather = weather_in(text, NOON_S, 52.5, 13.4);
    CHECK_NEAR(weather.temperature_c, 10, 1e-4);
    CHECK_NEAR(weather.wind_speed_m_s, 4.4704, 1e-4);
    CHECK_NEAR(weather.visibility_m, 3048, 0.01);
    /* The sum at one o'clock fell over the hour before it. */
    const wk_weather half_past = weather_in(text, NOON_S + 1800, 52.5, 13.4);
    CHECK_NEAR(half_past.precipitation_mm_h, 2.54, 1e-4);
    CHECK_NEAR(degrees_apart(half_past.wind_from_deg, 0), 0, 1e-3);
}

static void test_codes_tell_what_falls(void **state)
{
    (void)state;
    const char *text =
        BERLIN "\"hourly\":{\"time\":[0,3600,7200,10800],\"weather_code\":[0,45,73,95]}}";
    assert_int_equal(weather_in(text, 0, 52.5, 13.4).layer_count, 0);
    assert_int_equal(weather_in(text, 3600, 52.5, 13.4).layers[0].genus, WK_FOG);
    assert_int_equal(weather_in(text, 7200, 52.5, 13.4).precipitation, WK_SNOW);
    assert_int_equal(weather_in(text, 10800, 52.5, 13.4).thunder, WK_HERE);
}

static void test_the_fullest_model_and_its_levels_are_taken(void **state)
{
    (void)state;
    const char *text =
        BERLIN "\"hourly\":{\"time\":[0,3600],\"cloud_cover_short\":[10,null],\"cloud_cover_low_"
               "long\":[0,0],"
               "\"cloud_cover_mid_long\":[70,70],\"cloud_cover_500hPa_long\":[30,30],"
               "\"cloud_cover_600hPa_long\":[0,0],\"cloud_cover_400hPa_long\":[0,0]}}";
    const wk_weather weather = weather_in(text, 0, 52.5, 13.4);
    assert_int_equal(weather.layer_count, 1);
    CHECK_NEAR(weather.total_cover, 0.7, 1e-4);
    CHECK_BETWEEN(5500, weather.layers[0].base_m, weather.layers[0].top_m);
}

static void test_locations_blend_and_end(void **state)
{
    (void)state;
    const char *text =
        "[" BERLIN "\"hourly\":{\"time\":[0],\"cloud_cover\":[20]}},"
        "{\"latitude\":52.5,\"longitude\":14.4,\"hourly\":{\"time\":[0],\"cloud_cover\":[80]}}]";
    CHECK_NEAR(weather_in(text, 0, 52.5, 13.4).total_cover, 0.2, 1e-3);
    CHECK_NEAR(weather_in(text, 0, 52.5, 13.9).total_cover, 0.5, 1e-3);
    wk_error err;
    wk_outlook outlook = {0};
    wk_weather weather;
    CHECK_OK(try_text(text, &outlook, &err), &err);
    check_failure(
        outlook.read(outlook.user, 0, (wk_outlook_site){{40, 13}, NAN, 0}, &weather, NULL, &err),
        &err, "52.500,13.400");
    wk_outlook_release(&outlook);
}

static void test_bad_replies_name_the_cause(void **state)
{
    (void)state;
    check_refused("{\"error\":true,\"reason\":\"Minutely limit\"}", "Minutely limit");
    check_refused(BERLIN "\"hourly\":{\"time\":[0],\"cloud_co", "file:1:");
    check_refused(BERLIN "\"hourly\":{\"time\":[0],\"uv_index\":[1]}}", "only time, uv_index");
    check_refused(BERLIN "\"hourly\":{\"time\":[0],\"cloud_cover\":[null]}}", "no values of cloud");
    check_refused(BERLIN "\"hourly\":{\"time\":[0,1],\"cloud_cover\":[5]}}", "has 1 values");
    check_refused(BERLIN "\"hourly\":{\"time\":[0],\"cloud_cover\":[500]}}", "cloud_cover is 500");
    check_refused(BERLIN "\"hourly\":{\"time\":[9,0],\"cloud_cover\":[5,5]}}", "times that rise");
    check_refused(BERLIN "\"hourly_units\":{\"cloud_cover\":\"okta\"},\"hourly\":{\"time\":[0],"
                         "\"cloud_cover\":[5]}}",
                  "is in okta");
}

/* The temperatures are those of each file's first full row, and flat ground lies at its height. */
static void test_real_files_become_scenes(void **state)
{
    static const struct {
        const char *name;
        double ground_m, temperature_c;
    } files[] = {
        {"soundings/14061619.OAX", 350, 27.8},
        {"soundings/boi_20101209_12z_uwyo.csv", 874, -0.1},
        {"soundings/dec9_sounding.txt", 874, -0.1},
        {"soundings/jan20_sounding.txt", 345, 7.8},
        {"soundings/may22_sounding.txt", 790, 24.4},
        {"soundings/may4_sounding.txt", 345, 22.2},
        {"soundings/oun_uwyo.html", 345, 3.6},
        {"reports/openmeteo_berlin_all_params.json", 38, 17.4},
        {"reports/openmeteo_veneto_multimodel.json", 5, 2.0},
    };
    for (size_t i = 0; i < sizeof files / sizeof *files; i++) {
        wk_error err;
        clear_scene(*state);
        CHECK_OK(wk_scene_set(*state, "weather", test_data(files[i].name), &err), &err);
        CHECK_OK(wk_scene_load(*state, &err), &err);
        const wk_world world = resolved(*state);
        assert_null(world.terrain);
        CHECK_NEAR(world.weather.surface_m, files[i].ground_m, 0.01);
        CHECK_NEAR(world.weather.temperature_c, files[i].temperature_c, 0.01);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_blank_and_repeated_rows_shift_nothing),
        cmocka_unit_test(test_a_page_may_hold_several_ascents),
        cmocka_unit_test(test_bad_soundings_name_the_cause),
        cmocka_unit_test(test_a_title_places_a_sounding),
        cmocka_unit_test(test_units_and_time_zones_are_honoured),
        cmocka_unit_test(test_codes_tell_what_falls),
        cmocka_unit_test(test_the_fullest_model_and_its_levels_are_taken),
        cmocka_unit_test(test_locations_blend_and_end),
        cmocka_unit_test(test_bad_replies_name_the_cause),
        SCENE_TEST(test_real_files_become_scenes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
