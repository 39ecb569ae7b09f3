/* What a raster refers to. GDAL opens the parts of a mosaic, and sidecars, with any driver and from
 * anywhere, so they are looked at first. */
#ifndef WK_IO_GDAL_REFERENCES_H
#define WK_IO_GDAL_REFERENCES_H

#include <stdbool.h>
#include <welkin/status.h>

#define WK_GDAL_PATH_SIZE 4352

/* Formats that hold their own cells, unlike those that describe a web service. */
extern const char *const wk_gdal_file_drivers[];

/* Whether a name holds a URL, or one of GDAL's virtual file systems that is not an archive. */
bool wk_gdal_is_remote(const char *name);

bool wk_gdal_exists(const char *name);

/* Fails, in the name of `path`, unless all that GDAL would open with `name` is a local raster. */
wk_status wk_gdal_check_references(const char *path, const char *name, wk_error *err);

#endif
