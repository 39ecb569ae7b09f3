/* The light of a flash at a point. Through cloud of depth t it falls as (1 + 0.11 t)^-2: the
 * two-stream law for a slab, made steeper for what leaks from the sides of a tower. The host scales
 * each lamp in the cloud so that all of its light comes out. */
#ifndef WK_KERNELS_LIGHTNING_LAMPS_H
#define WK_KERNELS_LIGHTNING_LAMPS_H

#include "kernels/clouds/medium.h"

/* Three quarters of 1 - g. */
#define SLAB_PER_DEPTH 0.11f

#define lamp_word(number, word) as_float(splat_i(load_one(flash, (number)*LAMP_WORDS + (word))))

STRUCT(lamp)
{
    v3 position;
    vf radius_m;
    vf intensity;
};

FN lamp lamp_of(int number)
{
    lamp l;
    l.position = v3_of(lamp_word(number, LAMP_POSITION), lamp_word(number, LAMP_POSITION + 1),
                       lamp_word(number, LAMP_POSITION + 2));
    l.position = add(l.position, xyz(P.view.eye_m[0], P.view.eye_m[1], 0.0f));
    l.radius_m = lamp_word(number, LAMP_RADIUS);
    l.intensity = lamp_word(number, LAMP_INTENSITY);
    return l;
}

/* All layers together. */
STRUCT(mixture)
{
    vf extinction_per_m;
    vf inside_m;
};

FN mixture medium_at(v3 p, vf width_m, vm live)
{
    mixture sum;
    sum.extinction_per_m = splat(0.0f);
    sum.inside_m = splat(-FAR_M);
    for (int index = 0; index < P.medium.layer_count; index++) {
        vm within = both(live, in_slab(index, p.z));
        if (some(within)) {
            cloud c = layer_at(index, p, width_m, within);
            sum.extinction_per_m += pick(within, c.extinction_per_m, 0.0f);
            sum.inside_m = pick(within, vmax(sum.inside_m, c.inside_m), sum.inside_m);
        }
    }
    return sum;
}

/* Folds the corners of an octahedral map in, or out again. */
FN v3 folded(vf x, vf y, vf z)
{
    vf over = vmax(z, 0.0f);
    return v3_of(x + pick(x < 0.0f, -over, over), y + pick(y < 0.0f, -over, over), z);
}

/* What a slab would let through, of the cloud from a lamp out to a distance toward a point. */
FN vf slab_share(int number, v3 away_m, vf distance_m)
{
    away_m = scaled(away_m, 1.0f / (vabs(away_m.x) + vabs(away_m.y) + vabs(away_m.z) + 1.0e-3f));
    v3 spot = folded(away_m.x, away_m.y, away_m.z);
    vf shell = vmin(3.0f * vlog2(1.0f + vmax(distance_m, 0.0f) * (1.0f / SHELL_UNIT_M)),
                    scalar_float(SHELLS) - 1.001f);
    vi inner = clamp_index(to_int(shell), SHELLS - 2);
    float half_side = 0.5f * scalar_float(SHELL_SIDE - 1);
    between at = grid_between(SHELLS_FIRST + (inner + number * SHELLS) * SHELL_WORDS, SHELL_SIDE,
                              SHELL_SIDE, half_side * (1.0f + spot.x), half_side * (1.0f + spot.y));
    vf shares[2];
    UNROLLED
    for (int k = 0; k < 2; k++) {
        pair near = load_pair(flash, at.index + k * SHELL_WORDS);
        pair far = load_pair(flash, at.index + (k * SHELL_WORDS + SHELL_SIDE));
        shares[k] = bilinear(as_float, near, far, at);
    }
    return lerp(shares[0], shares[1], shell - to_float(inner));
}

FN vf let_through(vf share)
{
    return square(share);
}

/* The light of some lamps together. */
STRUCT(lamplight)
{
    vf lux;
    v3 toward; /* the sum of each one's direction times its lux */
    vf share;  /* the same sum of slab_share */
};

/* Leaves out the cloud within skipped_m of the point. */
FN lamplight lamplight_at(int first, int end, v3 p, vf skipped_m)
{
    lamplight sum;
    sum.lux = splat(0.0f);
    sum.toward = grey(sum.lux);
    sum.share = sum.lux;
    for (int number = first; number < end; number++) {
        lamp l = lamp_of(number);
        v3 away_m = subtract(p, l.position);
        vf distance_m = vsqrt(dot3(away_m, away_m) + square(l.radius_m));
        vf share = slab_share(number, away_m, distance_m - skipped_m);
        vf lux = l.intensity * let_through(share) / square(distance_m);
        sum.lux += lux;
        sum.toward = add_scaled(sum.toward, away_m, -lux / distance_m);
        sum.share += lux * share;
    }
    return sum;
}

#endif
