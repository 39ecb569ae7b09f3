/* What all cloud models share: their keys, their place and their time. */
#include "base/geodesy.h"
#include "base/numbers.h"
#include "models/model.h"
#include "support/model.h"

typedef struct item {
    double east_m, speed_m_s, size_m;
} item;

typedef struct record {
    double shape;
    wk_key_file file;
    item items[3];
    int count;
} record;

static wk_status parse(const char *text, record *out, wk_error *err)
{
    static const char *const shapes[] = {"round", "square", NULL};
    static const wk_key parts[] = {WK_NUMBER_KEY("east", item, east_m, WK_LENGTH, -1e4, 1e4),
                                   WK_NUMBER_KEY("speed", item, speed_m_s, WK_SPEED, 0, 50),
                                   WK_NUMBER_KEY("size", item, size_m, WK_LENGTH, 1, 100)};
    static const wk_key keys[] = {WK_WORD_KEY("shape", record, shape, shapes),
                                  WK_FILE_KEY("the-file", record, file, WK_KEY_FILE),
                                  WK_LIST_KEY("item", record, items, count, parts, 2)};
    return wk_keys_parse("cloud", text, keys, WK_COUNT(keys), out, err);
}

static void test_keys_take_words_files_and_lists(void **state)
{
    (void)state;
    wk_error err;
    record r;
    CHECK_OK(parse("item=-2km/36km/h/10ft,Shape=SQUARE,the_file=a b/c.nc,"
                   "item=speed=3m/s/east=5m/size=7,item=1m/2/",
                   &r, &err),
             &err);
    assert_int_equal(r.count, 3);
    const item expected[2] = {{-2000.0, 10.0, 3.048}, {5.0, 3.0, 7.0}};
    for (int i = 0; i < 2; i++) {
        CHECK_NEAR(r.items[i].east_m, expected[i].east_m, 1e-9);
        CHECK_NEAR(r.items[i].speed_m_s, expected[i].speed_m_s, 1e-9);
        CHECK_NEAR(r.items[i].size_m, expected[i].size_m, 1e-9);
    }
    assert_true(isnan(r.items[2].size_m) && r.shape == 1);
    assert_string_equal(r.file.path, "a b/c.nc");

    static const char *const cases[][2] = {
        {"item=1", "too few parts; expected east/speed[/size]"},
        {"item=1/2/3/4", "too many parts"},
        {"item=1/2,item=1/99", "item 2 speed is 99"},
        {"item=1/east=2", "east twice"},
        {"item=1/sped=2", "did you mean speed"},
        {"item=1/2,item=1/2,item=1/2,item=1/2", "at most 3 times"},
        {"the-file=", "the-file is empty"},
        {"shape=oval", "round"},
    };
    for (int i = 0; i < WK_COUNT(cases); i++)
        check_failure(parse(cases[i][0], &r, &err), &err, cases[i][1]);
}

static void test_bad_values_are_named(void **state)
{
    static const char *const cases[][2] = {
        {"automatn", "did you mean automaton"},        {"automaton:time=1", "key is time"},
        {"automaton:base=2km,top=1km", "top is 1000"}, {"automaton:lat=3", "lat and lon"},
        {"automaton:draw=dots", "draw is dots"},
    };
    wk_error err;
    for (int i = 0; i < WK_COUNT(cases); i++)
        check_failure(wk_scene_set(*state, "cloud", cases[i][0], &err), &err, cases[i][1]);
    check_unresolvable(*state, OPTIONS("cloud=automaton:age=11d"), "age of 950400 s");
    clear_scene(*state);
    check_unresolvable(*state, OPTIONS("cloud=automaton:hum-field=h.nc"), "h.nc is not loaded");
}

static void test_every_model_heeds_the_common_keys(void **state)
{
    const wk_model *model;
    for (int i = 0; (model = wk_model_at(i)); i++) {
        char cloud[128];
        snprintf(cloud, sizeof cloud, "%s:extent=6km,base=2km,top=2.6km,optical-depth=12,radius=7",
                 model->name);
        stage_cloud(*state, cloud);
        const wk_layer layer = layer_when(*state, 0.0);
        assert_string_equal(layer.volume.model, model->name);
        const double cell_m = layer.volume.cell_m[2];
        CHECK_BETWEEN(layer.base_m, 2000.0 - 2.0 * cell_m, 2300.0);
        CHECK_BETWEEN(layer.top_m, layer.base_m + cell_m, 2600.0 + 3.0 * cell_m);
        CHECK_NEAR(layer.optical_depth, 12.0, 0.1);
        CHECK_NEAR(layer.radius_um, 7.0, 0.0);
    }
}

static uint64_t cells_when(wk_scene *scene, double elapsed_s)
{
    return hash_of_cells(layer_when(scene, elapsed_s).volume.data);
}

static void test_no_route_changes_the_cloud(void **state)
{
    static const double times_s[] = {0, 12, 100, 3, 61.5, 62, 200, 150, 12, 61.5, 0, 100, 3};
    uint64_t direct[WK_COUNT(times_s)];
    for (int i = 0; i < WK_COUNT(times_s); i++) {
        stage_cloud(*state, SMALL_AUTOMATON);
        direct[i] = cells_when(*state, times_s[i]);
        assert_true(i == 0 || direct[i] != direct[i - 1]);
    }
    stage_cloud(*state, SMALL_AUTOMATON);
    world_with(*state, OPTIONS("threads=3"));
    for (int i = 0; i < WK_COUNT(times_s); i++)
        assert_int_equal(cells_when(*state, times_s[i]), direct[i]);

    wk_scene_set(*state, "seed", "1", NULL);
    assert_int_not_equal(cells_when(*state, 0.0), direct[0]);
    stage_cloud(*state, SMALL_AUTOMATON ",age=1min");
    assert_int_equal(cells_when(*state, 1.5), direct[4]);
}

static wk_offset corner_of(const wk_layer *layer)
{
    const wk_volume_use *use = &layer->volume;
    const double turn = use->turn_deg * WK_RAD_PER_DEG, *at_m = use->corner_m;
    const wk_offset origin =
        wk_project((wk_place){47.3, 8.4}, (wk_place){use->lat_deg, use->lon_deg});
    return (wk_offset){origin.east_m + at_m[0] * cos(turn) + at_m[1] * sin(turn),
                       origin.north_m + at_m[1] * cos(turn) - at_m[0] * sin(turn)};
}

static void test_a_box_drifts_with_the_wind_and_not_with_the_camera(void **state)
{
    static const char *const clouds[] = {SMALL_AUTOMATON, SMALL_AUTOMATON ",periodic=0,turn=70"};
    for (int i = 0; i < WK_COUNT(clouds); i++) {
        stage_cloud(*state, clouds[i]);
        const wk_layer first = layer_when(*state, 0.0), later = layer_when(*state, 42.0);
        const wk_world world = world_with(*state, OPTIONS("at=47.302,8.397", "look=33,5"));
        const wk_wind wind = wk_wind_at(&world.weather, 1250.0);
        const wk_offset from = corner_of(&first), to = corner_of(&later);
        CHECK_NEAR(to.east_m - from.east_m, 42.0 * wind.speed_m_s * wind.toward[0], 1e-6);
        CHECK_NEAR(to.north_m - from.north_m, 42.0 * wind.speed_m_s * wind.toward[1], 1e-6);
        const wk_offset moved = corner_of(&world.weather.layers[0]);
        CHECK_NEAR(hypot(moved.east_m - to.east_m, moved.north_m - to.north_m), 0.0, 0.0);
    }
}

static void test_a_box_that_ends_fades_out(void **state)
{
    stage_cloud(*state, SMALL_AUTOMATON ",cover=0.8,periodic=0");
    const wk_volume *data = layer_when(*state, 0.0).volume.data;
    for (int a = 0; a < 2; a++) {
        assert_in_range(data->first[a], 1, 8);
        assert_in_range(data->last[a], 55, 62);
    }
}

static void test_two_of_a_model_differ_and_others_change_neither(void **state)
{
    stage_cloud(*state, SMALL_AUTOMATON);
    const uint64_t alone = cells_when(*state, 0.0);
    stage_cloud(*state, "cirrus");
    const wk_world world =
        world_with(*state, OPTIONS("cloud=" SMALL_AUTOMATON, "cloud=" SMALL_AUTOMATON));
    assert_int_equal(world.weather.layer_count, 3);
    const wk_layer *layers = world.weather.layers;
    assert_int_equal((hash_of_cells(layers[0].volume.data) == alone) +
                         (hash_of_cells(layers[1].volume.data) == alone),
                     1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_keys_take_words_files_and_lists),
        SCENE_TEST(test_bad_values_are_named),
        SCENE_TEST(test_every_model_heeds_the_common_keys),
        SCENE_TEST(test_no_route_changes_the_cloud),
        SCENE_TEST(test_a_box_drifts_with_the_wind_and_not_with_the_camera),
        SCENE_TEST(test_a_box_that_ends_fades_out),
        SCENE_TEST(test_two_of_a_model_differ_and_others_change_neither),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
