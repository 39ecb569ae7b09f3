#include "clouds/evening.h"

#include "base/error.h"
#include "base/numbers.h"
#include "clouds/cover.h"
#include "device/loans.h"
#include "forecast/planes.h"

#include <stdlib.h>

/* Districts lie on a lattice that is fixed to the anchor. Each answers for the probes up to its
 * neighbours, which drift with the clouds. */
#define DISTRICT_M 9e3
#define STORM_DISTRICT_M 16e3 /* or towers would part from their anvils */
#define DISTRICTS_SIDE 11
#define DISTRICTS (DISTRICTS_SIDE * DISTRICTS_SIDE)
#define PROBES_PER_DISTRICT 10
#define PROBES_SIDE ((DISTRICTS_SIDE + 1) * PROBES_PER_DISTRICT)

/* Corrections fade out between these distances from the eye, in districts. */
#define FULL_REACH 2.8
#define REACH 4.4

#define COVER_ROUNDS 2
#define WATER_ROUNDS 4
#define MOST_ODDS 2.0 /* by which a cover is corrected, in logarithm */
#define MOST_GAIN 1.5 /* in one round */

/* Little cloud, or little open sky, is too little to go by. */
#define SLACK 0.03f

typedef struct tally {
    float weight, cover, water, wanted_cover, wanted_water;
} tally;

typedef struct evening {
    const wk_stratum *stratum;
    wk_plot nodes, districts, probes;
    float odds[DISTRICTS]; /* corrections of cover, in logarithm */
    float *thresholds_m, *gains;
} evening;

static float at_place(const float *plane, wk_plot plot, float x_m, float y_m)
{
    return wk_plane_at(plane, plot.side, (x_m - plot.east_m) / plot.cell_m,
                       (y_m - plot.north_m) / plot.cell_m);
}

static float correction_at(const evening *e, const float *plane, int node)
{
    const int column = node % e->nodes.side, row = node / e->nodes.side;
    const float x_m = e->nodes.east_m + (float)column * e->nodes.cell_m;
    const float y_m = e->nodes.north_m + (float)row * e->nodes.cell_m;
    const float far = fmaxf(fabsf(x_m), fabsf(y_m)) / e->districts.cell_m;
    if (far >= REACH)
        return 0.0f;
    return (float)wk_smooth_step(REACH, FULL_REACH, far) * at_place(plane, e->districts, x_m, y_m);
}

static void solve_nodes(const evening *e, const wk_response *response, bool is_first)
{
    for (int n = 0; n < e->nodes.side * e->nodes.side; n++) {
        const float odds = is_first ? 0.0f : correction_at(e, e->odds, n);
        if (!is_first && odds == 0.0f)
            continue;
        const float cover = e->stratum->cover[n], more = cover * expf(odds);
        const wk_setting setting =
            wk_response_solve(response, more / (more + 1.0f - cover), e->stratum->optical_depth[n]);
        e->thresholds_m[n] = setting.threshold_m;
        e->gains[n] = setting.gain;
    }
}

static void share_out(const evening *e, tally probe, float x_m, float y_m, tally *tallies)
{
    const float column = (x_m - e->districts.east_m) / e->districts.cell_m;
    const float row = (y_m - e->districts.north_m) / e->districts.cell_m;
    for (int corner = 0; corner < 4; corner++) {
        const int i = (int)floorf(column) + corner % 2, j = (int)floorf(row) + corner / 2;
        if (i < 0 || j < 0 || i >= DISTRICTS_SIDE || j >= DISTRICTS_SIDE)
            continue;
        const float weight = (1.0f - fabsf(column - (float)i)) * (1.0f - fabsf(row - (float)j));
        tally *sum = &tallies[j * DISTRICTS_SIDE + i];
        sum->weight += weight;
        sum->cover += weight * probe.cover;
        sum->water += weight * probe.water;
        sum->wanted_cover += weight * probe.wanted_cover;
        sum->wanted_water += weight * probe.wanted_water;
    }
}

static void tally_probes(const evening *e, const float *depths, const float *waters, tally *tallies)
{
    for (int n = 0; n < PROBES_SIDE * PROBES_SIDE; n++) {
        const int column = n % PROBES_SIDE, row = n / PROBES_SIDE;
        const float x_m = e->probes.east_m + ((float)column + 0.5f) * e->probes.cell_m;
        const float y_m = e->probes.north_m + ((float)row + 0.5f) * e->probes.cell_m;
        tally probe = {.wanted_cover = at_place(e->stratum->cover, e->nodes, x_m, y_m)};
        if (probe.wanted_cover > 0.0f) {
            probe.wanted_water = at_place(waters, e->nodes, x_m, y_m);
            probe.water = depths[n] * at_place(e->gains, e->nodes, x_m, y_m);
            const float covering = wk_covering_depth(probe.wanted_water / probe.wanted_cover);
            /* A ramp, so that no probe changes its mind at once. */
            const float over = probe.water / (covering + 1e-12f) - 0.5f;
            probe.cover = over < 0.0f ? 0.0f : over > 1.0f ? 1.0f : over;
        }
        share_out(e, probe, x_m, y_m, tallies);
    }
}

static float odds_of(float cover)
{
    return logf((cover + SLACK) / (1.0f - cover + SLACK));
}

static void correct_cover(evening *e, const tally *tallies)
{
    for (int d = 0; d < DISTRICTS; d++) {
        const tally *t = &tallies[d];
        const float lack = odds_of(t->wanted_cover / t->weight) - odds_of(t->cover / t->weight);
        e->odds[d] = (float)wk_clamp(e->odds[d] + lack, -MOST_ODDS, MOST_ODDS);
    }
}

static void correct_water(const evening *e, const tally *tallies)
{
    float lacks[DISTRICTS];
    for (int d = 0; d < DISTRICTS; d++) {
        const tally *t = &tallies[d];
        const float slack = SLACK * t->wanted_water + 1e-6f;
        lacks[d] = logf((float)wk_clamp((t->wanted_water + slack) / (t->water + slack),
                                        1.0 / MOST_GAIN, MOST_GAIN));
    }
    for (int n = 0; n < e->nodes.side * e->nodes.side; n++)
        e->gains[n] *= expf(correction_at(e, lacks, n));
}

/* Blending between districts undoes part of each one's work, so the rest is done again. Only a
 * change of thresholds needs new probes. The water is that of the map, which wears small clouds. */
static wk_status run_rounds(wk_device *device, wk_params *params, const wk_response *response,
                            const float *waters, evening *e, wk_error *err)
{
    const size_t count = (size_t)e->nodes.side * e->nodes.side;
    float *depths = NULL;
    for (int round = 0; round < COVER_ROUNDS + WATER_ROUNDS; round++) {
        if (round <= COVER_ROUNDS) {
            solve_nodes(e, response, round == 0);
            wk_device_write(device, WK_BUFFER_scratch, 0, count, e->thresholds_m);
            params->medium.pattern.reads_map = round == COVER_ROUNDS;
            if (round == COVER_ROUNDS)
                wk_bake_map(device, params);
            wk_device_give_back(device, depths);
            depths = wk_probe(device, WK_KERNEL_probe_depths, params, e->probes);
        }
        if (!depths)
            return WK_FAIL_MEMORY(err);
        tally tallies[DISTRICTS] = {0};
        tally_probes(e, depths, waters, tallies);
        if (round < COVER_ROUNDS)
            correct_cover(e, tallies);
        else
            correct_water(e, tallies);
    }
    wk_device_give_back(device, depths);
    return WK_OK;
}

wk_status wk_even_out_stratum(wk_device *device, wk_params *params, const wk_footprint *view,
                              const wk_generated *layer, const wk_stratum *stratum,
                              const wk_response *response, float *thresholds_m, float *gains,
                              wk_error *err)
{
    wk_pattern *pattern = &params->medium.pattern;
    const double district_m = fmax(layer->recipe.pattern.has_twins ? STORM_DISTRICT_M : DISTRICT_M,
                                   view->map_radius_m / 4.0);
    const wk_moment eye = {view->eye_x_m + 0.5 * district_m, view->eye_y_m + 0.5 * district_m, 0.0};
    evening e = {.stratum = stratum,
                 .nodes = pattern->thresholds,
                 .districts = wk_plot_about(eye, DISTRICTS_SIDE, district_m, DISTRICTS_SIDE / 2),
                 .probes = wk_plot_about(layer->eye, PROBES_SIDE, district_m / PROBES_PER_DISTRICT,
                                         PROBES_SIDE / 2)};
    e.thresholds_m = thresholds_m;
    e.gains = gains;
    e.districts.east_m += (float)(0.5 * district_m);
    e.districts.north_m += (float)(0.5 * district_m);

    const size_t count = (size_t)e.nodes.side * e.nodes.side;
    float *waters = wk_device_borrow_zeros(device, count * sizeof *waters);
    if (!waters)
        return WK_FAIL_MEMORY(err);
    for (size_t n = 0; n < count; n++)
        waters[n] = stratum->cover[n] * stratum->optical_depth[n];
    const wk_status status = run_rounds(device, params, response, waters, &e, err);
    wk_device_give_back(device, waters);
    return status;
}
