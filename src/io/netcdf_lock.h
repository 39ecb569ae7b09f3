/* netCDF-C and UDUNITS serve one thread at a time, also when GDAL calls them. */
#ifndef WK_IO_NETCDF_LOCK_H
#define WK_IO_NETCDF_LOCK_H

#include <welkin/formats.h>

static inline wk_status wk_netcdf_unlock_after(wk_status status)
{
    wk_netcdf_unlock();
    return status;
}

/* The status of a call that is made under the lock. */
#define WK_NETCDF_LOCKED(call) (wk_netcdf_lock(), wk_netcdf_unlock_after(call))

#endif
