/* A host's frame: its cameras, its depth and its switches, against geometry and physics. */
#include "support/allocations.h"
#include "support/host.h"
#include "support/render.h"

#include <pthread.h>

static layer first, second, third;
static float depths[PIXELS];

static void test_with_nothing_of_the_hosts_it_is_our_own_picture(void **state)
{
    const stage *s = *state;
    const wk_host_view view = view_with(s, OPTIONS(PLACE, CUMULUS, "look=130,10,25"));
    float *own = draw_floats(resolved(s->scene), WK_PASS_RADIANCE);
    draw_layer(s, view, &first);
    /* The radiance has 12 bits of mantissa. */
    CHECK_BETWEEN(difference(first.radiance, own, 3 * PIXELS), 0.0, 2e-4);
    free(own);
    for (int i = 0; i < PIXELS; i++)
        assert_true(first.transmittance[i][1] == 0.0f);
}

static double dot(const double a[3], const double b[3])
{
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

/* The centre of what is far brighter than the sky. */
static void find_sun(const layer *picture, double *column, double *row)
{
    double sum = *column = *row = 0.0;
    for (int y = 0; y < HEIGHT; y++) {
        for (int x = 0; x < WIDTH; x++) {
            const double weight = fmax(picture->radiance[y * WIDTH + x][1] - 1e6, 0.0);
            sum += weight;
            *column += weight * (x + 0.5);
            *row += weight * (y + 0.5);
        }
    }
    *column /= sum;
    *row /= sum;
}

/* A pixel here is 0.15 to 0.4 degrees, and refraction would move the lowest suns by one. */
static void test_the_sun_falls_on_its_pixel_in_any_frustum(void **state)
{
    const stage *s = *state;
    const double azimuth = 200.0 * WK_RAD_PER_DEG, elevation = 3.0 * WK_RAD_PER_DEG;
    const double sun[3] = {sin(azimuth) * cos(elevation), cos(azimuth) * cos(elevation),
                           sin(elevation)};
    uint64_t seed = 7;
    for (int round = 0; round < 4; round++) {
        char look[64];
        snprintf(look, sizeof look, "look=%f,%f,%f", 170.0 + 60.0 * test_random(&seed),
                 40.0 * test_random(&seed) - 20.0, 360.0 * test_random(&seed) - 180.0);
        clear_scene(s->scene);
        wk_host_view view = view_with(s, OPTIONS(PLACE, "weather=clear", "sun=200,3", look));
        view.hides_refraction = true;
        wk_host_camera *c = &view.camera;
        const double *f = c->forward, *u = c->up;
        const double right[3] = {f[1] * u[2] - f[2] * u[1], f[2] * u[0] - f[0] * u[2],
                                 f[0] * u[1] - f[1] * u[0]};
        const double column = 10.0 + 50.0 * test_random(&seed),
                     row = 8.0 + 22.0 * test_random(&seed);
        const double wide = 0.004, tall = 0.003 + 0.004 * test_random(&seed);
        c->left = dot(sun, right) / dot(sun, f) - column * wide;
        c->right = c->left + WIDTH * wide;
        c->top = dot(sun, u) / dot(sun, f) + row * tall;
        c->bottom = c->top - HEIGHT * tall;
        if (round % 2) {
            centre_vector(c->eye, c->forward, c->forward);
            centre_vector(c->eye, c->up, c->up);
            c->eye = centred_point(c->eye, 43.0);
        }
        view.is_bottom_up = round % 3 == 0;
        draw_layer(s, view, &first);
        double found_column, found_row;
        find_sun(&first, &found_column, &found_row);
        CHECK_NEAR(found_column, column, 0.2);
        CHECK_NEAR(view.is_bottom_up ? HEIGHT - found_row : found_row, row, 0.2);
    }
}

static void test_an_earth_centred_camera_sees_the_same(void **state)
{
    const stage *s = *state;
    wk_host_view view =
        view_with(s, OPTIONS(PLACE, "weather=clear", "visibility=3km", "look=40,-15,-10"));
    draw_layer(s, view, &first);
    const wk_host_point eye = view.camera.eye;
    centre_vector(eye, view.camera.forward, view.camera.forward);
    centre_vector(eye, view.camera.up, view.camera.up);
    view.camera.eye = centred_point(eye, 43.0);
    draw_layer(s, view, &second);
    check_alike(&first, &second, 1e-3);
    view.camera.eye.geoid_m = -60.0;
    draw_layer(s, view, &second);
    CHECK_BETWEEN(difference(first.radiance, second.radiance, 3 * PIXELS), 0.02, 1.0);
}

/* The views differ in their grids and their noise alone. Particles have a projection of their own.
 */
static void test_an_off_axis_view_is_part_of_a_wider_one(void **state)
{
    const stage *s = *state;
    static float wide[4 * PIXELS][3];
    for (int k = 0; k < 2; k++) {
        if (k > 0)
            stage_box(s, "draw=particles");
        wk_host_view view = view_with(
            s, k > 0 ? OPTIONS("look=55,25") : OPTIONS(PLACE, CUMULUS, "look=40,5", "sun=200,40"));
        wk_host_view whole = view;
        whole.camera.width *= 2;
        whole.camera.height *= 2;
        whole.radiance.pixels = &wide[0][0];
        wk_error err;
        CHECK_OK(wk_host_draw(s->host, s->scene, &whole, &err), &err);
        view.number = 1;
        view.camera.left = view.camera.bottom = 0.0;
        draw_layer(s, view, &first);
        for (int row = 0; row < HEIGHT; row++)
            memcpy(second.radiance[row * WIDTH], wide[(2 * row + 1) * WIDTH], WIDTH * sizeof *wide);
        CHECK_BETWEEN(difference(first.radiance, second.radiance, 3 * PIXELS), 0.0, 0.05);
    }
}

static double slant_of(const wk_host_camera *c, int pixel)
{
    const int row = pixel / WIDTH;
    const double x = wk_mix(c->left, c->right, (pixel % WIDTH + 0.5) / WIDTH);
    const double y = wk_mix(c->top, c->bottom, (row + 0.5) / HEIGHT);
    return sqrt(1.0 + x * x + y * y);
}

static double encode(wk_host_depth depth, double z_m, double slant)
{
    const double standard =
        (1.0 / depth.near_m - 1.0 / z_m) / (1.0 / depth.near_m - 1.0 / depth.far_m);
    switch (depth.form) {
    case WK_DEPTH_DISTANCE:
        return z_m > 0.0 ? z_m * slant : INFINITY;
    case WK_DEPTH_STANDARD:
        return z_m > 0.0 ? standard : 1.0;
    case WK_DEPTH_REVERSED:
        return z_m > 0.0 ? 1.0 - standard : 0.0;
    case WK_DEPTH_LOGARITHMIC:
        return z_m > 0.0 ? log1p(z_m - depth.near_m) / log1p(depth.far_m - depth.near_m) : 1.0;
    default:
        return z_m;
    }
}

static void test_all_forms_of_depth_agree(void **state)
{
    const stage *s = *state;
    static const struct {
        wk_depth_form form;
        double near_m, far_m;
    } forms[] = {
        {WK_DEPTH_LINEAR, 0.0, 0.0},        {WK_DEPTH_DISTANCE, 0.0, 0.0},
        {WK_DEPTH_STANDARD, 20.0, 9e3},     {WK_DEPTH_REVERSED, 0.1, 9e3},
        {WK_DEPTH_REVERSED, 0.1, INFINITY}, {WK_DEPTH_LOGARITHMIC, 0.0, 1e7},
        {WK_DEPTH_LOGARITHMIC, 100.0, 1e5},
    };
    wk_host_view view =
        view_with(s, OPTIONS(PLACE, "weather=clear", "look=40,20", "visibility=12km"));
    for (int k = 0; k < WK_COUNT(forms); k++) {
        view.depth = (wk_host_depth){forms[k].form, forms[k].near_m, forms[k].far_m, depths, 0};
        for (int i = 0; i < PIXELS; i++)
            depths[i] = (float)encode(view.depth, wall_m(i), slant_of(&view.camera, i));
        draw_layer(s, view, k ? &second : &first);
        /* A float keeps the standard form's 6 km to about 0.1 m. */
        if (k > 0)
            check_alike(&second, &first, 1e-4);
    }
    assert_true(first.transmittance[0][1] == 0.0f);
    CHECK_BETWEEN(first.transmittance[PIXELS - 1][1], 0.8, 0.95);
}

/* Visibility is the distance to a transmittance of 5%. */
static void test_haze_dims_the_host_by_beers_law(void **state)
{
    const stage *s = *state;
    wk_host_view view = view_with(
        s, OPTIONS("at=60.3,8.49,5", "weather=clear", "visibility=4km", "look=0,0", "fov=1"));
    view.depth = (wk_host_depth){.form = WK_DEPTH_DISTANCE, .values = depths};
    view.hides_terrain = true;
    for (int i = 0; i < PIXELS; i++)
        depths[i] = 50.0f * (float)(1 + i % WIDTH);
    draw_layer(s, view, &first);
    for (int i = HEIGHT / 2 * WIDTH; i < (HEIGHT / 2 + 1) * WIDTH; i++)
        CHECK_NEAR(logf(first.transmittance[i][1]) / log(0.05) * 4000.0, depths[i],
                   0.02 * depths[i] + 1.0);
}

/* The host draws grey, matt, level ground, by the light that it is given. */
static void test_the_hosts_ground_composites_as_our_own(void **state)
{
    const stage *s = *state;
    wk_host_view view = view_with(s, OPTIONS("at=60.3,8.49,2500msl", CUMULUS, "look=0,-90",
                                             "sun=200,40", "ground-albedo=0.3", "visibility=15km"));
    draw_layer(s, view, &first);
    view.hides_terrain = true;
    draw_layer(s, view, &second);
    const wk_host_camera *c = &view.camera;
    for (int i = 0; i < PIXELS; i++) {
        const int row = i / WIDTH;
        const wk_host_point point =
            beside(c->eye, 2500.0 * wk_mix(c->left, c->right, (i % WIDTH + 0.5) / WIDTH),
                   2500.0 * wk_mix(c->top, c->bottom, (row + 0.5) / HEIGHT), 0.0);
        wk_error err;
        wk_host_light light;
        CHECK_OK(wk_host_light_at(s->host, &point, &light, &err), &err);
        for (int k = 0; k < 3; k++) {
            const double ground =
                0.3 / WK_PI * (light.sun_lx[k] * light.to_sun[2] + light.sky_lx[k]);
            third.radiance[i][k] =
                (float)(ground * second.transmittance[i][k] + second.radiance[i][k]);
        }
    }
    CHECK_BETWEEN(difference(second.radiance, first.radiance, 3 * PIXELS), 0.1, 1.0);
    CHECK_BETWEEN(difference(third.radiance, first.radiance, 3 * PIXELS), 0.0, 0.015);
}

/* Our own clear sky stands in for the host's. What differs is the clouds' shade on the air. */
static void test_the_hosts_sky_shows_between_the_clouds(void **state)
{
    const stage *s = *state;
    wk_host_view view = view_with(s, OPTIONS(PLACE, "weather=clear", "look=20,35", "sun=200,40"));
    draw_layer(s, view, &first);
    view.hides_sky = true;
    draw_layer(s, view, &second);
    for (int i = 0; i < PIXELS; i++) {
        CHECK_BETWEEN(second.radiance[i][2], 0.0, 1e-4 * first.radiance[i][2]);
        assert_true(second.transmittance[i][2] == 1.0f);
    }
    view_with(s, OPTIONS("cloud=cumulus:base=900,top=1400,cover=0.15"));
    draw_layer(s, view, &second);
    view.hides_sky = false;
    draw_layer(s, view, &third);
    CHECK_BETWEEN(difference(first.radiance, third.radiance, 3 * PIXELS), 0.1, 1.0);
    for (int i = 0; i < PIXELS; i++)
        for (int c = 0; c < 3; c++)
            second.radiance[i][c] += first.radiance[i][c] * second.transmittance[i][c];
    CHECK_BETWEEN(difference(second.radiance, third.radiance, 3 * PIXELS), 0.0, 0.05);
}

static void test_particle_clouds_hide_the_host_as_marched_ones_do(void **state)
{
    const stage *s = *state;
    for (int k = 0; k < 2; k++) {
        stage_box(s, k > 0 ? "draw=particles" : NULL);
        wk_host_view view = view_with(s, OPTIONS("look=70,38", "fov=70"));
        view.hides_sky = true;
        draw_layer(s, view, k ? &second : &first);
    }
    CHECK_BETWEEN(difference(second.transmittance, first.transmittance, 3 * PIXELS), 0.0, 0.02);
    for (int i = 0; i < 3 * PIXELS; i++)
        third.transmittance[i / 3][i % 3] = 1.0f;
    CHECK_BETWEEN(difference(second.transmittance, third.transmittance, 3 * PIXELS), 0.05, 0.9);
}

/* Two screens side by side, in flight, with something of the host's passing before them. */
static void test_live_views_follow_those_drawn_from_scratch(void **state)
{
    const stage *s = *state;
    wk_host_view view = view_with(s, OPTIONS(PLACE, CUMULUS, "look=0,8", "quality=live"));
    view.depth = (wk_host_depth){.form = WK_DEPTH_LINEAR, .values = depths};
    view.hides_terrain = true;
    for (int frame = 0; frame < 20; frame++) {
        wk_scene_seek(s->scene, frame / 30.0);
        view.camera.eye = beside(view.camera.eye, 0.0, 3.0, 300.0);
        for (int i = 0; i < PIXELS; i++)
            depths[i] = abs(i % WIDTH - 2 * frame) < 8 ? 40.0f : 0.0f;
        for (int screen = 0; screen < 2; screen++) {
            view.number = screen;
            view.camera.left = screen - 1.0;
            view.camera.right = screen;
            draw_layer(s, view, &first);
        }
    }
    assert_int_equal(wk_scene_set(s->scene, "quality", "normal", NULL), WK_OK);
    draw_layer(s, view, &second);
    /* Far clouds are a pixel or two here, and live ones have few samples. */
    check_alike(&first, &second, 0.1);

    /* Nor does the rough first frame of a fixed pace put cloud in front of what is near. */
    assert_int_equal(wk_scene_set(s->scene, "quality", "live", NULL), WK_OK);
    wk_host_set_live_effort(s->host, 1.0);
    draw_layer(s, view, &second);
    for (int i = 0; i < PIXELS; i++) {
        if (depths[i] > 0.0f) {
            CHECK_BETWEEN(first.transmittance[i][1], 0.95, 1.0);
            CHECK_BETWEEN(second.transmittance[i][1], 0.95, 1.0);
        }
    }
}

typedef struct job {
    stage stage;
    wk_host_view view;
    wk_status status;
} job;

static void *draw_job(void *context)
{
    job *j = context;
    j->status = wk_host_draw(j->stage.host, j->stage.scene, &j->view, NULL);
    return NULL;
}

static void test_hosts_share_nothing(void **state)
{
    const stage *s = *state;
    job other = {0};
    wk_error err;
    CHECK_OK(wk_scene_create(&other.stage.scene, &err), &err);
    CHECK_OK(
        wk_host_create(&(wk_host_desc){.renderer = {WK_DEVICE_CPU, 1}}, &other.stage.host, &err),
        &err);
    other.view = view_with(&other.stage, OPTIONS(PLACE, "weather=clear", "sun=10,5"));
    other.view.radiance.pixels = &second.radiance[0][0];
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, draw_job, &other), 0);
    draw_layer(s, view_with(s, OPTIONS(PLACE, "weather=clear")), &first);
    pthread_join(thread, NULL);
    assert_int_equal(other.status, WK_OK);

    draw_layer(&(stage){other.stage.scene, s->host}, other.view, &third);
    assert_memory_equal(second.radiance, third.radiance, sizeof third.radiance);
    wk_host_destroy(other.stage.host);
    wk_scene_destroy(other.stage.scene);
}

/* In flight, with two views and every query. */
static long count_allocations(const stage *s, const char *const *options, int warming, int frames)
{
    clear_scene(s->scene);
    wk_host_view view = view_with(s, options);
    view.depth = (wk_host_depth){.form = WK_DEPTH_LINEAR, .values = depths};
    for (int i = 0; i < PIXELS; i++)
        depths[i] = (float)wall_m(i);
    wk_host_point *eye = &view.camera.eye;
    for (int frame = -warming; frame < frames; frame++) {
        if (frame == 0)
            allocation_count = 0;
        wk_scene_seek(s->scene, frame + warming);
        *eye = beside(*eye, 40.0, 60.0, eye->altitude_m + 0.1);
        view.number = frame & 1;
        draw_layer(s, view, &first);
        wk_error err;
        wk_host_light light;
        wk_host_weather weather;
        wk_host_visibility sight;
        const wk_host_image image = {.pixels = &second.radiance[0][0]};
        CHECK_OK(wk_host_light_at(s->host, eye, &light, &err), &err);
        CHECK_OK(wk_host_weather_at(s->host, eye, &weather, &err), &err);
        CHECK_OK(wk_host_visibility_along(s->host, eye, view.camera.forward, 1e4, &sight, &err),
                 &err);
        CHECK_OK(wk_host_shadow_map(s->host, eye, 4e3, 16, image, &err), &err);
        CHECK_OK(wk_host_environment_map(s->host, 16, image, &err), &err);
    }
    return allocation_count;
}

/* A live sky is renewed in a second set of buffers, which must have been used once. */
static void test_a_steady_frame_allocates_nothing(void **state)
{
    assert_int_equal(count_allocations(*state, OPTIONS(PLACE, "rain=4", "sun=0,-20"), 1, 1), 0);
    assert_int_equal(
        count_allocations(*state, OPTIONS(PLACE, "weather=clear", "quality=live"), 40, 40), 0);
}

static void test_bad_views_are_refused_by_name(void **state)
{
    const stage *s = *state;
    const wk_host_view good = view_with(s, OPTIONS(PLACE, "weather=clear"));
    wk_error err;
#define REFUSED(change, part)                                                                      \
    do {                                                                                           \
        wk_host_view view = good;                                                                  \
        (void)(change);                                                                            \
        check_failure(wk_host_draw(s->host, s->scene, &view, &err), &err, part);                   \
    } while (0)
    REFUSED(view.number = WK_HOST_VIEWS, "number is 8");
    REFUSED(view.camera.eye.lat_deg = NAN, "latitude");
    REFUSED(view.camera.eye.altitude_m = 4e5, "400000 m above sea level");
    REFUSED(view.camera.eye.system = WK_EARTH_CENTRED, "m above sea level");
    REFUSED(memset(view.camera.forward, 0, sizeof view.camera.forward), "forward is 0,0,0");
    REFUSED(memcpy(view.camera.up, good.camera.forward, sizeof view.camera.up),
            "along its forward");
    REFUSED(view.camera.top = view.camera.bottom, "bottom and top");
    REFUSED(view.camera.width = view.camera.height = 4096, "4096x4096");
    REFUSED(view.depth.values = depths, "no form");
    REFUSED(view.depth.form = WK_DEPTH_LINEAR, "neither values nor");
    REFUSED(view.depth.form = WK_DEPTH_STANDARD, "near_m is 0");
    REFUSED(view.radiance.texture = 1, "shares_opengl");
    REFUSED(wk_scene_set(s->scene, "lighting", "path", NULL), "lighting is path");
    wk_host_light light;
    check_failure(wk_host_light_at(s->host, &good.camera.eye, &light, &err), &err, "wk_host_draw");
    wk_host *host;
    check_failure(wk_host_create(&(wk_host_desc){.shares_opengl = true}, &host, &err), &err,
                  "no context is current");
}

static void test_any_bits_of_depth_give_a_finite_picture(void **state)
{
    const stage *s = *state;
    wk_host_view view = view_with(s, OPTIONS(PLACE, "weather=clear", "look=0,-10"));
    uint64_t seed = 3;
    for (int form = WK_DEPTH_LINEAR; form <= WK_DEPTH_LOGARITHMIC; form++) {
        for (int i = 0; i < PIXELS; i++) {
            const uint32_t bits = (uint32_t)(test_random(&seed) * 0x1p32);
            memcpy(&depths[i], &bits, sizeof bits);
        }
        view.depth = (wk_host_depth){(wk_depth_form)form, 0.5, 1e8, depths, 0};
        view.hides_terrain = form % 2;
        draw_layer(s, view, &first);
        for (int i = 0; i < PIXELS; i++)
            CHECK_BETWEEN(first.radiance[i][1], 0.0, 1e5);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        STAGE_TEST(test_with_nothing_of_the_hosts_it_is_our_own_picture),
        STAGE_TEST(test_the_sun_falls_on_its_pixel_in_any_frustum),
        STAGE_TEST(test_an_earth_centred_camera_sees_the_same),
        STAGE_TEST(test_an_off_axis_view_is_part_of_a_wider_one),
        STAGE_TEST(test_all_forms_of_depth_agree),
        STAGE_TEST(test_haze_dims_the_host_by_beers_law),
        STAGE_TEST(test_the_hosts_ground_composites_as_our_own),
        STAGE_TEST(test_the_hosts_sky_shows_between_the_clouds),
        STAGE_TEST(test_particle_clouds_hide_the_host_as_marched_ones_do),
        STAGE_TEST(test_live_views_follow_those_drawn_from_scratch),
        STAGE_TEST(test_hosts_share_nothing),
        STAGE_TEST(test_a_steady_frame_allocates_nothing),
        STAGE_TEST(test_bad_views_are_refused_by_name),
        STAGE_TEST(test_any_bits_of_depth_give_a_finite_picture),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
