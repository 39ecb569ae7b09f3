/* Choosing a picture's format by its name. */
#include "io/picture.h"

#include "base/error.h"
#include "base/numbers.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <welkin/words.h>

enum {
    longest_side = 65500
}; /* the limit of JPEG */

typedef struct {
    const char *extension;
    bool holds_floats, is_exact;
    bool (*encode)(const wk_image *image, wk_encoded *out);
} picture_format;

static const picture_format formats[] = {
    {".png", false, true, wk_encode_png},    {".jpg", false, false, wk_encode_jpeg},
    {".jpeg", false, false, wk_encode_jpeg}, {".tif", true, true, wk_encode_tiff},
    {".tiff", true, true, wk_encode_tiff},   {".exr", true, true, wk_encode_exr},
};

bool wk_encoded_put(wk_encoded *out, size_t offset, const void *bytes, size_t size)
{
    const size_t end = offset + size;
    if (end > out->capacity) {
        unsigned char *grown = realloc(out->bytes, 2 * end);
        if (!grown)
            return false;
        out->bytes = grown;
        out->capacity = 2 * end;
    }
    if (size > 0)
        memcpy(out->bytes + offset, bytes, size);
    out->size = end > out->size ? end : out->size;
    return true;
}

static wk_status find_format(const char *path, bool is_float, bool is_class,
                             const picture_format **format, wk_error *err)
{
    const char *extension = strrchr(path, '.');
    *format = NULL;
    for (int i = 0; extension && i < WK_COUNT(formats); i++)
        if (strcasecmp(extension, formats[i].extension) == 0)
            *format = &formats[i];
    if (!*format)
        return WK_FAIL(err, WK_ERR_ARGUMENT,
                       "%s: unknown kind of picture; expected .png, .jpg, .tif or .exr%s", path,
                       wk_suggest(extension ? extension : "",
                                  ".png .jpg .jpeg .tif .tiff .exr .mp4 .webm .gif")
                           .text);
    if (is_float && !(*format)->holds_floats)
        return WK_FAIL(err, WK_ERR_ARGUMENT,
                       "%s: %s cannot hold the floats of this pass; expected .tif or .exr", path,
                       extension);
    if (is_class && !(*format)->is_exact)
        return WK_FAIL(err, WK_ERR_ARGUMENT,
                       "%s: JPEG would blur the ids of the class pass; expected .png, .tif or .exr",
                       path);
    return WK_OK;
}

wk_status wk_image_check_path(const char *path, wk_pass pass, wk_error *err)
{
    const picture_format *format;
    const bool is_class = pass == WK_PASS_CLASS;
    WK_TRY(find_format(path, pass != WK_PASS_COLOR && !is_class, is_class, &format, err));
    return wk_file_check_path(path, err);
}

wk_status wk_image_write(const char *path, const wk_image *image, wk_error *err)
{
    return wk_image_write_view(path, image, &(wk_camera){.projection = WK_PERSPECTIVE}, err);
}

wk_status wk_image_write_view(const char *path, const wk_image *image, const wk_camera *camera,
                              wk_error *err)
{
    if (!image->pixels)
        return WK_FAIL(err, WK_ERR_ARGUMENT, "%s: the image has no pixels; its pass was not drawn",
                       path);
    if (image->width < 1 || image->width > longest_side || image->height < 1 ||
        image->height > longest_side || (image->channels != 1 && image->channels != 3))
        return WK_FAIL(err, WK_ERR_ARGUMENT,
                       "%s: the image is %dx%d with %d channels; expected 1 to %d pixels each way "
                       "and 1 or 3 channels",
                       path, image->width, image->height, image->channels, longest_side);
    const picture_format *format;
    WK_TRY(find_format(path, image->is_float, image->channels == 1, &format, err));
    wk_encoded encoded = {0};
    const bool is_encoded = camera->projection == WK_MAP && format->encode == wk_encode_tiff
                                ? wk_encode_geotiff(image, camera, &encoded)
                                : format->encode(image, &encoded);
    const wk_status status =
        is_encoded ? wk_file_write(path, encoded.bytes, encoded.size, err)
                   : WK_FAIL(err, WK_ERR_MEMORY, "%s: out of memory to encode it", path);
    free(encoded.bytes);
    return status;
}
