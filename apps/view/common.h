/* What all parts of the viewer use. */
#ifndef WELKIN_VIEW_COMMON_H
#define WELKIN_VIEW_COMMON_H

#include "../cli.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define COUNT(array) ((int)(sizeof(array) / sizeof((array)[0])))
#define WRITE(array, ...) snprintf(array, sizeof(array), __VA_ARGS__)
#define RAD_PER_DEG (M_PI / 180.0)

#define TRY(call)                                                                                  \
    do {                                                                                           \
        const wk_status tried = (call);                                                            \
        if (tried != WK_OK)                                                                        \
            return tried;                                                                          \
    } while (0)

static inline double clamp(double x, double low, double high)
{
    return fmin(fmax(x, low), high);
}

/* The same bearing, from 0 up to 360. */
static inline double compass_deg(double bearing_deg)
{
    return fmod(fmod(bearing_deg, 360.0) + 360.0, 360.0);
}

/* On a clock that never jumps. */
static inline double now_s(void)
{
    return 1e-3 * ms_since((struct timespec){0});
}

#endif
