/* What covers the land. Albedos are for visible light. */
#ifndef WK_KERNELS_TERRAIN_COVER_H
#define WK_KERNELS_TERRAIN_COVER_H

#include "kernels/terrain/fields.h"
#include "kernels/terrain/surface.h"

#define SNOW_ALBEDO xyz(0.82f, 0.84f, 0.87f)

/* Noise by its size, each with a standard deviation of about 0.3 where all of it is resolved. */
STRUCT(mottle)
{
    vf patches; /* 64 to 512 m */
    vf clumps;  /* 4 to 32 m */
    vf grain;   /* 2 m and less */
};

FN vf mottle_band(v3 p, int coarsest, int finest, vf footprint_m, vm live)
{
    vf sum = splat(0.0f);
    for (int octave = coarsest; octave >= finest; octave--) {
        vf weight = resolved(splat_i(octave), footprint_m);
        if (some(both(live, weight > 0.0f)))
            sum += weight * land_noise(p, octave, SALT_MOTTLE);
    }
    return 0.6f * sum;
}

FN mottle mottle_at(v3 p, vf footprint_m, vm live)
{
    mottle m;
    m.patches = mottle_band(p, 9, 6, footprint_m, live);
    m.clumps = mottle_band(p, 5, 2, footprint_m, live);
    m.grain = mottle_band(p, 1, -6, footprint_m, live);
    return m;
}

/* The ground with the relief that its grid is too coarse for. Its value is the sum of that relief,
 * each scale in its own cells: negative in cracks. */
FN slope fine_ground(surface s, vf footprint_m, vm live)
{
    slope ground = s.ground;
    vf proud = splat(0.0f);
    vi octave = octave_of(s.cell_m);
    vf weight = s.rim;
    for (int i = 0; i < 12 && !TERRAIN_IS_FLAT; i++) {
        vf shown = resolved(octave + 2, footprint_m);
        if (!some(both(live, shown > 0.0f)))
            break;
        slope added = relief_at(s.position, ground, octave);
        ground.dx += weight * shown * added.dx;
        ground.dy += weight * shown * added.dy;
        proud += weight * shown * added.value * power_of_two(-octave);
        weight = splat(1.0f);
        octave = octave - 1;
    }
    ground.value = proud;
    return ground;
}

FN vf steepness_of(slope ground)
{
    return vsqrt(square(ground.dx) + square(ground.dy));
}

FN v3 normal_of(slope ground)
{
    return unit(xyz(-ground.dx, -ground.dy, 1.0f));
}

FN v3 grass_albedo(vf height_m, vf hollow, mottle m)
{
    vf alpine = smooth_step(-500.0f, 500.0f, height_m - P.terrain.climate.tree_line_m);
    vf dry = 0.2f + 0.7f * P.terrain.climate.dryness + 0.45f * (1.0f - P.terrain.climate.leaf) +
             0.35f * alpine + 0.5f * (0.5f - hollow) + 0.35f * m.patches + 0.3f * m.clumps +
             0.25f * m.grain;
    v3 albedo = lerp3(xyz(0.052f, 0.098f, 0.022f), xyz(0.17f, 0.14f, 0.062f), saturate(dry));
    return scaled(albedo, 1.0f + 0.15f * m.clumps + 0.3f * m.grain);
}

FN v3 rock_albedo(v3 p, vf cliff, vf proud, mottle m, vf footprint_m)
{
    /* Beds lie nearly level, and show on cliffs. */
    v3 bed = xyz(p.z + 45.0f * m.patches + 5.0f * m.clumps - P.terrain.nest.eye_x_m,
                 -P.terrain.nest.eye_y_m, 0.0f);
    vf strata = land_noise(bed, 6, SALT_CRAGS) * resolved(splat_i(6), footprint_m) +
                land_noise(bed, 4, SALT_CRAGS) * resolved(splat_i(4), footprint_m);
    vf warmth = saturate(0.4f + 0.9f * m.patches + 0.5f * strata * cliff);
    v3 rock = lerp3(xyz(0.135f, 0.135f, 0.138f), xyz(0.185f, 0.15f, 0.12f), warmth);
    vf shade = 1.0f + 0.4f * strata * cliff + 0.35f * m.clumps + 0.45f * m.grain + 0.35f * proud;
    return scaled(rock, vmax(shade, 0.3f) * lerp(1.3f, 0.9f, cliff));
}

FN v3 foliage_albedo(vf broadleaf, vf tint)
{
    v3 needles = lerp3(xyz(0.020f, 0.040f, 0.020f), xyz(0.044f, 0.062f, 0.022f), tint);
    v3 leaves = lerp3(xyz(0.034f, 0.068f, 0.018f), xyz(0.066f, 0.098f, 0.024f), tint);
    leaves = lerp3(leaves, xyz(0.20f, 0.105f, 0.022f), P.terrain.climate.autumn * tint);
    leaves = lerp3(xyz(0.075f, 0.06f, 0.048f), leaves, P.terrain.climate.leaf);
    return lerp3(needles, leaves, broadleaf);
}

/* How far above the snow line a place is, as the snow finds it: it lasts in hollows, and on slopes
 * that face away from the sun. */
FN vf above_snow_line_m(surface s, v3 normal, mottle m)
{
    return s.ground.value - P.terrain.climate.snow_line_m + 900.0f * (s.kind.hollow - 0.5f) +
           350.0f * normal.y * P.terrain.climate.poleward + 260.0f * m.patches + 110.0f * m.clumps +
           15.0f * m.grain;
}

/* From 0 to 1 as `excess` passes 0, over a range that widens where detail is too small to show. */
FN vf edge_share(vf excess, vf footprint_m)
{
    return ease(saturate(0.5f + excess / vmin(0.04f + 0.006f * footprint_m, 0.6f)));
}

/* How a surface takes the light. */
STRUCT(cover)
{
    v3 albedo;
    v3 normal;
    vf canopy;   /* the share that is painted forest */
    vf openness; /* to the sky, as far as small things go */
};

FN cover land_cover(surface s, mottle m, vf footprint_m, vm live)
{
    v3 p = s.position;
    slope fine = fine_ground(s, footprint_m, live);
    vf broad_steep = steepness_of(s.ground);
    vf steep = lerp(broad_steep, steepness_of(fine), 0.6f);
    vf crest = 0.5f - s.kind.hollow;
    vf glade = outside_glade(xyz(p.x, p.y, s.ground.value));
    cover c;
    c.albedo = grass_albedo(s.ground.value, s.kind.hollow, m);
    vf farmed = smooth_step(0.35f, 0.65f, arable_share(s.ground.value, broad_steep)) * glade;
    if (some(both(live, farmed > 0.0f)))
        c.albedo = lerp3(c.albedo, farmland_albedo(p, c.albedo, footprint_m), farmed);

    vf alpine = (s.ground.value - P.terrain.climate.tree_line_m) * (1.0f / 900.0f);
    vf ragged = 0.35f * m.patches + 0.3f * m.clumps + 0.2f * m.grain;
    vf bare = edge_share(steep - 0.95f + vclamp(alpine + 0.15f, 0.0f, 2.0f) + 0.25f * crest +
                             0.3f * P.terrain.climate.dryness + ragged,
                         2.0f * footprint_m);
    vf cliff = smooth_step(0.6f, 1.0f, steep + 0.4f * crest);
    if (some(both(live, bare > 0.0f)))
        c.albedo = lerp3(c.albedo, rock_albedo(p, cliff, fine.value, m, footprint_m), bare);
    vf beach = smooth_step(0.02f, 0.2f, s.kind.wet) * saturate(1.0f - 0.02f * s.cell_m);
    c.albedo = lerp3(c.albedo, xyz(0.3f, 0.26f, 0.19f), beach * (1.0f - cliff));

    /* Snow slides off steep ground and blows off ribs, but less so where there is more of it. */
    vf above_m = above_snow_line_m(s, normal_of(s.ground), m);
    vf holds = 0.62f + vmin(above_m * (1.0f / 3200.0f), 0.4f) - steep - 0.9f * crest -
               0.12f * fine.value + 0.3f * ragged;
    vf snow = edge_share(vmin(above_m * (1.0f / 600.0f), holds), footprint_m);
    v3 firn = scaled(SNOW_ALBEDO, 0.8f + 0.2f * saturate(above_m * (1.0f / 700.0f) + m.clumps));
    c.albedo = lerp3(c.albedo, firn, snow);

    vf rough = lerp(lerp(0.6f, 0.55f + 0.65f * cliff, bare), 0.2f, snow);
    fine.dx = lerp(s.ground.dx, fine.dx, rough);
    fine.dy = lerp(s.ground.dy, fine.dy, rough);
    c.normal = normal_of(fine);
    c.canopy = s.kind.woods * glade;
    c.openness = splat(1.0f);
    return c;
}

/* Forest too far away for single trees, or the floor between near ones. */
FN cover under_canopy(cover c, v3 foliage, mottle m, vf shown)
{
    /* Seen from the side, a few trees hide much ground. */
    vf hidden = lerp(1.0f - square(1.0f - c.canopy), square(c.canopy), shown);
    c.canopy = ease(saturate(hidden + 3.0f * m.clumps * hidden * (1.0f - hidden)));
    c.albedo = lerp3(c.albedo, scaled(foliage, 1.0f + 0.9f * m.clumps), c.canopy);
    c.openness = 1.0f - 0.4f * c.canopy;
    return c;
}

FN cover crown_cover(v3 p, vf stand_tint, vf width_m, vf shown)
{
    plot here = plot_at(p);
    tree t = tree_in(here, shown);
    vf depth_m = here.foot.z + t.height_m - p.z;
    v3 outward = xyz(p.x - here.foot.x, p.y - here.foot.y,
                     vmax(t.taper * depth_m + 0.5f * t.dome_m, -0.5f) + 0.01f);
    vf around_m = outward.x + 0.7f * outward.y;
    vf boughs = keyed_noise(0.7f * around_m, 0.9f * depth_m + 0.4f * outward.y, here.hash).value *
                resolved(splat_i(1), width_m);
    cover c;
    c.albedo = foliage_albedo(pick(t.broadleaf, 1.0f, 0.0f), lerp(stand_tint, t.tint, 0.55f));
    c.albedo = scaled(c.albedo, 1.0f + 1.2f * boughs);
    c.normal = unit(add(unit(outward), xyz(0.0f, 0.0f, 0.45f + 1.5f * boughs)));
    c.canopy = splat(0.0f);
    c.openness = 0.9f - (0.25f + 0.5f * here.woods) * saturate(depth_m / t.height_m);
    return c;
}

#endif
