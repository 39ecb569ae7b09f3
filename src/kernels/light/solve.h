/* Solves one level of the diffuse field: all orders of scattering, in and between all layers.
 *
 * Light travels along chains: slanted lines that pass through one point of each node's slice, and
 * wrap around at the level's sides. The chains of one direction pass through every point exactly
 * once, so no light is made or lost. Along a chain, the mean of the two opposite radiances and half
 * their difference behave as voltage and current in a ladder of resistors (Feautrier 1964), which
 * is solved exactly; this stays right in cells of any optical depth. Directions exchange light
 * through the mean radiance of each point, which is iterated with its own share taken implicitly
 * (Olson, Auer and Buchler 1986) and with Chebyshev acceleration. */
#ifndef WK_KERNELS_LIGHT_SOLVE_H
#define WK_KERNELS_LIGHT_SOLVE_H

#include "kernels/clouds/medium.h"
#include "kernels/light/field.h"
#include "kernels/terrain/trace.h"

/* Cells are too coarse for relief finer than this to matter. */
#define MEAN_WIDTH_M 30.0f

#define SIDE (P.light.diffuse_nest.size)
#define NODES (P.light.node_count)
#define GROUND NODES /* the slice after the last node */

/* Slices are padded so that a column's points do not all fall in one set of the cache. */
#define WORK(plane, slice) (((plane) * (NODES + 1) + (slice)) * (SIDE * SIDE + WORK_PADDING))

#define load_work(plane, slice, cell) load_run_f(scratch, WORK(plane, slice) + (cell))
#define store_work(plane, slice, cell, value)                                                      \
    store_run_f(scratch, WORK(plane, slice) + (cell), value)
#define add_work(plane, slice, cell, value)                                                        \
    store_work(plane, slice, cell, load_work(plane, slice, cell) + (value))

/* The cell that a chain from `cell` on the ground has reached at an altitude. */
FN vi chain_cell(vi cell, float altitude_m)
{
    float cells = (altitude_m - P.light.node_m[0]) * P.light.job.cells_per_rise_m;
    vf east = vfloor(splat(cells * P.light.job.direction[0] + 0.5f));
    vf north = vfloor(splat(cells * P.light.job.direction[1] + 0.5f));
    float side = scalar_float(SIDE);
    east -= side * vfloor((east + 0.5f) * (1.0f / side));
    north -= side * vfloor((north + 0.5f) * (1.0f / side));
    cell += to_int(north * side + east);
    return pick_i(cell >= SIDE * SIDE, cell - SIDE * SIDE, cell);
}

/* The scaled vertical depth of half a link, from two points in it. */
FN vf half_link_depth(v3 p, float from_m, float to_m, float side)
{
    vf cell_m = nest_cell_m(P.light.diffuse_nest, splat_i(P.job.level));
    vf spread_m = vmin(0.25f * cell_m, 96.0f);
    vf depth = splat(0.0f);
    for (int index = 0; index < P.medium.layer_count; index++) {
        if (from_m < LAYER.bottom_m - 0.1f || to_m > LAYER.top_m + 0.1f)
            continue;
        for (int k = 0; k < 2; k++) {
            float way = scalar_float(2 * k - 1);
            v3 q = xyz(p.x + way * spread_m, p.y + way * side * spread_m,
                       0.5f * (from_m + to_m) + 0.25f * way * (to_m - from_m));
            depth += layer_at(index, q, splat(MEAN_WIDTH_M), ALL_LANES).extinction_per_m *
                     (0.5f * (to_m - from_m) * P.light.diffuse_share[index]);
        }
    }
    return depth;
}

/* One node, P.job.step. */
FN void measure_depths(vi column, vi row)
{
    int node = P.job.step;
    v3 p = field_point(P.light.diffuse_nest, column, row, 0.0f);
    vf halves[2];
    for (int k = 0; k < 2; k++) {
        int other = node + 2 * k - 1;
        halves[k] = splat(0.0f);
        if (other < 0 || other >= NODES)
            continue;
        float quarter_m = 0.25f * (P.light.node_m[node + k] - P.light.node_m[node + k - 1]);
        float middle_m = P.light.node_m[node] + scalar_float(2 * k - 1) * quarter_m;
        halves[k] =
            half_link_depth(p, middle_m - quarter_m, middle_m + quarter_m, scalar_float(2 * k - 1));
    }
    store_i(scratch, WORK(WORK_DEPTH, node) + row * SIDE + column, pack_two(halves[0], halves[1]));
}

STRUCT(sun_place)
{
    vi column;
    vi row;
    vi laps; /* changes whenever the chain wraps around */
};

/* The point that a chain of sunlight, from a point of the top node, has come down to. */
FN sun_place sun_place_at(vi column, vi row, float altitude_m)
{
    float cells = (altitude_m - P.light.node_m[NODES - 1]) * P.light.job.cells_per_rise_m;
    float side = scalar_float(SIDE);
    vf east = to_float(column) + vfloor(splat(cells * P.light.job.direction[0] + 0.5f));
    vf north = to_float(row) + vfloor(splat(cells * P.light.job.direction[1] + 0.5f));
    vf east_laps = vfloor((east + 0.5f) * (1.0f / side));
    vf north_laps = vfloor((north + 0.5f) * (1.0f / side));
    sun_place place;
    place.column = to_int(east - side * east_laps);
    place.row = to_int(north - side * north_laps);
    place.laps = to_int(vabs(east_laps) + vabs(north_laps));
    return place;
}

/* Follows the sun's beam down its chains, and leaves what part P.job.step of each link takes from
 * it with the link's two nodes, by nearness. WORK_SUM holds the shares from below and above. */
FN void spread_sunlight(vi column, vi row)
{
    float height = P.light.job.direction[2];
    float parts = scalar_float(P.light.job.parts);
    float whole = height * (0.25f / PI);
    vf left = splat(whole);
    sun_place place = sun_place_at(column, row, P.light.node_m[NODES - 1]);
    for (int node = NODES - 2; node >= 0; node--) {
        float part_m = (P.light.node_m[node + 1] - P.light.node_m[node]) / parts;
        for (int part = 0; part < P.light.job.parts; part++) {
            float entry_m = P.light.node_m[node + 1] - scalar_float(part) * part_m;
            vi laps = place.laps;
            place = sun_place_at(column, row, entry_m - 0.5f * part_m);
            vi cell = place.row * SIDE + place.column;
            /* A beam that comes in through the side is not the one that left by the other. */
            vm entered = place.laps != laps;
            if (P.light.is_ambient == 0 && some(entered)) {
                v3 p = field_point(P.light.diffuse_nest, place.column, place.row, entry_m);
                left = pick(entered, whole * beam_at(p, splat(0.0f), entered).transmittance, left);
            }
            vf depth = (low_of(load_run(scratch, WORK(WORK_DEPTH, node) + cell)) +
                        high_of(load_run(scratch, WORK(WORK_DEPTH, node + 1) + cell))) *
                       (1.0f / (parts * height));
            vf taken = left * opacity_of(depth);
            left -= taken;
            if (part != P.job.step)
                continue;
            vf lower = taken * (scalar_float(part) + stopping_point(depth)) * (1.0f / parts);
            vf upper = taken - lower;
            if (part > 0) {
                lower += load_work(WORK_SUM + 1, node, cell);
                upper += load_work(WORK_SUM, node + 1, cell);
            }
            store_work(WORK_SUM + 1, node, cell, lower);
            store_work(WORK_SUM, node + 1, cell, upper);
        }
    }
    vi laps = place.laps;
    place = sun_place_at(column, row, P.light.node_m[0]);
    v3 p = field_point(P.light.diffuse_nest, place.column, place.row, P.light.node_m[0]);
    if (P.light.is_ambient == 0)
        left = pick(place.laps != laps,
                    whole * beam_at(p, splat(0.0f), place.laps != laps).transmittance, left);
    store_work(WORK_SUNLIGHT, GROUND, place.row * SIDE + place.column, 4.0f * left);
}

/* Packs the sunlight, less the terrain's shadow, and clears the sums. */
FN void settle_sunlight(vi column, vi row)
{
    vi cell = row * SIDE + column;
    v3 p = field_point(P.light.diffuse_nest, column, row, 0.0f);
    for (int slice = 0; slice <= GROUND; slice++) {
        if (slice < GROUND) {
            vf below = splat(0.0f);
            vf above = splat(0.0f);
            if (slice > 0)
                below = load_work(WORK_SUM, slice, cell);
            if (slice < NODES - 1)
                above = load_work(WORK_SUM + 1, slice, cell);
            p.z = splat(P.light.node_m[slice]);
            vf lit = splat(1.0f);
            if (some(below + above > 0.0f))
                lit = terrain_shadow_at(p);
            store_run(scratch, WORK(WORK_SUNLIGHT, slice) + cell,
                      pack_two(below * lit, above * lit));
        }
        for (int plane = WORK_MEAN; plane < WORK_PLANES; plane++)
            store_work(plane, slice, cell, splat(0.0f));
    }
}

/* One direction. Going up, all that lies below a node is reduced to a source `drive` behind a
 * resistance; coming down, the radiances follow. Index 0 is the sun's light and 1 the sky's. */
FN void trace_chains(vi column, vi row)
{
    int purpose = P.job.step;
    float slant = 1.0f / P.light.job.direction[2];
    float weight = P.light.job.weight;
    float coupling = slant * P.light.job.exchange;
    float even = slant * P.light.job.even_sunlight;
    float push = slant * P.light.job.odd_sunlight;

    vi start = row * SIDE + column;
    vi cells[LIGHT_NODES];
    vf resistances[LIGHT_NODES];
    vf masses[LIGHT_NODES];
    vf drives[2 * LIGHT_NODES];
    vf sources[2 * LIGHT_NODES];
    vf resistance = splat(1.0f);
    vf drive[2];
    drive[0] = load_work(WORK_MEAN, GROUND, start);
    drive[1] = load_work(WORK_MEAN + 1, GROUND, start);
    for (int node = 0; node < NODES; node++) {
        vi cell = chain_cell(start, P.light.node_m[node]);
        vi depths = load_run(scratch, WORK(WORK_DEPTH, node) + cell);
        vi sunlight = load_run(scratch, WORK(WORK_SUNLIGHT, node) + cell);
        vf mass = coupling * (high_of(depths) + low_of(depths));
        resistance += (slant * (1.0f - P.light.scaled_g)) * high_of(depths);
        drive[0] += push * high_of(sunlight);
        sources[2 * node] =
            mass * load_work(WORK_MEAN, node, cell) + even * (high_of(sunlight) + low_of(sunlight));
        sources[2 * node + 1] = mass * load_work(WORK_MEAN + 1, node, cell);
        vf shunted = 1.0f / (1.0f + mass * resistance);
        UNROLLED
        for (int k = 0; k < 2; k++) {
            drive[k] = (drive[k] + resistance * sources[2 * node + k]) * shunted;
            drives[2 * node + k] = drive[k];
        }
        resistance = resistance * shunted;
        cells[node] = cell;
        masses[node] = mass;
        resistances[node] = resistance;
        resistance += (slant * (1.0f - P.light.scaled_g)) * low_of(depths);
        drive[0] += push * low_of(sunlight);
    }

    vf flow[2];
    vf mean[2];
    flow[0] = drive[0] / (resistance + 1.0f);
    flow[1] = (drive[1] - 1.0f) / (resistance + 1.0f);
    mean[0] = splat(0.0f);
    mean[1] = splat(0.0f);
    vf above = splat(1.0f);
    for (int node = NODES - 1; node >= 0; node--) {
        vi cell = cells[node];
        vf through[2];
        UNROLLED
        for (int k = 0; k < 2; k++) {
            mean[k] = drives[2 * node + k] - resistances[node] * flow[k];
            vf entering = flow[k] + masses[node] * mean[k] - sources[2 * node + k];
            through[k] = flow[k];
            flow[k] = entering;
            add_work(WORK_SUM + k, node, cell, weight * mean[k]);
        }
        if (purpose == CHAINS_FIRST) {
            vi depths = load_run(scratch, WORK(WORK_DEPTH, node) + cell);
            above += (slant * (1.0f - P.light.scaled_g)) * low_of(depths);
            add_work(WORK_OWN, node, cell,
                     weight * masses[node] * resistances[node] * above /
                         (resistances[node] + above));
            above = above / (1.0f + masses[node] * above) +
                    (slant * (1.0f - P.light.scaled_g)) * high_of(depths);
        } else if (purpose == CHAINS_LAST) {
            /* The flow at the node itself: nearer to that on the side with less cloud. */
            vi depths = load_run(scratch, WORK(WORK_DEPTH, node) + cell);
            vf up = (high_of(depths) + 1.0e-9f) / (high_of(depths) + low_of(depths) + 2.0e-9f);
            vf sun = weight * lerp(flow[0], through[0], up);
            UNROLLED
            for (int axis = 0; axis < 3; axis++)
                add_work(WORK_FLOW + axis, node, cell, sun * P.light.job.direction[axis]);
            add_work(WORK_FLOW + 3, node, cell,
                     weight * lerp(flow[1], through[1], up) * P.light.job.direction[2]);
        }
    }
    UNROLLED
    for (int k = 0; k < 2; k++)
        add_work(WORK_SUM + k, GROUND, start, P.light.job.ground_weight * (mean[k] - flow[k]));
}

/* Turns the sums of all directions into the next estimate. */
FN void relax_means(vi column, vi row)
{
    vi cell = row * SIDE + column;
    for (int node = 0; node < NODES; node++) {
        vf gain = 1.0f / vmax(1.0f - load_work(WORK_OWN, node, cell), 1.0e-4f);
        UNROLLED
        for (int k = 0; k < 2; k++) {
            vf mean = load_work(WORK_MEAN + k, node, cell);
            vf next = mean + gain * (load_work(WORK_SUM + k, node, cell) - mean);
            next = lerp(load_work(WORK_FORMER + k, node, cell), next, P.light.job.momentum);
            store_work(WORK_FORMER + k, node, cell, mean);
            store_work(WORK_MEAN + k, node, cell, next);
            store_work(WORK_SUM + k, node, cell, splat(0.0f));
        }
    }
    for (int k = 0; k < 2; k++) {
        vf received = load_work(WORK_SUM + k, GROUND, cell);
        if (k == 0)
            received += load_work(WORK_SUNLIGHT, GROUND, cell);
        store_work(WORK_MEAN + k, GROUND, cell, P.light.ground_albedo * received);
        store_work(WORK_SUM + k, GROUND, cell, splat(0.0f));
    }
}

/* A plane of the solution, a little smoothed: chains step from cell to cell, which leaves a grain.
 */
FN vf smoothed(int plane, int node, vi cell)
{
    vf sum = splat(0.0f);
    if (P.light.is_ambient != 0) {
        for (int i = 0; i < SIDE * SIDE; i++)
            sum += load_f(scratch, splat_i(WORK(plane, node) + i));
        return sum * (1.0f / scalar_float(SIDE * SIDE));
    }
    UNROLLED
    for (int k = 0; k < 4; k++) {
        vi other = cell + ((k & 1) * 2 - 1) * (1 + (k >> 1) * (SIDE - 1));
        other = pick_i(other < 0, other + SIDE * SIDE,
                       pick_i(other >= SIDE * SIDE, other - SIDE * SIDE, other));
        sum += load_work(plane, node, other);
    }
    return 0.6f * load_work(plane, node, cell) + 0.1f * sum;
}

/* Stores node P.job.step in the light field. */
FN void keep_diffuse(vi column, vi row)
{
    int node = P.job.step;
    vi cell = row * SIDE + column;
    vf means[2];
    for (int k = 0; k < 2; k++)
        means[k] = vmax(smoothed(WORK_MEAN + k, node, cell), 1.0e-12f);
    vi drifts = splat_i(0);
    for (int k = 0; k < 4; k++) {
        vf drift = smoothed(WORK_FLOW + k, node, cell) / means[k / 3];
        drifts = drifts | to_byte((128.0f + drift * (1.0f / DRIFT_PER_STEP)) * (1.0f / 255.0f), k);
    }
    vi index = (P.job.level * NODES + node) * (SIDE * SIDE) + cell;
    store_run(light_field, index, pack_two(means[0], means[1]));
    store_run(light_field, index + diffuse_plane_words(), drifts);
}

#endif
