/* Imagery and features, from files that the tests write. Positions are checked against PROJ. */
#include "io/map_files.h"
#include "io/scratch.h"
#include "support/render.h"

#include "base/geodesy.h"

#include <gdal_utils.h>
#include <welkin/io.h>

enum {
    side = 64
};

static const wk_place home = {47.0, 8.0};

/* Level ground in a vacuum, where radiance is albedo times the sun's sine over pi. */
#define BARE "terrain=flat", "weather=clear", "sky=none", "quality=draft", "size=64x64"
#define MAP BARE, "projection=map", "at=47,8"

static wk_world load_world(wk_scene *scene, const char *const *options)
{
    wk_error err;
    CHECK_OK(try_options(scene, options, &err), &err);
    CHECK_OK(wk_scene_load(scene, &err), &err);
    return resolved(scene);
}

static void check_refusal(wk_scene *scene, const char *option, const char *part)
{
    wk_error err;
    clear_scene(scene);
    CHECK_OK(try_options(scene, OPTIONS(option), &err), &err);
    check_failure(wk_scene_load(scene, &err), &err, part);
}

static wk_renderer *draw(wk_world world, unsigned passes)
{
    wk_error err;
    wk_renderer *renderer;
    CHECK_OK(wk_renderer_create(&(wk_renderer_desc){WK_DEVICE_CPU, 1}, &renderer, &err), &err);
    world.passes = passes;
    CHECK_OK(wk_render(renderer, &world, &err), &err);
    return renderer;
}

/* Points are metres east and north of home. A polygon's ring is closed here. */
static void write_feature(const char *path, const char *type, const char *tags,
                          const double (*points_m)[2], int count)
{
    const int is_ring = strcmp(type, "Polygon") == 0, depth = is_ring + (count > 1);
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    fprintf(file, "{\"type\":\"Feature\",\"properties\":{%s},", tags);
    fprintf(file, "\"geometry\":{\"type\":\"%s\",\"coordinates\":%.*s", type, depth, "[[");
    for (int i = 0; i < count + is_ring; i++) {
        const wk_place at =
            wk_unproject(home, (wk_offset){points_m[i % count][0], points_m[i % count][1]});
        fprintf(file, "%s[%.9f,%.9f]", i ? "," : "", at.lon_deg, at.lat_deg);
    }
    fprintf(file, "%.*s}}", depth, "]]");
    fclose(file);
}

static void write_square(const char *path, const char *tags, double half_m)
{
    const double ring[][2] = {
        {-half_m, -half_m}, {-half_m, half_m}, {half_m, half_m}, {half_m, -half_m}};
    write_feature(path, "Polygon", tags, ring, 4);
}

static int count_class(wk_renderer *renderer, wk_class id)
{
    const uint8_t *ids = wk_renderer_image(renderer, WK_PASS_CLASS).pixels;
    int count = 0;
    for (int i = 0; i < side * side; i++)
        count += ids[i] == id;
    return count;
}

static void a_building_has_its_footprint_height_and_shadow(void **state)
{
    write_square("b.json", "\"building\":\"yes\",\"height\":\"12,0 m\"", 8.0);
    wk_renderer *r =
        draw(load_world(*state, OPTIONS(MAP, "extent=64", "sun=90,45", "features=b.json")),
             1u << WK_PASS_CLASS | 1u << WK_PASS_DEPTH | 1u << WK_PASS_SUN_VISIBILITY);
    const float *depth_m = wk_renderer_image(r, WK_PASS_DEPTH).pixels;
    const float *sun = wk_renderer_image(r, WK_PASS_SUN_VISIBILITY).pixels;
    assert_int_equal(count_class(r, WK_CLASS_BUILDING), 16 * 16);
    CHECK_NEAR(depth_m[0] - depth_m[32 * side + 32], 12.0, 0.01);
    /* At 45 degrees it is as long as the building is high, and lies to the west. */
    for (int column = 0; column < side; column++)
        CHECK_NEAR(sun[32 * side + column], column < 24 - 12 || column >= 24, 0.01);
    wk_renderer_destroy(r);
}

static void walls_stand_where_their_footprint_is(void **state)
{
    write_square("b.json", "\"building\":\"yes\",\"building:levels\":10", 20.0);
    char at[64];
    snprintf(at, sizeof at, "at=%.9f,8,10", wk_unproject(home, (wk_offset){0.0, -120.0}).lat_deg);
    float *depth_m = draw_floats(
        load_world(*state, OPTIONS(BARE, at, "look=0,0", "features=b.json")), WK_PASS_DEPTH);
    const double step = 2.0 * tan(M_PI / 6.0) / side;
    for (int row = 0; row < 32; row++) {
        const double rise = (31.5 - row) * step,
                     expected_m = 100.0 * hypot(1.0, hypot(rise, 0.5 * step));
        if (10.0 + 100.0 * rise < 30.0)
            CHECK_NEAR(depth_m[row * side + 32], expected_m, 0.05);
        else
            assert_true(isinf(depth_m[row * side + 32]));
    }
    free(depth_m);
}

static void translate_vectors(const char *from, const char *to, const char *flags)
{
    char **words = CSLTokenizeString(flags);
    GDALVectorTranslateOptions *options = GDALVectorTranslateOptionsNew(words, NULL);
    GDALDatasetH source = GDALOpenEx(from, GDAL_OF_VECTOR, NULL, NULL, NULL);
    GDALClose(GDALVectorTranslate(to, NULL, 1, &source, options, NULL));
    GDALClose(source);
    GDALVectorTranslateOptionsFree(options);
    CSLDestroy(words);
}

/* A ragged star with more edges than one run holds, against the shoelace formula. */
static void a_lake_keeps_its_area_in_any_format_and_crs(void **state)
{
    uint64_t seed = 6;
    double ring[60][2], area_m2 = 0.0;
    for (int i = 0; i < 60; i++) {
        const double radius_m = 150.0 + 150.0 * test_random(&seed);
        ring[i][0] = radius_m * cos(i * M_PI / 30.0);
        ring[i][1] = radius_m * sin(i * M_PI / 30.0);
    }
    for (int i = 0; i < 60; i++)
        area_m2 += 0.5 * (ring[i][0] * ring[(i + 1) % 60][1] - ring[i][1] * ring[(i + 1) % 60][0]);
    write_feature("a.json", "Polygon", "\"NATURAL\":\"Water\"", (const double(*)[2])ring, 60);
    translate_vectors("a.json", "a.shp", "-t_srs EPSG:32632");
    translate_vectors("a.json", "a.gpkg", "-t_srs EPSG:31467"); /* northing first */
    const char *const files[] = {"features=a.json", "features=a.shp", "features=a.gpkg"};
    for (int i = 0; i < 3; i++) {
        clear_scene(*state);
        wk_renderer *r = draw(load_world(*state, OPTIONS(MAP, "extent=640", files[i])),
                              1u << WK_PASS_CLASS | (i == 0) << WK_PASS_COLOR);
        CHECK_NEAR(100.0 * count_class(r, WK_CLASS_WATER), area_m2, 0.015 * area_m2);
        wk_renderer_destroy(r);
    }
}

/* The width that a white road adds to black ground, across one row. */
static double drawn_width_m(wk_scene *scene, const char *extent, const char *tags)
{
    write_square("black.json", "\"fill\":\"#000\"", 2000.0);
    write_feature("r.json", "LineString", tags, (const double[][2]){{1.3, -900}, {1.3, 900}}, 2);
    clear_scene(scene);
    const wk_world world = load_world(
        scene, OPTIONS(MAP, extent, "sun=0,90", "features=black.json", "features=r.json"));
    float *radiance = draw_floats(world, WK_PASS_RADIANCE);
    double sum = 0.0;
    for (int column = 0; column < side; column++)
        sum += M_PI * luminance_at(radiance, 32 * side + column);
    free(radiance);
    return sum * world.camera.extent_m / side;
}

static void a_road_keeps_its_width_near_and_far(void **state)
{
    const char *road = "\"highway\":\"residential\",\"width\":\"26ft\",\"stroke\":\"#ffffff\"";
    CHECK_NEAR(drawn_width_m(*state, "extent=32", road), 7.92, 0.25);
    CHECK_NEAR(drawn_width_m(*state, "extent=400", road), 7.92, 1.2);
    CHECK_NEAR(drawn_width_m(*state, "extent=32", "\"highway\":\"primary\",\"tunnel\":\"yes\""),
               0.0, 1e-3);
}

static void openstreetmap_s_own_file_is_read(void **state)
{
    write_text(
        "town.osm",
        "<osm version='0.6'><node id='1' lat='47' lon='8'/><node id='2' lat='47' lon='8.0002'/>"
        "<node id='3' lat='47.0002' lon='8'/><way id='1'><nd ref='1'/><nd ref='2'/><nd ref='3'/>"
        "<nd ref='1'/><tag k='building' v='yes'/><tag k='building:levels' v='4'/></way></osm>");
    float *depth_m = draw_floats(load_world(*state, OPTIONS(MAP, "extent=64", "features=town.osm")),
                                 WK_PASS_DEPTH);
    CHECK_NEAR(depth_m[0] - depth_m[29 * side + 34], 12.0, 0.01);
    assert_false(has_note(*state, wk_scene_assumption, "heights"));
    free(depth_m);
}

static void bad_features_are_refused_with_the_cause(void **state)
{
    write_text("metres.json", "{\"type\":\"Point\",\"coordinates\":[424000,5205000]}");
    check_refusal(*state, "features=metres.json", "names no projection");
    write_text("table.csv", "name,height\nA,3\n");
    check_refusal(*state, "features=table.csv", "has no geometry");
    write_text("cut.json", "{\"type\":\"FeatureCollection\",\"features\":[{\"type\":\"Fea");
    check_refusal(*state, "features=cut.json", "cut.json");
    check_refusal(*state, "features=absent.json", "No such file");
    write_text("plain.pgm", "P5 1 1 255 x");
    check_refusal(*state, "imagery=plain.pgm", "does not say where it lies");

    write_text("far.csv", "\xef\xbb\xbfName,Lat,Lon\r\nSwapped,8,47\r\nLost,n/a,8\r\n");
    clear_scene(*state);
    load_world(*state, OPTIONS(MAP, "features=far.csv"));
    assert_true(has_note(*state, wk_scene_warning, "km from the camera"));
    assert_true(has_note(*state, wk_scene_warning, "no position"));
}

/* 3 km in UTM about home: red in the north-west, green in the north-east, blue in the south-west,
 * and nothing in the south-east. */
static void write_quarters(const char *path)
{
    static uint8_t cells[3][100][100];
    for (int row = 0; row < 100; row++)
        for (int column = 0; column < 100; column++)
            for (int band = 0; band < 3; band++)
                cells[band][row][column] = band == row / 50 * 2 + column / 50 ? 188 : 0;
    GDALDatasetH file = GDALCreate(GDALGetDriverByName("GTiff"), path, 100, 100, 3, GDT_Byte, NULL);
    OGRSpatialReferenceH crs = OSRNewSpatialReference(NULL);
    OSRImportFromEPSG(crs, 32632);
    GDALSetSpatialRef(file, crs);
    OSRRelease(crs);
    GDALSetGeoTransform(file,
                        (double[]){423974.7 - 1500.0, 30.0, 0.0, 5205649.3 + 1500.0, 0.0, -30.0});
    for (int band = 1; band <= 3; band++)
        GDALSetRasterNoDataValue(GDALGetRasterBand(file, band), 0.0);
    assert_int_equal(GDALDatasetRasterIO(file, GF_Write, 0, 0, 100, 100, cells, 100, 100, GDT_Byte,
                                         3, NULL, 0, 0, 0),
                     CE_None);
    GDALClose(file);
}

static void translate_raster(const char *from, const char *to, const char *flags, bool warps)
{
    char **words = CSLTokenizeString(flags);
    GDALDatasetH source = GDALOpen(from, GA_ReadOnly);
    if (warps) {
        GDALWarpAppOptions *options = GDALWarpAppOptionsNew(words, NULL);
        GDALClose(GDALWarp(to, NULL, 1, &source, options, NULL));
        GDALWarpAppOptionsFree(options);
    } else {
        GDALTranslateOptions *options = GDALTranslateOptionsNew(words, NULL);
        GDALClose(GDALTranslate(to, source, options, NULL));
        GDALTranslateOptionsFree(options);
    }
    GDALClose(source);
    CSLDestroy(words);
}

/* Four points, 700 m from home each way: south-west, south-east, north-west and north-east. */
static void read_quarters(const char *path, uint8_t colours[4][4])
{
    wk_error err;
    wk_imagery_source source;
    static uint8_t all[29][29][4];
    CHECK_OK(wk_imagery_open(path, &source, &(wk_notes){0}, &err), &err);
    CHECK_OK(source.read(source.user, &(wk_grid){47.0, 8.0, -700.0, -700.0, 50.0, 29, 29},
                         &all[0][0][0], &err),
             &err);
    source.release(source.user);
    for (int i = 0; i < 4; i++)
        memcpy(colours[i], all[i / 2 * 28][i % 2 * 28], 4);
}

static void imagery_is_the_same_in_every_encoding(void **state)
{
    (void)state;
    write_quarters("utm.tif");
    translate_raster("utm.tif", "alpha.tif",
                     "-t_srs EPSG:4326 -dstalpha -wo UNIFIED_SRC_NODATA=YES", true);
    translate_raster("utm.tif", "deep.tif", "-ot UInt16 -scale 0 255 0 65535", false);
    translate_raster("utm.tif", "reflectance.tif", "-ot UInt16 -scale 0 188 0 4124", false);
    translate_raster("utm.tif", "grey.png", "-b 1", false);
    const char *const paths[] = {"utm.tif", "alpha.tif", "deep.tif", "reflectance.tif"};
    const uint8_t expected[4][4] = {{0, 0, 188, 255}, {0}, {188, 0, 0, 255}, {0, 188, 0, 255}};
    uint8_t colours[4][4];
    for (int i = 0; i < 4; i++) {
        read_quarters(paths[i], colours);
        assert_memory_equal(colours, expected, sizeof colours);
    }
    read_quarters("grey.png", colours);
    assert_memory_equal(colours[2], ((uint8_t[]){188, 188, 188, 255}), 4);

    translate_raster("utm.tif", "palette.tif", "-b 1", false);
    GDALDatasetH file = GDALOpen("palette.tif", GA_Update);
    GDALColorTableH table = GDALCreateColorTable(GPI_RGB);
    GDALSetColorEntry(table, 188, &(GDALColorEntry){10, 20, 30, 255});
    GDALSetRasterColorTable(GDALGetRasterBand(file, 1), table);
    GDALDestroyColorTable(table);
    GDALClose(file);
    read_quarters("palette.tif", colours);
    assert_memory_equal(colours[2], ((uint8_t[]){10, 20, 30, 255}), 4);
    assert_int_equal(colours[1][3], 0);
}

/* 188 in sRGB is 0.503, and white is an albedo of 0.82. */
static void imagery_is_an_albedo_under_the_sun_and_the_snow(void **state)
{
    write_quarters("utm.tif");
    const int north_west = 22 * side + 22, south_east = 42 * side + 42;
    wk_world world =
        load_world(*state, OPTIONS(MAP, "extent=4km", "sun=180,30", "imagery=utm.tif"));
    float *draped = draw_floats(world, WK_PASS_RADIANCE);
    CHECK_NEAR(M_PI * draped[3 * north_west], 0.503 * 0.82 * 0.5, 0.005);
    CHECK_NEAR(draped[3 * north_west + 1], 0.0, 1e-4);
    world.imagery = NULL;
    float *guessed = draw_floats(world, WK_PASS_RADIANCE);
    CHECK_NEAR(luminance_at(draped, south_east) / luminance_at(guessed, south_east), 1.0, 0.1);
    float *snowy = draw_floats(world_with(*state, OPTIONS("snow-depth=40cm")), WK_PASS_RADIANCE);
    CHECK_NEAR(M_PI * snowy[3 * north_west + 1], 0.85 * 0.5, 0.05);
    free(draped);
    free(guessed);
    free(snowy);
}

/* The highest cell of this tile, by its own rows and columns. */
static void a_map_is_a_geotiff_with_rainier_in_its_place(void **state)
{
    wk_error err;
    CHECK_OK(wk_scene_set(*state, "terrain", test_data("terrain/N46W122.hgt"), &err), &err);
    wk_renderer *r =
        draw(load_world(*state, OPTIONS("weather=clear", "projection=map", "at=46.86,-121.75",
                                        "extent=4km", "size=80x60")),
             1u << WK_PASS_DEPTH);
    const wk_image image = wk_renderer_image(r, WK_PASS_DEPTH);
    const wk_camera camera = wk_renderer_camera(r);
    CHECK_OK(wk_image_write_view("map.tif", &image, &camera, &err), &err);
    int top = 0;
    for (int i = 0; i < 80 * 60; i++)
        top = ((const float *)image.pixels)[i] < ((const float *)image.pixels)[top] ? i : top;
    wk_renderer_destroy(r);

    GDALDatasetH file = GDALOpen("map.tif", GA_ReadOnly);
    double cells[6];
    wk_place summit;
    const int row = top / 80;
    assert_int_equal(GDALGetGeoTransform(file, cells), CE_None);
    GDALApplyGeoTransform(cells, top % 80 + 0.5, row + 0.5, &summit.lon_deg, &summit.lat_deg);
    OGRSpatialReferenceH globe = OSRCloneGeogCS(GDALGetSpatialRef(file));
    OSRSetAxisMappingStrategy(globe, OAMS_TRADITIONAL_GIS_ORDER);
    OGRCoordinateTransformationH to_globe =
        OCTNewCoordinateTransformation(GDALGetSpatialRef(file), globe);
    assert_true(OCTTransform(to_globe, 1, &summit.lon_deg, &summit.lat_deg, NULL));
    CHECK_NEAR(wk_distance_m(summit, (wk_place){46.8525, -121.7608}), 0.0, 75.0);
    OCTDestroyCoordinateTransformation(to_globe);
    OSRRelease(globe);
    GDALClose(file);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCENE_TEST(a_building_has_its_footprint_height_and_shadow),
        SCENE_TEST(walls_stand_where_their_footprint_is),
        SCENE_TEST(a_lake_keeps_its_area_in_any_format_and_crs),
        SCENE_TEST(a_road_keeps_its_width_near_and_far),
        SCENE_TEST(openstreetmap_s_own_file_is_read),
        SCENE_TEST(bad_features_are_refused_with_the_cause),
        cmocka_unit_test(imagery_is_the_same_in_every_encoding),
        SCENE_TEST(imagery_is_an_albedo_under_the_sun_and_the_snow),
        SCENE_TEST(a_map_is_a_geotiff_with_rainier_in_its_place),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
