/* The lie of the land where a ray meets it. */
#ifndef WK_KERNELS_TERRAIN_SURFACE_H
#define WK_KERNELS_TERRAIN_SURFACE_H

#include "kernels/terrain/trace.h"
#include "kernels/terrain/trees.h"

STRUCT(surface)
{
    v3 position;
    slope ground; /* beneath the position, which may be in a tree */
    traits kind;
    vf cell_m;         /* of the grid there */
    vf rim;            /* the share of that grid's own relief that it has lost */
    vf sun_visibility; /* what the terrain itself leaves of the sun */
    vm water;
    drape map; /* bare, unless the caller lays it */
};

/* The slope of the cubic B-spline over the heights, which shows no facets. */
FN slope smooth_slope(between at, vf cell_m)
{
    vf along_x[4];
    vf rate_x[4];
    vf along_y[4];
    vf rate_y[4];
    UNROLLED
    for (int k = 0; k < 4; k++) {
        vf dx = at.x + scalar_float(1 - k);
        vf dy = at.y + scalar_float(1 - k);
        vf x = vabs(dx);
        vf y = vabs(dy);
        if (k == 1 || k == 2) {
            along_x[k] = 2.0f / 3.0f + x * x * (0.5f * x - 1.0f);
            along_y[k] = 2.0f / 3.0f + y * y * (0.5f * y - 1.0f);
            rate_x[k] = dx * (1.5f * x - 2.0f);
            rate_y[k] = dy * (1.5f * y - 2.0f);
        } else {
            float side = k == 0 ? -0.5f : 0.5f;
            along_x[k] = square(2.0f - x) * (2.0f - x) * (1.0f / 6.0f);
            along_y[k] = square(2.0f - y) * (2.0f - y) * (1.0f / 6.0f);
            rate_x[k] = side * square(2.0f - x);
            rate_y[k] = side * square(2.0f - y);
        }
    }
    slope ground = level_ground(height_between(at));
    UNROLLED
    for (int k = 0; k < 16; k += 2) {
        int i = k & 3;
        int j = k >> 2;
        vi index = at.index + ((j - 1) * P.terrain.nest.size + i - 1);
        pair two = load_pair(terrain_heights,
                             clamp_index(index, P.terrain.nest.levels * LEVEL_POINTS - 2));
        vf first_m = as_float(two.first) - ground.value;
        vf second_m = as_float(two.second) - ground.value;
        ground.dx += (first_m * rate_x[i] + second_m * rate_x[i + 1]) * along_y[j];
        ground.dy += (first_m * along_x[i] + second_m * along_x[i + 1]) * rate_y[j];
    }
    ground.dx /= cell_m;
    ground.dy /= cell_m;
    return ground;
}

FN surface flat_surface(v3 p, vf width_m)
{
    surface s;
    s.position = p;
    s.ground = level_ground(splat(P.terrain.lowest_m));
    s.kind = open_plain(splat(0.0f));
    s.kind.woods = flat_woods(flat_woodiness(p, width_m));
    s.cell_m = splat(1.0f);
    s.rim = splat(0.0f);
    s.sun_visibility = splat(1.0f);
    s.water = NO_LANES;
    s.map = bare_drape(splat(0.0f));
    return s;
}

/* width_m is that of the pixel, across the ray. */
FN surface surface_at(ray r, vf t_m, vf width_m, vm live)
{
    v3 p = along(r, t_m);
    if (TERRAIN_IS_FLAT)
        return flat_surface(p, width_m);
    vi level = terrain_level(p);
    between at = terrain_between(p, level);
    surface s;
    s.position = p;
    s.cell_m = nest_cell_m(P.terrain.nest, level);
    s.rim = rim_share(p, level);
    s.ground = smooth_slope(at, s.cell_m);
    s.kind = traits_between(at);
    s.water = both(live, s.kind.wet > 0.5f);
    s.map = bare_drape(pick(s.water, 1.0f, 0.0f));
    p.z = vmax(p.z, s.ground.value);
    s.sun_visibility = terrain_sunlight(p, s.cell_m, live);
    return s;
}

#endif
