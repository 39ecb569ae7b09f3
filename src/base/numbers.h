/* Small constants and arithmetic for host code. */
#ifndef WK_BASE_NUMBERS_H
#define WK_BASE_NUMBERS_H

#include <math.h>

#define WK_COUNT(array) ((int)(sizeof(array) / sizeof((array)[0])))

#define WK_PI 3.14159265358979323846
#define WK_RAD_PER_DEG (WK_PI / 180.0)
#define WK_M_PER_FT 0.3048
#define WK_M_S_PER_KT (1852.0 / 3600.0)
#define WK_FREEZING_K 273.15
#define WK_LAPSE_K_PER_M 0.0065 /* of the standard atmosphere */

/* The optical depth at which transmittance is 5%: extinction is this over the visibility. */
#define WK_VISIBILITY_DEPTH 2.995732273553991

static inline double wk_clamp(double x, double low, double high)
{
    return fmin(fmax(x, low), high);
}

/* Eases from 0 at `from` to 1 at `to`, which may be the smaller. */
static inline double wk_smooth_step(double from, double to, double x)
{
    const double t = wk_clamp((x - from) / (to - from), 0.0, 1.0);
    return t * t * (3.0 - 2.0 * t);
}

static inline double wk_mix(double from, double to, double share)
{
    return from + (to - from) * share;
}

static inline double wk_given_or(double value, double otherwise)
{
    return isnan(value) ? otherwise : value;
}

/* Both from 0 to 1 (IEC 61966-2-1). */
static inline double wk_linear_from_srgb(double coded)
{
    return coded <= 0.04045 ? coded / 12.92 : pow((coded + 0.055) / 1.055, 2.4);
}

static inline double wk_srgb_from_linear(double linear)
{
    return linear <= 0.0031308 ? 12.92 * linear : 1.055 * pow(linear, 1.0 / 2.4) - 0.055;
}

/* For qsort. */
static inline int wk_compare_floats(const void *a, const void *b)
{
    const float x = *(const float *)a, y = *(const float *)b;
    return (x > y) - (x < y);
}

static inline int wk_compare_doubles(const void *a, const void *b)
{
    const double x = *(const double *)a, y = *(const double *)b;
    return (x > y) - (x < y);
}

#endif
