/* Counts the library's allocations. The test is linked with --wrap for each of these functions. */
#ifndef WK_TESTS_ALLOCATIONS_H
#define WK_TESTS_ALLOCATIONS_H

#include <stdatomic.h>
#include <stddef.h>

static atomic_long allocation_count;

/* The linker's names are reserved in C. */
#define COUNTED(name, parameters, arguments)                                                       \
    void *real_##name parameters __asm__("__real_" #name);                                         \
    void *counted_##name parameters __asm__("__wrap_" #name);                                      \
    void *counted_##name parameters                                                                \
    {                                                                                              \
        allocation_count++;                                                                        \
        return real_##name arguments;                                                              \
    }

COUNTED(malloc, (size_t size), (size))
COUNTED(calloc, (size_t count, size_t size), (count, size))
COUNTED(realloc, (void *old, size_t size), (old, size))

#endif
