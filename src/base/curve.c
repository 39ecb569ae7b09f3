#include "base/curve.h"

#include "base/numbers.h"

/* Van Leer's limiter (1974), for vectors. It is 0 beside a pause and at a turning point, so that a
 * cubic with these slopes stays between its points, and at a corner it points along the bisector.
 */
static double slope_at(const wk_curve_point three[3], int part)
{
    double rates[2], speeds[2];
    for (int i = 0; i < 2; i++) {
        const double *from = three[i].parts, *to = three[i + 1].parts;
        const double span_s = three[i + 1].time_s - three[i].time_s;
        rates[i] = span_s > 0.0 ? (to[part] - from[part]) / span_s : NAN;
        speeds[i] = span_s > 0.0 ? hypot(to[0] - from[0], to[1] - from[1]) / span_s : NAN;
    }
    if (isnan(rates[0]) || isnan(rates[1]))
        return wk_given_or(rates[0], rates[1]);
    const double sum = speeds[0] + speeds[1];
    return sum > 0.0 ? (speeds[1] * rates[0] + speeds[0] * rates[1]) / sum : 0.0;
}

wk_curve_point wk_curve_at(const wk_curve_point points[4], double time_s)
{
    if (time_s <= points[1].time_s)
        return points[1];
    if (time_s >= points[2].time_s)
        return points[2];
    const double span_s = points[2].time_s - points[1].time_s;
    const double u = (time_s - points[1].time_s) / span_s, v = 1.0 - u;
    wk_curve_point at = {.time_s = time_s};
    for (int k = 0; k < WK_CURVE_PARTS; k++) {
        const double rise = points[2].parts[k] - points[1].parts[k];
        const double bend = v * slope_at(points, k) - u * slope_at(points + 1, k);
        at.parts[k] = points[1].parts[k] + rise * u * u * (3.0 - 2.0 * u) + span_s * u * v * bend;
    }
    return at;
}
