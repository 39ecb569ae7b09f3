/* Where a layer has cloud, seen from above, before its threshold. */
#ifndef WK_KERNELS_CLOUDS_PATTERNS_H
#define WK_KERNELS_CLOUDS_PATTERNS_H

#include "kernels/clouds/heaps.h"

/* Patches, broken into cells and ripples. */
FN pattern cell_pattern(int index, spot s)
{
    vf patches = field_at(FIELD_PATCHES, s);
    vf wavy = saturate(0.5f + field_at(FIELD_CROSSING, s));
    spot bent = warped(s);
    vf texture_here = cells_at(FIELD_ELEMENTS, bent) * (1.2f - 0.4f * wavy) +
                      waves_at(bent) * 2.0f * wavy + field_at(FIELD_ROUGH, bent);
    pattern p;
    p.inside_m = LAYER.element_m * 0.5f * (patches + texture_here);
    p.vigour = 0.5f + PATTERN.contrast * texture_here + field_at(FIELD_GRAIN, s);
    p.vigour =
        0.5f + 0.5f * (2.0f * p.vigour - 1.0f) / vsqrt(0.6f + square(2.0f * p.vigour - 1.0f));
    p.fray = splat(PATTERN.fray);
    return p;
}

/* Two families of fibres, each with parts of the sky to itself, that eddies bend and tangle. */
FN pattern fibre_pattern(spot s)
{
    spot bent = warped(s);
    vf second = smooth_step(-0.2f, 0.35f, field_at(FIELD_GRAIN, s));
    vf fibres = field_at(FIELD_ELEMENTS, bent) * (1.0f - 0.7f * second) +
                field_at(FIELD_CROSSING, bent) * (0.25f + 0.75f * second);
    pattern p;
    p.inside_m = 1000.0f * (field_at(FIELD_PATCHES, bent) + fibres +
                            field_at(FIELD_ROUGH, bent) * (0.4f + second));
    p.vigour = splat(0.0f);
    p.fray = second;
    return p;
}

/* Ovals that lie across the wind, each at the site that its square of a plot gives it. */
FN pattern lens_pattern(int index, spot s)
{
    wk_plot plot = PATTERN.sites;
    spot bent = warped(s);
    vi column = to_int(vfloor((bent.x_m - plot.east_m) / plot.cell_m));
    vi row = to_int(vfloor((bent.y_m - plot.north_m) / plot.cell_m));
    pattern p;
    p.inside_m = splat(-plot.cell_m);
    for (int j = -1; j <= 1; j++) {
        for (int i = -1; i <= 1; i++) {
            vi site_column = clamp_index(column + i, plot.side - 1);
            vi site_row = clamp_index(row + j, plot.side - 1);
            vi word = load_i(scratch, SITES_FIRST + site_row * plot.side + site_column);
            vf x_m = bent.x_m - plot.east_m -
                     (to_float(site_column) + first_byte(word) * (1.0f / 255.0f)) * plot.cell_m;
            vf y_m = bent.y_m - plot.north_m -
                     (to_float(site_row) + second_byte(word) * (1.0f / 255.0f)) * plot.cell_m;
            vf along_m = x_m * LAYER.wind[0] + y_m * LAYER.wind[1];
            vf across_m = 0.6f * (y_m * LAYER.wind[0] - x_m * LAYER.wind[1]);
            vf inside_m = third_byte(word) * (0.5f * plot.cell_m / 255.0f) -
                          vsqrt(square(along_m) + square(across_m) + 2.5e5f);
            vf blend = vmax(1.0f - vabs(inside_m - p.inside_m) * (1.0f / 500.0f), 0.0f);
            p.inside_m = vmax(p.inside_m, inside_m) + 125.0f * square(blend);
        }
    }
    p.inside_m += field_at(FIELD_ROUGH, s);
    p.vigour = saturate(0.5f + field_at(FIELD_PATCHES, s));
    p.fray = saturate(0.5f + field_at(FIELD_GRAIN, s));
    return p;
}

FN pattern pattern_at(int index, spot s)
{
    if (PATTERN.kind == PATTERN_HEAPS)
        return heap_pattern(s);
    if (PATTERN.kind == PATTERN_ANVILS)
        return anvil_pattern(s);
    if (PATTERN.kind == PATTERN_CELLS)
        return cell_pattern(index, s);
    if (PATTERN.kind == PATTERN_FIBRES)
        return fibre_pattern(s);
    return lens_pattern(index, s);
}

#endif
