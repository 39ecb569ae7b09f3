/* Blades of grass near the eye. They stand in thin rows across the ray's main axis, so a few
 * lookups find the first that a ray meets. Only the shading knows of them. */
#ifndef WK_KERNELS_TERRAIN_GRASS_H
#define WK_KERNELS_TERRAIN_GRASS_H

#include "kernels/terrain/relief.h"

#define GRASS_HEIGHT_M 0.22f
#define TUFT_OCTAVE (-3)
#define TUFT_M 0.125f
#define BLADES_PER_TUFT 9.0f
#define GRASS_ROWS 10

/* Pixels this wide show no blades. */
#define BLADELESS_PIXEL_M 0.12f

STRUCT(blade)
{
    v3 root;
    v3 tint;  /* a factor on the colour of the sward, about 1 in the mean */
    vf share; /* of the pixel that it fills, if it stands out of snow */
};

/* The blade that hides the point p of the ground, or of snow that has sunk this share of the
 * grass's height. */
FN blade blade_before(v3 p, slope ground, v3 view, vf sunk, vf width_m)
{
    vm eastward = vabs(view.x) > vabs(view.y);
    vf forward = pick(eastward, view.x, view.y);
    vf pace_m = TUFT_M / vmax(vabs(forward), 0.01f);
    vf sink = vmax(view.x * ground.dx + view.y * ground.dy - view.z, 0.01f);
    vf lush = smooth_step(-400.0f, 900.0f, P.terrain.climate.tree_line_m - p.z);
    vf length_m = GRASS_HEIGHT_M * (0.35f + 0.65f * lush) / sink;
    /* A grazing ray would cross too many rows, so it sees only every second, or fourth. */
    vf stride = power_of_two(octave_of(vmax(length_m / (0.6f * GRASS_ROWS * pace_m), 1.0f)));
    vf way = pick(forward > 0.0f, 1.0f, -1.0f);
    lattice at = lattice_at(add_scaled(p, view, -length_m), splat_i(TUFT_OCTAVE), SALT_GRASS);
    vf start = pick(eastward, at.x, at.y);
    vf first = vfloor(start / stride) + vmax(way, 0.0f);
    vf drift = pick(eastward, view.y, view.x) * pace_m * (1.0f / TUFT_M);
    vf distinct = smooth_step(0.04f, 0.008f, width_m);
    vf met_up = splat(0.0f);
    v3 tint = xyz(0.55f, 0.55f, 0.55f);
    vm open = ALL_LANES;
    for (int i = 0; i < GRASS_ROWS && some(open); i++) {
        vf row = (first + way * scalar_float(i)) * stride;
        vf up = 1.0f - vabs(row - start) * pace_m / length_m;
        vf aside = pick(eastward, at.y, at.x) + vabs(row - start) * drift;
        vu row_key = at.key + to_unsigned(to_int(row)) * HASH_X;
        vf tuft = keyed_noise(splat(0.4f), aside, row_key).value;
        /* Blades bend, more toward their tips. */
        vf blades = (aside + 1.2f * tuft * up * up) * BLADES_PER_TUFT;
        vu hash = scramble(row_key + to_unsigned(to_int(vfloor(blades))) * HASH_Y);
        vf tip =
            (0.3f + 0.7f * random_part(hash, 0)) * (1.0f - square(2.0f * vfract(blades) - 1.0f));
        tip = lerp(0.55f, tip, distinct) * (0.8f + 0.9f * tuft);
        tip = (tip - sunk) * (1.0f + 1.5f * sunk);
        vm hit = both(open, both(up > 0.0f, up < tip));
        vf light = (0.5f + 1.2f * up) * lerp(1.0f, 0.65f + 0.7f * random_part(hash, 1), distinct);
        vf straw = lerp(0.15f, 0.75f * square(square(random_part(hash, 2))), distinct);
        tint = pick3(hit, scaled(xyz(0.85f + straw, 0.95f + 0.3f * straw, 0.85f + straw), light),
                     tint);
        met_up = pick(hit, up, met_up);
        open = both(unless(open, hit), up > 0.0f);
    }
    /* From above, the rows would show as stripes. */
    vf shown = smooth_step(BLADELESS_PIXEL_M, 0.02f, width_m) * smooth_step(0.9f, 0.55f, sink);
    blade b;
    b.root = add_scaled(p, xyz(view.x, view.y, view.z + sink),
                        pick(shown > 0.0f, -met_up * length_m, 0.0f));
    b.tint = lerp3(xyz(1.0f, 1.0f, 1.0f), tint, shown);
    b.share = pick(met_up > 0.0f, shown, 0.0f);
    return b;
}

#endif
