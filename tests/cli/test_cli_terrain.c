/* --terrain auto, against a store on a server of the test's own; and flights over several files. */
#include "base/numbers.h"
#include "cli/command.h"
#include "io/elevation_fixture.h"
#include "support/server.h"

#include <sys/stat.h>

#define BARE "--weather", "clear", "--sky", "none", "--pass", "depth", SMALL

static server *host;
static const server_rule store = {.folder = "store"};

static double hills(int x, int y)
{
    uint64_t seed = (uint64_t)x << 32 | (uint64_t)y;
    return 2000.0 + 300.0 * sin(x / 20.0) * sin(y / 30.0) + test_random(&seed);
}

/* As Copernicus lays out a tile, with fewer cells. Returns the file's path. */
static const char *write_tile(int tenths, const char *corner, int lat_deg, int lon_deg, int side,
                              double level_m)
{
    static char path[256];
    char name[96];
    snprintf(name, sizeof name, "Copernicus_DSM_COG_%d_%s_DEM", tenths, corner);
    snprintf(path, sizeof path, "./store/%d/%s/%s.tif", 3 * tenths, name, name);
    VSIMkdirRecursive(CPLGetPath(path), 0700);
    const double cell = 1.0 / side;
    GDALDatasetH plain = create_raster(
        "plain.tif", (raster){"EPSG:4326", lon_deg - cell / 2, lat_deg + 1 + cell / 2, cell, cell,
                              side, side, isnan(level_m) ? hills : NULL, level_m});
    char *options[] = {"BLOCKSIZE=256", isnan(level_m) ? "COMPRESS=NONE" : "COMPRESS=DEFLATE",
                       "RESAMPLING=AVERAGE", NULL};
    GDALClose(GDALCreateCopy(GDALGetDriverByName("COG"), path, plain, 0, options, NULL, NULL));
    GDALClose(plain);
    return path;
}

static int fill_store(void **state)
{
    if (enter_scratch(state) != 0)
        return -1;
    write_tile(10, "N40_00_E043_00", 40, 43, 120, 1030.0);
    write_tile(30, "N40_00_E043_00", 40, 43, 40, 1090.0);
    write_tile(30, "N40_00_E044_00", 40, 44, 40, 2090.0);
    write_tile(10, "S01_00_W001_00", -1, -1, 120, -20.0);
    write_tile(10, "N46_00_E007_00", 46, 7, 1800, NAN);
    return 0;
}

static wk_terrain_source open_online(void)
{
    wk_terrain_source source;
    wk_error err;
    CHECK_OK(wk_terrain_open_online(NULL, &source, &err), &err);
    return source;
}

static void test_glo90_stands_in_and_only_then_sea(void **state)
{
    (void)state;
    SERVER_SCRIPT(host, store);
    wk_terrain_source source = open_online();
    assert_int_equal(host->requests, 0);
    CHECK_NEAR(height_at(&source, 40.5, 43.5), 1030.0, 0.0);
    assert_null(strstr(host->log, "/90/"));
    CHECK_NEAR(height_at(&source, 40.5, 44.5), 2090.0, 0.0);
    CHECK_NEAR(height_at(&source, 40.5, 45.5), 0.0, 0.0);
    check_contains(host->log, "/90/Copernicus_DSM_COG_30_N40_00_E045_00_DEM/");
    CHECK_NEAR(height_at(&source, -0.5, -0.5), -20.0, 0.0); /* the store has no sea floor */
    const view corner = view_of(&source, 41.0, 44.0, 256.0);
    assert_int_equal(corner.missing, 0);
    CHECK_NEAR(corner.sea, 0.45 * view_points, 0.05 * view_points);
    source.release(source.user);

    const int requests = host->requests;
    source = open_online();
    const view cached = view_of(&source, 41.0, 44.0, 256.0);
    assert_memory_equal(corner.heights_m, cached.heights_m, sizeof corner.heights_m);
    assert_int_equal(host->requests, requests);
    source.release(source.user);
}

static void test_distant_ground_takes_only_overviews(void **state)
{
    (void)state;
    const double whole_bytes = 4.0 * 1800 * 1800;
    SERVER_SCRIPT(host, store);
    wk_terrain_source source = open_online();
    CHECK_BETWEEN(view_of(&source, 46.5, 7.5, 512.0).high_m, 2250.0, 2310.0);
    CHECK_BETWEEN(host->sent_bytes / whole_bytes, 0.01, 0.12);
    const view near = view_of(&source, 46.5, 7.5, 32.0);
    CHECK_NEAR(near.heights_m[view_points / 2], hills(900, 900), 0.01);
    CHECK_BETWEEN(host->sent_bytes / whole_bytes, 0.01, 0.2);
    source.release(source.user);

    SERVER_SCRIPT(host, {.folder = "store", .fault = SERVER_NO_RANGES});
    source = open_online();
    const view same = view_of(&source, 46.5, 7.5, 32.0);
    assert_memory_equal(near.heights_m, same.heights_m, sizeof near.heights_m);
    assert_int_equal(host->requests, 1);
    source.release(source.user);
}

/* Each fault strikes the header, the overview and then the full detail. */
static void test_a_failure_is_never_sea_and_is_not_remembered(void **state)
{
    (void)state;
    const server_rule faults[] = {
        {.code = 500},
        {.code = 429},
        {.code = 403},
        {.code = 204},
        {.code = 200},
        {.body = "<html>Sign in to this network</html>", .fault = SERVER_NO_RANGES},
        {.folder = "store", .fault = SERVER_CUT},
        {.fault = SERVER_HANG_UP},
    };
    const wk_grid grid = {46.5, 7.5, 0.0, 0.0, 1.0, 1, 1};
    for (int i = 0; i < 3 * WK_COUNT(faults); i++) {
        const server_rule before = {.folder = "store", .times = (int[]){0, 1, 5}[i % 3]};
        if (before.times == 0)
            SERVER_SCRIPT(host, faults[i / 3]);
        else
            SERVER_SCRIPT(host, before, faults[i / 3]);
        const wk_terrain_source source = open_online();
        float height_m;
        wk_error err;
        assert_int_equal(source.read(source.user, &grid, &height_m, &err), WK_ERR_INPUT);
        check_contains(err.message, "N46_00_E007");
        assert_null(strstr(host->log, "/90/"));
        char cache[32];
        CPLStrlcpy(cache, CPLGetConfigOption("WELKIN_CACHE", ""), sizeof cache);
        SERVER_SCRIPT(host, store);
        setenv("WELKIN_CACHE", cache, 1);
        CHECK_NEAR(height_at(&source, 46.5, 7.5), hills(900, 900), 0.01);
        source.release(source.user);
    }
}

static void test_the_command_credits_and_warns(void **state)
{
    (void)state;
    SERVER_SCRIPT(host, store);
    CHECK_REFUSED(2, "needs a place", "describe", "--terrain", "auto");
    assert_int_equal(host->requests, 0);
    const outcome *result = RUN(0, "describe", "--json", "--terrain", "auto", "--at", "40.5,44.5");
    CHECK_NEAR(number_at(result, "camera.ground_m"), 2090.0, 0.0);
    check_contains(text_at(result, "credits.0"), "DLR e.V.");
    result = RUN(0, "describe", "--terrain", "auto", "--weather", "KDEN 211953Z 24012KT 10SM CLR");
    check_contains(result->errors, "sea at the station");

    SERVER_SCRIPT(host, store);
    result = RUN(0, "render", "--terrain", "auto", "--at", "39.5,44.5", "--look", "0,0", BARE, "-o",
                 "sea.tif");
    check_contains(result->errors, "do not incur any liability");
    check_contains(result->errors, "open sea");
    /* Both stores, for the tiles within 280 km ahead, 160 km aside and 80 km behind. */
    assert_in_range(host->requests, 2, 2 * 5 * 6);

    /* The tile that fails is far from the camera. */
    SERVER_SCRIPT(host, {.match = "N41_00_E044", .code = 500}, store);
    result = RUN(1, "render", "--terrain", "auto", "--at", "39.5,44.5", "--look", "0,0", BARE, "-o",
                 "failed.tif");
    check_contains(result->errors, "HTTP status 500");
    assert_int_not_equal(access("failed.tif", F_OK), 0);
}

static size_t read_bytes(const char *path, char bytes[1 << 14])
{
    FILE *file = fopen(path, "rb");
    assert_non_null(file);
    const size_t size = fread(bytes, 1, 1 << 14, file);
    fclose(file);
    return size;
}

/* The far file makes the terrain too large to be surveyed whole. */
static void test_frames_over_a_mosaic_do_not_depend_on_earlier_ones(void **state)
{
    (void)state;
    for (int i = 0; i < 3; i++)
        write_raster(CPLSPrintf("%d.tif", i), (raster){"EPSG:4326", 7.0 + i * i * i * i, 47.0,
                                                       0.004, 0.004, 250, 250, hills, 0.0});
    write_text("flight.yaml", "- {time: 0, at: [46.5, 7.5, 3000msl]}\n"
                              "- {time: 1, at: [46.6, 8.6, 3000msl]}\n");
#define FILM                                                                                       \
    "render", "--terrain", "0.tif", "1.tif", "2.tif", "--flight", "flight.yaml", "--fps", "6"
    RUN(0, FILM, BARE, "-o", "all%d.tif");
    RUN(0, FILM, BARE, "--frames", "5", "-o", "one%d.tif");
    static char together[1 << 14], apart[1 << 14], earlier[1 << 14];
    const size_t size = read_bytes("all5.tif", together);
    assert_int_equal(read_bytes("one5.tif", apart), size);
    assert_memory_equal(together, apart, size);
    read_bytes("all4.tif", earlier);
    assert_memory_not_equal(together, earlier, size);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_glo90_stands_in_and_only_then_sea),
        cmocka_unit_test(test_distant_ground_takes_only_overviews),
        cmocka_unit_test(test_a_failure_is_never_sea_and_is_not_remembered),
        cmocka_unit_test(test_the_command_credits_and_warns),
        cmocka_unit_test(test_frames_over_a_mosaic_do_not_depend_on_earlier_ones),
    };
    host = server_start();
    server_stand_in(host, "WELKIN_GLO30_URL", "/30");
    server_stand_in(host, "WELKIN_GLO90_URL", "/90/");
    const int failures = cmocka_run_group_tests(tests, fill_store, leave_scratch);
    server_stop(host);
    return failures;
}
