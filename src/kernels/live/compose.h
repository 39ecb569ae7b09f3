/* Makes pixels from the two sheets. */
#ifndef WK_KERNELS_LIVE_COMPOSE_H
#define WK_KERNELS_LIVE_COMPOSE_H

#include "kernels/live/move.h"
#include "kernels/view/develop.h"

#define load_sky(plane, at, step)                                                                  \
    load_window(scratch, P.live.sky.first + (plane)*P.live.sky.plane_words + (step), at)

STRUCT(veiling)
{
    v3 radiance;
    v3 of_ground;
};

/* The sky in front of a pixel's end, from the four samples around it. Each counts by how near it
 * lies, and by how alike its own end is, which keeps ridges sharp. */
FN veiling sky_before(vi column, vi row, vi end)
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
    if (!some(end != 0) && !is_hosted(HOST_SKY))
        return v;
    UNROLLED
    for (int i = 0; i < 4; i++)
        v.of_ground =
            add_shares(v.of_ground, load_sky(TEXEL_OF_GROUND, at, (i & 1) + (i >> 1) * sky.stride),
                       weights[i] * per_sum);
    /* Something thin, with only far samples around it, gets its share of their way. */
    vm is_thin = other_end < 0.5f;
    if (some(is_thin)) {
        vf share = pick(is_thin, vmax(other_end, vmin(per_own * (1.0f / 40.0e3f), 1.0f)), 1.0f);
        v.radiance = scaled(v.radiance, share);
        v.of_ground = lerp3(grey(splat(1.0f)), v.of_ground, share);
    }
    return v;
}

/* A texel's sample lies off its centre, so its neighbours on the other side make up for that. */
FN v3 ground_in(vi column, vi row)
{
    wk_sheet ground = P.live.ground;
    vi state = load_run(scratch, texel_index(ground, TEXEL_STATE, column, row));
    vi index = texel_index(ground, TEXEL_RADIANCE, column, row);
    vf x = offset_x(state);
    vf y = offset_y(state);
    vi beside = pick_i(x > 0.0f, load_run(scratch, index - 1), load_run(scratch, index + 1));
    vi over = pick_i(y > 0.0f, load_run(scratch, index - ground.stride),
                     load_run(scratch, index + ground.stride));
    vm has_beside = both(beside != 0, both(column > 0, column < ground.columns - 1));
    vm has_over = both(over != 0, both(row > 0, row < ground.rows - 1));
    x = pick(has_beside, vmin(vabs(x), 0.5f), 0.0f);
    y = pick(has_over, vmin(vabs(y), 0.5f), 0.0f);
    vf corner = 0.5f * x * y;
    v3 sum =
        add_radiance(grey(splat(0.0f)), load_run(scratch, index), 1.0f - x - y + 2.0f * corner);
    return add_radiance(add_radiance(sum, beside, x - corner), over, y - corner);
}

STRUCT(composite)
{
    v3 radiance;
    v3 of_host;
    vi end;
};

FN composite composite_at(vi column, vi row)
{
    composite c;
    c.end = load_run(scratch, P.live.ends_first + row * P.live.ground.stride + column);
    veiling v = sky_before(column, row, c.end & -16);
    vm is_ours = both(c.end != 0, (c.end & 1) == 0);
    c.radiance = v.radiance;
    c.of_host = pick3(is_ours, grey(splat(0.0f)), v.of_ground);
    if (some(is_ours))
        c.radiance = pick3(is_ours, add(c.radiance, multiply(v.of_ground, ground_in(column, row))),
                           c.radiance);
    return c;
}

/* The short way, for colour alone with nothing to lay over it. */
FN void compose_colour(vi column, vi row)
{
    v3 radiance = composite_at(column, row + P.view.band_top).radiance;
    store_run(picture, picture_index(PLANE_COLOUR, column, row),
              colour_word(radiance, column, row));
}

/* Likewise for a host. */
FN void compose_hosted(vi column, vi row)
{
    composite c = composite_at(column, row + P.view.band_top);
    store_hosted(column, row + P.view.band_top, c.radiance, c.of_host);
}

FN void store_in_row(int plane, vi column, vi row, v3 colour)
{
    store_run_f(picture, picture_index(plane, column, row), colour.x);
    store_run_f(picture, picture_index(plane + 1, column, row), colour.y);
    store_run_f(picture, picture_index(plane + 2, column, row), colour.z);
}

/* Fills a band as its samples would have. */
FN void compose_band(vi column, vi row)
{
    composite c = composite_at(column, row + P.view.band_top);
    store_in_row(PLANE_RADIANCE, column, row, c.radiance);
    store_run_f(picture, picture_index(PLANE_WEIGHT, column, row), splat(1.0f));
    store_run_f(picture, picture_index(PLANE_DEPTH, column, row),
                distance_at_m(camera_ray(to_float(column), to_float(row)), nearness_of(c.end)));
    if (is_hosted(HOST_FRAME))
        store_in_row(PLANE_OF_HOST, column, row, c.of_host);
}

/* A few pixels, as planes at the start of `picture`, for the exposure. */
FN void compose_meter(vi column, vi row)
{
    int columns = P.live.meter_size[0];
    int rows = P.live.meter_size[1];
    vf x = (to_float(column) + 0.5f) * (scalar_float(P.view.width) / scalar_float(columns));
    vf y = (to_float(row) + 0.5f) * (scalar_float(P.view.height) / scalar_float(rows));
    v3 radiance = composite_at(to_int(x), to_int(y)).radiance;
    vi index = row * columns + column;
    store_f(picture, index, radiance.x);
    store_f(picture, index + columns * rows, radiance.y);
    store_f(picture, index + 2 * columns * rows, radiance.z);
}

#endif
