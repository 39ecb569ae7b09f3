/* cmocka, and what every test adds to it. */
#ifndef WK_TESTS_CHECK_H
#define WK_TESTS_CHECK_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <welkin/status.h>

/* cmocka leaves a failed test by longjmp, which static analysis cannot see: hence the aborts. */
static inline void check_between(double value, double low, double high, const char *what,
                                 const char *file, int line)
{
    if (value >= low && value <= high)
        return;
    print_error("%s is %.9g; expected %.9g to %.9g\n", what, value, low, high);
    _fail(file, line);
    abort();
}

static inline void check_ok(wk_status status, const wk_error *err, const char *file, int line)
{
    if (status == WK_OK)
        return;
    print_error("failed: %s\n", err->message);
    _fail(file, line);
    abort();
}

#define CHECK_BETWEEN(value, low, high) check_between(value, low, high, #value, __FILE__, __LINE__)
#define CHECK_NEAR(value, expected, tolerance)                                                     \
    CHECK_BETWEEN(value, (expected) - (tolerance), (expected) + (tolerance))
#define CHECK_OK(status, err) check_ok(status, err, __FILE__, __LINE__)

/* The path of a file of real data, in a static buffer. Skips the test if there is no such data. */
static inline const char *test_data(const char *name)
{
    static char path[1024];
    const char *folder = getenv("WELKIN_TEST_DATA");
    if (!folder || !*folder) {
        print_message("skipped: WELKIN_TEST_DATA does not name a folder with %s\n", name);
        skip();
        abort();
    }
    snprintf(path, sizeof path, "%s/%s", folder, name);
    return path;
}

/* Skips the test where WELKIN_TEST_GPU=no says that there is no OpenGL, not even in software. */
static inline void need_gpu(void)
{
    const char *has_gpu = getenv("WELKIN_TEST_GPU");
    if (has_gpu && *has_gpu == 'n') {
        print_message("skipped: WELKIN_TEST_GPU is no\n");
        skip();
        abort();
    }
}

/* Skips the test unless WELKIN_TEST_ALL is set. */
static inline void need_long_tests(void)
{
    if (!getenv("WELKIN_TEST_ALL")) {
        print_message("skipped: WELKIN_TEST_ALL is not set\n");
        skip();
        abort();
    }
}

/* A seeded number in [0, 1): SplitMix64 (Steele, Lea and Flood 2014). */
static inline double test_random(uint64_t *state)
{
    uint64_t z = (*state += 0x9e3779b97f4a7c15u);
    z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9u;
    z = (z ^ (z >> 27)) * 0x94d049bb133111ebu;
    return (double)((z ^ (z >> 31)) >> 11) * 0x1p-53;
}

#endif
