/* Moves the last frame's samples to where the camera and the wind have taken them. Each texel looks
 * back for the sample that lands nearest to it. */
#ifndef WK_KERNELS_LIVE_MOVE_H
#define WK_KERNELS_LIVE_MOVE_H

#include "kernels/clouds/surface.h"
#include "kernels/common/noise.h"
#include "kernels/live/texel.h"
#include "kernels/view/hosted.h"

/* A sample that lands farther off than this, in texels, is only stretched over a gap; and past
 * the second, it is not used. */
#define FAIR_OFFSET 0.95f
#define WORST_OFFSET 2.2f
#define AGE_PER_STRETCH 100.0f

/* Nor is a worn one past this at the picture's edge, or a slow turn would draw it into a streak. */
#define WORST_WORN_OFFSET 1.1f

/* What is seen of a thing changes as the eye moves past it: this, for each radian. */
#define AGE_PER_PARALLAX 300.0f
#define MOST_PARALLAX_RAD 0.25f

/* The air along two rays differs if their ends are this many times as far. */
#define END_RATIO 1.15f
#define AGE_OF_WRONG_END 20.0f

/* Where a texel's direction was in the last frame. */
STRUCT(bearing)
{
    vf x;
    vf y;
    vf ahead; /* its depth then, for a depth of 1 now */
};

FN bearing bearing_of(vi column, vi row)
{
    v3 h =
        add_scaled(add_scaled(triple_of(P.live.back[2]), triple_of(P.live.back[1]), to_float(row)),
                   triple_of(P.live.back[0]), to_float(column));
    bearing b;
    b.ahead = h.z;
    vf per_depth = 1.0f / vmax(h.z, 0.01f);
    b.x = pick(h.z > 0.01f, h.x * per_depth, -100.0f);
    b.y = h.y * per_depth;
    return b;
}

/* Where a point on that bearing was, and by how much of its depth the eye has come nearer. */
FN v3 origin_of(bearing b, vi word, int drifts)
{
    v3 parallax = triple_of(P.live.parallax[0]);
    for (int i = 1; i <= drifts * P.medium.layer_count; i++)
        parallax = pick3((word & 15) == i, triple_of(P.live.parallax[i]), parallax);
    vf nearness = nearness_of(word);
    return v3_of(b.x + nearness * (parallax.x - b.x * parallax.z),
                 b.y + nearness * (parallax.y - b.y * parallax.z), nearness * parallax.z);
}

#define load_former(sheet, plane, at, step)                                                        \
    load_window(scratch, (sheet).former_first + (plane) * (sheet).plane_words + (step), at)

FN window former_near(wk_sheet sheet, vf x, vf y, float margin)
{
    return window_near(sheet, sheet.former_columns, sheet.former_rows, x, y, margin);
}

/* A sample of the last frame, as it lands in a texel. */
STRUCT(arrival)
{
    vi state;
    vi nearness;
    vi radiance;
    vi of_ground;
    vi end;
    vf x; /* from the texel's centre */
    vf y;
    vf approach;
    vf miss;
};

/* `guess` is a word of nearness, and `about` a state, from near the sample. */
FN arrival arrival_by(wk_sheet sheet, int is_sky, bearing b, vi guess, vi about)
{
    v3 from = origin_of(b, guess, is_sky);
    vf x = vclamp(vfloor(from.x - offset_x(about) + 0.5f), 0.0f,
                  scalar_float(sheet.former_columns - 1));
    vf y =
        vclamp(vfloor(from.y - offset_y(about) + 0.5f), 0.0f, scalar_float(sheet.former_rows - 1));
    window at = window_at(to_int(x), to_int(y), sheet.stride);
    arrival a;
    a.state = load_former(sheet, TEXEL_STATE, at, 0);
    a.nearness = load_former(sheet, TEXEL_NEARNESS, at, 0);
    a.radiance = load_former(sheet, TEXEL_RADIANCE, at, 0);
    a.of_ground = a.end = splat_i(0);
    if (is_sky != 0) {
        a.of_ground = load_former(sheet, TEXEL_OF_GROUND, at, 0);
        a.end = load_former(sheet, TEXEL_END, at, 0);
    }
    from = origin_of(b, a.nearness, is_sky);
    a.x = x + offset_x(a.state) - from.x;
    a.y = y + offset_y(a.state) - from.y;
    a.approach = from.z;
    a.miss = vmax(vabs(a.x), vabs(a.y));
    return a;
}

FN arrival better_of(arrival a, arrival b, vm may_change)
{
    vm wins = both(may_change, b.miss < a.miss);
    a.state = pick_i(wins, b.state, a.state);
    a.nearness = pick_i(wins, b.nearness, a.nearness);
    a.radiance = pick_i(wins, b.radiance, a.radiance);
    a.of_ground = pick_i(wins, b.of_ground, a.of_ground);
    a.end = pick_i(wins, b.end, a.end);
    a.x = pick(wins, b.x, a.x);
    a.y = pick(wins, b.y, a.y);
    a.approach = pick(wins, b.approach, a.approach);
    a.miss = pick(wins, b.miss, a.miss);
    return a;
}

/* What lay about the place that a texel came from. */
STRUCT(neighbourhood)
{
    vi state;
    vi middle; /* words of nearness, which sort as their numbers do */
    vi nearest;
};

FN neighbourhood look_back(wk_sheet sheet, int is_sky, bearing b, row_span here)
{
    v3 from = origin_of(
        b, load_span(scratch, sheet.former_first + TEXEL_NEARNESS * sheet.plane_words, here),
        is_sky);
    window at = former_near(sheet, from.x, from.y, 1.0f);
    neighbourhood n;
    n.state = load_former(sheet, TEXEL_STATE, at, 0);
    n.middle = load_former(sheet, TEXEL_NEARNESS, at, 0);
    n.nearest = vmax_i(vmax_i(load_former(sheet, TEXEL_NEARNESS, at, -1),
                              load_former(sheet, TEXEL_NEARNESS, at, 1)),
                       vmax_i(load_former(sheet, TEXEL_NEARNESS, at, -sheet.stride),
                              load_former(sheet, TEXEL_NEARNESS, at, sheet.stride)));
    n.nearest = vmax_i(n.nearest, n.middle);
    return n;
}

/* The nearest thing about comes first, so that an edge advances over what is behind it. */
FN arrival find_arrival(wk_sheet sheet, int is_sky, bearing b, neighbourhood n)
{
    arrival a = arrival_by(sheet, is_sky, b, n.nearest, n.state);
    vm off = a.miss > 0.6f;
    if (some(off))
        a = better_of(a, arrival_by(sheet, is_sky, b, n.middle, a.state), off);
    return a;
}

FN vi moved_nearness(vi word, bearing b, vf approach)
{
    return nearness_word(
        vclamp(nearness_of(word) * b.ahead / vmax(1.0f - approach, 0.1f), 0.0f, 100.0f), word & 15);
}

#define store_here(sheet, plane, word)                                                             \
    store_span(scratch, (sheet).first + (plane) * (sheet).plane_words, here, word)

FN vm was_in_view(wk_sheet sheet, bearing b)
{
    return both(vmin(b.x, b.y) > 0.0f, both(b.x < scalar_float(sheet.former_columns - 1),
                                            b.y < scalar_float(sheet.former_rows - 1)));
}

FN void settle_in(wk_sheet sheet, row_span here, bearing b, arrival a, vf wear)
{
    texel_state s = state_of(a.state);
    s.x = a.x * P.live.zoom;
    s.y = a.y * P.live.zoom;
    wear += AGE_PER_STRETCH * vmax(a.miss - FAIR_OFFSET, 0.0f) +
            AGE_PER_PARALLAX * P.live.travel_m * nearness_of(a.nearness);
    /* Ages are whole numbers, so fractions come by turns. */
    vf turn = vfract(splat(0.618034f * scalar_float(P.live.frame & 1023)));
    vf worst = pick(either(s.age < AGE_PER_STRETCH, was_in_view(sheet, b)), WORST_OFFSET,
                    WORST_WORN_OFFSET);
    s.age = vmax(s.age, vmin(s.age + wear + turn, OLD_AGE));
    s.age = pick(
        both(both(P.live.travel_m * nearness_of(a.nearness) < MOST_PARALLAX_RAD, a.miss < worst),
             wear < NO_AGE),
        s.age, NO_AGE);
    store_here(sheet, TEXEL_STATE, state_word(s));
    store_here(sheet, TEXEL_NEARNESS, moved_nearness(a.nearness, b, a.approach));
    store_here(sheet, TEXEL_RADIANCE, a.radiance);
}

FN void move_ground(vi column, vi row)
{
    row_span here = span_at(row * P.live.ground.stride + column);
    bearing b = bearing_of(column, row);
    neighbourhood n = look_back(P.live.ground, 0, b, here);
    if (some(either(n.nearest != 0, unless(ALL_LANES, was_in_view(P.live.ground, b))))) {
        settle_in(P.live.ground, here, b, find_arrival(P.live.ground, 0, b, n),
                  vsqrt(splat(P.live.ageing)));
        return;
    }
    /* With no ground about, any texel will do. */
    texel_state s = state_of(n.state);
    s.x = vfract(s.x - b.x + 0.5f) - 0.5f;
    s.y = vfract(s.y - b.y + 0.5f) - 0.5f;
    s.age = vmax(s.age, vmin(s.age + 1.0f, OLD_AGE));
    store_here(P.live.ground, TEXEL_STATE, state_word(s));
    store_here(P.live.ground, TEXEL_NEARNESS, splat_i(0));
    store_here(P.live.ground, TEXEL_RADIANCE, splat_i(0));
}

/* For a host's frame, once the ground has been traced. */
FN void join_ends(vi column, vi row)
{
    ray r = camera_ray(to_float(column), to_float(row));
    vf ground_m = splat(FAR_M);
    if (!is_hosted(HOST_GROUND))
        ground_m = distance_at_m(
            r, nearness_of(
                   load_run(scratch, texel_index(P.live.ground, TEXEL_NEARNESS, column, row))));
    vf host_m =
        host_depth_m(r, clamp_index(column, P.view.width - 1), clamp_index(row, P.view.height - 1));
    vf end_m = with_host_m(r, ground_m, host_m);
    store_run(scratch, P.live.ends_first + row * P.live.ground.stride + column,
              nearness_word(nearness_at(r, end_m), pick_i(is_hosts(end_m, host_m), 1, 0)));
}

/* The nearest and the farthest end among the corner pixels of a texel of the sky. */
STRUCT(end_range)
{
    vi nearest;
    vi farthest;
};

FN end_range ends_in(vi column, vi row)
{
    int shift = P.live.sky.shift;
    int stride = P.live.ground.stride;
    int apart = (1 << shift) - 1;
    window at = window_at(vmin_i(column << shift, P.live.ground.columns - 1 - apart),
                          vmin_i(row << shift, P.live.ground.rows - 1 - apart), stride);
    end_range e;
    e.nearest = e.farthest = load_window(scratch, P.live.ends_first, at);
    for (int i = 1; i < 4 && shift > 0; i++) {
        vi end =
            load_window(scratch, P.live.ends_first + ((i & 1) + (i >> 1) * stride) * apart, at);
        e.nearest = vmax_i(e.nearest, end);
        e.farthest = vmin_i(end, e.farthest);
    }
    return e;
}

FN vm ends_among(vi end, end_range e)
{
    return both(closeness(end) < END_RATIO * closeness(e.nearest),
                END_RATIO * closeness(end) > closeness(e.farthest));
}

FN v3 former_even(int plane, between at)
{
    vf channels[3];
    for (int c = 0; c < 3; c++) {
        pair near = load_pair(scratch, even_plane(plane + c) + at.index);
        pair far = load_pair(scratch, even_plane(plane + c) + at.index + P.live.sky.stride);
        channels[c] = bilinear(as_float, near, far, at);
    }
    return xyz_of(channels);
}

/* When texels become smaller, copies of one sample would show as squares. Away from edges, they
 * take what the last frame showed there. */
FN arrival enlarged(arrival a, bearing b)
{
    v3 from = origin_of(b, a.nearness, 1);
    vf x = vclamp(from.x, 0.0f, scalar_float(P.live.sky.former_columns) - 1.001f);
    vf y = vclamp(from.y, 0.0f, scalar_float(P.live.sky.former_rows) - 1.001f);
    between at;
    at.index = to_int(y) * P.live.sky.stride + to_int(x);
    at.x = vfract(x);
    at.y = vfract(y);
    v3 radiance = former_even(0, at);
    vm is_smooth = radiance.x >= 0.0f;
    a.radiance = pick_i(is_smooth, radiance_word(radiance), a.radiance);
    a.of_ground = pick_i(both(is_smooth, a.end > 0), shares_word(former_even(3, at)), a.of_ground);
    a.x = pick(is_smooth, 0.0f, a.x);
    a.y = pick(is_smooth, 0.0f, a.y);
    return a;
}

/* Clouds slide behind ridges, and a host's objects move as they please. A sample whose ray ended
 * elsewhere gives way to the one that moved as the end did. */
FN void move_sky(vi column, vi row)
{
    bearing b = bearing_of(column, row);
    row_span here = span_at(row * P.live.sky.stride + column);
    neighbourhood n = look_back(P.live.sky, 1, b, here);
    arrival a = find_arrival(P.live.sky, 1, b, n);
    end_range e = ends_in(column, row);
    vm astray = unless(ALL_LANES, ends_among(a.end, e));
    vf wear = splat(0.0f);
    if (some(astray)) {
        arrival other = arrival_by(P.live.sky, 1, b, e.nearest & -16, a.state);
        a.miss += pick(astray, 4.0f, 0.0f);
        a = better_of(a, other, both(astray, ends_among(other.end, e)));
        astray = unless(ALL_LANES, ends_among(a.end, e));
        a.miss = vmax(vabs(a.x), vabs(a.y));
        /* The sky must never show in front of something near, nor that in front of the sky. */
        vf ratio =
            vmax(closeness(a.end) / closeness(e.nearest), closeness(e.farthest) / closeness(a.end));
        vm is_glaring =
            both(ratio > 3.0f, vmax(closeness(a.end), closeness(e.nearest)) > 1.0f / 500.0f);
        wear = pick(astray, pick(is_glaring, NO_AGE, AGE_OF_WRONG_END), 0.0f);
    }
    if (P.live.zoom > 1.15f)
        a = enlarged(a, b);
    settle_in(P.live.sky, here, b, a, wear + P.live.ageing);
    store_here(P.live.sky, TEXEL_OF_GROUND, a.of_ground);
    store_here(P.live.sky, TEXEL_END,
               moved_nearness(a.end, b, nearness_of(a.end) * P.live.parallax[0].z));
}

#endif
