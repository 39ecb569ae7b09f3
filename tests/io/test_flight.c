/* Camera paths, from their files to the camera. */
#include "base/geodesy.h"
#include "io/scratch.h"
#include "support/scene.h"

#include <welkin/io.h>

#define LINE(points) "{\"type\": \"LineString\", \"coordinates\": [" points "]}"
#define NORTHWARD LINE("[8.5, 46.4, 1000], [8.5, 46.41, 1000], [8.5, 46.5, 1000]")

/* Along a meridian at this latitude, on WGS 84. */
#define M_PER_DEG 111160.0

static wk_status try_flight(wk_scene *scene, const char *text, wk_error *err)
{
    write_text("path", text);
    CHECK_OK(try_options(scene, OPTIONS("flight=path"), err), err);
    const wk_world *world;
    const wk_status status = wk_scene_load(scene, err);
    return status == WK_OK ? wk_scene_resolve(scene, &world, err) : status;
}

static void fly(wk_scene *scene, const char *text)
{
    wk_error err;
    CHECK_OK(try_flight(scene, text, &err), &err);
}

static wk_camera camera_at(wk_scene *scene, double video_s)
{
    wk_scene_seek_video(scene, video_s);
    return resolved(scene).camera;
}

static void test_a_line_is_flown_evenly_in_any_format(void **state)
{
    static const char *const files[] = {
        NORTHWARD,
        "\xef\xbb\xbf{\"type\": \"FeatureCollection\", \"features\": [\r\n"
        "{\"type\": \"Feature\", \"geometry\": {\"type\": \"Point\", \"coordinates\": [0, 0]}},\r\n"
        "{\"type\": \"Feature\", \"geometry\": " NORTHWARD "}]}",
        "<?xml version=\"1.0\"?>\n<gpx xmlns=\"http://www.topografix.com/GPX/1/1\">"
        "<wpt lat=\"0\" lon=\"0\"/><trk><trkseg><trkpt lat=\"46.4\" lon=\"8.5\"/>"
        "<trkpt lat=\"46.4\" lon=\"8.5\"><ele>1000</ele></trkpt></trkseg>"
        "<trkseg><trkpt lon=\"8.5\" lat=\"46.5\"><ele> 1000 </ele></trkpt></trkseg></trk></gpx>",
        "- {time: 0, at: [46.4, 8.5, 1000msl]}\n- {time: 10s, at: '46.5,8.5,1km'}\n",
        "{\"keyframes\": [{\"at\": [46.4, 8.5, 1000]}, {\"at\": [46.5, 8.5, 1000]}]}",
    };
    for (size_t i = 0; i < sizeof files / sizeof *files; i++) {
        fly(*state, files[i]);
        assert_int_equal(wk_scene_film(*state).frame_count, 240);
        for (int second = 0; second < 10; second += 3) {
            const wk_camera camera = camera_at(*state, second);
            CHECK_NEAR(camera.lat_deg, 46.4 + 0.01 * second, 1e-6);
            CHECK_NEAR(camera.altitude_m, 1000.0, 1e-6);
            CHECK_NEAR(degrees_apart(camera.heading_deg, 0.0), 0.0, 0.01);
            CHECK_NEAR(camera.velocity_m_s[0], 0.0, 0.1);
            CHECK_NEAR(camera.velocity_m_s[1], 0.01 * M_PER_DEG, 0.5);
        }
        CHECK_NEAR(camera_at(*state, 99.0).lat_deg, 46.5, 1e-7);
    }
}

static void test_a_corner_is_rounded_about_one_anchor(void **state)
{
    fly(*state, LINE("[179.9, -17, 500], [-179, -17, 500], [-179, -16, 500]"));
    const double anchor_deg = resolved(*state).anchor_lon_deg;
    wk_camera last = camera_at(*state, 0.0);
    const double pace_m_s = hypot(last.velocity_m_s[0], last.velocity_m_s[1]);
    CHECK_NEAR(last.heading_deg, 90.0, 0.3);
    for (int frame = 1; frame < 240; frame++) {
        const wk_camera camera = camera_at(*state, frame / 24.0);
        const double *velocity = camera.velocity_m_s;
        /* The turn is spread over some seconds, so no frame has a twentieth of it. */
        CHECK_BETWEEN(degrees_apart(camera.heading_deg, last.heading_deg), 0.0, 90.0 / 20.0);
        CHECK_NEAR(hypot(velocity[0], velocity[1]), pace_m_s, 0.002 * pace_m_s);
        last = camera;
    }
    CHECK_NEAR(degrees_apart(last.heading_deg, 0.0), 0.0, 0.3);
    CHECK_NEAR(resolved(*state).anchor_lon_deg, anchor_deg, 0.0);
}

static void test_keyframes_are_met_and_a_target_stays_centred(void **state)
{
    fly(*state, "- {time: 1, at: [46.4, 8.5, 100], look: [350, 10], fov: 80}\n"
                "- {time: 3, look: [30, 20, 5]}\n"
                "- {time: 4, at: [46.4, 8.6, 100], look-at: [46.5, 8.5]}\n"
                "- {time: 8, at: [46.5, 8.6, 100], look_at: {lat: 46.5, lon: 8.5}}\n");
    CHECK_NEAR(camera_at(*state, 0.0).heading_deg, 350.0, 1e-9);
    CHECK_NEAR(camera_at(*state, 1.0).fov_deg, 80.0, 1e-9);
    CHECK_BETWEEN(camera_at(*state, 2.0).heading_deg, 5.0, 25.0);
    CHECK_NEAR(camera_at(*state, 2.0).lon_deg, 8.5, 1e-9);
    CHECK_NEAR(camera_at(*state, 3.0).roll_deg, 5.0, 1e-9);
    const wk_camera camera = camera_at(*state, 6.0);
    const wk_offset to =
        wk_project((wk_place){camera.lat_deg, camera.lon_deg}, (wk_place){46.5, 8.5});
    CHECK_NEAR(degrees_apart(camera.heading_deg, atan2(to.east_m, to.north_m) * 180.0 / M_PI), 0.0,
               1e-6);
}

static double ridge_m(double lat_deg)
{
    return 200.0 + 2000.0 * fmax(1.0 - fabs(lat_deg - 46.45) / 0.005, 0.0);
}

static wk_status read_ridge(void *user, const wk_grid *grid, float *heights_m, wk_error *err)
{
    (void)user, (void)err;
    for (int row = 0; row < grid->rows; row++) {
        for (int column = 0; column < grid->columns; column++) {
            double lat_deg, lon_deg;
            wk_grid_position(grid, column, row, &lat_deg, &lon_deg);
            *heights_m++ = (float)ridge_m(lat_deg);
        }
    }
    return WK_OK;
}

static void test_the_camera_climbs_over_a_ridge(void **state)
{
    wk_scene_set_terrain(*state, &(wk_terrain_source){.read = read_ridge,
                                                      .name = "ridge",
                                                      .south_deg = 46.0,
                                                      .north_deg = 47.0,
                                                      .west_deg = 8.0,
                                                      .east_deg = 9.0,
                                                      .resolution_m = 30.0});
    fly(*state, NORTHWARD);
    assert_true(has_note(*state, wk_scene_warning, "--flight: raised by up to 12"));
    double climb_m_s = 0.0;
    for (int step = 0; step <= 1000; step++) {
        const wk_camera camera = camera_at(*state, 0.01 * step);
        CHECK_BETWEEN(camera.altitude_m - ridge_m(camera.lat_deg), 15.0, 2100.0);
        /* The ridge itself rises at 4,000 m/s beneath the camera, from one instant on. */
        CHECK_NEAR(camera.velocity_m_s[2], climb_m_s, 40.0);
        climb_m_s = camera.velocity_m_s[2];
    }
    CHECK_NEAR(camera_at(*state, 1.0).altitude_m, 1000.0, 1e-6);

    wk_error err;
    check_failure(try_flight(*state, LINE("[8.5, 46.4], [9.5, 46.4]"), &err), &err,
                  "--flight 46.4,9.5 is outside the data of ridge");
}

static void test_bad_files_are_refused(void **state)
{
    static const char *const cases[][2] = {
        {"", "path has no points"},
        {"just words", "path:1: not a flight"},
        {LINE("[8, 46]"), "path has one point"},
        {LINE("[8, 46], [8, 46]"), "all points are the same"},
        {LINE("[8, 46], [465000, 5200000]"), "point 2 has latitude 5200000"},
        {LINE("[8, 46], [8, 47, 1e9]"), "point 2 is 1e+09 m high"},
        {LINE("[8, 46], [100, 46]"), "expected at most 2000 km"},
        {"{\"type\": \"Point\", \"coordinates\": [8, 46]}", "expected a LineString"},
        {"{\"type\": \"LineString\", \"coordinates\": [[8, 46],", "not valid GeoJSON"},
        {"<gpx><trk><trkseg><trkpt lat=\"46\"", "not valid GPX"},
        {"<gpx><rte><rtept lat=\"north\" lon=\"8\"/></rte></gpx>", "lat of point 1 is north"},
        {"- {time: 0, look: [0, 0]}", "path:1: the first keyframe has no at"},
        {"- {time: 2, at: [46, 8]}\n- {time: 2}", "path:2: time is 2 s; expected one after"},
        {"- {time: 2, at: [46, 8]}\n- {at: [47, 8]}", "expected all or none"},
        {"- {at: [46, 8], lok: [0, 0]}", "did you mean look"},
    };
    wk_error err;
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        check_failure(try_flight(*state, cases[i][0], &err), &err, cases[i][1]);
    check_failure(wk_scene_set(*state, "at", "46,8", &err), &err, "at conflicts with flight");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCENE_TEST(test_a_line_is_flown_evenly_in_any_format),
        SCENE_TEST(test_a_corner_is_rounded_about_one_anchor),
        SCENE_TEST(test_keyframes_are_met_and_a_target_stays_centred),
        SCENE_TEST(test_the_camera_climbs_over_a_ridge),
        SCENE_TEST(test_bad_files_are_refused),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
