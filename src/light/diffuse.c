#include "light/diffuse.h"

#include "base/numbers.h"

#include <string.h>

/* Below this the sun's chains would run on for ever. The tops of a real deck, being uneven, catch
 * about this much even from a level sun. */
#define LOWEST_SUN_HEIGHT 0.04
#define MOST_PARTS 8

/* The slowest error that the acceleration is tuned to: a cloud some ten cells across. */
#define SPECTRAL_RADIUS 0.94

/* Nine directions of equal weight, each with its opposite. The mean square of their heights is 1/3,
 * so light diffuses at the right rate, and their mean is 1/2, so it leaves a surface at the right
 * rate. Flatter directions would skip too many cells between nodes. */
#define STEEP 0.8227
#define FLAT 0.2418
static const struct {
    double height, turns;
} directions[DIRECTIONS] = {
    {STEEP, 0.06}, {STEEP, 0.31}, {STEEP, 0.56}, {STEEP, 0.81}, {FLAT, 0.03},
    {FLAT, 0.23},  {FLAT, 0.43},  {FLAT, 0.63},  {FLAT, 0.83},
};

static void run(wk_device *device, wk_kernel kernel, wk_params *params, int step)
{
    params->job.step = step;
    wk_device_run(device, kernel, params, params->light.diffuse_nest.size,
                  params->light.diffuse_nest.size);
}

static double cell_m(const wk_params *params)
{
    return ldexp(params->light.diffuse_nest.cell_m, params->job.level);
}

static void aim(wk_params *params, double height, double east, double north)
{
    wk_light_job *job = &params->light.job;
    job->direction[0] = (float)east;
    job->direction[1] = (float)north;
    job->direction[2] = (float)height;
    job->cells_per_rise_m = (float)(1.0 / (height * cell_m(params)));
    const double side = params->light.diffuse_nest.size;
    for (int node = 0; node < params->light.node_count; node++) {
        const double cells =
            (params->light.node_m[node] - params->light.node_m[0]) * job->cells_per_rise_m;
        const double shift = round(cells * north) * side + round(cells * east);
        job->shifts[node] = (int)(shift - side * side * floor(shift / (side * side)));
    }
}

static void spread_sunlight(wk_device *device, wk_params *params)
{
    wk_light_params *light = &params->light;
    const float *sun = params->sun.direction;
    const double height = fmax(sun[2], LOWEST_SUN_HEIGHT);
    aim(params, height, sun[0], sun[1]);

    /* A low sun crosses several cells within one link. */
    double finest_link_m = INFINITY;
    for (int i = 0; i < light->band_count; i++)
        if (!light->bands[i].is_clear)
            finest_link_m = fmin(finest_link_m, 1.0 / light->bands[i].links_per_m);
    const double cells = finest_link_m * light->job.cells_per_rise_m * hypotf(sun[0], sun[1]);
    light->job.parts = isfinite(cells) ? (int)wk_clamp(ceil(cells), 1.0, MOST_PARTS) : 1;
    for (int part = 0; part < light->job.parts; part++)
        run(device, WK_KERNEL_spread_sunlight, params, part);
    run(device, WK_KERNEL_settle_sunlight, params, 0);
}

/* What the beam scatters into the aimed direction and its opposite, to the second Legendre term.
 * That term's moment is about g^2 for scaled droplets. Over all directions it sums to 0. */
static void share_sunlight(wk_params *params)
{
    wk_light_job *job = &params->light.job;
    const float *sun = params->sun.direction;
    const double g = params->light.scaled_g;
    const double cos_angle = -(job->direction[0] * sun[0] + job->direction[1] * sun[1] +
                               job->direction[2] * fmax(sun[2], LOWEST_SUN_HEIGHT));
    job->odd_sunlight = (float)(3.0 * g * cos_angle);
    job->even_sunlight = (float)(1.0 + 5.0 * g * g * (1.5 * cos_angle * cos_angle - 0.5));
}

/* A clear sky is brighter toward the horizon, the more so the lower the sun. Its irradiance is pi.
 */
static double sky_radiance(const wk_params *params, double height)
{
    const double low_sun = 1.0 - params->light.sunshine * fmax(params->sun.direction[2], 0.0);
    const double flat_to_steep =
        params->sky.model == SKY_DOME ? 1.0 : 2.0 + 2.5 * pow(low_sun, 3.0);
    const double steep = DIRECTIONS / (2.0 * (4.0 * STEEP + 5.0 * FLAT * flat_to_steep));
    return height == FLAT ? steep * flat_to_steep : steep;
}

/* Each column as if it were a whole layer: nearly the answer for a deck, where iteration is slow.
 */
static void guess(wk_device *device, wk_params *params)
{
    wk_light_job *job = &params->light.job;
    aim(params, sqrt(1.0 / 3.0), 0.0, 0.0);
    job->weight = job->ground_weight = job->sky_radiance = job->momentum = 1.0f;
    job->exchange = 0.0f;
    job->surface = (float)(0.7104 * sqrt(3.0)); /* Hopf's extrapolation length */
    share_sunlight(params);
    job->even_sunlight = 1.0f;
    run(device, WK_KERNEL_trace_chains, params, CHAINS_GUESS);
    run(device, WK_KERNEL_relax_means, params, CHAINS_GUESS);
}

/* Light spreads about a cell in a round, so finer cells need more. These leave about 1% of error in
 * cumulus, and 2% in a deck of optical depth 60. */
static int rounds_for(const wk_params *params)
{
    const double cell = cell_m(params);
    const int rounds = cell < 50.0 ? 12 : cell < 200.0 ? 9 : cell < 1000.0 ? 7 : 6;
    return params->view.coarseness < 1.0f ? rounds + 5 : rounds;
}

static void iterate(wk_device *device, wk_params *params, int rounds)
{
    wk_light_job *job = &params->light.job;
    const float g = params->light.scaled_g;
    job->exchange = (1.0f - g) / (1.0f - fminf(g, MOST_DIFFUSE_G));
    job->surface = 1.0f;
    double momentum = 2.0;
    for (int round = 0; round < rounds; round++) {
        const int purpose = round == 0            ? CHAINS_FIRST
                            : round == rounds - 1 ? CHAINS_LAST
                                                  : CHAINS_MIDDLE;
        for (int i = 0; i < DIRECTIONS; i++) {
            const double height = directions[i].height, across = sqrt(1.0 - height * height);
            const double bearing = 2.0 * WK_PI * directions[i].turns;
            aim(params, height, across * sin(bearing), across * cos(bearing));
            job->ray = i;
            memcpy(&params->light.directions[3 * i], job->direction, sizeof job->direction);
            job->weight = 1.0f / DIRECTIONS;
            job->ground_weight = (float)(2.0 * height / DIRECTIONS);
            job->sky_radiance = (float)sky_radiance(params, height);
            share_sunlight(params);
            run(device, WK_KERNEL_trace_chains, params, purpose);
        }
        /* Momentum leaves even clear air ringing, so the last round has none. */
        if (purpose == CHAINS_MIDDLE)
            momentum = 1.0 / (1.0 - 0.25 * SPECTRAL_RADIUS * SPECTRAL_RADIUS * momentum);
        job->momentum = purpose == CHAINS_MIDDLE ? (float)momentum : 1.0f;
        run(device, WK_KERNEL_relax_means, params, purpose);
    }
}

/* Each direction stands for a cone, which is about as wide as the clouds are high. */
static void blur_ground(wk_device *device, wk_params *params)
{
    const wk_light_band *lowest = &params->light.bands[0];
    const double cells = 0.55 * (lowest->top_m - lowest->bottom_m) / cell_m(params);
    params->light.job.parts = (int)fmin(round(cells), 0.25 * params->light.diffuse_nest.size);
    for (int step = 0; lowest->is_clear && params->light.job.parts > 0 && step < 2; step++)
        run(device, WK_KERNEL_blur_ground, params, step);
}

void wk_diffuse_solve(wk_device *device, wk_params *params, wk_light_turn turn)
{
    const wk_nest *nest = &params->light.diffuse_nest;
    const int nodes = params->light.node_count;
    const int wide_level =
        (int)wk_clamp(log2f(OPEN_AIR_CELL_M / nest->cell_m), 0, nest->levels - 1);
    params->light.open_sky_mean =
        (float)((4.0 * sky_radiance(params, STEEP) + 5.0 * sky_radiance(params, FLAT)) /
                (2.0 * DIRECTIONS));
    wk_device_reserve(device, WK_BUFFER_scratch,
                      (size_t)WORK_PLANES * (nodes + 1) * (nest->size * nest->size + WORK_PADDING));
    for (params->job.level = 0; params->job.level < nest->levels; params->job.level++) {
        if (!wk_light_turn_has(turn, params->job.level))
            continue;
        for (int node = 0; node < nodes; node++)
            run(device, WK_KERNEL_measure_depths, params, node);
        spread_sunlight(device, params);
        guess(device, params);
        iterate(device, params, rounds_for(params));
        blur_ground(device, params);
        if (params->light.is_ambient)
            wk_device_run(device, WK_KERNEL_average_slices, params, WORK_PLANES, nodes);
        for (int node = 0; node < nodes; node++)
            run(device, WK_KERNEL_keep_diffuse, params, node);
        if (params->job.level == wide_level)
            wk_device_run(device, WK_KERNEL_keep_wide_means, params, nodes, 1);
    }
}
