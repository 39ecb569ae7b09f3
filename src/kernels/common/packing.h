/* Several numbers in one word, and interpolation between words. */
#ifndef WK_KERNELS_COMMON_PACKING_H
#define WK_KERNELS_COMMON_PACKING_H

#include "kernels/common/maths.h"

/* Byte 0 to 3 of a word, as 0 to 255. */
FN vf byte_of(vi word, int which)
{
    return to_float((word >> (8 * which)) & 255);
}

FN vf first_byte(vi word)
{
    return byte_of(word, 0);
}

FN vf second_byte(vi word)
{
    return byte_of(word, 1);
}

FN vf third_byte(vi word)
{
    return byte_of(word, 2);
}

FN vf fourth_byte(vi word)
{
    return byte_of(word, 3);
}

/* A value from 0 to 1 as byte 0 to 3 of a word. */
FN vi to_byte(vf value, int which)
{
    return to_signed(to_unsigned(to_int(saturate(value) * 255.0f + 0.5f)) << (8 * which));
}

/* Two floats with 8 bits of mantissa each (bfloat16). */
FN vi pack_two(vf high, vf low)
{
    return ((as_int(high) + 0x8000) & -65536) | (((as_int(low) + 0x8000) >> 16) & 0xffff);
}

FN vf high_of(vi word)
{
    return as_float(word & -65536);
}

FN vf low_of(vi word)
{
    return as_float(to_signed(to_unsigned(word) << 16));
}

/* A place between four points of a grid: the index of the first, and the way to the next ones. */
STRUCT(between)
{
    vi index;
    vf x;
    vf y;
};

/* For a place that is short of the last column and row, of a grid that starts at the word `first`.
 */
FN between within_grid(vi first, int columns, vf column, vf row)
{
    vi i = to_int(column);
    vi j = to_int(row);
    between at;
    at.index = first + j * columns + i;
    at.x = column - to_float(i);
    at.y = row - to_float(j);
    return at;
}

/* Places outside take the edge's value. */
FN between grid_between(vi first, int columns, int rows, vf column, vf row)
{
    return within_grid(first, columns, vclamp(column, 0.0f, scalar_float(columns) - 1.001f),
                       vclamp(row, 0.0f, scalar_float(rows) - 1.001f));
}

/* Interpolates decode(word) between two pairs from load_pair, one row apart. */
#define bilinear(decode, near, far, at)                                                            \
    lerp(lerp(decode((near).first), decode((near).second), (at).x),                                \
         lerp(decode((far).first), decode((far).second), (at).x), (at).y)

#endif
