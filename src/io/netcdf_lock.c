#include <dlfcn.h>
#include <pthread.h>
#include <string.h>
#include <welkin/formats.h>

static pthread_mutex_t lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;

/* netCDF-C turns HDF5's printing off only on the first thread that calls it. HDF5 is looked up, as
 * only netCDF-C is linked to it. */
static void silence_hdf5(void)
{
    static _Thread_local bool is_silent;
    void *symbol = is_silent ? NULL : dlsym(RTLD_DEFAULT, "H5Eset_auto2");
    if (!symbol)
        return;
    int (*set_printer)(int64_t stack, void *printer, void *user);
    memcpy((void *)&set_printer, (const void *)&symbol, sizeof symbol);
    is_silent = set_printer(0, NULL, NULL) >= 0;
}

void wk_netcdf_lock(void)
{
    pthread_mutex_lock(&lock);
    silence_hdf5();
}

void wk_netcdf_unlock(void)
{
    pthread_mutex_unlock(&lock);
}
