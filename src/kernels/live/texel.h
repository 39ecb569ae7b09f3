/* The words of a texel. */
#ifndef WK_KERNELS_LIVE_TEXEL_H
#define WK_KERNELS_LIVE_TEXEL_H

#include "kernels/view/camera.h"

/* A sample is moved from frame to frame, and never filtered, which would soon blur it. So it lies
 * off its texel's centre, by up to a texel. */
#define MOST_OFFSET 0.99f

/* In frames, and more for what wears it. */
#define OLD_AGE 250.0f
#define NO_AGE 255.0f /* the texel holds nothing */

#define MOST_UNREST 31.0f

STRUCT(texel_state)
{
    vf x; /* of the sample */
    vf y;
    vf age;
    vf unrest;  /* how much the last new sample changed the picture, in steps of about 1 in 200 */
    vm is_dear; /* to trace */
};

FN vf offset_x(vi word)
{
    return to_float(word >> 23) * (1.0f / 256.0f);
}

FN vf offset_y(vi word)
{
    return to_float(to_signed(to_unsigned(word) << 9) >> 23) * (1.0f / 256.0f);
}

FN vf age_of(vi word)
{
    return to_float(word & 255);
}

FN vf unrest_of(vi word)
{
    return to_float((word >> 8) & 31);
}

#define UNREST_BITS 7936
#define DEAR_BIT 8192

FN texel_state state_of(vi word)
{
    texel_state s;
    s.x = offset_x(word);
    s.y = offset_y(word);
    s.age = age_of(word);
    s.unrest = unrest_of(word);
    s.is_dear = (word & DEAR_BIT) != 0;
    return s;
}

FN vu offset_bits(vf offset)
{
    return to_unsigned(to_int(vclamp(offset, -MOST_OFFSET, MOST_OFFSET) * 256.0f + 512.5f) & 511);
}

FN vi state_word(texel_state s)
{
    return to_signed(offset_bits(s.x) << 23 | offset_bits(s.y) << 14) |
           pick_i(s.is_dear, DEAR_BIT, 0) | to_int(vmin(s.unrest, MOST_UNREST)) << 8 |
           to_int(vmin(s.age, NO_AGE));
}

/* A nearness, with 0 for what stands still or 1 more than a layer's index. */
FN vi nearness_word(vf nearness, vi carrier)
{
    return ((as_int(nearness) + 8) & -16) | carrier;
}

FN vf nearness_of(vi word)
{
    return as_float(word & -16);
}

/* Of a point on a ray. */
FN vf nearness_at(ray r, vf t_m)
{
    vf depth_m = vmax(t_m * dot3(r.direction, xyz_of(P.view.forward)), 0.01f);
    return pick(t_m < FAR_M, 1.0f / depth_m, 0.0f);
}

FN vf distance_at_m(ray r, vf nearness)
{
    return pick(nearness > 0.0f,
                1.0f / vmax(nearness * dot3(r.direction, xyz_of(P.view.forward)), 1.0f / FAR_M),
                FAR_M);
}

/* A nearness for comparing ends. Within a few metres of the eye they are all alike. */
FN vf closeness(vi end_word)
{
    return vmin(nearness_of(end_word), 1.0f / 25.0f) + 1.0e-7f;
}

/* 9, 9 and 8 bits that share an exponent of 6. Never 0, which stands for no ground. */
#define LEAST_EXPONENT 82

FN vi radiance_word(v3 radiance)
{
    vf most = vmax(vmax(radiance.x, radiance.y), radiance.z) * 1.005f;
    vi exponent = clamp_index((as_int(most) >> 23) - (LEAST_EXPONENT + 1), 62) + 1;
    vf scale = as_float((254 + 8 - LEAST_EXPONENT - exponent) << 23);
    return to_signed(to_unsigned(exponent) << 26) |
           to_int(vclamp(radiance.x * scale + 0.5f, 0.0f, 511.0f)) << 17 |
           to_int(vclamp(radiance.y * scale + 0.5f, 0.0f, 511.0f)) << 8 |
           to_int(vclamp(radiance.z * (0.5f * scale) + 0.5f, 0.0f, 255.0f));
}

/* Each channel is read where it lies, with the bits below it left out. */
FN v3 add_radiance(v3 sum, vi word, vf weight)
{
    vf scale =
        weight * as_float(to_signed(to_unsigned(word) >> 26 << 23) + ((LEAST_EXPONENT - 8) << 23));
    return v3_of(sum.x + scale * to_float((word >> 17) & 511),
                 sum.y + scale * to_float((word >> 8) & 511),
                 sum.z + scale * to_float((word + word) & 510));
}

FN v3 radiance_of(vi word)
{
    return add_radiance(grey(splat(0.0f)), word, splat(1.0f));
}

/* Three shares of 10 bits. */
FN vi shares_word(v3 shares)
{
    return to_int(saturate(shares.x) * 1023.0f + 0.5f) << 20 |
           to_int(saturate(shares.y) * 1023.0f + 0.5f) << 10 |
           to_int(saturate(shares.z) * 1023.0f + 0.5f);
}

FN v3 add_shares(v3 sum, vi word, vf weight)
{
    return add_scaled(
        sum, v3_of(to_float(word >> 20), to_float((word >> 10) & 1023), to_float(word & 1023)),
        weight * (1.0f / 1023.0f));
}

FN v3 shares_of(vi word)
{
    return add_shares(grey(splat(0.0f)), word, splat(1.0f));
}

FN vi texel_index(wk_sheet sheet, int plane, vi column, vi row)
{
    return sheet.first + plane * sheet.plane_words + row * sheet.stride + column;
}

#define even_plane(plane) (P.live.even_first + (plane)*P.live.sky.plane_words)

/* The texel nearest to a place, at least a margin from the edge. */
FN window window_near(wk_sheet sheet, int columns, int rows, vf x, vf y, float margin)
{
    return window_at(to_int(vclamp(x + 0.5f, margin, scalar_float(columns) - 0.5f - margin)),
                     to_int(vclamp(y + 0.5f, margin, scalar_float(rows) - 0.5f - margin)),
                     sheet.stride);
}

#endif
