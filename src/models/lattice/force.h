/* The first half of a step, for one row: forces, diffusion and the change of phase. */
#ifndef WK_MODELS_LATTICE_FORCE_H
#define WK_MODELS_LATTICE_FORCE_H

#include "models/lattice/vectors.h"

/* A row and those around it, by z and then y, with all that is the same along it. */
typedef struct surroundings {
    const block *rows[3][3];
    const strips *sources, *eddies[3];
    wk_lattice_rules rules;
    wk_lattice_level level;
    level_forcing forcing;
    float water_scale, eddy_signs[3];
} surroundings;

#define NEAR(field, dx, dy, dz) PART(s->rows[(dz) + 1][(dy) + 1][i + (dx)].of[field])

/* The sum of the two neighbours along an axis, and their difference. */
#define BOTH(f, x, y, z) (NEAR(f, x, y, z) + NEAR(f, -(x), -(y), -(z)))
#define ACROSS(f, x, y, z) (NEAR(f, x, y, z) - NEAR(f, -(x), -(y), -(z)))

/* Four times a mixed second derivative. */
#define TWIST_XY(f) (BOTH(f, 1, 1, 0) - BOTH(f, 1, -1, 0))
#define TWIST_XZ(f) (BOTH(f, 1, 0, 1) - BOTH(f, 1, 0, -1))
#define TWIST_YZ(f) (BOTH(f, 0, 1, 1) - BOTH(f, 0, 1, -1))

WK_INLINE vf diffused(const surroundings *s, int i, int lane, int field, float rate)
{
    const vf around = BOTH(field, 1, 0, 0) + BOTH(field, 0, 1, 0) + BOTH(field, 0, 0, 1);
    return fused(around, rate * (1.0f / 6.0f), NEAR(field, 0, 0, 0) * (1.0f - rate));
}

/* A component of the velocity, after viscosity and both kinds of pressure. */
WK_INLINE vf pressed(const surroundings *s, int i, int lane, int axis, vf twists)
{
    const int x = axis == U, y = axis == V, z = axis == W;
    const vf stretch = fused(NEAR(axis, 0, 0, 0), -2.0f, BOTH(axis, x, y, z));
    const vf v = fused(fused(twists, 0.25f, stretch), s->rules.pressure,
                       diffused(s, i, lane, axis, s->rules.viscosity));
    return fused(ACROSS(PRESSURE, x, y, z), -0.5f, v);
}

WK_INLINE vf upward_force(const surroundings *s, int i, int lane)
{
    const vf heat = NEAR(HEAT, 0, 0, 0);
    const vf over_neighbours = fused(BOTH(HEAT, 1, 0, 0) + BOTH(HEAT, 0, 1, 0), -0.25f, heat);
    return fused(over_neighbours, s->rules.buoyancy,
                 fused(heat - s->forcing.mean_heat_k, s->rules.lift,
                       vmax(PART(s->sources[i]), 0.0f) * s->level.source_updraft));
}

WK_INLINE vf held(const surroundings *s, int field, vf value)
{
    return fused(value, s->forcing.kept[field], s->forcing.added[field]);
}

WK_INLINE void force_air(const surroundings *s, int i, int lane, forced_block *out)
{
    const vf v[3] = {pressed(s, i, lane, U, TWIST_XY(V) + TWIST_XZ(W)),
                     pressed(s, i, lane, V, TWIST_XY(U) + TWIST_YZ(W)),
                     pressed(s, i, lane, W, TWIST_XZ(U) + TWIST_YZ(V)) + upward_force(s, i, lane)};
    const vf in_cloud =
        vmin(NEAR(DROPLETS, 0, 0, 0) * (s->water_scale / WK_LATTICE_DENSE_CLOUD), 1.0f);
    const vf stirring = fused(in_cloud, s->rules.billowing, s->level.stirring);
    UNROLLED
    for (int axis = U; axis <= W; axis++) {
        const vf speed =
            held(s, axis, fused(PART(s->eddies[axis][i]), stirring * s->eddy_signs[axis], v[axis]));
        PART(out->of[axis]) = vmin(vmax(speed, -WK_LATTICE_MAX_SPEED), WK_LATTICE_MAX_SPEED);
    }
}

/* As wk_lattice_saturation, with one division. */
WK_INLINE vf saturation(vf temperature_k)
{
    const float log2_e = 1.44269504f;
    const vf t = vmin(vmax(temperature_k, WK_LATTICE_COLDEST_K), WK_LATTICE_HOTTEST_K);
    const vf shifted = t - 29.5f, inverse = 1.0f / (t * shifted);
    return vexp2(fused(t * inverse, -4303.4f * log2_e, 19.482f * log2_e)) *
           (217.0f * shifted * inverse);
}

WK_INLINE void diffuse_moisture(const surroundings *s, int i, int lane, forced_block *out)
{
    PART(out->of[HEAT]) = fused(PART(out->of[W]), -s->level.stability_k,
                                diffused(s, i, lane, HEAT, s->rules.heat_diffusion));
    PART(out->of[VAPOUR]) =
        diffused(s, i, lane, VAPOUR, s->rules.vapour_diffusion) * s->water_scale;
}

/* Returns the node's water. */
WK_INLINE vf change_phase(const surroundings *s, int i, int lane, forced_block *out)
{
    const vf heat = PART(out->of[HEAT]), vapour = PART(out->of[VAPOUR]);
    const vf droplets = NEAR(DROPLETS, 0, 0, 0) * s->water_scale;
    const vf source = vmax(PART(s->sources[i]), 0.0f), sink = PART(s->sources[i]) - source;
    const vf condensed = vmax(
        (vapour - saturation(heat + s->level.temperature_k)) * s->rules.condensation, -droplets);
    PART(out->of[HEAT]) = fused(source, s->level.source_heat_k,
                                held(s, HEAT, fused(condensed, s->rules.latent_heat, heat)));
    PART(out->of[VAPOUR]) =
        fused(source, s->level.source_vapour, held(s, VAPOUR, vapour - condensed));
    PART(out->of[DROPLETS]) =
        (droplets + condensed) * fused(sink, s->forcing.kept[DROPLETS], s->forcing.kept[DROPLETS]);
    return PART(out->of[VAPOUR]) + PART(out->of[DROPLETS]);
}

WK_INLINE void find_surroundings(const wk_lattice *lattice, int y, int z, surroundings *s)
{
    const int *size = lattice->desc.size;
    const ptrdiff_t slice = (ptrdiff_t)row_blocks(lattice) * (size[2] + SPARE_LEVELS);
    for (int k = 0; k < 3; k++) {
        const block *first =
            row_at(lattice, lattice->progress.steps, 0, within(z + k - 1, size[2]));
        for (int j = 0; j < 3; j++)
            s->rows[k][j] = first + slice * wrapped(y + j - 1, size[1]);
        s->eddy_signs[k] = lattice->eddy_shifts[k].sign;
        s->eddies[k] =
            lattice->eddies + wk_eddy_row(lattice->eddy_shifts[k], y, z) * lattice->length;
    }
    s->sources = lattice->sources + y * lattice->length;
    s->rules = lattice->desc.rules;
    s->level = lattice->desc.levels[z];
    s->rules.billowing *= 1.0f - s->level.calm;
    s->forcing = lattice->forcing[z];
    s->water_scale = (float)lattice->progress.water_scale;
}

static void force_row(const wk_lattice *lattice, int y, int z, forced_block *restrict out)
{
    const int length = lattice->length;
    surroundings s;
    find_surroundings(lattice, y, z, &s);
    strips water;
    EACH_PART
    {
        for (int i = 0; i < length; i++) {
            force_air(&s, i, lane, &out[i]);
            diffuse_moisture(&s, i, lane, &out[i]);
        }
        /* A loop of its own is short enough for several of its long chains to overlap. */
        vf total = splat(0.0f);
        for (int i = 0; i < length; i++)
            total += change_phase(&s, i, lane, &out[i]);
        PART(water) = total;
    }
    out[-1].of[U] = from_strip_before(&out[length - 1].of[U]);
    out[length].of[U] = from_strip_after(&out[0].of[U]);
    lattice->totals[y * lattice->desc.size[2] + z].water_before = total_of(&water);
}

#endif
