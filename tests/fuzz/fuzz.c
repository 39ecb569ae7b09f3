/* The entry of libFuzzer. FUZZ_GROUP in the environment chooses the readers. */
#include "fuzz.h"

#include <fcntl.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const char *name = getenv("FUZZ_GROUP");
    const fuzz_group *group = find_group(name ? name : "");
    char *bytes = calloc(size + 1, 1);
    const int file = open(INPUT, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    if (!group || !bytes || file < 0 || write(file, data, size) != (ssize_t)size ||
        ftruncate(file, (off_t)size) != 0) {
        fputs("fuzz: run this through scripts/fuzz\n", stderr);
        abort();
    }
    close(file);
    memcpy(bytes, data, size);
    group->read(bytes, size);
    free(bytes);
    return 0;
}
