/* The air that a lattice starts with: at rest, or taken from a coarser lattice. */
#include "models/lattice/grid.h"

#include <math.h>
#include <string.h>

/* What a field is in the undisturbed air of a level. */
static float at_rest(const wk_lattice_level *level, int field)
{
    const float air[WK_LATTICE_FIELDS] = {level->wind[0], level->wind[1], 0.0f, level->heat_k,
                                          level->vapour};
    return air[field];
}

/* Sets a row to the air at rest plus departures from it, and adds it to its level's means. */
static void start_row(wk_lattice *lattice, int field, int y, int z, const float *departures)
{
    const int *size = lattice->desc.size;
    const float rest = at_rest(&lattice->desc.levels[z], field);
    const float least = field == WK_LATTICE_VAPOUR ? 0.0f : -INFINITY;
    block *row = row_at(lattice, lattice->progress.steps, y, z);
    double total = 0.0;
    for (int lane = 0; lane < STRIPS; lane++)
        for (int i = 0; i < lattice->length; i++) {
            const float value = rest + *departures++;
            total += row[i].of[field].lane[lane] = value > least ? value : least;
        }
    if (field < CARRIED)
        lattice->progress.means[z][field] += total / (size[0] * size[1]);
}

static void start_level(void *context, int z)
{
    static const float none[WK_LATTICE_MAX_SIDE];
    wk_lattice *lattice = context;
    const wk_lattice_desc *desc = &lattice->desc;
    for (int y = 0; y < desc->size[1]; y++) {
        float noise_k[WK_LATTICE_MAX_SIDE] = {0};
        for (int x = 0; x < desc->size[0]; x++)
            noise_k[x] = desc->noise_k * wk_lattice_random(desc->seed, x, y, z);
        for (int f = 0; f < WK_LATTICE_FIELDS; f++)
            start_row(lattice, f, y, z, f == WK_LATTICE_HEAT ? noise_k : none);
        fill_ghosts(row_at(lattice, 0, y, z), lattice->length);
    }
}

typedef struct refinement {
    wk_lattice *fine;
    const wk_lattice *coarse;
} refinement;

/* A fine node lies a quarter of a coarse cell from the nearest coarse node, toward this one. */
static int next_nearest(int fine, int coarse_count, bool wraps)
{
    const int other = fine / 2 + (fine % 2 ? 1 : -1);
    return wraps ? wrapped(other, coarse_count) : within(other, coarse_count);
}

static void refine_row(const refinement *r, int field, int y, int z)
{
    const wk_lattice_desc *from = &r->coarse->desc;
    const int width = from->size[0];
    float blend[WK_LATTICE_MAX_SIDE] = {0}, row[WK_LATTICE_MAX_SIDE] = {0};
    for (int k = 0; k < 4; k++) {
        const int j = k & 1 ? next_nearest(y, from->size[1], true) : y / 2;
        const int level = k & 2 ? next_nearest(z, from->size[2], false) : z / 2;
        const float weight = (k & 1 ? 0.25f : 0.75f) * (k & 2 ? 0.25f : 0.75f);
        const float rest = at_rest(&from->levels[level], field);
        wk_lattice_read(r->coarse, (wk_lattice_field)field, j, level, row);
        for (int x = 0; x < width; x++)
            blend[x] += weight * (row[x] - rest);
    }
    for (int x = 0; x < 2 * width; x++)
        row[x] = 0.75f * blend[x / 2] + 0.25f * blend[next_nearest(x, width, true)];
    start_row(r->fine, field, y, z, row);
}

static void refine_level(void *context, int z)
{
    const refinement *r = context;
    memset(r->fine->progress.means[z], 0, sizeof r->fine->progress.means[z]);
    for (int y = 0; y < r->fine->desc.size[1]; y++) {
        for (int f = 0; f < WK_LATTICE_FIELDS; f++)
            refine_row(r, f, y, z);
        fill_ghosts(row_at(r->fine, r->fine->progress.steps, y, z), r->fine->length);
    }
}

void wk_lattice_refine(wk_lattice *fine, const wk_lattice *coarse)
{
    fine->progress.water_scale = 1.0;
    wk_pool_run(fine->pool, refine_level, &(refinement){fine, coarse}, fine->desc.size[2]);
}

void wk_lattice_start(wk_lattice *lattice)
{
    lattice->progress.water_scale = 1.0;
    wk_pool_run(lattice->pool, start_level, lattice, lattice->desc.size[2]);
}
