/* Makes pixels from the two sheets. */
#ifndef WK_KERNELS_LIVE_COMPOSE_H
#define WK_KERNELS_LIVE_COMPOSE_H

#include "kernels/live/sky.h"
#include "kernels/view/develop.h"

#define load_ground(plane, step)                                                                   \
    load_span(scratch, P.live.ground.first + (plane)*P.live.ground.plane_words + (step), here)

/* A neighbour's share of a pixel at an edge falls to 0 at this distance. */
#define EDGE_REACH 1.3f

/* A texel's sample lies off its centre, so its neighbours on the other side make up for that. */
FN v3 ground_in(row_span here, vm is_inside)
{
    vi state = load_ground(TEXEL_STATE, 0);
    vf x = offset_x(state);
    vf y = offset_y(state);
    vi beside = pick_i(x > 0.0f, load_ground(TEXEL_RADIANCE, -1), load_ground(TEXEL_RADIANCE, 1));
    vi over = pick_i(y > 0.0f, load_ground(TEXEL_RADIANCE, -P.live.ground.stride),
                     load_ground(TEXEL_RADIANCE, P.live.ground.stride));
    x = pick(both(is_inside, beside != 0), vmin(vabs(x), 0.5f), 0.0f);
    y = pick(both(is_inside, over != 0), vmin(vabs(y), 0.5f), 0.0f);
    vf corner = 0.5f * x * y;
    v3 sum = add_radiance(grey(splat(0.0f)), load_ground(TEXEL_RADIANCE, 0),
                          1.0f - x - y + 2.0f * corner);
    return add_radiance(add_radiance(sum, beside, x - corner), over, y - corner);
}

STRUCT(composite)
{
    v3 radiance;
    v3 of_host;
    vi end;
};

FN vm is_our_ground(vi end)
{
    return both(end != 0, (end & 1) == 0);
}

FN composite over_end(veiling v, vi end, v3 ground)
{
    vm is_ours = is_our_ground(end);
    composite c;
    c.radiance = pick3(is_ours, add(v.radiance, multiply(v.of_ground, ground)), v.radiance);
    c.of_host = pick3(is_ours, grey(splat(0.0f)), v.of_ground);
    c.end = end;
    return c;
}

FN vf edge_weight(vi state, float x, float y)
{
    return vmax(EDGE_REACH - vabs(x + offset_x(state)), 0.0f) *
           vmax(EDGE_REACH - vabs(y + offset_y(state)), 0.0f);
}

/* A pixel on a ridge takes in what its neighbours on the other side show. A host's own edges are
 * left to the host. */
FN composite across_edge(vi column, vi row, row_span here, vm is_inside, vi end, v3 ground)
{
    vf alike = edge_weight(load_ground(TEXEL_STATE, 0), 0.0f, 0.0f);
    vf unlike = splat(0.0f);
    vi other_end = end;
    vi other_ground = splat_i(0);
    for (int i = 0; i < 9 && !is_hosted(HOST_GROUND); i++) {
        int across = i % 3 - 1;
        int down = i / 3 - 1;
        int step = across + down * P.live.ground.stride;
        if (i == 4)
            continue;
        vi other = load_span(scratch, P.live.ends_first + step, here);
        vf weight = pick(
            both(is_inside, ((end | other) & 1) == 0),
            edge_weight(load_ground(TEXEL_STATE, step), scalar_float(across), scalar_float(down)),
            0.0f);
        vm differs =
            both(weight > 0.0f, vmax(closeness(end), closeness(other)) >
                                    EDGE_END_RATIO * vmin(closeness(end), closeness(other)));
        alike += pick(differs, 0.0f, weight);
        unlike += pick(differs, weight, 0.0f);
        other_end = pick_i(differs, other, other_end);
        other_ground = pick_i(differs, load_ground(TEXEL_RADIANCE, step), other_ground);
    }
    composite c = over_end(sky_at_edge(column, row, end & -16), end, ground);
    if (!some(unlike > 0.0f))
        return c;
    composite beyond =
        over_end(sky_at_edge(column, row, other_end & -16), other_end, radiance_of(other_ground));
    vf share = unlike / vmax(alike + unlike, 1.0e-6f);
    c.radiance = lerp3(c.radiance, beyond.radiance, share);
    c.of_host = lerp3(c.of_host, beyond.of_host, share);
    return c;
}

FN composite composite_at(vi column, vi row)
{
    row_span here = span_at(row * P.live.ground.stride + column);
    vi end = load_span(scratch, P.live.ends_first, here);
    sky_place place = sky_place_of(column, row);
    veiling v;
    v.radiance = even_at(0, place);
    v.of_ground = grey(splat(0.0f));
    v3 ground = v.of_ground;
    vm is_inside = both(vmin_i(column, row) > 0,
                        both(column < P.live.ground.columns - 1, row < P.live.ground.rows - 1));
    if (some(end != 0) || is_hosted(HOST_FRAME))
        v.of_ground = even_at(3, place);
    if (some(is_our_ground(end)))
        ground = ground_in(here, is_inside);
    composite c = over_end(v, end, ground);
    vm at_edge = v.radiance.x < 0.0f;
    if (some(at_edge)) {
        composite exact = across_edge(column, row, here, is_inside, end, ground);
        c.radiance = pick3(at_edge, exact.radiance, c.radiance);
        c.of_host = pick3(at_edge, exact.of_host, c.of_host);
    }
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
