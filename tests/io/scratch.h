/* A temporary folder as the working directory of a group of tests. */
#ifndef WK_TESTS_SCRATCH_H
#define WK_TESTS_SCRATCH_H

#include "support/check.h"

#include <cpl_conv.h>
#include <cpl_string.h>
#include <gdal.h>
#include <unistd.h>

static inline int enter_scratch(void **state)
{
    static char folder[] = "/tmp/welkin-test-XXXXXX";
    *state = folder;
    GDALAllRegister();
    return mkdtemp(folder) ? chdir(folder) : -1;
}

static inline int leave_scratch(void **state)
{
    return chdir("/") || VSIRmdirRecursive(*state);
}

static inline int count_files(void)
{
    char **names = VSIReadDir(".");
    const int count = CSLCount(names);
    CSLDestroy(names);
    return count;
}

static inline void write_text(const char *path, const char *text)
{
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    fputs(text, file);
    fclose(file);
}

static inline void check_contains(const char *text, const char *part)
{
    if (!strstr(text, part))
        fail_msg("'%s' lacks '%s'", text, part);
}

#endif
