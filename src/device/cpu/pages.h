/* Memory for large arrays of vectors. */
#ifndef WK_DEVICE_CPU_PAGES_H
#define WK_DEVICE_CPU_PAGES_H

#include <stdbool.h>
#include <stdlib.h>
#include <sys/mman.h>

/* As malloc, but aligned to a cache line. Huge pages spare gathers most misses of the TLB, and
 * first writes most page faults. */
static inline void *wk_allocate_pages(size_t bytes)
{
    const size_t huge_page_bytes = (size_t)2 << 20;
    const bool huge = bytes >= huge_page_bytes;
    void *memory = NULL;
    if (posix_memalign(&memory, huge ? huge_page_bytes : 64, bytes) != 0)
        return NULL;
    if (huge)
        madvise(memory, bytes, MADV_HUGEPAGE);
    return memory;
}

#endif
