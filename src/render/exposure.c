#include "render/exposure.h"

#include "base/numbers.h"

#include <stdlib.h>

/* Sunlight above the air at 1 au, in linear Rec. 709 with luminance in lux (ASTM G173, CIE 1931).
 */
static const double sun_lux[3] = {146072.0, 130018.0, 125520.0};
#define SUN_LUX 133100.0

/* A camera's "daylight" balance: sun and sky together, at mid-day, are white. */
static const double white_balance[3] = {0.91, 1.0, 1.09};

/* In sunny daylight a white card, at about 0.25 of the sun's irradiance per steradian, lies well up
 * the shoulder of the tone curve. */
#define SUNNY_GAIN 11.0

/* The mean, in stops under sunny exposure, of sorted values between two ranks from 0 to 1. */
static double mean_stops(const float *sorted, int count, double from, double to)
{
    const int first = (int)(from * count), last = (int)(to * count);
    double sum = 0.0;
    for (int i = first; i <= last; i++)
        sum += log2(sorted[i] * SUNNY_GAIN);
    return sum / (last - first + 1);
}

double wk_exposure_meter_ev(float *planes, int count)
{
    /* The largest channel, not luminance: a blue sky or a red sunset then keeps its depth. */
    int lit = 0;
    for (int i = 0; i < count; i++) {
        const float peak = fmaxf(planes[i], fmaxf(planes[count + i], planes[2 * count + i]));
        if (peak > 0.0f)
            planes[lit++] = peak;
    }
    if (lit == 0)
        return 0.0;
    qsort(planes, (size_t)lit, sizeof *planes, wk_compare_floats);

    /* Most of the picture is to be a light tone, unless its bright parts would then lose their
     * detail. Means over ranges of rank change smoothly, and the sun's disc is in neither. */
    const double for_middle = log2(0.98) - mean_stops(planes, lit, 0.25, 0.95);
    const double for_bright = log2(2.0) - mean_stops(planes, lit, 0.90, 0.99);
    const double ev = for_middle + 0.7 * fmin(for_bright - for_middle, 0.0);

    /* Like the eye, follow only part of the way: a dull day looks duller, and dusk dark. */
    return fmin(0.8 * ev, 14.0);
}

void wk_exposure_apply(wk_view_params *view, double exposure_ev, const wk_world *world)
{
    const double sun_distance_au = world->sun.distance_au;
    for (int c = 0; c < 3; c++) {
        const double unit = sun_lux[c] / (sun_distance_au * sun_distance_au);
        view->unit[c] = (float)unit;
        view->gain[c] = (float)(unit / SUN_LUX * white_balance[c] * SUNNY_GAIN * exp2(exposure_ev));
        if (world->sky == WK_SKY_NONE) {
            view->unit[c] = 1.0f;
            view->gain[c] = (float)(SUNNY_GAIN * exp2(exposure_ev));
        }
    }
}
