/* What a generated layer knows of each place, seen from above. */
#ifndef WK_KERNELS_CLOUDS_MAP_H
#define WK_KERNELS_CLOUDS_MAP_H

#include "kernels/common/nest.h"

#define LAYER (P.medium.layers[index])

STRUCT(pattern)
{
    vf inside_m; /* about the distance inside the outline */
    vf vigour;   /* from 0 to 1: how tall a heap is here, how thick a deck, how long a streak */
    vf fray;     /* from 0 to 1: how far it has gone in dissolving */
};

/* In 16, 10 and 6 bits. */
FN vi pack_pattern(pattern map)
{
    return pack_two(map.inside_m, splat(0.0f)) |
           to_int(saturate(map.vigour) * 1023.0f + 0.5f) << 6 |
           to_int(saturate(map.fray) * 63.0f + 0.5f);
}

#define PER_VIGOUR_BIT (1.0f / 65472.0f)
#define PER_FRAY_BIT (1.0f / 63.0f)

FN vf vigour_bits(vi word)
{
    return to_float(word & 0xffc0);
}

FN vf fray_bits(vi word)
{
    return to_float(word & 63);
}

/* x and y are from the eye, at the layer's base. Lanes that are not live all read one word. */
FN pattern map_at(int index, vf x_m, vf y_m, vm live)
{
    x_m -= LAYER.drifted_m[0];
    y_m -= LAYER.drifted_m[1];
    vi level = nest_level(LAYER.nest, nest_reach(LAYER.nest, x_m, y_m));
    pattern map;
#if FILTERS
    v3 texel = nest_texel(LAYER.nest, level, x_m, y_m);
    texel.z = to_float(LAYER.first_slice + level);
    vec4 found = filtered(maps, texel);
    map.inside_m = found.x;
    map.vigour = found.y;
    map.fray = found.z;
#else
    int side = LAYER.nest.size;
    between at = nest_between(LAYER.nest, level, LAYER.map_first + level * (side * side), x_m, y_m);
    at.index = pick_i(live, at.index, LAYER.map_first);
    pair near = load_pair(cloud_maps, at.index);
    pair far = load_pair(cloud_maps, at.index + side);
    map.inside_m = bilinear(high_of, near, far, at);
    map.vigour = bilinear(vigour_bits, near, far, at) * PER_VIGOUR_BIT;
    map.fray = bilinear(fray_bits, near, far, at) * PER_FRAY_BIT;
#endif
    return map;
}

#endif
