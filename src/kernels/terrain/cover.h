/* What covers the land. Albedos are for visible light. */
#ifndef WK_KERNELS_TERRAIN_COVER_H
#define WK_KERNELS_TERRAIN_COVER_H

#include "kernels/terrain/fields.h"

#include "kernels/terrain/grass.h"
#include "kernels/terrain/surface.h"

#define SNOW_ALBEDO xyz(0.8f, 0.82f, 0.85f)

/* Noise by its size, each with a standard deviation of about 0.3 where all of it is resolved. */
STRUCT(mottle)
{
    vf patches;  /* 64 to 512 m */
    vf clumps;   /* 4 to 32 m */
    slope grain; /* 2 m and less */
};

/* Its derivatives are those of bumps whose heights are in proportion to their widths. */
FN slope mottle_band(v3 p, int coarsest, int finest, vf footprint_m, vm live)
{
    slope sum = level_ground(splat(0.0f));
    for (int i = coarsest; i >= finest; i--) {
        vi octave = splat_i(i);
        vf weight = 0.6f * resolved(octave, footprint_m);
        if (!some(both(live, weight > 0.0f)))
            break;
        slope n = land_slope(sheared(p, octave), octave, SALT_MOTTLE);
        sum.value += weight * n.value;
        sum.dx += weight * n.dx;
        sum.dy += weight * n.dy;
    }
    return sum;
}

FN mottle mottle_at(v3 p, vf footprint_m, vm live)
{
    mottle m;
    m.patches = mottle_band(p, 9, 6, footprint_m, live).value;
    m.clumps = mottle_band(p, 5, 2, footprint_m, live).value;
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
             0.25f * alpine + 0.5f * (0.5f - hollow) + 0.35f * m.patches + 0.45f * m.clumps +
             0.25f * m.grain.value;
    v3 albedo = lerp3(xyz(0.040f, 0.068f, 0.021f), xyz(0.115f, 0.1f, 0.05f), saturate(dry));
    return scaled(albedo, 1.0f + 0.15f * m.clumps + 0.3f * m.grain.value);
}

FN v3 rock_albedo(v3 p, vf cliff, vf proud, mottle m, vf footprint_m)
{
    /* Beds lie nearly level, and show on cliffs. */
    v3 bed = xyz(p.z + 45.0f * m.patches + 5.0f * m.clumps - P.terrain.nest.eye_x_m,
                 -P.terrain.nest.eye_y_m, 0.0f);
    vf strata = land_noise(bed, 6, SALT_CRAGS) * resolved(splat_i(6), footprint_m) +
                land_noise(bed, 4, SALT_CRAGS) * resolved(splat_i(4), footprint_m);
    vf warmth = saturate(0.4f + 0.9f * m.patches + 0.5f * strata * cliff);
    v3 rock = lerp3(xyz(0.088f, 0.092f, 0.088f), xyz(0.122f, 0.106f, 0.078f), warmth);
    vf shade = 1.0f + 0.3f * strata * cliff + 0.6f * m.clumps + 0.35f * m.grain.value +
               0.3f * proud * cliff;
    return scaled(rock, vmax(shade, 0.3f) * lerp(1.4f, 0.85f, cliff));
}

FN v3 foliage_albedo(vf broadleaf, vf tint)
{
    v3 needles = lerp3(xyz(0.011f, 0.022f, 0.012f), xyz(0.036f, 0.054f, 0.017f), tint);
    v3 leaves = lerp3(xyz(0.018f, 0.036f, 0.013f), xyz(0.044f, 0.064f, 0.019f), tint);
    leaves = lerp3(leaves, xyz(0.20f, 0.105f, 0.022f), P.terrain.climate.autumn * tint);
    leaves = lerp3(xyz(0.075f, 0.06f, 0.048f), leaves, P.terrain.climate.leaf);
    return lerp3(needles, leaves, broadleaf);
}

/* How far above the snow line a place is, as the snow finds it: it lasts in hollows, and on slopes
 * that face away from the sun. */
FN vf above_snow_line_m(surface s, v3 normal, mottle m)
{
    return s.ground.value - P.terrain.climate.snow_line_m + 800.0f * (s.kind.hollow - 0.5f) +
           350.0f * normal.y * P.terrain.climate.poleward + 260.0f * m.patches + 110.0f * m.clumps +
           15.0f * m.grain.value;
}

/* Summer snow is coarse, and dirty near its lower edge. Far above it lie glaciers, which break into
 * crevasses along the contours where they steepen. */
FN v3 snow_albedo(v3 p, vf above_m, vf steep, mottle m, vf footprint_m)
{
    vf clean = saturate(above_m * (1.0f / 900.0f) + 0.7f * m.patches + 0.5f * m.clumps);
    v3 albedo = lerp3(SNOW_ALBEDO, lerp3(xyz(0.42f, 0.42f, 0.42f), xyz(0.66f, 0.68f, 0.71f), clean),
                      P.terrain.climate.leaf);
    /* Wind packs it into drifts. */
    albedo = scaled(albedo, 0.95f + 0.09f * m.grain.value + 0.07f * m.clumps);
    vf broken = smooth_step(400.0f, 1000.0f, above_m) * smooth_step(0.2f, 0.55f, steep) *
                smooth_step(-0.15f, 0.3f, -m.patches) * P.terrain.climate.leaf;
    v3 contour = xyz(p.x + 7.0f * p.z, p.y, 0.0f);
    vf cracks = land_noise(contour, 7, SALT_CRAGS) * resolved(splat_i(6), footprint_m) +
                land_noise(contour, 5, SALT_CRAGS) * resolved(splat_i(4), footprint_m);
    return lerp3(albedo, xyz(0.14f, 0.2f, 0.26f), broken * smooth_step(-0.2f, 0.6f, cracks));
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

/* Grass, with heath and scrub where it is not farmed. */
FN v3 sward_albedo(surface s, mottle m, vf arable, v3 view, vf width_m, vf footprint_m, vm live)
{
    v3 tint = grey(splat(1.0f));
    vm near = both(live, width_m < BLADELESS_PIXEL_M);
    if (some(near)) {
        blade b = blade_before(s.position, s.ground, view, width_m);
        tint = b.tint;
        m.grain.value =
            pick(near, mottle_band(b.root, 1, -6, footprint_m, near).value, m.grain.value);
    }
    vf scrub =
        0.5f * m.patches - m.clumps - 0.8f * m.grain.value + 0.5f * s.kind.hollow - 0.4f - arable;
    tint = lerp3(tint, multiply(tint, xyz(0.42f, 0.55f, 0.55f)),
                 edge_share(scrub, 6.0f * footprint_m + 30.0f));
    return multiply(grass_albedo(s.ground.value, s.kind.hollow, m), tint);
}

FN cover land_cover(surface s, mottle m, v3 view, vf width_m, vf footprint_m, vm live)
{
    v3 p = s.position;
    slope fine = fine_ground(s, footprint_m, live);
    vf broad_steep = steepness_of(s.ground);
    vf steep = lerp(broad_steep, steepness_of(fine), 0.45f);
    vf crest = 0.5f - s.kind.hollow;
    vf glade = outside_glade(xyz(p.x, p.y, s.ground.value));
    cover c;

    vf arable = arable_share(s.ground.value, broad_steep, s.kind.enclosure);
    c.albedo = sward_albedo(s, m, arable, view, width_m, footprint_m, live);
    vf farmed = smooth_step(0.35f, 0.65f, arable) * glade;
    if (some(both(live, farmed > 0.0f)))
        c.albedo = lerp3(c.albedo, farmland_albedo(p, c.albedo, m.patches + m.clumps, footprint_m),
                         farmed);

    vf alpine = (s.ground.value - P.terrain.climate.tree_line_m) * (1.0f / 900.0f);
    vf ragged = 0.35f * m.patches + 0.35f * m.clumps - 0.3f * m.grain.value;
    vf bare = edge_share(steep - 1.05f + vclamp(alpine + 0.1f, 0.0f, 2.0f) + 0.25f * crest +
                             0.3f * P.terrain.climate.dryness + ragged,
                         2.0f * footprint_m);
    /* Stones lie about on wild ground, more of them higher up. */
    bare = vmax(bare, edge_share(m.grain.value + 0.5f * m.clumps - 0.85f +
                                     vclamp(alpine + 0.3f, -0.3f, 0.25f) - 2.0f * arable,
                                 footprint_m));
    vf cliff = smooth_step(0.6f, 1.0f, steep + 0.4f * crest);
    if (some(both(live, bare > 0.0f)))
        c.albedo = lerp3(c.albedo, rock_albedo(p, cliff, fine.value, m, footprint_m), bare);
    vf beach = smooth_step(0.1f, 0.35f, s.kind.wet + s.kind.wet * 2.0f * m.patches) *
               saturate(1.0f - 0.02f * s.cell_m);
    c.albedo =
        lerp3(c.albedo,
              pick3(s.ground.value < 30.0f, xyz(0.24f, 0.21f, 0.15f), xyz(0.09f, 0.085f, 0.07f)),
              beach * (1.0f - cliff));

    /* Snow slides off steep ground and blows off ribs, but less so where there is more of it. */
    vf above_m = above_snow_line_m(s, normal_of(s.ground), m);
    vf holds = 0.72f + vmin(above_m * (1.0f / 3000.0f), 0.55f) - steep * (1.0f + 1.7f * crest) -
               0.05f * fine.value + 0.15f * ragged + 0.45f * land_noise(p, 10, SALT_MOTTLE);
    /* Tussocks show through it where grass grows. */
    vf deep = 0.65f + 2.0f * bare + m.grain.value + 0.4f * m.clumps;
    vf snow = edge_share(vmin(vmin(above_m * (1.0f / 600.0f), holds), deep), footprint_m);
    if (some(both(live, snow > 0.0f)))
        c.albedo = lerp3(c.albedo, snow_albedo(p, above_m, broad_steep, m, footprint_m), snow);

    vf rough = lerp(lerp(0.6f, 0.6f + 0.4f * cliff, bare), 0.75f, snow);
    vf stony = lerp(0.4f * bare, 0.035f, snow);
    fine.dx = lerp(s.ground.dx, fine.dx, rough) + stony * m.grain.dx;
    fine.dy = lerp(s.ground.dy, fine.dy, rough) + stony * m.grain.dy;
    c.normal = normal_of(fine);
    c.canopy = s.kind.woods * glade;
    /* Cracks, and facets that lean more than their slope, see less of the sky. */
    c.openness =
        vclamp(1.0f + 0.9f * (c.normal.z - normal_of(s.ground).z) + 0.2f * rough * fine.value, 0.4f,
               1.25f);
    return c;
}

FN vf woods_tint(surface s, mottle m, vf footprint_m)
{
    return saturate(0.45f + 0.4f * m.patches - 0.8f * stand_age(s.position, footprint_m) +
                    0.6f * (s.kind.hollow - 0.5f));
}

/* Forest too far away for single trees, or the floor between near ones. */
FN cover under_canopy(cover c, v3 foliage, mottle m, vf shown)
{
    /* Seen from the side, a few trees hide much ground. */
    vf hidden = lerp(1.0f - square(1.0f - c.canopy), square(c.canopy), shown);
    c.canopy = ease(saturate(hidden + 3.0f * m.clumps * hidden * (1.0f - hidden)));
    c.albedo = lerp3(c.albedo, scaled(foliage, 1.0f + 0.9f * m.clumps), c.canopy);
    c.openness *= 1.0f - 0.4f * c.canopy;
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
    vf boughs = keyed_noise(around_m, depth_m + 0.4f * outward.y, here.hash).value *
                resolved(splat_i(0), width_m);
    cover c;
    c.albedo = foliage_albedo(pick(t.broadleaf, 1.0f, 0.0f), lerp(stand_tint, t.tint, 0.35f));
    c.albedo = scaled(c.albedo, 1.0f + 0.9f * boughs);
    c.normal = unit(add(unit(outward), xyz(0.0f, 0.0f, 0.45f + 1.0f * boughs)));
    c.canopy = splat(0.0f);
    c.openness = 0.9f - (0.25f + 0.5f * here.woods) * saturate(depth_m / t.height_m);
    return c;
}

#endif
