/* From sums of samples to radiance and to sRGB. */
#ifndef WK_KERNELS_VIEW_DEVELOP_H
#define WK_KERNELS_VIEW_DEVELOP_H

#include "kernels/common/packing.h"
#include "kernels/view/picture.h"

/* A camera's curve: a little more contrast than life from the shadows up to light grey, then a long
 * shoulder, which keeps the detail of sunlit cloud. To a fifth of a step of 8 bits, this is
 * 1.02 r / (1 + r^1.6)^(1/1.6), with r = 0.93 x^1.33 + 0.2 x / (1 + 4 x). */
FN vf film_curve(vf exposed)
{
    vf x = vmin(exposed, 6.0f);
    return vmin(x * (0.3362908f + x * (20.17292f + x * 32.36728f)) *
                    rough_inverse(1.0f + x * (34.28478f + x * (13.62845f + x * 32.40618f))),
                1.0f);
}

/* Shown as measured, the sky's blue looks lavender. Cameras turn it a few degrees toward cyan, as
 * people remember it (Bartleson 1960). Glare spills into every channel, so the sun burns white. */
FN v3 preferred_colour(v3 exposed)
{
    vf blueness = vmax(exposed.z - exposed.y, 0.0f);
    vf spill = 0.03f * vmax(vmax(exposed.x, exposed.z) - 2.0f, 0.0f);
    return v3_of(vmax(exposed.x - 0.04f * blueness, 0.0f) + spill,
                 exposed.y + 0.045f * blueness + spill, exposed.z + spill);
}

/* On each channel alone the curve would turn bright blue to cyan and orange to yellow. So it sets
 * the largest and the smallest, and the third keeps its place between them, which keeps the hue.
 * Part of the drift stays, as on film: a sunset's glare looks wrong without its yellow. */
FN v3 tone_map(v3 exposed)
{
    v3 each = v3_of(film_curve(exposed.x), film_curve(exposed.y), film_curve(exposed.z));
    vf low = vmin(exposed.x, vmin(exposed.y, exposed.z));
    vf high = vmax(exposed.x, vmax(exposed.y, exposed.z));
    vf new_low = vmin(each.x, vmin(each.y, each.z));
    vf new_high = vmax(each.x, vmax(each.y, each.z));
    v3 same_hue = add_scaled(grey(new_low), subtract(exposed, grey(low)),
                             (new_high - new_low) * rough_inverse(vmax(high - low, 1.0e-9f)));
    return lerp3(same_hue, each, 0.6f);
}

/* From 4 cd/m2 down, rods take over from cones. They see no colour, favour blue and green, and what
 * they see seems bluish (Jensen et al. 2000). Some colour stays, as in a photograph by night. */
FN v3 night_vision(v3 exposed, vf luminance_cd_m2)
{
    vm dim = luminance_cd_m2 < 4.0f;
    if (!some(dim))
        return exposed;
    vf rods = 0.7f * smooth_step(2.0f, -4.5f, vlog2(vmax(luminance_cd_m2, 1.0e-9f)));
    vf seen = dot3(exposed, xyz(0.05f, 0.65f, 0.3f));
    return lerp3(exposed, scaled(xyz(0.62f, 0.95f, 1.7f), seen), pick(dim, rods, 0.0f));
}

/* Leaves a colour as it is, but for a short shoulder. */
FN vf plain_curve(vf exposed)
{
    return pick(exposed < 0.8f, exposed, 1.0f - 0.04f / (vmax(exposed, 0.8f) - 0.6f));
}

FN v3 shown_colour(v3 radiance)
{
    v3 exposed = multiply(radiance, xyz_of(P.view.gain));
    if (P.sky.model == SKY_DOME)
        return v3_of(plain_curve(exposed.x), plain_curve(exposed.y), plain_curve(exposed.z));
    if (P.sky.model == SKY_PHYSICAL)
        exposed = night_vision(exposed, luminance(multiply(radiance, xyz_of(P.view.unit))));
    return tone_map(preferred_colour(exposed));
}

/* IEC 61966-2-1, to a seventh of a step of 8 bits. */
FN vf srgb_of(vf linear)
{
    vf x = vmax(linear, 0.0031308f);
    vf per_root = rough_inverse_root(x);
    vf curve =
        per_root * (x * (1.251539f + 0.119296f * x) - 0.0009682f) - 0.3576277f * x - 0.0117078f;
    return vmin(curve, 12.92f * linear);
}

/* For a point of the band. Triangular noise of one step each way hides the bands of 8 bits at every
 * level. */
FN vi colour_word(v3 radiance, vi column, vi row)
{
    v3 shown = shown_colour(radiance);
    vu hash = hash_point(column, row + P.view.band_top, splat_i(0));
    vf dither = (random_part(hash, 0) - random_part(hash, 1)) * (1.0f / 255.0f);
    return to_byte(srgb_of(shown.x) + dither, 0) | to_byte(srgb_of(shown.y) + dither, 1) |
           to_byte(srgb_of(shown.z) + dither, 2);
}

/* Leaves the radiance unfinished if P.job.step is 1. */
FN void develop_picture(vi column, vi row)
{
    vf weight = load_pixel(PLANE_WEIGHT, column, row);
    v3 radiance = scaled(load_colour(PLANE_RADIANCE, column, row), 1.0f / weight);
    /* Rounding can leave the darkest pixels a hair below zero. A fault's NaN stays in sight. */
    radiance =
        v3_of(pick(radiance.x < 0.0f, 0.0f, radiance.x), pick(radiance.y < 0.0f, 0.0f, radiance.y),
              pick(radiance.z < 0.0f, 0.0f, radiance.z));
    vm seen = camera_sees(column, row);
    store_run(picture, picture_index(PLANE_COLOUR, column, row),
              pick_i(seen, colour_word(radiance, column, row), 0));
    if (P.job.step == 1)
        return;
    radiance = multiply(radiance, xyz_of(P.view.unit));
    store_colour(PLANE_RADIANCE, column, row, pick3(seen, radiance, grey(NOT_A_NUMBER)));
}

/* Instead of that, for a host. */
FN void hand_over(vi column, vi row)
{
    vf per_weight = 1.0f / load_pixel(PLANE_WEIGHT, column, row);
    store_hosted(column, row + P.view.band_top,
                 scaled(load_colour(PLANE_RADIANCE, column, row), per_weight),
                 scaled(load_colour(PLANE_OF_HOST, column, row), per_weight));
}

#endif
