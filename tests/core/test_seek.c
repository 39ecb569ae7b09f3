/* Scenes in time, and sequences of frames. */
#include "base/curve.h"
#include "support/scene.h"

#define TINY "size=32x18", "quality=draft"
#define BYTES (32 * 18 * 3)

static void test_seeking_moves_the_sky_but_not_the_camera(void **state)
{
    const wk_world start =
        world_with(*state, OPTIONS("at=47,8", "time=2025-06-21T06:00Z", "speed=60"));
    wk_scene_seek(*state, 6.0 * 3600.0);
    const wk_world noon = resolved(*state);
    CHECK_NEAR(noon.time_s - start.time_s, 21600.0, 0.0);
    CHECK_NEAR(noon.elapsed_s, 21600.0, 0.0);
    CHECK_NEAR(noon.video_s, 360.0, 0.0);
    /* From an almanac. */
    CHECK_NEAR(noon.sun.elevation_deg, 65.7, 0.1);
    CHECK_NEAR(noon.sun.azimuth_deg, 197.0, 0.1);
    assert_true(degrees_apart(noon.moon.azimuth_deg, start.moon.azimuth_deg) > 60.0);
    CHECK_NEAR(noon.camera.heading_deg, start.camera.heading_deg, 0.0);

    wk_scene_seek_video(*state, 2.0);
    const wk_world frozen = world_with(*state, OPTIONS("speed=0", "look=10,0"));
    CHECK_NEAR(frozen.video_s, 2.0, 0.0);
    CHECK_NEAR(frozen.time_s, start.time_s, 0.0);
    CHECK_NEAR(frozen.camera.heading_deg, 10.0, 0.0);

    wk_scene_seek(*state, 1e12);
    check_unresolvable(*state, OPTIONS("speed=1"), "expected one from 1800 to 2200");
}

static void test_frames_are_counted(void **state)
{
    assert_int_equal(wk_scene_film(*state).frame_count, 0);
    world_with(*state, OPTIONS("duration=1.1", "fps=10"));
    assert_int_equal(wk_scene_film(*state).frame_count, 11);
    assert_int_equal(wk_scene_film(*state).last_frame, 10);
    world_with(*state, OPTIONS("duration=2min", "frames=7"));
    assert_int_equal(wk_scene_film(*state).frame_count, 1200);
    assert_int_equal(wk_scene_film(*state).last_frame, 7);
    wk_error err;
    check_failure(wk_scene_set(*state, "frames", "9:3", &err), &err, "frames is 9:3; expected");
}

static void test_curves_do_not_overshoot(void **state)
{
    (void)state;
    uint64_t seed = 5;
    for (int trial = 0; trial < 500; trial++) {
        wk_curve_point four[4];
        for (int k = 0; k < 4; k++)
            four[k] = (wk_curve_point){k + 0.95 * test_random(&seed), {test_random(&seed)}};
        CHECK_BETWEEN(wk_curve_at(four, 1.0 + 2.0 * test_random(&seed)).parts[0],
                      fmin(four[1].parts[0], four[2].parts[0]),
                      fmax(four[1].parts[0], four[2].parts[0]));
    }
}

typedef struct {
    wk_renderer *renderer;
    wk_sequence *sequence;
} rig;

static rig rig_for(wk_scene *scene)
{
    wk_error err;
    rig r;
    CHECK_OK(wk_renderer_create(&(wk_renderer_desc){WK_DEVICE_CPU, 0}, &r.renderer, &err), &err);
    CHECK_OK(wk_sequence_create(scene, r.renderer, &r.sequence, &err), &err);
    return r;
}

static void strike(rig r)
{
    wk_sequence_destroy(r.sequence);
    wk_renderer_destroy(r.renderer);
}

static const uint8_t *colours_at(rig r, double video_s)
{
    wk_error err;
    CHECK_OK(wk_sequence_draw(r.sequence, video_s, &err), &err);
    return wk_renderer_image(r.renderer, WK_PASS_COLOR).pixels;
}

/* What is kept of terrain, air, lobes, phases, bricks, stars and light must not show. */
static void test_a_frame_after_others_is_a_still(void **state)
{
    const char *const *const scenes[] = {
        OPTIONS(TINY, "weather=fair", "speed=600", "lighting=single"),
        OPTIONS(TINY, "weather=rain", "speed=0", "at=47,8", "lighting=single"),
        OPTIONS(TINY, "weather=clear", "speed=0", "time=2025-01-01T00:00Z", "exposure=20"),
        OPTIONS(TINY, "cloud=boxes:extent=3km,color=ffc080", "speed=60", "at=47,8",
                "lighting=single", "exposure=0"),
        OPTIONS(TINY, "cloud=automaton:extent=3km", "speed=7", "at=47,8", "lighting=single",
                "exposure=0"),
    };
    for (size_t i = 0; i < sizeof scenes / sizeof *scenes; i++) {
        clear_scene(*state);
        world_with(*state, scenes[i]);
        uint8_t last[BYTES];
        const rig r = rig_for(*state);
        colours_at(r, 0.0);
        memcpy(last, colours_at(r, 1.0), BYTES);
        assert_int_equal(wk_sequence_stats(r.sequence)->frames, 2);
        wk_sequence_destroy(r.sequence);

        wk_error err;
        const wk_world world = resolved(*state);
        CHECK_OK(wk_render(r.renderer, &world, &err), &err);
        assert_memory_equal(wk_renderer_image(r.renderer, WK_PASS_COLOR).pixels, last, BYTES);
        wk_renderer_destroy(r.renderer);
    }
}

static double mean_of(const uint8_t *colours)
{
    double sum = 0.0;
    for (int i = 0; i < BYTES; i++)
        sum += colours[i];
    return sum / BYTES;
}

/* In a slow film the light is blended between keys, and the ground is met only once. */
static void test_a_frame_between_keys_is_the_same_alone_and_near_a_still(void **state)
{
    world_with(*state, OPTIONS(TINY, "weather=fair", "wind=270,10", "speed=4", "exposure=0"));
    uint8_t after_others[BYTES];
    rig r = rig_for(*state);
    colours_at(r, 0.2);
    colours_at(r, 0.3);
    memcpy(after_others, colours_at(r, 0.5), BYTES);
    strike(r);

    r = rig_for(*state);
    assert_memory_equal(colours_at(r, 0.5), after_others, BYTES);
    wk_sequence_destroy(r.sequence);

    wk_error err;
    const wk_world world = resolved(*state);
    CHECK_OK(wk_render(r.renderer, &world, &err), &err);
    const uint8_t *still = wk_renderer_image(r.renderer, WK_PASS_COLOR).pixels;
    double levels = 0.0;
    for (int i = 0; i < BYTES; i++)
        levels += abs(still[i] - after_others[i]);
    CHECK_BETWEEN(mean_of(still), 60.0, 200.0); /* neither black nor burnt out */
    /* Less than the dither, which is one level each way. */
    CHECK_BETWEEN(levels / BYTES, 0.0, 1.0);
    wk_renderer_destroy(r.renderer);
}

static wk_status count_reads(void *user, const wk_grid *grid, float *heights_m, wk_error *err)
{
    (void)err;
    ++*(int *)user;
    for (int i = 0; i < grid->columns * grid->rows; i++)
        heights_m[i] = 500.0f;
    return WK_OK;
}

static void test_terrain_under_a_still_camera_is_read_once(void **state)
{
    int reads = 0;
    wk_scene_set_terrain(*state, &(wk_terrain_source){.read = count_reads,
                                                      .user = &reads,
                                                      .name = "plateau",
                                                      .south_deg = 46.0,
                                                      .north_deg = 47.0,
                                                      .west_deg = 8.0,
                                                      .east_deg = 9.0,
                                                      .resolution_m = 90.0});
    world_with(*state, OPTIONS(TINY, "weather=clear", "at=46.5,8.5", "speed=600"));
    const rig r = rig_for(*state);
    colours_at(r, 0.0);
    const int at_first = reads;
    colours_at(r, 0.5);
    assert_int_equal(reads, at_first);
    strike(r);
}

/* At dusk the light falls by three stops from one metering to the next. An exposure that was held
 * would jump by tens of levels at each, and one that lagged would stray as far from a still's. */
static void test_exposure_follows_dusk_without_a_jump(void **state)
{
    wk_world world = world_with(*state, OPTIONS(TINY, "weather=clear", "at=0,0", "look=0,20",
                                                "speed=1200", "time=2025-03-20T18:10Z"));
    const rig r = rig_for(*state);
    const double before = mean_of(colours_at(r, 0.499));
    CHECK_NEAR(mean_of(colours_at(r, 0.501)), before, 1.0);
    const double between = mean_of(colours_at(r, 0.75));
    wk_sequence_destroy(r.sequence);

    wk_error err;
    world = resolved(*state);
    CHECK_OK(wk_render(r.renderer, &world, &err), &err);
    CHECK_NEAR(between, mean_of(wk_renderer_image(r.renderer, WK_PASS_COLOR).pixels), 8.0);
    wk_renderer_destroy(r.renderer);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCENE_TEST(test_seeking_moves_the_sky_but_not_the_camera),
        SCENE_TEST(test_frames_are_counted),
        cmocka_unit_test(test_curves_do_not_overshoot),
        SCENE_TEST(test_a_frame_after_others_is_a_still),
        SCENE_TEST(test_a_frame_between_keys_is_the_same_alone_and_near_a_still),
        SCENE_TEST(test_terrain_under_a_still_camera_is_read_once),
        SCENE_TEST(test_exposure_follows_dusk_without_a_jump),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
