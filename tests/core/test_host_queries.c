/* What a host asks of a sky, against a box of known cloud and the laws of light. */
#include "support/host.h"

static layer picture;

static wk_host_point draw_box(const stage *s)
{
    stage_box(s, NULL);
    const wk_host_view view = view_with(s, OPTIONS("sun=180,45", "look=80,20", "phase=hg:0"));
    draw_layer(s, view, &picture);
    return view.camera.eye;
}

static wk_host_weather weather_at(const stage *s, wk_host_point point)
{
    wk_error err;
    wk_host_weather weather;
    CHECK_OK(wk_host_weather_at(s->host, &point, &weather, &err), &err);
    return weather;
}

static wk_host_light light_at(const stage *s, wk_host_point point)
{
    wk_error err;
    wk_host_light light;
    CHECK_OK(wk_host_light_at(s->host, &point, &light, &err), &err);
    return light;
}

static wk_host_visibility look(const stage *s, wk_host_point from, double east, double north,
                               double up, double length_m)
{
    wk_error err;
    wk_host_visibility sight;
    CHECK_OK(wk_host_visibility_along(s->host, &from, (double[3]){east, north, up}, length_m,
                                      &sight, &err),
             &err);
    return sight;
}

static void test_points_and_rays_meet_the_box(void **state)
{
    const stage *s = *state;
    const wk_host_point eye = draw_box(s), within = beside(eye, 1990.0, 10.0, 1250.0);
    CHECK_NEAR(weather_at(s, within).cloud_per_m, BOX_PER_M, 0.01 * BOX_PER_M);
    CHECK_NEAR(weather_at(s, centred_point(within, 43.0)).visibility_m, -log(0.05) / BOX_PER_M,
               8.0);
    assert_true(weather_at(s, beside(eye, 1990.0, -5.0, 1250.0)).cloud_per_m == 0.0);
    assert_true(weather_at(s, beside(eye, 1990.0, 10.0, 1505.0)).cloud_per_m == 0.0);

    const wk_host_visibility across = look(s, beside(eye, 0.0, 500.0, 1250.0), 1, 0, 0, 80e3);
    CHECK_NEAR(across.cloud_depth, 1000.0 * BOX_PER_M, 0.05);
    CHECK_NEAR(across.visibility_m, 1000.0 - log(0.05) / BOX_PER_M, 10.0);
    assert_true(isinf(across.ground_m));
    const wk_host_visibility down = look(s, beside(eye, 1500.0, 500.0, 3000.0), 0, 0, -7, 80e3);
    CHECK_NEAR(down.transmittance[0], exp(-500.0 * BOX_PER_M), 0.005);
    CHECK_NEAR(down.ground_m, 3000.0, 0.1);
    assert_true(isinf(down.visibility_m));
}

/* A sun in the south, 45 degrees up, throws the base 1 km north and the top 1.5 km. Cloud that
 * scatters evenly has no forward peak, so the beam follows Beer's law. */
static void test_the_box_throws_its_shadow_north(void **state)
{
    const stage *s = *state;
    const wk_host_point eye = draw_box(s), centre = beside(eye, 1000.0, 1000.0, 0.0);
    static float map[40][40];
    wk_error err;
    CHECK_OK(
        wk_host_shadow_map(s->host, &centre, 4000.0, 40, (wk_host_image){.pixels = *map}, &err),
        &err);
    for (int row = 0; row < 40; row++) {
        for (int column = 0; column < 40; column++) {
            const double east_m = -950.0 + 100.0 * column, north_m = 2950.0 - 100.0 * row;
            const double rise_m = wk_clamp(fmin(north_m - 1000.0, 2500.0 - north_m), 0.0, 500.0);
            const double depth =
                fabs(east_m - 1500.0) < 500.0 ? sqrt(2.0) * rise_m * BOX_PER_M : 0.0;
            CHECK_NEAR(-logf(map[row][column]), depth, 0.15);
        }
    }
    CHECK_NEAR(light_at(s, beside(eye, 1450.0, 1250.0, 0.0)).sun_lx[1], map[17][24], 0.01);
    const wk_host_light open = light_at(s, centred_point(eye, 0.0));
    double to_sun[3];
    centre_vector(eye, (double[3]){0.0, -sqrt(0.5), sqrt(0.5)}, to_sun);
    for (int c = 0; c < 3; c++) {
        CHECK_NEAR(open.sun_lx[c], 1.0, 1e-3);
        CHECK_NEAR(open.to_sun[c], to_sun[c], 1e-4);
    }
}

static void test_a_report_comes_back_at_its_station(void **state)
{
    const stage *s = *state;
    const wk_host_view view =
        view_with(s, OPTIONS("weather=LSZH 211420Z 27020KT 3000 RA OVC012 15/13 Q1007"));
    draw_layer(s, view, &picture);
    const wk_weather reported = resolved(s->scene).weather;
    wk_host_point eye = view.camera.eye;
    const wk_host_weather here = weather_at(s, eye);
    CHECK_NEAR(here.visibility_m, 3000.0, 150.0);
    CHECK_NEAR(look(s, eye, 0, 1, 0.002, 2e4).visibility_m, 3000.0, 150.0);
    CHECK_NEAR(here.precipitation_mm_h, reported.precipitation_mm_h,
               0.3 * reported.precipitation_mm_h);
    CHECK_NEAR(here.temperature_c, 15.0, 0.1);
    eye.altitude_m = reported.surface_m + 10.0;
    CHECK_NEAR(weather_at(s, eye).wind_m_s[0], 20.0 * WK_M_S_PER_KT, 0.2);
    CHECK_NEAR(weather_at(s, eye).wind_m_s[1], 0.0, 0.2);
    eye.altitude_m = wk_mix(reported.layers[0].base_m, reported.layers[0].top_m, 0.5);
    CHECK_BETWEEN(weather_at(s, eye).visibility_m, 10.0, 600.0);
}

static double green_lx(float map[32][64][3], int first_column, int columns)
{
    double sum = 0.0;
    for (int row = 0; row < 16; row++) {
        const double zenith = (row + 0.5) * WK_PI / 32.0;
        for (int column = first_column; column < first_column + columns; column++)
            sum += map[row][column][1] * cos(zenith) * sin(zenith) * pow(WK_PI / 32.0, 2.0);
    }
    return sum;
}

/* The two come by different ways: one is marched, and the other read from tables and a field. */
static void test_the_environment_sums_to_the_skys_light(void **state)
{
    const stage *s = *state;
    static const char *const skies[] = {"weather=overcast", "weather=clear"};
    static float map[32][64][3];
    for (int k = 0; k < WK_COUNT(skies); k++) {
        clear_scene(s->scene);
        const wk_host_view view = view_with(s, OPTIONS("at=60.3,8.49", "sun=90,30", skies[k]));
        draw_layer(s, view, &picture);
        wk_error err;
        CHECK_OK(wk_host_environment_map(s->host, 64, (wk_host_image){.pixels = **map}, &err),
                 &err);
        const double sky_lx = light_at(s, view.camera.eye).sky_lx[1];
        CHECK_NEAR(green_lx(map, 0, 64), sky_lx, 0.15 * sky_lx);
    }
    CHECK_BETWEEN(green_lx(map, 32, 32) / green_lx(map, 0, 32), 1.3, 5.0);
    CHECK_NEAR(green_lx(map, 48, 16) / green_lx(map, 32, 16), 1.0, 0.03);
}

static void test_bad_queries_are_refused_by_name(void **state)
{
    const stage *s = *state;
    const wk_host_point eye = draw_box(s), far = {.lat_deg = 0.0};
    const wk_host_image none = {0};
    wk_error err;
    wk_host_weather weather;
    wk_host_visibility sight;
    check_failure(wk_host_weather_at(s->host, &far, &weather, &err), &err, "km from the camera");
    check_failure(wk_host_visibility_along(s->host, &eye, (double[3]){0}, 1.0, &sight, &err), &err,
                  "direction is 0,0,0");
    check_failure(wk_host_visibility_along(s->host, &eye, (double[3]){1}, NAN, &sight, &err), &err,
                  "length");
    check_failure(wk_host_shadow_map(s->host, &eye, 1e3, 0, none, &err), &err, "0 texels");
    check_failure(wk_host_environment_map(s->host, 33, none, &err), &err, "width is 33");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        STAGE_TEST(test_points_and_rays_meet_the_box),
        STAGE_TEST(test_the_box_throws_its_shadow_north),
        STAGE_TEST(test_a_report_comes_back_at_its_station),
        STAGE_TEST(test_the_environment_sums_to_the_skys_light),
        STAGE_TEST(test_bad_queries_are_refused_by_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
