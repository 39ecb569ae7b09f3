/* Resampling: smoothness, edges, the antimeridian, the poles and very large files. */
#include "elevation_fixture.h"

#include <gdal_utils.h>
#include <sys/resource.h>

static void write_mosaic(const char *path, const char *first, const char *second)
{
    GDALClose(GDALBuildVRT(path, 2, NULL, (const char *[]){first, second}, NULL, NULL));
}

static double bowl(int x, int y)
{
    return 100.0 + 2.0 * (x - 19.5) * (x - 19.5) + (y - 19.5) * (y - 19.5) + 3.0 * (19.5 - y);
}

/* A cubic reproduces a parabola, where straight lines between cells would miss by 0.75 m. */
static void upsampling_follows_a_curve(void **state)
{
    (void)state;
    write_raster("bowl.tif", (raster){"+proj=aeqd +lat_0=46 +lon_0=7 +datum=WGS84", -2000.0, 2000.0,
                                      100.0, 100.0, 40, 40, bowl, 0.0});
    const view seen = view_in("bowl.tif", 46.0, 7.0, 16.0);
    for (int row = 0; row < view_side; row++) {
        for (int column = 0; column < view_side; column++) {
            const double x = 0.16 * (column - 64), y = 0.16 * (row - 64);
            CHECK_NEAR(seen.heights_m[row * view_side + column], 100 + 2 * x * x + y * y + 3 * y,
                       0.01);
        }
    }
    /* The data reaches 2,000 m each way: 125 points of 32 m. */
    assert_int_equal(view_in("bowl.tif", 46.0, 7.0, 32.0).missing, view_points - 125 * 125);
}

static double chequers(int x, int y)
{
    return (x + y) % 2 ? 100.0 : 300.0;
}

static void coarse_cells_hold_the_mean(void **state)
{
    (void)state;
    raster spec = raster_at(0.0, 0.0, 256);
    spec.height = chequers;
    write_raster("chequers.tif", spec);
    for (int cell_m = 256; cell_m <= 2048; cell_m *= 2) {
        const view seen = view_in("chequers.tif", 0.0, 0.0, cell_m);
        CHECK_NEAR(seen.low_m, 200.0, 0.01);
        CHECK_NEAR(seen.high_m, 200.0, 0.01);
    }
}

static double rising_from_179(int x, int y)
{
    (void)y;
    return 100.0 + 10.0 * (x + 0.5);
}

static double rising_from_180(int x, int y)
{
    return 1000.0 + rising_from_179(x, y);
}

static void the_antimeridian_is_no_edge(void **state)
{
    (void)state;
    write_raster("E179.tif",
                 (raster){"EPSG:4326", 179, -16.5, 0.01, 0.01, 100, 100, rising_from_179, 0});
    write_raster("W180.tif",
                 (raster){"EPSG:4326", -180, -16.5, 0.01, 0.01, 100, 100, rising_from_180, 0});
    write_raster("past.tif",
                 (raster){"EPSG:4326", 179, -16.5, 0.01, 0.01, 200, 100, rising_from_179, 0});
    write_mosaic("fiji.vrt", "E179.tif", "W180.tif");
    for (int k = 0; k < 4; k++) {
        const wk_terrain_source source = open_terrain(k < 2 ? "fiji.vrt" : "past.tif", NO_OPTIONS);
        CHECK_NEAR(source.west_deg, 179.0, 0.05);
        CHECK_NEAR(source.east_deg, 181.0, 0.05);
        const view seen = view_of(&source, -17.0, k % 2 ? 179.9 : -180.1, 470.0);
        source.release(source.user);
        for (int i = 0; i < view_points; i++) {
            const int row = i / view_side;
            double lat_deg, lon_deg;
            wk_grid_position(&seen.grid, i % view_side, row, &lat_deg, &lon_deg);
            CHECK_NEAR(seen.heights_m[i], 100.0 + 1000.0 * fmod(lon_deg + 181.0, 360.0), 0.3);
        }
    }
}

static void check_level_500(const char *path, double lat_deg, double lon_deg)
{
    for (int cell_m = 8; cell_m <= 512; cell_m *= 8) {
        const view seen = view_in(path, lat_deg, lon_deg, cell_m);
        assert_int_equal(seen.missing, 0);
        CHECK_NEAR(seen.low_m, 500.0, 1e-3);
        CHECK_NEAR(seen.high_m, 500.0, 1e-3);
    }
}

static void tiles_of_two_widths_meet_without_a_seam(void **state)
{
    (void)state;
    write_raster("N49.tif",
                 (raster){"EPSG:4326", 10, 50, 1 / 3600.0, 1 / 720.0, 3600, 720, NULL, 500});
    write_raster("N50.tif",
                 (raster){"EPSG:4326", 10, 51, 1 / 2400.0, 1 / 720.0, 2400, 720, NULL, 500});
    write_mosaic("seam.vrt", "N49.tif", "N50.tif");
    check_level_500("seam.vrt", 50.0, 10.5);
}

static void a_polar_cap_is_whole(void **state)
{
    (void)state;
    write_raster("cap.tif", (raster){"EPSG:4326", -180, -89, 0.1, 0.01, 3600, 100, NULL, 500});
    write_raster("stereo.tif", (raster){"EPSG:3031", -1e5, 1e5, 1000, 1000, 200, 200, NULL, 500});
    check_level_500("cap.tif", -89.99, 30.0);
    check_level_500("cap.tif", -90.0, 0.0);
    check_level_500("stereo.tif", -89.99, 30.0);
    const wk_terrain_source source = open_terrain("stereo.tif", NO_OPTIONS);
    CHECK_NEAR(source.south_deg, -90.0, 0.0);
    CHECK_NEAR(source.east_deg - source.west_deg, 360.0, 0.0);
    source.release(source.user);
}

static double slope_from_the_sea(int x, int y)
{
    return x + 0.25 * y - 1000.0;
}

/* Too large to be held whole, so fine grids are read through windows. */
static void windows_agree_with_the_summary(void **state)
{
    (void)state;
    raster spec = raster_at(0.0, 0.0, 2101);
    spec.height = slope_from_the_sea;
    write_raster("large.tif", spec);
    const wk_terrain_source source = open_terrain("large.tif", NO_OPTIONS);
    for (int cell_m = 16; cell_m <= 1024; cell_m *= 2) {
        const view seen = view_of(&source, 0.0, 0.0, cell_m);
        CHECK_NEAR(seen.heights_m[view_points / 2], 312.5, 0.05);
        CHECK_BETWEEN(seen.low_m, 0.0, 312.5);
    }
    assert_int_equal(view_of(&source, 0.0, -0.6, 32.0).sea, view_points);
    source.release(source.user);
}

static long peak_mb(void)
{
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return usage.ru_maxrss / 1024;
}

static void memory_follows_the_request(void **state)
{
    (void)state;
    char *options[] = {"TILED=YES", "SPARSE_OK=YES", "BIGTIFF=YES", NULL};
    GDALDatasetH file =
        GDALCreate(GDALGetDriverByName("GTiff"), "huge.tif", 60000, 60000, 1, GDT_Float32, options);
    place_raster(file, raster_at(0.0, 0.0, 60000));
    int factors[] = {2, 4, 8, 16, 32, 64};
    assert_int_equal(GDALBuildOverviews(file, "NONE", 6, factors, 0, NULL, NULL, NULL), CE_None);
    /* A plateau in the middle, whose height tells which overview was read. */
    for (int i = 0; i <= 6; i++) {
        GDALRasterBandH band = GDALGetRasterBand(file, 1);
        const int corner = (30000 >> i) - 8;
        float heights_m[16 * 16];
        for (int k = 0; k < 16 * 16; k++)
            heights_m[k] = 1000.0f + (float)i;
        assert_int_equal(GDALRasterIO(i ? GDALGetOverview(band, i - 1) : band, GF_Write, corner,
                                      corner, 16, 16, heights_m, 16, 16, GDT_Float32, 0, 0),
                         CE_None);
    }
    GDALClose(file);

    const long before_mb = peak_mb();
    const wk_terrain_source source = open_terrain("huge.tif", NO_OPTIONS);
    for (int i = 0; i <= 5; i++)
        CHECK_NEAR(view_of(&source, 0.0, 0.0, 100 << i).heights_m[view_points / 2], 1000 + i, 0.0);
    source.release(source.user);
    CHECK_BETWEEN(peak_mb() - before_mb, 0, 300); /* the file's cells would take 14,400 */
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(memory_follows_the_request),
        cmocka_unit_test(upsampling_follows_a_curve),
        cmocka_unit_test(coarse_cells_hold_the_mean),
        cmocka_unit_test(the_antimeridian_is_no_edge),
        cmocka_unit_test(tiles_of_two_widths_meet_without_a_seam),
        cmocka_unit_test(a_polar_cap_is_whole),
        cmocka_unit_test(windows_agree_with_the_summary),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
