/* The automaton as a cloud model: what its keys promise, its life, and saving it. */
#include "base/numbers.h"
#include "models/run.h"
#include "support/scene.h"
#include "volumes/volume.h"

#define SMALL "automaton:extent=8km,cell=50,base=1000,top=1800"

static wk_model_run *start(const char *text, uint64_t seed, int threads)
{
    wk_error err;
    wk_model_run *run;
    CHECK_OK(wk_model_run_create(text, &run, &err), &err);
    const wk_model_scene scene = {.seed = seed, .wind_from_deg = 200.0, .wind_speed_m_s = 5.0};
    CHECK_OK(wk_model_run_prepare(run, &scene, threads, &err), &err);
    return run;
}

static wk_volume *drawn_at(wk_model_run *run, int steps)
{
    wk_error err;
    wk_still still;
    CHECK_OK(wk_model_run_seek(run, steps, &err), &err);
    CHECK_OK(wk_model_run_draw(run, &still, &err), &err);
    return still.volume;
}

/* 0 for the same cloud, and 1 for clouds that nowhere overlap. */
static double unlikeness(const wk_volume *a, const wk_volume *b)
{
    double apart = 0.0, total = 0.0;
    for (size_t i = 0; i < wk_volume_cell_count(a->desc.size); i++) {
        apart += fabsf(a->extinction_per_m[i] - b->extinction_per_m[i]);
        total += a->extinction_per_m[i] + b->extinction_per_m[i];
    }
    return apart / total;
}

/* East, north and altitude of the mean of a volume's cloud, which is placed at the camera. */
static void find_middle(const wk_volume *volume, double middle_m[3])
{
    const wk_volume_desc *d = &volume->desc;
    double sums[3] = {0}, total = 0.0;
    for (int i = 0; i < (int)wk_volume_cell_count(d->size); i++) {
        const int at[3] = {i % d->size[0], i / d->size[0] % d->size[1],
                           i / d->size[0] / d->size[1]};
        for (int a = 0; a < 3; a++)
            sums[a] += d->extinction_per_m[i] * (d->corner_m[a] + (at[a] + 0.5) * d->cell_m[a]);
        total += d->extinction_per_m[i];
    }
    const double turn = d->turn_deg * WK_RAD_PER_DEG;
    middle_m[0] = (sums[0] * cos(turn) + sums[1] * sin(turn)) / total;
    middle_m[1] = (sums[1] * cos(turn) - sums[0] * sin(turn)) / total;
    middle_m[2] = sums[2] / total;
}

static void test_cover_base_and_top_are_as_asked(void **state)
{
    static const double covers[] = {0.05, 0.35, 0.6, 0.9};
    for (int i = 0; i < WK_COUNT(covers); i++) {
        char cloud[128], seed[16];
        snprintf(cloud, sizeof cloud, "cloud=" SMALL ",optical-depth=23,cover=%g", covers[i]);
        snprintf(seed, sizeof seed, "seed=%d", i);
        clear_scene(*state);
        const wk_layer layer =
            world_with(*state, OPTIONS("at=47,8", cloud, seed)).weather.layers[0];
        CHECK_NEAR(layer.cover, covers[i], 0.02);
        CHECK_NEAR(layer.base_m, 1000.0, 1.0);
        CHECK_BETWEEN(layer.top_m, i ? 1700.0 : 1400.0, 1801.0);
        CHECK_NEAR(layer.optical_depth, 23.0, 0.5);
    }
}

static void test_it_is_cumulus(void **state)
{
    (void)state;
    wk_model_run *run = start(SMALL, 7, 1);
    wk_volume *volume = drawn_at(run, 0);
    const int *size = volume->desc.size, columns = size[0] * size[1];
    double shares[16] = {0}, most_per_m[16] = {0};
    assert_int_equal(size[2], 16);
    for (int i = 0; i < 16 * columns; i++) {
        shares[i / columns] += (volume->extinction_per_m[i] > 0.0f) / (double)columns;
        most_per_m[i / columns] = fmax(most_per_m[i / columns], volume->extinction_per_m[i]);
    }
    /* A flat base under narrowing domes, whose water grows with height. */
    CHECK_BETWEEN(shares[0], 0.75 * 0.35, 0.36);
    CHECK_BETWEEN(shares[10], 0.005, 0.4 * shares[0]);
    CHECK_BETWEEN(most_per_m[0], 0.02, 0.04);
    CHECK_BETWEEN(most_per_m[10], 0.08, 0.15);
    wk_volume_destroy(volume);
    wk_model_run_destroy(run);
}

/* No step stands out from the rest, and in half an hour all clouds are new. */
static void test_clouds_change_slowly_and_wholly(void **state)
{
    (void)state;
    wk_model_run *run = start(SMALL, 3, 1);
    wk_volume *first = drawn_at(run, 0), *before = drawn_at(run, 0);
    double least = 1.0, most = 0.0;
    for (int step = 1; step <= 12; step++) {
        wk_volume *now = drawn_at(run, step);
        least = fmin(least, unlikeness(before, now));
        most = fmax(most, unlikeness(before, now));
        wk_volume_destroy(before);
        before = now;
    }
    CHECK_BETWEEN(most, 0.001, fmin(1.25 * least, 0.05));
    wk_volume *later = drawn_at(run, 360);
    CHECK_BETWEEN(unlikeness(first, later), 0.6, 1.0);
    CHECK_NEAR(wk_volume_cover(later, 0.1, &(double){0}), 0.35, 0.05);
    wk_volume_destroy(first);
    wk_volume_destroy(before);
    wk_volume_destroy(later);
    wk_model_run_destroy(run);
}

static void test_a_restored_run_goes_on_exactly(void **state)
{
    (void)state;
    wk_model_run *run = start(SMALL ",shear=8", 1, 1), *other = start(SMALL ",shear=8", 1, 3);
    wk_volume_destroy(drawn_at(run, 5));
    void *bytes = malloc(run->model->saved_size(run->state));
    run->model->save(run->state, bytes);
    other->model->restore(other->state, bytes);
    other->steps = run->steps;
    free(bytes);
    for (int step = 5; step <= 15; step += 10) {
        wk_volume *a = drawn_at(run, step), *b = drawn_at(other, step);
        assert_true(unlikeness(a, b) == 0.0);
        wk_volume_destroy(a);
        wk_volume_destroy(b);
    }
    wk_model_run_destroy(run);
    wk_model_run_destroy(other);
}

static void test_an_ellipsoid_places_a_cloud_and_wind_trails_it(void **state)
{
    (void)state;
    double middles_m[2][3];
    for (int grounded = 0; grounded < 2; grounded++) {
        char text[128];
        snprintf(text, sizeof text,
                 "automaton:base=900,cell=40,buds=0,grounded=%d,ellipsoid=2km/-3km/800", grounded);
        wk_model_run *run = start(text, 2, 1);
        wk_volume *volume = drawn_at(run, 0);
        find_middle(volume, middles_m[grounded]);
        const wk_wind wind = wk_wind_at(&run->weather, middles_m[grounded][2]);
        const double east_m = middles_m[grounded][0] - 2e3, north_m = middles_m[grounded][1] + 3e3;
        /* Cloud lasts 1 / p_ext steps, and the smoothing in time keeps it 3.5 more. */
        CHECK_NEAR(east_m * wind.toward[0] + north_m * wind.toward[1],
                   grounded * 13.5 * 5.0 * wind.speed_m_s, 60.0 + grounded * 100.0);
        CHECK_NEAR(east_m * wind.toward[1] - north_m * wind.toward[0], 0.0, 60.0);
        wk_volume_destroy(volume);
        wk_model_run_destroy(run);
    }
}

/* Has the value in its north-east quarter, and 0 elsewhere. */
static wk_volume *corner_field(float value)
{
    const wk_volume_desc desc = {.size = {2, 2, 1},
                                 .corner_m = {-1000, 2000, 1500},
                                 .cell_m = {1000, 1000, 400},
                                 .extinction_per_m = (float[]){0, 0, 0, value}};
    wk_error err;
    wk_volume *field;
    CHECK_OK(wk_volume_create(&desc, &field, &err), &err);
    return field;
}

static void test_fields_come_from_memory(void **state)
{
    wk_error err;
    check_failure(wk_scene_set_cloud_field(*state, "hum-field", corner_field(0.1f), &err), &err,
                  "no field hum-field");
    CHECK_OK(try_options(*state, OPTIONS("at=47,8", "cloud=automaton:grounded=0"), &err), &err);
    CHECK_OK(wk_scene_set_cloud_field(*state, "hum-field", corner_field(0.1f), &err), &err);
    double middle_m[3];
    find_middle(resolved(*state).weather.layers[0].volume.data, middle_m);
    CHECK_NEAR(middle_m[0], 500.0, 50.0);
    CHECK_NEAR(middle_m[1], 3500.0, 50.0);
    CHECK_NEAR(middle_m[2], 1720.0, 50.0);

    CHECK_OK(wk_scene_set_cloud_field(*state, "act-field", corner_field(0.0f), &err), &err);
    assert_true(resolved(*state).weather.total_cover == 0.0);
    CHECK_OK(wk_scene_set_cloud_field(*state, "ext-field", corner_field(3.0f), &err), &err);
    check_unresolvable(*state, OPTIONS("seed=1"), "ext-field in memory holds 3");
}

static void test_keys_that_cannot_work_are_named(void **state)
{
    static const char *const cases[][2] = {
        {"cloud=automaton:cell=5,extent=40km", "cell is 5 m"},
        {"cloud=automaton:size=30km", "size is 30000 m"},
        {"cloud=automaton:cover=0.5,ellipsoid=0/0/500", "cover is 0.5"},
    };
    for (int i = 0; i < WK_COUNT(cases); i++) {
        clear_scene(*state);
        check_unresolvable(*state, OPTIONS("at=47,8", cases[i][0]), cases[i][1]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCENE_TEST(test_cover_base_and_top_are_as_asked),
        cmocka_unit_test(test_it_is_cumulus),
        cmocka_unit_test(test_clouds_change_slowly_and_wholly),
        cmocka_unit_test(test_a_restored_run_goes_on_exactly),
        cmocka_unit_test(test_an_ellipsoid_places_a_cloud_and_wind_trails_it),
        SCENE_TEST(test_fields_come_from_memory),
        SCENE_TEST(test_keys_that_cannot_work_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
