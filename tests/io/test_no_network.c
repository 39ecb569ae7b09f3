/* Only --weather live and --terrain auto ask for the network. Every address here is that of the
 * test's own server, which must hear nothing. */
#include "base/numbers.h"
#include "io/scratch.h"
#include "support/scene.h"
#include "support/server.h"

#include <sys/stat.h>
#include <welkin/io.h>

static server *listener;

/* Puts the server's address in place of each @. Valid until the next call. */
static const char *addressed(const char *text)
{
    static char filled[2048];
    size_t used = 0;
    for (; *text; text++)
        used += (size_t)snprintf(filled + used, sizeof filled - used, "%.*s",
                                 *text == '@' ? (int)sizeof listener->url : 1,
                                 *text == '@' ? listener->url : text);
    return filled;
}

/* Whether it fails does not matter. */
static void load_in_silence(wk_scene *scene, const char *const *options)
{
    wk_error err;
    clear_scene(scene);
    for (const char *const *option = options; *option; option++)
        CHECK_OK(try_options(scene, OPTIONS(addressed(*option)), &err), &err);
    const wk_world *world;
    if (wk_scene_load(scene, &err) == WK_OK)
        wk_scene_resolve(scene, &world, &err);
    if (listener->requests > 0)
        fail_msg("%s asked for %s", *options, listener->log);
}

static void test_an_address_in_place_of_a_file(void **state)
{
    static const char *const names[] = {"@/a.nc",           "@/a.nc#mode=bytes", "[log]@/a.nc",
                                        "/vsicurl/@/a.tif", "NETCDF:@/a.nc",     "WFS:@/a.xml"};
    const wk_option *option;
    for (int i = 0; (option = wk_option_at(i)); i++) {
        for (int k = 0; option->reads_file && k < WK_COUNT(names); k++) {
            char text[128];
            snprintf(text, sizeof text, "%s=%s", option->name, names[k]);
            load_in_silence(*state, OPTIONS(text));
        }
    }
    wk_error err;
    check_failure(wk_scene_read(*state, addressed("@/a.yaml"), &err), &err, "a.yaml");
    write_text("a.yaml", addressed("terrain: \"@/a.tif\"\n"));
    clear_scene(*state);
    CHECK_OK(wk_scene_read(*state, "a.yaml", &err), &err);
    check_failure(wk_scene_load(*state, &err), &err, "a.tif");
    assert_int_equal(listener->requests, 0);
}

/* A mirror of a site leaves such folders. */
static void test_a_local_file_whose_name_is_an_address(void **state)
{
    const float cloud[] = {0.05f};
    const wk_volume_desc desc = {.size = {1, 1, 1},
                                 .corner_m = {0, 0, 1000},
                                 .cell_m = {100, 100, 100},
                                 .extinction_per_m = cloud};
    wk_volume *volume;
    wk_error err;
    CHECK_OK(wk_volume_create(&desc, &volume, &err), &err);
    assert_true(mkdir("http:", 0700) == 0 && mkdir(listener->url, 0700) == 0);
    CHECK_OK(wk_volume_write(addressed("@/b.nc"), volume, &err), &err);
    wk_volume_destroy(volume);
    load_in_silence(*state, OPTIONS("cloud=@/b.nc"));
    load_in_silence(*state, OPTIONS("weather=@/b.nc"));
    load_in_silence(*state, OPTIONS("terrain=@/b.nc"));
}

#define VRT(inside)                                                                                \
    "<VRTDataset rasterXSize='4' "                                                                 \
    "rasterYSize='4'><GeoTransform>8,.1,0,47,0,-.1</GeoTransform>" inside "</VRTDataset>"
#define BAND(source)                                                                               \
    "<VRTRasterBand dataType='Byte' band='1'><SimpleSource><SourceFilename>" source                \
    "</SourceFilename></SimpleSource></VRTRasterBand>"

static void test_files_that_point_elsewhere(void **state)
{
    static const char *const rasters[] = {
        VRT(BAND("/vsicurl/@/a.tif")), VRT(BAND("@/a.tif")), VRT(BAND("NETCDF:\"@/a.nc\":z")),
        VRT("<SRS>@/crs</SRS><VRTRasterBand dataType='Byte' band='1'/>"),
        ("<GDAL_WMS><Service "
         "name='TMS'><ServerUrl>@/${z}/${x}/${y}.png</ServerUrl></Service></GDAL_WMS>")};
    for (int i = 0; i < WK_COUNT(rasters); i++) {
        write_text("a.vrt", addressed(rasters[i]));
        load_in_silence(*state, OPTIONS("terrain=a.vrt"));
        load_in_silence(*state, OPTIONS("imagery=a.vrt"));
    }
    static const char *const vectors[][2] = {
        {"features=a.geojson",
         "{\"type\":\"FeatureCollection\",\"crs\":{\"type\":\"link\",\"properties\":{\"href\":"
         "\"@/crs\"}},\"features\":[]}"},
        {"features=a.kml",
         "<kml><NetworkLink><Link><href>@/a.kml</href></Link></NetworkLink></kml>"},
        {"features=a.vrt", "<OGRVRTDataSource><OGRVRTLayer name='a'><SrcDataSource>@/a.json"
                           "</SrcDataSource></OGRVRTLayer></OGRVRTDataSource>"},
        {"flight=a.gpx", "<!DOCTYPE gpx SYSTEM '@/a.dtd'><gpx/>"}};
    for (int i = 0; i < WK_COUNT(vectors); i++) {
        write_text(strchr(vectors[i][0], '=') + 1, addressed(vectors[i][1]));
        load_in_silence(*state, OPTIONS(vectors[i][0]));
    }
}

/* NAD27 has grids of shifts, which PROJ would fetch if its environment allowed it. */
static void test_coordinate_systems(void **state)
{
    write_text("a.asc", "ncols 2\nnrows 2\nxllcorner -100\nyllcorner 40\ncellsize 0.1\n1 2\n3 4\n");
    static const char *const systems[] = {"terrain-crs=EPSG:4267", "terrain-crs=@/crs",
                                          "terrain-crs=+proj=longlat +nadgrids=@/grid.tif"};
    for (int i = 0; i < WK_COUNT(systems); i++)
        load_in_silence(*state, OPTIONS(systems[i], "terrain=a.asc"));
}

static int set_up(void **state)
{
    if (enter_scratch(state) != 0)
        return -1;
    listener = server_start();
    server_stand_in(listener, "PROJ_NETWORK_ENDPOINT", "");
    setenv("PROJ_USER_WRITABLE_DIRECTORY", *state, 1);
    return setenv("PROJ_NETWORK", "ON", 1);
}

static int tear_down(void **state)
{
    server_stop(listener);
    return leave_scratch(state);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCENE_TEST(test_coordinate_systems),
        SCENE_TEST(test_an_address_in_place_of_a_file),
        SCENE_TEST(test_a_local_file_whose_name_is_an_address),
        SCENE_TEST(test_files_that_point_elsewhere),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
