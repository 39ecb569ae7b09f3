/* Builds the grids, from the coarsest level to the finest. Each level is first guessed from the one
 * around it; data, where there is any, then replaces the guess. P.job.level is the level, and
 * P.job.step is the last plane of `scratch` that it uses: SCRATCH_GUESS if it has no data. */
#ifndef WK_KERNELS_TERRAIN_BUILD_H
#define WK_KERNELS_TERRAIN_BUILD_H

#include "kernels/terrain/grids.h"
#include "kernels/terrain/woods.h"

#define SURROUND_POINTS (SURROUND_SIDE * SURROUND_SIDE)

FN vi scratch_index(int plane, vi column, vi row)
{
    return 2 * SURROUND_POINTS + point_index(splat_i(plane), column, row);
}

FN vf surround_at(int plane, v3 p)
{
    between at = grid_between(splat_i(plane * SURROUND_POINTS), SURROUND_SIDE, SURROUND_SIDE,
                              (p.x - P.terrain.surround.x_m) * P.terrain.surround.cells_per_m,
                              (p.y - P.terrain.surround.y_m) * P.terrain.surround.cells_per_m);
    pair near = load_pair(scratch, at.index);
    pair far = load_pair(scratch, at.index + SURROUND_SIDE);
    return bilinear(as_float, near, far, at);
}

/* Ridged noise from 0 to about 1, rougher on its heights (after Musgrave's multifractals). */
FN vf invented_hills(v3 p, vf cell_m)
{
    p.x += 2500.0f * land_noise(p, 13, SALT_WARP);
    p.y += 2500.0f * land_noise(p, 13, SALT_WARP + 1);
    vf sum = splat(0.0f);
    vf weight = 0.42f + 0.3f * land_noise(p, 15, SALT_HILLS);
    for (int octave = 14; octave >= 10; octave--) {
        vf ridge = square(saturate(1.0f - 1.9f * vabs(land_noise(p, octave, SALT_HILLS))));
        sum += weight * lerp(0.45f, ridge, resolved(splat_i(octave), 2.0f * cell_m));
        weight *= octave > 12 ? 0.6f + 0.4f * ridge : 0.42f + 0.25f * ridge;
    }
    return sum;
}

/* Guesses a coarse level afresh, so that the land is the same however many lie around it. If any
 * do, its rim keeps what refine_terrain guessed. */
FN void found_terrain(vi column, vi row)
{
    vi level = splat_i(P.job.level);
    v3 p = nest_point(P.terrain.nest, level, column, row);
    vf height_m = surround_at(0, p) +
                  surround_at(1, p) * invented_hills(p, nest_cell_m(P.terrain.nest, level));
    vm sea = height_m < P.terrain.surround.sea_m;
    height_m = pick(sea, 0.0f, height_m);
    vi index = point_index(level, column, row);
    vi word = pack_traits(open_plain(pick(sea, 1.0f, 0.0f)));
    if (P.job.level < P.terrain.nest.levels - 1) {
        vf rim = rim_share(p, level);
        height_m = lerp(height_m, load_run_f(terrain_heights, index), rim);
        word = pick_i(rim > 0.5f, load_run(terrain_extra, index), word);
    }
    store_run_f(terrain_heights, index, height_m);
    store_run_f(scratch, scratch_index(SCRATCH_GUESS, column, row), height_m);
    store_run(terrain_extra, index, word);
}

/* The value at b, or with a share of a half, midway from b to c (Dubuc's four-point rule). */
FN vf subdivide(vf a, vf b, vf c, vf d, float share)
{
    return b + share * ((c - b) + 0.125f * ((b - a) + (c - d)));
}

/* One cell of the level around, with the rings of heights and the traits at its corners. */
STRUCT(parent_cell)
{
    vf height_m[16];
    pair near;
    pair far;
    vf water_m; /* the height of its wettest corner */
    vf wettest;
};

FN parent_cell load_parent(vi level, vi column, vi row)
{
    parent_cell cell;
    UNROLLED
    for (int k = 0; k < 16; k++)
        cell.height_m[k] = load_run_f(
            terrain_heights, point_index(level, column + ((k & 3) - 1), row + ((k >> 2) - 1)));
    vi corners[4];
    cell.water_m = splat(0.0f);
    cell.wettest = splat(0.0f);
    UNROLLED
    for (int k = 0; k < 4; k++) {
        corners[k] = load_run(terrain_extra, point_index(level, column + (k & 1), row + (k >> 1)));
        vf wet = unpack_traits(corners[k]).wet;
        cell.water_m =
            pick(wet > cell.wettest, cell.height_m[5 + (k & 1) + 4 * (k >> 1)], cell.water_m);
        cell.wettest = vmax(cell.wettest, wet);
    }
    cell.near.first = corners[0];
    cell.near.second = corners[1];
    cell.far.first = corners[2];
    cell.far.second = corners[3];
    return cell;
}

#define ACROSS_CELL(cell, k, x, y)                                                                 \
    lerp(lerp((cell).height_m[k], (cell).height_m[(k) + 1], x),                                    \
         lerp((cell).height_m[(k) + 4], (cell).height_m[(k) + 5], x), y)

/* The smooth ground at x and y, each 0 or a half, in a cell. */
FN slope smooth_ground(parent_cell cell, float x, float y, vf cell_m)
{
    vf rows[4];
    UNROLLED
    for (int j = 0; j < 4; j++)
        rows[j] = subdivide(cell.height_m[4 * j], cell.height_m[4 * j + 1],
                            cell.height_m[4 * j + 2], cell.height_m[4 * j + 3], x);
    slope ground;
    ground.value = subdivide(rows[0], rows[1], rows[2], rows[3], y);
    ground.dx = (ACROSS_CELL(cell, 6, x, y) - ACROSS_CELL(cell, 4, x, y)) * (0.5f / cell_m);
    ground.dy = (ACROSS_CELL(cell, 9, x, y) - ACROSS_CELL(cell, 1, x, y)) * (0.5f / cell_m);
    return ground;
}

FN void guess_point(parent_cell cell, float x, float y, vi column, vi row)
{
    vi level = splat_i(P.job.level);
    vf cell_m = nest_cell_m(P.terrain.nest, level);
    v3 p = nest_point(P.terrain.nest, level, column, row);
    vf rim = rim_share(p, level);
    slope ground = smooth_ground(cell, x, y, 2.0f * cell_m);
    p.z = ground.value;
    vf height_m = ground.value + relief_at(p, ground, octave_of(cell_m)).value;
    traits t = blend_traits(cell.near, cell.far, splat(x), splat(y));
    if (some(cell.wettest > 0.0f)) {
        /* The shore gains coves at every level, and the land comes down to meet it. */
        vf coves = land_slope(p, octave_of(cell_m) + 2, SALT_SHORE).value;
        vf sharper = t.wet + (t.wet - 0.5f + coves) * 1.6f * t.wet * (1.0f - t.wet);
        t.wet = lerp(sharper, t.wet, rim);
        vm shore = cell.wettest > 0.5f;
        t.wet = pick(shore, t.wet, vmin(t.wet, 0.49f));
        height_m =
            pick(shore, lerp(cell.water_m, height_m, saturate(2.0f - 4.0f * t.wet)), height_m);
    }
    height_m = lerp(height_m, ACROSS_CELL(cell, 5, x, y), rim);

    /* A point outside the level goes to a word that is written later, or never read. */
    int size = P.terrain.nest.size;
    vm inside = both(both(column >= 0, column < size), both(row >= 0, row < size));
    vi index =
        pick_i(inside, point_index(level, column, row), P.terrain.nest.levels * LEVEL_POINTS);
    store_f(terrain_heights, index, height_m);
    store_i(terrain_extra, index, pack_traits(t));
    if (P.job.step > SCRATCH_GUESS)
        store_f(scratch,
                pick_i(inside, scratch_index(SCRATCH_GUESS, column, row),
                       scratch_index(SCRATCH_DATA, splat_i(0), splat_i(0))),
                height_m);
}

/* Guesses the four points that lie in one cell of the level around. */
FN void refine_terrain(vi i, vi j)
{
    vi level = splat_i(P.job.level);
    vi left = level_column(level);
    vi bottom = level_row(level);
    parent_cell cell = load_parent(level + 1, (left >> 1) + i - level_column(level + 1),
                                   (bottom >> 1) + j - level_row(level + 1));
    UNROLLED
    for (int k = 0; k < 4; k++)
        guess_point(cell, 0.5f * scalar_float(k & 1), 0.5f * scalar_float(k >> 1),
                    2 * i + (k & 1) - (left & 1), 2 * j + (k >> 1) - (bottom & 1));
}

/* How far the data around a void lies above the guess, fading with the distance from it. */
FN vf nearby_correction_m(vi column, vi row)
{
    vf sum_m = splat(0.0f);
    vf known = splat(0.0f);
    for (int j = -VOID_REACH; j <= VOID_REACH; j++) {
        for (int i = -VOID_REACH; i <= VOID_REACH; i++) {
            vi index = scratch_index(SCRATCH_GUESS, column + i, row + j);
            vf data_m = load_run_f(scratch, index + SCRATCH_DATA * LEVEL_POINTS);
            vf weight = pick(data_m > VOID_M, 1.0f / (0.01f + scalar_float(i * i + j * j)), 0.0f);
            sum_m += weight * (data_m - load_run_f(scratch, index));
            known += weight;
        }
    }
    return sum_m / vmax(known, 2.0f);
}

FN void merge_terrain(vi i, vi j)
{
    vi level = splat_i(P.job.level);
    vi column = i + P.terrain.first_column;
    vi row = j + P.terrain.first_row;
    vi index = point_index(level, column, row);
    vf guess_m = load_run_f(scratch, scratch_index(SCRATCH_GUESS, column, row));
    vf height_m = load_run_f(scratch, scratch_index(SCRATCH_DATA, column, row));
    traits t = unpack_traits(load_run(terrain_extra, index));
    vm known = height_m > VOID_M;
    /* A lake that was found in the level around may be too large for this one to tell. */
    vm water = either(height_m == 0.0f, both(t.wet > 0.5f, height_m == guess_m));
    if (P.job.step == SCRATCH_LAKES)
        water = either(water, load_run(scratch, scratch_index(SCRATCH_LAKES, column, row)) == 1);
    vf wet = pick(known, pick(water, 1.0f, 0.0f), t.wet);
    if (some(height_m <= VOID_M))
        height_m = pick(known, height_m,
                        guess_m + pick(wet > 0.5f, 0.0f, nearby_correction_m(column, row)));
    vf rim = rim_share(nest_point(P.terrain.nest, level, column, row), level);
    if (P.job.level == P.terrain.nest.levels - 1)
        rim = splat(0.0f);
    t.wet = lerp(wet, t.wet, rim);
    store_run_f(terrain_heights, index, lerp(height_m, guess_m, rim));
    store_run(terrain_extra, index, pack_traits(t));
}

/* The slope up from a point to another. */
FN vf rise_toward(vi column, vi row, int right, int up, vf height_m, vf distance_m)
{
    vi index = point_index(splat_i(P.job.level), column + right, row + up);
    return (load_run_f(terrain_heights, index) - height_m) / distance_m;
}

/* Of the light of an even sky, the share that comes from below a slope. */
FN vf sky_below(vf rise)
{
    vf squared = square(vmax(rise, 0.0f));
    return squared / (1.0f + squared);
}

/* Adds what shows at this level's scale to the traits that came from the level around. */
FN void describe_terrain(vi column, vi row)
{
    vi level = splat_i(P.job.level);
    vf cell_m = nest_cell_m(P.terrain.nest, level);
    vi index = point_index(level, column, row);
    v3 p = nest_point(P.terrain.nest, level, column, row);
    p.z = load_run_f(terrain_heights, index);
    vf rise[4];
    vf enclosure = splat(0.0f);
    UNROLLED
    for (int k = 0; k < 4; k++) {
        int right = (k & 1) * (2 - k);
        int up = (1 - (k & 1)) * (1 - k);
        rise[k] = rise_toward(column, row, 2 * right, 2 * up, p.z, 2.0f * cell_m);
        vf diagonal =
            rise_toward(column, row, 3 * (right + up), 3 * (up - right), p.z, 4.243f * cell_m);
        enclosure += 0.125f * (sky_below(rise[k]) + sky_below(diagonal));
    }
    traits coarse = unpack_traits(load_run(terrain_extra, index));
    traits t = coarse;
    vf keep = pick(cell_m > 48.0f, 0.72f, 0.93f);
    t.hollow = 0.5f + keep * (t.hollow - 0.5f) +
               (rise[0] + rise[1] + rise[2] + rise[3]) * vclamp(cell_m * 0.007f, 0.05f, 0.4f);
    t.enclosure = vmax(enclosure, t.enclosure) + 0.1f * vmin(enclosure, t.enclosure);
    vm anew = either(cell_m >= 8.0f, level == P.terrain.nest.levels - 1);
    if (some(anew)) {
        vf steep = 0.5f * vsqrt(square(rise[0] - rise[2]) + square(rise[1] - rise[3]));
        vf arable = arable_share(p.z, steep, t.enclosure);
        t.woods = woods_share(woodiness(p, steep, t.hollow, arable, cell_m), arable);
    }
    t.woods *= saturate(1.0f - 8.0f * t.wet);
    if (P.job.level < P.terrain.nest.levels - 1)
        t = lerp_traits(t, coarse, rim_share(p, level));
    store_run(terrain_extra, index, pack_traits(t));
}

#endif
