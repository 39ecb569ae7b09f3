/* Sums up the grids by blocks: how high the ground is, and how high its shadow. */
#ifndef WK_KERNELS_TERRAIN_BOUNDS_H
#define WK_KERNELS_TERRAIN_BOUNDS_H

#include "kernels/common/ray.h"
#include "kernels/terrain/grids.h"

/* Of two words in `scratch`: the highest and the lowest ground. */
FN vi bounds_index(vi level, vi column, vi row)
{
    int blocks = P.terrain.blocks;
    return 2 * ((level * blocks + clamp_index(row, blocks - 1)) * blocks +
                clamp_index(column, blocks - 1));
}

/* For level P.job.level, once the finer ones are done: their bounds count too. */
FN void bound_terrain(vi column, vi row)
{
    vi level = splat_i(P.job.level);
    vf high_m = splat(-FAR_M);
    vf low_m = splat(FAR_M);
    for (int j = 0; j <= TERRAIN_BLOCK; j++) {
        for (int i = 0; i <= TERRAIN_BLOCK; i += 2) {
            vi left = clamp_index(column * TERRAIN_BLOCK + i, P.terrain.nest.size - 2);
            pair two =
                load_pair(terrain_heights, point_index(level, left, row * TERRAIN_BLOCK + j));
            high_m = vmax(high_m, vmax(as_float(two.first), as_float(two.second)));
            low_m = vmin(low_m, vmin(as_float(two.first), as_float(two.second)));
        }
    }
    if (P.job.level > 0) {
        vi left = 2 * (level_column(level) + column * TERRAIN_BLOCK) - level_column(level - 1);
        vi bottom = 2 * (level_row(level) + row * TERRAIN_BLOCK) - level_row(level - 1);
        for (int k = 0; k < 9; k++) {
            vi i = to_int(vfloor(to_float(left) * (1.0f / TERRAIN_BLOCK))) + k % 3;
            vi j = to_int(vfloor(to_float(bottom) * (1.0f / TERRAIN_BLOCK))) + k / 3;
            vm inside =
                both(both(i >= 0, i < P.terrain.blocks), both(j >= 0, j < P.terrain.blocks));
            pair finer = load_pair(scratch, bounds_index(level - 1, i, j));
            high_m = vmax(high_m, pick(inside, as_float(finer.first), high_m));
            low_m = vmin(low_m, pick(inside, as_float(finer.second), low_m));
        }
    }
    store_f(scratch, bounds_index(level, column, row), high_m);
    store_f(scratch, bounds_index(level, column, row) + 1, low_m);
}

/* The lowest altitude above a place from which the sun is clear of the ground. Ground within a
 * block is left out, or the coarse map would shade the air on every sunny slope. */
FN vf shadow_top_m(v3 p, vi level)
{
    ray r = ray_from(p, sun_direction_at(p));
    vf t_m = TERRAIN_BLOCK * nest_cell_m(P.terrain.nest, level);
    vf top_m = splat(P.terrain.lowest_m) - t_m;
    vm live = ALL_LANES;
    for (int i = 0; i < 128 && some(live); i++) {
        v3 q = along(r, t_m);
        vi coarse = terrain_level(q);
        coarse = pick_i(coarse > level, coarse, level);
        top_m = pick(live, vmax(top_m, height_between(terrain_between(q, coarse)) - q.z), top_m);
        t_m *= 1.1f;
        live = both(both(live, t_m < 300.0e3f),
                    either(P.terrain.highest_m - q.z > top_m, climb_along(r, t_m) < 0.0f));
    }
    return top_m;
}

/* Fills both planes of blocks. The rows of all levels follow one another. */
FN void overlook_terrain(vi column, vi rows)
{
    vi level = to_int((to_float(rows) + 0.5f) / scalar_float(P.terrain.blocks));
    vi row = rows - level * P.terrain.blocks;
    vf peak_m = splat(-FAR_M);
    for (int k = 0; k < 9; k++)
        peak_m = vmax(
            peak_m, load_f(scratch, bounds_index(level, column + (k % 3 - 1), row + (k / 3 - 1))));
    vi within = row * P.terrain.blocks + column;
    store_run_f(terrain_extra, first_block(BLOCKS_PEAK, level) + within, peak_m);
    v3 p = nest_point(P.terrain.nest, level, column * TERRAIN_BLOCK, row * TERRAIN_BLOCK);
    store_run_f(terrain_extra, first_block(BLOCKS_SHADOW, level) + within, shadow_top_m(p, level));
}

/* `scratch` holds points as three words, x and y from the eye and then the ground's altitude. */
FN void probe_ground(vi point, vi row)
{
    vi first = 3 * (point + row);
    pair place = load_pair(scratch, first);
    v3 p = xyz(as_float(place.first), as_float(place.second), P.terrain.lowest_m);
    store_f(scratch, first + 2, TERRAIN_IS_FLAT ? p.z : terrain_height_m(p));
}

#endif
