/* Tells data apart by accident, not against an adversary. */
#ifndef WK_BASE_HASH_H
#define WK_BASE_HASH_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define WK_HASH_START UINT64_C(0xcbf29ce484222325)

/* FNV-1a (Fowler, Noll and Vo). */
static inline uint64_t wk_hash(uint64_t hash, const void *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++)
        hash = (hash ^ ((const unsigned char *)bytes)[i]) * UINT64_C(0x100000001b3);
    return hash;
}

/* For long arrays of 32-bit words: several times as fast, and not the same hash. */
static inline uint64_t wk_hash_words(uint64_t hash, const void *words, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        uint32_t word;
        memcpy(&word, (const char *)words + sizeof word * i, sizeof word);
        hash = ((hash << 23 | hash >> 41) ^ word) * UINT64_C(0x9e3779b97f4a7c15);
    }
    return hash;
}

#define WK_HASH(hash, object) wk_hash(hash, &(object), sizeof(object))

#endif
