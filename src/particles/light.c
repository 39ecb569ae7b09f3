#include "particles/light.h"

#include "base/numbers.h"

_Static_assert(sizeof(wk_probe) == sizeof(float) * PROBE_WORDS &&
                   offsetof(wk_probe, rate_mm_h) == sizeof(float) * PROBE_RATE,
               "kernels and the host lay out probes alike");

/* The share of sunlight that glances off evenly in all directions. */
#define GLANCING 0.1

static void run_probes(wk_device *device, const wk_params *params, const wk_probe *probes,
                       int count)
{
    wk_device_reserve(device, WK_BUFFER_scratch, (size_t)count * PROBE_WORDS);
    wk_device_write(device, WK_BUFFER_scratch, 0, (size_t)count * PROBE_WORDS, probes);
    wk_device_run(device, WK_KERNEL_read_probes, params, count, 1);
}

void wk_read_probes(wk_device *device, const wk_params *params, wk_probe *probes, int count)
{
    run_probes(device, params, probes, count);
    wk_device_read(device, WK_BUFFER_scratch, 0, (size_t)count * PROBE_WORDS, probes);
}

wk_probe wk_probe_at_eye(wk_device *device, const wk_params *params)
{
    wk_probe probe = {.position_m = {0.0f, 0.0f, params->view.eye_altitude_m}};
    run_probes(device, params, &probe, 1);
    wk_device_read_news(device, WK_NEWS_AIR_AT_EYE, WK_BUFFER_scratch, 0, PROBE_WORDS, &probe);
    return probe;
}

/* Diffuse radiance is taken to be linear in the sine of the elevation. Scattering keeps its mean,
 * and g of its slope. */
wk_glow_params wk_glow_of(const wk_particle_look *look, const wk_probe *probe)
{
    wk_glow_params glow = {.g = (float)look->g};
    for (int c = 0; c < 3; c++) {
        const double mean = fmax(probe->mean[c], 0.0);
        const double rise = wk_clamp(1.5 * look->g * (probe->above[c] - mean), -mean, mean);
        glow.level[c] =
            (float)(look->albedo[c] * (mean + GLANCING * probe->sun[c] / (4.0 * WK_PI)));
        glow.rise[c] = (float)(look->albedo[c] * rise);
        glow.swing[c] = (float)(look->albedo[c] * fmin((look->sparkle + look->flatness) *
                                                           fabs(probe->above[c] - mean),
                                                       mean - 0.5 * fabs(rise)));
        glow.sun[c] = (float)(look->albedo[c] * (1.0 - GLANCING) * probe->sun[c]);
    }
    return glow;
}

void wk_glow_radiance(const wk_glow_params *glow, const float sun[3], const float looking[3],
                      wk_pose pose, float radiance[3])
{
    const float g = glow->g;
    const float spread =
        1.0f + g * g - 2.0f * g * (sun[0] * looking[0] + sun[1] * looking[1] + sun[2] * looking[2]);
    const float per_sr = (1.0f - g * g) / (4.0f * (float)WK_PI * spread * sqrtf(spread));
    for (int c = 0; c < 3; c++)
        radiance[c] =
            fmaxf(glow->level[c] + glow->rise[c] * looking[2] + glow->swing[c] * pose.skyward,
                  0.0f) +
            glow->sun[c] * per_sr * pose.glint;
}

/* Draws a picture of one pixel, in which the ground is where the probe is. */
wk_haze_between wk_haze_before(wk_device *device, wk_params params, const wk_probe *probe)
{
    wk_view_params *view = &params.view;
    const float *at_m = probe->position_m;
    const float level_m = hypotf(at_m[0], at_m[1]) + 1e-3f;
    const float rise_m =
        at_m[2] - view->eye_altitude_m - view->half_curvature_per_m * level_m * level_m;
    const float distance_m = fmaxf(hypotf(level_m, rise_m), 1.0f);
    view->projection = VIEW_PERSPECTIVE;
    view->width = view->height = view->band_rows = 1;
    view->centre[0] = view->centre[1] = 0.0f;
    view->band_top = params.job.step = 0;
    view->forward[0] = at_m[0] + 1e-3f;
    view->forward[1] = at_m[1];
    view->forward[2] = rise_m;

    float planes[PLANE_COUNT] = {[PLANE_DEPTH] = distance_m};
    wk_device_reserve(device, WK_BUFFER_picture, PLANE_COUNT);
    wk_device_write(device, WK_BUFFER_picture, 0, PLANE_COUNT, planes);
    wk_device_run(device, WK_KERNEL_add_sky, &params, 1, 1);
    wk_device_read(device, WK_BUFFER_picture, 0, PLANE_COUNT, planes);
    wk_haze_between haze;
    for (int c = 0; c < 3; c++) {
        const float through = (float)wk_clamp(planes[PLANE_OF_GROUND + c], 1e-6, 1.0 - 1e-6);
        haze.per_m[c] = -logf(through) / distance_m;
        haze.radiance[c] = planes[PLANE_RADIANCE + c] / (1.0f - through);
    }
    return haze;
}
