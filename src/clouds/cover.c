#include "clouds/cover.h"

#include "base/error.h"
#include "base/numbers.h"
#include "base/select.h"
#include "device/loans.h"

#include <stdlib.h>

/* From this cover up, a layer has no gaps at all. */
#define CLOSED_COVER 0.985

#define COLUMNS_SIDE 80
#define NODES_SIDE 21
#define PROBES_PER_NODE 16
#define PROBES_SIDE ((NODES_SIDE + 1) * PROBES_PER_NODE)

_Static_assert(PROBES_FIRST + PROBES_SIDE * PROBES_SIDE <= WK_COVER_WORDS, "the probes have room");

float *wk_probe(wk_device *device, wk_kernel kernel, wk_params *params, wk_plot plot)
{
    const size_t count = (size_t)plot.side * plot.side;
    float *values = wk_device_borrow(device, sizeof(float) * count);
    params->medium.pattern.probes = plot;
    wk_device_run(device, kernel, params, plot.side, plot.side);
    if (values)
        wk_device_read(device, WK_BUFFER_scratch, PROBES_FIRST, count, values);
    return values;
}

float wk_quantile(float *values, int count, double share)
{
    return wk_select(values, count, (int)(wk_clamp(share, 0.0, 1.0) * (count - 1)));
}

/* The cover of columns, once they are scaled by *factor to have an optical depth, if there is one.
 * Their mean is weighted by their own depths: it is that of the cloud that the water is in. */
static double cover_of(const float *depths, int count, double optical_depth, double *factor)
{
    double sum = 0.0, squares = 0.0;
    for (int i = 0; i < count; i++) {
        sum += depths[i];
        squares += (double)depths[i] * depths[i];
    }
    *factor =
        optical_depth > 0.0 && squares > 0.0 ? fmin(optical_depth * sum / squares, 200.0) : 1.0;
    int covered = 0;
    for (int i = 0; i < count; i++)
        covered += depths[i] * *factor > WK_COVERED_DEPTH;
    return (double)covered / count;
}

static double odds_of(double share)
{
    share = wk_clamp(share, 2e-4, 1.0 - 2e-4);
    return log(share / (1.0 - share));
}

wk_status wk_cover_calibrate(wk_device *device, wk_params *params, double spacing_m,
                             double optical_depth, wk_cover_level *level, wk_error *err)
{
    wk_cloud_layer *layer = &params->medium.layers[params->job.layer];
    const bool is_closed = layer->cover >= CLOSED_COVER;
    const int count = COLUMNS_SIDE * COLUMNS_SIDE;
    const wk_plot plot = wk_plot_about((wk_moment){0}, COLUMNS_SIDE, spacing_m, COLUMNS_SIDE / 2);
    float *insides_m = wk_probe(device, WK_KERNEL_probe_pattern, params, plot);
    if (!insides_m)
        return WK_FAIL_MEMORY(err);
    if (is_closed)
        layer->least_m = wk_closed_least_m(layer);

    /* In log odds, cover follows the share of the pattern above the threshold nearly one to one. */
    double odds = odds_of(is_closed ? 0.98 : layer->cover), factor = 1.0;
    for (int round = 0; round < 6; round++) {
        level->rank = 1.0 / (1.0 + exp(odds));
        params->medium.pattern.threshold_m = wk_quantile(insides_m, count, level->rank);
        float *depths = wk_probe(device, WK_KERNEL_probe_depths, params, plot);
        if (!depths) {
            wk_device_give_back(device, insides_m);
            return WK_FAIL_MEMORY(err);
        }
        const double cover = cover_of(depths, count, optical_depth, &factor);
        wk_device_give_back(device, depths);
        if (is_closed || fabs(cover - layer->cover) < 0.004)
            break;
        odds += wk_clamp(odds_of(layer->cover) - odds_of(cover), -2.0, 2.0);
    }
    /* The fringe of thin cloud covers nothing, so it is the outline within it that is evened out.
     */
    level->rank = fmax(level->rank, 1.0 - layer->cover);
    level->fringe_m =
        wk_quantile(insides_m, count, level->rank) - params->medium.pattern.threshold_m;
    wk_device_give_back(device, insides_m);
    layer->extinction_per_m *= (float)factor;
    layer->most_per_m *= (float)factor;
    return WK_OK;
}

/* Each node answers for the four cells around it. */
static float threshold_around_m(const float *insides_m, int node, double rank)
{
    enum {
        WINDOW = 2 * PROBES_PER_NODE
    };
    const float *corner =
        insides_m + (node / NODES_SIDE * PROBES_SIDE + node % NODES_SIDE) * PROBES_PER_NODE;
    float window[WINDOW * WINDOW];
    for (int i = 0; i < WK_COUNT(window); i++)
        window[i] = corner[i / WINDOW * PROBES_SIDE + i % WINDOW];
    return wk_quantile(window, WK_COUNT(window), rank);
}

static void lower_probes(float *insides_m, const float *by_node_m)
{
    int nodes[PROBES_SIDE];
    float shares[PROBES_SIDE];
    for (int i = 0; i < PROBES_SIDE; i++) {
        const double place = wk_clamp((i + 0.5) / PROBES_PER_NODE - 1.0, 0.0, NODES_SIDE - 1.001);
        nodes[i] = (int)place;
        shares[i] = (float)(place - nodes[i]);
    }
    for (int row = 0; row < PROBES_SIDE; row++) {
        const float *south = by_node_m + nodes[row] * NODES_SIDE;
        float line[NODES_SIDE];
        for (int n = 0; n < NODES_SIDE; n++)
            line[n] = south[n] + shares[row] * (south[n + NODES_SIDE] - south[n]);
        for (int i = 0; i < PROBES_SIDE; i++)
            *insides_m++ -= line[nodes[i]] + shares[i] * (line[nodes[i] + 1] - line[nodes[i]]);
    }
}

wk_status wk_cover_even_out(wk_device *device, wk_params *params, wk_moment eye, double cell_m,
                            wk_cover_level level, wk_error *err)
{
    if (params->medium.layers[params->job.layer].cover >= CLOSED_COVER)
        return WK_OK;
    const wk_plot nodes = wk_plot_about(eye, NODES_SIDE, cell_m, NODES_SIDE / 2);
    const wk_plot probes = {PROBES_SIDE,
                            nodes.cell_m / PROBES_PER_NODE,
                            nodes.east_m - nodes.cell_m,
                            nodes.north_m - nodes.cell_m,
                            (int)((unsigned)nodes.column * PROBES_PER_NODE % (1u << 30)),
                            (int)((unsigned)nodes.row * PROBES_PER_NODE % (1u << 30))};
    float *insides_m = wk_probe(device, WK_KERNEL_probe_pattern, params, probes);
    if (!insides_m)
        return WK_FAIL_MEMORY(err);

    /* Blending between nodes undoes part of each one's work, so the rest is done again. */
    float thresholds_m[NODES_SIDE * NODES_SIDE] = {0};
    for (int round = 0; round < 3; round++) {
        float changes_m[NODES_SIDE * NODES_SIDE];
        for (int node = 0; node < WK_COUNT(changes_m); node++) {
            changes_m[node] = threshold_around_m(insides_m, node, level.rank) - level.fringe_m;
            thresholds_m[node] += changes_m[node];
        }
        lower_probes(insides_m, changes_m);
    }
    wk_device_give_back(device, insides_m);
    wk_device_write(device, WK_BUFFER_scratch, 0, WK_COUNT(thresholds_m), thresholds_m);
    params->medium.pattern.thresholds = nodes;
    return WK_OK;
}

wk_status wk_cover_find_cloud(wk_device *device, wk_params *params, double spacing_m,
                              const double clear_m[2], double found_m[2], wk_error *err)
{
    enum {
        SIDE = 160,
        MARGIN = 40
    };
    const double cell_m = fmax(spacing_m / 24.0, hypot(clear_m[0], clear_m[1]) / (MARGIN - 1));
    const wk_plot plot = wk_plot_about((wk_moment){0}, SIDE, cell_m, SIDE / 2);
    float *insides_m = wk_probe(device, WK_KERNEL_probe_pattern, params, plot);
    if (!insides_m)
        return WK_FAIL_MEMORY(err);
    const int apart = (int)(lround(clear_m[1] / cell_m) * SIDE + lround(clear_m[0] / cell_m));
    double best = -INFINITY;
    for (int row = MARGIN; row < SIDE - MARGIN; row++) {
        for (int column = MARGIN; column < SIDE - MARGIN; column++) {
            const float *here = insides_m + row * SIDE + column;
            /* Nor should much cloud stand in the way. */
            const double score = *here - (apart ? fmax(here[apart] + 0.1 * spacing_m, 0.0) : 0.0);
            if (score > best) {
                best = score;
                found_m[0] = plot.east_m + (column + 0.5) * cell_m;
                found_m[1] = plot.north_m + (row + 0.5) * cell_m;
            }
        }
    }
    wk_device_give_back(device, insides_m);
    return WK_OK;
}
