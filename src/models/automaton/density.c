#include "models/automaton/density.h"

#include <string.h>

/* A task takes one band of this many words up through all levels, so its work stays in the cache.
 * Sets of rows are kept as bits, and those with no cloud are skipped. */
#define TILE 128
#define REACH 2 /* of the filter, in cells; one more upwind */
#define TAPS (2 * REACH + 1)
#define WIDE_TILE (TILE + WK_RUN)
#define WIDE_BAND (WK_BAND + 2 * REACH)

#define STEP_WEIGHT_SUM 32.0

typedef struct drawing {
    const wk_cells *cells;
    const uint32_t *history;
    wk_density_ramp ramp;
    float *values, *most;
    int tiles; /* in a band */
    float weights[TAPS];
} drawing;

/* One level of a tile, smoothed in all but z. */
typedef struct plane {
    _Alignas(64) float at[WK_BAND][TILE];
    uint32_t rows;
} plane;

static const float no_cloud[TILE];

void wk_density_record(const wk_cells *cells, uint32_t *history)
{
    memcpy(history + cells->step % WK_DENSITY_STEPS * cells->words, cells->bits[WK_BIT_CLOUD],
           cells->words * sizeof *history);
}

WK_INLINE double cubic_spline(double x)
{
    const double outer = fabs(x) < 2.0 ? 2.0 - fabs(x) : 0.0;
    const double inner = fabs(x) < 1.0 ? 1.0 - fabs(x) : 0.0;
    return (outer * outer * outer - 4.0 * inner * inner * inner) / 6.0;
}

/* Its standard deviation is 0.8 cells. */
WK_INLINE double weight_at(double cells)
{
    return 0.7 * cubic_spline(cells) +
           0.15 * (cubic_spline(cells - 1.0) + cubic_spline(cells + 1.0));
}

/* Reads each recorded step of a row as the wind has since moved it. Returns the rows with cloud. */
WK_INLINE uint32_t read_steps(const drawing *d, int left, int band, int z,
                              uint32_t words[WK_DENSITY_STEPS][WIDE_TILE])
{
    const wk_cells *cells = d->cells;
    const double now = floor(wk_cells_drift(&cells->desc, z, (double)cells->step));
    uint32_t rows = 0;
    for (int age = 0; age < WK_DENSITY_STEPS; age++) {
        const int64_t step = cells->step - age;
        const uint32_t *bits =
            d->history + (step + WK_DENSITY_STEPS) % WK_DENSITY_STEPS * cells->words;
        const int64_t moved = (int64_t)(now - floor(wk_cells_drift(&cells->desc, z, (double)step)));
        wk_cells_read_row(&cells->desc, wk_cells_row_near(cells, bits, band, z),
                          left - REACH - 1 - moved, WIDE_TILE, words[age]);
    }
    for (int age = 0; age < WK_DENSITY_STEPS; age++)
        for (int x = 0; x < WIDE_TILE; x++)
            rows |= words[age][x];
    return rows;
}

/* Sums the steps with weights of 1 3 5 7 7 5 3 1, for four rows at once: one to each byte. */
WK_INLINE void sum_steps(uint32_t words[WK_DENSITY_STEPS][WIDE_TILE], int bit,
                         uint32_t *restrict sums)
{
    for (int x = 0; x < WIDE_TILE; x++) {
        uint32_t sum = 0;
#pragma GCC unroll 4
        for (int age = 0; age < WK_DENSITY_STEPS / 2; age++) {
            const uint32_t pair = (words[age][x] >> bit & 0x01010101u) +
                                  (words[WK_DENSITY_STEPS - 1 - age][x] >> bit & 0x01010101u);
            sum += (2 * age + 1) * pair;
        }
        sums[x] = sum;
    }
}

WK_INLINE void smooth_along(const uint32_t *sums, int byte, const float *weights,
                            float *restrict row)
{
    _Alignas(64) float counts[WIDE_TILE];
    for (int x = 0; x < WIDE_TILE; x++)
        counts[x] = (float)(int)(sums[x] >> 8 * byte & 0xff);
    for (int x = 0; x < TILE; x++) {
        float sum = weights[0] * counts[x];
#pragma GCC unroll 8
        for (int tap = 1; tap <= TAPS; tap++)
            sum += weights[tap] * counts[x + tap];
        row[x] = sum;
    }
}

WK_INLINE void blend_rows(const float *const rows[TAPS], const float *weights, float *restrict to)
{
    for (int x = 0; x < TILE; x++)
        to[x] = weights[0] * (rows[0][x] + rows[4][x]) + weights[1] * (rows[1][x] + rows[3][x]) +
                weights[2] * rows[2][x];
}

/* Smooths in time and along x the rows of a band, and those beside it that it needs. */
WK_INLINE uint64_t smooth_wide_band(const drawing *d, int left, int band, int z,
                                    float (*along)[TILE])
{
    const double drift = wk_cells_drift(&d->cells->desc, z, (double)d->cells->step);
    float weights[TAPS + 1];
    for (int tap = 0; tap <= TAPS; tap++)
        weights[tap] = (float)(weight_at(tap - REACH - 1 + drift - floor(drift)) / STEP_WEIGHT_SUM);
    const uint32_t needed[3] = {~0u << (WK_BAND - REACH), ~0u, ~(~0u << REACH)};
    uint64_t filled = 0;
    for (int side = 0; side < 3; side++) {
        _Alignas(64) uint32_t words[WK_DENSITY_STEPS][WIDE_TILE], sums[WIDE_TILE];
        const uint32_t rows = read_steps(d, left, band + side - 1, z, words) & needed[side];
        for (int bit = 0; bit < 8; bit++) {
            if (rows >> bit & 0x01010101u)
                sum_steps(words, bit, sums);
            for (int y = bit; y < WK_BAND; y += 8) {
                if (!(rows >> y & 1))
                    continue;
                const int row = y + (side - 1) * WK_BAND + REACH;
                smooth_along(sums, y / 8, weights, along[row]);
                filled |= (uint64_t)1 << row;
            }
        }
    }
    return filled;
}

WK_INLINE void smooth_level(const drawing *d, int left, int band, int z, plane *level)
{
    _Alignas(64) float along[WIDE_BAND][TILE];
    const uint64_t filled = smooth_wide_band(d, left, band, z, along);
    level->rows = 0;
    for (int y = 0; y < WK_BAND; y++) {
        if (!(filled >> y & ((1u << TAPS) - 1)))
            continue;
        const float *rows[TAPS];
        for (int tap = 0; tap < TAPS; tap++)
            rows[tap] = filled >> (y + tap) & 1 ? along[y + tap] : no_cloud;
        blend_rows(rows, d->weights, level->at[y]);
        level->rows |= 1u << y;
    }
}

WK_INLINE void write_row(const drawing *d, const float *density, int left, int y, int z)
{
    const int *size = d->cells->desc.size, count = wk_least(TILE, size[0] - left);
    if (d->most) {
        float *restrict most = d->most + (size_t)y * size[0] + left;
        for (int x = 0; x < count; x++)
            most[x] = density[x] > most[x] ? density[x] : most[x];
    }
    if (!d->values)
        return;
    const float from = d->ramp.from, full = d->ramp.full[z], slope = d->ramp.slope * full;
    int has_cloud = 0;
    for (int x = 0; x < TILE; x++)
        has_cloud |= density[x] > from;
    float *restrict values = d->values + ((size_t)z * size[1] + y) * size[0] + left;
    for (int x = 0, end = has_cloud ? count : 0; x < end; x++) {
        const float value = (density[x] - from) * slope, some = value > 0.0f ? value : 0.0f;
        values[x] = some < full ? some : full;
    }
}

/* The floor mirrors the levels above it, which keeps the base of a cloud flat. */
WK_INLINE void write_level(const drawing *d, int left, int band, int z, const plane ring[TAPS])
{
    const plane *planes[TAPS];
    uint32_t filled[TAPS], any = 0;
    for (int tap = 0; tap < TAPS; tap++) {
        const int level = wk_most(z + tap - REACH, REACH - 1 - z - tap);
        planes[tap] = &ring[level % TAPS];
        any |= filled[tap] = level < d->cells->desc.size[2] ? planes[tap]->rows : 0;
    }
    for (any &= wk_cells_of_band(d->cells, band); any; any &= any - 1) {
        const int y = __builtin_ctz(any);
        const float *rows[TAPS];
        for (int tap = 0; tap < TAPS; tap++)
            rows[tap] = filled[tap] >> y & 1 ? planes[tap]->at[y] : no_cloud;
        _Alignas(64) float density[TILE];
        blend_rows(rows, d->weights, density);
        write_row(d, density, left, band * WK_BAND + y, z);
    }
}

WK_INLINE void draw_tile(const drawing *d, int tile)
{
    const int left = tile % d->tiles * TILE, band = tile / d->tiles;
    const int levels = d->cells->desc.size[2];
    plane ring[TAPS];
    for (int z = 0; z < levels + REACH; z++) {
        if (z < levels)
            smooth_level(d, left, band, z, &ring[z % TAPS]);
        if (z >= REACH)
            write_level(d, left, band, z - REACH, ring);
    }
}

WK_TASK_FOR_EACH_ISA(draw_tasks, draw_tile);

void wk_density_draw(const wk_cells *cells, const uint32_t *history, wk_density_ramp ramp,
                     float *values, float *most, wk_pool *pool)
{
    drawing d = {cells, history, ramp, values, most, (cells->desc.size[0] + TILE - 1) / TILE, {0}};
    for (int tap = 0; tap < TAPS; tap++)
        d.weights[tap] = (float)weight_at(tap - REACH);
    wk_pool_run(pool, draw_tasks[cells->isa], &d, d.tiles * cells->bands);
}
