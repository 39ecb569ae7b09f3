/* Reads the terrain's grids. */
#ifndef WK_KERNELS_TERRAIN_GRIDS_H
#define WK_KERNELS_TERRAIN_GRIDS_H

#include "kernels/common/nest.h"
#include "kernels/common/noise.h"

#define TERRAIN_IS_FLAT (P.terrain.nest.levels == 0)
#define LEVEL_POINTS (P.terrain.nest.size * P.terrain.nest.size)
#define LEVEL_BLOCKS (P.terrain.blocks * P.terrain.blocks)

/* What a place is like. Each is from 0 to 1. */
STRUCT(traits)
{
    vf hollow;    /* 0 on a crest, a half on an even slope, 1 in a gully */
    vf enclosure; /* the share of the sky's light that the land keeps out */
    vf woods;     /* the share of places for a tree that have one */
    vf wet;       /* water, where it is over a half */
};

FN traits unpack_traits(vi word)
{
    traits t;
    t.hollow = byte_of(word, 0) * (1.0f / 255.0f);
    t.enclosure = byte_of(word, 1) * (1.0f / 255.0f);
    t.woods = byte_of(word, 2) * (1.0f / 255.0f);
    t.wet = byte_of(word, 3) * (1.0f / 255.0f);
    return t;
}

FN vi pack_traits(traits t)
{
    return to_byte(t.hollow, 0) | to_byte(t.enclosure, 1) | to_byte(t.woods, 2) | to_byte(t.wet, 3);
}

FN traits open_plain(vf wet)
{
    traits t;
    t.hollow = splat(0.5f);
    t.enclosure = splat(0.0f);
    t.woods = splat(0.0f);
    t.wet = wet;
    return t;
}

FN traits lerp_traits(traits a, traits b, vf share)
{
    a.hollow = lerp(a.hollow, b.hollow, share);
    a.enclosure = lerp(a.enclosure, b.enclosure, share);
    a.woods = lerp(a.woods, b.woods, share);
    a.wet = lerp(a.wet, b.wet, share);
    return a;
}

FN traits blend_traits(pair near, pair far, vf x, vf y)
{
    return lerp_traits(lerp_traits(unpack_traits(near.first), unpack_traits(near.second), x),
                       lerp_traits(unpack_traits(far.first), unpack_traits(far.second), x), y);
}

FN vi terrain_level(v3 p)
{
    return nest_level(P.terrain.nest, nest_reach(P.terrain.nest, p.x, p.y));
}

/* From 0 in the body of a level to 1 at its rim, where it has turned into the next. */
FN vf rim_share(v3 p, vi level)
{
    return smooth_step(0.72f, 0.99f, nest_reach(P.terrain.nest, p.x, p.y) * power_of_two(-level));
}

FN between terrain_between(v3 p, vi level)
{
    return nest_between(P.terrain.nest, level, level * LEVEL_POINTS, p.x, p.y);
}

FN vf height_between(between at)
{
    pair near = load_pair(terrain_heights, at.index);
    pair far = load_pair(terrain_heights, at.index + P.terrain.nest.size);
    return bilinear(as_float, near, far, at);
}

FN vf terrain_height_m(v3 p)
{
    return height_between(terrain_between(p, terrain_level(p)));
}

FN traits traits_between(between at)
{
    return blend_traits(load_pair(terrain_extra, at.index),
                        load_pair(terrain_extra, at.index + P.terrain.nest.size), at.x, at.y);
}

FN vi first_block(int plane, vi level)
{
    return P.terrain.nest.levels * (LEVEL_POINTS + plane * LEVEL_BLOCKS) + level * LEVEL_BLOCKS;
}

FN between block_between(int plane, v3 p, vi level)
{
    vf cells_per_m = nest_cells_per_m(P.terrain.nest, level);
    vf column = p.x * cells_per_m + nest_eye_column(P.terrain.nest, cells_per_m);
    vf row = p.y * cells_per_m + nest_eye_row(P.terrain.nest, cells_per_m);
    return grid_between(first_block(plane, level), P.terrain.blocks, P.terrain.blocks,
                        column * (1.0f / TERRAIN_BLOCK), row * (1.0f / TERRAIN_BLOCK));
}

/* The first point of a level, in its cells from the anchor. */
FN vi level_column(vi level)
{
    vf cells = P.terrain.nest.eye_x_m * P.terrain.nest.cells_per_m * power_of_two(-level);
    return to_int(vfloor(cells) - P.terrain.nest.eye_column);
}

FN vi level_row(vi level)
{
    vf cells = P.terrain.nest.eye_y_m * P.terrain.nest.cells_per_m * power_of_two(-level);
    return to_int(vfloor(cells) - P.terrain.nest.eye_row);
}

/* Points outside the level stand for the nearest inside. */
FN vi point_index(vi level, vi column, vi row)
{
    int size = P.terrain.nest.size;
    return (level * size + clamp_index(row, size - 1)) * size + clamp_index(column, size - 1);
}

#endif
