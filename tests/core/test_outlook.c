/* A scene whose weather is an outlook: what it says, what it draws, and how that changes. */
#include "forecast/blend.h"
#include "forecast/cloudscape.h"
#include "scene/scene.h"
#include "support/render.h"
#include "weather/genera.h"

#include "base/error.h"
#include "base/numbers.h"

#define NOON_S 1596542400.0 /* 2020-08-04T12:00Z */
#define HOUR_S 3600.0
#define CELL_M 25e3
#define MIDDLE ((wk_place){50.0, 20.0})

static const double times_s[] = {NOON_S, NOON_S + HOUR_S, NOON_S + 2 * HOUR_S};

typedef struct cloud {
    wk_genus genus;
    double cover, base_m, top_m, optical_depth, fall_mm_h;
} cloud;

/* Each time has up to two clouds. They fade out westward from `front_m`, unless that is 0. */
typedef struct story {
    cloud clouds[3][2];
    double front_m;
} story;

static wk_status read_story(void *user, int time, wk_outlook_site site, wk_weather *weather,
                            wk_notes *notes, wk_error *err)
{
    (void)notes;
    const story *s = user;
    const wk_offset at = wk_project(MIDDLE, site.place);
    if (fmax(fabs(at.east_m), fabs(at.north_m)) > 200e3)
        return WK_FAIL(err, WK_ERR_INPUT, "outside the story");
    *weather = (wk_weather){.visibility_m = NAN,
                            .air_visibility_m = 60e3 / (1 + time),
                            .haze_top_m = 1500.0,
                            .temperature_c = 20.0 - 4.0 * time,
                            .dewpoint_c = 10.0,
                            .wind_from_deg = 270.0 - 90.0 * time,
                            .wind_speed_m_s = 5.0,
                            .fall.melting_m = 3000.0};
    const double share = s->front_m ? wk_clamp((at.east_m - s->front_m) / CELL_M + 1.0, 0, 1) : 1.0;
    for (const cloud *c = s->clouds[time]; c < s->clouds[time] + 2; c++) {
        wk_layer layer = wk_typical_layer(c->genus, share * c->cover, c->base_m, 1.0);
        layer.top_m = c->top_m;
        layer.height_m = c->base_m;
        layer.optical_depth = c->optical_depth;
        layer.has_water = true;
        layer.fall_mm_h = c->fall_mm_h;
        layer.wind_from_deg = weather->wind_from_deg;
        layer.wind_speed_m_s = 10.0;
        if (layer.cover > 0.0)
            wk_add_layer(weather, layer);
    }
    return WK_OK;
}

static wk_world tell(wk_scene *scene, story *s, const char *const *options)
{
    clear_scene(scene);
    wk_scene_set_outlook(scene,
                         &(wk_outlook){.read = read_story,
                                       .user = s,
                                       .name = "the story",
                                       .issued_s = NOON_S,
                                       .time_count = WK_COUNT(times_s),
                                       .times_s = times_s,
                                       .cell_m = CELL_M,
                                       .has_place = true,
                                       .place = MIDDLE},
                         NULL);
    return world_with(scene, options);
}

static story changing = {
    {{{WK_CUMULUS, 0.4, 1000, 1800, 30, 0}, {WK_CIRRUS, 0.3, 8000, 9000, 1, 0}},
     {{WK_CUMULUS, 0.2, 1400, 2900, 50, 0}},
     {{WK_STRATUS, 0.5, 300, 600, 10, 0}, {WK_CUMULUS, 0.3, 900, 1500, 20, 0}}},
    0.0};

static void test_weather_changes_evenly_within_the_data(void **state)
{
    wk_world world = tell(*state, &changing, OPTIONS("seed=1"));
    assert_true(world.time_s == NOON_S && world.camera.lat_deg == MIDDLE.lat_deg);
    assert_string_equal(world.source.name, "the story");
    assert_true(world.weather.layer_count == 2 && world.weather.layers[0].cover == 0.4);

    world = world_with(*state, OPTIONS("time=2020-08-04T12:30Z"));
    const wk_layer *cumulus = &world.weather.layers[0];
    CHECK_NEAR(world.weather.temperature_c, 18.0, 1e-9);
    CHECK_NEAR(world.weather.wind_from_deg, 225.0, 1e-9);
    CHECK_NEAR(world.weather.air_visibility_m, 40e3, 1e-6);
    CHECK_NEAR(cumulus->cover, 0.3, 1e-6);
    CHECK_NEAR(cumulus->cover * cumulus->optical_depth, 0.5 * (0.4 * 30 + 0.2 * 50), 1e-4);

    check_unresolvable(*state, OPTIONS("time=2020-08-04T14:01Z"),
                       "expected 2020-08-04T12:00:00Z to 2020-08-04T14:00:00Z");
    check_unresolvable(*state, OPTIONS("time=2020-08-04T13:00Z", "at=40,20"), "outside the story");
}

static void test_options_override_an_outlook(void **state)
{
    const wk_world world = tell(*state, &changing,
                                OPTIONS("time=2020-08-04T12:30Z", "wind=10,7", "rain=4",
                                        "visibility=3000", "cloud=altocumulus:base=4000"));
    const wk_weather *weather = &world.weather;
    assert_true(weather->wind_from_deg == 10.0 && weather->wind_speed_m_s == 7.0);
    assert_true(weather->precipitation == WK_RAIN && weather->precipitation_mm_h == 4.0);
    assert_int_equal(weather->layers[weather->fall.layer].genus, WK_NIMBOSTRATUS);
    CHECK_NEAR(WK_VISIBILITY_DEPTH / weather->air_visibility_m + weather->fall.extinction_per_m,
               WK_VISIBILITY_DEPTH / 3000.0, 1e-9);
    assert_int_equal(weather->layer_count, 4);
    assert_int_equal(weather->layers[2].genus, WK_ALTOCUMULUS);
}

static void test_one_overcast_gives_way_to_another_without_a_gap(void **state)
{
    (void)state;
    wk_weather a = {.air_visibility_m = 1e4}, b = a, mixed;
    wk_add_layer(&a, wk_typical_layer(WK_STRATOCUMULUS, 1.0, 800, 500));
    wk_add_layer(&b, wk_typical_layer(WK_NIMBOSTRATUS, 1.0, 500, 3000));
    for (int tenths = 1; tenths < 10; tenths++) {
        wk_weather_blend(&a, &b, 0.1 * tenths, &mixed);
        CHECK_NEAR(mixed.total_cover, 1.0, 1e-3);
        CHECK_NEAR(mixed.layers[0].cover * mixed.layers[0].optical_depth +
                       mixed.layers[1].cover * mixed.layers[1].optical_depth,
                   wk_mix(a.layers->optical_depth, b.layers->optical_depth, 0.1 * tenths), 1e-3);
    }
}

/* The wind turns evenly, as a vector, from west to south to east. */
static void test_drift_is_the_integral_of_the_wind(void **state)
{
    const wk_world world = tell(*state, &changing, OPTIONS("time=2020-08-04T13:30Z"));
    const wk_stratum *stratum = world.source.cloudscape->strata;
    while (stratum->layer.genus != WK_CUMULUS)
        stratum++;
    CHECK_NEAR(stratum->drift_m[0], 5.0 * HOUR_S - 2.5 * 0.5 * HOUR_S, 50.0);
    CHECK_NEAR(stratum->drift_m[1], 5.0 * HOUR_S + 7.5 * 0.5 * HOUR_S, 50.0);
}

typedef struct means {
    double cover, optical_depth;
} means;

static means means_of(const float *depths, int side, int from_column, int to_column)
{
    means sum = {0};
    const double weight = 1.0 / (side * (to_column - from_column));
    for (int n = 0; n < side * side; n++) {
        if (n % side >= from_column && n % side < to_column) {
            sum.cover += weight * (depths[n] > 0.1f);
            sum.optical_depth += weight * depths[n];
        }
    }
    return sum;
}

/* With one radius, the water path goes as the optical depth. */
static void test_a_cell_keeps_its_cover_and_water(void **state)
{
    static const cloud clouds[] = {
        {WK_STRATUS, 0.9, 300, 500, 6, 0},         {WK_CUMULUS, 0.25, 1200, 2500, 20, 0},
        {WK_CUMULUS, 0.5, 900, 4500, 40, 0},       {WK_STRATOCUMULUS, 0.6, 900, 2000, 8, 0},
        {WK_NIMBOSTRATUS, 1.0, 600, 6000, 120, 0}, {WK_ALTOCUMULUS, 0.15, 4000, 4300, 3, 0},
        {WK_ALTOSTRATUS, 0.8, 3000, 6000, 15, 0},  {WK_CIRRUS, 0.5, 8000, 11000, 0.6, 0},
    };
    for (const cloud *c = clouds; c < clouds + WK_COUNT(clouds); c++) {
        story s = {{{*c}}, 0.0};
        const wk_world world =
            tell(*state, &s, OPTIONS("projection=map", "extent=25km", "size=128x128"));
        float *depths = draw_floats(world, WK_PASS_CLOUD_OPTICAL_DEPTH);
        const means found = means_of(depths, 128, 0, 128);
        free(depths);
        const double water = found.optical_depth / (c->cover * c->optical_depth);
        print_message("%-14s cover %.2f for %.2f, water %.2f of its own\n", wk_genus_name(c->genus),
                      found.cover, c->cover, water);
        CHECK_NEAR(found.cover, c->cover, 0.1);
        CHECK_NEAR(water, 1.0, 0.15);
    }
}

static double transmittance_toward(wk_scene *scene, const char *look)
{
    float *pixels = draw_floats(world_with(scene, OPTIONS(look)), WK_PASS_TRANSMITTANCE);
    const double middle = pixels[8 * 16 + 8];
    free(pixels);
    return middle;
}

static void test_a_front_and_its_rain_stay_in_their_place(void **state)
{
    story s = {{{{WK_NIMBOSTRATUS, 1.0, 2500, 5000, 60, 5}}}, 40e3};
    const wk_world world =
        tell(*state, &s, OPTIONS("projection=map", "extent=128km", "size=64x64"));
    assert_int_equal(world.weather.layer_count, 0);
    float *depths = draw_floats(world, WK_PASS_CLOUD_OPTICAL_DEPTH);
    CHECK_NEAR(means_of(depths, 64, 0, 35).cover, 0.0, 0.0);
    CHECK_NEAR(means_of(depths, 64, 44, 48).cover, 0.5, 0.2);
    CHECK_NEAR(means_of(depths, 64, 56, 64).cover, 1.0, 0.0);
    CHECK_NEAR(means_of(depths, 64, 56, 64).optical_depth, 60.0, 9.0);
    free(depths);

    /* These rays meet the ground 70 km off, beneath all cloud: eastward after 30 km of rain. */
    tell(*state, &s, OPTIONS("at=50,20,1500", "fov=0.1", "size=16x16"));
    const double dry = transmittance_toward(*state, "look=270,-1.5");
    assert_true(dry > 0.0 && transmittance_toward(*state, "look=90,-1.5") < 1e-3 * dry);
}

#define SKY_PIXELS (48 * 48)

static float *sky_at(wk_scene *scene, double elapsed_s)
{
    wk_scene_seek(scene, elapsed_s);
    return draw_floats(resolved(scene), WK_PASS_CLOUD_OPTICAL_DEPTH);
}

static double opacity_apart(const float *a, const float *b)
{
    double sum = 0.0;
    for (int n = 0; n < SKY_PIXELS; n++)
        sum += fabsf(expf(-a[n]) - expf(-b[n]));
    return sum / SKY_PIXELS;
}

/* At 13:00 the cirrus ends, stratus starts beneath the cumulus, and the wind and depth are
 * changing.
 */
static void test_clouds_do_not_jump(void **state)
{
    tell(*state, &changing,
         OPTIONS("look=0,40", "size=48x48", "quality=draft", "cloud=altocumulus"));
    float *before = sky_at(*state, HOUR_S - 0.05), *after = sky_at(*state, HOUR_S + 0.05);
    float *next = sky_at(*state, HOUR_S + 0.15), *later = sky_at(*state, HOUR_S + 900.0);
    /* A tenth of a second moves cloud by a metre, and a quarter of an hour makes another sky. */
    const double step = opacity_apart(after, next);
    CHECK_BETWEEN(step, 1e-5, 0.1 * opacity_apart(after, later));
    CHECK_BETWEEN(opacity_apart(before, after), 0.0, 1.5 * step);

    wk_scene_set(*state, "time", "2020-08-04T13:15Z", NULL);
    float *still = sky_at(*state, 0.0);
    assert_memory_equal(still, later, sizeof(float) * SKY_PIXELS);
    free(before);
    free(after);
    free(next);
    free(later);
    free(still);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCENE_TEST(test_weather_changes_evenly_within_the_data),
        SCENE_TEST(test_options_override_an_outlook),
        cmocka_unit_test(test_one_overcast_gives_way_to_another_without_a_gap),
        SCENE_TEST(test_drift_is_the_integral_of_the_wind),
        SCENE_TEST(test_a_cell_keeps_its_cover_and_water),
        SCENE_TEST(test_a_front_and_its_rain_stay_in_their_place),
        SCENE_TEST(test_clouds_do_not_jump),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
