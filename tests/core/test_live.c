/* What live frames promise besides their likeness: about threads, changes and failures. */
#include "support/live.h"

#include <pthread.h>

#define SMALL "size=72x40", "at=47,8"

/* Slow enough for a set-up to be built in slices, and quick enough for that to end. */
static const course lapse = {0, 15, 20, 3, 50};

static void threads_change_no_byte(void **state)
{
    (void)state;
    flight flights[2];
    for (int i = 0; i < 2; i++) {
        flights[i] = begin_flight(1 + 2 * i, OPTIONS(SMALL, "cloud=cirrus"));
        fly_frames(&flights[i], lapse, 0, 12);
    }
    assert_memory_equal(wk_renderer_image(flights[0].renderer, WK_PASS_COLOR).pixels,
                        wk_renderer_image(flights[1].renderer, WK_PASS_COLOR).pixels, 72 * 40 * 3);
    for (int i = 0; i < 2; i++)
        end_flight(&flights[i]);
}

static void new_weather_shows_in_the_next_frame(void **state)
{
    (void)state;
    flight f = begin_flight(0, OPTIONS(SMALL, "weather=clear"));
    fly_frames(&f, lapse, 0, 3);
    world_with(f.scene, OPTIONS("visibility=800"));
    fly_frames(&f, lapse, 4, 4);
    CHECK_BETWEEN(truth_db(&f), 32.0, INFINITY);
    end_flight(&f);
}

typedef struct land {
    pthread_t caller;
    bool is_drawing, is_broken;
    int reads, strays;
} land;

static wk_status read_land(void *user, const wk_grid *grid, float *heights_m, wk_error *err)
{
    land *l = user;
    l->reads++;
    l->strays += !l->is_drawing || !pthread_equal(l->caller, pthread_self());
    if (l->is_broken) {
        snprintf(err->message, sizeof err->message, "the land is gone");
        return WK_ERR_DEVICE;
    }
    for (int row = 0; row < grid->rows; row++)
        for (int column = 0; column < grid->columns; column++)
            *heights_m++ =
                (float)(500.0 + 200.0 * sin((grid->x_m + column * grid->cell_m) / 900.0));
    return WK_OK;
}

static flight fly_over(land *l)
{
    flight f = begin_flight(0, OPTIONS(SMALL, "weather=clear"));
    *l = (land){.caller = pthread_self(), .is_drawing = true};
    wk_scene_set_terrain(f.scene, &(wk_terrain_source){.read = read_land,
                                                       .user = l,
                                                       .south_deg = 46.5,
                                                       .north_deg = 47.5,
                                                       .west_deg = 7.5,
                                                       .east_deg = 8.5,
                                                       .resolution_m = 100.0});
    f.start = resolved(f.scene).camera;
    return f;
}

static const course dash = {1500, 0, 4000, 0, 1};

/* The scene goes first, in the middle of a set-up that reads its terrain. */
static void terrain_is_read_only_within_a_frame(void **state)
{
    (void)state;
    land l;
    flight f = fly_over(&l);
    fly_frames(&f, dash, 0, 0);
    const int first_reads = l.reads;
    fly_frames(&f, dash, 1, 13);
    assert_true(l.reads > first_reads + 20);
    l.is_drawing = false;
    end_flight(&f);
    assert_int_equal(l.strays, 0);
}

static void a_failed_read_is_told_and_forgotten(void **state)
{
    (void)state;
    land l;
    wk_error err;
    flight f = fly_over(&l);
    wk_status status = WK_OK;
    int frame = 0;
    for (; frame < 40 && status == WK_OK; frame++) {
        CHECK_OK(fly(f.scene, f.start, dash, frame, &f.world, &err), &err);
        l.is_broken = frame > 0;
        status = wk_render(f.renderer, f.world, &err);
        l.is_broken = false;
    }
    check_failure(status, &err, "the land is gone");
    fly_frames(&f, dash, frame, frame);
    CHECK_BETWEEN(truth_db(&f), 32.0, INFINITY);
    end_flight(&f);
}

/* Under a clear sky over grey ground, any frame has light in every pixel and no more than the
 * sun's.
 */
static void any_sizes_and_turns_give_a_whole_picture(void **state)
{
    (void)state;
    uint64_t seed = 7;
    wk_error err;
    flight f =
        begin_flight(0, OPTIONS(SMALL, "weather=clear", "pass=radiance", "ground-albedo=0.2"));
    for (int frame = 0; frame < 40; frame++) {
        wk_camera camera = f.start;
        const double most = frame % 10 == 9 ? 900.0 : frame % 2 ? 90.0 : 9.0;
        camera.width = 1 + (int)(most * test_random(&seed));
        camera.height = 1 + (int)(0.6 * most * test_random(&seed));
        camera.heading_deg = 360.0 * test_random(&seed);
        camera.pitch_deg = 180.0 * test_random(&seed) - 90.0;
        camera.altitude_m += 100.0 * test_random(&seed);
        wk_renderer_set_live_effort(f.renderer, frame < 10 ? 0.0 : 3.0 * test_random(&seed));
        CHECK_OK(wk_scene_move_camera(f.scene, &camera, &err), &err);
        CHECK_OK(wk_scene_resolve(f.scene, &f.world, &err), &err);
        CHECK_OK(wk_render(f.renderer, f.world, &err), &err);
        const wk_image image = wk_renderer_image(f.renderer, WK_PASS_RADIANCE);
        assert_int_equal(image.width, camera.width);
        const float *radiance = image.pixels;
        for (int i = 0; i < 3 * image.width * image.height; i++)
            CHECK_BETWEEN(radiance[i], 1.0, 3e9);
    }
    end_flight(&f);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(threads_change_no_byte),
        cmocka_unit_test(new_weather_shows_in_the_next_frame),
        cmocka_unit_test(terrain_is_read_only_within_a_frame),
        cmocka_unit_test(a_failed_read_is_told_and_forgotten),
        cmocka_unit_test(any_sizes_and_turns_give_a_whole_picture),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
