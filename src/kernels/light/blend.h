/* A light field between two that were solved at other times. */
#ifndef WK_KERNELS_LIGHT_BLEND_H
#define WK_KERNELS_LIGHT_BLEND_H

#include "kernels/common/packing.h"

/* From the words of `picture` and `hosted` to those of `scratch`. */
FN void blend_light(vi column, vi row)
{
    vi index = vmin_i(row * BLEND_ROW + column, P.light.blend.words - 1);
    vi early = load_run(picture, index);
    vi late = load_run(hosted, index);
    float share = P.light.blend.share;
    vi word = pack_two(lerp(high_of(early), high_of(late), share),
                       lerp(low_of(early), low_of(late), share));
    vm has_bytes = both(index >= P.light.blend.bytes_first, index < P.light.blend.bytes_end);
    if (some(has_bytes)) {
        vi bytes = splat_i(0);
        UNROLLED
        for (int k = 0; k < 4; k++)
            bytes |= to_byte(lerp(byte_of(early, k), byte_of(late, k), share) * (1.0f / 255.0f), k);
        word = pick_i(has_bytes, bytes, word);
    }
    store_run(scratch, index, word);
}

#endif
