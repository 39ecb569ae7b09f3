/* Using HDF5, which lies beneath netCDF-C, without its printing or its crash at exit. */
#ifndef WK_IO_HDF5_GUARD_H
#define WK_IO_HDF5_GUARD_H

/* Both are called under the lock of netCDF-C: the first before any use, on every thread. */
void wk_hdf5_prepare(void);

/* Says that a file could not be closed, as on a full disk. */
void wk_hdf5_abandon(void);

#endif
