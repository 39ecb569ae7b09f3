/* When impostors are painted again, what they cost in truth and memory, and a host's quads. */
#include "../../examples/quad_host.h"
#include "base/numbers.h"
#include "render/renderer.h"
#include "support/splatted.h"

#define HEAP_PARTICLES 200
#define RING 12

typedef struct fixture {
    wk_scene *scene;
    wk_renderer *renderer;
    wk_world world;
    host screen;
} fixture;

/* A cloud 2 km to the north, then a ring of them farther out. */
static int set_up(void **state)
{
    static wk_cloud_particle particles[(RING + 1) * HEAP_PARTICLES];
    unsigned short seed[3] = {3, 1, 4};
    for (int i = 0; i <= RING; i++) {
        const double bearing = 2.0 * WK_PI * i / RING, out_m = i ? 3500.0 : 2000.0;
        fill_heap(
            (heap){out_m * sin(bearing), out_m * cos(bearing), 1100.0, 400.0, HEAP_PARTICLES, i},
            seed, particles + (ptrdiff_t)i * HEAP_PARTICLES);
    }
    fixture *f = *state = calloc(1, sizeof *f);
    if (!f || wk_scene_create(&f->scene, NULL) ||
        wk_renderer_create(&(wk_renderer_desc){WK_DEVICE_CPU, 1}, &f->renderer, NULL))
        return 1;
    wk_renderer_keep_work(f->renderer, true);
    set_stage(f->scene);
    add_particles(f->scene, particles, WK_COUNT(particles), "draw=particles");
    f->world = world_with(f->scene, OPTIONS("quality=live", "look=0,12", "fov=40"));
    f->world.passes = 1u << WK_PASS_COLOR | 1u << WK_PASS_RADIANCE;
    f->screen = (host){.width = WIDTH, .height = HEIGHT};
    return 0;
}

static int tear_down(void **state)
{
    fixture *f = *state;
    host_release(&f->screen);
    wk_renderer_destroy(f->renderer);
    wk_scene_destroy(f->scene);
    free(f);
    return 0;
}

static wk_impostor_stats draw(fixture *f)
{
    wk_error err;
    CHECK_OK(wk_render(f->renderer, &f->world, &err), &err);
    return wk_renderer_impostor_stats(f->renderer);
}

static wk_impostor_list hand_over(fixture *f, const wk_impostor_object *objects, int count)
{
    wk_error err;
    wk_impostor_list list;
    CHECK_OK(wk_renderer_list_impostors(f->renderer, &f->world, objects, count, &list, &err), &err);
    assert_true(host_take_changes(&f->screen, &list));
    return list;
}

static void reset(fixture *f, wk_impostor_desc desc)
{
    wk_error err;
    CHECK_OK(wk_renderer_reset_impostors(f->renderer, &desc, &err), &err);
}

/* Of the live picture, against splats. */
static double likeness_db(fixture *f)
{
    unsigned char live[3 * PIXELS];
    draw(f);
    wk_image image = wk_renderer_image(f->renderer, WK_PASS_COLOR);
    image.pixels = memcpy(live, image.pixels, sizeof live);
    f->world.quality = WK_QUALITY_DRAFT;
    draw(f);
    f->world.quality = WK_QUALITY_LIVE;
    return decibels_of(mean_square_error(image, wk_renderer_image(f->renderer, WK_PASS_COLOR)));
}

/* Paints anew, and gives the camera to move. */
static wk_camera *start_over(fixture *f, double angle_deg)
{
    reset(f, (wk_impostor_desc){.angle_deg = angle_deg, .light_share = 0.2});
    assert_int_equal(draw(f).painted, 2);
    return &f->world.camera;
}

/* Only the near cloud and the one behind it are in view. */
static void test_each_bound_calls_for_a_new_picture(void **state)
{
    fixture *f = *state;
    wk_camera *camera = start_over(f, 2.0);
    camera->pitch_deg -= 1.0;
    camera->altitude_m += 2000.0 * tan(1.6 * WK_RAD_PER_DEG);
    assert_int_equal(draw(f).painted, 0);
    camera->altitude_m += 2000.0 * tan(0.6 * WK_RAD_PER_DEG);
    assert_int_equal(draw(f).painted, 1);

    /* The near cloud's rim, some 900 m from its centre, sees the eye turn by 1 degree in 75 m. */
    start_over(f, 1.0)->lat_deg = 30.0 / M_PER_DEG;
    assert_int_equal(draw(f).painted, 0);
    camera->lat_deg = 100.0 / M_PER_DEG;
    assert_int_equal(draw(f).painted, 1);

    start_over(f, 2.0)->fov_deg = 38.0;
    f->world.sun.elevation_deg += 0.55;
    assert_int_equal(draw(f).painted, 0);
    f->world.sun.elevation_deg += 0.55;
    assert_int_equal(draw(f).painted, 2);
    f->world.weather.air_visibility_m = f->world.weather.haze_top_m = 3000.0;
    assert_int_equal(draw(f).painted, 2);
    camera->fov_deg = 30.0; /* the near cloud's particles are too soft to show finer pixels */
    assert_int_equal(draw(f).painted, 1);
}

/* Toward the cloud, through it and out again, with the head turning. */
static void test_flight_through_a_cloud_stays_true(void **state)
{
    fixture *f = *state;
    f->world.camera.altitude_m = 1300.0;
    f->world.camera.pitch_deg = 0.0;
    for (int leg = 0; leg < 6; leg++) {
        f->world.camera.lat_deg = (500.0 + 420.0 * leg) / M_PER_DEG;
        f->world.camera.heading_deg = 8.0 * leg - 16.0;
        assert_true(draw(f).painted > 0);
        f->world.camera.lat_deg += 2.0 / M_PER_DEG;
        f->world.camera.heading_deg += 0.3;
        assert_int_equal(draw(f).painted, 0);
        CHECK_BETWEEN(likeness_db(f), 38.0, 200.0);
    }
}

/* From above, with the near cloud half sunk in the ground. */
static void test_ground_within_a_cloud_slices_it(void **state)
{
    fixture *f = *state;
    f->world.camera.altitude_m = 2000.0;
    f->world.camera.pitch_deg = -20.0;
    f->world.camera.fov_deg = 30.0;
    const int whole = hand_over(f, NULL, 0).count;
    f->world.camera.ground_m = 1250.0;
    f->world.ground_albedo = 0.1;
    reset(f, (wk_impostor_desc){0});
    assert_true(hand_over(f, NULL, 0).count > 2 * whole);
    CHECK_BETWEEN(likeness_db(f), 35.0, 200.0);
}

static void test_other_qualities_keep_no_history(void **state)
{
    fixture *f = *state;
    draw(f);
    f->world.sun.azimuth_deg += 0.05;
    f->world.camera.altitude_m += 3.0;
    f->world.quality = WK_QUALITY_DRAFT;
    draw(f);
    float *alone = draw_floats(f->world, WK_PASS_RADIANCE);
    assert_memory_equal(alone, wk_renderer_image(f->renderer, WK_PASS_RADIANCE).pixels,
                        sizeof(float) * 3 * PIXELS);
    free(alone);
}

static int textures_held(const host *screen)
{
    int count = 0;
    for (int slot = 0; slot < HOST_TEXTURES; slot++)
        count += screen->textures[slot].id != 0;
    return count;
}

static void test_budget_evicts_and_then_coarsens(void **state)
{
    fixture *f = *state;
    const size_t budget = (size_t)128 << 10;
    reset(f, (wk_impostor_desc){.budget_bytes = budget});
    f->world.camera.width = 320;
    int evicted = 0, painted = 0;
    for (int turn = 0; turn < RING; turn++) {
        f->world.camera.heading_deg = 360.0 * turn / RING;
        hand_over(f, NULL, 0);
        const wk_impostor_stats stats = wk_renderer_impostor_stats(f->renderer);
        assert_true(stats.bytes <= budget && stats.coarseness == 1.0);
        evicted += stats.evicted;
        painted += stats.painted;
    }
    assert_true(evicted > 0);
    assert_int_equal(textures_held(&f->screen), painted - evicted);
    f->world.camera.heading_deg -= 360.0 / RING;
    assert_int_equal(draw(f).painted, 0); /* the last to be seen were kept */

    reset(f, (wk_impostor_desc){.budget_bytes = budget / 2});
    f->world.camera.fov_deg = 140.0;
    f->world.camera.width = 2000;
    f->world.camera.heading_deg = f->world.camera.pitch_deg = 0.0;
    const wk_impostor_list list = hand_over(f, NULL, 0);
    const wk_impostor_stats stats = wk_renderer_impostor_stats(f->renderer);
    assert_true(stats.bytes <= budget / 2 && stats.coarseness > 1.0 && list.count >= 6);
    assert_int_equal(textures_held(&f->screen), list.count);
}

/* In a vacuum, where the host need draw no sky. Only the filter between texels differs. */
static void check_quads(fixture *f, const wk_impostor_list *list)
{
    float pixels[3 * PIXELS] = {0.0f};
    f->screen.pixels = pixels;
    host_aim(&f->screen, &f->world.camera);
    for (int i = 0; i < list->count; i++)
        host_draw_quad(&f->screen, &list->quads[i]);
    f->screen.pixels = NULL;
    draw(f);
    const float *own = wk_renderer_image(f->renderer, WK_PASS_RADIANCE).pixels;
    double error = 0.0, peak = 0.0;
    for (int i = 0; i < 3 * PIXELS; i++) {
        error += pow(pixels[i] - own[i], 2.0) / (3 * PIXELS);
        peak = fmax(peak, own[i]);
    }
    CHECK_BETWEEN(peak, 0.01, 1.0);
    CHECK_BETWEEN(10.0 * log10(peak * peak / error), 38.0, 200.0);
}

static void test_quads_reproduce_the_picture(void **state)
{
    fixture *f = *state;
    f->world.sky = WK_SKY_NONE;
    f->world.camera.fov_deg = 80.0;
    wk_impostor_list list = hand_over(f, NULL, 0);
    assert_int_equal(list.count, 4);
    check_quads(f, &list);

    f->world.camera.heading_deg = 3.0;
    f->world.camera.altitude_m += 10.0;
    list = hand_over(f, NULL, 0);
    for (int i = 0; i < list.count; i++)
        assert_null(list.quads[i].pixels);
    check_quads(f, &list);

    f->world.camera.lat_deg = 1700.0 / M_PER_DEG;
    f->world.camera.altitude_m = 1300.0;
    list = hand_over(f, NULL, 0);
    check_quads(f, &list);
}

static void test_object_within_a_cloud_splits_it(void **state)
{
    fixture *f = *state;
    f->world.sky = WK_SKY_NONE;
    f->world.camera.altitude_m = 1300.0;
    f->world.camera.pitch_deg = 0.0;
    wk_impostor_object aircraft = {{30.0, 1950.0, 0.0}, 120.0};
    wk_impostor_list list = hand_over(f, &aircraft, 1);
    assert_int_equal(list.count, 3);
    for (int i = 1; i < 3; i++) {
        const double north_m =
            0.5 * (list.quads[i].corners_m[0][1] + list.quads[i].corners_m[2][1]);
        CHECK_BETWEEN((north_m - 1950.0) * (i == 1 ? 1.0 : -1.0), 110.0, 400.0);
    }
    check_quads(f, &list);

    hand_over(f, &aircraft, 1);
    aircraft.centre_m[1] += 5.0;
    assert_null(hand_over(f, &aircraft, 1).quads[2].pixels);
    aircraft.centre_m[1] += 100.0;
    assert_non_null(hand_over(f, &aircraft, 1).quads[2].pixels);
    list = hand_over(f, NULL, 0);
    assert_true(list.count == 2 && list.dropped_count == 1);
}

static void test_bad_arguments_are_named(void **state)
{
    fixture *f = *state;
    wk_error err;
    wk_impostor_list list;
    const wk_impostor_desc descs[] = {
        {.angle_deg = NAN}, {.light_share = 2.0}, {.budget_bytes = 9}};
    const char *const parts[] = {"angle_deg is nan", "light_share is 2", "budget_bytes is 9"};
    for (int i = 0; i < WK_COUNT(descs); i++)
        check_failure(wk_renderer_reset_impostors(f->renderer, &descs[i], &err), &err, parts[i]);
    const wk_impostor_object object = {.radius_m = -1.0};
    check_failure(wk_renderer_list_impostors(f->renderer, &f->world, &object, 1, &list, &err), &err,
                  "radius of -1");
    f->world.camera.projection = WK_FISHEYE;
    check_failure(wk_renderer_list_impostors(f->renderer, &f->world, NULL, 0, &list, &err), &err,
                  "projection is fisheye");
}

#define TEST(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(test_each_bound_calls_for_a_new_picture), TEST(test_flight_through_a_cloud_stays_true),
        TEST(test_ground_within_a_cloud_slices_it),    TEST(test_other_qualities_keep_no_history),
        TEST(test_budget_evicts_and_then_coarsens),    TEST(test_quads_reproduce_the_picture),
        TEST(test_object_within_a_cloud_splits_it),    TEST(test_bad_arguments_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
