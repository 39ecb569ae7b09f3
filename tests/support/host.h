/* Small frames for a host. */
#ifndef WK_TESTS_HOST_H
#define WK_TESTS_HOST_H

#include "base/numbers.h"
#include "support/volume.h"

#define WIDTH 70 /* no multiple of a packet or a tile */
#define HEIGHT 38
#define PIXELS (WIDTH * HEIGHT)

/* Half a degree from the anchor's meridian, so that true north is not the plane's. */
#define PLACE "at=60.3,8.49,300msl"
#define CUMULUS "cloud=cumulus:base=900,top=1600,cover=0.4"
#define BOX_PER_M 0.004

typedef struct layer {
    float radiance[PIXELS][3], transmittance[PIXELS][3];
} layer;

typedef struct stage {
    wk_scene *scene;
    wk_host *host;
} stage;

static inline int create_stage(void **state)
{
    static stage only;
    *state = &only;
    return wk_scene_create(&only.scene, NULL) ||
           wk_host_create(&(wk_host_desc){.renderer.device = WK_DEVICE_CPU}, &only.host, NULL);
}

static inline int destroy_stage(void **state)
{
    const stage *s = *state;
    wk_host_destroy(s->host);
    wk_scene_destroy(s->scene);
    return 0;
}

#define STAGE_TEST(test) cmocka_unit_test_setup_teardown(test, create_stage, destroy_stage)

/* In vacuum: from 1 to 2 km east, from 0 to 1 km north and from 1 to 1.5 km up. */
static inline void stage_box(const stage *s, const char *keys)
{
    static float extinction_per_m[25 * 25 * 25];
    for (int i = 0; i < WK_COUNT(extinction_per_m); i++)
        extinction_per_m[i] = (float)BOX_PER_M;
    stage_volume(s->scene,
                 &(wk_volume_desc){.size = {25, 25, 25},
                                   .corner_m = {1000.0, 0.0, 1000.0},
                                   .cell_m = {40.0, 40.0, 20.0},
                                   .extinction_per_m = extinction_per_m},
                 keys);
}

/* Adds to the scene's options, and gives the view of its own camera. */
static inline wk_host_view view_with(const stage *s, const char *const *options)
{
    wk_error err;
    CHECK_OK(try_options(s->scene, OPTIONS("size=70x38", "quality=draft"), &err), &err);
    CHECK_OK(wk_scene_move_camera(s->scene, NULL, &err), &err);
    const wk_world world = world_with(s->scene, options);
    return (wk_host_view){.camera = wk_host_camera_like(&world.camera)};
}

static inline void draw_layer(const stage *s, wk_host_view view, layer *out)
{
    wk_error err;
    view.radiance.pixels = &out->radiance[0][0];
    view.transmittance.pixels = &out->transmittance[0][0];
    CHECK_OK(wk_host_draw(s->host, s->scene, &view, &err), &err);
}

/* The mean difference, as a share of the second's mean. */
static inline double difference(const void *first, const void *second, int count)
{
    const float *a = first, *b = second;
    double apart = 0.0, sum = 0.0;
    for (int i = 0; i < count; i++) {
        apart += fabs((double)a[i] - b[i]);
        sum += b[i];
    }
    return apart == 0.0 ? 0.0 : apart / sum;
}

static inline void check_alike(const layer *a, const layer *b, double share)
{
    CHECK_BETWEEN(difference(a->radiance, b->radiance, 3 * PIXELS), 0.0, share);
    CHECK_BETWEEN(difference(a->transmittance, b->transmittance, 3 * PIXELS), 0.0, share);
}

/* So many metres east and north of a geodetic point, by the radii of WGS 84 at 60.3 degrees. */
static inline wk_host_point beside(wk_host_point point, double east_m, double north_m,
                                   double altitude_m)
{
    point.lon_deg += east_m / (6394307.0 * cos(point.lat_deg * WK_RAD_PER_DEG)) / WK_RAD_PER_DEG;
    point.lat_deg += north_m / 6383746.0 / WK_RAD_PER_DEG;
    point.altitude_m = altitude_m;
    return point;
}

/* From east, north and up at a geodetic point to Earth-centred axes. */
static inline void centre_vector(wk_host_point at, const double local[3], double centred[3])
{
    const double lat = at.lat_deg * WK_RAD_PER_DEG, lon = at.lon_deg * WK_RAD_PER_DEG;
    const double out = local[2] * cos(lat) - local[1] * sin(lat), east = local[0];
    centred[2] = local[2] * sin(lat) + local[1] * cos(lat);
    centred[0] = out * cos(lon) - east * sin(lon);
    centred[1] = out * sin(lon) + east * cos(lon);
}

/* NIMA TR8350.2, equation 4-14. */
static inline wk_host_point centred_point(wk_host_point at, double geoid_m)
{
    const double e2 = 6.69437999014e-3, sine = sin(at.lat_deg * WK_RAD_PER_DEG);
    const double normal_m = 6378137.0 / sqrt(1.0 - e2 * sine * sine);
    wk_host_point point = {.system = WK_EARTH_CENTRED, .geoid_m = geoid_m};
    centre_vector(at, (double[3]){0.0, 0.0, normal_m + at.altitude_m + geoid_m}, point.centred_m);
    point.centred_m[2] -= e2 * normal_m * sine;
    return point;
}

/* Nearer from left to right, with nothing in the top rows: metres along the axis, or 0. */
static inline double wall_m(int pixel)
{
    return pixel < 9 * WIDTH ? 0.0 : 6000.0 - 80.0 * (pixel % WIDTH);
}

#endif
