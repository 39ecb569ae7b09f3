/* Values that die away reach denormals, on which x86 may spend a hundred cycles each. GPUs flush
 * them to zero as well. */
#ifndef WK_DEVICE_CPU_DENORMALS_H
#define WK_DEVICE_CPU_DENORMALS_H

#if defined(__x86_64__)
#include <pmmintrin.h>

/* Returns the calling thread's mode, to be restored. */
static inline unsigned wk_flush_denormals(void)
{
    const unsigned mode = _mm_getcsr();
    _mm_setcsr(mode | _MM_FLUSH_ZERO_ON | _MM_DENORMALS_ZERO_ON);
    return mode;
}
#define wk_restore_denormals(mode) _mm_setcsr(mode)
#else
#define wk_flush_denormals() 0u
#define wk_restore_denormals(mode) ((void)(mode))
#endif

#endif
