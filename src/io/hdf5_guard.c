/* HDF5 is found by name, since only netCDF-C is linked, and may have been built without it. */
#include "io/hdf5_guard.h"

#include <dlfcn.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>

typedef union function {
    void *address;
    int (*plain)(void);
    int (*set_handler)(int64_t stack, void *handler, void *user);
} function;

static atomic_bool is_abandoned;

static function find(const char *name)
{
    return (function){dlsym(RTLD_DEFAULT, name)};
}

/* HDF5's own handler would crash over the file that it failed to close. */
static void close_if_sound(void)
{
    const function close_all = find("H5close");
    if (close_all.address && !is_abandoned)
        close_all.plain();
}

void wk_hdf5_prepare(void)
{
    static bool has_started;
    static _Thread_local bool is_quiet;
    if (is_quiet)
        return;
    const function leave_exit = find("H5dont_atexit"), set_printer = find("H5Eset_auto2");
    if (!has_started && leave_exit.address && leave_exit.plain() >= 0)
        atexit(close_if_sound);
    /* netCDF-C does this only for the first thread that it meets. */
    if (set_printer.address)
        set_printer.set_handler(0, NULL, NULL);
    has_started = is_quiet = true;
}

void wk_hdf5_abandon(void)
{
    is_abandoned = true;
}
