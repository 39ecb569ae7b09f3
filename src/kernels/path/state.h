/* What a lane of the path tracer remembers, and how that is kept between dispatches. */
#ifndef WK_KERNELS_PATH_STATE_H
#define WK_KERNELS_PATH_STATE_H

#include "kernels/common/noise.h"
#include "kernels/common/ray.h"

/* What a walker does next. From 0 up it scatters: in the layer or matter of that index,
 * or as named. */
#define NEXT_END (-3)
#define NEXT_WAIT (-2) /* for the ground to be traced or shaded */
#define NEXT_FLY (-1)
#define NEXT_RAYLEIGH (CLOUD_LAYERS + MATTER_KINDS)
#define NEXT_AEROSOL (NEXT_RAYLEIGH + 1)
#define NEXT_GROUND (NEXT_RAYLEIGH + 2)

/* A lane follows the path from the eye, or else something that has branched off it: a scout, or a
 * beam from the path or from a scout to the sun. A scout's beam has both flags. */
#define ROLE_PATH 0
#define ROLE_BEAM 1
#define ROLE_SCOUT 2

#define UNTRACED (-1.0f)

STRUCT(walker)
{
    v3 origin;
    v3 direction; /* before NEXT_GROUND, the normal */
    vf t_m;
    v3 weight;
    vf cos_sun;
    vf scouting; /* the density with which scouts come this way, over that of the path */
    vf ground_m; /* along the ray, or UNTRACED */
    vf clear_m;  /* the layers around it that have maps hold no cloud nearer than this */
    vi order;    /* how often it has scattered */
    vi next;
};

STRUCT(tracer)
{
    vi slot;
    vi sample_index;
    vi key; /* of the sample's random numbers */
    vi draws;
    vi role;
    vf faintest; /* a beam that is weaker plays Russian roulette */
    v3 radiance; /* of the sample, so far */
    v3 sum;      /* of the slot */
    vf squares;
    walker current;
    walker path; /* these two wait while a branch of theirs is followed */
    walker scout;
};

/* clang-format off */
#define V3_WORDS(REAL, v) REAL((v).x) REAL((v).y) REAL((v).z)
#define WALKER_WORDS(REAL, WHOLE, w) \
    V3_WORDS(REAL, (w).origin) V3_WORDS(REAL, (w).direction) REAL((w).t_m) V3_WORDS(REAL, (w).weight) \
    REAL((w).cos_sun) REAL((w).scouting) REAL((w).ground_m) REAL((w).clear_m) \
    WHOLE((w).order) WHOLE((w).next)
#define TRACER_WORDS(REAL, WHOLE, t) \
    WHOLE((t).slot) WHOLE((t).sample_index) WHOLE((t).key) WHOLE((t).draws) WHOLE((t).role) REAL((t).faintest) \
    V3_WORDS(REAL, (t).radiance) V3_WORDS(REAL, (t).sum) REAL((t).squares) \
    WALKER_WORDS(REAL, WHOLE, (t).current) WALKER_WORDS(REAL, WHOLE, (t).path) \
    WALKER_WORDS(REAL, WHOLE, (t).scout)

#define LOAD_REAL(word) (word) = load_run_f(scratch, index); index += P.path.lane_count;
#define LOAD_WHOLE(word) (word) = load_run(scratch, index); index += P.path.lane_count;
#define STORE_REAL(word) store_run_f(scratch, index, word); index += P.path.lane_count;
#define STORE_WHOLE(word) store_run(scratch, index, word); index += P.path.lane_count;
/* clang-format on */

FN tracer load_tracer(vi index)
{
    tracer t;
    TRACER_WORDS(LOAD_REAL, LOAD_WHOLE, t)
    return t;
}

FN void store_tracer(vi index, tracer t)
{
    TRACER_WORDS(STORE_REAL, STORE_WHOLE, t);
}

FN walker pick_walker(vm mask, walker a, walker b)
{
    b.origin = pick3(mask, a.origin, b.origin);
    b.direction = pick3(mask, a.direction, b.direction);
    b.t_m = pick(mask, a.t_m, b.t_m);
    b.weight = pick3(mask, a.weight, b.weight);
    b.cos_sun = pick(mask, a.cos_sun, b.cos_sun);
    b.scouting = pick(mask, a.scouting, b.scouting);
    b.ground_m = pick(mask, a.ground_m, b.ground_m);
    b.clear_m = pick(mask, a.clear_m, b.clear_m);
    b.order = pick_i(mask, a.order, b.order);
    b.next = pick_i(mask, a.next, b.next);
    return b;
}

/* Starts a new ray, in some lanes. */
FN walker set_out(walker w, v3 origin, v3 direction, vm live)
{
    w.origin = pick3(live, origin, w.origin);
    w.direction = pick3(live, direction, w.direction);
    w.t_m = pick(live, 0.0f, w.t_m);
    w.ground_m = pick(live, UNTRACED, w.ground_m);
    return w;
}

/* The random numbers of one step. */
#define DRAW_DISTANCE 0
#define DRAW_LAYER 1
#define DRAW_EVENT 2
#define DRAW_BEAM 3
#define DRAW_ROULETTE 4
#define DRAW_SCOUT 5
#define DRAW_ANGLE 6
#define DRAW_FINE_ANGLE 7
#define DRAW_TURN 8
#define DRAW_SURVIVAL 9
#define DRAW_COUNT 10

STRUCT(dice)
{
    vu key;
    vu first;
};

FN dice dice_of(tracer t)
{
    dice d;
    d.key = to_unsigned(t.key);
    d.first = to_unsigned(t.draws);
    return d;
}

/* Between 0 and 1, and neither. */
FN vf draw(dice d, int which)
{
    vu bits = scramble((d.first + to_unsigned(splat_i(which)) * HASH_X) ^ d.key);
    return (to_float(to_signed(bits >> 9)) + 0.5f) * (1.0f / 8388608.0f);
}

FN vi draws_after(dice d)
{
    return to_signed(d.first + to_unsigned(splat_i(DRAW_COUNT)) * HASH_X);
}

/* One step of Newton's method, for a vector whose length is close to 1. */
FN v3 nearly_unit(v3 a)
{
    return scaled(a, 1.5f - 0.5f * dot3(a, a));
}

FN vf mean3(v3 colour)
{
    return (colour.x + colour.y + colour.z) * (1.0f / 3.0f);
}

#endif
