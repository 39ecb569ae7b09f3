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
    vf column = vclamp((p.x - SPREAD.plot.east_m) * per_m, 0.0f, scalar_float(side) - 1.001f);
    vf row = vclamp((p.y - SPREAD.plot.north_m) * per_m, 0.0f, scalar_float(side) - 1.001f);
    vi i = to_int(column);
    vi j = to_int(row);
    between at;
    at.x = column - to_float(i);
    at.y = row - to_float(j);
    /* Nodes are far apart, so a packet's rays mostly share theirs. */
    two_pairs words = load_patch(cloud_maps, SPREAD.first, side, side, i, j);
    locale here;
    here.base_m = SPREAD_LOWEST_M + SPREAD_STEP_M * bilinear(upper_half, words.near, words.far, at);
    here.squeeze =
        (SPREAD.model_depth_m / SPREAD_STEP_M) / bilinear(lower_half, words.near, words.far, at);
    words = load_patch(cloud_maps, SPREAD.first + plane * side * side, side, side, i, j);
    here.gain = bilinear(high_of, words.near, words.far, at);
    here.clear_m = bilinear(low_of, words.near, words.far, at);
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

/* A forecast has much cloud that is nearly clear, whose surface need not be found closely. */
#define FAINT_DEPTH 0.1f
#define FAINT_STRIDE_M 400.0f

FN cloud hastened_if_faint(int index, cloud c, locale here, vm live)
{
    vf least_m = FAINT_DEPTH / (LAYER.extinction_per_m * here.gain + FAINT_DEPTH / FAINT_STRIDE_M);
    vm hastens = both(live, c.stride_m < least_m);
    c.stride_m = pick(hastens, least_m, c.stride_m);
    /* The step that led here may have been as long, and as much of it in cloud as not. */
    c.inside_m = pick(hastens, vmax(c.inside_m, 0.67f * least_m), c.inside_m);
    return c;
}

#endif
