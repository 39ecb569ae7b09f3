#include "io/picture.h"

#include <png.h>
#include <zlib.h>

static void on_error(png_structp png, png_const_charp message)
{
    (void)message;
    png_longjmp(png, 1);
}

static void on_warning(png_structp png, png_const_charp message)
{
    (void)png, (void)message;
}

static void on_bytes(png_structp png, png_bytep bytes, size_t size)
{
    wk_encoded *out = png_get_io_ptr(png);
    if (!wk_encoded_put(out, out->size, bytes, size))
        png_longjmp(png, 1);
}

static void on_flush(png_structp png)
{
    (void)png;
}

static bool encode(png_structp png, png_infop info, const wk_image *image)
{
    if (setjmp(png_jmpbuf(png)))
        return false;
    png_set_IHDR(png, info, image->width, image->height, 8,
                 image->channels == 3 ? PNG_COLOR_TYPE_RGB : PNG_COLOR_TYPE_GRAY,
                 PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    if (image->channels == 3)
        png_set_sRGB_gAMA_and_cHRM(png, info, PNG_sRGB_INTENT_PERCEPTUAL);
    /* Dither leaves no repeats worth a search, so one cheap filter and Huffman codes do nearly as
     * well as the default, in a fraction of the time. */
    png_set_filter(png, PNG_FILTER_TYPE_BASE, PNG_FILTER_SUB);
    png_set_compression_strategy(png, image->channels == 3 ? Z_HUFFMAN_ONLY : Z_RLE);
    png_set_compression_mem_level(png, MAX_MEM_LEVEL);
    png_set_compression_buffer_size(png, 1 << 18);
    png_write_info(png, info);
    const png_byte *pixels = image->pixels;
    for (int y = 0; y < image->height; y++)
        png_write_row(png, pixels + (size_t)y * image->width * image->channels);
    png_write_end(png, NULL);
    return true;
}

bool wk_encode_png(const wk_image *image, wk_encoded *out)
{
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, on_error, on_warning);
    png_infop info = png_create_info_struct(png);
    if (info)
        png_set_write_fn(png, out, on_bytes, on_flush);
    const bool done = info && encode(png, info, image);
    png_destroy_write_struct(&png, &info);
    return done;
}
