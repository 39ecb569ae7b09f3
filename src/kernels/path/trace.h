/* The path tracer's kernel. Whatever a lane follows, it takes the same kind of step, and it starts
 * its next sample as soon as one ends; so the lanes of a packet stay busy. */
#ifndef WK_KERNELS_PATH_TRACE_H
#define WK_KERNELS_PATH_TRACE_H

#include "kernels/path/collide.h"
#include "kernels/path/scatter.h"
#include "kernels/sky/tables.h"
#include "kernels/view/radiance.h"

/* Rare and costly work, at the ground and between samples, is done once in so many steps. */
#define ROUND_STEPS 4

/* Beams are sent just often enough that each carries this much of a sun of irradiance 1. The
 * dimmer or smoother the light that they are part of, the less it is. */
#define FIRST_AIR_QUANTUM 0.002f
#define THIN_QUANTUM 0.008f
#define CLOUD_QUANTUM 0.03f

/* A path that is weaker plays Russian roulette. */
#define FAINTEST_PATH 0.25f

FN vm has_role(vi role, int flag)
{
    return (role & flag) != 0;
}

FN walker play_roulette(walker w, vf faintest, vf u)
{
    vf strength = mean3(w.weight);
    vm plays = strength < faintest;
    w.weight = pick3(plays, scaled(w.weight, faintest / vmax(strength, 1.0e-30f)), w.weight);
    w.next = pick_i(strength <= u * faintest, NEXT_END, w.next);
    return w;
}

/* What the air and the Earth's bulk leave of the sun at a point. */
FN v3 sunlight_above_cloud(v3 p)
{
    if (P.air.is_vacuum != 0)
        return grey(sun_above_horizon(p.z, sun_height_at(p)));
    return daylight_at(p).sun;
}

/* The light that rays find where they leave the air. Only the eye's own see the sun, moon
 * and stars: for the others, beams and the backdrop have counted them. */
FN v3 light_beyond(walker w, vi role, vm escaped)
{
    v3 light = grey(splat(0.0f));
    vm lit = both(escaped, has_role(role, ROLE_BEAM));
    if (some(lit))
        light = pick3(lit, sunlight_above_cloud(w.origin), light);
    vm open = both(escaped, role == ROLE_PATH);
    if (some(open))
        light = pick3(open, backdrop_radiance(w.direction), light);
    vm direct = both(open, w.order == 0);
    if (some(direct))
        light = add(light, celestial_radiance(w.direction, direct));
    return multiply(light, w.weight);
}

FN vf quantum_of(walker w, vm in_cloud)
{
    return thrift_of(w) * pick(w.order == 0, pick(in_cloud, THIN_QUANTUM, FIRST_AIR_QUANTUM),
                               pick(in_cloud, CLOUD_QUANTUM, THIN_QUANTUM));
}

/* Sends a beam from p in some lanes. The current walker has already collided there. */
FN tracer send_beams(tracer t, v3 sunlight, v3 p, vf quantum, dice d)
{
    t.path = pick_walker(t.role == ROLE_PATH, t.current, t.path);
    vf share = 1.0f / (1.0f + t.current.scouting);
    vf strength = mean3(sunlight) * share;
    vm sends = draw(d, DRAW_BEAM) * quantum < strength;
    if (!some(sends))
        return t;
    t.scout = pick_walker(t.role == ROLE_SCOUT, t.current, t.scout);
    v3 carried = scaled(sunlight, share * vmax(quantum / vmax(strength, 1.0e-20f), 1.0f));
    t.current = set_out(t.current, p, sun_direction_at(p), sends);
    t.current.weight = pick3(sends, carried, t.current.weight);
    t.current.next = pick_i(sends, NEXT_FLY, t.current.next);
    t.faintest = pick(sends, quantum, t.faintest);
    t.role = pick_i(sends, t.role | ROLE_BEAM, t.role);
    return t;
}

/* Returns from branches that have ended, and scatters. */
FN tracer go_on(tracer t, aim a, dice d)
{
    vm has_scouted = has_role(t.role, ROLE_SCOUT);
    vm to_scout = both(t.role == (ROLE_SCOUT | ROLE_BEAM), t.current.next == NEXT_END);
    if (some(to_scout)) {
        t.current = pick_walker(to_scout, t.scout, t.current);
        t.role = pick_i(to_scout, ROLE_SCOUT, t.role);
    }
    vm to_path = both(t.role != ROLE_PATH, t.current.next == NEXT_END);
    t.current = pick_walker(to_path, t.path, t.current);
    t.role = pick_i(to_path, ROLE_PATH, t.role);
    vm scatters = t.current.next >= 0;
    if (!some(scatters))
        return t;
    vm is_scout = t.role == ROLE_SCOUT;
    vf u = draw(d, DRAW_SCOUT);
    vm sets_out = both(unless(scatters, has_scouted), u < scout_chance(a, t.current));
    t.role = pick_i(sets_out, ROLE_SCOUT, t.role);
    vm aimed = either(sets_out, both(is_scout, u < REAIM_CHANCE));
    t.current = scatter(t.current, a, d, aimed, either(is_scout, sets_out));
    return t;
}

/* Lanes that have `landed` are on the ground; those that fly go on to their next point. */
FN tracer take_step(tracer t, aim a, vm landed)
{
    dice d = dice_of(t);
    t.draws = draws_after(d);
    walker w = t.current;
    vm is_beam = has_role(t.role, ROLE_BEAM);
    vm flies = w.next == NEXT_FLY;
    flight f = fly(w, is_beam, draw(d, DRAW_DISTANCE), flies);
    t.radiance = add(t.radiance, light_beyond(w, t.role, f.escaped));
    flies = unless(flies, f.escaped);
    w.t_m = pick(flies, f.t_m, w.t_m);
    w.next = pick_i(f.escaped, NEXT_END, pick_i(f.grounded, NEXT_WAIT, w.next));

    ray r = ray_from(w.origin, w.direction);
    v3 p = along(r, w.t_m);
    v3 axis = nearly_unit(v3_of(w.direction.x, w.direction.y, climb_along(r, w.t_m)));
    cloud_reading clouds = read_clouds(p, draw(d, DRAW_LAYER), flies);
    w.clear_m = pick(flies, clouds.clear_m, w.clear_m);
    collision c = collide(w, f, clouds, p, is_beam, draw(d, DRAW_EVENT));
    t.radiance = add_scaled(t.radiance, c.glow, pick(t.role == ROLE_PATH, 1.0f, 0.0f));
    if (!TERRAIN_IS_FLAT)
        c.sunlight = scaled(c.sunlight, terrain_shadow_at(p));
    if (some(landed)) {
        landing l = land(w, landed);
        vf facing = vmax(dot3(l.normal, sun_direction_at(p)), 0.0f) * l.sun_visibility;
        c.weight = pick3(landed, multiply(w.weight, l.albedo), c.weight);
        c.sunlight = pick3(landed, scaled(c.weight, facing * (1.0f / PI)), c.sunlight);
        c.next = pick_i(landed, NEXT_GROUND, c.next);
        w.scouting = pick(landed, 0.0f, w.scouting);
        p = pick3(landed, l.position, p);
        axis = pick3(landed, l.normal, axis);
    }

    w = set_out(w, p, axis, c.next >= 0);
    w.weight = c.weight;
    w.next = pick_i(both(c.next >= 0, w.order + 1 >= P.path.orders), NEXT_END, c.next);
    t.current = play_roulette(w, pick(is_beam, t.faintest, FAINTEST_PATH), draw(d, DRAW_ROULETTE));
    vf quantum = quantum_of(w, clouds.extinction_per_m > 0.0f);
    return go_on(send_beams(t, c.sunlight, p, quantum, d), a, d);
}

/* Traces the ground for walkers that wait for it. Those that still wait afterward are on it. */
FN walker find_ground(walker w, vm is_scout)
{
    vm untraced = both(w.next == NEXT_WAIT, w.ground_m < 0.0f);
    if (!TERRAIN_IS_FLAT && some(untraced)) {
        vf ground_m = terrain_trace(ray_from(w.origin, w.direction), w.t_m, untraced);
        w.ground_m = pick(untraced, ground_m, w.ground_m);
        w.next = pick_i(both(untraced, ground_m > w.t_m), NEXT_FLY, w.next);
    }
    w.next = pick_i(both(is_scout, w.next == NEXT_WAIT), NEXT_END, w.next);
    return w;
}

FN tracer begin_sample(tracer t, vm live)
{
    vi pixel = t.slot >> P.path.slot_bits;
    vi row = to_int((to_float(pixel) + 0.5f) / scalar_float(P.view.width));
    vi column = pixel - row * P.view.width;
    vu place = hash_point(column, row + P.view.band_top, splat_i(P.path.seed));
    t.key = pick_i(live, to_signed(scramble(to_unsigned(t.sample_index) * HASH_Y + place)), t.key);
    t.draws = pick_i(live, to_signed(scramble(to_unsigned(t.sample_index) + ~place)), t.draws);
    dice d = dice_of(t);
    t.draws = pick_i(live, draws_after(d), t.draws);

    ray r = camera_ray(to_float(column) + draw(d, 0) - 0.5f, to_float(row) + draw(d, 1) - 0.5f);
    walker w = set_out(t.current, r.origin, r.direction, live);
    w.weight = grey(splat(1.0f));
    w.cos_sun = dot3(r.direction, sun_direction_at(r.origin));
    w.scouting = splat(0.0f);
    w.clear_m = splat(0.0f);
    w.order = splat_i(0);
    w.next = pick_i(camera_sees(column, row), NEXT_FLY, NEXT_END);
    t.current = pick_walker(live, w, t.current);
    return t;
}

FN vi first_sample_of(vi slot)
{
    return slot & ((1 << P.path.slot_bits) - 1);
}

FN tracer end_sample(tracer t, vm live)
{
    v3 black = grey(splat(0.0f));
    v3 found = pick3(live, t.radiance, black);
    t.sum = add(t.sum, found);
    t.squares += square(luminance(found));
    t.radiance = pick3(live, black, t.radiance);
    t.sample_index += pick_i(live, 1 << P.path.slot_bits, 0);

    vm is_full = both(live, t.sample_index >= P.path.samples);
    if (!some(is_full))
        return t;
    /* The other lanes store their sums too, and will again. */
    vi first = PATH_PLANES * P.path.lane_count + SLOT_WORDS * t.slot;
    store_f(scratch, first, t.sum.x);
    store_f(scratch, first + 1, t.sum.y);
    store_f(scratch, first + 2, t.sum.z);
    store_f(scratch, first + 3, t.squares);
    t.sum = pick3(is_full, black, t.sum);
    t.squares = pick(is_full, 0.0f, t.squares);
    t.slot += pick_i(is_full, P.path.lane_count, 0);
    t.sample_index = pick_i(is_full, first_sample_of(t.slot), t.sample_index);
    return t;
}

/* The lanes' words are zero when P.job.step is. */
FN void trace_paths(vi column, vi row)
{
    vi index = row * PATH_ROW + column;
    tracer t = load_tracer(index);
    vm begins = NO_LANES;
    if (P.job.step == 0) {
        t.slot = index;
        t.sample_index = first_sample_of(index);
        t.current.next = splat_i(NEXT_END);
        begins = ALL_LANES;
    }
    aim a = aim_of_scouts();
    for (int i = 0; i < P.path.rounds * ROUND_STEPS; i++) {
        vm landed = NO_LANES;
        if ((i & (ROUND_STEPS - 1)) == 0) {
            vm ended = both(t.role == ROLE_PATH, t.current.next == NEXT_END);
            ended = both(ended, t.slot < P.path.slot_count);
            if (some(ended)) {
                t = end_sample(t, unless(ended, begins));
                t = begin_sample(t, both(ended, t.slot < P.path.slot_count));
            }
            if (!some(t.slot < P.path.slot_count))
                break;
            begins = NO_LANES;
            t.current = find_ground(t.current, t.role == ROLE_SCOUT);
            landed = t.current.next == NEXT_WAIT;
        }
        t = take_step(t, a, landed);
    }
    store_tracer(index, t);
}

#endif
