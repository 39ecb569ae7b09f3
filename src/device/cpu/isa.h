/* The choice of instruction set at run time. */
#ifndef WK_DEVICE_CPU_ISA_H
#define WK_DEVICE_CPU_ISA_H

#include <welkin/status.h>

typedef enum wk_isa {
    WK_ISA_BASELINE,
    WK_ISA_AVX2,
    WK_ISA_AVX512,
    WK_ISA_COUNT,
} wk_isa;

/* The widest that the processor has and WELKIN_ISA allows. */
wk_status wk_isa_choose(wk_isa *isa, wk_error *err);

const char *wk_isa_name(wk_isa isa);

/* For plain C whose loops the compiler vectorises. WK_TASK_FOR_EACH_ISA(name, body) defines
 * name[isa], a task for wk_pool_run that calls body(context, index). The body and all that it calls
 * are WK_INLINE, so that each copy has its own instructions. */
#define WK_INLINE static inline __attribute__((always_inline))

#if defined(__x86_64__)
#define WK_TARGET_AVX2 __attribute__((target("avx2")))
#define WK_TARGET_AVX512 __attribute__((target("avx512f,avx512dq,avx512bw,avx512vl")))
#else
#define WK_TARGET_AVX2
#define WK_TARGET_AVX512
#endif

#define WK_TASK_COPY(name, body)                                                                   \
    static void name(void *context, int index)                                                     \
    {                                                                                              \
        body(context, index);                                                                      \
    }

#define WK_TASK_FOR_EACH_ISA(name, body)                                                           \
    WK_TASK_COPY(name##_baseline, body)                                                            \
    WK_TARGET_AVX2 WK_TASK_COPY(name##_avx2, body)                                                 \
    WK_TARGET_AVX512 WK_TASK_COPY(name##_avx512, body) static void (*const name[WK_ISA_COUNT])(    \
        void *, int) = {name##_baseline, name##_avx2, name##_avx512}

#endif
