/* Cloud along a ray. Finding cloud is cheap and lighting it is dear, so a ray's cloud is gathered
 * into a few pieces, and each is then lit once, at the middle of what the eye sees of it. */
#ifndef WK_KERNELS_VIEW_PIECES_H
#define WK_KERNELS_VIEW_PIECES_H

#include "kernels/clouds/lone_volume.h"
#include "kernels/light/phase.h"

#define MOST_PIECES 8
#define MOST_CLOUD_STEPS 1500

/* A wisp that takes less of a pixel than this is lit as the cloud behind it is. */
#define LEAST_WEIGHT 0.012f

/* A ray ends when the eye sees less than this of what is behind. */
#define FAINTEST 0.005f

STRUCT(piece)
{
    vf weight; /* its share of the pixel; 0 if there is none */
    vf t_m;
    vf depth; /* unscaled, from the eye */
    vi layer;
};

STRUCT(cloud_view)
{
    piece pieces[MOST_PIECES]; /* from near to far */
    int count;                 /* no lane has more; the rest are unset */
    vf depth;                  /* unscaled, as far as the ray went */
    vf seen;                   /* the scaled transmittance */
    vf start_m;                /* where the first cloud began */
};

/* What little shows through cloud may be walked coarsely. */
FN vf view_haste(vf seen)
{
    return P.view.coarseness * (3.0f - 2.0f * seen);
}

FN pace view_pace(vf t_m, vf seen, vf jitter)
{
    pace how;
    how.width_m = cloud_detail_m(t_m);
    vf haste = view_haste(seen);
    how.least_m = haste * (vmin(0.8f + 0.02f * t_m, 5.0f) + 2.0f * how.width_m);
    how.most_depth = 1.8f * haste;
    how.stride = 0.75f + 0.5f * jitter;
    return how;
}

FN piece no_piece(void)
{
    piece none;
    none.weight = splat(0.0f);
    none.t_m = splat(0.0f);
    none.depth = splat(0.0f);
    none.layer = splat_i(0);
    return none;
}

/* Rays in `glaring` have the sun behind them, which shows through far more cloud. */
FN cloud_view gather_pieces(ray r, vf from_m, vf end_m, vm glaring, vf jitter, vm live)
{
    cloud_view view;
    view.count = 0;
    view.depth = splat(0.0f);
    view.seen = splat(1.0f);
    view.start_m = splat(FAR_M);
    if (P.medium.layer_count == 0 || !some(live))
        return view;

    cloud_walk walk = walk_from(from_m);
    walk.is_view = 1;
    crossing box = no_crossing();
    if (is_lone_volume()) {
        box = crossing_of(r, from_m, end_m);
        walk.next_m = next_inside_m(box, box.inside.from_m);
        live = both(live, walk.next_m < FAR_M);
    }
    piece open = no_piece();
    vf placed = splat(0.0f); /* the part of its weight that t_m and depth are the means of */
    vf last_m = splat(FAR_M);
    vi slot = splat_i(0);
    vm unfinished = live;
    vi steps = splat_i(0);
    while (some(unfinished)) {
        /* Rays that have run ahead wait for the rest, so that a packet is in few layers at once. */
        live = unfinished;
        if (!is_lone_volume()) {
            float hindmost_m = least_lane(pick(unfinished, walk.next_m, FAR_M));
            live = unless(live, walk.next_m > 1.08f * vabs(splat(hindmost_m)) + 200.0f);
        }
        steps += pick_i(live, 1, 0);
        pace how = view_pace(walk.t_m, view.seen, jitter);
        if (is_lone_volume())
            walk = cross_volume(walk, r, box, how, view_haste(view.seen), live);
        else
            walk = walk_on(walk, r, end_m, how, live);
        vm met = walk.depth > 0.0f;
        if (some(met)) {
            /* The last tenth of the light fades faster than it should, which ends the ray sooner
             * and yet leaves no edge where it ends. */
            vf haste = pick(glaring, 1.0f, vmax(3.0f - 20.0f * view.seen, 1.0f));
            vf depth = walk.depth * share_of(P.light.view_share, walk.layer) * haste;
            vf taken = view.seen * opacity_of(depth);
            taken = pick(view.seen - taken < FAINTEST, view.seen, taken);
            vf centre = stopping_point(depth);
            placed += taken;
            vf share = taken / vmax(placed, 1.0e-20f);
            open.weight += taken;
            open.t_m = lerp(open.t_m, walk.t_m - (1.0f - centre) * walk.length_m, share);
            open.depth = lerp(open.depth, view.depth + centre * walk.depth, share);
            open.layer = pick_i(met, walk.layer, open.layer);
            view.depth += walk.depth;
            view.seen -= taken;
            view.start_m = pick(met, vmin(view.start_m, walk.t_m - walk.length_m), view.start_m);
            /* Farther on, the light can no longer be taken for the same. */
            vf span_m = 150.0f + 0.04f * walk.t_m + 4.0f / (walk.extinction_per_m + 1.0e-3f);
            last_m = pick(met, vmin(last_m, walk.t_m + span_m), last_m);
        }
        vm more = walk_goes_on(walk, end_m);
        if (is_lone_volume())
            more = walk.next_m < FAR_M;
        more = both(more, view.seen > 0.0f);
        vm far = both(live, last_m < walk.next_m);
        /* A piece that spanned a gap would be lit in clear air, and outline a smooth cloud. */
        if (is_lone_volume())
            far = either(far, unless(live, met));
        vm heavy = open.weight > P.view.coarseness * (0.2f + 0.15f * view.seen + 0.1f * jitter);
        vm room = slot < MOST_PIECES - 1;
        vm done =
            either(both(unless(live, more), open.weight > 0.0f),
                   both(both(live, room), either(heavy, both(far, open.weight > LEAST_WEIGHT))));
        unfinished = unless(unfinished, unless(live, both(more, steps < MOST_CLOUD_STEPS)));
        placed = pick(both(far, open.weight < view.seen), 0.0f, placed);
        last_m = pick(far, FAR_M, last_m);
        if (!some(done))
            continue;
        if (some(both(done, slot == view.count))) {
            view.pieces[view.count] = no_piece();
            view.count++;
        }
        for (int k = 0; k < view.count; k++) {
            vm here = both(done, slot == k);
            view.pieces[k].weight = pick(here, open.weight, view.pieces[k].weight);
            view.pieces[k].t_m = pick(here, open.t_m, view.pieces[k].t_m);
            view.pieces[k].depth = pick(here, open.depth, view.pieces[k].depth);
            view.pieces[k].layer = pick_i(here, open.layer, view.pieces[k].layer);
        }
        slot = pick_i(done, slot + 1, slot);
        open.weight = pick(done, 0.0f, open.weight);
        placed = pick(done, 0.0f, placed);
        last_m = pick(done, FAR_M, last_m);
    }
    return view;
}

#endif
