/* Traces the chosen blocks, and blends each new sample into its texel. */
#ifndef WK_KERNELS_RENEWAL_RENEW_H
#define WK_KERNELS_RENEWAL_RENEW_H

#include "kernels/live/choose.h"
#include "kernels/live/move.h"
#include "kernels/view/picture.h"

/* Until a texel has had two samples to compare. */
#define FIRST_UNREST 5.0f

/* Of samples that stand for four texels. */
#define SPARSE_AGE 150

/* In front of the ground, fainter cloud than this moves with the ground. */
#define LEAST_CARRYING_COVER 0.15f

#define load_texel(sheet, plane) load_square(scratch, texel_index(sheet, plane, column, row))
#define store_texel(sheet, plane, word)                                                            \
    store_square(scratch, texel_index(sheet, plane, column, row), word)

FN texel_state present_state(wk_sheet sheet, vi column, vi row)
{
    if (P.live.is_new != 0)
        return state_of(splat_i(255));
    return state_of(load_texel(sheet, TEXEL_STATE));
}

/* A block's new samples all lie as far off their centres as one of its old ones does. Samples that
 * were unevenly spaced would crowd each other out as they move. */
FN texel_state block_state(wk_sheet sheet, vi column, vi row)
{
    if (P.live.is_new != 0)
        return state_of(splat_i(0));
    int index = sheet.first + (first_lane(row) / LIVE_BLOCK * LIVE_BLOCK + 1) * sheet.stride +
                first_lane(column) / LIVE_BLOCK * LIVE_BLOCK + 1;
    texel_state s = state_of(splat_i(load_one(scratch, index)));
    s.x = pick(s.age < NO_AGE, s.x - vfloor(s.x + 0.5f), 0.0f);
    s.y = pick(s.age < NO_AGE, s.y - vfloor(s.y + 0.5f), 0.0f);
    return s;
}

FN ray texel_ray(wk_sheet sheet, texel_state block, vi column, vi row)
{
    float side = scalar_float(1 << sheet.shift);
    return camera_ray((to_float(column) + block.x + (0.5f + P.live.jitter[0])) * side - 0.5f,
                      (to_float(row) + block.y + (0.5f + P.live.jitter[1])) * side - 0.5f);
}

/* Roughly the lightness that a radiance is shown with, in steps of unrest. */
FN vf lightness(v3 radiance)
{
    vf exposed = luminance(multiply(radiance, xyz_of(P.view.gain)));
    return 230.0f * vsqrt(exposed / (exposed + 0.6f));
}

/* The share of a new sample that changes the picture by so much. Small changes are noise, to be
 * averaged; large ones are news, unless nothing has moved. */
FN vf new_share(texel_state s, texel_state block, vf change)
{
    vf news = splat(0.0f);
    if (P.live.is_still == 0)
        news = saturate(change * (1.0f / 40.0f) + s.age * (1.0f / 400.0f));
    news = vmax(news, smooth_step(0.25f, 0.75f, vmax(vabs(s.x - block.x), vabs(s.y - block.y))));
    return pick(s.age < NO_AGE, lerp(P.live.least_share, 1.0f, news), 1.0f);
}

FN vi renewed_state(texel_state s, texel_state block, vf change, vm is_dear)
{
    s.x = block.x;
    s.y = block.y;
    s.unrest = pick(s.age < NO_AGE, lerp(s.unrest, change, 0.6f) + 0.5f, FIRST_UNREST);
    s.age = splat(0.0f);
    s.is_dear = is_dear;
    return state_word(s);
}

FN void renew_ground(vi column, vi row)
{
    if (is_chosen(P.live.ground, column, row) == 0)
        return;
    column <<= P.live.is_sparse;
    row <<= P.live.is_sparse;
    texel_state block = block_state(P.live.ground, column, row);
    ray r = texel_ray(P.live.ground, block, column, row);
    vf ground_m = with_buildings_m(r, scenery_trace(r, splat(0.0f), ALL_LANES), ALL_LANES);
    vm is_met = ground_m < FAR_M;
    v3 fresh = grey(splat(0.0f));
    if (some(is_met)) {
        vf at_m = pick(is_met, ground_m, 0.0f);
        fresh = ground_radiance(r, at_m, pixel_width_m(at_m),
                                pixel_jitter(column, row, P.live.frame), is_met);
        fresh = pick3(is_met, fresh, grey(splat(0.0f)));
    }
    vi nearness = nearness_word(nearness_at(r, ground_m), splat_i(0));

    texel_state s = present_state(P.live.ground, column, row);
    vf change = splat(0.0f);
    if (P.live.is_new == 0) {
        v3 held = radiance_of(load_texel(P.live.ground, TEXEL_RADIANCE));
        vi held_nearness = load_texel(P.live.ground, TEXEL_NEARNESS);
        /* As seen through the last frame's sky, which may hide it. */
        wk_sheet sky = P.live.sky;
        window at =
            former_near(sky, to_float(column >> sky.shift), to_float(row >> sky.shift), 0.0f);
        v3 veil = radiance_of(load_former(sky, TEXEL_RADIANCE, at, 0));
        v3 clear = shares_of(load_former(sky, TEXEL_OF_GROUND, at, 0));
        change = vabs(lightness(add(veil, multiply(clear, fresh))) -
                      lightness(add(veil, multiply(clear, held))));
        vf share = new_share(s, block, change);
        /* At an edge the sample may have met something else. In a still view that is chance. */
        vm is_other = vmax(closeness(nearness), closeness(held_nearness)) >
                      END_RATIO * vmin(closeness(nearness), closeness(held_nearness));
        vm is_kept = both(is_other, both(splat_i(P.live.is_still) != 0, s.age < NO_AGE));
        change = pick(is_other, 0.5f * MOST_UNREST, change);
        share = pick(is_kept, 0.0f, pick(is_other, 1.0f, share));
        nearness = pick_i(is_kept, held_nearness, nearness);
        fresh = lerp3(held, fresh, share);
    }
    vi state = renewed_state(s, block, change, is_met) + P.live.is_sparse * SPARSE_AGE;
    vi radiance = pick_i(nearness > 0, radiance_word(fresh), 0);
    for (int i = 0; i < 1 + 3 * P.live.is_sparse; i++) {
        store_texel(P.live.ground, TEXEL_STATE, state);
        store_texel(P.live.ground, TEXEL_NEARNESS, nearness);
        store_texel(P.live.ground, TEXEL_RADIANCE, radiance);
        column ^= 1;
        row += i & 1;
    }
}

FN void renew_sky(vi column, vi row)
{
    if (P.live.renews_sky == 0 && is_chosen(P.live.sky, column, row) == 0)
        return;
    /* By turns, so that a pixel on either side of an edge has a texel like itself close by. */
    end_range e = ends_in(column, row);
    vi end = pick_i(((column ^ row) & 1) == 0, e.nearest, e.farthest) & -16;
    texel_state block = block_state(P.live.sky, column, row);
    ray r = texel_ray(P.live.sky, block, column, row);
    sighting sight = radiance_along(r, splat(0.0f), distance_at_m(r, nearness_of(end)),
                                    pixel_jitter(column, row, P.live.frame), ALL_LANES);
    vm is_carried = sight.cover > pick(end > 0, LEAST_CARRYING_COVER, 0.0f);
    vi nearness =
        pick_i(is_carried, nearness_word(nearness_at(r, sight.bulk_m), sight.layer + 1), end);

    texel_state s = present_state(P.live.sky, column, row);
    vf change = splat(0.0f);
    if (P.live.is_new == 0) {
        v3 held = radiance_of(load_texel(P.live.sky, TEXEL_RADIANCE));
        v3 held_clear = shares_of(load_texel(P.live.sky, TEXEL_OF_GROUND));
        end_range own;
        own.nearest = own.farthest = end;
        change = vabs(lightness(sight.radiance) - lightness(held));
        vf share = pick(ends_among(load_texel(P.live.sky, TEXEL_END), own),
                        new_share(s, block, change), 1.0f);
        sight.radiance = lerp3(held, sight.radiance, share);
        sight.of_ground = lerp3(held_clear, sight.of_ground, share);
    }
    store_texel(P.live.sky, TEXEL_STATE,
                renewed_state(s, block, change, either(end == 0, sight.cover > 0.0f)));
    store_texel(P.live.sky, TEXEL_NEARNESS, nearness);
    store_texel(P.live.sky, TEXEL_RADIANCE, radiance_word(sight.radiance));
    store_texel(P.live.sky, TEXEL_OF_GROUND, shares_word(sight.of_ground));
    store_texel(P.live.sky, TEXEL_END, end);
}

#endif
