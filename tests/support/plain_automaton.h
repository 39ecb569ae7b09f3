/* The cellular automaton, one cell at a time with a byte to a bit: what the packed one is tested
 * and timed against. It reads the same cards, each with one load. */
#ifndef WK_TESTS_PLAIN_AUTOMATON_H
#define WK_TESTS_PLAIN_AUTOMATON_H

#include "models/automaton/cells.h"

#include <stdlib.h>
#include <string.h>

#define PLAIN_MARGIN 2 /* cells around the grid, so that no neighbour needs a check of bounds */
#define PLAIN_CARDS (WK_DECK_MOST_CARDS + WK_CELLS_MAX_SIDE)

typedef struct plain_automaton {
    wk_cells_desc desc;
    int64_t step;
    ptrdiff_t row, level; /* strides */
    size_t bytes;
    uint8_t *bits[WK_BIT_COUNT], *next[WK_BIT_COUNT];
    uint8_t *shares[WK_RULE_COUNT]; /* of fields, or NULL */
    int32_t *depths;                /* in the ellipsoids, of one level */
    int limits[WK_RULE_COUNT][2];
    uint16_t cards[WK_DECK_SHELL][WK_BAND][PLAIN_CARDS];
    int32_t shells[PLAIN_CARDS];
} plain_automaton;

static inline void *plain_zeros(size_t bytes)
{
    void *memory = calloc(bytes, 1);
    if (!memory)
        abort();
    return memory;
}

static inline ptrdiff_t plain_index(const plain_automaton *p, int x, int y, int z)
{
    return (z + PLAIN_MARGIN) * p->level + (y + PLAIN_MARGIN) * p->row + x + PLAIN_MARGIN;
}

static inline void plain_take_field(plain_automaton *p, int rule, const float *field)
{
    const size_t count = (size_t)p->desc.size[0] * p->desc.size[1] * p->desc.size[2];
    float peak = 0.0f;
    for (size_t i = 0; i < count; i++)
        peak = fmaxf(peak, field[i]);
    p->desc.peaks[rule] = peak;
    p->shares[rule] = plain_zeros(count);
    for (size_t i = 0; i < count && peak > 0.0f; i++)
        p->shares[rule][i] = (uint8_t)(field[i] / peak * WK_SHARE_FULL + 0.5f);
}

static inline plain_automaton *plain_create(const wk_cells_desc *desc)
{
    plain_automaton *p = plain_zeros(sizeof *p);
    p->desc = *desc;
    p->row = desc->size[0] + 2 * PLAIN_MARGIN;
    p->level = p->row * (desc->size[1] + 2 * PLAIN_MARGIN);
    p->bytes = (size_t)p->level * (desc->size[2] + 2 * PLAIN_MARGIN);
    for (int bit = 0; bit < WK_BIT_COUNT; bit++) {
        p->bits[bit] = plain_zeros(p->bytes);
        p->next[bit] = plain_zeros(p->bytes);
    }
    p->depths = plain_zeros(sizeof(int32_t) * desc->size[0] * desc->size[1]);
    for (int rule = 0; rule < WK_RULE_COUNT; rule++) {
        if (desc->fields[rule])
            plain_take_field(p, rule, desc->fields[rule]);
        wk_dice_limits(p->desc.peaks[rule], p->limits[rule]);
    }
    for (wk_deck deck = 0; deck < WK_DECK_SHELL; deck++) {
        for (int cell = 0; cell < WK_BAND; cell++) {
            wk_dice_deal(desc->seed, deck, cell, PLAIN_CARDS, p->shells);
            for (int i = 0; i < PLAIN_CARDS; i++)
                p->cards[deck][cell][i] = (uint16_t)p->shells[i];
        }
    }
    wk_dice_deal(desc->seed, WK_DECK_SHELL, 0, PLAIN_CARDS, p->shells);
    return p;
}

static inline void plain_destroy(plain_automaton *p)
{
    for (int bit = 0; bit < WK_BIT_COUNT; bit++) {
        free(p->bits[bit]);
        free(p->next[bit]);
    }
    for (int rule = 0; rule < WK_RULE_COUNT; rule++)
        free(p->shares[rule]);
    free(p->depths);
    free(p);
}

/* Visits only the cells of the ellipsoid's box. */
static inline void plain_deepen(plain_automaton *p, const wk_steer *s, int z, int image_x,
                                int image_y)
{
    const int nx = p->desc.size[0], ny = p->desc.size[1];
    const float centre_x = s->centre[0] + (float)(image_x * nx), per_radius = 1.0f / s->radius[0];
    const int centre_y = (int)floorf(s->centre[1]) + image_y * ny;
    const int level = WK_DEPTH_FULL - wk_depth_lost(z, s->centre[2], 1.0f / s->radius[2]);
    const int across = wk_depth_lost_across(s->radius[1]), reach = (int)s->radius[1] + 1;
    const int from_x = wk_most((int)(centre_x - s->radius[0]), 0);
    const int to_x = wk_least((int)(centre_x + s->radius[0]) + 1, nx);
    for (int y = wk_most(centre_y - reach, 0); y < wk_least(centre_y + reach + 1, ny); y++) {
        const int row = level - across * (y - centre_y) * (y - centre_y);
        for (int x = from_x; x < to_x && row > 0; x++)
            p->depths[y * nx + x] =
                wk_most(p->depths[y * nx + x], row - wk_depth_lost(x, centre_x, per_radius));
    }
}

static inline void plain_steer(plain_automaton *p, const wk_steer *steers, int count, int z)
{
    memset(p->depths, 0, sizeof(int32_t) * p->desc.size[0] * p->desc.size[1]);
    const int images = p->desc.is_periodic;
    for (int i = 0; i < count; i++)
        if (fabsf((float)z + 0.5f - steers[i].centre[2]) <= steers[i].radius[2])
            for (int image_y = -images; image_y <= images; image_y++)
                for (int image_x = -images; image_x <= images; image_x++)
                    plain_deepen(p, &steers[i], z, image_x, image_y);
}

static inline void plain_wrap_margins(plain_automaton *p, int z)
{
    const int nx = p->desc.size[0], ny = p->desc.size[1];
    uint8_t *act = p->bits[WK_BIT_ACTIVATION];
    for (int m = 0; m < PLAIN_MARGIN; m++) {
        for (int y = 0; y < ny; y++) {
            act[plain_index(p, -1 - m, y, z)] = act[plain_index(p, nx - 1 - m, y, z)];
            act[plain_index(p, nx + m, y, z)] = act[plain_index(p, m, y, z)];
        }
        memcpy(act + plain_index(p, 0, -1 - m, z), act + plain_index(p, 0, ny - 1 - m, z), nx);
        memcpy(act + plain_index(p, 0, ny + m, z), act + plain_index(p, 0, m, z), nx);
    }
}

/* What one rule reads along one row. */
typedef struct plain_rule {
    const uint16_t *first, *second, *share_cards;
    const uint8_t *shares;
    int first_limit, second_limit, fine_bit;
} plain_rule;

static inline plain_rule plain_rule_of(const plain_automaton *p, const wk_cuts *cuts, int rule,
                                       int y, int z)
{
    const size_t row = ((size_t)z * p->desc.size[1] + y) * p->desc.size[0];
    return (plain_rule){p->cards[WK_DECK_FIRST][y % WK_BAND] + cuts->first[rule],
                        p->cards[WK_DECK_SECOND][y % WK_BAND] + cuts->second[rule],
                        p->cards[WK_DECK_SHARE][y % WK_BAND] + cuts->share[rule],
                        p->shares[rule] ? p->shares[rule] + row : NULL,
                        p->limits[rule][0],
                        p->limits[rule][1],
                        cuts->fine_bit[rule]};
}

static inline int plain_share(const plain_rule *r, int x)
{
    return (r->shares[x] & ~WK_FINE_FULL) | WK_FINE_FULL * (r->shares[x] >> r->fine_bit & 1);
}

/* It does not branch on chance, which would mislead the processor. */
static inline int plain_fires(const plain_rule *r, int x, int is_steered_to)
{
    const int is_allowed = r->shares ? r->share_cards[x] < plain_share(r, x) : is_steered_to;
    return is_allowed & (r->first[x] < r->first_limit) & (r->second[x] < r->second_limit);
}

static inline void plain_step_row(plain_automaton *p, int y, int z, int shift)
{
    const int nx = p->desc.size[0], bands = wk_bands_of(p->desc.size);
    const wk_cuts cuts = wk_dice_cut(p->desc.seed, p->step, z * bands + y / WK_BAND);
    const plain_rule extinction = plain_rule_of(p, &cuts, WK_RULE_EXTINCTION, y, z);
    const plain_rule humidity = plain_rule_of(p, &cuts, WK_RULE_HUMIDITY, y, z);
    const plain_rule activation = plain_rule_of(p, &cuts, WK_RULE_ACTIVATION, y, z);
    const int32_t *depths = p->depths + y * nx, *shells = p->shells + cuts.shell;
    const ptrdiff_t first = plain_index(p, 0, y, z), dy = p->row, dz = p->level;
    const uint8_t *hum = p->bits[WK_BIT_HUMIDITY] + first, *cld = p->bits[WK_BIT_CLOUD] + first;
    const uint8_t *act = p->bits[WK_BIT_ACTIVATION] + first;
    uint8_t *next_hum = memset(p->next[WK_BIT_HUMIDITY] + first, 0, nx);
    uint8_t *next_act = memset(p->next[WK_BIT_ACTIVATION] + first, 0, nx);
    uint8_t *next_cld = memset(p->next[WK_BIT_CLOUD] + first, 0, nx);
    const bool wraps = p->desc.is_periodic;
    for (int x = 0, to = wraps ? (shift % nx + nx) % nx : shift; x < nx; x++, to++) {
        if (wraps && to == nx)
            to = 0;
        if (to < 0 || to >= nx)
            continue;
        const int near = act[x - 1] | act[x + 1] | act[x - 2] | act[x + 2] | act[x - dy] |
                         act[x + dy] | act[x - 2 * dy] | act[x + 2 * dy] | act[x - dz] |
                         act[x + dz] | act[x - 2 * dz];
        const int h = hum[x], a = act[x], is_inside = depths[x] > shells[x];
        next_cld[to] = (uint8_t)((cld[x] | a) & ~plain_fires(&extinction, x, !is_inside));
        next_hum[to] = (uint8_t)((h & ~a) | plain_fires(&humidity, x, is_inside));
        next_act[to] = (uint8_t)((~a & h & near) | plain_fires(&activation, x, is_inside));
    }
}

static inline void plain_step(plain_automaton *p, const wk_steer *steers, int count)
{
    for (int z = 0; z < p->desc.size[2]; z++) {
        const double wind = p->desc.wind + p->desc.shear * z, step = (double)p->step;
        const int shift = (int)(floor(wind * (step + 1.0)) - floor(wind * step));
        plain_steer(p, steers, count, z);
        if (p->desc.is_periodic)
            plain_wrap_margins(p, z);
        for (int y = 0; y < p->desc.size[1]; y++)
            plain_step_row(p, y, z, shift);
    }
    for (int bit = 0; bit < WK_BIT_COUNT; bit++) {
        uint8_t *old = p->bits[bit];
        p->bits[bit] = p->next[bit];
        p->next[bit] = old;
    }
    p->step++;
}

static inline bool packed_bit(const wk_cells *cells, wk_bit bit, int x, int y, int z)
{
    return cells->bits[bit][wk_cells_row(cells, y / WK_BAND, z) + x] >> y % WK_BAND & 1;
}

static inline void plain_take_bits(plain_automaton *p, const wk_cells *cells)
{
    p->step = cells->step;
    for (wk_bit bit = 0; bit < WK_BIT_COUNT; bit++)
        for (int z = 0; z < p->desc.size[2]; z++)
            for (int y = 0; y < p->desc.size[1]; y++)
                for (int x = 0; x < p->desc.size[0]; x++)
                    p->bits[bit][plain_index(p, x, y, z)] = packed_bit(cells, bit, x, y, z);
}

static inline size_t plain_differences(const plain_automaton *p, const wk_cells *cells)
{
    size_t count = 0;
    for (wk_bit bit = 0; bit < WK_BIT_COUNT; bit++)
        for (int z = 0; z < p->desc.size[2]; z++)
            for (int y = 0; y < p->desc.size[1]; y++)
                for (int x = 0; x < p->desc.size[0]; x++)
                    count +=
                        p->bits[bit][plain_index(p, x, y, z)] != packed_bit(cells, bit, x, y, z);
    return count;
}

#endif
