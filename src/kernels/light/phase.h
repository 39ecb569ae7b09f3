/* Reads the phase functions of cloud. `layer` must be a layer's index in every lane. */
#ifndef WK_KERNELS_LIGHT_PHASE_H
#define WK_KERNELS_LIGHT_PHASE_H

#include "kernels/common/packing.h"
#include "kernels/sky/air.h"

/* The element of an array of wk_light_params for each lane's layer. */
#define share_of(shares, layer) element_of(shares, vmin_i(layer, CLOUD_LAYERS - 1))

FN vi phase_first(vi layer)
{
    vi first = splat_i(0);
    for (int i = 1; i < P.medium.layer_count; i++)
        first = pick_i(layer == i, P.light.phase_first[i], first);
    if (uses(FEATURE_FALL | FEATURE_LOW_LAYER))
        first = pick_i(layer >= CLOUD_LAYERS,
                       (layer + (P.medium.layer_count - CLOUD_LAYERS)) * PHASE_WORDS, first);
    return first;
}

FN vf phase_column(vf cos_angle)
{
    vf ahead = vsqrt(vmax(1.0f + cos_angle, 0.0f));
    vf aside = vsqrt(vmax(1.0f - cos_angle, 0.0f));
    return scalar_float(PHASE_COLUMNS - 1) * aside / (aside + ahead);
}

FN vf blurred_channel(between at, int channel)
{
    vi index = at.index + channel * (PHASE_ROWS * PHASE_COLUMNS);
    pair near = load_pair(phase_tables, index);
    pair far = load_pair(phase_tables, index + PHASE_COLUMNS);
    return bilinear(as_float, near, far, at);
}

/* What scaled cloud scatters of the sun's beam toward the eye, when the light has been through the
 * forward peak this many times on its way in and out. */
FN v3 cloud_phase_per_sr(vi layer, vf cos_angle, vf scatterings)
{
    between at = grid_between(
        phase_first(layer), PHASE_COLUMNS, PHASE_ROWS, phase_column(cos_angle),
        scalar_float(PHASE_ROWS) * scatterings / (scatterings + PHASE_MIDDLE_SCATTERINGS));
    if (P.light.is_hg != 0 && !uses(FEATURE_FALL | FEATURE_LOW_LAYER))
        return grey(blurred_channel(at, 0));
    return v3_of(blurred_channel(at, 0), blurred_channel(at, 1), blurred_channel(at, 2));
}

/* One less the cosine of a column's angle. */
FN vf column_versine(vi column)
{
    vf aside = square(to_float(column));
    return 2.0f * aside / (aside + square(to_float((PHASE_COLUMNS - 1) - column)));
}

FN vf exact_channel(vi index, int channel, vf across)
{
    pair ends = load_pair(phase_tables, index + (PHASE_EXACT + channel * PHASE_COLUMNS));
    return lerp(as_float(ends.first), as_float(ends.second), across);
}

/* The whole phase function, unscaled. Each channel integrates to 1 over the sphere. */
FN v3 exact_phase_per_sr(vi layer, vf cos_angle)
{
    if (P.light.is_hg != 0)
        return grey(hg_phase_per_sr(cos_angle, splat(P.light.hg_g)));
    vi column = clamp_index(to_int(phase_column(cos_angle)), PHASE_COLUMNS - 2);
    vf from = column_versine(column);
    vf across = saturate((1.0f - cos_angle - from) / (column_versine(column + 1) - from));
    vi index = phase_first(layer) + column;
    return v3_of(exact_channel(index, 0, across), exact_channel(index, 1, across),
                 exact_channel(index, 2, across));
}

/* The density with which sample_phase draws an angle: exactly the luminance of the phase function.
 * A path that is grey therefore keeps its weight. The channels differ by tens of percent in the
 * forward peak, so a product of their ratios over many scatterings has a large variance. */
FN vf phase_pdf_per_sr(vi layer, vf cos_angle)
{
    return luminance(exact_phase_per_sr(layer, cos_angle));
}

/* The usual inverse of Henyey and Greenstein's function, rearranged so as not to divide by g. */
FN vf sample_hg(vf g, vf u)
{
    vf s = 2.0f * u - 1.0f;
    vf top = s + 0.5f * g * (s * s + 3.0f + g * (2.0f * s + g * (s * s - 1.0f)));
    return vclamp(top / square(1.0f + g * s), -1.0f, 1.0f);
}

/* The cosine of a scattering angle, from two independent numbers that are even from 0 to 1. */
FN vf sample_phase(vi layer, vf u, vf v)
{
    if (P.light.is_hg != 0)
        return sample_hg(splat(P.light.hg_g), u);
    /* Walker's alias method picks an interval, within which the density is linear. */
    vi first = phase_first(layer);
    vf place = u * scalar_float(PHASE_COLUMNS - 1);
    vi column = clamp_index(to_int(place), PHASE_COLUMNS - 2);
    pair alias = load_pair(phase_tables, first + PHASE_ALIASES + 2 * column);
    column = pick_i(place - to_float(column) < as_float(alias.first), column,
                    to_int(as_float(alias.second)));
    pair ends = load_pair(phase_tables, first + (PHASE_EXACT + 3 * PHASE_COLUMNS) + column);
    vf a = as_float(ends.first);
    vf b = as_float(ends.second);
    vf across = v * (a + b) / (a + vsqrt(lerp(a * a, b * b, v)));
    return 1.0f - lerp(column_versine(column), column_versine(column + 1), across);
}

#endif
