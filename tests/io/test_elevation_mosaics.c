/* Terrain in many files: joins, pyramids of tiles, laziness, and reading as a camera moves. */
#include "base/numbers.h"
#include "elevation_fixture.h"
#include "terrain/scroll.h"

#include <gdal_utils.h>
#include <sys/stat.h>

/* A tilted plane in degrees, which every interpolation should give back. */
static double plane_m(double lat_deg, double lon_deg)
{
    return 4000.0 + 900.0 * remainder(lon_deg - 180.0, 360.0) + 500.0 * (lat_deg + 17.0);
}

static raster tile_in_hand;

static double plane_in_tile(int x, int y)
{
    const raster *t = &tile_in_hand;
    return plane_m(t->north - (y + 0.5) * t->cell_y, t->west + (x + 0.5) * t->cell_x);
}

/* SRTM tiles share their edge cells; those of Copernicus abut. */
static void write_degree(const char *folder, int lat_deg, int lon_deg, int columns, bool shares)
{
    const double cell_x = 1.0 / columns, cell_y = 1.0 / 64.0;
    tile_in_hand = (raster){"EPSG:4326",
                            lon_deg - 0.5 * cell_x * shares,
                            lat_deg + 1 + 0.5 * cell_y * shares,
                            cell_x,
                            cell_y,
                            columns + shares,
                            64 + shares,
                            plane_in_tile,
                            0.0};
    mkdir(folder, 0700);
    write_raster(
        CPLSPrintf("%s/S%02d%c%03d.tif", folder, -lat_deg, lon_deg < 0 ? 'W' : 'E', abs(lon_deg)),
        tile_in_hand);
}

static void check_plane(const view *seen, double tolerance_m)
{
    for (int i = 0; i < view_points; i++) {
        const int row = i / view_side;
        double lat_deg, lon_deg;
        wk_grid_position(&seen->grid, i % view_side, row, &lat_deg, &lon_deg);
        CHECK_NEAR(seen->heights_m[i], plane_m(lat_deg, lon_deg), tolerance_m);
    }
}

/* A cell rises by 14 m one way and 8 m the other. Beside an edge the cubic lacks a cell, which
 * costs 2/27 of that, and positions may stray by 0.02 cells; an unblended edge would cost half. */
static void tiles_join_across_the_antimeridian(void **state)
{
    (void)state;
    for (int shares = 0; shares <= 1; shares++) {
        const char *folder = shares ? "shared" : "abutting";
        for (int i = 0; i < 4; i++)
            write_degree(folder, -18 + i / 2, i % 2 ? -180 : 179, i < 2 || shares ? 64 : 80,
                         shares);
        write_text(CPLFormFilename(folder, "README.txt", NULL), "not a tile");
        write_text(CPLFormFilename(folder, "._S17E179.tif", NULL), "left by macOS");
        write_text(CPLFormFilename(folder, "S17E179_WBM.tif", NULL), "a mask");
        const wk_terrain_source source = open_terrain(folder, NO_OPTIONS);
        CHECK_NEAR(source.west_deg, 179.0, 0.01);
        CHECK_NEAR(source.east_deg, 181.0, 0.01);
        const view east = view_of(&source, -17.0, 179.9, 470.0);
        const view west = view_of(&source, -17.0, -180.1, 470.0);
        check_plane(&east, 2.1);
        for (int i = 0; i < view_points; i++)
            CHECK_NEAR(east.heights_m[i], west.heights_m[i], 0.01);
        source.release(source.user);
    }
}

static wk_terrain_source open_pair(const char *first, const char *second)
{
    wk_terrain_source source;
    wk_error err;
    CHECK_OK(wk_terrain_open_all((const char *[]){first, second}, 2, NULL, &source, &err), &err);
    return source;
}

static void high_latitudes_have_no_gaps(void **state)
{
    (void)state;
    write_raster("N49.tif", (raster){"EPSG:4326", 10 - 0.5 / 3600, 50, 1 / 3600.0, 1 / 3600.0, 3600,
                                     40, NULL, 500});
    write_raster("N50.tif", (raster){"EPSG:4326", 10 - 0.5 / 2400, 50 + 40 / 3600.0, 1 / 2400.0,
                                     1 / 3600.0, 2400, 40, NULL, 500});
    write_raster("W.tif", (raster){"EPSG:4326", -180, -89, 1.0, 0.01, 180, 100, NULL, 500});
    write_raster("E.tif", (raster){"EPSG:4326", 0, -89, 1.0, 0.01, 180, 100, NULL, 500});
    for (int is_cap = 0; is_cap <= 1; is_cap++) {
        const wk_terrain_source source =
            is_cap ? open_pair("W.tif", "E.tif") : open_pair("N49.tif", "N50.tif");
        const view seen = view_of(&source, is_cap ? -89.99 : 50.0, 10.5, is_cap ? 128.0 : 16.0);
        assert_int_equal(seen.missing, 0);
        CHECK_NEAR(seen.low_m, 500.0, 0.0);
        CHECK_NEAR(seen.high_m, 500.0, 0.0);
        source.release(source.user);
    }
}

static double with_a_hole(int x, int y)
{
    return abs(x - 50) < 10 && abs(y - 20) < 10 ? NAN : 900.0;
}

static float level_height_at(const wk_terrain_source *source, double x_m, double cell_m)
{
    const wk_grid grid = {0.0, 9.0, x_m, 0.0, cell_m, 1, 1};
    float height_m;
    wk_error err;
    CHECK_OK(source->read_level(source->user, &grid, &height_m, &err), &err);
    return height_m;
}

static void the_finest_file_wins_in_any_order_and_crs(void **state)
{
    (void)state;
    raster coarse = raster_at(0.0, 9.0, 100);
    coarse.level = 800.0;
    write_raster("coarse.tif", coarse);
    write_raster("fine.tif", (raster){"EPSG:32632", 499500, 500, 10, 10, 100, 100, with_a_hole, 0});
    for (int order = 0; order <= 1; order++) {
        const wk_terrain_source source =
            order ? open_pair("fine.tif", "coarse.tif") : open_pair("coarse.tif", "fine.tif");
        CHECK_NEAR(source.resolution_m, 10.0, 0.01);
        CHECK_NEAR(height_at(&source, 0.0, 9.0), 900.0, 0.0);
        CHECK_NEAR(height_at(&source, 0.0027, 9.0), 800.0, 0.0);
        const view seen = view_of(&source, 0.0, 9.0, 16.0);
        assert_true(seen.missing == 0 && seen.low_m == 800.0 && seen.high_m == 900.0);
        /* The renderer adds relief where a level has no data, as it does beneath a lone file's. */
        CHECK_NEAR(level_height_at(&source, 0.0, 8.0), 900.0, 0.0);
        assert_true(isnan(level_height_at(&source, 1024.0, 8.0)));
        CHECK_NEAR(level_height_at(&source, 1024.0, 64.0), 800.0, 0.0);
        source.release(source.user);
    }
}

static void write_terrarium(int zoom, int x, int y, double (*height)(int, int), double level_m)
{
    enum {
        side = 32
    };
    uint8_t pixels[side * side * 3];
    for (int i = 0; i < side * side; i++) {
        const long code = lround(256.0 * ((height ? height(i % side, i / side) : level_m) + 32768));
        memcpy(pixels + 3 * i, (uint8_t[]){code >> 16, code >> 8 & 255, code & 255}, 3);
    }
    VSIMkdirRecursive(CPLSPrintf("./tiles/%d/%d", zoom, x), 0700);
    wk_error err;
    CHECK_OK(wk_image_write(CPLSPrintf("tiles/%d/%d/%d.png", zoom, x, y),
                            &(wk_image){side, side, 3, false, pixels}, &err),
             &err);
}

/* From the west: sea floor, and then land with a spike and a basin. */
static double coast(int x, int y)
{
    if (x < 8)
        return -1500.0;
    return x == 12 && y == 4 ? 32000.0 : abs(x - 24) < 4 && abs(y - 16) < 4 ? -60.0 : 100.0;
}

static double shallows(int x, int y)
{
    return -1.0 - 0.1 * (x + y);
}

/* Tile 2^(z-1), 2^(z-1) has its north-west corner at 0, 0, and at zoom 12 is 0.088 degrees wide. */
static void a_pyramid_is_read_at_the_zoom_that_the_grid_needs(void **state)
{
    (void)state;
    write_terrarium(10, 512, 512, NULL, 1010.0);
    write_terrarium(11, 1024, 1024, NULL, 1011.0);
    write_terrarium(12, 2048, 2048, NULL, 1012.0);
    write_terrarium(12, 2060, 2048, coast, 0.0);
    write_terrarium(12, 2059, 2048, shallows, 0.0);
    const wk_terrain_source source = open_terrain("tiles/", NO_OPTIONS);
    check_contains(notes, "terrarium");
    check_contains(notes, "dropped 1 spike");
    assert_string_equal(source.name, "tiles");
    CHECK_NEAR(source.resolution_m, 305.0, 1.0);
    for (int i = 0; i < 3; i++)
        CHECK_NEAR(view_of(&source, -0.04, 0.04, 320 << i).heights_m[view_points / 2], 1012 - i, 0);
    CHECK_NEAR(height_at(&source, -0.04, 0.13), 1011.0, 0.0);
    CHECK_NEAR(height_at(&source, -0.04, 0.3), 1010.0, 0.0);

    const double tile_deg = 360.0 / 4096.0;
    CHECK_NEAR(height_at(&source, -0.5 * tile_deg, 11.5 * tile_deg), 0.0, 0.0);
    CHECK_NEAR(height_at(&source, -0.5 * tile_deg, 12.1 * tile_deg), 0.0, 0.0);
    CHECK_NEAR(height_at(&source, -0.5 * tile_deg, 12.76 * tile_deg), -60.0, 0.0);
    CHECK_BETWEEN(view_of(&source, -0.04, 12.5 * tile_deg, 100.0).high_m, 100.0, 130.0);
    CHECK_NEAR(view_of(&source, -0.04, 12.5 * tile_deg, 2560.0).heights_m[view_points / 2], 90, 10);
    source.release(source.user);
    check_refused("tiles", (wk_terrain_file_desc){.encoding = "mapbox"}, "--terrain-encoding");
}

static int open_files(void)
{
    char **names = VSIReadDir("/proc/self/fd");
    const int count = CSLCount(names);
    CSLDestroy(names);
    return count;
}

static void tiles_are_opened_only_when_the_view_reaches_them(void **state)
{
    (void)state;
    for (int i = 0; i < 25; i++)
        write_degree("many", -19 + i / 5, (358 + i % 5) % 360 - 180, 64, false);
    write_text("many/S30W170.tif", "damaged");
    const int files = open_files();
    const wk_terrain_source source = open_terrain("many", NO_OPTIONS);
    const view first = view_of(&source, -16.5, -179.5, 3500.0);
    CHECK_NEAR(first.heights_m[view_points / 2], plane_m(-16.5, -179.5), 0.1);
    assert_int_equal(first.missing, 0);
    assert_in_range(open_files() - files, 0, 20);

    float height_m;
    wk_error err;
    const wk_grid on_damage = {-29.5, -169.5, 0.0, 0.0, 1.0, 1, 1};
    assert_int_equal(source.read(source.user, &on_damage, &height_m, &err), WK_ERR_INPUT);
    check_contains(err.message, "S30W170.tif");
    const view again = view_of(&source, -16.5, -179.5, 3500.0);
    assert_memory_equal(first.heights_m, again.heights_m, sizeof first.heights_m);
    source.release(source.user);
}

static double ridges(int x, int y)
{
    return 1000.0 + (x * 7 + y * 3) % 200;
}

/* So many tiles, with half a megabyte of levels each, are more than a mosaic holds in full. */
static void tiles_that_were_given_up_come_back_the_same(void **state)
{
    (void)state;
    GDALDatasetH plain = create_raster(
        "plain.tif", (raster){"EPSG:4326", 0, 1, 1 / 1200.0, 1 / 1200.0, 1201, 1201, ridges, 0});
    CPLPushErrorHandler(CPLQuietErrorHandler); /* its corner is half a cell off */
    GDALClose(GDALCreateCopy(GDALGetDriverByName("SRTMHGT"), "N00E000.hgt", plain, 0, 0, 0, 0));
    CPLPopErrorHandler();
    GDALClose(plain);
    mkdir("srtm", 0700);
    for (int i = 0; i < 110; i++)
        assert_int_equal(link("N00E000.hgt", CPLSPrintf("srtm/N%02dE%03d.hgt", i / 11, i % 11)), 0);
    const wk_terrain_source source = open_terrain("srtm", NO_OPTIONS);
    view before[3];
    for (int pass = 0; pass < 2; pass++) {
        for (int i = 0; i < 3; i++) {
            const view seen = view_of(&source, 0.5, 0.5, (double[]){4096.0, 512.0, 64.0}[i]);
            if (pass == 0)
                before[i] = seen;
            assert_memory_equal(seen.heights_m, before[i].heights_m, sizeof seen.heights_m);
        }
        if (pass == 0)
            CHECK_NEAR(view_of(&source, 5.0, 5.5, 9000.0).high_m, 1100.0, 10.0);
    }
    source.release(source.user);
}

static void a_zip_file_may_hold_many_tiles(void **state)
{
    (void)state;
    static char cells[2 * 1201 * 1201];
    for (int i = 1; i <= 2; i++) {
        memset(cells, i, sizeof cells);
        VSILFILE *file = VSIFOpenL(CPLSPrintf("/vsizip/L32.zip/L32/N46E00%d.hgt", i), "wb");
        assert_int_equal(VSIFWriteL(cells, sizeof cells, 1, file), 1);
        assert_int_equal(VSIFCloseL(file), 0);
    }
    const wk_terrain_source source = open_terrain("L32.zip", NO_OPTIONS);
    CHECK_NEAR(height_at(&source, 46.5, 1.5), 0x0101, 0.0);
    CHECK_NEAR(height_at(&source, 46.5, 2.5), 0x0202, 0.0);
    source.release(source.user);
}

static void bad_mosaics_are_refused_with_the_cause(void **state)
{
    (void)state;
    mkdir("bad", 0700);
    check_refused("bad", NO_OPTIONS, "no elevation tiles");
    write_text("bad/a.asc",
               "ncols 2\nnrows 2\nxllcorner 5e5\nyllcorner 0\ncellsize 50\n1 2\n3 4\n");
    check_refused("bad", NO_OPTIONS, "a.asc: has no CRS");
    check_refused("bad", (wk_terrain_file_desc){.size_m = {1e3}}, "--terrain-size places one");
    const wk_terrain_file_desc utm = {.crs = "EPSG:32632"};
    GDALClose(GDALCreate(GDALGetDriverByName("GTiff"), "bad/shade.tif", 4, 4, 1, GDT_Byte, NULL));
    CHECK_BETWEEN(height_in("bad", utm, 0.0004, 9.0004), 1.0, 4.0);
    check_contains(notes, "shade.tif: skipped");
    write_text("bad/b.tif", "");
    check_refused("bad", utm, "b.tif: cannot be read");
}

/* A VRT of a thousand million cells, with two tiles at its ends. */
static void a_large_vrt_is_read_only_under_the_view(void **state)
{
    (void)state;
    for (int i = 0; i < 2; i++) {
        const double cell = 1.0 / 1024.0;
        tile_in_hand = (raster){"EPSG:4326", i ? -180 : 179.75, -17, cell, cell, 256,
                                4352,        plane_in_tile,     0.0};
        write_raster(i ? "west.tif" : "east.tif", tile_in_hand);
    }
    GDALClose(
        GDALBuildVRT("wide.vrt", 2, NULL, (const char *[]){"east.tif", "west.tif"}, NULL, NULL));
    const wk_terrain_source source = open_terrain("wide.vrt", NO_OPTIONS);
    CHECK_BETWEEN(source.east_deg - source.west_deg, 0.5, 8.1);
    const view corner = view_of(&source, -21.0, 180.0, 100.0); /* four windows meet here */
    check_plane(&corner, 0.15);
    source.release(source.user);
}

static double rough(int x, int y)
{
    uint64_t seed = (uint64_t)x << 32 | (uint64_t)y;
    return 500.0 + 100.0 * test_random(&seed);
}

static int points_read;

static wk_status read_counting(void *user, const wk_grid *grid, float *heights_m, wk_error *err)
{
    const wk_terrain_source *source = user;
    points_read += grid->columns * grid->rows;
    return source->read(source->user, grid, heights_m, err);
}

static void a_moving_grid_reads_only_new_ground(void **state)
{
    (void)state;
    write_raster("rough.tif", (raster){"EPSG:32632", 490e3, 10e3, 50, 50, 400, 400, rough, 0});
    wk_terrain_source source = open_terrain("rough.tif", NO_OPTIONS);
    enum {
        side = 192
    };
    static float moving_m[side * side], fresh_m[side * side];
    wk_scroll moving = {0};
    wk_error err;
    uint64_t seed = 6;
    wk_grid grid = {0.0, 9.0, -300 * 32.0, -100 * 32.0, 32.0, side, side};
    int moving_points = 0;
    for (int frame = 0; frame < 40; frame++) {
        grid.x_m += 32.0 * floor(14.0 * test_random(&seed));
        grid.y_m -= 32.0 * floor(3.0 * test_random(&seed));
        points_read = 0;
        CHECK_OK(wk_scroll_read(&moving, read_counting, &source, &grid, moving_m, &err), &err);
        moving_points += frame >= 2 ? points_read : 0;
        wk_scroll fresh = {0};
        CHECK_OK(wk_scroll_read(&fresh, read_counting, &source, &grid, fresh_m, &err), &err);
        wk_scroll_free(&fresh);
        assert_memory_equal(moving_m, fresh_m, sizeof fresh_m);
    }
    /* No more than the blocks that the grid has swept over. */
    assert_in_range(moving_points, 1, (grid.x_m / 32 + 300 + 2 * 64) * (side + 3 * 64));
    CHECK_OK(source.read(source.user, &grid, fresh_m, &err), &err);
    for (int i = 0; i < side * side; i++)
        CHECK_NEAR(moving_m[i], fresh_m[i], 4.0); /* 0.02 cells each, on slopes of 100 m a cell */
    wk_scroll_free(&moving);
    source.release(source.user);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tiles_join_across_the_antimeridian),
        cmocka_unit_test(high_latitudes_have_no_gaps),
        cmocka_unit_test(the_finest_file_wins_in_any_order_and_crs),
        cmocka_unit_test(a_pyramid_is_read_at_the_zoom_that_the_grid_needs),
        cmocka_unit_test(tiles_are_opened_only_when_the_view_reaches_them),
        cmocka_unit_test(tiles_that_were_given_up_come_back_the_same),
        cmocka_unit_test(a_zip_file_may_hold_many_tiles),
        cmocka_unit_test(bad_mosaics_are_refused_with_the_cause),
        cmocka_unit_test(a_large_vrt_is_read_only_under_the_view),
        cmocka_unit_test(a_moving_grid_reads_only_new_ground),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
