/* What ellipsoids, sheets and boxes make of the keys that all models share. */
#include "support/scene.h"

#include "base/numbers.h"

static wk_layer layer_of(wk_scene *scene, const char *const *options)
{
    clear_scene(scene);
    wk_scene_set(scene, "terrain", "flat", NULL);
    const wk_world world = world_with(scene, options);
    assert_int_equal(world.weather.layer_count, 1);
    return world.weather.layers[0];
}

/* Thin fields, which have few cells, keep this quick. */
static void test_fields_honour_cover_base_top_and_depth(void **state)
{
    const char *const kinds[] = {"ellipsoids:", "ellipsoids:texture=spectral,",
                                 "boxes:", "sheet:genus=stratus,",
                                 "sheet:genus=stratus,texture=spectral,"};
    const double covers[] = {0.05, 0.45, 0.9}, depths[] = {30, 1, 8};
    for (int n = 0; n < 2 * WK_COUNT(kinds); n++) {
        char cloud[128], seed[32];
        snprintf(cloud, sizeof cloud,
                 "cloud=%sbase=1500,top=1750,cover=%g,optical-depth=%g,detail=0", kinds[n / 2],
                 covers[n % 3], depths[n % 3]);
        snprintf(seed, sizeof seed, "seed=%d", n);
        const wk_layer layer = layer_of(*state, OPTIONS(cloud, seed));
        CHECK_NEAR(layer.cover, covers[n % 3], 0.03);
        CHECK_NEAR(layer.optical_depth / depths[n % 3], 1.0, 0.01);
        CHECK_NEAR(layer.base_m, 1500, 40);
        CHECK_NEAR(layer.top_m, 1750, 40);
        assert_true(layer.volume.is_periodic);
    }
}

static void test_the_default_sheet_is_thin_cirrus(void **state)
{
    const wk_layer layer = layer_of(*state, OPTIONS("cloud=sheet"));
    assert_int_equal(layer.genus, WK_CIRRUS);
    CHECK_BETWEEN(layer.base_m, 7000, 12000);
    CHECK_BETWEEN(layer.optical_depth, 0.1, 3);
    CHECK_NEAR(layer.cover, 0.5, 0.01);
    CHECK_NEAR(layer_of(*state, OPTIONS("cloud=sheet:genus=stratus")).cover, 1.0, 1e-4);
}

static void test_base_and_top_move_and_stretch_what_is_placed(void **state)
{
    const char *const kinds[] = {"ellipsoids:ellipsoid=0/0/2000/400", "boxes:box=0/0/2000/600"};
    for (int n = 0; n < 2; n++) {
        char cloud[128];
        snprintf(cloud, sizeof cloud, "cloud=%s,base=3000", kinds[n]);
        wk_layer layer = layer_of(*state, OPTIONS(cloud));
        CHECK_BETWEEN(layer.base_m, 2999, 3100);
        CHECK_NEAR(layer.top_m, 3850, 200);
        snprintf(cloud, sizeof cloud, "cloud=%s,base=3000,top=3400", kinds[n]);
        layer = layer_of(*state, OPTIONS(cloud));
        CHECK_BETWEEN(layer.base_m, 2999, 3050);
        CHECK_BETWEEN(layer.top_m, 3350, 3401);
    }
}

static uint64_t hash_of(const wk_layer *layer)
{
    const wk_volume_desc *desc = wk_volume_contents(layer->volume.data);
    uint64_t hash = 0;
    for (int i = 0; i < desc->size[0] * desc->size[1] * desc->size[2]; i++) {
        uint32_t bits;
        memcpy(&bits, &desc->extinction_per_m[i], sizeof bits);
        hash = hash * 1000003 + bits;
    }
    return hash;
}

static void test_threads_change_nothing_and_the_seed_does(void **state)
{
    const char *const clouds[] = {"cloud=ellipsoids:base=900,top=1000,cover=0.1",
                                  "cloud=boxes:base=900,top=1000,cover=0.1",
                                  "cloud=sheet:genus=stratus,extent=300"};
    const char *const runs[] = {"threads=1", "threads=3", "seed=5"};
    for (int n = 0; n < WK_COUNT(clouds); n++) {
        uint64_t hashes[3];
        for (int run = 0; run < 3; run++) {
            const wk_layer layer = layer_of(*state, OPTIONS(clouds[n], runs[run]));
            hashes[run] = hash_of(&layer);
        }
        assert_true(hashes[0] == hashes[1] && hashes[0] != hashes[2]);
    }
}

static void test_keys_that_conflict_are_refused_by_name(void **state)
{
    const char *const cases[][2] = {
        {"cloud=ellipsoids:ellipsoid=0/0/2000/400,cover=0.5", "ellipsoid and cover"},
        {"cloud=ellipsoids:ellipsoid=0/0/2000", "too few parts"},
        {"cloud=ellipsoids:flat=0.2", "flat but no ellipsoid"},
        {"cloud=ellipsoids:threshold=0.4,rim=0.1", "rim is 0.1"},
        {"cloud=ellipsoids:width=100,extent=100km", "width is 100 m"},
        {"cloud=sheet:cover=0.5,threshold=0.2", "cover and threshold"},
        {"cloud=sheet:wavelength=60", "wavelength is 60 m"},
        {"cloud=boxes:box=0/0/2000/400,width=1km", "box and width"},
        {"cloud=boxes:color=pink", "six hexadecimal digits"},
        {"cloud=missing.ply", "not loaded"},
    };
    for (int n = 0; n < WK_COUNT(cases); n++) {
        wk_error err;
        const wk_world *world;
        clear_scene(*state);
        wk_status status = try_options(*state, OPTIONS("terrain=flat", cases[n][0]), &err);
        if (status == WK_OK)
            status = wk_scene_resolve(*state, &world, &err);
        check_failure(status, &err, cases[n][1]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCENE_TEST(test_fields_honour_cover_base_top_and_depth),
        SCENE_TEST(test_the_default_sheet_is_thin_cirrus),
        SCENE_TEST(test_base_and_top_move_and_stretch_what_is_placed),
        SCENE_TEST(test_threads_change_nothing_and_the_seed_does),
        SCENE_TEST(test_keys_that_conflict_are_refused_by_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
