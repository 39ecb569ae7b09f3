/* Radiative quantities by path tracing, each with its standard error.
 *
 * WELKIN_PATH_EFFORT multiplies the samples, for figures to publish. */
#ifndef WK_TESTS_PATHS_H
#define WK_TESTS_PATHS_H

#include "base/numbers.h"
#include "support/render.h"

/* Black ground in a vacuum, under a sun of irradiance 1. */
#define BARE "lighting=path", "terrain=flat", "at=0,0", "sky=none", "ground-albedo=0"

#define BATCHES 16
#define FISHEYE_SIDE 48
#define CLOUD_BASE_M 100.0
#define SLAB_TOP_M (CLOUD_BASE_M + 200.0)

typedef struct estimate {
    double value, error;
} estimate;

/* A periodic cloud of upright columns, side by side from west to east. */
static inline void add_columns(wk_scene *scene, const float *extinction_per_m, int count,
                               double width_m, double height_m)
{
    const wk_volume_desc desc = {.size = {count, 1, 1},
                                 .corner_m = {-0.5 * width_m, -0.5 * width_m, CLOUD_BASE_M},
                                 .cell_m = {width_m / count, width_m, height_m},
                                 .extinction_per_m = extinction_per_m};
    wk_error err;
    wk_volume *volume;
    CHECK_OK(wk_volume_create(&desc, &volume, &err), &err);
    CHECK_OK(wk_scene_add_volume(scene, volume, "periodic=1", &err), &err);
}

/* Optical depths 2 and 18 over 250 m each; the cells are narrow, so that the step is sharp. */
static inline void add_step_cloud(wk_scene *scene)
{
    float extinction_per_m[256];
    for (int i = 0; i < WK_COUNT(extinction_per_m); i++)
        extinction_per_m[i] = (2 * i < WK_COUNT(extinction_per_m) ? 2.0f : 18.0f) / 250.0f;
    add_columns(scene, extinction_per_m, WK_COUNT(extinction_per_m), 500.0, 250.0);
}

static inline void add_slab(wk_scene *scene, double optical_depth)
{
    add_columns(scene, &(float){(float)(optical_depth / 200.0)}, 1, 200.0, 200.0);
}

static inline double sun_height(const wk_world *world)
{
    return sin(world->sun.elevation_deg * WK_RAD_PER_DEG);
}

static inline int with_effort(int samples)
{
    const char *effort = getenv("WELKIN_PATH_EFFORT");
    return effort ? (int)fmax(samples * strtod(effort, NULL), 1.0) : samples;
}

/* Gives a number from a picture's radiance. */
typedef double (*reduction)(const wk_world *world, const float *radiance);

/* The error comes from the scatter of batches, and owes nothing to the tracer's own figure. The
 * cloud must be a volume, which no seed changes. */
static inline estimate measure(wk_world world, int samples, reduction reduce)
{
    world.samples = with_effort(samples);
    double mean = 0.0, mean_square = 0.0;
    for (world.seed = 0; world.seed < BATCHES; world.seed++) {
        float *radiance = draw_floats(world, WK_PASS_RADIANCE);
        const double value = reduce(&world, radiance);
        free(radiance);
        mean += value / BATCHES;
        mean_square += value * value / BATCHES;
    }
    return (estimate){mean, sqrt(fmax(mean_square - mean * mean, 0.0) / (BATCHES - 1))};
}

/* Pi times the mean radiance, over the sun's irradiance of level ground. */
static inline double reflectivity(const wk_world *world, const float *radiance)
{
    const int count = world->camera.width * world->camera.height;
    double sum = 0.0;
    for (int i = 0; i < count; i++)
        sum += luminance_at(radiance, i);
    return WK_PI * sum / count / sun_height(world);
}

/* The irradiance that a fisheye sees in its blue channel, over the sun's of level ground. */
static inline double flux_share(const wk_world *world, const float *radiance)
{
    double sum = 0.0, weights = 0.0;
    for (int y = 0; y < FISHEYE_SIDE; y++) {
        for (int x = 0; x < FISHEYE_SIDE; x++) {
            const double blue = radiance[3 * (y * FISHEYE_SIDE + x) + 2];
            const double angle =
                WK_PI * hypot((x + 0.5) / FISHEYE_SIDE - 0.5, (y + 0.5) / FISHEYE_SIDE - 0.5);
            const double weight = isnan(blue) ? 0.0 : cos(angle) * sin(angle) / angle;
            sum += isnan(blue) ? 0.0 : weight * blue;
            weights += weight;
        }
    }
    return WK_PI * sum / weights / sun_height(world);
}

static inline wk_world as_fisheye(wk_world world, double altitude_m, double pitch_deg)
{
    world.camera.projection = WK_FISHEYE;
    world.camera.width = world.camera.height = FISHEYE_SIDE;
    world.camera.altitude_m = altitude_m;
    world.camera.pitch_deg = pitch_deg;
    return world;
}

/* The diffuse flux that reaches an altitude from below (pitch -90) or from above (90). */
static inline estimate measure_flux(wk_world world, double altitude_m, double pitch_deg,
                                    int samples)
{
    return measure(as_fisheye(world, altitude_m, pitch_deg), samples, flux_share);
}

/* The tolerance is a share of the reference. A quick run is allowed four of its standard errors if
 * that is more, up to 6%; an effort of 10 leaves only the tolerance. */
static inline void check_estimate(const char *name, estimate found, double reference,
                                  double tolerance)
{
    print_message("%-44s %.5f +- %.5f against %.5f: %+.2f%%\n", name, found.value, found.error,
                  reference, 100.0 * (found.value / reference - 1.0));
    CHECK_NEAR(found.value, reference,
               wk_clamp(4.0 * found.error, tolerance * reference, 0.06 * reference));
}

#endif
