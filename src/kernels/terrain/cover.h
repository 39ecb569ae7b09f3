/* What covers the land. Albedos are for visible light. */
#ifndef WK_KERNELS_TERRAIN_COVER_H
#define WK_KERNELS_TERRAIN_COVER_H

#include "kernels/terrain/fields.h"

#include "kernels/terrain/grass.h"
#include "kernels/terrain/snow.h"
#include "kernels/terrain/wet.h"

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

/* How a surface takes the light. */
STRUCT(cover)
{
    v3 albedo;
    v3 normal;
    vf canopy;   /* the share that is painted forest */
    vf openness; /* to the sky, as far as small things go */
    vf burial;   /* by fresh snow */
    vf gloss;    /* the share that a film of water or ice makes a rough mirror */
    vf puddle;   /* and a smooth one */
};

/* Where pixels are too wide for blades, one that changes nothing. */
FN blade blade_at(surface s, vf sunk, v3 view, vf width_m, vm live)
{
    if (some(both(live, width_m < BLADELESS_PIXEL_M)))
        return blade_before(s.position, s.ground, view, sunk, width_m);
    blade none;
    none.root = s.position;
    none.tint = grey(splat(1.0f));
    none.share = splat(0.0f);
    return none;
}

/* Grass, with heath and scrub where it is not farmed. */
FN v3 sward_albedo(surface s, mottle m, vf arable, blade b, vf width_m, vf footprint_m, vm live)
{
    v3 tint = b.tint;
    vm near = both(live, width_m < BLADELESS_PIXEL_M);
    if (some(near))
        m.grain.value =
            pick(near, mottle_band(b.root, 1, -6, footprint_m, near).value, m.grain.value);
    vf scrub =
        0.5f * m.patches - m.clumps - 0.8f * m.grain.value + 0.5f * s.kind.hollow - 0.4f - arable;
    tint = lerp3(tint, multiply(tint, xyz(0.42f, 0.55f, 0.55f)),
                 edge_share(scrub, 6.0f * footprint_m + 30.0f));
    return multiply(grass_albedo(s.ground.value, s.kind.hollow, m), tint);
}

/* `bare` and `snow` are the shares of rock and of snow. */
FN cover wetted(cover c, surface s, mottle m, blade b, v3 view, vf bare, vf snow, vf footprint_m,
                vm live)
{
    float glaze = P.terrain.climate.glaze;
    vf wet = P.terrain.climate.wetness * (1.0f - snow);
    /* Leaves shed water, but not ice. */
    c.albedo = soaked(c.albedo, wet * lerp(0.7f, 1.0f, bare));
    vf tips = saturate(1.1f * luminance(b.tint) - 0.55f + 0.3f * m.grain.value);
    c.gloss = wet * lerp(tips * (0.16f + 0.7f * glaze), 0.45f + 0.5f * glaze, bare);

    vf steep = steepness_of(s.ground);
    if (P.terrain.climate.puddles > 0.0f &&
        some(both(live, both(steep < 0.12f, footprint_m < 16.0f)))) {
        /* Blades that stand before a puddle hide its near edge. */
        vf depth = vmin(puddle_depth(s.position, steep, m, footprint_m),
                        puddle_depth(b.root, steep, m, footprint_m));
        depth = pick(both(steep < 0.12f, footprint_m < 16.0f), depth, -1.0f) - snow;
        /* From far off, the grass round a puddle hides much of it. */
        c.puddle = edge_share(depth, 4.0f * footprint_m) *
                   lerp(saturate(0.25f - 8.0f * view.z), 1.0f, bare);
        c.gloss *= 1.0f - c.puddle;
        c.albedo = lerp3(c.albedo, xyz(0.03f, 0.027f, 0.018f), smooth_step(-0.1f, 0.05f, depth));
    }
    return c;
}

/* A factor on what the map paints, about 1 in the mean, for detail that is finer than its own. In
 * coarse imagery a pale cell is taken as snow among rocks, which lies where `gathers` is positive.
 */
FN vf paint_grain(drape d, mottle m, vf gathers, vf footprint_m)
{
    vf plain = (d.painted - d.pictured) * (1.0f - 0.7f * d.paved);
    vf lacking = d.pictured * saturate(splat(0.05f * P.map.resolution_m)) *
                 saturate(1.0f - footprint_m / (P.map.resolution_m + 0.01f));
    vf white = saturate(d.albedo.y / (IMAGERY_WHITE * d.painted + 1.0e-6f));
    vf noise = 0.6f * m.clumps + 0.4f * m.grain.value;
    vf odds = vexp(lacking * lerp(0.7f, 6.0f, smooth_step(0.1f, 0.45f, white)) *
                       vclamp(noise + gathers, -0.7f, 0.7f) +
                   0.7f * plain * noise);
    return odds / (1.0f + white * (odds - 1.0f));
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
    c.burial = fresh_snow_burial(s.ground.value, m);
    vf sunk = c.burial * vmax(1.4f + 0.5f * m.clumps, 0.0f);
    blade b = blade_at(s, sunk, view, width_m, live);
    c.albedo = sward_albedo(s, m, arable, b, width_m, footprint_m, live);
    vf farmed = smooth_step(0.35f, 0.65f, arable) * glade;
    vf hedge = splat(0.0f);
    if (some(both(live, farmed > 0.0f))) {
        farmland farm = farmland_at(p, c.albedo, m.patches + m.clumps, footprint_m);
        c.albedo = lerp3(c.albedo, farm.albedo, farmed);
        hedge = farm.hedge * farmed;
    }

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

    vf keeps_snow = splat(1.0f);
    if (uses(FEATURE_MAP)) {
        vf natural = 1.0f - s.map.painted;
        vf gathers = 0.3f * (broad_steep - steep) - 0.12f * fine.value;
        c.albedo = add_scaled(scaled(c.albedo, natural), s.map.albedo,
                              paint_grain(s.map, m, gathers, footprint_m));
        bare = vmax(bare * natural, s.map.paved);
        hedge *= natural;
        beach *= natural;
        /* Traffic wears snow away. Imagery has the snow that outlasts winter. */
        c.burial *= 1.0f - 0.75f * s.map.paved;
        keeps_snow =
            (1.0f - 0.85f * s.map.paved) *
            (1.0f - s.map.pictured * smooth_step(0.1f, 0.5f, splat(P.terrain.climate.leaf)));
    }

    /* Snow slides off steep ground and blows off ribs, but less so where there is more of it. */
    vf above_m = above_snow_line_m(s, normal_of(s.ground), m);
    vf holds = 0.72f + vmin(above_m * (1.0f / 3000.0f), 0.55f) - steep * (1.0f + 1.7f * crest) -
               0.05f * fine.value + 0.15f * ragged + 0.45f * land_noise(p, 10, SALT_MOTTLE);
    /* Tussocks show through it where grass grows. */
    vf deep = 0.65f + 2.0f * bare + m.grain.value + 0.4f * m.clumps;
    vf snow =
        keeps_snow * edge_share(vmin(vmin(above_m * (1.0f / 600.0f), holds), deep), footprint_m);
    if (some(both(live, snow > 0.0f)))
        c.albedo = lerp3(c.albedo, snow_albedo(p, above_m, broad_steep, m, footprint_m), snow);
    if (P.terrain.climate.fresh_snow_m > 0.0f) {
        vf grassy = 1.0f - vmax(bare, snow);
        vf fresh =
            fresh_snow_share(c.burial, steep * (1.0f + crest) + 0.05f * fine.value, m, footprint_m);
        fresh *= (1.0f - b.share * grassy) * (1.0f - 0.8f * hedge);
        c.albedo = lerp3(c.albedo, STALK_ALBEDO, c.burial * grassy * (1.0f - hedge));
        c.albedo = lerp3(c.albedo, fresh_snow_albedo(c.burial, m), fresh);
        snow = vmax(snow, fresh);
    }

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
    if (uses(FEATURE_MAP)) {
        v3 graded = xyz(-0.3f * s.ground.dx, -0.3f * s.ground.dy, 1.0f);
        c.normal = unit(lerp3(c.normal, graded, s.map.paved));
        c.openness = lerp(c.openness, 1.0f, s.map.paved) * (1.0f - s.map.walled);
        c.canopy = vmax(c.canopy, s.map.wooded) * (1.0f - s.map.cleared);
    }
    c.gloss = splat(0.0f);
    c.puddle = splat(0.0f);
    if (uses(FEATURE_WET_GROUND))
        c = wetted(c, s, m, b, view, vmax(bare, beach), snow, footprint_m, live);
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
    foliage =
        snowy_foliage(scaled(foliage, 1.0f + 0.9f * m.clumps), c.burial, 0.3f + 0.3f * m.clumps);
    c.albedo = lerp3(c.albedo, foliage, c.canopy);
    c.gloss *= 1.0f - c.canopy;
    c.puddle *= 1.0f - c.canopy;
    c.openness *= 1.0f - 0.4f * c.canopy;
    return c;
}

/* Turns the cover of the ground into that of the tree above it. */
FN cover crown_cover(cover c, v3 p, vf stand_tint, vf width_m, vf shown)
{
    plot here = plot_at(p);
    tree t = tree_in(here, shown);
    vf depth_m = here.foot.z + t.height_m - p.z;
    v3 outward = xyz(p.x - here.foot.x, p.y - here.foot.y,
                     vmax(t.taper * depth_m + 0.5f * t.dome_m, -0.5f) + 0.01f);
    vf around_m = outward.x + 0.7f * outward.y;
    vf boughs = keyed_noise(around_m, depth_m + 0.4f * outward.y, here.hash).value *
                resolved(splat_i(0), width_m);
    c.albedo = foliage_albedo(pick(t.broadleaf, 1.0f, 0.0f), lerp(stand_tint, t.tint, 0.35f));
    c.albedo = scaled(c.albedo, 1.0f + 0.9f * boughs);
    c.normal = unit(add(unit(outward), xyz(0.0f, 0.0f, 0.45f + 1.0f * boughs)));
    if (P.terrain.climate.fresh_snow_m > 0.0f) {
        /* It lies in tiers, which droop away from the trunk. */
        vf tier_m = depth_m - 0.5f * vsqrt(square(outward.x) + square(outward.y));
        vf tiers = keyed_noise(1.3f * around_m, 2.8f * tier_m, here.hash).value *
                   resolved(splat_i(-1), width_m);
        c.albedo = snowy_foliage(c.albedo, c.burial,
                                 0.17f + 0.25f * c.normal.z + 0.3f * boughs + 1.3f * tiers);
    }
    c.openness = 0.9f - (0.25f + 0.5f * here.woods) * saturate(depth_m / t.height_m);
    return c;
}

#endif
