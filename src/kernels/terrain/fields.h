/* Farmland: districts a few kilometres wide, each cut its own way into strips, and those into
 * fields with hedges between. */
#ifndef WK_KERNELS_TERRAIN_FIELDS_H
#define WK_KERNELS_TERRAIN_FIELDS_H

#include "kernels/terrain/relief.h"

#define DISTRICT_OCTAVE 11
#define DISTRICT_M 2048.0f

STRUCT(field)
{
    vu hash;
    vf edge_m;   /* to the nearest side */
    vf across_m; /* a coordinate across its furrows */
};

FN field field_at(v3 p)
{
    slope bend = land_slope(p, splat_i(10), SALT_WARP);
    p.x += 22.0f * bend.dx;
    p.y += 22.0f * bend.dy;
    /* Districts are the cells of the nearest of jittered points. */
    lattice at = lattice_at(p, splat_i(DISTRICT_OCTAVE), SALT_FIELDS);
    vf nearest = splat(9.0f);
    vf x = splat(0.0f);
    vf y = splat(0.0f);
    vi district = splat_i(0);
    UNROLLED
    for (int k = 0; k < 4; k++) {
        vf column = vfloor(at.x) + scalar_float(k & 1);
        vf row = vfloor(at.y) + scalar_float(k >> 1);
        vu hash = cell_hash(at, column, row);
        vf dx = at.x - column + 0.6f * random_part(hash, 0) - 0.3f;
        vf dy = at.y - row + 0.6f * random_part(hash, 1) - 0.3f;
        vm nearer = dx * dx + dy * dy < nearest;
        nearest = vmin(nearest, dx * dx + dy * dy);
        x = pick(nearer, dx * DISTRICT_M, x);
        y = pick(nearer, dy * DISTRICT_M, y);
        district = pick_i(nearer, to_signed(hash), district);
    }
    vu layout_hash = scramble(to_unsigned(district));
    vf turns = random_part(layout_hash, 0);
    vf width_m = 130.0f + 190.0f * random_part(layout_hash, 1);
    vf u_m = x * cos_turns(turns) + y * sin_turns(turns);
    vf v_m = y * cos_turns(turns) - x * sin_turns(turns);
    vf strip = v_m / width_m;
    strip += 0.3f * sin_turns(0.37f * strip);
    vu strip_hash = hash_point(to_int(vfloor(strip)), district, splat_i(1));
    vf length_m = width_m * (0.6f + 1.6f * random_part(strip_hash, 0));
    vf parcel = u_m / length_m + random_part(strip_hash, 1);
    parcel += 0.3f * sin_turns(0.41f * parcel);
    field f;
    f.hash = hash_point(to_int(vfloor(parcel)), to_signed(strip_hash), splat_i(2));
    f.edge_m = vmin((0.5f - vabs(vfract(strip) - 0.5f)) * width_m,
                    (0.5f - vabs(vfract(parcel) - 0.5f)) * length_m);
    f.across_m = pick(length_m > width_m, v_m, u_m);
    return f;
}

STRUCT(farmland)
{
    v3 albedo;
    vf hedge; /* the share that is */
};

/* `pasture` is the albedo of its grass. */
FN farmland farmland_at(v3 p, v3 pasture, vf uneven, vf footprint_m)
{
    field f = field_at(p);
    float leaf = P.terrain.climate.leaf;
    v3 soil = xyz(0.095f, 0.075f, 0.045f);
    v3 straw = lerp3(soil, xyz(0.19f, 0.16f, 0.08f), leaf);
    v3 crop = lerp3(soil, xyz(0.032f, 0.064f, 0.022f), 0.4f + 0.6f * leaf);
    vf sown = random_part(f.hash, 0) + 0.6f * land_noise(p, 13, SALT_FIELDS);
    v3 albedo = pick3(sown < 0.45f, pasture, pick3(sown < 0.66f, crop, straw));
    albedo = pick3(sown > 0.9f, soil, albedo);
    albedo = scaled(lerp3(albedo, pasture, 0.15f + 0.5f * random_part(f.hash, 1)),
                    0.8f + 0.4f * random_part(f.hash, 2));
    vf furrows = sin_turns(f.across_m * (1.0f / 14.0f)) * resolved(splat_i(3), footprint_m);
    albedo = scaled(albedo, 1.0f + 0.04f * furrows + 0.25f * uneven);

    vf hedge_m = 3.0f + 9.0f * land_noise(p, 7, SALT_FIELDS) +
                 5.0f * land_noise(p, 3, SALT_FIELDS) * resolved(splat_i(3), footprint_m);
    vf hedge = saturate((hedge_m - f.edge_m) / footprint_m + 0.5f) *
               saturate(2.0f * hedge_m / footprint_m);
    albedo = lerp3(albedo, xyz(0.015f, 0.027f, 0.012f), hedge);
    v3 mean = lerp3(lerp3(pasture, crop, 0.2f), straw, 0.22f);
    farmland land;
    land.albedo = lerp3(mean, albedo, resolved(splat_i(9), footprint_m));
    land.hedge = lerp(0.05f, hedge, resolved(splat_i(9), footprint_m));
    return land;
}

#endif
