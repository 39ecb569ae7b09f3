/* New directions, for the path and for its scouts.
 *
 * A path that happens to turn toward the sun would collect the sharp forward peak of the next
 * droplet: a rare, bright sample. So at any scattering the path may send out a scout, aimed near
 * the sun, which scatters on or is aimed anew while it stays in a cone around it (after Buras and
 * Mayer 2011). The path and all scouts that could have come the same way share what is found there
 * by the balance heuristic (Veach and Guibas 1995), which needs only the running sum
 * walker.scouting. The constants of this file change the noise, never the mean, but for
 * TINTED_ORDERS. */
#ifndef WK_KERNELS_PATH_SCATTER_H
#define WK_KERNELS_PATH_SCATTER_H

#include "kernels/light/phase.h"
#include "kernels/path/state.h"

#define SCOUT_CONE 0.2f /* one less the cosine of its half angle */
#define REAIM_CHANCE 0.3f

/* Scouts play Russian roulette where they would be denser than this many times their aim. */
#define MOST_SCOUTING_SR 30.0f

/* Cloud tints a path in so many of its first scatterings, and always in the last. Between them it
 * scatters every colour as it does luminance. */
#define TINTED_ORDERS 3

/* Scouts are aimed with a density of 1 / (versine + core), which suits a peak however blurred. */
STRUCT(aim)
{
    vf core;
    vf span; /* the integral of that over the cone */
    vm is_needed;
};

FN aim aim_of_scouts(void)
{
    vf peak_per_sr = splat(1.0f);
    if (P.air.is_vacuum == 0)
        peak_per_sr = vmax(peak_per_sr, aerosol_phase_per_sr(splat(1.0f)));
    for (int index = 0; index < P.medium.layer_count; index++)
        peak_per_sr = vmax(peak_per_sr, phase_pdf_per_sr(splat_i(index), splat(1.0f)));
    aim a;
    a.core = vmax(0.025f / peak_per_sr, 1.0e-6f);
    a.span = vlog(1.0f + SCOUT_CONE / a.core);
    a.is_needed = peak_per_sr > 1.0f;
    return a;
}

/* A path that has scattered often is likely to be deep in shade, so it sends fewer branches. */
FN vf thrift_of(walker w)
{
    return vmin(1.0f + 0.03f * to_float(w.order), 4.0f);
}

/* The nearer the sun a path is heading, the more of its light a scout would find. */
FN vf scout_chance(aim a, walker w)
{
    return pick(a.is_needed, vmin(0.25f / ((1.05f - w.cos_sun) * thrift_of(w)), 1.0f), 0.0f);
}

/* The direction at an angle from an axis, in the frame of Duff et al. 2017. */
FN v3 turned(v3 axis, vf cos_angle, vf turns)
{
    vf side = pick(axis.z < 0.0f, -1.0f, 1.0f);
    vf a = -1.0f / (side + axis.z);
    vf b = axis.x * axis.y * a;
    v3 first = v3_of(1.0f + side * axis.x * axis.x * a, side * b, -side * axis.x);
    v3 second = v3_of(b, side + axis.y * axis.y * a, -axis.y);
    vf sine = vsqrt(vmax(1.0f - square(cos_angle), 0.0f));
    v3 across = add_scaled(scaled(first, sine * cos_turns(turns)), second, sine * sin_turns(turns));
    return nearly_unit(add_scaled(across, axis, cos_angle));
}

FN vi layer_of(vi next)
{
    return pick_i(both(next >= 0, next < NEXT_RAYLEIGH), next, 0);
}

/* Rayleigh's function is three parts even and one part the square of the cosine. */
FN vf sample_rayleigh(vf u)
{
    vf s = 8.0f * u - 7.0f;
    vf root = vpow(vabs(s), 1.0f / 3.0f);
    return pick(u < 0.75f, u * (8.0f / 3.0f) - 1.0f, pick(s < 0.0f, -root, root));
}

/* `part` chooses among the terms of aerosol_phase_per_sr; 1 is that of molecules. */
FN vf sample_air(vf part, vf u)
{
    vf g = pick(part < P.air.peak_share * AEROSOL_CORE_SHARE, AEROSOL_CORE_G, AEROSOL_SKIRT_G);
    vf backward = vexp(splat(-2.0f * P.air.broad_sharpness));
    vf broad = vmax(1.0f + vlog(lerp(backward, 1.0f, u)) / P.air.broad_sharpness, -1.0f);
    return pick(part < P.air.peak_share, sample_hg(g, u),
                pick(part < 1.0f - P.air.round_share, broad, sample_rayleigh(u)));
}

FN vf sample_angle(vi next, dice d, vm live)
{
    vf u = draw(d, DRAW_ANGLE);
    vf v = draw(d, DRAW_FINE_ANGLE);
    vm in_cloud = next < NEXT_RAYLEIGH;
    vf cos_angle = u;
    if (some(both(live, in_cloud)))
        cos_angle = sample_phase(layer_of(next), u, v);
    if (some(unless(live, in_cloud))) {
        vf in_air = sample_air(pick(next == NEXT_AEROSOL, v, 1.0f), u);
        cos_angle = pick(in_cloud, cos_angle, pick(next == NEXT_GROUND, vsqrt(u), in_air));
    }
    return cos_angle;
}

STRUCT(turn)
{
    vf pdf_per_sr; /* of sample_angle */
    v3 gain;       /* the phase function over that */
};

FN turn turn_by(walker w, vf cos_angle, vm live)
{
    vm in_cloud = w.next < NEXT_RAYLEIGH;
    turn t;
    t.pdf_per_sr = splat(1.0f);
    t.gain = grey(splat(1.0f));
    if (some(both(live, in_cloud))) {
        v3 phase = exact_phase_per_sr(layer_of(w.next), cos_angle);
        t.pdf_per_sr = luminance(phase);
        if (P.light.is_hg == 0)
            t.gain = pick3(both(in_cloud, w.order < TINTED_ORDERS),
                           scaled(phase, 1.0f / t.pdf_per_sr), t.gain);
    }
    if (some(unless(live, in_cloud))) {
        vf in_air = pick(w.next == NEXT_AEROSOL, aerosol_phase_per_sr(cos_angle),
                         rayleigh_phase_per_sr(cos_angle));
        t.pdf_per_sr = pick(in_cloud, t.pdf_per_sr,
                            pick(w.next == NEXT_GROUND, cos_angle * (1.0f / PI), in_air));
    }
    return t;
}

/* Scatters the lanes that are due to. Those in `aimed` are scouts that turn toward the sun. */
FN walker scatter(walker w, aim a, dice d, vm aimed, vm is_scout)
{
    vm live = w.next >= 0;
    v3 sun = sun_direction_at(w.origin);
    vf cos_drawn = pick(aimed, 1.0f - a.core * (vexp(a.span * draw(d, DRAW_ANGLE)) - 1.0f),
                        sample_angle(w.next, d, live));
    v3 direction = turned(pick3(aimed, sun, w.direction), cos_drawn, draw(d, DRAW_TURN));
    turn t = turn_by(w, pick(aimed, dot3(direction, w.direction), cos_drawn), live);
    vf cos_sun = pick(aimed, cos_drawn, dot3(direction, sun));
    vm in_cone = cos_sun > 1.0f - SCOUT_CONE;
    vf aim_per_sr = 1.0f / ((2.0f * PI) * a.span * (vabs(1.0f - cos_sun) + a.core));
    vf odds = aim_per_sr / vmax(t.pdf_per_sr, 1.0e-9f);
    vf arriving = w.scouting * lerp(1.0f, odds, REAIM_CHANCE) + scout_chance(a, w) * odds;
    vf scouting = pick(in_cone, vmin(arriving, aim_per_sr * MOST_SCOUTING_SR / thrift_of(w)), 0.0f);

    w.direction = pick3(live, direction, w.direction);
    w.weight = pick3(live, multiply(w.weight, t.gain), w.weight);
    w.cos_sun = pick(live, cos_sun, w.cos_sun);
    w.scouting = pick(live, scouting, w.scouting);
    w.order = pick_i(live, w.order + 1, w.order);
    vm ends =
        either(both(is_scout, draw(d, DRAW_SURVIVAL) * arriving >= scouting), t.pdf_per_sr <= 0.0f);
    w.next = pick_i(live, pick_i(ends, NEXT_END, NEXT_FLY), w.next);
    return w;
}

#endif
