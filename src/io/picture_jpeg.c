#include "io/picture.h"

#include <setjmp.h>
#include <stdio.h>

#include <jpeglib.h>

typedef struct {
    struct jpeg_compress_struct jpeg;
    struct jpeg_error_mgr errors;
    struct jpeg_destination_mgr destination;
    jmp_buf escape;
    wk_encoded *out;
    JOCTET block[1 << 14];
} encoder;

static void on_error(j_common_ptr jpeg)
{
    longjmp(((encoder *)jpeg->client_data)->escape, 1);
}

static void on_message(j_common_ptr jpeg)
{
    (void)jpeg;
}

static void start_block(j_compress_ptr jpeg)
{
    encoder *state = jpeg->client_data;
    state->destination.next_output_byte = state->block;
    state->destination.free_in_buffer = sizeof state->block;
}

static void keep_block(j_compress_ptr jpeg, size_t unused)
{
    encoder *state = jpeg->client_data;
    if (!wk_encoded_put(state->out, state->out->size, state->block, sizeof state->block - unused))
        longjmp(state->escape, 1);
    start_block(jpeg);
}

static boolean on_full_block(j_compress_ptr jpeg)
{
    keep_block(jpeg, 0);
    return TRUE;
}

static void on_last_block(j_compress_ptr jpeg)
{
    keep_block(jpeg, jpeg->dest->free_in_buffer);
}

static bool encode(encoder *state, const wk_image *image)
{
    if (setjmp(state->escape))
        return false;
    j_compress_ptr jpeg = &state->jpeg;
    jpeg_create_compress(jpeg);
    jpeg->dest = &state->destination;
    jpeg->image_width = image->width;
    jpeg->image_height = image->height;
    jpeg->input_components = 3;
    jpeg->in_color_space = JCS_RGB;
    jpeg_set_defaults(jpeg);
    jpeg_set_quality(jpeg, 95, TRUE);
    /* Colour at full resolution: subsampling fringes a skyline. */
    jpeg->comp_info[0].h_samp_factor = 1;
    jpeg->comp_info[0].v_samp_factor = 1;
    jpeg_start_compress(jpeg, TRUE);
    for (int y = 0; y < image->height; y++) {
        JSAMPROW row = (JSAMPROW)image->pixels + (size_t)y * image->width * 3;
        jpeg_write_scanlines(jpeg, &row, 1);
    }
    jpeg_finish_compress(jpeg);
    return true;
}

bool wk_encode_jpeg(const wk_image *image, wk_encoded *out)
{
    encoder state = {.out = out,
                     .destination = {.init_destination = start_block,
                                     .empty_output_buffer = on_full_block,
                                     .term_destination = on_last_block}};
    state.jpeg.client_data = &state;
    state.jpeg.err = jpeg_std_error(&state.errors);
    state.errors.error_exit = on_error;
    state.errors.output_message = on_message;
    const bool done = encode(&state, image);
    jpeg_destroy_compress(&state.jpeg);
    return done;
}
