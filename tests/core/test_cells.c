/* A model's grid as the weather: each cell keeps its means, and the sky moves between two times. */
#include "forecast/cloudscape.h"
#include "forecast/planes.h"
#include "scene/scene.h"
#include "support/render.h"
#include "weather/genera.h"

#include "base/numbers.h"

#define NOON_S 1596542400.0 /* 2020-08-04T12:00Z */
#define SPAN_S (3 * 3600.0)
#define WIND_M_S 12.0 /* from the west */
#define MIDDLE ((wk_place){50.0, 20.0})
#define WIDTH_M 18e3
#define LENGTH_M 28e3

static const double times_s[] = {NOON_S, NOON_S + SPAN_S};

/* The one layer over the cell whose middle is at an offset. */
typedef wk_layer sky_function(int time, wk_offset at);

static sky_function *told_sky;

static wk_status read_cell(void *user, int time, wk_outlook_site site, wk_weather *weather,
                           wk_notes *notes, wk_error *err)
{
    (void)user, (void)notes, (void)err;
    *weather = (wk_weather){.visibility_m = NAN,
                            .air_visibility_m = 60e3,
                            .haze_top_m = 1500.0,
                            .temperature_c = 20.0,
                            .dewpoint_c = 12.0,
                            .wind_from_deg = 270.0,
                            .wind_speed_m_s = 5.0};
    wk_layer layer = told_sky(time, wk_project(MIDDLE, site.place));
    layer.height_m = layer.base_m;
    layer.has_water = true;
    layer.wind_from_deg = 270.0;
    layer.wind_speed_m_s = WIND_M_S;
    if (layer.cover > 0.0)
        wk_add_layer(weather, layer);
    return WK_OK;
}

static bool locate(void *user, int time, wk_place place, double index[2])
{
    (void)user, (void)time;
    const wk_offset at = wk_project(MIDDLE, place);
    index[0] = at.east_m / WIDTH_M;
    index[1] = at.north_m / LENGTH_M;
    return true;
}

static bool place_of(void *user, int time, const double index[2], wk_place *place)
{
    (void)user, (void)time;
    *place = wk_unproject(MIDDLE, (wk_offset){index[0] * WIDTH_M, index[1] * LENGTH_M});
    return true;
}

static wk_world tell(wk_scene *scene, sky_function *sky, const char *const *options)
{
    clear_scene(scene);
    told_sky = sky;
    wk_scene_set_outlook(scene,
                         &(wk_outlook){.read = read_cell,
                                       .name = "the grid",
                                       .issued_s = NOON_S,
                                       .time_count = WK_COUNT(times_s),
                                       .times_s = times_s,
                                       .cell_m = LENGTH_M,
                                       .grid = {locate, place_of, 0, true},
                                       .has_place = true,
                                       .place = MIDDLE},
                         NULL);
    return world_with(scene, options);
}

static wk_layer layer_of(wk_genus genus, double cover, double depth_m, double optical_depth)
{
    wk_layer layer = wk_typical_layer(genus, cover, 1000.0, depth_m);
    layer.optical_depth = optical_depth;
    return layer;
}

/* From 0 to 1, and unrelated from one cell to the next. */
static double chance(wk_offset at, int which)
{
    const double x = 43758.5453 * sin(12.9898 * round(at.east_m / WIDTH_M) +
                                      78.233 * round(at.north_m / LENGTH_M) + which);
    return x - floor(x);
}

/* Neighbours differ in water by up to 25 times. */
static wk_layer patchwork(int time, wk_offset at)
{
    (void)time;
    return layer_of(WK_STRATOCUMULUS, 0.2 + 0.8 * chance(at, 1), 700.0, 5.0 + 20.0 * chance(at, 2));
}

static wk_layer storms(int time, wk_offset at)
{
    (void)time;
    return layer_of(WK_CUMULONIMBUS, 0.08 + 0.4 * chance(at, 3), 8000.0, 40.0 + 80 * chance(at, 4));
}

#define CELLS_SIDE 3
#define CELL_COLUMNS 63
#define CELL_ROWS 98

static void check_cells(wk_scene *scene, sky_function *sky)
{
    const wk_world world =
        tell(scene, sky, OPTIONS("projection=map", "extent=54km", "size=189x294"));
    float *depths = draw_floats(world, WK_PASS_CLOUD_OPTICAL_DEPTH);
    for (int cell = 0; cell < CELLS_SIDE * CELLS_SIDE; cell++) {
        const int column = cell % CELLS_SIDE, row = cell / CELLS_SIDE;
        double cover = 0.0, mean = 0.0;
        for (int n = 0; n < CELL_COLUMNS * CELL_ROWS; n++) {
            const float depth = depths[(row * CELL_ROWS + n / CELL_COLUMNS) * world.camera.width +
                                       column * CELL_COLUMNS + n % CELL_COLUMNS];
            cover += (depth > 0.1f) / (double)(CELL_COLUMNS * CELL_ROWS);
            mean += depth / (double)(CELL_COLUMNS * CELL_ROWS);
        }
        const wk_layer own = sky(0, (wk_offset){(column - 1) * WIDTH_M, (1 - row) * LENGTH_M});
        print_message("cover %.2f for %.2f, water %.2f of its own\n", cover, own.cover,
                      mean / (own.cover * own.optical_depth));
        CHECK_NEAR(cover, own.cover, 0.1);
        CHECK_NEAR(mean / (own.cover * own.optical_depth), 1.0, 0.15);
    }
    free(depths);
}

static void test_unlike_cells_keep_their_cover_and_water(void **state)
{
    check_cells(*state, patchwork);
}

static void test_cells_of_storms_do_too(void **state)
{
    check_cells(*state, storms);
}

/* A band 100 km wide, that the wind carries over the middle halfway between the times. */
static wk_layer passing_band(int time, wk_offset at)
{
    const double from_axis_m = fabs(at.east_m - (time - 0.5) * WIND_M_S * SPAN_S);
    return layer_of(WK_STRATOCUMULUS, wk_smooth_step(60e3, 30e3, from_axis_m), 700.0, 20.0);
}

/* As over a range, while the wind blows through it. */
static wk_layer standing_band(int time, wk_offset at)
{
    wk_layer layer = passing_band(0, at);
    layer.cover *= time ? 1.0 : 0.6;
    return layer;
}

static double cover_at(const wk_world *world, double east_m)
{
    const wk_cloudscape *scape = world->source.cloudscape;
    assert_int_equal(scape->count, 1);
    return wk_plane_at(scape->strata[0].cover, scape->side,
                       (float)((east_m - scape->corner_m[0]) / scape->spacing_m),
                       (float)(-scape->corner_m[1] / scape->spacing_m));
}

static void test_a_band_goes_with_the_wind(void **state)
{
    const double end_m = 0.5 * WIND_M_S * SPAN_S;
    wk_world world = tell(*state, passing_band, OPTIONS("time=2020-08-04T13:30Z"));
    CHECK_NEAR(cover_at(&world, 0.0), 1.0, 0.02);
    CHECK_NEAR(cover_at(&world, -end_m) + cover_at(&world, end_m), 0.0, 0.05);
    CHECK_NEAR(world.weather.total_cover, 1.0, 0.02);

    world = world_with(*state, OPTIONS("time=2020-08-04T12:45Z"));
    for (int side = -1; side <= 1; side += 2)
        CHECK_NEAR(cover_at(&world, -0.5 * end_m + side * 45e3), 0.5, 0.15);
}

static void test_a_standing_band_stays(void **state)
{
    const double axis_m = -0.5 * WIND_M_S * SPAN_S;
    const wk_world world = tell(*state, standing_band, OPTIONS("time=2020-08-04T13:30Z"));
    CHECK_NEAR(cover_at(&world, axis_m), 0.8, 0.03);
    CHECK_NEAR(cover_at(&world, axis_m - 80e3) + cover_at(&world, axis_m + 80e3), 0.0, 0.01);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCENE_TEST(test_unlike_cells_keep_their_cover_and_water),
        SCENE_TEST(test_cells_of_storms_do_too),
        SCENE_TEST(test_a_band_goes_with_the_wind),
        SCENE_TEST(test_a_standing_band_stays),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
