/* From the sky's samples to the sky at a pixel. */
#ifndef WK_KERNELS_LIVE_SKY_H
#define WK_KERNELS_LIVE_SKY_H

#include "kernels/live/move.h"

/* In the even sky's red, at a texel that has unlike ends about it. It outweighs any radiance. */
#define AT_EDGE (-1.0e12f)
#define EDGE_END_RATIO 1.25f

#define load_sky(plane, at, step)                                                                  \
    load_window(scratch, P.live.sky.first + (plane)*P.live.sky.plane_words + (step), at)

STRUCT(veiling)
{
    v3 radiance;
    v3 of_ground;
};

/* The sky in front of a pixel's end, from the four samples around it. Each counts by how near it
 * lies, and by how alike its own end is, which keeps ridges sharp. */
FN veiling sky_at_edge(vi column, vi row, vi end)
{
    wk_sheet sky = P.live.sky;
    float per_pixel = 1.0f / scalar_float(1 << sky.shift);
    vf x = (to_float(column) + 0.5f) * per_pixel - 0.5f;
    vf y = (to_float(row) + 0.5f) * per_pixel - 0.5f;
    vi about =
        load_sky(TEXEL_STATE, window_at(column >> sky.shift, row >> sky.shift, sky.stride), 0);
    vf left = vclamp(vfloor(x - offset_x(about)), 0.0f, scalar_float(sky.columns - 2));
    vf top = vclamp(vfloor(y - offset_y(about)), 0.0f, scalar_float(sky.rows - 2));
    window at = window_at(to_int(left), to_int(top), sky.stride);
    vf own = closeness(end);
    vf per_own = 1.0f / own;
    vf weights[4];
    vf sum = splat(0.0f);
    vf other_end = splat(0.0f);
    UNROLLED
    for (int i = 0; i < 4; i++) {
        int step = (i & 1) + (i >> 1) * sky.stride;
        vi state = load_sky(TEXEL_STATE, at, step);
        vf across = vabs(left - x + scalar_float(i & 1) + offset_x(state));
        vf down = vabs(top - y + scalar_float(i >> 1) + offset_y(state));
        vf ratio = closeness(load_sky(TEXEL_END, at, step)) * per_own;
        vf likeness = vmax(1.0f - 2.0f * vabs(ratio - 1.0f), 1.0e-4f);
        weights[i] = vmax(1.0f - across, 0.02f) * vmax(1.0f - down, 0.02f) * likeness;
        sum += weights[i];
        other_end = vmax(other_end, ratio);
    }
    vf per_sum = 1.0f / sum;
    veiling v;
    v.radiance = v.of_ground = grey(splat(0.0f));
    UNROLLED
    for (int i = 0; i < 4; i++)
        v.radiance =
            add_radiance(v.radiance, load_sky(TEXEL_RADIANCE, at, (i & 1) + (i >> 1) * sky.stride),
                         weights[i] * per_sum);
    UNROLLED
    for (int i = 0; i < 4; i++)
        v.of_ground =
            add_shares(v.of_ground, load_sky(TEXEL_OF_GROUND, at, (i & 1) + (i >> 1) * sky.stride),
                       weights[i] * per_sum);
    /* Something thin, with only far samples around it, gets its share of their way. */
    vm is_thin = other_end < 0.5f;
    if (some(is_thin)) {
        /* Unless what they show is cloud in front of it. */
        for (int i = 0; i < 4; i++)
            is_thin = unless(is_thin,
                             load_sky(TEXEL_NEARNESS, at, (i & 1) + (i >> 1) * sky.stride) > end);
        float air_per_m = 1.0f / 40.0e3f + P.air.haze_per_m + P.fall.station_per_m;
        vf share = pick(is_thin, vmax(other_end, opacity_of(per_own * air_per_m)), 1.0f);
        v.radiance = scaled(v.radiance, share);
        v.of_ground = lerp3(grey(splat(1.0f)), v.of_ground, share);
    }
    return v;
}

/* Gives back part of what enlarging blurs. */
#define SHARPENING 0.025f

/* The weights of a texel and its four neighbours. */
STRUCT(stencil)
{
    vf each[5];
};

FN int stencil_step(int i)
{
    return ((i + 1) / 2 % 2 + i / 3 * P.live.sky.stride) * (2 * (i & 1) - 1);
}

/* Through a parabola each way, which blurs less than a line would. */
FN stencil stencil_for(vi state)
{
    vf x = offset_x(state);
    vf y = offset_y(state);
    vf bend_x = 0.5f * x * x - SHARPENING;
    vf bend_y = 0.5f * y * y - SHARPENING;
    stencil s;
    s.each[0] = 1.0f - 2.0f * (bend_x + bend_y);
    s.each[1] = bend_x - 0.5f * x;
    s.each[2] = bend_x + 0.5f * x;
    s.each[3] = bend_y - 0.5f * y;
    s.each[4] = bend_y + 0.5f * y;
    return s;
}

#define load_near(plane, i)                                                                        \
    load_span(scratch, P.live.sky.first + (plane)*P.live.sky.plane_words + stencil_step(i), here)

FN void store_even(int plane, row_span here, v3 colour)
{
    store_span(scratch, even_plane(plane), here, as_int(colour.x));
    store_span(scratch, even_plane(plane + 1), here, as_int(colour.y));
    store_span(scratch, even_plane(plane + 2), here, as_int(colour.z));
}

/* Moves the samples to the centres of their texels, for this frame alone. */
FN void even_sky(vi column, vi row)
{
    row_span here = span_at(row * P.live.sky.stride + column);
    vm is_inside = both(vmin_i(column, row) > 0,
                        both(column < P.live.sky.columns - 1, row < P.live.sky.rows - 1));
    stencil weights = stencil_for(load_near(TEXEL_STATE, 0));
    end_range e = ends_in(column, row);
    v3 radiance = grey(splat(0.0f));
    v3 of_ground = radiance;
    vi own = load_near(TEXEL_RADIANCE, 0);
    UNROLLED
    for (int i = 0; i < 5; i++) {
        radiance = add_radiance(radiance, pick_i(is_inside, load_near(TEXEL_RADIANCE, i), own),
                                weights.each[i]);
        vi end = pick_i(is_inside, load_near(TEXEL_END, i), load_near(TEXEL_END, 0));
        e.nearest = vmax_i(e.nearest, end);
        e.farthest = vmin_i(e.farthest, end);
    }
    /* No dark ring about the sun. */
    v3 least = scaled(radiance_of(own), 0.7f);
    radiance =
        v3_of(vmax(radiance.x, least.x), vmax(radiance.y, least.y), vmax(radiance.z, least.z));
    radiance.x =
        pick(closeness(e.nearest) > EDGE_END_RATIO * closeness(e.farthest), AT_EDGE, radiance.x);
    store_even(0, here, radiance);
    if (!some(e.nearest != 0) && !is_hosted(HOST_FRAME))
        return;
    own = load_near(TEXEL_OF_GROUND, 0);
    UNROLLED
    for (int i = 0; i < 5; i++)
        of_ground = add_shares(of_ground, pick_i(is_inside, load_near(TEXEL_OF_GROUND, i), own),
                               weights.each[i]);
    store_even(3, here, v3_of(saturate(of_ground.x), saturate(of_ground.y), saturate(of_ground.z)));
}

/* A pixel's place among the texels of the even sky. */
STRUCT(sky_place)
{
    row_span at;
    vf x;
    vf y;
};

FN sky_place sky_place_of(vi column, vi row)
{
    float per_pixel = 1.0f / scalar_float(1 << P.live.sky.shift);
    vf x = vclamp((to_float(column) + 0.5f) * per_pixel - 0.5f, 0.0f,
                  scalar_float(P.live.sky.columns) - 1.001f);
    vf y = vclamp((to_float(row) + 0.5f) * per_pixel - 0.5f, 0.0f,
                  scalar_float(P.live.sky.rows) - 1.001f);
    sky_place place;
    place.at = span_at(to_int(y) * P.live.sky.stride + to_int(x));
    place.x = vfract(x);
    place.y = vfract(y);
    return place;
}

FN v3 even_at(int plane, sky_place place)
{
    vf channels[3];
    UNROLLED
    for (int c = 0; c < 3; c++) {
        pair near = load_enlarged(scratch, even_plane(plane + c), place.at);
        pair far = load_enlarged(scratch, even_plane(plane + c) + P.live.sky.stride, place.at);
        channels[c] = bilinear(as_float, near, far, place);
    }
    return xyz_of(channels);
}

#endif
