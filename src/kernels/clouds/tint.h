/* The colour that particles give a volume: a coarser grid over the same box, a word to a cell. */
#ifndef WK_KERNELS_CLOUDS_TINT_H
#define WK_KERNELS_CLOUDS_TINT_H

#include "kernels/clouds/medium.h"

/* The two cells that a place lies between, along one axis. */
STRUCT(tint_span)
{
    vi cells[2];
    vi count; /* along the whole axis */
    vf beyond;
};

FN tint_span tint_span_of(int index, int axis, vf node)
{
    vi header = splat_i(GRID.tint_first + axis);
    vf size = load_f(cloud_volumes, header);
    vf at = vmin(vmax((node - 0.5f) * load_f(cloud_volumes, header + 3), 0.0f), size) - 0.5f;
    vf low = vfloor(at);
    vf before = splat(0.0f);
    if (axis < 2 && GRID.is_periodic != 0)
        before = size - 1.0f;
    tint_span span;
    span.cells[0] = to_int(pick(low < 0.0f, before, low));
    span.cells[1] = to_int(pick(low + 1.0f < size, low + 1.0f, size - 1.0f - before));
    span.count = to_int(size);
    span.beyond = at - low;
    return span;
}

FN v3 volume_tint(int index, v3 p)
{
    v3 q = along_grid(index, p);
    tint_span x = tint_span_of(index, 0, node_along(index, 0, q.x));
    tint_span y = tint_span_of(index, 1, node_along(index, 1, q.y));
    tint_span z = tint_span_of(index, 2, (p.z - GRID.floor_m) * GRID.cells_per_m[2]);
    v3 sum = grey(splat(0.0f));
    for (int c = 0; c < 8; c++) {
        vi row = z.cells[c >> 2] * y.count + y.cells[(c >> 1) & 1];
        vi word =
            load_i(cloud_volumes, GRID.tint_first + TINT_HEADER + row * x.count + x.cells[c & 1]);
        vf weight = vabs(scalar_float(1 - (c & 1)) - x.beyond) *
                    vabs(scalar_float(1 - ((c >> 1) & 1)) - y.beyond) *
                    vabs(scalar_float(1 - (c >> 2)) - z.beyond);
        v3 colour = v3_of(to_float(word & TINT_WHITE), to_float((word >> TINT_BITS) & TINT_WHITE),
                          to_float(word >> (2 * TINT_BITS)));
        sum = add_scaled(sum, colour, weight * (1.0f / scalar_float(TINT_WHITE)));
    }
    return sum;
}

/* What becomes of light that a layer sends to the eye from a point. */
FN v3 tinted(v3 light, vi layer, v3 p, vm live)
{
    for (int index = 0; uses(FEATURE_TINT) && index < P.medium.layer_count; index++) {
        vm here = both(live, layer == index);
        if (is_volume(index) && GRID.tint_first != 0 && some(here))
            light =
                pick3(here, multiply(light, volume_tint(index, pick3(here, p, grey(splat(0.0f))))),
                      light);
    }
    return light;
}

#endif
