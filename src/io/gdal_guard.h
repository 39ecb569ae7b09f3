/* Using GDAL without its printing, its side files or its reach into the network. */
#ifndef WK_IO_GDAL_GUARD_H
#define WK_IO_GDAL_GUARD_H

#include <gdal.h>
#include <welkin/status.h>

/* Every use of GDAL lies between these two, on one thread. They do not nest. */
void wk_gdal_enter(void);
void wk_gdal_leave(void);

/* Opens a raster on this machine, which may be zipped, or a mosaic of such rasters. */
wk_status wk_gdal_open(const char *path, GDALDatasetH *out, wk_error *err);

/* Opens a file of features on this machine, which may be zipped. */
wk_status wk_gdal_open_vectors(const char *path, GDALDatasetH *out, wk_error *err);

#endif
