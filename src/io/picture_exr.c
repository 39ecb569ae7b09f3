#include "io/picture.h"

#include "base/numbers.h"

#include <openexr.h>
#include <stdlib.h>

static int64_t on_bytes(exr_const_context_t exr, void *out, const void *bytes, uint64_t size,
                        uint64_t offset, exr_stream_error_func_ptr_t report)
{
    (void)exr, (void)report;
    return wk_encoded_put(out, offset, bytes, size) ? (int64_t)size : -1;
}

static void on_error(exr_const_context_t exr, exr_result_t code, const char *message)
{
    (void)exr, (void)code, (void)message;
}

/* Here and below, OpenEXR's calls return 0 for success. */
static bool write_header(exr_context_t exr, const wk_image *image)
{
    static const char *const names[] = {"Y", "R", "G", "B"};
    int part;
    /* ZIP saves about a quarter of a picture in floats, for ten times the time. */
    bool failed = exr_add_part(exr, NULL, EXR_STORAGE_SCANLINE, &part) ||
                  exr_initialize_required_attr_simple(exr, 0, image->width, image->height,
                                                      EXR_COMPRESSION_NONE);
    for (int i = 0; i < image->channels && !failed; i++)
        failed = exr_add_channel(exr, 0, names[image->channels == 3 ? i + 1 : 0], EXR_PIXEL_FLOAT,
                                 EXR_PERCEPTUALLY_LOGARITHMIC, 1, 1);
    return !failed && !exr_write_header(exr);
}

static bool write_row(exr_context_t exr, const wk_image *image, int y, const float *values)
{
    exr_chunk_info_t chunk;
    exr_encode_pipeline_t pipeline;
    if (exr_write_scanline_chunk_info(exr, 0, y, &chunk) ||
        exr_encoding_initialize(exr, 0, &chunk, &pipeline))
        return false;
    for (int i = 0; i < pipeline.channel_count; i++) {
        /* The file sorts its channels by name: B, G, R. */
        exr_coding_channel_info_t *channel = &pipeline.channels[i];
        channel->encode_from_ptr = (const uint8_t *)(values + image->channels - 1 - i);
        channel->user_pixel_stride = (int)sizeof(float) * image->channels;
        channel->user_line_stride = channel->user_pixel_stride * image->width;
    }
    const bool failed = exr_encoding_choose_default_routines(exr, 0, &pipeline) ||
                        exr_encoding_run(exr, 0, &pipeline);
    exr_encoding_destroy(exr, &pipeline);
    return !failed;
}

/* IEC 61966-2-1. */
static bool write_rows(exr_context_t exr, const wk_image *image)
{
    float meaning[256];
    for (int i = 0; i < 256; i++)
        meaning[i] = (float)(image->channels == 3 ? wk_linear_from_srgb(i / 255.0) : i);
    const size_t row = (size_t)image->width * image->channels;
    float *converted = malloc(sizeof(float) * row);
    bool done = converted != NULL;
    for (int y = 0; y < image->height && done; y++) {
        for (size_t i = 0; i < row && !image->is_float; i++)
            converted[i] = meaning[((const uint8_t *)image->pixels)[y * row + i]];
        done = write_row(exr, image, y,
                         image->is_float ? (const float *)image->pixels + y * row : converted);
    }
    free(converted);
    return done;
}

bool wk_encode_exr(const wk_image *image, wk_encoded *out)
{
    exr_context_initializer_t setup = EXR_DEFAULT_CONTEXT_INITIALIZER;
    setup.error_handler_fn = on_error;
    setup.write_fn = on_bytes;
    setup.user_data = out;
    exr_context_t exr;
    if (exr_start_write(&exr, "memory", EXR_WRITE_FILE_DIRECTLY, &setup))
        return false;
    const bool done = write_header(exr, image) && write_rows(exr, image);
    return !exr_finish(&exr) && done;
}
