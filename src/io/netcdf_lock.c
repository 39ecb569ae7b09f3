#include "io/hdf5_guard.h"

#include <pthread.h>
#include <welkin/formats.h>

static pthread_mutex_t lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;

void wk_netcdf_lock(void)
{
    pthread_mutex_lock(&lock);
    wk_hdf5_prepare();
}

void wk_netcdf_unlock(void)
{
    pthread_mutex_unlock(&lock);
}
