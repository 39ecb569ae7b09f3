/* What the diffuse solver starts from: the depth of cloud at each point, and the sunlight that
 * it scatters. */
#ifndef WK_KERNELS_LIGHT_SOURCES_H
#define WK_KERNELS_LIGHT_SOURCES_H

#include "kernels/clouds/medium.h"
#include "kernels/light/work.h"
#include "kernels/terrain/trace.h"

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
            depth += layer_at(index, q, cloud_detail_m(distance_from_eye_m(q)), ALL_LANES)
                         .extinction_per_m *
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
        for (int plane = WORK_MEAN; plane < WORK_RAYS; plane++)
            store_work(plane, slice, cell, splat(0.0f));
    }
}

#endif
