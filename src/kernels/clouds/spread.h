/* A layer that varies by place. It is drawn from one model, which is lifted, stretched and made
 * denser to suit each place, so that no change in those makes other clouds. */
#ifndef WK_KERNELS_CLOUDS_SPREAD_H
#define WK_KERNELS_CLOUDS_SPREAD_H

#include "kernels/clouds/surface.h"

#define SPREAD (P.medium.layers[index].spread)
#define is_varied(index) (uses(FEATURE_VARIED) && P.medium.layers[index].spread.plot.side > 0)

STRUCT(locale)
{
    vf base_m;
    vf squeeze; /* metres of the model for each real metre of height */
    vf gain;
    vf clear_m; /* the gain is 0 within this */
};

FN locale no_locale(void)
{
    locale here;
    here.base_m = splat(0.0f);
    here.squeeze = splat(1.0f);
    here.gain = splat(1.0f);
    here.clear_m = splat(0.0f);
    return here;
}

FN vf upper_half(vi word)
{
    return to_float((word >> 16) & 0xffff);
}

FN vf lower_half(vi word)
{
    return to_float(word & 0xffff);
}

/* With the gain of SPREAD_CLOUD or SPREAD_FALL. */
FN locale locale_at(int index, int plane, v3 p)
{
    int side = SPREAD.plot.side;
    float per_m = 1.0f / SPREAD.plot.cell_m;
    between at = grid_between(splat_i(SPREAD.first), side, side, (p.x - SPREAD.plot.east_m) * per_m,
                              (p.y - SPREAD.plot.north_m) * per_m);
    pair near = load_pair(cloud_maps, at.index);
    pair far = load_pair(cloud_maps, at.index + side);
    locale here;
    here.base_m = SPREAD_LOWEST_M + SPREAD_STEP_M * bilinear(upper_half, near, far, at);
    here.squeeze = (SPREAD.model_depth_m / SPREAD_STEP_M) / bilinear(lower_half, near, far, at);
    near = load_pair(cloud_maps, at.index + plane * side * side);
    far = load_pair(cloud_maps, at.index + (plane * side + 1) * side);
    here.gain = bilinear(high_of, near, far, at);
    here.clear_m = bilinear(low_of, near, far, at);
    return here;
}

FN vf model_altitude_m(int index, locale here, vf altitude_m)
{
    return SPREAD.model_base_m + (altitude_m - here.base_m) * here.squeeze;
}

/* How far a point of the model is above or below all of its cloud; negative between. */
FN vf beyond_model_m(int index, vf model_m)
{
    return vmax(SPREAD.model_bottom_m - model_m,
                model_m - SPREAD.model_base_m - SPREAD.model_depth_m);
}

/* For a point that no cloud is at the height of, or near. */
FN cloud open_air(int index, locale here, vf model_m, vf climb)
{
    vf gap_m = vmax(beyond_model_m(index, model_m), 0.0f) / here.squeeze;
    vf closing = vmax(pick(model_m < SPREAD.model_base_m, climb, -climb) + SPREAD.slope, 0.01f);
    cloud c;
    c.extinction_per_m = splat(0.0f);
    c.inside_m = -gap_m;
    c.stride_m = vmax(vmin(gap_m / closing, 15.0e3f), here.clear_m) + 2.0f;
    c.clear_m = vmax(0.8f * gap_m, here.clear_m);
    return c;
}

/* From the model's cloud to the real, where is_near; elsewhere `open`. */
FN cloud as_placed(cloud c, locale here, vf climb, vm is_near, cloud open)
{
    vf real = 1.0f / vsqrt(1.0f + (square(here.squeeze) - 1.0f) * vmin(square(climb), 1.0f));
    c.extinction_per_m = pick(is_near, c.extinction_per_m * here.gain, 0.0f);
    c.inside_m = pick(is_near, c.inside_m * real, open.inside_m);
    c.stride_m = pick(is_near, c.stride_m * real, open.stride_m);
    c.clear_m = pick(is_near, c.clear_m / vmax(here.squeeze, 1.0f), open.clear_m);
    return c;
}

#endif
