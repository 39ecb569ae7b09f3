/* The kernel dialect on the CPU: each value is a vector with one ray or cell to a lane. The
 * instruction set follows the compiler's flags. src/device/gl/lanes.glsl is its twin. */
#ifndef WK_DEVICE_CPU_LANES_H
#define WK_DEVICE_CPU_LANES_H

#include "device/cpu/kernel_set.h"

#include <math.h>
#include <string.h>

#if defined(__x86_64__)
#include <immintrin.h>
#endif

#if defined(__AVX512F__)
#define LANES 16
#define X86(operation) _mm512_##operation
typedef __m512i native_i;
#elif defined(__AVX2__)
#define LANES 8
#define X86(operation) _mm256_##operation
typedef __m256i native_i;
#else
#define LANES 4
#if defined(__x86_64__)
#define X86(operation) _mm_##operation
#endif
#endif

typedef float vf __attribute__((vector_size(4 * LANES)));
typedef int32_t vi __attribute__((vector_size(4 * LANES)));
typedef uint32_t vu __attribute__((vector_size(4 * LANES)));
typedef vi vm; /* what a comparison gives: all ones or all zeros in each lane */

#define FILTERS 0 /* a GPU has hardware that interpolates */
#define FN static inline __attribute__((unused))
#define EACH_LANE for (int lane = 0; lane < LANES; lane++)
#define UNROLLED _Pragma("GCC unroll 32") /* before a short loop of fixed length */

/* The dialect has no pointers, so kernels find their parameters and buffers here. */
static _Thread_local const wk_launch *launch __attribute__((tls_model("initial-exec")));
#define P (launch->params)
#define uses(feature) ((P.features & (feature)) != 0)

/* Each takes a scalar or a vector. */
#define splat(x) ((x) - (vf){0})
#define splat_i(x) ((x) - (vi){0})
#define splat_u(x) ((x) - (vu){0})

#define to_float(i) __builtin_convertvector(i, vf)
#define to_int(f) __builtin_convertvector(f, vi) /* toward zero */
#define as_float(i) ((vf)(i))
#define as_int(f) ((vi)(f))
#define to_unsigned(i) ((vu)(i))
#define to_signed(u) ((vi)(u))
#define scalar_float(i) ((float)(i))
#define first_lane(i) ((i)[0]) /* of what is the same in all */

#define ALL_LANES splat_i(-1)
#define NO_LANES splat_i(0)
#define both(a, b) ((a) & (b))
#define either(a, b) ((a) | (b))
#define unless(a, b) ((a) & ~(b)) /* a and not b */

FN int some(vm mask)
{
#if LANES == 16
    return _mm512_test_epi32_mask((__m512i)mask, (__m512i)mask) != 0;
#elif defined(X86)
    return X86(movemask_ps)((vf)mask) != 0;
#else
    return (mask[0] | mask[1] | mask[2] | mask[3]) != 0;
#endif
}

FN float least_lane(vf x)
{
#if LANES == 16
    return _mm512_reduce_min_ps(x);
#else
    float least = x[0];
    UNROLLED EACH_LANE least = x[lane] < least ? x[lane] : least;
    return least;
#endif
}

FN vi lanes_pick(vm mask, vi a, vi b)
{
#if LANES == 8
    return (vi)_mm256_blendv_ps((vf)b, (vf)a, (vf)mask);
#else
    return (mask & a) | (~mask & b);
#endif
}
#define pick(mask, a, b) as_float(lanes_pick(mask, as_int(splat(a)), as_int(splat(b))))
#define pick_i(mask, a, b) lanes_pick(mask, splat_i(a), splat_i(b))

/* Both give b if a is NaN, which keeps clamped indices in bounds. */
#if defined(X86)
#define vmin(a, b) ((vf)X86(min_ps)(splat(a), splat(b)))
#define vmax(a, b) ((vf)X86(max_ps)(splat(a), splat(b)))
#define vsqrt(x) ((vf)X86(sqrt_ps)(x))
#else
FN vf lanes_min(vf a, vf b)
{
    return pick(a < b, a, b);
}
#define vmin(a, b) lanes_min(splat(a), splat(b))
#define vmax(a, b) (-lanes_min(-splat(a), -splat(b)))
FN vf vsqrt(vf x)
{
    EACH_LANE x[lane] = sqrtf(x[lane]);
    return x;
}
#endif

#if LANES > 4
#define vmin_i(a, b) ((vi)X86(min_epi32)((native_i)splat_i(a), (native_i)splat_i(b)))
#define vmax_i(a, b) ((vi)X86(max_epi32)((native_i)splat_i(a), (native_i)splat_i(b)))
#else
#define vmin_i(a, b) pick_i(splat_i(a) < splat_i(b), a, b)
#define vmax_i(a, b) pick_i(splat_i(a) > splat_i(b), a, b)
#endif

/* To 4e-4 at worst, for what is only shown. */
#if LANES == 16
#define rough_inverse(x) ((vf)_mm512_rcp14_ps(x))
#define rough_inverse_root(x) ((vf)_mm512_rsqrt14_ps(x))
#elif defined(X86)
#define rough_inverse(x) ((vf)X86(rcp_ps)(x))
#define rough_inverse_root(x) ((vf)X86(rsqrt_ps)(x))
#else
#define rough_inverse(x) (1.0f / (x))
#define rough_inverse_root(x) (1.0f / vsqrt(x))
#endif

#define vabs(x) as_float(as_int(x) & 0x7fffffff)

/* For magnitudes under 2^31. */
FN vf vfloor(vf x)
{
#if LANES == 16
    return _mm512_roundscale_ps(x, _MM_FROUND_TO_NEG_INF | _MM_FROUND_NO_EXC);
#elif LANES == 8
    return _mm256_floor_ps(x);
#else
    const vf whole = to_float(to_int(x));
    return whole + to_float(whole > x);
#endif
}

FN vf vfract(vf x)
{
#if LANES == 16
    return _mm512_reduce_ps(x, _MM_FROUND_TO_NEG_INF | _MM_FROUND_NO_EXC);
#else
    return x - vfloor(x);
#endif
}

/* Relative error 2e-7: a minimax polynomial for the fraction, times a power of two. */
FN vf vexp2(vf x)
{
    x = vmin(vmax(x, -126.0f), 126.0f);
    const vf f = vfract(x);
    const vf p = ((1.8775767e-3f * f + 8.9893397e-3f) * f + 5.5826318e-2f) * f + 2.4015361e-1f;
    const vf mantissa = (p * f + 6.9315308e-1f) * f + 1.0f;
#if LANES == 16
    return _mm512_scalef_ps(mantissa, x);
#else
    return mantissa * as_float((to_int(vfloor(x)) + 127) << 23);
#endif
}

/* For positive x, by the series of artanh on a mantissa within a factor of root 2 of 1. */
FN vf vlog2(vf x)
{
    const vi exponent = (as_int(x) - 0x3f3504f3) >> 23;
    const vf m = as_float(as_int(x) - exponent * 0x800000);
    const vf s = (m - 1.0f) / (m + 1.0f), s2 = s * s;
    return to_float(exponent) +
           s * (2.8853901f + s2 * (0.9617967f + s2 * (0.5770780f + s2 * 0.4121986f)));
}

/* Buffers hold 32-bit words. Every lane's index must be in bounds, live or not. Sanitizers cannot
 * see into gather instructions, so they get plain loads. */
#if LANES > 4 && !defined(WK_SANITIZE)
#define GATHERS 1
#endif

FN vi lanes_load(const int32_t *words, vi index)
{
#if defined(GATHERS) && LANES == 16
    return (vi)_mm512_i32gather_epi32((__m512i)index, words, 4);
#elif defined(GATHERS)
    return (vi)_mm256_i32gather_epi32(words, (__m256i)index, 4);
#else
    vi value = {0};
    EACH_LANE value[lane] = words[index[lane]];
    return value;
#endif
}

/* Of an array of at most 16 floats in P. */
FN vf lanes_element(const float *array, int count, vi index)
{
#if defined(GATHERS) && LANES == 16
    return _mm512_permutexvar_ps((__m512i)index, _mm512_maskz_loadu_ps((1 << count) - 1, array));
#else
    (void)count;
    vf value = {0};
    UNROLLED EACH_LANE value[lane] = array[index[lane]];
    return value;
#endif
}
#define element_of(array, index) lanes_element(array, sizeof(array) / sizeof(float), index)

typedef struct pair {
    vi first, second;
} pair;

/* A gather costs by the element, not by the byte: two neighbours come for the price of one. */
FN pair lanes_load_pair(const int32_t *words, vi index)
{
#if defined(GATHERS) && LANES == 16
    const __m512i low = _mm512_i32gather_epi64(_mm512_castsi512_si256((__m512i)index), words, 4);
    const __m512i high =
        _mm512_i32gather_epi64(_mm512_extracti64x4_epi64((__m512i)index, 1), words, 4);
    const vi even = {0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30};
    return (pair){(vi)_mm512_permutex2var_epi32(low, (__m512i)even, high),
                  (vi)_mm512_permutex2var_epi32(low, (__m512i)(even + 1), high)};
#elif defined(GATHERS)
    const __m256i order = _mm256_permute4x64_epi64((__m256i)index, 0xd8);
    const long long *base = (const long long *)(const void *)words;
    const vf low = (vf)_mm256_i32gather_epi64(base, _mm256_castsi256_si128(order), 4);
    const vf high = (vf)_mm256_i32gather_epi64(base, _mm256_extracti128_si256(order, 1), 4);
    return (pair){(vi)_mm256_shuffle_ps(low, high, 0x88), (vi)_mm256_shuffle_ps(low, high, 0xdd)};
#else
    return (pair){lanes_load(words, index), lanes_load(words + 1, index)};
#endif
}

FN void lanes_store(int32_t *words, vi index, vi value)
{
    EACH_LANE words[index[lane]] = value[lane];
}

/* For indices that rise by one from lane to lane, but for a rare jump back: as a ROW kernel has. */
FN int lanes_are_a_run(vi index)
{
    return index[LANES - 1] - index[0] == LANES - 1;
}

FN vi lanes_load_run(const int32_t *words, vi index)
{
    if (!lanes_are_a_run(index))
        return lanes_load(words, index);
    vi value;
    memcpy(&value, words + index[0], sizeof value);
    return value;
}

FN void lanes_store_run(int32_t *words, vi index, vi value)
{
    if (lanes_are_a_run(index))
        memcpy(words + index[0], &value, sizeof value);
    else
        lanes_store(words, index, value);
}

FN int lanes_are_runs_of_four(vi index)
{
    vi first = {0}, place = {0};
    UNROLLED EACH_LANE first[lane] = index[lane & ~3];
    UNROLLED EACH_LANE place[lane] = lane & 3;
    return !some(index != first + place);
}

/* For any indices, but quick for the points of a packet in a plane. */
FN vi lanes_load_square(const int32_t *words, vi index)
{
#if defined(GATHERS) && LANES == 16
    if (lanes_are_runs_of_four(index)) {
        __m512i value = _mm512_castsi128_si512(_mm_loadu_si128((const void *)(words + index[0])));
        value = _mm512_inserti32x4(value, _mm_loadu_si128((const void *)(words + index[4])), 1);
        value = _mm512_inserti32x4(value, _mm_loadu_si128((const void *)(words + index[8])), 2);
        return (vi)_mm512_inserti32x4(value, _mm_loadu_si128((const void *)(words + index[12])), 3);
    }
#endif
    return lanes_load(words, index);
}

FN void lanes_store_square(int32_t *words, vi index, vi value)
{
    if (!lanes_are_runs_of_four(index)) {
        lanes_store(words, index, value);
        return;
    }
    UNROLLED for (int lane = 0; lane < LANES; lane += 4)
        memcpy(words + index[lane], (const int32_t *)&value + lane, 4 * sizeof *words);
}

typedef struct two_pairs {
    pair near, far;
} two_pairs;

/* Two by two words of an image, from a column and row. Where a packet's all lie within 8 by 4, as
 * when the image is enlarged, plain loads do. They may read 6 words past the image. */
FN two_pairs lanes_load_patch(const int32_t *words, int columns, int rows, vi column, vi row)
{
#if defined(GATHERS) && LANES == 16
    const int left = column[0] < column[12] ? column[0] : column[12];
    const int top = row[0] < row[3] ? row[0] : row[3];
    if (!some((vi)((vu)(column - left) > 6) | (vi)((vu)(row - top) > 2))) {
        __m256i lines[4];
        UNROLLED for (int i = 0; i < 4; i++) lines[i] = _mm256_loadu_si256(
            (const void *)(words + (top + i < rows ? top + i : top) * columns + left));
        const __m512i a = _mm512_inserti64x4(_mm512_castsi256_si512(lines[0]), lines[1], 1);
        const __m512i b = _mm512_inserti64x4(_mm512_castsi256_si512(lines[2]), lines[3], 1);
        const vi at = ((row - top) << 3) + (column - left);
#define WORD_AT(offset) ((vi)_mm512_permutex2var_epi32(a, (__m512i)(at + (offset)), b))
        return (two_pairs){{WORD_AT(0), WORD_AT(1)}, {WORD_AT(8), WORD_AT(9)}};
#undef WORD_AT
    }
#endif
    (void)rows;
    const vi index = row * columns + column;
    return (two_pairs){lanes_load_pair(words, index), lanes_load_pair(words, index + columns)};
}

/* The indices of a ROW packet in an image, for use in several of its planes. They rise by one, but
 * at the edge; or by a half, in an image that is enlarged. */
typedef struct row_span {
    vi index;
    int first, length;
} row_span;

FN row_span span_at(vi index)
{
    return (row_span){index, index[0], index[LANES - 1] - index[0] + 1};
}

FN vi lanes_load_span(const int32_t *words, row_span s)
{
    if (__builtin_expect(s.length != LANES, 0))
        return lanes_load(words, s.index);
    vi value;
    memcpy(&value, words + s.first, sizeof value);
    return value;
}

FN void lanes_store_span(int32_t *words, row_span s, vi value)
{
    if (__builtin_expect(s.length != LANES, 0))
        lanes_store(words, s.index, value);
    else
        memcpy(words + s.first, &value, sizeof value);
}

/* Each word and the next. It may read a packet's width past them. */
FN pair lanes_load_enlarged(const int32_t *words, row_span s)
{
#if defined(GATHERS)
    if (__builtin_expect(s.length < LANES, 1)) {
        native_i all;
        memcpy(&all, words + s.first, sizeof all);
        const vi at = s.index - s.first;
#if LANES == 16
#define WORDS_AT(at) ((vi)_mm512_permutexvar_epi32((native_i)(at), all))
#else
#define WORDS_AT(at) ((vi)_mm256_permutevar8x32_epi32(all, (native_i)(at)))
#endif
        return (pair){WORDS_AT(at), WORDS_AT(at + 1)};
#undef WORDS_AT
    }
#endif
    return (pair){lanes_load_span(words, s), lanes_load_span(words + 1, s)};
}

/* Points of an image with rows `stride` words apart. Where those of a ROW packet lie within two
 * rows and twice its width, as when the image is shifted a little, plain loads do. They may read
 * that many words to either side, and a row more. */
typedef struct window {
    vi index, at;
    int corner, stride, fits;
} window;

FN window window_at(vi column, vi row, int stride)
{
    window w = {.index = row * stride + column, .stride = stride};
#if defined(GATHERS)
    const int left = (column[0] + column[LANES - 1]) / 2 - (LANES - 1);
    const int top = row[0] < row[LANES - 1] ? row[0] : row[LANES - 1];
    w.corner = top * stride + left;
    w.at = (column - left) | (vi)((vu)(row - top) << 31);
    const vi astray = ((column - left) & -2 * LANES) | ((row - top) & -2);
    w.fits = !some(LANES == 16 ? astray : astray != 0);
#endif
    return w;
}

FN vi lanes_load_window(const int32_t *words, window w)
{
#if defined(GATHERS)
    if (__builtin_expect(w.fits, 1)) {
        vi parts[2][2];
        UNROLLED for (int i = 0; i < 4; i++) memcpy(
            &parts[i / 2][i % 2], words + w.corner + i / 2 * w.stride + i % 2 * LANES, sizeof(vi));
#if LANES == 16
#define ROW_OF(part)                                                                               \
    _mm512_permutex2var_epi32((__m512i)(part)[0], (__m512i)w.at, (__m512i)(part)[1])
        return (vi)_mm512_mask_blend_epi32(_mm512_movepi32_mask((__m512i)w.at), ROW_OF(parts[0]),
                                           ROW_OF(parts[1]));
#else
#define HALF_OF(part) ((vi)_mm256_permutevar8x32_epi32((__m256i)(part), (__m256i)w.at))
#define ROW_OF(part) lanes_pick((vi)((vu)w.at << 28), HALF_OF((part)[1]), HALF_OF((part)[0]))
        return lanes_pick(w.at, ROW_OF(parts[1]), ROW_OF(parts[0]));
#endif
#undef ROW_OF
    }
#endif
    return lanes_load(words, w.index);
}

/* Indices that are read from many times, at different offsets. Neighbouring rays mostly lie in a
 * few cells of a coarse grid, and plain loads of those take a third of the time of a gather. */
#define FEW_CELLS 8
typedef struct huddle {
    vi index, place;
    uint32_t cells[FEW_CELLS];
    int is_few;
} huddle;

FN huddle huddle_at(vi index)
{
    huddle h = {.index = index};
#if defined(GATHERS) && LANES == 16
    const vi lanes = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    const __m512i earlier = _mm512_conflict_epi32((__m512i)index);
    const __mmask16 firsts = _mm512_testn_epi32_mask(earlier, earlier);
    const vi alike = (vi)earlier | 1 << lanes;
    const vi first = 31 - (vi)_mm512_lzcnt_epi32((__m512i)(alike & -alike));
    h.place = (vi)_mm512_permutexvar_epi32(
        (__m512i)first, _mm512_mask_expand_epi32(earlier, firsts, (__m512i)(2 * lanes)));
    const __m512i cells = _mm512_mask_compress_epi32((__m512i)index, firsts, (__m512i)index);
    memcpy(h.cells, &cells, sizeof h.cells);
    h.is_few = __builtin_popcount(firsts) <= FEW_CELLS;
#endif
    return h;
}

FN pair lanes_load_huddle(const int32_t *words, huddle h)
{
#if defined(GATHERS) && LANES == 16
    if (__builtin_expect(h.is_few, 1)) {
        __m256i twos[FEW_CELLS];
        UNROLLED for (int i = 0; i < FEW_CELLS; i++) twos[i] =
            _mm256_broadcastq_epi64(_mm_loadu_si64(words + h.cells[i]));
#define FOUR_OF(two)                                                                               \
    _mm256_blend_epi32(_mm256_blend_epi32((two)[0], (two)[1], 0x0c),                               \
                       _mm256_blend_epi32((two)[2], (two)[3], 0xc0), 0xf0)
        const __m512i all =
            _mm512_inserti64x4(_mm512_castsi256_si512(FOUR_OF(twos)), FOUR_OF(twos + 4), 1);
#undef FOUR_OF
        return (pair){(vi)_mm512_permutexvar_epi32((__m512i)h.place, all),
                      (vi)_mm512_permutexvar_epi32((__m512i)(h.place + 1), all)};
    }
#endif
    return lanes_load_pair(words, h.index);
}

typedef struct four_words {
    vi each[4];
} four_words;

/* Four words from each index. Where each lane's follow the last one's, they are only shuffled. */
FN four_words lanes_load_four(const int32_t *words, vi index)
{
#if defined(GATHERS) && LANES == 16
    if (index[LANES - 1] - index[0] == 4 * (LANES - 1)) {
        const vi even = {0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30};
#define EVERY_OTHER(a, b, from) _mm512_permutex2var_epi32(a, (__m512i)(even + (from)), b)
        __m512i parts[4], halves[2][2];
        memcpy(parts, words + index[0], sizeof parts);
        four_words result;
        UNROLLED for (int i = 0; i < 4; i++) halves[i % 2][i / 2] =
            EVERY_OTHER(parts[i & 2], parts[i | 1], i % 2);
        UNROLLED for (int i = 0; i < 4; i++) result.each[i] =
            (vi)EVERY_OTHER(halves[i % 2][0], halves[i % 2][1], i / 2);
#undef EVERY_OTHER
        return result;
    }
#endif
    const pair low = lanes_load_pair(words, index), high = lanes_load_pair(words + 2, index);
    return (four_words){{low.first, low.second, high.first, high.second}};
}

#define WORDS(buffer) (launch->buffers[WK_BUFFER_##buffer])
#define load_i(buffer, index) lanes_load(WORDS(buffer), index)
#define load_one(buffer, index) (WORDS(buffer)[index]) /* an int, at an int */
#define load_pair(buffer, index) lanes_load_pair(WORDS(buffer), index)
#define load_run(buffer, index) lanes_load_run(WORDS(buffer), index)
#define load_square(buffer, index) lanes_load_square(WORDS(buffer), index)
#define load_patch(buffer, first, columns, rows, column, row)                                      \
    lanes_load_patch(WORDS(buffer) + (first), columns, rows, column, row)
#define load_span(buffer, first, at) lanes_load_span(WORDS(buffer) + (first), at)
#define store_span(buffer, first, at, value) lanes_store_span(WORDS(buffer) + (first), at, value)
#define load_enlarged(buffer, first, at) lanes_load_enlarged(WORDS(buffer) + (first), at)
#define load_window(buffer, first, at) lanes_load_window(WORDS(buffer) + (first), at)
#define load_huddle(buffer, offset, at) lanes_load_huddle(WORDS(buffer) + (offset), at)
#define load_four(buffer, index) lanes_load_four(WORDS(buffer), index)
#define store_square(buffer, index, value) lanes_store_square(WORDS(buffer), index, value)
#define store_i(buffer, index, value) lanes_store(WORDS(buffer), index, value)
#define store_run(buffer, index, value) lanes_store_run(WORDS(buffer), index, value)

#endif
