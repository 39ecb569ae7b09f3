#include "clouds/evening.h"

#include "base/error.h"
#include "base/numbers.h"
#include "clouds/cover.h"
#include "device/loans.h"
#include "forecast/planes.h"

#include <string.h>

/* Districts lie on a lattice that is fixed to the anchor. Each answers for the probes up to its
 * neighbours, which drift with the clouds. A model's cells answer for those within them. */
#define DISTRICT_M 9e3
#define STORM_DISTRICT_M 16e3 /* each must hold a whole tower */
#define PROBES_PER_DISTRICT 10
#define LEAST_PROBES_PER_CELL 8.0
#define LARGEST_CELL_M 36e3 /* wider ones are taken in equal parts */
#define MOST_PROBES_SIDE 350

_Static_assert(PROBES_FIRST + MOST_PROBES_SIDE * MOST_PROBES_SIDE <= WK_COVER_WORDS,
               "the probes have room");

/* Corrections are whole up to here, or all over a map, and then fade over so many districts. */
#define FULL_REACH_M 25e3
#define FADE 1.6

#define MOST_ODDS 2.5f /* by which a cover or a gain is corrected, in logarithm */
#define MOST_GAIN 1.6f /* in one round */

#define MOST_REPAID 1.5f /* of the water of a stratum itself */

/* Little cloud, or little open sky, is too little to go by. */
#define SLACK 0.03f

enum {
    DISTRICTS,
    CELLS
};

/* Whom each round corrects. Blending between them undoes part of each one's work, so the rest is
 * done again. The cells come last, as their means are the ones that the forecast states. */
static const int cover_rounds[] = {DISTRICTS, CELLS};
static const int storm_cover_rounds[] = {DISTRICTS, CELLS, CELLS, CELLS};
#define DISTRICT_WATER_ROUNDS 3
#define WATER_ROUNDS 8
#define STORM_WATER_ROUNDS 24 /* a tower often stands in two cells at once */

/* Between the middles of four parishes, or four nodes. */
typedef struct spot {
    int first;
    float east, north;
} spot;

/* The districts, or the cells. */
typedef struct parishes {
    const float *indices[2]; /* of each node; NULL for districts */
    float scale[2], offset[2];
    float sharpness[2]; /* 1 blends them evenly */
} parishes;

typedef struct probe {
    int number;
    spot nodes, parishes[2];
    float weight, wanted_cover, wanted_water;
} probe;

typedef struct tally {
    float weight, found, wanted;
} tally;

typedef struct evening {
    const wk_stratum *stratum;
    bool are_storms; /* or their anvils */
    wk_plot nodes, plot;
    float full_m, reach_m;
    parishes parishes[2];
    int probe_count; /* where any cloud is wanted; the others only add to the weights */
    probe *probes;
    float weights[2][WK_PARISHES_SIDE * WK_PARISHES_SIDE];
    tally tallies[WK_PARISHES_SIDE * WK_PARISHES_SIDE];
    float *thresholds_m, *gains;
    wk_debts *debts;
    float odds[]; /* each node's correction of cover and then of water, in logarithm */
} evening;

static spot spot_in(int side, float column, float row)
{
    column = wk_smaller(wk_larger(column, 0.0f), (float)side - 1.001f);
    row = wk_smaller(wk_larger(row, 0.0f), (float)side - 1.001f);
    const int i = (int)column, j = (int)row;
    return (spot){j * side + i, column - (float)i, row - (float)j};
}

static float weight_of(spot s, int corner)
{
    return (corner % 2 ? s.east : 1.0f - s.east) * (corner / 2 ? s.north : 1.0f - s.north);
}

static float value_at(const float *plane, int side, spot s)
{
    const float *at = plane + s.first;
    const float south = at[0] + s.east * (at[1] - at[0]);
    return south + s.north * (at[side] + s.east * (at[side + 1] - at[side]) - south);
}

static spot among_nodes(const evening *e, const float at_m[2])
{
    return spot_in(e->nodes.side, (at_m[0] - e->nodes.east_m) / e->nodes.cell_m,
                   (at_m[1] - e->nodes.north_m) / e->nodes.cell_m);
}

static spot among_parishes(const evening *e, const parishes *p, const float at_m[2], spot nodes)
{
    float index[2];
    for (int a = 0; a < 2; a++)
        index[a] =
            p->offset[a] +
            p->scale[a] * (p->indices[a] ? value_at(p->indices[a], e->nodes.side, nodes) : at_m[a]);
    return spot_in(WK_PARISHES_SIDE, index[0], index[1]);
}

static float sharpened(float share, float sharpness)
{
    return wk_smaller(wk_larger(0.5f + (share - 0.5f) * sharpness, 0.0f), 1.0f);
}

static int parish_at(spot s, int corner)
{
    return s.first + corner % 2 + corner / 2 * WK_PARISHES_SIDE;
}

/* Overwrites the gains. */
static void lay_out_probes(evening *e)
{
    const wk_plot plot = e->plot;
    const float rim_m = (0.5f * (float)plot.side - 1.0f) * plot.cell_m;
    float *waters = e->gains;
    for (int n = 0; n < e->nodes.side * e->nodes.side; n++)
        waters[n] = e->stratum->cover[n] * e->stratum->optical_depth[n];
    for (int n = 0; n < plot.side * plot.side; n++) {
        const int column = n % plot.side, row = n / plot.side;
        const float at_m[2] = {plot.east_m + ((float)column + 0.5f) * plot.cell_m,
                               plot.north_m + ((float)row + 0.5f) * plot.cell_m};
        probe *p = &e->probes[e->probe_count];
        *p = (probe){.number = n, .nodes = among_nodes(e, at_m)};
        /* The plot jumps by a probe as the clouds drift, so its rim must not count. */
        const float within_m = rim_m - wk_larger(fabsf(at_m[0]), fabsf(at_m[1]));
        p->weight = sharpened(within_m / (4.0f * plot.cell_m), 1.0f);
        for (int whom = 0; whom < 2; whom++) {
            spot *s = &p->parishes[whom];
            *s = among_parishes(e, &e->parishes[whom], at_m, p->nodes);
            s->east = sharpened(s->east, e->parishes[whom].sharpness[0]);
            s->north = sharpened(s->north, e->parishes[whom].sharpness[1]);
            for (int k = 0; k < 4; k++)
                e->weights[whom][parish_at(*s, k)] += p->weight * weight_of(*s, k);
        }
        p->wanted_cover = value_at(e->stratum->cover, e->nodes.side, p->nodes);
        p->wanted_water = value_at(waters, e->nodes.side, p->nodes);
        e->probe_count += p->wanted_cover > 0.0f && p->wanted_water > 0.0f;
    }
}

static void tally_probes(evening *e, const float *depths, int whom, bool of_water)
{
    for (int i = 0; i < WK_COUNT(e->tallies); i++)
        e->tallies[i] = (tally){.weight = e->weights[whom][i]};
    for (const probe *p = e->probes; p < e->probes + e->probe_count; p++) {
        float found = depths[p->number] * value_at(e->gains, e->nodes.side, p->nodes);
        /* A ramp, so that no probe changes its mind at once. */
        if (!of_water && found > 0.0f)
            found = sharpened(found / wk_covering_depth(p->wanted_water / p->wanted_cover) - 0.5f,
                              1.0f);
        for (int k = 0; k < 4; k++) {
            tally *sum = &e->tallies[parish_at(p->parishes[whom], k)];
            const float weight = p->weight * weight_of(p->parishes[whom], k);
            sum->found += weight * found;
            sum->wanted += weight * (of_water ? p->wanted_water : p->wanted_cover);
        }
    }
}

static float repaid(const evening *e, int cell)
{
    const tally *t = &e->tallies[cell];
    return wk_smaller(e->debts->by_cell[cell] * t->weight, MOST_REPAID * t->wanted);
}

static void settle_debts(evening *e, const float *depths)
{
    tally_probes(e, depths, CELLS, true);
    for (int i = 0; i < WK_COUNT(e->tallies); i++) {
        const tally *t = &e->tallies[i];
        if (t->wanted > 0.0f)
            e->debts->by_cell[i] +=
                (e->are_storms ? wk_larger(t->wanted - t->found, 0.0f) : -repaid(e, i)) / t->weight;
    }
}

static float odds_of(float cover)
{
    return logf((cover + SLACK) / (1.0f - cover + SLACK));
}

/* In logarithm. */
static float lack_of(const tally *t, bool of_water)
{
    if (!(t->wanted > 0.0f))
        return 0.0f;
    if (!of_water)
        return odds_of(t->wanted / t->weight) - odds_of(t->found / t->weight);
    const float slack = SLACK * t->wanted + 1e-6f;
    const float gain = (t->wanted + slack) / (t->found + slack);
    return logf(wk_smaller(wk_larger(gain, 1.0f / MOST_GAIN), MOST_GAIN));
}

static void solve_node(const evening *e, const wk_response *response, int n)
{
    const float cover = e->stratum->cover[n];
    const float more = e->odds[n] == 0.0f ? cover : cover * expf(e->odds[n]);
    const wk_setting setting =
        wk_response_solve(response, more / (more + 1.0f - cover), e->stratum->optical_depth[n]);
    e->thresholds_m[n] = setting.threshold_m;
    e->gains[n] = setting.gain;
}

static void correct_nodes(evening *e, const wk_response *response, int whom, bool of_water)
{
    float lacks[WK_COUNT(e->tallies)];
    for (int i = 0; i < WK_COUNT(lacks); i++) {
        if (of_water && whom == CELLS && !e->are_storms)
            e->tallies[i].wanted += repaid(e, i);
        lacks[i] = lack_of(&e->tallies[i], of_water);
    }
    for (int row = 0; row < e->nodes.side; row++) {
        float at_m[2] = {0.0f, e->nodes.north_m + (float)row * e->nodes.cell_m};
        for (int column = 0; column < e->nodes.side && fabsf(at_m[1]) < e->reach_m; column++) {
            const int n = row * e->nodes.side + column;
            at_m[0] = e->nodes.east_m + (float)column * e->nodes.cell_m;
            const float far_m = wk_larger(fabsf(at_m[0]), fabsf(at_m[1]));
            if (far_m >= e->reach_m || e->stratum->cover[n] == 0.0f)
                continue;
            const spot s = among_parishes(e, &e->parishes[whom], at_m, among_nodes(e, at_m));
            const float lack = (float)wk_smooth_step(e->reach_m, e->full_m, far_m) *
                               value_at(lacks, WK_PARISHES_SIDE, s);
            const float before = e->odds[n];
            e->odds[n] = wk_smaller(wk_larger(before + lack, -MOST_ODDS), MOST_ODDS);
            if (of_water)
                e->gains[n] *= expf(e->odds[n] - before);
            else
                solve_node(e, response, n);
        }
    }
}

/* Only a change of thresholds needs new probes. The water is that of the map, which wears small
 * clouds. */
static wk_status run_rounds(wk_device *device, wk_params *params, const wk_response *response,
                            evening *e, wk_error *err)
{
    wk_pattern *pattern = &params->medium.pattern;
    const int count = e->nodes.side * e->nodes.side;
    const int *rounds = e->are_storms ? storm_cover_rounds : cover_rounds;
    const int last = e->are_storms ? WK_COUNT(storm_cover_rounds) : WK_COUNT(cover_rounds);
    const int water_rounds = !e->parishes[CELLS].indices[0] ? DISTRICT_WATER_ROUNDS + 1
                             : e->are_storms                ? STORM_WATER_ROUNDS
                                                            : WATER_ROUNDS;
    for (int n = 0; n < count; n++)
        solve_node(e, response, n);
    for (int round = e->probe_count > 0 ? 0 : last; round <= last; round++) {
        wk_device_write(device, WK_BUFFER_scratch, 0, (size_t)count, e->thresholds_m);
        pattern->reads_map = round == last;
        if (round == last)
            wk_bake_map(device, params);
        if (e->probe_count == 0)
            break;
        float *depths = wk_probe(device, WK_KERNEL_probe_depths, params, e->plot);
        if (!depths)
            return WK_FAIL_MEMORY(err);
        if (round == last)
            memset(e->odds, 0, sizeof(float) * count);
        for (int i = 0; i < (round < last ? 1 : water_rounds); i++) {
            const int whom = round < last                ? rounds[round]
                             : i < DISTRICT_WATER_ROUNDS ? DISTRICTS
                                                         : CELLS;
            tally_probes(e, depths, whom, round == last);
            correct_nodes(e, response, whom, round == last);
        }
        if (round == last && e->parishes[CELLS].indices[0])
            settle_debts(e, depths);
        wk_device_give_back(device, depths);
    }
    return WK_OK;
}

/* The eye is in the middle parish. Without cells that suit, districts take their place. */
static void lay_out_parishes(evening *e, const wk_cloudscape *scape, const wk_footprint *view,
                             double district_m)
{
    const double eye_m[2] = {view->eye_x_m, view->eye_y_m}, middle = 0.5 * WK_PARISHES_SIDE;
    parishes *districts = &e->parishes[DISTRICTS], *cells = &e->parishes[CELLS];
    for (int a = 0; a < 2; a++) {
        districts->scale[a] = (float)(1.0 / district_m);
        districts->offset[a] = (float)(middle + remainder(eye_m[a] / district_m, 1.0));
        districts->sharpness[a] = 1.0f;
    }
    *cells = *districts;
    if (fmin(scape->cell_m[0], scape->cell_m[1]) < LEAST_PROBES_PER_CELL * e->plot.cell_m)
        return;
    for (int a = 0; a < 2; a++) {
        const double parts = ceil(scape->cell_m[a] /
                                  fmax(LARGEST_CELL_M, 2.0 * PROBES_PER_DISTRICT * e->plot.cell_m));
        const double at_eye =
            value_at(scape->cell_indices[a], e->nodes.side, among_nodes(e, (float[2]){0.0f, 0.0f}));
        cells->indices[a] = scape->cell_indices[a];
        cells->scale[a] = (float)parts;
        cells->offset[a] = (float)(0.5 * (parts - 1.0) + middle - round(parts * at_eye));
        cells->sharpness[a] = (float)(scape->cell_m[a] / parts / e->plot.cell_m);
    }
}

wk_status wk_even_out_stratum(wk_device *device, wk_params *params, const wk_footprint *view,
                              const wk_generated *layer, const wk_cloudscape *scape,
                              const wk_stratum *stratum, const wk_response *response,
                              wk_debts *debts, float *thresholds_m, float *gains, wk_error *err)
{
    const double full_m = fmax(FULL_REACH_M, view->map_radius_m);
    const double most_districts = 0.5 * MOST_PROBES_SIDE / PROBES_PER_DISTRICT - 2.0 * FADE;
    const double least_m = fmax(DISTRICT_M, full_m / most_districts);
    const double probe_m = least_m / PROBES_PER_DISTRICT;
    const int side = 2 * (int)((full_m + 2.0 * FADE * least_m) / probe_m);
    const wk_plot nodes = params->medium.pattern.thresholds;
    evening *e =
        wk_device_borrow_zeros(device, sizeof *e + sizeof(float) * nodes.side * nodes.side);
    probe *probes = wk_device_borrow(device, sizeof *probes * (size_t)side * side);
    wk_status status = e && probes ? WK_OK : WK_FAIL_MEMORY(err);
    if (e && probes) {
        if (stratum == scape->strata)
            memset(debts, 0, sizeof *debts);
        e->debts = debts;
        e->stratum = stratum;
        e->are_storms = layer->recipe.pattern.has_twins;
        e->nodes = nodes;
        e->plot = wk_plot_about(layer->eye, side, probe_m, side / 2);
        e->full_m = (float)full_m;
        e->reach_m = (float)(full_m + FADE * least_m);
        e->probes = probes;
        e->thresholds_m = thresholds_m;
        e->gains = gains;
        lay_out_parishes(e, scape, view, fmax(least_m, e->are_storms ? STORM_DISTRICT_M : 0.0));
        lay_out_probes(e);
        status = run_rounds(device, params, response, e, err);
    }
    wk_device_give_back(device, probes);
    wk_device_give_back(device, e);
    return status;
}
