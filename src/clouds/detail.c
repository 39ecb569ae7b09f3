#include "clouds/detail.h"

#include "base/error.h"
#include "base/numbers.h"

#include <float.h>
#include <stdlib.h>
#include <string.h>

#define LOBE_CELLS 3.6
#define MOST_LOBE_M 1200.0
#define WATER_BELOW_BASE 0.02
#define LEAST_FIRMING_M 200.0
/* Cloud is solid from this share of the densest nearby. */
#define SOLID_SHARE 0.8f
/* Cloud with less optical depth than this across a lobe is torn, into wisps up to so much denser.
 */
#define TORN_DEPTH 4.0
#define WISP_GAIN 1.5f
/* Shares nearer than this to 0 or 1 become those, or lone lobes would float off as balls. */
#define LEAST_SHARE 0.03f

/* The levels of a volume that are worked on. */
typedef struct block {
    int side[2], first, end;
    size_t columns;
    bool wraps;
    float *spare[2]; /* a level each */
} block;

/* Sets a run of values from each one's two neighbours and itself. */
typedef void filter(float *restrict to, const float *less, const float *here, const float *more,
                    size_t count);

static void smooth(float *restrict to, const float *less, const float *here, const float *more,
                   size_t count)
{
    for (size_t i = 0; i < count; i++)
        to[i] = 0.25f * (less[i] + more[i]) + 0.5f * here[i];
}

static void widen(float *restrict to, const float *less, const float *here, const float *more,
                  size_t count)
{
    for (size_t i = 0; i < count; i++)
        to[i] = wk_larger(wk_larger(less[i], more[i]), here[i]);
}

/* Along an axis of count items, each of them a run of values. */
static void filter_axis(filter *apply, float *to, const float *from, size_t count, size_t run,
                        bool wraps)
{
    const float *last = from + (count - 1) * run;
    apply(to, wraps ? last : from, from, count > 1 ? from + run : from, run);
    if (count == 1)
        return;
    apply(to + run, from, from + run, from + 2 * run, (count - 2) * run);
    apply(to + (count - 1) * run, last - run, last, wraps ? from : last, run);
}

static void filter_levels(const block *b, filter *apply, float *values)
{
    const size_t width = (size_t)b->side[0];
    for (int k = b->first; k < b->end; k++) {
        float *level = values + k * b->columns;
        for (size_t row = 0; row < b->columns; row += width)
            filter_axis(apply, b->spare[0] + row, level + row, width, 1, b->wraps);
        filter_axis(apply, level, b->spare[0], (size_t)b->side[1], width, b->wraps);
    }
}

static void filter_all(const block *b, filter *apply, float *values)
{
    filter_levels(b, apply, values);
    for (int k = b->first; k < b->end; k++) {
        float *level = values + k * b->columns, *here = b->spare[k % 2];
        memcpy(here, level, sizeof(float) * b->columns);
        apply(level, k > b->first ? b->spare[(k + 1) % 2] : here, here,
              k + 1 < b->end ? level + b->columns : here, b->columns);
    }
}

static double height_m(const wk_volume_desc *desc, int level)
{
    return wk_volume_face_m(desc, level + 1) - wk_volume_face_m(desc, level);
}

/* In parts, since each addition to one sum would wait for the last. */
static double level_sum(const block *b, const float *values, int level)
{
    const float *from = values + level * b->columns;
    double parts[8] = {0.0}, sum = 0.0;
    size_t i = 0;
    for (; i + WK_COUNT(parts) <= b->columns; i += WK_COUNT(parts))
        for (int n = 0; n < WK_COUNT(parts); n++)
            parts[n] += from[i + n];
    for (; i < b->columns; i++)
        sum += from[i];
    for (int n = 0; n < WK_COUNT(parts); n++)
        sum += parts[n];
    return sum;
}

/* A quantile, which moves smoothly as the cloud changes. */
static double find_base_m(const block *b, const wk_volume_use *use)
{
    const wk_volume_desc *desc = &use->data->desc;
    double waters[WK_VOLUME_MAX_LEVELS], left = 0.0;
    for (int k = b->first; k < b->end; k++) {
        waters[k] = level_sum(b, desc->extinction_per_m, k) * height_m(desc, k);
        left += WATER_BELOW_BASE * waters[k];
    }
    for (int k = b->first; k < b->end; left -= waters[k++])
        if (waters[k] > left)
            return wk_volume_placed_m(use, wk_volume_face_m(desc, k) +
                                               height_m(desc, k) * left / waters[k]);
    return use->corner_m[2];
}

/* Levels trade water with their neighbours, but not at the base, which so stays flat. */
static void smooth_upward(const block *b, const wk_volume_use *use, const wk_detail *detail,
                          float *values)
{
    const wk_volume_desc *desc = &use->data->desc;
    float *was = b->spare[0];
    memcpy(was, values + b->first * b->columns, sizeof(float) * b->columns);
    for (int k = b->first + 1; k < b->end; k++) {
        const double above_m = wk_volume_placed_m(use, wk_volume_face_m(desc, k)) - detail->base_m;
        const double traded_m = 0.25 * fmin(height_m(desc, k - 1), height_m(desc, k)) *
                                wk_smooth_step(0.0, detail->firming_m, above_m);
        const float down = (float)(traded_m / height_m(desc, k - 1));
        const float up = (float)(traded_m / height_m(desc, k));
        float *upper = values + k * b->columns, *lower = upper - b->columns;
        for (size_t i = 0; i < b->columns; i++) {
            const float rise = upper[i] - was[i];
            was[i] = upper[i];
            lower[i] += down * rise;
            upper[i] -= up * rise;
        }
    }
}

/* Turns a level's mean extinction into shares, and the densest nearby into that of the shares. */
static void part_level(const block *b, float torn_per_m, float *shares, float *solid_per_m)
{
    const double water = level_sum(b, shares, 0);
    float *drawn_per_m = b->spare[0];
    for (size_t i = 0; i < b->columns; i++) {
        const float mean_per_m = shares[i], densest_per_m = solid_per_m[i];
        const float wisp_per_m = wk_smaller(WISP_GAIN * densest_per_m, torn_per_m);
        const float per_m =
            wk_larger(wk_larger(SOLID_SHARE * densest_per_m, mean_per_m), wisp_per_m);
        const float share =
            (mean_per_m / wk_larger(per_m, FLT_MIN) - LEAST_SHARE) / (1.0f - 2.0f * LEAST_SHARE);
        solid_per_m[i] = per_m;
        shares[i] = wk_smaller(wk_larger(share, 0.0f), 1.0f);
        drawn_per_m[i] = per_m * shares[i];
    }
    const double drawn = level_sum(b, drawn_per_m, 0);
    /* Makes up for the shares that were rounded off. */
    const float gain = (float)fmin(water / fmax(drawn, 1e-30), 2.0);
    for (size_t i = 0; i < b->columns; i++)
        solid_per_m[i] *= gain;
}

static void part_cells(const block *b, const wk_volume_use *use, wk_detail *detail)
{
    const size_t first = b->first * b->columns;
    const size_t bytes = sizeof(float) * (b->end - b->first) * b->columns;
    detail->base_m = find_base_m(b, use);
    /* Smoothing rounds off the cells' corners, and gives the lobes a margin to stand in. */
    memcpy(detail->shares + first, use->data->extinction_per_m + first, bytes);
    filter_levels(b, smooth, detail->shares);
    smooth_upward(b, use, detail, detail->shares);

    memcpy(detail->solid_per_m + first, use->data->extinction_per_m + first, bytes);
    for (int i = 0; i < 2; i++)
        filter_all(b, widen, detail->solid_per_m);
    filter_all(b, smooth, detail->solid_per_m);
    const float torn_per_m = (float)(TORN_DEPTH / (detail->lobe_m * use->density));
    for (int k = b->first; k < b->end; k++)
        part_level(b, torn_per_m, detail->shares + k * b->columns,
                   detail->solid_per_m + k * b->columns);
}

wk_status wk_detail_prepare(const wk_volume_use *use, wk_detail *detail, wk_error *err)
{
    const wk_volume *data = use->data;
    const int *size = data->desc.size;
    const double *cell_m = use->cell_m;
    block b = {.side = {size[0], size[1]},
               .first = (int)fmax(data->first[2] - 2, 0),
               .end = (int)fmin(data->last[2] + 3, size[2]),
               .columns = (size_t)size[0] * size[1],
               .wraps = use->is_periodic};
    *detail = (wk_detail){
        .shares = calloc(wk_volume_cell_count(size), sizeof(float)),
        .solid_per_m = calloc(wk_volume_cell_count(size), sizeof(float)),
        .lobe_m = fmin(LOBE_CELLS * cbrt(cell_m[0] * cell_m[1] * cell_m[2]), MOST_LOBE_M),
        .firming_m = fmax(LEAST_FIRMING_M, 2.5 * cell_m[2])};
    b.spare[0] = calloc(2 * b.columns, sizeof(float));
    if (!b.spare[0] || !detail->shares || !detail->solid_per_m) {
        free(b.spare[0]);
        return WK_FAIL_MEMORY(err);
    }
    b.spare[1] = b.spare[0] + b.columns;
    part_cells(&b, use, detail);
    free(b.spare[0]);
    return WK_OK;
}
