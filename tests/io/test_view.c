/* The viewer, as far as it needs no window. */
#include "io/scratch.h"
#include "support/scene.h"
#include "view/album.h"
#include "view/input.h"
#include "view/pace.h"
#include "view/watch.h"

#include <sys/stat.h>

#define WIDTH 32
#define HEIGHT 18

static wk_status read_file(const void *path, wk_scene *scene, wk_error *err)
{
    return wk_scene_read(scene, path, err);
}

static void open_stage(stage *s, const char *path, const char *text)
{
    wk_error err;
    if (text)
        write_text(path, text);
    CHECK_OK(stage_open(s, (scene_source){read_file, path, path}, &err), &err);
}

static void turn(stage *s, dial d, double value)
{
    wk_error err;
    CHECK_OK(stage_turn_dial(s, d, value, &err), &err);
}

static wk_status hold(stage *s, axis a, double held_s, wk_error *err)
{
    steering steered = {0};
    steered.held_s[a] = held_s;
    return stage_advance(s, &steered, 1.0, 1.0, err);
}

static int preset_choice(const char *name)
{
    int index = 0;
    while (strcmp(wk_preset_name(index), name) != 0)
        index++;
    return index + 1;
}

static void test_a_key_flies_as_far_at_any_frame_rate(void **state)
{
    (void)state;
    for (int fps = 1; fps <= 100; fps *= 10) {
        helm h = {.wanted = {[AXIS_FORWARD] = 1.0}};
        double held_s = 0.0;
        for (int frame = 1; frame <= 4 * fps; frame++) {
            held_s += helm_take(&h, (double)frame / fps).held_s[AXIS_FORWARD];
            h.wanted[AXIS_FORWARD] = frame < 2 * fps;
        }
        CHECK_NEAR(held_s, 2.0, 0.002);
        const steering after = helm_take(&h, 5.0);
        assert_false(is_steered(&after));
    }
}

/* Frames cost a fixed part and a part by their pixels, with noise and a hitch now and then. */
static void test_the_pace_settles_within_its_budget(void **state)
{
    (void)state;
    uint64_t seed = 1;
    pace p = pace_for(30.0);
    static const double pixels_s[] = {0.1, 0.045, 0.008};
    for (int i = 0; i < COUNT(pixels_s); i++) {
        int changes = 0;
        double cost_s = 0.0;
        for (int frame = 0; frame < 1800; frame++) {
            const fineness was = pace_fineness(&p);
            cost_s = 0.004 + pixels_s[i] * was.scale * was.scale * was.effort;
            pace_note(&p, cost_s * (0.9 + 0.2 * test_random(&seed)) * (frame % 50 ? 1.0 : 6.0));
            changes += frame > 600 && pace_fineness(&p).scale != was.scale;
        }
        CHECK_BETWEEN(30.0 * cost_s, 0.5, 1.2);
        assert_int_equal(changes, 0);
    }
    CHECK_NEAR(pace_fineness(&p).scale, 1.0, 0.0);
}

static void press(controls *c, const news *n, orders *o, SDL_Scancode place, SDL_Keycode key)
{
    SDL_Event event = {.key = {.type = SDL_KEYDOWN, .keysym = {place, key, 0, 0}}};
    take_event(c, &event, n, o, 0.0);
    event.type = SDL_KEYUP;
    take_event(c, &event, n, o, 0.0);
}

static void click(controls *c, const news *n, orders *o, box target)
{
    SDL_Event event = {.button = {.type = SDL_MOUSEBUTTONDOWN,
                                  .button = SDL_BUTTON_LEFT,
                                  .x = target.x + target.width / 2,
                                  .y = target.y + target.height / 2}};
    take_event(c, &event, n, o, 0.0);
    event.type = SDL_MOUSEBUTTONUP;
    take_event(c, &event, n, o, 0.0);
}

static void test_keys_and_the_mouse_work_the_panel(void **state)
{
    (void)state;
    for (int height = 360; height <= 2160; height *= 2) {
        controls c = controls_for(height * 16 / 9, height);
        const news n = {.readings = {.values = {[DIAL_COVER] = 0.38}, .last_s = 86340.0}};
        orders o = {.wishes = {NAN, NAN, NAN, NAN, NAN, NAN, NAN, NAN, NAN}};
        press(&c, &n, &o, SDL_SCANCODE_4, SDLK_4);
        press(&c, &n, &o, SDL_SCANCODE_RIGHT, SDLK_RIGHT);
        press(&c, &n, &o, SDL_SCANCODE_RIGHT, SDLK_RIGHT);
        CHECK_NEAR(o.wishes[DIAL_COVER], 0.45, 1e-9);

        click(&c, &n, &o, c.layout.controls[DIAL_TIME]);
        CHECK_NEAR(o.wishes[DIAL_TIME], 12 * 3600.0, 300.0);
        click(&c, &n, &o, c.layout.controls[DIAL_WEATHER]);
        const box last = choice_box(&c.layout, DIAL_WEATHER, preset_choice("blizzard"));
        assert_true(last.x + last.width <= c.layout.width && last.y + last.height <= height);
        click(&c, &n, &o, last);
        assert_string_equal(dial_phrase(&n.readings, DIAL_WEATHER, o.wishes[DIAL_WEATHER]).text,
                            "Blizzard");

        click(&c, &n, &o, c.layout.buttons[BUTTON_REFINE]);
        assert_true(o.refines);
        press(&c, &n, &o, SDL_SCANCODE_W, SDLK_w);
        assert_false(o.refines || o.quits);
    }
}

static void test_the_dials_change_the_weather_and_give_it_back(void **state)
{
    (void)state;
    wk_error err;
    stage s;
    write_text("zurich.txt", "LSZH 211420Z 24012KT 9999 SCT040 21/15 Q1015\n");
    open_stage(&s, "dials.yaml", "weather: zurich.txt\ntime: 2025-06-21T16:20+02:00\n");
    const wk_weather given = s.world.weather;
    const readings first = stage_readings(&s);
    assert_string_equal(dial_phrase(&first, DIAL_TIME, s.world.time_s).text, "21 Jun 16:20 UTC+2");

    turn(&s, DIAL_TIME, dial_value_at(&first, DIAL_TIME, 0.0));
    CHECK_BETWEEN(s.world.sun.elevation_deg, -19.0, -15.0);
    turn(&s, DIAL_COVER, 0.8);
    turn(&s, DIAL_WIND_SPEED, 20.0);
    CHECK_NEAR(s.world.weather.total_cover, 0.8, 1e-6);
    CHECK_NEAR(s.world.weather.wind_from_deg, 240.0, 0.0);
    CHECK_NEAR(s.world.weather.wind_speed_m_s, 20.0, 0.0);
    turn(&s, DIAL_RAIN, 5.0);
    CHECK_NEAR(s.world.weather.precipitation_mm_h, 5.0, 0.0);

    turn(&s, DIAL_WEATHER, preset_choice("clear"));
    assert_int_equal(s.world.weather.layer_count, 0);
    CHECK_NEAR(s.world.camera.lat_deg, given.station_lat_deg, 0.0);
    CHECK_NEAR(s.world.camera.altitude_m - s.world.camera.ground_m, 2.0, 1e-9);
    check_failure(stage_turn_dial(&s, DIAL_RAIN, 1e4, &err), &err, "rain is 10000");
    assert_false(stage_readings(&s).is_edited[DIAL_RAIN]);

    turn(&s, DIAL_WEATHER, AS_GIVEN);
    CHECK_NEAR(s.world.weather.layers[0].base_m, given.layers[0].base_m, 0.0);
    CHECK_NEAR(s.world.weather.total_cover, given.total_cover, 0.0);
    turn(&s, DIAL_MODEL, 2);
    assert_int_equal(s.world.weather.layer_count, 1);
    assert_string_equal(s.world.weather.layers[0].volume.model, "sheet");
    stage_close(&s);
}

static void test_a_forecast_is_scrubbed_within_its_times(void **state)
{
    (void)state;
    wk_error err;
    stage s;
    open_stage(&s, "taf.yaml",
               "weather: TAF LSZH 211100Z 2112/2212 24010KT 9999 FEW030 FM211800 27015KT 6000 RA "
               "OVC015\nspeed: 3600\n");
    const readings r = stage_readings(&s);
    assert_true(r.is_forecast);
    CHECK_NEAR(r.last_s - r.first_s, 24 * 3600.0, 0.0);
    assert_int_equal(s.world.weather.precipitation, WK_PRECIPITATION_NONE);
    turn(&s, DIAL_TIME, r.last_s - 600.0);
    assert_int_equal(s.world.weather.precipitation, WK_RAIN);
    CHECK_OK(hold(&s, AXIS_UP, 0.0, &err), &err);
    CHECK_NEAR(s.world.time_s, r.last_s, 0.0);
    stage_close(&s);
}

static void test_a_broken_file_leaves_the_scene_and_a_good_one_the_camera(void **state)
{
    (void)state;
    wk_error err;
    stage s;
    open_stage(&s, "edited.yaml", "weather: fair\nat: 47,8\n");
    watch w = watch_file("edited.yaml");
    CHECK_OK(hold(&s, AXIS_UP, 10.0, &err), &err);
    const double altitude_m = s.world.camera.altitude_m;
    assert_false(watch_has_news(&w, 1.0));

    write_text("edited.yaml", "weather: overcast\nat: 47,8\nfov: wide\n");
    assert_false(watch_has_news(&w, 2.0));
    assert_true(watch_has_news(&w, 3.0));
    assert_false(watch_has_news(&w, 4.0));
    check_failure(stage_reload(&s, &err), &err, "edited.yaml:3: fov is wide");
    assert_int_equal(s.world.weather.layers[0].genus, WK_CUMULUS);

    write_text("edited.yaml", "weather: overcast\nat: 47,8\n");
    CHECK_OK(stage_reload(&s, &err), &err);
    assert_int_equal(s.world.weather.layers[0].genus, WK_STRATOCUMULUS);
    CHECK_NEAR(s.world.camera.altitude_m, altitude_m, 0.0);
    write_text("edited.yaml", "weather: overcast\nat: 47,8,7\n");
    CHECK_OK(stage_reload(&s, &err), &err);
    CHECK_NEAR(s.world.camera.altitude_m, 7.0, 0.0);
    stage_close(&s);
}

/* 11 km of land that rises by 100 m a kilometre to the north, in a folder apart from the saved
 * files. */
static void open_hillside(stage *s)
{
    mkdir("in", 0700);
    mkdir("out", 0700);
    FILE *file = fopen("in/hill.asc", "w");
    assert_non_null(file);
    fputs("ncols 11\nnrows 11\nxllcorner 8\nyllcorner 47\ncellsize 0.009\n", file);
    for (int i = 0; i < 11 * 11; i++)
        fprintf(file, "%d\n", 1500 - i / 11 * 100);
    fclose(file);
    open_stage(s, "in/hill.yaml",
               "terrain: hill.asc\nterrain-crs: EPSG:4326\nat: 47.02,8.05\nlook: 0,0\n"
               "weather: showers\nspeed: 60\nquality: draft\ntitle: 'null'\ncaption: true\n"
               "output: ../out/hill.mp4\nduration: 5\n");
}

static void draw_depths(wk_world world, float depths[WIDTH * HEIGHT])
{
    wk_error err;
    wk_renderer *renderer;
    CHECK_OK(wk_renderer_create(&(wk_renderer_desc){WK_DEVICE_CPU, 0}, &renderer, &err), &err);
    world.passes = 1u << WK_PASS_CLOUD_OPTICAL_DEPTH;
    CHECK_OK(wk_render(renderer, &world, &err), &err);
    memcpy(depths, wk_renderer_image(renderer, WK_PASS_CLOUD_OPTICAL_DEPTH).pixels,
           sizeof *depths * WIDTH * HEIGHT);
    wk_renderer_destroy(renderer);
}

static wk_world read_saved(wk_scene *scene, const char *path)
{
    wk_error err;
    CHECK_OK(wk_scene_read(scene, path, &err), &err);
    CHECK_OK(wk_scene_load(scene, &err), &err);
    return resolved(scene);
}

static void test_a_saved_scene_is_drawn_the_same(void **state)
{
    wk_error err;
    stage s;
    open_hillside(&s);
    CHECK_OK(hold(&s, AXIS_FORWARD, 200.0, &err), &err);
    CHECK_NEAR(s.world.camera.altitude_m - s.world.camera.ground_m, 2.0, 0.1);
    check_failure(hold(&s, AXIS_FORWARD, 1e4, &err), &err, "The terrain ends here");
    CHECK_OK(hold(&s, AXIS_TILT, 0.4, &err), &err);
    turn(&s, DIAL_COVER, 0.6);

    write_text("out/hill-001.yaml", "mine");
    const framing frame = {WIDTH, HEIGHT, false};
    saved file;
    CHECK_OK(album_add_scene(&s, frame, &file, &err), &err);
    check_contains(file.path, "out/hill-002.yaml");
    const wk_world read = read_saved(*state, "out/hill-002.yaml");
    assert_string_equal(wk_scene_get(*state, "title", 0), "null");
    assert_int_equal(wk_scene_film(*state).frame_count, 0);

    wk_world seen;
    float depths[2][WIDTH * HEIGHT];
    CHECK_OK(album_compose(&s, frame, &seen, &err), &err);
    draw_depths(seen, depths[0]);
    draw_depths(read, depths[1]);
    assert_memory_equal(depths[0], depths[1], sizeof depths[0]);
    assert_true(depths[0][0] != depths[0][WIDTH - 1]);
    stage_close(&s);
}

static void test_a_saved_flight_is_flown_the_same(void **state)
{
    wk_error err;
    stage s;
    track flown = {0};
    wk_camera cameras[90];
    open_hillside(&s);
    for (int i = 0; i < COUNT(cameras); i++) {
        const double step_s = i < 30 ? 0.0 : 1.0 / 30.0;
        const steering steered = {.held_s = {step_s, 0.0, step_s, -0.3 * step_s}};
        CHECK_OK(stage_advance(&s, &steered, 1.0 / 30.0, 1.0 / 30.0, &err), &err);
        cameras[i] = s.now.camera;
        assert_true(track_note(&flown, &cameras[i], 1.0 / 30.0));
    }
    CHECK_BETWEEN(flown.count, 8, 14);
    saved flight, scene;
    CHECK_OK(album_add_flight(&s, (framing){WIDTH, HEIGHT, false}, &flown, &flight, &scene, &err),
             &err);
    read_saved(*state, scene.path);
    for (int i = 0; i < COUNT(cameras); i++) {
        wk_scene_seek_video(*state, i / 30.0);
        const wk_camera camera = resolved(*state).camera;
        CHECK_NEAR(camera.lat_deg, cameras[i].lat_deg, 1e-5);
        CHECK_NEAR(camera.altitude_m, cameras[i].altitude_m, 1.0);
        CHECK_NEAR(degrees_apart(camera.heading_deg, cameras[i].heading_deg), 0.0, 1.0);
    }
    CHECK_NEAR(resolved(*state).time_s, s.world.time_s, 0.1);
    track_clear(&flown);
    stage_close(&s);
}

static bool stop_at(void *context, int samples, int wanted)
{
    assert_in_range(samples, 0, wanted);
    return samples < *(int *)context;
}

/* Rounds must be independent, to be worth as much as their samples traced at once. */
static void test_a_refinement_converges_and_can_be_stopped(void **state)
{
    wk_error err;
    wk_renderer *renderer;
    wk_world world =
        world_with(*state, OPTIONS("weather=clear", "at=47,8", "look=0,40", "size=32x18",
                                   "lighting=path", "samples=400", "pass=radiance"));
    CHECK_OK(wk_renderer_create(&(wk_renderer_desc){WK_DEVICE_CPU, 0}, &renderer, &err), &err);
    CHECK_OK(wk_render(renderer, &world, &err), &err);
    float exact[WIDTH * HEIGHT][3];
    memcpy(exact, wk_renderer_image(renderer, WK_PASS_RADIANCE).pixels, sizeof exact);

    double variances[2] = {0.0, 0.0};
    int samples = 67;
    world.seed = 1;
    for (int is_refined = 0; is_refined < 2; is_refined++) {
        world.samples = is_refined ? 400 : samples;
        wk_renderer_set_refinement(renderer, is_refined ? stop_at : NULL, &samples);
        CHECK_OK(wk_render(renderer, &world, &err), &err);
        assert_int_equal(wk_renderer_stats(renderer)->noise.samples, samples);
        const float *got = wk_renderer_image(renderer, WK_PASS_RADIANCE).pixels;
        for (int p = 0; p < WIDTH * HEIGHT; p++)
            variances[is_refined] += pow(got[3 * p + 1] - exact[p][1], 2.0);
    }
    CHECK_BETWEEN(variances[1] / variances[0], 0.6, 1.6);
    wk_renderer_destroy(renderer);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_a_key_flies_as_far_at_any_frame_rate),
        cmocka_unit_test(test_the_pace_settles_within_its_budget),
        cmocka_unit_test(test_keys_and_the_mouse_work_the_panel),
        cmocka_unit_test(test_the_dials_change_the_weather_and_give_it_back),
        cmocka_unit_test(test_a_forecast_is_scrubbed_within_its_times),
        cmocka_unit_test(test_a_broken_file_leaves_the_scene_and_a_good_one_the_camera),
        SCENE_TEST(test_a_saved_scene_is_drawn_the_same),
        SCENE_TEST(test_a_saved_flight_is_flown_the_same),
        SCENE_TEST(test_a_refinement_converges_and_can_be_stopped),
    };
    void *folder;
    if (enter_scratch(&folder) != 0)
        return 1;
    const int failures = cmocka_run_group_tests(tests, NULL, NULL);
    return leave_scratch(&folder) || failures;
}
