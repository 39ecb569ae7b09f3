#include "clouds/response.h"

#include "base/error.h"
#include "base/numbers.h"
#include "clouds/cover.h"
#include "device/loans.h"

#include <stdlib.h>
#include <string.h>

#define COLUMNS_SIDE 48
#define COLUMNS (COLUMNS_SIDE * COLUMNS_SIDE)

#define BINS_PER_OCTAVE 4.0f
#define LEAST_OCTAVE (-13.0f)

#define FIRST_CLOSING (WK_RESPONSE_STEPS - 2)

/* Less cover than this is too few columns to measure, and fades instead. */
#define FADING_COVER 0.02f

/* Of the pattern that lies above the threshold, until the gaps that are left are filled. */
static const double shares[FIRST_CLOSING] = {0.0,  0.003, 0.01, 0.03, 0.06, 0.11, 0.18, 0.27,
                                             0.38, 0.5,   0.62, 0.74, 0.85, 0.93, 0.98};

float wk_covering_depth(float optical_depth)
{
    return fminf(WK_COVERED_DEPTH, 0.3f * optical_depth);
}

static float bin_of(float octave)
{
    const float bin = (octave - LEAST_OCTAVE) * BINS_PER_OCTAVE;
    return !(bin > 0.0f) ? 0.0f : bin < WK_RESPONSE_BINS - 1.001f ? bin : WK_RESPONSE_BINS - 1.001f;
}

static void tally(const float *depths, int step, wk_response *response)
{
    float *deeper = response->deeper[step];
    double sum = 0.0;
    for (int i = 0; i < COLUMNS; i++) {
        sum += depths[i];
        if (depths[i] > 0.0f)
            deeper[(int)bin_of(log2f(depths[i]))] += 1.0f / COLUMNS;
    }
    for (int bin = WK_RESPONSE_BINS - 2; bin >= 0; bin--)
        deeper[bin] += deeper[bin + 1];
    response->means[step] = (float)(sum / COLUMNS);
    response->log_means[step] = log2f(fmaxf(response->means[step], 1e-12f));
}

static void place_thresholds(const wk_cloud_layer *layer, float *insides_m, wk_response *response)
{
    float *thresholds_m = response->thresholds_m;
    for (int step = 0; step < FIRST_CLOSING; step++)
        thresholds_m[step] = wk_quantile(insides_m, COLUMNS, 1.0 - shares[step]);
    /* Beyond the highest that was seen, and what relief adds to it. */
    thresholds_m[0] += thresholds_m[0] - thresholds_m[3] + layer->top_relief_m;
    response->closing_m = thresholds_m[FIRST_CLOSING - 1];
    response->closed_least_m = wk_closed_least_m(layer);
    thresholds_m[FIRST_CLOSING] = response->closing_m - 0.35f * response->closed_least_m;
    thresholds_m[FIRST_CLOSING + 1] = response->closing_m - response->closed_least_m;
}

wk_status wk_response_measure(wk_device *device, wk_params *params, double spacing_m,
                              wk_response *response, wk_error *err)
{
    memset(response, 0, sizeof *response);
    const wk_plot plot = wk_plot_about((wk_moment){0}, COLUMNS_SIDE, spacing_m, COLUMNS_SIDE / 2);
    float *insides_m = wk_probe(device, WK_KERNEL_probe_pattern, params, plot);
    if (!insides_m)
        return WK_FAIL_MEMORY(err);
    place_thresholds(&params->medium.layers[params->job.layer], insides_m, response);
    wk_device_give_back(device, insides_m);

    wk_pattern *pattern = &params->medium.pattern;
    pattern->closing_m = response->closing_m;
    pattern->closed_least_m = response->closed_least_m;
    pattern->clear_m = INFINITY;
    for (int step = 1; step < WK_RESPONSE_STEPS; step++) {
        pattern->threshold_m = response->thresholds_m[step];
        float *depths = wk_probe(device, WK_KERNEL_probe_depths, params, plot);
        if (!depths)
            return WK_FAIL_MEMORY(err);
        tally(depths, step, response);
        wk_device_give_back(device, depths);
    }
    return WK_OK;
}

/* Between two steps. The cover at each is that of its columns, scaled to hold the water. */
static float step_for(const wk_response *response, float cover, float optical_depth)
{
    const float octave = log2f(wk_covering_depth(optical_depth) / (cover * optical_depth));
    float before = 0.0f;
    for (int step = 1; step < WK_RESPONSE_STEPS; step++) {
        const float bin = bin_of(octave + response->log_means[step]);
        const float *deeper = response->deeper[step] + (int)bin;
        const float found = deeper[0] + (bin - floorf(bin)) * (deeper[1] - deeper[0]);
        const float reached = found > before + 1e-3f ? found : before + 1e-3f;
        if (reached >= cover)
            return (float)(step - 1) + (cover - before) / (reached - before);
        before = reached;
    }
    return WK_RESPONSE_STEPS - 1;
}

wk_setting wk_response_solve(const wk_response *response, float cover, float optical_depth)
{
    if (!(cover * optical_depth > 1e-9f))
        return (wk_setting){response->thresholds_m[cover > 0.9f ? WK_RESPONSE_STEPS - 1 : 0], 0.0f};
    const float measurable = fmaxf(cover, FADING_COVER), last = WK_RESPONSE_STEPS - 1.001f;
    float place = fminf(step_for(response, measurable, optical_depth), last);
    place += (last - place) * (float)wk_smooth_step(0.96, 1.0, cover);
    const float *means = response->means + (int)place;
    const float mean = means[0] + (place - floorf(place)) * (means[1] - means[0]);

    place *= sqrtf(cover / measurable);
    const float *thresholds_m = response->thresholds_m + (int)place;
    return (wk_setting){thresholds_m[0] +
                            (place - floorf(place)) * (thresholds_m[1] - thresholds_m[0]),
                        cover * optical_depth / fmaxf(mean, 1e-9f)};
}
