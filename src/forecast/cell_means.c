/* Each cell has a correction, which is interpolated between the cells' middles like the sky itself.
 * It is raised or lowered until the mean over the cell is right: first for cover, then for water.
 */
#include "base/error.h"
#include "base/numbers.h"
#include "forecast/chart.h"
#include "forecast/planes.h"

#include <stdlib.h>

#define COVER_ROUNDS 7
#define WATER_ROUNDS 10
#define PACE 1.35f /* above 1, as the neighbours' corrections undo part of each */
#define MOST_CORRECTION 9.0f

/* Errors that are let be, since an exact mean next to a very different one needs a sheer edge. */
#define COVER_SLACK 0.02f
#define WATER_SLACK 0.02f

#define MOST_GAIN 4.0f
#define THINNEST 0.25f    /* no tier's optical depth is brought under this, or it would not cover */
#define TRACE_COVER 0.004 /* about here a tier ends, so that rays can leap */

/* Each keeps its own means. So cirrus is not thinned by a storm in the next cell, and storms end
 * with their cells rather than turn to ghosts. Fog is in none. */
enum {
    DEEP_HEAPS,
    HIGH,
    OTHERS,
    GROUPS
};

static int group_of(int track)
{
    const wk_kind kind = wk_track_kind(track);
    if (kind == WK_KIND_FOG)
        return GROUPS;
    return kind == WK_KIND_TOWERS || kind == WK_KIND_STORMS ? DEEP_HEAPS
           : wk_track_is_high(track)                        ? HIGH
                                                            : OTHERS;
}

typedef struct amounts {
    float cover, water, least_water; /* water as a mean optical depth */
} amounts;

typedef struct cell {
    amounts own[GROUPS];
    bool is_cut; /* by the rim of the nodes */
    float area, sum, correction, least_water;
} cell;

typedef struct node {
    int cell;           /* the first of the four around it */
    float near[4];      /* their weights in interpolation */
    float within[4];    /* the shares of the node that lie in them */
    amounts mixed;      /* of the group in hand */
    float floor, value; /* of water; and cover or water, as corrected */
} node;

typedef struct ledger {
    int columns, rows, node_count;
    cell *cells;
    node *nodes;
} ledger;

static amounts amounts_of(const wk_tiers *sky, int group)
{
    amounts sum = {0};
    for (const wk_tier *tier = sky->tiers; tier < sky->tiers + sky->count; tier++) {
        if (group_of(tier->track) != group)
            continue;
        sum.cover += (1.0f - sum.cover) * tier->cover;
        sum.water += tier->cover * tier->optical_depth;
        sum.least_water += tier->cover * wk_smaller(tier->optical_depth, THINNEST);
    }
    return sum;
}

static cell *corner(const ledger *l, const node *n, int k)
{
    return &l->cells[n->cell + k % 2 + k / 2 * l->columns];
}

/* The share of a node's tent that lies beyond a line, from which the node is so many spacings. */
static float tent_beyond(float spacings)
{
    const float rest = wk_larger(1.0f - fabsf(spacings), 0.0f);
    return spacings < 0.0f ? 0.5f * rest * rest : 1.0f - 0.5f * rest * rest;
}

static void place_nodes(ledger *l, const wk_chart *chart, const wk_samples *samples,
                        const int first[2])
{
    const int side = samples->side;
    for (int i = 0; i < l->node_count; i++) {
        node *n = &l->nodes[i];
        float near[2], within[2];
        for (int a = 0; a < 2; a++) {
            const float low = floorf(chart->indices[a][i]);
            n->cell += ((int)low - first[a]) * (a ? l->columns : 1);
            near[a] = chart->indices[a][i] - low;
            within[a] =
                tent_beyond((near[a] - 0.5f) * (float)(samples->cell_m[a] / samples->spacing_m));
        }
        const bool is_rim = i % side % (side - 1) == 0 || i / side % (side - 1) == 0;
        for (int k = 0; k < 4; k++) {
            n->near[k] = (k % 2 ? near[0] : 1 - near[0]) * (k / 2 ? near[1] : 1 - near[1]);
            n->within[k] =
                (k % 2 ? within[0] : 1 - within[0]) * (k / 2 ? within[1] : 1 - within[1]);
            corner(l, n, k)->area += n->within[k];
            corner(l, n, k)->is_cut |= is_rim && n->within[k] > 0.0f;
        }
    }
}

/* Sets each node's value from the corrections, and each cell's sum from those. */
static void tally(const ledger *l, bool of_water)
{
    for (int i = 0; i < l->columns * l->rows; i++)
        l->cells[i].sum = 0.0f;
    for (node *n = l->nodes; n < l->nodes + l->node_count; n++) {
        n->value = 0.0f;
        if (n->mixed.cover == 0.0f)
            continue;
        float correction = 0.0f;
        for (int k = 0; k < 4; k++)
            correction += n->near[k] * corner(l, n, k)->correction;
        const float odds = correction == 0.0f ? 1.0f : expf(correction);
        /* Both level off, so that a wet cell among dry ones is a plateau and not a spike. */
        const float cover = n->mixed.cover;
        n->value = of_water ? n->floor + (n->mixed.water - n->floor) * MOST_GAIN * odds /
                                             (odds + MOST_GAIN - 1.0f)
                            : cover * odds / (cover * odds + (1.0f - cover));
        for (int k = 0; k < 4; k++)
            corner(l, n, k)->sum += n->within[k] * n->value;
    }
}

static float clamped(float x, float low, float high)
{
    return wk_smaller(wk_larger(x, low), high);
}

/* How many times too small a cell's water is, or the odds of its cover. */
static float lack_of(const cell *c, int group, bool of_water)
{
    const float found = c->sum / c->area;
    if (of_water) {
        const float own = c->own[group].water;
        return (clamped(found, (1 - WATER_SLACK) * own, (1 + WATER_SLACK) * own) + 3e-3f) /
               (found + 3e-3f);
    }
    const float own = c->own[group].cover, slack = (group == DEEP_HEAPS ? 0.1f : 1) * COVER_SLACK;
    const float wanted = clamped(found, own - slack, own + slack);
    return (wanted + slack) * (1 - found + slack) / ((found + slack) * (1 - wanted + slack));
}

static void balance(const ledger *l, int group, bool of_water)
{
    cell *const end = l->cells + (size_t)l->columns * l->rows;
    for (cell *c = l->cells; c < end; c++)
        c->correction = 0.0f;
    for (int round = 0; round < (of_water ? WATER_ROUNDS : COVER_ROUNDS); round++) {
        tally(l, of_water);
        for (cell *c = l->cells; c < end; c++)
            if (!c->is_cut && c->area > 0.0f)
                c->correction = clamped(c->correction + PACE * logf(lack_of(c, group, of_water)),
                                        -MOST_CORRECTION, 0.5f * MOST_CORRECTION);
    }
    tally(l, of_water);
}

/* The tiers overlap at random, so one power of their gaps gives them a total. */
static void set_cover(wk_tiers *sky, int group, float from, float to)
{
    const float power = from == to || from > 0.9999f ? 1.0f : log1pf(-to) / log1pf(-from);
    for (wk_tier *tier = sky->tiers; tier < sky->tiers + sky->count; tier++) {
        if (group_of(tier->track) != group)
            continue;
        if (power != 1.0f)
            tier->cover = 1.0f - powf(1.0f - wk_smaller(tier->cover, 1.0f), power);
        if (tier->cover < 1.5f * TRACE_COVER)
            tier->cover *= (float)wk_smooth_step(0.5 * TRACE_COVER, 1.5 * TRACE_COVER, tier->cover);
    }
}

static void set_water(wk_tiers *sky, int group, amounts from, float water)
{
    const float spare = from.water - from.least_water;
    const float gain = spare > 1e-6f ? wk_larger(water - from.least_water, 0.0f) / spare : 1.0f;
    for (wk_tier *tier = sky->tiers; tier < sky->tiers + sky->count; tier++)
        if (group_of(tier->track) == group && tier->optical_depth > THINNEST)
            tier->optical_depth = THINNEST + gain * (tier->optical_depth - THINNEST);
}

/* No cell is drained to under half of the least water about it, which would show as a dimple. */
static void find_floors(const ledger *l, int group)
{
    for (int i = 0; i < l->columns * l->rows; i++) {
        float least = INFINITY;
        for (int k = 0; k < 9; k++) {
            const int column = i % l->columns + k % 3 - 1, row = i / l->columns + k / 3 - 1;
            if (column >= 0 && column < l->columns && row >= 0 && row < l->rows)
                least = wk_smaller(least, l->cells[row * l->columns + column].own[group].water);
        }
        l->cells[i].least_water = 0.5f * least;
    }
    for (node *n = l->nodes; n < l->nodes + l->node_count; n++) {
        float least = 0.0f;
        for (int k = 0; k < 4; k++)
            least += n->near[k] * corner(l, n, k)->least_water;
        n->floor = clamped(least, n->mixed.least_water, n->mixed.water);
    }
}

static void restore_group(const ledger *l, int group, wk_tiers *skies)
{
    for (int i = 0; i < l->node_count; i++)
        l->nodes[i].mixed = amounts_of(&skies[i], group);
    balance(l, group, false);
    for (int i = 0; i < l->node_count; i++) {
        set_cover(&skies[i], group, l->nodes[i].mixed.cover, l->nodes[i].value);
        l->nodes[i].mixed = amounts_of(&skies[i], group);
    }
    find_floors(l, group);
    balance(l, group, true);
    for (int i = 0; i < l->node_count; i++)
        set_water(&skies[i], group, l->nodes[i].mixed, l->nodes[i].value);
}

wk_status wk_restore_cell_means(wk_chart *chart, wk_samples *samples, wk_error *err)
{
    const int count = samples->side * samples->side;
    int first[2], sides[2];
    for (int a = 0; a < 2; a++) {
        float low = INFINITY, high = -INFINITY;
        for (int i = 0; i < count; i++) {
            low = wk_smaller(low, chart->indices[a][i]);
            high = wk_larger(high, chart->indices[a][i]);
        }
        first[a] = (int)floorf(low);
        sides[a] = (int)floorf(high) + 2 - first[a];
        /* The grid's projection breaks down within the square. */
        if (sides[a] > 2 * samples->side)
            return WK_OK;
    }
    ledger l = {sides[0], sides[1], count, calloc((size_t)sides[0] * sides[1], sizeof(cell)),
                calloc((size_t)count, sizeof(node))};
    const bool has_room = l.cells && l.nodes;
    if (has_room) {
        place_nodes(&l, chart, samples, first);
        for (int i = 0; i < l.columns * l.rows; i++) {
            const int point[2] = {first[0] + i % l.columns, first[1] + i / l.columns};
            for (int group = 0; group < GROUPS && l.cells[i].area > 0.0f; group++)
                l.cells[i].own[group] = amounts_of(
                    &wk_sample_at(samples, chart->place.time, point, chart->centre)->sky, group);
        }
        for (int group = 0; group < GROUPS; group++)
            restore_group(&l, group, chart->skies);
    }
    free(l.cells);
    free(l.nodes);
    return has_room ? WK_OK : WK_FAIL_MEMORY(err);
}
