/* Single trees, wherever pixels are small enough to show them. Each cell of a lattice may hold
 * one; its rows wind and are shifted at random, or they would show as alleys. They belong to the
 * picture: passes show the bare ground. */
#ifndef WK_KERNELS_TERRAIN_TREES_H
#define WK_KERNELS_TERRAIN_TREES_H

#include "kernels/map/drape.h"
#include "kernels/terrain/trace.h"
#include "kernels/terrain/woods.h"
#include "kernels/view/camera.h"

#define TREE_OCTAVE 3
#define TREE_CELL_M 8.0f

/* Trees sink into the painted canopy as pixels grow to this width. */
#define TREELESS_PIXEL_M 8.5f

FN vf trees_shown(vf width_m)
{
    return smooth_step(TREELESS_PIXEL_M, 0.55f * TREELESS_PIXEL_M, width_m);
}

#define FLAT_ARABLE arable_share(splat(P.terrain.lowest_m), splat(0.0f), splat(0.0f))

FN vf flat_woodiness(v3 p, vf footprint_m)
{
    p.z = splat(P.terrain.lowest_m);
    return woodiness(p, splat(0.0f), splat(0.5f), FLAT_ARABLE, footprint_m);
}

FN vf flat_woods(vf woody)
{
    return woods_share(woody, FLAT_ARABLE);
}

/* The cell that holds a point. */
STRUCT(plot)
{
    vf x; /* of the point in the cell, from 0 to 1 */
    vf y;
    vf winding; /* the rate of y along x */
    vf room_m;  /* from the trunk to the nearest side */
    vu hash;
    v3 foot;    /* of the trunk */
    vf woods;   /* as in traits */
    vf empty_m; /* there is no tree within this distance */
};

#define WINDING_TURNS_PER_M (1.0f / 107.0f)
#define WINDING_M 6.0f

FN vf winding_turns(vf x_m)
{
    return x_m * WINDING_TURNS_PER_M + vfract(splat(P.terrain.nest.eye_x_m * WINDING_TURNS_PER_M));
}

FN plot plot_at(v3 p)
{
    vf turns = winding_turns(p.x);
    p.y += WINDING_M * sin_turns(turns);
    lattice at = lattice_at(p, splat_i(TREE_OCTAVE), SALT_TREES);
    vf row = vfloor(at.y);
    vi from_anchor = to_int(row + vfloor(splat(P.terrain.nest.eye_y_m * (1.0f / TREE_CELL_M))));
    at.x += random_part(scramble(to_unsigned(from_anchor)), 0);
    plot here;
    here.x = vfract(at.x);
    here.y = at.y - row;
    here.hash = cell_hash(at, vfloor(at.x), row);
    here.winding = (2.0f * PI * WINDING_TURNS_PER_M * WINDING_M) * cos_turns(turns);
    vf right = 0.4f * random_part(here.hash, 0) - 0.2f;
    vf up = 0.4f * random_part(here.hash, 1) - 0.2f;
    here.room_m = (0.5f - vmax(vabs(right), vabs(up))) * TREE_CELL_M;
    here.foot = xyz(p.x + (0.5f + right - here.x) * TREE_CELL_M,
                    p.y + (0.5f + up - here.y) * TREE_CELL_M, P.terrain.lowest_m);
    here.foot.y -= WINDING_M * sin_turns(winding_turns(here.foot.x));
    if (TERRAIN_IS_FLAT) {
        vf woody = flat_woodiness(here.foot, splat(0.0f));
        here.woods = flat_woods(woody);
        /* Far off, a ray along the ground must not spend its steps on open fields. */
        here.empty_m =
            pick(woody > 0.0f, 0.0f, 0.025f * (vabs(p.x) + vabs(p.y)) - woody * WOODS_FADE_M);
    } else {
        between ground = terrain_between(here.foot, terrain_level(here.foot));
        here.foot.z = height_between(ground);
        here.woods = unpack_traits(load_i(terrain_extra, ground.index)).woods;
        here.empty_m = pick(here.woods > 0.0f, 0.0f, 2.0f * TREE_CELL_M);
    }
    here.woods *= outside_glade(here.foot);
    return here;
}

FN vm has_tree(plot here)
{
    return random_part(here.hash, 2) < 0.94f * here.woods;
}

/* At a depth u below its top, a crown's radius squared is u * (taper * u + dome_m). */
STRUCT(tree)
{
    vf height_m;
    vf taper;
    vf dome_m;
    vm broadleaf;
    vf tint; /* from 0 to 1 */
};

/* Trees are stunted near the tree line. */
FN vf tallest_m(vf ground_m, vf shown)
{
    vf vigour = smooth_step(-350.0f, 500.0f, P.terrain.climate.tree_line_m - ground_m);
    return TALLEST_TREE_M * (0.35f + 0.65f * vigour) * shown;
}

FN tree tree_in(plot here, vf shown)
{
    vu hash = scramble(here.hash);

    vf age = saturate(0.7f + 0.9f * stand_age(here.foot, splat(0.0f)));
    vf size =
        (0.4f + 0.6f * random_part(hash, 0)) * (0.55f + 0.45f * age) * (0.65f + 0.35f * here.woods);
    tree t;
    t.broadleaf = random_part(hash, 1) < broadleaf_share(here.foot);
    vf radius_m =
        pick(t.broadleaf, here.room_m + 0.6f,
             vmin(1.7f + size * tallest_m(here.foot.z, splat(0.11f)), here.room_m + 1.6f));
    t.height_m = vmax(size * pick(t.broadleaf, 0.58f, 1.0f) * tallest_m(here.foot.z, shown), 0.1f);
    vf slender = square(radius_m / t.height_m);
    t.taper = slender * pick(t.broadleaf, -3.4f, 0.8f);
    t.dome_m = slender * t.height_m * pick(t.broadleaf, 3.6f, 0.2f);
    t.tint = random_part(hash, 2);
    return t;
}

/* How far past p a ray enters a crown; FAR_M if it does not. The crown's girth varies with where
 * the ray passes the trunk, which frays its outline into boughs. */
FN vf crown_entry_m(plot here, tree t, v3 p, v3 direction)
{
    vf x = p.x - here.foot.x;
    vf y = p.y - here.foot.y;
    vf u = here.foot.z + t.height_m - p.z;
    vf level_squared = square(direction.x) + square(direction.y);
    vf toward = x * direction.x + y * direction.y;
    vf passing_m = u + direction.z * toward / vmax(level_squared, 0.1f);
    vf aside_m = x * direction.y - y * direction.x;
    vf boughs = keyed_noise(0.7f * aside_m, 0.7f * passing_m, here.hash).value;
    vf girth = 1.0f + boughs * pick(t.broadleaf, 0.9f, 1.3f);
    vf taper = t.taper * girth;
    vf dome_m = t.dome_m * girth;

    vf a = level_squared - taper * square(direction.z);
    vf b = toward + direction.z * (taper * u + 0.5f * dome_m);
    vf c = x * x + y * y - u * (taper * u + dome_m);
    vf discriminant = b * b - a * c;
    vf divisor = vsqrt(vmax(discriminant, 0.0f)) - b;
    vf entry_m = c / pick(vabs(divisor) > 1.0e-6f, divisor, 1.0e-6f);
    vf depth_m = u - direction.z * entry_m;
    return pick(both(discriminant > 0.0f, both(depth_m > 0.0f, depth_m < t.height_m + 2.0f)),
                entry_m, FAR_M);
}

/* The distance to the first tree in a stretch of a ray; FAR_M for none. Pixels are width_m plus
 * `widening` times the distance wide. */
FN vf tree_walk(ray r, stretch part, vf width_m, float widening, int most_steps, vm live)
{
    vf per_x = TREE_CELL_M / vmax(vabs(r.direction.x), 1.0e-5f);

    vf closing = 1.0f / vmax(0.9f - r.direction.z, 0.5f);
    vf t_m = part.from_m;
    vf clear_m = t_m;
    vf hit_m = splat(FAR_M);
    live = both(live, t_m < part.to_m);
    for (int i = 0; i < most_steps && some(live); i++) {
        v3 p = along(r, pick(live, t_m, 0.0f));
        plot here = plot_at(p);
        vf shown = trees_shown(width_m + widening * t_m);
        vf ahead_x = pick(r.direction.x > 0.0f, 1.0f - here.x, here.x);
        vf northing = r.direction.y + here.winding * r.direction.x;
        vf per_y = TREE_CELL_M / vmax(vabs(northing), 1.0e-5f);
        vf ahead_y = pick(northing > 0.0f, 1.0f - here.y, here.y);
        vf exit_m = vmin(ahead_x * per_x, ahead_y * per_y);
        vf over_m = p.z - here.foot.z - tallest_m(here.foot.z, shown);
        vm wooded =
            both(both(live, has_tree(here)), over_m + vmin(r.direction.z, 0.0f) * exit_m < 2.0f);
        if (some(wooded)) {
            tree t = tree_in(here, shown);
            vf entry_m = crown_entry_m(here, t, p, r.direction);
            vf behind_m =
                vmin(vmin((1.0f - ahead_x) * per_x, (1.0f - ahead_y) * per_y), t_m - part.from_m);
            /* A crown that bulges out of its cell is cut off at the side. */
            vm hit =
                both(wooded, both(entry_m > (i > 0 ? -1.5f : 0.0f) - behind_m, entry_m < exit_m));
            if (uses(FEATURE_MAP) && some(hit))
                hit = unless(hit, is_cleared(here.foot, hit));
            entry_m = vmax(entry_m, 0.05f - behind_m);
            hit_m = pick(both(hit, t_m + entry_m < part.to_m), t_m + entry_m, hit_m);
            live = unless(live, hit);
        }
        /* Leaping by what the last step found, the next one need not wait for this one's reads. */
        vf next_m = vmax(t_m + exit_m + 0.8f, clear_m);
        clear_m = t_m + vmax(here.empty_m, (over_m - 0.5f * TREE_CELL_M) * closing);
        t_m = next_m;
        live = both(live, t_m < part.to_m);
    }
    return hit_m;
}

/* Enough to cross all the ground on which trees show. A ray that gave up sooner would disagree with
 * its pixel's later samples, which start farther on, and leave blocks along a wooded skyline. */
#define MOST_TREE_STEPS 2048

/* Like terrain_trace, but trees count too. */
FN vf scenery_trace(ray r, vf from_m, vm live)
{
    if (P.view.pixel_m >= TREELESS_PIXEL_M || P.light.is_ground_grey != 0)
        return terrain_trace(r, from_m, live);
    stretch part = stretch_below(r, splat(P.terrain.highest_m + TALLEST_TREE_M));
    part.from_m = vmax(part.from_m, from_m);
    vf onset_per_m = glade_distance(r.direction) / GLADE_M;
    if (!TERRAIN_IS_FLAT) {
        approach canopy = terrain_march(r, from_m, thin_feeler(TALLEST_TREE_M, onset_per_m), live);
        part.from_m = pick(canopy.hit_m < FAR_M, canopy.clear_m, FAR_M);
    }
    vf ground_m = terrain_trace(r, part.from_m, live);
    vf shown_m = (TREELESS_PIXEL_M - P.view.pixel_m) / vmax(splat(P.view.pixel_rad), 1.0e-8f);
    part.from_m = vmax(part.from_m, 0.9f / onset_per_m);
    part.to_m = vmin(vmin(part.to_m, ground_m), shown_m);
    return vmin(ground_m,
                tree_walk(r, part, splat(P.view.pixel_m), P.view.pixel_rad, MOST_TREE_STEPS, live));
}

/* 0 where a tree nearby hides the sun, else 1. */
FN vf tree_sunlight(v3 p, v3 sun, vf width_m, vm live)
{
    stretch part;
    part.from_m = splat(0.7f);
    part.to_m = 1.5f * TALLEST_TREE_M / vmax(sun.z, 0.1f);
    return pick(tree_walk(ray_from(p, sun), part, width_m, 0.0f, 8, live) < FAR_M, 0.0f, 1.0f);
}

#endif
