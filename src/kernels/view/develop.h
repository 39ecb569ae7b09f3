/* From sums of samples to radiance and to sRGB. */
#ifndef WK_KERNELS_VIEW_DEVELOP_H
#define WK_KERNELS_VIEW_DEVELOP_H

#include "kernels/common/packing.h"
#include "kernels/view/picture.h"

/* The curve of Naka and Rushton, with 18% grey fixed: a toe, more contrast in the middle tones, and
 * a long shoulder that never quite reaches white. */
FN vf film_curve(vf exposed)
{
    vf response = vpow(exposed, 1.35f);
    return vmin(1.04f * response / (response + 0.47f), 1.0f);
}

/* On each channel alone the curve would turn bright blue to cyan and orange to yellow. So it sets
 * the largest and the smallest, and the third keeps its place between them, which keeps the hue. A
 * little of the drift stays, as on film: a sunset's glare looks wrong without its yellow. */
FN v3 tone_map(v3 exposed)
{
    v3 each = v3_of(film_curve(exposed.x), film_curve(exposed.y), film_curve(exposed.z));
    vf low = vmin(exposed.x, vmin(exposed.y, exposed.z));
    vf high = vmax(exposed.x, vmax(exposed.y, exposed.z));
    vf new_low = vmin(each.x, vmin(each.y, each.z));
    vf new_high = vmax(each.x, vmax(each.y, each.z));
    v3 same_hue = add_scaled(grey(new_low), subtract(exposed, grey(low)),
                             (new_high - new_low) / vmax(high - low, 1.0e-9f));
    return lerp3(same_hue, each, pick(exposed.x > exposed.z, 0.7f, 0.25f));
}

/* IEC 61966-2-1. */
FN vf srgb_of(vf linear)
{
    return pick(linear < 0.0031308f, 12.92f * linear, 1.055f * vpow(linear, 1.0f / 2.4f) - 0.055f);
}

FN void develop_picture(vi column, vi row)
{
    vf weight = load_f(picture, picture_index(PLANE_WEIGHT, column, row));
    v3 radiance = scaled(load_radiance(column, row), 1.0f / weight);
    v3 shown = tone_map(multiply(radiance, xyz_of(P.view.gain)));

    /* Triangular noise of one step each way hides the bands of 8 bits at every level. */
    vu hash = hash_point(column, row + P.view.band_top, splat_i(0));
    vm seen = camera_sees(column, row);
    vf dither = pick(seen, (random_part(hash, 0) - random_part(hash, 1)) * (1.0f / 255.0f), 0.0f);
    store_run(picture, picture_index(PLANE_COLOUR, column, row),
              to_byte(srgb_of(shown.x) + dither, 0) | to_byte(srgb_of(shown.y) + dither, 1) |
                  to_byte(srgb_of(shown.z) + dither, 2));
    radiance = multiply(radiance, xyz_of(P.view.unit));
    store_radiance(column, row, pick3(seen, radiance, grey(NOT_A_NUMBER)));
}

#endif
