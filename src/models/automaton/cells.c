#include "models/automaton/cells.h"

#include "base/error.h"
#include "device/cpu/pages.h"

#include <stdlib.h>
#include <string.h>

#define ROW_WORDS (WK_CELLS_MAX_SIDE + 2 * WK_RUN)

static int whole_runs(int words)
{
    return (words + WK_RUN - 1) / WK_RUN * WK_RUN;
}

static uint32_t *clear_words(size_t count)
{
    uint32_t *words = wk_allocate_pages(count * sizeof *words);
    return words ? memset(words, 0, count * sizeof *words) : NULL;
}

static wk_status pack_field(wk_cells *cells, wk_rule rule, const float *field, wk_error *err)
{
    const int *size = cells->desc.size;
    float peak = 0.0f;
    for (size_t i = 0; i < (size_t)size[0] * size[1] * size[2]; i++)
        peak = field[i] > peak ? field[i] : peak;
    cells->desc.peaks[rule] = peak;
    cells->shares[rule] = clear_words(WK_SHARE_BITS * cells->words);
    if (!cells->shares[rule])
        return WK_FAIL_MEMORY(err);
    for (int row = 0; row < size[1] * size[2] && peak > 0.0f; row++, field += size[0]) {
        const int y = row % size[1];
        uint32_t *to =
            cells->shares[rule] + WK_SHARE_BITS * wk_cells_row(cells, y / WK_BAND, row / size[1]);
        uint32_t shares[WK_CELLS_MAX_SIDE];
        for (int x = 0; x < size[0]; x++)
            shares[x] = (uint32_t)(int)(field[x] / peak * WK_SHARE_FULL + 0.5f);
        for (int bit = 0; bit < WK_SHARE_BITS; bit++, to += cells->stride)
            for (int x = 0, count = size[0]; x < count; x++)
                to[x] |= (shares[x] >> bit & 1) << y % WK_BAND;
    }
    return WK_OK;
}

static wk_status set_up(wk_cells *cells, const wk_cells_desc *desc, wk_error *err)
{
    WK_TRY(wk_isa_choose(&cells->isa, err));
    cells->desc = *desc;
    cells->bands = wk_bands_of(desc->size);
    /* Between two rows lie the two neighbours that each has beyond its end. */
    cells->stride = whole_runs(desc->size[0] + 4);
    cells->words = wk_cells_row(cells, cells->bands, 0);
    const size_t apart = cells->words + WK_RUN;
    cells->memory = clear_words(WK_RUN + (WK_BIT_COUNT + 1) * apart + cells->stride);
    if (!cells->memory)
        return WK_FAIL_MEMORY(err);
    for (int bit = 0; bit < WK_BIT_COUNT; bit++)
        cells->bits[bit] = cells->memory + WK_RUN + bit * apart;
    cells->next_activation = cells->bits[WK_BIT_COUNT - 1] + apart;
    cells->zeros = cells->next_activation + apart;
    for (wk_rule rule = 0; rule < WK_RULE_COUNT; rule++) {
        cells->desc.fields[rule] = NULL;
        if (desc->fields[rule])
            WK_TRY(pack_field(cells, rule, desc->fields[rule], err));
    }
    WK_TRY(wk_stamps_create(desc->size, desc->stamp_room, &cells->stamps, err));
    return wk_dice_create(desc->seed, cells->desc.peaks, cells->stride + WK_RUN, &cells->dice, err);
}

wk_status wk_cells_create(const wk_cells_desc *desc, wk_cells **out, wk_error *err)
{
    *out = calloc(1, sizeof **out);
    const wk_status status = *out ? set_up(*out, desc, err) : WK_FAIL_MEMORY(err);
    if (status != WK_OK) {
        wk_cells_destroy(*out);
        *out = NULL;
    }
    return status;
}

void wk_cells_destroy(wk_cells *cells)
{
    if (!cells)
        return;
    for (int rule = 0; rule < WK_RULE_COUNT; rule++)
        free(cells->shares[rule]);
    wk_stamps_free(&cells->stamps);
    wk_dice_free(&cells->dice);
    free(cells->memory);
    free(cells);
}

void wk_cells_read_row(const wk_cells_desc *desc, const uint32_t *row, int64_t from, int count,
                       uint32_t *to)
{
    const int length = desc->size[0];
    if (desc->is_periodic && (from < 0 || from >= length))
        from = (from % length + length) % length;
    while (count > 0) {
        const bool is_within = from >= 0 && from < length;
        const int64_t ahead = from < 0 ? -from : is_within ? length - from : count;
        const int part = (int)(ahead < count ? ahead : count);
        if (is_within)
            memcpy(to, row + from, part * sizeof *to);
        else
            memset(to, 0, part * sizeof *to);
        from = desc->is_periodic ? 0 : from + part;
        to += part;
        count -= part;
    }
}

static void set_neighbours_beyond(const wk_cells_desc *desc, uint32_t *row)
{
    const int length = desc->size[0];
    for (int i = 0; i < 2; i++) {
        row[-1 - i] = desc->is_periodic ? row[length - 1 - i] : 0;
        row[length + i] = desc->is_periodic ? row[i] : 0;
    }
}

void wk_cells_mend(wk_cells *cells)
{
    for (int row = 0; row < cells->bands * cells->desc.size[2]; row++) {
        const size_t first = (size_t)row * cells->stride;
        for (int bit = 0; bit < WK_BIT_COUNT; bit++)
            for (int x = 0; x < cells->desc.size[0]; x++)
                cells->bits[bit][first + x] &= wk_cells_of_band(cells, row / cells->desc.size[2]);
        set_neighbours_beyond(&cells->desc, cells->bits[WK_BIT_ACTIVATION] + first);
    }
}

WK_INLINE const uint32_t *activation_row(const wk_cells *cells, int band, int z)
{
    return wk_cells_row_near(cells, cells->bits[WK_BIT_ACTIVATION], band, z);
}

/* Finds the cells that a field favours: see apply_rules. A rule may strike those whose card is
 * below their share. */
WK_INLINE void weigh_field(const wk_cells *cells, size_t row, wk_rule rule, const wk_cuts *cuts,
                           uint32_t *restrict chosen)
{
    const uint32_t *shares = cells->shares[rule] + WK_SHARE_BITS * row;
    const uint32_t flip = rule == WK_RULE_EXTINCTION ? ~0u : 0u;
    const ptrdiff_t cut = cuts->share[rule], fine_bit = cuts->fine_bit[rule];
    for (ptrdiff_t x = 0, count = whole_runs(cells->desc.size[0]); x < count; x++) {
        uint32_t below = 0;
        for (ptrdiff_t bit = 0; bit < WK_SHARE_BITS; bit++) {
            const uint32_t card = cells->dice.share[bit][cut + x];
            const uint32_t share =
                shares[(bit < WK_FINE_BITS ? fine_bit : bit) * cells->stride + x];
            below = (~card & share) | (~(card ^ share) & below);
        }
        chosen[x] = below ^ flip;
    }
}

/* Clang would carry a word from one turn of a loop to the next, and then fail to vectorise it. */
WK_INLINE const uint32_t *unrelated(const uint32_t *words)
{
    __asm__("" : "+r"(words));
    return words;
}

typedef struct row_of_words {
    _Alignas(64) uint32_t at[ROW_WORDS];
} row_of_words;

/* `favoured` has, for each rule, the cells where it is on the side of cloud: those that extinction
 * spares, and those that the other two may strike. */
WK_INLINE void apply_rules(const wk_cells *cells, int band, int z, const wk_cuts *cuts,
                           const uint32_t *const favoured[WK_RULE_COUNT],
                           row_of_words *restrict next)
{
    const size_t row = wk_cells_row(cells, band, z);
    const uint32_t *hum = cells->bits[WK_BIT_HUMIDITY] + row;
    const uint32_t *cld = cells->bits[WK_BIT_CLOUD] + row, *act = activation_row(cells, band, z);
    const uint32_t *before = activation_row(cells, band - 1, z);
    const uint32_t *after = activation_row(cells, band + 1, z);
    const uint32_t *above = activation_row(cells, band, z + 1);
    const uint32_t *below = activation_row(cells, band, z - 1);
    const uint32_t *far_below = activation_row(cells, band, z - 2);
    const uint32_t *beside[] = {unrelated(act - 2), unrelated(act - 1), unrelated(act + 1),
                                unrelated(act + 2)};
    const uint32_t within = wk_cells_of_band(cells, band);
    const uint32_t *first[WK_RULE_COUNT], *second[WK_RULE_COUNT];
    for (int rule = 0; rule < WK_RULE_COUNT; rule++) {
        first[rule] = cells->dice.low[rule][0] + cuts->first[rule];
        second[rule] = cells->dice.low[rule][1] + cuts->second[rule];
    }
    for (ptrdiff_t x = 0, count = whole_runs(cells->desc.size[0]); x < count; x++) {
        const uint32_t a = act[x];
        const uint32_t along = beside[0][x] | beside[1][x] | beside[2][x] | beside[3][x];
        const uint32_t up = a << 1 | before[x] >> 31, down = a >> 1 | after[x] << 31;
        const uint32_t across = up | down | a << 2 | before[x] >> 30 | a >> 2 | after[x] << 30;
        const uint32_t near = along | across | above[x] | below[x] | far_below[x];
#define FIRES(rule) (first[rule][x] & second[rule][x])
        const uint32_t dies = FIRES(WK_RULE_EXTINCTION) & ~favoured[WK_RULE_EXTINCTION][x];
        const uint32_t moistens = FIRES(WK_RULE_HUMIDITY) & favoured[WK_RULE_HUMIDITY][x];
        const uint32_t starts = FIRES(WK_RULE_ACTIVATION) & favoured[WK_RULE_ACTIVATION][x];
#undef FIRES
        next[WK_BIT_HUMIDITY].at[x] = (hum[x] & ~a) | (moistens & within);
        next[WK_BIT_ACTIVATION].at[x] = (~a & hum[x] & near) | (starts & within);
        next[WK_BIT_CLOUD].at[x] = (cld[x] | a) & ~dies;
    }
}

WK_INLINE void blow(const wk_cells *cells, int band, int z, const row_of_words *next)
{
    const wk_cells_desc *desc = &cells->desc;
    const int64_t shift = (int64_t)(floor(wk_cells_drift(desc, z, (double)cells->step + 1.0)) -
                                    floor(wk_cells_drift(desc, z, (double)cells->step)));
    const size_t row = wk_cells_row(cells, band, z);
    for (int bit = 0; bit < WK_BIT_COUNT; bit++) {
        uint32_t *to = bit == WK_BIT_ACTIVATION ? cells->next_activation : cells->bits[bit];
        wk_cells_read_row(desc, next[bit].at, -shift, desc->size[0], to + row);
    }
    set_neighbours_beyond(desc, cells->next_activation + row);
}

WK_INLINE void step_row(const wk_cells *cells, int band, int z, const wk_cuts *cuts,
                        const uint32_t *inside)
{
    row_of_words weighed[WK_RULE_COUNT], next[WK_BIT_COUNT];
    const uint32_t *favoured[WK_RULE_COUNT];
    for (wk_rule rule = 0; rule < WK_RULE_COUNT; rule++) {
        favoured[rule] = cells->shares[rule] ? weighed[rule].at : inside;
        if (cells->shares[rule])
            weigh_field(cells, wk_cells_row(cells, band, z), rule, cuts, weighed[rule].at);
    }
    apply_rules(cells, band, z, cuts, favoured, next);
    blow(cells, band, z, next);
}

WK_INLINE void step_block(const wk_cells *cells, int block)
{
    const int band = block % cells->bands, first_z = block / cells->bands * WK_BLOCK_LEVELS;
    const int levels = wk_least(WK_BLOCK_LEVELS, cells->desc.size[2] - first_z);
    _Alignas(64) uint32_t inside[WK_BLOCK_LEVELS * ROW_WORDS];
    wk_block_rows rows = {first_z, cells->stride + WK_RUN, inside, {0}};
    memset(inside, 0, levels * rows.stride * sizeof *inside);
    wk_cuts cuts[WK_BLOCK_LEVELS];
    for (int k = 0; k < levels; k++) {
        cuts[k] = wk_dice_cut(cells->desc.seed, cells->step, (first_z + k) * cells->bands + band);
        rows.shells[k] = cells->dice.shell + cuts[k].shell;
    }
    const wk_stamps *stamps = &cells->stamps;
    for (size_t i = block ? stamps->ends[block - 1] : 0; i < stamps->ends[block]; i++)
        wk_stamp_block(stamps->items[i], &rows);
    for (int k = 0; k < levels; k++)
        step_row(cells, band, first_z + k, &cuts[k], inside + k * rows.stride);
}

WK_TASK_FOR_EACH_ISA(step_tasks, step_block);

void wk_cells_steer(wk_cells *cells, const wk_steer *steers, int count)
{
    wk_stamps_sort(&cells->stamps, steers, count, cells->desc.size, cells->desc.is_periodic);
}

void wk_cells_step(wk_cells *cells, wk_pool *pool)
{
    wk_pool_run(pool, step_tasks[cells->isa], cells, cells->stamps.blocks);
    uint32_t *old = cells->bits[WK_BIT_ACTIVATION];
    cells->bits[WK_BIT_ACTIVATION] = cells->next_activation;
    cells->next_activation = old;
    cells->step++;
}
