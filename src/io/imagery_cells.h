/* The cells of a picture of the ground, as colours. */
#ifndef WK_IO_IMAGERY_CELLS_H
#define WK_IO_IMAGERY_CELLS_H

#include "base/notes.h"
#include "base/room.h"

#include <gdal.h>
#include <stdbool.h>
#include <welkin/status.h>

typedef struct wk_picture_bands {
    const char *path;
    int count; /* 1 or 3 */
    GDALRasterBandH bands[3];
    GDALRasterBandH alpha;   /* or NULL */
    GDALColorTableH palette; /* or NULL */
    double scale, offset;    /* bring a value to 0 to 1 */
    double opaque;           /* the alpha that is */
    bool is_linear;          /* else sRGB */
    wk_room room;            /* the owner frees its items */
} wk_picture_bands;

/* Cells of the picture as if it were shrunk to a size. */
typedef struct wk_picture_window {
    int size[2], first[2], count[2];
} wk_picture_window;

/* Keeps both pointers. */
wk_status wk_picture_bands_choose(const char *path, GDALDatasetH dataset, wk_picture_bands *out,
                                  wk_notes *notes, wk_error *err);

/* Gives four numbers for each cell, from 0 to 255 and ordered as wk_imagery_source has them. They
 * last until the next call. */
wk_status wk_picture_bands_read(wk_picture_bands *picture, const wk_picture_window *window,
                                const float **out, wk_error *err);

#endif
