/* A cloud-optimised GeoTIFF on a server, of which GDAL gets only the bytes that it asks for. */
#ifndef WK_IO_REMOTE_TIFF_H
#define WK_IO_REMOTE_TIFF_H

#include "io/fetch.h"

#include <gdal.h>

/* What the files of one server share. All zeros is valid. */
typedef struct wk_remote {
    wk_fetcher fetcher;
    /* GDAL may pass over a read that failed, so check this after any use of its datasets. While
     * it is set, they fetch nothing. */
    wk_status status;
    wk_error failure;
} wk_remote;

/* Whether the server has the file. */
wk_status wk_remote_exists(wk_remote *remote, const char *url, bool *exists, wk_error *err);

/* The remote must outlive the dataset. */
wk_status wk_remote_open(wk_remote *remote, const char *url, GDALDatasetH *out, wk_error *err);

#endif
