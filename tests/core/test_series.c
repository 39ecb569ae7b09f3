/* The cloud between stills. The reference is a Gaussian blob that moves with a known wind. */
#include "support/check.h"
#include "volumes/series.h"

#define SIDE 48
#define CELL_M 50.0
#define GAP_S 60.0
#define COUNT 5

/* Far enough in one gap that a plain mix would show two blobs. */
static const double wind_m_s[2] = {9.3, -4.1};
static int reads;

static float blob_at(int i, int j, double time_s)
{
    const double x = remainder(i - 40.0 - wind_m_s[0] * time_s / CELL_M, SIDE);
    const double y = remainder(j - 12.0 - wind_m_s[1] * time_s / CELL_M, SIDE);
    return (float)(0.05 * exp(-(x * x + y * y) / 18.0));
}

static wk_status read_blob(void *user, int index, wk_still *out, wk_error *err)
{
    (void)user;
    reads++;
    float values[SIDE * SIDE];
    for (int n = 0; n < SIDE * SIDE; n++)
        values[n] = blob_at(n % SIDE, n / SIDE, index * GAP_S);
    const wk_volume_desc desc = {.size = {SIDE, SIDE, 1},
                                 .corner_m = {0, 0, 1000},
                                 .cell_m = {CELL_M, CELL_M, CELL_M},
                                 .extinction_per_m = values};
    *out = (wk_still){0};
    return wk_volume_create(&desc, &out->volume, err);
}

static wk_series *blob_series(const double *flow_m_s)
{
    const wk_series_desc desc = {.count = COUNT,
                                 .step_s = GAP_S,
                                 .flow_m_s = flow_m_s,
                                 .drift_m_s = {2.0, 0.0},
                                 .wraps = true,
                                 .read = read_blob};
    wk_error err;
    wk_still first;
    wk_series *series;
    CHECK_OK(read_blob(NULL, 0, &first, &err), &err);
    CHECK_OK(wk_series_create(&desc, first, &series, &err), &err);
    reads = 0;
    return series;
}

static wk_series_moment moment_at(wk_series *series, double time_s)
{
    wk_error err;
    wk_series_moment moment;
    CHECK_OK(wk_series_at(series, time_s, &moment, &err), &err);
    return moment;
}

static void check_blob(const wk_volume *volume, double time_s, double share_of_peak)
{
    double sum = 0.0, true_sum = 0.0;
    for (int n = 0; n < SIDE * SIDE; n++) {
        const float expected = blob_at(n % SIDE, n / SIDE, time_s);
        CHECK_NEAR(volume->extinction_per_m[n], expected, 0.05 * share_of_peak);
        sum += volume->extinction_per_m[n];
        true_sum += expected;
    }
    CHECK_NEAR(sum / true_sum, 1.0, 1e-5);
}

/* A bilinear read lowers a Gaussian's peak by up to 1 / (4 sigma^2), which is 2.8% here. */
static void test_cloud_moves_without_a_ghost(void **state)
{
    (void)state;
    for (int guesses = 0; guesses < 2; guesses++) {
        wk_series *series = blob_series(guesses ? NULL : wind_m_s);
        for (int i = 0; i * 13.0 < (COUNT - 1) * GAP_S; i++) {
            const wk_series_moment moment = moment_at(series, i * 13.0);
            check_blob(moment.volume, i * 13.0, 0.03);
            CHECK_NEAR(moment.travelled_m[0], wind_m_s[0] * i * 13.0, 0.1 * i * 13.0);
        }
        assert_int_equal(reads, COUNT - 1);
        wk_series_destroy(series);
    }
}

static void test_only_the_stills_needed_are_read(void **state)
{
    (void)state;
    wk_series *series = blob_series(wind_m_s);
    check_blob(moment_at(series, 0.0).volume, 0.0, 0.0);
    assert_int_equal(reads, 0);
    check_blob(moment_at(series, 3.0 * GAP_S * (1.0 - 1e-14)).volume, 3.0 * GAP_S, 0.0);
    assert_int_equal(reads, 1);
    check_blob(moment_at(series, 2.5 * GAP_S).volume, 2.5 * GAP_S, 0.03);
    assert_int_equal(reads, 2);
    wk_series_destroy(series);
}

static void test_the_last_still_drifts_on(void **state)
{
    (void)state;
    wk_series *series = blob_series(wind_m_s);
    const wk_series_moment late = moment_at(series, (COUNT - 1) * GAP_S + 100.0);
    check_blob(late.volume, (COUNT - 1) * GAP_S, 0.0);
    CHECK_NEAR(late.offset_m[0], 200.0, 1e-9);
    wk_series_destroy(series);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_cloud_moves_without_a_ghost),
        cmocka_unit_test(test_only_the_stills_needed_are_read),
        cmocka_unit_test(test_the_last_still_drifts_on),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
