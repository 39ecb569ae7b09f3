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

#include "kernels/light/work.h"

/* The cell that a chain from `cell` on the ground has reached at a node. */
FN vi chain_cell(vi cell, int node)
{
    cell += P.light.job.shifts[node];
    return pick_i(cell >= SIDE * SIDE, cell - SIDE * SIDE, cell);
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
    vf resistance = splat(P.light.job.surface);
    vf drive[2];
    drive[0] = load_work(WORK_MEAN, GROUND, start);
    drive[1] = load_work(WORK_MEAN + 1, GROUND, start);
    for (int node = 0; node < NODES; node++) {
        vi cell = chain_cell(start, node);
        vi depths = load_run(scratch, WORK(WORK_DEPTH, node) + cell);
        vi sunlight = load_run(scratch, WORK(WORK_SUNLIGHT, node) + cell);
        vf mass = coupling * (high_of(depths) + low_of(depths));
        resistance += (slant * (1.0f - P.light.scaled_g)) * high_of(depths);
        drive[0] += push * high_of(sunlight);
        sources[2 * node] = even * (high_of(sunlight) + low_of(sunlight));
        sources[2 * node + 1] = splat(0.0f);
        if (some(mass > 0.0f)) {
            sources[2 * node] += mass * load_work(WORK_MEAN, node, cell);
            sources[2 * node + 1] = mass * load_work(WORK_MEAN + 1, node, cell);
        }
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
    flow[0] = drive[0] / (resistance + P.light.job.surface);
    flow[1] = (drive[1] - P.light.job.sky_radiance) / (resistance + P.light.job.surface);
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
        }
        /* Clear air trades no light, so its mean radiance is not needed until the end. */
        vm needed = masses[node] > 0.0f;
        if (purpose != CHAINS_MIDDLE)
            needed = ALL_LANES;
        if (some(needed)) {
            add_work(WORK_SUM, node, cell, pick(needed, weight * mean[0], 0.0f));
            add_work(WORK_SUM + 1, node, cell, pick(needed, weight * mean[1], 0.0f));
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
            vf sun = lerp(flow[0], through[0], up);
            vf sky = lerp(flow[1], through[1], up);
            store_run(scratch, WORK(WORK_RAYS + P.light.job.ray, node) + cell,
                      pack_two(mean[0], sun));
            add_work(WORK_SKY_FLOW, node, cell, sky * (weight * P.light.job.direction[2]));
            add_work(WORK_SKY_DOWN, node, cell, P.light.job.ground_weight * (mean[1] - sky));
        }
    }
    UNROLLED
    for (int k = 0; k < 2; k++)
        add_work(WORK_SUM + k, GROUND, start, P.light.job.ground_weight * (mean[k] - flow[k]));
}

/* Turns the sums of all directions into the next estimate, after chains with the purpose
 * P.job.step. */
FN void relax_means(vi column, vi row)
{
    vi cell = row * SIDE + column;
    vf kept = splat(1.0f);
    for (int node = NODES - 1; node >= 0; node--) {
        if (P.job.step == CHAINS_MIDDLE &&
            !some(load_run(scratch, WORK(WORK_DEPTH, node) + cell) != 0))
            continue;
        vf gain = 1.0f / vmax(1.0f - load_work(WORK_OWN, node, cell), 1.0e-4f);
        UNROLLED
        for (int k = 0; k < 2; k++) {
            vf mean = load_work(WORK_MEAN + k, node, cell);
            vf next = mean + gain * (load_work(WORK_SUM + k, node, cell) - mean);
            next = lerp(load_work(WORK_FORMER + k, node, cell), next, P.light.job.momentum);
            /* A column traps the sunlight that falls on a wall, which really leaves sideways. So
             * it passes as much too much to all that is below. */
            if (P.job.step == CHAINS_GUESS && k == 0) {
                kept = vmin(kept, P.light.most_guess / vmax(next, 1.0e-6f));
                next = next * kept;
            }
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

#endif
