/* Where a layer has cloud, seen from above: a function of place on the anchor's plane and of the
 * seed. Features smaller than blur_m are left out. */
#ifndef WK_KERNELS_CLOUDS_PATTERNS_H
#define WK_KERNELS_CLOUDS_PATTERNS_H

#include "kernels/common/noise.h"

STRUCT(pattern)
{
    vf inside_m; /* about the distance inside the outline, before the layer's threshold */
    vf vigour;   /* from 0 to 1: how tall a heap is here. In a veil, metres of bend */
};

/* Octaves of noise, each half as large as the last and `gain` times as strong. */
FN vf fractal(vf x_m, vf y_m, float size_m, int octaves, float gain, vf blur_m, int seed)
{
    vf sum = splat(0.0f);
    float strength = 1.0f;
    for (int i = 0; i < octaves; i++) {
        vf kept = saturate(size_m / blur_m - 1.0f);
        if (!some(kept > 0.0f))
            break;
        sum += strength * kept * noise_at(x_m * (1.0f / size_m), y_m * (1.0f / size_m), seed + i);
        vf turned_m = 0.8f * x_m - 0.6f * y_m;
        y_m = 0.6f * x_m + 0.8f * y_m;
        x_m = turned_m;
        size_m *= 0.49f;
        strength *= gain;
    }
    return sum;
}

/* Discs of random size, one to each square of a lattice, as cones of slope 1. */
FN pattern discs(vf x_m, vf y_m, float spacing_m, vf fill, int seed)
{
    vf x = x_m * (1.0f / spacing_m);
    vf y = y_m * (1.0f / spacing_m);
    vf home_x = vfloor(x);
    vf home_y = vfloor(y);
    vf best = splat(-9.0f);
    vf vigour = splat(0.0f);
    vf weights = splat(0.0f);
    for (int j = -1; j <= 1; j++) {
        for (int i = -1; i <= 1; i++) {
            vu hash = hash_point(to_int(home_x) + i, to_int(home_y) + j, splat_i(seed));
            vf dx = home_x + scalar_float(i) + 0.1f + 0.8f * random_part(hash, 0) - x;
            vf dy = home_y + scalar_float(j) + 0.1f + 0.8f * random_part(hash, 1) - y;
            vf size = random_part(hash, 2);
            vf distance2 = dx * dx + dy * dy;
            best = vmax(best, fill * (0.3f + size) - vsqrt(distance2 + 0.004f));
            vf weight = square(square(vmax(1.2f - distance2, 0.0f))) + 1.0e-6f;
            vigour += square(weight) * vfract(size * 37.0f);
            weights += square(weight);
        }
    }
    pattern p;
    p.inside_m = best * spacing_m;
    p.vigour = vigour / weights;
    return p;
}

/* Heaps of four sizes, each size taking a like share of the sky, which gives the power law of
 * sizes that is observed (Neggers et al. 2003). The small ones crowd around the large. */
FN pattern heap_pattern(wk_cloud_layer layer, vf x_m, vf y_m, vf blur_m)
{
    float size_m = layer.element_m;
    vf crowd = noise_at(x_m * (1.0f / layer.patch_m), y_m * (1.0f / layer.patch_m), layer.seed);
    vf rough_m =
        0.08f * size_m * fractal(x_m, y_m, 0.2f * size_m, 5, 0.62f, blur_m, layer.seed + 8);
    vf u_m =
        x_m + 0.13f * size_m * fractal(x_m, y_m, 0.4f * size_m, 2, 0.5f, blur_m, layer.seed + 16);
    vf v_m =
        y_m + 0.13f * size_m * fractal(x_m, y_m, 0.4f * size_m, 2, 0.5f, blur_m, layer.seed + 24);
    pattern sum = discs(u_m, v_m, size_m, layer.fill * (1.0f + 0.4f * crowd), layer.seed + 1);
    for (int i = 0; i < 3; i++) {
        size_m *= 0.47f;
        vf turned_m = 0.8f * u_m - 0.6f * v_m;
        v_m = 0.6f * u_m + 0.8f * v_m;
        u_m = turned_m;
        vf lonely = saturate(-sum.inside_m * (1.0f / size_m));
        pattern more = discs(u_m, v_m, size_m, layer.fill * (1.15f + 0.5f * crowd - 0.9f * lonely),
                             layer.seed + 2 + i);
        vf share = smooth_step(-0.15f * size_m, 0.15f * size_m, more.inside_m - sum.inside_m);
        sum.vigour = lerp(sum.vigour, more.vigour * (0.9f - 0.25f * scalar_float(i)), share);
        sum.inside_m = vmax(sum.inside_m, more.inside_m) + 0.15f * size_m * share * (1.0f - share);
    }
    sum.inside_m += rough_m;
    return sum;
}

/* Patches, broken into cells by layer.fill. */
FN pattern deck_pattern(wk_cloud_layer layer, vf x_m, vf y_m, vf blur_m)
{
    float size_m = layer.element_m;
    vf patches = fractal(x_m, y_m, layer.patch_m, 3, 0.6f, blur_m, layer.seed);
    vf rough = fractal(x_m, y_m, size_m, 6, 0.6f, blur_m, layer.seed + 8);
    pattern p;
    p.inside_m = size_m * (0.55f * patches + 0.22f * rough);
    p.vigour = saturate(0.5f + patches);
    if (layer.fill > 0.0f) {
        vf u_m = x_m + 0.5f * size_m *
                           fractal(x_m, y_m, 1.7f * size_m, 3, 0.55f, blur_m, layer.seed + 16);
        vf v_m = y_m + 0.5f * size_m *
                           fractal(x_m, y_m, 1.7f * size_m, 3, 0.55f, blur_m, layer.seed + 24);
        pattern cells = discs(u_m, v_m, size_m, splat(0.2f), layer.seed + 1);
        vf kept = saturate(size_m / blur_m - 0.5f);
        p.inside_m += layer.fill * kept * (cells.inside_m + 0.24f * size_m);
    }
    return p;
}

/* Tufts, combed into fibres that curve with the wind. */
FN pattern veil_pattern(wk_cloud_layer layer, vf x_m, vf y_m, vf blur_m)
{
    float size_m = layer.element_m;
    float patch_m = layer.patch_m;
    vf along_m = x_m * layer.stretch;
    vf patches = fractal(x_m, y_m, patch_m, 6, 0.6f, blur_m, layer.seed);
    vf across_m = y_m + 0.6f * patch_m *
                            fractal(along_m, y_m, 3.0f * patch_m, 6, 0.31f, blur_m, layer.seed + 8);
    vf bands = noise_at(along_m * (0.025f / patch_m),
                        (across_m + 0.2f * along_m) * (0.36f / patch_m), layer.seed + 32);
    vf tufts = fractal(0.5f * x_m, across_m, 2.0f * size_m, 2, 0.7f, blur_m, layer.seed + 16);
    vf fibres = splat(0.0f);
    float strength = 1.0f;
    for (int i = 0; i < 6; i++) {
        /* Finer fibres are longer for their width, and cross each other a little. */
        float slant = 0.035f * scalar_float((i & 1) * 2 - 1);
        fibres += strength * saturate(size_m / blur_m - 1.0f) *
                  noise_at(x_m * (0.3f / (size_m * (1.0f + 0.7f * scalar_float(i)))),
                           (across_m + slant * along_m) * (1.0f / size_m), layer.seed + 24 + i);
        size_m *= 0.47f;
        strength *= 0.85f;
    }
    /* Fibres shape the ice where there is some, and do not make any where there is none. */
    pattern p;
    p.inside_m =
        1000.0f * (0.9f * bands + 0.55f * patches + layer.fill * (0.45f * tufts + 0.3f * fibres));
    p.vigour = across_m - y_m;
    return p;
}

FN pattern pattern_at(wk_cloud_layer layer, vf east_m, vf north_m, vf blur_m)
{
    vf x_m = (east_m * layer.wind[0] + north_m * layer.wind[1]) * (1.0f / layer.stretch);
    vf y_m = north_m * layer.wind[0] - east_m * layer.wind[1];
    if (layer.form == FORM_HEAP)
        return heap_pattern(layer, x_m, y_m, blur_m);
    if (layer.form == FORM_DECK)
        return deck_pattern(layer, x_m, y_m, blur_m);
    return veil_pattern(layer, x_m, y_m, blur_m);
}

#endif
