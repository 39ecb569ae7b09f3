/* The rings that rain raises on water. */
#ifndef WK_KERNELS_TERRAIN_RINGS_H
#define WK_KERNELS_TERRAIN_RINGS_H

#include "kernels/terrain/relief.h"

/* One drop at a time rings each cell of a lattice this fine. */
#define RING_OCTAVE (-2)
#define RING_LATTICES 3

/* Their slope. Its value is the mean square slope of those that a pixel does not resolve. */
FN slope rain_rings(v3 p, vf footprint_m)
{
    slope rings = level_ground(splat(0.0f));
    vf shown = resolved(splat_i(RING_OCTAVE - 2), footprint_m);
    for (int i = 0; i < RING_LATTICES && some(shown > 0.0f); i++) {
        lattice at = lattice_at(p, splat_i(RING_OCTAVE), SALT_RINGS + i);
        vu cell = cell_hash(at, vfloor(at.x), vfloor(at.y));
        vf cycles = P.terrain.climate.ring_cycles + random_part(cell, 0);
        vu drop = scramble(cell + to_unsigned(to_int(cycles) & (RING_CYCLES - 1)));
        vf x = vfract(at.x) - 0.35f - 0.3f * random_part(drop, 0);
        vf y = vfract(at.y) - 0.35f - 0.3f * random_part(drop, 1);
        vf radius = vsqrt(x * x + y * y + 1.0e-6f);
        vf age = vfract(cycles);
        vf waves = 9.0f * (radius - 0.3f * age);
        vf rise = sin_turns(waves) * saturate(1.0f - square(waves)) * (1.0f - age) / radius;
        rise = pick(random_part(drop, 2) < P.terrain.climate.rings, rise, 0.0f);
        rings.dx += rise * x;
        rings.dy += rise * y;
    }
    vf size = 0.35f * shown;
    rings.value = 0.012f * P.terrain.climate.rings * (1.0f - 0.7f * shown);
    rings.dx *= size;
    rings.dy *= size;
    return rings;
}

#endif
