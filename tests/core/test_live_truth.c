/* Live frames against the same frames drawn from scratch. */
#include "support/live.h"

#define LEAST_DB 32.0

#define SKY                                                                                        \
    "cloud=cumulus:base=2600,top=3600,cover=0.35", "cloud=cirrus:cover=0.4", "visibility=40km"

/* At a size that has a texel of sky for four pixels. Less than a pixel comes into view in each
 * frame, while the clouds ask for every ray there is. It outlasts a set-up. */
static void a_flight_stays_true(void **state)
{
    (void)state;
    flight f = begin_flight(0, OPTIONS(SKY, "size=768x432"));
    for (int first = 0; first < 500; first += 250) {
        fly_frames(&f, (course){1900, 2, 60, 1.5, 1}, first, first + 249);
        CHECK_BETWEEN(truth_db(&f), LEAST_DB, INFINITY);
    }
    end_flight(&f);
}

/* Each pace crosses several set-ups: the first builds them in slices, and the second at once. */
static void a_time_lapse_stays_true(void **state)
{
    (void)state;
    for (int lapse = 40; lapse <= 1200; lapse *= 30) {
        flight f = begin_flight(0, OPTIONS("weather=fair", "at=47,8", "size=256x144"));
        fly_frames(&f, (course){0, 15, 0, 0, lapse}, 0, lapse < 100 ? 24 : 2);
        CHECK_BETWEEN(truth_db(&f), LEAST_DB, INFINITY);
        end_flight(&f);
    }
}

/* The camera turns through twice its own width, past the sun, and then stops. */
static void a_fast_pan_leaves_no_ghost(void **state)
{
    (void)state;
    flight f = begin_flight(0, OPTIONS("weather=clear", "size=320x180", "exposure=0"));
    fly_frames(&f, (course){1500, 5, 60, -180, 0}, 0, 20);
    CHECK_BETWEEN(truth_db(&f), LEAST_DB, INFINITY);
    end_flight(&f);
}

/* Trees come into view by less than a pixel a frame, until after the first samples are overdue. */
static void a_slow_turn_leaves_no_streaks_at_the_edge(void **state)
{
    (void)state;
    flight f = begin_flight(0, OPTIONS("weather=rain", "drop-contrast=0"));
    fly_frames(&f, (course){0, 8, 0, 1, 1}, 0, 299);
    CHECK_BETWEEN(truth_from_db(&f, 1280 - 24), LEAST_DB, INFINITY);
    end_flight(&f);
}

static void a_dash_through_cloud_leaves_no_patches(void **state)
{
    (void)state;
    flight f = begin_flight(0, OPTIONS(SKY, "wind=250,8", "size=768x432"));
    const course dash = {2700, 0, 600, 5, 1};
    fly_frames(&f, dash, 0, 59);
    CHECK_BETWEEN(truth_db(&f), LEAST_DB, INFINITY);
    end_flight(&f);
}

/* The turn begins while a set-up for a view that stood still is being built. */
static void a_turn_never_stops_for_a_whole_set_up(void **state)
{
    (void)state;
    flight f = begin_flight(0, OPTIONS("weather=fair", "size=160x90", "exposure=0"));
    fly_frames(&f, (course){1500, 5, 0, 0, 1}, 0, 29);
    f.start.heading_deg += 300.0;
    for (int frame = 30; frame < 120; frame++) {
        fly_frames(&f, (course){1500, 5, 0, 60, 1}, frame, frame);
        assert_true(wk_renderer_stats(f.renderer)->setup_ms == 0.0);
    }
    end_flight(&f);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_flight_stays_true),
        cmocka_unit_test(a_time_lapse_stays_true),
        cmocka_unit_test(a_fast_pan_leaves_no_ghost),
        cmocka_unit_test(a_slow_turn_leaves_no_streaks_at_the_edge),
        cmocka_unit_test(a_dash_through_cloud_leaves_no_patches),
        cmocka_unit_test(a_turn_never_stops_for_a_whole_set_up),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
