/* What is drawn is each node's water beyond saturation, which is negative in clear air. Unlike the
 * droplets, that is smooth across a cloud's edge; and making all the air a little moister or drier
 * moves the edges, which is how a cover is met.
 *
 * A field of cells is far wider than a lattice can be. So the box holds several copies of it, bent
 * by noise and in air of varying humidity, such that no two are alike. */
#include "models/lattice/drawing.h"

#include "base/numbers.h"
#include "models/lattice/noise.h"
#include "weather/genera.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#define SAMPLES 4096 /* of the columns, to find the cover */
#define COVERING_DEPTH 0.1f
#define WATER_G_PER_M3 1e6
#define ANVIL_RADIUS_UM 40.0
#define LEAST_LACK 0.18f   /* g/m3 */
#define LEAST_SPREAD 0.1   /* g/m3, so that still air stays a sheet */
#define PATCH_STEPS 5000.0 /* the life of the widest patches of humidity */

struct wk_lattice_drawing {
    const wk_lattice_plan *plan;
    wk_pool *pool;
    const wk_lattice *lattice;
    float *extinction_per_m;

    float *bends[2];  /* for each column of the box: how far off, in cells, it reads the lattice */
    float *moistness; /* and what it adds to the excess */
    float *excess;    /* for each column of the lattice, its drawn levels; in units of scales */
    float *samples;
    float scales[WK_LATTICE_MAX_LEVELS];      /* in g/m3 */
    float shapes[WK_LATTICE_MAX_LEVELS];      /* added to the excess */
    float gains_per_m[WK_LATTICE_MAX_LEVELS]; /* of a unit of excess */
    float threshold, density;
};

static size_t columns_of(const int size[3])
{
    return (size_t)size[0] * (size_t)size[1];
}

static void add_octaves(const wk_lattice_plan *plan, wk_noise_plane plane, int octaves, float fall,
                        float *map)
{
    for (int i = 0; i < octaves; i++) {
        wk_add_noise(&plane, plan->box.size[0], plan->box.size[1], map);
        plane = (wk_noise_plane){plane.seed + 1,
                                 {2 * plane.features[0] + 1, 2 * plane.features[1] + 1, INT_MAX},
                                 1.5 * plane.z + 0.3,
                                 fall * plane.amplitude};
    }
}

static void make_bends(wk_lattice_drawing *d)
{
    const wk_lattice_plan *plan = d->plan;
    const int features = plan->tiles + 1;
    for (int a = 0; a < 2 && plan->tiles > 1; a++) {
        const wk_noise_plane plane = {plan->fine.seed + 16 + 8 * (uint64_t)a,
                                      {features, features, INT_MAX},
                                      0.5,
                                      0.03f * (float)plan->fine.size[a]};
        add_octaves(plan, plane, 3, 0.25f, d->bends[a]);
    }
}

/* Over sources, the unit of excess is what the level's own air lacks of saturation, so that -1 is
 * air which no cloud has touched. Heaps are drawn moister low down, and so spread at the base.
 * Extinction is 3 LWC / (2 rho r), and droplets freeze into larger crystals. */
static void weigh_levels(wk_lattice_drawing *d)
{
    const wk_lattice_plan *plan = d->plan;
    const double droplet_um = wk_genus_traits_of(plan->preset->genus)->radius_um;
    for (int k = 0; k < plan->box.size[2]; k++) {
        const wk_lattice_level *level = &plan->fine.levels[plan->first_level + k];
        const float lack = wk_lattice_saturation(level->temperature_k) - level->vapour;
        const float up = ((float)k + 0.5f) / (float)plan->box.size[2];
        const double frozen = wk_smooth_step(240.0, 205.0, level->temperature_k);
        const double radius_m = 1e-6 * (droplet_um + frozen * (ANVIL_RADIUS_UM - droplet_um));
        d->scales[k] = plan->preset->sounding ? fmaxf(lack, LEAST_LACK) : 1.0f;
        d->gains_per_m[k] = (float)(1.5 * d->scales[k] / (WATER_G_PER_M3 * radius_m));
        const float tilt = plan->preset->form == WK_LATTICE_HEAPS ? 0.6f * (0.3f - up) : 0.0f;
        d->shapes[k] = plan->preset->sounding ? lack / d->scales[k] - 1.0f + tilt
                                              : -6.0f * (up - 0.5f) * (up - 0.5f);
    }
}

wk_lattice_drawing *wk_lattice_drawing_create(const wk_lattice_plan *plan, wk_pool *pool)
{
    wk_lattice_drawing *d = calloc(1, sizeof *d);
    if (!d)
        return NULL;
    const size_t columns = columns_of(plan->box.size), levels = (size_t)plan->box.size[2];
    *d = (wk_lattice_drawing){
        .plan = plan,
        .pool = pool,
        .bends = {calloc(columns, sizeof(float)), calloc(columns, sizeof(float))},
        .moistness = calloc(columns, sizeof(float)),
        .excess = calloc(columns_of(plan->fine.size) * levels, sizeof(float)),
        .samples = calloc(SAMPLES * levels, sizeof(float)),
    };
    if (!d->bends[0] || !d->bends[1] || !d->moistness || !d->excess || !d->samples) {
        wk_lattice_drawing_destroy(d);
        return NULL;
    }
    make_bends(d);
    weigh_levels(d);
    return d;
}

void wk_lattice_drawing_destroy(wk_lattice_drawing *d)
{
    if (!d)
        return;
    free(d->bends[0]);
    free(d->bends[1]);
    free(d->moistness);
    free(d->excess);
    free(d->samples);
    free(d);
}

static void find_excess(void *context, int y)
{
    const wk_lattice_drawing *d = context;
    const wk_lattice_plan *plan = d->plan;
    const int width = plan->fine.size[0], levels = plan->box.size[2];
    for (int k = 0; k < levels; k++) {
        const int z = plan->first_level + k;
        float heat_k[WK_LATTICE_MAX_SIDE], vapour[WK_LATTICE_MAX_SIDE],
            droplets[WK_LATTICE_MAX_SIDE];
        wk_lattice_read(d->lattice, WK_LATTICE_HEAT, y, z, heat_k);
        wk_lattice_read(d->lattice, WK_LATTICE_VAPOUR, y, z, vapour);
        wk_lattice_read(d->lattice, WK_LATTICE_DROPLETS, y, z, droplets);
        for (int x = 0; x < width; x++) {
            const float most =
                wk_lattice_saturation(plan->fine.levels[z].temperature_k + heat_k[x]);
            d->excess[((size_t)y * width + x) * levels + k] =
                (vapour[x] + droplets[x] - most) / d->scales[k];
        }
    }
}

/* A deck's cells are measured against their level's mean, in standard deviations. */
static void centre_levels(wk_lattice_drawing *d)
{
    const int levels = d->plan->box.size[2];
    const size_t columns = columns_of(d->plan->fine.size);
    double means[WK_LATTICE_MAX_LEVELS] = {0}, variance = 0.0;
    for (size_t c = 0; c < columns; c++)
        for (int k = 0; k < levels; k++) {
            const double excess = d->excess[c * levels + k];
            means[k] += excess;
            variance += excess * excess;
        }
    for (int k = 0; k < levels; k++) {
        means[k] /= (double)columns;
        variance -= means[k] * means[k] * (double)columns;
    }
    const double gain = 1.0 / fmax(sqrt(variance / (double)columns / levels), LEAST_SPREAD);
    for (size_t c = 0; c < columns; c++)
        for (int k = 0; k < levels; k++)
            d->excess[c * levels + k] = (float)((d->excess[c * levels + k] - means[k]) * gain);
}

static void vary_moistness(wk_lattice_drawing *d)
{
    const wk_lattice_plan *plan = d->plan;
    memset(d->moistness, 0, columns_of(plan->box.size) * sizeof(float));
    if (plan->source_count > 0)
        return;
    const wk_noise_plane plane = {plan->fine.seed + 32,
                                  {3, 3, INT_MAX},
                                  0.5 + (double)wk_lattice_steps(d->lattice) / PATCH_STEPS,
                                  plan->preset->patchiness};
    /* Down to features of about 6 cells. */
    add_octaves(plan, plane, (int)log2(plan->box.size[0] / 10.0), 0.75f, d->moistness);
}

/* The excess up one column of the box. */
static void read_column(const wk_lattice_drawing *d, int x, int y, float *restrict excess)
{
    const int *size = d->plan->fine.size, levels = d->plan->box.size[2];
    const size_t column = (size_t)y * d->plan->box.size[0] + x;
    int nodes[2][2];
    float t[2];
    for (int a = 0; a < 2; a++) {
        const float place = (float)((a ? y : x) + size[a]) + d->bends[a][column];
        t[a] = place - (float)(int)place;
        nodes[a][0] = (int)place % size[a];
        nodes[a][1] = nodes[a][0] + 1 < size[a] ? nodes[a][0] + 1 : 0;
    }
    const float *around[4];
    for (int i = 0; i < 4; i++)
        around[i] = d->excess + ((size_t)nodes[1][i / 2] * size[0] + nodes[0][i % 2]) * levels;
    for (int k = 0; k < levels; k++) {
        const float south = around[0][k] + t[0] * (around[1][k] - around[0][k]);
        const float north = around[2][k] + t[0] * (around[3][k] - around[2][k]);
        excess[k] = south + t[1] * (north - south) + d->shapes[k] + d->moistness[column];
    }
}

static float extinction_of(const wk_lattice_drawing *d, int k, float excess)
{
    if (!(excess > d->threshold))
        return 0.0f;
    const float beyond = excess - d->threshold;
    const float per_m =
        beyond * beyond / (beyond + d->plan->preset->softness) * d->gains_per_m[k] * d->density;
    return per_m < 100.0f ? per_m : 100.0f;
}

/* The share of the sampled columns that are covered, and their mean optical depth. */
static double sampled_cover(const wk_lattice_drawing *d, double *mean_depth)
{
    const int levels = d->plan->box.size[2];
    double covered = 0.0, total = 0.0;
    for (int i = 0; i < SAMPLES; i++) {
        float depth = 0.0f;
        for (int k = 0; k < levels; k++)
            depth += extinction_of(d, k, d->samples[i * levels + k]);
        depth *= (float)d->plan->box.cell_m[2];
        /* A column counts in gradually, or the threshold would move by jumps. */
        const float counts = depth < 2.0f * COVERING_DEPTH ? depth * (0.5f / COVERING_DEPTH) : 1.0f;
        covered += counts;
        total += counts * depth;
    }
    *mean_depth = covered > 0.0 ? total / covered : 0.0;
    return covered / SAMPLES;
}

static void meet_cover(wk_lattice_drawing *d)
{
    const wk_lattice_plan *plan = d->plan;
    for (int i = 0; i < SAMPLES; i++) /* a Fibonacci lattice */
        read_column(d, i * plan->box.size[0] / SAMPLES,
                    (int)(fmod(i * 0.6180339887, 1.0) * plan->box.size[1]),
                    d->samples + i * plan->box.size[2]);
    float low = plan->preset->sounding ? -2.0f : -12.0f, high = 16.0f;
    for (int round = 0; round < 16; round++) {
        d->threshold = 0.5f * (low + high);
        double depth, cover = sampled_cover(d, &depth);
        for (int i = 0; i < 2 && depth > 0.0 && !isnan(plan->optical_depth); i++) {
            d->density *= (float)(plan->optical_depth / depth);
            cover = sampled_cover(d, &depth);
        }
        *(cover >= plan->cover ? &low : &high) = d->threshold;
    }
}

static void draw_row(void *context, int y)
{
    const wk_lattice_drawing *d = context;
    const int *size = d->plan->box.size;
    for (int x = 0; x < d->plan->tiles * d->plan->fine.size[0]; x++) {
        float excess[WK_LATTICE_MAX_LEVELS];
        read_column(d, x, y, excess);
        float *column = d->extinction_per_m + (size_t)y * size[0] + x;
        for (int k = 0; k < size[2]; k++)
            if (excess[k] > d->threshold)
                column[k * columns_of(size)] = extinction_of(d, k, excess[k]);
    }
}

void wk_lattice_draw(wk_lattice_drawing *d, const wk_lattice *lattice, float *extinction_per_m)
{
    d->lattice = lattice;
    d->extinction_per_m = extinction_per_m;
    d->threshold = 0.0f;
    d->density = 1.0f;
    if (d->plan->cover == 0.0)
        return;
    wk_pool_run(d->pool, find_excess, d, d->plan->fine.size[1]);
    if (!d->plan->preset->sounding)
        centre_levels(d);
    vary_moistness(d);
    if (!isnan(d->plan->cover))
        meet_cover(d);
    wk_pool_run(d->pool, draw_row, d, d->plan->tiles * d->plan->fine.size[1]);
}
