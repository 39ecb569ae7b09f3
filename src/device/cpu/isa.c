#include "device/cpu/isa.h"

#include "base/error.h"

#include <stdlib.h>
#include <strings.h>

const char *wk_isa_name(wk_isa isa)
{
    static const char *const names[WK_ISA_COUNT] = {"baseline", "avx2", "avx512"};
    return names[isa];
}

static wk_isa widest_of_processor(void)
{
#if defined(__x86_64__)
    if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") &&
        __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vl") &&
        __builtin_cpu_supports("avx512cd"))
        return WK_ISA_AVX512;
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
        return WK_ISA_AVX2;
#endif
    return WK_ISA_BASELINE;
}

wk_status wk_isa_choose(wk_isa *isa, wk_error *err)
{
    *isa = widest_of_processor();
    const char *cap = getenv("WELKIN_ISA");
    if (!cap || !*cap)
        return WK_OK;
    for (wk_isa named = 0; named < WK_ISA_COUNT; named++) {
        if (strcasecmp(cap, wk_isa_name(named)) == 0) {
            *isa = named < *isa ? named : *isa;
            return WK_OK;
        }
    }
    return WK_FAIL(err, WK_ERR_ARGUMENT, "WELKIN_ISA is '%s'; expected baseline, avx2 or avx512",
                   cap);
}
