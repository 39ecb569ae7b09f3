/* Real elevation files against the published places and heights of summits. */
#include "elevation_fixture.h"

typedef struct {
    const char *name;
    double lat_deg, lon_deg, summit_m;
    double shortfall_m; /* cells are too wide to hold a sharp summit */
    wk_terrain_file_desc desc;
} summit;

static void summits_stand_where_they_should(void **state)
{
    (void)state;
    const summit summits[] = {
        {"terrain/N46W122.hgt", 46.8529, -121.7604, 4392, 30, {0}},  /* Rainier */
        {"terrain/N27E086.hgt", 27.9881, 86.9250, 8849, 40, {0}},    /* Everest */
        {"terrain/N49E019.hgt", 49.1628, 19.9999, 2495, 80, {0}},    /* Krivan */
        {"terrain/N42E001.hgt.zip", 42.5917, 1.4436, 2942, 60, {0}}, /* Coma Pedrosa */
        {"terrain/N43E007.hgt.zip", 43.7748, 7.4262, 1148, 30, {0}}, /* Mont Agel */
        {"terrain/mauna_kea_utm5n.tif", 19.8207, -155.4681, 4207, 20, {0}},
        {"terrain/sao_tome_n00_e006.dt1", 0.2692, 6.5417, 2024, 60, {0}},
        {"terrain/st_helens_usgs.dem", 46.1912, -122.1944, 2549, 20, {0}},
        {"terrain/rofental_oetztal_50m.asc",
         46.8853,
         10.8672,
         3768,
         30,
         {.crs = "EPSG:32632"}}, /* Wildspitze */
    };
    for (size_t i = 0; i < sizeof summits / sizeof *summits; i++) {
        const summit *peak = &summits[i];
        const wk_terrain_source source = open_terrain(test_data(peak->name), peak->desc);
        const view seen = view_of(&source, peak->lat_deg, peak->lon_deg, 4.0);
        source.release(source.user);
        CHECK_BETWEEN(seen.high_m, peak->summit_m - peak->shortfall_m, peak->summit_m + 10.0);
    }
}

static void feet_and_metres_agree(void **state)
{
    (void)state;
    const view metres = view_in(test_data("terrain/mackay_idaho_utm12n.tif"), 43.9, -113.6, 32.0);
    const view feet =
        view_in(test_data("terrain/mackay_idaho_stateplane_feet.tif"), 43.9, -113.6, 32.0);
    double sum_m = 0.0, squares_m2 = 0.0;
    for (int i = 0; i < view_points; i++) {
        const double difference_m = metres.heights_m[i] - feet.heights_m[i];
        sum_m += difference_m;
        squares_m2 += difference_m * difference_m;
    }
    CHECK_NEAR(sum_m / view_points, 0.0, 0.3);
    CHECK_BETWEEN(sqrt(squares_m2 / view_points), 0.0, 2.0);
}

static void single_points_agree_with_grids(void **state)
{
    (void)state;
    const wk_terrain_source source = open_terrain(test_data("terrain/N46W122.hgt"), NO_OPTIONS);
    const view seen = view_of(&source, 46.85, -121.76, 32.0);
    uint64_t seed = 1;
    for (int i = 0; i < 200; i++) {
        const int column = (int)(test_random(&seed) * view_side);
        const int row = (int)(test_random(&seed) * view_side);
        double lat_deg, lon_deg;
        wk_grid_position(&seen.grid, column, row, &lat_deg, &lon_deg);
        CHECK_NEAR(height_at(&source, lat_deg, lon_deg), seen.heights_m[row * view_side + column],
                   0.5);
    }
    source.release(source.user);
}

static void seas_are_exactly_level(void **state)
{
    (void)state;
    assert_int_equal(view_in(test_data("terrain/N43E007.hgt.zip"), 43.4, 7.6, 256).sea,
                     view_points);
    const wk_terrain_source pacific =
        open_terrain(test_data("terrain/hawaii_pacific_etopo5_bathymetry.nc"), NO_OPTIONS);
    CHECK_NEAR(pacific.west_deg, 159.79, 0.01);
    CHECK_NEAR(pacific.east_deg, 220.21, 0.01);
    assert_int_equal(view_of(&pacific, 35.0, 180.0, 2048.0).sea, view_points);
    const view hawaii = view_of(&pacific, 19.6, -155.5, 2048.0);
    CHECK_BETWEEN(hawaii.high_m, 2700.0, 2950.0);
    /* The island covers 10,430 km2. */
    CHECK_NEAR((view_points - hawaii.sea) * 2.048 * 2.048, 10430.0, 3000.0);
    pacific.release(pacific.user);
}

static void pictures_of_heights_are_read(void **state)
{
    (void)state;
    /* The Colorado runs at about 720 m here, and the North Rim stands near 2,450 m. */
    const view canyon =
        view_in(test_data("terrain/terrarium_z11_x385_y803.png"), 36.1, -112.236, 120.0);
    CHECK_NEAR(canyon.low_m, 720.0, 30.0);
    CHECK_NEAR(canyon.high_m, 2450.0, 80.0);

    const char *path = test_data("terrain/mont_blanc_16bit.png");
    check_refused(path, NO_OPTIONS, "--terrain-size WIDTH, and --terrain-range");
    const wk_terrain_source source = open_terrain(
        path,
        (wk_terrain_file_desc){.size_m = {60000}, .range_m = {454, 4810}, .centre_lat_deg = 45.8});
    const view massif = view_of(&source, 45.8, 0.0, 460.0);
    source.release(source.user);
    assert_int_equal(massif.missing, 0);
    CHECK_BETWEEN(massif.low_m, 440.0, 500.0);
    CHECK_BETWEEN(massif.high_m, 4600.0, 4810.0);

    check_refused(test_data("terrain/everest_landsat7_rgb_utm45n.tif"), NO_OPTIONS,
                  "colour picture");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(summits_stand_where_they_should), cmocka_unit_test(feet_and_metres_agree),
        cmocka_unit_test(single_points_agree_with_grids),  cmocka_unit_test(seas_are_exactly_level),
        cmocka_unit_test(pictures_of_heights_are_read),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
