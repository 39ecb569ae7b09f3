/* Tells data apart by accident, not against an adversary. */
#ifndef WK_BASE_HASH_H
#define WK_BASE_HASH_H

#include <stddef.h>
#include <stdint.h>

#define WK_HASH_START UINT64_C(0xcbf29ce484222325)

/* FNV-1a (Fowler, Noll and Vo). */
static inline uint64_t wk_hash(uint64_t hash, const void *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++)
        hash = (hash ^ ((const unsigned char *)bytes)[i]) * UINT64_C(0x100000001b3);
    return hash;
}

#define WK_HASH(hash, object) wk_hash(hash, &(object), sizeof(object))

#endif
