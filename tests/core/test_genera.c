/* The shapes and the lives of generated clouds, measured from maps of their optical depth. */
#include "support/morphology.h"
#include "support/render.h"

#define NOON "time=2025-06-21T12:00Z"

static wk_world sky_of(wk_scene *scene, const char *kind, int seed)
{
    char cloud[96], seeded[32];
    snprintf(cloud, sizeof cloud, "cloud=%s", kind);
    snprintf(seeded, sizeof seeded, "seed=%d", seed);
    clear_scene(scene);
    return world_with(scene, OPTIONS(cloud, seeded, NOON, "at=47.1,8.2", "terrain=flat",
                                     "projection=map", "wind=270,8"));
}

static depth_map map_of(wk_world world, double extent_m, int side)
{
    world.camera.extent_m = extent_m;
    world.camera.width = world.camera.height = side;
    return (depth_map){draw_floats(world, WK_PASS_CLOUD_OPTICAL_DEPTH), side};
}

static void release(depth_map map)
{
    free((void *)map.depths);
}

/* The cirrus family lets the sun cast shadows, and nimbostratus hides it (WMO's definitions). */
static void test_cover_and_optical_depth(void **state)
{
    static const char *const kinds[] = {"ci",      "cc:cover=0.3", "cs",          "ac",
                                        "as",      "ns",           "sc",          "st:cover=0.6",
                                        "cu",      "cb",           "congestus",   "fractus",
                                        "uncinus", "undulatus",    "lenticularis"};
    for (int i = 0; i < WK_COUNT(kinds); i++) {
        const wk_world world = sky_of(*state, kinds[i], 17 * i);
        const wk_layer *layer = &world.weather.layers[0];
        const depth_map map = map_of(world, 40e3, 128);
        print_message("%s covers %.3f\n", kinds[i], cover_of(map));
        CHECK_NEAR(cover_of(map), layer->cover, layer->genus == WK_CUMULONIMBUS ? 0.15 : 0.05);
        if (layer->genus <= WK_CIRROSTRATUS)
            CHECK_BETWEEN(depth_at_rank(map, 1.0), 0.1, 3.0);
        if (layer->genus == WK_NIMBOSTRATUS)
            CHECK_BETWEEN(depth_at_rank(map, 0.0), 20.0, 1e3);
        release(map);
    }
}

/* 0.2 g/m3 of 10 um droplets has 3 LWC / (2 rho r) = 0.03 per metre. */
static void test_water_content_gives_the_optical_depth(void **state)
{
    const depth_map map =
        map_of(sky_of(*state, "stratus:base=500,top=900,water=0.2g/m3,radius=10", 1), 40e3, 64);
    CHECK_NEAR(depth_at_rank(map, 0.5), 0.03 * 400.0, 1.2);
    release(map);
}

static void test_elements_have_their_angular_sizes(void **state)
{
    static const struct {
        const char *kind;
        double pixel_m, least_deg, most_deg;
    } sheets[] = {
        {"cc", 12, 0.1, 1}, {"ac", 25, 1, 5}, {"ac:base=2000", 15, 1, 5}, {"sc", 60, 5, 90}};
    for (int i = 0; i < WK_COUNT(sheets); i++) {
        const wk_world world = sky_of(*state, sheets[i].kind, 3);
        const depth_map map = map_of(world, 384 * sheets[i].pixel_m, 384);
        const double half_m = 0.5 * sheets[i].pixel_m * element_width(map, 96);
        CHECK_BETWEEN(2.0 * atan(half_m / world.weather.layers[0].base_m) / WK_RAD_PER_DEG,
                      sheets[i].least_deg, sheets[i].most_deg);
        release(map);
    }
}

/* Lovejoy (1982) found 1.35 for outlines. Exponents of sizes run from -1.7 to -2.9 (Neggers et al.
 * 2003; Zhao and Di Girolamo 2007). */
static void test_cumulus_is_fractal_and_never_repeats(void **state)
{
    const wk_world world = sky_of(*state, "cumulus", 5);
    depth_map map = map_of(world, 12e3, 600);
    int count;
    blob *blobs = blobs_of(map, COVERED_DEPTH, &count);
    CHECK_BETWEEN(outline_dimension(blobs, count), 1.25, 1.45);
    CHECK_BETWEEN(slope_of(size_law(blobs, count)), -2.9, -1.7);
    CHECK_BETWEEN(r_squared_of(size_law(blobs, count)), 0.95, 1.0);
    free(blobs);
    release(map);

    /* Chance alone gives 4.5 standard errors, over the quarter of the map that overlaps. */
    map = map_of(world, 200e3, 96);
    CHECK_BETWEEN(strongest_repeat(map, 5), 0.0, 4.5 / 48.0);
    release(map);
}

static double likeness_after(wk_world world, depth_map first, double pixel_m, double later_s,
                             bool follows_wind)
{
    const wk_layer *layer = &world.weather.layers[0];
    const double from = layer->wind_from_deg * WK_RAD_PER_DEG;
    const double pixels = follows_wind * layer->wind_speed_m_s * later_s / pixel_m;
    world.time_s += later_s;
    const depth_map second = map_of(world, first.side * pixel_m, first.side);
    const double found =
        likeness(first, second, (int)lround(-pixels * sin(from)), (int)lround(pixels * cos(from)));
    release(second);
    return found;
}

/* A cumulus lives for some tens of minutes, and all the while goes with the wind. */
static void test_clouds_drift_and_change(void **state)
{
    const wk_world world = sky_of(*state, "cumulus", 9);
    const double pixel_m = 120.0;
    const depth_map first = map_of(world, 192 * pixel_m, 192);
    CHECK_BETWEEN(world.weather.layers[0].wind_speed_m_s, 8.0, 16.0);
    CHECK_BETWEEN(likeness_after(world, first, pixel_m, 0.01, false), 0.97, 1.0);
    CHECK_BETWEEN(likeness_after(world, first, pixel_m, 100.0, true), 0.5, 0.9);
    CHECK_BETWEEN(likeness_after(world, first, pixel_m, 100.0, false), -0.3, 0.3);
    CHECK_BETWEEN(likeness_after(world, first, pixel_m, 900.0, true), -0.3, 0.4);
    release(first);
}

/* In a calm, over a span in which every size of thermal is somewhere born or dies, no cloud comes
 * or goes at once: the largest change of a step is like that of the others. */
static void test_nothing_pops(void **state)
{
    wk_world world = sky_of(*state, "cumulus", 2);
    world.weather.layers[0].wind_speed_m_s = 0.0;
    depth_map last = map_of(world, 60e3, 128);
    for (int step = 0; step < 5; step++) {
        world.time_s += 2.0;
        const depth_map next = map_of(world, 60e3, 128);
        float most = 0.0f;
        for (int i = 0; i < 128 * 128; i++)
            most = fmaxf(most, fabsf(next.depths[i] - last.depths[i]));
        CHECK_BETWEEN(most, 0.01, 0.2 * world.weather.layers[0].optical_depth);
        release(last);
        last = next;
    }
    release(last);
}

static wk_status read_ridge(void *user, const wk_grid *grid, float *heights_m, wk_error *err)
{
    (void)user, (void)err;
    for (int i = 0; i < grid->columns * grid->rows; i++) {
        double lat_deg, lon_deg;
        const int row = i / grid->columns;
        wk_grid_position(grid, i % grid->columns, row, &lat_deg, &lon_deg);
        heights_m[i] = (float)(100.0 + 1800.0 * exp(-pow((lon_deg - 8.2) / 0.04, 2.0)));
    }
    return WK_OK;
}

static void test_lenses_stand_behind_a_ridge(void **state)
{
    wk_world world = sky_of(*state, "lenticularis:cover=0.12", 4);
    const wk_terrain_source ridge = {read_ridge,    .south_deg = 46, .north_deg = 48,
                                     .west_deg = 7, .east_deg = 9,   .resolution_m = 500};
    world.terrain = &ridge;
    const depth_map map = map_of(world, 24e3, 64);
    int covered = 0, in_the_lee = 0;
    for (int i = 0; i < 64 * 64; i++) {
        const double east_m = (i % 64 - 31.5) * 375.0;
        covered += map.depths[i] > COVERED_DEPTH;
        in_the_lee += map.depths[i] > COVERED_DEPTH && fabs(east_m - 1500.0) < 3500.0;
    }
    CHECK_BETWEEN((double)in_the_lee / covered, 0.75, 1.0);
    CHECK_BETWEEN(likeness_after(world, map, 375.0, 300.0, false), 0.85, 1.0);
    release(map);
}

static void test_species_are_named_in_many_ways(void **state)
{
    static const char *const names[] = {"stratus-fractus", "Stratus Fractus", "st:species=fractus",
                                        "fractus-stratus"};
    for (int i = 0; i < WK_COUNT(names); i++) {
        const wk_layer layer = sky_of(*state, names[i], 0).weather.layers[0];
        assert_true(layer.genus == WK_STRATUS && layer.species == WK_FRACTUS);
    }
    assert_int_equal(sky_of(*state, "valley-fog", 0).weather.layers[0].genus, WK_FOG);
    assert_int_equal(sky_of(*state, "cu:base=1km,top=4km", 0).weather.layers[0].species,
                     WK_CONGESTUS);
    wk_error err;
    check_failure(wk_scene_set(*state, "cloud", "cirrus-humilis", &err), &err, "uncinus");
    check_failure(wk_scene_set(*state, "cloud", "lenticulars", &err), &err, "lenticularis");
    check_failure(wk_scene_set(*state, "cloud", "cu:water=1,optical-depth=9", &err), &err, "water");
}

static void test_reports_pick_species(void **state)
{
    static const struct {
        const char *option;
        wk_species species;
    } reports[] = {{"weather=9999 SCT030TCU", WK_CONGESTUS},
                   {"weather=5000 RA SCT006 OVC020", WK_FRACTUS},
                   {"weather=10SM FEW120 RMK ACSL W", WK_LENTICULARIS},
                   {"weather=10SM FEW120 RMK ACSL DSNT W", WK_NO_SPECIES},
                   {"weather=10SM OVC120 RMK 8/040", WK_NO_SPECIES},
                   {"weather=10SM SCT040 RMK 8/100", WK_HUMILIS},
                   {"weather=mares-tails", WK_UNCINUS},
                   {"weather=billows", WK_UNDULATUS},
                   {"weather=wave", WK_LENTICULARIS}};
    for (int i = 0; i < WK_COUNT(reports); i++) {
        clear_scene(*state);
        const wk_world world = world_with(*state, OPTIONS(reports[i].option, "at=47,8"));
        assert_int_equal(world.weather.layers[0].species, reports[i].species);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCENE_TEST(test_cover_and_optical_depth),
        SCENE_TEST(test_water_content_gives_the_optical_depth),
        SCENE_TEST(test_elements_have_their_angular_sizes),
        SCENE_TEST(test_cumulus_is_fractal_and_never_repeats),
        SCENE_TEST(test_clouds_drift_and_change),
        SCENE_TEST(test_nothing_pops),
        SCENE_TEST(test_lenses_stand_behind_a_ridge),
        SCENE_TEST(test_species_are_named_in_many_ways),
        SCENE_TEST(test_reports_pick_species),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
