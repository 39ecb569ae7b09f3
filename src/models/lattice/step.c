/* What a step does for whole levels, before and after the sweep. */
#include "models/lattice/grid.h"

#include <string.h>

static const wk_lattice_sweep *sweep_for(wk_isa isa)
{
#if defined(__x86_64__)
    if (isa == WK_ISA_AVX512)
        return &wk_lattice_sweep_avx512;
    if (isa == WK_ISA_AVX2)
        return &wk_lattice_sweep_avx2;
#endif
    (void)isa;
    return &wk_lattice_sweep_baseline;
}

static void set_rule(level_forcing *forcing, int field, double kept, double added)
{
    forcing->kept[field] = (float)kept;
    forcing->added[field] = (float)added;
}

static level_forcing forcing_of(const wk_lattice *lattice, int z)
{
    const wk_lattice_level *level = &lattice->desc.levels[z];
    const double *mean = lattice->progress.means[z];
    level_forcing forcing = {.mean_heat_k = (float)mean[WK_LATTICE_HEAT]};
    const double wind[3] = {level->wind[0], level->wind[1], 0.0};
    const bool is_wall = z == 0 || z == lattice->desc.size[2] - 1;
    for (int axis = 0; axis < (is_wall ? 2 : 3); axis++)
        set_rule(&forcing, axis, 1.0 - level->drag,
                 level->drag * wind[axis] +
                     lattice->desc.rules.wind_hold * (wind[axis] - mean[axis]));
    set_rule(&forcing, WK_LATTICE_HEAT, 1.0 - level->hold,
             level->hold * level->heat_k + level->warming_k +
                 level->mean_hold * (level->heat_k - mean[WK_LATTICE_HEAT]));

    /* Vapour is added evenly but taken in proportion, so that none goes below zero. */
    const double lack = level->mean_hold * (level->vapour - mean[WK_LATTICE_VAPOUR]);
    const double kept = lack < 0.0 ? 1.0 + lack / mean[WK_LATTICE_VAPOUR] : 1.0;
    set_rule(&forcing, WK_LATTICE_VAPOUR, (1.0 - level->hold) * kept,
             level->hold * level->vapour + (lack > 0.0 ? lack : 0.0));
    set_rule(&forcing, WK_LATTICE_DROPLETS, 1.0 - level->rainout, 0.0);
    return forcing;
}

static void take_means(wk_lattice *lattice)
{
    const int *size = lattice->desc.size;
    lattice_progress *progress = &lattice->progress;
    memset(progress->means, 0, (size_t)size[2] * sizeof progress->means[0]);
    double before = 0.0, after = 0.0;
    const row_totals *row = lattice->totals;
    for (int y = 0; y < size[1]; y++)
        for (int z = 0; z < size[2]; z++, row++) {
            for (int f = 0; f < CARRIED; f++)
                progress->means[z][f] += row->of[f];
            before += row->water_before;
            after += (double)row->of[WK_LATTICE_VAPOUR] + row->of[WK_LATTICE_DROPLETS];
        }
    progress->water_scale = after > 0.0 ? before / after : 1.0;
    for (int z = 0; z < size[2]; z++)
        for (int f = 0; f < CARRIED; f++)
            progress->means[z][f] *=
                (f >= WK_LATTICE_VAPOUR ? progress->water_scale : 1.0) / (size[0] * size[1]);
}

void wk_lattice_step(wk_lattice *lattice)
{
    for (int z = 0; z < lattice->desc.size[2]; z++)
        lattice->forcing[z] = forcing_of(lattice, z);
    for (int axis = 0; axis < 3; axis++)
        lattice->eddy_shifts[axis] =
            wk_eddy_shift_at(lattice->desc.seed, lattice->progress.steps, axis);
    const wk_lattice_sweep *sweep = sweep_for(lattice->isa);
    wk_pool_run(lattice->pool, sweep->force_edges, lattice, lattice->band_count);
    wk_pool_run(lattice->pool, sweep->advance, lattice, lattice->band_count);
    take_means(lattice);
    lattice->progress.steps++;
}
