/* Placing the camera on terrain. */
#include "base/geodesy.h"
#include "base/numbers.h"
#include "support/scene.h"

#define PLAIN_M 500.0

/* A plain with one peak and one void, in a diamond whose corners hold no data. Offsets are from
 * its centre. */
typedef struct {
    wk_place centre;
    double peak_m;
    int releases;
} land;

static const wk_offset peak = {3000.0, 2000.0}, hole = {-9000.0, 0.0};

static double land_height_m(const land *self, wk_place place)
{
    const wk_offset at = wk_project(self->centre, place);
    if (fabs(at.east_m) + fabs(at.north_m) > 30e3 ||
        hypot(at.east_m - hole.east_m, at.north_m - hole.north_m) < 400.0)
        return NAN;
    const double from_peak_m = hypot(at.east_m - peak.east_m, at.north_m - peak.north_m);
    return PLAIN_M + self->peak_m * fmax(0.0, 1.0 - from_peak_m / 4000.0);
}

static wk_status read_land(void *user, const wk_grid *grid, float *heights_m, wk_error *err)
{
    (void)err;
    for (int row = 0; row < grid->rows; row++) {
        for (int column = 0; column < grid->columns; column++) {
            wk_place place;
            wk_grid_position(grid, column, row, &place.lat_deg, &place.lon_deg);
            *heights_m++ = (float)land_height_m(user, place);
        }
    }
    return WK_OK;
}

static void release_land(void *user)
{
    ((land *)user)->releases++;
}

/* The land outlives the test, since the scene releases it during tear-down. */
static const land *set_land(wk_scene *scene, wk_place centre, double peak_m)
{
    static land self;
    wk_scene_set_terrain(scene, NULL);
    self = (land){centre, peak_m, 0};
    wk_scene_set_terrain(scene, &(wk_terrain_source){.read = read_land,
                                                     .release = release_land,
                                                     .user = &self,
                                                     .name = "diamond",
                                                     .south_deg = centre.lat_deg - 0.3,
                                                     .north_deg = centre.lat_deg + 0.3,
                                                     .west_deg = centre.lon_deg - 0.4,
                                                     .east_deg = centre.lon_deg + 0.4,
                                                     .resolution_m = 30.0});
    return &self;
}

static void test_heights_are_above_the_ground(void **state)
{
    set_land(*state, (wk_place){47.0, 8.0}, 1500.0);
    const wk_world world = world_with(*state, OPTIONS("at=46.9,8,30"));
    CHECK_NEAR(world.camera.ground_m, PLAIN_M, 0.0);
    CHECK_NEAR(world.camera.altitude_m, PLAIN_M + 30.0, 0.0);
    CHECK_NEAR(world.anchor_lat_deg, 47.0, 1e-9);
    check_unresolvable(*state, OPTIONS("at=46.9,8,499msl"), "below the ground");
}

static void test_outside_is_an_error_but_a_void_is_not(void **state)
{
    set_land(*state, (wk_place){47.0, 8.0}, 1500.0);
    const char *extent = "latitude 46.7000 to 47.3000, longitude 7.6000 to 8.4000";
    check_unresolvable(*state, OPTIONS("at=48,8"), extent);
    check_unresolvable(*state, OPTIONS("at=47.25,8.35"), extent);
    check_unresolvable(*state, OPTIONS("at=47.137,8.2"), extent); /* 300 m past the edge */
    CHECK_NEAR(world_with(*state, OPTIONS("at=47,7.8817")).camera.ground_m, PLAIN_M, 1e-6);

    check_unresolvable(*state, OPTIONS("look-at=48,8"), "give its height above sea level");
    CHECK_BETWEEN(world_with(*state, OPTIONS("look-at=48,8,4000msl")).camera.pitch_deg, 1.0, 2.0);
}

static void test_across_the_antimeridian(void **state)
{
    set_land(*state, (wk_place){-17.0, 180.0}, 1500.0);
    CHECK_NEAR(world_with(*state, OPTIONS("at=-17.1,-179.9")).camera.ground_m, PLAIN_M, 0.0);
    CHECK_NEAR(world_with(*state, OPTIONS("at=-17.1,179.9")).camera.ground_m, PLAIN_M, 0.0);
    check_unresolvable(*state, OPTIONS("at=-17,0"), "179.6000 to -179.6000");
}

static double heading_to_peak_deg(const land *self, const wk_camera *camera)
{
    const wk_offset to =
        wk_project((wk_place){camera->lat_deg, camera->lon_deg}, wk_unproject(self->centre, peak));
    return atan2(to.east_m, to.north_m) / WK_RAD_PER_DEG;
}

static void test_found_view_faces_the_peak_and_not_the_sun(void **state)
{
    const land *self = set_land(*state, (wk_place){47.0, 8.0}, 1500.0);
    for (int azimuth_deg = 0; azimuth_deg < 360; azimuth_deg += 72) {
        char sun[32];
        snprintf(sun, sizeof sun, "sun=%d,15", azimuth_deg);
        const wk_camera camera = world_with(*state, OPTIONS(sun)).camera;
        CHECK_NEAR(degrees_apart(camera.heading_deg, heading_to_peak_deg(self, &camera)), 0.0, 1.0);
        CHECK_BETWEEN(degrees_apart(camera.heading_deg, azimuth_deg), 60.0, 180.0);
        CHECK_BETWEEN(camera.pitch_deg, 4.0, 14.0);
    }
}

static void test_placed_camera_faces_the_peak(void **state)
{
    const land *self = set_land(*state, (wk_place){47.0, 8.0}, 1500.0);
    const wk_camera camera = world_with(*state, OPTIONS("at=46.9,8")).camera;
    CHECK_NEAR(degrees_apart(camera.heading_deg, heading_to_peak_deg(self, &camera)), 0.0, 3.0);
}

static void test_level_terrain_and_maps_use_the_middle(void **state)
{
    set_land(*state, (wk_place){47.0, 8.0}, 0.0);
    wk_camera camera = resolved(*state).camera;
    CHECK_NEAR(camera.lat_deg, 47.0, 1e-6);
    CHECK_NEAR(camera.pitch_deg, 12.0, 0.0);
    set_land(*state, (wk_place){47.0, 8.0}, 1500.0);
    camera = world_with(*state, OPTIONS("projection=map")).camera;
    CHECK_NEAR(camera.lat_deg, 47.0, 1e-6);
    CHECK_NEAR(camera.lon_deg, 8.0, 1e-6);
}

/* Zurich airport is at 47.46 N, 8.55 E; Geneva's is 230 km away. */
static void test_station_is_the_nearest_and_holds_the_camera_if_inside(void **state)
{
    set_land(*state, (wk_place){47.5, 8.6}, 1500.0);
    wk_world world = world_with(*state, OPTIONS("weather=LSGG 211420Z 9999 FEW030"));
    CHECK_BETWEEN(world.camera.lat_deg, 47.2, 47.8);
    world = world_with(*state, OPTIONS("weather=LSZH 211420Z 9999 SCT030"));
    assert_string_equal(world.weather.station, "LSZH");
    CHECK_NEAR(world.camera.lat_deg, 47.46, 0.02);
    CHECK_NEAR(world.camera.altitude_m, PLAIN_M + 2.0, 0.0);
}

static void test_source_is_released_once(void **state)
{
    const land *self = set_land(*state, (wk_place){47.0, 8.0}, 0.0);
    assert_null(world_with(*state, OPTIONS("terrain=flat")).terrain);
    wk_scene_set_terrain(*state, NULL);
    assert_int_equal(self->releases, 1);
    check_unresolvable(*state, OPTIONS("terrain=alps.tif"), "wk_scene_load");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCENE_TEST(test_heights_are_above_the_ground),
        SCENE_TEST(test_outside_is_an_error_but_a_void_is_not),
        SCENE_TEST(test_across_the_antimeridian),
        SCENE_TEST(test_found_view_faces_the_peak_and_not_the_sun),
        SCENE_TEST(test_placed_camera_faces_the_peak),
        SCENE_TEST(test_level_terrain_and_maps_use_the_middle),
        SCENE_TEST(test_station_is_the_nearest_and_holds_the_camera_if_inside),
        SCENE_TEST(test_source_is_released_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
