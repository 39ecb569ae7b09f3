/* Groups of readers under libFuzzer. Each has a folder of the same name in seeds/. */
#ifndef WK_TESTS_FUZZ_H
#define WK_TESTS_FUZZ_H

#include <stddef.h>

/* The name of the file that holds the input, in a working folder that is otherwise empty. */
#define INPUT "fuzzed"

typedef struct fuzz_group {
    const char *name;
    void (*read)(const char *bytes, size_t size); /* a zero follows the bytes */
} fuzz_group;

/* NULL if there is none of that name. */
const fuzz_group *find_group(const char *name);

void read_tile_name(const char *text);

#endif
