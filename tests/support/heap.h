/* Stands between the libraries and the heap, by the linker's --wrap, and keeps the blocks that they
 * hold. The test says which allocations are refused. */
#ifndef WK_TESTS_HEAP_H
#define WK_TESTS_HEAP_H

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>

#define MOST_HELD 8192

static struct {
    pthread_mutex_t lock;
    bool is_watching, was_refused;
    atomic_int count;
    void *held[MOST_HELD];
    int held_count;
} heap = {.lock = PTHREAD_MUTEX_INITIALIZER};

static bool is_refused(void);

static void *hold(void *block)
{
    pthread_mutex_lock(&heap.lock);
    if (block && heap.is_watching && heap.held_count < MOST_HELD)
        heap.held[heap.held_count++] = block;
    pthread_mutex_unlock(&heap.lock);
    return block;
}

static void let_go(const void *block)
{
    pthread_mutex_lock(&heap.lock);
    for (int i = heap.held_count - 1; i >= 0 && block; i--)
        if (heap.held[i] == block)
            heap.held[i] = heap.held[--heap.held_count];
    pthread_mutex_unlock(&heap.lock);
}

/* NOLINTBEGIN(bugprone-reserved-identifier, bugprone-macro-parentheses): the linker's names */
#define WRAP(type, name, parameters)                                                               \
    type __real_##name parameters, __wrap_##name parameters;                                       \
    type __wrap_##name parameters
typedef void *block_of_bytes;
typedef char *copy_of_text;

WRAP(block_of_bytes, malloc, (size_t size))
{
    return is_refused() ? NULL : hold(__real_malloc(size));
}

WRAP(block_of_bytes, calloc, (size_t count, size_t size))
{
    return is_refused() ? NULL : hold(__real_calloc(count, size));
}

WRAP(block_of_bytes, aligned_alloc, (size_t alignment, size_t size))
{
    return is_refused() ? NULL : hold(__real_aligned_alloc(alignment, size));
}

WRAP(block_of_bytes, realloc, (void *block, size_t size))
{
    if (is_refused())
        return NULL;
    let_go(block);
    return hold(__real_realloc(block, size));
}

WRAP(int, posix_memalign, (void **block, size_t alignment, size_t size))
{
    return is_refused() || __real_posix_memalign(block, alignment, size) || !hold(*block);
}

WRAP(copy_of_text, strdup, (const char *text))
{
    return is_refused() ? NULL : hold(__real_strdup(text));
}

WRAP(copy_of_text, strndup, (const char *text, size_t length))
{
    return is_refused() ? NULL : hold(__real_strndup(text, length));
}

WRAP(void, free, (void *block))
{
    let_go(block);
    __real_free(block);
}
/* NOLINTEND(bugprone-reserved-identifier, bugprone-macro-parentheses) */

#endif
