/* Reads the tiles of imagery. */
#ifndef WK_KERNELS_MAP_IMAGERY_H
#define WK_KERNELS_MAP_IMAGERY_H

#include "kernels/common/ray.h"
#include "kernels/map/shapes.h"

STRUCT(texel)
{
    v3 colour; /* times the opacity */
    vf opacity;
};

FN texel texel_at(v3 p, vi level)
{
    vf tiles_per_m = P.map.cells_per_m * power_of_two(-level) * (1.0f / TILE_CELLS);
    vf x = p.x * tiles_per_m + vfract(P.terrain.nest.eye_x_m * tiles_per_m);
    vf y = p.y * tiles_per_m + vfract(P.terrain.nest.eye_y_m * tiles_per_m);
    int side = 2 * P.map.table_reach + 1;
    vi column = clamp_index(to_int(vfloor(x)) + P.map.table_reach, side - 1);
    vi row = clamp_index(to_int(vfloor(y)) + P.map.table_reach, side - 1);
    between at = grid_between(load_i(map, P.map.table_first + (level * side + row) * side + column),
                              TILE_SIDE, TILE_SIDE, vfract(x) * TILE_CELLS, vfract(y) * TILE_CELLS);
    pair near = load_pair(map, at.index);
    pair far = load_pair(map, at.index + TILE_SIDE);
    texel t;
    t.colour = v3_of(bilinear(first_byte, near, far, at), bilinear(second_byte, near, far, at),
                     bilinear(third_byte, near, far, at));
    t.opacity = bilinear(fourth_byte, near, far, at);
    return t;
}

/* In linear colour, not times the opacity. `blur` is 1 or more, for ground that slants away. */
FN texel imagery_at(v3 p, vf blur)
{
    vf distance_m = distance_from_eye_m(p);
    vf cells = (P.map.texel_m + P.map.texel_rad * distance_m) * blur * P.map.cells_per_m;
    vf scale = vclamp(vlog2(cells + 1.0e-6f), 0.0f, scalar_float(P.map.levels - 1));
    texel t = texel_at(p, to_int(scale));
    vf coarser = smooth_step(0.4f, 1.0f, vfract(scale));
    if (some(coarser > 0.0f)) {
        texel next = texel_at(p, clamp_index(to_int(scale) + 1, P.map.levels - 1));
        t.colour = lerp3(t.colour, next.colour, coarser);
        t.opacity = lerp(t.opacity, next.opacity, coarser);
    }
    v3 coded = scaled(t.colour, 1.0f / vmax(t.opacity, 1.0e-3f));
    t.colour = v3_of(linear_of(coded.x), linear_of(coded.y), linear_of(coded.z));
    t.opacity *= 1.0f / 255.0f;
    return t;
}

#endif
