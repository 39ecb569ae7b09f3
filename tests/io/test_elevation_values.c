/* What an elevation file's numbers mean, and which files are refused. */
#include "elevation_fixture.h"

#include <netinet/in.h>
#include <poll.h>
#include <sys/socket.h>

static double one_void(int x, int y)
{
    return x == 1 && y == 2 ? -32767.0 : 800.0;
}

static void nodata_digs_no_pits(void **state)
{
    (void)state;
    raster spec = raster_at(47.0, 8.0, 4);
    spec.height = one_void;
    for (int declared = 0; declared < 2; declared++) {
        GDALDatasetH file = create_raster("void.tif", spec);
        if (declared)
            GDALSetRasterNoDataValue(GDALGetRasterBand(file, 1), -32767.0);
        GDALClose(file);
        for (int cell_m = 1; cell_m <= 1024; cell_m *= 4) {
            const view seen = view_in("void.tif", 47.0, 8.0, cell_m);
            CHECK_NEAR(seen.low_m, 800.0, 1e-3);
            CHECK_NEAR(seen.high_m, 800.0, 1e-3);
        }
        assert_true(isnan(height_in("void.tif", NO_OPTIONS, 47.0 - 1 / 2400.0, 8.0 - 1 / 2400.0)));
    }
}

static void feet_are_reported_and_can_be_overridden(void **state)
{
    (void)state;
    raster spec = raster_at(40.0, -105.0, 8);
    spec.level = 5000.0;
    GDALDatasetH file = create_raster("feet.tif", spec);
    GDALSetRasterUnitType(GDALGetRasterBand(file, 1), "US survey foot");
    GDALClose(file);
    CHECK_NEAR(height_in("feet.tif", NO_OPTIONS, 40.0, -105.0), 1524.003, 1e-3);
    check_contains(notes, "US survey feet");
    CHECK_NEAR(height_in("feet.tif", (wk_terrain_file_desc){.unit = "M"}, 40.0, -105.0), 5000, 0);
    check_refused("feet.tif", (wk_terrain_file_desc){.unit = "ell"}, "--terrain-unit is 'ell'");

    spec.level = 12000.0;
    write_raster("unlabelled.tif", spec);
    check_refused("unlabelled.tif", NO_OPTIONS, "--terrain-unit");
}

static double packed(int x, int y)
{
    return x < 2 && y < 2 ? 7777.0 : 12345.0;
}

static void scale_and_offset_follow_the_test_for_nodata(void **state)
{
    (void)state;
    raster spec = raster_at(47.0, 8.0, 8);
    spec.height = packed;
    GDALDatasetH file = create_raster("packed.tif", spec);
    GDALSetRasterScale(GDALGetRasterBand(file, 1), 0.1);
    GDALSetRasterOffset(GDALGetRasterBand(file, 1), -100.0);
    GDALSetRasterNoDataValue(GDALGetRasterBand(file, 1), 7777.0);
    GDALClose(file);
    const view seen = view_in("packed.tif", 47.0, 8.0, 8.0);
    CHECK_NEAR(seen.low_m, 1134.5, 1e-3);
    CHECK_NEAR(seen.high_m, 1134.5, 1e-3);
}

static void ellipsoidal_heights_are_refused(void **state)
{
    (void)state;
    raster spec = raster_at(47.0, 8.0, 8);
    spec.level = 448.0;
    spec.crs = "EPSG:4979";
    write_raster("gnss.tif", spec);
    check_refused("gnss.tif", NO_OPTIONS, "above the ellipsoid");
    CHECK_NEAR(height_in("gnss.tif", (wk_terrain_file_desc){.crs = "EPSG:4326"}, 47, 8), 448, 0);
    check_contains(notes, "above sea level");
}

/* From the west: deep sea, a shelf, then land with two spikes and a basin. */
static double coast(int x, int y)
{
    if (x < 20)
        return x < 15 ? -1500.0 : -20.0;
    if (x == 25 && (y == 10 || y == 50))
        return y == 10 ? 32000.0 : 6000.0;
    return x > 40 && x < 50 && y > 25 && y < 35 ? -80.0 : 100.0;
}

static void spikes_and_sea_floor_go_but_dry_basins_stay(void **state)
{
    (void)state;
    raster spec = raster_at(0.0, 10.0, 60);
    spec.height = coast;
    write_raster("coast.tif", spec);
    const view seen = view_in("coast.tif", 0.0, 10.0, 40.0);
    check_contains(notes, "warning: coast.tif: dropped 2 spikes");
    CHECK_BETWEEN(seen.high_m, 100.0, 110.0);
    CHECK_BETWEEN(seen.low_m, -95.0, -80.0);
    /* The shore is ten cells, 928 m, west of the middle: between columns 40 and 41. */
    for (int i = 0; i < view_points; i++)
        assert_int_equal(seen.heights_m[i] == 0.0f, i % view_side <= 40);
}

static double rift(int x, int y)
{
    return 20.0 * abs(x - 30) - 400.0 + y;
}

static void an_open_basin_is_sea_except_where_land_lies_so_low(void **state)
{
    (void)state;
    raster spec = raster_at(31.5, 35.5, 60);
    spec.height = rift;
    write_raster("dead_sea.tif", spec);
    CHECK_NEAR(height_in("dead_sea.tif", NO_OPTIONS, 31.5, 35.5), -364.0, 5.0);
    spec = raster_at(61.0, 6.0, 60);
    spec.height = rift;
    write_raster("fjord.tif", spec);
    CHECK_NEAR(height_in("fjord.tif", NO_OPTIONS, 61.0, 6.0), 0.0, 0.0);
}

static void write_png(const char *path, uint8_t red, uint8_t green, uint8_t blue)
{
    uint8_t pixels[16 * 3];
    for (int i = 0; i < 16; i++)
        memcpy(pixels + 3 * i, (uint8_t[]){red, green, blue}, 3);
    wk_error err;
    CHECK_OK(wk_image_write(path, &(wk_image){4, 4, 3, false, pixels}, &err), &err);
}

static void pictures_need_only_what_they_lack(void **state)
{
    (void)state;
    write_png("1-1-0.png", 130, 10, 128);
    check_refused("1-1-0.png", NO_OPTIONS, "--terrain-encoding");
    wk_terrain_file_desc desc = {.encoding = "Terrarium"};
    CHECK_NEAR(height_in("1-1-0.png", desc, 45.0, 90.0), 522.5, 1e-3);
    assert_true(isnan(height_in("1-1-0.png", desc, -45.0, 90.0)));
    desc.tile = "1/2/0";
    check_refused("1-1-0.png", desc, "--terrain-tile is '1/2/0'");

    write_png("rgb.png", 1, 173, 176);
    desc = (wk_terrain_file_desc){.encoding = "mapbox"};
    check_refused("rgb.png", desc, "--terrain-tile");
    desc.tile = "1/0/1";
    CHECK_NEAR(height_in("rgb.png", desc, -45.0, -90.0), 1000.0, 1e-3);

    write_png("grey.png", 51, 51, 51);
    desc = (wk_terrain_file_desc){.size_m = {1000.0}, .centre_lat_deg = 5.0};
    check_refused("grey.png", desc, "--terrain-range");
    desc.range_m[1] = 500.0;
    CHECK_NEAR(height_in("grey.png", desc, 5.004, 0.0), 100.0, 1e-3);
    assert_true(isnan(height_in("grey.png", desc, 5.005, 0.0)));
}

static void bad_files_are_refused_with_the_cause(void **state)
{
    (void)state;
    check_refused("absent.tif", NO_OPTIONS, "absent.tif: No such file");
    write_text("empty.tif", "");
    check_refused("empty.tif", NO_OPTIONS, "empty.tif: cannot be read");
    write_text("N46W122.hgt", "short");
    check_refused("N46W122.hgt", NO_OPTIONS, "cut short");
    write_raster("cut.tif", raster_at(47.0, 8.0, 200));
    check_refused("cut.tif", (wk_terrain_file_desc){.crs = "EPSG:none"}, "--terrain-crs is");
    assert_int_equal(truncate("cut.tif", 50000), 0);
    check_refused("cut.tif", NO_OPTIONS, "cut short");
    write_text("metres.asc", "ncols 2\nnrows 2\nxllcorner 622802\nyllcorner 5177999\n"
                             "cellsize 50\n1 2\n3 4\n");
    check_refused("metres.asc", (wk_terrain_file_desc){.crs = "EPSG:4326"}, "--terrain-crs");
}

static void write_mosaic_of(const char *path, const char *part)
{
    char text[1024];
    snprintf(text, sizeof text,
             "<VRTDataset rasterXSize='4' rasterYSize='4'><GeoTransform>8,0.01,0,47,0,-0.01"
             "</GeoTransform><VRTRasterBand dataType='Float32' band='1'><SimpleSource>"
             "<SourceFilename relativeToVRT='1'>%s</SourceFilename></SimpleSource>"
             "</VRTRasterBand></VRTDataset>",
             part);
    write_text(path, text);
}

static void check_sidecars_are_refused(const char *url)
{
    const char *const rasters[] = {"here.tif.ovr", "here.tif.MSK", "HERE.tif.Ovr"};
    write_mosaic_of("whole.vrt", "here.tif");
    for (int i = 0; i < 3; i++) {
        write_mosaic_of(rasters[i], url);
        check_refused("here.tif", NO_OPTIONS, "expected a local file");
        check_refused("whole.vrt", NO_OPTIONS, "expected a local file");
        assert_int_equal(remove(rasters[i]), 0);
    }
    /* Read-only, the metadata goes into here.tif.aux.xml; else into the file itself. */
    for (int writable = 0; writable < 2; writable++) {
        GDALDatasetH file = GDALOpen("here.tif", writable ? GA_Update : GA_ReadOnly);
        assert_int_equal(GDALSetMetadataItem(file, "OVERVIEW_FILE", url, "OVERVIEWS"), CE_None);
        GDALClose(file);
        check_refused("here.tif", NO_OPTIONS, "expected a local file");
        assert_int_equal(remove(writable ? "here.tif" : "here.tif.aux.xml"), 0);
    }
}

static void check_warps_are_refused(const char *url)
{
    static const char *const forms[][2] = {{"<DEMPath>", "</DEMPath>"},
                                           {"<MDI key='X_DATASET'>", "</MDI>"},
                                           {"<OOI key='ROOT_PATH'>", "</OOI>"}};
    for (int i = 0; i < 3; i++) {
        write_text("warp.vrt",
                   CPLSPrintf("<VRTDataset rasterXSize='4' rasterYSize='4'><Transformer>"
                              "%s%s%s</Transformer></VRTDataset>",
                              forms[i][0], url, forms[i][1]));
        check_refused("warp.vrt", NO_OPTIONS, i < 2 ? "expected a local file" : "ROOT_PATH");
    }
}

/* Every address here is that of the test's own listener. */
static void nothing_reaches_the_network(void **state)
{
    (void)state;
    const int listener = socket(AF_INET, SOCK_STREAM, 0);
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof address;
    assert_int_equal(bind(listener, (struct sockaddr *)&address, size), 0);
    assert_int_equal(listen(listener, 8), 0);
    assert_int_equal(getsockname(listener, (struct sockaddr *)&address, &size), 0);
    CPLSetConfigOption("GDAL_HTTP_TIMEOUT", "1");

    const char *const prefixes[] = {"", "/vsicurl/", "/vsizip//vsicurl_streaming/", "NETCDF:"};
    char url[256];
    for (int i = 0; i < 4; i++) {
        snprintf(url, sizeof url, "%shttp://127.0.0.1:%d/a", prefixes[i], ntohs(address.sin_port));
        check_refused(url, NO_OPTIONS, "expected a local file");
        write_mosaic_of("inner.vrt", url);
        write_mosaic_of("outer.vrt", "inner.vrt");
        check_refused("outer.vrt", NO_OPTIONS, "expected a local file");
        write_raster("here.tif", raster_at(47.0, 8.0, 4));
        check_refused("here.tif", (wk_terrain_file_desc){.crs = url}, "--terrain-crs is");
        check_sidecars_are_refused(url);
        check_warps_are_refused(url);
    }
    assert_int_equal(poll(&(struct pollfd){.fd = listener, .events = POLLIN}, 1, 0), 0);
    close(listener);
}

static void broken_mosaics_are_refused(void **state)
{
    (void)state;
    write_mosaic_of("lost.vrt", "gone.tif");
    check_refused("lost.vrt", NO_OPTIONS, "gone.tif is missing");
    write_mosaic_of("loop.vrt", "loop.vrt");
    check_refused("loop.vrt", NO_OPTIONS, "deep");
}

static void archives_open_and_nothing_is_written_beside_them(void **state)
{
    (void)state;
    const char text[] = "NCOLS 2\r\nNROWS 2\r\nXLLCORNER 0\r\nYLLCORNER 0\r\nCELLSIZE 50\r\n"
                        "7.5 7.5\r\n7.5 7.5\r\n";
    const char *const names[][2] = {{"grid.asc", "grid.asc"},
                                    {"/vsigzip/grid.asc.gz", "grid.asc.gz"},
                                    {"/vsizip/grid.ZIP/data/grid.asc", "grid.ZIP"}};
    for (int i = 0; i < 3; i++) {
        VSILFILE *file = VSIFOpenL(names[i][0], "wb");
        assert_int_equal(VSIFWriteL(text, sizeof text - 1, 1, file), 1);
        assert_int_equal(VSIFCloseL(file), 0);
        const int before = count_files();
        CHECK_NEAR(height_in(names[i][1], NO_OPTIONS, 0.0, 0.0), 7.5, 0.0);
        check_contains(notes, "no CRS");
        assert_int_equal(count_files(), before);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nodata_digs_no_pits),
        cmocka_unit_test(feet_are_reported_and_can_be_overridden),
        cmocka_unit_test(scale_and_offset_follow_the_test_for_nodata),
        cmocka_unit_test(ellipsoidal_heights_are_refused),
        cmocka_unit_test(spikes_and_sea_floor_go_but_dry_basins_stay),
        cmocka_unit_test(an_open_basin_is_sea_except_where_land_lies_so_low),
        cmocka_unit_test(pictures_need_only_what_they_lack),
        cmocka_unit_test(bad_files_are_refused_with_the_cause),
        cmocka_unit_test(nothing_reaches_the_network),
        cmocka_unit_test(broken_mosaics_are_refused),
        cmocka_unit_test(archives_open_and_nothing_is_written_beside_them),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
