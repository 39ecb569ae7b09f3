/* Encoders of pictures. Each works in memory, so that files are written in one place. */
#ifndef WK_IO_PICTURE_H
#define WK_IO_PICTURE_H

#include <welkin/formats.h>

/* All zeros is empty. The owner frees bytes. */
typedef struct wk_encoded {
    unsigned char *bytes;
    size_t size, capacity;
} wk_encoded;

/* Grows to hold the bytes at that offset. False if memory runs out. */
bool wk_encoded_put(wk_encoded *out, size_t offset, const void *bytes, size_t size);

/* They are given only images that their format can hold, and so fail only for want of memory. */
bool wk_encode_png(const wk_image *image, wk_encoded *out);
bool wk_encode_jpeg(const wk_image *image, wk_encoded *out);
bool wk_encode_tiff(const wk_image *image, wk_encoded *out);
bool wk_encode_geotiff(const wk_image *image, const wk_camera *map, wk_encoded *out);
bool wk_encode_exr(const wk_image *image, wk_encoded *out);

#endif
