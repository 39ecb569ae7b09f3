/* Timing. */
#ifndef WK_BASE_CLOCK_H
#define WK_BASE_CLOCK_H

#include <time.h>

static inline double wk_clock_ms(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec * 1e-6;
}

#endif
