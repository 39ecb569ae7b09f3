#include "light/exposure.h"

#include "base/numbers.h"
#include "base/select.h"
#include "sky/sun.h"

/* Sunlight above the air at 1 au, in linear Rec. 709 with luminance in lux (ASTM G173, CIE 1931).
 */
static const double sun_lux[3] = {146072.0, 130018.0, 125520.0};

/* A camera's "daylight" balance: the mid-day sun is white, so that shade is bluish. */
static const double white_balance[3] = {0.857, 1.0, 1.115};

/* In sunny daylight a white card, at about 0.25 of the sun's irradiance per steradian, lies well up
 * the shoulder of the tone curve. */
#define SUNNY_GAIN 11.0

#define MOST_EV 21.0

/* The mean, in stops under sunny exposure, of the values between two ranks from 0 to 1. */
static double mean_stops(float *values, int count, double from, double to)
{
    const int first = (int)(from * count), last = (int)(to * count);
    wk_select(values, count, first);
    wk_select(values + first, count - first, last - first);
    double sum = 0.0;
    for (int i = first; i <= last; i++)
        sum += log2(values[i] * SUNNY_GAIN);
    return sum / (last - first + 1);
}

/* Like the eye, follow the light only part of the way, so that a dull day looks duller, and night
 * dark. Full moonlight is about 20 stops down, and starlight 26. */
static double followed_ev(double ev)
{
    const double gloom = 0.35 * wk_smooth_step(0.5, 3.0, ev) * wk_smooth_step(9.0, 4.0, ev);
    return fmin(ev, 0.8 * ev) - gloom + 0.12 * fmax(ev - 7.0, 0.0) - 0.42 * fmax(ev - 20.0, 0.0);
}

/* From 0 to 1: how far the picture is a close-up of the moon. */
static double moon_interest(const wk_params *params)
{
    const wk_view_params *view = &params->view;
    const wk_moon_params *moon = &params->sky.moon;
    if (view->projection != VIEW_PERSPECTIVE)
        return 0.0;
    const double half_side_rad = 0.5 * view->scale * sqrt((double)view->width * view->height);
    double apart_rad = 0.0;
    for (int i = 0; i < 3; i++)
        apart_rad = hypot(apart_rad, view->forward[i] - moon->direction[i]);
    return wk_smooth_step(0.07, 0.14, moon->radius_rad / half_side_rad) *
           wk_smooth_step(1.3, 0.7, apart_rad / half_side_rad);
}

double wk_exposure_meter_ev(float *planes, int count, const wk_params *params)
{
    /* The dome's colours are shown as they were chosen. */
    if (params->sky.model == SKY_DOME)
        return 0.0;

    /* The largest channel, not luminance: a blue sky or a red sunset then keeps its depth. */
    int lit = 0;
    for (int i = 0; i < count; i++) {
        const float peak = fmaxf(planes[i], fmaxf(planes[count + i], planes[2 * count + i]));
        if (peak > 0.0f)
            planes[lit++] = peak;
    }
    if (lit == 0)
        return 0.0;

    /* Most of the picture is to be a light tone, unless its bright parts would then lose their
     * detail. Means over ranges of rank change smoothly, and the sun's disc is in neither. */
    const double for_middle = log2(0.92) - mean_stops(planes, lit, 0.25, 0.95);
    const double for_bright = log2(1.4) - mean_stops(planes, lit, 0.93, 0.995);
    const double ev = followed_ev(for_middle + 0.85 * fmin(for_bright - for_middle, 0.0));
    /* A far storm is a small part of the picture, but its flash is the subject. */
    if (params->features & FEATURE_LIGHTNING)
        return fmin(ev, log2(4.0) - mean_stops(planes, lit, 0.98, 0.998));
    const double for_moon = log2(1.5) - mean_stops(planes, lit, 0.997, 0.9999);
    return fmin(ev + moon_interest(params) * fmin(for_moon - ev, 0.0), MOST_EV);
}

void wk_exposure_apply(wk_view_params *view, double exposure_ev, const wk_world *world)
{
    for (int c = 0; c < 3; c++) {
        double unit = 1.0, gain = SUNNY_GAIN;
        if (world->sky == WK_SKY_PHYSICAL) {
            unit = sun_lux[c] / WK_SUN_LUX * wk_sun_lux(world->sun);
            gain *= unit / WK_SUN_LUX * white_balance[c];
        } else if (world->sky == WK_SKY_DOME) {
            unit = WK_SUN_LUX;
            gain = 1.0 / DOME_WHITE;
        }
        view->unit[c] = (float)unit;
        view->gain[c] = (float)(gain * exp2(exposure_ev));
    }
}
