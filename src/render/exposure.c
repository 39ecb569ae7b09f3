#include "render/exposure.h"

#include "base/numbers.h"

#include <stdlib.h>

/* Sunlight above the air at 1 au, in linear Rec. 709 with luminance in lux (ASTM G173, CIE 1931).
 */
static const double sun_lux[3] = {146072.0, 130018.0, 125520.0};
#define SUN_LUX 133100.0

/* A camera's "daylight" balance: sun and sky together, at mid-day, are white. */
static const double white_balance[3] = {0.935, 1.0, 1.09};

/* In sunny daylight a white card, at about 0.25 of the sun's irradiance per steradian, lies well up
 * the shoulder of the tone curve. */
#define SUNNY_GAIN 9.0

double wk_exposure_meter_ev(float *luminances, int count)
{
    qsort(luminances, (size_t)count, sizeof *luminances, wk_compare_floats);
    for (; count > 0 && !(luminances[0] > 0.0f); count--)
        luminances++;
    if (count == 0)
        return 0.0;

    /* The middle of the picture is to be a mid tone, and its bright parts are to keep their detail.
     * Means over ranges of rank change smoothly, and the sun's disc is in neither. */
    double middle = 0.0, middle_count = 0.0, bright = 0.0, bright_count = 0.0;
    for (int i = 0; i < count; i++) {
        const double rank = (i + 0.5) / count, stops = log2(luminances[i] * SUNNY_GAIN);
        if (rank > 0.25 && rank < 0.95) {
            middle += stops;
            middle_count++;
        }
        if (rank > 0.88 && rank < 0.98) {
            bright += stops;
            bright_count++;
        }
    }
    middle /= fmax(middle_count, 1.0);
    bright = bright_count > 0.0 ? bright / bright_count : middle;
    const double ev = 0.5 * (log2(0.42) - middle) + 0.5 * (log2(1.1) - bright);

    /* Like the eye, follow only part of the way: a dull day looks duller, and dusk dark. */
    const double followed = ev < 1.0 ? 0.7 * ev : 0.7 + 0.85 * (ev - 1.0);
    return fmin(followed, 14.0);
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
